//! The places where a town could stand, and how strongly each draws people.
//!
//! A site's appeal depends only on the land and the water around it.

use std::collections::BTreeMap;

use super::{
    Site,
    country::{self, Country, WADING_DEPTH_M},
};
use crate::{
    grid::{Cell, Direction, Point, Raster, noise::ValueNoise, parallel},
    hydro::{Cover, DropKind, LakeKind, Mouth, Reach, River},
    seed::Seed,
};

// What the water of a site is worth, alone and for each unit of its river's size.
const RIVER_MOUTH: [f32; 2] = [1.8, 0.4];
const HEAD_OF_NAVIGATION: [f32; 2] = [2.0, 0.35];
const CONFLUENCE: [f32; 2] = [1.75, 0.45];
const LAKE_OUTLET: [f32; 2] = [1.75, 0.3];
const RIVER_BANK: [f32; 2] = [0.5, 0.2];
const LAKE_SHORE: f32 = 0.55;
const NO_WATER: f32 = 0.2;
/// A bay is worth this much times the share of its surroundings that is land. On a cape, which has
/// less than this share, boats have no shelter.
const BAY: f32 = 0.95;
const LEAST_SHELTER: f32 = 0.5;
/// The most that chance adds. It is the same at every size, and wide enough that the small changes
/// which another size makes to the land seldom alter the order of two sites.
const CHANCE: f32 = 0.75;

/// The least size of a river whose mouth, junction or outlet draws a town, and whose bank does.
const LEAST_RIVER_SIZE: f32 = 0.45;
const LEAST_BANK_SIZE: f32 = 0.3;
/// Boats need this discharge, and a river that falls no more than this over a quarter of a spacing.
const NAVIGABLE_M3S: f32 = 12.0;
const NAVIGABLE_SLOPE: f32 = 0.004;
const SLOPE_SPACINGS: f64 = 0.25;
/// Barren land leaves a site these shares of its appeal, without fresh water and with it.
const BARREN_SHARES: [f32; 2] = [0.05, 0.2];
/// Fertility and shelter are averaged over a fifth of a spacing by this many rounds of blur.
const BLUR_ROUNDS: usize = 4;
/// The side of the squares that each offer a site of every kind, in spacings.
const SQUARE_SPACINGS: f64 = 0.9;

/// Where a town could stand.
pub(super) struct Candidate {
    /// It may be in the water that the town stands by.
    pub at: Point,
    pub site: Site,
    has_fresh_water: bool,
    /// About 0.6 on a fertile plain, and 3 at the mouth of a great river.
    pub appeal: f32,
}

/// Every site, the most appealing first.
pub(super) fn find(country: &Country) -> Vec<Candidate> {
    let (world, chart) = (country.world, &country.chart);
    let known = |layer: Raster<f32>| layer.map(|it| if it.is_nan() { 0.0 } else { it });
    let land = known(country.land.clone()).blurred(BLUR_ROUNDS);
    let harvest = chart.mean(&|cell| country::fertility(world.biome[cell])).blurred(BLUR_ROUNDS);
    let level = levelness(country);

    let mut candidates = at_landmarks(country);
    candidates.extend(in_squares(country, &land));
    for candidate in &mut candidates {
        let at = chart.locate(candidate.at);
        let fertility = (harvest.sample(at) / land.sample(at).max(1e-3)).min(1.0);
        let barren = BARREN_SHARES[usize::from(candidate.has_fresh_water)];
        candidate.appeal *= (barren + (1.0 - barren) * fertility) * level.sample(at).sqrt();
    }
    candidates.sort_by(|a, b| b.appeal.total_cmp(&a.appeal));
    candidates
}

/// 1 on a plain, and a half where the mean slope to the next spots is twice an easy grade.
fn levelness(country: &Country) -> Raster<f32> {
    let (chart, height_m) = (&country.chart, &country.height_m);
    let steep = 2.0 * country::easy_grade(&chart.frame);
    Raster::from_fn(chart.size, |x, y| {
        let spot = chart.size.cell(x, y);
        let slopes = chart.size.neighbours(spot).map(|(way, next)| {
            (height_m[next] - height_m[spot]).abs() / chart.frame.step_m(y, way) as f32
        });
        1.0 / (1.0 + slopes.filter(|slope| !slope.is_nan()).sum::<f32>() / 8.0 / steep)
    })
}

/// The mouths, junctions and heads of navigation of rivers, and the outlets of lakes.
fn at_landmarks(country: &Country) -> Vec<Candidate> {
    let (world, size) = (country.world, country.world.frame.size());
    let chance = ValueNoise(Seed(world.config.world.seed).derive("landmarks"));
    let mut found = Vec::new();
    let mut offer = |at, site, [base, by_size]: [f32; 2], discharge_m3s| {
        let river_size = country.river_size(discharge_m3s);
        if river_size >= LEAST_RIVER_SIZE {
            let appeal = base + by_size * river_size + CHANCE * chance.at(country.in_spacings(at));
            found.push(Candidate { at, site, has_fresh_water: true, appeal });
        }
    };
    for river in world.rivers.rivers() {
        let last = &world.rivers[river.reaches[river.reaches.len() - 1]];
        let end = last.course[last.course.len() - 1].at;
        match last.mouth {
            Mouth::Junction(_) => offer(end, Site::Confluence, CONFLUENCE, last.discharge_m3s),
            Mouth::Sea => {
                offer(end, Site::Harbour, RIVER_MOUTH, last.discharge_m3s);
                if let Some(cell) = head_of_navigation(country, river) {
                    let discharge_m3s = world.water.discharge_m3s[cell];
                    offer(
                        size.centre(cell),
                        Site::HeadOfNavigation,
                        HEAD_OF_NAVIGATION,
                        discharge_m3s,
                    );
                }
            }
            _ => {}
        }
    }
    for lake in &world.lakes {
        if let LakeKind::Fresh { outlet } = lake.kind {
            offer(size.centre(outlet), Site::Lakeside, LAKE_OUTLET, lake.outflow_m3s as f32);
        }
    }
    found
}

