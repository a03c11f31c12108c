//! Carries each river on to where its water ends, for a map on which no river may stop in a pool.

use super::{
    plots::{Channel, CoarseGrid, Plot, heading},
    routes::Routes,
};
use crate::{
    climate::Biome,
    grid::{Cell, Direction},
    hydro::{LakeKind, Mouth},
};

/// The cost of a step over a plot that is all land, where one that is all sea costs 1. It keeps
/// a river in its own inlet.
const DRY_COST: f32 = 10.0;

impl CoarseGrid<'_> {
    /// Shows the salt pan or lake at each river's end, however small it is. A river that stops
    /// short of the sea or the edge takes the rest of the way.
    pub fn complete_mouths(&mut self) {
        let (rivers, lakes) = (&self.world.rivers, &self.world.lakes);
        let ends = self.channels.iter().filter(|(_, channel)| channel.next.is_none());
        for (end, channel) in Vec::from_iter(ends.map(|(&plot, &channel)| (plot, channel))) {
            let mouth = rivers[channel.river].reaches.last().map(|&reach| rivers[reach].mouth);
            let Some(Mouth::Lake(lake)) = mouth else {
                self.extend(end, channel);
                continue;
            };
            self.channels.remove(&end);
            self.plots[end] = Plot::Lake(lake);
            if lakes[lake.0].kind == LakeKind::SaltPan {
                (self.plots[end], self.ground[end].biome) = (Plot::Dry, Biome::SaltFlat);
            }
        }
    }

    /// A side of a plot that leads off the map.
    pub fn way_off(&self, plot: Cell) -> Option<Direction> {
        Direction::ALL.into_iter().step_by(2).find(|&side| {
            self.size.neighbour(plot, side).is_none_or(|next| self.plots[next] == Plot::Absent)
        })
    }

    fn extend(&mut self, end: Cell, channel: Channel) {
        let steps = |plot| {
            let sides = self.beside(plot).map(|(_, next)| next);
            let open = sides.filter(|&next| matches!(self.plots[next], Plot::Dry | Plot::Sea));
            open.map(|next| (next, DRY_COST - (DRY_COST - 1.0) * self.ground[next].sea_share))
        };
        let is_goal = |plot| self.plots[plot] == Plot::Sea || self.way_off(plot).is_some();
        let mut next = None;
        for plot in Routes::find(end, steps, is_goal).into_iter().flatten().rev() {
            if self.plots[plot] != Plot::Sea {
                let direction = next.map(|next| self.bearing(plot, next));
                direction.inspect(|&direction| self.river_links.join(plot, direction));
                self.plots[plot] = Plot::River;
                self.channels
                    .insert(plot, Channel { next, current: direction.map(heading), ..channel });
            }
            next = Some(plot);
        }
    }
}
