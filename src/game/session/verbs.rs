//! The player's commands: their words, their help, and what each asks of the game.

use std::time::Duration;

use super::{
    Objection, Session,
    nouns::{Fit, fit},
};
use crate::{
    area::{At, Heading, Keyword, Kind, Location, LocationId, Tint, Tinted, player_map, text_map},
    game::{Command, Place, Refusal, ThingId},
    wording::{capitalised, did_you_mean},
};

/// The longest `wait`, a little over eleven days.
const LONGEST_WAIT_S: f64 = 1e6;

/// A command's words, its argument (in brackets if optional), its help and its action.
struct Verb(
    &'static [&'static str],
    &'static str,
    &'static str,
    fn(&mut Session, &str) -> Result<(), Objection>,
);

#[rustfmt::skip]
const PLAYERS_VERBS: &[Verb] = &[
    Verb(&["go", "walk"], "DIRECTION", "walk; n, ne, e … u and d do the same", |s, way| s.order(Command::Go(heading(way)?))),
    Verb(&["swim"], "[DIRECTION]", "enter the water, or take a stroke", |s, way| s.swim(way)),
    Verb(&["jump"], "", "leave a bridge for the water", |s, _| s.order(Command::Jump)),
    Verb(&["climb"], "", "climb from the water onto a low bridge", |s, _| s.order(Command::Climb)),
    Verb(&["goto"], "X,Y or NAME", "walk there by the shortest dry way", |s, place| s.goto(place)),
    Verb(&["look", "l", "examine", "x"], "[THING]", "look around, or at something", |s, what| s.look(what)),
    Verb(&["map", "m"], "", "the locations nearby", |s, _| s.show(s.local_map())),
    Verb(&["worldmap", "wm"], "", "the sectors, rivers and roads", |s, _| s.show(s.world_map())),
    Verb(&["chart"], "[SCALE]", "the towns, lakes, roads and rivers around you", |s, scale| s.chart(scale)),
    Verb(&["inventory", "i", "inv"], "", "what you carry", |s, _| s.show(s.inventory())),
    Verb(&["score", "skills"], "", "your life, skills and chances", |s, _| s.show(s.score())),
    Verb(&["take", "get"], "THING [from BOX]", "pick it up; `all` works too", |s, what| s.take(what)),
    Verb(&["drop"], "THING", "let it go", |s, what| s.handle(what, Command::Drop)),
    Verb(&["put"], "THING in BOX", "put it into a container", |s, what| s.put(what)),
    Verb(&["wear"], "THING", "put it on", |s, what| s.wear(what, true)),
    Verb(&["remove"], "THING", "take it off", |s, what| s.wear(what, false)),
    Verb(&["attack", "kill", "k"], "CREATURE", "start a fight", |s, whom| s.attack(whom)),
    Verb(&["revive", "pray"], "", "come back to life", |s, _| s.order(Command::Revive)),
    Verb(&["wait"], "[SECONDS]", "let time pass, by default 20 seconds", |s, time| s.wait(time)),
    Verb(&["help", "?"], "", "this list", |s, _| s.show(help())),
    Verb(&["quit", "exit", "q"], "", "leave the game", |s, _| s.quit()),
];

#[rustfmt::skip]
const DESIGNERS_VERBS: &[Verb] = &[
    Verb(&["teleport", "tp"], "X,Y or NAME", "appear there", |s, place| s.teleport(place)),
    Verb(&["skill", "set"], "swim|climb N", "set an ability, from 1 to 100", |s, words| s.set_skill(words)),
    Verb(&["spawn"], "NAME [TRAITS]", "make an item: 12kg unique container armour=5", |s, words| s.spawn(words)),
    Verb(&["life"], "[N]", "set your life, by default to full", |s, life| s.set_life(life)),
    Verb(&["plank"], "", "fall through the bridge that you stand on", |s, _| s.break_plank()),
    Verb(&["mount"], "", "get on a horse, which will not swim", |s, _| s.ride(true)),
    Verb(&["dismount"], "", "get off it", |s, _| s.ride(false)),
];

fn verbs() -> impl Iterator<Item = &'static Verb> {
    PLAYERS_VERBS.iter().chain(DESIGNERS_VERBS)
}

