//! Rapids and waterfalls.

use super::{DropKind, Hydraulics, Reach, ReachId, RiverDrop, RiverNetwork};
use crate::{
    grid::{Cell, Frame},
    hydro::Water,
};

/// The slopes that make rapids and a waterfall of 1 m³/s. More water needs less, as its fourth root.
const RAPIDS_SLOPE: f32 = 0.05;
const WATERFALL_SLOPE: f32 = 0.22;
/// The bounds of that root, so that a trickle can still fall and a great river is not all rapids.
const DISCHARGE_FACTORS: [f32; 2] = [0.4, 4.0];
/// Less is a riffle, or just the rounding of a heightmap in whole metres.
const LEAST_HEIGHT_M: f32 = 3.0;
/// The slope of a wide river's rapids is taken over this many widths each way, and no fewer cells
/// than this, which spans its pools.
const RAPIDS_WIDTHS: f32 = 4.0;
const LEAST_RAPIDS_CELLS: usize = 12;

/// A step that is spread over this many cells is no drop, so a terrace is followed no further.
const LONGEST_TERRACE: usize = 64;

/// The way from a channel cell to the next.
pub(super) struct Step {
    pub length_m: f32,
    pub fall_m: f32,
    /// Whether the river is wider than a cell here.
    is_wide: bool,
}

impl Step {
    pub fn from(frame: &Frame, water: &Water, cell: Cell) -> Self {
        let (y, is_wide) = (frame.size().xy(cell).1, water.is_wide_river(cell));
        match water.receiver[cell].zip(water.downstream(cell)) {
            Some((way, next)) => Self {
                length_m: frame.step_m(y, way) as f32,
                fall_m: water.surface_m[cell] - water.surface_m[next],
                is_wide,
            },
            None => {
                Self { length_m: frame.row_cell_size_m(y)[1] as f32 / 2.0, fall_m: 0.0, is_wide }
            }
        }
    }
}

impl RiverNetwork {
    /// Makes the step from a channel cell a waterfall, however gentle it is.
    pub(crate) fn mark_waterfall(&mut self, cell: Cell, height_m: f32) {
        let step_in =
            |(id, reach): (_, &Reach)| Some((id, reach.cells.iter().position(|&it| it == cell)?));
        let Some((id, step)) = self.reaches().find_map(step_in) else { return };
        let drops = &mut self.reach_mut(id).drops;
        drops.retain(|drop| !drop.steps.contains(&step));
        let waterfall = RiverDrop { kind: DropKind::Waterfall, steps: step..step + 1, height_m };
        drops.insert(drops.partition_point(|drop| drop.steps.start < step), waterfall);
    }

    /// Finds the rapids and waterfalls again, for heights that are rounded to steps of `step_m`. One
    /// step of a fall belongs to the whole terrace above or below it, and not to its brink.
    pub fn discount_terraces(&mut self, frame: &Frame, water: &Water, step_m: f32) {
        for id in (0..self.graph.node_count()).map(ReachId) {
            let reach = self.reach_mut(id);
            let mut steps: Vec<_> =
                reach.cells.iter().map(|&cell| Step::from(frame, water, cell)).collect();
            for (step, &cell) in steps.iter_mut().zip(&reach.cells).filter(|it| it.0.fall_m > 0.0) {
                let above = level_run(water, Some(cell), |cell| water.largest_donor(cell));
                let cells =
                    above.max(level_run(water, water.downstream(cell), |it| water.downstream(it)));
                let rounding_m = step.fall_m.min(step_m);
                step.fall_m += rounding_m / cells as f32 - rounding_m;
            }
            reach.drops = find(&steps, reach.discharge_m3s);
        }
    }
}

/// How many cells are as high as `start`, going on from it.
fn level_run(water: &Water, start: Option<Cell>, next: impl Fn(Cell) -> Option<Cell>) -> usize {
    let level_m = start.map(|cell| water.surface_m[cell]);
    let cells = std::iter::successors(start, |&cell| next(cell)).take(LONGEST_TERRACE);
    cells.take_while(|&cell| Some(water.surface_m[cell]) == level_m).count()
}

/// The steep runs of a reach.
pub(super) fn find(steps: &[Step], discharge_m3s: f32) -> Vec<RiverDrop> {
    let discharge_factor =
        discharge_m3s.sqrt().sqrt().clamp(DISCHARGE_FACTORS[0], DISCHARGE_FACTORS[1]);
    let kind = |fall_m: f32, length_m: f32| match fall_m / length_m * discharge_factor {
        slope if slope >= WATERFALL_SLOPE => Some(DropKind::Waterfall),
        slope if slope >= RAPIDS_SLOPE => Some(DropKind::Rapids),
        _ => None,
    };
    let mut kinds: Vec<_> = steps.iter().map(|step| kind(step.fall_m, step.length_m)).collect();
    let drops = runs(steps, &kinds);
    if !steps.iter().any(|step| step.is_wide) {
        return drops;
    }
    // A wide river shows its steps and pools. Those that are too low for waterfalls make rapids.
    let mut falls_m: Vec<_> = steps.iter().map(|step| step.fall_m).collect();
    let mut is_waterfall = vec![false; steps.len()];
    for drop in drops.into_iter().filter(|drop| drop.kind == DropKind::Waterfall) {
        falls_m[drop.steps.clone()].fill(0.0);
        is_waterfall[drop.steps].fill(true);
    }
    let pool_m = RAPIDS_WIDTHS * Hydraulics::width_m(discharge_m3s);
    for (at, step) in steps.iter().enumerate().filter(|&(at, it)| it.is_wide && !is_waterfall[at]) {
        let reach = ((pool_m / step.length_m) as usize).max(LEAST_RAPIDS_CELLS);
        let around = at.saturating_sub(reach)..(at + reach + 1).min(steps.len());
        let length_m = steps[around.clone()].iter().map(|step| step.length_m).sum();
        kinds[at] = kind(falls_m[around].iter().sum(), length_m).map(|_| DropKind::Rapids);
    }
    runs(steps, &kinds)
}

/// The runs of steps of one kind that are high enough to count.
fn runs(steps: &[Step], kinds: &[Option<DropKind>]) -> Vec<RiverDrop> {
    let mut start = 0;
    let drop_of = |run: &[Option<DropKind>]| {
        let range = start..start + run.len();
        start = range.end;
        let height_m = steps[range.clone()].iter().map(|step| step.fall_m).sum();
        let kind = run[0].filter(|_| height_m >= LEAST_HEIGHT_M)?;
        Some(RiverDrop { kind, steps: range, height_m })
    };
    kinds.chunk_by(|a, b| a == b).filter_map(drop_of).collect()
}
