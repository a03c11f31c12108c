//! The note that tells what to type into each engine's importer.

use super::{
    images::{HALF_EROSION_M, HALF_SEDIMENT_M},
    terrain::Terrain,
    terrain3d::Regions,
    tiling::Engine,
    unreal::Component,
};
use crate::grid::Point;

const LAST_WORDS: &str = "\
Import the images at their own size, not scaled to a power of two, and all but colour as linear
data: sRGB off, no compression.

rivers.json has the rivers as splines over this terrain, with their falls, and towns.json has the
towns and roads. terrain.json has these numbers for scripts.
";

type Fields = Vec<(String, String)>;

pub fn text(terrain: &Terrain) -> String {
    let tiling = terrain.tiling;
    let (steps, fields) = match (tiling.component, tiling.regions) {
        (Some(component), _) => unreal(terrain, component),
        (_, Some(regions)) => godot(terrain, regions),
        _ => unity(terrain),
    };
    let heights = format!(
        "Heights run from {} m to {} m, and the sea lies at {} m.",
        terrain.min_m, terrain.max_m, terrain.world.config.world.sea_level_m,
    );
    let mut paragraphs = vec![steps.to_owned(), table(&fields), heights];
    if tiling.scale != 1.0 {
        paragraphs.push(format!(
            "A metre of the world is {} m in the engine, in the numbers above and in the splines.",
            tiling.scale
        ));
    }
    paragraphs.push("The other files lie over the heights, sample for sample:".to_owned());
    paragraphs.push(table(&other_files(terrain)));
    if tiling.engine == Engine::Unity {
        paragraphs.extend(splat_steps(terrain));
    }
    paragraphs.push(LAST_WORDS.to_owned());
    paragraphs.join("\n\n")
}

fn table(fields: &Fields) -> String {
    let width = fields.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    let lines = fields.iter().map(|(name, value)| format!("  {name:width$}  {value}"));
    lines.collect::<Vec<_>>().join("\n")
}

fn field(name: &str, value: impl ToString) -> (String, String) {
    (name.to_owned(), value.to_string())
}

/// As many digits as an engine's single-precision field keeps.
fn numbers<const N: usize>(values: [f64; N]) -> String {
    values.map(|value| (value as f32 + 0.0).to_string()).join(", ")
}

fn unity(terrain: &Terrain) -> (&'static str, Fields) {
    let (tiling, side) = (terrain.tiling, terrain.tiling.tile_size.width());
    let [width, length] = tiling.lattice.spacing_m.map(|spacing| spacing * (side - 1) as f64);
    let mut fields = vec![
        field("Depth", "Bit 16"),
        field("Resolution", side),
        field("Byte Order", "Windows"),
        field("Flip Vertically", "off"),
        field(
            "Terrain Size",
            numbers([width, terrain.range_m(), length].map(|m| m * tiling.scale)),
        ),
    ];
    fields.extend(tiling.tiles().map(|tile| {
        let from_south = tiling.tile_counts[1] - 1 - tile[1];
        let position = [tile[0] as f64 * width, terrain.min_m, from_south as f64 * length];
        let name = format!("Position of {}", terrain.heights_name("height", tile));
        field(&name, numbers(position.map(|metres| metres * tiling.scale)))
    }));
    ("Unity: add a Terrain for each height file, and choose Terrain Settings > Import Raw.", fields)
}

fn splat_steps(terrain: &Terrain) -> [String; 3] {
    let side = terrain.tiling.tile_size.width() - 1;
    let splats = terrain.biomes.chunks(4).enumerate().map(|(index, four)| {
        let names: Vec<_> = four.iter().map(|biome| biome.name()).collect();
        field(&format!("splat{index}"), names.join(", "))
    });
    [
        format!(
            "The splat maps cover the same ground in {side} x {side} pixels, with a layer in each of R, G, B and A:"
        ),
        table(&splats.collect()),
        format!(
            "To apply them:\n\
             1. Under Paint Texture, give each Terrain these {} Terrain Layers, in that order.\n\
             2. Import the splat maps with sRGB and Alpha Is Transparency off, Read/Write on, no compression,\n   \
             and a Max Size of at least {side}.\n\
             3. Install the package Terrain Tools, and open Window > Terrain > Terrain Toolbox >\n   \
             Terrain Utilities > Terrain Splatmaps.\n\
             4. Select one Terrain, put its splat maps in the list in order, and press Apply to Terrain.",
            terrain.biomes.len()
        ),
    ]
}

