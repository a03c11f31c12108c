//! Placing and removing features, comparing areas, and single cases of the merge.

use thalweg::{
    area::{
        Area, At, Coast, Heading, Item, Kind, Location, Placed, Terrain, Way,
        editing::{self, EditError, Feature, Placement, Resolution},
        laws::{self, Law},
    },
    formats::area_folder,
};

use crate::{
    common::Sandbox,
    sketch::{Edits, at, json, sandbox_with, sketch, vale},
};

fn location(area: &Area, at: At) -> &Location {
    &area[area.find(at).unwrap()]
}

fn place(area: &Area, feature: Feature, at: At) -> Area {
    let placement = Placement { name: Some("Ashby".into()), ..Placement::new(feature, at) };
    let placed = editing::place(area, &placement).unwrap();
    assert_eq!(laws::first_breach(&placed), None);
    placed
}

/// A river that runs south in this row's columns, between banks.
fn river(row: &str) -> Area {
    sketch(at(0, 0), &[row, row, row, row, &row.replace('v', "~")])
}

#[test]
fn a_bridge_spans_a_wide_river_and_removing_it_restores_the_cut() {
    let cut = river("..vvv..");
    for feature in [Feature::Bridge, Feature::Ford] {
        let placed = place(&cut, feature, at(3, 2));
        for x in 2..=4 {
            let span = location(&placed, at(x, 2));
            let is_ford = feature == Feature::Ford;
            assert!(
                matches!(span.kind, Kind::Bridge { reachable: true, ford, .. } if ford == is_ford)
            );
            assert_eq!(
                [Heading::East, Heading::West].map(|it| span.exits.get(it)),
                [Some(Way::Bridge); 2]
            );
            assert_eq!(span.current(), Some(Heading::South));
        }
        assert!(editing::remove(&placed, Some(&cut), feature, at(4, 2)).unwrap() == cut);
    }
}

#[test]
fn towns_and_ports_come_and_go_with_their_roads() {
    let cut = sketch(at(0, 0), &["#######", ".......", ".......", ".......", "~~~~~~~"]);
    let town = place(&cut, Feature::Town, at(3, 2));
    assert_eq!(town.locations().iter().filter(|it| it.terrain == Terrain::City).count(), 5);
    for y in [2, 3] {
        assert_eq!(location(&town, at(3, y)).exits.get(Heading::North), Some(Way::Road));
    }
    assert!(editing::remove(&town, Some(&cut), Feature::Town, at(4, 2)).unwrap() == cut);

    let port = place(&cut, Feature::Port, at(1, 1));
    assert_eq!(location(&port, at(1, 1)).kind, Kind::Coast(Coast::Port));
    assert!(editing::remove(&port, Some(&cut), Feature::Port, at(1, 1)).unwrap() == cut);
}

#[test]
fn a_removed_town_is_no_longer_mentioned_except_by_the_designer() {
    let mut cut = place(&sketch(at(0, 0), &["......."; 3]), Feature::Town, at(1, 1));
    cut.change(at(5, 1), |it| {
        it.description = "Grass. A bell rings in Ashby. Ashbys graze.".into()
    });
    let mut edited = cut.clone();
    edited.change(at(6, 1), |it| it.description = "Ashby burnt down.".into());
    let removed = editing::remove(&edited, Some(&cut), Feature::Town, at(1, 1)).unwrap();
    assert_eq!(&*location(&removed, at(5, 1)).description, "Grass. Ashbys graze.");
    assert_eq!(json(&removed).matches("Ashby").count(), 2);
    assert!(removed.locations().iter().all(|it| it.terrain == Terrain::Plains));
}

#[test]
fn a_removed_bridge_leaves_its_things_on_the_bank_and_a_way_across() {
    let mut area = vale();
    area.items.push(Placed { at: at(12, 9), what: Item::new("toll box", "", 1) });
    let removed = editing::remove(&area, None, Feature::Bridge, at(12, 9)).unwrap();
    assert_eq!(laws::first_breach(&removed), None);
    assert_eq!(location(&removed, at(12, 9)).exits.get(Heading::West), Some(Way::Swim));
    assert!(!location(&removed, removed.items[1].at).kind.is_wet());
}

#[test]
fn what_would_trap_a_player_is_refused() {
    let area = sketch(at(0, 0), &["|v|", "#=#", "|~|"]);
    let high = Placement { is_high: true, ..Placement::new(Feature::Bridge, at(1, 1)) };
    let refusal = editing::place(&area, &high).unwrap_err();
    assert!(matches!(refusal, EditError::Unlawful { law: Law::NoTrap, .. }), "{refusal}");
}

