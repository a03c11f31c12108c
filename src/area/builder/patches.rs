//! Evens out the ground from plot to plot, so that terrain comes in patches.

use crate::{
    area::coarse::{CoarseGrid, Plot},
    climate::Biome,
    grid::Raster,
};

/// A plot takes the commonest biome, and the mean slope, of the land within this many steps.
const REACH: usize = 2;
/// The second round removes the specks that the first leaves where three biomes meet.
const ROUNDS: usize = 2;

/// What covers the land around a plot, and how steep it is.
#[derive(Clone, Copy, Default)]
pub struct Patch {
    pub biome: Biome,
    pub slope: f32,
}

pub fn patches(grid: &CoarseGrid) -> Raster<Patch> {
    let mut patches = grid.ground.map(|ground| Patch { biome: ground.biome, slope: ground.slope });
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
