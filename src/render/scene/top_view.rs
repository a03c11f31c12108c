//! Water from above: its shores, and water that deepens away from them.

use rustc_hash::FxHashSet;

use super::{
    caves::Caves,
    drawing::Paint,
    pen::{Pen, Rgba, opaque},
};
use crate::physics::{
    Bounds, BoxIndex, Polygon, Vec2, Vec3,
    scene::{Palette, Scene, View, WaterSettings},
    wave,
};

const BED: Vec3 = Vec3::new(0.42, 0.76, 0.82);
const CAVE_BED: Vec3 = Vec3::new(0.1, 0.18, 0.24);
/// The pieces that each edge of a region is divided into.
const EDGE_PIECES: usize = 4;
/// A region's mesh has a ring of vertices at each of these shares of the way to its centre.
const RINGS: [f32; 5] = [0.0, 0.12, 0.35, 0.65, 1.0];
/// Water is at its deepest this far from any shore, or else in its very middle.
const SHELF_WIDTH: f32 = 320.0;
/// The length of a beach's straight pieces, in scene units: short enough to look curved.
const BEACH_STEP: f32 = 14.0;
/// A long shore gets longer pieces beyond about this many, which bounds its triangles.
const MAX_BEACH_STEPS: f32 = 64.0;
/// The size of the stones on the bed, in scene units.
const PEBBLE_SIZE: f32 = 15.0;

/// The meshes of the water as seen from above. It is empty for a side view.
#[derive(Default)]
pub struct TopView {
    /// The edges that have land beyond them.
    shores: Vec<(Vec2, Vec2)>,
    /// By region: rings of equal length, from the outline inward.
    meshes: Vec<Vec<Node>>,
    /// The greatest distance from a shore.
    deepest: f32,
}

#[derive(Clone, Copy)]
struct Node {
    at: Vec2,
    from_shore: f32,
    /// The mean of all regions here, so that the pattern flows across their borders.
    flow: Vec2,
}

impl TopView {
    pub fn new(scene: &Scene) -> Self {
        if scene.stage.view == View::Side {
            return Self::default();
        }
        let index = BoxIndex::new(scene.waters.iter().map(|water| water.outline.bounds()));
        let neighbours = |water: &WaterSettings| -> Vec<&WaterSettings> {
            let near = index.meeting(water.outline.bounds().grown(1.0));
            near.into_iter().map(|near| &scene.waters[near]).collect()
        };
        // Regions that lie on each other have the same shores.
        let mut seen = FxHashSet::default();
        let shores: Vec<_> = (scene.waters.iter())
            .flat_map(|water| shores(&water.outline, &neighbours(water)))
            .filter(|(a, b)| seen.insert([a, b].map(|end| end.as_ivec2())))
            .collect();
        let meshes: Vec<_> =
            scene.waters.iter().map(|it| mesh(&it.outline, &neighbours(it), &shores)).collect();
        let deepest = meshes.iter().flatten().map(|node| node.from_shore).fold(1.0, f32::max);
        Self { shores, meshes, deepest }
    }

    /// Draws the beaches, and the bed.
    pub fn draw_shores(&self, pen: &mut Pen, scene: &Scene, caves: &Caves) {
        for band in 0..3 {
            for &(a, b) in &self.shores {
                let Palette { verge, verge_width, sand, .. } = caves.palette_at(a);
                let bands =
                    [(verge_width, 15.0, verge), (20.0, 12.0, sand), (6.0, 6.0, sand * 0.82)];
                let (least, most_added, color) = bands[band];
                if pen.shows(Bounds::around([a, b]), least + most_added) {
                    beach(pen, [a, b], least, most_added, color);
                }
            }
        }
        for water in &scene.waters {
            let bounds = water.outline.bounds();
            if pen.shows(bounds, 0.0) {
                let bed = if caves.hold(bounds.centre()) { CAVE_BED } else { BED };
                pen.paint(water.outline.corners(), Paint::Stone, opaque(bed), PEBBLE_SIZE);
            }
        }
    }

    pub fn draw_water(&self, pen: &mut Pen, region: usize) {
        let nodes = &self.meshes[region];
        let (first, around) = (pen.drawing.vertices.len(), nodes.len() / RINGS.len());
        for &Node { at, from_shore, flow } in nodes {
            let data = [from_shore, from_shore / self.deepest, flow.x, flow.y];
            pen.drawing.vertices.push(pen.vertex(at, Paint::Stream, Rgba::ONE, data));
        }
        for ring in 0..RINGS.len() - 1 {
            for (this, next) in (0..around).map(|step| (step, (step + 1) % around)) {
                let corners = [this, next, next + around, this + around];
                pen.drawing.join(corners.map(|corner| (first + ring * around + corner) as u32));
            }
        }
    }
}

/// A band on the land side of a shore, whose width wanders.
fn beach(pen: &mut Pen, [a, b]: [Vec2; 2], least: f32, most_added: f32, color: Vec3) {
    let width = |at: Vec2| {
        let wander = wave(at.x / 310.0 + at.y / 170.0) + 0.5 * wave(at.y / 130.0 - at.x / 97.0);
        least + most_added * wander / 1.5
    };
    let (outward, steps) = (
        -(b - a).perp().normalize_or_zero(),
        (a.distance(b) / BEACH_STEP).min(MAX_BEACH_STEPS) as usize + 1,
    );
    pen.disc(a, width(a), opaque(color));
    for step in 0..steps {
        let [from, to] = [step, step + 1].map(|end| a.lerp(b, end as f32 / steps as f32));
        let band = [from, from + outward * width(from), to + outward * width(to), to];
        pen.fill(&band, opaque(color));
    }
}

fn pieces(outline: &Polygon) -> impl Iterator<Item = (Vec2, Vec2)> {
    outline.edges().flat_map(|(a, b)| {
        let at = move |piece: usize| a.lerp(b, piece as f32 / EDGE_PIECES as f32);
        (0..EDGE_PIECES).map(move |piece| (at(piece), at(piece + 1)))
    })
}

fn shores(outline: &Polygon, neighbours: &[&WaterSettings]) -> Vec<(Vec2, Vec2)> {
    let is_shore = |&(a, b): &(Vec2, Vec2)| {
        let beyond = a.midpoint(b) - (b - a).perp().normalize_or_zero() * 0.5;
        !neighbours.iter().any(|water| water.outline.contains(beyond, 0.0))
    };
    pieces(outline).filter(is_shore).collect()
}

fn mesh(outline: &Polygon, neighbours: &[&WaterSettings], shores: &[(Vec2, Vec2)]) -> Vec<Node> {
    let (centre, reach) = (outline.measure().1, outline.bounds().grown(SHELF_WIDTH));
    let near: Vec<_> =
        shores.iter().filter(|(a, b)| reach.meets(Bounds::around([*a, *b]))).collect();
    let node = |at: Vec2| {
        let distances = near.iter().map(|&&(a, b)| {
            let along = (at - a).dot(b - a) / a.distance_squared(b).max(1e-6);
            at.distance(a.lerp(b, along.clamp(0.0, 1.0)))
        });
        let here = neighbours.iter().filter(|water| water.outline.contains(at, 0.5));
        let (sum, count) =
            here.fold((Vec2::ZERO, 0.0), |(sum, n), water| (sum + water.flow, n + 1.0));
        let from_shore = distances.fold(SHELF_WIDTH, f32::min);
        Node { at, from_shore, flow: sum / f32::max(count, 1.0) }
    };
    let ring = |inward: f32| pieces(outline).map(move |(at, _)| at.lerp(centre, inward));
    RINGS.into_iter().flat_map(ring).map(node).collect()
}
