//! Names, descriptions and the phrases that they come from.

use std::collections::BTreeSet;

use thalweg::{
    area::{
        Heading, Terrain,
        builder::{self, Phrasebook, Settings},
    },
    world::{Gazetteer, Place},
};

use crate::worlds::{GENERATED, cut, flowing, sized};

#[test]
fn neighbours_do_not_read_alike() {
    for world in GENERATED.iter() {
        let area = cut(world, &sized("60x60")).area;
        let texts: BTreeSet<_> = area.locations().iter().map(|it| &it.description).collect();
        assert!(texts.len() > 1000, "{} texts", texts.len());
        for (id, location) in area.iter() {
            for next in Heading::COMPASS.iter().filter_map(|&way| area.neighbour(id, way)) {
                assert_ne!(location.description, area[next].description, "at {}", location.at);
            }
        }
    }
}

#[test]
fn a_river_tells_its_name_and_its_current() {
    let mut phrases = Phrasebook::default();
    for key in ["slow", "swift", "rapids", "tidal", "head", "waterfall", "spring"] {
        phrases.replace("water", key, &["<{river}> <{flow}>"]).unwrap();
    }
    let world = &GENERATED[0];
    let area =
        builder::build(world, &Settings { caves: Some(0), ..sized("40") }, &phrases).unwrap().area;
    let names: BTreeSet<_> = world.names.places().iter().map(|place| &*place.name).collect();
    let rivers: Vec<_> = flowing(&area).filter(|it| !it.1.kind.has_footing()).collect();
    assert!(!rivers.is_empty());
    for (_, location) in rivers {
        let facts: Vec<_> = location.description.split(['<', '>']).collect();
        assert!(names.contains(facts[1]), "{}", location.description);
        assert_eq!(facts[3], location.current().unwrap().to_string());
    }
}

#[test]
fn every_word_can_be_replaced() {
    let mut phrases = Phrasebook::default();
    for name in phrases.unreplaced().collect::<Vec<_>>() {
        let (section, key) = name.split_once('.').unwrap();
        phrases.replace(section, key, &["ñ: ñ"]).unwrap();
    }
    for world in GENERATED.iter() {
        let area = builder::build(world, &sized("30"), &phrases).unwrap().area;
        let places = area.locations().iter().flat_map(|it| [&*it.name, &*it.description]);
        let items = area.items.iter().flat_map(|it| [&*it.what.name, &*it.what.description]);
        let npcs = area.npcs.iter().flat_map(|it| [&*it.what.name, &*it.what.description]);
        for text in places.chain(items).chain(npcs).chain([&*area.name]) {
            assert!(text.chars().all(|letter| "Ññ: ".contains(letter)), "{text}");
        }
    }
}

#[test]
fn settlements_have_names_of_their_own() {
    let world = &GENERATED[0];
    let cut = cut(world, &Settings { settlements: Some(30), ..sized("80") });
    let mut words: BTreeSet<_> =
        world.names.places().iter().flat_map(|it| it.name.split(' ')).collect();
    assert!(cut.settlements.len() > 10);
    for (name, at) in &cut.settlements {
        assert!(words.insert(name), "{name} is used twice");
        let centre = &cut.area[cut.area.find(*at).unwrap()];
        assert_eq!((&*centre.name, &centre.terrain), (&**name, &Terrain::City));
    }
}

#[test]
fn faulty_phrases_are_explained() {
    let refusal = |section, key, phrases: &[&str]| {
        Phrasebook::default().replace(section, key, phrases).unwrap_err().to_string()
    };
    assert!(refusal("ground", "forrest", &["x"]).contains("did you mean `ground.forest`"));
    assert!(refusal("water", "slow", &["{lake}"]).contains("known here are {flow}, {river}"));
    assert!(refusal("water", "slow", &["[a|b"]).contains("no ] closes"));
    assert!(refusal("water", "slow", &["a}"]).contains("closes nothing"));
    assert!(refusal("water", "slow", &[]).contains("has no phrase"));
    assert!(refusal("item", "tool", &["a [spade:|hoe]"]).contains("needs a colon"));
}

#[test]
fn a_creek_takes_no_article() {
    let mut phrases = Phrasebook::default();
    let phrase = "The {river}, by the {river}, the young {river}, bathe {river}.";
    phrases.replace("name", "area_river", &[phrase]).unwrap();
    for (name, expected) in [
        ("Sela", "The Sela, by the Sela, the young Sela, bathe Sela."),
        ("Sela Creek", "Sela Creek, by Sela Creek, the young Sela Creek, bathe Sela Creek."),
    ] {
        let mut world = GENERATED[0].clone();
        let renamed = |place: &Place| Place { name: name.into(), ..place.clone() };
        world.names = Gazetteer::new(world.names.places().iter().map(renamed).collect());
        assert_eq!(builder::build(&world, &sized("20"), &phrases).unwrap().area.name, expected);
    }
}
