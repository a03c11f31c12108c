//! A world whose one river is given by formulas, for checking what reads a wide river's layers.
//!
//! The river runs east along the middle of row [`ROW`], over pools and riffles and one waterfall.
#![allow(dead_code, reason = "each test crate uses its own part")]

use std::sync::LazyLock;

use thalweg::{
    climate::Biome,
    grid::{Direction, Frame, Raster, Size},
    hydro::{Cover, Current, Inflow, RiverNetwork, Water},
    terrain::Geology,
    world::{Config, Gazetteer, Source, World},
};

pub const SIZE: [usize; 2] = [257, 65];
pub const CELL_M: f32 = 2.0;
pub const ROW: usize = 32;
/// The water reaches this many cells from the middle of that row.
pub const HALF_WIDTH: f32 = 10.5;
pub const DISCHARGE_M3S: f32 = 49.0;
/// The last column above the waterfall, and its height.
pub const LIP: usize = 159;
pub const FALL_M: f32 = 6.0;

pub fn level_m(x: usize) -> f32 {
    100.0 - 0.0005 * x as f32 - if x > LIP { FALL_M } else { 0.0 }
}

/// The depth of a bed that is a parabola. It is negative on the banks.
pub fn depth_m(x: usize, y: usize) -> f32 {
    let off = y.abs_diff(ROW) as f32 / HALF_WIDTH;
    let deepest_m = 2.0 + 0.8 * (x as f32 / 12.0).sin();
    if off < 1.0 { deepest_m * (1.0 - off * off) } else { 4.0 * (1.0 - off) }
}

/// The eastward current, by Manning's formula.
pub fn speed_ms(x: usize, y: usize) -> f32 {
    let conveyance = (0..SIZE[1]).map(|y| depth_m(x, y).max(0.0).powf(5.0 / 3.0) * CELL_M);
    DISCHARGE_M3S * depth_m(x, y).max(0.0).powf(2.0 / 3.0) / conveyance.sum::<f32>()
}

pub static CANAL: LazyLock<World> = LazyLock::new(|| {
    let size = Size::new(SIZE[0], SIZE[1]).unwrap();
    let frame = Frame::fictional(size, [CELL_M.into(); 2]);
    let ground_m = Raster::from_fn(size, |x, y| level_m(x) - depth_m(x, y));
    let surface_m = Raster::from_fn(size, |x, y| level_m(x).max(ground_m[(x, y)]));
    let water = Water {
        runoff_mm: Raster::filled(size, 0.0),
        discharge_m3s: Raster::from_fn(size, |_, y| if y == ROW { DISCHARGE_M3S } else { 0.0 }),
        receiver: Raster::from_fn(size, |x, y| match y {
            ..ROW => Some(Direction::South),
            ROW => (x + 1 < size.width()).then_some(Direction::East),
            _ => Some(Direction::North),
        }),
        cover: Raster::from_fn(size, |x, y| match y {
            ROW => Cover::River,
            _ if depth_m(x, y) > 0.0 => Cover::RiverSide,
            _ => Cover::Land,
        }),
        inflows: vec![Inflow { cell: size.cell(0, ROW), discharge_m3s: DISCHARGE_M3S }],
        ground_m,
        surface_m,
    };
    let mut config = Config::default();
    config.heightmap.file = Some("canal.tif".into());
    let source = Source::Heightmap(frame.clone(), water.surface_m.clone());
    World {
        lakes: Vec::new(),
        rivers: RiverNetwork::trace(&frame, &water, &[], None),
        biome: water.cover.map(|it| if it == Cover::Land { Biome::Forest } else { Biome::Water }),
        names: Gazetteer::default(),
        current: Some(Current {
            east_ms: Raster::from_fn(size, speed_ms),
            north_ms: Raster::filled(size, 0.0),
        }),
        geology: Some(Geology {
            hardness: Raster::from_fn(size, |x, _| x as f32 / 256.0),
            sediment_m: Raster::from_fn(size, |_, y| y as f32),
            eroded_m: Raster::filled(size, 300.0),
        }),
        water,
        ..World::build(config, source, &mut |_| {}).unwrap()
    }
});
