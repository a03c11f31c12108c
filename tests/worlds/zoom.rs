//! A zoom keeps the laws, and keeps to its parent.

use std::collections::BTreeSet;

use thalweg::{
    grid::{Cell, Frame, Raster, Region, Size},
    hydro::{
        Cover, LakeId, LakeKind, Mouth,
        laws::{Examiner, LinePoint, RiverLine},
    },
    seed::Seed,
    terrain::PlacedInflow,
    world::{Config, PlaceKind, Source, World},
    zoom::{Window, zoom},
};

use super::preset;

fn generated(name: &str, assignments: &[&str]) -> World {
    World::generate(preset(name, assignments)).unwrap()
}

/// Land of 64 × 48 cells of 200 m.
fn modelled(config: Config, height_m: impl Fn(f32, f32) -> f32 + Sync) -> World {
    let size = Size::new(64, 48).unwrap();
    let bump = |x: usize, y: usize| Seed(9).nth(x as u64).nth(y as u64).unit();
    let heights = Raster::from_fn(size, |x, y| height_m(x as f32, y as f32) + bump(x, y));
    let source = Source::Heightmap(Frame::fictional(size, [200.0; 2]), heights);
    World::build(config, source, &mut |_| {}).unwrap()
}

/// A bowl that dips below the sea's level, far from any sea, with no-data over one corner.
fn basin(rain_mm: f64) -> World {
    let mut config = Config::default();
    (config.climate.rain_mm, config.climate.evaporation_mm) = (rain_mm, 2500.0);
    modelled(config, |x, y| match x + y {
        ..22.0 => f32::NAN,
        _ => 12.0 * ((x - 36.0).hypot(y - 26.0) - 5.0).max(-2.0) - 80.0,
    })
}

/// A valley that falls to the east, with a lake in its middle.
fn lake_in_a_valley() -> World {
    modelled(Config::default(), |x, y| {
        let hollow_m = 30.0 * (6.0 - (x - 32.0).hypot(y - 24.0)).clamp(0.0, 4.0);
        400.0 - 2.0 * x + 14.0 * (y - 24.0).abs() - hollow_m
    })
}

#[track_caller]
fn lawful(parent: &World, window: Window) -> World {
    let world = zoom(parent, window, &mut |_| {}).unwrap();
    let size = world.frame.size();
    let lines = world.rivers.reaches().map(|(id, reach)| {
        let points = reach.course.iter().map(|vertex| LinePoint {
            position: [vertex.at.x.into(), vertex.at.y.into()],
            cell: size.xy(size.cell_at(vertex.at)),
        });
        RiverLine { id: id.0, points: points.collect() }
    });
    let lines: Vec<_> = lines.collect();
    let laws = Examiner::new(&world.frame, &world.elevation_m, &world.water, world.config.terms());
    assert_eq!(laws.with_lines(&lines).first_breach(), None, "{window:?}");
    world
}

#[track_caller]
fn zoomed(parent: &World, region: &str, factor: usize) -> World {
    lawful(parent, Window::of_region(&parent.frame, region.parse().unwrap(), factor).unwrap())
}

/// The cells of each kind of place that a world has.
fn places(world: &World) -> Vec<Vec<Cell>> {
    let (size, cover) = (world.frame.size(), &world.water.cover);
    let borders = |cell, kind| size.neighbours(cell).any(|(_, other)| cover[other] == kind);
    let kinds: [&dyn Fn(Cell) -> bool; 7] = [
        &|cell| cover[cell] != Cover::Sea && borders(cell, Cover::Sea),
        &|cell| cover[cell] != Cover::Lake && borders(cell, Cover::Lake),
        &|cell| cover[cell] == Cover::SaltPan,
        &|cell| cover[cell] == Cover::Land && world.water.ground_m[cell] < 0.0,
        &|cell| cover[cell] == Cover::River,
        &|cell| size.neighbours(cell).count() == 3,
        &|cell| borders(cell, Cover::Outside),
    ];
    let on_map = || size.cells().filter(|&cell| cover[cell] != Cover::Outside);
    let cells = kinds.map(|is_kind| Vec::from_iter(on_map().filter(|&cell| is_kind(cell))));
    cells.into_iter().filter(|cells| !cells.is_empty()).collect()
}

