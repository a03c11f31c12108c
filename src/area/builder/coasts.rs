//! Banks, beaches, cliffs and ports.

use super::plan::AreaPlan;
use crate::{
    area::{
        Coast, Way,
        coarse::{Channel, Plot},
    },
    grid::{Cell, Direction},
};

/// A mouth is sheltered if land covers this share of the plots within reach of the sea before it.
const SHELTER_SHARE: f32 = 0.5;
const SHELTER_REACH: usize = 3;

/// Gives each sheltered river mouth a port, on the flattest low shore beside it.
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
    plan.ports = plan.grid.channels.iter().filter_map(port).collect();
}

/// The water that a dry plot is a shore of, and where it lies: the sea, or else a lake or a river.
pub fn waterside(plan: &AreaPlan, plot: Cell) -> Option<(Direction, Cell)> {
    let is_swum = |&(direction, next): &(Direction, Cell)| {
        plan.grid.plots[next].is_wet() && plan.way(plot, direction) == Some(Way::Swim)
    };
    plan.grid.beside(plot).filter(is_swum).min_by_key(|&(_, water)| match plan.grid.plots[water] {
        Plot::Sea => 0,
        Plot::Lake(_) => 1,
        _ => 2,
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
