//! Which rivers to draw at a scale, and how wide.

use super::{backdrop::Backdrop, banks, theme::Theme, viewport::Viewport};
use crate::{
    grid::{Point, Raster, parallel, smoothstep},
    hydro::{Cover, Hydraulics, Mouth, Reach, River, RiverId, Vertex},
    render::drawing::{Ink, Line, LinePoint, Mark, polyline},
    world::World,
};

/// The width of the least stream drawn, and of the greatest unless it is truly wider, in pens.
const THINNEST: f32 = 0.45;
const THICKEST: f32 = 2.7;
/// Width grows with discharge to this power, or less if the greatest river would be too wide.
const GROWTH: f32 = 0.4;
/// A source swells to its width over this many pens, and a shorter stream is left out.
const TAPER: f32 = 9.0;
/// A river wider than this many pens is drawn as water between two banks.
const BANKED: f32 = 3.6;

/// Lines up to a cell and this many pens outside the picture are kept, as they may reach into it.
const VIEW_MARGIN: f32 = 8.0;
/// The water between banks opens this many times as fast as the river widens past [`BANKED`].
const BANK_OPENING_RATE: f32 = 3.0;
/// The width of the two banks together, in pens.
const BOTH_BANKS: f32 = 1.5;
/// Between these true widths in pens they move outside the water, where those of a lake are.
const BANKS_GROW: [f32; 2] = [1.5, 3.0];
/// Rivers are drawn down to this share of the discharge at which the allowed length runs out.
const CUT_OFF_SHARE: f32 = 0.7;
/// If there are too few rivers to fill the allowed length, the thinnest widen by up to this factor.
const MOST_WIDENING: f32 = 1.7;
/// The greatest discharge counts as at least this many times the least, as its logarithm divides.
const LEAST_DISCHARGE_RATIO: f32 = 2.0;
/// A short stream is left out only if it has under this many times the least discharge drawn.
const STUB_DISCHARGE_RATIO: f32 = 2.0;
/// A source starts at this share of its width.
const SOURCE_WIDTH_SHARE: f32 = 0.3;
/// The passes that spread a step in width over the neighbouring points.
const WIDTH_SMOOTHING_PASSES: usize = 3;
/// Points closer than this share of the line's width are merged.
const MERGE_WIDTH_SHARE: f32 = 0.9;
/// So are points closer than this, whatever the width.
const MERGE_PX: f32 = 0.8;
/// A line runs on this far past its last point, to reach the water or leave the map.
const OVERRUN_CELLS: f32 = 0.7;
/// A line that leaves its river's banks for less than this many widths has only cut a corner.
const STRAY_WIDTHS: f32 = 3.0;

/// A river between its source or a lake and the next lake or its mouth.
pub struct Run {
    pub river: RiverId,
    pub line: Line,
}

/// Decided for the whole world, so that a crop shows the same rivers as the whole at its scale.
struct WidthScale {
    viewport: Viewport,
    /// The least discharge that is drawn.
    least_m3s: f32,
    /// The width of that discharge, which grows once there are no smaller streams left to add.
    thinnest_px: f32,
    growth: f32,
}

/// The rivers that show in a picture.
#[derive(Default)]
pub struct Rivers {
    /// The longest river's come first.
    pub runs: Vec<Run>,
    delta_arms: Vec<Line>,
    /// The parts of all those that are not drawn as water between banks of their own.
    inked: Vec<Line>,
    /// The least discharge that is drawn.
    pub least_m3s: f32,
}

impl Rivers {
    /// `cover` is that of [`banks::cover`], and `spacing` is the rivers' mean distance in pens.
    pub fn new(world: &World, cover: &Raster<Cover>, backdrop: &Backdrop, spacing: f32) -> Self {
        let (viewport, width_scale) =
            (backdrop.viewport, WidthScale::new(world, backdrop, spacing));
        let is_seen = |line: &Line| {
            let margin_px = viewport.cell_side_px() + VIEW_MARGIN * viewport.pen_px;
            line.points().iter().any(|point| viewport.shows(point.at, margin_px + point.width_px))
        };
        let rivers = world.rivers.rivers().iter().enumerate();
        let runs = parallel::flat_map(rivers, |(index, river)| {
            let lines = width_scale.lines(world, river).into_iter().filter(is_seen);
            lines.map(move |line| Run { river: RiverId(index), line })
        });
        let drawn = world
            .rivers
            .reaches()
            .filter(|(_, reach)| reach.discharge_m3s >= width_scale.least_m3s);
        let arms = drawn.flat_map(|(_, reach)| &reach.delta_arms).flat_map(|arm| {
            let mut course = arm.clone();
            course.extend(onward(arm));
            width_scale.pieces(&course, false)
        });
        let delta_arms = arms.filter(is_seen).collect();
        let rivers = Self { runs, delta_arms, inked: Vec::new(), least_m3s: width_scale.least_m3s };
        let inked = rivers.lines().flat_map(|line| outside_banks(line, cover, viewport)).collect();
        Self { inked, ..rivers }
    }

