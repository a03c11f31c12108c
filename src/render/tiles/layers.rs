//! Which tile goes where, in each layer.

use super::{
    ground::Biomes,
    people,
    tile::{Body, Feature, Neighbours, Tile},
};
use crate::{
    area::coarse::{Channel, CoarseGrid, Plot},
    climate::Biome,
    grid::{Cell, Direction, Raster, Size},
    seed::Seed,
};

/// Land is hill, and mountain, if it is higher than this share of all land and this many metres
/// above the lowest. A plain has a highest tenth too, but it is no mountain.
const UPLANDS: [(f32, f32); 2] = [(0.76, 150.0), (0.88, 600.0)];
/// The sea is drawn as deep beyond its shallowest quarter, and never at less than this depth.
const SHALLOW_SEA_SHARE: f32 = 0.25;
const LEAST_DEEP_SEA_M: f32 = 10.0;
/// The share of river tiles that are drawn narrow. The rest, of the largest rivers, are wide.
const NARROW_RIVER_SHARE: f32 = 0.8;
/// The velocities from which a current has strength 2 and 3, as in an area by default.
const STRENGTHS_MS: [f32; 2] = [0.8, 1.6];
/// Water has depth 2 where one can no longer stand in it.
const DEEP_M: f32 = 1.5;

/// The bits of the four neighbours that share a side.
const SIDE_BITS: Neighbours = 0b0101_0101;

pub struct Layer {
    pub name: &'static str,
    pub tiles: Raster<Option<Tile>>,
}

/// The layers, from the bottom up.
pub fn layers(grid: CoarseGrid) -> Vec<Layer> {
    let (roads, towns) = (people::roads(&grid), people::towns(&grid));
    let (size, map) = (grid.size, Map::new(grid));
    let layer = |name, tile: fn(&Map, Cell) -> Option<Tile>| Layer {
        name,
        tiles: Raster::from_fn(size, |x, y| tile(&map, size.cell(x, y))),
    };
    let mut features = layer("features", |map, cell| map.feature(cell).map(Tile::Feature));
    for built in [&roads, &towns] {
        features.tiles.update_with(built, |feature, built| feature.filter(|_| built.is_none()));
    }
    vec![
        layer("ground", |map, cell| map.ground(cell)),
        layer("edges", |map, cell| map.edge(cell)),
        layer("water", |map, cell| map.water(cell)),
        layer("deep", |map, cell| map.deep(cell)),
        features,
        layer("current", |map, cell| map.current(cell)),
        Layer { name: "roads", tiles: roads },
        Layer { name: "towns", tiles: towns },
    ]
}

/// The neighbours of which something holds. A corner next to such a side adds nothing to the
/// picture, and is left out to keep the tileset small.
pub fn neighbours(size: Size, cell: Cell, holds: &dyn Fn(Cell) -> bool) -> Neighbours {
    let found = size.neighbours(cell).filter(|&(_, next)| holds(next));
    let all: u8 = found.map(|(direction, _)| direction.code()).sum();
    let sides = all & SIDE_BITS;
    all & !(sides.rotate_left(1) | sides.rotate_right(1))
}

fn quantile(values: impl Iterator<Item = f32>, share: f32) -> f32 {
    let mut values = Vec::from_iter(values);
    match (values.len() as f32 * share) as usize {
        index if index < values.len() => *values.select_nth_unstable_by(index, f32::total_cmp).1,
        _ => 0.0,
    }
}

struct Map<'a> {
    grid: CoarseGrid<'a>,
    /// The heights from which land is hill and mountain.
    uplands_m: [f32; 2],
    deep_sea_m: f32,
    wide_river_m3s: f32,
}

impl Biomes for Map<'_> {
    fn size(&self) -> Size {
        self.grid.size
    }

    fn is_on_map(&self, cell: Cell) -> bool {
        self.grid.plots[cell] != Plot::Absent
    }

    fn land_biome(&self, cell: Cell) -> Option<Biome> {
        Some(self.grid.ground[cell].biome).filter(|&it| it != Biome::Water && self.is_land(cell))
    }
}

impl<'a> Map<'a> {
    fn new(grid: CoarseGrid<'a>) -> Self {
        let height_m = |share| quantile(grid.dry().map(|cell| grid.ground[cell].height_m), share);
        let sea = grid.size.cells().filter(|&cell| grid.plots[cell] == Plot::Sea);
        let sea_m = quantile(sea.map(|cell| grid.ground[cell].depth_m), SHALLOW_SEA_SHARE);
        let flows_m3s = grid.channels.values().map(|channel| channel.discharge_m3s);
        Self {
            uplands_m: UPLANDS.map(|(share, rise_m)| height_m(share).max(height_m(0.0) + rise_m)),
            deep_sea_m: sea_m.max(LEAST_DEEP_SEA_M),
            wide_river_m3s: quantile(flows_m3s, NARROW_RIVER_SHARE),
            grid,
        }
    }

