//! Banks, beaches, cliffs and ports.

use super::{plan::AreaPlan, settlements::least_town_size};
use crate::{
    area::{
        Coast, Way,
        coarse::{Channel, Plot},
    },
    grid::{Cell, Direction},
    world::{Site, Town},
};

/// A mouth is sheltered if land covers this share of the plots within reach of the sea before it.
const SHELTER_SHARE: f32 = 0.5;
const SHELTER_REACH: usize = 3;

/// A harbour town's port is within this many steps of its centre.
const HARBOUR_REACH: usize = 8;

/// Gives each sheltered river mouth a port, on the flattest low shore beside it, and each of the
/// world's harbours one on the nearest shore.
pub fn find_ports(plan: &mut AreaPlan) {
    let port = |(&mouth, channel): (&Cell, &Channel)| {
        let sea = channel.next.filter(|&next| plan.grid.plots[next] == Plot::Sea)?;
        let (mut land, mut all) = (0.0, 0.0);
        for plot in plan.grid.layout.around(sea, SHELTER_REACH) {
            land += 1.0 - plan.grid.ground[plot].sea_share;
            all += 1.0;
        }
        let is_beach = |&plot: &Cell| coast(plan, plot) == Some(Coast::Beach);
        let beaches = plan.grid.layout.around(mouth, 1).filter(is_beach);
        beaches
            .min_by_key(|&plot| plan.grid.ground[plot].slope.to_bits())
            .filter(|_| land >= SHELTER_SHARE * all)
    };
    let harbour = |town: &Town| {
        let (layout, centre) = (&plan.grid.layout, plan.grid.layout.plot_of(town.at)?);
        let is_seaside = |&plot: &Cell| coast(plan, plot).is_some_and(|it| it != Coast::Bank);
        let shores = layout.around(centre, HARBOUR_REACH).filter(is_seaside);
        shores.min_by_key(|&plot| layout.distance(centre, plot).to_bits())
    };
    let least = least_town_size(plan);
    let towns = plan.grid.world.people.towns.iter();
    let harbours =
        towns.filter(|it| it.site == Site::Harbour && it.size >= least).filter_map(harbour);
    plan.ports = plan.grid.channels.iter().filter_map(port).chain(harbours).collect();
}

/// The water that a dry plot is a shore of, and where it lies: the sea, or else a lake, a river or
/// a pond.
pub fn waterside(plan: &AreaPlan, plot: Cell) -> Option<(Direction, Cell)> {
    let is_swum = |&(direction, next): &(Direction, Cell)| {
        plan.grid.plots[next].is_wet() && plan.way(plot, direction) == Some(Way::Swim)
    };
    plan.grid.beside(plot).filter(is_swum).min_by_key(|&(_, water)| match plan.grid.plots[water] {
        Plot::Sea => 0,
        Plot::Lake(_) => 1,
        Plot::River => 2,
        _ => 3,
    })
}

/// The sort of coast that a plot is, if it is dry and has a way into the water.
pub fn coast(plan: &AreaPlan, plot: Cell) -> Option<Coast> {
    let (_, water) = waterside(plan, plot).filter(|_| plan.grid.plots[plot] == Plot::Dry)?;
    Some(match plan.grid.plots[water] {
        Plot::Sea if plan.ports.contains(&plot) => Coast::Port,
        Plot::Sea if plan.grid.ground[plot].slope >= plan.settings.cliff_slope => Coast::Cliff,
        Plot::Sea => Coast::Beach,
        _ => Coast::Bank,
    })
}
