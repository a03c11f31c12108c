//! A map for the Tiled editor, with a tileset drawn for it.

use std::io;

use image::codecs::png::PngEncoder;
use serde::Serialize;
use serde_json::{Value, json};

use super::{FileError, output::OutputFolder};
use crate::{
    grid::Size,
    render::tiles::{Body, COLUMNS, Layer, SIDE, Tile, TileMap},
    world::{Place, World},
};

/// The map's file.
pub const MAP: &str = "map.tmj";
/// The most tiles on a side.
pub const MOST_TILES: usize = 2048;

pub(super) const TILESET: &str = "tiles.png";

/// Writes a map with `side` tiles on its longer side, and the picture of its tiles.
pub fn write(world: &World, side: usize, folder: &OutputFolder) -> Result<(), FileError> {
    let map = TileMap::new(world, side);
    let TileMap { layout, layers, tileset: palette } = &map;
    let (size, width, height) = (layout.size, layout.size.width(), layout.size.height());
    let tile_m = layout.location_m[usize::from(height > width)];
    folder.write(TILESET, |out| {
        map.draw_tileset().write_with_encoder(PngEncoder::new(out)).map_err(io::Error::other)
    })?;

    let places = places(world, size);
    let tileset = tileset(palette.iter().map(|&tile| tile_properties(tile)).collect());
    let properties = vec![property("tile_size_m", "float", tile_m)];
    let header = map_header(size, [layers.len() + 1, places.len()], properties, tileset);
    let mut entries: Vec<_> =
        layers.iter().zip(1..).map(|(layer, id)| tile_layer(layer, id, palette)).collect();
    let mut objects = layer_header("objectgroup", "places", layers.len() + 1);
    (objects["draworder"], objects["objects"]) = ("topdown".into(), places.into());
    // Shown, the pins would hide the map.
    objects["visible"] = false.into();
    entries.push(Entry { header: objects, data: Vec::new() });
    folder.write(MAP, |out| Ok(serde_json::to_writer(out, &Map { header, layers: entries })?))
}

/// All of a map but its layers, given how many layers and objects it has.
pub(super) fn map_header(
    size: Size,
    counts: [usize; 2],
    properties: Vec<Value>,
    tileset: Value,
) -> Value {
    json!({
        "type": "map", "version": "1.8", "orientation": "orthogonal", "renderorder": "right-down",
        "width": size.width(), "height": size.height(), "tilewidth": SIDE, "tileheight": SIDE,
        "infinite": false, "nextlayerid": counts[0] + 1, "nextobjectid": counts[1] + 1,
        "properties": properties, "tilesets": [tileset],
    })
}

#[derive(Serialize)]
struct Map {
    #[serde(flatten)]
    header: Value,
    layers: Vec<Entry>,
}

/// A layer. Its tiles stay plain numbers, because as JSON values they take eight times the memory.
#[derive(Serialize)]
struct Entry {
    #[serde(flatten)]
    header: Value,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    data: Vec<u32>,
}

pub(super) fn layer_header(kind: &str, name: &str, id: usize) -> Value {
    json!({"type": kind, "name": name, "id": id, "x": 0, "y": 0, "opacity": 1, "visible": true})
}

fn tile_layer(layer: &Layer, id: usize, palette: &[Tile]) -> Entry {
    let (mut header, size) = (layer_header("tilelayer", layer.name, id), layer.tiles.size());
    (header["width"], header["height"]) = (size.width().into(), size.height().into());
    let number = |tile: Tile| palette.partition_point(|&before| before < tile) as u32 + 1;
    Entry { header, data: layer.tiles.map(|tile| tile.map_or(0, number)).into_values() }
}

pub(super) fn property(name: &str, kind: &str, value: impl Serialize) -> Value {
    json!({"name": name, "type": kind, "value": value})
}

pub(super) fn tile_properties(tile: Tile) -> Vec<Value> {
    let text = |name, value: &str| property(name, "string", value);
    match tile {
        Tile::Ground { biome, .. } => vec![text("biome", biome.name())],
        Tile::Feature(feature) => vec![text("feature", &format!("{feature:?}").to_lowercase())],
        Tile::Water { body: Body::River, .. } => vec![text("water", "river")],
        Tile::Water { body: Body::Lake, .. } => vec![text("water", "lake")],
        Tile::Water { body: Body::Sea, .. } => vec![text("water", "sea")],
        Tile::Current { toward, strength, depth } => vec![
            text(
                "current",
                &toward.map_or("none".into(), |side| format!("{side:?}").to_lowercase()),
            ),
            property("strength", "int", strength),
            property("depth", "int", depth),
        ],
        Tile::Road { class, .. } => vec![text("road", class.name())],
        Tile::Town(size) => vec![text("town", size.name())],
        Tile::Edge { .. } | Tile::Deep { .. } => Vec::new(),
    }
}

/// The tileset of tiles with these properties.
pub(super) fn tileset(tiles: Vec<Vec<Value>>) -> Value {
    let rows = tiles.len().div_ceil(COLUMNS);
    let described = tiles.into_iter().enumerate().filter(|(_, properties)| !properties.is_empty());
    let described = described.map(|(id, properties)| json!({"id": id, "properties": properties}));
    json!({
        "firstgid": 1, "name": "thalweg", "image": TILESET,
        "imagewidth": COLUMNS * SIDE, "imageheight": rows * SIDE, "tilewidth": SIDE, "tileheight": SIDE,
        "tilecount": rows * COLUMNS, "columns": COLUMNS, "margin": 0, "spacing": 0,
        "tiles": described.collect::<Vec<_>>(),
    })
}

/// A point for each named place.
fn places(world: &World, size: Size) -> Vec<Value> {
    let cells = world.frame.size();
    let object = |(place, id): (&Place, usize)| {
        let kind = place.kind.name();
        let at = cells.centre(place.cell);
        let x = (at.x * (size.width() * SIDE) as f32 / cells.width() as f32).round();
        let y = (at.y * (size.height() * SIDE) as f32 / cells.height() as f32).round();
        json!({
            "id": id, "name": place.name, "type": kind, "point": true, "x": x, "y": y,
            "width": 0, "height": 0, "rotation": 0, "visible": true,
        })
    };
    let places =
        world.names.places().iter().filter(|_| world.config.map.shows_names(&world.config));
    places.zip(1..).map(object).collect()
}
