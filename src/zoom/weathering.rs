//! The relief within a hillside: hummocks in the soil, and ledges of bare rock.

use std::f32::consts::TAU;

use super::level::Tile;
use crate::grid::{Point, Raster, smoothstep};

/// The lengths of a level's hummocks and outcrops, in its cells.
const HUMMOCK_CELLS: f64 = 2.7;
const OUTCROP_CELLS: f64 = 11.0;
/// Hummocks are these shares of a cell high: on any slope, for each unit of slope, and on bare rock.
const SOIL_ROUGHNESS: f32 = 0.014;
const SLOPE_ROUGHNESS: f32 = 0.1;
const ROCK_ROUGHNESS: f32 = 0.3;
/// Ground that is more level than this has been smoothed by floods.
const SILTED_SLOPE: f32 = 0.02;
/// Rock starts to show at the first slope, and is bare from the second on. Chance and hardness each
/// count as up to so much more slope, and no cliff counts as steeper than the last.
const BARE_SLOPES: [f32; 2] = [0.9, 1.35];
const OUTCROP_SLOPE: f32 = 0.55;
const HARDNESS_SLOPE: f32 = 0.4;
const CLIFF_SLOPE: f32 = 0.9;
/// A level shows the beds that are this many cells thick. A ledge loses this share of its slope.
const BED_CELLS: f32 = 6.0;
const LEDGE_SHARE: f32 = 0.6;

/// Adds the hummocks and ledges of one level.
pub(super) fn weather(height_m: &mut Raster<f32>, tile: &Tile, hardness: &Raster<f32>) {
    let hummocks = tile.noise("hummocks", HUMMOCK_CELLS);
    let outcrops = tile.noise("outcrops", OUTCROP_CELLS);
    let (slope, bed_m) = (tile.slopes(height_m), BED_CELLS * tile.side_m);
    height_m.update(|x, y, m| {
        let slope = slope[(x, y)].min(CLIFF_SLOPE);
        let chance = OUTCROP_SLOPE * outcrops[(x, y)] + HARDNESS_SLOPE * (hardness[(x, y)] - 0.5);
        let bare = smoothstep(BARE_SLOPES[0], BARE_SLOPES[1], slope + chance);
        let soil = SOIL_ROUGHNESS * (slope / SILTED_SLOPE).min(1.0) + SLOPE_ROUGHNESS * slope;
        *m += tile.side_m * hummocks[(x, y)] * (soil + ROCK_ROUGHNESS * bare);
        if bare > 0.0 {
            *m += bare * LEDGE_SHARE * bed_m / TAU * Point::heading((*m / bed_m).fract()).y;
        }
    });
}
