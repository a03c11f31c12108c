//! Collision detection for labels: a coarse grid of what lies where and what room is reserved.

use crate::{
    grid::{Cell, Point, Raster, Size},
    hydro::Cover,
    render::{
        drawing::{Line, polyline},
        text::Font,
        world::{graticule::BORDER, projection::Projector, viewport::Viewport},
    },
    world::{World, waterways::is_wide_river},
};

/// The side of a square of the grid, in pens.
const SQUARE: f32 = 2.0;
/// Letters reach this many ems above and below the line through their middle, halo and all.
const HALF_HEIGHT: f32 = 0.58;
/// That line is this many ems above the baseline.
pub const MIDDLE: f32 = 0.25;

/// Text stays this many pens within the outline of a projection.
const OUTLINE_GAP: f32 = 4.0;
/// And this share of a globe's radius within its horizon, where the land is seen edge on.
const HORIZON_SHARE: f32 = 0.04;
/// The middle of text stays this many of its half-heights from the border.
const LEAST_BORDER_ROOM: f32 = 1.2;
/// Text counts as near the border within this many of its half-heights.
const BORDER_REACH: f32 = 4.0;
/// Its proximity rises from 0 to 1 over this many half-heights.
const BORDER_FADE: f32 = 3.0;
/// The cost of hiding a reserved square, where land costs 1. It all but rules an overlap out.
const RESERVED_IMPORTANCE: f32 = 1000.0;
/// The cost of hiding a square of lake, which a reader would miss more than land.
const LAKE_IMPORTANCE: f32 = 3.0;
/// The cost that each pen of a river's width adds to a square of land.
const RIVER_IMPORTANCE: f32 = 3.0;
/// The first and last discs lie this share of their radius within the ends of the text.
const END_INSET: f32 = 0.35;

#[derive(Clone, Copy, Default)]
struct Square {
    cover: Cover,
    /// The width of the widest river or road through it, in pens.
    river: f32,
    /// How much else lies on it that a label would hide, in the same units.
    clutter: f32,
    is_reserved: bool,
}

/// What a label would lie on, each as a share of its area.
#[derive(Clone, Copy, Default)]
pub struct Overlap {
    pub water: f32,
    /// Rivers, roads and pictures of mountains. Wide and large ones count for more.
    pub clutter: f32,
    /// How near it comes to the border, from 0 if far to 1.
    pub border_proximity: f32,
}

#[derive(Clone)]
pub struct CollisionGrid {
    squares: Raster<Square>,
    square_px: f32,
    /// The corners of the part of the picture that may be written on.
    within: [Point; 2],
}

