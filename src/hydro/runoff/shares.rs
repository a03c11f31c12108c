//! How one cell's water is shared among its lower neighbours (Freeman 1991).

use std::hint::select_unpredictable;

use multiversion::multiversion;
use wide::f32x8;

use super::{RunoffSettings, power::power, sweep::BATCH};
use crate::{
    grid::{Cell, Direction, Frame, Raster},
    hydro::{basins::descent::per_metre, supply::Flow},
};

/// The rule of sharing, for one grid.
pub(crate) struct Shares {
    /// By row: one over the distance to each neighbour.
    per_metre: Vec<f32x8>,
    exponent: f32,
    /// From this flow on, all water takes the steepest direction.
    channel: Flow,
    per_channel: f32,
}

impl Shares {
    pub fn new(frame: &Frame, settings: RunoffSettings, stream: Flow) -> Self {
        Self {
            per_metre: (0..frame.size().height()).map(|y| per_metre(frame, y).into()).collect(),
            exponent: settings.exponent as f32,
            channel: if settings.converge { stream } else { Flow::MAX },
            per_channel: if settings.converge { 1.0 / stream as f32 } else { 0.0 },
        }
    }

    /// The slope down to each neighbour of a cell that is not on the edge; 0 where it is not lower.
    #[inline(always)]
    pub fn slopes(&self, height_m: &Raster<f32>, cell: Cell) -> f32x8 {
        let (size, (x, y)) = (height_m.size(), height_m.size().xy(cell));
        let around = if size.is_seam(x) {
            across_seam(height_m, cell)
        } else {
            let three = |middle: usize| &height_m.values()[middle - 1..=middle + 1];
            let (north, row, south) = (
                three(cell.index() - size.width()),
                three(cell.index()),
                three(cell.index() + size.width()),
            );
            f32x8::from([
                row[2], south[2], south[1], south[0], row[0], north[0], north[1], north[2],
            ])
        };
        let here = f32x8::splat(height_m[cell]);
        ((here - around) * self.per_metre[y]) & around.simd_lt(here)
    }

    /// What each neighbour would get of each of some flows through a cell. The amounts add up to the
    /// flow exactly: `main`, the steepest direction or that across a flat, takes the remainder.
    pub fn split<const N: usize>(
        &self,
        height_m: &Raster<f32>,
        cell: Cell,
        main: Direction,
        flows: [Flow; N],
    ) -> [[Flow; 8]; N] {
        let mut amounts = [[0; 8]; N];
        if flows.iter().any(|&flow| flow < self.channel) {
            split_up_to::<N>(
                self,
                height_m,
                &[cell; N],
                |_| main,
                &flows,
                &std::array::from_fn::<_, N, _>(|place| place as u8),
                &mut amounts,
            );
        } else {
            amounts.iter_mut().zip(flows).for_each(|(amounts, flow)| amounts[main.index()] = flow);
        }
        amounts
    }

    /// [`Self::split`] for a batch of the sweep. A cell that has one receiver sends everything
    /// there, even if more neighbours are lower, as they may be in a wide river.
    pub fn split_batch(
        &self,
        height_m: &Raster<f32>,
        cells: &[Cell],
        (main, receiver_mask): (&Raster<Option<Direction>>, &Raster<u8>),
        flows: &[Flow],
        amounts: &mut [[Flow; 8]],
    ) {
        let main = |cell: Cell| main[cell].unwrap_or(Direction::East);
        // Flats, lakes and channels send all one way. The other cells are gathered without a
        // branch.
        let (mut places, mut count) = ([0; BATCH + 1], 0);
        let (mut spreading, mut spread_flows) = ([Cell::new(0); BATCH + 1], [0; BATCH + 1]);
        for (place, ((&cell, &flow), amounts)) in
            cells.iter().zip(flows).zip(&mut *amounts).enumerate()
        {
            *amounts = [0; 8];
            amounts[main(cell).index()] = flow;
            (places[count], spreading[count], spread_flows[count]) = (place as u8, cell, flow);
            count += usize::from(!receiver_mask[cell].is_power_of_two() & (flow < self.channel));
        }
        split_up_to::<BATCH>(
            self,
            height_m,
            &spreading[..count],
            main,
            &spread_flows,
            &places,
            amounts,
        );
    }
}

/// The heights of the neighbours of a cell on the seam of a planet.
#[cold]
fn across_seam(height_m: &Raster<f32>, cell: Cell) -> f32x8 {
    Direction::ALL.map(|direction| height_m[height_m.size().step(cell, direction)]).into()
}

/// Shares are whole numbers with this many bits after the point.
const SHARE_BITS: u32 = 30;

/// In three short loops, whose iterations the processor can overlap as it could not those of a long
/// one. `places` says which of the amounts are each cell's.
#[multiversion(targets("x86_64+avx2"))]
fn split_up_to<const MOST: usize>(
    shares: &Shares,
    height_m: &Raster<f32>,
    cells: &[Cell],
    main: impl Fn(Cell) -> Direction,
    flows: &[Flow],
    places: &[u8],
    amounts: &mut [[Flow; 8]],
) {
    let (mut weights, mut mains) = ([[0.0; 8]; MOST], [Direction::East; MOST]);
    let weights = &mut weights[..cells.len()];
    for ((weights, direction), &cell) in weights.iter_mut().zip(&mut mains).zip(cells) {
        let slopes = shares.slopes(height_m, cell);
        *direction = main(cell);
        // A slope too gentle to tell from 0 beside the steepest still counts as downhill.
        let relative = (slopes / slopes.as_array()[direction.index()])
            .fast_max(f32x8::splat(f32::MIN_POSITIVE));
        *weights = (relative & slopes.simd_gt(f32x8::ZERO)).to_array();
    }
    for weight in weights.as_flattened_mut() {
        *weight = select_unpredictable(*weight > 0.0, power(*weight, shares.exponent), 0.0);
    }
    for (((w, main), &flow), &place) in weights.iter().zip(mains).zip(flows).zip(places) {
        let amounts = &mut amounts[usize::from(place)];
        let total = ((w[0] + w[4]) + (w[2] + w[6])) + ((w[1] + w[5]) + (w[3] + w[7]));
        let spread = 1.0 - flow as f32 * shares.per_channel;
        let scale = spread * spread * (1 << SHARE_BITS) as f32 / total;
        let spreads = (0..shares.channel).contains(&flow) & (total > 0.0);
        let parts = (f32x8::from(*w) * select_unpredictable(spreads, scale, 0.0)).fast_trunc_int();
        // In two halves, as vectors multiply only 32 bits by 32.
        let [high, low] =
            [flow >> SHARE_BITS, flow & ((1 << SHARE_BITS) - 1)].map(|half| u64::from(half as u32));
        for (amount, part) in amounts.iter_mut().zip(parts.to_array()) {
            let part = u64::from(part as u32);
            *amount = (high * part + ((low * part) >> SHARE_BITS)) as Flow;
        }
        amounts[main.index()] += flow - amounts.iter().sum::<Flow>();
    }
}
