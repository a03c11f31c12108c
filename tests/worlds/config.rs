//! Reading configs, and what is said of bad ones.

use thalweg::{
    formats::config::{self, ConfigLayers},
    world::Config,
};

use crate::{common::Sandbox, preset, valley};

#[test]
fn a_bad_config_gets_its_line_and_its_fix() {
    let sandbox = Sandbox::new();
    for (text, expected) in [
        (
            "[world]\nseed = 1\nsea_levl_m = 3",
            "line 3: world.sea_levl_m: unknown key: did you mean `sea_level_m`?",
        ),
        ("\n[carv]\nmethod = 'none'", "line 2: carv: unknown key: did you mean `carve`?"),
        ("seed = 4", "line 1: seed: unknown key here: did you mean `world.seed`?"),
        (
            "[carve]\nmethod = 'Stepwize'",
            "line 2: carve.method: unknown value `Stepwize`: did you mean `stepwise`?",
        ),
        (
            "[climate]\n\nrain_mm = -5",
            "line 3: climate.rain_mm: -5 is out of range: use 0 to 20000",
        ),
        ("[runoff]\nexponent = nan", "line 2: runoff.exponent: NaN is out of range"),
        (
            "[runoff]\nexponent = 'steep'",
            "line 2: runoff.exponent: found string \"steep\", expected a number",
        ),
        ("[world]\nsize = 40000", "line 2: world.size: 40000 × 40000 cells is outside the limits"),
        ("[terrain]\nsketch = ''", "line 2: terrain.sketch: is empty"),
        ("[[world]]\nseed = 1", "world: is one section"),
        (
            "[[place.lake]]\nat = [0.5, 0.5]\n[[place.lake]]\nat = [50, 50]",
            "line 4: place.lake[1].at: 50 is out of range",
        ),
        ("[world]\nseed = = 1", "line 2: "),
    ] {
        sandbox.write("bad.toml", text);
        let message = sandbox.refusal("generate bad.toml -o world");
        assert!(message.contains("bad.toml: ") && message.contains(expected), "{message}");
    }
    assert!(!sandbox.path("world").exists());
}

#[test]
fn bad_flags_name_the_key() {
    let sandbox = Sandbox::new();
    for (flags, expected) in [
        ("--set carve.metod=none", "did you mean `method`?"),
        ("--set carve.method", "section.key=value"),
        ("--set rivers.stream_m3s=5 --set rivers.river_m3s=1", "rivers.river_m3s"),
        ("--set heightmap.file=", "heightmap.file: is empty"),
        ("--preset fiords", "fjords"),
        ("--size 1", "2 to 32768"),
        ("--heightmap missing.png", "missing.png"),
    ] {
        let message = sandbox.refusal(&format!("generate {flags} -o world"));
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn an_oversized_config_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("huge.toml", "#".repeat(17 << 20));
    assert!(sandbox.refusal("generate huge.toml -o world").contains("16 MiB"));
}

#[test]
fn later_layers_overrule_earlier_ones_key_by_key() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.toml", "\u{feff}[terrain]\r\npeak_m = 1000\r\nhills = 0\r\n");
    let mut layers = ConfigLayers::default();
    layers.preset("Desert Basin").unwrap();
    layers.file(&sandbox.path("mine.toml")).unwrap();
    ["terrain.hills=0.25", "carve.method=none", "map.title=1984"]
        .iter()
        .for_each(|set| layers.set(set).unwrap());
    let mut expected = preset("desert-basin", &[]);
    (expected.terrain.peak_m, expected.terrain.hills, expected.map.title) =
        (Some(1000.0), Some(0.25), "1984".into());
    expected.carve.method = thalweg::hydro::carve::CarveMethod::None;
    assert_eq!(layers.finish().unwrap(), expected);
}

#[test]
fn paths_count_from_the_config_file() {
    let sandbox = Sandbox::new();
    sandbox.write("maps/land/valley.asc", valley());
    sandbox.write("maps/valley.toml", "heightmap.file = 'land/valley.asc'");
    assert_eq!(
        config::read(&sandbox.path("maps/valley.toml")).unwrap().heightmap.file,
        Some(sandbox.path("maps/land/valley.asc"))
    );
    sandbox.run("generate maps/valley.toml -o world");
}

#[test]
fn the_continent_preset_is_the_default() {
    assert_eq!(preset("continent", &[]), Config::default());
}

#[test]
fn a_size_beside_a_heightmap_must_be_its_own() {
    let sandbox = Sandbox::new();
    sandbox.write("valley.asc", valley());
    sandbox.write("c.toml", "world.size = 64\nheightmap.file = 'valley.asc'");
    for recipe in ["c.toml", "--heightmap valley.asc --set world.size=64"] {
        let message = sandbox.refusal(&format!("generate {recipe} -o world"));
        assert!(message.contains("has 24x13 cells") && message.contains("world.size"), "{message}");
    }
    sandbox.run("generate c.toml --set world.size=24x13 -o world");
    sandbox.run("generate c.toml --heightmap valley.asc -o world");
}

#[test]
fn a_config_may_be_utf_16() {
    let sandbox = Sandbox::new();
    let units = "\u{feff}map.title = 'Ñandú'".encode_utf16();
    sandbox.write("c.toml", units.flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!(config::read(&sandbox.path("c.toml")).unwrap().map.title, "Ñandú");
}
