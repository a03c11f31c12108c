//! The colour of the land and of the water in each view, before light falls on them.

use super::{
    View,
    basins::Basins,
    lattice::{Lattice, Plane, Sample},
    relief::{self, Relief},
    scale::{Quantiles, Scale, Spacing},
    theme::Theme,
    vegetation::Vegetation,
};
use crate::{
    climate::Biome,
    grid::{Cell, Point, Raster, Region},
    hydro::{Cover, LakeKind},
    render::colour::{Ramp, Rgb, ramp},
    world::World,
};

const FLOW: Ramp = ramp![0x101a2e, 0x15294a, 0x1a4678, 0x2378b0, 0x49b4dc, 0xa8e6f4, 0xffffff];
const WETNESS: Ramp = ramp![0xb98a54, 0xe0c890, 0xf0eecb, 0xa5d6b4, 0x45a5b8, 0x1f5fa6, 0x17306e];
const RAIN: Ramp = ramp![0xe9cf9c, 0xf4ecc0, 0xc4e2b0, 0x79c5b4, 0x3b9cc0, 0x2a62aa, 0x3a2f86];
const TEMPERATURE: Ramp =
    ramp![0x4a62b0, 0x7fb0d8, 0xcfe8ee, 0xfbf6c4, 0xfbc880, 0xee8452, 0xc23a34];
const CUT: Ramp = ramp![0xf5864a, 0xdc2c24, 0x7c0a28];
const SILT: Ramp = ramp![0xeadc9c, 0xcfae3c, 0x8a7414];
const FLOODED: Ramp = ramp![0x8cc4ec, 0x3c86cc, 0x1a4690];
const UNTOUCHED: Rgb = Rgb::hex(0xeeece6);
const LAKE_AT_NIGHT: Rgb = Rgb::hex(0x2a6ea4);
/// Land of this relief, or more, has the colours of high mountains at its top.
const ALPINE_RELIEF_M: f32 = 3200.0;

/// The share of the height ramp that even the flattest land uses, and the flattest zoom.
const LEAST_HEIGHT_REACH: f32 = 0.74;
const LEAST_ZOOM_REACH: f32 = 0.52;
/// The flow scale starts at this quantile of the land, so that ridges do not stretch it.
const LEAST_FLOW_QUANTILE: f32 = 0.1;
/// The flow scale ends at this share of the greatest discharge, so that all main rivers are bright.
const FLOW_TOP_SHARE: f32 = 0.3;
/// A log scale starts at no less than this share of the greatest value: six powers of ten.
const LEAST_LOG_SHARE: f32 = 1e-6;
/// The ends of the wetness scale, which leave outliers out.
const WETNESS_QUANTILES: [f32; 2] = [0.02, 0.99];
/// The top of the rain scale leaves out the few wettest cells.
const RAIN_QUANTILES: [f32; 2] = [0.0, 0.995];
/// The rain scale reaches at least this, so that a dry world looks dry.
const LEAST_TOP_RAIN_MM: f32 = 1500.0;
/// The bottom of the temperature scale leaves out the few coldest cells.
const TEMPERATURE_QUANTILES: [f32; 2] = [0.002, 1.0];
/// The temperature scale always spans this, so that blue is cold and red is hot.
const COLD_C: f32 = 0.0;
const WARM_C: f32 = 20.0;
/// The depth scale reaches at least this, so that a shallow sea looks shallow.
const LEAST_TOP_DEPTH_M: f32 = 200.0;
/// The place on the depth ramp, from 0 to 1, of water that has no depth of its own to show.
const SHALLOWS_POSITION: f32 = 0.12;
/// Where lakes start on the depth ramp, and how much of it they span.
const LAKE_RAMP_START: f32 = 0.25;
const LAKE_RAMP_SPAN: f32 = 0.4;
/// A lake of this depth is halfway through that span.
const LAKE_HALF_DEPTH_M: f32 = 40.0;
/// The same for a wide river, whose pools and bars then show.
const RIVER_RAMP_SPAN: f32 = 0.6;
const RIVER_HALF_DEPTH_M: f32 = 2.5;
/// Level ground counts as having this slope, so that its wetness index is finite.
const LEAST_WETNESS_SLOPE: f32 = 1e-3;
/// The depth of the lake whose colour stands for all lakes in a legend.
pub const LEGEND_LAKE_DEPTH_M: f32 = 20.0;