fn help() -> Tinted {
    let mut help = Tinted::default();
    for (title, verbs) in [("Playing", PLAYERS_VERBS), ("Designing", DESIGNERS_VERBS)] {
        help.push_line(Tinted::new(Tint::Bold, title));
        for Verb(words, argument, purpose, _) in verbs {
            let usage = format!("{} {argument}", words[0]);
            help.push(Tint::Cyan, format!("\n  {usage:<24}")).push(Tint::Plain, purpose);
        }
    }
    help
}

pub(super) fn heading(word: &str) -> Result<Heading, Objection> {
    let word = word.replace(['-', ' '], "");
    let is_it = |heading: &Heading| heading.word() == word || heading.abbreviation() == word;
    let found = Heading::ALL.iter().copied().find(is_it);
    found.ok_or_else(|| format!("\"{word}\" is not a direction: try north, ne or down."))
}

fn unknown(word: &str) -> Objection {
    let known =
        verbs().flat_map(|verb| verb.0).copied().chain(Heading::ALL.iter().map(|it| it.word()));
    match did_you_mean(word, known.filter(|known| known.len() > 2)) {
        Some(known) => format!("\"{word}\" is not a command. Did you mean `{known}`?"),
        None => format!("\"{word}\" is not a command: `help` lists them."),
    }
}

impl From<Refusal> for Objection {
    fn from(refusal: Refusal) -> Self {
        refusal.to_string()
    }
}

