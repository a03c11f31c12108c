//! Sectors, and the maps as text.

use thalweg::area::{
    Area, Tint,
    laws::{self, Law},
    text_map,
};

use crate::sketch::{at, sandbox_with, sketch, vale};

fn middle_glyph(area: &Area) -> char {
    area.sectors().iter().find(|sector| sector.at == at(15, 15).sector()).unwrap().glyph
}

#[test]
fn a_road_over_a_river_is_a_crossing() {
    let mut rows = vec!["TTTTTTvTTTTT"; 11];
    rows.push("TTTTTT~TTTTT");
    assert_eq!(middle_glyph(&sketch(at(9, 9), &rows)), '║', "a forest must not hide the river");
    rows[5] = "######=#####";
    assert_eq!(middle_glyph(&sketch(at(9, 9), &rows)), '╫');
}

#[test]
fn a_bend_has_two_arms_and_a_lake_none() {
    assert_eq!(middle_glyph(&sketch(at(18, 19), &["v..", ">>~"])), '╚');
    assert_eq!(middle_glyph(&sketch(at(18, 19), &["~..", "~~~"])), 'o');
}

#[test]
fn a_sector_where_a_river_only_ends_draws_none() {
    let area = sketch(at(8, 15), &["....", ">>~~", "..~~"]);
    let mut sectors = area.sectors();
    assert_eq!(Vec::from_iter(sectors.iter().map(|sector| sector.glyph)), ['═', 'o']);
    assert_eq!(sectors[1].river.to_string(), "w");
    // Released versions stored a river's glyph there.
    sectors[1].glyph = '═';
    assert_eq!(laws::check(&area, Some(&sectors))[Law::SectorLines as usize].breaches, 0);
}

#[test]
fn the_world_map_has_north_up_and_blue_rivers() {
    let printed = sandbox_with(&vale()).run("map area");
    assert_eq!(printed, "♣║\n╶║\n\n♣ forest   ═ river   ─ road\n");
    let map = text_map::world(&vale());
    assert!(map.stretches().all(|(tint, text)| text.contains(['║', '═']) == (tint == Tint::Blue)));
}

#[test]
fn the_local_map_shows_swum_exits_and_a_legend() {
    let area = sketch(at(0, 0), &["#=#", "|~."]);
    let expected = [
        "                     [*]---[=]---[ ]",
        "                      |     |     |",
        "                     [.]   [~]---[.]",
        "",
        "[*] you, at [0, 1, 0]",
        "[.] shore",
        "[~] water",
        "[=] bridge",
    ];
    assert_eq!(Vec::from_iter(sandbox_with(&area).run("map area --at 0,1").lines()), expected);
}

#[test]
fn a_place_with_no_location_gets_the_nearest() {
    let message = sandbox_with(&vale()).refusal("map area --at 40,12");
    assert!(message.contains("the nearest is at [14, 12, 0]"), "{message}");
}
