//! What covers the ground at a point: its sward, woods, rock and snow.

use glam::Vec2;
use wide::f32x8;

use super::{
    Stage,
    grain::Octaves,
    land::{Probe, cells},
    linear,
};
use crate::{
    climate::Biome,
    grid::{Point, Raster, filter::bilinear, smoothstep},
    render::colour::Rgb,
    world::World,
};

/// Biomes are blended on a grid with at most this many samples on its longer side, and with
/// samples at least this far apart.
const MOST_SAMPLES: usize = 1024;
const LEAST_SPACING_M: f64 = 12.0;
/// Woods and clearings come in patches of up to this size, or this many cells.
const PATCH_M: f32 = 150.0;
const PATCH_CELLS: f32 = 14.0;
/// Open and wooded country alternate over this many patches.
const COUNTRY_PATCHES: f32 = 5.0;
/// The slope at which rock shows, on cells of a metre and on cells of a kilometre, whose slopes are
/// means over cliffs and ledges.
const FINE_ROCK_SLOPE: f32 = 0.95;
const COARSE_ROCK_SLOPE: f32 = 0.36;
/// Cells of this size are halfway between the two.
const MIDDLING_CELL_M: f32 = 70.0;
/// Sediment of this depth hides the rock, and makes a meadow.
const DEEP_SEDIMENT_M: f32 = 4.0;
/// Level ground is a water meadow up to this height above open water, and this far from it.
const MEADOW_HEIGHT_M: f32 = 7.0;
const MEADOW_WIDTH_M: f32 = 170.0;

/// The blend of the biomes, over the whole world.
pub struct LandCover {
    /// The lanes are the sward's colour, the shares of woods, conifers, snow and rock, and the
    /// weight, which water lacks.
    blend: Raster<f32x8>,
    patches: Octaves,
    rock_slope: f32,
}

/// The cover at a point. Shares are from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub sward: Rgb,
    /// How green the sward is.
    pub lushness: f32,
    pub woods: f32,
    /// The share of the whole biome that is wooded.
    pub wooded: f32,
    /// The share of conifers among the trees.
    pub conifers: f32,
    pub rock: f32,
    pub snow: f32,
    /// From 0 for soft rock to 1 for hard.
    pub hardness: f32,
    /// Noise from about -1 to 1, for patches of colour.
    pub patchiness: f32,
}

/// The colour of a biome's open ground, and its shares of woods, conifers, snow and rock.
fn look(biome: Biome) -> f32x8 {
    let (sward, woods, conifers, snow, rock) = match biome {
        Biome::Water | Biome::Outside => return f32x8::ZERO,
        Biome::Snow => (0x8c8878, 0.0, 1.0, 1.0, 0.5),
        Biome::Rock => (0x787858, 0.1, 0.8, 0.0, 0.55),
        Biome::Tundra => (0x7c7e54, 0.06, 1.0, 0.0, 0.2),
        Biome::Taiga => (0x6c7c48, 0.72, 0.92, 0.0, 0.0),
        Biome::Forest => (0x728448, 0.64, 0.2, 0.0, 0.0),
        Biome::Rainforest => (0x628044, 0.8, 0.1, 0.0, 0.0),
        Biome::Grassland => (0x8c9652, 0.22, 0.05, 0.0, 0.0),
        Biome::Savanna => (0xac9e58, 0.15, 0.0, 0.0, 0.0),
        Biome::Shrubland => (0x9a8e66, 0.07, 0.1, 0.0, 0.08),
        Biome::Desert => (0xbc9e74, 0.0, 0.0, 0.0, 0.12),
        Biome::Marsh => (0x668644, 0.25, 0.0, 0.0, 0.0),
        Biome::Oasis => (0x76923e, 0.5, 0.0, 0.0, 0.0),
        Biome::SaltFlat => (0xd6d0c4, 0.0, 0.0, 0.0, 0.0),
    };
    let Rgb([red, green, blue]) = linear(sward);
    f32x8::from([red, green, blue, woods, conifers, snow, rock, 1.0])
}

