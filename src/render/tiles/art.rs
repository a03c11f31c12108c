//! The pixels of each tile.

use super::{
    people,
    tile::{Body, Feature, Neighbours, Tile},
};
use crate::{
    climate::Biome,
    grid::{Direction, Point},
    seed::Seed,
};

/// The pixels on a tile's side.
pub const SIDE: usize = 16;

pub type Rgba = [u8; 4];

pub const CLEAR: Rgba = [0; 4];
pub const MIDDLE: Point = Point::new(8.0, 8.0);

/// The most by which a pixel's distance from a neighbouring biome is randomly increased.
const EDGE_RAGGEDNESS_PX: f32 = 4.0;
/// The radius of the corners of a biome's edge.
const EDGE_RADIUS_PX: f32 = 12.0;
/// The farthest that a biome spills into the next tile.
const EDGE_REACH_PX: f32 = 6.0;
/// The radius of the corners of deep water.
const DEEP_RADIUS_PX: f32 = 14.0;
/// Deep water darkens in bands of this width, away from the shallows.
const DEEP_BAND_PX: f32 = 3.0;
/// The number of times that it darkens.
const DEEP_BANDS: f32 = 4.0;
/// The alpha, out of 255, that each band adds.
const DEEP_BAND_ALPHA: f32 = 32.0;
/// Ground has a dark speck where a random number from 0 to 1 is below this.
const DARK_SPECKS_BELOW: f32 = 0.05;
/// It has a light speck where the number is at least this.
const LIGHT_SPECKS_FROM: f32 = 0.96;
/// Half a river's width, for each width class: none, narrow and wide.
const RIVER_HALF_WIDTHS_PX: [f32; 3] = [0.0, 2.0, 4.0];
/// The radius of the corners of a shore.
const SHORE_RADIUS_PX: f32 = 8.0;
/// Still water ends this far within its tile, which leaves room for a beach.
const SHORE_INSET_PX: f32 = 2.5;

pub const WATER: Rgba = rgb(0x4a90c8);

pub const fn rgb(hex: u32) -> Rgba {
    (hex << 8 | 0xff).to_be_bytes()
}

pub fn lightened([red, green, blue, alpha]: Rgba, by: i8) -> Rgba {
    let [red, green, blue] = [red, green, blue].map(|band| band.saturating_add_signed(by));
    [red, green, blue, alpha]
}

pub fn pixel(tile: Tile, x: usize, y: usize) -> Rgba {
    let at = Point::new(x as f32 + 0.5, y as f32 + 0.5);
    match tile {
        Tile::Ground { biome, variant } => ground(biome, variant, x, y),
        Tile::Edge { biome, from } => {
            let ragged = Seed(2).nth((y * SIDE + x) as u64).unit() * EDGE_RAGGEDNESS_PX;
            if distance(at, from, EDGE_RADIUS_PX) + ragged < EDGE_REACH_PX {
                ground(biome, 0, x, y)
            } else {
                CLEAR
            }
        }
        Tile::Feature(feature) => sprite(feature, x, y).unwrap_or(CLEAR),
        Tile::Water { body, shore, arms } => water(body, shore, arms, at),
        Tile::Deep { shallow } => {
            let opacity = ((distance(at, shallow, DEEP_RADIUS_PX) - 1.0) / DEEP_BAND_PX)
                .floor()
                .clamp(0.0, DEEP_BANDS)
                * DEEP_BAND_ALPHA;
            [0x1c, 0x48, 0x8c, opacity as u8]
        }
        Tile::Road { arms, class, is_bridge } => {
            people::road_pixel(arms, class, is_bridge, at - MIDDLE)
        }
        Tile::Town(size) => people::town_pixel(size, x, y),
        Tile::Current { toward, strength, .. } => {
            toward.map_or(CLEAR, |side| chevrons(side, strength, at))
        }
    }
}

