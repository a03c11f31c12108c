//! Harm, death, ghosts, healing and rest.

use std::time::Duration;

use crate::{
    area::Item,
    game::{Game, Happening, Harm, Living, LivingId, Place, Refusal, Role, Vitality, clock::Timer},
};

/// The time to regain one point of life.
const HEAL_INTERVAL: Duration = Duration::from_secs(30);
/// The time to regain one point of stamina.
const REST_INTERVAL: Duration = Duration::from_secs(3);
/// A ghost comes back with this share of its life.
const REVIVED_PERCENT: i32 = 25;
const PLAYER_CORPSE_KG: u16 = 70;

impl Game<'_> {
    /// Takes life from a living, which dies below 0. A ghost takes no harm.
    pub fn hurt(&mut self, who: LivingId, cause: Harm, amount: i32) {
        if !self[who].is_alive() {
            return;
        }
        let amount = amount.max(0);
        self.living_mut(who).life -= amount;
        self.report_at(who, Happening::Hurt { who, cause, amount });
        if self[who].life < 0 {
            self.die(who);
        } else {
            self.clock.start(Timer::Heal(who), HEAL_INTERVAL);
        }
    }

    /// Gives a living all its life and stamina back.
    pub fn restore(&mut self, who: LivingId) -> Result<(), Refusal> {
        let living = self.living_mut(who);
        if !living.is_alive() {
            return Err(Refusal::Ghost);
        }
        (living.life, living.stamina) = (living.max_life, Living::MAX_STAMINA);
        Ok(())
    }

    fn die(&mut self, who: LivingId) {
        self.interrupt(who);
        self.end_fights(who);
        let Living { position, role, max_life, .. } = self[who];
        let weight_kg = if role == Role::Player { PLAYER_CORPSE_KG } else { max_life as u16 / 4 };
        let corpse = Item::new(&format!("{}'s corpse", self[who].name), "It is cold.", weight_kg);
        let corpse = self.add_item(&Item { contents: Some(vec![]), ..corpse }, position);
        let spilled = self.flows(position);
        for thing in self[who].belongings.clone() {
            self.place(thing, if spilled { Place::Lying(position) } else { Place::Inside(corpse) });
        }
        self.report(position.location, Happening::Died { who, corpse, spilled });

        for timer in [Timer::Heal(who), Timer::Wander(who), Timer::Drift(who, position.location)] {
            self.clock.cancel(timer);
        }
        let living = self.living_mut(who);
        (living.life, living.mounted) = (0, false);
        if role == Role::Player {
            living.vitality = Vitality::Ghost;
            self.start_drift(who);
        } else {
            living.vitality = Vitality::Gone;
            self.livings_at.remove(&(position.location, who));
        }
    }

    pub(in crate::game) fn revive(&mut self, who: LivingId) -> Result<(), Refusal> {
        let living = self.living_mut(who);
        if living.is_alive() {
            return Err(Refusal::Alive);
        }
        living.vitality = Vitality::Alive;
        living.life = living.max_life * REVIVED_PERCENT / 100;
        self.clock.start(Timer::Heal(who), HEAL_INTERVAL);
        self.report_at(who, Happening::Revived { who });
        self.arrive(who, self[who].position);
        Ok(())
    }

    pub(super) fn tire(&mut self, who: LivingId, stamina: i32) -> Result<(), Refusal> {
        if self[who].stamina < stamina {
            return Err(Refusal::Exhausted);
        }
        self.living_mut(who).stamina -= stamina;
        self.clock.start(Timer::Rest(who), REST_INTERVAL);
        Ok(())
    }

    pub(in crate::game) fn heal(&mut self, who: LivingId) {
        let living = self.living_mut(who);
        living.life = living.max_life.min(living.life + 1);
        if living.life < living.max_life {
            self.clock.start(Timer::Heal(who), HEAL_INTERVAL);
        }
    }

    pub(in crate::game) fn rest(&mut self, who: LivingId) {
        let living = self.living_mut(who);
        living.stamina = Living::MAX_STAMINA.min(living.stamina + 1);
        if living.stamina < Living::MAX_STAMINA {
            self.clock.start(Timer::Rest(who), REST_INTERVAL);
        }
    }
}
