//! A simulated player, who enters the water and then makes for the nearest way out, on the far
//! side where there is a choice.

use std::collections::{BTreeMap, VecDeque};

use rand::{RngExt, seq::IndexedRandom};

use super::{Settings, TIME_LIMIT};
use crate::{
    area::{Area, Exit, Heading, Kind, LocationId, Position, Way},
    game::{Command, Game, LivingId, Skill},
    seed::Seed,
};

pub enum Ending {
    /// Out of the water, from this location of it.
    LeftFrom(LocationId),
    DiedAt(LocationId),
    Stranded,
}

/// Where to stand, and what to do there, to get into a location's water.
pub fn entries(area: &Area, water: LocationId) -> Vec<(LocationId, Command)> {
    let banks =
        area.exits(water).filter(|exit| exit.way == Way::Swim && !area[exit.to].kind.is_wet());
    let from_banks = banks.map(|exit| (exit.to, Command::Swim(Some(exit.heading.opposite()))));
    from_banks.chain(area[water].kind.has_footing().then_some((water, Command::Jump))).collect()
}

const fn afloat(location: LocationId) -> Position {
    Position { location, in_water: true }
}

pub struct Novice<'a> {
    area: &'a Area,
    settings: &'a Settings,
    /// For each wet location, the strokes to one that has a way out.
    strokes_to_safety: BTreeMap<LocationId, u32>,
}

impl<'a> Novice<'a> {
    pub fn new(area: &'a Area, settings: &'a Settings) -> Self {
        let has_way_out = |&id: &LocationId| match area[id].kind {
            Kind::Bridge { reachable: true, .. } => true,
            kind => {
                kind.is_wet()
                    && area.open_exits(afloat(id)).any(|exit| !area.arrival(exit).in_water)
            }
        };
        let ways_out = area.iter().map(|(id, _)| id).filter(has_way_out);
        let mut waiting: VecDeque<_> = ways_out.map(|id| (id, 0)).collect();
        let mut strokes_to_safety: BTreeMap<_, _> = waiting.iter().copied().collect();
        while let Some((here, strokes)) = waiting.pop_front() {
            for Exit { heading, to, .. } in area.exits(here) {
                if area[to].kind.is_wet() && area[to].may_swim(heading.opposite()) {
                    strokes_to_safety.entry(to).or_insert_with(|| {
                        waiting.push_back((to, strokes + 1));
                        strokes + 1
                    });
                }
            }
        }
        Self { area, settings, strokes_to_safety }
    }

    /// One attempt: how it ended, and the life that it cost.
    pub fn cross(&self, water: LocationId, seed: Seed) -> (Ending, u64) {
        let mut rng = seed.derive("player").rng();
        let Some(&(start, entry)) = entries(self.area, water).choose(&mut rng) else {
            return (Ending::Stranded, 0);
        };
        let mut game = Game::empty(self.area, seed);
        let me = game.add_player("", start);
        for skill in [Skill::Swim, Skill::Climb] {
            game.set_ability(me, skill, self.settings.ability);
        }
        let aim = if let Command::Swim(heading) = entry { heading } else { None };
        let (mut command, mut last_water) = (Some(entry), water);
        let ending = loop {
            // A refusal, for tiredness or a climb in progress, just costs another pause.
            command.map(|command| game.perform(me, command));
            let pause = self.settings.pace.mul_f64(rng.random_range(0.0..2.0));
            let deadline = game.now() + pause;
            while is_swimming(&game, me) {
                last_water = game[me].position.location;
                if !game.step(deadline) {
                    break;
                }
            }
            if !game[me].is_alive() {
                break Ending::DiedAt(last_water);
            } else if !game[me].position.in_water {
                break Ending::LeftFrom(last_water);
            } else if game.now() > TIME_LIMIT {
                break Ending::Stranded;
            }
            command = self.next_move(&game, me, aim);
        };
        (ending, (game[me].max_life - game[me].life) as u64)
    }

    fn next_move(&self, game: &Game, me: LivingId, aim: Option<Heading>) -> Option<Command> {
        let here = game[me].position;
        let merit = |exit: &Exit| {
            let ((x, y, _), (aim_x, aim_y, _)) =
                (exit.heading.offset(), aim.map_or((0, 0, 0), Heading::offset));
            let strokes =
                self.strokes_to_safety.get(&exit.to).map_or(u32::MAX, |strokes| strokes + 1);
            let strokes = if self.area.arrival(*exit).in_water { strokes } else { 0 };
            (strokes, -(x * aim_x + y * aim_y), -game.stroke_chance(me, exit.heading).unwrap_or(0))
        };
        let best = game.swum_exits(here).min_by_key(merit);
        let can_climb =
            matches!(self.area[here.location].kind, Kind::Bridge { reachable: true, .. });
        if can_climb && best.is_none_or(|exit| self.area.arrival(exit).in_water) {
            return Some(Command::Climb);
        }
        best.map(|exit| Command::Swim(Some(exit.heading)))
    }
}

fn is_swimming(game: &Game, me: LivingId) -> bool {
    game[me].is_alive() && game[me].position.in_water
}
