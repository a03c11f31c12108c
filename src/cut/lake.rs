//! A course through open water: the deepest cell of each slice across it, and the mean current.

use std::ops::Range;

use super::{BED_POINTS, Course, LakePlan, Setting, Station, metres};
use crate::{
    grid::{Cell, Point},
    hydro::{Cover, Current, LakeId},
    physics::{Vec2, text::Component},
    world::{World, waterways},
};

/// Open water is resampled to this many stations, whatever its size.
const STATIONS: usize = 9;

/// The lake that holds this cell, through its deepest point and along its longer side.
pub fn whole(world: &World, cell: Cell) -> Course {
    let found = world.lakes.iter().position(|lake| lake.cells.binary_search(&cell).is_ok());
    let cells = found.map_or(&[cell][..], |index| &world.lakes[index].cells).to_vec();
    let deepest =
        cells.iter().copied().max_by(|&a, &b| depth_m(world, a).total_cmp(&depth_m(world, b)));
    let title =
        found.and_then(|index| world.names.lake(LakeId(index))).unwrap_or("A nameless lake");
    along_longer_axis(world, title, &cells, deepest.unwrap_or(cell), usize::MAX)
}

/// The sea within `radius` cells of this one.
pub fn around(world: &World, cell: Cell, radius: usize) -> Course {
    let size = world.frame.size();
    let near = size.square_around(size.centre(cell), radius as f32);
    let cells: Vec<_> = near.filter(|&it| world.water.cover[it] == Cover::Sea).collect();
    along_longer_axis(world, "The sea", &cells, cell, radius)
}

/// The shape of these cells, which lie around `through`.
fn plan(world: &World, cells: &[Cell], through: Cell, current: Option<&Current>) -> LakePlan {
    let size = world.frame.size();
    let middle = size.centre(through);
    let centres: Vec<_> =
        cells.iter().map(|&it| middle + size.offset(middle, size.centre(it))).collect();
    let cell_m = world.frame.cell_size_m().map(|side_m| side_m as f32).into();
    LakePlan::new(&centres, cell_m, &|at| {
        let Point { x, y } = current.map_or(Point::default(), |current| current.velocity_ms(at));
        Vec2::new(x, -y)
    })
}

fn depth_m(world: &World, cell: Cell) -> f32 {
    world.water.surface_m[cell] - world.water.ground_m[cell]
}

fn along_longer_axis(
    world: &World,
    title: &str,
    cells: &[Cell],
    through: Cell,
    radius: usize,
) -> Course {
    let [by_columns, by_rows] =
        [false, true].map(|by_rows| Slicer { world, through, radius, by_rows });
    let (columns, rows) = (by_columns.slices(), by_rows.slices());
    let (slicer, slices) =
        if rows.len() > columns.len() { (by_rows, rows) } else { (by_columns, columns) };
    let current = waterways::current(world);
    let station = |index: usize| {
        let along =
            slices[0].0 as f32 + (index as f32 + 0.5) * slices.len() as f32 / STATIONS as f32;
        slicer.station(along, part(&slices, index, STATIONS), current.as_deref())
    };
    let cell_m = world.frame.cell_size_m()[usize::from(slicer.by_rows)] as f32;
    let stations: Vec<_> = (0..STATIONS).map(station).collect();
    Course {
        title: title.to_owned(),
        setting: Setting::in_world(world, &stations),
        stations,
        station_m: cell_m * slices.len() as f32 / STATIONS as f32,
        is_lake: true,
        plan: Some(plan(world, cells, through, current.as_deref())),
        cells: (radius != usize::MAX).then_some(slices.len()),
    }
}

/// One of `count` equal parts of the slices. It has at least one.
fn part(slices: &[Slice], index: usize, count: usize) -> &[Slice] {
    let (first, end) = (index * slices.len() / count, (index + 1) * slices.len() / count);
    &slices[first..end.max(first + 1)]
}

/// A column or row, and the unbroken run of water in it.
type Slice = (usize, Range<usize>);

