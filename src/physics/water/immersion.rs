//! How much of a body is in the water, found by clipping, and what that water does.

use super::{Region, Surface};
use crate::physics::{Bounds, BoxIndex, Polygon, Vec2};

/// A piece of a body with no more area than this is an error of rounding.
const LEAST_PIECE: f32 = 1e-5;

/// The water that a body is in, summed over the regions.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Immersion {
    /// The share of its area in pools.
    pub submerged: f32,
    /// The share in pools or waterfalls.
    pub wet_share: f32,
    /// The mean density of the pools.
    pub density: f32,
    /// Where buoyancy acts.
    pub centre: Vec2,
    /// The mean drag.
    pub drag: f32,
    /// The mean current.
    pub flow: Vec2,
    /// The pool that holds most of it.
    pub pool: Option<usize>,
    /// A waterfall that it is in.
    pub fall: Option<usize>,
}

/// The convex pieces of a body that none of the overlapping pools so far holds, with their boxes.
/// It is kept between calls for its memory.
pub type Unclaimed = Vec<(Polygon, Bounds)>;

pub fn immerse(
    body: &Polygon,
    regions: &[Region],
    reaches: &BoxIndex,
    unclaimed: &mut Unclaimed,
) -> Immersion {
    let (bounds, (area, origin)) = (body.bounds(), body.measure());
    let mut sum = Immersion::default();
    let mut largest = 0.0;
    unclaimed.clear();
    unclaimed.push((body.clone(), bounds));
    for index in reaches.meeting(bounds) {
        let region = &regions[index];
        let mut patch = Patch { origin, area: 0.0, moment: Vec2::ZERO };
        if region.overlaps {
            claim(&mut patch, unclaimed, region);
        } else {
            patch.add_wet(body, region);
        }
        if patch.area <= 0.0 || area <= 0.0 {
            continue;
        }
        let (share, water) = (patch.area / area, &region.settings);
        sum.wet_share += share;
        sum.drag += share * water.drag;
        sum.flow += share * water.flow;
        if region.is_fall() {
            sum.fall = Some(index);
            continue;
        }
        sum.submerged += share;
        sum.density += share * water.density;
        sum.centre += patch.moment / area * water.density;
        if share > largest {
            (largest, sum.pool) = (share, Some(index));
        }
    }
    let mean = |total: f32| if total > 0.0 { 1.0 / total } else { 0.0 };
    // Rounding must not leave a body that is wholly under a little short of it.
    let whole = |share: f32| if share > 0.9999 { 1.0 } else { share };
    Immersion {
        submerged: whole(sum.submerged),
        wet_share: whole(sum.wet_share),
        density: sum.density * mean(sum.submerged),
        centre: origin + sum.centre * mean(sum.density),
        drag: sum.drag * mean(sum.wet_share),
        flow: sum.flow * mean(sum.wet_share),
        ..sum
    }
}

/// Moves what a pool holds from `unclaimed` to `patch`, so that no later pool counts it again.
fn claim(patch: &mut Patch, unclaimed: &mut Unclaimed, pool: &Region) {
    for index in (0..unclaimed.len()).rev() {
        let bounds = unclaimed[index].1;
        if !pool.reach().meets(bounds) {
            continue;
        }
        // Its crest closes it above. Later pools do not fill its troughs.
        let lid = pool.surface().map(|surface| {
            let crest = surface.level() + surface.offsets_over(bounds).1.max(0.0);
            (Vec2::new(bounds.min.x, crest), Vec2::NEG_X)
        });
        let edges = || lid.into_iter().chain(pool.walls().map(|(a, b)| (a, b - a)));
        let mut held = unclaimed[index].0.clone();
        edges().for_each(|(from, direction)| held.keep_left_of(from, direction));
        if held.measure().0 <= LEAST_PIECE {
            continue;
        }
        patch.add_wet(&held, pool);
        let (mut rest, _) = unclaimed.swap_remove(index);
        for (from, direction) in edges() {
            let outside = rest.left_of(from, -direction);
            if outside.measure().0 > LEAST_PIECE {
                let bounds = outside.bounds();
                unclaimed.push((outside, bounds));
            }
            rest.keep_left_of(from, direction);
        }
    }
}

/// An area, and its moment about `origin`.
struct Patch {
    origin: Vec2,
    area: f32,
    moment: Vec2,
}

impl Patch {
    fn add(&mut self, polygon: &Polygon) {
        let (area, centroid) = polygon.measure();
        self.area += area;
        self.moment += (centroid - self.origin) * area;
    }

    /// Adds the part of a polygon that is in a region's water.
    fn add_wet(&mut self, polygon: &Polygon, region: &Region) {
        let mut piece = polygon.clone();
        region.walls().for_each(|(a, b)| piece.keep_left_of(a, b - a));
        match region.surface() {
            _ if piece.is_empty() => {}
            Some(surface) => self.add_under(&mut piece, surface),
            None => self.add(&piece),
        }
    }

    /// Adds the part of `piece` that is under the springs, a slice for each pair of columns.
    fn add_under(&mut self, piece: &mut Polygon, surface: &Surface) {
        let bounds = piece.bounds();
        let (low, high) = surface.offsets_over(bounds);
        let (low, high) = (surface.level() + low, surface.level() + high);
        if low == high || bounds.max.y <= low || bounds.min.y >= high {
            piece.keep_left_of(Vec2::new(self.origin.x, low), Vec2::NEG_X);
            return self.add(piece);
        }
        let columns = surface.columns_around(bounds.min.x, bounds.max.x);
        let top = |column| {
            Vec2::new(surface.x(column), surface.level() + surface.columns()[column].offset)
        };
        let mut left = top(*columns.start()) - Vec2::X;
        for right in columns.map(top) {
            let mut slice = piece.left_of(right, Vec2::Y);
            slice.keep_left_of(right, left - right);
            self.add(&slice);
            piece.keep_left_of(right, Vec2::NEG_Y);
            left = right;
        }
        piece.keep_left_of(left, Vec2::NEG_X);
        self.add(piece);
    }
}
