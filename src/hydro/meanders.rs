//! Lets a river wander over its floodplain, by the model of Howard and Knutson (1984).
//!
//! Each point of the line moves sideways at a rate that follows from the curvature there and just
//! upstream:
//!
//! ```text
//! rate(s) ∝ Ω κ(s) + Γ · (the mean of κ upstream of s, weighted by e^(−distance / lag))
//! ```
//!
//! So bends grow, lean and travel down the valley, until a neck closes and leaves an oxbow. Lengths
//! are counted in channel widths, which makes a brook and a great river the same shape.

use super::Hydraulics;
use crate::{
    grid::{Point, filter::linear, noise::ValueNoise, smoothstep},
    seed::Seed,
};

/// The line strays at most this many widths from its valley's.
pub(crate) const BELT_WIDTHS: f32 = 9.0;

/// Ω and Γ.
const LOCAL_WEIGHT: f32 = -1.0;
const UPSTREAM_WEIGHT: f32 = 2.5;
/// The lag in widths, which sets the wavelength at 10 to 14 widths (Leopold and Wolman 1960).
const LAG_WIDTHS: f32 = 1.6;
/// The steps of time, and the widths that a bank retreats in one at a curvature of 1 per width.
const STEPS: usize = 48;
const RATE_WIDTHS: f32 = 0.4;
/// A bend that is tighter than this, per width, erodes the bank below it no faster.
const MOST_CURVATURE: f32 = 0.45;
/// Bends that are tighter than this, per width, are rounded off, in at most so many rounds.
const TIGHTEST_CURVATURE: f32 = 0.7;
const EASING_ROUNDS: usize = 16;
/// The distance between nodes while they move, in widths, and the steps after which it is restored.
const SPACING_WIDTHS: f32 = 0.7;
const STEPS_PER_RESPACING: usize = 3;
/// The distance between the nodes of the result, in widths.
const FINAL_SPACING_WIDTHS: f32 = 0.33;
/// Rivers meander freely up to the first slope, and run straight from the second on.
const SLOPES: [f32; 2] = [0.004, 0.02];
/// The slope is measured over this many nodes each way.
const SLOPE_NODES: usize = 8;
/// The room opens by at most this much in a unit of length, as it does from each end.
const FLARE: f32 = 0.7;
/// The line starts as a wave whose length and swing, in widths, wander between these bounds.
const FIRST_WAVELENGTH_WIDTHS: [f32; 2] = [7.0, 17.0];
const FIRST_SWING_WIDTHS: [f32; 2] = [0.0, 2.0];
/// The wave's axis wanders by up to this many widths, in sweeps of this many patches.
const WANDER_WIDTHS: f32 = 4.0;
const WANDER_PATCHES: f32 = 2.0;
/// Banks erode between these rates, in patches of this many widths, so that no two bends are alike.
const ERODIBILITY: [f32; 2] = [0.15, 1.45];
const PATCH_WIDTHS: f32 = 6.0;
/// A neck is cut off when the line comes this many widths from itself.
const NECK_WIDTHS: f32 = 1.9;
/// Nodes that are fewer than this apart along the line are one bend, and no neck.
const SHORTEST_LOOP_NODES: usize = 10;
/// An oxbow has silted up within this many widths of other water, and is gone if less is left than
/// this many nodes.
const OXBOW_CLEARANCE_WIDTHS: f32 = 2.2;
const SHORTEST_OXBOW_NODES: usize = 9;

/// A point of a valley's line.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Station {
    /// In metres, east and south.
    pub at: Point,
    pub discharge_m3s: f32,
    pub surface_m: f32,
    /// How far the floodplain reaches to the left and to the right, looking downstream.
    pub room_m: [f32; 2],
}

/// A point of a river's line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Node {
    /// In metres, east and south.
    pub at: Point,
    /// Its place in the valley, as a fractional index of the stations. It never falls along a line.
    pub along: f32,
}

/// A river's line, and the loops that it has abandoned.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Meanders {
    /// From the valley's first station to its last.
    pub line: Vec<Node>,
    pub oxbows: Vec<Vec<Node>>,
}

