//! Mountain ranges: belts of uplift with several crests, between foothills.
//!
//! Lengths are in map sides, and angles in turns.

use super::{PlanGrid, share_of};
use crate::{
    grid::{Point, Raster, noise::Spectrum},
    seed::Seed,
    terrain::{
        PlacedRange, Shape,
        curves::{Linear, Ramp},
    },
};

/// A placed range is this wide by default, and lifted more than any other so that it has the peak.
const PLACED_WIDTH: f32 = 0.125;
const PLACED_STRENGTH: f32 = 1.15;
/// How far noise moves a range from its spine. A placed one must stay where it was put.
const PLACED_WARP: f32 = 0.008;
const RANDOM_WARP: f32 = 0.035;
const WARP_NOISE: Spectrum = Spectrum::new(5.0, 2, 0.5);

/// The sizes of random ranges suit a map of this side. On a small one they keep this half width, up
/// to a share of the side.
const REFERENCE_SIDE_KM: f32 = 400.0;
const LEAST_HALF_WIDTH_KM: f32 = 7.0;
const GREATEST_HALF_WIDTH: f32 = 0.6;

/// A random range takes the best of this many sites: far from other ranges and well inland. More
/// distance or `land` than this is no better, or every range would seek the same few places.
const SITES: u64 = 10;
const ENOUGH_ROOM: f32 = 0.3;
const ENOUGH_LAND: f32 = 0.25;
/// Where `land` counts in full, distance counts this much, so that ranges still spread.
const ROOM_WEIGHT: f32 = 2.0;
/// By a random number, the size and uplift of every range after the first, which stays the greatest.
const LESSER_SIZE: Linear = Linear(0.55, 0.35);
/// An arc bends by up to this share of the spread of bearings, and has this many straight pieces.
const BEND_SHARE: f32 = 1.1;
const ARC_PIECES: u32 = 8;

/// By the share of its length from the nearer end, how a range narrows and sinks toward that end.
const END: Ramp = Ramp(0.0, 0.3);
const TAPER: Linear = Linear(0.55, 0.45);
/// By distance from the spine in half widths, the high core and the foothills, and their weights.
const CORE: Ramp = Ramp(1.3, 0.15);
const FOOTHILLS: Ramp = Ramp(2.4, 0.6);
const CORE_WEIGHT: f32 = 0.85;
const FOOTHILL_WEIGHT: f32 = 0.15;
/// Folds make crests this far apart. Noise shifts them by up to this many spacings, so they braid.
const CREST_SPACING: f32 = 0.05;
const LEAST_CREST_SPACING_KM: f32 = 11.0;
const CREST_SHIFT: f32 = 0.9;
const CREST_NOISE: Spectrum = Spectrum::new(6.0, 2, 0.5);
/// From -1 in a trough to 1 on a crest, the share of the uplift. Foothills are mostly folds.
const CORE_FOLDS: Linear = Linear(0.72, 0.28);
const FOOTHILL_FOLDS: Linear = Linear(0.6, 0.4);
/// By this noise, the factor on the uplift that breaks a range into massifs and passes.
const MASSIF_NOISE: Spectrum = Spectrum::new(8.0, 2, 0.5);
const MASSIFS: Linear = Linear(0.9, 0.35);

/// The mean bearing of ranges and folds from east, and its spread. They run along a coast, and
/// between basins they are nearly parallel.
pub(super) fn strike(shape: Shape, seed: Seed) -> (f32, f32) {
    match shape {
        Shape::SouthCoast => (0.0, 0.06),
        Shape::Basins => (0.27, 0.04),
        Shape::WestCoast => (0.27, 0.2),
        _ => (seed.derive("strike").unit(), 0.12),
    }
}

struct Range {
    spine: Vec<Point>,
    half_width: f32,
    strength: f32,
}

pub(super) struct Ranges {
    ranges: Vec<Range>,
    seed: Seed,
    warp: f32,
}

impl Ranges {
    pub fn placed(grid: PlanGrid, placed: &[PlacedRange], seed: Seed) -> Self {
        let range = |range: &PlacedRange| Range {
            spine: range.path.iter().map(|at| grid.position(share_of(at))).collect(),
            half_width: range.width_km.map_or(PLACED_WIDTH, |km| km as f32 / grid.side_km) / 2.0,
            strength: PLACED_STRENGTH,
        };
        let ranges = placed.iter().map(range).collect();
        Self { ranges, seed: seed.derive("placed ranges"), warp: PLACED_WARP }
    }

