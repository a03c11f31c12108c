//! Refuses work that would not fit in memory, before any of it is done.
//!
//! The figures are rounded up from real peaks, and `.ci/run memory` holds them to those.

use anyhow::{Result, bail};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use crate::{
    area::builder::Recipe, formats::output::Mark, grid::Size, render::world::STRIP_PIXELS,
    world::search,
};

const BYTES_PER_CELL_MADE: u64 = 72;
/// A watch keeps the terrain, the climate and the water of its last world.
const BYTES_PER_CELL_WATCHED: u64 = BYTES_PER_CELL_MADE + 50;
const BYTES_PER_CELL_ZOOMED: u64 = 84;
const BYTES_PER_CELL_READ: u64 = 66;
const BYTES_PER_LOCATION: u64 = 700;
const BYTES_BESIDES: u64 = 80 << 20;

const SMALLER_WORLD: &str = "free some, or generate the world at a lower --size";

/// What is done with a world that has been read.
pub enum Work {
    /// A map of this width and height.
    Map((u32, u32), Mark),
    Animation((u32, u32)),
    Perspective((u32, u32)),
    /// An area, with this many locations in memory.
    Area(u64),
    /// An export that takes this many bytes.
    Export(u64),
}

impl Work {
    /// Besides the world's own: the bytes for each of its cells, and those that `--size` decides.
    fn bytes(&self) -> (u64, u64) {
        let pixels = |(width, height): (u32, u32)| u64::from(width) * u64::from(height);
        match *self {
            Self::Map(size, Mark::Png) => (0, 8 * pixels(size).min(STRIP_PIXELS.into())),
            Self::Map(size, Mark::Jpeg) => (0, 4 * pixels(size)),
            Self::Map(size, _) => (0, 7 * pixels(size)),
            // A copy of the world and its hydrology; the washes, the ground and three frames.
            Self::Animation(size) => (85, 28 * pixels(size)),
            // The ground's cover and its shadows; the samples of each pixel.
            Self::Perspective(size) => (28, 32 * pixels(size)),
            Self::Area(locations) => (0, BYTES_PER_LOCATION * locations),
            Self::Export(bytes) => (0, bytes),
        }
    }
}

/// Passes a size of world to make; otherwise says what it needs, and what would fit.
pub fn admit(size: Size) -> Result<(), String> {
    admit_size(size, &|size| cells(size) * BYTES_PER_CELL_MADE)
}

/// The same for `generate --watch`.
pub fn admit_watched(size: Size) -> Result<(), String> {
    admit_size(size, &|size| cells(size) * BYTES_PER_CELL_WATCHED)
}

/// The same for a search among so many seeds, several of which are tried at once.
pub fn admit_search(size: Size, seeds: u64) -> Result<(), String> {
    let worlds = |size| seeds.min(search::worlds_at_once(size) as u64);
    admit_size(size, &|size| worlds(size) * cells(size) * BYTES_PER_CELL_MADE)
}

/// The same for a world that is made while its parent is in memory.
pub fn admit_zoom(size: Size, parent: Size) -> Result<(), String> {
    admit_saved(parent.count())?;
    admit_size(size, &|size| {
        cells(size) * BYTES_PER_CELL_ZOOMED + cells(parent) * BYTES_PER_CELL_READ
    })
    .map_err(|words| words + ". Choose a smaller region, a lower --factor or a lower --size")
}

fn admit_size(size: Size, bytes: &dyn Fn(Size) -> u64) -> Result<(), String> {
    let available = available_bytes();
    let Some(figures) = shortage(bytes(size), available) else { return Ok(()) };
    let mut smaller =
        (1..=size.longer_side() / 64).rev().map(|steps| size.with_longer_side(64 * steps));
    let fitting = smaller.find(|&size| shortage(bytes(size), available).is_none());
    let advice = fitting.map_or("free some".into(), |size| format!("{size} would fit"));
    Err(format!("{size} cells need {figures}: {advice}"))
}

fn cells(size: Size) -> u64 {
    size.count() as u64
}

/// Passes this many cells of worlds to read.
pub fn admit_saved(cells: usize) -> Result<(), String> {
    shortage(cells as u64 * BYTES_PER_CELL_READ, available_bytes())
        .map_or(Ok(()), |figures| Err(format!("reading needs {figures}: {SMALLER_WORLD}")))
}

/// Passes an area to cut from a world of this size, with so many copies of it at once. One that is
/// too large for any machine is refused as that.
pub fn admit_area(world: Size, recipe: &Recipe, copies: u64) -> Result<()> {
    recipe.check()?;
    admit_work(world, Work::Area(copies * recipe.surveyed_locations() as u64))
}

/// Passes work on a world of this size.
pub fn admit_work(world: Size, work: Work) -> Result<()> {
    let ((bytes_per_cell, by_size), available) = (work.bytes(), available_bytes());
    let least = cells(world) * (BYTES_PER_CELL_READ + bytes_per_cell);
    let Some(figures) = shortage(least + by_size, available) else { return Ok(()) };
    let what = match work {
        Work::Area(..) => "area",
        Work::Export(_) => "export",
        _ => "picture",
    };
    let advice = shortage(least, available).map_or("free some, or lower --size", |_| SMALLER_WORLD);
    bail!("this {what} needs {figures}: {advice}")
}

/// If memory is short, the figures in words.
fn shortage(bytes: u64, available: Option<u64>) -> Option<String> {
    let needed = bytes + BYTES_BESIDES;
    let available = available.filter(|&available| needed > available)?;
    let amount = |bytes: u64| match needed >> 30 {
        0 => format!("{} MiB", bytes >> 20),
        _ => format!("{:.1} GiB", bytes as f64 / f64::from(1 << 30)),
    };
    Some(format!("about {} of memory, and {} are free", amount(needed), amount(available)))
}

/// The memory that this process has or can get, if the system tells.
fn available_bytes() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory();
    let limit = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory);
    let limit = limit.min(process_limit_bytes().unwrap_or(u64::MAX));
    let free = Some(system.available_memory() + system.free_swap()).filter(|&bytes| bytes > 0)?;
    let held = sysinfo::get_current_pid().ok().and_then(|own| {
        let memory = ProcessRefreshKind::nothing().with_memory();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, memory);
        Some(system.process(own)?.memory())
    });
    Some((free + held.unwrap_or(0)).min(limit))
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
        assert_eq!(shortage(4 << 30, free), Some(figures.into()));
        let figures = "about 380 MiB of memory, and 200 MiB are free";
        assert_eq!(shortage(300 << 20, Some(200 << 20)), Some(figures.into()));
    }
}
