//! Single-receiver drainage with every pit routed over its pass, for erosion to work on.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::{
    Land,
    basins::{Basins, descent::Descent, open_passes},
    land::{CellKind, WALL_M},
    runoff::sweep::{self, Order},
};
use crate::{
    grid::{Cell, Direction, Frame, Raster, parallel},
    seed::Seed,
};

/// A tree that leads every cell to an outlet.
pub(crate) struct Drainage {
    /// Outlets and the cells of the edge have none.
    pub receiver: Raster<Option<Direction>>,
    /// The number of cells that drain through each cell, itself included.
    pub cells: Raster<u32>,
    order: Order,
}

impl Drainage {
    /// Routes water to the outlets. The rest of the edge is a wall, as if the land went on.
    ///
    /// Each slope is weighted by a random factor before the steepest is taken, which keeps rivers
    /// from following the grid's eight directions.
    pub fn route(
        frame: &Frame,
        height_m: &Raster<f32>,
        is_outlet: &Raster<bool>,
        jitter: Seed,
    ) -> Self {
        Self::route_part(frame, height_m, is_outlet, jitter, [0, 0])
    }

    /// The same on a part of a larger grid, whose first column and row are `corner`. Parts that
    /// overlap weight their slopes alike.
    pub fn route_part(
        frame: &Frame,
        height_m: &Raster<f32>,
        is_outlet: &Raster<bool>,
        jitter: Seed,
        corner: [i32; 2],
    ) -> Self {
        let size = frame.size();
        let mut kind = Raster::filled(size, CellKind::Inland);
        kind.update_rows(&|y, row| {
            let edges = [0, row.len() - 1];
            if size.is_edge_at(1, y) {
                row.fill(CellKind::Wall);
            }
            edges.into_iter().filter(|_| !size.wraps()).for_each(|x| row[x] = CellKind::Wall);
            for (kind, &is_outlet) in row.iter_mut().zip(is_outlet.row(y)) {
                *kind = if is_outlet { CellKind::Sea } else { *kind };
            }
        });
        let walled =
            kind.zip_map(height_m, |kind, m| if kind == CellKind::Wall { WALL_M } else { m + 0.0 });
        let land = Land::from_kinds(frame, height_m, f32::MIN, walled, kind);
        let jitter = Jitter::new(jitter);
        let descent = Descent::weighted(&land, &land.height_m, &|x, y, direction, weights| {
            let on_whole = |at: usize, corner: i32| corner.wrapping_add(at as i32) as u32;
            jitter.weigh(on_whole(x, corner[0]), on_whole(y, corner[1]), direction, weights);
        });
        let Basins { mut receiver, hierarchy, pit, .. } =
            Basins::from_receivers(&land, descent.steepest);
        let (mut exits, mut stack) = (vec![None; pit.len()], Vec::new());
        for &id in &hierarchy.outermost {
            hierarchy.drain(id, hierarchy[id].spill, &mut stack, |_, pass| {
                exits[pass.out_of.index()] = Some((pass.from, pass.direction));
            });
        }
        open_passes(&land, &mut receiver, &exits);
        drop((land, hierarchy, exits));

        let (mut cells, mut order) = (Raster::from_fn(size, |_, _| 1), Order::default());
        let receiver_mask = receiver.map(|direction| direction.map_or(0, Direction::code));
        sweep::accumulate(&receiver_mask, &mut cells, sweep::single_receiver, Some(&mut order));
        Self { receiver, cells, order }
    }

    /// The cell that a cell drains to.
    #[inline]
    pub fn downstream(&self, cell: Cell) -> Option<Cell> {
        Some(self.receiver.size().step(cell, self.receiver[cell]?))
    }

    /// The index of a cell's neighbour. Only a grid that wraps pays for the seam.
    #[inline]
    fn stepper(&self) -> impl Fn(Cell, Direction) -> usize + Sync + use<> {
        let (size, strides) = (self.receiver.size(), self.receiver.size().strides());
        move |cell, direction| match size.wraps() {
            true => size.step(cell, direction).index(),
            false => cell.index().wrapping_add_signed(strides[direction.index()]),
        }
    }

