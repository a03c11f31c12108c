//! Buoyancy and drag, against Archimedes and the exponential.

use thalweg::{
    physics::{Bounds, Polygon, Vec2},
    seed::Seed,
};

use super::*;

/// Where the first body comes to rest.
fn resting_y(text: &str) -> f32 {
    after(text, 14.0).bodies()[0].position().y
}

#[test]
fn a_box_floats_with_its_density_under_whatever_its_mass() {
    for density in [0.02, 0.2, 0.55, 0.9] {
        for (mass, height) in [(0.01, 60.0), (2.0, 8.0), (5000.0, 120.0)] {
            let fields = format!("size (60, {height}) density {density} mass {mass}");
            let y = resting_y(&(pool("") + &body("Box", (0.0, 90.0), &fields)));
            assert_near(0.5 - y / height, density, 0.001);
        }
    }
}

#[test]
fn wedges_and_diamonds_float_where_their_areas_say() {
    let wedge = r#"shape ["0,0", "40,80", "-40,80"]"#;
    let diamond = r#"shape ["0,0", "30,40", "0,80", "-30,40"]"#;
    let cases = [
        (wedge, 0.25, 80.0 * 0.25_f32.sqrt()),
        (wedge, 0.7, 80.0 * 0.7_f32.sqrt()),
        (diamond, 0.18, 40.0 * 0.36_f32.sqrt()),
        (diamond, 0.82, 80.0 - 40.0 * 0.36_f32.sqrt()),
    ];
    for (shape, density, draught) in cases {
        let y =
            resting_y(&(pool("") + &body("B", (0.0, 20.0), &format!("{shape} density {density}"))));
        assert_near(-y, draught, 0.05);
    }
}

