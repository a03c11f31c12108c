//! Names stay with their places, and the author's names stay where they were put.
//!
//! Which places are "still there" is decided here from their cells alone.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::LazyLock,
};

use thalweg::{
    grid::{Cell, Frame, Point, Raster, Size},
    terrain::{Origin, Paint, Terrain},
    world::{
        Config, ConfigError, Place, PlaceKind, Source, World,
        config::{LanguageFamily, ResolvedConfig},
        names::{Fingerprint, pins},
        stages,
    },
};

use crate::{common::Sandbox, preset, released::format_1};

/// Two rivers or lakes are one if most of each lies this near the other, and two peaks or towns if they
/// are this near, as shares of the map.
const SAME_WATER: f32 = 0.005;
const SAME_POINT: f32 = 0.01;
/// The kinds that are counted, and how many of each are notable.
const NOTABLE: [(&str, usize); 4] = [("river", 30), ("lake", 5), ("peak", 10), ("town", 25)];

const SIZE: usize = 320;
pub static WORLD: LazyLock<World> = LazyLock::new(|| generated(1, SIZE, 0.0));

/// A continent with a placed range, moved south by a share of the map.
fn generated(seed: u64, size: usize, shift: f64) -> World {
    let mut config =
        preset("continent", &[&format!("world.seed={seed}"), &format!("world.size={size}")]);
    let path = [[0.35, 0.35 + shift], [0.55, 0.42 + shift]];
    config.place.range.push(toml::from_str(&format!("path = {path:?}")).unwrap());
    World::generate(config).unwrap()
}

/// The world with the names and the people of a changed config. Land takes long to make.
pub fn with_config(world: &World, change: impl FnOnce(&mut Config)) -> Result<World, ConfigError> {
    let mut world = world.clone();
    change(&mut world.config);
    (world.names, world.people) = stages::people(&world, &Fingerprint::default())?;
    Ok(world)
}

/// The same land in so many times the rain.
fn in_rain(world: &World, times: f64) -> World {
    let World { mut config, frame, elevation_m, geology, .. } = world.clone();
    config.climate.rain_mm *= times;
    let terrain = Terrain { frame, elevation_m, origin: Origin::Generated, geology };
    let config = ResolvedConfig::new(&config, &terrain);
    let (climate, runoff_mm) = stages::climate(&config, &terrain);
    let water = stages::water(&config, &terrain, &climate, runoff_mm, &mut |_| {}).unwrap();
    let biome = stages::biomes(&terrain.frame, &climate, &water);
    let (lakes, rivers) = stages::rivers(&config, &terrain.frame, &water);
    assert_ne!(rivers.reaches().len(), world.rivers.reaches().len());
    with_config(&World { climate, water, biome, lakes, rivers, ..world.clone() }, |_| {}).unwrap()
}

fn cells(world: &World, place: &Place) -> Vec<Cell> {
    match place.kind {
        PlaceKind::River(id) => {
            world.rivers[id].reaches.iter().flat_map(|&it| world.rivers[it].cells.clone()).collect()
        }
        PlaceKind::Lake(id) => world.lakes[id.0].cells.clone(),
        _ => vec![place.cell],
    }
}

fn of_kind<'a>(world: &'a World, kind: &str) -> Vec<&'a Place> {
    world.names.places().iter().filter(|place| place.kind.name() == kind).collect()
}

/// For each place of a kind in one world, the place in the other that most of its cells are nearest to.
fn counterparts(from: &World, to: &World, kind: &str) -> Vec<Option<usize>> {
    let (size, scale) =
        (to.frame.size(), to.frame.size().width() as f32 / from.frame.size().width() as f32);
    let near = size.width() as f32
        * if matches!(kind, "river" | "lake") { SAME_WATER } else { SAME_POINT };
    let mut owner = Raster::filled(size, None);
    for (index, place) in of_kind(to, kind).into_iter().enumerate() {
        cells(to, place).into_iter().for_each(|cell| owner[cell] = Some(index));
    }
    let counterpart = |place: &Place| {
        let (own, mut votes) = (cells(from, place), BTreeMap::new());
        for at in own.iter().map(|&cell| from.frame.size().centre(cell) * scale) {
            let apart = |cell: &Cell| (size.centre(*cell) - at).length();
            let found =
                size.square_around(at, near).filter(|it| owner[*it].is_some() && apart(it) <= near);
            if let Some(cell) = found.min_by_key(|it| apart(it).to_bits()) {
                *votes.entry(owner[cell]).or_insert(0) += 1;
            }
        }
        votes.into_iter().find(|&(_, count)| 2 * count > own.len())?.0
    };
    of_kind(from, kind).into_iter().map(counterpart).collect()
}

