//! The wash that biomes lay over the colour of height.
//!
//! A forest thins into grass over many cells, but snow and the green along a desert river end
//! sharply. So there are two blends, a fine and a broad, and each biome takes the one that suits it.
//! Each climate has its own colour on the plains, and they draw together toward the colour of
//! height in the mountains.

use wide::f32x8;

use super::{
    lattice::{Lattice, Plane, Sample},
    scale::Scale,
    theme::Theme,
};
use crate::{
    climate::Biome,
    grid::{Region, smoothstep},
    render::{colour::Rgb, drawing::Ink},
    world::World,
};

/// The broad blend is taken on a lattice with this many samples on its longer side.
const BROAD_SIDE: usize = 128;
/// A planet's belts are narrow beside its width, and would blur into one another.
const PLANET_BROAD_SIDE: usize = 400;
/// A wash fades between these places on the ramp of heights.
const HIGHLANDS: [f32; 2] = [0.35, 0.8];

/// Washes that can be averaged. The lanes are the colour times the opacity, the opacity, the share
/// that ends sharply, the weight, which water and no-data lack, and the share that height fades.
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
            let is_bare = matches!(biome, Biome::Snow | Biome::Rock | Biome::SaltFlat);
            let fades = if is_bare { 0.0 } else { theme.highland_fade };
            by_code[biome as usize] =
                Mixture::from_array([r, g, b, opacity, sharp, 1.0, fades, 0.0]);
        }
        let size = world.frame.size();
        let broad = Lattice::with_longer_side(
            size,
            if size.wraps() { PLANET_BROAD_SIDE } else { BROAD_SIDE },
        );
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
        heights: &Scale,
        height_m: impl Fn(Sample) -> f32 + Sync,
    ) -> Plane<Rgb> {
        let mixtures =
            lattice.gather(&world.biome, window.grown(2), |it| self.by_code[it as usize]);
        let fine_blend = mixtures.blurred().blurred();
        let broad_blend = self.broad.enlarged(&self.broad_blend, lattice, window);
        Plane::from_rows(window, &|y, row| {
            let blends = fine_blend.row(y).iter().zip(broad_blend.row(y));
            for ((out, (&fine, &broad)), x) in row.iter_mut().zip(blends).zip(window.columns()) {
                let position = heights.position(height_m((x, y)));
                *out = heights.colour_at(position);
                let Some(fine) = mean(fine) else { continue };
                let broad = mean(broad).unwrap_or(fine);
                let [_, _, _, _, sharp, ..] = fine.to_array();
                let mixture = fine + (broad - fine) * (self.softness * (1.0 - sharp));
                let [r, g, b, opacity, _, _, fades, _] = mixture.to_array();
                let highland = smoothstep(HIGHLANDS[0], HIGHLANDS[1], position * heights.reach);
                let kept = 1.0 - fades * highland;
                *out = *out * (1.0 - opacity * kept) + Rgb([r, g, b]) * kept;
            }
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
