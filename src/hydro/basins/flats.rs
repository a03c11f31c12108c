//! Drainage across level ground, with no height changed.
//!
//! A flat drains toward its exits and away from the higher ground around it, so that water gathers
//! along its middle (Barnes, Lehman and Mulla 2014).

use std::{cmp::Reverse, collections::BinaryHeap, f32::consts::SQRT_2};

use crate::{
    grid::{Cell, Direction, Raster, noise::ValueNoise, parallel},
    hydro::{Land, land::CellKind},
    seed::Seed,
};

/// Weights of a rise across a corner and across a side. Their ratio is about 1/√2, as for a slope.
const DIAGONAL_WEIGHT: i64 = 5;
const SIDE_WEIGHT: i64 = 7;

/// Gives a receiver to the cells that have no lower neighbour, and returns the pits: one cell of
/// each flat that has no exit, in the order of the grid.
pub(crate) fn drain_flats(land: &Land, receiver: &mut Raster<Option<Direction>>) -> Vec<Cell> {
    let bands = 0..land.size().height().div_ceil(BAND_ROWS);
    let bands: Vec<_> = parallel::map(bands, |band| FlatCells::in_band(land, receiver, band));
    drain(land, &bands, receiver)
}

/// The same among some cells, which are in the order of the grid and hold only whole flats.
pub(super) fn drain_flats_among(
    land: &Land,
    cells: &[Cell],
    receiver: &mut Raster<Option<Direction>>,
) -> Vec<Cell> {
    let mut level = FlatCells::default();
    for &cell in cells.iter().filter(|&&cell| is_level(land, receiver, cell)) {
        level.add(land, receiver, cell);
    }
    drain(land, &[level], receiver)
}

#[inline(always)]
fn is_level(land: &Land, receiver: &Raster<Option<Direction>>, cell: Cell) -> bool {
    receiver[cell].is_none() & land.kind[cell].drains()
}

fn drain(land: &Land, bands: &[FlatCells], receiver: &mut Raster<Option<Direction>>) -> Vec<Cell> {
    let mut pits: Vec<_> = bands.iter().flat_map(|band| &band.lone_pits).copied().collect();

    let flats = Flats::gather(land, receiver, bands.iter().flat_map(|band| &band.inner));
    let drained: Vec<_> = parallel::map(0..flats.ends.len(), |number| flats.get(number).drain());
    let mut cells = flats.cells.iter();
    for (receivers, pit) in drained {
        receivers
            .into_iter()
            .zip(&mut cells)
            .for_each(|(direction, &cell)| receiver[cell] = direction);
        pits.extend(pit);
    }
    for &(cell, direction) in bands.iter().flat_map(|band| &band.beside_exit) {
        receiver[cell] = Some(direction);
    }
    pits.sort();
    pits
}

/// The rows in one parallel task.
const BAND_ROWS: usize = 32;

/// The cells of some rows that have no lower neighbour. Only the inner ones need a search.
#[derive(Default)]
struct FlatCells {
    /// Those with only higher neighbours.
    lone_pits: Vec<Cell>,
    /// Those beside a cell as high that has a receiver, and its direction.
    beside_exit: Vec<(Cell, Direction)>,
    inner: Vec<Cell>,
}

impl FlatCells {
    fn in_band(land: &Land, receiver: &Raster<Option<Direction>>, band: usize) -> Self {
        let (size, mut level) = (land.size(), Self::default());
        let mut marks = vec![0; size.width().next_multiple_of(8)];
        for y in band * BAND_ROWS..((band + 1) * BAND_ROWS).min(size.height()) {
            for (mark, (direction, kind)) in
                marks.iter_mut().zip(receiver.row(y).iter().zip(land.kind.row(y)))
            {
                *mark = u8::from(direction.is_none() & kind.drains());
            }
            // Few cells are marked, so eight are passed over at a time.
            let eights = marks.as_chunks().0.iter().map(|&eight| u64::from_le_bytes(eight));
            let columns = eights
                .enumerate()
                .flat_map(|(eight, marks)| set_bits(marks).map(move |bit| 8 * eight + bit / 8));
            columns.for_each(|x| level.add(land, receiver, size.cell(x, y)));
        }
        level
    }

    #[inline]
    fn add(&mut self, land: &Land, receiver: &Raster<Option<Direction>>, cell: Cell) {
        let beside = |direction| land.size().step(cell, direction);
        let here_m = land.height_m[cell];
        if codes_where(|direction| land.height_m[beside(direction)] > here_m) == u8::MAX {
            return self.lone_pits.push(cell);
        }
        let exits = codes_where(|direction| {
            (land.height_m[beside(direction)] == here_m)
                & !is_level(land, receiver, beside(direction))
        });
        match first_side_or_corner(exits) {
            Some(direction) => self.beside_exit.push((cell, direction)),
            None => self.inner.push(cell),
        }
    }
}

