//! The little pictures of the parchment style: mountains, hills, trees, marsh and dunes.
//!
//! They are seen from the side and drawn from north to south, so that each hides those behind it.
//! They keep off the water, the roads and the names.

pub mod buildings;
mod landforms;
mod plants;
mod ruggedness;
mod sketch;

use super::{backdrop::Backdrop, labels::CollisionGrid, paper, viewport::Viewport};
use crate::{
    climate::Biome,
    grid::{Point, Raster, Size, parallel},
    render::{colour::Rgb, drawing::Mark},
    seed::Seed,
};
use ruggedness::Ruggedness;
use sketch::Sketch;

/// The pens between the places that are tried for a mountain or a hill, and for a plant.
const LANDFORM_SPACING: f32 = 3.5;
const PLANT_SPACING: f32 = 4.7;
/// Ground is drawn as a hill from the first [`Ruggedness`], and as a mountain from the second.
const HILL_FROM: f32 = 0.14;
const MOUNTAIN_FROM: f32 = 0.35;
/// Half the width and the height in pens, of the smallest and of the largest of each.
const HILL_SIZES: [Point; 2] = [Point::new(5.5, 3.2), Point::new(8.0, 5.6)];
const MOUNTAIN_SIZES: [Point; 2] = [Point::new(9.5, 9.5), Point::new(21.0, 27.0)];
/// A landform that has no room is tried again at this share of its size.
const SHRINK: f32 = 0.72;
/// A mountain may hide a stream up to this many pens wide, as its source is in the mountains.
const WIDEST_HIDDEN_STREAM: f32 = 0.72;
/// The foot of a named peak's pictogram lies this many pens below the peak's place.
pub const SUMMIT_FOOT: f32 = 5.0;
/// How much each pen of a mountain's height deters a label, in the units of a river's width.
const CLUTTER_PER_PEN: f32 = 0.025;
/// The side in pens of the squares in which the ground that is taken is recorded.
const SQUARE: f32 = 1.5;

/// The size of the clumps of woods, and of the bays in their edges, in pens.
const CLUMP: f32 = 44.0;
const FRINGE: f32 = 13.0;
/// Palms grow in rainforest and oases that are this warm.
const PALMS_FROM_C: f32 = 19.0;

/// What a pictogram shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Mountain { has_snow: bool },
    Hill,
    Dune,
    Broadleaf,
    Conifer,
    Palm,
    Acacia,
    Reeds,
    Grass,
}

/// One little picture.
#[derive(Clone, Copy)]
pub struct Pictogram {
    kind: Kind,
    /// The middle of its base.
    foot: Point,
    /// Half its width, and its height, in pixels.
    size_px: Point,
    seed: Seed,
}

/// The pictograms of a picture.
pub struct Pictograms<'a> {
    backdrop: &'a Backdrop<'a>,
    /// Every mountain and hill that could be drawn, the grandest first.
    candidates: Vec<Pictogram>,
    ruggedness: Ruggedness<'a>,
}

impl<'a> Pictograms<'a> {
    pub fn new(backdrop: &'a Backdrop<'a>) -> Self {
        let ruggedness = Ruggedness::new(backdrop);
        let viewport = backdrop.viewport;
        let mut ranked = scatter(viewport, LANDFORM_SPACING, &|at, seed| {
            let rank = ruggedness.at(viewport.to_cells(at));
            (rank > HILL_FROM).then(|| landform(backdrop, at, rank, seed))
        });
        ranked.sort_by(|a, b| b.size_px.y.total_cmp(&a.size_px.y));
        Self { backdrop, candidates: ranked, ruggedness }
    }

