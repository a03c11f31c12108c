//! Where rapids and waterfalls lie on the rivers' lines.

use crate::{
    grid::Cell,
    hydro::{DropKind, Reach, Vertex},
    world::World,
};

/// A run of rapids, or a waterfall.
#[derive(Clone, Copy, Debug)]
pub struct Fall {
    pub kind: DropKind,
    pub height_m: f32,
    /// The top and the bottom, on the line, with the height of the water there.
    pub lip: Vertex,
    pub foot: Vertex,
    /// The position in the reach's course of the vertex at or before the lip.
    pub vertex: usize,
}

/// The falls of a reach, downstream.
pub fn of<'w>(world: &'w World, reach: &'w Reach) -> impl Iterator<Item = Fall> + 'w {
    reach.drops.iter().map(move |drop| {
        let (top, last) = (reach.cells[drop.steps.start], reach.cells[drop.steps.end - 1]);
        let (vertex, lip) = on_line(world, &reach.course, top);
        let below = world.water.downstream(last).unwrap_or(last);
        let (_, foot) = on_line(world, &reach.course[vertex..], below);
        Fall { kind: drop.kind, height_m: drop.height_m, lip, foot, vertex }
    })
}

/// The point of a line that is nearest to a cell, with that cell's water, and its segment.
fn on_line(world: &World, line: &[Vertex], cell: Cell) -> (usize, Vertex) {
    let centre = world.frame.size().centre(cell);
    let ways = line.windows(2).map(|ends| centre.project(ends[0].at, ends[1].at).1).enumerate();
    let (index, away) =
        ways.min_by(|(_, a), (_, b)| a.dot(*a).total_cmp(&b.dot(*b))).unwrap_or_default();
    (index, Vertex { at: centre - away, surface_m: world.water.surface_m[cell], ..line[index] })
}
