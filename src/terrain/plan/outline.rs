//! The outline of the land, and the mountains that shape it.
//!
//! Lengths are in map sides, and noise has its frequency in waves a side. The `land` field has no
//! unit: it is 0 on the coast, and about 1 in the heart of a continent.

use super::{
    MIDDLE, PlanGrid,
    ranges::{Folds, Range},
    share_of,
};
use crate::{
    grid::{Frame, Point, Raster, noise::Spectrum},
    hydro::Land,
    seed::Seed,
    terrain::{
        Character, Placed, Recipe, Shape,
        curves::{Linear, Ramp},
    },
};

/// By a placed range's uplift, the least `land` there, so that it rises from the sea if it must.
/// Past its foot this falls by the third value, far below any sea.
const PLACED_LAND: Linear = Linear(-0.15, 0.8);
const PLACED_FOOT: Ramp = Ramp(0.1, 0.0);
const PLACED_FALL: f32 = 9.0;

/// Within this distance of the middle, a placed lake or river gets at least this much `land`. By
/// the distance from it, the lift fades.
const HEARTLAND: f32 = 0.3;
const PLACED_WATER_LAND: f32 = 0.25;
const PLACED_WATER_REACH: Ramp = Ramp(0.16, 0.0);
/// By the `land` that is there, how much of that lift it needs.
const PLACED_WATER_NEED: Ramp = Ramp(0.14, 0.04);
/// By that distance too, the least `land`, up to that of a low plain, so that no inlet comes near.
const PLACED_WATER_LEAST: Linear = Linear(0.3, -6.0);

/// The octaves of the outline's noise reach down to the plan's cells, and fade as real coasts do.
const LAND_OCTAVES: u64 = 6;
const LAND_PERSISTENCE: f32 = 0.56;
/// The noise is warped by this far, which turns round blobs into capes and gulfs.
const WARP: f32 = 0.06;
const WARP_NOISE: Spectrum = Spectrum::new(2.5, 6, 0.55);
/// Land in the sea is an oval with these factors on its axes, so as not to take the map's shape.
const OVAL: [f32; 2] = [0.8, 1.2];
/// By distance from the middle, `land` before noise: a dome for one land mass, nearly level for many.
const DOME: Linear = Linear(1.0, -1.7);
const ARCHIPELAGO_DOME: Linear = Linear(0.3, -0.6);
/// A continent is made of up to this many such domes, in a bent row. They lie up to this far from the
/// middle, in half sides, and by a random number each has this radius.
const MOST_CRATONS: u64 = 5;
const CRATON_SPREAD: f32 = 0.85;
const CRATON_RADIUS: Linear = Linear(0.4, 0.5);
/// The rise of `land` over half the map, behind a straight coast.
const COAST_GRADIENT: f32 = 1.3;

/// Land that the sea surrounds is lowered by this much near the edge, so that it is never cut off.
/// The ramp is over x⁴ + y⁴, a rounded square that is 1 at the edge, and whose size varies by noise.
const MARGIN_DEPTH: f32 = 1.6;
const MARGIN: Ramp = Ramp(0.25, 1.3);
const MARGIN_SCALE: Linear = Linear(2.0, 0.12);
const MARGIN_NOISE: Spectrum = Spectrum::new(7.0, 4, 0.6);
/// Uplift adds this much `land`, less by the margin's depth. So a range that runs out to sea makes a
/// peninsula, and then a chain of islands.
const RANGE_LAND: f32 = 0.45;
const RANGE_FADE: Ramp = Ramp(1.0, 0.2);

/// An inland map loses uplift toward its corners, which would otherwise be highest, since their
/// water has the longest way.
const CORNERS: Ramp = Ramp(0.15, 0.7);
const CORNER_UPLIFT: Linear = Linear(1.0, -0.5);
/// Its water leaves at one place of the edge for each stretch of its side, each of this radius.
/// They are evenly spread,
/// but for a shift by up to this share of their spacing. `land` rises steeply around them.
const OUTLET_SIDE_KM: f32 = 30.0;
const MOST_OUTLETS: usize = 5;
const OUTLET_RADIUS: f32 = 0.022;
const OUTLET_JITTER: f32 = 0.3;
const OUTLET_GRADIENT: f32 = 10.0;

