//! The [`Game`]: who and what is where, and the entry points to the rules.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
    ops::Index,
    time::Duration,
};

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::{
    Command, Event, Happening, Living, LivingId, Refusal, Thing, ThingId,
    clock::{Clock, Timer},
};
use crate::{
    area::{Area, LocationId, Placed, Position},
    seed::Seed,
};

/// An area in play. It stores nothing for a location where nothing is, so its cost follows its
/// livings, things and timers, and not the size of the area.
///
/// ```
/// use std::time::Duration;
/// use thalweg::area::*;
/// use thalweg::{game::{Command, Game}, seed::Seed};
///
/// let location = |x, kind, exits: &[Heading]| Location {
///     at: At::new(x, 0, 0),
///     kind,
///     terrain: Terrain::River,
///     name: "The race".into(),
///     description: "".into(),
///     exits: exits.iter().map(|&heading| (heading, Way::Swim)).collect(),
/// };
/// let current = Water::flowing(Heading::East, 1, Upstream::Free, Depth::Shallow);
/// let area = Area::new("Mill race", At::new(0, 0, 0), vec![
///     location(0, Kind::Coast(Coast::Bank), &[Heading::East]),
///     location(1, Kind::Water(current), &[Heading::West, Heading::East]),
///     location(2, Kind::Water(Water::still(Depth::Deep)), &[Heading::West]),
/// ]);
///
/// let mut game = Game::new(&area, Seed(7));
/// let ada = game.add_player("Ada", area.find(area.start).unwrap());
/// game.perform(ada, Command::Swim(None))?;
/// game.advance(Duration::from_secs(20));
/// assert_eq!(area[game[ada].position.location].at.x, 2);
/// for event in game.take_events() {
///     println!("{event:?}");
/// }
/// # Ok::<(), thalweg::game::Refusal>(())
/// ```
#[derive(Clone, Debug)]
pub struct Game<'a> {
    pub(super) area: &'a Area,
    pub(super) clock: Clock,
    pub(super) livings: Vec<Living>,
    pub(super) things: Vec<Thing>,
    pub(super) livings_at: BTreeSet<(LocationId, LivingId)>,
    pub(super) things_at: BTreeSet<(Position, ThingId)>,
    /// What each location's flotsam timer will drag.
    pub(super) flotsam: BTreeMap<LocationId, BTreeSet<ThingId>>,
    events: Vec<Event>,
    rng: ChaCha8Rng,
}

impl<'a> Game<'a> {
    /// A game with the area's items and creatures, less any that have no fit place in it.
    pub fn new(area: &'a Area, seed: Seed) -> Self {
        let mut game = Self::empty(area, seed);
        for Placed { at, what } in &area.items {
            area.find(*at).map(|location| game.add_item(what, area.footing(location)));
        }
        for Placed { at, what } in &area.npcs {
            area.find(*at).and_then(|location| game.add_npc(what, location).ok());
        }
        game.events.clear();
        game
    }

    /// A game with nothing in it yet.
    pub fn empty(area: &'a Area, seed: Seed) -> Self {
        Self {
            area,
            clock: Clock::default(),
            livings: vec![],
            things: vec![],
            livings_at: BTreeSet::new(),
            things_at: BTreeSet::new(),
            flotsam: BTreeMap::new(),
            events: vec![],
            rng: seed.rng(),
        }
    }

    /// Carries out a command. One that is refused changes nothing, except to end a journey.
    pub fn perform(&mut self, who: LivingId, command: Command) -> Result<(), Refusal> {
        self.make_ready(who, command)?;
        match command {
            Command::Go(heading) => self.walk(who, heading),
            Command::Swim(heading) => self.swim(who, heading),
            Command::Jump => self.jump(who),
            Command::Climb => self.start_climb(who),
            Command::Goto(goal) => self.start_journey(who, goal),
            Command::Take(thing) => self.take(who, thing),
            Command::Drop(thing) => self.let_go(who, thing),
            Command::Put(thing, container) => self.stow(who, thing, container),
            Command::Wear(thing) => self.wear(who, thing),
            Command::Remove(thing) => self.take_off(who, thing),
            Command::Attack(victim) => self.attack(who, victim),
            Command::Revive => self.revive(who),
        }
    }

