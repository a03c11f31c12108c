//! The area folder: `area.json`, the world map as text, and a picture of the locations.

use std::{io::Write, path::Path};

use super::{
    FileError, InFile, area_json,
    output::{Listing, Mark, OutputFolder, Overwrite},
    png,
};
use crate::{
    area::{Area, text_map},
    grid::parallel,
    render::{area::Chart, text::Fonts},
};

/// The picture's name in an area folder.
pub(crate) const PICTURE: &str = "area.png";
const WORLD_MAP: &str = "worldmap.txt";

/// Reads an area's folder, or its `area.json`. The area may break its [laws](crate::area::laws).
pub fn read(path: &Path) -> Result<Area, FileError> {
    Ok(area_json::read(path)?.area)
}

/// Writes an area folder, in place of an unchanged earlier one. A file that a designer may have
/// edited is an error, or with `force` is kept as `NAME.edited-N`.
pub fn write(folder: &Path, area: &Area, force: bool) -> Result<(), FileError> {
    write_with_fonts(folder, area, force, &Fonts::default())
}

/// The same, for an area whose name or towns need fonts of their own in its picture.
pub fn write_with_fonts(
    folder: &Path,
    area: &Area,
    force: bool,
    fonts: &Fonts,
) -> Result<(), FileError> {
    let chart = Chart::new(area, fonts).in_file(&folder.join(PICTURE))?;
    AreaWriter::create(folder, force)?.finish(&chart)
}

/// An area folder that is known to be free to write.
#[derive(Debug)]
pub(crate) struct AreaWriter(OutputFolder);

impl AreaWriter {
    /// Without `force`, this fails if a file that a designer may have edited is in the way.
    pub fn create(folder: &Path, force: bool) -> Result<Self, FileError> {
        let folder =
            OutputFolder::listed(folder, Overwrite::forced(force), Listing::single("area"))?;
        [area_json::FILE_NAME, WORLD_MAP, PICTURE]
            .iter()
            .try_for_each(|name| folder.check(name))?;
        Ok(Self(folder))
    }

    /// Writes the area's files, and moves them into place together.
    pub fn finish(self, chart: &Chart) -> Result<(), FileError> {
        let (folder, area) = (self.0, chart.area());
        let (source, maps) = parallel::join(
            || folder.write(area_json::FILE_NAME, |out| area_json::write(area, out)),
            || {
                folder.write(WORLD_MAP, |out| writeln!(out, "{}", text_map::world(area)))?;
                let picture = chart.picture();
                folder.write(PICTURE, |out| Mark::Png.write(out, |out| png::write(out, &picture)))
            },
        );
        source.and(maps)?;
        folder.commit(area_json::FILE_NAME)
    }
}
