use std::collections::BTreeSet;

use thalweg::{
    grid::{Raster, Size, clearance},
    hydro::{Cover, Lake, LakeId, LakeKind, RiverId},
    seed::Seed,
    world::{PlaceKind, World, names::name_places},
};

use crate::{CONTINENT, cone, imported};

fn places(world: &World, kind: PlaceKind) -> Vec<(&str, (usize, usize))> {
    let of_kind = world.names.places().iter().filter(|place| place.kind == kind);
    of_kind.map(|place| (place.name.as_str(), world.frame.size().xy(place.cell))).collect()
}

/// The proper words of this many lakes.
fn words(seed: u64, count: usize) -> Vec<String> {
    let world = cone();
    let cell = world.frame.size().cell(0, 0);
    let lake = Lake {
        kind: LakeKind::Fresh { outlet: cell },
        cells: vec![cell],
        level_m: 0.0,
        depth_m: 1.0,
        area_km2: 1.0,
        inflow_m3s: 0.0,
        outflow_m3s: 0.0,
    };
    let names =
        name_places(Seed(seed), &world.frame, &world.water, &vec![lake; count], &world.rivers);
    (0..count).map(|id| names.lake(LakeId(id)).unwrap().replace("Lake ", "")).collect()
}

#[test]
fn every_river_and_lake_has_a_name_of_its_own() {
    let world = &*CONTINENT;
    let rivers = (0..world.rivers.rivers().len()).map(|id| world.names.river(RiverId(id)));
    let lakes = (0..world.lakes.len()).map(|id| world.names.lake(LakeId(id)));
    let names: BTreeSet<_> = rivers.chain(lakes).map(Option::unwrap).collect();
    assert_eq!(names.len(), world.rivers.rivers().len() + world.lakes.len());
    assert!(names.len() > 20);
}

#[test]
fn a_hundred_thousand_names_are_distinct_short_and_clean() {
    let words = words(1, 100_000);
    assert_eq!(words.iter().collect::<BTreeSet<_>>().len(), words.len());
    for word in words {
        assert!((4..=20).contains(&word.len()), "{word}");
        let word = word.to_lowercase();
        assert!(
            !["anal", "anus", "shit", "tit", "turd"].iter().any(|it| word.contains(it)),
            "{word}"
        );
    }
}

#[test]
fn names_can_be_said_in_every_language() {
    for word in (0..40).flat_map(|seed| words(seed, 150)) {
        let (first, rest) = word.split_at(1);
        assert!(first.chars().all(|c| c.is_ascii_uppercase()), "{word}");
        assert!(rest.chars().all(|c| c.is_ascii_lowercase()), "{word}");
        let longest_cluster =
            word.to_lowercase().split(|c| "aeiouy".contains(c)).map(str::len).max();
        assert!(longest_cluster <= Some(3), "{word}");
    }
}

#[test]
fn peaks_rank_by_prominence_and_not_by_height() {
    // The shoulder at 40 is higher than the lone hill at 100, but rises only 150 m from its col.
    let summits = [(25.5, 1000.0), (40.5, 550.0), (100.5, 400.0)];
    let world = imported("130x61", [100.0; 2], |x, y| {
        let cones = summits.map(|(at, top)| top - 50.0 * (x - at).hypot(y - 30.5));
        cones.into_iter().fold(1.0, f32::max)
    });
    let found: Vec<_> = places(&world, PlaceKind::Peak).into_iter().map(|(_, at)| at).collect();
    assert_eq!(found, [(25, 30), (100, 30), (40, 30)]);
}

#[test]
fn an_inlet_is_a_gulf_and_open_water_is_a_sea() {
    let is_inlet = |x: f32, y: f32| (y - 60.0).abs() < 10.0 && x > 20.0;
    let world =
        imported(
            "160x120",
            [100.0; 2],
            |x, y| if x > 90.0 || is_inlet(x, y) { -50.0 } else { 50.0 },
        );
    let seas = places(&world, PlaceKind::Sea);
    assert!(seas.iter().all(|&(_, at)| world.water.cover[at] == Cover::Sea));
    assert!(seas[0].0.ends_with(" Sea") && seas[0].1.0 > 100, "{seas:?}");
    assert!(seas.iter().any(|(name, (x, _))| name.starts_with("Gulf of ") && *x < 70), "{seas:?}");
}

#[test]
fn clearance_is_the_distance_to_the_nearest_obstacle() {
    let size = Size::new(37, 23).unwrap();
    for (seed, density) in [(1, 0.01), (2, 0.1), (3, 0.6)] {
        let open =
            Raster::from_fn(size, |x, y| Seed(seed).nth((y * 37 + x) as u64).unit() > density);
        let found = clearance(&open);
        for cell in size.cells() {
            let obstacles = size.cells().filter(|&other| !open[other]);
            let nearest =
                obstacles.map(|it| (size.centre(it) - size.centre(cell)).length()).reduce(f32::min);
            assert!((found[cell] - nearest.unwrap()).abs() < 1e-4);
        }
    }
}

#[test]
fn an_islet_does_not_make_a_strait_of_a_gulf() {
    let world = imported("160x120", [100.0; 2], |x, y| {
        let is_islet = (x - 96.0).hypot(y - 60.0) < 1.6;
        let is_gulf = (x - 72.0).hypot(y - 60.0) < 14.0 || (y - 60.0).abs() < 12.0 && x > 72.0;
        if !is_islet && (x > 94.0 || is_gulf) { -50.0 } else { 50.0 }
    });
    let seas = places(&world, PlaceKind::Sea);
    assert!(seas.iter().any(|(name, _)| name.starts_with("Gulf of ")), "{seas:?}");
    assert!(!seas.iter().any(|(name, _)| name.ends_with(" Sound")), "{seas:?}");
}