/// A random window that holds one of these cells.
fn window_on(world: &World, cells: &[Cell], seed: Seed) -> (Region, usize) {
    let below = |purpose: &str, count: usize| (seed.derive(purpose).0 % count as u64) as usize;
    let (size, factor) = (world.frame.size(), 2 + below("factor", 9));
    let (x, y) = size.xy(cells[below("cell", cells.len())]);
    let width = (1 + below("width", 20)).min(size.width());
    let height = (1 + below("height", 20)).min(size.height());
    let x = x.saturating_sub(below("west", width)).min(size.width() - width) as i32;
    let y = y.saturating_sub(below("north", height)).min(size.height() - height) as i32;
    (Region { x, y, width, height }, factor)
}

/// A lawful zoom whose still water is its parent's.
fn faithful(parent: &World, (region, factor): (Region, usize)) -> World {
    let child = lawful(parent, Window::of_region(&parent.frame, region, factor).unwrap());
    let (size, old) = (child.frame.size(), &parent.water);
    for cell in size.cells() {
        let (x, y) = size.xy(cell);
        let under =
            old.cover.size().cell(region.x as usize + x / factor, region.y as usize + y / factor);
        let around = || old.cover.size().neighbours(under).map(|it| it.1).chain([under]);
        let (cover, place) =
            (child.water.cover[cell], format_args!("{region} × {factor} at {x}, {y}"));
        assert_eq!(cover == Cover::Outside, old.cover[under] == Cover::Outside, "{place}");
        if cover == Cover::Sea {
            assert!(around().any(|it| old.cover[it] == Cover::Sea), "{place}");
        }
        let is_open = around().all(|it| old.cover[it] == old.cover[under]);
        if is_open && !size.is_edge(cell) && matches!(old.cover[under], Cover::Lake | Cover::Sea) {
            assert!((child.water.surface_m[cell] - old.surface_m[under]).abs() < 0.5, "{place}");
        }
    }
    child
}

/// `THALWEG_TRIALS` asks for more windows of each kind.
#[test]
fn the_laws_hold_in_every_kind_of_window_and_in_zooms_of_zooms() {
    let trials = std::env::var("THALWEG_TRIALS").map_or(1, |count| count.parse().unwrap());
    let parents = [
        generated("continent", &["world.size=112", "world.width_km=60"]),
        generated("desert-basin", &["world.size=96"]),
        basin(60.0),
        basin(500.0),
        lake_in_a_valley(),
    ];
    for (number, parent) in (0..).zip(&parents) {
        for (kind, cells) in (0..).zip(places(parent)) {
            for seed in (0..trials).map(|trial| Seed(number).nth(kind).nth(trial)) {
                println!("parent {number}");
                let child = faithful(parent, window_on(parent, &cells, seed));
                let places = places(&child);
                if let Some(cells) = places.get(seed.0 as usize % 7) {
                    faithful(&child, window_on(&child, cells, seed.nth(1)));
                }
            }
        }
    }
}

#[test]
fn the_means_are_the_parents_and_windows_agree_on_any_number_of_threads() {
    let parent = generated("alpine", &["world.size=128"]);
    for factor in [8, 11] {
        let west = zoomed(&parent, "40,50,24x20", factor);
        let mut squares = 0.0;
        for (x, y) in (0..20).flat_map(|y| (0..24).map(move |x| (x, y))) {
            let rows = (y * factor..).take(factor);
            let cells = rows.flat_map(|row| &west.water.ground_m.row(row)[x * factor..][..factor]);
            let mean_m = cells.sum::<f32>() / (factor * factor) as f32;
            squares += (mean_m - parent.water.ground_m[(40 + x, 50 + y)]).powi(2);
        }
        let part = Raster::from_fn(Size::new(24, 20).unwrap(), |x, y| {
            parent.water.ground_m[(40 + x, 50 + y)]
        });
        let (lowest_m, highest_m) = part.range().unwrap();
        assert!((squares / 480.0).sqrt() < 0.03 * (highest_m - lowest_m));

        let pool = rayon::ThreadPoolBuilder::new().num_threads(5).build().unwrap();
        let east = pool.install(|| zoomed(&parent, "51,43,30x20", factor));
        for y in 0..13 * factor {
            let shared = &east.elevation_m.row(y + 7 * factor)[..13 * factor];
            assert_eq!(&west.elevation_m.row(y)[11 * factor..], shared, "row {y}");
        }
    }
}