    pub fn lines(&self) -> impl Iterator<Item = &Line> {
        self.runs.iter().map(|run| &run.line).chain(&self.delta_arms)
    }

    pub fn mark(&self, theme: &Theme) -> Mark {
        Mark::Lines { lines: self.inked.clone(), ink: Ink::solid(theme.water_ink) }
    }

    /// The water between the banks of the wide rivers.
    pub fn between_banks(&self, pen_px: f32) -> Vec<Line> {
        let inner = |point: &LinePoint| {
            let opening_px = BANK_OPENING_RATE * (point.width_px - BANKED * pen_px);
            LinePoint {
                width_px: opening_px.min(point.width_px - BOTH_BANKS * pen_px).max(0.0),
                ..*point
            }
        };
        let water = |line: &Line| {
            let first = line.points().iter().position(|point| point.width_px > BANKED * pen_px)?;
            Some(Line::new(line.points()[first.saturating_sub(1)..].iter().map(inner).collect()))
        };
        self.inked.iter().filter_map(water).collect()
    }
}

impl WidthScale {
    fn new(world: &World, &Backdrop { viewport, ref relief, .. }: &Backdrop, spacing: f32) -> Self {
        let mut reaches: Vec<_> =
            world.rivers.reaches().map(|(_, it)| (it.discharge_m3s, it.length_m)).collect();
        reaches.sort_by(|(a_m3s, _), (b_m3s, _)| b_m3s.total_cmp(a_m3s));
        let allowed_px = viewport.area_px2(relief.land_share) / (spacing * viewport.pen_px);
        let allowed_m = allowed_px * viewport.metres_per_px;
        let mut drawn_m = 0.0;
        let first_left_out = reaches.iter().find(|(_, length_m)| {
            drawn_m += length_m;
            drawn_m > allowed_m
        });
        let least_of_all = || {
            let sources = world.rivers.reaches().filter_map(|(_, reach)| reach.course.first());
            sources.map(|vertex| vertex.discharge_m3s).fold(f32::INFINITY, f32::min)
        };
        let least_m3s =
            first_left_out.map_or_else(least_of_all, |&(discharge, _)| CUT_OFF_SHARE * discharge);
        let least_m3s = least_m3s.max(1e-12);
        let widening = (allowed_m / drawn_m.max(1e-6)).sqrt().clamp(1.0, MOST_WIDENING);
        let range = reaches
            .first()
            .map_or(1.0, |&(greatest_m3s, _)| greatest_m3s / least_m3s)
            .max(LEAST_DISCHARGE_RATIO);
        let growth = libm::logf(THICKEST / THINNEST / widening.sqrt()) / libm::logf(range);
        let thinnest_px = THINNEST * viewport.pen_px * widening;
        Self { viewport, least_m3s, thinnest_px, growth: growth.min(GROWTH) }
    }

    fn width_px(&self, discharge_m3s: f32) -> f32 {
        let symbolic = self.thinnest_px * libm::powf(discharge_m3s / self.least_m3s, self.growth);
        let true_px = Hydraulics::width_m(discharge_m3s) / self.viewport.metres_per_px;
        let pen_px = self.viewport.pen_px;
        let banks = BOTH_BANKS * smoothstep(BANKS_GROW[0], BANKS_GROW[1], true_px / pen_px);
        symbolic.max(true_px + banks * pen_px)
    }

    /// A river's lines, broken at each lake.
    fn lines(&self, world: &World, river: &River) -> Vec<Line> {
        let reaches = river.reaches.iter().map(|&id| &world.rivers[id]);
        let (mut lines, mut course) = (Vec::new(), Vec::<Vertex>::new());
        let mut from_lake = false;
        let mut reaches = reaches.skip_while(|it| it.discharge_m3s < self.least_m3s).peekable();
        while let Some(reach) = reaches.next() {
            if course.is_empty() {
                from_lake = reach.from_lake.is_some();
                course.extend(in_lake_above(world, reach));
            }
            course.extend(&reach.course);
            if matches!(reach.mouth, Mouth::Junction(_)) && reaches.peek().is_some() {
                continue;
            }
            course.extend(past_mouth(world, reach));
            let start = course.iter().position(|it| it.discharge_m3s >= self.least_m3s);
            let start = start.filter(|_| !from_lake).unwrap_or(0).min(course.len() - 2);
            let pieces = self.pieces(&course[start..], !from_lake);
            let steps = pieces.iter().flat_map(|line| line.points().windows(2));
            let length_px: f32 = steps.map(|pair| (pair[1].at - pair[0].at).length()).sum();
            let is_stub = !from_lake
                && reach.discharge_m3s < STUB_DISCHARGE_RATIO * self.least_m3s
                && length_px < TAPER * self.viewport.pen_px;
            if !is_stub {
                lines.extend(pieces);
            }
            course.clear();
        }
        lines
    }

