//! Two worlds side by side, with what changed between them.

use image::imageops;

use super::{
    Picture,
    colour::Rgb,
    drawing::{Ink, Lettering, Mark, page},
    text::{Face, Fonts},
    world::{self as map, OptionError, Options, PictureSize, View},
};
use crate::{
    grid::{Cell, Point, parallel},
    hydro::Cover,
    world::{MapSettings, World},
};

const PANEL_PX: u32 = 640;
const MARGIN_PX: u32 = 36;
const PAPER: Rgb = Rgb::hex(0xffffff);
const INK: Ink = Ink::solid(Rgb::hex(0x22303c));

/// The darkest grey of the faded map, and the range above it, so that tints stand out.
const DARKEST_GREY: f32 = 0.62;
const GREY_RANGE: f32 = 0.38;
/// The strength of the least change, so that even it shows, and the range above that.
const LEAST_STRENGTH: f32 = 0.15;
const STRENGTH_RANGE: f32 = 0.85;
/// A change in height shows fully when this many times it equals the whole relief. For flow the
/// gain is cancelled, so a change shows fully when it equals the old discharge.
const CHANGE_GAIN: f32 = 5.0;
/// The factor on changes to the sea floor, which matter less than those on land.
const SEA_FLOOR_STRENGTH: f32 = 0.4;
/// The strength of a change of biome, which has no size to go by.
const BIOME_STRENGTH: f32 = 0.5;
/// The distance between the entries of the key, so that all fit under a panel.
const KEY_ENTRY_PX: f32 = 106.0;

/// What can change in a cell, from the least notable to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    Biome,
    Lower,
    Higher,
    Flow,
    WaterLost,
    NewWater,
}

/// The name and colour of each [`Change`], in the same order.
const KINDS: [(&str, Rgb); 6] = [
    ("other biome", Rgb::hex(0x6cb86a)),
    ("lower", Rgb::hex(0x8558b8)),
    ("higher", Rgb::hex(0xe08a1e)),
    ("other flow", Rgb::hex(0x1fa5a0)),
    ("water lost", Rgb::hex(0xdc2f3c)),
    ("new water", Rgb::hex(0x1565e0)),
];

/// How much water a cell has, from the least to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Wetness {
    Dry,
    Channel,
    OpenWater,
}

/// Draws the first world, the changes and the second world, under the worlds' captions.
pub fn draw(
    worlds: [&World; 2],
    captions: [&str; 2],
    fonts: &Fonts,
) -> Result<Picture, OptionError> {
    let panel = |world| {
        let plain = MapSettings::default().unlettered();
        let size = PictureSize::LongerSide(PANEL_PX);
        map::draw(world, &Options { view: View::Map, map: plain, size, ..Options::default() })
    };
    let changes = mark_changes(panel(worlds[1])?, worlds);
    let panels = [panel(worlds[0])?, changes, panel(worlds[1])?];

    let left = |index: usize| MARGIN_PX / 3 + index as u32 * (PANEL_PX + MARGIN_PX / 3);
    let height = panels.iter().map(Picture::height).max().unwrap_or(0) + 2 * MARGIN_PX;
    let mut marks = Vec::from_iter(key(Point::new(left(1) as f32, height as f32 - 12.0), fonts));
    for (index, caption) in [captions[0], "Changes", captions[1]].into_iter().enumerate() {
        let start = Point::new(left(index) as f32, MARGIN_PX as f32 - 10.0);
        fonts.check(caption)?;
        let font = fonts.font(Face::Bold, 20.0).fitted(caption, PANEL_PX as f32);
        marks.extend(Lettering::horizontal(caption, font, start, INK));
    }
    let mut picture = page(left(3), height, PAPER, marks);
    for (index, panel) in panels.iter().enumerate() {
        let centred = left(index) + (PANEL_PX - panel.width()) / 2;
        imageops::replace(&mut picture, panel, centred.into(), MARGIN_PX.into());
    }
    Ok(picture)
}