/// Basin floors lie where uplift is low nearby and high farther off. These are the weights of the
/// noise, of the uplift after a little blur, and of that blurred again on a small grid.
const BASIN_WEIGHTS: [f32; 3] = [0.25, 2.5, 1.8];
const BASIN_NEAR_BLUR: usize = 24;
const BASIN_FAR_SIDE: usize = 32;
const BASIN_FAR_BLUR: usize = 4;
/// By distance from the middle, the `land` that keeps floors off the edge, where water would leave.
const BASIN_MARGIN: Ramp = Ramp(0.3, 0.55);
/// The share of the map that is above the floors.
const BASIN_LAND_SHARE: f32 = 0.97;
/// `land` is made this much steeper, so that the detail of finer grids does not break floors up.
const BASIN_CONTRAST: f32 = 5.0;

/// By `land`, the uplift grows from a basin's floor to its ranges.
const BASIN_APRON: Ramp = Ramp(0.3, 2.6);

/// A lone valley winds by this noise and by this much. The uplift returns by the distance from its
/// line, and by that from its mouth.
const VALLEY_NOISE: Spectrum = Spectrum::new(2.0, 2, 0.4);
const VALLEY_SWING: f32 = 0.16;
const VALLEY_SIDES: Ramp = Ramp(0.0, 0.3);
const VALLEY_HEAD: Ramp = Ramp(0.6, 1.5);
/// All its sides have at least this share of the greatest uplift.
const VALLEY_UPLIFT: f32 = 0.75;

/// A strait whose `land` is higher than this would not survive erosion, and lets no sea in.
const SHALLOWEST_STRAIT: f32 = -0.015;
/// Where the blurred sea is fainter than this, `land` is raised to that of a low plain.
const SEA_BLUR: usize = 6;
const FAR_FROM_SEA: f32 = 0.01;
const LOW_PLAIN: f32 = 0.06;

/// The `land` and the ranges that a seed makes of a shape.
pub(super) fn draw(
    grid: PlanGrid,
    character: &Character,
    folds: &Folds,
    seed: Seed,
) -> (Raster<f32>, Vec<Range>) {
    let (mut land, ranges) = random(grid, character, folds, seed);
    if character.shape == Shape::Inland {
        land = inland(grid, seed);
    } else if character.shape.has_sea() {
        fill_inland_seas(&mut land);
    }
    (land, ranges)
}

/// The `land` that placed ranges of this uplift raise.
pub(super) fn raised_by(uplift: &Raster<f32>) -> Raster<f32> {
    uplift.map(|uplift| PLACED_LAND.at(uplift) - PLACED_FOOT.at(uplift) * PLACED_FALL)
}

/// Closes any gulf in the heart of a continent that lies where the author wants a lake or a river.
pub(super) fn raise_under_water_features(grid: PlanGrid, land: &mut Raster<f32>, placed: &Placed) {
    let raise = |land: &mut Raster<f32>, site: Point| {
        let there = land.sample_share(site);
        let lift = (PLACED_WATER_LAND - there) * PLACED_WATER_NEED.at(there);
        if (site - MIDDLE).length() < HEARTLAND {
            land.update(|x, y, land| {
                let off = (grid.position(grid.size.share(x, y)) - grid.position(site)).length();
                let least = PLACED_WATER_LEAST.at(off).min(LOW_PLAIN);
                *land = (*land + lift * PLACED_WATER_REACH.at(off)).max(least);
            });
        }
    };
    for lake in &placed.lake {
        let (middle, reach) = (share_of(&lake.at), lake.width_km_on(grid) / grid.side_km);
        let around = (0..4).map(|quarter| middle + Point::heading(quarter as f32 / 4.0) * reach);
        std::iter::once(middle).chain(around).for_each(|site| raise(land, site));
    }
    for river in &placed.river {
        let path: Vec<_> = river.path.iter().map(share_of).collect();
        let between = path.windows(2).map(|ends| ends[0].towards(ends[1], 0.5));
        path.iter().copied().chain(between).for_each(|site| raise(land, site));
    }
}

