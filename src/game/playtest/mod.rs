//! Plays every crossing of an area many times, with novices and with dropped items.

mod novice;
mod report;

use std::{collections::BTreeMap, time::Duration};

use super::{Game, Place};
use crate::{
    area::{Area, Item, LocationId, Position},
    grid::parallel,
    seed::Seed,
};
use novice::{Ending, Novice};
pub use report::{Count, Outcomes, Report, Row};

/// A trial that is not over after this much game time is given up.
const TIME_LIMIT: Duration = Duration::from_secs(24 * 3600);

/// How to test.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// The swimmers, and the items, for each crossing.
    pub trials: u32,
    /// The swimmers' ability in both skills.
    pub ability: u8,
    /// The mean pause before a stroke. Each is drawn evenly from none to twice this.
    pub pace: Duration,
    /// The source of all chance.
    pub seed: Seed,
}

/// How the swimmers fared who entered flowing water at one location.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Crossing {
    /// The water, which a coast or a bridge leads into.
    pub location: LocationId,
    /// Those who got out there.
    pub crossed: u32,
    /// Those who got out somewhere else.
    pub swept: u32,
    /// Those who died.
    pub died: u32,
    /// Those who never got out.
    pub stranded: u32,
    /// The life that all of them lost together.
    pub life_lost: u64,
}

/// What ended at one location, over all crossings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// The swimmers who died here.
    pub deaths: u64,
    /// The items that came to rest here: on a shore, or in still water.
    pub items: u64,
}

/// What a playtest found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Findings {
    /// Every crossing, the deadliest first.
    pub crossings: Vec<Crossing>,
    /// Where swimmers died and items ended.
    pub tallies: BTreeMap<LocationId, Tally>,
    /// The items that the rivers destroyed.
    pub items_lost: u64,
}

impl Findings {
    fn merged(mut self, other: Self) -> Self {
        self.crossings.extend(other.crossings);
        self.items_lost += other.items_lost;
        for (location, Tally { deaths, items }) in other.tallies {
            let tally = self.tallies.entry(location).or_default();
            tally.deaths += deaths;
            tally.items += items;
        }
        self
    }
}

/// The locations of flowing water that a player can enter from a coast or a deck.
pub fn crossings(area: &Area) -> Vec<LocationId> {
    let is_crossing =
        |&id: &LocationId| area[id].current().is_some() && !novice::entries(area, id).is_empty();
    area.iter().map(|(id, _)| id).filter(is_crossing).collect()
}

/// Tests the given crossings in parallel, and calls `on_crossing` after each. The area's own items
/// and creatures take no part. The findings do not depend on the number of threads.
pub fn run(
    area: &Area,
    crossings: &[LocationId],
    settings: &Settings,
    on_crossing: impl Fn() + Sync,
) -> Findings {
    let novice = Novice::new(area, settings);
    let test = |&location: &LocationId| {
        let seed = settings.seed.nth(location.index() as u64);
        let swimmers = send_swimmers(&novice, location, settings.trials, seed.derive("swimmers"));
        let items = drop_items(area, location, settings.trials, seed.derive("items"));
        on_crossing();
        swimmers.merged(items)
    };
    let mut findings = parallel::map(crossings.iter(), test)
        .into_iter()
        .fold(Findings::default(), Findings::merged);
    findings.crossings.sort_by_key(|it| std::cmp::Reverse((it.died, it.life_lost)));
    findings
}

fn send_swimmers(novice: &Novice, location: LocationId, trials: u32, seed: Seed) -> Findings {
    let mut findings = Findings::default();
    let mut crossing =
        Crossing { location, crossed: 0, swept: 0, died: 0, stranded: 0, life_lost: 0 };
    for trial in 0..trials {
        let (ending, life_lost) = novice.cross(location, seed.nth(trial.into()));
        crossing.life_lost += life_lost;
        match ending {
            Ending::LeftFrom(water) if water == location => crossing.crossed += 1,
            Ending::LeftFrom(_) => crossing.swept += 1,
            Ending::Stranded => crossing.stranded += 1,
            Ending::DiedAt(place) => {
                crossing.died += 1;
                findings.tallies.entry(place).or_default().deaths += 1;
            }
        }
    }
    findings.crossings.push(crossing);
    findings
}

fn drop_items(area: &Area, location: LocationId, count: u32, seed: Seed) -> Findings {
    let mut game = Game::empty(area, seed);
    for _ in 0..count {
        game.add_item(&Item::default(), Position { location, in_water: true });
    }
    game.advance(TIME_LIMIT);
    let mut findings = Findings::default();
    for thing in game.things() {
        match game[thing].place {
            Place::Lying(end) => findings.tallies.entry(end.location).or_default().items += 1,
            _ => findings.items_lost += 1,
        }
    }
    findings
}
