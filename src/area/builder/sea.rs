//! Leaves out the open sea, except for lanes that join the islands.
//!
//! An area must be whole by itself, so the lanes depend on its window.

use std::collections::BTreeMap;

use petgraph::unionfind::UnionFind;

use super::plan::AreaPlan;
use crate::{
    area::coarse::{
        Plot,
        routes::{Routes, nearest, regions},
        stride,
    },
    grid::Cell,
};

pub fn remove_open_sea(plan: &mut AreaPlan) {
    let is_ashore = |plot: &Cell| !matches!(plan.grid.plots[*plot], Plot::Sea | Plot::Absent);
    let reach =
        (plan.settings.inshore as usize).clamp(1, plan.grid.size.width() + plan.grid.size.height());
    let shore = nearest(plan.grid.size, plan.grid.size.cells().filter(is_ashore), reach);
    let is_open = |plot: Cell| plan.grid.plots[plot] == Plot::Sea && shore[plot].is_none();

    let islands = regions(plan.grid.size, |plot| {
        let is_kept = plan.grid.plots[plot] != Plot::Absent && !is_open(plot);
        (is_kept && plan.is_inside(plot)).then_some(())
    });
    let mut harbours = BTreeMap::new();
    for (island, plots) in islands.iter().enumerate() {
        let faces_open_sea = |&&plot: &&Cell| plan.grid.beside(plot).any(|(_, next)| is_open(next));
        harbours.extend(plots.iter().filter(faces_open_sea).map(|&plot| (plot, island)));
    }
    let steps = |plot| {
        let may_enter = |&(_, next): &(_, Cell)| {
            is_open(next) && plan.is_inside(next) || harbours.contains_key(&next)
        };
        plan.grid
            .line_steps(plot)
            .filter(may_enter)
            .map(|(direction, next)| (next, stride(direction)))
    };
    let mut joined = UnionFind::new(islands.len());
    let mut lanes = Vec::new();
    for lane in Routes::connections(&harbours, steps) {
        let open: Vec<_> = lane.plots.into_iter().filter(|&plot| is_open(plot)).collect();
        let [one, other] = lane.groups;
        if open.len() <= plan.settings.longest_lane as usize && joined.union(one, other) {
            lanes.extend(open);
        }
    }

    let open: Vec<_> = plan.grid.size.cells().filter(|&plot| is_open(plot)).collect();
    plan.lanes.extend(lanes);
    for plot in open.into_iter().filter(|plot| !plan.lanes.contains(plot)) {
        plan.grid.plots[plot] = Plot::Absent;
    }
}
