//! Cross-sections of wide rivers, measured in the layers.

use super::is_wide_river;
use crate::{
    grid::Point,
    hydro::{Hydraulics, Reach, Vertex},
    world::World,
};

/// A section is sounded at steps of this many cells.
const STEP_CELLS: f32 = 0.5;
/// It reaches no farther to a side than this many of the widths that the discharge calls for, or
/// else this many cells, so that it does not run up a tributary.
const FARTHEST_WIDTHS: f32 = 1.5;
const FARTHEST_CELLS: f32 = 8.0;
/// A reach's width is the median of this many sections.
const SECTIONS_A_REACH: usize = 9;

/// The water on a line across a river.
#[derive(Clone, Debug)]
pub struct Section {
    /// Evenly spaced from the left bank to the right, looking downstream. There is at least one.
    pub soundings: Vec<Sounding>,
    pub width_m: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Sounding {
    pub at: Point,
    pub depth_m: f32,
}

impl Section {
    /// The section through a point, square to the way `downstream`, if that is in a wide river.
    pub fn across(world: &World, at: Point, downstream: Point, discharge_m3s: f32) -> Option<Self> {
        let (water, size) = (&world.water, world.frame.size());
        let sound = |at: Point| {
            let cell = Some(size.cell_at(at))
                .filter(|&cell| size.contains(at) && is_wide_river(water, cell))?;
            Some(Sounding { at, depth_m: water.surface_m[cell] - water.ground_m[cell] })
        };
        let middle = sound(at)?;
        let [east_m, south_m] = world.frame.cell_size_m().map(|metres| metres as f32);
        let step_m = STEP_CELLS * east_m.min(south_m);
        let right_m =
            Point::new(downstream.x * east_m, downstream.y * south_m).unit().perpendicular();
        let step = Point::new(right_m.x / east_m, right_m.y / south_m) * step_m;
        let expected_m = Hydraulics::width_m(discharge_m3s);
        let most =
            (FARTHEST_WIDTHS * expected_m / step_m).max(FARTHEST_CELLS / STEP_CELLS) as usize;
        let side = |sign: f32| (1..=most).map_while(move |n| sound(at + step * (sign * n as f32)));
        let mut soundings: Vec<_> = side(-1.0).collect();
        soundings.reverse();
        soundings.push(middle);
        soundings.extend(side(1.0));
        Some(Self { width_m: soundings.len() as f32 * step_m, soundings })
    }

    /// The section through one vertex of a line.
    pub fn at_vertex(world: &World, line: &[Vertex], index: usize) -> Option<Self> {
        let (before, after) =
            (line[index.saturating_sub(2)], line[(index + 2).min(line.len() - 1)]);
        Self::across(world, line[index].at, after.at - before.at, line[index].discharge_m3s)
    }

    pub fn deepest(&self) -> Sounding {
        let deeper = |a: Sounding, b: Sounding| if b.depth_m > a.depth_m { b } else { a };
        self.soundings.iter().copied().fold(self.soundings[0], deeper)
    }

    /// Its width and mean depth, and the speed at which this discharge passes.
    pub fn hydraulics(&self, discharge_m3s: f32) -> Hydraulics {
        let sum_m: f32 = self.soundings.iter().map(|sounding| sounding.depth_m).sum();
        let depth_m = (sum_m / self.soundings.len() as f32).max(1e-3);
        let velocity_ms = discharge_m3s / (self.width_m * depth_m);
        Hydraulics { width_m: self.width_m, depth_m, velocity_ms }
    }
}

/// A reach's usual width in the layers, which is 0 if it is narrower than a cell.
pub fn usual_width_m(world: &World, reach: &Reach) -> f32 {
    let mut widths_m: [f32; SECTIONS_A_REACH] = std::array::from_fn(|n| {
        let index = (2 * n + 1) * reach.course.len() / (2 * SECTIONS_A_REACH);
        Section::at_vertex(world, &reach.course, index).map_or(0.0, |section| section.width_m)
    });
    widths_m.sort_by(f32::total_cmp);
    widths_m[SECTIONS_A_REACH / 2]
}
