//! Towns and roads as tiles, and their pixels.

use std::collections::BTreeMap;

use super::{
    art::{CLEAR, Rgba, rgb},
    tile::Tile,
};
use crate::{
    area::coarse::{CoarseGrid, Plot},
    grid::{Cell, Direction, Point, Raster},
    world::{RoadClass, TownSize},
};

/// Half the width of a track, a road and a highway.
const HALF_WIDTHS_PX: [f32; 3] = [1.0, 1.0, 2.0];
/// The north-west corners of the houses of each size of settlement, from the back to the front.
const HOUSES: [&[(usize, usize)]; 4] = [
    &[(5, 5)],
    &[(2, 3), (8, 7)],
    &[(5, 0), (0, 6), (9, 6), (4, 9)],
    &[(2, 1), (8, 1), (5, 4), (1, 6), (9, 6)],
];
const HOUSE_PX: usize = 6;

/// The roads' tiles. Each road passes from tile to tile by their sides.
pub fn roads(grid: &CoarseGrid) -> Raster<Option<Tile>> {
    let mut found: BTreeMap<Cell, (u8, RoadClass)> = BTreeMap::new();
    for road in &grid.world.people.roads {
        for part in grid.world.frame.size().unbroken(&road.line) {
            let mut path: Vec<Cell> = Vec::new();
            for &[from, to] in part.array_windows() {
                for tile in grid.size.cells_along(on_tiles(grid, from), on_tiles(grid, to)) {
                    // A line that wavers about a tile's side would leave loops and stubs.
                    let is_near =
                        |&known: &Cell| known == tile || side(grid, known, tile).is_some();
                    path.truncate(path.iter().position(is_near).map_or(path.len(), |it| it + 1));
                    path.extend((path.last() != Some(&tile)).then_some(tile));
                }
            }
            for (from, to) in path.array_windows().flat_map(|&[a, b]| [(a, b), (b, a)]) {
                let (arms, class) = found.entry(from).or_insert((0, road.class));
                *arms |= side(grid, from, to).map_or(0, Direction::code);
                *class = road.class.max(*class);
            }
        }
    }
    let mut tiles = Raster::filled(grid.size, None);
    for (tile, (arms, class)) in found {
        tiles[tile] = Some(Tile::Road {
            arms,
            class,
            is_bridge: grid.plots[tile].is_wet() && grid.plots[tile] != Plot::River,
        });
    }
    tiles
}

/// The towns' tiles. Where two share one, the larger shows.
pub fn towns(grid: &CoarseGrid) -> Raster<Option<Tile>> {
    let mut tiles = Raster::filled(grid.size, None);
    for town in &grid.world.people.towns {
        tiles[grid.size.cell_at(on_tiles(grid, town.at))].get_or_insert(Tile::Town(town.size));
    }
    tiles
}

/// A point of the world on the tiles. One on a shore that the tiles show as water moves to the land.
fn on_tiles(grid: &CoarseGrid, point: Point) -> Point {
    let (size, cells) = (grid.size, grid.world.frame.size());
    let at = size.at_share(cells.share_of(point));
    let is_land = |tile: &Cell| matches!(grid.plots[*tile], Plot::Dry | Plot::River);
    if is_land(&size.cell_at(at)) || grid.world.water.is_submerged(cells.cell_at(point)) {
        return at;
    }
    let land = size.square_around(at, 1.0).filter(is_land).map(|tile| size.centre(tile));
    land.min_by_key(|&centre| (centre - at).length().to_bits()).unwrap_or(at)
}

/// The side of one tile that another lies on, if it does.
fn side(grid: &CoarseGrid, from: Cell, to: Cell) -> Option<Direction> {
    Direction::SIDES_FIRST[..4]
        .iter()
        .copied()
        .find(|&way| grid.size.neighbour(from, way) == Some(to))
}

/// A pixel of a road, `off` from the middle of its tile. Over still water it is a deck of planks.
pub fn road_pixel(arms: u8, class: RoadClass, is_bridge: bool, off: Point) -> Rgba {
    let apart = |way: &Direction| {
        let end = Point::new(way.offset().0 as f32, way.offset().1 as f32);
        (off - end * off.dot(end).max(0.0)).length()
    };
    let ways = Direction::ALL.iter().filter(|way| arms & way.code() != 0);
    let within = HALF_WIDTHS_PX[class as usize] - ways.map(apart).fold(f32::INFINITY, f32::min);
    match (within, class) {
        (0.0.., _) if is_bridge => {
            rgb(if (off.x + off.y) as i32 % 2 == 0 { 0x9a6b3f } else { 0x7d5430 })
        }
        (0.0.., RoadClass::Track) => [0xa8, 0x84, 0x54, 220],
        (0.0.., _) => rgb(0xe2cc9c),
        (-1.0.., RoadClass::Road | RoadClass::Highway) => [0x5a, 0x42, 0x28, 150],
        _ => CLEAR,
    }
}

/// A pixel of a group of houses. A city has a wall in front.
pub fn town_pixel(size: TownSize, x: usize, y: usize) -> Rgba {
    if size == TownSize::City && y >= 11 {
        return match (x, y) {
            (_, 11) if x % 3 == 2 => CLEAR,
            (7..=8, 13..) => rgb(0x3a2e26),
            (0 | 15, _) | (_, 15) => rgb(0x5c564e),
            _ => rgb(0xb8b2a6),
        };
    }
    let house = |&(left, top): &(usize, usize)| {
        let within = |at: usize, start| at.checked_sub(start).filter(|&it| it < HOUSE_PX);
        match (within(x, left)?, within(y, top)?) {
            (0 | 5, 0) => None,
            (0..=2, 0..=2) => Some(rgb(0xc8553c)),
            (_, 0..=2) => Some(rgb(0x96392a)),
            (0 | 5, _) | (2, 4..) => Some(rgb(0x4c3a2c)),
            _ => Some(rgb(0xf2e8d0)),
        }
    };
    HOUSES[size as usize].iter().rev().find_map(house).unwrap_or(CLEAR)
}
