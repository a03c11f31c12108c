//! Mountain building: uplift against rivers, until the two balance.
//!
//! On each grid, valleys shift and capture each other until they settle. Then the grid is doubled,
//! and smaller valleys grow between them. It ends on the plan's grid, so it is the same at every
//! size.

use super::{
    Conditions, Shape,
    coast::Shoreline,
    curves::Ramp,
    erosion::{Ground, hillslopes, stream_power::StreamPower},
    placed_rivers,
    plan::{self, Plan},
};
use crate::grid::{
    Raster, Size, clearance,
    noise::{Spectrum, white},
};

/// The longer side of each grid, and the steps on it. The coarsest is just enough for the main
/// rivers.
const GRIDS: [(usize, usize); 3] = [(64, 36), (128, 16), (plan::SIDE, 6)];

/// The first surface only steers the first rivers, which never move far afterwards. It rises this
/// much inland, under mountains and toward the map's edge, and has bumps that break ties.
const FIRST_RISE_M: f32 = 30.0;
const FIRST_BUMPS_M: f32 = 2.0;
/// By distance from the middle in map sides, where it rises toward the edge to turn rivers inward.
const FIRST_WALLS: Ramp = Ramp(0.4, 0.5);
/// Behind a straight coast it tilts by this much instead, to gather the water into few rivers. The
/// tilt toward the middle of a south coast is full where the plan's `land` reaches the second value.
const COASTAL_TILT_M: f32 = 150.0;
const FULL_TILT_LAND: f32 = 0.2;

/// Broad swells of this height, in waves a side, gather the first streams into a few rivers.
const FIRST_SWELL_NOISE: Spectrum = Spectrum::new(3.5, 2, 0.5);
const FIRST_SWELLS_M: f32 = 14.0;
/// Painted land has no lie of its own, so there they decide.
const PAINTED_SWELLS_M: f32 = 60.0;
/// It sinks this much toward a drawn lake, so that the streams around gather there.
const DRAWN_LAKE_M: f32 = 40.0;
/// By the distance in map sides, it sinks toward a placed river too, which gives that its basin.
const PLACED_BASIN: Ramp = Ramp(0.2, -0.1);
const PLACED_BASIN_M: f32 = 130.0;

/// Each step tunes the mountains' steepness until they reach this share of the planned relief.
/// Ice and rockfall take a little off again.
const COARSE_RELIEF_SHARE: f32 = 1.05;
/// The first guess at that steepness, its bounds, and the most error that one step corrects for.
const FIRST_MOUNTAIN_STEEPNESS: f32 = 0.15;
const MOUNTAIN_STEEPNESS: [f32; 2] = [0.01, 2.5];
const GREATEST_CORRECTION: f32 = 2.0;

/// The land at steady state on the plan's grid, its shoreline, and the conditions that keep it so.
///
/// `tuning` is the steepness of the mountains after each step. Steps that it lacks are tuned and
/// added to it, so a second plan can be raised just as the first was.
pub(super) fn raise(plan: &Plan, tuning: &mut Vec<f32>) -> (Ground, Shoreline, Conditions) {
    let (mut mountain_steepness, mut step) = (FIRST_MOUNTAIN_STEEPNESS, 0);
    let tuned = plan.authored.tuned.as_ref().unwrap_or(&plan.mountains);
    let coarsest = plan.grid.size.with_longer_side(GRIDS[0].0);
    let mut ground = Ground::new(plan.frame(), first_surface(plan, coarsest));
    let (mut shoreline, mut conditions) = (Shoreline::new(plan, coarsest), plan.conditions.clone());
    for (side, steps) in GRIDS {
        let size = plan.grid.size.with_longer_side(side);
        if size != coarsest {
            ground = ground.refined(size, conditions.seed_on(size, "warp"));
            shoreline = shoreline.refined(plan, size);
        }
        shoreline.flood(&mut ground);
        ground
            .height_m
            .update_with(&ground.is_outlet, |m, is_outlet| if is_outlet { 0.0 } else { m });
        let [lowland, mountains] = [&plan.conditions.uplift, tuned].map(|it| it.resampled(size));
        let uplift =
            |steepness: f32| lowland.zip_map(&mountains, |low, high| low + steepness * high);
        let mut rivers =
            StreamPower { steepness: uplift(mountain_steepness), ..conditions.stream_power(size) };
        let outcrop = conditions.rock.on_grid(&ground.frame);
        placed_rivers::fix_valleys(plan, &rivers.steepness, &mut ground);
        for _ in 0..steps {
            let drainage = ground.route(conditions.seed_on(size, "jitter"));
            let hardness = outcrop.hardness(&ground.height_m);
            let top_m = rivers.settle(&mut ground, &hardness, &drainage);
            hillslopes::creep(&mut ground, &rivers.hillslope_m, &drainage);
            if let Some(relief_m) = plan.mountain_relief_m {
                let error = COARSE_RELIEF_SHARE * relief_m / top_m;
                let correction = error.clamp(1.0 / GREATEST_CORRECTION, GREATEST_CORRECTION).sqrt();
                let [least, most] = MOUNTAIN_STEEPNESS;
                if step == tuning.len() {
                    tuning.push((mountain_steepness * correction).clamp(least, most));
                }
                (mountain_steepness, step) = (tuning[step], step + 1);
                rivers.steepness = uplift(mountain_steepness);
            }
        }
        conditions.uplift = rivers.steepness;
    }
    shoreline.flood(&mut ground);
    (ground, shoreline, conditions)
}

fn first_surface(plan: &Plan, size: Size) -> Raster<f32> {
    let [land, mountains] = [&plan.land, &plan.mountains].map(|it| it.resampled(size));
    let bumps = white(size, plan.seed.derive("bumps"));
    let swells = FIRST_SWELL_NOISE.seeded(plan.seed.derive("first swells"));
    let lakes = plan.authored.coast.as_ref().and_then(|coast| coast.lake_nearness(size));
    let mut is_clear = Raster::filled(size, true);
    plan.rivers.iter().flat_map(|it| it.cells(size)).for_each(|cell| is_clear[cell] = false);
    let from_river = clearance(&is_clear).map(|cells| cells / size.longer_side() as f32);
    Raster::from_fn(size, |x, y| {
        let (off_centre, inland) = (size.share(x, y) - plan::MIDDLE, land[(x, y)].max(0.0));
        let tilt_m = match plan.shape {
            Shape::SouthCoast => {
                COASTAL_TILT_M * off_centre.x.abs() * inland.min(FULL_TILT_LAND) / FULL_TILT_LAND
            }
            Shape::WestCoast => COASTAL_TILT_M * inland,
            _ => FIRST_RISE_M * FIRST_WALLS.at(off_centre.x.abs().max(off_centre.y.abs())),
        };
        tilt_m
            + FIRST_RISE_M * (inland + mountains[(x, y)])
            + if plan.is_painted { PAINTED_SWELLS_M } else { FIRST_SWELLS_M }
                * swells.at(plan.grid.position(size.share(x, y))).abs()
            + FIRST_BUMPS_M * (1.0 + bumps[(x, y)])
            - lakes.as_ref().map_or(0.0, |nearness| DRAWN_LAKE_M * nearness[(x, y)])
            - PLACED_BASIN_M * PLACED_BASIN.at(from_river[(x, y)])
    })
}