/// The river that a valley would hold. It keeps within the room, and clear of itself.
pub(crate) fn migrate(stations: &[Station], seed: Seed) -> Meanders {
    let as_node =
        |(index, station): (usize, &Station)| Node { at: station.at, along: index as f32 };
    let given: Vec<_> = stations.iter().enumerate().map(as_node).collect();
    if given.len() < 2 {
        return Meanders { line: given, oxbows: Vec::new() };
    }
    let valley = Valley::new(stations, &given, seed);
    let (mut line, mut loops) = (valley.first_line(seed.derive("bends")), Vec::new());
    for step in 1..=STEPS {
        valley.erode_banks(&mut line);
        if step % STEPS_PER_RESPACING == 0 {
            valley.cut_necks(&mut line, &mut loops);
            line = respaced(&line, |along| SPACING_WIDTHS * valley.site(along).width_m);
        }
    }
    valley.ease_corners(&mut line);
    let oxbows = valley.oxbows(loops, &line);
    Meanders {
        line: valley.finished(&line),
        oxbows: oxbows.iter().map(|oxbow| valley.finished(oxbow)).collect(),
    }
}

/// A point of the valley's line, at the spacing of the nodes.
#[derive(Clone, Copy)]
struct Site {
    /// `along` counts the stations here. In the moving line it counts these sites.
    node: Node,
    width_m: f32,
    /// How far the middle of the river may go to the left and to the right.
    room_m: [f32; 2],
    erodibility: f32,
}

struct Valley {
    sites: Vec<Site>,
}

impl Valley {
    fn new(stations: &[Station], line: &[Node], seed: Seed) -> Self {
        let read = |along, value: &dyn Fn(&Station) -> f32| linear(stations, along, value);
        let width_m = |along| Hydraulics::width_m(read(along, &|it| it.discharge_m3s).max(1e-4));
        let nodes = respaced(line, |along| SPACING_WIDTHS * width_m(along));
        let site = |(index, &node): (usize, &Node)| {
            let width_m = width_m(node.along);
            let span =
                index.saturating_sub(SLOPE_NODES)..(index + SLOPE_NODES).min(nodes.len() - 1);
            let [top_m, foot_m] =
                [span.start, span.end].map(|end| read(nodes[end].along, &|it| it.surface_m));
            let slope = (top_m - foot_m) / (span.len() as f32 * SPACING_WIDTHS * width_m);
            let belt_m = BELT_WIDTHS * width_m * smoothstep(SLOPES[1], SLOPES[0], slope).powi(2);
            let room_m = [0, 1].map(|side| {
                (read(node.along, &|it| it.room_m[side]) - width_m / 2.0).clamp(0.0, belt_m)
            });
            Site { node, width_m, room_m, erodibility: patchy(ERODIBILITY, seed, index as f32) }
        };
        let mut valley = Self { sites: nodes.iter().enumerate().map(site).collect() };
        valley.share_hairpins();
        valley.flare_room();
        valley
    }

    fn site(&self, along: f32) -> &Site {
        &self.sites[((along + 0.5) as usize).min(self.sites.len() - 1)]
    }

    /// Whether the valley turns so far between two sites that it doubles back.
    fn is_hairpin(&self, first: usize, second: usize) -> bool {
        let (from, to) = (&self.sites[first], &self.sites[second]);
        let way_m = first.abs_diff(second) as f32 * SPACING_WIDTHS * from.width_m.min(to.width_m);
        first.abs_diff(second) >= SHORTEST_LOOP_NODES
            && 2.0 * (to.node.at - from.node.at).length() < way_m
    }

    /// Gives each limb of a hairpin half of the ground between them.
    fn share_hairpins(&mut self) {
        let nodes: Vec<_> = self.sites.iter().map(|site| site.node).collect();
        for first in 0..nodes.len() {
            let width_m = self.sites[first].width_m;
            let reach_m = (2.0 * BELT_WIDTHS + NECK_WIDTHS) * width_m;
            for second in self.near(&nodes, first, nodes[first].at, reach_m) {
                if self.is_hairpin(first, second) {
                    for (own, other) in [(first, second), (second, first)] {
                        let apart = nodes[other].at - nodes[own].at;
                        let side = usize::from(heading(&nodes, own).cross(apart) > 0.0);
                        let half_m = (apart.length() - NECK_WIDTHS * width_m).max(0.0) / 2.0;
                        let room_m = &mut self.sites[own].room_m[side];
                        *room_m = room_m.min(half_m);
                    }
                }
            }
        }
    }

    /// Closes the room at both ends, and rounds off its corners.
    fn flare_room(&mut self) {
        for _ in 0..2 {
            let mut most_m = [0.0; 2];
            for site in &mut self.sites {
                site.room_m = [0, 1].map(|side| site.room_m[side].min(most_m[side]));
                most_m = site.room_m.map(|m| m + FLARE * SPACING_WIDTHS * site.width_m);
            }
            self.sites.reverse();
        }
    }

