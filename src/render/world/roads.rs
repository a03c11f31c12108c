//! Which roads to draw at a scale, their lines, and the signs where they cross water.

use super::{backdrop::Backdrop, labels::CollisionGrid, towns::Towns, viewport::Viewport};
use crate::{
    grid::Point,
    hydro::{Cover, Hydraulics},
    render::drawing::{Ink, Line, Mark, polyline},
    world::{Crossing, CrossingKind, Road, RoadClass, TownSize},
};

const CLASSES: [RoadClass; 3] = [RoadClass::Track, RoadClass::Road, RoadClass::Highway];
/// Bends finer than this many pens are smoothed out of a road.
const FINEST_BEND: f32 = 2.0;
/// In pens: the light edge on each side of a solid road, and the dashes and width of a ferry.
const CASING: f32 = 0.55;
const FERRY_DASHES: [f32; 2] = [2.5, 2.5];
const FERRY_WIDTH: f32 = 0.7;
/// To labels and pictograms, a road counts as a river of this many pens.
const OBSTACLE_WIDTH: f32 = 0.9;

/// There is at most one crossing's sign to a square of this many pens a side.
const CROSSING_SPACING: f32 = 210.0;
/// The least distance from it to a town's sign or to another crossing, in pens.
const CROSSING_GAP: f32 = 9.0;
/// A crossing is marked only on a river with this many times the least discharge that is drawn.
const LEAST_DISCHARGE_RATIO: f32 = 2.5;
/// In pens: how far a sign reaches past each bank, and how far its sides are from the road's middle.
const OVERHANG: f32 = 1.9;
const HALF_WIDTH: f32 = 1.7;

/// A stretch of a road in the picture.
pub struct RoadLine<'w> {
    pub road: &'w Road,
    pub points: Vec<Point>,
}

/// The sign of a bridge, a ford or a ferry.
#[derive(Clone, Copy)]
pub struct CrossingSign {
    pub kind: CrossingKind,
    pub at: Point,
    /// A unit vector along the road.
    pub along: Point,
    /// The width of the water.
    pub span_px: f32,
}

/// The roads that show in a picture.
#[derive(Default)]
pub struct Roads<'w> {
    /// The highest class comes first.
    pub lines: Vec<RoadLine<'w>>,
    /// The stretches that are by boat.
    ferries: Vec<RoadLine<'w>>,
    crossings: Vec<CrossingSign>,
}

impl<'w> Roads<'w> {
    /// The roads that lead to the sizes of town that are drawn, and their crossings of the rivers
    /// from `least_m3s` up.
    pub fn new(
        &Backdrop { world, viewport, .. }: &Backdrop<'w>,
        towns: &Towns,
        least_m3s: f32,
    ) -> Self {
        let least = match towns.least {
            TownSize::Hamlet | TownSize::Village => RoadClass::Track,
            TownSize::Town => RoadClass::Road,
            TownSize::City => RoadClass::Highway,
        };
        let mut roads = Self::default();
        for road in world.people.roads.iter().filter(|road| road.class >= least) {
            let has_ferry = road.crossings.iter().any(|it| it.kind == CrossingKind::Ferry);
            let is_afloat = |&px: &Point| {
                has_ferry
                    && matches!(world.water.cover[viewport.cell_at(px)], Cover::Lake | Cover::Sea)
            };
            for line in viewport.lines(road.line.iter().copied()) {
                let ([from, to], corner) = (Point::bounds(line.iter().copied()), viewport.corner());
                if to.x < 0.0 || to.y < 0.0 || from.x > corner.x || from.y > corner.y {
                    continue;
                }
                let line = generalised(&line, FINEST_BEND * viewport.pen_px);
                let mut start = 0_usize;
                for part in line.chunk_by(|a, b| is_afloat(a) == is_afloat(b)) {
                    let points = line[start.saturating_sub(1)..start + part.len()].to_vec();
                    start += part.len();
                    let is_in_view = points.iter().any(|&px| viewport.shows(px, 0.0));
                    let lines =
                        if is_afloat(&part[0]) { &mut roads.ferries } else { &mut roads.lines };
                    lines.extend(is_in_view.then_some(RoadLine { road, points }));
                }
            }
        }
        // A bridge is too small a thing for a map of the world.
        if viewport.has_one_scale {
            roads.crossings = roads.choose_crossings(viewport, towns, least_m3s);
        }
        roads
    }

