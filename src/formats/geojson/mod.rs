//! GeoJSON: rivers and roads as lines, lakes as polygons and towns as points, in coordinates that lie over the layers.

mod crs;
mod outline;
mod people;
mod read;

use std::io::{self, Write};

use serde::Serialize;

use crate::{
    grid::parallel,
    hydro::{DropKind, Hydraulics, LakeId, LakeKind, Mouth, Reach, ReachId, Vertex},
    world::World,
};
use crs::{Position, Projection};
pub(crate) use people::{read_roads, read_towns};
pub use people::{write_roads, write_towns};
pub(crate) use read::{count_features, read_river_lines};

#[derive(Serialize)]
#[serde(tag = "type")]
struct Feature<P> {
    properties: P,
    geometry: Geometry,
}

#[derive(Serialize)]
#[serde(tag = "type", content = "coordinates")]
enum Geometry {
    Point(Position),
    LineString(Vec<Position>),
    MultiLineString(Vec<Vec<Position>>),
    Polygon(Vec<Vec<Position>>),
    MultiPolygon(Vec<Vec<Vec<Position>>>),
}

impl Geometry {
    fn line(parts: Vec<Vec<Position>>) -> Self {
        match <[_; 1]>::try_from(parts) {
            Ok([whole]) => Self::LineString(whole),
            Err(parts) => Self::MultiLineString(parts),
        }
    }
}

#[derive(Serialize)]
struct ReachProperties<'a> {
    id: usize,
    downstream: Option<usize>,
    name: Option<&'a str>,
    order: u8,
    discharge_m3s: f32,
    width_m: f32,
    depth_m: f32,
    velocity_ms: f32,
    river: usize,
    length_m: f32,
    slope: f32,
    mouth: &'static str,
    from_lake: Option<usize>,
    to_lake: Option<usize>,
    rapids: usize,
    waterfalls: usize,
    highest_fall_m: Option<f32>,
    delta_arm_of: Option<usize>,
}

#[derive(Serialize)]
struct LakeProperties<'a> {
    id: usize,
    name: Option<&'a str>,
    kind: &'static str,
    pan: bool,
    level_m: f32,
    depth_m: f32,
    area_km2: f64,
    inflow_m3s: f64,
    outflow_m3s: f64,
}

/// Writes a line for each reach, upstream ones first, and then one for each side arm of a delta.
pub fn write_rivers(out: &mut impl Write, world: &World) -> io::Result<()> {
    let projection = Projection::new(&world.frame);
    let reaches = world.rivers.reaches().map(|(id, _)| (id, None));
    let arms = world
        .rivers
        .reaches()
        .flat_map(|(id, reach)| reach.delta_arms.iter().map(move |arm| (id, Some(&arm[..]))));
    let lines: Vec<_> = reaches.chain(arms).enumerate().collect();
    write_collection(out, &projection, &lines, |&(id, (reach, arm))| {
        let (properties, course) = match arm {
            None => (reach_properties(world, reach), &world.rivers[reach].course[..]),
            Some(arm) => (arm_properties(world, id, reach, arm), arm),
        };
        let geometry = Geometry::line(projection.line(course.iter().map(|vertex| vertex.at)));
        Feature { properties, geometry }
    })
}

fn reach_properties(world: &World, id: ReachId) -> ReachProperties<'_> {
    let reach: &Reach = &world.rivers[id];
    let drops = |kind| reach.drops.iter().filter(move |drop| drop.kind == kind);
    let (mouth, downstream, to_lake) = match reach.mouth {
        Mouth::Junction(next) => ("junction", Some(next.0), None),
        Mouth::Lake(lake) => ("lake", None, Some(lake.0)),
        Mouth::Sea => ("sea", None, None),
        Mouth::Rim => ("edge", None, None),
        Mouth::Fades => ("fades", None, None),
    };
    ReachProperties {
        id: id.0,
        downstream,
        name: world.names.river(reach.river),
        order: reach.order,
        discharge_m3s: reach.discharge_m3s,
        width_m: reach.hydraulics.width_m,
        depth_m: reach.hydraulics.depth_m,
        velocity_ms: reach.hydraulics.velocity_ms,
        river: reach.river.0,
        length_m: reach.length_m,
        slope: reach.slope,
        mouth,
        from_lake: reach.from_lake.map(|lake| lake.0),
        to_lake,
        rapids: drops(DropKind::Rapids).count(),
        waterfalls: drops(DropKind::Waterfall).count(),
        highest_fall_m: drops(DropKind::Waterfall).map(|fall| fall.height_m).reduce(f32::max),
        delta_arm_of: None,
    }
}

fn arm_properties<'a>(
    world: &'a World,
    id: usize,
    reach: ReachId,
    arm: &[Vertex],
) -> ReachProperties<'a> {
    let main = reach_properties(world, reach);
    let discharge_m3s = arm.last().map_or(0.0, |mouth| mouth.discharge_m3s);
    let Hydraulics { width_m, depth_m, velocity_ms } = Hydraulics::new(discharge_m3s, main.slope);
    let steps = arm.windows(2).map(|step| world.frame.distance_m(step[0].at, step[1].at));
    ReachProperties {
        id,
        discharge_m3s,
        width_m,
        depth_m,
        velocity_ms,
        length_m: steps.sum::<f64>() as f32,
        downstream: None,
        mouth: "sea",
        from_lake: None,
        to_lake: None,
        rapids: 0,
        waterfalls: 0,
        highest_fall_m: None,
        delta_arm_of: Some(reach.0),
        ..main
    }
}

/// Writes a polygon for each lake and salt pan, largest first, along the sides of its cells.
pub fn write_lakes(out: &mut impl Write, world: &World) -> io::Result<()> {
    let projection = Projection::new(&world.frame);
    let mut tracer = projection.tracer();
    let outlines =
        world.lakes.iter().map(|lake| (lake, projection.polygons(&lake.cells, &mut tracer)));
    let outlines: Vec<_> = outlines.enumerate().collect();
    write_collection(out, &projection, &outlines, |(id, (lake, parts))| {
        let geometry = match &parts[..] {
            [whole] => Geometry::Polygon(whole.clone()),
            parts => Geometry::MultiPolygon(parts.to_vec()),
        };
        let properties = LakeProperties {
            id: *id,
            name: world.names.lake(LakeId(*id)),
            kind: if matches!(lake.kind, LakeKind::Fresh { .. }) { "fresh" } else { "salt" },
            pan: lake.kind == LakeKind::SaltPan,
            level_m: lake.level_m,
            depth_m: lake.depth_m,
            area_km2: lake.area_km2,
            inflow_m3s: lake.inflow_m3s,
            outflow_m3s: lake.outflow_m3s,
        };
        Feature { properties, geometry }
    })
}

/// Writes a feature a line, so that the file can be searched and compared as text.
fn write_collection<T: Sync, P: Serialize>(
    out: &mut impl Write,
    projection: &Projection,
    items: &[T],
    feature: impl Fn(&T) -> Feature<P> + Sync,
) -> io::Result<()> {
    write!(out, r#"{{"type":"FeatureCollection","#)?;
    if let Some(name) = projection.crs_name() {
        let name = serde_json::to_string(&name)?;
        write!(out, r#""crs":{{"type":"name","properties":{{"name":{name}}}}},"#)?;
    }
    write!(out, r#""features":["#)?;
    let mut separator = "";
    for batch in items.chunks(4096) {
        let lines = parallel::map(batch, |item| serde_json::to_string(&feature(item)));
        for line in lines {
            write!(out, "{separator}\n{}", line?)?;
            separator = ",";
        }
    }
    writeln!(out, "\n]}}")
}
