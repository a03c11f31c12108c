//! The area folder: `area.json`, its maps as text and as a picture, and the area as it was cut.

use std::{
    fs::{self, File},
    io::{BufWriter, Read, Write},
    path::Path,
};

use flate2::{Compression, read::GzDecoder, write::GzEncoder};

use super::{
    FileError, InFile, area_json,
    output::{Listing, Mark, OutputFolder, Overwrite},
    png,
};
use crate::{
    area::{Area, player_map, text_map},
    grid::parallel,
    render::{area::Chart, text::Fonts},
};

/// The picture's name in an area folder.
pub(crate) const PICTURE: &str = "area.png";
/// `area.json` as it was cut, which tells a designer's edits from the rest.
pub(crate) const AS_CUT: &str = "as-cut.json.gz";
/// The conflicts of every update, until the designer deletes it.
pub(crate) const CONFLICTS: &str = "conflicts.txt";
const WORLD_MAP: &str = "worldmap.txt";
const PLAYER_MAP: &str = "map.txt";
const FILES: [&str; 5] = [area_json::FILE_NAME, AS_CUT, WORLD_MAP, PLAYER_MAP, PICTURE];
const LISTING: Listing = Listing::single("area");

/// Reads an area's folder, or its `area.json`. The area may break its [laws](crate::area::laws).
pub fn read(path: &Path) -> Result<Area, FileError> {
    Ok(area_json::read(path)?.area)
}

/// Reads the area of a folder as it was cut, before any edit. Earlier releases did not keep it.
pub fn read_as_cut(folder: &Path) -> Result<Option<Area>, FileError> {
    let path = folder.join(AS_CUT);
    if !path.exists() {
        return Ok(None);
    }
    let (file, mut text) = (File::open(&path).in_file(&path)?, String::new());
    let read = GzDecoder::new(file).take(area_json::LIMIT_MIB << 20).read_to_string(&mut text);
    let parsed = read
        .map_err(|it| it.to_string())
        .and_then(|_| area_json::parse(&text).map_err(|it| it.to_string()));
    let damaged = |cause| format!("is damaged ({cause}): restore it from a backup, or delete it");
    Ok(Some(parsed.map_err(damaged).in_file(&path)?.area))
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
        let folder = OutputFolder::listed(folder, Overwrite::forced(force), LISTING)?;
        FILES.iter().try_for_each(|name| folder.check(name))?;
        Ok(Self(folder))
    }

    /// For an area that replaces the folder's own and carries all of it on. Call it before reading
    /// that. A map that the designer has changed is kept beside the new one.
    pub fn revise(folder: &Path) -> Result<Self, FileError> {
        let earlier =
            Overwrite::Earlier(FILES.iter().chain([&CONFLICTS]).map(Into::into).collect());
        // The area as it was cut stays unless it is written again.
        let listing = Listing { is_shared: true, ..LISTING };
        let mut folder = OutputFolder::listed(folder, earlier, listing)?;
        [area_json::FILE_NAME, CONFLICTS].into_iter().for_each(|name| folder.supersede(name));
        Ok(Self(folder))
    }

    /// Keeps the `area.json` that is revised as `area.json.edited-N`, as some of it would be lost.
    pub fn keep_earlier(&mut self) {
        self.0.keep_superseded(area_json::FILE_NAME);
    }

    /// Adds to the end of the list of conflicts, which is the designer's to delete.
    pub fn add_conflicts(&mut self, text: &str) -> Result<(), FileError> {
        let path = self.0.destination().join(CONFLICTS);
        let mut list = if path.exists() { fs::read(&path).in_file(&path)? } else { Vec::new() };
        list.extend((!list.is_empty()).then_some(b'\n').into_iter().chain(text.bytes()));
        self.0.disown(CONFLICTS);
        self.0.write_bytes(CONFLICTS, list)
    }

    /// Writes the files of an area that has just been cut, and moves them into place together.
    pub fn finish(self, chart: &Chart) -> Result<(), FileError> {
        self.finish_edited(chart, Some(chart.area()))
    }

    /// The same for an area that may hold edits, with the cut that they were made to if that is new.
    pub fn finish_edited(self, chart: &Chart, as_cut: Option<&Area>) -> Result<(), FileError> {
        let (mut folder, area) = (self.0, chart.area());
        if as_cut.is_none_or(|cut| !std::ptr::eq(cut, area) && cut != area) {
            folder.disown(area_json::FILE_NAME);
        }
        let write_cut = |cut| {
            folder.write(AS_CUT, |out| {
                let mut packed = BufWriter::new(GzEncoder::new(out, Compression::fast()));
                area_json::write(cut, &mut packed)?;
                packed.into_inner().map_err(|error| error.into_error())?.try_finish()
            })
        };
        let ((source, cut), maps) = parallel::join(
            || {
                parallel::join(
                    || folder.write(area_json::FILE_NAME, |out| area_json::write(area, out)),
                    || as_cut.map_or(Ok(()), write_cut),
                )
            },
            || write_maps(&folder, chart),
        );
        source.and(cut).and(maps)?;
        folder.commit(area_json::FILE_NAME)
    }
}

fn write_maps(folder: &OutputFolder, chart: &Chart) -> Result<(), FileError> {
    let area = chart.area();
    folder.write(WORLD_MAP, |out| writeln!(out, "{}", text_map::world(area)))?;
    let scale = player_map::scale_to_fit(area, player_map::USUAL_COLUMNS);
    folder.write(PLAYER_MAP, |out| writeln!(out, "{}", player_map::whole(area, scale)))?;
    let picture = chart.picture();
    folder.write(PICTURE, |out| Mark::Png.write(out, |out| png::write(out, &picture)))
}
