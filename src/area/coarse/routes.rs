//! Searches over the plots, which the stages share.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BinaryHeap},
    hash::Hash,
};

use rustc_hash::FxHashMap;

use super::layout::Layout;
use crate::grid::{Cell, Raster, Size};

#[derive(Clone, Copy)]
struct Visit<Node> {
    cost: f32,
    from: Option<Node>,
    start: Node,
}

/// The cheapest route to each plot from any of several starts (Dijkstra 1959).
pub struct Routes<Node = Cell> {
    visits: FxHashMap<Node, Visit<Node>>,
    /// The plots that were reached, the cheapest first.
    pub reached: Vec<Node>,
}

/// The cheapest route between two groups of starts.
pub struct Connection {
    pub groups: [usize; 2],
    cost: f32,
    /// From the first group to the second.
    pub plots: Vec<Cell>,
}

impl<Node: Copy + Ord + Hash> Routes<Node> {
    /// Spreads until it has reached a goal, or all that it can. `steps` gives each plot that can
    /// follow one, with the cost.
    pub fn spread<Steps: IntoIterator<Item = (Node, f32)>>(
        starts: impl IntoIterator<Item = (Node, f32)>,
        steps: impl Fn(Node) -> Steps,
        is_goal: impl Fn(Node) -> bool,
    ) -> Self {
        let visit = |(start, cost)| (start, Visit { cost, from: None, start });
        let mut visits: FxHashMap<_, _> = starts.into_iter().map(visit).collect();
        // Costs are not negative, so their bits are in the same order.
        let entry = |plot: Node, cost: f32| Reverse((cost.to_bits(), plot));
        let mut queue: BinaryHeap<_> =
            visits.iter().map(|(&plot, visit)| entry(plot, visit.cost)).collect();
        let mut reached = Vec::new();
        while let Some(Reverse((bits, plot))) = queue.pop() {
            let here = visits[&plot];
            if here.cost.to_bits() != bits {
                continue;
            }
            reached.push(plot);
            if is_goal(plot) {
                break;
            }
            for (next, step_cost) in steps(plot) {
                let cost = here.cost + step_cost;
                if visits.get(&next).is_none_or(|known| cost < known.cost) {
                    visits.insert(next, Visit { cost, from: Some(plot), start: here.start });
                    queue.push(entry(next, cost));
                }
            }
        }
        Self { visits, reached }
    }

    /// The route from a plot that was reached back to its start.
    pub fn back_from(&self, plot: Node) -> impl Iterator<Item = Node> {
        std::iter::successors(Some(plot), |plot| self.visits[plot].from)
    }

    /// The cheapest route from a start to a goal, with both ends.
    pub fn find<Steps: IntoIterator<Item = (Node, f32)>>(
        start: Node,
        steps: impl Fn(Node) -> Steps,
        is_goal: impl Fn(Node) -> bool,
    ) -> Option<Vec<Node>> {
        let routes = Self::spread([(start, 0.0)], steps, &is_goal);
        let goal = routes.reached.last().copied().filter(|&plot| is_goal(plot))?;
        let mut route: Vec<_> = routes.back_from(goal).collect();
        route.reverse();
        Some(route)
    }
}

impl Routes {
    /// A connection for each two groups whose searches meet, the cheapest first. These hold a
    /// minimum spanning tree of the groups (Mehlhorn 1988), and cost one search for them all.
    pub fn connections<Steps: IntoIterator<Item = (Cell, f32)>>(
        starts: &BTreeMap<Cell, usize>,
        steps: impl Fn(Cell) -> Steps,
    ) -> Vec<Connection> {
        let routes = Self::spread(starts.keys().map(|&start| (start, 0.0)), &steps, |_| false);
        let mut meetings: BTreeMap<[usize; 2], (f32, Cell, Cell)> = BTreeMap::new();
        for &plot in &routes.reached {
            let here = routes.visits[&plot];
            for (next, step_cost) in steps(plot) {
                let there = routes.visits[&next];
                if here.start != there.start && starts[&here.start] < starts[&there.start] {
                    let meeting = (here.cost + step_cost + there.cost, plot, next);
                    let groups = [starts[&here.start], starts[&there.start]];
                    let best = meetings.entry(groups).or_insert(meeting);
                    if meeting.0 < best.0 {
                        *best = meeting;
                    }
                }
            }
        }
        let connection = |(groups, (cost, near, far))| {
            let mut plots: Vec<_> = routes.back_from(near).collect();
            plots.reverse();
            plots.extend(routes.back_from(far));
            Connection { groups, cost, plots }
        };
        let mut connections: Vec<_> = meetings.into_iter().map(connection).collect();
        connections.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        connections
    }
}