/// The two names of each place of a kind that both worlds have, with its rank in the first.
fn still_there<'a>([a, b]: [&'a World; 2], kind: &str) -> Vec<(usize, [&'a str; 2])> {
    let (back, old, new) = (counterparts(b, a, kind), of_kind(a, kind), of_kind(b, kind));
    let pairs = counterparts(a, b, kind).into_iter().enumerate().filter_map(|(i, j)| Some((i, j?)));
    pairs
        .filter(|&(i, j)| back[j] == Some(i))
        .map(|(i, j)| (i, [&*old[i].name, &*new[j].name]))
        .collect()
}

/// By kind, how many places kept their names, and how many are still there.
#[derive(Debug, Default)]
struct Tally(BTreeMap<&'static str, [usize; 2]>);

impl Tally {
    fn add(&mut self, worlds: [&World; 2], only_notable: bool) {
        for (kind, notable) in NOTABLE {
            for (_, [old, new]) in
                still_there(worlds, kind).into_iter().filter(|it| !only_notable || it.0 < notable)
            {
                let [kept, all] = self.0.entry(kind).or_default();
                (*kept, *all) = (*kept + usize::from(old == new), *all + 1);
            }
        }
    }

    fn share(&self) -> f64 {
        let sum = |column: usize| self.0.values().map(|counts| counts[column]).sum::<usize>();
        sum(0) as f64 / sum(1) as f64
    }
}

/// The share of a world's rivers, lakes, peaks and towns whose names another world has for a place that
/// does not come near them.
fn strayed([old, new]: [&World; 2]) -> f64 {
    let places: Vec<_> = NOTABLE.iter().flat_map(|(kind, _)| of_kind(old, kind)).collect();
    let has_strayed = |place: &Place| {
        let namesake = new.names.places().iter().find(|it| it.name == place.name);
        namesake.is_some_and(|namesake| apart((old, place), (new, namesake)) > SAME_POINT)
    };
    places.iter().filter(|place| has_strayed(place)).count() as f64 / places.len() as f64
}

/// How near two places come, as a share of the map.
fn apart((a, first): (&World, &Place), (b, second): (&World, &Place)) -> f32 {
    let [first, second] = [(a, first), (b, second)].map(|(world, place)| {
        Vec::from_iter(cells(world, place).into_iter().map(|cell| position(world, cell)))
    });
    let pairs =
        first.iter().flat_map(|[x, y]| second.iter().map(move |[u, v]| (x - u).hypot(y - v)));
    pairs.fold(1.0, f32::min)
}

/// `THALWEG_NAMES=SIZE,SEEDS` measures at another size, over more seeds.
#[test]
fn names_outlast_small_edits_and_a_change_of_size() {
    let asked = std::env::var("THALWEG_NAMES").unwrap_or(format!("{SIZE},3"));
    let (size, seeds) = asked.split_once(',').unwrap();
    let (size, seeds): (usize, u64) = (size.parse().unwrap(), seeds.parse().unwrap());
    // For each change: what is kept, the share of names that strayed, and the share of towns that stayed.
    let mut results: [(Tally, f64, f64); 3] = Default::default();
    for seed in 1..=seeds {
        let world =
            if (seed, size) == (1, SIZE) { WORLD.clone() } else { generated(seed, size, 0.0) };
        let changed =
            [in_rain(&world, 1.05), generated(seed, size, 0.02), generated(seed, 2 * size, 0.0)];
        for ((tally, strays, towns), other) in results.iter_mut().zip(&changed) {
            tally.add([&world, other], other.frame.size() != world.frame.size());
            *strays += strayed([&world, other]) / seeds as f64;
            let stayed = still_there([&world, other], "town").len();
            *towns += stayed as f64 / world.people.towns.len() as f64 / seeds as f64;
        }
    }
    let changes = ["5 % more rain", "a moved range", "twice the size"];
    for (change, (tally, strays, towns)) in changes.iter().zip(&results) {
        println!(
            "{change}: kept {:.3} {:?}, strayed {strays:.4}, towns stayed {towns:.3}",
            tally.share(),
            tally.0
        );
    }
    // The shares kept are the manual's promise. The last two bounds only guard today's figures.
    let bounds = [(0.9, 400, 0.01, 0.8), (0.9, 300, 0.04, 0.7), (0.8, 35, 0.07, 0.6)];
    for ((tally, strays, towns), (kept, counted, most_strays, least_towns)) in
        results.iter().zip(bounds)
    {
        assert!(tally.share() >= kept && *strays <= most_strays && *towns >= least_towns);
        assert!(tally.0.values().map(|it| it[1] as u64).sum::<u64>() > counted * seeds);
    }
}

fn names(world: &World) -> BTreeSet<&str> {
    world.names.places().iter().map(|place| &*place.name).collect()
}

fn shared(a: &World, b: &World) -> f64 {
    names(a).intersection(&names(b)).count() as f64 / names(a).len() as f64
}

#[test]
fn sketches_and_heightmaps_differ_in_their_names_but_an_edited_one_does_not() {
    let built = |source| {
        World::build(preset("continent", &["world.size=128"]), source, &mut |_| {}).unwrap()
    };
    let size = Size::new(128, 128).unwrap();
    let oval = |[width, height]: [f32; 2], x: usize, y: usize| {
        1.0 - ((x as f32 - 64.0) / width).hypot((y as f32 - 64.0) / height)
    };
    let sketch = |radii, has_cape: bool| {
        built(Source::Sketch(Raster::from_fn(size, |x, y| match oval(radii, x, y) {
            0.6.. => Paint::Hills,
            0.0.. => Paint::Lowland,
            _ if has_cape && (100..122).contains(&x) && y.abs_diff(64) < 2 => Paint::Lowland,
            _ => Paint::Sea,
        })))
    };
    let (wide, tall, edited) =
        (sketch([54.0, 34.0], false), sketch([30.0, 56.0], false), sketch([54.0, 34.0], true));
    assert!(shared(&wide, &tall) < 0.2, "{}", shared(&wide, &tall));
    let mut tally = Tally::default();
    tally.add([&wide, &edited], false);
    assert!(tally.share() >= 0.9 && tally.0["river"][1] > 50, "{tally:?}");

    let heightmap = |top_m: f32, mound_m: f32| {
        let heights = Raster::from_fn(size, |x, y| {
            let ridges = 0.04 * (x as f32 * 0.5).sin() * (y as f32 * 0.4).sin();
            top_m * (oval([60.0, 60.0], x, y) + ridges)
                + if x / 4 == 10 && y / 4 == 10 { mound_m } else { 0.0 }
        });
        built(Source::Heightmap(Frame::fictional(size, [500.0; 2]), heights))
    };
    let (low, high, edited) =
        (heightmap(900.0, 0.0), heightmap(1500.0, 0.0), heightmap(900.0, 80.0));
    assert!(shared(&low, &high) < 0.2 && shared(&low, &edited) > 0.9 && names(&low).len() > 50);
}

#[test]
fn the_language_and_the_variant_of_the_names_can_be_chosen() {
    let (norse, island) = (LanguageFamily::Norse, LanguageFamily::Polynesian);
    let [norse, island, other] =
        [(norse, None), (island, None), (norse, Some(9))].map(|(language, variant)| {
            with_config(&WORLD, |it| {
                (it.names.language, it.names.variant) = (Some(language), variant)
            })
            .unwrap()
        });
    assert!(shared(&norse, &island) < 0.1 && shared(&norse, &other) < 0.1);
    let ends_in_a_vowel = |world: &World| {
        let words =
            of_kind(world, "river").into_iter().map(|it| it.name.split(' ').next().unwrap());
        words.into_iter().all(|word| word.ends_with(['a', 'e', 'i', 'o', 'u']))
    };
    assert!(ends_in_a_vowel(&island) && !ends_in_a_vowel(&norse));
}

#[test]
fn ranges_follow_high_ground_and_a_placed_one_has_its_name_along_its_path() {
    let world = with_config(&WORLD, |it| it.place.range[0].name = Some("The Wall".into())).unwrap();
    let ranges = of_kind(&world, "range");
    let ends = [ranges[0].spine[0], *ranges[0].spine.last().unwrap()];
    assert_eq!(ranges[0].name, "The Wall");
    assert!(
        (ends[0] - Point::new(0.35, 0.35) * SIZE as f32).length()
            + (ends[1] - Point::new(0.55, 0.42) * SIZE as f32).length()
            < 0.1
    );

    let world = &*WORLD;
    let mean_m = |kind| {
        let points: Vec<_> = of_kind(world, kind).into_iter().flat_map(|it| &it.spine).collect();
        assert!(points.len() > 20, "{kind}");
        points.iter().map(|&&at| world.elevation_m.sample(at)).sum::<f32>() / points.len() as f32
    };
    assert!(
        mean_m("range") > 1000.0
            && mean_m("range") > 3.0 * mean_m("region")
            && mean_m("region") > 0.0
    );
}

fn position(world: &World, cell: Cell) -> [f32; 2] {
    let at = world.frame.size().centre(cell) * (1.0 / world.frame.size().width() as f32);
    [at.x, at.y]
}

fn named<'a>(world: &'a World, name: &str) -> &'a Place {
    world.names.places().iter().find(|place| place.name == name).expect(name)
}

