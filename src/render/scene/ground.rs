//! Stone, and the turf or sand on those of its upper edges that lie open.

use super::{
    caves::Caves,
    drawing::Paint,
    pen::{Pen, opaque, pick, seed_at},
};
use crate::physics::{
    Bounds, BoxIndex, Polygon, Vec2, Vec3,
    scene::{Look, Palette, Scene, Style, View},
};

/// The distance between tufts of grass.
const TUFT_SPACING: f32 = 7.0;
/// Where a pixel is larger than this, tufts and pebbles are left out.
const FINEST_PIXEL: f32 = 2.5;
/// An edge has grass or sand only if it slopes by less than 60°, whose cosine this is.
const LEAST_TRIM_COSINE: f32 = 0.5;
/// An edge is tested for what lies over it at steps of this many scene units.
const TRIM_STEP: f32 = 4.0;
/// A long edge gets longer steps beyond this many, which bounds the cost.
const MAX_TRIM_STEPS: f32 = 256.0;
/// The chance of a pebble in place of each tuft where no grass grows.
const PEBBLE_CHANCE: f32 = 0.3;

/// Pieces on one layer share a pattern, and so join up. Nearer layers have larger stones.
pub fn stone(pen: &mut Pen, outline: &Polygon, look: Look) {
    let size = 30.0 + 2.5 * (look.layer.clamp(0, 100) as f32).sqrt();
    pen.paint(outline.corners(), Paint::Stone, opaque(look.color), size);
}

/// A rock from above: a shadow, and facets that rise to a flat top.
pub fn boulder(pen: &mut Pen, outline: &Polygon, color: Vec3) {
    let (centre, sun) = (outline.measure().1, Vec2::new(-0.6, 0.8));
    let height = (0.3 * outline.bounds().size().min_element()).min(26.0);
    let shadow = outline.placed(-0.3 * height * sun, Vec2::X);
    pen.fill(shadow.corners(), Vec3::ZERO.extend(0.28));
    let top = |at: Vec2| at + (centre - at).clamp_length_max(0.85 * height) + 0.15 * height * sun;
    for (a, b) in outline.edges() {
        let light = 0.95 - 0.3 * (b - a).perp().normalize_or_zero().dot(sun);
        pen.fill(&[a, b, top(b), top(a)], opaque(color * light));
    }
    for (a, b) in outline.edges() {
        pen.paint(&[top(a), top(b), centre], Paint::Stone, opaque(color * 1.2), 70.0);
    }
}