/// The connected flats that have inner cells.
struct Flats<'a> {
    land: &'a Land<'a>,
    /// One more than a cell's position in its flat; 0 if it is in none.
    slot: Raster<u32>,
    /// Flat after flat.
    cells: Vec<Cell>,
    /// By cell: the D8 codes of its neighbours in the flat, as bits.
    joins: Vec<u8>,
    ends: Vec<usize>,
}

impl<'a> Flats<'a> {
    fn gather<'b>(
        land: &'a Land,
        receiver: &Raster<Option<Direction>>,
        starts: impl Iterator<Item = &'b Cell>,
    ) -> Self {
        let size = land.size();
        let (mut slot, mut cells, mut joins, mut ends) =
            (Raster::filled(size, 0), Vec::new(), Vec::new(), Vec::new());
        for &start in starts {
            if slot[start] != 0 {
                continue;
            }
            let first = cells.len();
            cells.push(start);
            slot[start] = 1;
            while let Some(&cell) = cells.get(joins.len()) {
                // Two neighbours that both have no lower neighbour are equally high.
                let codes =
                    codes_where(|direction| is_level(land, receiver, size.step(cell, direction)));
                joins.push(codes);
                for other in directions(codes).map(|direction| size.step(cell, direction)) {
                    if slot[other] == 0 {
                        cells.push(other);
                        slot[other] = (cells.len() - first) as u32;
                    }
                }
            }
            ends.push(cells.len());
        }
        Self { land, slot, cells, joins, ends }
    }

    fn get(&self, number: usize) -> Flat<'_> {
        let own = number.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[number];
        Flat {
            land: self.land,
            slot: &self.slot,
            cells: &self.cells[own.clone()],
            joins: &self.joins[own],
        }
    }
}

#[inline(always)]
fn codes_where(holds: impl Fn(Direction) -> bool) -> u8 {
    (0..8)
        .fold(0, |codes, direction| codes | u8::from(holds(Direction::ALL[direction])) << direction)
}

#[inline(always)]
fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = std::num::NonZero::new(bits)?.trailing_zeros();
        bits &= bits - 1;
        Some(lowest as usize)
    })
}

#[inline(always)]
fn directions(codes: u8) -> impl Iterator<Item = Direction> {
    set_bits(codes.into()).map(|bit| Direction::ALL[bit % 8])
}

#[inline(always)]
fn first_side_or_corner(codes: u8) -> Option<Direction> {
    let sides = codes & codes_where(|direction| !direction.is_diagonal());
    directions(if sides == 0 { codes } else { sides }).next()
}

/// How much harder it is to cross a terrace at the foot of the next one up.
const RISER_COST: f32 = 3.0;

/// The cost of crossing a cell of a terrace. It varies by a factor of about ten, at all scales up
/// to 16 cells.
fn roughness(seed: Seed, x: usize, y: usize) -> f32 {
    let octave = |level: usize| {
        let [column, row] = [x + 3 * level, y + 5 * level].map(|at| (at >> level) as i64);
        0.5 + 2.0 * ValueNoise(seed.nth(level as u64)).node(column, row)
    };
    (0..5).map(octave).product()
}

const UNREACHED: i32 = i32::MAX;

/// One of the [`Flats`].
struct Flat<'a> {
    land: &'a Land<'a>,
    slot: &'a Raster<u32>,
    cells: &'a [Cell],
    joins: &'a [u8],
}