/// What the land's colour stands for.
pub enum Land {
    /// Height, under a wash for each biome.
    Natural(Scale, Vegetation),
    Height(Scale),
    Flow(Scale),
    Wetness(Scale),
    Rain(Scale),
    Temperature(Scale),
    Basins(Basins),
    Carving {
        cut: Scale,
        silt: Scale,
        flooded: Scale,
    },
    Biomes,
}

pub struct Tints {
    pub land: Land,
    pub depths: Scale,
    shallows: Rgb,
    /// The cells of salt lakes, ascending.
    salt: Vec<Cell>,
}

impl Tints {
    pub fn new(world: &World, view: View, theme: &Theme, relief: &Relief) -> Self {
        let (water, size) = (&world.water, world.frame.size());
        let on_land = |value: &dyn Fn(Cell) -> f32, shares: [f32; 2]| {
            let dry = |cell: Cell| (!water.cover[cell].is_open_water()).then(|| value(cell));
            let values = Quantiles::of_cells(size, dry);
            shares.map(|share| values.at(share))
        };
        let mut heights = Scale::new(theme.heights, relief.land_m, Spacing::Root);
        // A zoom is part of a larger land, and its low hills should not look like that land's mountains.
        let (relief_m, least_reach) = match world.config.is_zoomed() {
            true => (
                heights.high - heights.low.min(world.config.world.sea_level_m as f32),
                LEAST_ZOOM_REACH,
            ),
            false => (heights.high - heights.low, LEAST_HEIGHT_REACH),
        };
        heights.reach = (relief_m / ALPINE_RELIEF_M).sqrt().clamp(least_reach, 1.0);
        let land = match view {
            View::Map => Land::Natural(heights, Vegetation::new(world, theme)),
            View::Terrain => Land::Height(heights),
            View::Flow => {
                let most = water.discharge_m3s.range().map_or(0.0, |(_, most)| most);
                let [least, _] =
                    on_land(&|cell| water.discharge_m3s[cell], [LEAST_FLOW_QUANTILE, 1.0]);
                Land::Flow(Scale::new(
                    FLOW,
                    [least.max(most * LEAST_LOG_SHARE), most * FLOW_TOP_SHARE],
                    Spacing::Log,
                ))
            }
            View::Wetness => {
                let range = on_land(&|cell| wetness(world, cell), WETNESS_QUANTILES);
                let range = [range[0].max(range[1] * LEAST_LOG_SHARE), range[1]];
                Land::Wetness(Scale::new(WETNESS, range, Spacing::Log))
            }
            View::Rain => {
                let [_, most] = on_land(&|cell| world.climate.rain_mm[cell], RAIN_QUANTILES);
                Land::Rain(Scale::new(RAIN, [0.0, most.max(LEAST_TOP_RAIN_MM)], Spacing::Even))
            }
            View::Temperature => {
                let [low, high] =
                    on_land(&|cell| world.climate.temperature_c[cell], TEMPERATURE_QUANTILES);
                let range_c = [low.min(COLD_C), high.max(WARM_C)];
                Land::Temperature(Scale::new(TEMPERATURE, range_c, Spacing::Even))
            }
            View::Basins => Land::Basins(Basins::find(world)),
            View::Carving => carving_scales(world),
            View::Biome => Land::Biomes,
        };
        let salt_lakes = world.lakes.iter().filter(|lake| lake.kind == LakeKind::Salt);
        let mut salt: Vec<Cell> = salt_lakes.flat_map(|lake| &lake.cells).copied().collect();
        salt.sort_unstable();
        let depths =
            Scale::new(theme.depths, [0.0, relief.deep_m.max(LEAST_TOP_DEPTH_M)], Spacing::Root);
        Self { land, depths, shallows: depths.colour_at(SHALLOWS_POSITION), salt }
    }

