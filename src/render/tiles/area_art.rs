//! The pixels of the tiles that only areas have.

use super::{
    area::{AreaTile, Crossing, Landmark, Lines},
    art::{self, CLEAR, MIDDLE, Rgba, SIDE, WATER, lightened, rgb},
};
use crate::{
    grid::{Direction, Point},
    seed::Seed,
};

/// Half the widths of the lines.
const STREAM_PX: f32 = 4.0;
const ROAD_PX: f32 = 1.8;
const DECK_PX: f32 = 3.6;
/// The distance between planks, and between stepping stones.
const PLANK_PX: f32 = 3.0;
const STONE_PX: f32 = 4.0;
/// Foam thins out from a waterfall's middle, over this share of a tile.
const FOAM_REACH: f32 = 0.45;

const DIRT: Rgba = rgb(0xd2b37c);
const TIMBER: Rgba = rgb(0xa8793f);
const STONE: Rgba = rgb(0xc3bdb2);
const OUTLINE: Rgba = rgb(0x4c3f35);
const ROOF: Rgba = rgb(0xb5533c);
const PLASTER: Rgba = rgb(0xf0e6cf);
const FOAM: Rgba = rgb(0xf2fafd);

pub fn pixel(tile: AreaTile, x: usize, y: usize) -> Rgba {
    let at = Point::new(x as f32 + 0.5, y as f32 + 0.5) - MIDDLE;
    match tile {
        AreaTile::Common(tile) => art::pixel(tile, x, y),
        AreaTile::Stream(lines) if nearest(lines, at).across < STREAM_PX => WATER,
        AreaTile::Road(lines) => match nearest(lines, at).across {
            ..ROAD_PX => DIRT,
            across if across < ROAD_PX + 0.9 => [0x6b, 0x52, 0x2f, 120],
            _ => CLEAR,
        },
        AreaTile::Crossing(crossing, lines) => deck(crossing, nearest(lines, at)),
        AreaTile::Landmark(landmark) => sprite(landmark, x, y).unwrap_or(CLEAR),
        AreaTile::Stream(_) => CLEAR,
    }
}

/// How far a point is from a line, and how far along it.
struct OnLine {
    across: f32,
    along: f32,
}

/// The nearest of a tile's lines to a point, which is given from its middle.
fn nearest(Lines { arms, corners }: Lines, at: Point) -> OnLine {
    let towards = |direction: Direction| {
        let (x, y) = direction.offset();
        Point::new(x as f32, y as f32) * SIDE as f32
    };
    let chosen = |bits: u8| Direction::ALL.into_iter().filter(move |it| bits & it.code() != 0);
    let arm_lines = chosen(arms).map(|arm| (Point::default(), towards(arm)));
    let corner_lines = chosen(corners).map(|it| (towards(it.turned(-1)), towards(it.turned(1))));
    let on_line = |(from, to): (Point, Point)| {
        let way = (to - from).unit();
        let along = (at - from).dot(way).max(0.0);
        OnLine { across: (at - from - way * along).length(), along }
    };
    let all = arm_lines.chain(corner_lines).map(on_line);
    let pool = OnLine { across: at.length(), along: 0.0 };
    all.min_by(|one, other| one.across.total_cmp(&other.across)).unwrap_or(pool)
}

fn deck(crossing: Crossing, OnLine { across, along }: OnLine) -> Rgba {
    match crossing {
        Crossing::Ford if across < 1.6 && along % STONE_PX >= 1.0 && along % STONE_PX < 3.4 => {
            STONE
        }
        Crossing::Ford if across < DECK_PX => [0xe4, 0xdc, 0xb4, 110],
        _ if across >= DECK_PX => CLEAR,
        _ if across >= DECK_PX - 1.0 => OUTLINE,
        Crossing::HighBridge => STONE,
        _ => lightened(TIMBER, if along % PLANK_PX < 1.0 { -26 } else { 8 }),
    }
}

fn sprite(landmark: Landmark, x: usize, y: usize) -> Option<Rgba> {
    let from_middle = Point::new(x as f32 + 0.5, y as f32 + 0.5) - MIDDLE;
    match landmark {
        Landmark::Houses => house(x, y, (7, 8)).or_else(|| house(x, y, (1, 1))),
        Landmark::Port => house(x, y, (1, 1)).or(match (x, y) {
            (11, 2..=11) => Some(OUTLINE),
            (12..=14, 3..=9) if x - 9 <= y => Some(FOAM),
            (7..=15, 12) | (8..=14, 13) => Some(lightened(TIMBER, -30)),
            _ => None,
        }),
        Landmark::Ruins => {
            let walls = [(2, 6), (5, 9), (9, 3), (12, 8)];
            let (left, _) = walls.into_iter().find(|&(left, top)| {
                (left..left + 3).contains(&x) && (top + x % 2..14).contains(&y)
            })?;
            Some(if x == left + 2 || y == 13 { OUTLINE } else { STONE })
        }
        Landmark::Field => (y % 3 == 1 && (1..15).contains(&x)).then_some([0x7a, 0x62, 0x24, 90]),
        Landmark::Waterfall => {
            let fleck = Seed(3).nth((y * SIDE + x) as u64).unit();
            (fleck * SIDE as f32 * FOAM_REACH > from_middle.length() - 1.5).then_some(FOAM)
        }
        Landmark::Shaft => match from_middle.length() {
            ..3.5 => Some(rgb(0x17141f)),
            ..5.0 => Some(rgb(0x6f665c)),
            _ => None,
        },
    }
}

/// A house of 8 by 7 pixels with this top left corner.
fn house(x: usize, y: usize, (left, top): (usize, usize)) -> Option<Rgba> {
    match (x.checked_sub(left)?, y.checked_sub(top)?) {
        (2..=5, 0) | (1..=6, 1) => Some(lightened(ROOF, 18)),
        (0..=7, 2 | 3) => Some(ROOF),
        (3, 5 | 6) | (5, 5) | (0 | 7, 4..=6) => Some(OUTLINE),
        (1..=6, 4..=6) => Some(PLASTER),
        _ => None,
    }
}
