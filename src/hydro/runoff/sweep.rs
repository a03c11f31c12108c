//! Accumulates flow downstream, in parallel and with no sorting.
//!
//! A cell passes its water on once all its donors have. Each band of rows does what it can alone,
//! and posts what crosses its border to the next band, until no more is posted. Flows are integers,
//! so the number of bands changes nothing.

use std::ops::AddAssign;

use crate::grid::{Cell, Direction, Raster, Size, parallel};

/// The cells that are passed on together. None waits on another, so the processor overlaps them.
pub(super) const BATCH: usize = 32;
/// The cells that are searched at a time for more to pass on.
const SCAN: usize = 256;
/// Water that crosses a border comes late, to cells that have left the cache. So bands are tall.
const FEWEST_ROWS: usize = 32;
/// More than one, so that a thread with an easy band can take another.
const BANDS_PER_THREAD: usize = 2;

/// The `split` of cells that have one receiver, and send everything there.
#[inline]
pub(crate) fn single_receiver<T: Copy>(_: &[Cell], flows: &mut [T], amounts: &mut [[T; 8]]) {
    amounts.iter_mut().zip(flows).for_each(|(amounts, flow)| *amounts = [*flow; 8]);
}

/// Cells in an order that has each after its donors: round by round, and in a round band by band.
/// The bands of one round do not depend on each other.
#[derive(Default)]
pub(crate) struct Order {
    /// The number of cells in each band but the last.
    pub band_cells: usize,
    pub rounds: Vec<Vec<Vec<Cell>>>,
}

/// Adds to each cell of `flow` all that reaches it. On request, notes the order of the cells.
///
/// `receiver_mask` holds the D8 codes of each cell's receivers as bits. They form no loop, and
/// cells on the edge have none. `split` is given some cells and their whole flows, and sets what
/// each sends to each of its receivers.
pub(crate) fn accumulate<T: Copy + Default + Send + Sync + AddAssign>(
    receiver_mask: &Raster<u8>,
    flow: &mut Raster<T>,
    split: impl Fn(&[Cell], &mut [T], &mut [[T; 8]]) + Sync,
    mut order: Option<&mut Order>,
) {
    let size = receiver_mask.size();
    let rows = size.height().div_ceil(BANDS_PER_THREAD * rayon::current_num_threads());
    let band_cells = rows.max(FEWEST_ROWS) * size.width();
    let mut waiting = count_donors(receiver_mask);
    let mut bands: Vec<_> = (flow.values_mut().chunks_mut(band_cells))
        .zip(waiting.values_mut().chunks_mut(band_cells))
        .zip(receiver_mask.values().chunks(band_cells))
        .enumerate()
        .map(|(band, ((flow, waiting), receiver_mask))| Band {
            size,
            first: band * band_cells,
            receiver_mask,
            done: order.is_some().then(|| Vec::with_capacity(flow.len())),
            flow,
            waiting,
            scanned: 0,
            ready: Stack::default(),
            outbox: Vec::new(),
        })
        .collect();

    loop {
        let mut busy: Vec<_> = bands.iter_mut().filter(|band| band.has_work()).collect();
        if busy.is_empty() {
            return;
        }
        parallel::for_each(&mut busy, |band| band.run(&split));
        if let Some(order) = &mut order {
            let done = busy.iter_mut().filter_map(|band| band.done.replace(Vec::new()));
            order.rounds.push(done.filter(|cells| !cells.is_empty()).collect());
            order.band_cells = band_cells;
        }
        let posted: Vec<_> = busy.iter_mut().flat_map(|band| band.outbox.drain(..)).collect();
        for (cell, amount) in posted {
            let band = &mut bands[cell.index() / band_cells];
            let at = cell.index() - band.first;
            band.flow[at] += amount;
            band.waiting[at] -= 1;
            band.ready.extend_if([(at as u32, band.waiting[at] == 0)].into_iter());
        }
    }
}

fn count_donors(receiver_mask: &Raster<u8>) -> Raster<u8> {
    let size = receiver_mask.size();
    let mut donors = Raster::filled(size, 0);
    donors.update_rows(&|y, donors| {
        // A cell that has no receiver is never ready.
        donors
            .iter_mut()
            .zip(receiver_mask.row(y))
            .for_each(|(count, &codes)| *count = u8::from(codes == 0));
        for direction in Direction::ALL {
            let (dx, dy) = direction.offset();
            let from_y = y.wrapping_add_signed(-dy as isize);
            if from_y < size.height() {
                let from = &receiver_mask.row(from_y)[usize::from(dx < 0)..];
                for (count, codes) in donors[usize::from(dx > 0)..].iter_mut().zip(from) {
                    *count = u8::wrapping_add(*count, u8::from(codes & direction.code() != 0));
                }
                if size.wraps() && dx != 0 {
                    let (x, across) =
                        if dx > 0 { (0, size.width() - 1) } else { (size.width() - 1, 0) };
                    donors[x] += u8::from(receiver_mask[(across, from_y)] & direction.code() != 0);
                }
            }
        }
    });
    donors
}

