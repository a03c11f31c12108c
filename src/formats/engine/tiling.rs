//! What each engine takes: sizes, tiles, units and axes.

use super::{
    terrain3d::{self, Regions},
    unreal::{self, Component},
};
use crate::{
    formats::export::error::{ExportError, ExportOption},
    grid::{Cell, Point, Size},
    world::{
        World,
        heightfield::{Lattice, span_m},
    },
};

const UNITY_SIDES: [usize; 8] = [33, 65, 129, 257, 513, 1025, 2049, 4097];
/// The most tiles on a side.
const MOST_TILES: usize = 32;
/// The most that Unity's inspector lets a terrain measure across and upward.
const UNITY_LIMITS_M: [f64; 2] = [100_000.0, 10_000.0];
/// Terrain3D clamps its vertex spacing to this.
const GODOT_SPACING_M: std::ops::RangeInclusive<f64> = 0.25..=100.0;

/// Terrain3D's import stops at 8192 samples. The others are held to what fits in memory.
const GODOT_MOST_SAMPLES: usize = 8193;
const MOST_SAMPLES: usize = 16385;
/// A default size may have this share of the world's cells, so that 1024 gets Unreal's 1009.
const LEAST_DETAIL: f64 = 0.98;
/// How much river beds may deepen the relief, as a factor.
const BED_ALLOWANCE: f64 = 1.01;

/// A game engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Engine {
    /// Unity's terrain.
    Unity,
    /// Unreal's landscape.
    Unreal,
    /// Godot, with the Terrain3D add-on.
    Godot,
}

/// What the user may choose.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Options {
    /// The samples on a tile's longer side. Unset, about one for each cell.
    pub side: Option<usize>,
    /// The tiles across and down. Unset, one.
    pub tiles: Option<[usize; 2]>,
    /// The engine's metres for one of the world's. Unset, 1 or the nearest that the engine takes.
    pub scale: Option<f64>,
    /// Whether the flow map's green points the other way than is usual in the engine.
    pub flip_green: bool,
}

/// Options that are resolved, and that the engine takes.
#[derive(Clone, Debug)]
pub struct Tiling {
    /// The samples of each tile.
    pub tile_size: Size,
    /// The engine's metres for one of the world's.
    pub scale: f64,
    pub(super) engine: Engine,
    pub(super) tile_counts: [usize; 2],
    pub(super) lattice: Lattice,
    pub(super) green_is_north: bool,
    /// Unreal's alone.
    pub(super) component: Option<Component>,
    /// Godot's alone.
    pub(super) regions: Option<Regions>,
}

/// A tile's column, and its row from the north.
pub(super) type Tile = [usize; 2];

impl Engine {
    /// The 16-bit value that the engine takes for the top of the height range.
    pub(super) fn full_range(self) -> f64 {
        if self == Self::Godot { 65535.0 } else { 65536.0 }
    }

    /// The samples a side of all tiles together.
    fn most_samples(self) -> usize {
        if self == Self::Godot { GODOT_MOST_SAMPLES } else { MOST_SAMPLES }
    }

    /// The side that was asked for if the engine takes it, or else the least that loses no detail.
    fn side(self, asked: Option<usize>, needed: usize, tiles: usize) -> Result<usize, ExportError> {
        // Terrain3D pads to whole regions, which are powers of two; tiles add their shared edge.
        let powers =
            [64, 128, 256, 512, 1024, 2048, 4096, 8192].map(|n| n + usize::from(tiles > 1));
        let sides = match self {
            Self::Unity => &UNITY_SIDES[..],
            Self::Unreal => &unreal::SIDES[..],
            Self::Godot => &powers[..],
        };
        let mut fitting =
            sides.iter().copied().filter(|side| (side - 1) * tiles < self.most_samples());
        match asked {
            Some(side) if sides.contains(&side) => Ok(side),
            Some(side) if self == Self::Godot && tiles == 1 && side >= 2 => Ok(side),
            Some(side) => Err(ExportOption::Size
                .refused(format!("{self:?} takes a size of {sides:?} here, not {side}"))),
            None => {
                let enough =
                    fitting.clone().find(|&side| side as f64 >= needed as f64 * LEAST_DETAIL);
                Ok(enough.or(fitting.next_back()).unwrap_or(sides[0]))
            }
        }
    }

