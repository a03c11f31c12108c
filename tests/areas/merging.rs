//! Random edits, carried to other cuts. Edits are read from the JSON of the area files, so the test
//! shares nothing with the merge's own idea of a difference.

use std::{
    collections::{BTreeMap, BTreeSet},
    env,
    sync::LazyLock,
};

use rand::{RngExt, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use serde_json::Value;
use thalweg::{
    area::{
        Area, At, Coast, Depth, Exits, Habitat, Heading, Item, Keyword, Kind, Location, Npc,
        Placed, Terrain, Upstream, Water, Way,
        builder::Settings,
        editing::{self, Conflict, Feature, Merged, Placement, Resolution},
        laws::{self, Law},
    },
    formats::area_json,
    seed::Seed,
};

use crate::worlds::{GENERATED, WIDE_RIVER, cut, sized};

/// Cuts of one stretch of land with other towns, rivers and water, and one of another world.
static CUTS: LazyLock<Vec<Area>> = LazyLock::new(|| {
    let (one, other, usual) = (&GENERATED[0], &GENERATED[1], sized("26"));
    let varied = |seed, rivers| Settings { seed: Some(seed), rivers, ..usual.clone() };
    let cuts = [
        (one, varied(1, 1.0)),
        (one, varied(2, 2.0)),
        (one, varied(3, 0.5)),
        (other, usual.clone()),
    ];
    cuts.iter().map(|(world, settings)| cut(world, settings).area).collect()
});

fn trials() -> u64 {
    env::var("THALWEG_MERGE_TRIALS").map_or(90, |count| count.parse().unwrap())
}

fn link(area: &mut Area, at: At, heading: Heading, way: Option<Way>) {
    for (at, heading) in [(at, heading), (at.step(heading), heading.opposite())] {
        area.find(at).inspect(|&id| area.edit(id, |it| it.exits.set(heading, way)));
    }
}

fn with_locations(area: &Area, locations: Vec<Location>) -> Area {
    let mut changed = Area::new(area.name.clone(), area.start, locations);
    (changed.items, changed.npcs) = (area.items.clone(), area.npcs.clone());
    (changed.recipe, changed.seams) = (area.recipe.clone(), area.seams.clone());
    changed
}

/// The first of `SORTS` change only text, items and creatures.
const HARMLESS_SORTS: u32 = 7;
const SORTS: u32 = 18;

/// One edit, which may break a law.
fn edit(mut area: Area, as_cut: &Area, sort: u32, rng: &mut ChaCha8Rng) -> Area {
    let wants_water = [4, 8, 9, 13, 14].contains(&sort);
    let places = Vec::from_iter(area.iter().filter(|(_, it)| it.kind.is_wet() == wants_water));
    let Some(&(id, location)) = places.choose(rng) else { return area };
    let (location, word) = (location.clone(), format!("mine {}", rng.random::<u32>()));
    let (at, heading) = (location.at, *Heading::COMPASS.choose(rng).unwrap());
    match sort {
        0 => area.edit(id, |it| it.description = word.into()),
        1 => area.edit(id, |it| (it.name, it.terrain) = (word.into(), Terrain::from_word("moor"))),
        2 => area.items.push(Placed { at, what: Item::new(&word, "", 1) }),
        3 => area.npcs.push(Placed { at, what: Npc::new(&word, "", Habitat::Land) }),
        4 => area.npcs.push(Placed { at, what: Npc::new(&word, "", Habitat::Water) }),
        5 if !area.items.is_empty() => _ = area.items.remove(rng.random_range(0..area.items.len())),
        6 => area.npcs.iter_mut().take(1).for_each(|npc| npc.what.description = word.clone()),
        7 => (area.name, area.start) = (word, at),
        8 | 9 => area.edit(id, |it| {
            if let Kind::Water(water) | Kind::Bridge { water, .. } = &mut it.kind {
                let upstream = *Upstream::ALL.choose(rng).unwrap();
                let turned = Water::flowing(heading, 3, upstream, Depth::Deep);
                *water = if sort == 8 { Water { strength: 2, upstream, ..*water } } else { turned };
            }
        }),
        10 => link(&mut area, at, heading, [None, Some(Way::Road)][rng.random_range(0..2)]),
        11 => {
            let way = *[heading, Heading::Down].choose(rng).unwrap();
            let (kind, exits) = (Kind::Land, Exits::default());
            let room = Location { at: at.step(way), kind, exits, name: word.into(), ..location };
            area = with_locations(&area, [area.locations(), &[room]].concat());
            link(&mut area, at, way, Some(Way::Walk));
        }
        12 => {
            Heading::ALL.iter().for_each(|&heading| link(&mut area, at, heading, None));
            let others = area.locations().iter().filter(|it| it.at != at).cloned().collect();
            area = with_locations(&area, others);
        }
        13..=15 => {
            let feature = [Feature::Bridge, Feature::Ford, Feature::Town][sort as usize - 13];
            let placement = Placement {
                name: Some(word),
                is_high: rng.random(),
                ..Placement::new(feature, at)
            };
            return editing::place(&area, &placement).unwrap_or(area);
        }
        16 => {
            let feature = *Feature::ALL.choose(rng).unwrap();
            let remove = |it: &Location| editing::remove(&area, Some(as_cut), feature, it.at).ok();
            let is_built =
                |it: &&Location| it.terrain == Terrain::City || it.kind.word() == "bridge";
            return area
                .locations()
                .iter()
                .filter(is_built)
                .take(9)
                .find_map(remove)
                .unwrap_or(area);
        }
        17 => {
            // A pond, with one way in.
            Heading::ALL.iter().for_each(|&heading| link(&mut area, at, heading, None));
            link(&mut area, at, Heading::North, Some(Way::Swim));
            area.edit(id, |it| it.kind = Kind::Water(Water::still(Depth::Shallow)));
            let bank = area.neighbour(id, Heading::North).filter(|&it| !area[it].kind.is_wet());
            bank.inspect(|&bank| area.edit(bank, |it| it.kind = Kind::Coast(Coast::Bank)));
        }
        _ => {}
    }
    area
}

fn edited(as_cut: &Area, sorts: u32, rng: &mut ChaCha8Rng) -> Area {
    (0..rng.random_range(1..25)).fold(as_cut.clone(), |area, _| {
        let changed = edit(area.clone(), as_cut, rng.random_range(0..sorts), rng);
        if laws::first_breach(&changed).is_none() { changed } else { area }
    })
}

/// An area file as each location's values by field, and its things with where they are.
struct Flat {
    fields: BTreeMap<At, BTreeMap<String, Value>>,
    things: Vec<(At, Value)>,
}

fn flat(area: &Area) -> Flat {
    let mut text = Vec::new();
    area_json::write(area, &mut text).unwrap();
    let file: Value = serde_json::from_slice(&text).unwrap();
    let records = |key: &str| {
        let placed = |mut record: Value| {
            let at = record.as_object_mut().unwrap().remove("at").unwrap();
            let [x, y, z] = serde_json::from_value(at).unwrap();
            (At::new(x, y, z), record)
        };
        Vec::from_iter(file[key].as_array().into_iter().flatten().cloned().map(placed))
    };
    let fields = |(at, record): (At, Value)| {
        let mut fields = BTreeMap::new();
        for (key, value) in record.as_object().unwrap() {
            let prefix = if key == "exits" { "exit " } else { "" };
            match value.as_object() {
                Some(inner) => {
                    fields.extend(inner.iter().map(|(k, v)| (prefix.to_owned() + k, v.clone())))
                }
                None => _ = fields.insert(key.clone(), value.clone()),
            }
        }
        fields.retain(|_, value| !value.is_null());
        (at, fields)
    };
    let things = [records("items"), records("npcs")].concat();
    Flat { fields: records("locations").into_iter().map(fields).collect(), things }
}

/// Checks that each edit is in the result or in a conflict, and counts those that are in the result.
fn assert_nothing_is_dropped([old, mine]: [&Area; 2], merged: &Merged, trial: u64) -> [usize; 2] {
    let [before, own, after] = [old, mine, &merged.area].map(flat);
    let reported = |at: At| {
        let is_loss = move |it: &&Conflict| it.at == at && it.resolution != Resolution::Kept;
        merged.conflicts.iter().filter(is_loss).flat_map(|conflict| &conflict.edits)
    };
    let mut counts = [0, 0];
    for &at in BTreeSet::from_iter(before.fields.keys().chain(own.fields.keys())) {
        let [was, wanted, got] = [&before, &own, &after].map(|it| it.fields.get(&at));
        if wanted.is_none() {
            assert!(got.is_none() || reported(at).count() > 0, "trial {trial}: {at} is back");
            continue;
        }
        for key in BTreeSet::from_iter([was, wanted].into_iter().flatten().flat_map(|it| it.keys()))
        {
            let [was, wanted, got] = [was, wanted, got].map(|it| it.and_then(|it| it.get(key)));
            if was != wanted {
                let text = wanted.map(|it| it.as_str().map_or(it.to_string(), String::from));
                let is_told =
                    reported(at).any(|it| it.field.to_string() == *key && it.after == text);
                assert!(got == wanted || is_told, "trial {trial}: {key} of {at} is dropped");
                counts[usize::from(got != wanted)] += 1;
            }
        }
    }
    for thing @ (at, what) in own.things.iter().filter(|it| !before.things.contains(it)) {
        let moved = merged.conflicts.iter().filter(|it| it.at == *at).any(|it| {
            matches!(it.resolution, Resolution::Moved(to) if after.things.contains(&(to, what.clone())))
        });
        assert!(after.things.contains(thing) || moved, "trial {trial}: {what} is dropped");
    }
    for thing in before.things.iter().filter(|it| !own.things.contains(it)) {
        assert!(!after.things.contains(thing), "trial {trial}: {thing:?} is back");
    }
    assert!(mine.name == old.name || merged.area.name == mine.name);
    let is_start_told = reported(mine.start).any(|it| it.field.to_string() == "start");
    assert!(mine.start == old.start || merged.area.start == mine.start || is_start_told);
    counts
}

#[test]
fn no_edit_is_dropped_without_a_report() {
    let (mut kept, mut set_aside, mut lawful) = (0, 0, 0);
    for trial in 0..trials() {
        let mut rng = Seed(trial).rng();
        let [old, new] = [0; 2].map(|_| CUTS.choose(&mut rng).unwrap());
        let sorts = if trial % 4 == 0 { HARMLESS_SORTS } else { SORTS };
        let mine = edited(old, sorts, &mut rng);
        let merged = editing::merge(old, &mine, new).unwrap();
        let counts = assert_nothing_is_dropped([old, &mine], &merged, trial);
        (kept, set_aside) = (kept + counts[0], set_aside + counts[1]);

        // Only the designer can say how to reach what their edits cut off.
        let broken =
            Vec::from_iter(laws::check(&merged.area, None).into_iter().filter(|it| !it.holds()));
        let is_theirs = |it: &laws::Verdict| it.law == Law::NoTrap && sorts == SORTS;
        assert!(broken.iter().all(is_theirs), "trial {trial}: {broken:?}");
        lawful += u64::from(broken.is_empty());

        if std::ptr::eq(old, new) {
            assert_eq!(editing::changes(&mine, &merged.area), [], "trial {trial}");
            assert!(merged.area == mine && merged.conflicts.is_empty(), "trial {trial}");
        }
        let again = editing::merge(new, &merged.area, new).unwrap();
        assert_eq!(editing::changes(&merged.area, &again.area), [], "trial {trial}, updated twice");
    }
    println!("{kept} edits kept, {set_aside} set aside, {lawful} of {} areas lawful", trials());
    assert!(kept > 2 * set_aside && set_aside > 0 && 10 * lawful > 8 * trials());
}

#[test]
fn what_is_not_edited_follows_the_new_cut() {
    for (trial, pair) in (0..).zip(CUTS.windows(2)) {
        let (old, new) = (&pair[0], &pair[1]);
        let untouched = editing::merge(old, old, new).unwrap();
        assert!(untouched.area == *new && untouched.conflicts.is_empty());

        let mine = edited(old, HARMLESS_SORTS, &mut Seed(trial).rng());
        let merged = editing::merge(old, &mine, new).unwrap().area;
        let at = |area: &Area, at| area.find(at).map(|id| area[id].clone());
        for location in new.locations().iter().filter(|it| at(old, it.at) == at(&mine, it.at)) {
            assert_eq!(at(&merged, location.at).as_ref(), Some(location));
        }
    }
}

#[test]
fn removing_a_placed_town_leaves_the_river_of_its_name() {
    let (world, _, cut) = &*WIDE_RIVER;
    let river = world.names.river(thalweg::hydro::RiverId(0)).unwrap();
    let mentions =
        |area: &Area| area.locations().iter().filter(|it| it.description.contains(river)).count();
    let place = |it: &Location| {
        let town = Placement { name: Some(river.into()), ..Placement::new(Feature::Town, it.at) };
        editing::place(cut, &town).ok().map(|area| (area, it.at))
    };
    let (area, at) = cut.locations().iter().find_map(place).unwrap();
    let removed = editing::remove(&area, Some(cut), Feature::Town, at).unwrap();
    assert!(mentions(cut) > 0);
    assert_eq!(mentions(&removed), mentions(cut));
}
