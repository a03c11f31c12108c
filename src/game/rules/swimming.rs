//! Strokes, drift and rocks.

use super::DRIFT_DELAY;
use crate::{
    area::{Exit, Heading, LocationId, Position, Water, Way},
    game::{
        Activity, Game, Happening, Harm, LivingId, Motion, Refusal, Role, Skill, clock::Timer, odds,
    },
};

const STROKE_STAMINA: i32 = 1;

impl Game<'_> {
    /// The swum exits that are open from a position.
    pub(crate) fn swum_exits(&self, from: Position) -> impl Iterator<Item = Exit> {
        self.area.open_exits(from).filter(|exit| exit.way == Way::Swim)
    }

    /// The chance of a stroke, in percent, for a living in the water.
    pub fn stroke_chance(&self, who: LivingId, heading: Heading) -> Option<i32> {
        Some(odds::stroke(self.form(who, Skill::Swim), self.water_around(who)?, heading))
    }

    pub(super) fn water_around(&self, who: LivingId) -> Option<Water> {
        let Position { location, in_water } = self[who].position;
        self.area[location].kind.water().filter(|_| in_water)
    }

    pub(in crate::game) fn swim(
        &mut self,
        who: LivingId,
        heading: Option<Heading>,
    ) -> Result<(), Refusal> {
        let exit = self.choose_stroke(self[who].position, heading)?;
        match &self[who] {
            swimmer if swimmer.role != Role::Player => return self.walk(who, exit.heading),
            swimmer if swimmer.foe.is_some() => return Err(Refusal::Fighting),
            swimmer if swimmer.mounted => return Err(Refusal::Mounted),
            _ => self.tire(who, STROKE_STAMINA)?,
        }
        let succeeds =
            self.stroke_chance(who, exit.heading).is_none_or(|chance| self.passes(chance));
        self.practise(who, Skill::Swim);
        if succeeds {
            self.take_exit(who, exit, Motion::Swam);
        } else {
            self.report_at(who, Happening::Floundered { who });
            self.swallow_water(who);
            self.sweep(who);
        }
        Ok(())
    }

    fn choose_stroke(&self, from: Position, heading: Option<Heading>) -> Result<Exit, Refusal> {
        let location = &self.area[from.location];
        if location.kind.is_wet() && !from.in_water {
            return Err(Refusal::OnDeck);
        }
        match (heading, &self.swum_exits(from).collect::<Vec<_>>()[..]) {
            (Some(heading), _) if location.exits.get(heading) == Some(Way::Swim) => {
                self.open_exit(from, heading)
            }
            (Some(heading), _) => Err(Refusal::NoSwumExit(heading)),
            (None, []) => Err(Refusal::NoWater),
            (None, &[only]) if !from.in_water => Ok(only),
            (None, _) => Err(Refusal::WhichWay),
        }
    }

    pub(super) fn swallow_water(&mut self, who: LivingId) {
        self.hurt(who, Harm::Water, odds::swallowing_harm(self[who].life, self[who].max_life));
    }

    fn sweep(&mut self, who: LivingId) {
        let swept = self.water_around(who).and_then(Water::swept);
        if let Some(exit) = swept.and_then(|way| self.area.exit(self[who].position.location, way)) {
            self.interrupt(who);
            self.take_exit(who, exit, Motion::Swept);
        }
    }

    pub(super) fn start_drift(&mut self, who: LivingId) {
        let pulls = |water: Water| water.strength > 0 && water.swept().is_some();
        if self[who].role == Role::Player && self.water_around(who).is_some_and(pulls) {
            self.clock.start(Timer::Drift(who, self[who].position.location), DRIFT_DELAY);
        }
    }

    pub(in crate::game) fn drift(&mut self, who: LivingId, location: LocationId) {
        let is_still_there = self[who].position.location == location;
        let Some(water) = self.water_around(who).filter(|_| is_still_there) else { return };
        if self[who].activity == Some(Activity::Climbing) {
            return self.start_drift(who);
        }
        let ability = self.form(who, Skill::Swim).ability;
        if self[who].is_alive() && self.passes(odds::rocks(ability, water)) {
            let dice: i32 = (0..water.strength).map(|_| self.roll(6) + 1).sum();
            self.hurt(who, Harm::Rocks, odds::rocks_harm(self[who].max_life, water) + dice);
            if !self[who].is_alive() {
                return;
            }
        }
        self.sweep(who);
    }
}
