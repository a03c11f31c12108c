//! An area for the Tiled editor: a tile for each location, and objects with all that the area says.

use std::{collections::BTreeSet, io};

use image::codecs::png::PngEncoder;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::{
    export::error::ExportError,
    output::OutputFolder,
    tiled::{self, MAP, MOST_TILES, TILESET, layer_header, property},
};
use crate::{
    area::{Area, At, Item, Keyword, Kind, Location, Npc},
    render::tiles::{
        SIDE,
        area::{AreaLayer, AreaTile, AreaTiles, Crossing, TileGrid},
    },
};

/// Every level has layers of the whole map's size, so their tiles together are limited too.
const MOST_LEVELS_AT_FULL_SIZE: usize = 3;

/// Makes the object of a layer that has this index.
type MakeObject<'a> = &'a dyn Fn(usize) -> Value;

pub fn write(area: &Area, folder: &OutputFolder) -> Result<(), ExportError> {
    let levels = BTreeSet::from_iter(area.locations().iter().map(|location| location.at.z));
    let fits = |grid: &TileGrid| {
        grid.size.count() * levels.len() <= MOST_LEVELS_AT_FULL_SIZE * MOST_TILES * MOST_TILES
    };
    let grid = TileGrid::new(area, MOST_TILES).filter(fits).ok_or_else(|| {
        ExportError::Unfit(format!(
            "the area spreads over more than {MOST_TILES} tiles a side, or over too many levels"
        ))
    })?;
    let tiles = AreaTiles::new(area, grid, &levels);
    folder.write(TILESET, |out| {
        tiles.draw_tileset().write_with_encoder(PngEncoder::new(out)).map_err(io::Error::other)
    })?;

    let location = |index: usize| location(&area.locations()[index], grid);
    let item = |index: usize| point(area.items[index].at, grid, item(&area.items[index].what));
    let npc = |index: usize| point(area.npcs[index].at, grid, creature(&area.npcs[index].what));
    let start = |_| point(area.start, grid, object("start", "start", Vec::new()));
    let groups: [(&str, usize, MakeObject); 4] = [
        ("locations", area.locations().len(), &location),
        ("items", area.items.len(), &item),
        ("creatures", area.npcs.len(), &npc),
        ("start", 1, &start),
    ];
    let numbered = tiles.layers.iter().zip(1..);
    let mut layers = Vec::from_iter(numbered.map(|(it, id)| tile_layer(it, id, &tiles.tileset)));
    let mut before = 0;
    for (name, count, make) in groups {
        let mut header = layer_header("objectgroup", name, layers.len() + 1);
        // Shown, the objects would hide the map.
        (header["draworder"], header["visible"]) = ("topdown".into(), false.into());
        layers.push(Layer { header, data: None, objects: Some(Objects { before, count, make }) });
        before += count;
    }
    let properties = vec![
        property("name", "string", &area.name),
        property("north", "int", grid.corner.y),
        property("west", "int", grid.corner.x),
    ];
    let tileset = tiled::tileset(tiles.tileset.iter().map(|&tile| tile_properties(tile)).collect());
    let header = tiled::map_header(grid.size, [layers.len(), before], properties, tileset);
    Ok(folder.write(MAP, |out| Ok(serde_json::to_writer(out, &Map { header, layers })?))?)
}

#[derive(Serialize)]
struct Map<'a> {
    #[serde(flatten)]
    header: Value,
    layers: Vec<Layer<'a>>,
}

#[derive(Serialize)]
struct Layer<'a> {
    #[serde(flatten)]
    header: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    data: Option<Vec<u32>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    objects: Option<Objects<'a>>,
}

/// Objects that are made as they are written, so that a large area is never in memory twice.
struct Objects<'a> {
    /// The objects of the earlier layers, which have the lower ids.
    before: usize,
    count: usize,
    make: MakeObject<'a>,
}

impl Serialize for Objects<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq((0..self.count).map(|index| {
            let mut object = (self.make)(index);
            object["id"] = (self.before + index + 1).into();
            object
        }))
    }
}