impl CollisionGrid {
    pub fn new<'a>(
        world: &World,
        viewport: Viewport,
        rivers: impl Iterator<Item = &'a Line>,
    ) -> Self {
        let square_px = SQUARE * viewport.pen_px;
        let count = |px: u32| (px as f32 / square_px) as usize + Size::MIN_SIDE;
        let size =
            Size::new(count(viewport.width), count(viewport.height)).expect("the pen bounds it");
        let gap_px = |it: Projector| match it.is_globe() {
            true => HORIZON_SHARE * it.radius_px,
            false => OUTLINE_GAP * viewport.pen_px,
        };
        let mut squares = Raster::from_fn(size, |x, y| {
            let px = Point::new(x as f32 + 0.5, y as f32 + 0.5) * square_px;
            if viewport.projector.is_some_and(|it| !it.holds(px, -gap_px(it))) {
                return Square { cover: Cover::Outside, is_reserved: true, ..Square::default() };
            }
            let cell = viewport.cell_at(px);
            let cover = if is_wide_river(&world.water, cell) {
                Cover::RiverSide
            } else {
                world.water.cover[cell]
            };
            Square { cover, ..Square::default() }
        });
        for pair in rivers.flat_map(|line| line.points().windows(2)) {
            let steps = ((pair[1].at - pair[0].at).length() / square_px) as usize + 1;
            let points =
                (0..steps).map(|step| pair[0].at.towards(pair[1].at, step as f32 / steps as f32));
            for point in points.filter(|&point| viewport.shows(point, 0.0)) {
                let river = &mut squares[size.cell_at(point * (1.0 / square_px))].river;
                *river = river.max(pair[0].width_px / viewport.pen_px);
            }
        }
        let ([from, to], inset) =
            (viewport.map_bounds(), Point::new(1.0, 1.0) * (BORDER * viewport.pen_px));
        Self { squares, square_px, within: [from + inset, to - inset] }
    }

    /// What lies under text, or nothing if it would touch other text or leave the map.
    pub fn overlap(&self, baseline: &[Point], font: Font) -> Option<Overlap> {
        let (mut sum, mut count) = (Overlap::default(), 0.0);
        for (centre, radius) in discs(baseline, font) {
            let [from, to] = self.within;
            let [room_from, room_to] = [centre - from, to - centre].map(|room| room.x.min(room.y));
            let room = room_from.min(room_to) / radius;
            if room < LEAST_BORDER_ROOM {
                return None;
            }
            sum.border_proximity = sum.border_proximity.max((BORDER_REACH - room) / BORDER_FADE);
            for square in self.disc(centre, radius).map(|square| self.squares[square]) {
                if square.is_reserved {
                    return None;
                }
                sum.water += f32::from(square.cover.is_open_water());
                sum.clutter += square.river + square.clutter;
                count += 1.0;
            }
        }
        Some(Overlap { water: sum.water / count, clutter: sum.clutter / count, ..sum })
    }

    /// Reserves the room of text, and a little around it.
    pub fn reserve(&mut self, baseline: &[Point], font: Font) {
        for (centre, radius) in discs(baseline, font) {
            self.reserve_disc(centre, radius + self.square_px);
        }
    }

    pub fn reserve_disc(&mut self, centre: Point, radius_px: f32) {
        for square in self.disc(centre, radius_px) {
            self.squares[square].is_reserved = true;
        }
    }

    /// Takes back [`Self::reserve_disc`].
    pub fn release_disc(&mut self, centre: Point, radius_px: f32) {
        for square in self.disc(centre, radius_px) {
            self.squares[square].is_reserved = false;
        }
    }

    pub fn is_free(&self, centre: Point, radius_px: f32) -> bool {
        self.disc(centre, radius_px).all(|square| !self.squares[square].is_reserved)
    }

    pub fn is_unreserved(&self, from: Point, to: Point) -> bool {
        self.rectangle(from, to).all(|square| !self.squares[square].is_reserved)
    }

    pub fn reserve_rectangle(&mut self, from: Point, to: Point) {
        let margin = Point::new(1.0, 1.0) * self.square_px;
        for square in self.rectangle(from - margin, to + margin) {
            self.squares[square].is_reserved = true;
        }
    }

    /// Makes a rectangle costly for labels to lie on.
    pub fn add_clutter(&mut self, from: Point, to: Point, clutter: f32) {
        for square in self.rectangle(from, to) {
            self.squares[square].clutter = self.squares[square].clutter.max(clutter);
        }
    }

    /// Whether a rectangle is on land, free of labels, and crossed by no wider line than this.
    pub fn is_clear(&self, from: Point, to: Point, widest_pens: f32) -> bool {
        self.rectangle(from, to).map(|square| self.squares[square]).all(|square| {
            !square.is_reserved && square.cover.is_land() && square.river <= widest_pens
        })
    }

    /// How much of the map a panel would hide: 0 over sea or blank paper, 1 or more over land.
    pub fn hidden_by(&self, from: Point, to: Point) -> f32 {
        let importance = |square: Square| match square.cover {
            _ if square.is_reserved => RESERVED_IMPORTANCE,
            Cover::Sea | Cover::Outside => 0.0,
            Cover::Lake | Cover::RiverSide => LAKE_IMPORTANCE,
            _ => 1.0 + RIVER_IMPORTANCE * square.river,
        };
        let squares = self.rectangle(from, to).map(|square| importance(self.squares[square]));
        let (sum, count) =
            squares.fold((0.0, 0.0), |(sum, count), importance| (sum + importance, count + 1.0));
        sum / count
    }

    fn rectangle(&self, from: Point, to: Point) -> impl Iterator<Item = Cell> + use<> {
        let size = self.squares.size();
        let [(left, top), (right, bottom)] =
            [from, to].map(|px| size.xy(size.cell_at(px * (1.0 / self.square_px))));
        (top..=bottom).flat_map(move |y| (left..=right).map(move |x| size.cell(x, y)))
    }

    fn disc(&self, centre: Point, radius_px: f32) -> impl Iterator<Item = Cell> + use<> {
        let (size, square_px) = (self.squares.size(), self.square_px);
        let reach = Point::new(radius_px, radius_px);
        self.rectangle(centre - reach, centre + reach).filter(move |&square| {
            let apart = size.centre(square) * square_px - centre;
            apart.dot(apart) <= radius_px * radius_px
        })
    }
}

/// The centres and radii of discs that together cover text on a baseline of its own length.
fn discs(baseline: &[Point], font: Font) -> impl Iterator<Item = (Point, f32)> {
    let (length, radius) = (polyline::length(baseline), HALF_HEIGHT * font.size_px);
    let inset = (END_INSET * radius).min(length / 2.0);
    let gaps = (length / radius).ceil().max(1.0);
    (0..=gaps as usize).map(move |index| {
        let along = inset + (length - 2.0 * inset) * index as f32 / gaps;
        let at = polyline::point_at(baseline, along);
        let up = polyline::left_normal(polyline::point_at(baseline, along + 1.0) - at);
        (at + up * (MIDDLE * font.size_px), radius)
    })
}