    /// All that has room between the labels, from the back to the front. There is a mountain or a
    /// hill on each of the `summits`.
    pub fn place(&self, collisions: &CollisionGrid, summits: &[Point]) -> Vec<Pictogram> {
        let (mut all, taken) = self.landforms(collisions, summits);
        all.extend(scatter(self.backdrop.viewport, PLANT_SPACING, &|foot, seed| {
            let plant = plant(self.backdrop, foot, seed)?;
            let [from, to] = plant.body();
            (taken.at(foot) != Taken::Covered && collisions.is_clear(from, to, 0.0))
                .then_some(plant)
        }));
        all.sort_by(|a, b| a.foot.y.total_cmp(&b.foot.y));
        all
    }

    fn landforms(&self, collisions: &CollisionGrid, summits: &[Point]) -> (Vec<Pictogram>, Ground) {
        let viewport = self.backdrop.viewport;
        let summit = |(index, &at): (usize, &Point)| {
            let rank = self.ruggedness.at(viewport.to_cells(at)).max(MOUNTAIN_FROM - 0.01);
            let landform = landform(self.backdrop, at, rank, Seed(index as u64));
            Pictogram { foot: at + Point::new(0.0, SUMMIT_FOOT * viewport.pen_px), ..landform }
        };
        let mut placed: Vec<_> = summits.iter().enumerate().map(summit).collect();
        let mut ground = Ground::new(viewport);
        placed.iter().for_each(|it| ground.take(it));
        for candidate in &self.candidates {
            let has_room = |it: &Pictogram| {
                let ([from, to], is_hill) = (it.body(), it.kind == Kind::Hill);
                collisions.is_clear(from, to, if is_hill { 0.0 } else { WIDEST_HIDDEN_STREAM })
            };
            let smaller = Pictogram { size_px: candidate.size_px * SHRINK, ..*candidate };
            // A hill may not lean on its neighbours, as a mountain may.
            let flank_px = if candidate.kind == Kind::Hill { candidate.size_px.x } else { 0.0 };
            let taken_at = |side: f32| ground.at(candidate.foot + Point::new(side * flank_px, 0.0));
            if taken_at(0.0) == Taken::Free
                && taken_at(-1.0).max(taken_at(1.0)) < Taken::Covered
                && let Some(landform) = [*candidate, smaller].into_iter().find(has_room)
            {
                ground.take(&landform);
                placed.push(landform);
            }
        }
        (placed, ground)
    }
}

impl Kind {
    /// Those that a legend explains.
    pub const IN_LEGEND: [(Self, &str); 8] = [
        (Self::Mountain { has_snow: false }, "Mountains"),
        (Self::Hill, "Hills"),
        (Self::Broadleaf, "Forest"),
        (Self::Conifer, "Taiga"),
        (Self::Palm, "Palms"),
        (Self::Acacia, "Savanna"),
        (Self::Reeds, "Marsh"),
        (Self::Dune, "Desert"),
    ];

    /// Half the width and the height in pens, of a plant or of a landform in a legend.
    fn size(self) -> Point {
        match self {
            Self::Mountain { .. } => Point::new(7.5, 10.5),
            Self::Hill => Point::new(7.0, 4.8),
            Self::Dune => Point::new(7.5, 3.4),
            Self::Broadleaf => Point::new(3.2, 7.6),
            Self::Conifer => Point::new(2.7, 9.2),
            Self::Palm => Point::new(4.2, 9.0),
            Self::Acacia => Point::new(4.0, 6.0),
            Self::Reeds => Point::new(4.6, 4.4),
            Self::Grass => Point::new(2.0, 2.4),
        }
    }
}

impl Pictogram {
    /// A typical one, for a legend.
    pub fn typical(kind: Kind, foot: Point, pen_px: f32) -> Self {
        Self { kind, foot, size_px: kind.size() * pen_px, seed: Seed(3) }
    }

    /// Makes labels prefer other ground to that of a mountain, which would have to give way.
    pub fn claim(&self, collisions: &mut CollisionGrid, pen_px: f32) {
        if let Kind::Mountain { .. } = self.kind {
            let [from, to] = self.body();
            collisions.add_clutter(from, to, CLUTTER_PER_PEN * self.size_px.y / pen_px);
        }
    }