    /// The land's colour at each sample. It carries on a little way under the water.
    pub fn land(
        &self,
        world: &World,
        lattice: Lattice,
        window: Region,
        surface_m: &Plane<f32>,
    ) -> Plane<Rgb> {
        let cell = |sample| lattice.cell(sample);
        let height_m = |sample| {
            let nearest = || around(sample).map(|sample| surface_m[sample]).find(|m| !m.is_nan());
            Some(surface_m[sample]).filter(|m| !m.is_nan()).or_else(nearest).unwrap_or(0.0)
        };
        let graded = |scale: &Scale, layer: &Raster<f32>| {
            extend_to_shore(world, lattice, window, |sample| scale.colour(layer[cell(sample)]))
        };
        match &self.land {
            Land::Natural(heights, vegetation) => {
                vegetation.over(world, lattice, window, heights, height_m)
            }
            Land::Height(heights) => {
                Plane::from_fn(window, |sample| heights.colour(height_m(sample)))
            }
            // A block shows its largest flow, or rivers would fade as the picture shrinks.
            Land::Flow(scale) => match lattice.step {
                [1, 1] => {
                    lattice.gather(&world.water.discharge_m3s, window, |m3s| scale.colour(m3s))
                }
                _ => Plane::from_fn(window, |sample| {
                    let flows = lattice.values(&world.water.discharge_m3s, sample);
                    scale.colour(flows.fold(0.0, f32::max))
                }),
            },
            Land::Wetness(scale) => extend_to_shore(world, lattice, window, |sample| {
                scale.colour(wetness(world, cell(sample)))
            }),
            Land::Rain(scale) => graded(scale, &world.climate.rain_mm),
            Land::Temperature(scale) => graded(scale, &world.climate.temperature_c),
            Land::Basins(basins) => {
                extend_to_shore(world, lattice, window, |sample| basins.colour_at(cell(sample)))
            }
            Land::Carving { cut, silt, .. } => {
                let changes = Plane::from_fn(window.grown(1), |sample| {
                    greatest_changes(world, lattice, sample)
                });
                Plane::from_fn(window, |(x, y)| {
                    // A cut is one cell wide, and is drawn as two so that it shows.
                    let near = [(x, y), (x - 1, y), (x, y - 1), (x - 1, y - 1)];
                    match (
                        near.map(|sample| changes[sample].cut_m).into_iter().fold(0.0, f32::max),
                        changes[(x, y)].silt_m,
                    ) {
                        (cut_m, _) if cut_m > 0.0 => cut.colour(cut_m),
                        (_, silt_m) if silt_m > 0.0 => silt.colour(silt_m),
                        _ => UNTOUCHED,
                    }
                })
            }
            Land::Biomes => extend_to_shore(world, lattice, window, |sample| {
                biome_colour(world.biome[cell(sample)])
            }),
        }
    }

    /// The colour of water of this depth at a cell, whether or not there is any.
    #[inline]
    pub fn water(
        &self,
        world: &World,
        theme: &Theme,
        (cover, cell): (Cover, &dyn Fn() -> Cell),
        depth_m: f32,
    ) -> Rgb {
        match cover {
            Cover::Sea => self.depths.colour(depth_m),
            Cover::Lake => self.lake(theme, cell(), depth_m),
            Cover::RiverSide | Cover::Stream | Cover::River => {
                self.wide_river(world, cell(), depth_m)
            }
            // Rivers that are drawn between banks, and the rim of all water.
            _ => self.shallows,
        }
    }

    fn lake(&self, theme: &Theme, cell: Cell, depth_m: f32) -> Rgb {
        match &self.land {
            Land::Carving { flooded, .. } => flooded.colour(depth_m),
            _ if self.salt.binary_search(&cell).is_ok() => theme.salt_lake,
            Land::Flow(_) => LAKE_AT_NIGHT,
            _ => lake_colour(theme, depth_m),
        }
    }

    /// A wide river shows its depth, or in the view of the flow the discharge of its middle line.
    fn wide_river(&self, world: &World, cell: Cell, depth_m: f32) -> Rgb {
        let (Land::Flow(scale), water) = (&self.land, &world.water) else {
            let pool = depth_m.max(0.0) / (depth_m.max(0.0) + RIVER_HALF_DEPTH_M);
            return self.depths.colour_at(SHALLOWS_POSITION + RIVER_RAMP_SPAN * pool);
        };
        let mut way = std::iter::successors(Some(cell), |&cell| water.downstream(cell));
        let line = way.find(|&cell| water.cover[cell] != Cover::RiverSide);
        scale.colour(water.discharge_m3s[line.unwrap_or(cell)])
    }
}

