//! The connected parts of a mask, found a whole run of a row at a time.

use std::ops::Range;

use petgraph::unionfind::UnionFind;

use super::{Cell, Point, Raster, Size, parallel};

/// Which neighbours belong together.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Joined {
    BySides,
    ByCornersToo,
    /// As [`Size::neighbours`] has them: by corners, and across the seam of a planet.
    AsNeighbours,
}

/// A connected set of cells.
pub(crate) struct Patch {
    size: Size,
    /// Each row with columns in it, from north to south.
    runs: Vec<(usize, Range<usize>)>,
}

impl Patch {
    pub fn cells(&self) -> impl Iterator<Item = Cell> + Clone {
        self.runs.iter().flat_map(|(y, columns)| columns.clone().map(|x| self.size.cell(x, *y)))
    }

    pub fn count(&self) -> usize {
        self.runs.iter().map(|(_, columns)| columns.len()).sum()
    }

    /// The first and the last cell of each run, which include all that are outermost.
    pub fn ends(&self) -> impl Iterator<Item = Cell> + Clone {
        let ends = |(y, columns): &(usize, Range<usize>)| {
            [columns.start, columns.end - 1].map(|x| self.size.cell(x, *y))
        };
        self.runs.iter().flat_map(ends)
    }

    pub fn touches_edge(&self) -> bool {
        self.ends().any(|cell| self.size.is_edge(cell))
    }

    /// The middle of the box around it, and the box's longer side.
    pub fn span(&self) -> (Point, f32) {
        let [least, most] = Point::bounds(self.ends().map(|cell| self.size.centre(cell)));
        (least.towards(most, 0.5), (most.x - least.x).max(most.y - least.y) + 1.0)
    }

    pub fn fill<T: Copy>(&self, raster: &mut Raster<T>, value: T) {
        self.cells().for_each(|cell| raster[cell] = value);
    }
}

/// The patches of a mask, in the order of their first cells.
pub(crate) fn patches(mask: &Raster<bool>, joined: Joined) -> Vec<Patch> {
    let (size, slack) = (mask.size(), usize::from(joined != Joined::BySides));
    let runs_of = |y| {
        let mut start = 0;
        mask.row(y).chunk_by(|a, b| a == b).filter_map(move |run| {
            start += run.len();
            run[0].then_some((y, start - run.len()..start))
        })
    };
    let runs = parallel::flat_map(0..size.height(), runs_of);
    let (mut sets, mut above) = (UnionFind::<usize>::new(runs.len()), 0);
    for (index, (y, columns)) in runs.iter().enumerate() {
        while (runs[above].0 + 1, runs[above].1.end + slack) <= (*y, columns.start) {
            above += 1;
        }
        let touches =
            |&other: &usize| runs[other].0 < *y && runs[other].1.start < columns.end + slack;
        (above..index).take_while(touches).for_each(|other| _ = sets.union(other, index));
    }
    if joined == Joined::AsNeighbours && size.wraps() {
        for (index, (y, _)) in runs.iter().enumerate().filter(|(_, run)| run.1.end == size.width())
        {
            let first_in = |y| runs.partition_point(|run| run.0 < y);
            let beside =
                (y.saturating_sub(1)..y + 2).filter(|&y| y < size.height() && mask[(0, y)]);
            beside.for_each(|y| _ = sets.union(first_in(y), index));
        }
    }
    let (mut patches, mut numbers) = (Vec::new(), vec![None; runs.len()]);
    for (index, run) in runs.into_iter().enumerate() {
        let number = *numbers[sets.find_mut(index)].get_or_insert_with(|| {
            patches.push(Patch { size, runs: Vec::new() });
            patches.len() - 1
        });
        patches[number].runs.push(run);
    }
    patches
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::seed::Seed;

    #[test]
    fn patches_are_those_of_a_plain_flood_fill() {
        let ways = [Joined::BySides, Joined::ByCornersToo, Joined::AsNeighbours];
        for (seed, joined) in (0..60).zip(ways.iter().cycle()) {
            let size = Size::new(23, 17).unwrap().wrapping(*joined == Joined::AsNeighbours);
            let draw = |x, y| Seed(seed).nth(size.cell(x, y).index() as u64).unit() < 0.5;
            let mut mask = Raster::from_fn(size, draw);
            for patch in patches(&mask, *joined) {
                let mut flooded = Vec::from_iter(patch.cells().take(1));
                mask[flooded[0]] = false;
                for next in 0.. {
                    let Some(&cell) = flooded.get(next) else { break };
                    for (way, other) in size.neighbours(cell) {
                        let is_side = way.offset().0 * way.offset().1 == 0;
                        if is_side || *joined != Joined::BySides {
                            flooded.extend(std::mem::take(&mut mask[other]).then_some(other));
                        }
                    }
                }
                flooded.sort();
                assert_eq!(flooded, Vec::from_iter(patch.cells()));
            }
            assert!(!mask.values().contains(&true));
        }
    }
}
