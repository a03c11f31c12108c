//! What can be seen or heard from each plot.

use std::collections::BTreeMap;

use crate::{
    area::{
        builder::plan::AreaPlan,
        coarse::{
            layout::{middle, spot_under},
            routes::nearest,
        },
    },
    grid::{Cell, Raster},
    hydro::RiverId,
    world::{Place, PlaceKind, names::is_open_sea},
};

/// In steps. A location is a room, whatever it covers on the ground.
const EARSHOT: usize = 2;
const NEARBY: usize = 2;
const PEAK_SIGHT: usize = 14;
/// The pieces that a line of sight is tested in.
const SIGHT_SAMPLES: usize = 12;

/// For each plot, the nearest of each sort of thing that is close enough to mention.
pub struct Landmarks<'a> {
    pub waterfall: Raster<Option<Cell>>,
    pub river: Raster<Option<Cell>>,
    pub still_water: Raster<Option<Cell>>,
    pub town: Raster<Option<Cell>>,
    pub shore: Raster<Option<Cell>>,
    peak: Raster<Option<Cell>>,
    seas: Vec<&'a Place>,
    pub towns: BTreeMap<Cell, usize>,
    /// The plots with a river under them.
    pub dry_valleys: BTreeMap<Cell, RiverId>,
}

impl<'a> Landmarks<'a> {
    pub fn new(plan: &AreaPlan<'a>) -> Self {
        let (size, world) = (plan.grid.size, plan.grid.world);
        let falls = plan.grid.channels.iter().filter(|(_, it)| it.fall_m.is_some()).map(|it| *it.0);
        let still = size.cells().filter(|&plot| plan.grid.plots[plot].is_lake_or_sea());
        let seas = world.names.places().iter().filter(|place| place.kind == PlaceKind::Sea);
        let towns: BTreeMap<_, _> =
            plan.towns.iter().enumerate().map(|(index, town)| (town.plot, index)).collect();
        let buried = plan.caves.iter().flat_map(|cave| &cave.stream);
        Self {
            waterfall: nearest(size, falls, EARSHOT),
            river: nearest(size, plan.grid.channels.keys().copied(), NEARBY),
            still_water: nearest(size, still, NEARBY),
            town: nearest(size, towns.keys().copied(), NEARBY + 1),
            shore: nearest(size, plan.grid.dry(), NEARBY + 2),
            peak: nearest(size, plan.grid.summits.keys().copied(), PEAK_SIGHT),
            seas: seas.collect(),
            towns,
            dry_valleys: buried.map(|(plot, channel)| (*plot, channel.river)).collect(),
        }
    }

    /// The nearest named peak, if it is well above the plot and no ground hides it.
    pub fn peak_in_view(&self, plan: &'a AreaPlan, plot: Cell) -> Option<(Cell, &'a str)> {
        let peak = self.peak[plot].filter(|&peak| peak != plot)?;
        let (summit, eye_m) = (&plan.grid.summits[&peak], plan.grid.ground[plot].height_m);
        let (layout, top_m) = (&plan.grid.layout, summit.height_m);
        let [from, to] = [plot, peak].map(|end| middle(layout.spot(end)));
        let is_clear = |sample: usize| {
            let share = sample as f32 / SIGHT_SAMPLES as f32;
            let point = [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * f64::from(share));
            let between = layout.plot(spot_under(point)).unwrap_or(peak);
            between == peak || plan.grid.ground[between].height_m <= eye_m + (top_m - eye_m) * share
        };
        (top_m > eye_m && (1..SIGHT_SAMPLES).all(is_clear)).then_some((peak, &summit.name))
    }

    /// The name of the nearest sea, gulf or bay that open water leads to in a straight line. An inlet
    /// belongs to the nearest open sea.
    pub fn sea_name(&self, plan: &AreaPlan, plot: Cell) -> Option<&'a str> {
        let (world, layout) = (plan.grid.world, &plan.grid.layout);
        let (size, here) = (world.frame.size(), layout.centre(layout.at(plot)));
        let way = |sea: &Place| size.centre(sea.cell) - here;
        let (seas, distance) =
            (|| self.seas.iter().copied(), |sea: &&Place| way(sea).length().to_bits());
        let is_in_sight = |sea: &&Place| {
            (1..SIGHT_SAMPLES).all(|sample| {
                let point = here + way(sea) * (sample as f32 / SIGHT_SAMPLES as f32);
                world.water.cover[size.cell_at(point)].is_open_water()
            })
        };
        let open_sea = || seas().filter(|sea| is_open_sea(&sea.name)).min_by_key(distance);
        Some(&seas().min_by_key(distance).filter(is_in_sight).or_else(open_sea)?.name)
    }
}