    /// Whether it is of a kind, with snow or without.
    pub fn is_a(&self, kind: Kind) -> bool {
        std::mem::discriminant(&self.kind) == std::mem::discriminant(&kind)
    }

    /// Its marks, on paper of this colour.
    pub fn marks(&self, paper: Rgb, pen_px: f32, backdrop: &Backdrop) -> Vec<Mark> {
        let mut sketch =
            Sketch::new(self.foot, self.size_px, pen_px, self.seed, backdrop.theme.ink);
        match self.kind {
            Kind::Mountain { has_snow } => landforms::mountain(&mut sketch, paper, has_snow),
            Kind::Hill => landforms::hill(&mut sketch, paper),
            Kind::Dune => landforms::dune(&mut sketch, paper),
            Kind::Broadleaf => plants::broadleaf(&mut sketch, paper),
            Kind::Conifer => plants::conifer(&mut sketch, paper),
            Kind::Palm => plants::palm(&mut sketch),
            Kind::Acacia => plants::acacia(&mut sketch, paper),
            Kind::Reeds => plants::reeds(&mut sketch),
            Kind::Grass => plants::grass(&mut sketch),
        }
        sketch.finish()
    }

    /// The corners of the box that most of it fills.
    fn body(&self) -> [Point; 2] {
        let Point { x, y } = self.size_px;
        [self.foot - Point::new(0.55 * x, 0.72 * y), self.foot + Point::new(0.55 * x, 0.0)]
    }
}

/// The marks of pictograms, each in the colour of the paper where it stands.
pub fn marks(pictograms: &[Pictogram], backdrop: &Backdrop) -> Vec<Mark> {
    let Backdrop { viewport, theme, .. } = backdrop;
    parallel::flat_map(pictograms, |it| {
        let paper = theme.heights.at(0.7).multiply(paper::stain(*viewport, it.foot));
        it.marks(paper, viewport.pen_px, backdrop)
    })
}

/// The mountain or hill that stands over a place of this ruggedness.
fn landform(
    Backdrop { world, viewport, .. }: &Backdrop,
    at: Point,
    rank: f32,
    seed: Seed,
) -> Pictogram {
    let has_snow = world.biome[viewport.cell_at(at)] == Biome::Snow;
    let (kind, [least, most], share) = match rank < MOUNTAIN_FROM {
        true => (Kind::Hill, HILL_SIZES, (rank - HILL_FROM) / (MOUNTAIN_FROM - HILL_FROM)),
        false => (
            Kind::Mountain { has_snow },
            MOUNTAIN_SIZES,
            (rank - MOUNTAIN_FROM) / (1.0 - MOUNTAIN_FROM),
        ),
    };
    let mut size_px = least.towards(most, share.min(1.15)) * viewport.pen_px;
    size_px.x *= 1.0 + 0.14 * seed.signed();
    Pictogram { kind, foot: at + Point::new(0.0, 0.3 * size_px.y), size_px, seed: seed.nth(0) }
}

