//! The JSON beside the images: rivers as splines, and the figures that the images cannot hold.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::json;

use super::{terrain::Terrain, tiling::Engine};
use crate::{
    grid::Point,
    hydro::{DropKind, Mouth, Vertex},
    world::{heightfield::Channel, waterways::falls},
};

pub const FORMAT: u32 = 1;

/// Objects and flat fields only, which even Unity's `JsonUtility` reads.
#[derive(Serialize)]
struct Spline<'a> {
    id: usize,
    downstream: i64,
    name: &'a str,
    order: u8,
    delta_arm: bool,
    points: Vec<SplinePoint>,
    falls: Vec<Fall>,
}

#[derive(Serialize)]
struct Fall {
    kind: &'static str,
    height: f32,
    width: f32,
    /// The last of the spline's points before it.
    point: usize,
    lip: Position,
    foot: Position,
}

#[derive(Serialize)]
pub struct Position {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

#[derive(Serialize)]
struct SplinePoint {
    x: f32,
    y: f32,
    z: f32,
    width: f32,
    depth: f32,
    speed: f32,
}

pub fn axes(engine: Engine) -> &'static str {
    match engine {
        Engine::Unity => "x east, y up, z north, in metres",
        Engine::Unreal => "x east, y south, z up, in centimetres",
        Engine::Godot => "x east, y up, z south, in metres",
    }
}

pub fn write_splines(out: &mut impl Write, terrain: &Terrain) -> io::Result<()> {
    let axes = axes(terrain.tiling.engine);
    write!(out, r#"{{"format":{FORMAT},"axes":"{axes}","rivers":["#)?;
    for (index, channel) in terrain.field.channels.iter().enumerate() {
        writeln!(out, "{}", if index == 0 { "" } else { "," })?;
        serde_json::to_writer(&mut *out, &spline(terrain, channel))?;
    }
    writeln!(out, "\n]}}")
}

fn spline<'a>(terrain: &Terrain<'a>, channel: &Channel) -> Spline<'a> {
    let (tiling, reach) = (terrain.tiling, &terrain.world.rivers[channel.reach]);
    let scaled = |metres: f32| (f64::from(metres) * tiling.units_per_metre()) as f32;
    let points = channel.stations.iter().map(|station| {
        let [x, y, z] = tiling.position(station.at_m, station.surface_m.into()).map(|v| v as f32);
        let section = station.section;
        let [width, depth, speed] =
            [section.width_m, section.depth_m, section.velocity_ms].map(scaled);
        SplinePoint { x, y, z, width, depth, speed }
    });
    let position = |vertex: Vertex| {
        let at_m = tiling.lattice.metres(vertex.at);
        let [x, y, z] = tiling.position(at_m, vertex.surface_m.into()).map(|v| v as f32);
        Position { x, y, z }
    };
    let falls =
        falls::of(terrain.world, reach).filter(|_| !channel.is_delta_arm).map(|fall| Fall {
            kind: if fall.kind == DropKind::Waterfall { "waterfall" } else { "rapids" },
            height: scaled(fall.height_m),
            width: scaled(channel.stations[fall.vertex].section.width_m),
            point: fall.vertex,
            lip: position(fall.lip),
            foot: position(fall.foot),
        });
    let (name, config) = (terrain.world.names.river(reach.river), &terrain.world.config);
    Spline {
        id: channel.reach.0,
        downstream: if let Mouth::Junction(next) = reach.mouth { next.0 as i64 } else { -1 },
        name: name.filter(|_| config.map.shows_names(config)).unwrap_or_default(),
        order: reach.order,
        delta_arm: channel.is_delta_arm,
        points: points.collect(),
        falls: falls.collect(),
    }
}

pub fn write_figures(out: &mut impl Write, terrain: &Terrain) -> io::Result<()> {
    let tiling = terrain.tiling;
    let tiles = tiling.tiles().map(|tile| {
        json!({
            "column": tile[0],
            "row": tile[1],
            "height": terrain.heights_name("height", tile),
            "water": terrain.heights_name("water", tile),
        })
    });
    let figures = json!({
        "format": FORMAT,
        "engine": tiling.engine,
        "width": tiling.tile_size.width(),
        "height": tiling.tile_size.height(),
        "first_row": if tiling.engine == Engine::Unity { "south" } else { "north" },
        "shared_samples": tiling.engine.shared_samples(),
        "north_west_position": tiling.position(Point::default(), 0.0),
        "spacing_m": tiling.lattice.spacing_m,
        "min_m": terrain.min_m,
        "max_m": terrain.max_m,
        "value_at_max": tiling.engine.full_range() as u32,
        "no_data_value": 0,
        "sea_level_m": terrain.world.config.world.sea_level_m,
        "scale": tiling.scale,
        "flow_top_speed_ms": (f64::from(terrain.field.top_speed_ms) * 100.0).round() / 100.0,
        "flow_green": if tiling.green_is_north { "north" } else { "south" },
        "layers": terrain.biomes.iter().map(|biome| biome.name()).collect::<Vec<_>>(),
        "tiles": tiles.collect::<Vec<_>>(),
    });
    writeln!(out, "{figures:#}")
}