    /// The rows or columns that two neighbouring tiles have in common.
    pub(super) fn shared_samples(self) -> usize {
        usize::from(self != Self::Unreal)
    }

    /// The samples across and down a tile whose longer side is to have `side`, and for Unreal its
    /// component. `ratios` are the tile's lengths, as shares of the longer one.
    fn tile(
        self,
        side: usize,
        ratios: [f64; 2],
        counts: [usize; 2],
    ) -> Option<([usize; 2], Option<Component>)> {
        let quads = ratios.map(|ratio| ((side - 1) as f64 * ratio - 1e-9).ceil().max(1.0) as usize);
        Some(match (self, counts[0].max(counts[1])) {
            (Self::Unity, _) => ([side; 2], None),
            (Self::Unreal, 1) => {
                let component = Component::recommended(side);
                (quads.map(|it| it.next_multiple_of(component.quads()) + 1), Some(component))
            }
            (Self::Unreal, _) => {
                let (size, it) =
                    unreal::tiles(quads.map(|it| it + 1), counts, self.most_samples())?;
                (size, Some(it))
            }
            (Self::Godot, 1) => (quads.map(|it| it + 1), None),
            (Self::Godot, tiles) => {
                let region = terrain3d::least_region((side - 1) * tiles + 1);
                (quads.map(|it| it.next_power_of_two().max(region) + 1), None)
            }
        })
    }
}

impl Tiling {
    /// Resolves the options, or says which one the engine does not take.
    pub fn new(world: &World, engine: Engine, options: &Options) -> Result<Self, ExportError> {
        let tile_counts = options.tiles.unwrap_or([1, 1]);
        let most = if engine == Engine::Godot { terrain3d::MOST_TILES } else { MOST_TILES };
        if !tile_counts.iter().all(|count| (1..=most).contains(count)) {
            return Err(
                ExportOption::Tiles.refused(format!("{engine:?} takes 1 to {most} tiles a side"))
            );
        }
        let tile_m = [0, 1].map(|axis| span_m(&world.frame)[axis] / tile_counts[axis] as f64);
        let [cell_width, cell_height] = world.frame.cell_size_m();
        let longer_m = tile_m[0].max(tile_m[1]);
        let needed = (longer_m / cell_width.min(cell_height)).round() as usize + 1;
        let most_tiles = tile_counts[0].max(tile_counts[1]);
        let side = engine.side(options.side, needed, most_tiles)?;
        let most = engine.most_samples();
        let too_large =
            || ExportOption::Size.refused(format!("that is over {most} samples a side"));
        let (tile, component) =
            engine.tile(side, tile_m.map(|m| m / longer_m), tile_counts).ok_or_else(too_large)?;
        let shared = engine.shared_samples();
        let [width, height] =
            [0, 1].map(|axis| (tile[axis] - shared).saturating_mul(tile_counts[axis]) + shared);
        if width.max(height) > most {
            return Err(too_large());
        }
        let size = |width, height| Size::new(width, height).map_err(|_| too_large());
        let mut lattice = Lattice::spanning(&world.frame, size(width, height)?);
        if engine == Engine::Godot {
            lattice = lattice.squared();
        }
        let relief_m =
            world.water.ground_m.range().map_or(0.0, |(low, high)| f64::from(high - low));
        let takes = |scale: f64| match engine {
            Engine::Unity => {
                longer_m * scale <= UNITY_LIMITS_M[0]
                    && relief_m * BED_ALLOWANCE * scale <= UNITY_LIMITS_M[1]
            }
            Engine::Unreal => true,
            Engine::Godot => GODOT_SPACING_M.contains(&(lattice.spacing_m[0] * scale)),
        };
        let tile_quads = (most_tiles > 1).then(|| tile[0].min(tile[1]) - 1);
        Ok(Self {
            tile_size: size(tile[0], tile[1])?,
            component,
            regions: (engine == Engine::Godot).then(|| Regions::new([width, height], tile_quads)),
            scale: scale(options.scale, takes)
                .map_err(|fix| ExportOption::Scale.refused(format!("{engine:?} {fix}")))?,
            engine,
            tile_counts,
            lattice,
            green_is_north: (engine == Engine::Unity) != options.flip_green,
        })
    }