fn unreal(terrain: &Terrain, component: Component) -> (&'static str, Fields) {
    let (tiling, size) = (terrain.tiling, terrain.tiling.lattice.size);
    let Component { section_quads: quads, sections } = component;
    let components = |side: usize| (side - 1) / component.quads();
    let [east, south] = tiling.lattice.spacing_m;
    let scale = [east, south, terrain.range_m() / 512.0].map(|m| m * tiling.units_per_metre());
    let location = tiling.position(Point::default(), terrain.min_m + terrain.range_m() / 2.0);
    let fields = vec![
        field("Heightmap File", terrain.heights_name("height", [0, 0])),
        field("Section Size", format!("{quads}x{quads} Quads")),
        field("Sections Per Component", format!("{sections}x{sections}")),
        field(
            "Number of Components",
            format!("{} x {}", components(size.width()), components(size.height())),
        ),
        field("Overall Resolution", format!("{} x {}", size.width(), size.height())),
        field("Scale", numbers(scale)),
        field("Location", numbers(location)),
    ];
    let steps = "Unreal: in Landscape mode choose Manage > New > Import from File. The importer centres \
                 the landscape,\nso afterwards give its actor the Location again, to line it up with rivers.json.";
    (steps, fields)
}

fn godot(terrain: &Terrain, regions: Regions) -> (&'static str, Fields) {
    let (tiling, size) = (terrain.tiling, terrain.tiling.tile_size);
    let mut fields = vec![
        field("Region Size", regions.size),
        field("Import Scale", tiling.scale),
        field("R16 Range", format!("{}, {}", terrain.min_m, terrain.max_m)),
        field("R16 Size", format!("{}, {}", size.width(), size.height())),
    ];
    fields.extend(tiling.tiles().map(|tile| {
        let [x, z] = [0, 1].map(|it| tiling.corner(tile)[it] as i64 - regions.shift[it] as i64);
        field(&format!("Import Position of {}", tiling.stem("height", tile)), format!("{x}, {z}"))
    }));
    fields.push(field("Vertex Spacing", numbers([tiling.lattice.spacing_m[0] * tiling.scale])));
    let steps = "Godot: open Terrain3D's importer.tscn, and set Region Size first. Give it each height .exr \
                 in this order,\nor the .r16 with its range and size, and its colour .png as the Color File. \
                 Set Vertex Spacing last.";
    (steps, fields)
}

fn other_files(terrain: &Terrain) -> Fields {
    let green = if terrain.tiling.green_is_north { "north" } else { "south" };
    let speed = terrain.field.top_speed_ms;
    let unit = if terrain.tiling.scale == 1.0 { "m/s" } else { "m/s, unscaled" };
    let mut files = vec![
        field("water", "the water's surface, to import with the same numbers; 0 where it is dry"),
        field("wet", "white under rivers, lakes and the sea"),
        field(
            "flow",
            format!(
                "(255 x colour - 128) / 127 x {speed} {unit}; red is east and green is {green}"
            ),
        ),
        field("foam", "the share of the water that is white, at rapids and falls"),
        field("colour", "a texture for distant views"),
    ];
    if terrain.world.geology.is_some() {
        files.extend([
            field("hardness", "black for soft rock, and white for hard"),
            field("sediment", format!("depth / (depth + {HALF_SEDIMENT_M} m) of loose ground")),
            field("erosion", format!("depth / (depth + {HALF_EROSION_M} m) of what was worn away")),
        ]);
    }
    if terrain.has_no_data {
        files.push(field(
            "outside",
            "white beyond the map or its data, where the height's value is 0",
        ));
    }
    if terrain.tiling.engine != Engine::Unity {
        files.push(field("weight_*", "one for each biome; together they sum to 255"));
    }
    files
}
