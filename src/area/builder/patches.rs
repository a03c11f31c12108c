//! Evens out the ground from plot to plot, so that terrain comes in patches.

use crate::{
    area::coarse::{CoarseGrid, Plot, layout::middle},
    climate::Biome,
    grid::{Cell, Raster, noise::ValueNoise},
    seed::Seed,
};

/// A plot takes the commonest biome, and the mean slope, of the land within this many steps.
const REACH: usize = 2;
/// The second round removes the specks that the first leaves where three biomes meet.
const ROUNDS: usize = 2;
/// Plots up to this size show clearings and copses, which are about this many plots across, and lie
/// where noise from 0 to 1 is above this level.
const LARGEST_CLEARED_M: f32 = 100.0;
const CLEARING_PLOTS: f64 = 9.0;
const CLEARING_LEVEL: f32 = 0.7;

/// What covers the land around a plot, and how steep it is.
#[derive(Clone, Copy, Default)]
pub struct Patch {
    pub biome: Biome,
    pub slope: f32,
}

pub fn patches(grid: &CoarseGrid) -> Raster<Patch> {
    let mut patches = Raster::from_fn(grid.size, |x, y| {
        let plot = grid.size.cell(x, y);
        Patch { biome: with_clearings(grid, plot), slope: grid.ground[plot].slope }
    });
    for _ in 0..ROUNDS {
        patches = Raster::from_fn(grid.size, |x, y| {
            let (plot, mut votes) = (grid.size.cell(x, y), [0; Biome::ALL.len()]);
            let (mut slope, mut land) = (0.0, 0.0_f32);
            for near in grid.layout.around(plot, REACH).filter(|&it| grid.plots[it] == Plot::Dry) {
                let Patch { biome, slope: own } = patches[near];
                if biome != Biome::Water {
                    votes[biome as usize] += 1;
                }
                (slope, land) = (slope + own, land + 1.0);
            }
            let own = patches[plot].biome;
            let voted = Biome::ALL.into_iter().filter(|&it| votes[it as usize] > 0);
            let biome = voted.max_by_key(|&it| (votes[it as usize], it == own)).unwrap_or(own);
            Patch { biome, slope: slope / land.max(1.0) }
        });
    }
    patches
}

/// The climate knows nothing of fire, grazing and soil, which break up any forest or grassland.
fn with_clearings(grid: &CoarseGrid, plot: Cell) -> Biome {
    let noise = ValueNoise(Seed(grid.world.config.world.seed).derive("clearings"));
    let [x, y] = middle(grid.layout.spot(plot)).map(|at| at / CLEARING_PLOTS);
    // Turning by the angle of a 3-4-5 triangle hides the lattice.
    let level = noise.at([0.8 * x - 0.6 * y, 0.6 * x + 0.8 * y]);
    match grid.ground[plot].biome {
        biome if grid.layout.room_m > LARGEST_CLEARED_M || level <= CLEARING_LEVEL => biome,
        Biome::Forest => Biome::Grassland,
        Biome::Grassland => Biome::Forest,
        Biome::Savanna => Biome::Shrubland,
        biome => biome,
    }
}
