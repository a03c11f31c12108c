//! Labels that stand at a place: seas, lakes and peaks.

use super::{Labeller, Row, block, collision::Overlap, curves};
use crate::{
    grid::Point,
    hydro::{Lake, LakeId, LakeKind},
    render::{
        drawing::{Ink, Mark},
        text::{Face, Font},
        world::{pictograms::SUMMIT_FOOT, scale::format_number},
    },
    world::{Place, PlaceKind},
};

/// There is at most one lake name to a square of this many pens a side.
const LAKE_SPACING: f32 = 260.0;
/// A lake is named if it covers this many square pens.
const LEAST_LAKE: f32 = 45.0;
/// The least distance between marked peaks, in pens.
const PEAK_SPACING: f32 = 165.0;
/// Larger names keep off one peak to each square of this many pens a side.
const SPARED_PEAK_SPACING: f32 = 520.0;

/// The font sizes in pens for a sea's name in capitals, best first. Each step down costs 1.
const SEA_CAPITAL_SIZES: [f32; 2] = [18.0, 14.5];
/// An ocean's name is this many times as large.
const OCEAN_SIZE: f32 = 1.15;
/// Capitals are spread out, to suggest the extent of the sea.
const SEA_CAPITAL_TRACKING_EMS: f32 = 0.38;
/// The rise of an arched name as a share of its length. It curves around the picture's middle.
const SEA_BOW: f32 = 0.04;
/// The pens between the rings of places that are tried for an arched name.
const ARCH_STEP: f32 = 14.0;
/// The number of those rings.
const ARCH_RINGS: u8 = 5;
/// The pens between the rings for level capitals.
const CAPITALS_STEP: f32 = 10.0;
/// Level capitals cost this much more than arched ones of the same size.
const LEVEL_CAPITALS_COST: f32 = 1.5;
/// The font sizes in pens for a sea's name in small letters, best first.
const SEA_SIZES: [f32; 2] = [13.5, 11.5];
/// Small letters are spread only a little, to fit narrow water.
const SEA_TRACKING_EMS: f32 = 0.1;
/// The pens between the rings for small letters.
const SEA_STEP: f32 = 5.0;
/// Small letters cost this much, so that they are used mostly where capitals do not fit.
const SMALL_LETTERS_COST: f32 = 4.0;
/// The font size of a lake's name in pens, and the pens of the lake's side that add one more.
const LAKE_SIZE: f32 = 10.5;
const SIDE_PER_SIZE: f32 = 30.0;
/// The largest such size, which is smaller than a sea's capitals.
const LARGEST_LAKE_SIZE: f32 = 14.0;
/// The pens between the rings on a lake, and the pens of the lake's side that add one more.
const LAKE_STEP: f32 = 2.0;
const SIDE_PER_STEP: f32 = 14.0;
/// A name is tried on its lake only if the lake has this many times its area.
const LEAST_LAKE_ROOM: f32 = 1.5;
/// The distance between the rings beside a lake, as a share of its side.
const BESIDE_STEP_SHARE: f32 = 0.12;
/// The least such distance in pens, so that the rings get clear of a small lake.
const LEAST_BESIDE_STEP: f32 = 2.5;
/// The number of those rings.
const BESIDE_RINGS: u8 = 7;
/// The cost of the farthest of them, which keeps a name close to its lake.
const BESIDE_DISTANCE_COST: f32 = 2.0;
/// Half the height of a row of text, with a little room.
const HALF_ROW_EMS: f32 = 0.55;
/// A peak is marked only if this many pens around it are free for its triangle.
const PEAK_FREE_RADIUS: f32 = 4.0;
/// The pens around a triangle that later labels keep out of.
const PEAK_RESERVED_RADIUS: f32 = 5.0;
/// The pens from a peak to its label: sideways, up and down.
const TRIANGLE_REACH: [f32; 3] = [6.0, 4.5, 4.5];
const PICTOGRAM_REACH: [f32; 3] = [14.0, 22.0, SUMMIT_FOOT + 3.0];
/// The font size of a peak's name, in pens.
const PEAK_NAME_SIZE: f32 = 11.5;
/// The font size of its height, in pens.
const PEAK_HEIGHT_SIZE: f32 = 10.0;
/// The cost of a label to the right of, to the left of, above and below its peak.
const PEAK_SIDE_COSTS: [f32; 4] = [0.0, 0.15, 0.2, 0.3];
/// A place within this many pens of the picture's edge is not labelled.
const PLACE_INSET: f32 = 9.0;
/// A lake's middle is found from at most this many of its cells, which bounds the work.
const MOST_LAKE_SAMPLES: usize = 2000;
/// A name on water has more than this share on it, which allows for an islet.
const LEAST_WATER: f32 = 0.985;
/// Its cost for each unit of the share that lies on land.
const LAND_COST: f32 = 20.0;
/// A name on land has less than this share on open water.
const MOST_WATER: f32 = 0.12;
/// Its cost for each unit of [`Overlap::clutter`].
const CLUTTER_COST: f32 = 9.0;
/// Its cost for each unit of the share that lies on open water.
const WATER_COST: f32 = 25.0;
/// The cost of breaking a name, so that one line is preferred.
const TWO_LINES_COST: f32 = 0.4;
/// The number of rings of places that [`layouts`] tries.
const LAYOUT_RINGS: u8 = 4;

