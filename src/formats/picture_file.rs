//! Saving a picture in the format that its file's name asks for.
//!
//! Each picture carries its own checksum, so an unchanged one is simply replaced. Any other picture
//! of that name is kept as `NAME.edited-N`, with a warning through the `log` crate.

use std::{fs, io, path::Path};

use super::{
    FileError, jpeg,
    output::{self, Mark},
    png, svg,
};
use crate::{
    render::{
        Picture,
        world::{Animation, Map},
    },
    world::Config,
};

/// Only a still PNG is written strip by strip. The others need the whole picture in memory.
const MOST_PIXELS_AT_ONCE: u64 = 1 << 28;

/// The format that a file's ending names. With no ending, as for `/dev/stdout`, it is PNG.
pub(crate) fn format_of(path: &Path) -> Result<Mark, FileError> {
    match path.extension().map(|it| it.to_string_lossy().to_lowercase()).as_deref() {
        None if path.exists() && !path.is_file() && !path.is_dir() => Ok(Mark::Png),
        Some("png") => Ok(Mark::Png),
        Some("jpg" | "jpeg") => Ok(Mark::Jpeg),
        Some("svg") => Ok(Mark::Svg),
        _ => Err(FileError::new(path, "names no picture format: end it in .png, .jpg or .svg")),
    }
}

/// The same, for a picture that has only pixels.
pub(crate) fn format_of_pixels(path: &Path) -> Result<Mark, FileError> {
    match format_of(path)? {
        Mark::Svg => Err(FileError::new(path, "cannot be an SVG: end it in .png or .jpg")),
        format => Ok(format),
    }
}

/// The same, for an animation.
pub(crate) fn format_of_animation(path: &Path) -> Result<Mark, FileError> {
    let png = format_of(path).ok().filter(|&format| format == Mark::Png);
    png.ok_or_else(|| FileError::new(path, "an animation is an animated PNG: end it in .png"))
}

/// Paints and saves a map, and tells `progress` how many more rows are done.
pub fn save_map(path: &Path, map: &Map, progress: impl Fn(u32)) -> Result<(), FileError> {
    let format = format_of(path)?;
    if format != Mark::Png {
        admit_at_once(path, map.dimensions())?;
    }
    let strips = map.strips().inspect(|strip| progress(strip.height()));
    output::write_marked(path, format, |out| match format {
        Mark::Jpeg => jpeg::write(out, &map.picture()),
        Mark::Svg => svg::write(out, map),
        _ => png::write_strips(out, map.dimensions(), strips),
    })
}

/// Draws and saves an animation, and calls `progress` after each frame.
pub(crate) fn save_animation(
    path: &Path,
    animation: Animation,
    progress: impl Fn(),
) -> Result<(), FileError> {
    format_of_animation(path)?;
    let dimensions = animation.dimensions();
    admit_at_once(path, dimensions)?;
    let frames = animation.frames().inspect(|_| progress()).map(|it| it.map_err(io::Error::other));
    output::write_marked(path, Mark::Png, |out| png::write_animation(out, dimensions, frames))
}

/// Saves a picture that has only pixels.
pub fn save(path: &Path, picture: &Picture) -> Result<(), FileError> {
    let format = format_of_pixels(path)?;
    output::write_marked(path, format, |out| match format {
        Mark::Jpeg => jpeg::write(out, picture),
        _ => png::write(out, picture),
    })
}

/// Refuses a picture that would take the place of the heightmap or sketch behind it.
pub(crate) fn spare_source(path: &Path, config: &Config) -> Result<(), FileError> {
    let source = config.heightmap.file.as_ref().or(config.terrain.sketch.as_ref());
    match (source.map(fs::canonicalize), fs::canonicalize(path)) {
        (Some(Ok(source)), Ok(picture)) if source == picture => {
            Err(FileError::new(path, "is what the land is made from: choose another name"))
        }
        _ => Ok(()),
    }
}

fn admit_at_once(path: &Path, (width, height): (u32, u32)) -> Result<(), FileError> {
    if u64::from(width) * u64::from(height) <= MOST_PIXELS_AT_ONCE {
        return Ok(());
    }
    let cause = format!(
        "only a still .png can be as large as {width}x{height}: others go up to 16384x16384"
    );
    Err(FileError::new(path, cause))
}
