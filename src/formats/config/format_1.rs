//! The `world.toml` of a format-1 world, which does not say which of its values were worked out.

use std::path::Path;

use serde::Deserialize;

use crate::{
    climate::DEFAULT_LATITUDE_DEG,
    formats::text::{SETTINGS_LIMIT_MIB, read_text},
    world::{Config, config::Derived},
};

/// How every `world.toml` starts.
const HEADING: &str = "# Every setting of this world.";

#[derive(Deserialize)]
struct Report {
    land_km2: f64,
    cell_size_m: [f64; 2],
}

/// For a config without a record of its derived values: the defaults of the world that wrote it, if one did.
pub(super) fn derived(path: &Path, config: &Config) -> Option<Derived> {
    let is_generated = !config.is_imported();
    let thresholds = match report_beside(path) {
        Some(Report { land_km2, cell_size_m: [width_m, height_m] }) => {
            Derived::for_land(config, land_km2 * 1e6, width_m * height_m, is_generated)
        }
        None if read_text(path, SETTINGS_LIMIT_MIB).ok()?.starts_with(HEADING) => {
            Derived::for_unknown_land(config, is_generated)
        }
        None => return None,
    };
    // Format 1 wrote the keys of the outline even where a file gave it.
    let (terrain, has_outline) =
        (&config.terrain, !is_generated || config.terrain.sketch.is_some());
    let unused = |value: Option<f64>| value.filter(|_| has_outline);
    Some(Derived {
        shape: terrain.shape.filter(|_| has_outline),
        land_share: unused(terrain.land_share),
        mountains: unused(terrain.mountains),
        hills: unused(terrain.hills),
        plateaus: unused(terrain.plateaus),
        peak_m: terrain.peak_m.filter(|_| !is_generated),
        glaciers: terrain.glaciers.filter(|_| !is_generated),
        size: config.world.size.filter(|_| !is_generated),
        latitude_deg: is_generated.then_some(DEFAULT_LATITUDE_DEG),
        ..thresholds
    })
}

fn report_beside(path: &Path) -> Option<Report> {
    path.file_name().filter(|&name| name == "world.toml")?;
    let text = read_text(&path.with_file_name("report.json"), SETTINGS_LIMIT_MIB).ok()?;
    serde_json::from_str(&text).ok()
}
