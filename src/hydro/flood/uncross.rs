//! Keeps two flows from crossing at the corner between four cells.
//!
//! Paths of steepest descent never cross. But a pass is a step between any two neighbours, and
//! where silt has made four cells level, a diagonal pass can cut across the flow on the other
//! diagonal.

use super::Flooded;
use crate::{
    grid::{Cell, Direction},
    hydro::Cover,
};

impl Flooded {
    /// Wherever a flow on land crosses a pass, makes one of the two join the other by a side step.
    pub(super) fn uncross_passes(&mut self) {
        let size = self.cover.size();
        for &(from, direction) in
            self.exits.iter().flatten().filter(|(_, direction)| direction.is_diagonal())
        {
            for turn in [-1, 1] {
                let (to, beside) =
                    (size.step(from, direction), size.step(from, direction.turned(turn)));
                let is_land_flowing = |cell: Cell, direction: Direction| {
                    self.receiver[cell] == Some(direction) && self.cover[cell] == Cover::Land
                };
                if !is_land_flowing(from, direction)
                    || !is_land_flowing(beside, direction.turned(-2 * turn))
                {
                    continue;
                }
                // If both side steps closed a loop, the two flows would be a loop already.
                let down = |&cell: &Cell| Some(size.step(cell, self.receiver[cell]?));
                let is_level = |&cell: &Cell| self.surface_m[cell] == self.surface_m[to];
                let mut onward = std::iter::successors(Some(to), down).take_while(is_level);
                let turning = if onward.any(|cell| cell == beside) { from } else { beside };
                self.receiver[turning] = Some(direction.turned(-turn));
            }
        }
    }
}
