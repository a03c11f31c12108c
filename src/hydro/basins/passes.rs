//! Finds the steps between basins that rising water might take.
//!
//! Steps are ordered by height and then by place, and a step within a basin comes before all. Water
//! never takes the last side of a triangle of neighbouring cells, as the other two have joined its
//! ends by then. That leaves only the saddles of each ridge: about two steps a basin.

use std::hint::select_unpredictable;

use multiversion::multiversion;

use super::{hierarchy::Pass, labels::BasinId};
use crate::{
    grid::{Cell, Direction, Raster, Size, parallel},
    hydro::Land,
};

/// The rows in one parallel task.
const BAND_ROWS: usize = 32;

/// Fewer crossings are sorted on one thread.
const LEAST_SPLIT_CROSSINGS: usize = 1 << 14;

/// A step between two basins.
#[derive(Clone, Copy)]
pub(crate) struct Crossing {
    /// Its height, the cell that it starts from and its direction, packed to sort.
    order: u64,
    /// Where it starts, and where it ends.
    pub basins: [BasinId; 2],
}

/// A height as an integer that sorts the same way. No height gives 0.
#[inline]
pub(crate) fn sortable(height_m: f32) -> u32 {
    let bits = height_m.to_bits();
    bits ^ ((bits as i32 >> 31) as u32 | 1 << 31)
}

impl Crossing {
    #[inline(always)]
    fn new(height: u32, from: Cell, direction: usize, basins: [BasinId; 2]) -> Self {
        Self { order: u64::from(height) << 32 | (from.index() << 2 | direction) as u64, basins }
    }

    /// What crossings are sorted by.
    #[inline]
    pub fn order(self) -> u64 {
        self.order
    }

    #[inline]
    pub fn start(self) -> Cell {
        Cell::new(self.order as u32 as usize >> 2)
    }

    #[inline]
    pub fn height_m(self) -> f32 {
        let key = (self.order >> 32) as u32;
        f32::from_bits(key ^ ((!key as i32 >> 31) as u32 | 1 << 31))
    }

    /// The pass out of the first or the second of the basins.
    #[inline]
    pub fn pass(self, side: usize, size: Size) -> Pass {
        let (start, onward) = (self.start(), Direction::ALL[self.order as usize % 4]);
        Pass {
            height_m: self.height_m(),
            from: [start, size.step(start, onward)][side],
            direction: onward.turned(4 * side as i32),
            out_of: self.basins[side],
            into: self.basins[1 - side],
        }
    }
}

/// Crossings from low to high. All those of the basins' spanning tree are among them.
pub(crate) fn lowest_first(land: &Land, label: &Raster<BasinId>) -> Vec<Crossing> {
    let bands = 0..land.size().height().div_ceil(BAND_ROWS);
    let mut crossings =
        parallel::flat_map(bands, |band| saddles_in_band(&land.height_m, label, band));
    sort(&mut crossings, rayon::current_num_threads());
    crossings
}

/// Sorts on so many threads.
pub(super) fn sort(crossings: &mut [Crossing], threads: usize) {
    if threads < 2 || crossings.len() < LEAST_SPLIT_CROSSINGS {
        return crossings.sort_unstable_by_key(|crossing| crossing.order);
    }
    let (lower, _, higher) =
        crossings.select_nth_unstable_by_key(crossings.len() / 2, |crossing| crossing.order);
    parallel::join(|| sort(lower, threads.div_ceil(2)), || sort(higher, threads.div_ceil(2)));
}

/// By column, the [`sortable`] heights of the steps from one row: east, south-east, south and
/// south-west. Within a basin, and off the map, they are 0.
type Steps = [Vec<u32>; 4];

#[multiversion(targets("x86_64+avx2"))]
fn saddles_in_band(height_m: &Raster<f32>, label: &Raster<BasinId>, band: usize) -> Vec<Crossing> {
    let (size, width) = (label.size(), label.size().width());
    let [mut north, mut here, mut south]: [Steps; 3] =
        std::array::from_fn(|_| std::array::from_fn(|_| vec![0; width]));
    // Row 0 and the last are all outside, so no crossing runs along them.
    let rows = band * BAND_ROWS..((band + 1) * BAND_ROWS).min(size.height() - 1);
    if let Some(y) = rows.start.checked_sub(1).filter(|_| !rows.is_empty()) {
        measure_steps(height_m, label, y, &mut here);
    }
    measure_steps(height_m, label, rows.start, &mut south);
    let (mut saddles, mut is_saddle) = (Vec::new(), vec![0; width.next_multiple_of(16)]);
    for y in rows {
        (north, here, south) = (here, south, north);
        measure_steps(height_m, label, y + 1, &mut south);
        mark_saddles([&north, &here, &south], &mut is_saddle[..width]);
        for x in [0, width - 1].into_iter().filter(|&x| size.is_seam(x)) {
            is_saddle[x] = 0;
            saddles.extend(steps_from(size.cell(x, y), height_m, label));
        }
        for (sixteen, marks) in is_saddle.chunks(16).enumerate() {
            let mut marks = marks.iter().rev().fold(0, |all, &mark| all << 4 | u64::from(mark));
            while marks != 0 {
                let place = sixteen * 64 + marks.trailing_zeros() as usize;
                marks &= marks - 1;
                let (x, direction) = (place / 4, place % 4);
                let from = size.cell(x, y);
                let basins = [label[from], label[size.step(from, Direction::ALL[direction])]];
                saddles.push(Crossing::new(here[direction][x], from, direction, basins));
            }
        }
    }
    saddles
}

