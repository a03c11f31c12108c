//! The shadows of plants: a map of what the sun meets first, finest near the camera.

use glam::{Vec2, Vec3};

use super::{Plant, Plants};
use crate::{
    grid::{Point, filter::bilinear, parallel, smoothstep},
    render::oblique::Stage,
};

/// The map has this many texels on a side for each pixel of the picture's longer side, up to a limit.
const TEXELS_PER_PX: f32 = 1.1;
const MOST_TEXELS: usize = 4096;
/// The rows that one thread draws at a time.
const BAND_ROWS: usize = 64;
/// Light fades over this distance behind the first leaves that it meets.
const PENETRATION_M: f32 = 2.2;
/// The share of the sun that gets through any foliage.
const DAPPLE: f32 = 0.07;
/// Plants lower than this cast no shadow.
const LOWEST_M: f32 = 0.76;

#[derive(Default)]
pub struct PlantShadows {
    lens: Lens,
    /// For each texel, how far toward the sun its first leaf is.
    sunward_m: Vec<f32>,
}

/// The sun's view. Texels grow as the square root of their distance from the picture's foreground.
#[derive(Clone, Copy, Default)]
struct Lens {
    focus: Vec3,
    /// Across the sun's rays in two ways, and toward the sun.
    axes: [Vec3; 3],
    /// Within this distance of the focus, texels are all about as small.
    core_m: f32,
    /// From warped distances to texels.
    offset: Vec2,
    scale: Vec2,
    side: usize,
}

impl Lens {
    /// A point's place across the sun's rays, and its distance toward the sun.
    #[inline]
    fn view(&self, at: Vec3) -> (Vec2, f32) {
        let [across, up, sunward] = self.axes.map(|axis| (at - self.focus).dot(axis));
        (Vec2::new(across, up), sunward)
    }

    #[inline]
    fn roots(&self, across_m: Vec2) -> Vec2 {
        (across_m.abs() + self.core_m).map(f32::sqrt)
    }

    #[inline]
    fn texel(&self, across_m: Vec2) -> Vec2 {
        (self.roots(across_m) - self.core_m.sqrt()).copysign(across_m) * self.scale + self.offset
    }

    /// The sides of the texel at a place.
    #[inline]
    fn texel_m(&self, across_m: Vec2) -> Vec2 {
        2.0 * self.roots(across_m) / self.scale
    }
}

impl PlantShadows {
    pub fn new(plants: &Plants, stage: &Stage) -> Self {
        let casters: Vec<_> = plants.plants.iter().filter(|it| it.height_m > LOWEST_M).collect();
        let (Some(nearest), camera) = (casters.first(), &stage.camera) else {
            return Self::default();
        };
        let sunward = stage.sunlight.toward;
        let across = sunward.cross(Vec3::Z).normalize();
        let side = (TEXELS_PER_PX * camera.width.max(camera.height) as f32) as usize;
        let mut lens = Lens {
            focus: camera.eye.lerp(camera.shot.target, 0.6).with_z(camera.shot.target.z),
            axes: [across, across.cross(sunward), sunward],
            core_m: 0.15 * nearest.depth_m.max(camera.shot.distance_m),
            offset: Vec2::ZERO,
            scale: Vec2::ONE,
            side: side.clamp(BAND_ROWS, MOST_TEXELS),
        };
        let extent = |lens: Lens, plant: &Plant| {
            let (middle, radius_m) = plant.bounds(&plants.models[usize::from(plant.model)]);
            [-radius_m, radius_m].map(|off_m| lens.texel(lens.view(middle).0 + off_m))
        };
        let [from, to] = (casters.iter().map(|plant| extent(lens, plant)))
            .fold([Vec2::INFINITY, Vec2::NEG_INFINITY], |a, b| [a[0].min(b[0]), a[1].max(b[1])]);
        lens.scale = lens.side as f32 / (to - from);
        lens.offset = -from * lens.scale;

        let mut bands = vec![Vec::new(); lens.side.div_ceil(BAND_ROWS)];
        for &plant in &casters {
            let [first, last] = extent(lens, plant).map(|texel| texel.y as usize / BAND_ROWS);
            bands.iter_mut().take(last + 1).skip(first).for_each(|band| band.push(plant));
        }
        let mut sunward_m = vec![f32::NEG_INFINITY; lens.side * lens.side];
        let texels = sunward_m.chunks_mut(BAND_ROWS * lens.side);
        parallel::for_each(texels.zip(bands).enumerate(), |(band, (texels, casters))| {
            for plant in casters {
                let texel_m = lens.texel_m(lens.view(plant.foot).0);
                let model = &plants.models[usize::from(plant.model)];
                for (_, at, radius_m) in plant.leaves(model, 1.3 * texel_m.max_element()) {
                    let (across_m, sunward_m) = lens.view(at);
                    let middle = lens.texel(across_m) - Vec2::Y * (band * BAND_ROWS) as f32;
                    raise_ellipse(texels, lens.side, middle, radius_m / texel_m, sunward_m);
                }
            }
        });
        Self { lens, sunward_m }
    }

    /// The share of the sun that the plants let reach a point.
    #[inline]
    pub fn sunshine(&self, at: Vec3) -> f32 {
        if self.sunward_m.is_empty() {
            return 1.0;
        }
        let (lens, (across_m, sunward_m)) = (&self.lens, self.lens.view(at));
        let texel = lens.texel(across_m) - 0.5;
        if texel.min_element() < 0.0 || texel.max_element() >= (lens.side - 1) as f32 {
            return 1.0;
        }
        let slack_m = 0.7 * lens.texel_m(across_m).max_element();
        let at = Point::new(texel.x, texel.y);
        bilinear(at, [lens.side; 2], |x, y| {
            let behind_m = self.sunward_m[y * lens.side + x] - sunward_m - slack_m;
            1.0 - (1.0 - DAPPLE) * smoothstep(0.0, PENETRATION_M, behind_m)
        })
    }
}

/// Raises the texels within an ellipse to a value, in rows of this width.
#[inline]
fn raise_ellipse(texels: &mut [f32], width: usize, middle: Vec2, radii: Vec2, value: f32) {
    let (from, to) = (middle - radii + 0.5, middle + radii + 0.5);
    for y in from.y as usize..(to.y as usize).min(texels.len() / width) {
        for x in from.x as usize..(to.x as usize).min(width) {
            if ((Vec2::new(x as f32, y as f32) + 0.5 - middle) / radii).length_squared() <= 1.0 {
                texels[y * width + x] = texels[y * width + x].max(value);
            }
        }
    }
}
