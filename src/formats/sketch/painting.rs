//! Reads a painting by its hues, and works out what its white and its ink stand for.

use super::{marks::area, outline, spread};
use crate::{
    grid::{Joined, Patch, Point, Raster, patches},
    terrain::{Paint, Sketch},
};

/// Grey that is no darker than this is white.
const WHITE: u8 = 200;
/// Paint is a fill, and no line, where it covers this share of a block of a grid with this side.
const FILLED_SHARE: f32 = 0.7;
const FILL_BLOCKS: usize = 48;
/// White that covers less than this share of the picture is only the grain of the paper.
const GRAIN_SHARE: f32 = 0.000_1;
/// White is snow if this share of its border is high ground, and sea if this share is.
const SNOW_BORDER_SHARE: f32 = 0.6;
const SEA_BORDER_SHARE: f32 = 0.9;
/// At the edge of the picture, white that covers more than this share is never snow.
const GREATEST_SNOW_SHARE: f32 = 0.05;
/// A paint counts as used if it covers this share of the picture.
const USED_SHARE: f32 = 0.005;

#[derive(Clone, Copy, Default, PartialEq)]
enum Colour {
    Paint(Paint),
    #[default]
    White,
    /// Black, grey, or a hue that stands for nothing.
    Ink,
}

/// What each pixel looks like.
pub struct Colours(Raster<Colour>);

impl Colours {
    pub fn of(pixels: &Raster<[u8; 3]>) -> Self {
        Self(pixels.map(|pixel| match Paint::of_colour(pixel) {
            Some(paint) => Colour::Paint(paint),
            None if pixel.iter().all(|&it| it >= WHITE) => Colour::White,
            None => Colour::Ink,
        }))
    }

    fn painted_land(&self) -> Raster<bool> {
        self.0.map(|colour| matches!(colour, Colour::Paint(paint) if paint != Paint::Sea))
    }

    fn uses(&self, colour: Colour) -> bool {
        let count = self.0.values().iter().filter(|&&it| it == colour).count();
        count as f32 >= USED_SHARE * self.0.size().count() as f32
    }

    /// Whether any land is filled with paint. Coloured lines and dots count only in a painted sea.
    pub fn has_painted_land(&self) -> bool {
        let is_filled = |mask| cover(mask).values().iter().any(|&share| share > FILLED_SHARE);
        let (land, sea) = (self.painted_land(), self.0.map(|it| it == Colour::Paint(Paint::Sea)));
        is_filled(&land) || area(&land) > 0 && 2 * area(&sea) > sea.size().count()
    }

    /// The land within an outline in ink, with the paint on it. Unless `is_sure`, there is none if
    /// the paint alone shows most of that land.
    pub fn painted_outline(&self, sea: Option<Point>, is_sure: bool) -> Option<Sketch> {
        let (ink, painted) = (self.0.map(|it| it == Colour::Ink), area(&self.painted_land()));
        let may_be_one = 2 * painted < ink.size().count() && area(&ink) > ink.size().longer_side();
        if !(is_sure
            || may_be_one && !self.uses(Colour::Paint(Paint::Sea)) && outline::is_thin(&ink))
        {
            return None;
        }
        let is_land =
            outline::land(&ink, sea).ok().filter(|it| is_sure || area(it) > 2 * painted)?;
        Some(is_land.zip_map(&self.0, |is_land, colour| match colour {
            _ if !is_land => Paint::Sea,
            Colour::Paint(paint) => paint,
            _ => Paint::Lowland,
        }))
    }

    /// Lines of ink take the paint beside them, and grey or black fills are mountains.
    pub fn painting(&self) -> Sketch {
        let size = self.0.size();
        let rock = cover(&self.0.map(|colour| colour == Colour::Ink));
        let mut paints = Raster::from_fn(size, |x, y| match self.0[(x, y)] {
            Colour::Paint(paint) => Some(paint),
            Colour::Ink if rock.sample_share(size.share(x, y)) > FILLED_SHARE => {
                Some(Paint::Mountains)
            }
            _ => None,
        });
        let [has_blue, has_green] =
            [Paint::Sea, Paint::Lowland].map(|it| self.uses(Colour::Paint(it)));
        for white in patches(&self.0.map(|colour| colour == Colour::White), Joined::BySides) {
            if white.count() as f32 <= GRAIN_SHARE * size.count() as f32 {
                continue;
            }
            let [sea, lowland, high, edge] = self.border(&white);
            let is_small = (white.count() as f32) < GREATEST_SNOW_SHARE * size.count() as f32;
            let paint = if high >= SNOW_BORDER_SHARE && (edge == 0.0 || is_small) {
                Paint::Mountains
            } else if edge > 0.0 || !has_blue || has_green && sea >= SEA_BORDER_SHARE {
                Paint::Sea
            } else if high + lowland >= SEA_BORDER_SHARE {
                Paint::Mountains
            } else {
                Paint::Lowland
            };
            white.fill(&mut paints, Some(paint));
        }
        spread(&mut paints);
        paints.map(Option::unwrap_or_default)
    }

    /// The shares of a patch's border that are sea, lowland, higher ground and the picture's edge.
    fn border(&self, patch: &Patch) -> [f32; 4] {
        let (size, mut counts) = (self.0.size(), [0; 5]);
        for cell in patch.cells() {
            counts[3] += usize::from(size.is_edge(cell)) * 3;
            for (_, other) in size.neighbours(cell) {
                match self.0[other] {
                    Colour::Paint(paint) => counts[(paint as usize).min(2)] += 1,
                    Colour::Ink => counts[4] += 1,
                    Colour::White => {}
                }
            }
        }
        let all = counts.iter().sum::<usize>().max(1) as f32;
        [0, 1, 2, 3].map(|n| counts[n] as f32 / all)
    }
}

/// The share of each block that a mask covers.
fn cover(mask: &Raster<bool>) -> Raster<f32> {
    let size = mask.size();
    mask.map(f32::from).resampled(size.with_longer_side(FILL_BLOCKS.min(size.longer_side())))
}
