//! Traces each course onto the lattice, along the cheapest plots near its true line.
//!
//! A course is traced whole and alone, so it takes the same plots in any window. Where two want one
//! plot, their [`Claims`] decide.

use rustc_hash::FxHashMap;

use super::{
    claims::{Claim, Claims, Order},
    courses::{Course, SPACING},
    lattice::Spot,
    layout::{between, middle, spot_under},
    plots::{CoarseGrid, Plot, stride},
    routes::Routes,
};
use crate::{
    grid::{Cell, Direction},
    hydro::Cover,
};

/// How many plots a river may be pushed from its line.
const MAX_OFFSET: i32 = 2;

/// Costs, in plots of length. This one is for each plot's distance from the line, squared.
const OFFSET_COST: f32 = 2.0;
/// For crossing a sector's border. A river that weaves along one draws a ladder on the world map.
const CROSSING_COST: f32 = 2.0;
/// For a narrow river's plot beside a border, beyond which its bank can have no way into it.
const SKIRTING_COST: f32 = 4.0;
/// For a plot in the sea, which would end the river early, or off the lattice.
const OFF_LAND_COST: f32 = 3.0;
/// For each plot of line that a step passes over, so that no bend is cut off to save its length.
const SHORTCUT_COST: f32 = 2.5;
/// The plots of line that a plain step can pass over.
const STEP_PLOTS: f32 = 2.0;

/// A river reaches its lake or sea through at most this many plots that are partly water.
const LONGEST_INLET: f32 = 20.0;
/// Added to each plot's share of water, so that the path to a shore is short as well as wet.
const DRY_WETNESS: f32 = 0.1;

/// A plot of a traced course.
#[derive(Clone, Copy)]
struct Step {
    spot: Spot,
    /// The nearest station.
    station: usize,
    /// Whether this is past the mouth, in an arm of the sea that is narrower than a plot.
    is_tidal: bool,
}

pub fn trace(grid: &mut CoarseGrid, courses: &[Course]) -> Claims {
    let mut flooded = Vec::new();
    let traced = |course| {
        let mut steps = follow(grid, course);
        reach_still_water(grid, course, &mut steps, &mut flooded);
        steps
    };
    let chains: Vec<_> = courses.iter().map(traced).collect();
    for (plot, lake) in flooded {
        if grid.plots[plot] == Plot::Dry {
            grid.plots[plot] = lake;
        }
    }
    let mut claims = Claims::default();
    courses.iter().zip(&chains).for_each(|(course, it)| claim(grid, course, it, &mut claims));
    claims.uncross(grid);
    claims.drop_cut_off_ends();
    claims
}

/// The plots from a course's first station to its last.
fn follow(grid: &CoarseGrid, course: &Course) -> Vec<Step> {
    let mut corridor: FxHashMap<Spot, (f32, usize)> = FxHashMap::default();
    for (index, station) in course.stations.iter().enumerate() {
        let ((column, row), near) = (spot_under(station.at), -MAX_OFFSET..=MAX_OFFSET);
        for spot in near.clone().flat_map(|y| near.clone().map(move |x| (column + x, row + y))) {
            let fit = (between(station.at, middle(spot)).length(), index);
            let nearest = corridor.entry(spot).or_insert(fit);
            if fit.0 < nearest.0 {
                *nearest = fit;
            }
        }
    }
    let corridor = &corridor;
    let steps = |spot: Spot| {
        let open = Direction::ALL.into_iter().filter(move |&it| grid.allows_step(spot, it));
        open.filter_map(move |direction| {
            let next = (spot.0 + direction.offset().0, spot.1 + direction.offset().1);
            let &(offset, station) = corridor.get(&next)?;
            let passed = station.abs_diff(corridor[&spot].1) as f32 * SPACING;
            let is_narrow = !course.stations[station].is_wide();
            let mut sides = Direction::ALL.into_iter().step_by(2);
            let skirts = sides.any(|side| grid.border_at(next, side).is_some());
            let cost = stride(direction)
                + OFFSET_COST * offset * offset
                + SHORTCUT_COST * (passed - STEP_PLOTS).max(0.0)
                + CROSSING_COST * f32::from(grid.border_at(spot, direction).is_some())
                + SKIRTING_COST * f32::from(is_narrow && skirts)
                + OFF_LAND_COST * f32::from(is_off_land(grid, next));
            Some((next, cost))
        })
    };
    let [start, end] = [0, course.stations.len() - 1].map(|it| spot_under(course.stations[it].at));
    let route = Routes::find(start, steps, |spot| spot == end).expect("a corridor is connected");
    let step = |spot| Step { spot, station: corridor[&spot].1, is_tidal: false };
    route.into_iter().map(step).collect()
}