/// Where boats from the sea meet a fall, a steep stretch or too little water, unless that is within
/// a spacing of the mouth.
fn head_of_navigation(country: &Country, river: &River) -> Option<Cell> {
    let (world, size) = (country.world, country.world.frame.size());
    let is_fall = |reach: &Reach, step: usize| {
        reach.drops.iter().any(|it| it.kind == DropKind::Waterfall && it.steps.contains(&step))
    };
    let upstream = river.reaches.iter().rev().map(|&id| &world.rivers[id]).flat_map(|reach| {
        reach.cells.iter().enumerate().rev().map(move |(step, &cell)| (cell, is_fall(reach, step)))
    });
    // Each cell that was passed, with its distance from the mouth.
    let mut passed: Vec<(Cell, f64)> = Vec::new();
    let mut below = 0;
    for (cell, is_fall) in upstream {
        let along_m = passed.last().map_or(0.0, |&(last, along_m)| {
            along_m + world.frame.distance_m(size.centre(last), size.centre(cell))
        });
        passed.push((cell, along_m));
        let span_m = SLOPE_SPACINGS * country.spacing_m;
        while below + 1 < passed.len() && along_m - passed[below + 1].1 >= span_m {
            below += 1;
        }
        let rise_m = world.water.surface_m[cell] - world.water.surface_m[passed[below].0];
        let is_steep = rise_m > NAVIGABLE_SLOPE * span_m.max(along_m - passed[below].1) as f32;
        if is_fall || is_steep || world.water.discharge_m3s[cell] < NAVIGABLE_M3S {
            return (along_m >= country.spacing_m).then_some(cell);
        }
    }
    None
}

/// A random point in each square of a lattice, and the square's nearest river bank, bay and lake
/// shore to that.
fn in_squares(country: &Country, land: &Raster<f32>) -> Vec<Candidate> {
    let (world, size) = (country.world, country.world.frame.size());
    let square_of = |at| country.in_spacings(at).map(|it| (it / SQUARE_SPACINGS).floor() as i64);
    let seed = Seed(world.config.world.seed).derive("sites");
    let seed_of = |[column, row]: [i64; 2]| -> Seed { seed.nth(column as u64).nth(row as u64) };
    let point_of = |square: [i64; 2]| {
        let within = |axis: usize| f64::from(seed_of(square).nth(axis as u64).unit());
        country.at_spacings([0, 1].map(|it| (square[it] as f64 + within(it)) * SQUARE_SPACINGS))
    };
    let mut nearest: BTreeMap<([i64; 2], u8), (f32, Candidate)> = BTreeMap::new();
    let mut offer = |at: Point, site: Site, worth: f32| {
        let square = square_of(at);
        let apart = (point_of(square) - at).length();
        let key = (square, if site == Site::Riverside { Site::Ford } else { site } as u8);
        if nearest.get(&key).is_none_or(|known| apart < known.0) {
            let appeal = worth + CHANCE * seed_of(square).nth(2).unit();
            let has_fresh_water = matches!(site, Site::Ford | Site::Riverside);
            nearest.insert(key, (apart, Candidate { at, site, has_fresh_water, appeal }));
        }
    };

    let [[west, north], [east, south]] =
        [Point::default(), size.at_share(Point::new(1.0, 1.0))].map(square_of);
    for square in (south..=north).flat_map(|row| (west..=east).map(move |column| [column, row])) {
        let at = point_of(square);
        if size.wrapping(false).contains(at) && world.water.cover[size.cell_at(at)].is_land() {
            offer(at, Site::Inland, NO_WATER);
        }
    }
    for (id, reach) in world.rivers.reaches() {
        if country.river_size(reach.discharge_m3s) < LEAST_BANK_SIZE {
            continue;
        }
        let depth_m = country::section(world, id, reach.discharge_m3s).depth_m;
        let site = if depth_m <= WADING_DEPTH_M { Site::Ford } else { Site::Riverside };
        for vertex in &reach.course {
            let river_size = country.river_size(vertex.discharge_m3s);
            if river_size >= LEAST_BANK_SIZE {
                offer(vertex.at, site, RIVER_BANK[0] + RIVER_BANK[1] * river_size);
            }
        }
    }
    for (cell, water) in shores(&world.water.cover) {
        let at = size.centre(cell);
        match (water, land.sample(country.chart.locate(at))) {
            (Cover::Lake, _) => offer(at, Site::Lakeside, LAKE_SHORE),
            (_, shelter @ LEAST_SHELTER..) => offer(at, Site::Harbour, BAY * shelter),
            _ => {}
        }
    }
    nearest.into_values().map(|(_, candidate)| candidate).collect()
}

/// The dry cells that share a side with a lake or the sea, and which of the two.
fn shores(cover: &Raster<Cover>) -> Vec<(Cell, Cover)> {
    let size = cover.size();
    parallel::flat_map(0..size.height(), |y| {
        let rows = [y.saturating_sub(1), y, (y + 1).min(size.height() - 1)].map(|y| cover.row(y));
        (0..size.width()).filter(move |&x| rows[1][x] == Cover::Land).filter_map(move |x| {
            let mut beside = Direction::SIDES_FIRST[..4].iter().map(|way| {
                let (dx, dy) = way.offset();
                rows[(1 + dy) as usize][size.column(x as isize + dx as isize)]
            });
            Some((size.cell(x, y), beside.find(|it| matches!(it, Cover::Lake | Cover::Sea))?))
        })
    })
}