impl LandCover {
    /// Bare land has no woods.
    pub fn new(world: &World, is_bare: bool) -> Self {
        let (cells, cell_m) = (world.frame.size(), world.frame.cell_size_m()[1]);
        let fitting = (cells.longer_side() as f64 * (cell_m / LEAST_SPACING_M).min(1.0)) as usize;
        let size = cells.with_longer_side(fitting.min(MOST_SAMPLES));
        let kept = f32x8::from([1.0, 1.0, 1.0, f32::from(!is_bare), 1.0, 1.0, 1.0, 1.0]);
        let looks = Biome::ALL.map(|biome| look(biome) * kept);
        let step = cells.width() as f32 / size.width() as f32;
        // A trace of grassland gives a colour to the ground under wide water.
        let trace = looks[Biome::Grassland as usize] * 1e-3;
        let blend = Raster::from_fn(size, |x, y| {
            let around = (0..9).map(|tap| {
                let off = Point::new((tap % 3) as f32 - 1.0, (tap / 3) as f32 - 1.0);
                let cell = cells.cell_at(cells.at_share(size.share(x, y)) + off * step);
                let weight = (2.0 - off.x.abs()) * (2.0 - off.y.abs());
                looks.get(world.biome[cell] as usize).map_or(f32x8::ZERO, |&look| look * weight)
            });
            around.fold(trace, |sum, look| sum + look)
        });
        let cell_m = cell_m as f32;
        let coarseness = cell_m / (cell_m + MIDDLING_CELL_M);
        Self {
            blend,
            patches: Octaves {
                longest_m: PATCH_M.max(PATCH_CELLS * cell_m),
                count: 5,
                persistence: 0.62,
            },
            rock_slope: FINE_ROCK_SLOPE + (COARSE_ROCK_SLOPE - FINE_ROCK_SLOPE) * coarseness,
        }
    }
}

impl Stage<'_> {
    /// The cover at a point, as a pixel of this size sees it. `fray` is fine noise, which makes
    /// edges ragged.
    #[inline]
    pub(super) fn site(&self, at_m: Vec2, probe: &Probe, pixel_m: f32, fray: f32) -> Site {
        let (cover, land) = (&self.cover, &self.land);
        let [clearings, patchiness, east, south] = self.grain.fractal(at_m, cover.patches, pixel_m);
        let (size, share) = (cover.blend.size(), at_m / land.extent_m);
        let at = size.at_share(Point::new(share.x, share.y)) + Point::new(east - 0.5, south - 0.5);
        let blend = bilinear(at, [size.width(), size.height()], |x, y| cover.blend[(x, y)]);
        let [red, green, blue, wooded, conifers, snow, rock, _] =
            (blend * (1.0 / blend.to_array()[7])).to_array();

        let (hardness, sediment) = self.world.geology.as_ref().map_or((0.6, 0.0), |geology| {
            let at = cells(self.world, at_m);
            let known = |value: f32| if value.is_nan() { 0.0 } else { value };
            let sediment_m = known(geology.sediment_m.sample(at));
            (known(geology.hardness.sample(at)), smoothstep(0.0, DEEP_SEDIMENT_M, sediment_m))
        });
        let slope = probe.ground_slope.length() / land.exaggeration;
        let hollow = probe.hollow.clamp(-0.6, 0.6);
        let steepness = slope / cover.rock_slope;
        let exposure = steepness + 0.6 * rock + 0.25 * (hardness - 0.6) - 0.3 * sediment;
        let rock = smoothstep(0.88, 1.12, exposure - 0.25 * hollow + 0.12 * east + 0.2 * fray);
        let snow = snow + snow.min(0.3) * (hollow + 0.4 * south + 0.7 * fray);
        let snow = smoothstep(0.35, 0.6, snow) * smoothstep(1.5, 1.05, steepness + 0.2 * fray);

        let meadow = smoothstep(MEADOW_HEIGHT_M, 0.0, -probe.depth_z() / land.exaggeration)
            * smoothstep(MEADOW_WIDTH_M, 0.0, probe.shore_m);
        let level = smoothstep(0.28, 0.04, steepness);
        let [country, ..] =
            self.grain.at(at_m / (COUNTRY_PATCHES * cover.patches.longest_m)).to_array();
        let open =
            0.28 * meadow + level * (0.11 + 0.12 * sediment) + wooded.min(0.3) * 0.75 * country;
        let vigour = wooded + wooded.min(0.3) * (0.65 * clearings + hollow + 0.2 * fray) - open;
        // A pixel that holds many trees shows their share, and a finer one shows their edge.
        let edge = 0.05 + 0.3 * smoothstep(1.5, 13.0, pixel_m.sqrt());
        let woods = smoothstep(0.45 - edge, 0.45 + edge, vigour) * (1.0 - rock) * (1.0 - snow);

        let lushness = smoothstep(0.8, 1.4, green / red);
        let moisture = (0.5 * hollow + 0.3 * meadow + 0.2 * sediment - 0.25 * patchiness) * 0.36;
        let tint = Rgb([1.0 - moisture, 1.0 - 0.3 * moisture, 1.0 - 0.7 * moisture]);
        let sward = Rgb([red, green, blue]).multiply(Rgb([1.0; 3]).towards(tint, 0.4 + lushness));
        let conifers = (conifers + conifers.min(0.4) * (south - hollow)).clamp(0.0, 1.0);
        Site { sward, lushness, woods, wooded, conifers, rock, snow, hardness, patchiness }
    }
}
