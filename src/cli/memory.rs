//! Refuses work that would not fit in memory, before any of it is done.
//!
//! The figures are rounded up from real peaks, and `.ci/run memory` holds them to those.

use std::sync::LazyLock;

use anyhow::{Result, bail};
use sysinfo::System;

use crate::{area::builder::Recipe, formats::output::Mark, grid::Size, world::search};

const BYTES_PER_CELL_MADE: u64 = 72;
/// A watch keeps the terrain, the climate and the water of its last world.
const BYTES_PER_CELL_WATCHED: u64 = BYTES_PER_CELL_MADE + 50;
const BYTES_PER_CELL_ZOOMED: u64 = 84;
const BYTES_PER_CELL_READ: u64 = 66;
const BYTES_BESIDES: u64 = 80 << 20;

/// What was free before any work, so that each estimate can be of all that the command holds.
static AVAILABLE_BYTES: LazyLock<Option<u64>> = LazyLock::new(available_bytes);

/// What is done with a world that has been read.
pub enum Work<'a> {
    /// A map of this width and height.
    Map((u32, u32), Mark),
    Animation((u32, u32)),
    Perspective((u32, u32)),
    /// Cutting an area, with this many copies of it at once.
    Area(&'a Recipe, u64),
    /// An export that takes this many bytes.
    Export(u64),
}

impl Work<'_> {
    /// Besides the world's own.
    fn bytes(&self, cells: u64) -> u64 {
        let pixels = |(width, height): (u32, u32)| u64::from(width) * u64::from(height);
        match *self {
            // Only a strip of it is in memory.
            Self::Map(size, Mark::Png) => 8 * pixels(size).min(4 << 20),
            Self::Map(size, Mark::Jpeg) => 4 * pixels(size),
            Self::Map(size, _) => 7 * pixels(size),
            Self::Animation(size) => 85 * cells + 28 * pixels(size),
            Self::Perspective(size) => 28 * cells + 32 * pixels(size),
            Self::Area(recipe, copies) => 700 * copies * recipe.surveyed_locations() as u64,
            Self::Export(bytes) => bytes,
        }
    }
}

/// Passes a size of world to make; otherwise says what it needs, and what would fit.
pub fn admit(size: Size) -> Result<(), String> {
    admit_beside(size, BYTES_PER_CELL_MADE, 0)
}

/// The same for `generate --watch`.
pub fn admit_watched(size: Size) -> Result<(), String> {
    admit_beside(size, BYTES_PER_CELL_WATCHED, 0)
}

/// The same for a search among so many seeds, several of which are tried at once.
pub fn admit_search(size: Size, seeds: u64) -> Result<(), String> {
    admit_beside(size, BYTES_PER_CELL_MADE * seeds.min(search::worlds_at_once(size) as u64), 0)
}

/// The same for a world that is made while its parent is in memory.
pub fn admit_zoom(size: Size, parent: Size) -> Result<(), String> {
    admit_saved(parent.count())?;
    admit_beside(size, BYTES_PER_CELL_ZOOMED, parent.count() as u64 * BYTES_PER_CELL_READ)
        .map_err(|words| words + ". Choose a smaller region, a lower --factor or a lower --size")
}

fn admit_beside(size: Size, bytes_per_cell: u64, held: u64) -> Result<(), String> {
    let needed = size.count() as u64 * bytes_per_cell;
    shortage(held + needed, *AVAILABLE_BYTES).map_or(Ok(()), |(figures, lacking)| {
        let share = needed.saturating_sub(lacking) as f64 / needed as f64;
        let side = size.longer_side() as f64 * share.sqrt();
        let fitting = size.with_longer_side(side as usize / 64 * 64);
        Err(format!("{size} cells need {figures}: {fitting} would fit"))
    })
}

/// Passes this many cells of worlds to read.
pub fn admit_saved(cells: usize) -> Result<(), String> {
    shortage(cells as u64 * BYTES_PER_CELL_READ, *AVAILABLE_BYTES).map_or(Ok(()), |(figures, _)| {
        Err(format!("reading needs {figures}: free some, or generate the world at a lower --size"))
    })
}

/// Passes work on a world of this size.
pub fn admit_work(world: Size, work: Work) -> Result<()> {
    let cells = world.count() as u64;
    let Some((figures, _)) =
        shortage(cells * BYTES_PER_CELL_READ + work.bytes(cells), *AVAILABLE_BYTES)
    else {
        return Ok(());
    };
    let what = match work {
        Work::Area(..) => "area",
        Work::Export(_) => "export",
        _ => "picture",
    };
    bail!("this {what} needs {figures}: lower --size")
}

/// If memory is short, the figures in words, and the bytes that are lacking.
fn shortage(bytes: u64, available: Option<u64>) -> Option<(String, u64)> {
    let needed = bytes + BYTES_BESIDES;
    let available = available.filter(|&available| needed > available)?;
    let amount = |bytes: u64| match needed >> 30 {
        0 => format!("{} MiB", bytes >> 20),
        _ => format!("{:.1} GiB", bytes as f64 / f64::from(1 << 30)),
    };
    let figures = format!("about {} of memory, and {} are free", amount(needed), amount(available));
    Some((figures, needed - available))
}

/// The memory that this process can get, if the system tells.
fn available_bytes() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory();
    let limit = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory);
    let limit = limit.min(process_limit_bytes().unwrap_or(u64::MAX));
    Some((system.available_memory() + system.free_swap()).min(limit)).filter(|&bytes| bytes > 0)
}

/// The cap that `ulimit -v` or `ulimit -d` has set, on Linux. Past it, an allocation aborts the run.
fn process_limit_bytes() -> Option<u64> {
    let limits = std::fs::read_to_string("/proc/self/limits").ok()?;
    let soft_limit = |line: &str| {
        let figures =
            line.strip_prefix("Max address space").or(line.strip_prefix("Max data size"))?;
        figures.split_whitespace().next()?.parse().ok()
    };
    limits.lines().filter_map(soft_limit).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_work_that_is_known_not_to_fit_is_short() {
        let free = Some((1 << 30) + BYTES_BESIDES);
        assert_eq!([shortage(1 << 30, free), shortage(1 << 40, None)], [None, None]);
        let figures = "about 4.1 GiB of memory, and 1.1 GiB are free";
        assert_eq!(shortage(4 << 30, free), Some((figures.into(), 3 << 30)));
        let figures = "about 380 MiB of memory, and 200 MiB are free";
        assert_eq!(shortage(300 << 20, Some(200 << 20)), Some((figures.into(), 180 << 20)));
    }
}