#[test]
fn anything_is_named_by_its_position_and_a_name_without_its_place_is_refused() {
    let kinds = ["river", "lake", "peak", "sea", "town", "range", "region"];
    let entry = |kind: &str, name: &str, at: [f32; 2]| {
        toml::from_str(&format!("kind = '{kind}'\nname = '{name}'\nat = {at:?}")).unwrap()
    };
    let mut config = WORLD.config.clone();
    let chosen = kinds.map(|kind| of_kind(&WORLD, kind)[0]);
    for (kind, place) in kinds.into_iter().zip(chosen) {
        let own = cells(&WORLD, place);
        config.place.name.push(entry(
            kind,
            &format!("My {kind}"),
            position(&WORLD, own[own.len() / 2]),
        ));
    }
    // An author's name takes its word from a generated one.
    let (second, third) = (of_kind(&WORLD, "town")[1], of_kind(&WORLD, "town")[2]);
    config.place.name.push(entry("town", &third.name, position(&WORLD, second.cell)));
    let world = with_config(&WORLD, |it| *it = config.clone()).unwrap();
    for (kind, place) in kinds.into_iter().zip(chosen) {
        let found = named(&world, &format!("My {kind}"));
        assert_eq!((found.kind, found.cell), (place.kind, place.cell));
    }
    assert_eq!(world.people.towns[0].name, "My town");
    assert_eq!(named(&world, &third.name).cell, second.cell);
    assert_eq!(names(&world).len(), world.names.places().len());

    config.place.name = vec![entry("river", "Gone", position(&WORLD, chosen[3].cell))];
    let message = with_config(&WORLD, |it| *it = config).map(drop).unwrap_err().to_string();
    assert!(
        message.starts_with("place.name[0]: there is no river for `Gone`")
            && message.contains("the nearest is"),
        "{message}"
    );
}