/// This asks the world and not the grid, which holds only a part of the course. A zoom keeps its
/// rivers on land by itself.
fn is_off_land(grid: &CoarseGrid, spot: Spot) -> bool {
    let (layout, cover) = (&grid.layout, &grid.world.water.cover);
    let is_sea = || {
        let cell = cover.size().cell_at(layout.centre(layout.lattice.at(spot)));
        matches!(cover[cell], Cover::Sea | Cover::Outside)
    };
    !layout.lattice.whole().contains(spot) || grid.factor == 1 && is_sea()
}

/// A true shore can be far from the nearest plot of its water. A lake is flooded up to it, and
/// toward the sea the river goes on as an estuary.
fn reach_still_water(
    grid: &CoarseGrid,
    course: &Course,
    steps: &mut Vec<Step>,
    flooded: &mut Vec<(Cell, Plot)>,
) {
    let (source, mouth) = (steps[0], steps[steps.len() - 1]);
    if let Some(water) = course.into {
        let (path, is_tidal) = (path_to(grid, mouth.spot, water), water == Plot::Sea);
        steps.extend(path.iter().map(|&it| Step { spot: grid.layout.spot(it), is_tidal, ..mouth }));
        flooded.extend(path.into_iter().filter(|_| !is_tidal).map(|plot| (plot, water)));
    }
    if let Some(lake) = course.from_lake.map(Plot::Lake) {
        let path = path_to(grid, source.spot, lake);
        steps.splice(..0, path.first().map(|&it| Step { spot: grid.layout.spot(it), ..source }));
        flooded.extend(path.into_iter().map(|plot| (plot, lake)));
    }
}

/// The wettest plots from a shore to the nearest plot of its water, without the shore's own.
fn path_to(grid: &CoarseGrid, shore: Spot, water: Plot) -> Vec<Cell> {
    let Some(shore) = grid.layout.plot(shore) else { return Vec::new() };
    let wetness = |plot: Cell| match water {
        Plot::Sea => grid.ground[plot].sea_share,
        _ => grid.ground[plot].lake_share,
    };
    let is_open = |plot| wetness(plot) > 0.0 && grid.layout.distance(shore, plot) <= LONGEST_INLET;
    let steps = |plot| {
        let open = grid.beside(plot).filter(|&(_, next)| is_open(next));
        open.map(|(_, next)| (next, 1.0 / (DRY_WETNESS + wetness(next))))
    };
    let path = Routes::find(shore, steps, |plot| grid.plots[plot] == water);
    path.into_iter().flatten().skip(1).collect()
}

fn claim(grid: &CoarseGrid, course: &Course, steps: &[Step], claims: &mut Claims) {
    let plot_of = |index: usize| grid.layout.plot(steps.get(index)?.spot);
    let mut order = Order::at(course, f32::MIN);
    for (index, step) in steps.iter().enumerate() {
        order = Order::at(course, step.station as f32 * SPACING).max(order.successor());
        let (Some(plot), next) = (plot_of(index), plot_of(index + 1)) else { continue };
        match grid.plots[plot] {
            // Where a river comes out of the water that it ends in, it only skirts the shore.
            lake @ Plot::Lake(_) if course.into != Some(lake) => {
                claims.outlets.extend(next.map(|next| (next, plot)));
            }
            Plot::Lake(_) | Plot::Sea => {}
            _ => {
                let mut claim = Claim::new(grid, course, step.station, plot, order);
                claim.is_source = index == 0 || plot_of(index - 1).is_none();
                (claim.channel.next, claim.channel.is_tidal) = (next, step.is_tidal);
                claims.add(plot, claim);
            }
        }
    }
}
