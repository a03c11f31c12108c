//! Appearing, walking, journeys and wandering.

use std::time::Duration;

use crate::{
    area::{Exit, Habitat, Heading, LocationId, Npc, Position, Way},
    game::{
        Activity, Command, Game, Happening, Living, LivingId, Motion, Refusal, Role, Vitality,
        clock::Timer, path,
    },
};

/// One step of a journey.
const STEP_INTERVAL: Duration = Duration::from_secs(1);
/// A wanderer stays from this many seconds to twice as many.
const WANDER_DELAY_S: i32 = 30;

impl Game<'_> {
    /// Adds a new character, who stands unless the location is all water.
    pub fn add_player(&mut self, name: &str, location: LocationId) -> LivingId {
        self.add_living(Living::player(name, self.area.footing(location)))
    }

    /// Adds a creature. Only fish start in water, and they nowhere else.
    pub fn add_npc(&mut self, npc: &Npc, location: LocationId) -> Result<LivingId, Refusal> {
        let position = self.fit_place(npc.habitat, location)?;
        let who = self.add_living(Living::npc(npc, position));
        if npc.wanders {
            self.schedule_wander(who);
        }
        Ok(who)
    }

    /// Puts a living at a location, as if it had been added there.
    pub fn teleport(&mut self, who: LivingId, location: LocationId) -> Result<(), Refusal> {
        let position = match self[who].role {
            _ if self[who].vitality == Vitality::Gone => return Err(Refusal::NotHere),
            Role::Player => self.area.footing(location),
            Role::Npc { habitat, .. } => self.fit_place(habitat, location)?,
        };
        self.interrupt(who);
        self.report(location, Happening::Appeared { who });
        self.arrive(who, position);
        Ok(())
    }

    /// Mounts a living that is out of the water, or dismounts it.
    pub fn set_mounted(&mut self, who: LivingId, mounted: bool) {
        let living = self.living_mut(who);
        living.mounted = mounted && living.is_alive() && !living.position.in_water;
    }

    fn fit_place(&self, habitat: Habitat, location: LocationId) -> Result<Position, Refusal> {
        let (kind, in_water) = (self.area[location].kind, habitat == Habitat::Water);
        let fits = if in_water { kind.is_wet() } else { kind.has_footing() };
        fits.then_some(Position { location, in_water }).ok_or(Refusal::Unnatural)
    }

    fn add_living(&mut self, living: Living) -> LivingId {
        let (who, position) = (LivingId(self.livings.len()), living.position);
        self.livings.push(living);
        self.report(position.location, Happening::Appeared { who });
        self.arrive(who, position);
        who
    }

    /// Refuses a command that the living is in no state for, and otherwise ends its journey.
    pub(in crate::game) fn make_ready(
        &mut self,
        who: LivingId,
        command: Command,
    ) -> Result<(), Refusal> {
        use Command::{Go, Goto, Jump, Revive};
        match self[who].vitality {
            Vitality::Gone => return Err(Refusal::NotHere),
            Vitality::Ghost if !matches!(command, Go(_) | Goto(_) | Jump | Revive) => {
                return Err(Refusal::Ghost);
            }
            _ if self[who].activity == Some(Activity::Climbing) => return Err(Refusal::Busy),
            _ => self.interrupt(who),
        }
        Ok(())
    }

    pub(super) fn interrupt(&mut self, who: LivingId) {
        if self.living_mut(who).activity.take().is_some() {
            self.clock.cancel(Timer::Activity(who));
        }
    }

    pub(in crate::game) fn walk(&mut self, who: LivingId, heading: Heading) -> Result<(), Refusal> {
        let (from, gait) = (self[who].position, self[who].gait());
        let Some(exit) = gait.exits(self.area, from).find(|exit| exit.heading == heading) else {
            return Err(match self.open_exit(from, heading) {
                Err(refusal) => refusal,
                Ok(_) if self[who].role == Role::Player => Refusal::MustSwim(heading),
                Ok(_) => Refusal::Unnatural,
            });
        };
        let swims = exit.way == Way::Swim && self[who].is_alive();
        self.take_exit(who, exit, if swims { Motion::Swam } else { Motion::Walked });
        Ok(())
    }

    /// The exit in a direction, or what closes it from this position.
    pub(super) fn open_exit(&self, from: Position, heading: Heading) -> Result<Exit, Refusal> {
        let exit = self.area.exit(from.location, heading).ok_or(Refusal::NoExit(heading))?;
        match (exit.way, from.in_water, self.area[from.location].current()) {
            _ if self.area.open_exits(from).any(|open| open == exit) => Ok(exit),
            (Way::Swim, true, Some(current)) => Err(Refusal::Blocked(current)),
            (Way::Swim, ..) => Err(Refusal::OnDeck),
            _ => Err(Refusal::UnderDeck),
        }
    }

    pub(super) fn take_exit(&mut self, who: LivingId, exit: Exit, motion: Motion) {
        self.report_at(who, Happening::Moved { who, heading: exit.heading, to: exit.to, motion });
        self.arrive(who, self.area.arrival(exit));
    }

    /// Every change of position ends here.
    pub(super) fn arrive(&mut self, who: LivingId, to: Position) {
        let from = self[who].position.location;
        if from != to.location {
            self.end_fights(who);
        }
        self.livings_at.remove(&(from, who));
        self.livings_at.insert((to.location, who));
        let living = self.living_mut(who);
        living.position = to;
        living.mounted &= !to.in_water;
        self.end_fights_out_of_reach(who);
        self.learn_here(who);
        self.start_drift(who);
        self.provoke(who);
    }

    pub(in crate::game) fn start_journey(
        &mut self,
        who: LivingId,
        goal: LocationId,
    ) -> Result<(), Refusal> {
        let mut route = path::find(self.area, self[who].position, goal, self[who].gait())?;
        route.reverse();
        self.travel(who, route);
        Ok(())
    }

    fn travel(&mut self, who: LivingId, steps_left: Vec<Heading>) {
        if !steps_left.is_empty() {
            self.living_mut(who).activity = Some(Activity::Travelling(steps_left));
            self.clock.start(Timer::Activity(who), STEP_INTERVAL);
        }
    }

    pub(in crate::game) fn continue_journey(&mut self, who: LivingId) {
        match self.living_mut(who).activity.take() {
            Some(Activity::Climbing) => self.finish_climb(who),
            Some(Activity::Travelling(mut steps)) => {
                let step = steps.pop().map(|heading| self.walk(who, heading));
                if step == Some(Ok(())) {
                    self.travel(who, steps);
                }
            }
            None => {}
        }
    }

    fn schedule_wander(&mut self, who: LivingId) {
        let seconds = WANDER_DELAY_S + self.roll(WANDER_DELAY_S + 1);
        self.clock.start(Timer::Wander(who), Duration::from_secs(seconds as u64));
    }

    pub(in crate::game) fn wander(&mut self, who: LivingId) {
        let living = &self[who];
        if living.foe.is_none() && living.activity.is_none() {
            let ways: Vec<_> = living.gait().exits(self.area, living.position).collect();
            self.pick(&ways).map(|exit| self.walk(who, exit.heading));
        }
        self.schedule_wander(who);
    }
}