#[test]
fn denser_water_lifts_more_and_a_stone_sinks_to_the_floor() {
    let floor = body("Floor", (0.0, -210.0), r#"kind "static" size (2000, 20)"#);
    let stone = body("Stone", (0.0, 50.0), "size (40, 40) density 1.2");
    assert_near(resting_y(&(pool("density 2") + &stone + &floor)), 20.0 - 40.0 * 0.6, 0.05);
    assert_near(resting_y(&(pool("") + &stone + &floor)), -180.0, 0.5);
}

#[test]
fn the_sides_of_a_shaped_pool_bound_what_is_submerged() {
    // A box wider than a V, at depth d, displaces the V's top: 200 d - d² of its 300 × 60.
    let vee = entity("Vee", (0.0, 0.0), r#"water_2d { shape ["-100,0", "100,0", "0,-100"] }"#);
    let y = resting_y(&(vee + &body("Raft", (0.0, 40.0), "size (300, 60) density 0.3")));
    assert_near(30.0 - y, 100.0 - (100.0_f32 * 100.0 - 0.3 * 18_000.0).sqrt(), 0.05);
}

#[test]
fn jump_and_fall_multipliers_do_not_change_how_deep_a_player_floats() {
    let player =
        "body_2d { size (20, 50) density 0.6 } player_2d { jump_gravity 0.4 fall_gravity 3 }";
    assert_near(resting_y(&(pool("") + &entity("P", (0.0, 60.0), player))), -5.0, 0.05);
}

#[test]
fn a_body_floats_in_several_regions_as_it_would_in_one() {
    let region =
        |name, at, (w, h)| entity(name, at, &format!("water_2d {{ size ({w}, {h}) idle 0 }}"));
    let side_by_side =
        region("A", (-490.0, -100.0), (1000, 200)) + &region("B", (510.0, -50.0), (1000, 100));
    let overlapping =
        region("A", (-485.0, -100.0), (1000, 200)) + &region("B", (490.0, -100.0), (1000, 200));
    let stacked = region("A", (0.0, -5.0), (2000, 10)) + &region("B", (0.0, -110.0), (2000, 200));
    for waters in [side_by_side, overlapping, stacked] {
        let mut simulation =
            start(&(waters + &body("Box", (0.0, 70.0), "size (60, 60) density 0.55")));
        assert_eq!(wait(&mut simulation, 14.0).len(), 1, "it enters once");
        assert_near(simulation.bodies()[0].position().y, 30.0 - 33.0, 0.05);
        assert_near(simulation.bodies()[0].submerged(), 0.55, 0.001);
    }
}

#[test]
fn in_a_heap_of_the_most_regions_water_counts_once_even_in_waves() {
    let region = |i: u64| {
        let at = (40.0 * Seed(i).nth(0).unit(), -100.0);
        entity(&format!("W{i}"), at, "water_2d { size (600, 200) idle 0 columns 32 }")
    };
    let heap: String = (0..1024).map(region).collect();
    let mut simulation = start(&(heap + &body("Box", (0.0, 70.0), "size (60, 60) density 0.55")));
    let mut highest_crest = 0.0_f32;
    for _ in 0..120 {
        simulation.step(Controls::NONE);
        let (floater, first) =
            (&simulation.bodies()[0], simulation.regions()[0].surface().unwrap());
        let under = (0..600).map(|i| floater.position().x - 29.95 + 0.1 * i as f32).map(|x| {
            (first.y_at(x) - floater.outline().bounds().min.y).clamp(0.0, 60.0) / 60.0 / 600.0
        });
        assert_near(floater.submerged(), under.sum(), 0.01);
        highest_crest = highest_crest.max(first.y_at(0.0));
    }
    assert!(highest_crest > 1.0, "{highest_crest}");
}

#[test]
fn a_plank_that_may_rotate_ends_up_lying_flat() {
    let plank = "entity Plank { transform { position (0, 60) rotation (0, 0, 70) }
        body_2d { size (120, 20) density 0.5 rotates true } }";
    let simulation = after(&(pool("") + plank), 14.0);
    assert_near(simulation.bodies()[0].heading().y, 0.0, 0.005);
    assert_near(simulation.bodies()[0].position().y, 0.0, 0.05);
}

#[test]
fn the_submerged_share_under_waves_is_that_found_by_sampling() {
    let splasher = body("Splasher", (70.0, 200.0), "mass 50 solid false");
    let shape = r#"shape ["-70,-20", "10,-45", "80,0", "30,35", "-50,25"] density 0.5"#;
    let mut simulation =
        start(&(pool("columns 256") + &body("Hull", (0.0, 0.0), shape) + &splasher));
    wait(&mut simulation, 0.6);
    for _ in 0..4 {
        wait(&mut simulation, 0.1);
        let (hull, surface) = (&simulation.bodies()[0], simulation.regions()[0].surface().unwrap());
        assert!(surface.columns().iter().any(|column| column.offset.abs() > 2.0));
        let inside: Vec<_> =
            lattice(hull.outline().bounds()).filter(|&p| hull.outline().contains(p, 0.0)).collect();
        let under = inside.iter().filter(|p| p.y < surface.y_at(p.x)).count();
        assert_near(hull.submerged(), under as f32 / inside.len() as f32, 0.002);
    }
}

#[test]
fn clipped_areas_are_those_found_by_sampling() {
    for seed in (0..30).map(Seed) {
        let cloud = |seed: Seed| {
            (0..9).map(move |i| Vec2::new(seed.nth(i).unit(), seed.nth(i + 50).unit()))
        };
        let [a, b] = ["a", "b"].map(|name| Polygon::hull(cloud(seed.derive(name))));
        assert!(cloud(seed.derive("a")).all(|point| a.contains(point, 1e-5)));
        let square = Bounds { min: Vec2::ZERO, max: Vec2::ONE };
        let hits = lattice(square).filter(|&p| a.contains(p, 0.0) && b.contains(p, 0.0)).count();
        assert_near(a.within(&b).measure().0, hits as f32 / lattice(square).count() as f32, 0.002);
    }
}

fn lattice(bounds: Bounds) -> impl Iterator<Item = Vec2> {
    let cell = |i: u32| Vec2::new((i % 250) as f32 + 0.5, (i / 250) as f32 + 0.5) / 250.0;
    (0..250 * 250).map(move |i| bounds.min + bounds.size() * cell(i))
}

#[test]
fn velocity_approaches_the_flow_exponentially() {
    let from_above = "entity World { scene_2d { view \"top\" } }";
    // Wholly under, afloat, and seen from above.
    for (stage, y, density) in [("", -100.0, 1.0), ("", 2.0, 0.4), (from_above, -100.0, 0.3)] {
        for drag in [0.0, 0.5, 3.0, 40.0, 1000.0] {
            let fields = format!("size (20, 20) density {density} velocity (-50, 0)");
            let water = pool(&format!("drag {drag} flow (80, 0)"));
            let mut simulation = start(&(water + stage + &body("Box", (0.0, y), &fields)));
            for _ in 0..8 {
                wait(&mut simulation, 0.25);
                let expected = 80.0 - 130.0 * (-drag * simulation.time_s()).exp();
                assert_near(simulation.bodies()[0].velocity().x, expected, 0.05);
            }
        }
    }
}

#[test]
fn a_waterfall_drags_but_floats_nothing() {
    let fall = entity(
        "Fall",
        (0.0, -4000.0),
        "water_2d { size (100, 9000) waterfall true flow (0, -200) drag 4 }",
    );
    let mut simulation = start(&(fall + &body("Cork", (0.0, 0.0), "density 0.05")));
    assert_eq!(wait(&mut simulation, 4.0), []);
    let cork = &simulation.bodies()[0];
    assert_near(cork.velocity().y, -200.0 - 980.0 / 4.0, 0.1);
    assert_eq!((cork.water(), cork.submerged()), (Some(0), 0.0));
    assert!(simulation.regions()[0].surface().is_none());
}

#[test]
fn far_from_the_origin_it_floats_the_same() {
    let water = entity("Far", (200_000.0, 30_000.0), "water_2d { size (800, 200) idle 0 }");
    let y = resting_y(&(water + &body("Box", (200_000.0, 30_200.0), "size (60, 60) density 0.4")));
    assert_near(y, 30_106.0, 0.3);
}
