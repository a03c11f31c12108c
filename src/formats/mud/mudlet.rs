//! Mudlet: the JSON map that its mapper loads.

use std::io;

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::{ExportError, Instructions, by_location};
use crate::{
    area::{Area, At, Exit, Keyword, Kind, Location, LocationId, Terrain, Way},
    formats::output::OutputFolder,
};

/// Mudlet keeps the ids up to 272 for its own colours.
const FIRST_ENVIRONMENT: usize = 300;
/// What a swum exit costs Mudlet's path finder, where a step costs 1.
const SWIM_WEIGHT: u32 = 10;

/// The colours, in the order of [`environment`].
const COLOURS: [[u8; 3]; 10] = [
    [222, 184, 64],
    [64, 144, 232],
    [32, 80, 168],
    [200, 72, 64],
    [168, 128, 88],
    [48, 120, 64],
    [144, 140, 136],
    [224, 204, 144],
    [88, 128, 112],
    [136, 184, 96],
];

fn environment(location: &Location) -> usize {
    let on_road = location.exits.iter().any(|(_, way)| way == Way::Road);
    match (location.kind, &location.terrain) {
        (Kind::Bridge { .. }, _) => 0,
        (Kind::Water(water), _) if water.current.is_some() => 1,
        (Kind::Water(_), _) => 2,
        (_, Terrain::City | Terrain::Ruins) => 3,
        _ if on_road => 4,
        (_, Terrain::Forest | Terrain::Taiga | Terrain::Jungle) => 5,
        (_, Terrain::Mountain | Terrain::Glacier | Terrain::Cave) => 6,
        (_, Terrain::Desert) => 7,
        (_, Terrain::Swamp) => 8,
        _ => 9,
    }
}

const STEPS: &str = "\
A map for Mudlet, made by thalweg

It follows Mudlet's JSON map format, and has not been tried in Mudlet itself.

Loading replaces the profile's whole map, so save that first. Then enter:

1. lua openMapWidget()
   No map can be loaded until the mapper is open.
2. lua loadJsonMap(\"/full/path/to/map.json\")
3. lua centerview(@START@)
   The mapper draws nothing until it is told which room you are in.

Arrows show the currents. Each room's user data holds its description, kind,
terrain, water, items and creatures. Swum exits weigh more, so speedwalks
prefer a bridge.
";

/// Writes `map.json` and the instructions.
pub fn write(area: &Area, out: &OutputFolder) -> Result<Instructions, ExportError> {
    let colour = |(index, rgb)| json!({"id": FIRST_ENVIRONMENT + index, "color24RGB": rgb});
    let count = area.locations().len();
    let map = Map {
        settings: json!({
            "formatVersion": 1,
            "areaCount": 1,
            "roomCount": count,
            "labelCount": 0,
            "defaultAreaName": "Default Area",
            "anonymousAreaName": "Unnamed Area",
            "mapSymbolFontFudgeFactor": 1,
            "playerRoomOuterDiameterPercentage": 120,
            "playerRoomInnerDiameterPercentage": 70,
            "customEnvColors": Value::from_iter(COLOURS.into_iter().enumerate().map(colour)),
        }),
        areas: [MapArea { id: 1, name: &area.name, room_count: count, rooms: area }],
    };
    out.write("map.json", |file| serde_json::to_writer(file, &map).map_err(io::Error::from))?;
    let start = area.find(area.start).map_or(0, LocationId::index) + 1;
    let steps = STEPS.replace("@START@", &start.to_string());
    Ok(Instructions::new(steps, Vec::new()).beside_others(out, "A map for Mudlet", "mudlet"))
}

#[derive(Serialize)]
struct Map<'a> {
    #[serde(flatten)]
    settings: Value,
    areas: [MapArea<'a>; 1],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct MapArea<'a> {
    id: u32,
    name: &'a str,
    room_count: usize,
    #[serde(serialize_with = "rooms")]
    rooms: &'a Area,
}

/// One room at a time, so that a large area is never in memory twice.
fn rooms<S: Serializer>(area: &&Area, out: S) -> Result<S::Ok, S::Error> {
    let (items, npcs) = (by_location(&area.items), by_location(&area.npcs));
    out.collect_seq(area.iter().map(|(id, location)| {
        let mut room = room(area, id);
        let items = items.get(&location.at).map(|all| all.iter().map(|it| &*it.name).collect());
        let npcs = npcs.get(&location.at).map(|all| all.iter().map(|it| &*it.name).collect());
        let lists: [(_, Option<Vec<&str>>); 2] = [("items", items), ("creatures", npcs)];
        for (key, names) in lists {
            names.inspect(|names| room["userData"][key] = names.join(", ").into());
        }
        room
    }))
}

fn room(area: &Area, id: LocationId) -> Value {
    let location = &area[id];
    let At { x, y, z } = location.at;
    let is_open = |exit: &Exit| exit.way != Way::Swim || location.may_swim(exit.heading);
    let exit = |Exit { heading, way, to }| {
        let weight = if way == Way::Swim { SWIM_WEIGHT } else { 1 };
        json!({"name": heading.word(), "exitId": to.index() + 1, "weight": weight})
    };
    let mut room = json!({
        "id": id.index() + 1,
        "name": location.name,
        "coordinates": [x, y, z],
        "environment": FIRST_ENVIRONMENT + environment(location),
        "exits": Value::from_iter(area.exits(id).filter(is_open).map(exit)),
        "userData": {
            "description": location.description,
            "kind": location.kind.word(),
            "terrain": location.terrain.word(),
        },
    });
    if let Some(water) = location.kind.water() {
        // Mudlet reads only strings from user data.
        room["userData"]["strength"] = water.strength.to_string().into();
        room["userData"]["depth"] = (water.depth as u8).to_string().into();
        room["userData"]["upstream"] = water.upstream.word().into();
    }
    if let Some(current) = location.current() {
        let arrow = ['↑', '↗', '→', '↘', '↓', '↙', '←', '↖', '⊙', '⊗'][current as usize];
        room["userData"]["current"] = current.word().into();
        room["symbol"] = json!({"text": arrow});
    }
    room
}
