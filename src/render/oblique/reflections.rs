//! What the water reflects, looked up in the picture itself.

use glam::Vec3;

use super::{Stage, film::Film, linear, plants::TALLEST_M};
use crate::{grid::parallel, render::colour::Rgb};

/// A reflected ray takes this many steps, each this many times as long as the last.
const STEPS: usize = 30;
const GROWTH: f32 = 1.27;
/// Its first step is this many pixels long.
const FIRST_STEP_PX: f32 = 3.0;
/// The rounds of bisection that then find the edge of what it met.
const REFINEMENTS: usize = 3;
/// Ripples too small to see smear a reflection up and down by this many pixels.
const SMEAR_PX: usize = 3;
/// The colour of land that is reflected but is not in the picture.
const UNSEEN_LAND: Rgb = linear(0x40542e);
/// The sky is reflected as if through a pixel of this angle, since ripples blur it.
const SKY_BLUR: f32 = 0.016;
/// The blur grows with each metre of a pixel, until water that is seen from the air shows no clouds.
const SKY_BLUR_PER_M: f32 = 0.03;

/// A pixel of water that is yet to get its reflection.
#[derive(Clone, Copy, Debug)]
pub struct Mirror {
    pub pixel: (u32, u32),
    pub at: Vec3,
    /// The unit vector of the reflected ray.
    pub way: Vec3,
    /// The share of each colour that reaches the camera.
    pub strength: Rgb,
}

/// Each strip's mirrors come column by column, from the top.
pub fn add(stage: &Stage, film: &mut Film, strips: &[Vec<Mirror>]) {
    let of_strip = |mirrors: &Vec<Mirror>| -> Vec<Rgb> {
        let sharp: Vec<_> = mirrors.iter().map(|it| reflection(stage, film, it)).collect();
        let smear = |(index, mirror): (usize, &Mirror)| {
            let (mut sum, mut weights) = (Rgb::default(), 0.0);
            for other in index.saturating_sub(SMEAR_PX)..(index + SMEAR_PX + 1).min(sharp.len()) {
                let ((x, y), apart) = (mirrors[other].pixel, index.abs_diff(other));
                if x == mirror.pixel.0 && y.abs_diff(mirror.pixel.1) as usize == apart {
                    let weight = (SMEAR_PX + 1 - apart) as f32;
                    (sum, weights) = (sum + sharp[other] * weight, weights + weight);
                }
            }
            (sum * (1.0 / weights)).multiply(mirror.strength)
        };
        mirrors.iter().enumerate().map(smear).collect()
    };
    let reflections: Vec<_> = parallel::map(strips.iter(), of_strip);
    for (mirror, light) in strips.iter().flatten().zip(reflections.into_iter().flatten()) {
        film[mirror.pixel].light = film[mirror.pixel].light + light;
    }
}

fn reflection(stage: &Stage, film: &Film, mirror: &Mirror) -> Rgb {
    let (camera, land) = (&stage.camera, &stage.land);
    // What stands in the ray's way after this distance, if it is no farther in front than this.
    let meets = |distance_m: f32, thickness_m: f32| {
        let at = mirror.at + mirror.way * distance_m;
        match camera.project(at).filter(|(px, _)| camera.shows(*px, -0.01)) {
            Some((px, depth_m)) => {
                let (x, y) = (px.x as u32, px.y as u32);
                let beside = |x: u32| film[(x.min(camera.width - 1), y)].light;
                let blurred =
                    || (beside(x.saturating_sub(1)) + beside(x) + beside(x + 1)) * (1.0 / 3.0);
                (0.0..thickness_m).contains(&(depth_m - film[(x, y)].depth_m)).then(blurred)
            }
            None => (land.contains(at.truncate()) && at.z < land.top_z(at.truncate()))
                .then(|| stage.sky.hazed(UNSEEN_LAND, mirror.way, distance_m)),
        }
    };
    let pixel_m = camera.depth_m(mirror.at) * camera.pixel_m;
    let mut clear_m = FIRST_STEP_PX * pixel_m;
    let clears_all_m = (land.range_z[1] + TALLEST_M - mirror.at.z) / mirror.way.z;
    for _ in 0..STEPS {
        let mut blocked_m = clear_m * GROWTH;
        let thickness_m = 0.6 * blocked_m;
        if let Some(mut light) = meets(blocked_m, thickness_m) {
            for _ in 0..REFINEMENTS {
                let middle_m = 0.5 * (clear_m + blocked_m);
                match meets(middle_m, thickness_m) {
                    Some(nearer) => (light, blocked_m) = (nearer, middle_m),
                    None => clear_m = middle_m,
                }
            }
            return light;
        }
        clear_m = blocked_m;
        if clear_m > clears_all_m {
            break;
        }
    }
    stage.sky.toward(&stage.grain, mirror.way, SKY_BLUR + SKY_BLUR_PER_M * pixel_m)
}
