//! Bridges and fords from the side. A bridge is turned to face the viewer, as in a platform game.

use super::{BANK_HEIGHT, BRIDGE_LAYER, FAR_BANK_LAYER, Pool, banks::far_look};
use crate::{
    cut::{
        Crossing,
        entities::{SceneBuilder, boulder, look},
    },
    physics::{Bounds, Polygon, Vec2, scene::Style},
    seed::Seed,
};

/// All in scene units. The length of pool that a crossing takes up, with its approaches.
pub const LENGTH: f32 = 640.0;
const SPAN: f32 = 330.0;
/// Over the water. The low deck is a jump above the bank, and the high one is out of reach.
const LOW_DECK: f32 = BANK_HEIGHT + 74.0;
const HIGH_DECK: f32 = 330.0;
const STEPPING_STONES: u64 = 6;

pub fn add(scene: &mut SceneBuilder, pool: &Pool) {
    let middle = Vec2::new(pool.right - LENGTH / 2.0, pool.level);
    let bed_y = pool.level - pool.deepest();
    match pool.station.crossing {
        None => {}
        Some(Crossing::Ford) => {
            for (stone, seed) in (0..STEPPING_STONES).map(|stone| (stone, Seed(stone))) {
                let along = (stone as f32 + 0.5) / STEPPING_STONES as f32 - 0.5;
                let head = boulder(middle + Vec2::X * along * SPAN, Vec2::X * 21.0, seed);
                let feet = [-27.0, 27.0].map(|x| Vec2::new(middle.x + along * SPAN + x, bed_y));
                let corners = Polygon::hull(head.into_iter().chain(feet));
                scene.prop("Ford", corners.corners(), look(Style::Rock, BRIDGE_LAYER));
            }
        }
        Some(Crossing::Bridge { is_stone, is_high }) => {
            let deck_y = pool.level + if is_high { HIGH_DECK } else { LOW_DECK };
            let [left, right] = [-0.5, 0.5].map(|side| middle.x + side * SPAN);
            let bridge = Bounds { min: Vec2::new(left, bed_y), max: Vec2::new(right, deck_y) };
            let style = if is_stone { Style::Arch } else { Style::Bridge };
            scene.climbable("Bridge", Polygon::from(bridge).corners(), look(style, BRIDGE_LAYER));
            for (end, outward) in [(left, -1.0), (right, 1.0)] {
                let (run, bank_y) = ((LENGTH - SPAN) / 2.0, pool.level + BANK_HEIGHT - 2.0);
                let crest = if is_high { 0.55 } else { 0.1 } * run;
                let corners = [(-10.0, bank_y), (-10.0, deck_y), (crest, deck_y), (run, bank_y)];
                let corners = corners.map(|(x, y)| Vec2::new(end + outward * x, y));
                scene.prop("Abutment", &corners, far_look(scene.setting.biome, FAR_BANK_LAYER));
            }
        }
    }
}
