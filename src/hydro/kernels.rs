//! The hydrology's kernels one by one, for the benchmarks.

use std::hint::black_box;

use super::{
    Land, Settings, Weather,
    basins::{Basins, descent::Descent, joins, labels, passes},
    flood::budget::Budget,
    runoff::{Shares, sweep},
    supply::Supply,
};
use crate::grid::Raster;

/// Hands `time` each kernel's name, the bytes a cell that it must read and write, and the kernel.
pub fn each(
    land: &Land,
    weather: Weather,
    settings: &Settings,
    mut time: impl FnMut(&str, u8, &dyn Fn()),
) {
    let (supply, basins) = (Supply::new(land, weather, settings), Basins::of(land));
    let Basins { receiver, label, pit, .. } = &basins;
    let (descent, crossings) =
        (Descent::of(land, &land.height_m), passes::lowest_first(land, label));
    let shares = Shares::new(land.frame, settings.runoff, supply.stream);
    time("steepest descent", 7, &|| _ = black_box(Descent::of(land, &land.height_m)));
    time("basin labels", 5, &|| _ = black_box(labels::label(receiver, pit)));
    time("saddles, sorted", 8, &|| _ = black_box(passes::lowest_first(land, label)));
    time("joining the basins", 0, &|| _ = black_box(joins::hierarchy(land, pit, &crossings)));
    time("the basins' sums", 20, &|| _ = black_box(Budget::of(land, &supply, &basins)));
    time("multi-neighbour accumulation", 22, &|| {
        let mut flow = Raster::from_fn(land.size(), |x, y| supply.land(land.size().cell(x, y), y));
        let split = |cells: &_, flows: &mut _, amounts: &mut _| {
            shares.split_batch(
                &land.height_m,
                cells,
                (&descent.steepest, &descent.receiver_mask),
                flows,
                amounts,
            );
        };
        sweep::accumulate(&descent.receiver_mask, black_box(&mut flow), split, None);
    });
}
