//! Puts the author's names in place of the generated ones.
//!
//! A later source overrules an earlier one: `[[pin]]`, `[rename]`, the names of placed features, and
//! `[[place.name]]`.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Geography, Namer,
    matching::{self, Match, Matcher},
};
use crate::{
    grid::{Point, Size},
    terrain::PlacedName,
    wording::nearest_name,
    world::{Config, ConfigError, Gazetteer, Place, PlaceKind, TownId, author},
};

/// A placed range replaces a found one that lies mostly within this share of the map's longer side.
const SAME_RANGE: f32 = 0.05;

/// The generated places, with the config's names. It fails if something that the config places, names
/// or renames is not there. A pinned name whose place is gone is only listed as lost.
pub(in crate::world) fn apply(
    config: &Config,
    geography: &Geography,
    generated: Vec<Place>,
    mut namer: Namer,
) -> Result<Gazetteer, ConfigError> {
    let needs_matcher = !(config.pin.is_empty() && config.place.name.is_empty());
    let matcher = needs_matcher.then(|| Matcher::new(geography, &generated));
    let (given, replaced) = Default::default();
    let mut names = Names { size: geography.frame.size(), places: generated, given, replaced };
    // A name that `[place]` gives goes where the config puts it, and not to its pinned place too.
    let pins: Vec<_> =
        config.pin.iter().filter(|pin| !config.place.gives(pin.kind, &pin.name)).cloned().collect();
    let lost = matcher.iter().flat_map(|matcher| names.pin(&pins, matcher)).collect();
    names.resolve_clashes(&mut namer);
    renames(config, &names.places)?.into_iter().for_each(|(index, name)| names.set(index, name));
    names.name_placed_features(config, geography)?;
    for (index, wanted) in config.place.name.iter().enumerate() {
        let named = matcher.iter().try_for_each(|matcher| names.name_by_position(wanted, matcher));
        named.map_err(|cause| ConfigError::new(format!("place.name[{index}]"), cause))?;
    }
    names.resolve_clashes(&mut namer);
    Ok(Gazetteer::new(names.into_places()).with_lost(lost))
}

/// The index of each place that `[rename]` renames, and its new name. An entry whose new name is
/// pinned has done its work, and is passed over, unless that pin is of another kind of place.
pub(crate) fn renames<'a>(
    config: &'a Config,
    places: &[Place],
) -> Result<Vec<(usize, &'a str)>, ConfigError> {
    let is_pinned = |old: &String, new: &String| {
        let place = places.iter().find(|place| place.name.eq_ignore_ascii_case(old.trim()));
        let mut pins = config.pin.iter().filter(|pin| pin.name == *new);
        pins.any(|pin| place.is_none_or(|place| place.kind.named() == pin.kind))
    };
    let rename = |(old, new): (&String, &'a String)| {
        let mut names = places.iter().map(|place| &place.name);
        if let Some(index) = names.clone().position(|name| name.eq_ignore_ascii_case(old.trim())) {
            return Ok((index, new.as_str()));
        }
        let nearest =
            nearest_name(old, &mut names).map(|name| format!("; the nearest is `{name}`"));
        let cause = format!(
            "no place of this world was generated with that name{}. If an edit or a new release \
             has changed the names, pin those of a folder that still has `{new}`, with `thalweg \
             pin`, or name the place by its position in [[place.name]]. If the place is \
             pinned already, delete this entry",
            nearest.unwrap_or_default()
        );
        Err(ConfigError::new(format!("rename.{old}"), cause))
    };
    config.rename.iter().filter(|(old, new)| !is_pinned(old, new)).map(rename).collect()
}

struct Names {
    size: Size,
    places: Vec<Place>,
    /// The places that have a name of the author's, and whether it is from `[place]`, which no other
    /// may overrule.
    given: BTreeMap<usize, bool>,
    /// The found ranges that placed ones stand for.
    replaced: BTreeSet<usize>,
}

impl Names {
    fn set(&mut self, index: usize, name: &str) {
        self.places[index].name = name.into();
        self.given.insert(index, false);
    }

    fn set_once(&mut self, index: usize, name: &str) -> Result<(), String> {
        let place = &mut self.places[index];
        if self.given.insert(index, true) == Some(true) {
            let what = match place.kind {
                PlaceKind::River(_) | PlaceKind::Lake(_) => "water",
                kind => kind.name(),
            };
            return Err(format!(
                "is the same {what} as `{}`: move it, or drop one name",
                place.name
            ));
        }
        place.name = name.into();
        Ok(())
    }

    fn add(&mut self, place: Place, is_placed: bool) {
        if place.kind == PlaceKind::Range {
            let near = SAME_RANGE * self.size.longer_side() as f32;
            let is_near = |&&point: &&Point| self.size.distance_to(&place.spine, point) < near;
            let is_same = |other: &Place| {
                other.kind == place.kind
                    && 2 * other.spine.iter().filter(is_near).count() > other.spine.len()
            };
            let found = (0..self.places.len()).filter(|index| self.given.get(index) != Some(&true));
            self.replaced.extend(found.filter(|&index| is_same(&self.places[index])));
        }
        self.given.insert(self.places.len(), is_placed);
        self.places.push(place);
    }

