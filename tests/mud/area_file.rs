//! Reading and writing `area.json`.

use rand::RngExt;
use thalweg::{
    area::{laws, text_map},
    formats::area_json,
    seed::Seed,
};

use crate::sketch::{hostile_vale, json, sandbox_with, vale};

#[test]
fn an_area_reads_back_the_same() {
    for area in [vale(), hostile_vale()] {
        let file = area_json::parse(&json(&area)).unwrap();
        assert_eq!(file.sectors, Some(area.sectors()));
        assert_eq!(file.area, area);
    }
}

#[test]
fn each_location_is_one_line() {
    let lines = json(&vale()).lines().filter(|line| line.contains(r#""exits": {"#)).count();
    assert_eq!(lines, vale().locations().len());
}

#[test]
fn a_file_may_be_saved_and_typed_in_other_ways() {
    let text = json(&vale()).replace('\n', "\r\n").replace("\"north\"", "\"North\"");
    let text = text.replace("\"forest\"", "\"Forest\"").replace("\"bridge\",", "\"BRIDGE\",");
    let sandbox = sandbox_with(&vale());
    sandbox.write("area/area.json", format!("\u{feff}{text}\r\n"));
    assert_eq!(area_json::read(&sandbox.path("area")).unwrap().area, vale());
}

#[test]
fn a_mistake_is_told_with_its_line_and_cause() {
    let mistakes = [
        (r#""strength": 3"#, r#""strength": 4"#, "from 0 to 3"),
        (r#""strength": 3"#, r#""strength": "3""#, "whole number"),
        (r#""depth": 2"#, r#""depth": 0"#, "1 or 2"),
        (r#""block""#, r#""blocked""#, "not one of free, hard, block"),
        (r#""reachable": true, "#, "", r#"takes "water" and "reachable""#),
        (r#""reachable""#, r#""reachble""#, "unknown field `reachble`"),
        (r#""up": "swim""#, r#""up": "swim", "up": "walk""#, "two exits up"),
        (r#""up": "swim""#, r#""up": "swim","#, "no comma before"),
        (r#""cliff","#, r#""cliff""#, "a comma may be missing"),
        (r#""strength": 3"#, r#""strength": 300"#, "300 is too high"),
        (r#""strength": 3"#, r#""strength": 3 // swift"#, "no comments"),
        (r#""strength": 3"#, "'strength': 3", "double quotes"),
        ("[12, 7, -1]", "[12, 7.5, -1]", "7.5 is not a whole number"),
        ("[12, 7, -1]", "[12, 7]", "[x, y, z]"),
        ("[12, 7, -1]", "[-12, 7, 1]", "out of range"),
        (r#""format": 1"#, r#""format": 2"#, "reads format 1"),
    ];
    let text = json(&vale());
    for (right, wrong, cause) in mistakes {
        let line = 1 + text.lines().position(|line| line.contains(right)).unwrap();
        let error = area_json::parse(&text.replacen(right, wrong, 1)).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
        assert_eq!(error.split([',', ':']).next().unwrap(), format!("line {line}"), "{error}");
    }
}

#[test]
fn a_list_past_the_limit_is_refused() {
    let text = format!(r#"{{"locations": [{}0]}}"#, "0,".repeat(1_000_000));
    assert!(area_json::parse(&text).unwrap_err().cause.contains("at most a million"));
}

/// Swaps, drops and repeats tokens. Whatever still reads must survive all that uses an area.
#[test]
fn mutated_files_are_read_or_refused() {
    let rounds =
        std::env::var("THALWEG_FUZZ_ROUNDS").map_or(2000, |rounds| rounds.parse().unwrap());
    let text = json(&vale());
    let tokens: Vec<_> = text.split_inclusive(['"', ',', '[', ']', '{', '}', ' ']).collect();
    let odd = ["-1,", "999999,", "2147483647,", "1e99,", "null,", "[[[[", "\\ud800", "é\"", "\n"];
    let mut readable = 0;
    for round in 0..rounds {
        let mut rng = Seed(round).rng();
        let mut mutant = tokens.clone();
        for _ in 0..rng.random_range(1..3) {
            let (place, other) =
                (rng.random_range(0..mutant.len()), rng.random_range(0..tokens.len()));
            let is_alike = |token: &&&str| token.chars().last() == mutant[place].chars().last();
            match rng.random_range(0..8) {
                0 => _ = mutant.remove(place),
                1 => mutant.insert(place, tokens[other]),
                2 | 3 => mutant[place] = odd[other % odd.len()],
                _ => mutant[place] = tokens[other..].iter().find(is_alike).unwrap_or(&""),
            }
        }
        match area_json::parse(&mutant.concat()) {
            Err(error) => assert!(error.to_string().starts_with("line "), "round {round}: {error}"),
            Ok(file) => {
                readable += 1;
                laws::check(&file.area, file.sectors.as_deref());
                text_map::world(&file.area);
                assert_eq!(area_json::parse(&json(&file.area)).unwrap().area, file.area);
            }
        }
    }
    assert!(readable > rounds / 10, "only {readable} mutants got past the reader");
}
