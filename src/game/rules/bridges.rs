//! Between a bridge's deck and its water.

use super::ROUND;
use crate::{
    area::{Habitat, Kind, Position},
    game::{
        Activity, Game, Happening, LivingId, Refusal, Role, Skill, Vitality, clock::Timer, odds,
    },
};

const CLIMB_STAMINA: i32 = 5;

impl Game<'_> {
    /// Drops a living from a deck into the water, as a rotten plank would.
    pub fn drop_into_water(&mut self, who: LivingId) -> Result<(), Refusal> {
        self.leave_deck(who, Happening::Fell { who })
    }

    /// Whether a high bridge keeps one of two livings at a location from the other.
    pub(crate) fn is_out_of_reach(&self, one: LivingId, other: LivingId) -> bool {
        let (one, other) = (self[one].position, self[other].position);
        let is_high = matches!(self.area[one.location].kind, Kind::Bridge { reachable: false, .. });
        is_high && one.in_water != other.in_water
    }

    pub(in crate::game) fn jump(&mut self, who: LivingId) -> Result<(), Refusal> {
        self.leave_deck(who, Happening::Jumped { who })
    }

    fn leave_deck(&mut self, who: LivingId, how: Happening) -> Result<(), Refusal> {
        let Position { location, in_water } = self[who].position;
        if in_water || !self.area[location].kind.is_wet() || self[who].vitality == Vitality::Gone {
            return Err(Refusal::NotOnDeck);
        }
        if matches!(self[who].role, Role::Npc { habitat: Habitat::Land, .. }) {
            return Err(Refusal::Unnatural);
        }
        self.interrupt(who);
        self.report(location, how);
        self.arrive(who, Position { location, in_water: true });
        Ok(())
    }

    pub(in crate::game) fn start_climb(&mut self, who: LivingId) -> Result<(), Refusal> {
        let Position { location, in_water } = self[who].position;
        match self.area[location].kind {
            _ if self[who].role != Role::Player => return Err(Refusal::Unnatural),
            Kind::Bridge { reachable: true, .. } if in_water => self.tire(who, CLIMB_STAMINA)?,
            Kind::Bridge { .. } if in_water => return Err(Refusal::OutOfReach),
            _ => return Err(Refusal::NotUnderBridge),
        }
        self.living_mut(who).activity = Some(Activity::Climbing);
        self.clock.start(Timer::Activity(who), 2 * ROUND);
        self.report(location, Happening::Climbing { who });
        Ok(())
    }

    pub(super) fn finish_climb(&mut self, who: LivingId) {
        let Some(water) = self.water_around(who) else { return };
        let succeeded = self.passes(odds::climb(self.form(who, Skill::Climb), water));
        self.practise(who, Skill::Climb);
        self.report_at(who, Happening::Climbed { who, succeeded });
        if succeeded {
            self.arrive(who, Position { in_water: false, ..self[who].position });
        } else {
            self.swallow_water(who);
        }
    }
}
