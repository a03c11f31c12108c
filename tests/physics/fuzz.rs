//! Seeded mutations of good files: each is refused with a place, or works through and through.

use thalweg::{
    formats::scene::replay,
    physics::text::Document,
    render::scene::{Artist, Camera, Drawing, Effects, rasterize},
    seed::Seed,
};

use super::{text::FOREIGN, *};

const SCRAPS: [&str; 22] = [
    "{",
    "}",
    "(",
    ")",
    "[",
    "]",
    "\"",
    "\\",
    ",",
    "#",
    "\r",
    "\n",
    " ",
    "é",
    "\0",
    "-",
    "entity ",
    "true",
    "nan",
    " scene ",
    "4294967295",
    "İ",
];
const NUMBERS: [&str; 10] =
    ["0", "1", "0.11", "1e-30", "3", "999999", "4000", "1e30", "1e300", "10000"];

fn below(seed: Seed, purpose: &str, count: usize) -> usize {
    (seed.derive(purpose).0 % count as u64) as usize
}

/// Cuts, inserts or repeats a few pieces.
fn garble(text: &str, seed: Seed) -> String {
    (0..=seed.0 % 3).map(|i| seed.nth(i)).fold(text.to_owned(), |mut text, seed| {
        let start = text.floor_char_boundary(below(seed, "start", text.len() + 1));
        let end = text.floor_char_boundary(start + below(seed, "length", 12));
        let new = match below(seed, "how", 3) {
            0 => String::new(),
            1 => SCRAPS[below(seed, "scrap", SCRAPS.len())].to_owned(),
            _ => text[start..end].repeat(2),
        };
        text.replace_range(start..end, &new);
        text
    })
}

/// Swaps a few numbers for extreme ones, which gets past the parser and into the simulation.
fn exaggerate(text: &str, seed: Seed) -> String {
    let characters: Vec<char> = text.chars().collect();
    let is_numeric = |c: &char| c.is_ascii_digit() || *c == '.';
    let runs = characters.chunk_by(|a, b| is_numeric(a) == is_numeric(b)).enumerate();
    let pieces = runs.map(|(index, run)| match seed.nth(index as u64) {
        seed if is_numeric(&run[0]) && seed.unit() < 0.05 => {
            NUMBERS[below(seed, "", 10)].to_owned()
        }
        _ => run.iter().collect(),
    });
    pieces.collect()
}

#[test]
fn garbled_scenes_are_refused_with_a_place_or_read_back_the_same() {
    let mut accepted = 0;
    for seed in (0..4000).map(|i| Seed(1).nth(i)) {
        let text = garble(if seed.unit() < 0.4 { LAGOON } else { FOREIGN }, seed);
        match Scene::read(&text) {
            Ok(_) => {
                let document: Document = text.parse().unwrap();
                assert_eq!(document.to_string().parse(), Ok(document), "{text}");
                accepted += 1;
            }
            Err(problem) => assert!(problem.line <= text.split(['\n', '\r']).count(), "{text}"),
        }
    }
    assert!((400..3600).contains(&accepted), "{accepted}");
}

#[test]
fn scenes_with_extreme_numbers_stay_finite_and_can_be_drawn() {
    let tunable = pool("density 1 drag 3 flow (9, 1) columns 40 distortion 2 foam 3")
        + &body(
            "A",
            (0.0, 30.0),
            "size (30, 20) mass 1 density 0.5 rotates true velocity (5, -90)",
        )
        + &body(
            "B",
            (9.0, -20.0),
            r#"shape ["0,0", "30,5", "9,40"] mass 2 swim_speed 90 breath 1"#,
        )
        + "entity C { transform { position (0, -60) rotation 10 scale (2, 1) } body_2d { kind \"static\" } }";
    let sources = [
        LAGOON.to_owned(),
        tunable.clone() + "entity S { scene_2d { gravity 980 } }",
        tunable + "entity S { scene_2d { view \"top\" } }",
    ];
    let mut accepted = 0;
    for seed in (0..600).map(|i| Seed(2).nth(i)) {
        let text = exaggerate(&sources[below(seed, "source", 3)], seed);
        let Ok((scene, _)) = Scene::read(&text) else { continue };
        let (mut simulation, mut drawing) = (Simulation::new(scene), Drawing::default());
        hold(&mut simulation, Controls { right: true, up: true, ..Controls::NONE }, 0.6);
        for body in simulation.bodies() {
            assert!(body.position().is_finite() && body.velocity().is_finite(), "{text}");
            assert!((0.0..=1.0).contains(&body.submerged()), "{text}");
        }
        let camera = Camera::framing(simulation.scene(), [32, 18]);
        Artist::new(&simulation).draw(&simulation, camera, Effects::default(), &mut drawing);
        assert_eq!(rasterize(&drawing).dimensions(), (32, 18));
        accepted += 1;
    }
    assert!(accepted > 150, "{accepted}");
}

#[test]
fn garbled_replays_are_refused_with_a_line_or_read_back_the_same() {
    let mut accepted = 0;
    for seed in (0..4000).map(|i| Seed(3).nth(i)) {
        let text = garble(
            "replay 1\nscene 00ff00ff00ff00ff\n40 right\n2 left up # hop\n\n300\n9 down\n",
            seed,
        );
        match replay::parse(&text) {
            Ok(keys) => {
                assert_eq!(replay::parse(&replay::to_text(&keys)), Ok(keys), "{text}");
                accepted += 1;
            }
            Err(message) => assert!(message.to_string().starts_with("line "), "{message}"),
        }
    }
    assert!((200..3600).contains(&accepted), "{accepted}");
}