/// Lakes are far shallower than the sea, and would all be its palest.
pub fn lake_colour(theme: &Theme, depth_m: f32) -> Rgb {
    theme.depths.at(LAKE_RAMP_START + LAKE_RAMP_SPAN * depth_m / (depth_m + LAKE_HALF_DEPTH_M))
}

/// The flow across each metre of hillside, divided by the slope that carries it off: the wetness
/// index of Beven and Kirkby (1979), with real runoff in place of area.
fn wetness(world: &World, cell: Cell) -> f32 {
    let (size, water) = (world.frame.size(), &world.water);
    let (x, y) = size.xy(cell);
    let [width_m, height_m] = world.frame.row_cell_size_m(y).map(|metres| metres as f32);
    let cells = Lattice::new(size, [1, 1]);
    let height_at = |sample| water.surface_m[cells.cell(sample)];
    let slope = relief::slope(height_at, (x as i32, y as i32), Point::new(width_m, height_m));
    water.discharge_m3s[cell] / (width_m * slope.length().max(LEAST_WETNESS_SLOPE))
}

/// The deepest cut and the deepest silt among a sample's cells.
#[derive(Clone, Copy, Default)]
struct Changes {
    cut_m: f32,
    silt_m: f32,
}

fn greatest_changes(world: &World, lattice: Lattice, sample: Sample) -> Changes {
    let [before, after] =
        [&world.elevation_m, &world.water.ground_m].map(|it| lattice.values(it, sample));
    before.zip(after).fold(Changes::default(), |most, (before, after)| Changes {
        cut_m: f32::max(most.cut_m, before - after),
        silt_m: f32::max(most.silt_m, after - before),
    })
}

fn carving_scales(world: &World) -> Land {
    let size = world.frame.size();
    let one_block = Lattice::new(size, [size.width(), size.height()]);
    let Changes { cut_m, silt_m } = greatest_changes(world, one_block, (0, 0));
    let deepest_lake = world.lakes.iter().map(|lake| lake.depth_m).fold(0.0, f32::max);
    let scale = |ramp, most_m| Scale::new(ramp, [0.0, most_m], Spacing::Root);
    Land::Carving {
        cut: scale(CUT, cut_m),
        silt: scale(SILT, silt_m),
        flooded: scale(FLOODED, deepest_lake),
    }
}

/// Distinct colours, for the view in which biomes are the subject.
pub fn biome_colour(biome: Biome) -> Rgb {
    Rgb::hex(match biome {
        Biome::Snow => 0xffffff,
        Biome::Rock => 0xa8a29e,
        Biome::Tundra => 0xc6c2d0,
        Biome::Taiga => 0x55907e,
        Biome::Forest => 0x76b068,
        Biome::Rainforest => 0x2c8a52,
        Biome::Grassland => 0xc6dc86,
        Biome::Savanna => 0xe2cc62,
        Biome::Shrubland => 0xcfae84,
        Biome::Desert => 0xf6e2b0,
        Biome::Marsh => 0x62b8b4,
        Biome::Oasis => 0x8ed03c,
        Biome::SaltFlat => 0xf4e4ea,
        Biome::Water | Biome::Outside => 0xdfe7ec,
    })
}

/// The colours of land samples. A sample off the land takes that of a neighbour on it, so that no
/// other colour bleeds over the shore.
fn extend_to_shore(
    world: &World,
    lattice: Lattice,
    window: Region,
    colour: impl Fn(Sample) -> Rgb + Sync,
) -> Plane<Rgb> {
    let is_land = |&sample: &Sample| world.water.cover[lattice.cell(sample)].is_land();
    Plane::from_fn(window, |sample| around(sample).find(is_land).map_or(UNTOUCHED, &colour))
}

/// A sample, then its neighbours.
#[inline]
fn around((x, y): Sample) -> impl Iterator<Item = Sample> {
    const STEPS: [Sample; 9] =
        [(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)];
    STEPS.iter().map(move |&(dx, dy)| (x + dx, y + dy))
}
