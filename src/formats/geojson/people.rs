//! Towns as points and roads as lines, written and read back.

use std::{
    io::{self, Write},
    path::Path,
};

use serde::{Deserialize, Serialize};

use super::{
    Feature, Geometry,
    crs::{Position, Projection},
    read, write_collection,
};
use crate::{
    formats::FileError,
    grid::{Frame, Point},
    world::{Crossing, CrossingKind, Road, RoadClass, Site, Town, TownSize, World},
};

#[derive(Serialize, Deserialize)]
struct TownProperties {
    #[serde(skip_deserializing)]
    id: usize,
    name: String,
    size: TownSize,
    site: Site,
    #[serde(skip_deserializing)]
    elevation_m: f32,
}

/// What is not read back follows from the line and the layers.
#[derive(Serialize, Deserialize)]
struct RoadProperties {
    #[serde(skip_deserializing)]
    id: usize,
    name: String,
    class: RoadClass,
    #[serde(skip_deserializing)]
    length_m: f64,
    #[serde(skip_deserializing)]
    crossings: Vec<CrossingProperties>,
}

#[derive(Serialize)]
struct CrossingProperties {
    kind: CrossingKind,
    river: Option<String>,
    discharge_m3s: f32,
    at: Position,
}

/// Writes a point for each town, the largest first.
pub fn write_towns(out: &mut impl Write, world: &World) -> io::Result<()> {
    let projection = Projection::new(&world.frame);
    let towns: Vec<_> = world.people.towns.iter().enumerate().collect();
    write_collection(out, &projection, &towns, |&(id, &Town { ref name, at, size, site })| {
        let elevation_m = world.water.surface_m[world.frame.size().cell_at(at)].round();
        Feature {
            properties: TownProperties { id, name: name.clone(), size, site, elevation_m },
            geometry: Geometry::Point(projection.lone_position(at)),
        }
    })
}

/// Writes a line for each road, the highest class first.
pub fn write_roads(out: &mut impl Write, world: &World) -> io::Result<()> {
    let projection = Projection::new(&world.frame);
    let crossing = |&Crossing { at, kind, river, discharge_m3s }| CrossingProperties {
        kind,
        river: river.and_then(|id| world.names.river(id)).map(String::from),
        discharge_m3s,
        at: projection.lone_position(at),
    };
    let roads: Vec<_> = world.people.roads.iter().enumerate().collect();
    write_collection(out, &projection, &roads, |&(id, road)| Feature {
        properties: RoadProperties {
            id,
            name: road.name.clone(),
            class: road.class,
            length_m: road.length_m(&world.frame).round(),
            crossings: road.crossings.iter().map(crossing).collect(),
        },
        geometry: Geometry::line(projection.line(road.line.iter().copied())),
    })
}

#[derive(Deserialize)]
struct StoredTown {
    properties: TownProperties,
    geometry: StoredPoint,
}

#[derive(Deserialize)]
struct StoredPoint {
    coordinates: read::Position,
}

#[derive(Deserialize)]
struct StoredRoad {
    properties: RoadProperties,
    geometry: read::Geometry,
}

/// The towns in a world's `settlements.geojson`.
pub fn read_towns(path: &Path, frame: &Frame) -> Result<Vec<Town>, FileError> {
    let projection = Projection::new(frame);
    let town = |StoredTown { properties: TownProperties { name, size, site, .. }, geometry }| {
        let at = on_map(&projection, frame, &geometry.coordinates);
        Ok(Town { at: at.ok_or_else(|| off_map(path, &name))?, name, size, site })
    };
    read::features(path)?.into_iter().map(town).collect()
}

/// The roads in a world's `roads.geojson`, without their crossings.
pub fn read_roads(path: &Path, frame: &Frame) -> Result<Vec<Road>, FileError> {
    let projection = Projection::new(frame);
    let road = |StoredRoad { properties: RoadProperties { name, class, .. }, geometry }| {
        let mut positions = Vec::new();
        // The parts of a line meet on the antimeridian, at a point that the road itself lacks.
        for part in geometry.into_parts() {
            let is_continued = positions.pop().is_some();
            positions.extend(part.into_iter().skip(is_continued.into()));
        }
        let line: Option<Vec<_>> =
            positions.iter().map(|it| on_map(&projection, frame, it)).collect();
        let line = line.filter(|line| line.len() > 1).ok_or_else(|| off_map(path, &name))?;
        Ok(Road { name, class, line, crossings: Vec::new() })
    };
    read::features(path)?.into_iter().map(road).collect()
}

fn on_map(projection: &Projection, frame: &Frame, position: &read::Position) -> Option<Point> {
    let point = projection.point([position.0, position.1]).snapped();
    frame.size().wrapping(false).contains(point).then_some(point)
}

fn off_map(path: &Path, name: &str) -> FileError {
    FileError::new(path, format!("`{name}` does not lie on the map: generate the world again"))
}