    fn neighbours(&self, cell: Cell, holds: impl Fn(Cell) -> bool) -> Neighbours {
        neighbours(self.grid.size, cell, &holds)
    }

    /// Rivers are drawn on top of land.
    fn is_land(&self, cell: Cell) -> bool {
        matches!(self.grid.plots[cell], Plot::Dry | Plot::River)
    }

    /// The river in a tile, and the side that it leaves by: the last tile's leads off the map.
    fn outflow(&self, cell: Cell) -> Option<(&Channel, Direction)> {
        let grid = &self.grid;
        let channel = (grid.plots[cell] == Plot::River).then(|| &grid.channels[&cell])?;
        let onward = channel.next.map(|next| grid.bearing(cell, next));
        Some((channel, onward.or_else(|| grid.way_off(cell))?))
    }

    fn water(&self, cell: Cell) -> Option<Tile> {
        let shore = || self.neighbours(cell, |next| self.is_land(next));
        let (body, shore) = match self.grid.plots[cell] {
            Plot::Sea => (Body::Sea, shore()),
            Plot::Lake(_) | Plot::Pond => (Body::Lake, shore()),
            Plot::River => (Body::River, 0),
            Plot::Dry | Plot::Absent => return None,
        };
        let arms = [0, 2, 4, 6].map(|eighths| self.arm(cell, Direction::ALL[eighths]));
        Some(Tile::Water { body, shore, arms })
    }

    /// The width class of the river through a side of a tile: 0 for none, 1 narrow and 2 wide.
    fn arm(&self, cell: Cell, side: Direction) -> u8 {
        let (grid, outflow) = (&self.grid, self.outflow(cell));
        let leaving = outflow.filter(|&(_, toward)| toward == side).map(|(channel, _)| channel);
        // Water that comes from a lake has no channel but this tile's own.
        let entering = || {
            let next = grid.river_links.has(cell, side).then(|| grid.size.step(cell, side))?;
            grid.channels.get(&next).or(grid.channels.get(&cell))
        };
        leaving
            .or_else(entering)
            .map_or(0, |it| 1 + u8::from(it.discharge_m3s > self.wide_river_m3s))
    }

    fn deep(&self, cell: Cell) -> Option<Tile> {
        let is_deep = |cell: Cell| {
            self.grid.plots[cell] == Plot::Sea
                && self.grid.ground[cell].depth_m > self.deep_sea_m
                && self.neighbours(cell, |next| self.is_land(next)) == 0
        };
        is_deep(cell).then(|| Tile::Deep { shallow: self.neighbours(cell, |next| !is_deep(next)) })
    }

    /// What stands on a dry tile, by its height and biome. Only a share of such tiles have one.
    fn feature(&self, cell: Cell) -> Option<Feature> {
        let biome = self.land_biome(cell).filter(|_| self.grid.plots[cell] == Plot::Dry)?;
        let [is_hill, is_mountain] = self.uplands_m.map(|m| self.grid.ground[cell].height_m > m);
        let (feature, share) = match biome {
            Biome::Snow if is_hill => (Feature::SnowPeak, 0.9),
            Biome::Rock if is_mountain => (Feature::SnowPeak, 0.9),
            _ if is_mountain => (Feature::Mountain, 0.9),
            _ if is_hill => (Feature::Hill, 0.75),
            Biome::Taiga => (Feature::Conifer, 0.75),
            Biome::Forest => (Feature::Broadleaf, 0.6),
            Biome::Rainforest => (Feature::Broadleaf, 0.9),
            Biome::Oasis => (Feature::Palm, 0.7),
            Biome::Savanna => (Feature::Broadleaf, 0.08),
            Biome::Shrubland => (Feature::Bush, 0.3),
            Biome::Grassland | Biome::Tundra => (Feature::Bush, 0.06),
            Biome::Marsh => (Feature::Reeds, 0.7),
            _ => return None,
        };
        (Seed(1).nth(cell.index() as u64).unit() < share).then_some(feature)
    }

    fn current(&self, cell: Cell) -> Option<Tile> {
        let depth = |depth_m: f32| 1 + u8::from(depth_m >= DEEP_M);
        let Some((Channel { hydraulics, .. }, toward)) = self.outflow(cell) else {
            let depth = depth(self.grid.ground[cell].depth_m);
            let still = Tile::Current { toward: None, strength: 0, depth };
            return self.grid.plots[cell].is_wet().then_some(still);
        };
        let strength = 1 + STRENGTHS_MS.partition_point(|&ms| ms <= hydraulics.velocity_ms) as u8;
        Some(Tile::Current { toward: Some(toward), strength, depth: depth(hydraulics.depth_m) })
    }
}
