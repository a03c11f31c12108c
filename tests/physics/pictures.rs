//! The CPU's pictures: each effect shows where it should, and nowhere else.

use thalweg::{
    physics::{Bounds, Vec2, Vec3},
    render::{
        Picture,
        scene::{Artist, Camera, Drawing, Effect, Effects, rasterize},
    },
};

use super::*;

pub fn drawing(simulation: &Simulation, camera: Camera, effects: Effects) -> Drawing {
    let mut drawing = Drawing::default();
    Artist::new(simulation).draw(simulation, camera, effects, &mut drawing);
    drawing
}

/// From (-200, -220) to (200, 80), at a pixel a unit.
const CAMERA: Camera = Camera { centre: Vec2::new(0.0, -70.0), pixel: 1.0, size_px: [400, 300] };

fn picture(text: &str) -> Picture {
    rasterize(&drawing(&start(text), CAMERA, Effects::default()))
}

fn color_at(picture: &Picture, x: f32, y: f32) -> Vec3 {
    let at = CAMERA.to_pixels(Vec2::new(x, y));
    Vec3::from(picture.get_pixel(at.x as u32, at.y as u32).0.map(f32::from)) / 255.0
}

/// The points of the scene at which an effect changes the picture.
fn changed_by(effect: Effect, simulation: &Simulation, camera: Camera) -> Vec<Vec2> {
    let [on, off] = [Effects::default(), Effects::default().without(effect)]
        .map(|effects| rasterize(&drawing(simulation, camera, effects)));
    let changed = on.enumerate_pixels().filter(|&(x, y, pixel)| pixel != off.get_pixel(x, y));
    changed.map(|(x, y, _)| camera.to_scene(Vec2::new(x as f32, y as f32) + 0.5)).collect()
}

#[test]
fn each_effect_changes_its_own_part_of_the_lagoon() {
    let simulation = after(LAGOON, 1.0);
    let camera = Camera::framing(simulation.scene(), [480, 270]);
    let expected = [
        (Effect::Foam, (185.0, 225.0), (1280.0, 606.0)),
        (Effect::Refraction, (185.0, 44.0), (1280.0, 606.0)),
        (Effect::Glints, (185.0, 220.0), (1280.0, 606.0)),
        (Effect::Waterfall, (780.0, 230.0), (1130.0, 606.0)),
    ];
    for (effect, min, max) in expected {
        let changed = changed_by(effect, &simulation, camera);
        let (found, allowed) =
            (Bounds::around(changed.iter().copied()), Bounds { min: min.into(), max: max.into() });
        assert!(changed.len() > 500, "{effect:?} changes {} pixels", changed.len());
        assert_eq!(found.union(allowed), allowed, "{effect:?}");
    }
}

#[test]
fn water_covers_exactly_its_outline() {
    // A flask: wider than its surface, and with corners between the columns.
    let flask = r#"entity W { water_2d { idle 0 columns 8 opacity 1
        shape ["-60,0", "90,0", "150,-80", "13,-190", "-170,-120"] color (1, 0, 0) depth_color (1, 0, 0) } }"#;
    let simulation = start(flask);
    let (changed, outline) =
        (changed_by(Effect::Water, &simulation, CAMERA), &simulation.scene().waters[0].outline);
    assert!(changed.iter().all(|&point| outline.contains(point, 2.0)));
    let inside = changed.iter().filter(|&&point| outline.contains(point, 0.0)).count();
    assert_near(inside as f32 / outline.measure().0, 1.0, 0.001);
}

#[test]
fn opaque_water_shades_from_its_color_to_its_depth_color() {
    let picture = picture(&pool("opacity 1 color (0, 0, 1) depth_color (0.6, 0, 0)"));
    // Sunlight only adds, so the darkest pixel of a row is the water's own colour.
    for (y, down) in [(-100.5, 0.5), (-199.5, 1.0)] {
        let row = (-200..200).map(|x| color_at(&picture, x as f32, y));
        let expected = Vec3::Z.lerp(Vec3::X * 0.6, down);
        assert_near(row.fold(Vec3::ONE, Vec3::min).distance(expected), 0.0, 0.02);
    }
    assert!(color_at(&picture, 0.0, -0.5).min_element() > 0.8, "foam is white");
}

#[test]
fn layers_decide_what_the_water_covers() {
    let sign = |layer| {
        entity("Sign", (0.0, -90.0), &format!("look_2d {{ color (1, 0, 0) layer {layer} }}"))
    };
    assert_eq!(color_at(&picture(&(pool("") + &sign(31))), 0.0, -90.0), Vec3::X);
    assert_near(color_at(&picture(&(pool("") + &sign(29))), 0.0, -90.0).x, 0.5, 0.2);
}

#[test]
fn only_the_sixteen_nearest_enabled_lamps_glint() {
    let lamp = |name: &str, y, fields: &str| {
        entity(name, (0.0, y), &format!("light_2d {{ radius 2000 {fields} }}"))
    };
    let near = |count| {
        (0..count).map(|i| lamp(&format!("L{i}"), 400.0, "intensity 0")).collect::<String>()
    };
    let lit = |others: String, fields| {
        picture(&(pool("") + &lamp("Far", 500.0, fields) + &others)) != picture(&pool(""))
    };
    assert!(lit(near(15), ""));
    assert!(!lit(near(16), ""));
    assert!(!lit(near(0), "enabled false"));
}

#[test]
fn adjoining_regions_look_like_one() {
    let region =
        |name, at, (w, h)| entity(name, at, &format!("water_2d {{ size ({w}, {h}) idle 0 }}"));
    let parts = region("A", (-500.0, -40.0), (1000, 80))
        + &region("B", (500.0, -40.0), (1000, 80))
        + &region("C", (0.0, -140.0), (2000, 120));
    let (whole, parts) = (picture(&pool("")), picture(&parts));
    assert!(whole.iter().zip(parts.iter()).all(|(a, b)| a.abs_diff(*b) <= 2));
}

#[test]
fn from_above_a_waterfall_is_white_where_its_flow_lands() {
    for way in [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y] {
        let fields =
            format!("size (100, 100) waterfall true flow ({}, {})", 300.0 * way.x, 300.0 * way.y);
        let fall = entity(
            "Fall",
            (0.0, -70.0),
            &format!("scene_2d {{ view \"top\" }} water_2d {{ {fields} }}"),
        );
        let picture = picture(&fall);
        let whiteness = |along: f32| {
            let line = (-30..30).map(|i| CAMERA.centre + way * along + way.perp() * i as f32);
            line.map(|at| color_at(&picture, at.x, at.y).min_element()).sum::<f32>() / 60.0
        };
        assert!(whiteness(42.0) > 0.8 && whiteness(-42.0) < 0.6, "{way}");
    }
}

#[test]
fn the_default_camera_shows_the_whole_scene() {
    let simulation = start(&(pool("") + &body("High", (3000.0, 900.0), "")));
    for size_px in [[640, 360], [100, 900]] {
        let view = Camera::framing(simulation.scene(), size_px).view().grown(0.01);
        assert_eq!(view.union(simulation.scene().bounds()), view);
    }
}
