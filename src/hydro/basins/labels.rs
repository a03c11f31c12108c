//! Labels each cell with the pit that it drains to.
//!
//! Every cell starts with a link to its receiver, and takes over the link of the cell that it links
//! to until it holds a label. Bands of rows do that in parallel as far as their borders; then the
//! few links between bands are followed.

use std::hint::select_unpredictable;

use crate::grid::{Cell, Direction, Raster, parallel};

/// A band of about this many cells stays in the second-level cache.
const BAND_CELLS: usize = 1 << 17;
/// Bands keep this height on a wide grid, because their borders are resolved on one thread.
const LEAST_BAND_ROWS: usize = 32;

/// The cells that drain to one pit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct BasinId(pub u32);

impl BasinId {
    /// Everything that drains off the map or into the sea.
    pub const OUTSIDE: Self = Self(0);

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Until the end, a value with this bit is a link: the rest is the index of a cell downstream.
const LINK: u32 = 1 << 31;

/// `pits` is by basin.
pub(crate) fn label(receiver: &Raster<Option<Direction>>, pits: &[Cell]) -> Raster<BasinId> {
    let (size, width) = (receiver.size(), receiver.size().width());
    let band_cells = (BAND_CELLS / width).max(LEAST_BAND_ROWS) * width;
    let mut pits_by_band = vec![Vec::new(); size.count().div_ceil(band_cells)];
    for (pit, basin) in pits.iter().zip(0..).skip(1) {
        pits_by_band[pit.index() / band_cells].push((pit.index() % band_cells, basin));
    }
    let mut links = vec![0; size.count()];
    parallel::for_each(links.chunks_mut(band_cells).enumerate(), |(band, links)| {
        let first = band * band_cells;
        (first / width..)
            .zip(links.chunks_mut(width))
            .for_each(|(y, row)| link_row(receiver, y, row));
        pits_by_band[band].iter().for_each(|&(at, basin)| links[at] = basin);
        shorten(links, first);
    });

    // The two rows at each border. Every link that is left leads into one of them.
    let borders: Vec<Vec<u32>> = (band_cells..size.count())
        .step_by(band_cells)
        .map(|border| (border - width..border + width).map(|at| follow(&mut links, at)).collect())
        .collect();
    parallel::for_each(links.chunks_mut(band_cells).enumerate(), |(band, links)| {
        for link in links.iter_mut().filter(|link| **link >= LINK) {
            let at = (*link - LINK) as usize;
            let border = band + usize::from(at > band * band_cells);
            *link = borders[border - 1][at + width - border * band_cells];
        }
    });
    Raster::from_vec(size, links.into_iter().map(BasinId).collect())
}

/// Links each cell of a row to its receiver. One that has none drains outside.
fn link_row(receiver: &Raster<Option<Direction>>, y: usize, links: &mut [u32]) {
    let (size, width, strides) = (receiver.size(), links.len(), receiver.size().strides());
    for ((link, direction), here) in links.iter_mut().zip(receiver.row(y)).zip(y * width..) {
        let below = here.wrapping_add_signed(strides[direction.map_or(0, Direction::index)]);
        *link = select_unpredictable(direction.is_some(), LINK | below as u32, BasinId::OUTSIDE.0);
    }
    for x in [0, width - 1].into_iter().filter(|&x| size.is_seam(x)) {
        if let Some(direction) = receiver[(x, y)] {
            links[x] = LINK | size.step(size.cell(x, y), direction).index() as u32;
        }
    }
}

/// Leaves each cell of a band with a label, or a link out of the band.
fn shorten(links: &mut [u32], first: usize) {
    // Labels, and links that leave the band, come out beyond its end.
    let target = |link: u32| link.wrapping_sub(LINK | first as u32) as usize;
    let hop = |links: &mut [u32], at: usize| {
        let below = target(links[at]);
        links[at] = links[select_unpredictable(below < links.len(), below, at)];
        target(links[at]) < links.len()
    };
    // A pass carries links all the way along its own direction, so the passes alternate.
    (0..links.len()).for_each(|at| _ = hop(links, at));
    let (mut open, mut kept) = (vec![0; links.len()], 0);
    for at in (0..links.len()).rev() {
        open[kept] = at as u32;
        kept += usize::from(hop(links, at));
    }
    open.truncate(kept);
    while !open.is_empty() {
        open.reverse();
        let mut kept = 0;
        for next in 0..open.len() {
            let at = open[next];
            open[kept] = at;
            kept += usize::from(hop(links, at as usize));
        }
        open.truncate(kept);
    }
}

/// The label at the end of a chain of links. It is left on the whole chain.
fn follow(links: &mut [u32], start: usize) -> u32 {
    let mut label = links[start];
    while label >= LINK {
        label = links[(label - LINK) as usize];
    }
    let mut at = start;
    while links[at] >= LINK {
        at = (std::mem::replace(&mut links[at], label) - LINK) as usize;
    }
    label
}
