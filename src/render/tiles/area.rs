//! An area as tiles: one for each location, in a set of layers for each level.

use std::collections::BTreeSet;

use image::RgbaImage;

use super::{
    Body, Tile, area_art, draw_sheet,
    ground::Biomes,
    layers::neighbours,
    tile::{Feature, Neighbours},
};
use crate::{
    area::{
        Area, At, Coast, Depth, Heading, Kind, Location, LocationId, Terrain, Upstream, Way,
        coarse::heading,
    },
    climate::Biome,
    grid::{Cell, Direction, Raster, Size},
    seed::Seed,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum AreaTile {
    /// One that worlds have too.
    Common(Tile),
    Stream(Lines),
    Road(Lines),
    Crossing(Crossing, Lines),
    Landmark(Landmark),
}

/// Lines from a tile's middle towards neighbours, and diagonal ones that cut across its corners.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Lines {
    pub arms: Neighbours,
    pub corners: Neighbours,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Crossing {
    Bridge,
    HighBridge,
    Ford,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Landmark {
    Houses,
    Ruins,
    Field,
    Port,
    Waterfall,
    /// An exit up or down.
    Shaft,
}

pub struct AreaLayer {
    pub name: &'static str,
    pub z: i32,
    pub tiles: Raster<Option<AreaTile>>,
}

/// Where an area's locations lie among the tiles.
#[derive(Clone, Copy)]
pub struct TileGrid {
    pub size: Size,
    /// The coordinates of the north-west tile.
    pub corner: At,
}

impl TileGrid {
    /// `None` if the area is longer than `most` tiles.
    pub fn new(area: &Area, most: usize) -> Option<Self> {
        let [from, to] = area.bounds();
        let sides = [to.x - from.x, to.y - from.y].map(|it| (it as usize + 1).max(Size::MIN_SIDE));
        let size = Size::new(sides[0], sides[1]).ok().filter(|size| size.longer_side() <= most)?;
        Some(Self { size, corner: At::new(from.x, to.y, 0) })
    }

    pub fn column_and_row(&self, at: At) -> (usize, usize) {
        ((at.x - self.corner.x) as usize, (self.corner.y - at.y) as usize)
    }
}

pub struct AreaTiles {
    /// From the bottom up.
    pub layers: Vec<AreaLayer>,
    /// Each kind of tile that the layers use, in order.
    pub tileset: Vec<AreaTile>,
}

impl AreaTiles {
    pub fn new(area: &Area, grid: TileGrid, levels: &BTreeSet<i32>) -> Self {
        let layers =
            Vec::from_iter(levels.iter().flat_map(|&z| Level::new(area, grid, z).layers()));
        let mut tileset = BTreeSet::new();
        tileset.extend(layers.iter().flat_map(|layer| layer.tiles.values()).flatten().copied());
        Self { layers, tileset: Vec::from_iter(tileset) }
    }

    pub fn draw_tileset(&self) -> RgbaImage {
        draw_sheet(self.tileset.len(), &|index, x, y| area_art::pixel(self.tileset[index], x, y))
    }
}

struct Level<'a> {
    area: &'a Area,
    z: i32,
    size: Size,
    ids: Raster<Option<LocationId>>,
    /// Water that fills its tile: lakes, wide rivers, the sea, and the open sea beyond the area.
    open_water: Raster<Option<Body>>,
}

impl<'a> Level<'a> {
    fn new(area: &'a Area, grid: TileGrid, z: i32) -> Self {
        let size = grid.size;
        let (mut ids, mut open_water) = (Raster::filled(size, None), Raster::filled(size, None));
        let mut sea = Vec::new();
        for (id, location) in area.iter().filter(|(_, location)| location.at.z == z) {
            let (column, row) = grid.column_and_row(location.at);
            let cell = size.cell(column, row);
            ids[cell] = Some(id);
            open_water[cell] = match location.terrain {
                _ if !location.kind.is_wet() => None,
                Terrain::Sea => Some(Body::Sea),
                Terrain::Lake => Some(Body::Lake),
                _ => area.is_broad_water(id).then_some(Body::Lake),
            };
            sea.extend((open_water[cell] == Some(Body::Sea)).then_some(cell));
        }
        while let Some(cell) = sea.pop() {
            for (_, next) in size.neighbours(cell).filter(|&(_, next)| ids[next].is_none()) {
                sea.extend(open_water[next].replace(Body::Sea).is_none().then_some(next));
            }
        }
        Self { area, z, size, ids, open_water }
    }

    fn layers(&self) -> Vec<AreaLayer> {
        type Choice<'l> = fn(&Level<'l>, Cell) -> Option<AreaTile>;
        let choices: [(&str, Choice<'a>); 9] = [
            ("ground", |level, cell| level.ground(cell).map(AreaTile::Common)),
            ("edges", |level, cell| level.edge(cell).map(AreaTile::Common)),
            ("water", |level, cell| level.water(cell).map(AreaTile::Common)),
            ("deep", |level, cell| level.deep(cell).map(AreaTile::Common)),
            ("streams", Level::stream),
            ("current", |level, cell| level.current(cell).map(AreaTile::Common)),
            ("roads", Level::road),
            ("crossings", Level::crossing),
            ("features", Level::feature),
        ];
        let layer = |(name, choose): (_, Choice<'a>)| {
            let tiles = Raster::from_fn(self.size, |x, y| choose(self, self.size.cell(x, y)));
            AreaLayer { name, z: self.z, tiles }
        };
        let is_used = |layer: &AreaLayer| layer.tiles.values().iter().any(Option::is_some);
        choices.into_iter().map(layer).filter(|layer| self.z == 0 || is_used(layer)).collect()
    }

    fn location(&self, cell: Cell) -> Option<&'a Location> {
        self.ids[cell].map(|id| &self.area[id])
    }

    fn shore(&self, cell: Cell) -> Neighbours {
        neighbours(self.size, cell, &|it| self.ids[it].is_some() && self.open_water[it].is_none())
    }

    fn water(&self, cell: Cell) -> Option<Tile> {
        Some(Tile::Water { body: self.open_water[cell]?, shore: self.shore(cell), arms: [0; 4] })
    }

    fn deep(&self, cell: Cell) -> Option<Tile> {
        let is_deep = |cell: Cell| {
            let depth = self.location(cell).and_then(|it| it.kind.water()).map(|it| it.depth);
            self.open_water[cell].is_some()
                && depth != Some(Depth::Shallow)
                && self.shore(cell) == 0
        };
        let shallow = || neighbours(self.size, cell, &|next| !is_deep(next));
        is_deep(cell).then(|| Tile::Deep { shallow: shallow() })
    }

    /// The lines of the exits that fit, given the tiles at their two ends and how they are taken.
    fn lines(&self, cell: Cell, fits: &dyn Fn([Cell; 2], Way) -> bool) -> Option<Lines> {
        let has = |from: Cell, direction: Direction| {
            let way = self.location(from).and_then(|it| it.exits.get(heading(direction)));
            way.zip(self.size.neighbour(from, direction))
                .is_some_and(|(way, to)| fits([from, to], way))
        };
        let cuts = |corner: Direction| {
            let side = self.size.neighbour(cell, corner.turned(-1));
            corner.is_diagonal() && side.is_some_and(|side| has(side, corner.turned(2)))
        };
        let bits = |holds: &dyn Fn(Direction) -> bool| {
            Direction::ALL.into_iter().filter(|&it| holds(it)).map(Direction::code).sum()
        };
        let lines = Lines { arms: bits(&|direction| has(cell, direction)), corners: bits(&cuts) };
        (lines != Lines::default()).then_some(lines)
    }

    fn stream(&self, cell: Cell) -> Option<AreaTile> {
        let is_wet = |cell| self.location(cell).is_some_and(|location| location.kind.is_wet());
        let is_narrow = |cell| is_wet(cell) && self.open_water[cell].is_none();
        let lines = self.lines(cell, &|ends, way| {
            way == Way::Swim && ends.into_iter().all(is_wet) && ends.into_iter().any(is_narrow)
        });
        lines.or(is_narrow(cell).then(Lines::default)).map(AreaTile::Stream)
    }

    fn current(&self, cell: Cell) -> Option<Tile> {
        let water = self.location(cell)?.kind.water()?;
        let toward = Direction::ALL.into_iter().find(|&it| water.current == Some(heading(it)));
        Some(Tile::Current { toward, strength: water.strength, depth: water.depth as u8 })
    }

    fn crossing_at(&self, cell: Cell) -> Option<Crossing> {
        match self.location(cell)?.kind {
            Kind::Bridge { ford: true, .. } => Some(Crossing::Ford),
            Kind::Bridge { reachable: true, .. } => Some(Crossing::Bridge),
            Kind::Bridge { .. } => Some(Crossing::HighBridge),
            _ => None,
        }
    }

    fn road(&self, cell: Cell) -> Option<AreaTile> {
        let lines = self.lines(cell, &|_, way| matches!(way, Way::Road | Way::Bridge));
        lines.filter(|_| self.crossing_at(cell).is_none()).map(AreaTile::Road)
    }

    fn crossing(&self, cell: Cell) -> Option<AreaTile> {
        let crossing = self.crossing_at(cell)?;
        Some(AreaTile::Crossing(
            crossing,
            self.lines(cell, &|_, way| way != Way::Swim)
                .map(|lines| Lines { corners: 0, ..lines })?,
        ))
    }

    fn feature(&self, cell: Cell) -> Option<AreaTile> {
        let location = self.location(cell)?;
        let has_shaft = [Heading::Up, Heading::Down].map(|it| location.exits.get(it)) != [None; 2];
        let landmark = match (location.kind, &location.terrain) {
            _ if has_shaft => Some(Landmark::Shaft),
            (Kind::Water(water), _) if water.upstream == Upstream::Block => {
                Some(Landmark::Waterfall)
            }
            (Kind::Water(_) | Kind::Bridge { .. }, _) => return None,
            (Kind::Coast(Coast::Port), _) => Some(Landmark::Port),
            (_, Terrain::City) => Some(Landmark::Houses),
            (_, Terrain::Ruins) => Some(Landmark::Ruins),
            _ if self.road(cell).is_some() => return None,
            (_, Terrain::Farm) => Some(Landmark::Field),
            _ => None,
        };
        let plant = || {
            let (feature, share) = match location.terrain {
                Terrain::Mountain => (Feature::Mountain, 0.9),
                Terrain::Glacier => (Feature::SnowPeak, 0.3),
                Terrain::Hills => (Feature::Hill, 0.75),
                Terrain::Taiga => (Feature::Conifer, 0.75),
                Terrain::Forest => (Feature::Broadleaf, 0.6),
                Terrain::Jungle => (Feature::Palm, 0.8),
                Terrain::Swamp => (Feature::Reeds, 0.7),
                Terrain::Plains | Terrain::Tundra => (Feature::Bush, 0.06),
                _ => return None,
            };
            (Seed(1).nth(cell.index() as u64).unit() < share).then_some(Tile::Feature(feature))
        };
        landmark.map(AreaTile::Landmark).or_else(|| plant().map(AreaTile::Common))
    }
}

impl Biomes for Level<'_> {
    fn size(&self) -> Size {
        self.size
    }

    fn is_on_map(&self, cell: Cell) -> bool {
        self.ids[cell].is_some() || self.open_water[cell].is_some()
    }

    fn land_biome(&self, cell: Cell) -> Option<Biome> {
        let location = self.location(cell)?;
        Some(match location.terrain {
            Terrain::Cave | Terrain::Mountain => Biome::Rock,
            _ if location.kind.is_wet() => return None,
            Terrain::Glacier => Biome::Snow,
            Terrain::Forest => Biome::Forest,
            Terrain::Taiga => Biome::Taiga,
            Terrain::Jungle => Biome::Rainforest,
            Terrain::Swamp => Biome::Marsh,
            Terrain::Desert => Biome::Desert,
            Terrain::Tundra => Biome::Tundra,
            Terrain::Farm | Terrain::City => Biome::Savanna,
            _ => Biome::Grassland,
        })
    }
}
