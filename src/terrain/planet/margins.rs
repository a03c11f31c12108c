//! The landforms that plates make where they meet, and the chains of mountains within them.

use super::{
    globe::{Globe, moved, random_position, tangent},
    plates::{Contact, Plates, least},
};
use crate::{
    grid::{Raster, Vector, noise::Spectrum, smoothstep},
    seed::Seed,
    terrain::{
        Character, PlacedRange,
        curves::{Linear, Ramp},
    },
};

/// The crust on each side of a boundary is judged this far from it.
const FLANK: f32 = 0.05;
/// By their convergence, how far plates collide or part. Between the two they only slide.
const COLLIDING: Ramp = Ramp(0.1, 0.85);
const PARTING: Ramp = Ramp(-0.05, -0.45);
/// By the amount of mountains, what is added to the convergence at a coast and within a continent.
/// Oceans are taken to part by this much more, which keeps room for their ridges.
const COASTAL_BIAS: Linear = Linear(-0.15, 1.4);
const INLAND_BIAS: Linear = Linear(-0.2, 1.4);
const OCEAN_BIAS: f32 = -0.1;
/// Noise that makes a belt wider here and narrower there, and that bends each of its ranges.
const WIDTH_NOISE: Spectrum = Spectrum::new(3.2, 2, 0.5);
const SWAY_NOISE: Spectrum = Spectrum::new(7.0, 2, 0.5);
const SWAY: f32 = 0.022;

/// One strip along a boundary. By the belt's width from 0 to 1: how far into the overriding plate it
/// lies, its half width, and its strength.
struct Strip(Linear, Linear, Linear);

const TRENCH: Strip = Strip(Linear(-0.012, 0.0), Linear(0.022, 0.0), Linear(1.0, 0.0));
const ARC: Strip = Strip(Linear(0.03, 0.01), Linear(0.022, 0.022), Linear(0.8, 0.2));
const CORDILLERA: [Strip; 2] = [
    Strip(Linear(0.04, 0.0), Linear(0.04, 0.0), Linear(0.7, 0.15)),
    Strip(Linear(0.05, 0.11), Linear(0.03, 0.02), Linear(0.2, 0.6)),
];
const ALTIPLANO: Strip = Strip(Linear(0.05, 0.06), Linear(0.05, 0.09), Linear(0.15, 0.5));
const COLLISION: [Strip; 3] = [
    Strip(Linear(0.0, -0.02), Linear(0.048, 0.0), Linear(0.9, 0.1)),
    Strip(Linear(0.02, 0.08), Linear(0.03, 0.01), Linear(0.3, 0.4)),
    Strip(Linear(0.04, 0.17), Linear(0.03, 0.015), Linear(0.15, 0.65)),
];
const TIBET: Strip = Strip(Linear(0.02, 0.08), Linear(0.06, 0.12), Linear(0.25, 0.75));
const RIFT: Strip = Strip(Linear(0.0, 0.0), Linear(0.016, 0.008), Linear(0.9, 0.1));
const RIFT_DOME: Strip = Strip(Linear(0.0, 0.0), Linear(0.07, 0.1), Linear(0.15, 0.25));
/// Near a trench or a collision, the coast keeps to the plate's edge.
const ACTIVE: Strip = Strip(Linear(0.02, 0.0), Linear(0.17, 0.0), Linear(1.0, 0.0));

/// A chain is drawn in steps of this length, and turns by up to so much in each.
const STEP: f32 = 0.008;
const TURN: f32 = 0.11;
/// By a random number, the length and half width of a range within a plate. By the amounts of hills
/// and of mountains, how many there are that are worn down, and that still rise.
const RANGE_LENGTH: Linear = Linear(0.2, 0.35);
const RANGE_HALF_WIDTH: Linear = Linear(0.03, 0.03);
const OLD_RANGES: Linear = Linear(5.0, 22.0);
const YOUNG_RANGES: Linear = Linear(0.0, 9.0);
/// Such a range swells and narrows by about this share.
const SWELLING: f32 = 0.6;
const YOUNG_STRENGTH: f32 = 0.55;
/// By the amount of volcanoes, the hot spots. Each leaves a trail of islands and seamounts.
const HOT_SPOTS: Linear = Linear(7.0, 25.0);
const TRAIL_LENGTH: Linear = Linear(0.1, 0.35);
const SEAMOUNT_RADIUS: Linear = Linear(0.014, 0.014);
/// A placed range is this wide by default.
const PLACED_WIDTH: f32 = 0.1;

