//! From a picture's pixels to one number each: a shade of grey, or the height that a web tile
//! encodes in its colour.

use std::sync::atomic::{AtomicBool, Ordering};

use super::{Contents, Unit};
use crate::{formats::crs::Vertical, grid::Raster, world::config::Encoding};

/// A paint program's colour profile leaves the bands of a grey up to this share of white apart.
const GREY_TOLERANCE: f32 = 1.0 / 64.0;
/// The weights of red, green and blue in a colour's brightness (ITU-R BT.601), in thousandths.
const LUMA_WEIGHTS: [f32; 3] = [299.0, 587.0, 114.0];
/// The deepest trench and the highest peak of the Earth, with a margin.
const EARTH_M: std::ops::RangeInclusive<f32> = -11_100.0..=9000.0;
/// The shore of the Dead Sea, with a margin. A tile without any higher cell is all sea floor.
const LOWEST_LAND_M: f32 = -500.0;

/// Reads the pixels of one picture, and notices if one has a colour.
pub struct PixelReader {
    is_colour: bool,
    has_alpha: bool,
    white: f32,
    encoding: Option<Encoding>,
    found_colour: AtomicBool,
}

impl PixelReader {
    pub fn new(is_colour: bool, has_alpha: bool, white: f32, encoding: Option<Encoding>) -> Self {
        Self { is_colour, has_alpha, white, encoding, found_colour: false.into() }
    }

    /// Whether [`value`](Self::value) returns all three bytes, since the picture may be a tile.
    fn packs_bytes(&self) -> bool {
        self.is_colour && self.white == 255.0 && self.encoding != Some(Encoding::Grey)
    }

    /// The number to keep for a pixel until [`finish`](Self::finish). NaN if it is transparent.
    #[inline]
    pub fn value(&self, bands: &[f32]) -> f32 {
        if self.has_alpha && bands[bands.len() - 1] == 0.0 {
            return f32::NAN;
        }
        if !self.is_colour {
            return bands[0];
        }
        let [red, green, blue] = [bands[0], bands[1], bands[2]];
        let is_grey = (green - red).abs().max((blue - red).abs()) <= self.white * GREY_TOLERANCE;
        if !is_grey {
            self.found_colour.store(true, Ordering::Relaxed);
        }
        if self.packs_bytes() {
            // 24 bits fit a float exactly.
            red * 65536.0 + green * 256.0 + blue
        } else if is_grey {
            red
        } else {
            let luma =
                (red * LUMA_WEIGHTS[0] + green * LUMA_WEIGHTS[1] + blue * LUMA_WEIGHTS[2]) / 1000.0;
            if self.white > 1.0 { luma.round() } else { luma }
        }
    }

    /// Turns the values into shades, or into metres if the picture is a tile.
    pub fn finish(self, mut values: Raster<f32>) -> Result<Contents, String> {
        let (is_packed, found_colour) = (self.packs_bytes(), self.found_colour.into_inner());
        let encoding = match self.encoding {
            Some(encoding) => encoding,
            None if !found_colour => Encoding::Grey,
            None => is_packed.then(|| recognise_tile(&values)).flatten().ok_or(
                "is in colour, so it does not say which land is higher: save it in greys, or set \
                 heightmap.encoding to \"grey\" (brighter is higher), \"terrain-rgb\" or \"terrarium\"",
            )?,
        };
        if encoding == Encoding::Grey {
            if is_packed {
                values.update(|_, _, value| *value = (*value / 65536.0).floor());
            }
            return Ok(Contents::unplaced(values, Unit::shades(self.white)));
        }
        if !is_packed {
            return Err("is not in 8-bit colour, as a tile is: delete heightmap.encoding".into());
        }
        values.update(|_, _, value| *value = tile_height_m(encoding, *value));
        let mut contents = Contents::unplaced(values, Unit::HEIGHTS);
        contents.vertical = Vertical::Up(1.0);
        if self.encoding.is_none() {
            let name = if encoding == Encoding::Terrarium { "Terrarium" } else { "Terrain-RGB" };
            contents
                .assumed
                .push(format!("Took the colours for {name} heights: set heightmap.encoding."));
        }
        Ok(contents)
    }
}

/// The height of a colour whose bytes are one number. Black, far below any sea floor, is no-data.
fn tile_height_m(encoding: Encoding, colour: f32) -> f32 {
    match encoding {
        _ if colour == 0.0 => f32::NAN,
        Encoding::Terrarium => colour / 256.0 - 32768.0,
        _ => (colour - 100_000.0) / 10.0,
    }
}

/// The encoding under which the colours are heights of the Earth. No colour is in the range of both.
fn recognise_tile(colours: &Raster<f32>) -> Option<Encoding> {
    let drawn = || colours.values().iter().copied().filter(|&colour| colour > 0.0);
    let ends = [drawn().reduce(f32::min)?, drawn().reduce(f32::max)?];
    [Encoding::TerrainRgb, Encoding::Terrarium].into_iter().find(|&encoding| {
        let [low, high] = ends.map(|colour| tile_height_m(encoding, colour));
        // Pure blues and greens would pass for the deep sea in Terrain-RGB.
        let has_land = encoding == Encoding::Terrarium || high > LOWEST_LAND_M;
        EARTH_M.contains(&low) && EARTH_M.contains(&high) && has_land && red_is_a_carry(colours)
    })
}

/// Whether green mostly steps against red from one pixel to the next, as the lower digit of a
/// number does when it carries. In a painting or a photograph it mostly does not.
fn red_is_a_carry(colours: &Raster<f32>) -> bool {
    let red_and_green = |colour: f32| [colour as i32 >> 16, colour as i32 >> 8 & 0xff];
    let rows = colours.values().chunks(colours.size().width());
    let pairs = rows.flat_map(|row| row.windows(2)).filter(|pair| pair[0] > 0.0 && pair[1] > 0.0);
    let votes = pairs.map(|pair| {
        let [from, to] = [pair[0], pair[1]].map(red_and_green);
        let [red, green] = [to[0] - from[0], to[1] - from[1]];
        match red {
            0 => 0,
            _ if red * green < 0 => 1,
            _ => -1_i64,
        }
    });
    votes.sum::<i64>() >= 0
}
