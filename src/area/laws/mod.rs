//! The laws that make an area playable. Each breach is reported with its place and its fix.

mod exits;
mod placed;
pub(super) mod reach;
mod sector_lines;
mod water;

use std::fmt;

use super::{Area, At, Sector, keyword::keywords};
use crate::{area::Keyword, grid::parallel};

/// The breaches of one law that are reported in full. The rest are counted.
const EXAMPLES: usize = 5;

keywords! {
    /// One of the area laws.
    Law {
        /// Every exit leads to a location, which has an exit back of the same way.
        Joined = "joined",
        /// Water is entered and left only by swimming, and never from plain land.
        Shore = "shore",
        /// A current has a strength, leaves by a swum exit into water, and never loops.
        Current = "current",
        /// No walked diagonal cuts between two locations that a current joins.
        NoDryCrossing = "no dry crossing",
        /// A bridge has two or more walked ways and one or more swum.
        Bridge = "bridge",
        /// Every location can be reached from the start, and the start from every location.
        NoTrap = "no trap",
        /// A sector has a river arm exactly where a river crosses its border.
        SectorLines = "sector lines",
        /// Every item and creature starts at a location that suits it.
        Placed = "placed",
    }
}

/// One place where a law is broken.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Breach {
    /// The location, or a sector's south-west corner.
    pub at: At,
    /// What is wrong there.
    pub problem: String,
    /// How to put it right.
    pub mend: String,
}

impl fmt::Display for Breach {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}: {}", self.at, self.problem, self.mend)
    }
}

/// Whether one law holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// The law.
    pub law: Law,
    /// How often it is broken.
    pub breaches: usize,
    /// The first few breaches.
    pub examples: Vec<Breach>,
}

impl Verdict {
    /// Whether nothing breaks the law.
    pub const fn holds(&self) -> bool {
        self.breaches == 0
    }

    /// Counts a breach. `describe` gives the problem and the fix, if they are wanted.
    fn record(&mut self, at: At, describe: impl FnOnce() -> (String, String)) {
        self.breaches += 1;
        if self.examples.len() < EXAMPLES {
            let (problem, mend) = describe();
            self.examples.push(Breach { at, problem, mend });
        }
    }
}

/// Records a breach, from format strings for the problem and the fix.
macro_rules! breach {
    ($verdict:expr, $at:expr, $problem:literal, $mend:literal $(,)?) => {
        $verdict.record($at, || (format!($problem), format!($mend)))
    };
}
use breach;

/// Checks every law. `stated_sectors` are those that a file lists, if it does.
pub fn check(area: &Area, stated_sectors: Option<&[Sector]>) -> Vec<Verdict> {
    let check_law = |&law| {
        let mut verdict = Verdict { law, breaches: 0, examples: vec![] };
        match law {
            Law::Joined => exits::joined(area, &mut verdict),
            Law::Shore => exits::shore(area, &mut verdict),
            Law::Current => water::current(area, &mut verdict),
            Law::NoDryCrossing => water::no_dry_crossing(area, &mut verdict),
            Law::Bridge => exits::bridge(area, &mut verdict),
            Law::NoTrap => reach::no_trap(area, &mut verdict),
            Law::SectorLines => sector_lines::check(area, stated_sectors, &mut verdict),
            Law::Placed => placed::check(area, &mut verdict),
        }
        verdict
    };
    parallel::map(Law::ALL, check_law)
}

/// The first breach of any law, or `None` if the area is sound.
pub fn first_breach(area: &Area) -> Option<(Law, Breach)> {
    let first = |verdict: Verdict| Some((verdict.law, verdict.examples.into_iter().next()?));
    check(area, None).into_iter().find_map(first)
}
