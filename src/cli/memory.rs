//! Refuses work that would not fit in memory, before any of it is done.

use sysinfo::System;

use crate::grid::Size;

// Peaks, rounded up from what is measured.
const BYTES_PER_CELL_MADE: u64 = 76;
const BYTES_PER_CELL_ZOOMED: u64 = 84;
const BYTES_PER_CELL_READ: u64 = 66;
const BYTES_BESIDES: u64 = 64 << 20;

/// Passes a size of world to make; otherwise says what it needs, and what would fit.
pub fn admit(size: Size) -> Result<(), String> {
    admit_within(size, BYTES_PER_CELL_MADE, available_bytes())
}

/// The same for a world that is made while its parent is in memory.
pub fn admit_zoom(size: Size, parent: Size) -> Result<(), String> {
    admit_saved(parent.count())?;
    let held = parent.count() as u64 * BYTES_PER_CELL_READ;
    admit_within(
        size,
        BYTES_PER_CELL_ZOOMED,
        available_bytes().map(|bytes| bytes.saturating_sub(held)),
    )
    .map_err(|words| words + ". Choose a smaller region, a lower --factor or a lower --size")
}

fn admit_within(size: Size, bytes_per_cell: u64, available: Option<u64>) -> Result<(), String> {
    let needed = size.count() as u64 * bytes_per_cell;
    shortage(needed, available).map_or(Ok(()), |(figures, share)| {
        let side = size.width().max(size.height()) as f64 * share.sqrt();
        let fitting = size.with_longer_side(side as usize / 64 * 64);
        Err(format!("{size} cells need {figures}: {fitting} would fit"))
    })
}

/// Passes this many cells of worlds to read.
pub fn admit_saved(cells: usize) -> Result<(), String> {
    shortage(cells as u64 * BYTES_PER_CELL_READ, available_bytes()).map_or(
        Ok(()),
        |(figures, _)| {
            Err(format!(
                "reading needs {figures}: free some, or generate the world at a lower --size"
            ))
        },
    )
}

/// Passes an export that takes this much besides its world.
pub fn admit_export(bytes: u64) -> Result<(), String> {
    shortage(bytes, available_bytes())
        .map_or(Ok(()), |(figures, _)| Err(format!("this export needs {figures}: lower --size")))
}

/// If memory is short, the figures in words, and the share of the work that would fit.
fn shortage(needed: u64, available: Option<u64>) -> Option<(String, f64)> {
    let available = available.filter(|&available| needed + BYTES_BESIDES > available)?;
    let gib = |bytes: u64| bytes as f64 / f64::from(1 << 30);
    let figures = format!(
        "about {:.1} GiB of memory, and {:.1} GiB are free",
        gib(needed + BYTES_BESIDES),
        gib(available)
    );
    Some((figures, available.saturating_sub(BYTES_BESIDES) as f64 / needed as f64))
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
        assert_eq!(shortage(4 << 30, free), Some((figures.into(), 0.25)));
    }
}