fn ground(biome: Biome, variant: u8, x: usize, y: usize) -> Rgba {
    let colour = rgb(match biome {
        Biome::Water | Biome::Outside => 0x4a90c8,
        Biome::Snow => 0xeef3f7,
        Biome::Rock => 0x9d968c,
        Biome::Tundra => 0xa3ad8a,
        Biome::Taiga => 0x5f9168,
        Biome::Forest => 0x6aa653,
        Biome::Rainforest => 0x4a964e,
        Biome::Grassland => 0x9cc465,
        Biome::Savanna => 0xc4c26c,
        Biome::Shrubland => 0xbdb37a,
        Biome::Desert => 0xe6d097,
        Biome::Marsh => 0x6fa184,
        Biome::Oasis => 0x7cbb5a,
        Biome::SaltFlat => 0xf0eadf,
    });
    match Seed(variant.into()).nth((y * SIDE + x / 2) as u64).unit() {
        ..DARK_SPECKS_BELOW => lightened(colour, -11),
        LIGHT_SPECKS_FROM.. => lightened(colour, 9),
        _ => colour,
    }
}

/// How far a point is from the given neighbours' squares, with the corners between two sides
/// rounded to `radius`.
fn distance(at: Point, neighbours: Neighbours, radius: f32) -> f32 {
    let nearest = |sides: &[usize]| {
        let present = sides
            .iter()
            .map(|&side| Direction::ALL[side])
            .filter(|side| neighbours & side.code() != 0);
        let gap = |step: i32, at: f32| if step == 0 { 0.0 } else { 8.0 - step as f32 * (at - 8.0) };
        let gaps =
            present.map(|side| Point::new(gap(side.offset().0, at.x), gap(side.offset().1, at.y)));
        gaps.map(Point::length).fold(f32::INFINITY, f32::min)
    };
    let (across, down) = (nearest(&[0, 4]), nearest(&[2, 6]));
    let rounded = radius - Point::new(radius - across, radius - down).length();
    let to_sides = if across.max(down) < radius { rounded } else { across.min(down) };
    to_sides.min(nearest(&[1, 3, 5, 7]))
}

/// How far inside a river's arms a point is. Two arms at right angles make a curve.
fn within_river(arms: [u8; 4], at: Point) -> f32 {
    let ends: Vec<_> = (0..4)
        .filter(|&arm| arms[arm] > 0)
        .map(|arm| {
            let (dx, dy) = Direction::ALL[arm * 2].offset();
            (Point::new(dx as f32, dy as f32), RIVER_HALF_WIDTHS_PX[usize::from(arms[arm])])
        })
        .collect();
    let off = at - MIDDLE;
    if let [(first, half), (second, other_half)] = ends[..]
        && first.dot(second) == 0.0
    {
        return f32::max(half, other_half) - ((off - (first + second) * 8.0).length() - 8.0).abs();
    }
    let within =
        ends.iter().map(|&(end, half)| half - (off - end * off.dot(end).max(0.0)).length());
    within.fold(f32::NEG_INFINITY, f32::max)
}

fn water(body: Body, shore: Neighbours, arms: [u8; 4], at: Point) -> Rgba {
    let colour = WATER;
    let within_still = if body == Body::River {
        f32::NEG_INFINITY
    } else {
        distance(at, shore, SHORE_RADIUS_PX) - SHORE_INSET_PX
    };
    let within = within_still.max(within_river(arms, at));
    let is_ripple = matches!((at.x as u8, at.y as u8), (3..=5, 4) | (10..=12, 11));
    match (within, body) {
        (..-2.5, _) => CLEAR,
        (..0.0, Body::Sea) => rgb(0xecdca6),
        (..-1.0, _) => CLEAR,
        (..0.0, _) => [0x2c, 0x4a, 0x3c, 110],
        _ if within > within_still => colour,
        (..1.0, Body::Sea) => rgb(0xd8eef6),
        (..3.0, _) => rgb(0x6cb0dc),
        _ if is_ripple => lightened(colour, 10),
        _ => colour,
    }
}

/// As many as the current is strong.
fn chevrons(toward: Direction, strength: u8, at: Point) -> Rgba {
    let (dx, dy) = toward.offset();
    let (ahead, off) = (Point::new(dx as f32, dy as f32).unit(), at - MIDDLE);
    let (along, across) = (off.dot(ahead), off.dot(ahead.perpendicular()).abs());
    let tips = (0..strength).map(|index| f32::from(index * 3) - f32::from(strength) + 2.0);
    let is_drawn = across < 2.0 && tips.into_iter().any(|tip| (along + across - tip).abs() < 0.5);
    if is_drawn { [255, 255, 255, 200] } else { CLEAR }
}