fn key(start: Point, fonts: &Fonts) -> impl Iterator<Item = Mark> {
    KINDS.into_iter().rev().enumerate().flat_map(move |(index, (name, colour))| {
        let at = start + Point::new(index as f32 * KEY_ENTRY_PX, 0.0);
        let swatch = Mark::rectangle(at, at + Point::new(12.0, -12.0), Ink::solid(colour));
        let font = fonts.font(Face::Regular, 16.0);
        let label = Lettering::horizontal(name, font, at + Point::new(17.0, -1.0), INK);
        swatch.into_iter().chain(label)
    })
}

/// Fades a map of the second world, and tints each pixel by the most notable change in it. Worlds
/// of different sizes are stretched over each other.
fn mark_changes(mut picture: Picture, worlds: [&World; 2]) -> Picture {
    let [before, after] = worlds.map(|world| world.frame.size());
    let (width, height) = (picture.width() as usize, picture.height() as usize);
    let span = |pixel: usize, pixels: usize, cells: usize| {
        pixel * cells / pixels..((pixel + 1) * cells).div_ceil(pixels)
    };
    let relief_m = worlds[1].water.ground_m.range().map_or(0.0, |(low, high)| high - low);
    let paint = |index: usize, pixel: &mut [u8]| {
        let rows = span(index / width, height, after.height());
        let cells =
            rows.flat_map(|y| span(index % width, width, after.width()).map(move |x| (x, y)));
        let changes = cells.filter_map(|(x, y)| {
            let old = before
                .cell(x * before.width() / after.width(), y * before.height() / after.height());
            change(worlds, [old, after.cell(x, y)], relief_m)
        });
        let grey = pixel.iter().map(|&band| f32::from(band)).sum::<f32>() / 765.0;
        let faded = Rgb([DARKEST_GREY + GREY_RANGE * grey; 3]);
        let notable = changes.max_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let colour = notable.map_or(faded, |(kind, strength)| {
            let (_, tint) = KINDS[kind as usize];
            faded.towards(tint, strength)
        });
        pixel.copy_from_slice(&colour.bytes());
    };
    parallel::for_each(picture.chunks_mut(3 * width).enumerate(), |(y, row)| {
        (y * width..).zip(row.chunks_mut(3)).for_each(|(index, pixel)| paint(index, pixel));
    });
    picture
}

/// The most notable change in a cell, and how strongly to show it.
fn change(worlds: [&World; 2], cells: [Cell; 2], relief_m: f32) -> Option<(Change, f32)> {
    let of = |read: fn(&World, Cell) -> f32| [0, 1].map(|side| read(worlds[side], cells[side]));
    let [was_wet, is_wet] = [0, 1].map(|side| {
        let cover = worlds[side].water.cover[cells[side]];
        if cover.is_open_water() {
            Wetness::OpenWater
        } else if cover.is_channel() {
            Wetness::Channel
        } else {
            Wetness::Dry
        }
    });
    let [old_m, new_m] = of(|world, cell| world.water.ground_m[cell]);
    let [old_m3s, new_m3s] = of(|world, cell| world.water.discharge_m3s[cell]);
    let [old_biome, new_biome] = of(|world, cell| (world.biome[cell] as u8).into());
    let strength = |step: f32, whole: f32| {
        (LEAST_STRENGTH + STRENGTH_RANGE * (step.abs() * CHANGE_GAIN / whole).sqrt()).min(1.0)
    };
    let is_sea = worlds[1].water.cover[cells[1]] == Cover::Sea;
    match () {
        () if was_wet != is_wet => {
            Some((if is_wet > was_wet { Change::NewWater } else { Change::WaterLost }, 1.0))
        }
        () if is_wet == Wetness::Channel && old_m3s != new_m3s => {
            Some((Change::Flow, strength(new_m3s - old_m3s, old_m3s * CHANGE_GAIN)))
        }
        () if (new_m - old_m).abs() > 0.0 => {
            let shown =
                strength(new_m - old_m, relief_m) * if is_sea { SEA_FLOOR_STRENGTH } else { 1.0 };
            Some((if new_m > old_m { Change::Higher } else { Change::Lower }, shown))
        }
        () => (old_biome != new_biome).then_some((Change::Biome, BIOME_STRENGTH)),
    }
}