/// All of a cell's four steps into another basin, for cells that are too few to be worth thinning.
pub(super) fn steps_from(
    from: Cell,
    height_m: &Raster<f32>,
    label: &Raster<BasinId>,
) -> impl Iterator<Item = Crossing> {
    (0..4).filter_map(move |direction| {
        let to = label.size().neighbour(from, Direction::ALL[direction])?;
        let height = sortable(height_m[from].max(height_m[to]));
        (label[from] != label[to])
            .then(|| Crossing::new(height, from, direction, [label[from], label[to]]))
    })
}

#[inline(always)]
fn measure_steps(height_m: &Raster<f32>, label: &Raster<BasinId>, y: usize, steps: &mut Steps) {
    for (direction, steps) in Direction::ALL.into_iter().zip(steps) {
        let (dx, dy) = direction.offset();
        let (skip, other_skip) = (usize::from(dx < 0), usize::from(dx > 0));
        let other_y = y + dy as usize;
        if other_y == label.size().height() {
            continue;
        }
        let basins = label.row(y)[skip..].iter().zip(&label.row(other_y)[other_skip..]);
        let ends_m = height_m.row(y)[skip..].iter().zip(&height_m.row(other_y)[other_skip..]);
        for (step, ((a, b), (a_m, b_m))) in steps[skip..].iter_mut().zip(basins.zip(ends_m)) {
            // No-data is NaN, which `max` ignores: water leaves at the height of the cell beside it.
            *step = select_unpredictable(a == b, 0, sortable(a_m.max(*b_m)));
        }
    }
}

/// Sets a bit for each of a cell's four steps that is the last side of no triangle.
///
/// A side that starts from an earlier cell, or in an earlier direction, comes first at equal height
/// too. Hence the mix of `<` and `<=`.
#[inline(always)]
fn mark_saddles(rows: [&Steps; 3], marks: &mut [u8]) {
    let [[_, above_se, above_s, above_sw], [e, se, s, sw], [below_e, ..]] = rows;
    let (last, inner) = (marks.len() - 1, marks.len() - 2);
    // From the map's west and east edges, only the steps inward can cross.
    let inward = |steps: &[u32], x: usize| u8::from(steps[x] != 0);
    (marks[0], marks[last]) = (inward(e, 0) | inward(se, 0) << 1, inward(sw, last) << 3);

    macro_rules! shifted {
        ($($steps:ident[$dx:literal]),*) => { ($(&$steps[(1_i32 + $dx) as usize..][..inner]),*) };
    }
    let (above_se, above_s, east_above_s, east_above_sw) =
        shifted!(above_se[0], above_s[0], above_s[1], above_sw[1]);
    let (west_e, west_se, west_s, west_below_e) = shifted!(e[-1], se[-1], s[-1], below_e[-1]);
    let (east_s, east_sw) = shifted!(s[1], sw[1]);
    let (e, se, s, sw, below_e) = shifted!(e[0], se[0], s[0], sw[0], below_e[0]);
    let marks = &mut marks[1..][..inner];
    for x in 0..inner {
        let (e, se, s, sw) = (e[x], se[x], s[x], sw[x]);
        let is_last = [
            (above_s[x].max(above_se[x]) <= e)
                | (east_above_s[x].max(east_above_sw[x]) <= e)
                | (se.max(east_s[x]) < e)
                | (s.max(east_sw[x]) < e),
            (e <= se) & (east_s[x] < se) | (s.max(below_e[x]) < se),
            (west_e[x].max(west_se[x]) <= s)
                | (sw.max(west_below_e[x]) < s)
                | (se <= s) & (below_e[x] < s)
                | (e <= s) & (east_sw[x] < s),
            (west_e[x].max(west_s[x]) <= sw) | (s <= sw) & (west_below_e[x] < sw),
        ];
        let bit =
            |direction: usize, step: u32| u8::from((step != 0) & !is_last[direction]) << direction;
        marks[x] = bit(0, e) | bit(1, se) | bit(2, s) | bit(3, sw);
    }
}