/// The name and discharge of the greatest river that leaves a world.
fn main_river(world: &World) -> (&str, f32) {
    let leaving = world.rivers.reaches().map(|it| it.1).filter(|reach| reach.mouth == Mouth::Rim);
    let reach = leaving.max_by(|a, b| a.discharge_m3s.total_cmp(&b.discharge_m3s)).unwrap();
    (world.names.river(reach.river).unwrap(), reach.discharge_m3s)
}

#[test]
fn a_river_keeps_its_name_and_discharge_wherever_the_rim_cuts_it_or_its_lake() {
    let parent = lake_in_a_valley();
    let (name, lake) = (main_river(&parent).0, &parent.lakes[0]);
    // Above the lake, across all of it, from its middle on, below it, and along the very rim.
    for (region, last) in [
        ("8,16,14x16", 21),
        ("20,14,26x20", 45),
        ("32,12,16x24", 47),
        ("44,18,12x12", 55),
        ("42,24,16x8", 57),
    ] {
        let child = zoomed(&parent, region, 9);
        let (found, discharge_m3s) = main_river(&child);
        let expected_m3s = parent.water.discharge_m3s[(last, 24)];
        assert_eq!(found, name, "{region}");
        assert!(
            (discharge_m3s / expected_m3s - 1.0).abs() < 0.05,
            "{region}: {discharge_m3s} of {expected_m3s}"
        );
        if (30..50).contains(&last) {
            assert_eq!(child.lakes[0].level_m, lake.level_m, "{region}");
            assert_eq!(child.names.lake(LakeId(0)), parent.names.lake(LakeId(0)));
        }
    }
}

#[test]
fn a_meandering_river_is_counted_once_however_often_it_crosses_the_rim() {
    let mut config = Config::default();
    config.place.inflow.push(PlacedInflow { at: [0.0, 0.51], discharge_m3s: 12.0 });
    let parent = modelled(config, |x, y| 100.0 - 0.3 * x + 2.5 * (y - 24.0).abs());
    let size = Size::new(400, 60).unwrap();
    let mut crossings = 0;
    for row in [24.5, 24.9, 25.2, 25.4] {
        let child = lawful(&parent, Window::around(&parent.frame, [30.0, row], size, 40).unwrap());
        let entries = child.water.inflows.iter().filter(|it| it.discharge_m3s > 6.0).count();
        let exits = child.rivers.reaches().map(|it| it.1).filter(|it| it.mouth == Mouth::Rim);
        let exits: Vec<_> = exits.map(|it| it.discharge_m3s).filter(|&m3s| m3s > 6.0).collect();
        assert_eq!(exits.len(), entries, "row {row}");
        assert!(exits.iter().all(|m3s| (12.0..13.5).contains(m3s)), "row {row}: {exits:?}");
        crossings += entries;
    }
    assert!(crossings > 4, "the river never came back");
}

#[test]
fn salt_lakes_and_pans_stay_so_at_their_level_whole_or_cut() {
    for (rain_mm, kind) in [(20.0, LakeKind::SaltPan), (500.0, LakeKind::Salt)] {
        let parent = basin(rain_mm);
        assert_eq!(parent.lakes[0].kind, kind);
        let (x, y) = parent.frame.size().xy(parent.lakes[0].cells[parent.lakes[0].cells.len() / 2]);
        for region in
            ["20,12,32x28".to_owned(), format!("{},{},20x20", x.saturating_sub(18), y - 10)]
        {
            let child = zoomed(&parent, &region, 6);
            assert_eq!(
                (child.lakes[0].kind, child.lakes[0].level_m),
                (kind, parent.lakes[0].level_m),
                "{region}"
            );
            assert!(!child.water.cover.values().contains(&Cover::Sea));
        }
    }
}