impl Labeller<'_> {
    /// Writes each sea's name as large as its water allows.
    pub fn seas(&mut self) {
        let pen = self.viewport.pen_px;
        for (place, at) in self.places(PlaceKind::Sea) {
            let (capitals, mut choices) = (place.name.to_uppercase(), Vec::new());
            let is_ocean = place.name.ends_with(" Ocean");
            for (rank, size) in SEA_CAPITAL_SIZES.into_iter().enumerate() {
                let size = if is_ocean { OCEAN_SIZE * size } else { size };
                let font = self.font(Face::Italic, size).tracked(SEA_CAPITAL_TRACKING_EMS);
                let bow = if at.y < self.viewport.corner().y / 2.0 { SEA_BOW } else { -SEA_BOW };
                let arched = |centre| {
                    let baseline = curves::arch(centre, font, font.width_px(&capitals), bow);
                    vec![Row { text: capitals.clone(), font, baseline }]
                };
                if (is_ocean || place.name.ends_with(" Sea")) && self.fonts.check(&capitals).is_ok()
                {
                    choices.extend(
                        around(at, ARCH_STEP * pen, ARCH_RINGS)
                            .map(|(to, far)| (arched(to), rank as f32 + far)),
                    );
                    choices.extend(
                        layouts(
                            &capitals,
                            font,
                            at,
                            CAPITALS_STEP * pen,
                            LEVEL_CAPITALS_COST + rank as f32,
                        )
                        .skip(1),
                    );
                }
            }
            for (rank, size) in SEA_SIZES.into_iter().enumerate() {
                let font = self.font(Face::Italic, size).tracked(SEA_TRACKING_EMS);
                choices.extend(layouts(
                    &place.name,
                    font,
                    at,
                    SEA_STEP * pen,
                    SMALL_LETTERS_COST + rank as f32,
                ));
            }
            self.write_best(choices, self.theme.water_names, on_water);
        }
    }

    /// Writes a lake's name on it if it fits, and otherwise beside it.
    pub fn lakes(&mut self) {
        let (world, pen) = (self.world, self.viewport.pen_px);
        let cell_pens2 = self.viewport.cell_px[0] * self.viewport.cell_px[1] / (pen * pen);
        let mut left = self.viewport.quota(LAKE_SPACING);
        for (index, lake) in world.lakes.iter().enumerate() {
            let area = lake.cells.len() as f32 * cell_pens2;
            if area < LEAST_LAKE || left == 0 {
                break;
            }
            let (Some(name), Some(at)) = (world.names.lake(LakeId(index)), self.middle_of(lake))
            else {
                continue;
            };
            let font = self.font(
                Face::Italic,
                (LAKE_SIZE + area.sqrt() / SIDE_PER_SIZE).min(LARGEST_LAKE_SIZE),
            );
            let colour = self.theme.water_names;
            let is_pan = lake.kind == LakeKind::SaltPan;
            let on_it =
                layouts(name, font, at, (LAKE_STEP + area.sqrt() / SIDE_PER_STEP) * pen, 0.0);
            let is_roomy = area * pen * pen > LEAST_LAKE_ROOM * font.width_px(name) * font.size_px;
            let cost_of = |overlap| if is_pan { Some(0.0) } else { on_water(overlap) };
            let is_on_it = is_roomy && self.write_best(on_it, colour, cost_of);
            let side_px = area.sqrt() * pen;
            if is_on_it
                || self.write_best(self.beside_lake(name, font, at, side_px), colour, on_land)
            {
                left -= 1;
            }
        }
    }

    /// Keeps the labels that `write` places off the most prominent peaks, which are named later.
    pub fn sparing_peaks(&mut self, write: impl FnOnce(&mut Self)) {
        let radius_px = PEAK_RESERVED_RADIUS * self.viewport.pen_px;
        let mut spared = self.places(PlaceKind::Peak);
        spared.truncate(self.viewport.quota(SPARED_PEAK_SPACING));
        spared.retain(|&(_, at)| self.collisions.is_free(at, radius_px));
        spared.iter().for_each(|&(_, at)| self.collisions.reserve_disc(at, radius_px));
        write(self);
        spared.iter().for_each(|&(_, at)| self.collisions.release_disc(at, radius_px));
    }

    /// Marks the most prominent peaks with their heights, and with their names if `named`.
    pub fn peaks(&mut self, named: bool) {
        let pen = self.viewport.pen_px;
        let mut marked: Vec<Point> = Vec::new();
        for (place, at) in self.places(PlaceKind::Peak) {
            let is_crowded = marked.iter().any(|&other| (other - at).length() < PEAK_SPACING * pen);
            if is_crowded || !self.collisions.is_free(at, PEAK_FREE_RADIUS * pen) {
                continue;
            }
            let height = format_number(self.world.water.surface_m[place.cell].round());
            let name_font = self
                .font(if marked.is_empty() { Face::Bold } else { Face::Regular }, PEAK_NAME_SIZE);
            let lines = [
                (place.name.as_str(), name_font),
                (&height, self.font(Face::Regular, PEAK_HEIGHT_SIZE)),
            ];
            let lines = &lines[usize::from(!named)..];
            let half_height = 5.5 * lines.len() as f32;
            // How far the triangle or the pictogram reaches: sideways, up and down.
            let [side, up, down] =
                if self.has_pictograms { PICTOGRAM_REACH } else { TRIANGLE_REACH };
            let (above, below) = (-up - half_height, down + half_height);
            let sides = [(side, 0.0, 0.0), (-side, 0.0, 1.0), (0.0, above, 0.5), (0.0, below, 0.5)];
            let choices = sides.into_iter().zip(PEAK_SIDE_COSTS).map(|((x, y, anchor), cost)| {
                (block(lines, at + Point::new(x, y) * pen, anchor), cost)
            });
            if !self.write_best(choices, self.theme.ink, on_land) {
                continue;
            }
            if self.has_pictograms {
                self.summits.push(at);
            } else {
                let corners = [(0.0, -3.6), (3.3, 2.2), (-3.3, 2.2)];
                let triangle = corners.map(|(x, y)| at + Point::new(x, y) * pen).to_vec();
                self.marks.extend(Mark::shape(&[triangle], Ink::solid(self.theme.ink)));
            }
            self.collisions.reserve_disc(at, PEAK_RESERVED_RADIUS * pen);
            marked.push(at);
        }
    }

    /// The places of a kind that are in the picture, and where.
    fn places(&self, kind: PlaceKind) -> Vec<(Place, Point)> {
        let of_kind = self.world.names.places().iter().filter(|place| place.kind == kind);
        let placed = of_kind
            .map(|it| (it.clone(), self.viewport.to_px(self.viewport.cells.centre(it.cell))));
        placed
            .filter(|&(_, at)| self.viewport.shows(at, -PLACE_INSET * self.viewport.pen_px))
            .collect()
    }

    /// The point of a lake that is nearest to the middle of what the picture shows of it.
    fn middle_of(&self, lake: &Lake) -> Option<Point> {
        let cells = lake.cells.iter().step_by(lake.cells.len() / MOST_LAKE_SAMPLES + 1);
        let points = cells.map(|&cell| self.viewport.to_px(self.viewport.cells.centre(cell)));
        let points: Vec<_> = points.filter(|&at| self.viewport.shows(at, 0.0)).collect();
        let mean =
            points.iter().fold(Point::default(), |sum, &at| sum + at) * (1.0 / points.len() as f32);
        points.into_iter().min_by(|&a, &b| (a - mean).length().total_cmp(&(b - mean).length()))
    }

    /// Places on all sides of a lake, at growing distances up to about its own size.
    fn beside_lake<'f>(
        &self,
        name: &str,
        font: Font<'f>,
        at: Point,
        side_px: f32,
    ) -> Vec<(Vec<Row<'f>>, f32)> {
        let step_px = (BESIDE_STEP_SHARE * side_px).max(LEAST_BESIDE_STEP * self.viewport.pen_px);
        let mut choices = Vec::new();
        for (lines, penalty) in splits(name, font) {
            let half_height = HALF_ROW_EMS * font.size_px * lines.len() as f32;
            for (to, far) in around(at, step_px, BESIDE_RINGS).skip(1) {
                let way = (to - at) * (1.0 / (to - at).length());
                let centre = to + Point::new(0.0, way.y * half_height);
                let anchor = (0.5 - way.x).clamp(0.0, 1.0);
                choices.push((block(&lines, centre, anchor), BESIDE_DISTANCE_COST * far + penalty));
            }
        }
        choices
    }
}

