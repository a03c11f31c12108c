//! The wash that biomes lay over the colour of height.
//!
//! A forest thins into grass over many cells, but snow and the green along a desert river end
//! sharply. So there are two blends, a fine and a broad, and each biome takes the one that suits it.

use wide::f32x8;

use super::{
    lattice::{Lattice, Plane, Sample},
    theme::Theme,
};
use crate::{
    climate::Biome,
    grid::Region,
    render::{colour::Rgb, drawing::Ink},
    world::World,
};

/// The broad blend is taken on a lattice with this many samples on its longer side.
const BROAD_SIDE: usize = 128;

/// Washes that can be averaged. The lanes are the colour times the opacity, the opacity, the share
/// that ends sharply, and the weight, which water and no-data lack.
type Mixture = f32x8;

pub struct Vegetation {
    by_code: Vec<Mixture>,
    softness: f32,
    broad: Lattice,
    broad_blend: Plane<Mixture>,
}

impl Vegetation {
    pub fn new(world: &World, theme: &Theme) -> Self {
        let mut by_code = vec![Mixture::ZERO; 256];
        for biome in Biome::ALL.into_iter().filter(|&biome| biome != Biome::Water) {
            let Ink { colour, opacity } = (theme.biome)(biome);
            let (Rgb([r, g, b]), sharp) = (colour * opacity, f32::from(ends_sharply(biome)));
            by_code[biome as usize] = Mixture::from_array([r, g, b, opacity, sharp, 1.0, 0.0, 0.0]);
        }
        let broad = Lattice::with_longer_side(world.frame.size(), BROAD_SIDE);
        let gradual = Plane::from_fn(broad.whole().grown(3), |sample| {
            match world.biome[broad.cell(sample)] {
                biome if ends_sharply(biome) => Mixture::ZERO,
                biome => by_code[biome as usize],
            }
        });
        Self {
            by_code,
            softness: theme.softness,
            broad,
            broad_blend: gradual.blurred().blurred().blurred(),
        }
    }

    /// Lays the wash over the colour of each sample.
    pub fn over(
        &self,
        world: &World,
        lattice: Lattice,
        window: Region,
        ground: impl Fn(Sample) -> Rgb + Sync,
    ) -> Plane<Rgb> {
        let mixture_at = |sample| self.by_code[world.biome[lattice.cell(sample)] as usize];
        let fine_blend = Plane::from_fn(window.grown(2), mixture_at).blurred().blurred();
        Plane::from_fn(window, |sample| {
            let Some(fine) = mean(fine_blend[sample]) else { return ground(sample) };
            let broad =
                mean(self.broad_blend.interpolate(self.broad.position(lattice.centre(sample))));
            let [_, _, _, _, sharp, ..] = fine.to_array();
            let mixture = fine + (broad.unwrap_or(fine) - fine) * (self.softness * (1.0 - sharp));
            let [r, g, b, opacity, ..] = mixture.to_array();
            ground(sample) * (1.0 - opacity) + Rgb([r, g, b])
        })
    }
}

#[inline]
fn mean(sum: Mixture) -> Option<Mixture> {
    let [.., weight, _, _] = sum.to_array();
    (weight > 1e-6).then(|| sum * (1.0 / weight))
}

fn ends_sharply(biome: Biome) -> bool {
    use Biome::*;
    matches!(biome, Snow | Rock | Tundra | Marsh | Oasis | SaltFlat)
}
