//! Trying many seeds, to keep those whose figures suit.

pub use super::figure::{Condition, Figure, QueryError};
use super::{Config, ConfigError, Report, Source, World};
use crate::grid::{Size, parallel};

/// The worlds that are under way together have at most this many cells, unless one has more.
const CELLS_AT_ONCE: usize = 1 << 23;

/// The most worlds of a size that a search has under way.
pub(crate) fn worlds_at_once(size: Size) -> usize {
    (CELLS_AT_ONCE / size.count()).clamp(1, 2 * rayon::current_num_threads())
}

/// One seed, and the figures of its world.
#[derive(Clone, Debug)]
pub struct Trial {
    /// The seed.
    pub seed: u64,
    /// Its figures, at the size that was tried.
    pub report: Report,
}

/// The world of a config, with another seed.
pub fn world_of(seed: u64, config: &Config, source: &Source) -> Result<World, ConfigError> {
    let mut config = config.clone();
    config.world.seed = seed;
    World::build(config, source.clone(), &mut |_| {})
}

/// Measures the world of each seed, in parallel, and calls `done` after each.
///
/// A seed whose land cannot hold what the config places on it is left out, unless all are.
pub fn try_seeds(
    seeds: &[u64],
    config: &Config,
    source: &Source,
    done: impl Fn() + Sync,
) -> Result<Vec<Trial>, ConfigError> {
    let trial = |&seed: &u64| {
        let report = world_of(seed, config, source).map(|world| Report::of(&world));
        done();
        report.map(|report| Trial { seed, report })
    };
    // A thread that waits inside one world takes up another, so only batches bound the memory.
    let batches = seeds.chunks(worlds_at_once(source.size(config)));
    let mut results: Vec<_> =
        batches.flat_map(|batch| parallel::map(batch.iter(), trial)).collect();
    if results.iter().any(Result::is_ok) {
        results.retain(Result::is_ok);
    }
    results.into_iter().collect()
}

/// The trials that meet every condition, the greatest of a figure first, or the least. Ties keep
/// their order.
pub fn rank<'a>(
    trials: &'a [Trial],
    conditions: &[Condition],
    by: Figure,
    ascending: bool,
) -> Vec<&'a Trial> {
    let is_wanted = |trial: &&Trial| conditions.iter().all(|it| it.holds(&trial.report));
    let mut best = Vec::from_iter(trials.iter().filter(is_wanted));
    let key = |trial: &Trial| by.of(&trial.report) * if ascending { 1.0 } else { -1.0 };
    best.sort_by(|a, b| key(a).total_cmp(&key(b)));
    best
}
