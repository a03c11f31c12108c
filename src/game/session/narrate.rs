//! Events in words, as the player sees them.

use super::Session;
use crate::{
    area::{Heading, LocationId, Tint},
    game::{Activity, Event, Happening, Harm, LivingId, Motion},
    wording::{capitalised, indefinite},
};

type Line = (Tint, String);

/// Where something comes from that moves by `heading`.
fn origin(heading: Heading) -> String {
    match heading {
        Heading::Up => "below".into(),
        Heading::Down => "above".into(),
        _ => format!("the {}", heading.opposite()),
    }
}

impl Session<'_> {
    /// Tells what has just happened. After a move comes the new view, then what followed.
    pub(super) fn narrate(&mut self) {
        for Event { location, what } in self.game.take_events() {
            let is_mine = subject(what) == Some(self.me);
            let line =
                if is_mine { self.describe_own_event(what) } else { self.sight(location, what) };
            if let Some((tint, text)) = line {
                self.say(tint, &capitalised(&text));
            }
            if is_mine && changes_view(what) {
                match self.player().activity {
                    Some(Activity::Travelling(_)) => self.glance(),
                    _ => self.look_around(),
                }
            }
        }
    }

    fn describe_own_event(&self, what: Happening) -> Option<Line> {
        use Happening::*;
        let plain = |text: String| (Tint::Plain, text);
        let blue = |text: &str| (Tint::Blue, text.to_owned());
        Some(match what {
            Moved { motion: Motion::Swam, heading, .. } if self.player().position.in_water => {
                blue(&format!("You swim {heading}."))
            }
            Moved { motion: Motion::Swam, .. } => blue("You haul yourself ashore."),
            Moved { motion: Motion::Swept, heading, .. } => {
                blue(&format!("The current carries you {heading}."))
            }
            Floundered { .. } => blue("You flounder."),
            Hurt { cause, amount, .. } => (Tint::Red, self.describe_own_harm(cause, amount)),
            Died { spilled, .. } => {
                let gear = if spilled { "scatters on the water" } else { "stays on your corpse" };
                let text =
                    format!("You die, and all you had {gear}. You are a ghost until you `revive`.");
                (Tint::Red, text)
            }
            Revived { .. } => (Tint::Green, "You draw breath again, weak but alive.".into()),
            Learnt { skill, .. } => {
                (Tint::Green, format!("You have learnt to `{}`.", skill.word()))
            }
            Improved { skill, ability, .. } => {
                (Tint::Green, format!("Your {} ability rises to {ability}.", skill.word()))
            }
            Jumped { .. } if self.is_at_ford() => blue("You let the water take your weight."),
            Fell { .. } if self.is_at_ford() => blue("A stone rolls, and you lose your footing."),
            Climbing { .. } if self.is_at_ford() => plain("You feel for the bottom.".into()),
            Climbed { succeeded, .. } if self.is_at_ford() => blue(if succeeded {
                "You find your feet."
            } else {
                "The gravel slides from under you."
            }),
            Jumped { .. } => blue("You jump, and the water closes over your head."),
            Fell { .. } => blue("A plank gives way, and you drop into the water."),
            Climbing { .. } => plain("You get a grip on the bridge, and start to climb.".into()),
            Climbed { succeeded: true, .. } => plain("You pull yourself onto the bridge.".into()),
            Climbed { .. } => blue("Your grip fails, and you fall back."),
            Attacked { victim, .. } => plain(format!("You attack {}.", self.the_living(victim))),
            Missed { victim, .. } => (Tint::Dim, format!("You miss {}.", self.the_living(victim))),
            Took { thing, .. } => plain(format!("You take {}.", self.the_thing(thing))),
            Dropped { thing, .. } => plain(format!("You drop {}.", self.the_thing(thing))),
            Stowed { thing, container, .. } => plain(format!(
                "You put {} in {}.",
                self.the_thing(thing),
                self.the_thing(container)
            )),
            Dressed { thing, worn: true, .. } => {
                plain(format!("You put on {}.", self.the_thing(thing)))
            }
            Dressed { thing, .. } => plain(format!("You take off {}.", self.the_thing(thing))),
            Moved { .. } | Appeared { .. } | Drifted { .. } | WashedAshore { .. } | Lost { .. } => {
                return None;
            }
        })
    }

    fn describe_own_harm(&self, cause: Harm, amount: i32) -> String {
        let life = self.player().life;
        let what = match cause {
            Harm::Water => "You swallow water".into(),
            Harm::Rocks => "The current dashes you against a rock".into(),
            Harm::Blow(attacker) => format!("{} hits you", self.the_living(attacker)),
            Harm::Other => return format!("Your life is now {life}."),
        };
        format!("{what} (-{amount} life, {life} left).")
    }

    /// What the player sees of something that happened to another, if anything.
    fn sight(&self, location: LocationId, what: Happening) -> Option<Line> {
        use Happening::*;
        let here = self.player().position.location;
        let (living, thing) = (|who| self.the_living(who), |thing| self.the_thing(thing));
        Some(match what {
            Moved { who, to, heading, .. } if to == here => {
                let name = indefinite(&self.game[who].name);
                (Tint::Yellow, format!("{name} arrives from {}.", origin(heading)))
            }
            Drifted { thing, to, heading } if to == here => {
                let name = self.a_thing(thing);
                (Tint::Cyan, format!("The current brings {name} from {}.", origin(heading)))
            }
            WashedAshore { thing, to, .. } if to == here => {
                (Tint::Cyan, format!("The water leaves {} at your feet.", self.a_thing(thing)))
            }
            _ if location != here => return None,
            Moved { who, heading, motion, .. } => {
                let verb = if motion == Motion::Walked { "leaves" } else { "swims" };
                (Tint::Yellow, format!("{} {verb} {heading}.", living(who)))
            }
            Drifted { thing: it, heading, .. } => {
                (Tint::Cyan, format!("The current takes {} {heading}.", thing(it)))
            }
            WashedAshore { thing: it, heading, .. } => {
                (Tint::Cyan, format!("An eddy washes {} ashore, {heading}.", thing(it)))
            }
            Lost { thing: it } => {
                (Tint::Cyan, format!("The water swallows {} for good.", thing(it)))
            }
            Attacked { who, victim } => {
                (Tint::Red, format!("{} attacks {}!", living(who), living(victim)))
            }
            Missed { who, victim } => {
                (Tint::Dim, format!("{} misses {}.", living(who), living(victim)))
            }
            Hurt { who, cause: Harm::Blow(by), amount } if by == self.me => {
                (Tint::Plain, format!("You hit {} (-{amount} life).", living(who)))
            }
            Died { who, .. } => (Tint::Yellow, format!("{} dies.", living(who))),
            _ => return None,
        })
    }
}

const fn changes_view(what: Happening) -> bool {
    use Happening::*;
    matches!(
        what,
        Moved { .. }
            | Appeared { .. }
            | Jumped { .. }
            | Fell { .. }
            | Climbed { succeeded: true, .. }
    )
}

/// Whom a happening is about.
const fn subject(what: Happening) -> Option<LivingId> {
    use Happening::*;
    match what {
        Moved { who, .. }
        | Appeared { who }
        | Floundered { who }
        | Hurt { who, .. }
        | Died { who, .. }
        | Revived { who }
        | Learnt { who, .. }
        | Improved { who, .. }
        | Jumped { who }
        | Fell { who }
        | Climbing { who }
        | Climbed { who, .. }
        | Attacked { who, .. }
        | Missed { who, .. }
        | Took { who, .. }
        | Dropped { who, .. }
        | Stowed { who, .. }
        | Dressed { who, .. } => Some(who),
        Drifted { .. } | WashedAshore { .. } | Lost { .. } => None,
    }
}
