//! Merging items and creatures. They have no identity but their place and what they are.

use std::collections::{BTreeMap, BTreeSet};

use super::{Change, Conflict, Field, Resolution, conflicts::what_became_of, location_at, nearest};
use crate::area::{Area, At, Habitat, Item, Kind, Npc, Placed};

/// An item or a creature.
pub trait Thing: Clone + PartialEq {
    const FIELD: Field;

    fn name(&self) -> &str;

    /// All that it is, in one line.
    fn summary(&self) -> String;

    /// Whether it may start at a location of this kind, if it was meant for one of the other.
    fn suits(&self, kind: Kind, meant: Option<Kind>) -> bool;
}

impl Thing for Item {
    const FIELD: Field = Field::Item;

    fn name(&self) -> &str {
        &self.name
    }

    fn summary(&self) -> String {
        let mut traits = vec![format!("{} kg", self.weight_kg)];
        traits.extend(self.unique.then(|| "unique".into()));
        traits.extend(self.armour.map(|penalty| format!("armour {penalty}")));
        traits.extend((self.coins > 0).then(|| format!("{} coins", self.coins)));
        traits.extend(self.contents.as_ref().map(|contents| {
            format!("holds [{}]", Vec::from_iter(contents.iter().map(Self::summary)).join("; "))
        }));
        format!("{} ({}) {:?}", self.name, traits.join(", "), self.description)
    }

    /// An item may lie in water, but one that was left on land must not float away.
    fn suits(&self, kind: Kind, meant: Option<Kind>) -> bool {
        kind.has_footing() || meant.is_some_and(|meant| !meant.has_footing())
    }
}

impl Thing for Npc {
    const FIELD: Field = Field::Creature;

    fn name(&self) -> &str {
        &self.name
    }

    fn summary(&self) -> String {
        let Self { name, description, habitat, life, aggressive, wanders } = self;
        let aggressive = if *aggressive { ", aggressive" } else { "" };
        let wanders = if *wanders { ", wanders" } else { "" };
        format!("{name} ({habitat}, {life} life{aggressive}{wanders}) {description:?}")
    }

    fn suits(&self, kind: Kind, _: Option<Kind>) -> bool {
        if self.habitat == Habitat::Water { kind.is_wet() } else { kind.has_footing() }
    }
}

/// The indices of the things in `all` that `others` lacks. Two alike need two to match them.
pub fn lacking<T: Thing>(all: &[Placed<T>], others: &[Placed<T>]) -> BTreeSet<usize> {
    let mut unmatched: BTreeMap<(At, &str), Vec<&T>> = BTreeMap::new();
    for Placed { at, what } in others {
        unmatched.entry((*at, what.name())).or_default().push(what);
    }
    let mut takes_match = |index: usize| {
        let Placed { at, what } = &all[index];
        let alike = unmatched.get_mut(&(*at, what.name()))?;
        Some(alike.swap_remove(alike.iter().position(|other| *other == what)?))
    };
    (0..all.len()).filter(|&index| takes_match(index).is_none()).collect()
}

/// The things of the merged area. `lists` and `areas` are each the old cut's, the designer's and the
/// new cut's. A designer's thing whose place no longer suits it moves to the nearest that does.
pub fn merge<T: Thing>(
    [old, edited, new]: [&[Placed<T>]; 3],
    [_, edited_area, new_area]: [&Area; 3],
    merged: &Area,
    conflicts: &mut Vec<Conflict>,
) -> Vec<Placed<T>> {
    let kind_at = |area, at| location_at(area, at).map(|location| location.kind);
    let suits = |thing: &Placed<T>, source| {
        let meant = kind_at(source, thing.at);
        kind_at(merged, thing.at).is_some_and(|kind| thing.what.suits(kind, meant))
    };
    // A thing that the designer removed or changed stays away, even if the new cut rewords it.
    let key = |thing: &Placed<T>| (thing.at, thing.what.name().to_owned());
    let removed = Vec::from_iter(lacking(old, edited).into_iter().map(|it| old[it].clone()));
    let (removed_keys, fresh) = (BTreeSet::from_iter(removed.iter().map(key)), lacking(new, old));
    let is_wanted =
        |&index: &usize| !(fresh.contains(&index) && removed_keys.contains(&key(&new[index])));
    let from_cut = lacking(new, &removed).into_iter().filter(is_wanted).map(|it| &new[it]);
    // The designer may have flooded a generated item, and left it there.
    let stays =
        |it: &&Placed<T>| suits(it, new_area) || suits(it, edited_area) && edited.contains(it);
    let mut things = Vec::from_iter(from_cut.filter(stays).cloned());

    for thing in lacking(edited, old).into_iter().map(|index| &edited[index]) {
        if suits(thing, edited_area) {
            things.push(thing.clone());
            continue;
        }
        let meant = kind_at(edited_area, thing.at);
        let is_alike = |kind: Kind| meant.is_none_or(|meant| meant.is_wet() == kind.is_wet());
        let place =
            nearest(merged, thing.at, &|it| thing.what.suits(it.kind, meant) && is_alike(it.kind));
        things.extend(place.map(|at| Placed { at, what: thing.what.clone() }));
        let cause = what_became_of(thing.at, edited_area, merged);
        conflicts.push(Conflict {
            at: thing.at,
            cause: cause.unwrap_or_else(|| format!("does not suit {:?}", thing.what.name())),
            resolution: place.map_or(Resolution::SetAside, Resolution::Moved),
            edits: vec![Change::of_thing(thing, true)],
        });
    }
    let is_as_edited = things.len() == edited.len() && lacking(&things, edited).is_empty();
    if is_as_edited { edited.to_vec() } else { things }
}
