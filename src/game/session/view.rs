//! What the player sees on looking.

use std::collections::BTreeMap;

use super::{
    Objection, Session,
    nouns::{Fit, fit},
};
use crate::{
    area::{Depth, Exit, Keyword, Kind, Tint, Upstream, Water, Way},
    game::{LivingId, ThingId},
    wording::{capitalised, indefinite, listed},
};

pub(super) fn describe_water(water: Water) -> String {
    let depth = if water.depth == Depth::Deep { "deep" } else { "shallow" };
    let Some(current) = water.current else { return format!("{depth}, still water") };
    let force = ["idles", "slides", "pulls", "races"][usize::from(water.strength.min(3))];
    let against = match water.upstream {
        Upstream::Free => "",
        Upstream::Hard => ", hard to swim against",
        Upstream::Block => ", and will let you go no other way",
    };
    format!("{depth} water that {force} {current}{against}")
}

impl Session<'_> {
    pub(super) fn look(&mut self, what: &str) -> Result<(), Objection> {
        let what = what.trim_start_matches("at ").trim_start_matches("in ");
        if ["", "around", "here"].contains(&what) {
            self.look_around();
            return Ok(());
        }
        let (living, thing) = (self.find_living(what), self.find_near(what));
        let living_fit = living.and_then(|who| fit(&self.game[who].name, what));
        let thing_fit = thing.as_ref().ok().and_then(|&it| fit(&self.game[it].item.name, what));
        let best = living_fit.into_iter().chain(thing_fit).min();
        // "river" is the river, even with a river otter in it.
        let is_named = best.is_some_and(|fit| fit <= Fit::Noun);
        if let Some(text) = self.scenery(what).filter(|_| !is_named) {
            self.say(Tint::Plain, &text);
        } else if let Some(who) = living.filter(|_| living_fit == best) {
            let (name, living) = (capitalised(&self.the_living(who)), &self.game[who]);
            let state = format!("{name} has {} of {} life.", living.life, living.max_life);
            self.say(Tint::Plain, format!("{} {state}", living.description).trim_start());
        } else {
            self.look_at(thing?);
        }
        Ok(())
    }

    fn look_at(&mut self, id: ThingId) {
        let thing = &self.game[id];
        let mut facts = vec![thing.item.description.clone()];
        facts.push(format!("It weighs {} kg.", self.game.weight_kg(id)));
        facts.extend(thing.item.unique.then(|| "There is no other like it.".into()));
        facts.extend(
            thing.item.armour.map(|penalty| format!("It can be worn, at a penalty of {penalty}.")),
        );
        facts.extend(
            (thing.item.coins > 0).then(|| format!("It is worth {} coins.", thing.item.coins)),
        );
        if thing.is_container() {
            let contents = self.tally(thing.contents.iter().copied());
            facts.push(format!("It holds {}.", contents.as_deref().unwrap_or("nothing")));
        }
        self.say(Tint::Plain, facts.join(" ").trim_start());
    }

    /// The location's title, which is all that a traveller sees in passing.
    pub(super) fn glance(&mut self) {
        let location = &self.game.area()[self.player().position.location];
        self.say(Tint::Bold, &location.name);
        self.said.push(Tint::Dim, format!("  {}", location.at));
    }

    pub(super) fn look_around(&mut self) {
        let (area, position) = (self.game.area(), self.player().position);
        let location = &area[position.location];
        self.glance();
        self.say(Tint::Plain, &location.description);
        self.say(Tint::Blue, self.water_lines().join(" ").trim_end());
        if !position.in_water {
            let label = |exit: Exit| match exit.way {
                Way::Road | Way::Bridge => format!("{} ({})", exit.heading, exit.way),
                _ => exit.heading.to_string(),
            };
            let walked = area.open_exits(position).filter(|exit| exit.way != Way::Swim);
            let exits = walked.map(label).collect::<Vec<_>>().join(", ");
            let exits = if exits.is_empty() { "none" } else { &exits };
            self.say(Tint::Green, &format!("Exits: {exits}."));
        }
        let others = self.game.livings_at(position.location).filter(|&who| who != self.me);
        let company: Vec<_> = others.map(|who| self.presence(who)).collect();
        self.say(Tint::Yellow, &company.join(" "));
        if let Some(things) = self.tally(self.game.things_at(position)) {
            let place = if position.in_water { "In the water" } else { "Lying here" };
            self.say(Tint::Cyan, &format!("{place}: {things}."));
        }
    }

    pub(super) fn is_at_ford(&self) -> bool {
        let location = &self.game.area()[self.player().position.location];
        matches!(location.kind, Kind::Bridge { ford: true, .. })
    }

    fn water_lines(&self) -> Vec<String> {
        let position = self.player().position;
        let kind = self.game.area()[position.location].kind;
        let Some(water) = kind.water().map(describe_water) else {
            return match self.game.swum_exits(position).next() {
                Some(_) if self.player().is_alive() => vec!["You could `swim` from here.".into()],
                _ => vec![self.ways_to_swim()],
            };
        };
        if !position.in_water && self.is_at_ford() {
            return vec![format!("You are wading through {water}. You could `jump` in and swim.")];
        } else if !position.in_water {
            return vec![format!("Below is {water}. You could `jump`.")];
        }
        let mut lines = vec![format!("You are in {water}.")];
        if self.is_at_ford() {
            lines.push("The ford is under you, and you could `climb` to your feet.".into());
        } else if let Kind::Bridge { reachable, .. } = kind {
            let height = if reachable { "low enough to `climb`" } else { "far out of reach" };
            lines.push(format!("The bridge overhead is {height}."));
        }
        lines.push(self.ways_to_swim());
        lines
    }

    /// The open swum exits, and which of them lead ashore.
    pub(super) fn ways_to_swim(&self) -> String {
        let (area, player) = (self.game.area(), self.player());
        let ways = |only_ashore: bool| {
            let exits = self.game.swum_exits(player.position);
            let exits = exits.filter(|exit| !only_ashore || !area[exit.to].kind.is_wet());
            exits.map(|exit| exit.heading.word()).collect::<Vec<_>>()
        };
        let verb = if player.is_alive() { "swim" } else { "glide" };
        let open = format!("You can {verb} {}.", listed(&ways(false), "or"));
        match ways(true) {
            _ if ways(false).is_empty() => String::new(),
            _ if !player.position.in_water => open,
            shores if shores.is_empty() => format!("{open} No shore is within a stroke."),
            shores => format!("{open} The shore is {}.", listed(&shores, "and")),
        }
    }

    fn presence(&self, who: LivingId) -> String {
        let place = match (self.game[who].position.in_water, self.player().position.in_water) {
            _ if self.is_at_ford() => "here",
            (true, false) => "in the water below",
            (false, true) => "on the bridge above",
            _ => "here",
        };
        format!("{} is {place}.", capitalised(&indefinite(&self.game[who].name)))
    }

    /// The things as a list, with a count for those that share a name.
    pub(super) fn tally(&self, things: impl Iterator<Item = ThingId>) -> Option<String> {
        let mut counts: BTreeMap<String, usize> = BTreeMap::new();
        things.for_each(|thing| *counts.entry(self.a_thing(thing)).or_default() += 1);
        let entry = |(name, count)| if count == 1 { name } else { format!("{name} (×{count})") };
        let entries: Vec<_> = counts.into_iter().map(entry).collect();
        (!entries.is_empty()).then(|| listed(&entries, "and"))
    }
}
