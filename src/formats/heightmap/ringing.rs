//! Undoing the noise of lossy compression where water would show it.
//!
//! JPEG and lossy WebP add ripples that are strongest beside sharp changes of shade. Left in, they
//! would be hundreds of pits on the land and a fringe of islets in a flat sea. Shades stay whole
//! numbers, so the result is like the same picture saved without loss.

use crate::grid::{Cell, Raster, Size, clearance};

/// The side of the blocks in which the codecs work, in pixels.
const BLOCK: usize = 8;
/// The noise in smooth parts of a picture, in shades. This and the limits below cover what JPEG and
/// WebP were measured to do to painted islands and to real land at a quality of 30 and more.
const BASE_NOISE: f32 = 3.0;
/// The depth of a false pit, as a share of the contrast around it.
const PIT_SHARE: f32 = 0.35;
/// The height or depth of a ripple in the sea, as a share of the contrast around it.
const RIPPLE_SHARE: f32 = 0.6;
/// The most noise beside the sharpest edge, in shades.
const MAX_NOISE: f32 = 56.0;
/// Whole blocks of the sea beside a coast are lifted, by up to this share of the contrast there.
const DRIFT_SHARE: f32 = 0.15;
/// The most that they are lifted, in shades.
const MAX_DRIFT: f32 = 3.0;
/// The crest of a ripple is no further than this from a trough, in pixels.
const RIPPLE_RADIUS: f32 = 3.0;
/// A shade is a surround if it lies dead level along this share of the picture's edge.
const SURROUND_SHARE: f32 = 0.1;

/// Levels a flat surround, and fills the hollows that are no deeper than the noise. The values are
/// whole shades from 0 to 255, or NaN.
pub fn remove(shades: &mut Raster<f32>) {
    let contrast = Contrast::of(shades);
    if let Some(level) = surround_level(shades) {
        level_surround(shades, level, &contrast);
    }
    let filled = fill_depressions(shades);
    let mut is_hollow = Raster::from_fn(shades.size(), |x, y| filled[(x, y)] > shades[(x, y)]);
    for start in shades.size().cells() {
        let hollow = take_region(&mut is_hollow, [start]);
        if hollow.iter().all(|&cell| filled[cell] - shades[cell] <= contrast.noise(cell, PIT_SHARE))
        {
            hollow.iter().for_each(|&cell| shades[cell] = filled[cell]);
        }
    }
}

/// For each block, the range of the shades in it and in the blocks around it.
struct Contrast {
    size: Size,
    blocks_across: usize,
    ranges: Vec<f32>,
}

impl Contrast {
    fn of(shades: &Raster<f32>) -> Self {
        let size = shades.size();
        let blocks_across = size.width().div_ceil(BLOCK);
        let around = |block: usize, end: usize| {
            block.saturating_sub(1) * BLOCK..((block + 2) * BLOCK).min(end)
        };
        let range = |block: usize| {
            let rows = around(block / blocks_across, size.height());
            let values =
                rows.flat_map(|y| &shades.row(y)[around(block % blocks_across, size.width())]);
            let (low, high) =
                values.fold((255.0, 0.0), |(low, high), &shade| (shade.min(low), shade.max(high)));
            high - low
        };
        let ranges = (0..blocks_across * size.height().div_ceil(BLOCK)).map(range).collect();
        Self { size, blocks_across, ranges }
    }

    fn at(&self, x: usize, y: usize) -> f32 {
        self.ranges[y / BLOCK * self.blocks_across + x / BLOCK]
    }

    /// The most that compression may have moved a cell's shade.
    fn noise(&self, cell: Cell, share: f32) -> f32 {
        let (x, y) = self.size.xy(cell);
        (BASE_NOISE + share * self.at(x, y)).min(MAX_NOISE)
    }
}

fn edge_cells(size: Size) -> impl Iterator<Item = Cell> {
    size.cells().filter(move |&cell| size.is_edge(cell))
}