/// Where each landform is, from 0 to about 1.
pub(super) struct Landforms {
    pub ranges: Raster<f32>,
    pub old_ranges: Raster<f32>,
    pub plateaus: Raster<f32>,
    pub rifts: Raster<f32>,
    /// Island arcs, and the trails of hot spots.
    pub islands: Raster<f32>,
    pub trenches: Raster<f32>,
    /// Where a coast is held by a plate's edge, and has no shelf.
    pub active: Raster<f32>,
    pub is_ridge: Raster<bool>,
}

impl Landforms {
    pub fn none(globe: &Globe) -> Self {
        let [ranges, old_ranges, plateaus, rifts, islands, trenches, active] =
            std::array::from_fn(|_| Raster::filled(globe.size, 0.0));
        let is_ridge = Raster::filled(globe.size, false);
        Self { ranges, old_ranges, plateaus, rifts, islands, trenches, active, is_ridge }
    }

    pub fn add_margins(
        &mut self,
        globe: &Globe,
        plates: &Plates,
        character: &Character,
        seed: Seed,
    ) {
        let widths = WIDTH_NOISE.solid(seed.derive("belt widths"));
        let is_continental = |at| plates.is_continental[globe.size.cell_at(globe.point(at))];
        for &Contact { at, across, convergence, seed } in &plates.boundaries {
            let [ahead, behind] = [FLANK, -FLANK].map(|by| is_continental(moved(at, across, by)));
            let across = across * if behind && !ahead { -1.0 } else { 1.0 };
            let convergence = convergence
                + match (ahead, behind) {
                    (true, true) => INLAND_BIAS.at(character.mountains as f32),
                    (false, false) => OCEAN_BIAS,
                    _ => COASTAL_BIAS.at(character.mountains as f32),
                };
            let (colliding, parting) = (COLLIDING.at(convergence), PARTING.at(convergence));
            let width = smoothstep(-0.45, 0.6, widths.at(at) + character.plateaus as f32 - 0.3);
            let lay = |field: &mut Raster<f32>, strips: &[Strip], strength: f32| {
                for (n, Strip(inward, half_width, share)) in
                    (0..).zip(strips).filter(|_| strength > 0.0)
                {
                    let inward = inward.at(width) + SWAY * SWAY_NOISE.solid(seed.nth(n)).at(at);
                    let strength = strength * share.at(width);
                    globe.stamp(field, moved(at, across, inward), half_width.at(width), strength);
                }
            };
            match (ahead, behind) {
                (true, true) => {
                    lay(&mut self.ranges, &COLLISION, colliding);
                    lay(&mut self.plateaus, &[TIBET], colliding);
                    lay(&mut self.rifts, &[RIFT], parting);
                    lay(&mut self.plateaus, &[RIFT_DOME], parting);
                }
                (false, false) => {
                    lay(&mut self.trenches, &[TRENCH], colliding);
                    lay(&mut self.islands, &[ARC], colliding.sqrt());
                }
                _ => {
                    lay(&mut self.trenches, &[TRENCH], colliding);
                    lay(&mut self.ranges, &CORDILLERA, colliding);
                    lay(&mut self.plateaus, &[ALTIPLANO], colliding);
                    lay(&mut self.active, &[ACTIVE], colliding.sqrt());
                }
            }
            self.is_ridge[globe.size.cell_at(globe.point(at))] =
                !ahead && !behind && convergence < COLLIDING.0;
        }
    }

