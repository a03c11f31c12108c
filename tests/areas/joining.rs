//! Areas that are cut apart are parts of one whole.

use std::collections::BTreeSet;

use thalweg::{
    area::{
        Area, At, Coast, Depth, Exits, Heading, Item, JoinError, Kind, Location, Placed, Terrain,
        Upstream, Water, Way,
        builder::{self, Around, Part, Phrasebook, Recipe, Settings, Window},
        join, laws,
    },
    formats::area_json,
    seed::Seed,
    world::{World, config::PRESETS},
};

use crate::{
    landscapes::valley_m,
    worlds::{GENERATED, WIDE_RIVER, cut, modelled, sized},
};

fn cut_window(world: &World, recipe: &Recipe, window: Window) -> Option<Area> {
    let parts = vec![Part { window, ..recipe.parts[0].clone() }];
    let built = builder::cut(world, &Recipe { parts, ..recipe.clone() }, &Phrasebook::default());
    let area = built.ok()?.area;
    assert_eq!(laws::first_breach(&area), None, "{window}");
    Some(area)
}

/// A window split at a column and a row of its own.
fn quarters(Window { x, y, width, height }: Window, [left, lower]: [usize; 2]) -> [Window; 4] {
    let columns = [(x, left), (x + left as i32, width - left)];
    let rows = [(y, lower), (y + lower as i32, height - lower)];
    [0, 1, 2, 3].map(|quarter| {
        let ((x, width), (y, height)) = (columns[quarter % 2], rows[quarter / 2]);
        Window { x, y, width, height }
    })
}

/// The locations of land, lakes and rivers. The open sea has lanes, which each window needs its own of.
fn inland(area: &Area) -> Vec<&Location> {
    area.locations().iter().filter(|location| location.terrain != Terrain::Sea).collect()
}

/// Cuts a window whole and in quarters, and returns the exits that the quarters lacked.
fn assert_quarters_make_whole(world: &World, recipe: &Recipe, split: [usize; 2]) -> Vec<Way> {
    let window = recipe.parts[0].window;
    let whole = cut_window(world, recipe, window).unwrap();
    let parts = quarters(window, split).map(|quarter| cut_window(world, recipe, quarter).unwrap());
    let joined = join(&parts).unwrap();
    assert_eq!(joined.differing, []);
    assert_eq!(laws::first_breach(&joined.area), None);
    let (ours, theirs) = (inland(&joined.area), inland(&whole));
    ours.iter().zip(&theirs).for_each(|(ours, theirs)| assert_eq!(ours, theirs, "{split:?}"));
    assert_eq!(ours.len(), theirs.len());
    let seams = parts.iter().flat_map(|part| &part.seams.exits);
    seams.flat_map(|(_, exits)| exits.iter().map(|(_, way)| way)).collect()
}

#[test]
fn quarters_joined_are_the_whole_wherever_they_are_split() {
    // Quarters with only sea between them would not join.
    let world = &GENERATED[PRESETS.iter().position(|&(name, _)| name == "alpine").unwrap()];
    let mut ways = BTreeSet::new();
    for (trial, locations) in [120, 170, 200].into_iter().enumerate() {
        let room_m = Some(world.frame.extent_m()[0] / f64::from(locations));
        let around = Some(Around::Best);
        let settings = Settings { room_m, around, diagonals: trial != 1, ..sized("40") };
        let split = [0, 1].map(|axis| 12 + Seed(trial as u64).nth(axis).0 as usize % 16);
        let recipe = Recipe::new(world, &settings).unwrap();
        ways.extend(assert_quarters_make_whole(world, &recipe, split));
    }
    assert!([Way::Walk, Way::Road, Way::Swim].iter().all(|way| ways.contains(way)), "{ways:?}");
}

#[test]
fn a_seam_through_a_bridge_over_a_wide_river_leaves_no_trace() {
    let (world, recipe, area) = &*WIDE_RIVER;
    let is_deck = |at| area.find(at).is_some_and(|id| area[id].kind.word() == "bridge");
    let window = recipe.parts[0].window;
    let is_central = |at: At| {
        (5..window.width as i32 - 5).contains(&(at.x - window.x))
            && (5..window.height as i32 - 5).contains(&(at.y - window.y))
    };
    let mut decks =
        area.locations().iter().map(|it| it.at).filter(|&at| is_deck(at) && is_central(at));
    let at =
        decks.find(|at| [Heading::West, Heading::South].iter().any(|&it| is_deck(at.step(it))));
    let at = at.expect("a bridge has several spans");
    assert_quarters_make_whole(
        world,
        recipe,
        [at.x - window.x, at.y - window.y].map(|it| it as usize),
    );
}

/// A western and an eastern neighbour, as a user would ask for them.
fn neighbours() -> [Area; 2] {
    ["40,40,40x80", "80,40,40x80"].map(|region| {
        cut(&GENERATED[0], &Settings { region: region.parse().ok(), ..sized("60") }).area
    })
}

