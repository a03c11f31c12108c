//! The side arms of a large river that reaches the sea across level land.

use std::f32::consts::TAU;

use super::{Vertex, layout::Layout, segments::Segment};
use crate::{
    grid::{Frame, Point},
    hydro::{Cover, Water},
    seed::Seed,
};

/// A delta plain rises from the sea by a low shore, and then no faster than this slope.
const SHORE_M: f32 = 2.0;
const PLAIN_SLOPE: f32 = 0.0006;
/// The length of a delta whose river carries 1 m³/s. It grows as the root of the discharge.
const LENGTH_M: f32 = 1100.0;
/// A shorter delta, or a shorter arm, would be drawn as a blot.
const SHORTEST_DELTA_CELLS: f32 = 6.0;
const SHORTEST_ARM_CELLS: f32 = 4.0;
/// An arm that has not found the sea after this many lengths of the delta is given up.
const LONGEST_ARM_RATIO: f32 = 2.0;
const STEP_CELLS: f32 = 0.5;

/// For each arm, how far along the way from the apex to the mouth it forks, and its angle to that
/// way in radians. The outer pair forks first.
const ARMS: [(f32, f32); 4] = [(0.0, -0.95), (0.0, 0.9), (0.2, -0.45), (0.2, 0.5)];
/// An arm's direction swings in two waves, each given as an amplitude in radians and radians of
/// phase per cell. Together they stay under a right angle, so an arm never meets itself.
const WAVES: [(f32, f32); 2] = [(0.45, 0.9), (0.35, 0.27)];
/// The least and the most of the river's discharge that an arm takes.
const DISCHARGE_SHARES: [f32; 2] = [0.08, 0.2];

/// An arm that runs into another line is tried again: at first near its planned fork, and then
/// ever nearer the sea. Its angle is stretched or shrunk at random, by up to this share.
const MOST_ATTEMPTS: u64 = 160;
const ANGLE_SPREAD: f32 = 0.6;
/// Mouths are at least this share of the delta's length apart, so that the arms spread like a fan.
const MOUTH_SPACING_SHARE: f32 = 0.25;
/// An arm keeps a share of its length so far from other lines, within these bounds in cells.
const CLEARANCE_SHARE: f32 = 0.2;
const CLEARANCE_CELLS: [f32; 2] = [0.03, 0.6];

/// Why an arm did not reach the sea.
enum Obstacle {
    Line,
    Land,
}

/// The level land around a river's mouth.
struct Plain<'a> {
    water: &'a Water,
    mouth: Vertex,
    top_m: f32,
    longest_arm_cells: f32,
}

/// The arms that leave `line`, each with the position of its fork on it. They are added to the layout.
pub(super) fn arms(
    line: &[Vertex],
    layout: &mut Layout,
    frame: &Frame,
    water: &Water,
    seed: Seed,
) -> Vec<(usize, Vec<Vertex>)> {
    let (last, cell_m) = (line.len() - 1, frame.cell_size_m()[1] as f32);
    let mouth = line[last];
    let top_m = |inland_m: f32| mouth.surface_m + SHORE_M + PLAIN_SLOPE * inland_m;
    let is_on_plain = |vertex: &&Vertex| {
        let inland_m = (vertex.at - mouth.at).length() * cell_m;
        inland_m < LENGTH_M * mouth.discharge_m3s.sqrt() && vertex.surface_m < top_m(inland_m)
    };
    let apex = line.len() - line.iter().rev().take_while(is_on_plain).count().max(1);
    let seaward = mouth.at - line[apex].at;
    let length = seaward.length();
    if length < SHORTEST_DELTA_CELLS {
        return Vec::new();
    }
    let longest_arm_cells = LONGEST_ARM_RATIO * length;
    let plain = Plain { water, mouth, top_m: top_m(length * cell_m), longest_arm_cells };
    let heading = libm::atan2f(seaward.y, seaward.x);

    let attempts = MOST_ATTEMPTS.min((last - apex) as u64);
    let (mut arms, mut mouths) = (Vec::new(), vec![mouth.at]);
    for (number, (start, angle)) in (0..).zip(ARMS) {
        for attempt in 0..attempts {
            let (seed, tried) = (seed.nth(number).nth(attempt), attempt as f32 / attempts as f32);
            let fork =
                apex + ((last - apex) as f32 * (start + (1.0 - start) * tried * tried)) as usize;
            let stretch = ANGLE_SPREAD * seed.derive("angle").signed();
            let angle = if attempt == 0 { angle } else { angle * (1.0 + stretch) };
            let points = match plain.way_to_sea(line[fork].at, heading + angle, layout, seed) {
                Ok(points) => points,
                Err(Obstacle::Land) if attempt == 0 => break,
                Err(_) => continue,
            };
            let end = points[points.len() - 1];
            let is_apart = |other: &Point| (end - *other).length() >= MOUTH_SPACING_SHARE * length;
            if (end - points[0]).length() >= SHORTEST_ARM_CELLS && mouths.iter().all(is_apart) {
                layout.add(&points);
                mouths.push(end);
                arms.push((fork, plain.arm(line[fork], &points, seed)));
                break;
            }
        }
    }
    arms
}

impl Plain<'_> {
    /// A winding line from `fork` to the sea, over low land and clear of every other line.
    fn way_to_sea(
        &self,
        fork: Point,
        heading: f32,
        layout: &Layout,
        seed: Seed,
    ) -> Result<Vec<Point>, Obstacle> {
        let (Water { cover, surface_m, .. }, size) = (self.water, self.water.cover.size());
        let (mut points, mut from) = (vec![fork], fork);
        loop {
            let gone = (points.len() - 1) as f32 * STEP_CELLS;
            let wave = |(number, (amplitude, rate)): (u64, (f32, f32))| {
                amplitude * libm::sinf(seed.nth(number).unit() * TAU + gone * rate)
            };
            let (sine, cosine) = libm::sincosf(heading + (0..).zip(WAVES).map(wave).sum::<f32>());
            let to = from + Point::new(cosine, sine) * STEP_CELLS;
            let [least, most] = CLEARANCE_CELLS;
            if !layout.has_room_for(Segment(from, to), (CLEARANCE_SHARE * gone).clamp(least, most))
            {
                return Err(Obstacle::Line);
            }
            points.push(to);
            from = to;
            let cell = size.cell_at(to);
            match cover[cell] {
                _ if size.is_edge(cell) || gone > self.longest_arm_cells => break,
                Cover::Sea => return Ok(points),
                Cover::Land | Cover::Stream | Cover::River if surface_m[cell] < self.top_m => {}
                _ => break,
            }
        }
        Err(Obstacle::Land)
    }

    /// The arm along these points, which falls evenly from the fork to the sea.
    fn arm(&self, fork: Vertex, points: &[Point], seed: Seed) -> Vec<Vertex> {
        let fall_m = (fork.surface_m - self.mouth.surface_m) / (points.len() - 1) as f32;
        let [least, most] = DISCHARGE_SHARES;
        let discharge_m3s = fork.discharge_m3s * (least + (most - least) * seed.unit());
        let vertex = |(step, &at): (usize, &Point)| Vertex {
            at,
            surface_m: fork.surface_m - fall_m * step as f32,
            discharge_m3s,
        };
        points.iter().enumerate().map(vertex).collect()
    }
}