    /// The positions of the nodes from `start` on that are within `reach_m` of a point.
    fn near(&self, nodes: &[Node], start: usize, point: Point, reach_m: f32) -> Vec<usize> {
        let (mut found, mut index) = (Vec::new(), start);
        while let Some(node) = nodes.get(index) {
            let beyond_m = (node.at - point).length() - reach_m;
            if beyond_m < 0.0 {
                found.push(index);
            }
            // A line cannot come nearer faster than it advances, so most of it is skipped. The
            // margin allows for a river that widens on the way.
            let step_m = (nodes[(index + 1).min(nodes.len() - 1)].at - node.at).length();
            index = index.saturating_add(((beyond_m / (4.0 * step_m)) as usize).max(1));
        }
        found
    }

    fn first_line(&self, seed: Seed) -> Vec<Node> {
        let nodes: Vec<_> = self.sites.iter().map(|site| site.node).collect();
        let mut turns = seed.unit();
        let swung = |(index, site): (usize, &Site)| {
            let along = index as f32;
            let wavelength = patchy(FIRST_WAVELENGTH_WIDTHS, seed.nth(0), along);
            turns = (turns + SPACING_WIDTHS / wavelength).fract();
            let swing = Point::heading(turns).y * patchy(FIRST_SWING_WIDTHS, seed.nth(1), along);
            let axis = WANDER_WIDTHS * patchy([-1.0, 1.0], seed.nth(2), along / WANDER_PATCHES);
            let room_m = site.room_m[usize::from(swing + axis > 0.0)];
            let widest_m = (FIRST_SWING_WIDTHS[1] + WANDER_WIDTHS) * site.width_m;
            let swing_m = (swing + axis) * site.width_m * (room_m / widest_m).min(1.0);
            let at = site.node.at + heading(&nodes, index).perpendicular() * swing_m;
            Node { at, along: index as f32 }
        };
        self.sites.iter().enumerate().map(swung).collect()
    }

    /// The curvature per width at each node but the two ends. It is positive in a turn to the right.
    fn curvature(&self, line: &[Node]) -> Vec<f32> {
        let turn = |[before, here, after]: &[Node; 3]| {
            Point::curvature([before.at, here.at, after.at]) * self.site(here.along).width_m
        };
        line.array_windows().map(turn).collect()
    }

    /// One step of time.
    fn erode_banks(&self, line: &mut [Node]) {
        let curvature = self.curvature(line);
        let forgetting = SPACING_WIDTHS / (LAG_WIDTHS + SPACING_WIDTHS / 2.0);
        let (mut upstream, mut last, mut before) = (0.0, 0.0, line[0].at);
        for (index, &own) in curvature.iter().enumerate() {
            // Averaging with the neighbours keeps long steps of time stable.
            let around = curvature[index.saturating_sub(1)]
                + curvature[(index + 1).min(curvature.len() - 1)];
            let local = (0.6 * own + 0.2 * around).clamp(-1.0, 1.0);
            let felt = ((local + last) / 2.0).clamp(-MOST_CURVATURE, MOST_CURVATURE);
            upstream += (felt - upstream) * forgetting;
            last = local;
            let (node, site) = (line[index + 1], self.site(line[index + 1].along));
            let rate = (LOCAL_WEIGHT * local + UPSTREAM_WEIGHT * upstream) * site.erodibility;
            let left = (before - line[index + 2].at).unit().perpendicular();
            before = node.at;
            line[index + 1] = self.moved(node, left * (RATE_WIDTHS * site.width_m * rate));
        }
    }

    /// A node after a shift, which slows toward the edge of the floodplain and stops there.
    fn moved(&self, node: Node, shift: Point) -> Node {
        let (along, offset, side) = self.project(node);
        let (room_m, offset_m) = (self.site(along).room_m[side], offset.length());
        let outward_m = shift.dot(offset.unit()).max(0.0);
        let held_m = outward_m * smoothstep(0.5 * room_m, room_m + f32::EPSILON, offset_m);
        let excess_m = offset_m + outward_m - room_m;
        let allowed = shift - offset.unit() * held_m.max(excess_m);
        let is_confined = self.site(along).room_m == [0.0; 2];
        Node { at: node.at + if is_confined { offset * -1.0 } else { allowed }, along }
    }

    /// The nearest place on the valley's line, the way from there to a node, and the side of that.
    fn project(&self, node: Node) -> (f32, Point, usize) {
        let last = self.sites.len() - 2;
        let ends = |first: usize| [first, first + 1].map(|index| self.sites[index].node.at);
        let onto = |first: usize| node.at.project(ends(first)[0], ends(first)[1]);
        let mut first = (node.along as usize).min(last);
        while first < last && onto(first).0 >= 1.0 {
            first += 1;
        }
        while first > 0 && onto(first).0 <= 0.0 {
            first -= 1;
        }
        let ((share, offset), [from, to]) = (onto(first), ends(first));
        (first as f32 + share, offset, usize::from((to - from).cross(offset) > 0.0))
    }