struct Slicer<'a> {
    world: &'a World,
    through: Cell,
    /// How many cells from `through` it looks, on each axis.
    radius: usize,
    /// Whether the slices are rows, so that the course runs south instead of east.
    by_rows: bool,
}

impl Slicer<'_> {
    /// Swaps between column and row, and along and across.
    fn swap_axes<T>(&self, (a, b): (T, T)) -> (T, T) {
        if self.by_rows { (b, a) } else { (a, b) }
    }

    /// The cell, if it is part of this water.
    fn wet(&self, along: usize, across: usize) -> Option<Cell> {
        let (size, water) = (self.world.frame.size(), &self.world.water);
        let ((x, y), (from_x, from_y)) = (self.swap_axes((along, across)), size.xy(self.through));
        let is_near = x.abs_diff(from_x).max(y.abs_diff(from_y)) <= self.radius;
        let cell = (is_near && x < size.width() && y < size.height()).then(|| size.cell(x, y))?;
        (water.cover[cell] == water.cover[self.through]).then_some(cell)
    }

    /// The longest run of water in a slice that touches `beside`, the run in the slice before.
    fn run(&self, along: usize, beside: &Range<usize>) -> Option<Slice> {
        let is_wet = |across: &usize| self.wet(along, *across).is_some();
        let (mut longest, mut next) = (0..0, beside.start.saturating_sub(1));
        while let Some(seed) = (next..=beside.end).find(is_wet) {
            let start = (0..seed).rev().take_while(is_wet).last().unwrap_or(seed);
            next = 1 + (seed..).take_while(is_wet).last().unwrap_or(seed);
            if next - start > longest.len() {
                longest = start..next;
            }
        }
        (!longest.is_empty()).then_some((along, longest))
    }

    /// The slices from shore to shore.
    fn slices(&self) -> Vec<Slice> {
        let (along, across) = self.swap_axes(self.world.frame.size().xy(self.through));
        let outward = |step: isize| {
            let next = move |(along, run): &Slice| self.run(along.checked_add_signed(step)?, run);
            std::iter::successors(self.run(along, &(across..across)), next)
        };
        let mut slices: Vec<_> = outward(-1).skip(1).collect();
        slices.reverse();
        slices.extend(outward(1));
        slices
    }

    fn cells(&self, slices: &[Slice]) -> impl Iterator<Item = Cell> {
        slices.iter().flat_map(|(along, run)| run.clone().filter_map(|it| self.wet(*along, it)))
    }

    fn station(&self, along: f32, slices: &[Slice], current: Option<&Current>) -> Station {
        let deepest_m =
            |slices| self.cells(slices).map(|cell| depth_m(self.world, cell)).fold(0.0, f32::max);
        let depth_m = deepest_m(slices);
        let bed_m = std::array::from_fn(|point| deepest_m(part(slices, point, BED_POINTS)));
        let velocity_ms = current.map_or(0.0, |Current { east_ms, north_ms }| {
            let along_ms = |cell: Cell| if self.by_rows { -north_ms[cell] } else { east_ms[cell] };
            self.cells(slices).map(along_ms).sum::<f32>() / self.cells(slices).count() as f32
        });
        let mean = |end: fn(&Range<usize>) -> usize| {
            slices.iter().map(|(_, run)| end(run)).sum::<usize>() as f32 / slices.len() as f32
        };
        let [start, end] = [mean(|run| run.start), mean(|run| run.end)].map(|across| {
            let (x, y) = self.swap_axes((along, across));
            metres(self.world, Point::new(x, y))
        });
        let (at_m, width_m) = (start.midpoint(end), start.distance(end));
        let origin = Component::new("still_water").with("depth_m", depth_m);
        Station {
            at_m,
            width_m,
            depth_m,
            bed_m,
            velocity_ms,
            lanes_ms: None,
            fall: None,
            is_underground: false,
            crossing: None,
            origin,
        }
    }
}