/// A run of turf or sand along an edge.
#[derive(Clone, Copy, Debug)]
pub struct Trim {
    left: Vec2,
    right: Vec2,
    cover: Cover,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Cover {
    top: Vec3,
    under: Vec3,
    /// As a multiple of a meadow's. Where it is 0, there are pebbles instead.
    grass_height: f32,
}

impl Cover {
    fn new(Palette { sand, turf, grass_height, .. }: Palette, is_wet: bool) -> Self {
        let (top, shade) = match (is_wet, grass_height > 0.0) {
            (true, _) => (sand * Vec3::new(0.84, 0.88, 0.98), Vec3::new(0.81, 0.75, 0.755)),
            (false, true) => (turf, Vec3::new(0.6, 0.72, 0.78)),
            (false, false) => (turf, Vec3::new(0.85, 0.86, 0.92)),
        };
        Self { top, under: top * shade, grass_height: if is_wet { 0.0 } else { grass_height } }
    }
}

/// The trims of all ground that does not move, each with its layer.
pub fn trims(scene: &Scene, caves: &Caves) -> Vec<(i32, Trim)> {
    let props = scene.props.iter().map(|prop| (prop.look, prop.outline.clone()));
    let fixed = scene.bodies.iter().filter(|b| !b.dynamic).map(|b| (b.look, b.outline()));
    let is_stone = |(look, _): &(Look, _)| matches!(look.style, Style::Ground | Style::Rock);
    let stones: Vec<_> = props
        .chain(fixed)
        .filter(is_stone)
        .map(|(look, outline)| (look, outline.bounds(), outline))
        .collect();
    let stone_index = BoxIndex::new(stones.iter().map(|&(_, bounds, _)| bounds));
    let water_index = BoxIndex::new(scene.waters.iter().map(|water| water.outline.bounds()));
    let mut trims = Vec::new();
    let is_ground = |look: &Look| look.style == Style::Ground && scene.stage.view == View::Side;
    for (look, _, outline) in stones.iter().filter(|(look, ..)| is_ground(look)) {
        for (right, left) in
            outline.edges().filter(|(a, b)| a.x - b.x > LEAST_TRIM_COSINE * a.distance(*b))
        {
            let edge = Bounds::around([left, right]).grown(2.0);
            let beside = stone_index.meeting(edge).into_iter().map(|stone| &stones[stone]);
            let beside: Vec<_> = beside.filter(|(other, ..)| other.layer == look.layer).collect();
            let waters = water_index.meeting(edge);
            let runs = trim_edge(left, right, |above| {
                let is_open = !beside.iter().any(|(.., stone)| stone.contains(above, 0.0));
                let is_wet = waters.iter().any(|&it| scene.waters[it].outline.contains(above, 0.0));
                is_open.then(|| Cover::new(caves.palette_at(above), is_wet))
            });
            trims.extend(runs.into_iter().map(|run| (look.layer, run)));
        }
    }
    trims
}

/// `cover` says what would cover the ground under a point, unless more ground lies there.
fn trim_edge(left: Vec2, right: Vec2, cover: impl Fn(Vec2) -> Option<Cover>) -> Vec<Trim> {
    let pieces = (left.distance(right) / TRIM_STEP).clamp(1.0, MAX_TRIM_STEPS) as usize;
    let (mut trims, mut before) = (Vec::<Trim>::new(), None);
    for piece in 0..pieces {
        let [from, to] = [piece, piece + 1].map(|end| left.lerp(right, end as f32 / pieces as f32));
        let here = cover(from.midpoint(to) + Vec2::Y);
        match (here, trims.last_mut()) {
            (Some(_), Some(run)) if here == before => run.right = to,
            (Some(cover), _) => trims.push(Trim { left: from, right: to, cover }),
            (None, _) => {}
        }
        before = here;
    }
    trims
}

impl Trim {
    pub fn draw(&self, pen: &mut Pen) {
        let Self { left, right, cover: Cover { top, under, grass_height } } = *self;
        if !pen.shows(Bounds::around([left, right]), 20.0) {
            return;
        }
        let band = |pen: &mut Pen, depth: f32, color: Vec3| {
            let down = Vec2::NEG_Y * depth;
            pen.fill(&[left, left + down, right + down, right], opaque(color));
        };
        band(pen, 10.0, under);
        for at in self.tufts(pen) {
            let radius = pick(seed_at(at), 0, 3.0, 6.0).min(at.x - left.x).min(right.x - at.x);
            pen.disc(at - Vec2::Y * 9.5, radius, opaque(under));
        }
        band(pen, 4.5, top);
        for (at, seed) in self.tufts(pen).map(|at| (at, seed_at(at))) {
            let shade = opaque(top * pick(seed, 1, 0.8, 1.1));
            if grass_height > 0.0 {
                let tip = at
                    + Vec2::new(pick(seed, 2, -3.0, 3.0), pick(seed, 3, 1.5, 7.0) * grass_height);
                pen.fill(&[at - Vec2::new(1.4, 2.0), at + Vec2::new(1.4, -2.0), tip], shade);
            } else if seed.unit() < PEBBLE_CHANCE {
                let size = pick(seed, 2, 1.5, 4.0);
                pen.oval(at - Vec2::Y, Vec2::X, Vec2::new(1.4 * size, size), shade, 0.0);
            }
        }
    }

    /// Evenly spaced points along the part that is in view.
    fn tufts(&self, pen: &Pen) -> impl Iterator<Item = Vec2> + use<> {
        let (Self { left, right, .. }, view) = (*self, pen.camera.view().grown(TUFT_SPACING));
        let index = |x: f32| ((x.min(right.x) - left.x) / TUFT_SPACING).round() as usize;
        let end = if pen.camera.pixel < FINEST_PIXEL { index(view.max.x) } else { 0 };
        let step = TUFT_SPACING / (right.x - left.x);
        (index(view.min.x)..end).map(move |tuft| left.lerp(right, (tuft as f32 + 0.5) * step))
    }
}
