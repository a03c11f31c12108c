//! Puts a few things and creatures where they belong.

use super::Phrasebook;
use crate::{
    area::{Area, Coast, Habitat, Item, Kind, Location, Npc, Placed, Terrain},
    seed::Seed,
};

/// The share of banks that may have a creature of the bank. The rest may have one of their terrain.
const BANK_CREATURE_SHARE: f32 = 0.7;

pub fn populate(area: &mut Area, seed: Seed, phrases: &Phrasebook) {
    let (mut items, mut npcs) = (Vec::new(), Vec::new());
    for location in area.locations() {
        let (at, seed) = (location.at, seed.at(location.at));
        let is_start = at == area.start;
        if let Some((kind, _)) =
            item_kind(location).filter(|&(_, chance)| seed.nth(0).unit() < chance)
        {
            items.push(Placed { at, what: item(kind, seed.nth(1), phrases) });
        }
        if is_start {
            let kit = ["bag", "clothing"].map(|kind| item(kind, seed.derive(kind), phrases));
            items.extend(kit.map(|what| Placed { at, what }));
        }
        let lives_here = |&(_, chance): &(&str, f32)| is_start || seed.nth(2).unit() < chance;
        if let Some((kind, _)) = creature_kind(location, seed.nth(3).unit()).filter(lives_here) {
            npcs.push(Placed { at, what: creature(kind, seed.nth(4), phrases) });
        }
    }
    (area.items, area.npcs) = (items, npcs);
}

/// The sort of item that may lie at a location, and the chance that one does.
fn item_kind(location: &Location) -> Option<(&'static str, f32)> {
    match (location.kind, &location.terrain) {
        (Kind::Water(_) | Kind::Bridge { .. }, _) => None,
        (_, Terrain::Cave) => Some(("relic", 1.0)),
        (_, Terrain::Ruins) => Some(("armour", 1.0)),
        (_, Terrain::City) => Some(("money", 0.12)),
        (_, Terrain::Farm) => Some(("tool", 0.05)),
        (Kind::Coast(Coast::Beach), _) => Some(("flotsam", 0.03)),
        (Kind::Coast(Coast::Bank), _) => Some(("tackle", 0.02)),
        _ => None,
    }
}

/// The sort of creature that may live at a location, and the chance that one does.
fn creature_kind(location: &Location, roll: f32) -> Option<(&'static str, f32)> {
    Some(match (location.kind, &location.terrain) {
        (Kind::Bridge { reachable: false, .. }, _) => ("bridge", 0.3),
        (Kind::Bridge { .. }, _) => return None,
        (Kind::Water(_), Terrain::Sea) => ("sea", 0.008),
        (Kind::Water(_), Terrain::Cave) => ("cave", 0.25),
        (Kind::Water(_), _) => ("fresh_water", 0.03),
        (_, Terrain::Cave) => return None,
        (_, Terrain::City) => ("town", 0.25),
        (_, Terrain::Ruins) => ("ruins", 0.5),
        (_, Terrain::Farm) => ("farm", 0.05),
        (Kind::Coast(Coast::Bank), _) if roll < BANK_CREATURE_SHARE => ("bank", 0.025),
        (Kind::Coast(Coast::Beach), _) => ("beach", 0.012),
        (_, Terrain::Forest | Terrain::Taiga | Terrain::Jungle) => ("woods", 0.006),
        (_, Terrain::Mountain | Terrain::Hills | Terrain::Tundra) => ("heights", 0.006),
        (_, Terrain::Desert) => ("desert", 0.004),
        (_, Terrain::Plains) => ("plains", 0.006),
        _ => return None,
    })
}

fn item(kind: &str, seed: Seed, phrases: &Phrasebook) -> Item {
    let (name, description) = phrases.thing("item", kind, seed);
    let plain = Item::new(&name, &description, 1);
    match kind {
        "relic" => Item { unique: true, ..plain },
        "armour" => Item { armour: Some(5), weight_kg: 12, ..plain },
        "clothing" => Item { armour: Some(0), ..plain },
        "money" => Item { coins: 3 + (40.0 * seed.unit()) as u32, weight_kg: 0, ..plain },
        "bag" => Item { contents: Some(vec![item("money", seed.nth(0), phrases)]), ..plain },
        "tool" | "flotsam" => Item { weight_kg: 3, ..plain },
        _ => plain,
    }
}

fn creature(kind: &str, seed: Seed, phrases: &Phrasebook) -> Npc {
    let (name, description) = phrases.thing("creature", kind, seed);
    let plain = Npc::new(&name, &description, Habitat::Land);
    match kind {
        "sea" | "cave" | "fresh_water" => Npc { habitat: Habitat::Water, life: 5, ..plain },
        "bank" | "beach" => Npc { habitat: Habitat::Amphibious, ..plain },
        "bridge" | "ruins" => Npc { aggressive: true, wanders: false, life: 40, ..plain },
        "town" => Npc { wanders: false, life: 60, ..plain },
        _ => plain,
    }
}