/// What grows at a place, if anything is drawn there. Woods stand in clumps, and the rest is sparse.
fn plant(
    Backdrop { world, viewport, .. }: &Backdrop,
    foot: Point,
    seed: Seed,
) -> Option<Pictogram> {
    let cell = viewport.cell_at(foot);
    let (pens, chance) = (foot * (1.0 / viewport.pen_px), seed.unit());
    let is_warm = || world.climate.temperature_c[cell] > PALMS_FROM_C;
    // The kind, the noise above which it grows, and the share of the places there that it takes.
    let (kind, clumped_from, density) = match world.biome[cell] {
        Biome::Taiga => (Kind::Conifer, 0.46, 0.92),
        Biome::Forest => (Kind::Broadleaf, 0.53, 0.95),
        Biome::Rainforest if seed.nth(1).unit() < 0.16 && is_warm() => (Kind::Palm, 0.38, 0.95),
        Biome::Rainforest => (Kind::Broadleaf, 0.38, 0.95),
        Biome::Oasis => (if is_warm() { Kind::Palm } else { Kind::Broadleaf }, 0.0, 0.4),
        Biome::Savanna => (Kind::Acacia, 0.45, 0.07),
        Biome::Marsh => (Kind::Reeds, 0.0, 0.3),
        Biome::Desert => (Kind::Dune, 0.45, 0.13),
        Biome::Grassland | Biome::Shrubland | Biome::Tundra => (Kind::Grass, 0.5, 0.07),
        _ => return None,
    };
    let noise =
        || 0.72 * paper::mottle(pens * (1.0 / CLUMP)) + 0.28 * paper::mottle(pens * (1.0 / FRINGE));
    (chance < density && noise() > clumped_from).then(|| {
        let size_px = kind.size() * (viewport.pen_px * (1.0 + 0.14 * seed.nth(2).signed()));
        Pictogram { kind, foot, size_px, seed: seed.nth(3) }
    })
}

/// What `place` makes of points in staggered rows over the map, each moved a little and given a
/// random seed of its own.
fn scatter(
    viewport: Viewport,
    spacing: f32,
    place: &(dyn Fn(Point, Seed) -> Option<Pictogram> + Sync),
) -> Vec<Pictogram> {
    const JITTER: f32 = 0.55;
    let spacing_px = spacing * viewport.pen_px;
    let [columns, rows] =
        [viewport.width, viewport.height].map(|px| (px as f32 / spacing_px) as u32 + 1);
    let one = |column: u32, row: u32| {
        let seed = Seed(column.into()).nth(row.into());
        let staggered = Point::new(column as f32 + 0.5 * (row % 2) as f32, row as f32);
        let at = (staggered + Point::new(seed.unit(), seed.nth(0).unit()) * JITTER) * spacing_px;
        viewport.shows(at, 0.0).then(|| place(at, seed.nth(1))).flatten()
    };
    parallel::flat_map(0..rows, |row| (0..columns).filter_map(move |column| one(column, row)))
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Taken {
    Free,
    /// Too near a landform for another, but not for a plant.
    Crowded,
    Covered,
}

/// The ground that landforms have taken.
struct Ground {
    squares: Raster<Taken>,
    square_px: f32,
}

impl Ground {
    fn new(viewport: Viewport) -> Self {
        let square_px = SQUARE * viewport.pen_px;
        let count = |px: u32| (px as f32 / square_px) as usize + Size::MIN_SIDE;
        let size =
            Size::new(count(viewport.width), count(viewport.height)).expect("the pen bounds it");
        Self { squares: Raster::filled(size, Taken::Free), square_px }
    }

    fn at(&self, px: Point) -> Taken {
        self.squares[self.squares.size().cell_at(px * (1.0 / self.square_px))]
    }

    /// Mountains overlap, as they do in a range, and hills stand apart.
    fn take(&mut self, &Pictogram { kind, foot, size_px, .. }: &Pictogram) {
        let room = match kind {
            Kind::Hill => Point::new(2.2 * size_px.x, 2.1 * size_px.y),
            _ => Point::new(1.1 * size_px.x, 0.68 * size_px.y),
        };
        let size = self.squares.size();
        let reach = room.x.max(size_px.y) / self.square_px + 1.0;
        for square in size.square_around(foot * (1.0 / self.square_px), reach) {
            let apart = size.centre(square) * self.square_px - foot;
            let (across, up) = (apart.x.abs() / size_px.x, -apart.y / size_px.y);
            let taken = if up > -0.3 && up + 0.8 * across < 0.95 {
                Taken::Covered
            } else if Point::new(apart.x / room.x, apart.y / room.y).length() < 1.0 {
                Taken::Crowded
            } else {
                continue;
            };
            self.squares[square] = self.squares[square].max(taken);
        }
    }
}