    /// The samples of all tiles together.
    pub fn samples(&self) -> usize {
        self.lattice.size.count()
    }

    /// The samples on the longer side of all tiles together.
    pub fn longer_side(&self) -> usize {
        self.lattice.size.width().max(self.lattice.size.height())
    }

    pub(super) fn tiles(&self) -> impl Iterator<Item = Tile> {
        let [across, down] = self.tile_counts;
        (0..down).flat_map(move |row| (0..across).map(move |column| [column, row]))
    }

    /// The column and row in the lattice of a tile's north-west sample.
    pub(super) fn corner(&self, [column, row]: Tile) -> [usize; 2] {
        let shared = self.engine.shared_samples();
        [column * (self.tile_size.width() - shared), row * (self.tile_size.height() - shared)]
    }

    /// The lattice's sample at this column and row of a tile.
    pub(super) fn sample(&self, tile: Tile, x: usize, y: usize) -> Cell {
        let [left, top] = self.corner(tile);
        self.lattice.size.cell(left + x, top + y)
    }

    /// A file's name without its extension, numbered as the engine's tile importer expects.
    pub(super) fn stem(&self, what: &str, [column, row]: Tile) -> String {
        match (self.tile_counts, self.engine) {
            ([1, 1], _) => what.to_owned(),
            ([_, down], Engine::Unity) => format!("{what}_{column}_{}", down - 1 - row),
            _ => format!("{what}_x{column}_y{row}"),
        }
    }

    /// The engine's units for one of the world's metres.
    pub(super) fn units_per_metre(&self) -> f64 {
        self.scale * if self.engine == Engine::Unreal { 100.0 } else { 1.0 }
    }

    /// In the engine's axes, a point that lies east and south of the first sample.
    pub(super) fn position(&self, at_m: Point, height_m: f64) -> [f64; 3] {
        let (east, south) = (f64::from(at_m.x), f64::from(at_m.y));
        let length_m = self.lattice.spacing_m[1] * (self.lattice.size.height() - 1) as f64;
        let shift = self.regions.map_or([0; 2], |regions| regions.shift);
        let [west_m, north_m] = shift.map(|samples| samples as f64 * self.lattice.spacing_m[0]);
        let position = match self.engine {
            Engine::Unity => [east, height_m, length_m - south],
            Engine::Unreal => [east, south, height_m],
            Engine::Godot => [east - west_m, height_m, south - north_m],
        };
        position.map(|metres| metres * self.units_per_metre())
    }
}

/// The scale that was asked for, or else the round one nearest to 1, if the engine takes it.
fn scale(asked: Option<f64>, takes: impl Fn(f64) -> bool) -> Result<f64, String> {
    let round = [1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0, 200.0, 500.0, 1e3, 1e4, 1e5, 1e6];
    let nearest = round.into_iter().flat_map(|n| [1.0 / n, n]).find(|&scale| takes(scale));
    match (asked, nearest) {
        (Some(scale), _) if scale > 0.0 && scale.is_finite() && takes(scale) => Ok(scale),
        (None, Some(scale)) => Ok(scale),
        (Some(scale), Some(fits)) => {
            Err(format!("cannot hold this world at a scale of {scale}, but can at {fits}"))
        }
        (_, None) => Err("cannot hold this world at any scale".into()),
    }
}
