//! `thalweg playtest`.

use serde_json::{Value, json};
use thalweg::area::{Area, Upstream};

use crate::sketch::{Edits, at, sandbox_with, sketch};

fn report(area: &Area, options: &str) -> Value {
    serde_json::from_str(&sandbox_with(area).run(&format!("playtest area --json {options}")))
        .unwrap()
}

#[test]
fn hasty_swimmers_and_items_follow_the_odds() {
    let report = report(&sketch(at(0, 0), &[".v.", ".~."]), "--trials 20000 --pace 1");
    let figures = [
        (&report["crossings"][0]["crossed"], 0.55),
        (&report["crossings"][0]["swept"], 0.45),
        (&report["items_lost"], 0.15),
        (&report["items_ashore"], 0.25),
        (&report["items_afloat"], 0.60),
    ];
    for (count, share) in figures {
        assert!((count.as_f64().unwrap() / 20_000.0 - share).abs() < 0.012, "{report:#}");
    }
    assert_eq!(report["swimmers_died"], 0, "only rocks kill, and only those who linger");
}

#[test]
fn the_crossing_above_a_gorge_is_the_deadliest_on_any_thread_count() {
    let rows = [&[".v."][..], &["|v|"; 12], &[".v.", ".~."]].concat();
    let mut area = sketch(at(0, 0), &rows);
    for y in 2..=13 {
        area.change_water(at(1, y), |water| {
            (water.strength, water.upstream) = (3, Upstream::Block)
        });
    }
    let alone = report(&area, "--threads 1 --pace 30");
    assert_eq!(alone["crossings"][0]["at"], json!([1, 14, 0]));
    assert!(alone["crossings"][0]["died"].as_u64() > Some(10));
    assert!(alone["deaths"][0]["at"][1].as_u64() <= Some(13));
    assert_eq!(alone["crossings"][1]["died"], 0);
    assert_eq!(alone, report(&area, "--threads 3 --pace 30"));
    let table = sandbox_with(&area).run("playtest area --pace 30");
    assert!(table.lines().nth(3).unwrap().starts_with("[1, 14, 0]"), "{table}");
}

#[test]
fn the_heat_map_colours_crossings_by_their_cost() {
    let mut area = sketch(at(0, 0), &[".v.", "|v|", ".v.", ".~."]);
    area.change_water(at(1, 3), |water| water.strength = 3);
    let sandbox = sandbox_with(&area);
    sandbox.run("playtest area --png heat.png");
    let picture = image::open(sandbox.path("heat.png")).unwrap().into_rgb8();
    let fonts = Default::default();
    let chart = thalweg::render::area::Chart::new(&area, &fonts).unwrap();
    let [rapids, closed, gentle] = [3, 2, 1].map(|y| {
        let centre = chart.centre(at(1, y));
        picture[((centre.x - 0.45 * chart.side_px()) as u32, centre.y as u32)].0
    });
    let is_warm = |[red, _, blue]: [u8; 3]| red > blue;
    assert_eq!([rapids, closed, gentle].map(is_warm), [true, false, true]);
    assert!(rapids[1] < gentle[1], "hotter is darker");
}