/// The shade that lies dead level along much of the edge, if one does.
fn surround_level(shades: &Raster<f32>) -> Option<f32> {
    let size = shades.size();
    let mut counts = [0_usize; 256];
    for cell in edge_cells(size) {
        let mut block = size.square_around(size.centre(cell), BLOCK as f32 / 2.0);
        if block.all(|other| shades[other] == shades[cell]) {
            counts[shades[cell] as usize] += 1;
        }
    }
    let (level, &count) = counts.iter().enumerate().max_by_key(|&(_, count)| count)?;
    let edge_length = 2 * (size.width() + size.height());
    (count as f32 >= SURROUND_SHARE * edge_length as f32).then_some(level as f32)
}

/// Sets the surround, with its ripples and the islets that they make, to its one level.
///
/// Ripples swing to both sides of the level, but a coast only rises. So the surround is what lies
/// at or just under the level, closed over the narrow crests in between.
fn level_surround(shades: &mut Raster<f32>, level: f32, contrast: &Contrast) {
    let size = shades.size();
    let is_noise = Raster::from_fn(size, |x, y| {
        (shades[(x, y)] - level).abs() <= contrast.noise(size.cell(x, y), RIPPLE_SHARE)
    });
    let is_above = Raster::from_fn(size, |x, y| {
        let drift = (DRIFT_SHARE * contrast.at(x, y)).min(MAX_DRIFT);
        !is_noise[(x, y)] || shades[(x, y)] > level + drift
    });
    let is_near_trough = clearance(&is_above).map(|distance| distance <= RIPPLE_RADIUS);
    let to_land = clearance(&is_near_trough);
    let mut is_sea =
        Raster::from_fn(size, |x, y| is_noise[(x, y)] && to_land[(x, y)] > RIPPLE_RADIUS);

    let mut is_land = Raster::filled(size, true);
    for cell in take_region(&mut is_sea, edge_cells(size).filter(|&cell| shades[cell] == level)) {
        (shades[cell], is_land[cell]) = (level, false);
    }
    for start in size.cells() {
        let island = take_region(&mut is_land, [start]);
        // A real islet stands out by more than a share of the contrast that it makes itself.
        if island.len() <= 4 * BLOCK * BLOCK && island.iter().all(|&cell| is_noise[cell]) {
            island.iter().for_each(|&cell| shades[cell] = level);
        }
    }
}

/// Clears the marked cells that are joined to any marked seed, and returns them.
fn take_region(marked: &mut Raster<bool>, seeds: impl IntoIterator<Item = Cell>) -> Vec<Cell> {
    let size = marked.size();
    let mut region: Vec<_> =
        seeds.into_iter().filter(|&cell| std::mem::take(&mut marked[cell])).collect();
    let mut done = 0;
    while let Some(&cell) = region.get(done) {
        let neighbours = size.neighbours(cell).map(|(_, neighbour)| neighbour);
        region.extend(neighbours.filter(|&neighbour| std::mem::take(&mut marked[neighbour])));
        done += 1;
    }
    region
}

/// Raises every closed depression to its spill level, by Priority-Flood with a queue for each shade
/// (Barnes, Lehman and Mulla 2014). Water leaves at the edge and into no-data.
fn fill_depressions(shades: &Raster<f32>) -> Raster<f32> {
    let size = shades.size();
    let mut filled = shades.clone();
    let mut is_queued =
        Raster::from_fn(size, |x, y| size.is_edge_at(x, y) || shades[(x, y)].is_nan());
    let mut queues = vec![Vec::new(); 256];
    for cell in size.cells().filter(|&cell| is_queued[cell]) {
        // NaN is cast to 0, so no-data is the lowest outlet.
        queues[shades[cell] as usize].push(cell);
    }
    for level in 0..queues.len() {
        while let Some(cell) = queues[level].pop() {
            for (_, neighbour) in size.neighbours(cell) {
                if !std::mem::replace(&mut is_queued[neighbour], true) {
                    filled[neighbour] = shades[neighbour].max(level as f32);
                    queues[filled[neighbour] as usize].push(neighbour);
                }
            }
        }
    }
    filled
}