#[test]
fn old_names_stay_and_new_ones_are_new() {
    let parent = generated("continent", &["world.size=128"]);
    let child = zoomed(&parent, "0,0,128x128", 3);
    let names =
        |world: &World| BTreeSet::from_iter(world.names.places().iter().map(|it| it.name.clone()));
    let (old, new) = (names(&parent), names(&child));
    let is_notable = |kind| match kind {
        PlaceKind::River(id) => id.0 < 20,
        PlaceKind::Lake(id) => id.0 < 5,
        _ => true,
    };
    for place in parent.names.places().iter().filter(|place| is_notable(place.kind)) {
        assert!(new.contains(&place.name), "{}", place.name);
    }
    let closer = zoomed(&parent, "54,54,20x20", 16);
    let added: Vec<_> = names(&closer).difference(&old).cloned().collect();
    let word = |name: &String| name.split(' ').max_by_key(|word| word.len()).unwrap().to_owned();
    let old_words = BTreeSet::from_iter(old.iter().map(word).filter(|word| word.len() > 6));
    assert!(added.len() > 10 && added.iter().all(|name| !old_words.contains(&word(name))));
}

#[test]
fn a_great_river_on_a_plain_of_large_cells_has_no_ridges_beside_it() {
    let mut config = Config::default();
    config.place.inflow.push(PlacedInflow { at: [0.0, 0.51], discharge_m3s: 18_000.0 });
    let size = Size::new(40, 24).unwrap();
    let plain = Raster::from_fn(size, |x, y| 90.0 - 0.2 * x as f32 + 0.5 * y.abs_diff(12) as f32);
    let source = Source::Heightmap(Frame::fictional(size, [30_000.0; 2]), plain);
    let parent = World::build(config, source, &mut |_| {}).unwrap();
    let child = zoomed(&parent, "10,8,12x9", 16);
    assert!(child.elevation_m.range().unwrap().1 < parent.elevation_m[(10, 8)] + 3.0);
    assert!((main_river(&child).1 / parent.water.discharge_m3s[(21, 12)] - 1.0).abs() < 0.05);
}

/// A valley of 8 m cells that falls to the east, with a river 38 m wide.
fn valley_with_a_bed(slope: f32) -> World {
    let mut config = Config::default();
    config.place.inflow.push(PlacedInflow { at: [0.0, 0.51], discharge_m3s: 40.0 });
    let size = Size::new(96, 48).unwrap();
    let heights =
        Raster::from_fn(size, |x, y| 300.0 - 8.0 * slope * x as f32 + 0.1 * y.abs_diff(24) as f32);
    let source = Source::Heightmap(Frame::fictional(size, [8.0; 2]), heights);
    World::build(config, source, &mut |_| {}).unwrap()
}

#[test]
fn a_river_that_has_a_bed_keeps_its_level() {
    for (slope, most_m) in [(0.001, 0.15), (0.15, 1.0)] {
        let parent = valley_with_a_bed(slope);
        let child = zoomed(&parent, "24,12,48x24", 5);
        let lowering_m = |x: usize| {
            let own_m = child.water.surface_m[(5 * x + 2, 62)];
            (parent.water.surface_m[(24 + x, 24)] - own_m).abs()
        };
        let mut lowerings_m = Vec::from_iter((0..48).map(lowering_m));
        lowerings_m.sort_by(f32::total_cmp);
        assert!(lowerings_m[24] < most_m, "slope {slope}: {lowerings_m:?}");
        assert!(child.water.cover.values().contains(&Cover::RiverSide));
    }
}

#[test]
fn the_bumps_of_a_plain_get_no_names() {
    let parent = modelled(Config::default(), |x, _| 100.0 - 0.3 * x);
    let child = zoomed(&parent, "20,20,8x8", 16);
    let peaks = child.names.places().iter().filter(|place| place.kind == PlaceKind::Peak);
    for peak in peaks {
        assert!(parent.names.places().iter().any(|it| it.name == peak.name), "{}", peak.name);
    }
}

#[test]
fn a_lake_keeps_its_outflow_when_its_inlet_and_outlet_are_beyond_the_rim() {
    let parent = lake_in_a_valley();
    let child = zoomed(&parent, "30,16,4x16", 9);
    let (old, new) = (&parent.lakes[0], &child.lakes[0]);
    assert_eq!(new.level_m, old.level_m);
    assert!((new.outflow_m3s / old.outflow_m3s - 1.0).abs() < 0.05, "{}", new.outflow_m3s);
}
