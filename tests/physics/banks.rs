//! Climbing out of the water: onto banks, up ledges and onto bridges.

use thalweg::{
    cut::Spot,
    hydro::{DropKind, LakeKind},
    physics::{Body, Bounds, Vec2, scene::View},
};

use super::{
    cut::{WORLD, cut, spot_of},
    places::{Place, brook},
    *,
};

const UP: Controls = Controls { up: true, ..Controls::NONE };
const DOWN: Controls = Controls { down: true, ..Controls::NONE };

fn player(simulation: &Simulation) -> &Body {
    simulation.player().unwrap()
}

fn feet(simulation: &Simulation) -> f32 {
    player(simulation).outline().bounds().min.y
}

fn bounds_of(simulation: &Simulation, name: &str) -> Bounds {
    simulation.body(name).unwrap().outline().bounds()
}

/// Steers toward `x`, and jumps again and again if `jumps`, until `is_done` or the time is up.
fn head_for(
    simulation: &mut Simulation,
    x: f32,
    jumps: bool,
    is_done: &dyn Fn(&Simulation) -> bool,
) {
    let give_up_s = simulation.time_s() + 40.0;
    while !is_done(simulation) {
        let (at, is_rising) =
            (player(simulation).position(), player(simulation).velocity().y > 0.0);
        assert!(simulation.time_s() < give_up_s, "stuck at {at}");
        let up = jumps && (is_rising || simulation.frame() % 20 < 10);
        simulation.step(Controls { left: at.x > x + 5.0, right: at.x < x - 5.0, up, down: false });
    }
}

fn stands_at(y: f32) -> impl Fn(&Simulation) -> bool {
    move |it| (feet(it) - y).abs() < 0.1 && player(it).velocity().y == 0.0
}

#[test]
fn a_climbable_body_holds_only_a_player_who_has_leapt_onto_it() {
    let bank = body("Bank", (0.0, -80.0), r#"kind "static" size (600, 220) climbable true"#);
    let swimmer = entity("Swimmer", (0.0, -20.0), "body_2d { } player_2d { }");
    let mut simulation =
        after(&(pool("") + &bank + &swimmer + &body("Crate", (99.0, 200.0), "")), 4.0);
    assert!(
        player(&simulation).is_swimming() && simulation.body("Crate").unwrap().submerged() > 0.5
    );
    hold(&mut simulation, UP, 0.5);
    wait(&mut simulation, 2.0);
    assert_near(feet(&simulation), 30.0, 0.01);
    assert_eq!(player(&simulation).water(), None);
    hold(&mut simulation, DOWN, 0.2);
    wait(&mut simulation, 2.0);
    assert!(player(&simulation).is_swimming());
}

#[test]
fn the_swimmer_climbs_out_of_any_river_or_lake_from_the_side() {
    let lakes = WORLD.lakes.iter().filter(|lake| lake.kind != LakeKind::SaltPan).take(2);
    let lakes =
        lakes.map(|lake| WORLD.frame.size().xy(lake.cells[0])).map(|(x, y)| Spot::Cell(x, y));
    let rivers = WORLD.rivers.reaches().step_by(23).map(|(_, reach)| spot_of(reach, 0));
    for spot in lakes.chain(rivers) {
        let mut simulation = start(&cut(&spot, 4, View::Side));
        head_for(&mut simulation, 1e4, false, &|it| player(it).submerged() > 0.1);
        let banks = simulation.scene().bodies.iter().filter(|it| it.climbable);
        let tops: Vec<_> = banks.map(|bank| bank.outline().bounds().max.y).collect();
        head_for(&mut simulation, 200.0, true, &|it| tops.iter().any(|&top| stands_at(top)(it)));
        wait(&mut simulation, 1.0);
        assert_eq!(player(&simulation).submerged(), 0.0, "{spot:?}");
    }
}

#[test]
fn the_swimmer_goes_over_the_highest_waterfall_and_climbs_back_up() {
    let drops =
        WORLD.rivers.reaches().flat_map(|(_, it)| it.drops.iter().map(move |drop| (it, drop)));
    let falls = drops.filter(|(_, drop)| drop.kind == DropKind::Waterfall);
    let (reach, drop) = falls.max_by(|a, b| a.1.height_m.total_cmp(&b.1.height_m)).unwrap();
    let mut simulation = start(&cut(&spot_of(reach, drop.steps.start), 3, View::Side));
    let top = bounds_of(&simulation, "FarBank1").max.y;
    head_for(&mut simulation, 1e4, false, &|it| player(it).is_swimming() && feet(it) < top - 200.0);
    let x = bounds_of(&simulation, "Ledge1").centre().x;
    head_for(&mut simulation, x, true, &stands_at(top));
}

#[test]
fn a_low_bridge_can_be_reached_and_a_high_one_cannot() {
    for (place, can_reach) in [(Place::LowBridge, true), (Place::HighBridge, false)] {
        let mut simulation =
            start(&brook("plains", &[Place::Open, place, Place::Open], View::Side));
        let deck = bounds_of(&simulation, "Bridge1");
        let is_done = |it: &Simulation| stands_at(deck.max.y)(it) || it.time_s() > 12.0;
        head_for(&mut simulation, deck.centre().x, true, &is_done);
        assert_eq!(stands_at(deck.max.y)(&simulation), can_reach);
    }
}

#[test]
fn from_above_the_swimmer_walks_out_over_a_bank_that_keeps_the_crates_in() {
    let mut simulation = start(&brook("plains", &[Place::Open; 4], View::Top));
    hold(&mut simulation, UP, 4.0);
    assert_eq!(player(&simulation).water(), None);
    let (camera, at) = (simulation.scene().camera.unwrap(), player(&simulation).outline().bounds());
    assert_near(at.max.y, camera.max.y, 1.0);
    wait(&mut simulation, 20.0);
    assert!(
        ["Crate1", "Crate2", "Crate3"]
            .iter()
            .all(|it| simulation.body(it).unwrap().submerged() > 0.9)
    );
}

#[test]
fn from_above_a_walker_crosses_a_bridge_dry_and_a_swimmer_passes_under_it() {
    let text = brook("plains", &[Place::Open, Place::LowBridge, Place::Open], View::Top);
    let mut simulation = start(&text);
    let deck = bounds_of(&simulation, "Bridge1");
    head_for(&mut simulation, 1e4, false, &|it| player(it).position().x > deck.max.x + 50.0);
    assert_eq!((simulation.tally().entries, simulation.tally().exits), (0, 0));

    hold(&mut simulation, UP, 2.5);
    head_for(&mut simulation, deck.centre().x, false, &|it| {
        player(it).position().x < deck.centre().x + 20.0
    });
    hold(&mut simulation, DOWN, 4.0);
    assert!(player(&simulation).position().cmplt(Vec2::new(deck.max.x, deck.min.y)).all());
    assert_eq!((simulation.tally().entries, simulation.tally().exits), (0, 1));
}
