//! Naming things and livings, and finding the one that a player names.

use super::{Objection, Session};
use crate::game::{LivingId, ThingId};

/// "a rope", "an oar", "some coins". A name with a capital letter needs nothing.
pub fn indefinite(name: &str) -> String {
    let head = name.split(" of ").next().unwrap_or(name);
    let article = match name.chars().next() {
        Some(first) if first.is_uppercase() || first.is_ascii_digit() => "",
        _ if head.ends_with('s') && !head.ends_with("ss") && !head.ends_with("us") => "some ",
        Some('a' | 'e' | 'i' | 'o' | 'u') => "an ",
        _ => "a ",
    };
    format!("{article}{name}")
}

pub fn definite(name: &str) -> String {
    if name.starts_with(char::is_uppercase) { name.into() } else { format!("the {name}") }
}

/// "a", "a and b", "a, b and c".
pub fn listed(words: &[impl AsRef<str>], conjunction: &str) -> String {
    match &words.iter().map(AsRef::as_ref).collect::<Vec<_>>()[..] {
        [others @ .., last] if !others.is_empty() => {
            format!("{} {conjunction} {last}", others.join(", "))
        }
        few => few.concat(),
    }
}

/// Whether each typed word starts a word of the name.
pub fn matches_name(name: &str, typed: &str) -> bool {
    let name = name.to_lowercase();
    let mut words =
        typed.split(' ').filter(|word| !["", "the", "a", "an"].contains(word)).peekable();
    words.peek().is_some()
        && words
            .all(|word| name.split([' ', '-']).any(|part| part.starts_with(word)) || name == word)
}

impl Session<'_> {
    pub(super) fn a_thing(&self, thing: ThingId) -> String {
        let item = &self.game[thing].item;
        if item.unique { definite(&item.name) } else { indefinite(&item.name) }
    }

    pub(super) fn the_thing(&self, thing: ThingId) -> String {
        definite(&self.game[thing].item.name)
    }

    pub(super) fn the_living(&self, who: LivingId) -> String {
        if who == self.me { "you".into() } else { definite(&self.game[who].name) }
    }

    pub(super) fn things_here(&self) -> Vec<ThingId> {
        self.game.things_at(self.player().position).collect()
    }

    pub(super) fn belongings(&self) -> Vec<ThingId> {
        self.player().belongings.iter().copied().collect()
    }

    /// The things, followed by what is in them.
    pub(super) fn and_contents(&self, mut things: Vec<ThingId>) -> Vec<ThingId> {
        let mut next = 0;
        while let Some(&thing) = things.get(next) {
            things.extend(&self.game[thing].contents);
            next += 1;
        }
        things
    }

    /// The first of `among` with this name.
    pub(super) fn find_thing(&self, typed: &str, among: &[ThingId]) -> Option<ThingId> {
        among.iter().copied().find(|&thing| matches_name(&self.game[thing].item.name, typed))
    }

    /// Anything that the player carries or stands by.
    pub(super) fn find_near(&self, typed: &str) -> Result<ThingId, Objection> {
        let near = self.and_contents([self.belongings(), self.things_here()].concat());
        self.find_thing(typed, &near).ok_or_else(|| format!("You see no \"{typed}\" here."))
    }

    pub(super) fn find_living(&self, typed: &str) -> Option<LivingId> {
        let mut here = self.game.livings_at(self.player().position.location);
        here.find(|&who| who != self.me && matches_name(&self.game[who].name, typed))
    }
}
