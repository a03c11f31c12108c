//! One location as a room file.

use std::io::{self, Write};

use super::{Layout, lpc};
use crate::area::{Area, Exit, Heading, Keyword, Kind, LocationId, Terrain, Water, Way};

/// The water bases of early October 2026 are told that they are underground, and later ones ask.
/// Calling the setter through `this_object()` does nothing where the base lacks it.
const CAVE_SETTER: &str = "  this_object()->set_underground_kind(\"cave\");";
const CAVE_QUERIES: &str =
    "int query_outside() { return 0; }\nint query_underground() { return 1; }";

pub fn write(out: &mut impl Write, area: &Area, id: LocationId, layout: &Layout) -> io::Result<()> {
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
        let (direction, room) = (direction(heading), layout.room_name(area[to].at));
        let kind = exit_type(way, location.kind, area[to].kind);
        writeln!(out, "  add_exit({direction}, CELLS + \"{room}.c\", {kind});")?;
    }
    writeln!(out, "}}")?;
    if is_cave { writeln!(out, "\n{CAVE_QUERIES}") } else { Ok(()) }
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
