//! A config to start from, and the JSON Schema for editors. Both are made from [`Config`] itself,
//! so neither can fall behind it.

use serde_json::Value;

use super::config::ConfigLayers;
use crate::world::{Config, ConfigError, config::PRESETS, figure::Figure};

/// The schema's file, beside the config that names it.
pub const SCHEMA_FILE: &str = "thalweg.schema.json";

const SECTIONS: &str =
    "world heightmap terrain place climate runoff carve rivers lakes people names map rename";
const LEADING_KEYS: &str =
    "seed size file shape model method style min_m max_m stream_m3s river_m3s";
/// The sections that thalweg writes, and a user does not.
const RECORDS: [&str; 3] = ["derived", "zoom", "pin"];

/// For the keys that have no default to show.
const EXAMPLES: &[(&str, &str)] = &[
    ("world.size", "\"1024x768\""),
    ("world.planet", "true"),
    ("world.radius_km", "6371"),
    ("heightmap.file", "\"survey.tif\""),
    ("heightmap.cell_size_m", "30"),
    ("heightmap.min_m", "0"),
    ("heightmap.max_m", "2000"),
    ("heightmap.unit_m", "0.3048"),
    ("heightmap.encoding", "\"terrarium\""),
    ("heightmap.width", "1025"),
    ("heightmap.sample_type", "\"u16\""),
    ("heightmap.byte_order", "\"little\""),
    ("heightmap.first_row", "\"south\""),
    ("heightmap.sea", "\"none\""),
    ("heightmap.level_water", "false"),
    ("heightmap.step_m", "1"),
    ("heightmap.erosion", "0.7"),
    ("terrain.shape", "\"island\""),
    ("terrain.land_share", "0.44"),
    ("terrain.peak_m", "4200"),
    ("terrain.mountains", "0.4"),
    ("terrain.hills", "0.5"),
    ("terrain.plateaus", "0.4"),
    ("terrain.glaciers", "0.3"),
    ("terrain.folding", "0.5"),
    ("terrain.volcanoes", "0.2"),
    ("terrain.sketch", "\"sketch.png\""),
    ("terrain.sketch_kind", "\"outline\""),
    ("terrain.sketch_sea", "[0.9, 0.5]"),
    ("terrain.sketch_roughness", "0.5"),
    ("place.remove", "[{ kind = \"lake\", at = [0.4, 0.6] }]"),
    ("place.move", "[{ kind = \"range\", at = [0.3, 0.3], to = [0.35, 0.3] }]"),
    ("place.range", "[{ path = [[0.2, 0.3], [0.7, 0.4]] }]"),
    ("place.lake", "[{ at = [0.5, 0.6], width_km = 20 }]"),
    ("place.river", "[{ path = [[0.4, 0.4], [0.5, 0.9]] }]"),
    ("place.inflow", "[{ at = [0, 0.5], discharge_m3s = 120 }]"),
    ("place.climate", "[{ at = [0.5, 0.8], radius_km = 60, biome = \"desert\" }]"),
    ("climate.model", "\"uniform\""),
    ("climate.latitude_deg", "45"),
    ("climate.latitude_span_deg", "30"),
    ("rivers.stream_m3s", "0.5"),
    ("rivers.river_m3s", "8"),
    ("rivers.meanders", "true"),
    ("lakes.min_area_km2", "1"),
    ("place.town", "[{ at = [0.5, 0.5], name = \"Alder\", size = \"city\" }]"),
    ("place.name", "[{ kind = \"region\", name = \"Mark\", path = [[0.4, 0.5], [0.6, 0.5]] }]"),
    ("people.towns", "true"),
    ("people.roads", "true"),
    ("people.spacing_km", "20"),
    ("names.language", "\"norse\""),
    ("names.variant", "2"),
    ("names.file", "\"names.toml\""),
    ("map.labels", "true"),
    ("map.projection", "\"globe\""),
    ("map.font", "\"NotoSerif-Regular.ttf\""),
];

