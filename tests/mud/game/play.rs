//! `thalweg play` from a pipe.

use serde_json::{Value, json};
use thalweg::{
    area::{
        Area, Habitat, Npc, Placed, Terrain,
        editing::{self, Feature, Placement},
        laws,
    },
    formats::area_json,
};

use crate::sketch::{Edits, at, hostile_vale, sandbox_with, vale};

fn output(area: &Area, options: &str, input: &[u8]) -> String {
    let sandbox = sandbox_with(area);
    let done =
        sandbox.command(&format!("play area {options}")).write_stdin(input).assert().success();
    String::from_utf8(done.get_output().stdout.clone()).unwrap()
}

fn answers(options: &str, input: &str) -> Vec<Value> {
    let lines = output(&vale(), &format!("--json {options}"), input.as_bytes());
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn texts(options: &str, input: &str) -> Vec<String> {
    answers(options, input).iter().map(|answer| answer["text"].as_str().unwrap().into()).collect()
}

#[test]
fn each_line_gets_one_answer_and_time_passes_only_when_asked() {
    let answers = answers("--at 12,11", "\u{feff}LOOK\r\n\nwait 19.5\nwait 0.5\nquit\nlook\n");
    let places = Vec::from_iter(answers.iter().map(|answer| answer["at"][1].clone()));
    assert_eq!(places, [11, 11, 11, 10, 10]);
    for (key, value) in [
        ("in_water", json!(true)),
        ("life", json!(100)),
        ("max_life", json!(100)),
        ("ghost", json!(false)),
    ] {
        assert_eq!(answers[0][key], value);
    }
    assert!(answers[0]["text"].as_str().unwrap().starts_with("water 12,11"));
}

#[test]
fn climbs_and_journeys_take_their_time() {
    let answers = answers("", "goto bridge\njump\nskill climb 100\nclimb\n");
    let state = |turn: usize| (answers[turn]["seconds"].clone(), answers[turn]["in_water"].clone());
    assert_eq!(answers[0]["at"], json!([12, 9, 0]));
    assert_eq!([state(1), state(3)], [(json!(5.0), json!(true)), (json!(9.0), json!(false))]);
}

#[test]
fn a_seed_decides_the_game() {
    let run =
        |seed| answers(&format!("--at 12,7 --seed {seed}"), &"swim north\nwait 25\n".repeat(9));
    assert_eq!(run(1), run(1));
    assert_ne!(run(1), run(2));
}

#[test]
fn the_view_hides_swum_exits_on_land_and_names_the_shore_in_water() {
    let texts = texts("--at 11,10", "look\nswim\nswim\nswim s\ntp 12,9\nplank\n");
    assert!(texts[0].contains("Exits: north, south, west."), "{}", texts[0]);
    assert!(!texts[1].contains("Exits") && texts[1].contains(&texts[2]));
    assert_eq!(texts[2], "You can swim north, east, south or west. The shore is east and west.");
    assert!(texts[5].contains("low enough to `climb`"));
}

#[test]
fn an_underground_pool_is_water_like_any_other() {
    let answers = answers("--at 12,7", "skill swim 100\nswim down\nup\nswim up\n");
    assert_eq!(
        Vec::from_iter(answers.iter().map(|answer| answer["at"][2].clone())),
        [0, -1, -1, 0]
    );
}

#[test]
fn things_are_found_by_their_names() {
    let texts = texts(
        "--at 8,9",
        "take crown\nwear all\nspawn old rope 3kg\nget all\nput rope in chest\ni\n",
    );
    assert_eq!(
        texts[5],
        "You carry 13 of 50 kg:\n  a chest, holding an old rope\n  the crown, worn"
    );
}

/// The vale with a town, a road that is named after it, and a bank with something to look at.
fn described_vale() -> Area {
    let mut area = vale();
    area.change(at(14, 9), |it| (it.name, it.terrain) = ("Damo".into(), Terrain::City));
    area.change(at(9, 9), |it| it.name = "On the way to Damo".into());
    area.change(at(12, 11), |it| it.name = "A quiet reach of the Ornona".into());
    area.change(at(11, 11), |it| {
        it.name = "A willow thicket".into();
        it.description = "Branches trail low. Lilies grow here. A bell rings in Damo.".into();
    });
    let otter = Npc { wanders: false, ..Npc::new("river otter", "Sleek.", Habitat::Amphibious) };
    area.npcs.push(Placed { at: at(11, 11), what: otter });
    area
}

fn answer_in(area: &Area, options: &str, line: &str) -> Value {
    serde_json::from_str(&output(area, &format!("--json {options}"), line.as_bytes())).unwrap()
}

#[test]
fn what_a_room_names_can_be_looked_at() {
    let river = "To the east, the Ornona is deep water that slides south, hard to swim against.";
    for (place, typed, expected) in [
        ("11,11", "river", river),
        ("11,11", "at the Ornona", river),
        ("11,11", "otter", "Sleek. The river otter has 20 of 20 life."),
        ("11,11", "lily", "Lilies grow here."),
        ("11,11", "branch", "Branches trail low."),
        ("11,11", "willows", "Branches trail low."),
        ("11,11", "damo", "A bell rings in Damo. Damo is about 3 steps to the southeast."),
        ("11,11", "e", "To the east, by swimming: A quiet reach of the Ornona."),
        ("11,11", "in", "You see no \"in\" here."),
        ("11,11", "dragon", "You see no \"dragon\" here."),
        ("11,9", "road", "The road leads east and west."),
        ("7,7", "river", "You see no \"river\" here."),
    ] {
        let answer =
            answer_in(&described_vale(), &format!("--at {place}"), &format!("look {typed}"));
        assert_eq!(answer["text"], expected);
    }
}

#[test]
fn a_ford_is_waded_and_has_nothing_overhead() {
    let area = editing::place(&vale(), &Placement::new(Feature::Ford, at(12, 11))).unwrap();
    let text = output(&area, "", b"goto ford\njump\nskill climb 100\nclimb\n");
    assert!(text.contains("You are wading") && text.contains("You find your feet"), "{text}");
    assert!(!text.contains("overhead") && !text.contains("Below is"), "{text}");
}

#[test]
fn an_exact_name_wins_over_a_nearer_mention() {
    for (typed, x) in
        [("goto Damo", 14), ("tp the damo", 14), ("goto way to damo", 9), ("goto dam", 9)]
    {
        assert_eq!(answer_in(&described_vale(), "", typed)["at"], json!([x, 9, 0]), "{typed}");
    }
    assert_eq!(answer_in(&described_vale(), "--at 14,9", "goto damo")["text"], "You are there.");
}

#[test]
fn a_mistake_gets_a_helpful_reply() {
    let texts = texts("", "swimm\nxyzzy\ndrop\nwait soon\n");
    let hints = ["Did you mean `swim`", "`help`", "`drop THING`", "`wait 20`"];
    assert!(texts.iter().zip(hints).all(|(text, hint)| text.contains(hint)), "{texts:?}");
}

#[test]
fn neither_an_area_nor_a_line_can_steer_the_terminal() {
    assert!(!output(&hostile_vale(), "", b"look\n\xff\x1b[2J\n").contains('\x1b'));
}

#[test]
fn the_manuals_transcript_is_true() {
    let command = "$ thalweg play samples/mill-race --seed 16\n";
    let (_, rest) = include_str!("../../../docs/playing.md").split_once(command).unwrap();
    let (transcript, _) = rest.split_once("```").unwrap();
    let typed = Vec::from_iter(transcript.lines().filter_map(|line| line.strip_prefix("> ")));
    let area = area_json::parse(include_str!("../../../samples/mill-race/area.json")).unwrap().area;
    assert_eq!(laws::first_breach(&area), None);
    assert_eq!(output(&area, "--seed 16", typed.join("\n").as_bytes()), transcript);
}
