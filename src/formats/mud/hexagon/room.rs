//! One location as a room file.

use std::{
    collections::BTreeMap,
    io::{self, Write},
};

use super::{Layout, lpc};
use crate::area::{Area, At, Exit, Heading, Keyword, Kind, LocationId, Terrain, Water, Way};

/// The water bases of early October 2026 are told that they are underground, and later ones ask.
/// Calling the setter through `this_object()` does nothing where the base lacks it.
const CAVE_SETTER: &str = "  this_object()->set_underground_kind(\"cave\");";
const CAVE_QUERIES: &str =
    "int query_outside() { return 0; }\nint query_underground() { return 1; }";

pub struct Room<'a> {
    pub area: &'a Area,
    pub id: LocationId,
    pub layout: &'a Layout,
    /// The neighbour that has the room at some coordinates, unless it is this area's.
    pub owner: &'a dyn Fn(At) -> Option<&'a Layout>,
    /// The files of the items and creatures that start here, and how many of each.
    pub clones: Option<&'a BTreeMap<String, usize>>,
}

impl Room<'_> {
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let Self { area, id, layout, owner, clones } = *self;
        let location = &area[id];
        let is_cave = location.at.z < 0 || location.terrain == Terrain::Cave;
        let base = match location.kind {
            Kind::Land if is_cave => "room",
            Kind::Land => "outside",
            kind => kind.word(),
        };
        writeln!(out, "#include <translations/exits.h>\n#include <room/water.h>")?;
        writeln!(out, "#define CELLS \"{}/rooms/\"\n", layout.path)?;
        writeln!(out, "inherit \"/lib/{base}.c\";\n\nvoid setup()\n{{")?;
        writeln!(out, "  set_short({});", lpc::string(&location.name.replace('\n', " ")))?;
        writeln!(out, "  set_long({});", lpc::paragraph(&location.description))?;
        if is_cave {
            writeln!(out, "{CAVE_SETTER}")?;
        }
        if let Some(water) = location.kind.water() {
            write_water(out, water)?;
        }
        match location.kind {
            Kind::Coast(coast) => writeln!(out, "  set_coast_kind(\"{coast}\");")?,
            Kind::Bridge { reachable, .. } => {
                writeln!(out, "  set_bridge_reachable({});", u8::from(reachable))?;
            }
            Kind::Land | Kind::Water(_) => {}
        }
        for Exit { heading, way, to } in area.exits(id) {
            let room = match owner(area[to].at) {
                Some(other) => {
                    format!("\"{}/rooms/{}.c\"", other.path, other.room_name(area[to].at))
                }
                None => format!("CELLS + \"{}.c\"", layout.room_name(area[to].at)),
            };
            let direction = direction(heading);
            let kind = exit_type(way, location.kind, area[to].kind);
            writeln!(out, "  add_exit({direction}, {room}, {kind});")?;
        }
        for (file, count) in clones.into_iter().flatten() {
            writeln!(out, "  add_clone(\"{file}\", {count});")?;
        }
        writeln!(out, "}}")?;
        if is_cave { writeln!(out, "\n{CAVE_QUERIES}") } else { Ok(()) }
    }
}

fn write_water(out: &mut impl Write, water: Water) -> io::Result<()> {
    if let Some(current) = water.current {
        writeln!(out, "  set_water_current({});", direction(current))?;
    }
    writeln!(out, "  set_water_strength({});", water.strength)?;
    writeln!(
        out,
        "  set_water_upstream(WATER_UPSTREAM_{});",
        water.upstream.word().to_uppercase()
    )?;
    writeln!(out, "  set_water_depth({});", water.depth as u8)?;
    if let Some(swept_to) = water.swept_to {
        writeln!(out, "  set_water_swept_to({});", direction(swept_to))?;
    }
    Ok(())
}

/// Always the macro, which follows the language that the MUD is compiled in.
fn direction(heading: Heading) -> String {
    format!("DIR_{}", heading.word().to_uppercase())
}

fn exit_type(way: Way, from: Kind, to: Kind) -> &'static str {
    match way {
        Way::Road => "\"road\"",
        Way::Swim if from.is_wet() => "\"standard\"",
        Way::Swim => "\"standard\", nil, ([ \"swim\": 1 ])",
        Way::Walk if !from.is_wet() && !to.is_wet() => "\"standard\"",
        // A bridge would make a standard exit a swum one.
        Way::Walk | Way::Bridge => "\"bridge\"",
    }
}
