//! Looking at what is not a thing or a creature: whatever a location's text names, its water, its
//! road, and what lies in a direction.

use super::{Session, nouns::bare, verbs::heading, view::describe_water};
use crate::{
    area::{Area, Heading, Keyword, Kind, Location, LocationId, Terrain, Way, landmarks},
    wording::{capitalised, listed, sentences},
};

/// Words that name nothing, although descriptions are full of them.
const SMALL_WORDS: [&str; 24] = [
    "the", "a", "an", "and", "or", "but", "of", "to", "in", "on", "at", "by", "for", "from",
    "with", "into", "is", "are", "it", "its", "that", "this", "there", "as",
];

impl Session<'_> {
    /// What the player sees of the scenery that some words name, if they name any.
    pub(super) fn scenery(&self, typed: &str) -> Option<String> {
        let (area, here) = (self.game.area(), self.player().position.location);
        if let Ok(heading) = heading(typed) {
            return Some(look_towards(area, here, heading));
        }
        let (location, typed) = (&area[here], bare(typed));
        let mut told = Vec::from_iter(sentences(&location.description));
        if told.iter().any(|sentence| names(sentence, &typed)) {
            told.retain(|sentence| names(sentence, &typed));
        } else {
            // A description starts with what its title names.
            told.truncate(usize::from(names(&location.name, &typed)));
        }
        let facts = match typed.as_str() {
            "bridge" | "ford" | "deck" => nearby(area, here, |it| is_bridge(it.kind))
                .map(|(bridge, way)| describe_bridge(&area[bridge], way)),
            "road" | "path" | "track" => describe_road(location),
            "shore" | "bank" | "coast" if location.kind.is_wet() => describe_shore(area, here),
            _ => look_at_water(area, here, &typed).or_else(|| look_for_town(area, here, &typed)),
        };
        told.extend(facts.as_deref());
        (!told.is_empty()).then(|| told.join(" "))
    }
}

/// Whether a text has each of the typed words, in the singular or the plural.
fn names(text: &str, typed: &str) -> bool {
    let is_plural = |long: &str, short: &str| {
        matches!(long.strip_prefix(short), Some("" | "s" | "es"))
            || long.strip_suffix("ies").is_some_and(|stem| short.strip_suffix('y') == Some(stem))
    };
    let text = text.to_lowercase();
    let words = |text| str::split(text, |c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty());
    let mut wanted = words(typed).filter(|word| !SMALL_WORDS.contains(word)).peekable();
    wanted.peek().is_some()
        && wanted.all(|word| words(&text).any(|it| is_plural(it, word) || is_plural(word, it)))
}

fn is_bridge(kind: Kind) -> bool {
    matches!(kind, Kind::Bridge { .. })
}

/// This location or else an adjacent one that fits, preferring one that an exit leads to.
fn nearby(
    area: &Area,
    here: LocationId,
    fits: impl Fn(&Location) -> bool,
) -> Option<(LocationId, Option<Heading>)> {
    if fits(&area[here]) {
        return Some((here, None));
    }
    let around = Heading::COMPASS.iter().filter_map(|&way| Some((area.neighbour(here, way)?, way)));
    let rank = |&(_, way): &(_, Heading)| (area[here].exits.get(way).is_none(), way.is_diagonal());
    around.filter(|&(id, _)| fits(&area[id])).min_by_key(rank).map(|(id, way)| (id, Some(way)))
}

fn place(way: Option<Heading>) -> String {
    match way {
        None => "here".into(),
        Some(Heading::Up) => "above".into(),
        Some(Heading::Down) => "below".into(),
        Some(way) => format!("to the {way}"),
    }
}

fn look_towards(area: &Area, here: LocationId, heading: Heading) -> String {
    let Some(exit) = area.exit(here, heading) else {
        return format!("No way leads {heading}.");
    };
    let means = match exit.way {
        Way::Walk => "",
        Way::Road => ", by road",
        Way::Bridge => ", by the bridge",
        Way::Swim => ", by swimming",
    };
    format!("{}{means}: {}.", capitalised(&place(Some(heading))), area[exit.to].name)
}

/// The water that a common noun or a proper name stands for.
fn look_at_water(area: &Area, here: LocationId, typed: &str) -> Option<String> {
    let is_meant = |location: &Location| {
        let is_river = location.current().is_some() || location.terrain == Terrain::River;
        location.kind.is_wet()
            && match typed {
                "water" => true,
                "river" | "stream" | "current" => is_river,
                "lake" | "pond" => location.terrain == Terrain::Lake,
                "sea" | "ocean" => location.terrain == Terrain::Sea,
                _ => landmarks::proper_name(&location.name).is_some_and(|it| names(it, typed)),
            }
    };
    let (id, way) = nearby(area, here, is_meant)?;
    let name = landmarks::water_name(area, id).unwrap_or("the water");
    let water = describe_water(area[id].kind.water()?);
    let access = match way.map(|way| area[here].exits.get(way)) {
        Some(None) => " There is no way into it from here.",
        _ => "",
    };
    Some(format!("{}, {} is {water}.{access}", capitalised(&place(way)), name))
}

fn describe_bridge(bridge: &Location, way: Option<Heading>) -> String {
    let ends = bridge.exits.iter().filter(|&(_, way)| way != Way::Swim);
    let ends = listed(&Vec::from_iter(ends.map(|(heading, _)| heading.word())), "and");
    let height = match bridge.kind {
        Kind::Bridge { ford: true, .. } => "can be waded",
        Kind::Bridge { reachable: false, .. } => "is out of reach from the water",
        _ => "can be climbed from the water",
    };
    format!("The crossing {} leads {ends}, and {height}.", place(way))
}

fn describe_road(location: &Location) -> Option<String> {
    let roads = location.exits.iter().filter(|&(_, way)| way == Way::Road);
    let roads = Vec::from_iter(roads.map(|(heading, _)| heading.word()));
    (!roads.is_empty()).then(|| format!("The road leads {}.", listed(&roads, "and")))
}

fn describe_shore(area: &Area, here: LocationId) -> Option<String> {
    let (shore, way) = nearby(area, here, |it| !it.kind.is_wet())?;
    Some(format!("The shore is {}: {}.", place(way), area[shore].name))
}

/// Where a town is that the location's text names.
fn look_for_town(area: &Area, here: LocationId, typed: &str) -> Option<String> {
    let location = &area[here];
    if !names(&location.name, typed) && !names(&location.description, typed) {
        return None;
    }
    let towns = landmarks::towns(area).filter(|town| bare(&town.name) == typed);
    let town = towns.min_by_key(|town| town.at.steps_to(location.at))?;
    let (steps, way) = (town.at.steps_to(location.at), landmarks::bearing(location.at, town.at)?);
    let steps = if steps == 1 { "a step".into() } else { format!("about {steps} steps") };
    Some(format!("{} is {steps} to the {way}.", town.name))
}
