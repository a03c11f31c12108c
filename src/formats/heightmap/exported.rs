//! The height files of our own exports for game engines, which `terrain.json` describes.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::{Contents, Input, Unit, extension, picture};
use crate::{
    formats::{
        FileError, InFile,
        text::{SETTINGS_LIMIT_MIB, read_text},
    },
    grid::Size,
    world::config::{FirstRow, HeightmapSettings},
};

#[derive(Deserialize)]
struct Figures {
    width: usize,
    height: usize,
    first_row: FirstRow,
    spacing_m: [f64; 2],
    min_m: f32,
    max_m: f32,
    value_at_max: f32,
    sea_level_m: f64,
    tiles: Vec<Tile>,
}

#[derive(Deserialize)]
struct Tile {
    height: String,
    water: String,
}

/// What an export recorded about one of its height files.
pub struct Export {
    pub size: Size,
    figures: Figures,
    figures_path: PathBuf,
    /// Where the tile's mask of no-data lies, if it has one.
    mask_path: PathBuf,
    holds_metres: bool,
}

impl Export {
    /// Looks for a `terrain.json` that lists the file. Any other of that name is not ours.
    pub fn beside(path: &Path) -> Option<Self> {
        let figures_path =
            Some(path.with_file_name("terrain.json")).filter(|path| path.is_file())?;
        let text = read_text(&figures_path, SETTINGS_LIMIT_MIB).ok()?;
        let figures: Figures = serde_json::from_str(&text).ok()?;
        let size = Size::new(figures.width, figures.height).ok()?;
        let (name, holds_metres) = (path.file_name()?.to_str()?, extension(path) == "exr");
        // An `.r16` adds its size and range to the stem that the tile's other files have.
        let stem = |name: &str| {
            let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
            stem.split(&format!("_{size}_")).next().unwrap_or(stem).to_owned()
        };
        let is_listed =
            |listed: &String| listed == name || holds_metres && stem(listed) == stem(name);
        let tile =
            figures.tiles.iter().find(|tile| is_listed(&tile.height) || is_listed(&tile.water))?;
        let mask_name = stem(&tile.height).replacen("height", "outside", 1) + ".png";
        let mask_path = path.with_file_name(Path::new(&mask_name).file_name()?);
        Some(Self { size, figures, figures_path, mask_path, holds_metres })
    }

    /// Adds the scale, the order of the rows and the no-data, and lists the files that were read.
    pub fn complete(
        self,
        contents: &mut Contents,
        settings: &mut HeightmapSettings,
    ) -> Result<Vec<PathBuf>, FileError> {
        let Figures { first_row, spacing_m, min_m, max_m, value_at_max, sea_level_m, .. } =
            self.figures;
        settings.cell_size_m.get_or_insert(spacing_m);
        let first_row = *settings.first_row.get_or_insert(first_row);
        match contents.unit {
            _ if self.holds_metres => contents.unit = Unit::OurMetres,
            Unit::Shades { white, .. } => {
                // Unity and Unreal divide by one more than the highest value.
                let white = if white == 65535.0 { value_at_max } else { white };
                contents.unit = Unit::Shades { white, range_m: Some([min_m, max_m]) };
            }
            _ => {}
        }
        if sea_level_m != 0.0 {
            contents.assumed.push(format!(
                "The world that was exported had its sea at {sea_level_m} m: set world.sea_level_m."
            ));
        }
        if !self.mask_path.is_file() {
            return Ok(vec![self.figures_path]);
        }
        let mask = self.read_mask().in_file(&self.mask_path)?.values;
        let last_row = self.size.height() - 1;
        contents.values.update(|x, y, value| {
            if mask[(x, if first_row == FirstRow::South { last_row - y } else { y })] > 0.0 {
                *value = f32::NAN;
            }
        });
        Ok(vec![self.figures_path, self.mask_path])
    }

    fn read_mask(&self) -> Result<Contents, String> {
        let bytes = self.mask_path.metadata().map_err(super::plain)?.len();
        let admit = |size| match size == self.size {
            true => Ok(()),
            false => Err(format!("has {size} cells, but the heights beside it have {}", self.size)),
        };
        let settings = &HeightmapSettings::default();
        picture::read(
            Input { path: &self.mask_path, bytes, settings, admit: &admit },
            picture::Codec::Png,
        )
    }
}
