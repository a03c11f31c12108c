//! What can be seen or heard from each plot.

use std::collections::BTreeMap;

use crate::{
    area::{
        builder::plan::AreaPlan,
        coarse::{Plot, routes::nearest},
    },
    grid::{Cell, Raster},
    hydro::RiverId,
    world::{Place, PlaceKind},
};

/// In steps. A location is a room, whatever it covers on the ground.
const EARSHOT: usize = 2;
const NEARBY: usize = 2;
const PEAK_SIGHT: usize = 14;
/// The pieces that a line of sight is tested in.
const SIGHT_SAMPLES: usize = 12;
/// With more named peaks than one for this much land, none would be a landmark.
const PLOTS_PER_PEAK: usize = 120;

/// For each plot, the nearest of each sort of thing that is close enough to mention.
pub struct Landmarks<'a> {
    pub waterfall: Raster<Option<Cell>>,
    pub river: Raster<Option<Cell>>,
    pub still_water: Raster<Option<Cell>>,
    pub town: Raster<Option<Cell>>,
    pub shore: Raster<Option<Cell>>,
    peak: Raster<Option<Cell>>,
    /// Each with its name and height.
    pub peaks: BTreeMap<Cell, (&'a str, f32)>,
    pub towns: BTreeMap<Cell, usize>,
    /// The plots with a river under them.
    pub dry_valleys: BTreeMap<Cell, RiverId>,
}

impl<'a> Landmarks<'a> {
    pub fn new(plan: &AreaPlan<'a>) -> Self {
        let (size, world) = (plan.grid.size, plan.grid.world);
        let falls = plan.grid.channels.iter().filter(|(_, it)| it.fall_m.is_some()).map(|it| *it.0);
        let still =
            size.cells().filter(|&plot| matches!(plan.grid.plots[plot], Plot::Sea | Plot::Lake(_)));
        let summits = world.names.places().iter().filter(|place| place.kind == PlaceKind::Peak);
        let mut notable: Vec<_> = summits
            .filter_map(|peak| {
                let plot = plan.grid.layout.plot_of(world.frame.size().centre(peak.cell))?;
                Some((plot, (&*peak.name, world.water.surface_m[peak.cell])))
            })
            .take(1 + plan.grid.dry().count() / PLOTS_PER_PEAK)
            .collect();
        // The most notable comes last, and so keeps a plot that two share.
        notable.reverse();
        let peaks = BTreeMap::from_iter(notable);
        let towns: BTreeMap<_, _> =
            plan.towns.iter().enumerate().map(|(index, town)| (town.plot, index)).collect();
        let buried = plan.caves.iter().flat_map(|cave| &cave.stream);
        Self {
            waterfall: nearest(size, falls, EARSHOT),
            river: nearest(size, plan.grid.channels.keys().copied(), NEARBY),
            still_water: nearest(size, still, NEARBY),
            town: nearest(size, towns.keys().copied(), NEARBY + 1),
            shore: nearest(size, plan.grid.dry(), NEARBY + 2),
            peak: nearest(size, peaks.keys().copied(), PEAK_SIGHT),
            peaks,
            towns,
            dry_valleys: buried.map(|(plot, channel)| (*plot, channel.river)).collect(),
        }
    }

    /// The nearest named peak, if it is well above the plot and no ground hides it.
    pub fn peak_in_view(&self, plan: &AreaPlan, plot: Cell) -> Option<(Cell, &'a str)> {
        let peak = self.peak[plot].filter(|&peak| peak != plot)?;
        let ((name, top_m), eye_m) = (self.peaks[&peak], plan.grid.ground[plot].height_m);
        let is_clear = |sample: usize| {
            let share = sample as f32 / SIGHT_SAMPLES as f32;
            let point = plan.grid.size.centre(plot).towards(plan.grid.size.centre(peak), share);
            let between = plan.grid.size.cell_at(point);
            between == peak || plan.grid.ground[between].height_m <= eye_m + (top_m - eye_m) * share
        };
        (top_m > eye_m && (1..SIGHT_SAMPLES).all(is_clear)).then_some((peak, name))
    }
}

/// The name of the nearest sea, gulf or bay that open water leads to in a straight line. An inlet
/// belongs to the nearest open sea.
pub fn sea_name<'a>(plan: &AreaPlan<'a>, plot: Cell) -> Option<&'a str> {
    let (world, here) = (plan.grid.world, plan.grid.layout.on_world(plan.grid.size.centre(plot)));
    let size = world.frame.size();
    let seas = || world.names.places().iter().take_while(|place| place.kind == PlaceKind::Sea);
    let distance = |sea: &&Place| (size.centre(sea.cell) - here).length().to_bits();
    let is_in_sight = |sea: &&Place| {
        (1..SIGHT_SAMPLES).all(|sample| {
            let point = here.towards(size.centre(sea.cell), sample as f32 / SIGHT_SAMPLES as f32);
            world.water.cover[size.cell_at(point)].is_open_water()
        })
    };
    let open_sea = || seas().filter(|sea| sea.name.ends_with(" Sea")).min_by_key(distance);
    Some(&seas().min_by_key(distance).filter(is_in_sight).or_else(open_sea)?.name)
}
