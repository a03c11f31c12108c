//! `towns.json`: towns as points and roads as splines, on the exported terrain.

use std::io::{self, Write};

use serde::Serialize;

use super::{
    records::{FORMAT, Position, axes},
    terrain::Terrain,
};
use crate::{
    grid::Point,
    world::{CrossingKind, RoadClass, Site, TownSize},
};

/// The widths of a track, a road and a highway.
const WIDTHS_M: [f64; 3] = [2.5, 4.5, 7.0];

/// Objects and flat fields only, which even Unity's `JsonUtility` reads.
#[derive(Serialize)]
struct Records<'a> {
    format: u32,
    axes: &'static str,
    towns: Vec<Town<'a>>,
    roads: Vec<Road<'a>>,
}

#[derive(Serialize)]
struct Town<'a> {
    name: &'a str,
    size: TownSize,
    site: Site,
    position: Position,
}

#[derive(Serialize)]
struct Road<'a> {
    name: &'a str,
    /// Not `class`, which is a keyword in the engines' languages.
    kind: RoadClass,
    width: f32,
    points: Vec<Position>,
    crossings: Vec<Crossing>,
}

#[derive(Serialize)]
struct Crossing {
    kind: CrossingKind,
    position: Position,
}

pub fn write(out: &mut impl Write, terrain: &Terrain) -> io::Result<()> {
    let (world, tiling) = (terrain.world, terrain.tiling);
    let position = |at: Point| {
        let at_m = tiling.lattice.metres(at);
        let height_m = terrain.field.top_m(at_m);
        let [x, y, z] = tiling.position(at_m, height_m.into()).map(|it| it as f32);
        Position { x, y, z }
    };
    let towns = world.people.towns.iter().map(|town| Town {
        name: &town.name,
        size: town.size,
        site: town.site,
        position: position(town.at),
    });
    let size = world.frame.size();
    let mut roads = Vec::new();
    for road in &world.people.roads {
        for part in size.unbroken(&road.line) {
            let is_on_it = |at: Point| size.wrapping(false).distance_to(part, at) < 1.0;
            let crossings = road.crossings.iter().filter(|it| is_on_it(it.at));
            roads.push(Road {
                name: &road.name,
                kind: road.class,
                width: (WIDTHS_M[road.class as usize] * tiling.units_per_metre()) as f32,
                points: part.iter().map(|&at| position(at)).collect(),
                crossings: crossings
                    .map(|it| Crossing { kind: it.kind, position: position(it.at) })
                    .collect(),
            });
        }
    }
    let records =
        Records { format: FORMAT, axes: axes(tiling.engine), towns: towns.collect(), roads };
    serde_json::to_writer(&mut *out, &records)?;
    writeln!(out)
}