    /// Gives each pinned name to the place that fits it best, the best fits first. Returns the names
    /// that have none.
    fn pin(&mut self, pins: &[PlacedName], matcher: &Matcher) -> Vec<String> {
        let mut fits: Vec<(usize, Match)> = Vec::new();
        for (number, pin) in pins.iter().enumerate() {
            fits.extend(
                matcher.matches(pin, &self.places, true).into_iter().map(|it| (number, it)),
            );
        }
        fits.sort_by(|a, b| a.1.misfit.total_cmp(&b.1.misfit));
        let mut is_placed = vec![false; pins.len()];
        for (number, Match { index, .. }) in fits {
            if !is_placed[number] && !self.given.contains_key(&index) {
                self.set(index, &pins[number].name);
                is_placed[number] = true;
            }
        }
        let mut lost = Vec::new();
        for (pin, _) in pins.iter().zip(is_placed).filter(|(_, is_placed)| !is_placed) {
            let is_new = |new: &Place| {
                !self.places.iter().any(|it| (it.kind, it.cell) == (new.kind, new.cell))
            };
            match matcher.new_place(pin).filter(is_new) {
                Some(place) => self.add(place, false),
                None => lost.push(pin.name.clone()),
            }
        }
        lost
    }

    fn name_placed_features(
        &mut self,
        config: &Config,
        geography: &Geography,
    ) -> Result<(), ConfigError> {
        let (placed, &Geography { water, lakes, rivers, towns, .. }) = (&config.place, geography);
        let features = author::Features { water, lakes, rivers };
        for (index, lake) in placed.lake.iter().enumerate() {
            let found = author::find_lake(features, lake).map_err(String::from);
            let named = found.and_then(|id| self.name_kind(PlaceKind::Lake(id), &lake.name));
            named.map_err(|cause| ConfigError::new(format!("place.lake[{index}]"), cause))?;
        }
        for (index, river) in placed.river.iter().enumerate() {
            let found = author::find_river(features, river);
            let named = found.and_then(|id| self.name_kind(PlaceKind::River(id), &river.name));
            named.map_err(|cause| ConfigError::new(format!("place.river[{index}]"), cause))?;
        }
        for (id, town) in towns.iter().enumerate().filter(|(_, town)| !town.name.is_empty()) {
            let named = self.name_kind(PlaceKind::Town(TownId(id)), &Some(town.name.clone()));
            named.map_err(|cause| ConfigError::new("place.town", cause))?;
        }
        for range in &placed.range {
            if let Some(name) = &range.name {
                let path: Vec<_> =
                    range.path.iter().map(|at| author::on_grid(self.size, at)).collect();
                self.add(matching::along(self.size, PlaceKind::Range, name, &path), true);
            }
        }
        Ok(())
    }

    fn name_kind(&mut self, kind: PlaceKind, name: &Option<String>) -> Result<(), String> {
        let Some(name) = name else { return Ok(()) };
        let index = self.places.iter().position(|place| place.kind == kind);
        index.map_or(Ok(()), |index| self.set_once(index, name))
    }

    fn name_by_position(&mut self, wanted: &PlacedName, matcher: &Matcher) -> Result<(), String> {
        let matches = matcher.matches(wanted, &self.places, false).into_iter();
        let kept = matches.filter(|found| !self.replaced.contains(&found.index));
        if let Some(Match { index, .. }) = kept.min_by_key(|found| found.misfit.to_bits()) {
            return self.set_once(index, &wanted.name);
        }
        if let Some(new) = matcher.new_place(wanted) {
            match self.places.iter().position(|it| (it.kind, it.cell) == (new.kind, new.cell)) {
                Some(index) if new.spine.is_empty() => return self.set_once(index, &wanted.name),
                _ => self.add(new, true),
            }
            return Ok(());
        }
        let nearest = matcher.nearest(wanted, &self.places).map(|(place, at)| {
            format!("; the nearest is `{}`, at {:?}", place.name, author::position(self.size, at))
        });
        let (kind, name) = (wanted.kind.name(), &wanted.name);
        Err(format!(
            "there is no {kind} for `{name}` at that position{}",
            nearest.unwrap_or_default()
        ))
    }

    /// A generated name gives way to an author's that has the same word.
    fn resolve_clashes(&mut self, namer: &mut Namer) {
        let Self { places, given, .. } = self;
        let words = given.keys().flat_map(|&index| places[index].name.split(' '));
        let words: BTreeSet<_> = words.map(str::to_lowercase).collect();
        let clashing: BTreeSet<_> =
            words.iter().filter(|it| namer.language.has_given(it)).cloned().collect();
        words.iter().for_each(|word| namer.reserve(word));
        for (_, place) in places.iter_mut().enumerate().filter(|it| !given.contains_key(&it.0)) {
            place.name = namer.respelled(&place.name, &clashing);
        }
    }

    /// The places, with the author's own ranges and regions first.
    fn into_places(self) -> Vec<Place> {
        let Self { places, given, replaced, .. } = self;
        let is_own = |(index, place): &(usize, Place)| {
            given.get(index) == Some(&true) && !place.spine.is_empty()
        };
        let kept = places.into_iter().enumerate().filter(|(index, _)| !replaced.contains(index));
        let (own, others): (Vec<_>, Vec<_>) = kept.partition(is_own);
        own.into_iter().chain(others).map(|(_, place)| place).collect()
    }
}