/// The groups of plots that share sides and have the same kind.
pub fn regions<T: PartialEq>(size: Size, kind_of: impl Fn(Cell) -> Option<T>) -> Vec<Vec<Cell>> {
    let mut seen = Raster::filled(size, false);
    let mut regions = Vec::new();
    for first in size.cells() {
        let wanted = kind_of(first);
        if seen[first] || wanted.is_none() {
            continue;
        }
        seen[first] = true;
        let (mut region, mut done) = (vec![first], 0);
        while let Some(&plot) = region.get(done) {
            done += 1;
            for (direction, next) in size.neighbours(plot) {
                if !direction.is_diagonal() && !seen[next] && kind_of(next) == wanted {
                    seen[next] = true;
                    region.push(next);
                }
            }
        }
        regions.push(region);
    }
    regions
}

/// For each plot within `reach` steps of a source, one of the nearest.
pub fn nearest(
    size: Size,
    sources: impl IntoIterator<Item = Cell>,
    reach: usize,
) -> Raster<Option<Cell>> {
    let mut nearest = Raster::filled(size, None);
    let mut front: Vec<Cell> = sources.into_iter().collect();
    front.iter().for_each(|&source| nearest[source] = Some(source));
    for _ in 0..reach {
        let mut next_front = Vec::new();
        // Straight steps go first, so that a source in a straight line wins over a diagonal one.
        for diagonal in [false, true] {
            for &plot in &front {
                for (direction, next) in size.neighbours(plot) {
                    if direction.is_diagonal() == diagonal && nearest[next].is_none() {
                        nearest[next] = nearest[plot];
                        next_front.push(next);
                    }
                }
            }
        }
        front = next_front;
    }
    nearest
}

/// Up to `count` of the best-scored plots, each more than `gap` steps from those before it.
pub fn best_apart(
    layout: &Layout,
    scored: impl IntoIterator<Item = (Cell, f32)>,
    gap: usize,
    count: usize,
) -> Vec<Cell> {
    let mut scored: Vec<_> = scored.into_iter().collect();
    scored.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut taken = Raster::filled(layout.size, false);
    let mut take = |plot: Cell| {
        let is_free = !taken[plot];
        if is_free {
            layout.around(plot, gap).for_each(|near| taken[near] = true);
        }
        is_free
    };
    scored.into_iter().map(|(plot, _)| plot).filter(|&plot| take(plot)).take(count).collect()
}

/// The plots that score best within `gap` steps of themselves. Unlike [`best_apart`], the choice
/// depends on nothing further off.
pub fn local_best(layout: &Layout, scored: &BTreeMap<Cell, f32>, gap: usize) -> Vec<Cell> {
    let is_best = |&(&plot, &score): &(&Cell, &f32)| {
        let (x, y) = layout.size.xy(plot);
        let columns = [x.saturating_sub(gap), (x + gap).min(layout.size.width() - 1)];
        (y.saturating_sub(gap)..layout.size.height().min(y + gap + 1)).all(|y| {
            let [first, last] = columns.map(|x| layout.size.cell(x, y));
            scored.range(first..=last).all(|(&other, &rival)| (rival, other) <= (score, plot))
        })
    };
    scored.iter().filter(is_best).map(|(&plot, _)| plot).collect()
}
