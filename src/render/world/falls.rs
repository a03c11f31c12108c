//! The signs for waterfalls and rapids: one heavy stroke across the river, or three light ones.

use super::{labels::CollisionGrid, rivers::Rivers, theme::Theme, viewport::Viewport};
use crate::{
    grid::Point,
    hydro::{DropKind, Hydraulics},
    render::drawing::{Ink, Line, Mark},
    world::{
        World,
        waterways::{falls, section::Section},
    },
};

/// There is at most one sign to a square of this many pens a side, and they are this many apart.
const SPACING: f32 = 270.0;
const CLOSEST: f32 = 55.0;
/// A fall is marked only on a river with this many times the least discharge that is drawn, or on
/// the greatest.
const LEAST_DISCHARGE_RATIO: f32 = 8.0;
/// Its height must be this share of what a pen spans, so that a continent shows only great falls.
const LEAST_HEIGHT_SHARE: f32 = 0.04;
/// Rapids count for this share of a waterfall of the same power.
const RAPIDS_WEIGHT: f32 = 0.3;
/// In pens: how far a stroke reaches beyond each bank, and how far the halo reaches around it.
const OVERHANG: f32 = 2.6;
const HALO: f32 = 0.7;

/// A sign, in pixels.
#[derive(Clone, Copy, Debug)]
pub struct FallSign {
    pub kind: DropKind,
    pub at: Point,
    /// A unit vector.
    pub downstream: Point,
    pub river_px: f32,
}

impl FallSign {
    pub fn marks(signs: &[Self], theme: &Theme, pen_px: f32) -> Vec<Mark> {
        let strokes = |wider: f32| signs.iter().flat_map(|it| it.strokes(pen_px, wider)).collect();
        let halo = Mark::Lines { lines: strokes(2.0 * HALO), ink: theme.halo };
        let ink = Mark::Lines { lines: strokes(0.0), ink: Ink::solid(theme.water_names) };
        if signs.is_empty() { Vec::new() } else { vec![halo, ink] }
    }

    fn strokes(self, pen_px: f32, wider: f32) -> impl Iterator<Item = Line> {
        let (offsets, width, overhang) = match self.kind {
            DropKind::Waterfall => (&[0.0][..], 1.9, OVERHANG),
            DropKind::Rapids => (&[-2.3, 0.0, 2.3][..], 0.75, 0.75 * OVERHANG),
        };
        let half = self.downstream.perpendicular() * (0.5 * self.river_px + overhang * pen_px);
        offsets.iter().map(move |offset| {
            let middle = self.at + self.downstream * (offset * pen_px);
            Line::uniform(&[middle - half, middle + half], (width + wider) * pen_px)
        })
    }
}

/// The falls that a picture marks: the most powerful that have room.
#[derive(Default)]
pub struct Falls(Vec<FallSign>);

impl Falls {
    pub fn new(world: &World, viewport: Viewport, rivers: &Rivers) -> Self {
        let least_m = LEAST_HEIGHT_SHARE * viewport.pen_px * viewport.metres_per_px;
        // A waterfall that its author placed is marked at any scale.
        let placed = world.config.place.river.iter().flat_map(|river| &river.waterfalls);
        let least_fall_m = placed.map(|it| 0.5 * it.height_m as f32).fold(least_m, f32::min);
        let reaches = world.rivers.reaches().map(|(_, reach)| reach);
        let greatest_m3s = reaches.map(|reach| reach.discharge_m3s).fold(0.0, f32::max);
        let least_m3s = (LEAST_DISCHARGE_RATIO * rivers.least_m3s).min(0.5 * greatest_m3s);
        let great =
            world.rivers.reaches().map(|it| it.1).filter(|it| it.discharge_m3s >= least_m3s);
        let mut ranked: Vec<_> = great
            .flat_map(|reach| falls::of(world, reach).map(move |fall| (reach, fall)))
            .filter(|(_, it)| {
                let least_m = if it.kind == DropKind::Waterfall { least_fall_m } else { least_m };
                it.height_m >= least_m && viewport.shows(viewport.to_px(it.lip.at), 0.0)
            })
            .map(|(reach, fall)| {
                let weight = if fall.kind == DropKind::Rapids { RAPIDS_WEIGHT } else { 1.0 };
                (weight * fall.height_m * reach.discharge_m3s, reach, fall)
            })
            .collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));

        let mut signs: Vec<FallSign> = Vec::new();
        for (_, reach, fall) in ranked {
            let near = viewport.to_px(fall.lip.at).towards(viewport.to_px(fall.foot.at), 0.5);
            let is_crowded =
                |sign: &FallSign| (sign.at - near).length() < CLOSEST * viewport.pen_px;
            if signs.len() >= viewport.quota(SPACING) || signs.iter().any(is_crowded) {
                continue;
            }
            let lines = rivers.runs.iter().filter(|run| run.river == reach.river);
            let Some(mut sign) = on_lines(lines.map(|run| &run.line), near, fall.kind) else {
                continue;
            };
            if (sign.at - near).length() > sign.river_px + viewport.cell_side_px() + viewport.pen_px
            {
                continue;
            }
            let (at, discharge_m3s) = (viewport.to_cells(sign.at), fall.lip.discharge_m3s);
            let is_true_width =
                Hydraulics::width_m(discharge_m3s) > 0.9 * sign.river_px * viewport.metres_per_px;
            let section = Section::across(world, at, sign.downstream, discharge_m3s);
            if let Some(Section { soundings, width_m }) = section.filter(|_| is_true_width) {
                sign.at = viewport.to_px(soundings[soundings.len() / 2].at);
                sign.river_px = width_m / viewport.metres_per_px;
            }
            signs.push(sign);
        }
        Self(signs)
    }

    pub fn has(&self, kind: DropKind) -> bool {
        self.0.iter().any(|sign| sign.kind == kind)
    }

    pub fn marks(&self, theme: &Theme, pen_px: f32) -> Vec<Mark> {
        FallSign::marks(&self.0, theme, pen_px)
    }

    /// Keeps labels off the signs.
    pub fn reserve(&self, collisions: &mut CollisionGrid, pen_px: f32) {
        for sign in &self.0 {
            collisions.reserve_disc(sign.at, 0.5 * sign.river_px + (OVERHANG + HALO) * pen_px);
        }
    }
}

/// The sign at the point of the drawn lines that is nearest to a place.
fn on_lines<'a>(
    lines: impl Iterator<Item = &'a Line>,
    near: Point,
    kind: DropKind,
) -> Option<FallSign> {
    let signs = lines.flat_map(|line| line.points().windows(2)).map(|ends| FallSign {
        kind,
        at: near - near.project(ends[0].at, ends[1].at).1,
        downstream: (ends[1].at - ends[0].at).unit(),
        river_px: ends[0].width_px,
    });
    signs.min_by(|a, b| (a.at - near).length().total_cmp(&(b.at - near).length()))
}