#[test]
fn pinned_names_stay_on_their_places_or_are_reported_lost() {
    let pinned = |world: &World| {
        with_config(world, |it| (it.pin, it.names.variant) = (pins(&WORLD), Some(77))).unwrap()
    };
    assert_eq!(pinned(&WORLD).names, WORLD.names);

    let edited = pinned(&in_rain(&generated(1, 384, 0.02), 0.8));
    let mut tally = Tally::default();
    tally.add([&WORLD, &edited], false);
    assert!(tally.share() > 0.93, "{tally:?}");
    let lost: BTreeSet<_> = edited.names.lost().iter().map(|name| &**name).collect();
    assert!(!lost.is_empty());
    assert_eq!(lost, &names(&WORLD) - &names(&edited));
    let pinned_again = pins(&edited);
    assert!(lost.iter().all(|name| pinned_again.iter().any(|pin| pin.name == *name)));
    for old in
        WORLD.names.places().iter().filter(|it| !lost.contains(&*it.name) && it.spine.is_empty())
    {
        let new = named(&edited, &old.name);
        let most = if old.kind == PlaceKind::Sea { 0.051 } else { 0.02 };
        assert!(
            old.kind.name() == new.kind.name() && apart((&WORLD, old), (&edited, new)) < most,
            "{}",
            old.name
        );
    }
}