    /// The crossings of the greatest rivers that have room.
    fn choose_crossings(
        &self,
        viewport: Viewport,
        towns: &Towns,
        least_m3s: f32,
    ) -> Vec<CrossingSign> {
        let is_notable = |it: &&Crossing| it.discharge_m3s >= LEAST_DISCHARGE_RATIO * least_m3s;
        let mut ranked = Vec::new();
        for line in &self.lines {
            ranked.extend(line.road.crossings.iter().filter(is_notable).map(|it| (line, it)));
        }
        ranked.sort_by(|(_, a), (_, b)| b.discharge_m3s.total_cmp(&a.discharge_m3s));
        let (pen, mut signs) = (viewport.pen_px, Vec::<CrossingSign>::new());
        for (line, crossing) in ranked {
            let near = viewport.to_px(crossing.at);
            let segments =
                line.points.windows(2).map(|ends| (near.project(ends[0], ends[1]).1, ends));
            let nearest = segments.min_by(|(a, _), (b, _)| a.length().total_cmp(&b.length()));
            let Some((offset, ends)) = nearest else { continue };
            let at = near - offset;
            let is_near = |other: Point, px: f32| (other - at).length() < px + CROSSING_GAP * pen;
            if signs.len() < viewport.quota(CROSSING_SPACING)
                && offset.length() < FINEST_BEND * pen
                && viewport.shows(at, 0.0)
                && !towns.signs.iter().any(|town| is_near(town.at, town.radius_px - 3.0 * pen))
                && !signs.iter().any(|other| is_near(other.at, other.span_px))
            {
                let true_px = Hydraulics::width_m(crossing.discharge_m3s) / viewport.metres_per_px;
                let (along, span_px) = ((ends[1] - ends[0]).unit(), true_px.max(1.5 * pen));
                signs.push(CrossingSign { kind: crossing.kind, at, along, span_px });
            }
        }
        signs
    }

    /// The classes that are in the picture, the highest first.
    pub fn classes(&self) -> impl Iterator<Item = RoadClass> {
        CLASSES
            .into_iter()
            .rev()
            .filter(|&class| self.lines.iter().any(|it| it.road.class == class))
    }

    pub fn has(&self, kind: CrossingKind) -> bool {
        self.crossings.iter().any(|sign| sign.kind == kind)
    }

    /// Every stretch, on land or by boat.
    pub fn stretches(&self) -> impl Iterator<Item = (&Road, &[Point])> {
        self.lines.iter().chain(&self.ferries).map(|line| (line.road, &line.points[..]))
    }

    /// The same as lines that labels and pictograms should keep off.
    pub fn obstacles(&self, pen_px: f32) -> Vec<Line> {
        self.stretches().map(|(_, points)| Line::uniform(points, OBSTACLE_WIDTH * pen_px)).collect()
    }

    pub fn marks(&self, backdrop: &Backdrop) -> Vec<Mark> {
        let pen = backdrop.viewport.pen_px;
        let (mut casings, mut marks) = (Vec::new(), Vec::new());
        for class in self.classes() {
            let of_class = self.lines.iter().filter(|line| line.road.class == class);
            let lines = Vec::from_iter(of_class.map(|line| &line.points[..]));
            let (casing, ink) = stroke(class, &lines, pen, backdrop);
            casings.extend(casing);
            marks.insert(0, ink);
        }
        if !self.ferries.is_empty() {
            let ferries = Vec::from_iter(self.ferries.iter().map(|line| &line.points[..]));
            let lines = dashed(&ferries, Some(FERRY_DASHES), FERRY_WIDTH, pen);
            marks.push(Mark::Lines { lines, ink: Ink::solid(backdrop.theme.road_ink) });
        }
        casings.into_iter().chain(marks).collect()
    }

    pub fn crossing_marks(&self, backdrop: &Backdrop) -> Vec<Mark> {
        self.crossings.iter().flat_map(|it| it.marks(backdrop.viewport.pen_px, backdrop)).collect()
    }