/// By mask of D8 codes: the indices of their directions, and how many there are.
static DIRECTIONS_OF_MASK: [([u8; 8], u8); 256] = {
    let mut table = [([0; 8], 0); 256];
    let mut entry = 0;
    while entry < 256 * 8 {
        let (codes, direction) = (entry / 8, entry % 8);
        if codes & 1 << direction != 0 {
            table[codes].0[table[codes].1 as usize] = direction as u8;
            table[codes].1 += 1;
        }
        entry += 1;
    }
    table
};

/// Whole rows of the grid. Positions count from the band's first cell.
struct Band<'a, T> {
    size: Size,
    first: usize,
    receiver_mask: &'a [u8],
    flow: &'a mut [T],
    /// How many donors each cell still waits for.
    waiting: &'a mut [u8],
    /// Cells from here on are left for the scan to find, which keeps to the order of memory.
    scanned: usize,
    ready: Stack,
    outbox: Vec<(Cell, T)>,
    done: Option<Vec<Cell>>,
}

impl<T: Copy + Default + AddAssign> Band<'_, T> {
    fn has_work(&self) -> bool {
        self.ready.len > 0 || self.scanned < self.flow.len()
    }

    /// Passes on all that it can. No branch here depends on the land, as each would be
    /// unpredictable.
    fn run(&mut self, split: &impl Fn(&[Cell], &mut [T], &mut [[T; 8]])) {
        let (mut cells, mut flows) = ([Cell::new(0); BATCH], [T::default(); BATCH]);
        let mut amounts = [[T::default(); 8]; BATCH];
        // Each is eight times a place in the batch, plus a direction.
        let mut transfers = [0_u8; 8 * BATCH + 8];
        let mut reached = [(0, false); 8 * BATCH];
        let (size, strides) = (self.size, self.size.strides());
        while self.has_work() {
            while self.ready.len < BATCH && self.scanned < self.flow.len() {
                let next = self.scanned..(self.scanned + SCAN).min(self.flow.len());
                self.scanned = next.end;
                let waiting = next.clone().zip(&self.waiting[next]);
                self.ready.extend_if(waiting.map(|(at, &donors)| (at as u32, donors == 0)));
            }

            let batch = self.ready.pop_up_to(BATCH);
            let (taken, mut count) = (batch.len(), 0);
            for (place, &at) in batch.iter().enumerate() {
                (cells[place], flows[place]) =
                    (Cell::new(self.first + at as usize), self.flow[at as usize]);
                let (directions, more) =
                    DIRECTIONS_OF_MASK[usize::from(self.receiver_mask[at as usize])];
                let places = u64::from_ne_bytes([8 * place as u8; 8]);
                transfers[count..][..8]
                    .copy_from_slice(&(u64::from_ne_bytes(directions) | places).to_ne_bytes());
                count += usize::from(more);
            }
            split(&cells[..taken], &mut flows[..taken], &mut amounts[..taken]);
            if let Some(done) = &mut self.done {
                done.extend_from_slice(&cells[..taken]);
            }

            let (flow, first, scanned) = (&mut *self.flow, self.first, self.scanned);
            let waiting = &mut self.waiting[..flow.len()];
            for (&transfer, reached) in transfers[..count].iter().zip(&mut reached) {
                let (place, direction) = (usize::from(transfer / 8), usize::from(transfer % 8));
                let to = if size.wraps() {
                    size.step(cells[place], Direction::ALL[direction]).index()
                } else {
                    cells[place].index().wrapping_add_signed(strides[direction])
                };
                let at = to.wrapping_sub(first);
                *reached = if at < flow.len() {
                    flow[at] += amounts[place][direction];
                    waiting[at] -= 1;
                    (at as u32, (waiting[at] == 0) & (at < scanned))
                } else {
                    self.outbox.push((Cell::new(to), amounts[place][direction]));
                    (0, false)
                };
            }
            self.ready.extend_if(reached[..count].iter().copied());
        }
    }
}

/// A stack whose conditional push has no branch to mispredict.
#[derive(Default)]
struct Stack {
    slots: Vec<u32>,
    len: usize,
}

impl Stack {
    #[inline]
    fn extend_if(&mut self, offers: impl ExactSizeIterator<Item = (u32, bool)>) {
        if self.slots.len() < self.len + offers.len() {
            self.slots.resize(self.len + offers.len(), 0);
        }
        let (slots, mut len) = (&mut self.slots[..], self.len);
        for (value, is_taken) in offers {
            slots[len] = value;
            len += usize::from(is_taken);
        }
        self.len = len;
    }

    #[inline]
    fn pop_up_to(&mut self, most: usize) -> &[u32] {
        let end = self.len;
        self.len = end.saturating_sub(most);
        &self.slots[self.len..end]
    }
}