    /// Combines each cell's value into its receiver's, from the sources down. The order varies with
    /// the thread count, so it must not matter to `combine`.
    pub fn descend<T: Copy + Send>(
        &self,
        field: &mut Raster<T>,
        combine: impl Fn(T, T) -> T + Sync,
    ) {
        self.carry(field, |_, _, value| *value, combine);
    }

    /// The same, where `pass_on` says what leaves a cell in a direction once all has arrived there.
    /// It may change what stays, and is not asked about a cell that has no receiver.
    pub fn carry<T: Copy + Send>(
        &self,
        field: &mut Raster<T>,
        pass_on: impl Fn(Cell, Direction, &mut T) -> T + Sync,
        combine: impl Fn(T, T) -> T + Sync,
    ) {
        let (step, band_cells) = (self.stepper(), self.order.band_cells);
        let within_band = |(cells, first, values): (&Vec<Cell>, usize, &mut [T])| {
            let mut leaving = Vec::new();
            for &cell in cells {
                let Some(direction) = self.receiver[cell] else { continue };
                let (amount, below) = (
                    pass_on(cell, direction, &mut values[cell.index() - first]),
                    step(cell, direction),
                );
                match values.get_mut(below.wrapping_sub(first)) {
                    Some(value) => *value = combine(*value, amount),
                    None => leaving.push((Cell::new(below), amount)),
                }
            }
            leaving
        };
        for round in &self.order.rounds {
            let mut bands = field.values_mut().chunks_mut(band_cells).enumerate();
            let busy = round.iter().filter_map(|cells| {
                let (band, values) =
                    bands.find(|&(band, _)| band == cells[0].index() / band_cells)?;
                Some((cells, band * band_cells, values))
            });
            for (cell, amount) in parallel::map_owned(busy, within_band).into_iter().flatten() {
                field[cell] = combine(field[cell], amount);
            }
        }
    }

    /// Builds a field upward from the cells that have no receiver, which keep their values. Each other
    /// cell's value follows from its flow direction, its own value so far, and its receiver's new
    /// one.
    pub fn climb(
        &self,
        field: Raster<f32>,
        from_below: impl Fn(Cell, Direction, f32, f32) -> f32 + Sync,
    ) -> Raster<f32> {
        let (size, step) = (field.size(), self.stepper());
        // Atomics only let the bands share the raster: no band reads what another is writing.
        let bits = field.into_values().into_iter().map(|value| AtomicU32::new(value.to_bits()));
        let bits: Vec<_> = bits.collect();
        for round in self.order.rounds.iter().rev() {
            parallel::for_each(round, |band| {
                for &cell in band.iter().rev() {
                    let Some(direction) = self.receiver[cell] else { continue };
                    let below = step(cell, direction);
                    let [own, below] =
                        [cell.index(), below].map(|at| f32::from_bits(bits[at].load(Relaxed)));
                    bits[cell.index()]
                        .store(from_below(cell, direction, own, below).to_bits(), Relaxed);
                }
            });
        }
        let values = bits.into_iter().map(|bits| f32::from_bits(bits.into_inner()));
        Raster::from_vec(size, values.collect())
    }
}

/// Random weights for slopes. Each row and direction reads one table from its own random place.
struct Jitter {
    table: Vec<f32>,
    places: Seed,
}

impl Jitter {
    const PERIOD: usize = 2048;
    /// The table is read this many weights at a time.
    const RUN: usize = 8;
    /// Weights run from this to one more than this.
    const FLOOR: f32 = 0.6;

    fn new(seed: Seed) -> Self {
        let table = (0..Self::PERIOD + Self::RUN).map(|n| Self::FLOOR + seed.nth(n as u64).unit());
        Self { table: table.collect(), places: seed.derive("places") }
    }

    fn weigh(&self, x: u32, y: u32, direction: Direction, mut weights: &mut [f32]) {
        let place = self.places.nth(u64::from(y) * 8 + direction.index() as u64).0 as u32 as usize;
        let mut from = (place % Self::PERIOD + x as usize % Self::PERIOD) % Self::PERIOD;
        while !weights.is_empty() {
            let count = (Self::PERIOD - from).next_multiple_of(Self::RUN).min(weights.len());
            weights[..count].copy_from_slice(&self.table[from..][..count]);
            (weights, from) = (&mut weights[count..], (from + count) % Self::PERIOD);
        }
    }
}
