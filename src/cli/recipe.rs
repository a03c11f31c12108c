//! The arguments that say which world to make.

use std::path::PathBuf;

use crate::{
    formats::config::ConfigLayers,
    grid::Size,
    world::{Config, expect},
};
use anyhow::{Context, Result, anyhow};

use super::Console;

/// Later sources overrule earlier ones: the preset, the file, `--set`, and the other flags.
#[derive(clap::Args)]
pub struct Recipe {
    /// A TOML config. Every key has a default
    pub config: Option<PathBuf>,

    /// Start from continent, island, archipelago, alpine, fjords, desert-basin or delta
    #[arg(long, value_name = "NAME")]
    preset: Option<String>,

    /// The root of all chance [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// How finely the land is resolved, in cells: N or WxH [default: 1024]
    #[arg(long)]
    pub size: Option<Size>,

    /// Use real land: a PNG, GeoTIFF, ASCII grid, .hgt, .r16 or .raw file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["size", "sketch"])]
    heightmap: Option<PathBuf>,

    /// Shape the land after a PNG painting: blue sea, green lowland, yellow hills, brown mountains
    #[arg(long, value_name = "FILE")]
    sketch: Option<PathBuf>,

    /// Set one key of the config; may be repeated
    #[arg(long, value_name = "SECTION.KEY=VALUE")]
    set: Vec<String>,
}

impl Recipe {
    pub fn config(&self, console: &Console) -> Result<Config> {
        let mut layers = ConfigLayers::default();
        if let Some(name) = &self.preset {
            layers.preset(name)?;
        }
        if let Some(path) = &self.config {
            let is_toml =
                path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
            let hint = if is_toml {
                ""
            } else {
                " (this is read as a TOML config: did you mean --heightmap, --sketch or --preset?)"
            };
            layers.file(path).map_err(|error| anyhow!("{error}{hint}"))?;
        }
        self.set.iter().try_for_each(|assignment| layers.set(assignment)).context("--set")?;
        let mut config = layers.finish()?;
        let is_other_land = self.heightmap.is_some()
            || self.size.is_some_and(|size| Some(size) != config.world.size);
        if is_other_land && config.world.size.is_some() && config.rivers.stream_m3s.is_some() {
            console.note("note: the config's [rivers] and [lakes] values were set for another grid: delete them to have them scaled again");
        }
        config.world.seed = self.seed.unwrap_or(config.world.seed);
        // --heightmap overrules the land of a config or a preset, and its size with it.
        let sets_size = self.set.iter().any(|it| it.trim_start().starts_with("world.size"));
        let keeps_size = self.heightmap.is_none() || sets_size;
        config.world.size = self.size.or(config.world.size.filter(|_| keeps_size));
        config.heightmap.file = self.heightmap.clone().or(config.heightmap.file);
        config.terrain.sketch = self.sketch.clone().or(config.terrain.sketch);
        anyhow::ensure!(
            self.size.is_none() || !config.is_imported(),
            "--size is for generated land: a heightmap keeps its own size"
        );
        config.validate()?;
        expect::check_shares(&config.expect)?;
        Ok(config)
    }
}