/// A pixel of a sprite: how far it is east of the middle, and down from the top.
#[derive(Clone, Copy)]
struct SpritePixel {
    across: f32,
    down: f32,
}

impl SpritePixel {
    /// Under 1 within the oval of this middle and these radii.
    fn oval(self, [x, y]: [f32; 2], [width, height]: [f32; 2]) -> f32 {
        Point::new((self.across - x) / width, (self.down - y) / height).length()
    }

    fn is_in_cone(self, top: f32, bottom: f32, slope: f32) -> bool {
        self.down < bottom && self.across.abs() < (self.down - top) * slope
    }
}

/// Each feature is a few simple solids, lit from the north-west.
fn sprite(feature: Feature, x: usize, y: usize) -> Option<Rgba> {
    let at = SpritePixel { across: x as f32 - 7.5, down: y as f32 + 0.5 };
    match feature {
        Feature::SnowPeak => mountain(at, 7.0 + (x % 3) as f32),
        Feature::Mountain => mountain(at, 0.0),
        Feature::Hill => (at.down < 13.0 && at.oval([0.0, 13.0], [7.0, 8.0]) < 1.0).then(|| {
            let is_lit = at.oval([-1.5, 14.0], [6.5, 8.0]) < 1.0;
            if is_lit { [0xff, 0xf0, 0xb8, 70] } else { [0x28, 0x30, 0x18, 130] }
        }),
        Feature::Conifer | Feature::Broadleaf | Feature::Palm => crown(feature, at).or(trunk(at)),
        Feature::Bush => (at.oval([0.0, 9.0], [3.2, 2.4]) < 1.0)
            .then(|| lit(0x6d8a48, at.across + at.down < 9.0)),
        Feature::Reeds => {
            let stalks = [(3, 5), (5, 4), (7, 5), (9, 11), (11, 10), (13, 11)];
            stalks
                .iter()
                .any(|&(column, top)| x == column && (top..top + 3).contains(&y))
                .then_some(rgb(0x3e6b4a))
        }
    }
}

fn lit(hex: u32, is_light: bool) -> Rgba {
    lightened(rgb(hex), if is_light { 24 } else { -24 })
}

fn mountain(at: SpritePixel, snow_line: f32) -> Option<Rgba> {
    let is_light = at.across < [0.0, 1.0, 0.0, -1.0][at.down as usize / 3 % 4];
    if at.is_in_cone(1.5, 15.0, 0.56) {
        return Some(lit(if at.down < snow_line { 0xdde6f0 } else { 0x9a8f80 }, is_light));
    }
    at.is_in_cone(-0.3, 15.0, 0.56).then_some(rgb(0x4c453f))
}

fn crown(tree: Feature, at: SpritePixel) -> Option<Rgba> {
    let is_west = at.across < 0.0;
    match tree {
        Feature::Conifer => {
            let tiers = [(0.5, 7.0, 0.5), (3.0, 10.0, 0.6), (5.0, 13.0, 0.7)];
            tiers
                .iter()
                .any(|&(top, bottom, slope)| at.is_in_cone(top, bottom, slope))
                .then(|| lit(0x2f6447, is_west))
        }
        Feature::Palm => {
            let is_under =
                at.down > 8.0 || at.oval([at.across.signum() * 3.0, 8.5], [2.5, 3.0]) < 1.0;
            (at.oval([0.0, 6.0], [6.0, 4.0]) < 1.0 && !is_under).then(|| lit(0x3a8f45, is_west))
        }
        _ => (at.oval([0.0, 6.5], [6.0, 5.5]) < 1.0).then(|| {
            match at.oval([-2.0, 4.5], [6.0, 5.5]) {
                ..0.55 => lit(0x3a7f3c, true),
                1.0.. => lit(0x3a7f3c, false),
                _ => rgb(0x3a7f3c),
            }
        }),
    }
}

/// With the tree's shadow.
fn trunk(at: SpritePixel) -> Option<Rgba> {
    if at.across.abs() < 1.0 && (6.0..15.0).contains(&at.down) {
        return Some(rgb(0x6b4a2f));
    }
    (at.oval([1.5, 14.0], [5.0, 1.8]) < 1.0).then_some([0x14, 0x28, 0x1e, 56])
}
