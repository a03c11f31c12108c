//! Rapids and waterfalls.

use super::{DropKind, ReachId, RiverDrop, RiverNetwork};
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

/// A step that is spread over this many cells is no drop, so a terrace is followed no further.
const LONGEST_TERRACE: usize = 64;

/// The way from a channel cell to the next.
pub(super) struct Step {
    pub length_m: f32,
    pub fall_m: f32,
}

impl Step {
    pub fn from(frame: &Frame, water: &Water, cell: Cell) -> Self {
        let y = frame.size().xy(cell).1;
        match water.receiver[cell].zip(water.downstream(cell)) {
            Some((way, next)) => Self {
                length_m: frame.step_m(y, way) as f32,
                fall_m: water.surface_m[cell] - water.surface_m[next],
            },
            None => Self { length_m: frame.row_cell_size_m(y)[1] as f32 / 2.0, fall_m: 0.0 },
        }
    }
}

impl RiverNetwork {
    /// Finds the rapids and waterfalls again, for heights that are rounded to steps of `step_m`. One
    /// step of a fall belongs to the whole terrace above or below it, and not to its brink.
    pub fn discount_terraces(&mut self, frame: &Frame, water: &Water, step_m: f32) {
        for id in (0..self.graph.node_count()).map(ReachId) {
            let reach = self.reach_mut(id);
            let mut steps: Vec<_> =
                reach.cells.iter().map(|&cell| Step::from(frame, water, cell)).collect();
            for (step, &cell) in steps.iter_mut().zip(&reach.cells).filter(|it| it.0.fall_m > 0.0) {
                let above = level_run(water, Some(cell), |cell| largest_donor(water, cell));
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

fn largest_donor(water: &Water, cell: Cell) -> Option<Cell> {
    let beside = water.cover.size().neighbours(cell);
    let donors = beside.filter(|&(way, other)| water.receiver[other] == Some(way.opposite()));
    donors.map(|(_, donor)| donor).max_by_key(|&donor| water.discharge_m3s[donor].to_bits())
}

/// The steep runs of a reach.
pub(super) fn find(steps: &[Step], discharge_m3s: f32) -> Vec<RiverDrop> {
    let discharge_factor =
        discharge_m3s.sqrt().sqrt().clamp(DISCHARGE_FACTORS[0], DISCHARGE_FACTORS[1]);
    let kind = |step: &Step| match step.fall_m / step.length_m * discharge_factor {
        slope if slope >= WATERFALL_SLOPE => Some(DropKind::Waterfall),
        slope if slope >= RAPIDS_SLOPE => Some(DropKind::Rapids),
        _ => None,
    };
    let mut start = 0;
    let drop_of = |run: &[Step]| {
        let steps = start..start + run.len();
        start = steps.end;
        let height_m = run.iter().map(|step| step.fall_m).sum();
        Some(RiverDrop {
            kind: kind(&run[0]).filter(|_| height_m >= LEAST_HEIGHT_M)?,
            steps,
            height_m,
        })
    };
    steps.chunk_by(|a, b| kind(a) == kind(b)).filter_map(drop_of).collect()
}
