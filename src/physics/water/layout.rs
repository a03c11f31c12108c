//! How regions lie against each other, so that several act and look as one body of water.

use petgraph::unionfind::UnionFind;

use super::{Region, Surface};
use crate::physics::{Bounds, BoxIndex, Vec2};

/// Edges that are closer than this count as touching.
const TOUCH: f32 = 0.25;

/// Relates the regions to each other. Returns the pairs, left and right, whose surfaces are one.
pub fn relate(regions: &mut [Region], reaches: &BoxIndex) -> Vec<[usize; 2]> {
    let pools = regions.iter().enumerate().filter(|(_, region)| !region.is_fall());
    let pools: Vec<_> = pools.map(|(index, pool)| (index, pool.bounds.grown(TOUCH))).collect();
    let pairs = |(a, around)| reaches.meeting(around).into_iter().map(move |b| (a, b));
    let mut bodies_of_water = UnionFind::new(regions.len());
    let mut seams = Vec::new();
    let [mut has_left_seam, mut has_right_seam] = [(); 2].map(|()| vec![false; regions.len()]);
    for (a, b) in pools.into_iter().flat_map(pairs) {
        if a == b
            || regions[b].is_fall()
            || !regions[a].bounds.grown(TOUCH).meets(regions[b].bounds)
        {
            continue;
        }
        let [this, other] = regions.get_disjoint_mut([a, b]).expect("the indices differ");
        // In a heap of regions, most pairs have nothing left to tell.
        if !(this.overlaps && other.overlaps && bodies_of_water.equiv(a, b)) {
            let (own, theirs) = (&this.settings.outline, &other.settings.outline);
            let overlap = own.within(theirs).measure().0 > TOUCH * this.bounds.size().max_element();
            if overlap || own.corners().iter().any(|&corner| theirs.contains(corner, TOUCH)) {
                bodies_of_water.union(a, b);
            }
            if overlap && b < a {
                (this.overlaps, other.overlaps) = (true, true);
            }
        }
        if let (Some(surface), Some(beside)) = (&mut this.surface, &other.surface) {
            pin_under(surface, other);
            let gap =
                Vec2::new(surface.ends().1 - beside.ends().0, surface.level() - beside.level());
            // One seam at each end joins them all, however many regions meet there.
            if gap.length() < TOUCH && !(has_right_seam[a] && has_left_seam[b]) {
                (has_right_seam[a], has_left_seam[b]) = (true, true);
                seams.push([a, b]);
            }
        }
    }
    let mut extents = vec![Bounds::EMPTY; regions.len()];
    for (index, region) in regions.iter().enumerate() {
        let extent = &mut extents[bodies_of_water.find_mut(index)];
        *extent = extent.union(region.bounds);
    }
    for index in 0..regions.len() {
        regions[index].whole = extents[bodies_of_water.find_mut(index)];
        if regions[index].is_fall() {
            find_landing(regions, index);
        }
    }
    seams
}

/// Holds still the columns that have other water on top: there is no surface there.
fn pin_under(surface: &mut Surface, other: &Region) {
    let above = surface.level() + TOUCH;
    if other.bounds.min.y > above || other.bounds.max.y < above + TOUCH {
        return;
    }
    let (left, right) = other.settings.outline.span_at_y(above);
    for column in surface.columns_around(left, right) {
        if (left..=right).contains(&surface.x(column)) {
            surface.columns[column].limit = 0.0;
        }
    }
}

/// Ends a waterfall at the highest surface that crosses its lower half, and churns that.
fn find_landing(regions: &mut [Region], fall: usize) {
    let (bounds, outline) = (regions[fall].bounds, regions[fall].settings.outline.clone());
    let heights = bounds.min.y - 8.0..bounds.centre().y;
    let crosses = |surface: &&Surface| {
        let ((left, right), (start, end)) = (outline.span_at_y(surface.level()), surface.ends());
        heights.contains(&surface.level()) && start < right && left < end
    };
    let crossing = regions.iter().filter_map(Region::surface).filter(crosses);
    let level = crossing.map(Surface::level).reduce(f32::max).unwrap_or(bounds.min.y);
    let (left, right) = outline.span_at_y(level);
    regions[fall].landing_y = Some(level);

    let (middle, reach) = (left.midpoint(right), 0.9 * (right - left) + 30.0);
    let surfaces = regions.iter_mut().filter_map(|region| region.surface.as_mut());
    for surface in surfaces.filter(|surface| (surface.level() - level).abs() < TOUCH) {
        for index in surface.columns_around(middle - reach, middle + reach) {
            let away = (surface.x(index) - middle) / reach;
            let churn = &mut surface.columns[index].churn;
            let nearness = (1.0 - away * away).max(0.0);
            *churn = churn.max(nearness * nearness);
        }
    }
}