    /// Keeps labels off the signs.
    pub fn reserve(&self, collisions: &mut CollisionGrid, pen_px: f32) {
        for sign in &self.crossings {
            collisions.reserve_disc(sign.at, 0.5 * sign.span_px + 2.0 * OVERHANG * pen_px);
        }
    }
}

/// The light edge of roads of a class, if they have one, and their ink.
pub fn stroke(
    class: RoadClass,
    lines: &[&[Point]],
    pen: f32,
    backdrop: &Backdrop,
) -> (Option<Mark>, Mark) {
    let (width, dashes) = match (class, backdrop.is_parchment()) {
        (RoadClass::Highway, false) => (1.35, None),
        (RoadClass::Road, false) => (0.75, None),
        (RoadClass::Track, false) => (0.65, Some([2.4, 2.4])),
        (RoadClass::Highway, true) => (1.3, Some([5.0, 3.0])),
        (RoadClass::Road, true) => (1.0, Some([2.4, 2.6])),
        (RoadClass::Track, true) => (1.1, Some([0.0, 2.9])),
    };
    let ink = Ink { opacity: 0.55, ..backdrop.theme.halo };
    let casing = dashes
        .is_none()
        .then(|| Mark::Lines { lines: dashed(lines, None, width + 2.0 * CASING, pen), ink });
    let ink = Ink::solid(backdrop.theme.road_ink);
    (casing, Mark::Lines { lines: dashed(lines, dashes, width, pen), ink })
}

/// All lengths are in pens.
fn dashed(lines: &[&[Point]], dashes: Option<[f32; 2]>, width: f32, pen: f32) -> Vec<Line> {
    let parts = lines.iter().flat_map(|line| match dashes {
        Some(dashes) => polyline::dashes(line, dashes.map(|pens| pens * pen)),
        None => vec![line.to_vec()],
    });
    parts.map(|part| Line::uniform(&part, width * pen)).collect()
}

/// A line at even steps, with its corners rounded. Its ends stay.
fn generalised(line: &[Point], step_px: f32) -> Vec<Point> {
    let mut even = polyline::resample(line.iter().copied(), step_px);
    even.extend(line.last());
    polyline::smooth(&mut even, 1);
    even
}

impl CrossingSign {
    /// A bridge has two parapets with splayed ends, a ford two rows of stones, and a ferry a boat.
    pub fn marks(self, pen: f32, Backdrop { theme, .. }: &Backdrop) -> Vec<Mark> {
        let half = 0.5 * self.span_px / pen + OVERHANG;
        let at = |x: f32, y: f32| self.at + (self.along * x + self.along.perpendicular() * y) * pen;
        let (ink, paper) = (Ink::solid(theme.ink), Ink::solid(theme.paper));
        let sides = [-HALF_WIDTH, HALF_WIDTH];
        match self.kind {
            CrossingKind::Bridge => {
                let parapet = |y: f32| {
                    [at(-half - 1.3, 1.8 * y), at(-half, y), at(half, y), at(half + 1.3, 1.8 * y)]
                };
                let [left, right] = sides.map(parapet);
                let deck = Mark::shape(&[vec![left[1], left[2], right[2], right[1]]], paper);
                let lines = [left, right].map(|side| Line::uniform(&side, 0.9 * pen)).into();
                deck.into_iter().chain([Mark::Lines { lines, ink }]).collect()
            }
            CrossingKind::Ford => {
                let row = |y: f32| [at(-half, 1.2 * y), at(half + 0.1, 1.2 * y)];
                let rows = sides.map(row);
                let stones = |width: f32| {
                    dashed(&[&rows[0], &rows[1]], Some([0.0, half.min(2.6)]), width, pen)
                };
                vec![
                    Mark::Lines { lines: stones(2.6), ink: theme.halo },
                    Mark::Lines { lines: stones(1.4), ink },
                ]
            }
            CrossingKind::Ferry => {
                let hull =
                    [(-3.4, 0.0), (-1.6, -1.7), (1.6, -1.7), (3.4, 0.0), (1.6, 1.7), (-1.6, 1.7)];
                let hull = [hull.map(|(x, y)| at(x, y)).to_vec()];
                Mark::shape(&hull, paper)
                    .into_iter()
                    .chain([Mark::outlines(&hull, 0.8 * pen, ink)])
                    .collect()
            }
        }
    }
}