fn on_water(overlap: Overlap) -> Option<f32> {
    (overlap.water > LEAST_WATER).then_some(LAND_COST * (1.0 - overlap.water))
}

fn on_land(overlap: Overlap) -> Option<f32> {
    (overlap.water < MOST_WATER)
        .then_some(CLUTTER_COST * overlap.clutter + WATER_COST * overlap.water)
}

/// A point and rings of eight around it, each with its distance as a share of the farthest.
fn around(centre: Point, step_px: f32, rings: u8) -> impl Iterator<Item = (Point, f32)> {
    const WAYS: [(f32, f32); 8] = [
        (1.0, 0.0),
        (-1.0, 0.0),
        (0.0, -1.0),
        (0.0, 1.0),
        (0.7, -0.7),
        (0.7, 0.7),
        (-0.7, -0.7),
        (-0.7, 0.7),
    ];
    let ring = move |ring: f32| {
        WAYS.map(|(x, y)| (centre + Point::new(x, y) * (ring * step_px), ring / f32::from(rings)))
    };
    std::iter::once((centre, 0.0)).chain((1..=rings).map(f32::from).flat_map(ring))
}

/// A name on one line, and on two if it has a space, each with its cost.
fn splits<'n, 'f>(name: &'n str, font: Font<'f>) -> Vec<(Vec<(&'n str, Font<'f>)>, f32)> {
    let spaces = name.match_indices(' ').map(|(index, _)| index);
    let middle = spaces.min_by_key(|index| index.abs_diff(name.len() / 2));
    let two = middle
        .map(|index| (vec![(&name[..index], font), (&name[index + 1..], font)], TWO_LINES_COST));
    std::iter::once((vec![(name, font)], 0.0)).chain(two).collect()
}

/// A name centred at or near a point, on one line or two.
fn layouts<'f>(
    name: &str,
    font: Font<'f>,
    at: Point,
    step_px: f32,
    cost: f32,
) -> impl Iterator<Item = (Vec<Row<'f>>, f32)> {
    splits(name, font).into_iter().flat_map(move |(lines, penalty)| {
        around(at, step_px, LAYOUT_RINGS)
            .map(move |(to, far)| (block(&lines, to, 0.5), cost + far + penalty))
    })
}