    /// Cuts through each neck, and adds the loop beyond it to `loops`.
    fn cut_necks(&self, line: &mut Vec<Node>, loops: &mut Vec<Vec<Node>>) {
        let mut first = 0;
        while let Some(&Node { at, along }) = line.get(first) {
            let neck_m = NECK_WIDTHS * self.site(along).width_m;
            let mut across = self.near(line, first + SHORTEST_LOOP_NODES, at, neck_m).into_iter();
            let is_neck = |&it: &usize| !self.is_hairpin(along as usize, line[it].along as usize);
            if let Some(second) = across.rfind(is_neck) {
                loops.push(line.drain(first + 1..second).collect());
                let corner = first.saturating_sub(3)..(first + 5).min(line.len());
                (0..4).for_each(|_| average(&mut line[corner.clone()]));
            }
            first += 1;
        }
    }

    /// Rounds the corners that cutoffs and the edge of the floodplain have left.
    fn ease_corners(&self, line: &mut Vec<Node>) {
        for _ in 0..EASING_ROUNDS {
            let curvature = self.curvature(line).into_iter().enumerate();
            let corners: Vec<_> = curvature.filter(|it| it.1.abs() > TIGHTEST_CURVATURE).collect();
            if corners.is_empty() {
                break;
            }
            for (before, _) in corners {
                let corner = before.saturating_sub(1)..(before + 4).min(line.len());
                average(&mut line[corner]);
            }
            *line = respaced(line, |along| SPACING_WIDTHS * self.site(along).width_m);
        }
    }

    /// What is left of the loops, where neither the river nor a later loop has come since.
    fn oxbows(&self, loops: Vec<Vec<Node>>, line: &[Node]) -> Vec<Vec<Node>> {
        let mut oxbows: Vec<Vec<Node>> = Vec::new();
        for nodes in loops.iter().rev() {
            let is_clear = |node: &Node| {
                let clearance_m = OXBOW_CLEARANCE_WIDTHS * self.site(node.along).width_m;
                let mut waters = oxbows.iter().map(Vec::as_slice).chain([line]);
                waters.all(|water| self.near(water, 0, node.at, clearance_m).is_empty())
            };
            let longest = nodes.split(|node| !is_clear(node)).max_by_key(|run| run.len());
            let oxbow = longest.filter(|run| run.len() >= SHORTEST_OXBOW_NODES);
            oxbows.extend(oxbow.map(<[Node]>::to_vec));
        }
        oxbows
    }

    /// A line as it is returned: finely spaced, and with places that count stations and never fall.
    fn finished(&self, line: &[Node]) -> Vec<Node> {
        let mut line = respaced(line, |along| FINAL_SPACING_WIDTHS * self.site(along).width_m);
        (0..3).for_each(|_| average(&mut line));
        // A loop runs back up the valley for a while. The mean of the furthest place so far and the
        // nearest still to come passes through it evenly.
        let (mut furthest, mut nearest) = (f32::MIN, f32::MAX);
        let mut ahead = vec![0.0; line.len()];
        for (node, ahead) in line.iter().zip(&mut ahead).rev() {
            nearest = nearest.min(node.along);
            *ahead = nearest;
        }
        let mut last = 0.0_f32;
        for (node, ahead) in line.iter_mut().zip(ahead) {
            furthest = furthest.max(node.along);
            last = last.max(linear(&self.sites, (furthest + ahead) / 2.0, |site| site.node.along));
            node.along = last;
        }
        line
    }
}

/// A random value between two bounds, which changes smoothly from site to site.
fn patchy([least, most]: [f32; 2], seed: Seed, along: f32) -> f32 {
    let patch = along * SPACING_WIDTHS / PATCH_WIDTHS;
    least + (most - least) * ValueNoise(seed).at([patch.into(), 0.0])
}

/// The direction of a line at one of its nodes.
pub(super) fn heading(line: &[Node], index: usize) -> Point {
    (line[(index + 1).min(line.len() - 1)].at - line[index.saturating_sub(1)].at).unit()
}

/// Moves each node but the two ends halfway to the middle of its neighbours.
fn average(line: &mut [Node]) {
    let mut before = line[0].at;
    for index in 1..line.len() - 1 {
        let middle = before.towards(line[index + 1].at, 0.5);
        before = line[index].at;
        line[index].at = before.towards(middle, 0.5);
    }
}