    /// Adds ranges within the continents, each along the nearest coast.
    pub fn add_inner_ranges(
        &mut self,
        globe: &Globe,
        inland: &Raster<f32>,
        character: &Character,
        seed: Seed,
    ) {
        let inland = |at| inland.sample(globe.point(at));
        let old = OLD_RANGES.at(character.hills as f32) as u64;
        for range in 0..old + YOUNG_RANGES.at(character.mountains as f32) as u64 {
            let seed = seed.derive("inner ranges").nth(range);
            let mut sites = (0..64).map(|n| random_position(seed.derive("site").nth(n)));
            let Some(middle) = sites.find(|&at| inland(at) > RANGE_HALF_WIDTH.0) else { continue };
            let length = RANGE_LENGTH.at(seed.nth(0).unit());
            let ways = (0..4).map(|n| tangent(middle, random_position(seed.derive("way").nth(n))));
            let ends = |way| {
                -inland(moved(middle, way, length / 2.0)).min(inland(moved(
                    middle,
                    way,
                    -length / 2.0,
                )))
            };
            let way = least(ways, &ends).unwrap_or_default();
            let (field, strength) = match range < old {
                true => (&mut self.old_ranges, 1.0),
                false => (&mut self.ranges, YOUNG_STRENGTH),
            };
            for (along, at) in chain(moved(middle, way, -length / 2.0), way, length, seed) {
                let taper =
                    (4.0 * along * (1.0 - along)).sqrt() * smoothstep(-0.06, 0.02, inland(at));
                let swell = 1.0 + SWELLING * SWAY_NOISE.solid(seed).at(at);
                let half_width = RANGE_HALF_WIDTH.at(seed.nth(1).unit()) * swell;
                globe.stamp(field, at, half_width, strength * taper * swell.min(1.0));
            }
        }
    }

    pub fn add_hot_spots(&mut self, globe: &Globe, character: &Character, seed: Seed) {
        for spot in 0..HOT_SPOTS.at(character.volcanoes as f32) as u64 {
            let seed = seed.derive("hot spots").nth(spot);
            let start = random_position(seed);
            let way = tangent(start, random_position(seed.derive("way")));
            let trail = chain(start, way, TRAIL_LENGTH.at(seed.nth(2).unit()), seed).step_by(3);
            for (n, (age, at)) in (3..).zip(trail) {
                let (size, at) =
                    (seed.nth(n).unit(), moved(at, random_position(seed.nth(n)), STEP));
                globe.stamp(
                    &mut self.islands,
                    at,
                    SEAMOUNT_RADIUS.at(size),
                    (1.0 - 0.6 * age) * (0.6 + 0.5 * size),
                );
            }
        }
    }
}

/// Where one of the author's ranges is, from 0 to 1. It takes the shortest way from point to point.
pub(super) fn placed_range(globe: &Globe, range: &PlacedRange, radius_km: f32) -> Raster<f32> {
    let mut field = Raster::filled(globe.size, 0.0);
    let half_width = range.width_km.map_or(PLACED_WIDTH, |km| km as f32 / radius_km) / 2.0;
    let half_width = half_width.clamp(2.0 * globe.cell(), 1.0);
    let position = |[x, y]: [f64; 2]| Vector::from_degrees([360.0 * x - 180.0, 90.0 - 180.0 * y]);
    for ends in range.path.windows(2) {
        let (mut at, end, step) = (position(ends[0]), position(ends[1]), half_width / 4.0);
        for _ in 0..=(at.angle_to(end) / step) as usize {
            globe.stamp(&mut field, at, half_width, 1.0);
            at = moved(at, tangent(at, end), step);
        }
    }
    field
}

/// The points of a gently winding line, each with the share of its length at which it lies.
fn chain(
    mut at: Vector,
    mut way: Vector,
    length: f32,
    seed: Seed,
) -> impl Iterator<Item = (f32, Vector)> {
    let (steps, bends) = ((length / STEP) as usize, WIDTH_NOISE.solid(seed.derive("bends")));
    (0..steps).map(move |step| {
        way = tangent(at, way + at.cross(way) * (TURN * bends.at(at)));
        at = moved(at, way, STEP);
        ((step as f32 + 0.5) / steps as f32, at)
    })
}
