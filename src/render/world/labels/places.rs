//! Labels that stand at a place: seas, lakes and peaks.

use super::{Labeller, Row, block, board::Overlap, curves};
use crate::{
    grid::Point,
    hydro::{Lake, LakeId, LakeKind},
    render::{
        drawing::{Ink, Mark},
        text::{Face, Font},
        world::scale::figure,
    },
    world::{Place, PlaceKind},
};

/// There is at most one lake name to a square of this many pens a side.
const LAKE_SPACING: f32 = 260.0;
/// A lake is named if it covers this many square pens.
const LEAST_LAKE: f32 = 45.0;
/// The least distance between marked peaks, in pens.
const PEAK_SPACING: f32 = 135.0;

impl Labeller<'_> {
    /// Writes each sea's name as large as its water allows.
    pub fn seas(&mut self) {
        let pen = self.viewport.pen_px;
        for (place, at) in self.places(PlaceKind::Sea) {
            let (capitals, mut choices) = (place.name.to_uppercase(), Vec::new());
            for (rank, size) in [18.0, 14.5].into_iter().enumerate() {
                let font = self.font(Face::Italic, size).tracked(0.38);
                let bow = if at.y < self.viewport.corner().y / 2.0 { 0.04 } else { -0.04 };
                let arched = |centre| {
                    let baseline = curves::arch(centre, font, font.width_px(&capitals), bow);
                    vec![Row { text: capitals.clone(), font, baseline }]
                };
                if place.name.ends_with(" Sea") && self.fonts.check(&capitals).is_ok() {
                    choices.extend(
                        around(at, 14.0 * pen, 5).map(|(to, far)| (arched(to), rank as f32 + far)),
                    );
                    choices.extend(
                        layouts(&capitals, font, at, 10.0 * pen, 1.5 + rank as f32).skip(1),
                    );
                }
            }
            for (rank, size) in [13.5, 11.5].into_iter().enumerate() {
                let font = self.font(Face::Italic, size).tracked(0.1);
                choices.extend(layouts(&place.name, font, at, 5.0 * pen, 4.0 + rank as f32));
            }
            self.write_best(choices, self.theme.water_names, on_water);
        }
    }

    /// Writes a lake's name on it if it fits, and otherwise beside it.
    pub fn lakes(&mut self) {
        let (world, pen) = (self.world, self.viewport.pen_px);
        let cell_pens2 = self.viewport.cell_px[0] * self.viewport.cell_px[1] / (pen * pen);
        let mut left = self.quota(LAKE_SPACING);
        for (index, lake) in world.lakes.iter().enumerate() {
            let area = lake.cells.len() as f32 * cell_pens2;
            if area < LEAST_LAKE || left == 0 {
                break;
            }
            let (Some(name), Some(at)) = (world.names.lake(LakeId(index)), self.middle_of(lake))
            else {
                continue;
            };
            let font = self.font(Face::Italic, (10.5 + area.sqrt() / 30.0).min(14.0));
            let colour = self.theme.water_names;
            let is_pan = lake.kind == LakeKind::SaltPan;
            let on_it = layouts(name, font, at, (2.0 + area.sqrt() / 14.0) * pen, 0.0);
            let is_roomy = area * pen * pen > 1.5 * font.width_px(name) * font.size_px;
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

    /// Marks the most prominent peaks with their heights, and with their names if `named`.
    pub fn peaks(&mut self, named: bool) {
        let pen = self.viewport.pen_px;
        let mut marked: Vec<Point> = Vec::new();
        for (place, at) in self.places(PlaceKind::Peak) {
            let is_crowded = marked.iter().any(|&other| (other - at).length() < PEAK_SPACING * pen);
            if is_crowded || !self.board.is_free(at, 4.0 * pen) {
                continue;
            }
            let height = figure(self.world.water.surface_m[place.cell].round());
            let name_font =
                self.font(if marked.is_empty() { Face::Bold } else { Face::Regular }, 12.5);
            let lines =
                [(place.name.as_str(), name_font), (&height, self.font(Face::Regular, 11.0))];
            let lines = &lines[usize::from(!named)..];
            let clear = 4.5 + 5.5 * lines.len() as f32;
            let sides = [(6.0, 0.0, 0.0), (-6.0, 0.0, 1.0), (0.0, -clear, 0.5), (0.0, clear, 0.5)];
            let choices =
                sides.into_iter().zip([0.0, 0.15, 0.2, 0.3]).map(|((x, y, anchor), cost)| {
                    (block(lines, at + Point::new(x, y) * pen, anchor), cost)
                });
            if self.write_best(choices, self.theme.ink, on_land) {
                let corners = [(0.0, -3.6), (3.3, 2.2), (-3.3, 2.2)];
                let triangle = corners.map(|(x, y)| at + Point::new(x, y) * pen).to_vec();
                self.marks.extend(Mark::shape(&[triangle], Ink::solid(self.theme.ink)));
                self.board.take_disc(at, 5.0 * pen);
                marked.push(at);
            }
        }
    }

    /// The places of a kind that are in the picture, and where.
    fn places(&self, kind: PlaceKind) -> Vec<(Place, Point)> {
        let of_kind = self.world.names.places().iter().filter(|place| place.kind == kind);
        let placed = of_kind
            .map(|it| (it.clone(), self.viewport.to_px(self.viewport.cells.centre(it.cell))));
        placed.filter(|&(_, at)| self.viewport.shows(at, -9.0 * self.viewport.pen_px)).collect()
    }

    /// The point of a lake that is nearest to the middle of what the picture shows of it.
    fn middle_of(&self, lake: &Lake) -> Option<Point> {
        let cells = lake.cells.iter().step_by(lake.cells.len() / 2000 + 1);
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
        let step_px = (0.12 * side_px).max(2.5 * self.viewport.pen_px);
        let mut choices = Vec::new();
        for (lines, penalty) in splits(name, font) {
            let half_height = 0.55 * font.size_px * lines.len() as f32;
            for (to, far) in around(at, step_px, 7).skip(1) {
                let way = (to - at) * (1.0 / (to - at).length());
                let centre = to + Point::new(0.0, way.y * half_height);
                let anchor = (0.5 - way.x).clamp(0.0, 1.0);
                choices.push((block(&lines, centre, anchor), 2.0 * far + penalty));
            }
        }
        choices
    }
}

fn on_water(overlap: Overlap) -> Option<f32> {
    (overlap.water > 0.985).then_some(20.0 * (1.0 - overlap.water))
}

fn on_land(overlap: Overlap) -> Option<f32> {
    (overlap.water < 0.12).then_some(9.0 * overlap.rivers + 25.0 * overlap.water)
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
    let two = middle.map(|index| (vec![(&name[..index], font), (&name[index + 1..], font)], 0.4));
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
        around(at, step_px, 4).map(move |(to, far)| (block(&lines, to, 0.5), cost + far + penalty))
    })
}
