//! As much of a fight as the water rules need.

use super::ROUND;
use crate::game::{Game, Happening, Harm, LivingId, Refusal, Role, clock::Timer};

const HIT_PERCENT: i32 = 60;

impl Game<'_> {
    pub(in crate::game) fn attack(
        &mut self,
        who: LivingId,
        victim: LivingId,
    ) -> Result<(), Refusal> {
        let is_here = self[victim].position.location == self[who].position.location;
        if who == victim || !is_here || !self[victim].is_alive() {
            return Err(Refusal::NotHere);
        }
        if self[who].foe == Some(victim) {
            return Err(Refusal::Fighting);
        }
        if self.is_out_of_reach(who, victim) {
            return Err(Refusal::OutOfReach);
        }
        self.report_at(who, Happening::Attacked { who, victim });
        self.engage(who, victim);
        self.fight_back(victim, who);
        Ok(())
    }

    fn engage(&mut self, who: LivingId, foe: LivingId) {
        self.living_mut(who).foe = Some(foe);
        self.clock.start(Timer::Blow(who), ROUND);
    }

    fn fight_back(&mut self, who: LivingId, attacker: LivingId) {
        if self[who].foe.is_none() {
            self.engage(who, attacker);
        }
    }

    /// Starts the fights that a newcomer causes: its own, or those of the creatures it meets.
    pub(super) fn provoke(&mut self, newcomer: LivingId) {
        let is_fierce = |role| matches!(role, Role::Npc { aggressive: true, .. });
        if self[newcomer].role != Role::Player && !is_fierce(self[newcomer].role) {
            return;
        }
        for other in self.livings_at(self[newcomer].position.location).collect::<Vec<_>>() {
            for (hunter, prey) in [(newcomer, other), (other, newcomer)] {
                let is_hunting = is_fierce(self[hunter].role) && self[hunter].foe.is_none();
                if is_hunting && self[prey].role == Role::Player {
                    // A ghost, or someone out of reach, is left in peace.
                    _ = self.attack(hunter, prey);
                }
            }
        }
    }

    /// Ends a living's fights, as it leaves its location or its life.
    pub(super) fn end_fights(&mut self, who: LivingId) {
        self.stop_fighters(who, |game, it| it == who || game[it].foe == Some(who));
    }

    /// Ends the fights at a living's location that a high bridge now divides.
    pub(super) fn end_fights_out_of_reach(&mut self, who: LivingId) {
        self.stop_fighters(who, |game, it| {
            game[it].foe.is_some_and(|foe| game.is_out_of_reach(it, foe))
        });
    }

    fn stop_fighters(&mut self, near: LivingId, stops: impl Fn(&Self, LivingId) -> bool) {
        let here = self.livings_at(self[near].position.location);
        for fighter in here.filter(|&it| stops(self, it)).collect::<Vec<_>>() {
            self.living_mut(fighter).foe = None;
            self.clock.cancel(Timer::Blow(fighter));
        }
    }

    pub(in crate::game) fn strike(&mut self, who: LivingId) {
        let Some(victim) = self[who].foe else { return };
        self.engage(who, victim);
        self.fight_back(victim, who);
        if self.passes(HIT_PERCENT) {
            let harm = self.roll(6) + 1;
            self.hurt(victim, Harm::Blow(who), harm);
        } else {
            self.report_at(who, Happening::Missed { who, victim });
        }
    }
}