/// The same curve with the same ends, and with its nodes about `spacing_m` apart.
pub(super) fn respaced(line: &[Node], spacing_m: impl Fn(f32) -> f32) -> Vec<Node> {
    let spacings = |[from, to]: &[Node; 2]| (to.at - from.at).length() / spacing_m(from.along);
    let steps: Vec<_> = line.array_windows().map(spacings).collect();
    let total: f64 = steps.iter().copied().map(f64::from).sum();
    let count = (total.round() as usize).max(1);
    let (mut nodes, mut passed) = (vec![line[0]], 0.0);
    for (index, (&step, &[from, to])) in steps.iter().zip(line.array_windows()).enumerate() {
        let (end, chord) = (passed + f64::from(step), to.at - from.at);
        // Hermite's cubic, since straight chords would shrink every bend a little each time.
        let [leaving, arriving] =
            [index, index + 1].map(|at| heading(line, at) * chord.length() - chord);
        while nodes.len() < count {
            let next = total * nodes.len() as f64 / count as f64;
            if next >= end {
                break;
            }
            let t = ((next - passed) / f64::from(step)) as f32;
            let bulge = (leaving * (1.0 - t) - arriving * t) * (t * (1.0 - t));
            let along = from.along + (to.along - from.along) * t;
            nodes.push(Node { at: from.at + chord * t + bulge, along });
        }
        passed = end;
    }
    nodes.push(line[line.len() - 1]);
    nodes
}

#[cfg(test)]
mod tests {
    use super::*;

    const WIDTH_M: f32 = 12.0;
    const LENGTH_M: f32 = 300.0 * WIDTH_M;

    /// A valley that runs east, with a river of `WIDTH_M`.
    fn valley(slope: f32, room_m: [f32; 2]) -> Vec<Station> {
        let station = |x| Station {
            at: Point::new(x, 0.0),
            discharge_m3s: 4.0,
            surface_m: -slope * x,
            room_m,
        };
        (0..=100).map(|step| station(LENGTH_M * step as f32 / 100.0)).collect()
    }

    #[test]
    fn a_free_river_has_the_bends_of_a_real_one_and_keeps_clear_of_itself() {
        let (mut bends, mut oxbows) = (0, 0);
        for seed in 0..6 {
            let meanders = migrate(&valley(0.001, [500.0; 2]), Seed(seed));
            let line = &meanders.line;
            assert_eq!(line[0], Node { at: Point::default(), along: 0.0 });
            assert_eq!(line[line.len() - 1], Node { at: Point::new(LENGTH_M, 0.0), along: 100.0 });
            assert!(line.is_sorted_by_key(|node| node.along));
            let sinuosity = line.len() as f32 * FINAL_SPACING_WIDTHS * WIDTH_M / LENGTH_M;
            assert!((1.5..2.6).contains(&sinuosity), "{sinuosity}");
            let turns_right = |it: &[Node]| Point::curvature([0, 3, 6].map(|i| it[i].at)) > 0.0;
            let turns: Vec<_> = line.windows(7).map(turns_right).collect();
            bends += turns.chunk_by(|a, b| a == b).filter(|bend| bend.len() > 6).count();
            oxbows += meanders.oxbows.len();
            for (index, node) in line.iter().enumerate() {
                let others = line.iter().skip(index + 20).chain(meanders.oxbows.iter().flatten());
                assert!(others.into_iter().all(|it| (it.at - node.at).length() > 1.4 * WIDTH_M));
            }
        }
        let wavelength = 6.0 * LENGTH_M / WIDTH_M / (bends as f32 / 2.0);
        assert!((10.0..14.0).contains(&wavelength), "{wavelength}");
        assert!(oxbows >= 3, "{oxbows}");
    }

    #[test]
    fn a_river_keeps_to_its_floodplain_and_runs_straight_where_it_is_steep() {
        let reach_m = |slope, room_m, side: f32| {
            let line = migrate(&valley(slope, room_m), Seed(1)).line;
            line.iter().map(|node| node.at.y * side + WIDTH_M / 2.0).fold(0.0, f32::max)
        };
        assert!((10.0..20.5).contains(&reach_m(0.001, [20.0, 60.0], -1.0)));
        assert!((40.0..60.5).contains(&reach_m(0.001, [20.0, 60.0], 1.0)));
        assert_eq!(reach_m(0.03, [500.0; 2], 1.0), WIDTH_M / 2.0);
    }
}
