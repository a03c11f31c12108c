//! The sky, clouds and far hills behind a side view. They also give the water something to refract.

use super::{
    drawing::Paint,
    pen::{NO_DATA, Pen, Strip, opaque, pick},
};
use crate::{
    physics::{Bounds, Vec2, Vec3, scene::Stage, wave},
    seed::Seed,
};

const RIDGES: usize = 4;
/// The straight pieces of a ridge across the picture.
const RIDGE_STEPS: usize = 128;
const CLOUDS: u64 = 5;

/// `extent` is the whole scene. The backdrop slides a little as the camera moves across it.
pub fn sky(pen: &mut Pen, stage: &Stage, extent: Bounds) {
    let view = pen.camera.view();
    let upper = Bounds { min: view.min + Vec2::Y * 0.6 * view.size().y, ..view };
    pen.gradient(view, Paint::Flat, [opaque(stage.horizon); 2]);
    pen.gradient(upper, Paint::Flat, [opaque(stage.sky), opaque(stage.horizon)]);
    let pan = (view.centre() - extent.centre()) / view.size().y;
    clouds(pen, stage, pan.x);
    // Woods take their brightness from the sky, and distance turns them to haze.
    let (woods, haze) =
        (Vec3::new(0.3, 0.62, 0.5) * stage.sky.max_element(), stage.horizon.lerp(stage.sky, 0.55));
    for index in 0..RIDGES {
        let nearness = (index + 1) as f32 / RIDGES as f32;
        let color = haze.lerp(woods, 0.8 * nearness * nearness) * 0.94;
        let is_nearest = index + 1 == RIDGES;
        let foot =
            if is_nearest { stage.sky * 0.3 + 0.04 } else { color.lerp(stage.horizon, 0.45) };
        ridge(pen, pan, nearness, [color, foot]);
    }
}

/// A range of hills. Sizes here are in heights of the picture.
fn ridge(pen: &mut Pen, pan: Vec2, nearness: f32, [crest, foot]: [Vec3; 2]) {
    let (view, soft_edge) = (pen.camera.view(), Vec2::Y * pen.camera.pixel * 1.2);
    let unit = view.size().y;
    let base = 0.76 - 0.3 * nearness - (0.04 * nearness * pan.y).clamp(-0.1, 0.1);
    // All the heights first, so that the compiler works on several at once.
    let (step_width, mut heights) = (view.size().x / RIDGE_STEPS as f32, [0.0; RIDGE_STEPS + 1]);
    for (step, height) in heights.iter_mut().enumerate() {
        let across = step_width * step as i32 as f32;
        let x = across / unit + pan.x * 0.3 * nearness + 17.3 * nearness;
        let peak = |period: f32| 1.0 - 2.0 * wave(x / period + 0.1 * wave(x * 1.7)).abs();
        let rugged = 0.055 * wave(x / 1.13) + 0.032 * peak(0.97) + 0.011 * peak(0.37);
        let rolling = 0.04 * wave(x / 0.89) + 0.018 * wave(x / 0.41) + 0.004 * wave(x / 0.13);
        *height = unit * (base + rugged + (rolling - rugged) * nearness);
    }
    // The next ridge hides all below this.
    let hidden_y = if nearness < 1.0 { view.min.y + unit * (base - 0.22) } else { view.min.y };
    let mut strip = Strip::new(Paint::Flat);
    for (step, &height) in heights.iter().enumerate() {
        let top = view.min + Vec2::new(step_width * step as i32 as f32, height);
        let line = [
            (top + soft_edge, crest.extend(0.0), NO_DATA),
            (top, opaque(crest), NO_DATA),
            (top.with_y(hidden_y), opaque(foot), NO_DATA),
        ];
        strip.extend(pen, line);
    }
}

fn clouds(pen: &mut Pen, stage: &Stage, pan: f32) {
    let view = pen.camera.view();
    let (unit, white) = (view.size().y, stage.horizon.lerp(Vec3::ONE, 0.7));
    for cloud in 0..CLOUDS {
        let seed = Seed(3).nth(cloud);
        let start = (cloud as f32 + pick(seed, 0, 0.0, 0.7)) / CLOUDS as f32;
        let drift = (start + pen.time_s * pick(seed, 1, 0.001, 0.003) - pan * 0.02).rem_euclid(1.0);
        let x = drift * (view.size().x + 0.6 * unit) - 0.3 * unit;
        let centre = view.min + Vec2::new(x, unit * pick(seed, 2, 0.8, 0.95));
        let size = unit * pick(seed, 3, 0.035, 0.06);
        for puff in 0..7 {
            let along = (puff as f32 - 3.0) / 3.0;
            let height = size * (1.0 - 0.6 * along.abs()) * pick(seed, 10 + puff, 0.5, 0.9);
            let at = centre + Vec2::new(along * 2.0 * size, 0.6 * height);
            pen.oval(at, Vec2::X, Vec2::new(1.5 * size, height), white.extend(0.4), 0.6);
        }
    }
}
