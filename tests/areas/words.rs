//! Names, descriptions and the phrases that they come from.

use std::{collections::BTreeSet, sync::LazyLock};

use thalweg::{
    area::{
        Area, Heading, Terrain, Way,
        builder::{self, Phrasebook, Settings},
    },
    world::{Gazetteer, Place, PlaceKind},
};

use crate::worlds::{GENERATED, WIDE_RIVER, cut, flowing, sized};

/// Areas of every preset, and one of a wide river.
static AREAS: LazyLock<Vec<Area>> = LazyLock::new(|| {
    let areas = GENERATED.iter().map(|world| cut(world, &sized("60x60")).area);
    areas.chain([WIDE_RIVER.2.clone()]).collect()
});

#[test]
fn neighbours_share_no_sentence() {
    for area in AREAS.iter() {
        let sentences = |id| area[id].description.split_inclusive('.').map(str::trim);
        for (id, location) in area.iter() {
            for next in Heading::COMPASS.iter().filter_map(|&way| area.neighbour(id, way)) {
                let shared = sentences(id).find(|&one| sentences(next).any(|other| other == one));
                assert_eq!(shared, None, "at {}", location.at);
            }
        }
    }
}

#[test]
fn terrain_comes_in_patches() {
    let (mut wild, mut specks) = (0, 0);
    for area in AREAS.iter() {
        let is_wild = |terrain: &Terrain| (Terrain::Mountain..=Terrain::Plains).contains(terrain);
        for (id, location) in area.iter().filter(|(_, it)| is_wild(&it.terrain)) {
            let near = Heading::COMPASS.iter().filter_map(|&way| area.neighbour(id, way));
            let near: Vec<_> = near.map(|it| &area[it].terrain).filter(|it| is_wild(it)).collect();
            wild += 1;
            specks += usize::from(near.len() > 4 && !near.contains(&&location.terrain));
        }
    }
    assert!(wild > 5000 && specks * 1000 < wild, "{specks} of {wild}");
}

#[test]
fn a_road_keeps_its_name_from_one_junction_to_the_next() {
    let mut phrases = Phrasebook::default();
    phrases.replace("name", "road", &["<{road}>", "on <{road}>"]).unwrap();
    let area = builder::build(&GENERATED[0], &sized("120"), &phrases).unwrap().area;
    let name = |id| area[id].name.split(['<', '>']).nth(1);
    let (mut steps, mut changes) = (0, 0);
    for (id, _) in area.iter() {
        for exit in area.exits(id).filter(|exit| exit.way == Way::Road) {
            if let Some((here, there)) = name(id).zip(name(exit.to)) {
                (steps, changes) = (steps + 1, changes + usize::from(here != there));
            }
        }
    }
    // Two of the world's roads can meet end to end, where a third is too small for the area.
    assert!(steps > 300 && changes * 100 < steps, "{changes} of {steps}");
}

#[test]
fn water_that_a_border_puts_out_of_reach_is_described_so() {
    let mut phrases = Phrasebook::default();
    phrases.replace("shore", "barred", &["Barred."]).unwrap();
    phrases.replace("near", "river", &["Walk <{way}>."]).unwrap();
    let (mut barred, mut straight, mut skirting) = (0, 0, 0);
    for world in GENERATED.iter() {
        let area = builder::build(world, &sized("80"), &phrases).unwrap().area;
        for (id, location) in area.iter().filter(|(_, it)| !it.kind.is_wet() && it.at.z == 0) {
            let sides = Heading::COMPASS.iter().step_by(2).copied();
            let mut rivers = sides.filter(|&way| {
                area.neighbour(id, way).is_some_and(|it| area[it].current().is_some())
            });
            let is_barred = rivers.any(|way| location.exits.get(way).is_none());
            assert!(!is_barred || location.description.contains("Barred."), "{}", location.at);
            if let Some(way) = location.description.split(['<', '>']).nth(1) {
                assert!(location.exits.iter().any(|it| it.0.to_string() == way), "{}", location.at);
            }
            barred += usize::from(is_barred);
        }
        for (_, location) in flowing(&area) {
            let across = match location.current().unwrap().offset() {
                (0, _, 0) => location.at.x,
                (_, 0, 0) => location.at.y,
                _ => continue,
            };
            (straight, skirting) =
                (straight + 1, skirting + usize::from([0, 9].contains(&(across % 10))));
        }
    }
    // A river that took no notice of borders would take a fifth of its straight steps along one.
    assert!(barred > 0 && skirting * 10 < straight, "{skirting} of {straight}");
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
    let others = world.names.places().iter().filter(|it| !matches!(it.kind, PlaceKind::Town(_)));
    let mut words: BTreeSet<_> = others.flat_map(|it| it.name.split(' ')).collect();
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