fn tile_layer(layer: &AreaLayer, id: usize, tileset: &[AreaTile]) -> Layer<'static> {
    let AreaLayer { name, z, tiles } = layer;
    let name = if *z == 0 { name.to_string() } else { format!("{name} z={z}") };
    let mut header = layer_header("tilelayer", &name, id);
    (header["width"], header["height"]) =
        (tiles.size().width().into(), tiles.size().height().into());
    header["visible"] = (*z == 0).into();
    let number = |tile: AreaTile| tileset.partition_point(|&before| before < tile) as u32 + 1;
    let data = tiles.map(|tile| tile.map_or(0, number)).into_values();
    Layer { header, data: Some(data), objects: None }
}

fn text(name: &str, value: &str) -> Value {
    property(name, "string", value)
}

fn tile_properties(tile: AreaTile) -> Vec<Value> {
    match tile {
        AreaTile::Common(tile) => tiled::tile_properties(tile),
        AreaTile::Stream(lines) if lines.arms == 0 && lines.corners != 0 => Vec::new(),
        AreaTile::Stream(_) => vec![text("water", "river")],
        AreaTile::Road(lines) => vec![property("road", "bool", lines.arms != 0)],
        AreaTile::Crossing(crossing, _) => vec![
            text("crossing", if crossing == Crossing::Ford { "ford" } else { "bridge" }),
            property("reachable", "bool", crossing != Crossing::HighBridge),
        ],
        AreaTile::Landmark(it) => vec![text("feature", &format!("{it:?}").to_lowercase())],
    }
}

fn object(name: &str, kind: &str, properties: Vec<Value>) -> Value {
    json!({"name": name, "type": kind, "rotation": 0, "visible": true, "properties": properties})
}

/// Puts an object over a location's tile, as a square or as a point in its middle.
fn placed(at: At, grid: TileGrid, mut object: Value, side: usize) -> Value {
    let (column, row) = grid.column_and_row(at);
    let inset = (SIDE - side) / 2;
    (object["x"], object["y"]) = ((column * SIDE + inset).into(), (row * SIDE + inset).into());
    (object["width"], object["height"]) = (side.into(), side.into());
    if let Some(properties) = object["properties"].as_array_mut() {
        properties.push(property("z", "int", at.z));
    }
    object
}

fn point(at: At, grid: TileGrid, mut object: Value) -> Value {
    object["point"] = true.into();
    placed(at, grid, object, 0)
}

fn location(location: &Location, grid: TileGrid) -> Value {
    let mut properties =
        vec![text("description", &location.description), text("terrain", location.terrain.word())];
    match location.kind {
        Kind::Coast(coast) => properties.push(text("coast", coast.word())),
        Kind::Bridge { reachable, ford, .. } => properties
            .extend([property("reachable", "bool", reachable), property("ford", "bool", ford)]),
        Kind::Land | Kind::Water(_) => {}
    }
    if let Some(water) = location.kind.water() {
        properties.extend([
            text("current", water.current.map_or("none", Keyword::word)),
            property("strength", "int", water.strength),
            text("upstream", water.upstream.word()),
            property("depth", "int", water.depth as u8),
        ]);
        properties.extend(water.swept_to.map(|heading| text("swept_to", heading.word())));
    }
    let exits = location.exits.iter();
    properties.extend(exits.map(|(heading, way)| text(&format!("exit_{heading}"), way.word())));
    placed(location.at, grid, object(&location.name, location.kind.word(), properties), SIDE)
}

fn item(item: &Item) -> Value {
    let mut properties = vec![
        text("description", &item.description),
        property("weight_kg", "int", item.weight_kg),
        property("unique", "bool", item.unique),
        property("coins", "int", item.coins),
    ];
    properties.extend(item.armour.map(|penalty| property("armour", "int", penalty)));
    // Tiled has no lists, so a container's contents are a string, as the area's file has them.
    let contents = item.contents.as_deref().map(super::area_json::contents_as_json);
    properties.extend(contents.map(|contents| text("contents", &contents)));
    object(&item.name, "item", properties)
}

fn creature(npc: &Npc) -> Value {
    let properties = vec![
        text("description", &npc.description),
        text("habitat", npc.habitat.word()),
        property("life", "int", npc.life),
        property("aggressive", "bool", npc.aggressive),
        property("wanders", "bool", npc.wanders),
    ];
    object(&npc.name, "creature", properties)
}