    /// The line of a course, which a planet's map may cut into several.
    fn pieces(&self, course: &[Vertex], is_source: bool) -> Vec<Line> {
        let point = |&(index, at): &(usize, Point)| LinePoint {
            at,
            width_px: self.width_px(course[index].discharge_m3s),
        };
        let pieces = self.viewport.pieces(course.iter().map(|vertex| vertex.at));
        let line = |piece: &Vec<(usize, Point)>| {
            self.line(&Vec::from_iter(piece.iter().map(point)), is_source && piece[0].0 == 0)
        };
        pieces.iter().map(line).collect()
    }

    fn line(&self, points: &[LinePoint], is_source: bool) -> Line {
        let mut points = generalised(points);
        let (mut length_px, mut longest_px, mut before) = (0.0, 0.0_f32, points[0].at);
        for point in &mut points {
            let step_px = (point.at - std::mem::replace(&mut before, point.at)).length();
            (length_px, longest_px) = (length_px + step_px, longest_px.max(step_px));
            if is_source {
                point.width_px *=
                    (SOURCE_WIDTH_SHARE + length_px / (TAPER * self.viewport.pen_px)).min(1.0);
            }
        }
        // A tributary's water should widen the river gradually.
        let mut widths: Vec<f32> = points.iter().map(|point| point.width_px).collect();
        polyline::smooth(&mut widths, WIDTH_SMOOTHING_PASSES);
        points.iter_mut().zip(widths).for_each(|(point, width_px)| point.width_px = width_px);
        let passes = polyline::chaikin_passes(0.5 * longest_px);
        Line::new((0..passes).fold(points, |points, _| polyline::chaikin_line(&points)))
    }
}

/// The parts of a line that lie outside the banks in `cover`, each reaching a little way between
/// them. Where it only cuts the corner of a bend, it is left out.
fn outside_banks(line: &Line, cover: &Raster<Cover>, viewport: Viewport) -> Vec<Line> {
    let points = line.points();
    let is_held = |point: &LinePoint| banks::hold(cover, viewport, point.at);
    let (mut parts, mut end) = (Vec::new(), 0);
    for part in points.chunk_by(|a, b| is_held(a) == is_held(b)) {
        let start = end;
        end += part.len();
        let (first, last) = (part[0], part[part.len() - 1]);
        let stray_px = STRAY_WIDTHS * first.width_px.max(viewport.cell_side_px());
        let strays = start > 0 && (first.at - last.at).length() < stray_px;
        if !is_held(&first) && !strays {
            let reaching = start.saturating_sub(1)..(end + 1).min(points.len());
            parts.push(Line::new(points[reaching].to_vec()));
        }
    }
    parts
}

/// The line without bends that are finer than a pixel or than its own width, which would make it
/// lumpy. Its ends stay.
fn generalised(points: &[LinePoint]) -> Vec<LinePoint> {
    let [first, inner @ .., last] = points else { return points.to_vec() };
    let (mut kept, mut rest) = (vec![*first], inner);
    while let Some(start) = rest.first() {
        let is_near = |point: &&LinePoint| {
            (point.at - start.at).length() < (MERGE_WIDTH_SHARE * start.width_px).max(MERGE_PX)
        };
        let (near, onward) = rest.split_at(1 + rest[1..].iter().take_while(is_near).count());
        kept.push(
            near[1..].iter().fold(*start, |sum, &point| sum + point) * (1.0 / near.len() as f32),
        );
        rest = onward;
    }
    kept.push(*last);
    kept
}

/// A point in the lake that a reach leaves. Lines run on under the water, to leave no gap.
fn in_lake_above(world: &World, reach: &Reach) -> Option<Vertex> {
    let (size, first) = (world.frame.size(), reach.course[0]);
    let around = size.neighbours(*reach.cells.first()?).map(|(_, cell)| cell);
    let wet = around.filter(|&cell| world.water.cover[cell].is_open_water());
    let apart = |at: &Point| (*at - first.at).length();
    let nearest = wet.map(|cell| size.centre(cell)).min_by(|a, b| apart(a).total_cmp(&apart(b)));
    reach.from_lake.and(nearest).map(|at| Vertex { at, ..first })
}

/// A point in the water, or off the map, that a reach runs into.
fn past_mouth(world: &World, reach: &Reach) -> Option<Vertex> {
    match reach.mouth {
        Mouth::Junction(_) | Mouth::Fades => None,
        Mouth::Rim => onward(&reach.course),
        Mouth::Sea | Mouth::Lake(_) => {
            let wet = world.water.downstream(*reach.cells.last()?)?;
            Some(Vertex { at: world.frame.size().centre(wet), ..*reach.course.last()? })
        }
    }
}

/// The point that a line would reach in most of another cell.
fn onward(course: &[Vertex]) -> Option<Vertex> {
    let [before, last] = *course.last_chunk()?;
    let way = last.at - before.at;
    Some(Vertex { at: last.at + way * (OVERRUN_CELLS / way.length().max(1e-6)), ..last })
}