#[test]
fn a_placed_town_overrules_its_pin_but_not_a_river_of_its_name() {
    let (river, towns) = (&of_kind(&WORLD, "river")[0].name, of_kind(&WORLD, "town"));
    let placed = |name: &str, on: &Place| {
        let at = position(&WORLD, on.cell);
        serde_json::from_value(serde_json::json!({"at": at, "name": name})).unwrap()
    };
    let world = with_config(&WORLD, |it| {
        it.pin = pins(&WORLD);
        it.place.town = vec![placed(river, towns[1]), placed(&towns[0].name, towns[2])];
    })
    .unwrap();
    assert_eq!(of_kind(&world, "town").iter().filter(|it| it.name == towns[0].name).count(), 1);
    assert!(pins(&world).iter().any(|pin| pin.name == *river && pin.kind.name() == "river"));
}

#[test]
fn a_format_1_world_is_pinned_and_its_old_renames_have_a_way_forward() {
    let sandbox = format_1();
    let stored = |folder: &str| {
        let entries: Vec<serde_json::Value> =
            serde_json::from_str(&sandbox.read(&format!("{folder}/names.json"))).unwrap();
        BTreeSet::from_iter(entries.iter().map(|it| it["name"].as_str().unwrap().to_owned()))
    };
    let old = stored("imported").pop_first().unwrap();
    let config = format!("{}\n[rename]\nZzyzx = \"{old}\"\n", sandbox.read("imported/world.toml"));
    sandbox.write("imported/mine.toml", config);
    assert!(sandbox.refusal("generate imported/mine.toml -o again").contains("thalweg pin"));

    sandbox.run("pin imported -o names.toml");
    sandbox.run("generate imported/mine.toml --set names.file=names.toml -o again");
    assert!(stored("imported").is_subset(&stored("again")));
    // The folder needs no other file.
    std::fs::remove_file(sandbox.path("names.toml")).unwrap();
    sandbox.run("generate again/world.toml -o third");
    assert_eq!(sandbox.read("again/names.json"), sandbox.read("third/names.json"));

    // Generated land differs from release to release, but the old land serves as a heightmap.
    sandbox.run("pin world -o names.toml");
    sandbox
        .run("generate world/world.toml --heightmap world/layers/elevation.tif --set climate.model=winds \
         --set names.file=names.toml -o kept");
    assert!(2 * stored("world").intersection(&stored("kept")).count() > stored("world").len());
    assert!(sandbox.refusal("pin imported -o names.toml").contains("--force"));
}

#[test]
fn a_lost_pin_is_told_even_in_a_quiet_run_and_bad_entries_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "names.toml",
        "\u{feff}pin = [\r\n{ kind = 'lake', name = 'Lake \"Gone\"', at = [0, 0] },\r\n]\r\n",
    );
    sandbox.write(
        "my.toml",
        "names.file = 'names.toml'\nheightmap.file = 'valley.asc'\nexpect.lost_names = { max = 0 }",
    );
    sandbox.write("valley.asc", crate::valley());
    let done = sandbox.command("generate my.toml -q -o world").assert().code(1);
    assert!(String::from_utf8_lossy(&done.get_output().stderr).contains("gone: Lake \"Gone\""));
    for (text, expected) in [
        ("names.file = 'none.toml'", "names.file: none.toml"),
        ("names.file = 'my.toml'", "has no pins"),
        ("names.language = 'klingon'", "norse"),
        ("place.name = [{ kind = 'lake', name = 'A' }]", "place.name[0]: needs a position"),
        ("place.name = [{ kind = 'lake', name = ' ', at = [0, 0] }]", "name: is empty"),
        ("place.name = [{ kind = 'peak', name = 'A', path = [[0, 0], [1, 1]] }]", "use `at`"),
        ("place.town = [{ at = [0.5, 12] }]", "place.town[0].at: 12 is out of range"),
    ] {
        sandbox.write("my.toml", text);
        let message = sandbox.refusal("generate my.toml -o other");
        assert!(message.contains(expected), "{message}");
    }
}
