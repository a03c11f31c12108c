//! Cuts exits for the minima that block much flow.
//!
//! Both methods always end. A cut only ever lowers ground, never by more than the limit nor to sea
//! level, and a minimum that cannot afford its exit is given up to flooding.

mod backward;
mod gorges;
mod least_cost;
mod refill;
pub mod stepwise;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Land, Phase, Settings,
    flood::BasinGraph,
    land::CellKind,
    supply::{Flow, Supply},
};
use crate::grid::Cell;

/// The limit on cuts stops growing at this many times a stream's discharge, where it is 16 times a
/// stream's.
const MOST_STREAMS: f32 = 4096.0;
/// A stream gets through a dam of the greatest depth that is this many cells wide.
const STREAM_DAM_CELLS: f32 = 5.0;
/// The most cells that a stream cuts for one exit, however shallow the cuts are.
const STREAM_CUT_CELLS: f32 = 24.0;

/// How an exit is found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum CarveMethod {
    /// Along the way out that moves the least earth, many basins a round.
    #[default]
    LeastCost,
    /// One cell at a time, onward from the main inflow.
    Stepwise,
    /// Never: every basin floods.
    None,
}

/// How blocked minima are cut.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CarveSettings {
    /// How an exit is found.
    pub method: CarveMethod,
    /// No cell is cut deeper than this.
    pub max_depth_m: f64,
}

impl Default for CarveSettings {
    fn default() -> Self {
        Self { method: CarveMethod::default(), max_depth_m: 40.0 }
    }
}

/// One cell lowered.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Incision {
    /// The cell.
    pub cell: Cell,
    /// Its new height.
    pub height_m: f32,
}

/// The size of the cuts that lead out of one minimum.
#[derive(Clone, Copy)]
struct CutCost {
    /// The depths of all its cuts, added.
    earth_m: f32,
    cells: u32,
}

impl CutCost {
    /// The most that a flow can cut. It grows with the cube root of the discharge.
    fn limit(flow: Flow, stream: Flow, settings: CarveSettings) -> Self {
        let strength = libm::cbrtf((flow as f32 / stream as f32).clamp(1.0, MOST_STREAMS));
        Self {
            earth_m: STREAM_DAM_CELLS * strength * settings.max_depth_m as f32,
            cells: (STREAM_CUT_CELLS * strength) as u32,
        }
    }
}

impl Land<'_> {
    /// Lets carving slope the sides of its cuts, so that they are gorges and not slots.
    #[must_use]
    pub fn with_gorges(self) -> Self {
        Self { has_gorges: true, ..self }
    }

    /// Lowers the ground as an earlier [`run`](super::run) did.
    #[must_use]
    pub fn with_incisions(mut self, incisions: &[Incision]) -> Self {
        incisions.iter().for_each(|incision| self.height_m[incision.cell] = incision.height_m);
        self
    }

    /// Whether a cell may be lowered to a height. No-data never may.
    #[inline]
    fn may_lower(&self, cell: Cell, height_m: f32, settings: CarveSettings) -> bool {
        !matches!(self.kind[cell], CellKind::Lake | CellKind::River | CellKind::Wall)
            && self.may_stay_dry(height_m, self.elevation_m[cell])
            && self.elevation_m[cell] - height_m <= settings.max_depth_m as f32
    }
}

/// Carves the land. Returns each round's cuts, and the basin graph of the carved land if it made one.
pub(super) fn carve(
    land: &mut Land,
    supply: &Supply,
    settings: &Settings,
    enter: &mut dyn FnMut(Phase),
) -> (Vec<Vec<Incision>>, Option<BasinGraph>) {
    let mut changed = Vec::new();
    let (mut rounds, graph) = match settings.carve.method {
        CarveMethod::LeastCost => {
            let (graph, mut rounds) = least_cost::carve(land, supply, settings.carve, enter);
            if land.is_part {
                changed = refill::drowned_trenches(land, &graph, &mut rounds);
            }
            (rounds, Some(graph))
        }
        CarveMethod::Stepwise => {
            enter(Phase::Carve);
            let cuts = stepwise::carve(land, supply, settings);
            (
                cuts.chunks(cuts.len() / STEPWISE_ROUNDS + 1).map(<[Incision]>::to_vec).collect(),
                None,
            )
        }
        CarveMethod::None => (Vec::new(), None),
    };
    if land.has_gorges {
        let walls = gorges::widen(land, &rounds, settings.carve);
        changed.extend(walls.iter().map(|wall| wall.cell));
        rounds.extend((!walls.is_empty()).then_some(walls));
    }
    (rounds, graph.map(|graph| graph.updated(changed, land, supply, enter)))
}

/// Stepwise cuts come one by one, and are reported in this many batches at most.
const STEPWISE_ROUNDS: usize = 24;