/// Takes the uplift away from the floors of basins, which leaves room for fans, and from the line
/// of the one valley that a small inland map has. Returns the share that each cell keeps.
/// `greatest_uplift` is that of the seed's ranges before any edit.
pub(super) fn lower_floors(
    grid: PlanGrid,
    shape: Shape,
    land: &Raster<f32>,
    mountains: &mut Raster<f32>,
    greatest_uplift: f32,
    recipe: &Recipe,
    seed: Seed,
) -> Raster<f32> {
    let is_valley = shape == Shape::Inland
        && grid.side_km <= OUTLET_SIDE_KM
        && recipe.sketch.is_none()
        && recipe.placed.river.is_empty();
    let kept = if shape == Shape::Basins {
        land.map(|land| BASIN_APRON.at(land))
    } else if is_valley {
        let least = VALLEY_UPLIFT * greatest_uplift;
        mountains.update(|_, _, uplift| *uplift = uplift.max(least));
        let outlet = grid.size.cells().min_by(|&a, &b| land[a].total_cmp(&land[b]));
        let (x, y) = outlet.map_or((0, 0), |cell| grid.size.xy(cell));
        let (mouth, bends) =
            (grid.position(grid.size.share(x, y)), VALLEY_NOISE.seeded(seed.derive("valley")));
        let upstream = (Point::default() - mouth).unit();
        grid.field(|at| {
            let (along, across) = ((at - mouth).dot(upstream), (at - mouth).cross(upstream));
            let swing = VALLEY_SWING * bends.at(Point::new(along, 0.0)) * (4.0 * along).min(1.0);
            VALLEY_SIDES.at((across - swing).abs()).max(VALLEY_HEAD.at(along))
        })
    } else {
        Raster::filled(grid.size, 1.0)
    };
    mountains.update_with(&kept, |uplift, share| uplift * share);
    kept
}

/// The uplift of the seed's ranges on a map of this shape.
pub(super) fn fitted(shape: Shape, mut uplift: Raster<f32>) -> Raster<f32> {
    if shape == Shape::Inland {
        let size = uplift.size();
        uplift.update(|x, y, uplift| {
            *uplift *= CORNER_UPLIFT.at(CORNERS.at((size.share(x, y) - MIDDLE).length()))
        });
    }
    uplift
}

/// The middle and the radius of each old core of a continent. A row of them may be straight, or bend
/// around a gulf.
fn cratons(axis: Point, seed: Seed) -> Vec<(Point, f32)> {
    let (count, bend) = (2 + seed.0 % (MOST_CRATONS - 1), seed.derive("bend").signed());
    let craton = |n: u64| {
        let along = 2.0 * n as f32 / (count - 1) as f32 - 1.0;
        let across = bend * (1.3 * along * along - 0.65) + 0.3 * seed.nth(n).signed();
        let middle = (axis * (0.75 * along) + axis.perpendicular() * across) * CRATON_SPREAD;
        (middle, CRATON_RADIUS.at(seed.nth(n).nth(0).signed()).max(0.15))
    };
    (0..count).map(craton).collect()
}

/// The `land` of a shape before its margin and its mountains.
fn noisy_shape(grid: PlanGrid, shape: Shape, seed: Seed) -> Raster<f32> {
    // Many islands need short, strong noise, and a straight coast needs weak noise.
    let (frequency, amplitude) = match shape {
        Shape::Continent => (3.0, 0.7),
        Shape::Island => (3.2, 0.4),
        Shape::Archipelago => (5.5, 1.0),
        Shape::SouthCoast => (3.0, 0.12),
        Shape::WestCoast => (4.5, 0.3),
        Shape::Inland | Shape::Basins => (3.5, 0.5),
    };
    let noise =
        Spectrum::new(frequency, LAND_OCTAVES, LAND_PERSISTENCE).seeded(seed.derive("land"));
    let [warp_x, warp_y] = ["warp x", "warp y"].map(|name| WARP_NOISE.seeded(seed.derive(name)));
    let axis = Point::heading(seed.derive("axis").unit());
    let cratons = cratons(axis, seed.derive("cratons"));
    Raster::from_fn(grid.size, |x, y| {
        let share = grid.size.share(x, y);
        let at = grid.position(share);
        let warp = Point::new(warp_x.at(at), warp_y.at(at)) * WARP;
        let centred = (share + warp - MIDDLE) * 2.0;
        let (along, across) = (centred.dot(axis), centred.dot(axis.perpendicular()));
        let oval = Point::new(OVAL[0] * along, OVAL[1] * across).length();
        let bias = match shape {
            Shape::Continent => {
                let out = cratons
                    .iter()
                    .map(|&(middle, radius)| (centred - middle).length() / radius.sqrt());
                DOME.at(out.fold(f32::MAX, f32::min))
            }
            Shape::Island => DOME.at(oval),
            Shape::Archipelago => ARCHIPELAGO_DOME.0 + ARCHIPELAGO_DOME.1 * oval * oval,
            Shape::SouthCoast => -COAST_GRADIENT * centred.y,
            Shape::WestCoast => COAST_GRADIENT * centred.x,
            Shape::Inland | Shape::Basins => 0.0,
        };
        bias + amplitude * noise.at(at + warp)
    })
}

