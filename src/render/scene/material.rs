//! The settings with which a region's water is shaded.

use super::{
    Effect, Effects,
    caves::Caves,
    drawing::{Glint, MAX_LAMPS, Material},
    pen::Pen,
};
use crate::physics::{Bounds, Region, Surface, scene::Lamp};

/// Starts the region's batch, with its material.
pub fn start(pen: &mut Pen, region: &Region, lamps: &[Lamp], caves: &Caves, effects: Effects) {
    let water = region.settings();
    let unless_left_out = |effect, value| if effects.has(effect) { value } else { 0.0 };
    let mut material = Material {
        color: water.color.into(),
        opacity: water.opacity,
        depth_color: water.depth_color.into(),
        distortion: unless_left_out(Effect::Refraction, water.distortion),
        flow: water.flow.into(),
        top: region.whole().max.y,
        bottom: region.whole().min.y,
        foam: unless_left_out(Effect::Foam, water.foam),
        ..bytemuck::Zeroable::zeroed()
    };
    if effects.has(Effect::Glints) {
        light(&mut material, region, lamps, caves);
    }
    // The shaders shift by at most twice the distortion.
    let reach = region.reach().grown(2.0 * material.distortion + 4.0 * pen.camera.pixel);
    let reach_px = Bounds::around([reach.min, reach.max].map(|at| pen.camera.to_pixels(at)));
    pen.drawing.start_water(material, reach_px);
}

/// Gives the material the nearest lamps that reach the region's surface. None shines into or out of
/// a cave.
fn light(material: &mut Material, region: &Region, lamps: &[Lamp], caves: &Caves) {
    let mut lit = region.settings().outline.bounds();
    lit.min.y = region.surface().map_or(lit.min.y, Surface::level);
    let is_underground = caves.hold(lit.centre());
    let mut distances = [f32::INFINITY; MAX_LAMPS];
    for lamp in lamps {
        let distance = lamp.position.distance(lamp.position.clamp(lit.min, lit.max));
        let rank = distances.partition_point(|&nearer| nearer <= distance);
        if distance < lamp.radius && rank < MAX_LAMPS && caves.hold(lamp.position) == is_underground
        {
            distances[rank..].rotate_right(1);
            material.lamps[rank..].rotate_right(1);
            let (light, position) = ((lamp.color * lamp.intensity).into(), lamp.position.into());
            distances[rank] = distance;
            material.lamps[rank] =
                Glint { light, radius: lamp.radius, position, padding: [0.0; 2] };
        }
    }
    material.lamp_count = distances.partition_point(|distance| distance.is_finite()) as u32;
}