#[test]
fn neighbours_share_no_name_and_a_joined_area_can_be_cut_again() {
    let areas = neighbours();
    let names = |area: &Area| -> BTreeSet<_> {
        let is_centre = |it: &&Location| it.terrain == Terrain::City && !it.name.contains(' ');
        area.locations().iter().filter(is_centre).map(|it| it.name.clone()).collect()
    };
    let [west, east] = areas.each_ref().map(names);
    assert!(!west.is_empty() && !east.is_empty() && west.is_disjoint(&east));
    assert_ne!(areas[0].name, areas[1].name);

    let joined = join(&areas).unwrap().area;
    let mut file = Vec::new();
    area_json::write(&joined, &mut file).unwrap();
    let read = area_json::parse(std::str::from_utf8(&file).unwrap()).unwrap().area;
    assert!(read == joined);
    let again = builder::cut(&GENERATED[0], &read.recipe.unwrap(), &Phrasebook::default());
    assert!(again.unwrap().area == joined);
}

#[test]
fn edits_at_a_seam_are_kept_and_break_no_law() {
    let [mut west, east] = neighbours();
    let walks_east = |&&(at, exits): &&(At, Exits)| {
        let is_plain = west[west.find(at).unwrap()].exits.iter().all(|(_, way)| way == Way::Walk);
        is_plain
            && exits.get(Heading::East) == Some(Way::Walk)
            && east.find(at.step(Heading::East)).is_some()
    };
    let border: Vec<_> = west.seams.exits.iter().filter(walks_east).map(|it| it.0).collect();
    let (inn, pond) = (border[0], border[border.len() - 1]);
    west.edit(west.find(inn).unwrap(), |location| location.name = "The inn".into());
    west.items.push(Placed { at: inn, what: Item::new("tankard", "", 1) });
    let id = west.find(pond).unwrap();
    for exit in Vec::from_iter(west.exits(id)) {
        west.edit(id, |it| it.exits.set(exit.heading, Some(Way::Swim)));
        west.edit(exit.to, |it| {
            it.kind = Kind::Coast(Coast::Bank);
            it.exits.set(exit.heading.opposite(), Some(Way::Swim));
        });
    }
    west.edit(id, |it| it.kind = Kind::Water(Water::still(Depth::Deep)));
    west.npcs.retain(|npc| npc.at != pond);
    assert_eq!(laws::first_breach(&west), None);

    let joined = join(&[west.clone(), east, west.clone()]).unwrap().area;
    assert_eq!(laws::first_breach(&joined), None);
    let at = |at| &joined[joined.find(at).unwrap()];
    assert_eq!((&*at(inn).name, at(inn).exits.get(Heading::East)), ("The inn", Some(Way::Walk)));
    assert_eq!((at(pond).kind.word(), at(pond).exits.get(Heading::East)), ("water", None));
    assert_eq!(joined.items.iter().filter(|item| item.what.name == "tankard").count(), 1);
}

#[test]
fn a_waterfall_blocks_only_where_the_window_has_a_way_round() {
    let world = modelled(|x, y| valley_m(x, y, 0.05) + if y < 70.0 { 60.0 } else { 0.0 });
    let recipe =
        Recipe::new(&world, &Settings { rivers: 0.3, caves: Some(0), ..sized("30") }).unwrap();
    let rule =
        |area: &Area| area[area.find(At::new(15, 12, 0)).unwrap()].kind.water().unwrap().upstream;
    // The fall is in the first one's last row, and has nowhere to flow.
    let [upper, lower] = [(12, 10), (6, 6)].map(|(y, height)| {
        cut_window(&world, &recipe, Window { x: 10, y, width: 10, height }).unwrap()
    });
    assert_eq!(rule(&upper), Upstream::Free);
    assert_eq!(rule(&join(&[upper, lower]).unwrap().area), Upstream::Block);
}

#[test]
fn areas_that_do_not_belong_together_are_refused() {
    let [west, _] = neighbours();
    let other = |world: usize, region: &str, size| {
        cut(&GENERATED[world], &Settings { region: region.parse().ok(), ..sized(size) }).area
    };
    let mut unknown = west.clone();
    unknown.recipe = None;
    for (second, error) in [
        (other(0, "100,40,40x80", "60"), JoinError::Apart(1)),
        (other(0, "80,40,40x80", "50"), JoinError::OtherScale(1)),
        (other(2, "80,40,40x80", "60"), JoinError::OtherWorld(1)),
        (unknown, JoinError::NoRecipe(1)),
    ] {
        assert_eq!(join(&[west.clone(), second]).unwrap_err(), error);
    }
}

#[test]
fn an_edit_of_the_water_that_leaves_an_area_is_kept() {
    let mut area = WIDE_RIVER.2.clone();
    let is_outflow = |it: &&Location| {
        let is_water = |kind| matches!(kind, Kind::Water(_));
        is_water(it.kind) && area.find(it.at).is_some_and(|id| is_water(area[id].kind))
    };
    let at = area.seams.uncut.iter().find(is_outflow).expect("the river leaves the area").at;
    for depth in [Depth::Shallow, Depth::Deep] {
        area.edit(area.find(at).unwrap(), |it| it.kind = Kind::Water(Water::still(depth)));
        let joined = join(std::slice::from_ref(&area)).unwrap().area;
        assert_eq!(joined[joined.find(at).unwrap()].kind.water().unwrap().depth, depth);
    }
}
