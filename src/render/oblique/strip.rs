//! Draws a few columns of the picture: what each of a pixel's four samples sees, and then its light.

use glam::{Vec2, Vec3};

use super::{
    Oblique,
    film::Pixel,
    ground::Spot,
    land::Hit,
    plants::Canvas,
    reflections::Mirror,
    water::{Shade, Water},
};
use crate::{grid::smoothstep, hydro::Cover, render::colour::Rgb};

/// The columns of pixels that one thread draws at a time.
pub const COLUMNS: usize = 32;
/// The samples along each side of a pixel.
pub const SAMPLES: usize = 2;
/// Samples lie on one slope, and are shaded together, if their depths differ by less than level
/// ground does over this many pixels.
const SAME_SLOPE_PX: f32 = 1.5;

/// What a sample sees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Seen {
    /// The sky, or the sea beyond the map.
    Beyond,
    Surface,
    Side,
    /// A plant, which sends this light.
    Plant(Rgb),
}

/// Fills the pixels of the strip with this number, and returns those that hold water.
pub fn draw(scene: &Oblique, strip: usize, plants: &[u32], pixels: &mut [Pixel]) -> Vec<Mirror> {
    let camera = &scene.stage.camera;
    let (left, height) = (strip * COLUMNS, camera.height as usize);
    let mut canvas =
        Canvas::new(SAMPLES * left, [pixels.len() / height, height].map(|it| SAMPLES * it));
    find_ground(scene, &mut canvas);
    scene.plants.draw(scene, plants, &mut canvas);

    let mut mirrors = Vec::new();
    for (index, pixel) in pixels.iter_mut().enumerate() {
        let (x, y) = (left + index / height, index % height);
        let samples = [0, 1, 2, 3].map(|n| canvas.get(SAMPLES * x + n / 2, SAMPLES * y + n % 2));
        let way = camera.ray(Vec2::new(x as f32, y as f32) + 0.5);
        let mirror;
        (*pixel, mirror) = resolve(scene, way, samples);
        mirrors.extend(mirror.map(|it| Mirror { pixel: (x as u32, y as u32), ..it }));
    }
    mirrors
}

/// Casts each column's rays from the bottom up. Each starts where the one below it ended, since a
/// heightfield has no overhangs.
fn find_ground(scene: &Oblique, canvas: &mut Canvas) {
    let (camera, land) = (&scene.stage.camera, &scene.stage.land);
    // No-data lies on the floor of the block, which is not drawn.
    let floor_z =
        land.range_z[0] + 0.05 * (land.spacing_m.x + camera.shot.distance_m * camera.pixel_m);
    for x in canvas.columns() {
        let mut clear_m = 0.0;
        for y in canvas.rows().rev() {
            let way = camera.ray((Vec2::new(x as f32, y as f32) + 0.5) / SAMPLES as f32);
            match land.cast(camera.eye, way, clear_m, camera.pixel_m) {
                Hit::Surface(depth_m) => {
                    if camera.eye.z + way.z * depth_m > floor_z {
                        canvas.set(x, y, depth_m, Seen::Surface);
                    }
                    clear_m = depth_m;
                }
                Hit::Side(depth_m) => canvas.set(x, y, depth_m, Seen::Side),
                Hit::Nothing(depth_m) => clear_m = depth_m,
            }
        }
    }
}

/// The mean light of a pixel's samples. Those that see the same slope are shaded once.
fn resolve(scene: &Oblique, ray: Vec3, samples: [(f32, Seen); 4]) -> (Pixel, Option<Mirror>) {
    let (camera, sky) = (&scene.stage.camera, &scene.stage.sky);
    let (length, way) = (ray.length(), ray.normalize());
    let mut pixel = Pixel { light: Rgb::default(), depth_m: f32::INFINITY };
    let tolerance = SAME_SLOPE_PX * camera.pixel_m / way.z.abs().max(0.06);
    let (mut is_done, mut mirror) = ([false; 4], None::<Mirror>);
    for (first, &(depth_m, seen)) in samples.iter().enumerate() {
        if is_done[first] {
            continue;
        }
        let (mut count, mut sum_m) = (0.0, 0.0);
        for (is_done, &(other_m, other)) in is_done.iter_mut().zip(&samples) {
            let is_near = other_m == depth_m || (other_m - depth_m).abs() < tolerance * depth_m;
            if !*is_done && other == seen && is_near {
                (*is_done, count, sum_m) = (true, count + 1.0, sum_m + other_m);
            }
        }
        let spot_at = |depth_m: f32| Spot {
            at: camera.eye + ray * depth_m,
            way,
            pixel_m: depth_m * camera.pixel_m,
        };
        let spot = spot_at(sum_m / count);
        let land = &scene.stage.land;

        let (spot, shade, presence) = match seen {
            Seen::Plant(light) => (spot, Shade::matt(light), 1.0),
            Seen::Surface => (spot, scene.shade(spot), 1.0),
            Seen::Side if scene.stage.cover_at(spot.at.truncate()) != Cover::Sea => (
                spot,
                Shade::matt(scene.stage.cut_side(spot, land.outward(spot.at.truncate()))),
                1.0,
            ),
            _ => ocean(scene, ray, spot_at),
        };
        let (distance_m, share) = (spot.pixel_m / camera.pixel_m * length, count / 4.0);
        if presence < 1.0 {
            let backdrop = sky.backdrop(&scene.stage.grain, way, camera.pixel_m);
            pixel.light = pixel.light + backdrop * (share * (1.0 - presence));
        }
        if presence > 0.0 {
            pixel.light =
                pixel.light + sky.hazed(shade.light, way, distance_m) * (share * presence);
            pixel.depth_m = pixel.depth_m.min(distance_m / length);
        }
        if presence * shade.reflectance > 0.0 {
            let strength = sky.clearness(distance_m) * (shade.reflectance * share * presence);
            let strength = strength + mirror.map_or(Rgb::default(), |it| it.strength);
            mirror = Some(Mirror { pixel: (0, 0), at: spot.at, way: shade.reflected, strength });
        }
    }
    (pixel, mirror)
}

/// The sea beyond the map, and how much of it shows. It goes on wherever the nearest of the rim is
/// sea, and fades into the sky at the horizon.
fn ocean(scene: &Oblique, ray: Vec3, spot_at: impl Fn(f32) -> Spot) -> (Spot, Shade, f32) {
    let stage = &scene.stage;
    let level_z = stage.world.config.world.sea_level_m as f32 * stage.land.exaggeration;
    let depth_m = (level_z - stage.camera.eye.z) / ray.z;
    let (spot, nothing) = (spot_at(depth_m), Shade::matt(Rgb::default()));
    let away = (ray.truncate() * depth_m).dot(stage.camera.ahead) / stage.sky.horizon_m;
    if !(depth_m > 0.0 && away < 1.0 && stage.cover_at(spot.at.truncate()) == Cover::Sea) {
        return (spot, nothing, 0.0);
    }
    (spot, stage.water(spot, Water::OCEAN, 1.0), smoothstep(1.0, 0.88, away))
}