    /// Arcs across the land that mostly share one strike, as those of one collision do.
    pub fn random(
        grid: PlanGrid,
        shape: Shape,
        land: &Raster<f32>,
        amount: f32,
        plan_seed: Seed,
    ) -> Self {
        let seed = plan_seed.derive("ranges");
        // At an amount of 1: how many, and the length and half width of the first.
        let (count, length, half_width): (f32, f32, f32) = match shape {
            Shape::Continent => (7.0, 0.7, 0.085),
            Shape::Island => (4.0, 0.35, 0.14),
            Shape::Archipelago => (16.0, 0.45, 0.055),
            Shape::SouthCoast => (6.0, 0.9, 0.1),
            Shape::WestCoast => (10.0, 0.9, 0.15),
            Shape::Inland => (12.0, 0.9, 0.2),
            Shape::Basins => (22.0, 0.55, 0.05),
        };
        let (strike, spread) = strike(shape, plan_seed);
        // Real ranges have a least width, and a wide map has more of them rather than wider ones.
        let shrink = libm::powf(REFERENCE_SIDE_KM / grid.side_km, 0.25).min(1.0);
        let least_half_width = (LEAST_HALF_WIDTH_KM / grid.side_km).min(GREATEST_HALF_WIDTH);
        let real_half_width = (half_width * shrink).max(least_half_width);
        let (count, half_width) = (count * half_width / real_half_width, real_half_width);
        let mut ranges: Vec<Range> = Vec::new();
        for n in 0..(count * amount).ceil() as u64 {
            let seed = seed.nth(n);
            let score = |&at: &Point| {
                let inland = land.sample_share(grid.share(at));
                let room =
                    ranges.iter().map(|range| range.nearest(at).0).fold(ENOUGH_ROOM, f32::min);
                match shape {
                    Shape::Island | Shape::SouthCoast => inland + ROOM_WEIGHT * room,
                    Shape::Inland | Shape::Basins => room,
                    _ => inland.min(ENOUGH_LAND) + room,
                }
            };
            let sites = (0..SITES).map(|n| seed.derive("site").nth(n));
            let sites =
                sites.map(|site| grid.position(Point::new(site.unit(), site.nth(0).unit())));
            let middle = sites.max_by(|a, b| score(a).total_cmp(&score(b))).unwrap_or_default();
            let size = if n == 0 { 1.0 } else { LESSER_SIZE.at(seed.nth(0).unit()) };
            let bearing = strike + spread * seed.nth(1).signed();
            let bend = BEND_SHARE * spread * seed.nth(2).signed();
            let on_arc = |t: f32| middle + Point::heading(bearing + bend * t) * (t * length * size);
            let spine = (0..=ARC_PIECES).map(|n| on_arc(n as f32 / ARC_PIECES as f32 - 0.5));
            ranges.push(Range {
                spine: spine.collect(),
                half_width: half_width * size,
                strength: size,
            });
        }
        Self { ranges, seed, warp: RANDOM_WARP }
    }

    pub fn uplift(&self, grid: PlanGrid) -> Raster<f32> {
        if self.ranges.is_empty() {
            return Raster::filled(grid.size, 0.0);
        }
        let broad = |name, spectrum: Spectrum| {
            let noise = spectrum.seeded(self.seed.derive(name));
            grid.broad_field(|at| noise.at(at))
        };
        let (warp_x, warp_y) = (broad("x", WARP_NOISE), broad("y", WARP_NOISE));
        let spacing = CREST_SPACING.max(LEAST_CREST_SPACING_KM / grid.side_km);
        let (massifs, phase) = (broad("massifs", MASSIF_NOISE), broad("phase", CREST_NOISE));
        Raster::from_fn(grid.size, |x, y| {
            let warp = Point::new(warp_x[(x, y)], warp_y[(x, y)]) * self.warp;
            let at = grid.position(grid.size.share(x, y)) + warp;
            let uplift = |range: &Range| {
                let (across, along) = range.nearest(at);
                let taper = TAPER.at(END.at(along.min(1.0 - along)));
                let out = across / (range.half_width * taper);
                if FOOTHILLS.at(out) == 0.0 {
                    return 0.0;
                }
                let fold = Point::heading(across / spacing + CREST_SHIFT * phase[(x, y)]).x;
                let core = CORE.at(out) * CORE_FOLDS.at(fold);
                let foothills = FOOTHILLS.at(out) * FOOTHILL_FOLDS.at(fold);
                range.strength * taper * (CORE_WEIGHT * core + FOOTHILL_WEIGHT * foothills)
            };
            self.ranges.iter().map(uplift).fold(0.0, f32::max) * MASSIFS.at(massifs[(x, y)])
        })
    }
}

impl Range {
    /// The distance to the spine, and how far along it, from 0 to 1, the nearest point is.
    fn nearest(&self, at: Point) -> (f32, f32) {
        let segments = self.spine.windows(2).enumerate().map(|(index, ends)| {
            let (share, offset) = at.project(ends[0], ends[1]);
            (offset.dot(offset), (index as f32 + share) / (self.spine.len() - 1) as f32)
        });
        let (square, along) =
            segments.fold((f32::MAX, 0.0), |best, next| if next.0 < best.0 { next } else { best });
        (square.sqrt(), along)
    }
}
