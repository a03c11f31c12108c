//! The files beside a heightmap that place it: a world file, and a `.prj`.

use std::path::{Path, PathBuf};

use super::{Contents, Transform, Unit, extension, position};
use crate::formats::{
    FileError, InFile,
    crs::{Vertical, prj},
    gdal,
    text::read_text,
};

/// What an `.aux.xml` may hold that would change how its raster is read.
const AUX_ELEMENTS: [&str; 4] = ["<GeoTransform>", "<Scale>", "<Offset>", "<UnitType>"];

/// Adds what the heightmap itself does not say, and lists the files that were read.
pub fn complete(path: &Path, contents: &mut Contents) -> Result<Vec<PathBuf>, FileError> {
    let mut files = Vec::new();
    let extension = extension(path);
    // A world file's extension is the picture's first and last letter and a `w`, or all of it.
    let short: String = extension.chars().take(1).chain(extension.chars().last()).collect();
    if contents.transform.is_none()
        && let Some(file) = beside(path, &[&(short + "w"), &(extension + "w"), "wld"])
    {
        contents.transform = Some(parse_world_file(&read_text(&file, 1)?, path).in_file(&file)?);
        files.push(file);
    }
    if contents.transform.is_some()
        && !contents.keys.names_a_system()
        && let Some(file) = beside(path, &["prj"])
    {
        let unknown = "is not a coordinate system in WKT, PROJ's or ArcInfo's words, or a known EPSG \
                       code: mend or remove it";
        let (keys, vertical) = prj::parse(&read_text(&file, 1)?).ok_or(unknown).in_file(&file)?;
        contents.keys = keys;
        if contents.vertical == Vertical::Unstated {
            contents.vertical = vertical;
        }
        files.push(file);
    }
    let is_web_tile = contents.unit == Unit::HEIGHTS && contents.vertical == Vertical::Up(1.0);
    if contents.transform.is_none() && is_web_tile {
        position::place_web_tile(contents, path);
    }
    note_unread_aux_file(path, contents);
    Ok(files)
}

/// Tells the user if GDAL would read the heightmap differently, because of its `.aux.xml`.
fn note_unread_aux_file(path: &Path, contents: &mut Contents) {
    let aux = Some(path.with_added_extension("aux.xml")).filter(|aux| aux.is_file());
    let Some(text) = aux.and_then(|aux| read_text(&aux, 1).ok()) else { return };
    let names_the_system = text.contains("<SRS") && !contents.keys.names_a_system();
    if names_the_system || AUX_ELEMENTS.iter().any(|element| text.contains(element)) {
        contents.assumed.push(format!(
            "The position, scale or unit in the .aux.xml beside the file was not read: to use it, \
             convert the file with {}.",
            gdal::command(gdal::TRANSLATE, path)
        ));
    }
}

fn beside(path: &Path, extensions: &[&str]) -> Option<PathBuf> {
    let spellings = extensions.iter().flat_map(|name| [name.to_string(), name.to_uppercase()]);
    spellings.map(|extension| path.with_extension(extension)).find(|file| file.is_file())
}

/// Six numbers, of which the last two are the middle of the first cell.
fn parse_world_file(text: &str, picture: &Path) -> Result<Transform, String> {
    let numbers = text.split_whitespace().map(|word| word.replace(',', ".").parse());
    let numbers: Vec<f64> = numbers.collect::<Result<_, _>>().unwrap_or_default();
    let [width, shear_y, shear_x, height, x, y] = numbers[..] else {
        return Err("is not a world file, which holds six numbers: mend or remove it".into());
    };
    if shear_x != 0.0 || shear_y != 0.0 {
        return Err(Transform::rotated(picture));
    }
    Ok(Transform { corner: [x - width / 2.0, y - height / 2.0], step: [width, height] })
}