impl Session<'_> {
    pub(super) fn run_command(&mut self, line: &str) -> Result<(), Objection> {
        let line = line.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
        if let Ok(heading) = heading(&line) {
            return self.order(Command::Go(heading));
        }
        let (word, rest) = line.split_once(' ').unwrap_or((&line, ""));
        match verbs().find(|verb| verb.0.contains(&word)) {
            None if word.is_empty() => Ok(()),
            None => Err(unknown(word)),
            Some(Verb(words, argument, purpose, _))
                if rest.is_empty() && argument.starts_with(char::is_alphabetic) =>
            {
                Err(format!("Try `{} {argument}` to {purpose}.", words[0]))
            }
            Some(Verb(.., action)) => action(self, rest),
        }
    }

    pub(super) fn order(&mut self, command: Command) -> Result<(), Objection> {
        Ok(self.game.perform(self.me, command)?)
    }

    pub(super) fn show(&mut self, text: Tinted) -> Result<(), Objection> {
        self.said.push_line(text);
        Ok(())
    }

    fn quit(&mut self) -> Result<(), Objection> {
        self.has_quit = true;
        self.show(Tinted::new(Tint::Plain, "Farewell."))
    }

    fn local_map(&self) -> Tinted {
        text_map::local(self.game.area(), self.player().position.location)
    }

    fn world_map(&self) -> Tinted {
        let area = self.game.area();
        let sectors = self.sectors.get_or_init(|| area.sectors());
        text_map::world_around(sectors, area[self.player().position.location].at)
    }

    fn chart(&mut self, scale: &str) -> Result<(), Objection> {
        let scale = Some(scale).filter(|scale| !scale.is_empty()).map(str::parse).transpose();
        let scale =
            scale.or(Err("Give the locations to a square of the chart, as in `chart 2`."))?;
        let area = self.game.area();
        self.show(player_map::around(area, area[self.player().position.location].at, scale))
    }

    fn swim(&mut self, way: &str) -> Result<(), Objection> {
        let way = Some(way).filter(|way| !way.is_empty()).map(heading).transpose()?;
        match self.game.perform(self.me, Command::Swim(way)) {
            Err(Refusal::WhichWay) if self.player().position.in_water => Err(self.ways_to_swim()),
            Err(refusal @ (Refusal::WhichWay | Refusal::NoSwumExit(_))) => {
                Err(format!("{refusal} {}", self.ways_to_swim()).trim_end().into())
            }
            outcome => Ok(outcome?),
        }
    }

    /// The location at some coordinates, or the nearest other one of those that a name fits best.
    pub(super) fn find_location(&self, typed: &str) -> Result<LocationId, Objection> {
        let (area, here) = (self.game.area(), self.player().position.location);
        if !typed.contains(char::is_alphabetic) {
            let at = typed.parse::<At>().map_err(|why| format!("That is no place: {why}."))?;
            return area.find(at).ok_or_else(|| format!("There is no location at {at}."));
        }
        let ranked = |(id, location): (LocationId, &Location)| {
            let is_ford = matches!(location.kind, Kind::Bridge { ford: true, .. });
            let kind = if is_ford { "ford" } else { location.kind.word() };
            let is_kind = [kind, location.terrain.word()].contains(&typed);
            // The last words of a title seldom say what the location is: "On the way to Damo".
            let fit = match fit(&location.name, typed) {
                Some(Fit::Exact) => Fit::Exact,
                _ if is_kind => Fit::Noun,
                other => other?.max(Fit::Words),
            };
            Some((fit, id == here, location.at.steps_to(area[here].at), id))
        };
        let nearest = area.iter().filter_map(ranked).min().map(|(.., id)| id);
        nearest.ok_or_else(|| format!("No location is called \"{typed}\"."))
    }

    fn goto(&mut self, place: &str) -> Result<(), Objection> {
        let goal = self.find_location(place)?;
        if goal == self.player().position.location {
            return Err("You are there.".into());
        }
        self.order(Command::Goto(goal))
    }

    fn attack(&mut self, whom: &str) -> Result<(), Objection> {
        let victim =
            self.find_living(whom).ok_or_else(|| format!("You see no \"{whom}\" here."))?;
        self.order(Command::Attack(victim))
    }

    fn wait(&mut self, time: &str) -> Result<(), Objection> {
        let number = time.trim_end_matches("seconds").trim_end_matches('s').trim_end();
        let seconds = if time.is_empty() { Some(20.0) } else { number.parse().ok() };
        let seconds = seconds.filter(|seconds| (0.0..=LONGEST_WAIT_S).contains(seconds));
        let seconds =
            seconds.ok_or(format!("Wait from 0 to {LONGEST_WAIT_S} seconds, as in `wait 20`."))?;
        self.say(Tint::Dim, "Time passes.");
        self.pass(Duration::from_secs_f64(seconds));
        Ok(())
    }

    fn take(&mut self, what: &str) -> Result<(), Objection> {
        let Some((what, container)) = what.split_once(" from ") else {
            let mut within_reach = self.things_here();
            if what != "all" {
                within_reach = self.and_contents([within_reach, self.belongings()].concat());
                within_reach.sort_by_key(|thing| self.player().belongings.contains(thing));
            }
            return self.order_each(what, &within_reach, "here", Command::Take);
        };
        let contents = Vec::from_iter(self.game[self.find_near(container)?].contents.clone());
        self.order_each(what, &contents, "in it", Command::Take)
    }

    fn put(&mut self, words: &str) -> Result<(), Objection> {
        let halves = words.split_once(" in ").or_else(|| words.split_once(" into "));
        let (what, container) = halves.ok_or("Put it in what? Try `put rope in sack`.")?;
        let container = self.find_near(container)?;
        let others = Vec::from_iter(self.belongings().into_iter().filter(|&it| it != container));
        self.order_each(what, &others, "on you", |thing| Command::Put(thing, container))
    }

    fn wear(&mut self, what: &str, on: bool) -> Result<(), Objection> {
        let mut things = self.belongings();
        let suits = |&thing: &ThingId| {
            let thing = &self.game[thing];
            thing.item.armour.is_some() && on != matches!(thing.place, Place::Worn(_))
        };
        things.sort_by_key(|thing| !suits(thing));
        things.retain(|thing| what != "all" || suits(thing));
        self.order_each(what, &things, "on you", if on { Command::Wear } else { Command::Remove })
    }

    fn handle(&mut self, what: &str, command: fn(ThingId) -> Command) -> Result<(), Objection> {
        self.order_each(what, &self.belongings(), "on you", command)
    }

    /// Gives a command for the named thing, or for `all`.
    fn order_each(
        &mut self,
        what: &str,
        among: &[ThingId],
        whereabouts: &str,
        command: impl Fn(ThingId) -> Command,
    ) -> Result<(), Objection> {
        if what != "all" {
            let missing = || format!("There is no \"{what}\" {whereabouts}.");
            return self.order(command(self.find_thing(what, among).ok_or_else(missing)?));
        }
        if among.is_empty() {
            return Err(format!("There is nothing suitable {whereabouts}."));
        }
        for &thing in among {
            if let Err(objection) = self.order(command(thing)) {
                let name = capitalised(&self.the_thing(thing));
                self.say(Tint::Plain, &format!("{name}: {objection}"));
            }
            self.narrate();
        }
        Ok(())
    }
}
