//! Which rivers to draw at a scale, and how wide.

use rayon::prelude::*;

use super::{theme::Theme, viewport::Viewport};
use crate::{
    grid::Point,
    hydro::{Hydraulics, Mouth, Reach, River, RiverId, Vertex},
    render::drawing::{Ink, Line, Mark, Nib, polyline},
    world::World,
};

/// The mean distance between the rivers drawn, in pens.
const SPACING: f32 = 17.0;
/// The width of the least stream drawn, and of the greatest unless it is truly wider, in pens.
const THINNEST: f32 = 0.45;
const THICKEST: f32 = 2.7;
/// Width grows with discharge to this power, or less if the greatest river would be too wide.
const GROWTH: f32 = 0.4;
/// A source swells to its width over this many pens, and a shorter stream is left out.
const TAPER: f32 = 9.0;
/// A river wider than this many pens is drawn as water between two banks.
const BANKED: f32 = 3.6;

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
}

impl Rivers {
    pub fn new(world: &World, viewport: Viewport, land_share: f32) -> Self {
        let gauge = WidthScale::new(world, viewport, land_share);
        let is_seen = |line: &Line| {
            let margin_px = viewport.cell_side_px() + 8.0 * viewport.pen_px;
            line.nibs().iter().any(|nib| viewport.shows(nib.at, margin_px + nib.width_px))
        };
        let rivers = world.rivers.rivers().par_iter().enumerate();
        let runs = rivers.flat_map_iter(|(index, river)| {
            let lines = gauge.lines(world, river).into_iter().filter(is_seen);
            lines.map(move |line| Run { river: RiverId(index), line })
        });
        let drawn =
            world.rivers.reaches().filter(|(_, reach)| reach.discharge_m3s >= gauge.least_m3s);
        let arms = drawn.flat_map(|(_, reach)| &reach.delta_arms).map(|arm| {
            let mut course = arm.clone();
            course.extend(onward(arm));
            gauge.line(&course, false)
        });
        Self { runs: runs.collect(), delta_arms: arms.filter(is_seen).collect() }
    }

    pub fn lines(&self) -> impl Iterator<Item = &Line> {
        self.runs.iter().map(|run| &run.line).chain(&self.delta_arms)
    }

    pub fn mark(&self, theme: &Theme) -> Mark {
        Mark::Lines { lines: self.lines().cloned().collect(), ink: Ink::solid(theme.water_ink) }
    }

    /// The water between the banks of the wide rivers.
    pub fn between_banks(&self, pen_px: f32) -> Vec<Line> {
        let inner = |nib: &Nib| {
            let opening_px = 3.0 * (nib.width_px - BANKED * pen_px);
            Nib { width_px: opening_px.min(nib.width_px - 1.5 * pen_px).max(0.0), ..*nib }
        };
        let water = |line: &Line| {
            let first = line.nibs().iter().position(|nib| nib.width_px > BANKED * pen_px)?;
            Some(Line::new(line.nibs()[first.saturating_sub(1)..].iter().map(inner).collect()))
        };
        self.lines().filter_map(water).collect()
    }
}

impl WidthScale {
    fn new(world: &World, viewport: Viewport, land_share: f32) -> Self {
        let mut reaches: Vec<_> =
            world.rivers.reaches().map(|(_, it)| (it.discharge_m3s, it.length_m)).collect();
        reaches.sort_by(|a, b| b.0.total_cmp(&a.0));
        let land_px2 =
            land_share * viewport.cells.count() as f32 * viewport.cell_px[0] * viewport.cell_px[1];
        let allowed_m = land_px2 / (SPACING * viewport.pen_px) * viewport.metres_per_px;
        let mut drawn_m = 0.0;
        let first_left_out = reaches.iter().find(|(_, length_m)| {
            drawn_m += length_m;
            drawn_m > allowed_m
        });
        let least_of_all = || {
            let sources = world.rivers.reaches().filter_map(|(_, reach)| reach.course.first());
            sources.map(|vertex| vertex.discharge_m3s).fold(f32::INFINITY, f32::min)
        };
        let least_m3s = first_left_out.map_or_else(least_of_all, |&(discharge, _)| 0.7 * discharge);
        let least_m3s = least_m3s.max(1e-12);
        let room = (allowed_m / drawn_m.max(1e-6)).sqrt().clamp(1.0, 1.7);
        let range = reaches.first().map_or(1.0, |greatest| greatest.0 / least_m3s).max(2.0);
        let growth = libm::logf(THICKEST / THINNEST / room.sqrt()) / libm::logf(range);
        let thinnest_px = THINNEST * viewport.pen_px * room;
        Self { viewport, least_m3s, thinnest_px, growth: growth.min(GROWTH) }
    }

    fn width_px(&self, discharge_m3s: f32) -> f32 {
        let symbolic = self.thinnest_px * libm::powf(discharge_m3s / self.least_m3s, self.growth);
        symbolic.max(Hydraulics::new(discharge_m3s, 0.0).width_m / self.viewport.metres_per_px)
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
            let line = self.line(&course[start..], !from_lake);
            let points: Vec<_> = line.nibs().iter().map(|nib| nib.at).collect();
            let is_stub = !from_lake
                && reach.discharge_m3s < 2.0 * self.least_m3s
                && polyline::length(&points) < TAPER * self.viewport.pen_px;
            lines.extend((!is_stub).then_some(line));
            course.clear();
        }
        lines
    }

    fn line(&self, course: &[Vertex], is_source: bool) -> Line {
        let nib = |it: &Vertex| Nib {
            at: self.viewport.to_px(it.at),
            width_px: self.width_px(it.discharge_m3s),
        };
        let mut nibs = generalised(&course.iter().map(nib).collect::<Vec<_>>());
        let (mut length_px, mut longest_px, mut before) = (0.0, 0.0_f32, nibs[0].at);
        for nib in &mut nibs {
            let step_px = (nib.at - std::mem::replace(&mut before, nib.at)).length();
            (length_px, longest_px) = (length_px + step_px, longest_px.max(step_px));
            if is_source {
                nib.width_px *= (0.3 + length_px / (TAPER * self.viewport.pen_px)).min(1.0);
            }
        }
        // A tributary's water should widen the river gradually.
        let mut widths: Vec<f32> = nibs.iter().map(|nib| nib.width_px).collect();
        polyline::relax(&mut widths, 3);
        nibs.iter_mut().zip(widths).for_each(|(nib, width_px)| nib.width_px = width_px);
        let roundings = polyline::roundings(0.5 * longest_px);
        Line::new((0..roundings).fold(nibs, |nibs, _| polyline::round_line(&nibs)))
    }
}

/// The line without bends that are finer than a pixel or than its own width, which would make it
/// lumpy. Its ends stay.
fn generalised(nibs: &[Nib]) -> Vec<Nib> {
    let [first, inner @ .., last] = nibs else { return nibs.to_vec() };
    let (mut kept, mut rest) = (vec![*first], inner);
    while let Some(start) = rest.first() {
        let is_near = |nib: &&Nib| (nib.at - start.at).length() < (0.9 * start.width_px).max(0.8);
        let (near, onward) = rest.split_at(1 + rest[1..].iter().take_while(is_near).count());
        kept.push(near[1..].iter().fold(*start, |sum, &nib| sum + nib) * (1.0 / near.len() as f32));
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
    Some(Vertex { at: last.at + way * (0.7 / way.length().max(1e-6)), ..last })
}
