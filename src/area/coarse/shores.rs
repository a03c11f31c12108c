//! Keeps lakes and arms of the sea whole where they are thinner than a plot.

use std::collections::BTreeMap;

use petgraph::unionfind::UnionFind;

use super::{
    plots::{CoarseGrid, Plot},
    routes::{Routes, regions},
};
use crate::{grid::Cell, hydro::LakeId};

/// Fewer plots of sea, shut in by land, are only the wider parts of an estuary.
const LEAST_SEA_PLOTS: usize = 4;
/// Added to each plot's share of water, so that the cost of a nearly dry one stays finite.
const DRY_WETNESS: f32 = 0.02;

pub fn keep_whole(grid: &mut CoarseGrid) {
    keep_small_lakes(grid);
    for pocket in regions(grid.size, |plot| (grid.plots[plot] == Plot::Sea).then_some(())) {
        if pocket.len() < LEAST_SEA_PLOTS && !pocket.iter().any(|&plot| grid.size.is_edge(plot)) {
            pocket.into_iter().for_each(|plot| grid.plots[plot] = Plot::Dry);
        }
    }
    join_pieces(grid, |grid, plot| {
        let ground = grid.ground[plot];
        Some((Plot::Lake(ground.lake?), ground.lake_share))
    });
    join_pieces(grid, |grid, plot| {
        Some((Plot::Sea, grid.ground[plot].sea_share)).filter(|&(_, share)| share > 0.0)
    });
}

/// Gives each lake the plot that holds most of it.
fn keep_small_lakes(grid: &mut CoarseGrid) {
    let share = |plot: Cell| grid.ground[plot].lake_share;
    let mut fullest: BTreeMap<LakeId, Cell> = BTreeMap::new();
    for plot in grid.size.cells() {
        if let Some(lake) = grid.ground[plot].lake {
            let best = fullest.entry(lake).or_insert(plot);
            if share(plot) > share(*best) {
                *best = plot;
            }
        }
    }
    for (lake, plot) in fullest {
        if grid.plots[plot] == Plot::Dry && grid.shows(lake) {
            grid.plots[plot] = Plot::Lake(lake);
        }
    }
}

/// Floods the wettest path between the pieces of each water, or a river would end in one piece and
/// start again from another. `held` gives the water that a plot has some of, and its share.
fn join_pieces(grid: &mut CoarseGrid, held: fn(&CoarseGrid, Cell) -> Option<(Plot, f32)>) {
    let water = |plot| Some(held(grid, plot)?.0);
    let pieces = regions(grid.size, |plot| water(plot).filter(|&water| grid.plots[plot] == water));
    let is_dry = |plot: Cell| grid.plots[plot] == Plot::Dry;
    let mut edges = BTreeMap::new();
    for (piece, plots) in pieces.iter().enumerate() {
        let is_edge = |&&plot: &&Cell| grid.beside(plot).any(|(_, next)| is_dry(next));
        edges.extend(plots.iter().filter(is_edge).map(|&plot| (plot, piece)));
    }
    let step = |plot, next| {
        let (other, share) = held(grid, next)?;
        let is_open = Some(other) == water(plot) && (is_dry(next) || edges.contains_key(&next));
        is_open.then_some((next, 1.0 / (DRY_WETNESS + share)))
    };
    let steps = |plot| grid.beside(plot).filter_map(move |(_, next)| step(plot, next));
    let mut joined = UnionFind::new(pieces.len());
    for strait in Routes::connections(&edges, steps) {
        if joined.union(strait.groups[0], strait.groups[1]) {
            let water = grid.plots[strait.plots[0]];
            strait.plots.into_iter().for_each(|plot| grid.plots[plot] = water);
        }
    }
}