#[test]
fn a_designers_bridge_follows_its_river() {
    let cut = river("..v....");
    let mut edited = place(&cut, Feature::Bridge, at(2, 2));
    edited.items.push(Placed { at: at(3, 3), what: Item::new("lamp", "", 1) });
    for (row, spans) in [("...v...", vec![3]), ("..vvv..", vec![2, 3, 4])] {
        let merged = editing::merge(&cut, &edited, &river(row)).unwrap();
        assert_eq!(laws::first_breach(&merged.area), None);
        let bridge = merged.area.locations().iter().filter(|it| it.kind.word() == "bridge");
        let bridge = Vec::from_iter(bridge.map(|it| (it.at, &*it.name)));
        assert_eq!(bridge, Vec::from_iter(spans.iter().map(|&x| (at(x, 2), "Ashby"))));
        let moved = |from| merged.conflicts.iter().find(|it| it.at == from).unwrap().resolution;
        assert_eq!(moved(at(2, 2)), Resolution::Moved(at(spans[0], 2)));
        assert_eq!(moved(at(3, 3)), Resolution::Moved(merged.area.items[0].at));
        assert!(!location(&merged.area, merged.area.items[0].at).kind.is_wet());
    }
}

#[test]
fn a_designers_cellar_stays_when_its_door_is_flooded() {
    let cut = river("..v....");
    let cellar = Location {
        at: At::new(4, 2, -1),
        exits: Default::default(),
        ..location(&cut, at(5, 2)).clone()
    };
    let mut edited = Area::new("Mine", cut.start, [cut.locations(), &[cellar]].concat());
    edited.link(at(4, 2), Heading::Down, Some(Way::Walk));
    let merged = editing::merge(&cut, &edited, &river("....v..")).unwrap();
    let (law, breach) = laws::first_breach(&merged.area).unwrap();
    assert_eq!((law, breach.at), (Law::NoTrap, At::new(4, 2, -1)));
    let told = Vec::from_iter(merged.conflicts.iter().map(ToString::to_string));
    assert_eq!(told[1], "[4, 2, 0] was plains, and is now a river. Set aside: your exit down");
}

#[test]
fn the_command_edits_redraws_and_compares() {
    let sandbox = Sandbox::new();
    for folder in ["vale", "copy"] {
        area_folder::write(&sandbox.path(folder), &vale(), false).unwrap();
    }
    assert_eq!(sandbox.run("diff vale copy"), "The areas are the same.\n");
    let picture = std::fs::read(sandbox.path("vale/area.png")).unwrap();
    sandbox.run("edit vale place Town 8,11 --name Ashby");
    sandbox.run("edit vale/area.json place ford 12,11");
    sandbox.run("check vale");
    assert!(sandbox.read("vale/map.txt").contains("Ashby"));
    assert_eq!(sandbox.read("vale/worldmap.txt"), sandbox.run("map vale"));
    assert!(std::fs::read(sandbox.path("vale/area.png")).unwrap() != picture);
    assert!(!sandbox.path("vale/area.json.edited-1").exists(), "nothing of the designer's is lost");
    assert!(
        area_folder::write(&sandbox.path("vale"), &vale(), false).is_err(),
        "edits are protected"
    );

    let differences = sandbox.command("diff vale -o changes.png").assert().code(1);
    let differences = String::from_utf8_lossy(&differences.get_output().stdout).into_owned();
    for line in ["[8, 11, 0] Ashby\n", "  terrain: forest → city\n", "  exit east: swim → bridge\n"]
    {
        assert!(differences.contains(line), "{differences}");
    }
    assert!(sandbox.refusal("edit vale remove town Ashbi").contains("did you mean \"Ashby\""));
    sandbox.run("edit vale remove town ashby");
    sandbox.run("edit vale remove ford 12,11");
    assert!(sandbox.read("vale/area.json.edited-1").contains("Ashby"));
    sandbox.run("diff vale copy");
}

#[test]
fn redrawing_mends_the_sectors_and_keeps_a_changed_map() {
    let sandbox = sandbox_with(&vale());
    sandbox.write("area/area.json", json(&vale()).replace("\"river\": \"n\"", "\"river\": \"\""));
    sandbox.write("area/worldmap.txt", "mine");
    sandbox.command("check area").assert().code(1);
    sandbox.run("edit area redraw");
    assert_eq!(sandbox.read("area/area.json"), json(&vale()));
    assert_eq!(sandbox.read("area/worldmap.txt.edited-1"), "mine");
}

#[test]
fn a_bad_request_says_what_would_do_and_changes_nothing() {
    let sandbox = sandbox_with(&vale());
    for (arguments, cause) in [
        ("place bridge 8,11", "is dry: the nearest water is at [12, 11, 0]"),
        ("place town 12,11 --name A", "is in the water"),
        ("place town 8,11", "--name"),
        ("place port 7,12", "the nearest shore is at"),
        ("place ford 12,11 --high", "only for a bridge"),
        ("place ford 12,11 --across north", "no line from bank to bank"),
        ("place castle 8,11", "town, bridge, ford or port"),
        ("remove bridge 40,40", "is no location"),
        ("remove bridge 8,11", "the nearest is at [12, 9, 0]"),
        ("undo", "takes only"),
    ] {
        let refusal = sandbox.refusal(&format!("edit area {arguments}"));
        assert!(refusal.contains(cause), "{arguments}: {refusal}");
    }
    assert_eq!(std::fs::read_dir(sandbox.path("area")).unwrap().count(), 1);
}
