//! 2D water scenes, cut from a world's rivers and lakes or from an area's currents.
//!
//! A [`Course`] is a line of stations along the water, with the hydrology's own numbers at each.
//! [`Course::scene`] builds it from the side or from above. A scene unit is a centimetre, as its
//! gravity of 980 implies, so speeds are true. The land is a scale model: each station is
//! 320 units long.

mod above;
mod area;
mod bed;
mod entities;
mod lake;
mod lake_plan;
mod river;
mod roads;
mod setting;
mod side;

use crate::{
    grid::Point,
    hydro::DropKind,
    physics::{
        Vec2,
        scene::View,
        text::{Component, Document, excerpt},
    },
    wording::significant,
    world::World,
};
use lake_plan::LakePlan;
pub use river::Spot;
use setting::Setting;

/// Scene units in a metre of speed or depth.
const UNITS_PER_M: f32 = 100.0;
/// The length of a station in the scene.
const STATION_LENGTH: f32 = 320.0;
/// Scenery is laid out to fill a picture of this shape.
const PICTURE_ASPECT: f32 = 16.0 / 9.0;
/// The depths that are known along each station, and the lanes that a wide river has across it.
const BED_POINTS: usize = 8;
const LANES: usize = 3;
/// Scene units in a metre of a waterfall's height.
const WATERFALL_SCALE: f32 = 10.0;
/// The least and the greatest depth of a pool in scene units, whatever its deepening.
pub(crate) const POOL_DEPTHS: [f32; 2] = [8.0, 4000.0];
/// The most stations in a course, which keeps its scene within the limits.
pub(crate) const MAX_STATIONS: usize = 200;
/// By default a river's shallowest pool is this many units deep on average, which leaves more than
/// a swimmer's height over its riffles.
const RIVER_DEPTH: f32 = 100.0;
/// But a wide river's deepest is no more than this many, unless it truly is.
const WIDE_RIVER_DEPTH: f32 = 600.0;
/// A lake's deepest is this many, which leaves room to dive.
const LAKE_DEPTH: f32 = 420.0;
// The heights of drops, in scene units: enough to see, and few enough to fit a picture.
const LEAST_RAPIDS_STEP: f32 = 12.0;
const LOWEST_FALL: f32 = 60.0;
const HIGHEST_FALL: f32 = 1200.0;
/// The most that a river's depths are multiplied by default, however shallow one pool is.
const MAX_RIVER_DEEPENING: f32 = 100.0;

/// Why no scene could be cut.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum CutError {
    #[error("there is no river, stream or lake to cut")]
    NoWater,
    #[error("no bridge crosses a river")]
    NoBridge,
    #[error("no {kind} is called `{name}`: {hint}")]
    NoSuchName { kind: &'static str, name: String, hint: String },
    #[error("{0} is a salt pan, which is dry most of the year")]
    Dry(String),
    #[error("cell {0},{1} is not on the map")]
    OffTheMap(usize, usize),
    #[error("the water from cell {0},{1} reaches no river, lake or sea: choose another cell")]
    DrainsAway(usize, usize),
    #[error("the location at {0} is dry: choose one in the water")]
    NotWater(String),
}

/// A piece of a river, a lake or a run of water locations.
#[derive(Clone, Debug, PartialEq)]
pub struct Course {
    title: String,
    /// Downstream. There are two or more.
    stations: Vec<Station>,
    /// The true length that a station stands for.
    station_m: f32,
    /// Whether it runs from shore to shore.
    is_lake: bool,
    /// The shape of still water, which the view from above shows in place of the stations.
    plan: Option<LakePlan>,
    setting: Setting,
    /// Its length in cells, locations or widths of a wide river, unless it is a whole lake.
    cells: Option<usize>,
}