    /// Lets time pass.
    pub fn advance(&mut self, time: Duration) {
        let deadline = self.now().saturating_add(time);
        while self.step(deadline) {}
    }

    /// Runs the next timer that is due by `deadline`, a time since the start. If there is none, it
    /// moves the clock to the deadline and returns false.
    pub fn step(&mut self, deadline: Duration) -> bool {
        let Some(timer) = self.clock.tick(deadline) else { return false };
        match timer {
            Timer::Drift(who, location) => self.drift(who, location),
            Timer::Flotsam(location) => self.drag_flotsam(location),
            Timer::Activity(who) => self.continue_journey(who),
            Timer::Blow(who) => self.strike(who),
            Timer::Heal(who) => self.heal(who),
            Timer::Rest(who) => self.rest(who),
            Timer::Wander(who) => self.wander(who),
        }
        true
    }

    /// What has happened since the last call, in order.
    pub fn take_events(&mut self) -> Vec<Event> {
        mem::take(&mut self.events)
    }

    /// The game time since the start.
    pub const fn now(&self) -> Duration {
        self.clock.now()
    }

    /// When the next timer falls due, if any is running.
    pub fn next_due(&self) -> Option<Duration> {
        self.clock.next_due()
    }

    /// The area.
    pub const fn area(&self) -> &'a Area {
        self.area
    }

    /// Every living there has been.
    pub fn livings(&self) -> impl Iterator<Item = LivingId> + use<> {
        (0..self.livings.len()).map(LivingId)
    }

    /// Every thing there has been.
    pub fn things(&self) -> impl Iterator<Item = ThingId> + use<> {
        (0..self.things.len()).map(ThingId)
    }

    /// The livings and ghosts at a location, above and in its water.
    pub fn livings_at(&self, location: LocationId) -> impl Iterator<Item = LivingId> {
        let all = (location, LivingId(0))..=(location, LivingId(usize::MAX));
        self.livings_at.range(all).map(|&(_, who)| who)
    }

    /// The things that lie at a position.
    pub fn things_at(&self, position: Position) -> impl Iterator<Item = ThingId> {
        let all = (position, ThingId(0))..=(position, ThingId(usize::MAX));
        self.things_at.range(all).map(|&(_, thing)| thing)
    }

    pub(super) fn living_mut(&mut self, who: LivingId) -> &mut Living {
        &mut self.livings[who.0]
    }

    pub(super) fn report(&mut self, location: LocationId, what: Happening) {
        self.events.push(Event { location, what });
    }

    /// Reports what happened where a living is.
    pub(super) fn report_at(&mut self, who: LivingId, what: Happening) {
        self.report(self[who].position.location, what);
    }

    /// A number from 0 to `sides` − 1.
    pub(super) fn roll(&mut self, sides: i32) -> i32 {
        self.rng.random_range(0..sides)
    }

    pub(super) fn passes(&mut self, chance_percent: i32) -> bool {
        chance_percent >= 100 || self.roll(100) < chance_percent
    }

    pub(super) fn pick<T: Copy>(&mut self, choices: &[T]) -> Option<T> {
        (!choices.is_empty()).then(|| choices[self.roll(choices.len() as i32) as usize])
    }
}

impl Index<LivingId> for Game<'_> {
    type Output = Living;

    fn index(&self, who: LivingId) -> &Living {
        &self.livings[who.0]
    }
}

impl Index<ThingId> for Game<'_> {
    type Output = Thing;

    fn index(&self, thing: ThingId) -> &Thing {
        &self.things[thing.0]
    }
}
