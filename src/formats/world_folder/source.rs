//! The file that a world's land comes from.

use std::path::PathBuf;

use crate::{
    formats::{
        FileError,
        heightmap::{self, Admit, Heightmap, ShadeScale},
        sketch,
    },
    grid::Crs,
    world::{Config, Source},
};

/// What reading a source found out, for the world folder to record.
#[derive(Clone, Debug, Default)]
pub struct Provenance {
    /// The files read. The folder keeps a copy of each, so that it can be generated again anywhere.
    pub files: Vec<PathBuf>,
    /// What was assumed about a heightmap's scale, or how a sketch was understood.
    pub assumed: Vec<String>,
    /// How a picture's shades became heights, if nothing said how high black is.
    pub assumed_shades: Option<ShadeScale>,
    /// How many cells of no-data inside a heightmap were interpolated.
    pub holes_filled: usize,
}

/// Reads the heightmap or the sketch that a config names, if it names one.
pub fn load_source(config: &Config, admit: Admit) -> Result<(Source, Provenance), FileError> {
    let settings = &config.heightmap;
    if let Some(path) = &settings.file {
        // A world's own config records the size, so only another one is a mistake.
        let admit = |size| match config.chosen().world.size {
            Some(asked) if asked != size && settings.erosion_amount().is_none() => Err(format!(
                "has {size} cells, and keeps them: delete world.size = \"{asked}\" from the config, or set \
                 heightmap.erosion to resize it"
            )),
            _ => admit(size),
        };
        let Heightmap { frame, elevation_m, holes_filled, mut assumed, assumed_shades, files } =
            heightmap::read_with(path, settings, &admit)?;
        if config.is_planet() && !frame.circles_in(frame.size().width()) {
            if matches!(frame.placement().crs, Crs::Geographic(_)) {
                let cause = "is in degrees, but does not go around a planet: delete world.planet and \
                             world.radius_km, or give a map of 360°";
                return Err(FileError::new(path, cause));
            }
            // The planet's radius gives the size of the cells.
            assumed.retain(|sentence| !sentence.contains("heightmap.cell_size_m"));
        }
        let source = match assumed_shades {
            Some(_) => Source::Picture(frame, elevation_m),
            None => Source::Heightmap(frame, elevation_m),
        };
        return Ok((source, Provenance { files, assumed, assumed_shades, holes_filled }));
    }
    Ok(match &config.terrain.sketch {
        Some(path) => {
            let reading = sketch::read_with(path, &config.chosen().terrain)?;
            let (files, assumed) = (vec![path.clone()], vec![reading.account]);
            (Source::Sketch(reading.sketch), Provenance { files, assumed, ..Provenance::default() })
        }
        None => Default::default(),
    })
}