fn random(
    grid: PlanGrid,
    character: &Character,
    folds: &Folds,
    seed: Seed,
) -> (Raster<f32>, Vec<Range>) {
    let shape = character.shape;
    let (size, land_share) = (grid.size, character.land_share as f32);
    let is_surrounded = matches!(shape, Shape::Continent | Shape::Island | Shape::Archipelago);
    let fringe = MARGIN_NOISE.seeded(seed.derive("fringe"));
    let margin = Raster::from_fn(size, |x, y| {
        let share = size.share(x, y);
        let off_centre = (share - MIDDLE) * MARGIN_SCALE.at(fringe.at(grid.position(share)));
        let (x, y) = (off_centre.x * off_centre.x, off_centre.y * off_centre.y);
        if is_surrounded { MARGIN_DEPTH * MARGIN.at(x * x + y * y) } else { 0.0 }
    });
    let mut land = noisy_shape(grid, shape, seed).zip_map(&margin, |land, margin| land - margin);
    shift_to_share(&mut land, if shape.has_sea() { land_share } else { 1.0 });
    let amount = character.mountains as f32;
    let ranges = Range::random(grid, shape, &land, amount, seed);
    match shape {
        Shape::Inland => {}
        Shape::Basins => {
            let near = folds.uplift(&ranges).blurred(BASIN_NEAR_BLUR);
            let far = near.resampled(size.with_longer_side(BASIN_FAR_SIDE)).blurred(BASIN_FAR_BLUR);
            let (far, [of_noise, of_near, of_far]) = (far.resampled(size), BASIN_WEIGHTS);
            land.update(|x, y, land| {
                let off_centre = size.share(x, y) - MIDDLE;
                *land = of_noise * *land + of_near * near[(x, y)] - of_far * far[(x, y)]
                    + BASIN_MARGIN.at(off_centre.x.abs().max(off_centre.y.abs()))
            });
            shift_to_share(&mut land, BASIN_LAND_SHARE);
            land.update(|_, _, land| *land *= BASIN_CONTRAST);
        }
        _ => {
            let mountains = folds.uplift(&ranges);
            land.update(|x, y, land| {
                *land += RANGE_LAND * mountains[(x, y)] * RANGE_FADE.at(margin[(x, y)])
            });
            shift_to_share(&mut land, land_share);
        }
    }
    (land, ranges)
}

/// Shifts a field so that this share of it is above 0.
fn shift_to_share(field: &mut Raster<f32>, share: f32) {
    let mut values = field.values().to_vec();
    let rank = (((1.0 - share) * values.len() as f32) as usize).min(values.len() - 1);
    let level = *values.select_nth_unstable_by(rank, f32::total_cmp).1;
    field.update(|_, _, value| *value -= level);
}

/// The `land` of an inland map, which lets its water out at a few places of its edge.
pub(super) fn inland(grid: PlanGrid, seed: Seed) -> Raster<f32> {
    let seed = seed.derive("gates");
    let (size, count) =
        (grid.size, ((grid.side_km / OUTLET_SIDE_KM).ceil() as usize).min(MOST_OUTLETS));
    let outlet = |n: usize| {
        let place = n as f32 + OUTLET_JITTER * seed.nth(n as u64).signed();
        let out = Point::heading(seed.unit() + place / count as f32);
        out * (0.5 / out.x.abs().max(out.y.abs())) + MIDDLE
    };
    let outlets: Vec<_> = (0..count).map(outlet).collect();
    Raster::from_fn(size, |x, y| {
        let distances = outlets.iter().map(|&outlet| (size.share(x, y) - outlet).length());
        let nearest = distances.fold(1.0, f32::min);
        (OUTLET_GRADIENT * (nearest - OUTLET_RADIUS)).min(1.0)
    })
}

/// Noise leaves round holes in a continent, which no geology would. They become lowland.
fn fill_inland_seas(land: &mut Raster<f32>) {
    let sea = Land::new(&Frame::fictional(land.size(), [1.0; 2]), land, SHALLOWEST_STRAIT).sea();
    let near_sea = sea.map(f32::from).blurred(SEA_BLUR);
    land.update_with(
        &near_sea,
        |land, sea| if sea < FAR_FROM_SEA { land.max(LOW_PLAIN) } else { land },
    );
}
