//! Naming things and livings, and finding the one that a player names.

use super::{Objection, Session};
use crate::{
    game::{LivingId, ThingId},
    wording::{definite, indefinite},
};

/// Whether each typed word starts a word of the name.
fn matches_name(name: &str, typed: &str) -> bool {
    let name = name.to_lowercase();
    let mut words =
        typed.split(' ').filter(|word| !["", "the", "a", "an"].contains(word)).peekable();
    words.peek().is_some()
        && words
            .all(|word| name.split([' ', '-']).any(|part| part.starts_with(word)) || name == word)
}

/// The name in lower case, without the article at its start.
pub fn bare(name: &str) -> String {
    let name = name.trim().to_lowercase();
    let rest = ["the ", "a ", "an "].iter().find_map(|article| name.strip_prefix(article));
    rest.unwrap_or(&name).to_owned()
}

/// How well typed words name something. The best comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// They are its whole name.
    Exact,
    /// They say what it is, as "otter" does of a river otter.
    Noun,
    /// Each is a word of its name.
    Words,
    /// Each starts a word of its name.
    Starts,
}

pub fn fit(name: &str, typed: &str) -> Option<Fit> {
    let (name, typed) = (bare(name), bare(typed));
    let has_word = |word: &str| name.split([' ', '-']).any(|part| part == word);
    match () {
        _ if name == typed => Some(Fit::Exact),
        _ if !matches_name(&name, &typed) => None,
        _ if name.ends_with(&format!(" {typed}")) => Some(Fit::Noun),
        _ if typed.split(' ').all(has_word) => Some(Fit::Words),
        _ => Some(Fit::Starts),
    }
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

    /// The first of `among` that this name fits best.
    pub(super) fn find_thing(&self, typed: &str, among: &[ThingId]) -> Option<ThingId> {
        let fitted = |&thing: &ThingId| Some((fit(&self.game[thing].item.name, typed)?, thing));
        among.iter().filter_map(fitted).min_by_key(|&(fit, _)| fit).map(|(_, thing)| thing)
    }

    /// Anything that the player carries or stands by.
    pub(super) fn find_near(&self, typed: &str) -> Result<ThingId, Objection> {
        let near = self.and_contents([self.belongings(), self.things_here()].concat());
        self.find_thing(typed, &near).ok_or_else(|| format!("You see no \"{typed}\" here."))
    }

    pub(super) fn find_living(&self, typed: &str) -> Option<LivingId> {
        let here = self.game.livings_at(self.player().position.location);
        let fitted = |who: LivingId| Some((fit(&self.game[who].name, typed)?, who));
        here.filter(|&who| who != self.me).filter_map(fitted).min().map(|(_, who)| who)
    }
}
