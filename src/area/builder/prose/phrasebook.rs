//! All the words of an area, which designers can replace or translate.

use std::collections::{BTreeMap, BTreeSet};

use super::template::{Facts, Template};
use crate::{area::At, seed::Seed, wording::nearest_name};

/// The sections whose phrases are a name, a colon and a description.
const THINGS: [&str; 2] = ["item", "creature"];

/// Lists of phrases, each under a section and a key. The default is in English.
#[derive(Clone, Debug)]
pub struct Phrasebook {
    sections: BTreeMap<String, BTreeMap<String, Entry>>,
}

#[derive(Clone, Debug)]
struct Entry {
    phrases: Vec<Template>,
    /// How far the cycle moves from one row to the next.
    stride: u64,
    /// What the English phrases use is what is known where the key applies.
    facts: BTreeSet<String>,
    is_replaced: bool,
}

/// Why phrases were refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{key}: {cause}")]
pub struct PhraseError {
    /// The key, as `section.key`.
    pub key: String,
    /// What is wrong, and what would do.
    pub cause: String,
}

impl Default for Phrasebook {
    fn default() -> Self {
        let entry = |(key, phrases): (String, Vec<String>)| {
            let parse = |phrase: &String| Template::parse(phrase).expect("English phrases parse");
            let phrases: Vec<_> = phrases.iter().map(parse).collect();
            let facts = phrases.iter().flat_map(Template::facts).map(String::from).collect();
            (key, Entry { stride: stride(phrases.len()), phrases, facts, is_replaced: false })
        };
        let english: BTreeMap<String, BTreeMap<_, _>> =
            toml::from_str(Self::ENGLISH).expect("the English phrases are TOML");
        let section =
            |(name, keys): (_, BTreeMap<_, _>)| (name, keys.into_iter().map(entry).collect());
        Self { sections: english.into_iter().map(section).collect() }
    }
}

impl Phrasebook {
    /// The default phrases as TOML, with comments on when each is used.
    pub const ENGLISH: &str = include_str!("english.toml");

    /// Replaces the phrases of one key.
    pub fn replace(
        &mut self,
        section: &str,
        key: &str,
        phrases: &[impl AsRef<str>],
    ) -> Result<(), PhraseError> {
        let refuse = |cause: String| PhraseError { key: format!("{section}.{key}"), cause };
        let (section, key) = (section.to_lowercase(), key.to_lowercase());
        let keys = self.entries().map(|(key, _)| key);
        let nearest = nearest_name(&format!("{section}.{key}"), keys).unwrap_or_default();
        let entry = self.sections.get_mut(&section).and_then(|keys| keys.get_mut(&key));
        let entry =
            entry.ok_or_else(|| refuse(format!("unknown key: did you mean `{nearest}`?")))?;
        if phrases.is_empty() {
            return Err(refuse("has no phrase: write \"\" to say nothing".into()));
        }
        let parse = |text: &str| {
            let phrase = Template::parse(text)?;
            if let Some(fact) = phrase.facts().into_iter().find(|&it| !entry.facts.contains(it)) {
                let known: Vec<_> = entry.facts.iter().map(|fact| format!("{{{fact}}}")).collect();
                let known = if known.is_empty() { "none".into() } else { known.join(", ") };
                return Err(format!("uses {{{fact}}}, but the facts known here are {known}"));
            }
            if THINGS.contains(&&*section) && !phrase.always_has(':') {
                return Err("needs a colon between the name and the description".into());
            }
            Ok(phrase)
        };
        let explained =
            |text: &str| parse(text).map_err(|cause| refuse(format!("{text:?} {cause}")));
        entry.phrases =
            phrases.iter().map(|text| explained(text.as_ref())).collect::<Result<_, _>>()?;
        (entry.stride, entry.is_replaced) = (stride(phrases.len()), true);
        Ok(())
    }

    /// The keys that still have their English phrases, as `section.key`.
    pub fn unreplaced(&self) -> impl Iterator<Item = String> {
        self.entries().filter(|(_, entry)| !entry.is_replaced).map(|(key, _)| key)
    }

    fn entries(&self) -> impl Iterator<Item = (String, &Entry)> {
        self.sections.iter().flat_map(|(section, keys)| {
            keys.iter().map(move |(key, entry)| (format!("{section}.{key}"), entry))
        })
    }

    /// A phrase for a location. Phrases cycle across the lattice, so that with four or more no
    /// location has the same one as any of its eight neighbours. Lists of one key and length stay in
    /// step across sections.
    pub(super) fn say(
        &self,
        section: &str,
        key: &str,
        facts: &Facts,
        at: At,
        seed: Seed,
    ) -> String {
        let Entry { phrases, stride, .. } = &self.sections[section][key];
        let (count, seed) = (phrases.len() as u64, seed.derive(key));
        let turn = match count {
            // No stride keeps four apart, but a square of them does.
            4 => at.x as u64 % 2 + at.y as u64 % 2 * 2,
            _ => at.x as u64 + stride * at.y as u64,
        };
        let (turn, chance) = (turn + seed.0 % count, seed.derive(section).at(at));
        let mut text = String::new();
        phrases[(turn % count) as usize].fill(facts, chance, &mut text);
        text
    }

    /// The name and description of an item or a creature.
    pub(in crate::area::builder) fn thing(
        &self,
        section: &str,
        key: &str,
        seed: Seed,
    ) -> (String, String) {
        let text = self.say(section, key, &[], At::new(0, 0, 0), seed);
        let (name, description) = text.split_once(':').expect("a thing's phrase has a colon");
        (name.trim().into(), description.trim().into())
    }
}

/// The stride that keeps the locations which share one of `count` phrases furthest apart.
fn stride(count: usize) -> u64 {
    let count = count as u64;
    let least_squared_distance = |stride: &u64| {
        let squared = |rows: u64| {
            let columns = rows * stride % count;
            rows * rows + columns.min(count - columns).pow(2)
        };
        (1..=count.isqrt() + 1).map(squared).min()
    };
    (1..=count).max_by_key(least_squared_distance).unwrap_or(1)
}