/// The water at one place of a course.
#[derive(Clone, Debug, PartialEq)]
struct Station {
    /// The middle of the water, with y to the north.
    at_m: Vec2,
    width_m: f32,
    /// A river's mean along the station, or a lake's greatest.
    depth_m: f32,
    /// The depths at evenly spaced points along it.
    bed_m: [f32; BED_POINTS],
    /// Along the course. In a lake it may be negative.
    velocity_ms: f32,
    /// In a wide river, the speed in each lane from the left bank.
    lanes_ms: Option<[f32; LANES]>,
    /// The drop at its downstream end.
    fall: Option<Fall>,
    is_underground: bool,
    crossing: Option<Crossing>,
    /// Where its numbers are from. The scene keeps this on the region.
    origin: Component,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Fall {
    kind: DropKind,
    height_m: f32,
}

/// How a way crosses the water.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Crossing {
    Ford,
    Bridge {
        is_stone: bool,
        /// Whether its deck is out of reach.
        is_high: bool,
    },
}

impl Crossing {
    fn is_high(self) -> bool {
        matches!(self, Self::Bridge { is_high: true, .. })
    }
}

impl Course {
    /// The name of the water.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// Its true length.
    pub fn length_m(&self) -> f32 {
        self.station_m * self.stations.len() as f32
    }

    /// Its length in cells, locations or widths of a wide river. There is no count for a lake, which
    /// is taken whole.
    pub fn cells(&self) -> Option<usize> {
        self.cells
    }

    /// Whether some pool would be too shallow or too deep under this factor, and so not get it.
    pub fn limits_depths(&self, deepening: f32) -> bool {
        let depth = |station: &Station| (station.depth_m * UNITS_PER_M * deepening).round();
        self.stations.iter().any(|it| !(POOL_DEPTHS[0]..=POOL_DEPTHS[1]).contains(&depth(it)))
    }

    /// The factor on depths that makes the water deep enough to swim in, to two figures.
    pub fn swimmable_deepening(&self) -> f32 {
        let depths = self.stations.iter().map(|station| station.depth_m * UNITS_PER_M);
        let factor = match self.is_lake {
            true => LAKE_DEPTH / depths.fold(1.0, f32::max),
            false => {
                let wide = self.stations.iter().filter(|station| station.lanes_ms.is_some());
                let deepest_m = wide.flat_map(|station| station.bed_m).fold(0.0, f32::max);
                let most = (WIDE_RIVER_DEPTH / (deepest_m * UNITS_PER_M)).min(MAX_RIVER_DEEPENING);
                (RIVER_DEPTH / depths.fold(f32::MAX, f32::min)).min(most).max(1.0)
            }
        };
        significant(factor.into(), 2) as f32
    }

    /// The scene's text. From the side, depths are multiplied by `deepening`.
    pub fn scene(&self, view: View, deepening: f32) -> String {
        let (entities, land_scale) = match (view, &self.plan) {
            (View::Side, _) => (side::build(self, deepening), self.land_scale()),
            (View::Top, None) => (above::channel(self), self.land_scale()),
            (View::Top, Some(plan)) => (above::lake(self, plan), plan.units_per_m),
        };
        let scale =
            if view == View::Side { format!(", and depths × {deepening}") } else { String::new() };
        let (title, shrink) = (excerpt(&self.title), UNITS_PER_M / land_scale);
        format!(
            "# {title}: {:.0} m of it. Speeds are true, in centimetres a second.\n\
             # The land is at 1:{shrink:.1}{scale}.\n{}",
            self.length_m(),
            Document { entities },
        )
    }

    /// The drop between a station and the next, and its height in the scene.
    fn drop_after(&self, station: usize) -> Option<(DropKind, f32)> {
        let fall = self.stations[station].fall.filter(|_| station + 1 < self.stations.len())?;
        // Rapids keep their true slope. On that scale a waterfall would be a mere step.
        let height = match fall.kind {
            DropKind::Rapids => (fall.height_m * self.land_scale()).max(LEAST_RAPIDS_STEP),
            DropKind::Waterfall => {
                (fall.height_m * WATERFALL_SCALE).clamp(LOWEST_FALL, HIGHEST_FALL)
            }
        };
        Some((fall.kind, height.round()))
    }

    /// Scene units in a metre of the land.
    fn land_scale(&self) -> f32 {
        STATION_LENGTH / self.station_m
    }
}

/// A point of the grid, east and north of its corner.
fn metres(world: &World, point: Point) -> Vec2 {
    let [width_m, height_m] = world.frame.cell_size_m();
    Vec2::new(point.x * width_m as f32, -point.y * height_m as f32)
}
