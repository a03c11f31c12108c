//! The roof and the dark wall over pools that are underground, and the hill on top of them.

use super::{BANK_HEIGHT, GROUND_LAYER, Pool, TREE_LAYER, banks, ground};
use crate::{
    cut::entities::{SceneBuilder, look},
    grid::smoothstep,
    physics::{
        Bounds, Vec2,
        scene::{Biome, Style},
        wave,
    },
    seed::Seed,
};

/// All in scene units. The mean height of the roof over the water, and the most that it varies.
const HEADROOM: f32 = 200.0;
const ROOF_WAVE: f32 = 34.0;
/// The rock between the highest roof and the top of the hill, and that at a mouth.
const ROOF_THICKNESS: f32 = 130.0;
const LIP_THICKNESS: f32 = 36.0;
/// The hill slopes down to a mouth over this length.
const SLOPE_LENGTH: f32 = 330.0;
/// The roof stays clear of a waterfall and its ledges for this far, and is down again by this far.
const SHAFT_OPENING: f32 = banks::CLIFF_OVERHANG + 70.0;
pub const SHAFT_LENGTH: f32 = 560.0;
/// The roof is made of pieces of about this length, and a pool has at most so many.
const PIECE_LENGTH: f32 = 80.0;
const MAX_PIECES: f32 = 64.0;
const LONGEST_STALACTITE: f32 = 70.0;

/// How dark the ground is at `x`: 1 under a cave, and fading to 0 outside it.
pub fn gloom(pools: &[Pool], x: f32) -> f32 {
    let caves = pools.iter().filter(|pool| pool.station.is_underground);
    let outside = caves.map(|pool| (pool.left - x).max(x - pool.right)).fold(f32::MAX, f32::min);
    smoothstep(SLOPE_LENGTH, 0.0, outside)
}

/// Adds every cave. Returns the height of the highest hill.
pub fn add(scene: &mut SceneBuilder, pools: &[Pool], extent: Bounds) -> f32 {
    let (mut first, mut highest) = (0, f32::MIN);
    for run in pools.chunk_by(|a, b| a.station.is_underground == b.station.is_underground) {
        if run[0].station.is_underground {
            let before = pools[..first].last();
            let summit = match scene.setting.biome {
                Biome::Cave => extent.max.y + ROOF_THICKNESS,
                _ => (run[0].level + HEADROOM + ROOF_THICKNESS)
                    .max(before.map_or(f32::MIN, |it| it.level)),
            };
            let has_exit = first + run.len() < pools.len();
            Cave { pools: run, before, has_exit, summit, extent }.add(scene);
            highest = highest.max(summit);
        }
        first += run.len();
    }
    highest
}

struct Cave<'a> {
    pools: &'a [Pool<'a>],
    /// The pool in the open from which the water enters.
    before: Option<&'a Pool<'a>>,
    has_exit: bool,
    summit: f32,
    extent: Bounds,
}

impl Cave<'_> {
    fn add(&self, scene: &mut SceneBuilder) {
        let (wall, base) = (|| look(Style::Cave, TREE_LAYER - 1.0), self.extent.min.y);
        let (first, last) = (&self.pools[0], &self.pools[self.pools.len() - 1]);
        // Water that falls in comes down an open shaft.
        let shaft = self.before.filter(|before| before.fall.is_some());
        let mouth_x = first.left + shaft.map_or(0.0, |_| SHAFT_OPENING);
        if let Some(before) = shaft {
            let (left, lip) = (first.left, before.level + BANK_HEIGHT - 4.0);
            let corners = [(left, base), (left, lip), (mouth_x, lip), (mouth_x, base)];
            scene.prop("Cave", &corners.map(Vec2::from), wall());
        }
        let mut hilltop = Vec::new();
        for (index, pool) in self.pools.iter().enumerate() {
            let left = pool.left.max(mouth_x);
            let pieces = ((pool.right - left) / PIECE_LENGTH).ceil().min(MAX_PIECES);
            for piece in 0..pieces as u64 {
                let ends =
                    [piece, piece + 1].map(|end| left + (pool.right - left) * end as f32 / pieces);
                let [a, b] = ends.map(|x| Vec2::new(x, self.roof_y(index, x)));
                let [top_a, top_b] = [a, b].map(|roof| self.hill_over(roof, [mouth_x, last.right]));
                scene.solid("Roof", &[a, b, top_b, top_a], ground(scene.setting.biome, 1.0));
                let hidden = Vec2::Y * LIP_THICKNESS / 2.0;
                scene.prop(
                    "Cave",
                    &[a + hidden, b + hidden, b.with_y(base), a.with_y(base)],
                    wall(),
                );
                add_stalactite(scene, [a, b]);
                if piece % 4 == 1 {
                    scene.glow(a - Vec2::Y * 14.0);
                }
                hilltop.extend([top_a, top_b].into_iter().filter(|top| top.y >= self.summit - 1.0));
            }
        }
        if let [from, .., to] = hilltop[..]
            && scene.setting.biome != Biome::Cave
        {
            banks::add_plants(scene, from, to, self.extent);
        }
        if self.has_exit {
            let lip = Vec2::new(
                last.right,
                self.roof_y(self.pools.len() - 1, last.right) + LIP_THICKNESS,
            );
            let foot = lip.with_y(last.level);
            let flank = [lip, lip + Vec2::new(50.0, -40.0), foot + Vec2::X * 150.0, foot];
            scene.prop("Cliff", &flank, banks::far_look(scene.setting.biome, TREE_LAYER));
        }
    }

    /// The underside of the roof over one of the pools.
    fn roof_y(&self, index: usize, x: f32) -> f32 {
        let (pool, upper) = (&self.pools[index], &self.pools[index.saturating_sub(1)]);
        let lowered = smoothstep(SHAFT_OPENING, SHAFT_LENGTH, x - pool.left);
        let level = if upper.fall.is_some() {
            upper.level + (pool.level - upper.level) * lowered
        } else {
            pool.level
        };
        level + HEADROOM + ROOF_WAVE * (0.7 * wave(x / 590.0) + 0.3 * wave(x / 230.0))
    }

    /// The top of the hill over a point of the roof, which has these ends.
    fn hill_over(&self, roof: Vec2, [left, right]: [f32; 2]) -> Vec2 {
        let from_entrance = if self.before.is_some() { roof.x - left } else { f32::MAX };
        let from_exit = if self.has_exit { right - roof.x } else { f32::MAX };
        let left_to_rise = 1.0 - (from_entrance.min(from_exit) / SLOPE_LENGTH).min(1.0);
        let lip = roof.y + LIP_THICKNESS;
        roof.with_y(self.summit + (lip - self.summit) * left_to_rise * left_to_rise)
    }
}

fn add_stalactite(scene: &mut SceneBuilder, [a, b]: [Vec2; 2]) {
    let seed = Seed(a.x as i64 as u64);
    let root = a.lerp(b, 0.3 + 0.4 * seed.unit()) + Vec2::Y * 10.0;
    let length = LONGEST_STALACTITE * (0.4 + 0.6 * seed.nth(0).unit());
    let half = (b - a).normalize_or(Vec2::X) * 0.2 * length;
    let look = look(Style::Rock, GROUND_LAYER).with("color", Biome::Cave.palette().soil);
    scene.prop("Stalactite", &[root - half, root + half, root - Vec2::Y * length], look);
}
