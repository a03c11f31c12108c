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

/// A placed range is this wide by default.
const PLACED_WIDTH: f32 = 0.125;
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
pub(super) const FOOT_HALF_WIDTHS: f32 = 2.4;
const FOOTHILLS: Ramp = Ramp(FOOT_HALF_WIDTHS, 0.6);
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

/// By the distance from the spine in half widths, the mean share of the uplift.
pub(super) fn profile(out: f32) -> f32 {
    folded_profile(out, 0.0)
}

/// The same between a trough, where `fold` is -1, and a crest, where it is 1.
fn folded_profile(out: f32, fold: f32) -> f32 {
    CORE_WEIGHT * (CORE.at(out) * CORE_FOLDS.at(fold))
        + FOOTHILL_WEIGHT * (FOOTHILLS.at(out) * FOOTHILL_FOLDS.at(fold))
}

/// The noise that turns lines into mountains. It is the same for every range of a plan.
pub(super) struct Folds {
    grid: PlanGrid,
    warp: [Raster<f32>; 2],
    massifs: Raster<f32>,
    phase: Raster<f32>,
}

impl Folds {
    pub fn new(grid: PlanGrid, plan_seed: Seed) -> Self {
        let broad = |name, spectrum: Spectrum| {
            let noise = spectrum.seeded(plan_seed.derive("ranges").derive(name));
            grid.broad_field(|at| noise.at(at))
        };
        Self {
            grid,
            warp: ["x", "y"].map(|name| broad(name, WARP_NOISE)),
            massifs: broad("massifs", MASSIF_NOISE),
            phase: broad("phase", CREST_NOISE),
        }
    }

    /// The uplift of the highest of these ranges at each cell, up to about 1.
    pub fn uplift(&self, ranges: &[Range]) -> Raster<f32> {
        let grid = self.grid;
        let spacing = CREST_SPACING.max(LEAST_CREST_SPACING_KM / grid.side_km);
        let bounds =
            Vec::from_iter(ranges.iter().map(|range| Point::bounds(range.spine.iter().copied())));
        Raster::from_fn(grid.size, |x, y| {
            let at = grid.position(grid.size.share(x, y));
            let warp = Point::new(self.warp[0][(x, y)], self.warp[1][(x, y)]);
            let uplift = |(range, &[least, most]): (&Range, &[Point; 2])| {
                let at = at + warp * range.warp;
                let from_box =
                    at - Point::new(at.x.max(least.x).min(most.x), at.y.max(least.y).min(most.y));
                if from_box.length() > FOOT_HALF_WIDTHS * range.half_width {
                    return 0.0;
                }
                let (across, along) = range.nearest(at);
                let taper = TAPER.at(END.at(along.min(1.0 - along)));
                let out = across / (range.half_width * taper);
                if out >= FOOT_HALF_WIDTHS {
                    return 0.0;
                }
                let fold = Point::heading(across / spacing + CREST_SHIFT * self.phase[(x, y)]).x;
                range.strength * taper * folded_profile(out, fold)
            };
            ranges.iter().zip(&bounds).map(uplift).fold(0.0, f32::max)
                * MASSIFS.at(self.massifs[(x, y)])
        })
    }

    /// How far a position is from a range's spine, if it lies within its foothills.
    pub fn half_widths_from(&self, range: &Range, at: Point) -> Option<f32> {
        let [x, y] = self.warp.each_ref().map(|warp| warp.sample_share(self.grid.share(at)));
        let out = range.nearest(at + Point::new(x, y) * range.warp).0 / range.half_width;
        (out < FOOT_HALF_WIDTHS).then_some(out)
    }
}

/// A belt of uplift along a line.
#[derive(Clone)]
pub(super) struct Range {
    spine: Vec<Point>,
    pub half_width: f32,
    /// Its uplift, as a share of that of the greatest.
    pub strength: f32,
    warp: f32,
}

impl Range {
    pub fn placed(grid: PlanGrid, range: &PlacedRange) -> Self {
        Self {
            spine: range.path.iter().map(|at| grid.position(share_of(at))).collect(),
            half_width: range.width_km.map_or(PLACED_WIDTH, |km| km as f32 / grid.side_km) / 2.0,
            strength: 1.0,
            warp: PLACED_WARP,
        }
    }

    /// Arcs across the land that mostly share one strike, as those of one collision do.
    pub fn random(
        grid: PlanGrid,
        shape: Shape,
        land: &Raster<f32>,
        amount: f32,
        plan_seed: Seed,
    ) -> Vec<Self> {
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
        let mut ranges: Vec<Self> = Vec::new();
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
            ranges.push(Self {
                spine: spine.collect(),
                half_width: half_width * size,
                strength: size,
                warp: RANDOM_WARP,
            });
        }
        ranges
    }

    pub fn length(&self) -> f32 {
        self.spine.windows(2).map(|ends| (ends[1] - ends[0]).length()).sum()
    }

    pub fn moved_by(&self, shift: Point) -> Self {
        Self { spine: self.spine.iter().map(|&at| at + shift).collect(), ..*self }
    }

    pub fn at_full_strength(&self) -> Self {
        Self { strength: 1.0, ..self.clone() }
    }

    /// The stretches of it along which the spine passes a test.
    pub fn stretches(&self, is_chosen: &dyn Fn(Point) -> bool) -> Vec<Self> {
        let along = |ends: &[Point]| {
            let (from, to) = (ends[0], ends[1]);
            let steps =
                ((to - from).length() / self.half_width.max(PLACED_WARP) * 4.0) as usize + 1;
            (0..=steps).map(move |step| from.towards(to, step as f32 / steps as f32))
        };
        let points: Vec<_> = self.spine.windows(2).flat_map(along).collect();
        let runs = points.split(|&at| !is_chosen(at)).filter(|run| run.len() > 2);
        runs.map(|run| Self { spine: run.to_vec(), ..*self }).collect()
    }

    /// The distance to the spine, and how far along it, from 0 to 1, the nearest point is.
    fn nearest(&self, at: Point) -> (f32, f32) {
        let segments = self.spine.windows(2).enumerate().map(|(index, ends)| {
            let (share, offset) = at.project(ends[0], ends[1]);
            (offset.dot(offset), index as i32 as f32 + share)
        });
        let (square, along) =
            segments.fold((f32::MAX, 0.0), |best, next| if next.0 < best.0 { next } else { best });
        (square.sqrt(), along / (self.spine.len() - 1).max(1) as f32)
    }
}
