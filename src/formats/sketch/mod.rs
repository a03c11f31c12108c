//! Reading a sketch: an outline, a mask or a painting, drawn in a program or on paper.

mod marks;
mod outline;
mod painting;
mod paper;
mod picture;

use std::path::Path;

use super::{FileError, InFile};
use crate::{
    grid::{Direction, Joined, Point, Raster, patches},
    terrain::{Paint, Sketch, SketchKind, TerrainSettings},
};
use marks::Marks;
use painting::Colours;

/// In a photograph or a JPEG, an island or a lake of fewer pixels than this is noise.
const SPECK_PIXELS: usize = 6;
/// A picture is no map if more than this share of its pixels lie on a shore, unless it is tiny.
const MOST_SHORE_SHARE: f32 = 0.15;
const TINY_SIDE: usize = 48;

const NO_LAND: &str =
    "shows no land: draw its coast as a closed line, or fill it in black or green";
const CHOICES: &str = "\"outline\", \"dark-land\", \"light-land\" or \"painting\"";

/// A sketch, and how it was understood.
#[derive(Clone, Debug)]
pub struct Reading {
    /// The paint of each pixel.
    pub sketch: Sketch,
    /// What the drawing was taken for.
    pub kind: SketchKind,
    /// That and what it shows, in sentences for its author.
    pub account: String,
}

/// Reads a drawing, and works out what kind it is.
pub fn read(path: &Path) -> Result<Sketch, FileError> {
    Ok(read_with(path, &TerrainSettings::default())?.sketch)
}

/// Reads a drawing as the settings' `sketch_kind` and `sketch_sea` say.
pub fn read_with(path: &Path, settings: &TerrainSettings) -> Result<Reading, FileError> {
    let (mut pixels, is_lossy) = picture::read(path).in_file(path)?;
    let is_photograph = paper::whiten(&mut pixels);
    if settings.sketch_kind != Some(SketchKind::LightLand) {
        paper::clear_surround(&mut pixels);
    }
    let (mut sketch, kind) = understand(&pixels, settings).in_file(path)?;
    let is_land = sketch.map(|paint| paint != Paint::Sea);
    let size = sketch.size();
    if marks::perimeter(&is_land) as f32 > MOST_SHORE_SHARE * size.count() as f32
        && size.longer_side() > TINY_SIDE
    {
        let cause = "is too speckled to be a map: draw the coast as a line, or fill the land in";
        return Err(FileError::new(path, cause));
    }
    let least_pixels = if is_lossy || is_photograph { SPECK_PIXELS } else { 1 };
    let [islands, waters] = [(true, Paint::Sea), (false, Paint::Lowland)].map(|(side, other)| {
        let mut found = patches(&is_land.map(|it| it == side), Joined::ByCornersToo);
        let specks = found.extract_if(.., |patch| patch.count() < least_pixels);
        specks.for_each(|speck| speck.fill(&mut sketch, other));
        found
    });
    if islands.is_empty() {
        return Err(FileError::new(path, NO_LAND));
    }
    let land: usize = islands.iter().map(|island| island.count()).sum();
    let lakes = waters.iter().filter(|water| !water.touches_edge()).count();
    let account = format!(
        "Read the sketch as {}: {:.0} % is land, in {}, with {}.{}{}",
        describe(kind),
        100.0 * land as f32 / size.count() as f32,
        counted(islands.len(), "piece"),
        counted(lakes, "lake"),
        relief(&sketch, settings),
        match settings.sketch_kind {
            Some(_) => String::new(),
            None => format!(" If that is wrong, set terrain.sketch_kind to {CHOICES}."),
        }
    );
    Ok(Reading { sketch, kind, account })
}

fn understand(
    pixels: &Raster<[u8; 3]>,
    settings: &TerrainSettings,
) -> Result<(Sketch, SketchKind), String> {
    let given = settings.sketch_kind;
    let sea = settings.sketch_sea.map(|[x, y]| Point::new(x as f32, y as f32));
    let colours = Colours::of(pixels);
    if given == Some(SketchKind::Painting) {
        return Ok((colours.painting(), SketchKind::Painting));
    }
    if matches!(given, None | Some(SketchKind::Outline)) && colours.has_painted_land() {
        match colours.painted_outline(sea, given.is_some()) {
            Some(sketch) => return Ok((sketch, SketchKind::Outline)),
            None if given.is_none() => return Ok((colours.painting(), SketchKind::Painting)),
            None => {}
        }
    }

    let lowland =
        |is_land: Raster<bool>| is_land.map(|it| if it { Paint::Lowland } else { Paint::Sea });
    let marks = Marks::of(pixels).ok_or(NO_LAND)?;
    if given == Some(SketchKind::Outline) || given.is_none() && outline::is_thin(&marks.faint) {
        match outline::land(&marks.faint, sea) {
            Ok(is_land) => return Ok((lowland(is_land), SketchKind::Outline)),
            Err(unclosed) if given.is_some() || unclosed.is_line => {
                return Err(unclosed.to_string());
            }
            Err(_) => {}
        }
    }
    if given.is_none() && !marks.are_even {
        return Err(format!(
            "has too many shades to be an outline or a mask: if they are heights, give it as \
             heightmap.file, and otherwise set terrain.sketch_kind to {CHOICES}"
        ));
    }
    let of_marks = if marks.are_dark { SketchKind::DarkLand } else { SketchKind::LightLand };
    let kind = given.unwrap_or(of_marks);
    Ok((lowland(marks.firm.map(|is_mark| is_mark == (kind == of_marks))), kind))
}

fn describe(kind: SketchKind) -> &'static str {
    match kind {
        SketchKind::Painting => "a painting",
        SketchKind::Outline => "an outline",
        SketchKind::DarkLand => "a mask with dark land",
        SketchKind::LightLand => "a mask with light land",
    }
}

fn relief(sketch: &Sketch, settings: &TerrainSettings) -> &'static str {
    let is_set = settings.mountains.or(settings.hills).or(settings.plateaus).is_some();
    match Paint::shows_relief(sketch) {
        true if is_set => {
            " It shows its own relief, so terrain.mountains, terrain.hills and terrain.plateaus \
             are ignored."
        }
        true => "",
        false => " It shows no relief, so the seed adds hills, and ranges unless you place some.",
    }
}

fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

/// Gives each pixel that has no value that of the nearest which has one.
fn spread<T: Copy>(values: &mut Raster<Option<T>>) {
    let size = values.size();
    let mut waiting: Vec<_> = size.cells().filter(|&cell| values[cell].is_none()).collect();
    while !waiting.is_empty() {
        let beside = |&cell: &_| {
            let sides = Direction::SIDES_FIRST.into_iter().take(4);
            Some((
                cell,
                sides.filter_map(|way| size.neighbour(cell, way)).find_map(|it| values[it])?,
            ))
        };
        let reached: Vec<_> = waiting.iter().filter_map(beside).collect();
        reached.iter().for_each(|&(cell, value)| values[cell] = Some(value));
        let around = reached.iter().flat_map(|&(cell, _)| size.neighbours(cell));
        waiting = around.map(|(_, cell)| cell).filter(|&cell| values[cell].is_none()).collect();
        waiting.sort_unstable();
        waiting.dedup();
    }
}
