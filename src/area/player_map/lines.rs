//! Rivers and roads as lines from square to square.
//!
//! A line that winds along the border of two squares crosses it many times, and a wide river has
//! many currents side by side. Drawn as they are, both would make ladders, so each is thinned.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use super::squares::{Square, Squares};
use crate::area::{Area, Arms, Heading, LocationId, Way};

/// A square's column and row, which may be out of view.
type Position = (i64, i64);

/// The lines between squares that share a side.
#[derive(Default)]
struct Network(BTreeMap<Position, BTreeSet<Position>>);

impl Network {
    fn has(&self, position: Position) -> bool {
        self.0.get(&position).is_some_and(|links| !links.is_empty())
    }

    fn links(&self, from: Position, to: Position) -> bool {
        self.0.get(&from).is_some_and(|links| links.contains(&to))
    }

    /// Joins two adjacent squares, unless a short way round already does.
    fn join(&mut self, from: Position, to: Position) {
        let (across, down) = (to.0 - from.0, to.1 - from.1);
        if across != 0 && down != 0 {
            let corners = [(to.0, from.1), (from.0, to.1)];
            let uses =
                |corner| u8::from(self.links(from, corner)) + u8::from(self.links(corner, to));
            let corner = corners[usize::from(uses(corners[1]) > uses(corners[0]))];
            self.join(from, corner);
            return self.join(corner, to);
        }
        let goes_round = |side: i64| {
            let [a, b] = [from, to].map(|(x, y)| (x + side * down, y + side * across));
            self.links(from, a) && self.links(a, b) && self.links(b, to)
        };
        if from != to && !goes_round(1) && !goes_round(-1) {
            self.0.entry(from).or_default().insert(to);
            self.0.entry(to).or_default().insert(from);
        }
    }

    fn draw(&self, squares: &mut Squares, arms: for<'s> fn(&'s mut Square) -> &'s mut Arms) {
        for (&from, links) in &self.0 {
            let Some(spot) = squares.in_view(from) else { continue };
            for to in links {
                arms(squares.at_mut(spot)).add(match (to.0 - from.0, to.1 - from.1) {
                    (1, _) => Heading::East,
                    (-1, _) => Heading::West,
                    (_, 1) => Heading::South,
                    _ => Heading::North,
                });
            }
        }
    }
}

/// Follows the currents from each source, the longest first, until they meet a line.
pub fn add_rivers(area: &Area, squares: &mut Squares) {
    let mut network = Network::default();
    let mut is_traced = vec![false; area.locations().len()];
    for source in sources(area) {
        let is_still = |id: &LocationId| area[*id].kind.is_wet() && area[*id].current().is_none();
        let lake = area.exits(source).map(|exit| exit.to).filter(|_| !area.is_broad_water(source));
        let lake = lake.filter(is_still).find(|&id| Some(id) != area.downstream(source));
        let mut course = Vec::from_iter(lake.map(|lake| squares.position(area[lake].at)));
        let mut is_lane = false;
        for id in std::iter::successors(Some(source), |&id| area.downstream(id)) {
            let position @ (x, y) = squares.position(area[id].at);
            // A course that comes back to a square has only wound about.
            let recent = course.len().saturating_sub(4);
            let earlier = course[recent..].iter().position(|&it| it == position);
            earlier.inspect(|index| course.truncate(recent + index));
            course.push(position);
            if network.has(position) && (course.len() > 2 || area.is_broad_water(id)) {
                is_lane = area.is_broad_water(source) && course.len() <= 2;
                break;
            }
            let around = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1)];
            let mut around = around.into_iter().map(|(across, down)| (x + across, y + down));
            let is_met = std::mem::replace(&mut is_traced[id.index()], true);
            let line = around.find(|&it| network.has(it));
            if let Some(line) = line.filter(|_| is_met || area.is_broad_water(id)) {
                is_lane = area.is_broad_water(source) && course.len() <= 2;
                course.extend((!network.has(position)).then_some(line));
                break;
            } else if is_met {
                break;
            }
        }
        if !is_lane {
            course.windows(2).for_each(|pair| network.join(pair[0], pair[1]));
        }
    }
    network.draw(squares, |square| &mut square.river);
}

/// The flowing locations that no current enters, those with the longest course first.
fn sources(area: &Area) -> Vec<LocationId> {
    let mut inflows = vec![0_u8; area.locations().len()];
    area.iter().filter_map(|(id, _)| area.downstream(id)).for_each(|to| inflows[to.index()] += 1);
    let is_source = |id: &LocationId| inflows[id.index()] == 0 && area.downstream(*id).is_some();
    let mut sources = Vec::from_iter(area.iter().map(|(id, _)| id).filter(is_source));
    // Each location is measured once, which also ends a walk round currents that loop.
    let mut steps_to_end: Vec<Option<usize>> = vec![None; area.locations().len()];
    for &source in &sources {
        let (mut walked, mut next) = (Vec::new(), Some(source));
        while let Some(id) = next.filter(|id| steps_to_end[id.index()].is_none()) {
            steps_to_end[id.index()] = Some(0);
            walked.push(id);
            next = area.downstream(id);
        }
        let beyond = next.and_then(|id| steps_to_end[id.index()]).unwrap_or(0);
        for (steps, id) in (beyond + 1..).zip(walked.into_iter().rev()) {
            steps_to_end[id.index()] = Some(steps);
        }
    }
    sources.sort_by_key(|id| Reverse(steps_to_end[id.index()]));
    sources
}

pub fn add_roads(area: &Area, squares: &mut Squares) {
    let (mut steps, mut ends) = (Vec::new(), BTreeSet::new());
    for (id, location) in area.iter().filter(|(_, location)| location.at.z == 0) {
        let from = squares.position(location.at);
        let roads = area.exits(id).filter(|exit| matches!(exit.way, Way::Road | Way::Bridge));
        ends.extend((roads.clone().count() == 1).then_some(from));
        let onward = roads.filter(|exit| id < exit.to);
        steps.extend(onward.map(|exit| (from, squares.position(area[exit.to].at))));
    }
    // A diagonal step goes round by a corner, and takes one that a straight step has opened.
    steps.sort_by_key(|(from, to)| from.0 != to.0 && from.1 != to.1);
    let mut network = Network::default();
    steps.into_iter().for_each(|(from, to)| network.join(from, to));
    // A road that only dips into a square leaves a stub there.
    let is_goal = |position| {
        ends.contains(&position) || squares.in_view(position).is_some_and(|it| squares[it].has_town)
    };
    let stubs =
        network.0.iter().filter(|&(&position, links)| links.len() == 1 && !is_goal(position));
    for stub in Vec::from_iter(stubs.map(|(&position, _)| position)) {
        for other in network.0.remove(&stub).into_iter().flatten() {
            network.0.entry(other).or_default().remove(&stub);
        }
    }
    network.draw(squares, |square| &mut square.road);
}
