//! The map for players.

use std::num::NonZeroU32;

use thalweg::area::{Area, Terrain, player_map};

use crate::sketch::{Edits, at, sandbox_with, sketch};

fn lines(area: &Area, scale: u32) -> Vec<String> {
    let map = player_map::whole(area, NonZeroU32::new(scale).unwrap()).to_string();
    map.lines().map(String::from).collect()
}

fn with_town(mut area: Area, x: i32, y: i32, name: &str) -> Area {
    area.change(at(x, y), |it| (it.terrain, it.name) = (Terrain::City, name.into()));
    area
}

fn country() -> Area {
    let rows = ["TTTTTTv...", "TTTTTTv...", "######=###", "......>>v.", "........~~", "........~~"];
    let mut area = with_town(sketch(at(0, 0), &rows), 0, 2, "Ashby");
    area.change(at(9, 0), |it| it.name = "In Lake Orm".into());
    area
}

#[test]
fn it_shows_towns_lakes_roads_and_rivers() {
    let expected = [
        "╭────────────────────╮",
        "│♣   ♣   ♣   ║   .   │",
        "│  ♣   ♣   ♣ ║ .   . │",
        "│╶───────────╫─────╴ │",
        "│■ Ashby   . ╚═══╗ . │",
    ];
    let map = lines(&country(), 1);
    assert_eq!(map[..5], expected);
    assert!(map.concat().contains("Lake Orm") && map[6].ends_with("≈≈≈≈│"), "{map:#?}");
    let ascii = sandbox_with(&country()).run("map area --ascii");
    assert!(ascii.is_ascii() && ascii.contains("|# Ashby"), "{ascii}");
}

#[test]
fn a_wide_river_is_water_up_close_and_one_line_from_afar() {
    let mut rows = vec!["....vvv....."; 15];
    rows.push("....~~~.....");
    let area = sketch(at(0, 0), &rows);
    assert!(lines(&area, 1)[3].contains(" ≈≈≈≈≈≈ "));
    let far = lines(&area, 5);
    assert!(
        far[1..4].iter().all(|row| row.matches(['║', '╬', '╠', '╣', '═']).count() == 1),
        "{far:#?}"
    );
}

#[test]
fn a_name_that_has_no_room_goes_into_the_key() {
    let area =
        with_town(with_town(sketch(at(0, 0), &["...."]), 0, 0, "東の村"), 3, 0, "Much Wenlock");
    let map = lines(&area, 1);
    assert_eq!(map[1], "│1   . 2 │");
    assert!(map.concat().contains("1 東の村   2 Much Wenlock"), "{map:#?}");
}

/// Every town is named at every scale, the frame is straight, and the usual map fits a terminal.
pub fn assert_shows_every_town(area: &Area, towns: &[String]) {
    let usual = player_map::scale_to_fit(area, 78).get();
    assert!(lines(area, usual).iter().all(|line| line.chars().count() <= 78));
    for scale in [1, 2, 3, 7, 1000, u32::MAX] {
        let map = lines(area, scale);
        let framed = Vec::from_iter(map.iter().filter(|line| line.starts_with(['╭', '│', '╰'])));
        assert!(framed.iter().all(|line| line.chars().count() == map[0].chars().count()));
        let text = map.join("\n");
        assert!(towns.iter().all(|town| text.contains(town)), "at scale {scale}:\n{text}");
        let has_lake = area.locations().iter().any(|it| it.terrain == Terrain::Lake);
        assert!(!has_lake || text.contains('≈'), "at scale {scale}:\n{text}");
    }
}