/// The JSON Schema of a config, in the draft that TOML editors know best.
pub fn schema() -> Value {
    schemars::generate::SchemaSettings::draft07()
        .into_generator()
        .into_root_schema_for::<Config>()
        .to_value()
}

/// A config with every key explained. Those that `preset` does not set are commented out.
pub fn template(preset: Option<&str>) -> Result<String, ConfigError> {
    let mut layers = ConfigLayers::default();
    preset.map_or(Ok(()), |name| layers.preset(name))?;
    let table = |config: Config| toml::Table::try_from(config).unwrap_or_default();
    let (chosen, defaults) = (table(layers.finish()?), table(Config::default()));
    let schema = schema();
    let presets = PRESETS.map(|(name, _)| name).join(", ");
    let mut text = format!("#:schema ./{SCHEMA_FILE}\n\n");
    text += &comment(&format!(
        "A world for `thalweg generate`. Remove the # before a key to set it. Each shows its default, \
         or an example where that is worked out from the world. `thalweg init --preset` starts \
         from one of {presets}."
    ));
    for (section, about) in
        in_order(&schema, SECTIONS).into_iter().filter(|it| !RECORDS.contains(&it.0))
    {
        text += &format!("\n{}[{section}]\n", comment(&description(&schema, about)));
        for (key, about) in in_order(resolved(&schema, about), LEADING_KEYS) {
            let value = |table: &toml::Table| Some(table.get(section)?.get(key)?.to_string());
            let (chosen, name) = (value(&chosen), format!("{section}.{key}"));
            let hash = if chosen == value(&defaults) { "#" } else { "" };
            let example =
                EXAMPLES.iter().find(|example| example.0 == name).map(|it| it.1.to_owned());
            if let Some(shown) = chosen.or(example) {
                text +=
                    &format!("{}{hash}{key} = {shown}\n", comment(&description(&schema, about)));
            }
        }
        text += &free_keys(section);
    }
    Ok(text)
}

/// Examples for the sections whose keys the user chooses.
fn free_keys(section: &str) -> String {
    let figures = Figure::ALL.map(|figure| figure.name);
    match section {
        "rename" => "#\"Old Name\" = \"New Name\"\n".into(),
        "expect" => {
            comment(&format!("Any of {}.", figures.join(", "))) + "#lakes = { min = 3, max = 50 }\n"
        }
        _ => String::new(),
    }
}

fn comment(text: &str) -> String {
    textwrap::wrap(&text.replace('\n', " "), 96).iter().map(|line| format!("# {line}\n")).collect()
}

/// A schema's properties: those named in `first`, and then the rest by the alphabet.
fn in_order<'a>(schema: &'a Value, first: &str) -> Vec<(&'a str, &'a Value)> {
    let properties = schema["properties"].as_object().into_iter().flatten();
    let mut properties: Vec<_> = properties.map(|(name, about)| (name.as_str(), about)).collect();
    properties
        .sort_by_key(|&(name, _)| first.split(' ').position(|it| it == name).unwrap_or(usize::MAX));
    properties
}

fn resolved<'a>(root: &'a Value, schema: &'a Value) -> &'a Value {
    let reference = schema["allOf"][0]["$ref"].as_str().or(schema["$ref"].as_str());
    reference.and_then(|path| root.pointer(&path[1..])).unwrap_or(schema)
}

/// What a key means, with its choices if it has a few.
fn description(root: &Value, schema: &Value) -> String {
    let choices = resolved(root, schema)["oneOf"].as_array().into_iter().flatten();
    let choices: Vec<_> =
        choices.filter_map(|choice| choice.get("const")).map(Value::to_string).collect();
    let text = schema["description"].as_str().unwrap_or_default();
    if choices.is_empty() {
        text.to_owned()
    } else {
        format!("{text} One of {}.", choices.join(", "))
    }
}
