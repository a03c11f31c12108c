//! The `world.toml` of a format-1 world, which does not say which of its values were worked out.

use std::path::Path;

use serde::Deserialize;

use crate::{
    climate::DEFAULT_LATITUDE_DEG,
    formats::text::{SETTINGS_LIMIT_MIB, read_text},
    world::{Config, config::Derived},
};

#[derive(Deserialize)]
struct Report {
    format: u32,
    land_km2: f64,
    cell_size_m: [f64; 2],
}

/// If `path` is the config of a format-1 world, the defaults that this world had, by its report.
pub(super) fn derived(path: &Path, config: &Config) -> Option<Derived> {
    path.file_name().filter(|&name| name == "world.toml")?;
    let text = read_text(&path.with_file_name("report.json"), SETTINGS_LIMIT_MIB).ok()?;
    let report = serde_json::from_str(&text).ok().filter(|it: &Report| it.format == 1)?;
    let (land_m2, cell_m2) = (report.land_km2 * 1e6, report.cell_size_m.iter().product());
    let is_generated = !config.is_imported();
    Some(Derived {
        size: config.world.size.filter(|_| !is_generated),
        latitude_deg: is_generated.then_some(DEFAULT_LATITUDE_DEG),
        ..Derived::for_land(config, land_m2, cell_m2, is_generated)
    })
}
