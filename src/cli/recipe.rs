//! The arguments that say which world to make.

use std::path::{Path, PathBuf};

use crate::{
    formats::config::{ConfigSources, SourceError},
    grid::Size,
    world::Config,
};
use anyhow::{Error, Result, anyhow, bail, ensure};

use super::{Console, zoom};

/// Later sources overrule earlier ones: the preset, the file, `--set`, and the other flags.
#[derive(clap::Args)]
pub struct Recipe {
    /// A TOML config. Every key has a default
    pub config: Option<PathBuf>,

    /// Start from continent, island, archipelago, alpine, fjords, desert-basin, delta, fold-belt,
    /// volcanic, canyons or planet
    #[arg(long, value_name = "NAME")]
    preset: Option<String>,

    /// The random seed [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// The resolution in cells: N or WxH [default: 1024]
    #[arg(long)]
    pub size: Option<Size>,

    /// Use real land: a GeoTIFF, a picture, a web tile, an ASCII grid, or an .hgt or raw file
    #[arg(long, value_name = "FILE", conflicts_with = "sketch")]
    heightmap: Option<PathBuf>,

    /// Shape the land after a PNG or JPEG drawing: an outline, a mask, or a painting with blue sea,
    /// green lowland, yellow hills and brown mountains
    #[arg(long, value_name = "FILE")]
    sketch: Option<PathBuf>,

    /// Set one key of the config; may be repeated
    #[arg(long, value_name = "SECTION.KEY=VALUE")]
    set: Vec<String>,
}

impl Recipe {
    pub fn pins_file(&self) -> Option<PathBuf> {
        let (file, assignments) = (self.config.clone(), self.set.clone());
        ConfigSources { file, assignments, ..ConfigSources::default() }.pins_file()
    }

    pub fn config(&self, console: &Console) -> Result<Config> {
        let sources = ConfigSources {
            preset: self.preset.clone(),
            file: self.config.clone(),
            assignments: self.set.clone(),
            seed: self.seed,
            size: self.size,
            heightmap: self.heightmap.clone(),
            sketch: self.sketch.clone(),
        };
        let (config, ignored) = sources.read().map_err(with_hint)?;
        if let Some(window) = config.zoom {
            bail!(
                "this is the config of a zoom, whose land only its parent can give: make it again \
                 with `thalweg zoom PARENT {} -o DIR`",
                zoom::options(window)
            );
        }
        ensure!(
            self.size.is_none()
                || !config.is_imported()
                || config.heightmap.erosion_amount().is_some(),
            "--size is for generated land: a heightmap keeps its own size, unless it is eroded with \
             --set heightmap.erosion=0.7"
        );
        ignored.iter().for_each(|ignored| console.note(format_args!("note: {ignored}")));
        Ok(config)
    }
}

fn with_hint(error: SourceError) -> Error {
    let is_toml = |path: &Path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml"));
    match error {
        SourceError::File(error) if !is_toml(&error.path) => anyhow!(
            "{error} (this is read as a TOML config: did you mean --heightmap, --sketch or --preset?)"
        ),
        SourceError::Assignment(error) => Error::new(error).context("--set"),
        other => other.into(),
    }
}