impl Flat<'_> {
    /// The positions of a cell's neighbours in the flat, and their directions.
    #[inline]
    fn neighbours(&self, at: usize) -> impl Iterator<Item = (Direction, usize)> {
        let (size, cell) = (self.land.size(), self.cells[at]);
        directions(self.joins[at])
            .map(move |direction| (direction, self.slot[size.step(cell, direction)] as usize - 1))
    }

    /// The steps from each cell to the nearest of those that `is_source` picks by position.
    fn distances(&self, is_source: &dyn Fn(usize) -> bool) -> Vec<i32> {
        let count = self.cells.len();
        let (mut distance, mut queue) = (vec![UNREACHED; count], Vec::with_capacity(count));
        queue.extend((0..count).filter(|&at| is_source(at)));
        queue.iter().for_each(|&at| distance[at] = 0);
        let mut next = 0;
        while let Some(&at) = queue.get(next).filter(|_| queue.len() < count) {
            next += 1;
            for (_, other) in self.neighbours(at) {
                if distance[other] == UNREACHED {
                    distance[other] = distance[at] + 1;
                    queue.push(other);
                }
            }
        }
        distance
    }

    /// Leads each cell of a terrace to an exit by the least-cost path over rough ground, which
    /// costs less away from the next terrace up. Such paths wind, and join as the branches of a
    /// stream do.
    fn wind_to_exits(
        &self,
        seed: Seed,
        to_exit: &[i32],
        from_higher: &[i32],
        receivers: &mut [Option<Direction>],
    ) {
        let size = self.land.size();
        let cell_cost = |at: usize| {
            let (x, y) = size.xy(self.cells[at]);
            roughness(seed, x, y) * (1.0 + RISER_COST / (1.0 + from_higher[at] as f32))
        };
        let cell_costs: Vec<_> = (0..self.cells.len()).map(cell_cost).collect();
        let mut costs: Vec<_> = (to_exit.iter().zip(&cell_costs))
            .map(|(&steps, &cell_cost)| if steps == 0 { cell_cost } else { f32::INFINITY })
            .collect();
        let entry = |at: usize, cost: f32| Reverse(u64::from(cost.to_bits()) << 32 | at as u64);
        let exits = (0..self.cells.len()).filter(|&at| to_exit[at] == 0);
        let mut queue: BinaryHeap<_> = exits.map(|at| entry(at, costs[at])).collect();
        while let Some(Reverse(popped)) = queue.pop() {
            let at = popped as u32 as usize;
            // A cell is entered once, from its cheapest neighbour, whichever way that lies.
            for (direction, other) in self.neighbours(at) {
                if costs[other] == f32::INFINITY {
                    costs[other] = costs[at]
                        + cell_costs[other] * if direction.is_diagonal() { SQRT_2 } else { 1.0 };
                    receivers[other] = Some(direction.opposite());
                    queue.push(entry(other, costs[other]));
                }
            }
        }
    }

    /// The receiver of each cell, and the flat's pit if it has no exit.
    fn drain(&self) -> (Vec<Option<Direction>>, Option<Cell>) {
        let (height_m, size, positions) =
            (&self.land.height_m, self.land.size(), 0..self.cells.len());
        let level_m = height_m[self.cells[0]];
        let beside_m = |at: usize, direction| height_m[size.step(self.cells[at], direction)];
        let exit = |at| {
            let exits =
                codes_where(|direction| beside_m(at, direction) == level_m) & !self.joins[at];
            first_side_or_corner(exits)
        };
        let mut receivers: Vec<_> = positions.clone().map(exit).collect();

        let from_higher =
            self.distances(&|at| codes_where(|direction| beside_m(at, direction) > level_m) != 0);
        let is_beside_no_data =
            |at: usize| self.land.kind[self.cells[at]] == CellKind::BesideNoData;
        let mut pit = None;
        let to_exit = if receivers.iter().any(Option::is_some) {
            self.distances(&|at| receivers[at].is_some())
        } else if positions.clone().any(is_beside_no_data) {
            self.distances(&is_beside_no_data)
        } else {
            pit = positions.clone().max_by_key(|&at| from_higher[at]);
            self.distances(&|at| Some(at) == pit)
        };

        let is_terrace = self.land.kind[self.cells[0]] != CellKind::Lake && pit.is_none();
        if let Some(seed) = self.land.terrace_seed.filter(|_| is_terrace) {
            self.wind_to_exits(seed, &to_exit, &from_higher, &mut receivers);
            return (receivers, None);
        }

        // The pull of the exit counts double, so every cell has a neighbour of lower rank.
        let rank = |at: usize| 2 * i64::from(to_exit[at]) - i64::from(from_higher[at]);
        for at in positions.filter(|&at| to_exit[at] > 0) {
            // The least rise for the distance, and of equals a side before a corner.
            let order = |(direction, other): (Direction, usize)| {
                let rise = (rank(other) - rank(at))
                    * if direction.is_diagonal() { DIAGONAL_WEIGHT } else { SIDE_WEIGHT };
                rise << 4 | i64::from(direction.is_diagonal()) << 3 | direction.index() as i64
            };
            receivers[at] = self
                .neighbours(at)
                .map(order)
                .min()
                .map(|order| Direction::ALL[(order & 7) as usize]);
        }
        (receivers, pit.map(|at| self.cells[at]))
    }
}
