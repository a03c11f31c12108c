//! The land around the water, seen from above.

use super::{
    caves,
    drawing::Paint,
    pen::{Pen, opaque, pick, seed_at},
};
use crate::physics::{
    Polygon, Vec2, Vec3,
    scene::{Biome, Prop, Scene, Style, View},
};

/// Sand and snow have a drift in each square of this side, in scene units.
const DRIFT_SPACING: f32 = 150.0;
/// Drifts are left out of a view that would have more than this many.
const MAX_DRIFTS: f32 = 4096.0;

/// Whether a prop is part of the land, which lies under the shores and the bed whatever its layer.
pub fn is_part(prop: &Prop, view: View) -> bool {
    view == View::Top && prop.look.style == Style::Cave
}

pub fn draw(pen: &mut Pen, scene: &Scene) {
    let (view, biome) = (pen.camera.view(), scene.stage.biome);
    let color = biome.palette().land;
    match biome {
        Biome::Cave | Biome::Rock => caves::draw(pen, &Polygon::from(view), color),
        Biome::Desert | Biome::Oasis => drifts(pen, color, color * Vec3::new(0.86, 0.8, 0.74)),
        Biome::Snow => drifts(pen, color, color * Vec3::new(0.82, 0.87, 0.94)),
        _ => pen.gradient(view, Paint::Meadow, [opaque(color); 2]),
    }
    for cave in scene.props.iter().filter(|prop| is_part(prop, View::Top)) {
        if pen.shows(cave.outline.bounds(), 0.0) {
            caves::draw(pen, &cave.outline, cave.look.color);
        }
    }
}

/// Sand or snow that the wind has heaped up.
fn drifts(pen: &mut Pen, color: Vec3, shade: Vec3) {
    let view = pen.camera.view();
    pen.gradient(view, Paint::Flat, [opaque(color); 2]);
    let (first, last) = ((view.min / DRIFT_SPACING).floor() - 1.0, view.max / DRIFT_SPACING + 1.0);
    if (last - first).element_product() > MAX_DRIFTS {
        return;
    }
    for row in first.y as i32..=last.y as i32 {
        for square in (first.x as i32..=last.x as i32).map(|x| Vec2::new(x as f32, row as f32)) {
            let seed = seed_at(square);
            let at = (square + Vec2::new(seed.unit(), seed.nth(0).unit())) * DRIFT_SPACING;
            let crest = Vec2::from_angle(pick(seed, 1, 0.3, 0.55));
            let radii = Vec2::new(1.0, 0.17) * DRIFT_SPACING * pick(seed, 2, 0.5, 1.1);
            let windward = crest.perp() * 0.55 * radii.y;
            pen.oval(at - windward, crest, radii, shade.extend(0.6), 0.9);
            pen.oval(at + windward, crest, radii, (color * 1.06).extend(0.9), 0.6);
        }
    }
}
