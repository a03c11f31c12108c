//! Real land and painted land: level water, terraces, coasts, seams and embankments.

use thalweg::{
    grid::fill_holes,
    hydro::{Cover, LakeKind, Mouth},
    world::config::SeaExtent,
};

use super::*;

/// A lawful world, with nothing set but what `config` has.
#[track_caller]
fn survey(heights: &Raster<f32>, cell_m: f64, config: Config) -> World {
    let source = Source::Heightmap(Frame::fictional(heights.size(), [cell_m; 2]), heights.clone());
    let world = World::build(config, source, &mut |_| {}).unwrap();
    assert_eq!(breach(&world), None);
    lines::assert_lines_are_lawful(&world, "a survey");
    world
}

fn count(world: &World, cover: Cover) -> usize {
    world.water.cover.values().iter().filter(|&&found| found == cover).count()
}

fn says(world: &World, words: &str) -> bool {
    world.assumptions(None).iter().any(|sentence| sentence.contains(words))
}

fn in_ellipse(x: usize, y: usize, middle_x: f32) -> bool {
    ((x as f32 - middle_x) / 30.0).powi(2) + ((y as f32 - 64.0) / 20.0).powi(2) <= 1.0
}

/// A valley that falls east, with an ellipse at the height of its eastern tip.
fn valley_with_sheet(middle_x: f32) -> Raster<f32> {
    grid(128, 128, |x, y| match in_ellipse(x, y, middle_x) {
        true => 200.0 - 0.2 * (middle_x + 30.0),
        false => 200.0 - 0.2 * x as f32 + y.abs_diff(64) as f32,
    })
}

#[test]
fn a_level_sheet_is_a_lake_with_a_bed() {
    let heights = valley_with_sheet(64.0);
    for method in METHODS {
        let mut config = Config::default();
        config.carve.method = method;
        let world = survey(&heights, 30.0, config);
        let (lake, size) = (&world.lakes[0], heights.size());
        assert_eq!((world.lakes.len(), lake.level_m), (1, heights[(64, 64)]));
        let sheet = size.cells().map(|cell| size.xy(cell)).filter(|&(x, y)| in_ellipse(x, y, 64.0));
        let dry: Vec<_> = sheet.filter(|&at| world.water.cover[at] != Cover::Lake).collect();
        assert!(dry.iter().all(|&(x, _)| x >= 93), "{dry:?}");
        assert!((5.0..=40.0).contains(&lake.depth_m), "{}", lake.depth_m);
        assert_eq!(world.elevation_m, heights);
        assert_eq!(way_from(&world, 5, 64).last(), Some(&(127, 64)));
        assert!(says(&world, "heightmap.level_water"));
    }
    let mut config = Config::default();
    config.heightmap.level_water = Some(false);
    assert!(survey(&heights, 30.0, config).lakes.is_empty());
}

#[test]
fn a_lake_that_runs_off_the_map_keeps_its_outlet() {
    // Upstream of the map it still drains east, across the map.
    let world = survey(&valley_with_sheet(10.0), 30.0, Config::default());
    assert_eq!(world.water.cover[(0, 64)], Cover::Lake);
    assert_eq!(way_from(&world, 0, 64).last(), Some(&(127, 64)));

    // It does so even if a bridge stands in its outlet.
    let mut bridged = valley_with_sheet(10.0);
    bridged.update(|x, _, m| *m += if x == 42 { 4.0 } else { 0.0 });
    let world = survey(&bridged, 30.0, Config::default());
    assert_eq!(world.water.surface_m[(0, 64)], bridged[(0, 64)]);
    assert_eq!(way_from(&world, 0, 64).last(), Some(&(127, 64)));

    // Downstream of the map it leaves by the edge, with all its water.
    let world = survey(&valley_with_sheet(120.0), 30.0, Config::default());
    let lake = &world.lakes[0];
    let LakeKind::Fresh { outlet } = lake.kind else { panic!("{:?}", lake.kind) };
    assert_eq!(world.frame.size().xy(outlet).0, 127);
    assert!((46..83).all(|y| world.water.cover[(127, y)] == Cover::Lake));
    assert!(lake.outflow_m3s > 0.8 * 128.0 * 128.0 * 0.09 * CELL_M3S);
}

#[test]
fn a_reservoir_behind_a_thin_dam_is_a_lake() {
    let heights =
        grid(128, 128, |x, y| match 200.0 - 0.3 * x as f32 + 0.2 * y.abs_diff(64) as f32 {
            m if x == 90 => m.max(184.0),
            m if x < 90 => m.max(182.05),
            m => m,
        });
    let world = survey(&heights, 30.0, Config::default());
    assert_eq!(
        (world.water.cover[(80, 64)], world.water.surface_m[(80, 64)]),
        (Cover::Lake, 182.05)
    );
}

#[test]
fn a_river_with_one_step_has_no_bar_across_it() {
    let heights = grid(200, 60, |x, y| {
        let off_middle = (y as f32 - 30.0 - 6.0 * (x as f32 / 30.0).sin()).abs();
        100.0 - 0.3 * (x / 100) as f32 + 0.4 * (off_middle - 9.0).max(0.0)
    });
    let world = survey(&heights, 10.0, Config::default());
    assert!((90..110).all(|x| world.water.ground_m[(x, 29)] < world.water.surface_m[(x, 29)]));
}

#[test]
fn a_flattened_river_is_one_river() {
    let middle = |x: usize| 64.0 + 25.0 * (x as f32 / 40.0).sin();
    let heights = grid(300, 128, |x, y| {
        100.0 - 0.3 * (x / 20) as f32 + 0.4 * ((y as f32 - middle(x)).abs() - 9.0).max(0.0)
    });
    let world = survey(&heights, 10.0, Config::default());
    assert!(world.lakes.is_empty());
    assert!(world.rivers.reaches().all(|(_, reach)| reach.mouth != Mouth::Fades));
    let main = &world.rivers.rivers()[0];
    let line: Vec<_> = main.reaches.iter().flat_map(|&id| &world.rivers[id].cells).collect();
    let all_m3s = 300.0 * 128.0 * 0.01 * CELL_M3S;
    assert!(f64::from(world.water.discharge_m3s[*line[line.len() - 1]]) > 0.9 * all_m3s);
    for x in 40..295 {
        let across = || (0..128).filter(move |&y| (y as f32 - middle(x)).abs() <= 8.0);
        assert!(across().all(|y| world.water.ground_m[(x, y)] < heights[(x, y)]), "column {x}");
        assert!(across().all(|y| world.water.surface_m[(x, y)] == heights[(x, y)]));
        // One line carries the river, down its middle.
        assert!(
            (1..=2).contains(&across().filter(|&y| world.water.cover[(x, y)].is_channel()).count())
        );
        let largest =
            across().max_by_key(|&y| world.water.discharge_m3s[(x, y)].to_bits()).unwrap();
        assert!((largest as f32 - middle(x)).abs() < 4.0, "column {x}");
        assert!(
            f64::from(world.water.discharge_m3s[(x, largest)]) > 0.6 * all_m3s * x as f64 / 300.0
        );
    }
}

/// The share of channel cells from which the water goes the same way eight times.
fn straight_share(world: &World) -> f64 {
    let (size, water) = (world.frame.size(), &world.water);
    let channels: Vec<_> = size.cells().filter(|&cell| water.cover[cell].is_channel()).collect();
    let is_straight = |&&start: &&Cell| {
        let way = std::iter::successors(Some(start), |&cell| water.downstream(cell)).take(8);
        way.filter(|&cell| water.receiver[cell] == water.receiver[start]).count() == 8
    };
    channels.iter().filter(is_straight).count() as f64 / channels.len() as f64
}

#[test]
fn the_terraces_of_a_painting_are_land_with_winding_streams() {
    let heights = grid(256, 256, |x, y| {
        let inland = 1.0 - (x as f32 - 128.0).hypot(y as f32 - 128.0) / 115.0;
        (5.0 * inland).ceil().max(0.0) * 40.0
    });
    let world = survey(&heights, 30.0, Config::default());
    assert!(world.lakes.is_empty());
    assert_eq!(world.water.ground_m, heights);
    assert!(straight_share(&world) < 0.08, "{}", straight_share(&world));
    let orders = world.rivers.reaches().map(|(_, reach)| reach.order);
    assert!(orders.max() >= Some(3));
    // The slope that the steps imply is 6 %, and that of a single step is 130 %.
    assert_eq!(thalweg::world::Report::of(&world).counts.waterfalls, 0);
}

#[test]
fn the_floor_of_a_valley_in_whole_metres_is_land() {
    let heights = grid(200, 101, |x, y| {
        (100.0 - 0.04 * x as f32 + 0.004 * y.abs_diff(50).pow(2) as f32).round()
    });
    let world = survey(&heights, 25.0, Config::default());
    assert_eq!((world.lakes.len(), count(&world, Cover::RiverSide)), (0, 0));
}

#[test]
fn streams_end_at_a_shore_of_no_data() {
    let heights = grid(160, 80, |x, y| match y {
        60.. => f32::NAN,
        _ => 1.0 + 0.02 * x as f32 + 0.05 * (59 - y) as f32 + 0.02 * chance(1, x, y),
    });
    let world = survey(&heights, 30.0, Config::default());
    assert!(says(&world, "no-data for the sea"));
    assert!((1..159).all(|x| world.water.receiver[(x, 59)].is_none()));
    assert!(way_from(&world, 140, 30).last().is_some_and(|&(x, y)| x > 100 && y == 59));
}

#[test]
fn a_seam_of_no_data_is_bridged() {
    let whole = grid(41, 90, |x, y| 100.0 - 0.5 * y as f32 + 2.0 * x.abs_diff(20) as f32);
    let mouth_m3s =
        |heights| f64::from(survey(heights, 30.0, Config::default()).water.discharge_m3s[(20, 89)]);
    let seams: [fn(usize, usize) -> bool; 4] = [
        |_, y| y == 40,
        |_, y| (40..43).contains(&y),
        |x, y| y == 40 || x == 9,
        |x, y| y == 30 + x / 3,
    ];
    let gapped = seams.map(|is_seam| {
        let mut heights = grid(41, 90, |x, y| if is_seam(x, y) { f32::NAN } else { whole[(x, y)] });
        fill_holes(&mut heights);
        heights
    });
    for heights in &gapped {
        assert!(heights.values().iter().all(|m| m.is_finite()));
        assert_near(mouth_m3s(heights), mouth_m3s(&whole), 0.02);
    }
}

#[test]
fn a_narrow_inlet_of_no_data_is_no_seam() {
    let is_inlet = |x: usize, y: usize| x < 30 && y.abs_diff(50 + x / 4 % 3) <= 1;
    let mut heights = grid(100, 100, |x, y| if is_inlet(x, y) { f32::NAN } else { 5.0 });
    assert_eq!(fill_holes(&mut heights), 0);
}

#[test]
fn a_polder_behind_a_dike_is_land() {
    for roughness_m in [0.0, 0.5] {
        let heights = grid(90, 60, |x, y| match x {
            0..30 => 0.0,
            30..33 => 6.0,
            _ => -3.0 + roughness_m * chance(1, x, y),
        });
        let world = survey(&heights, 30.0, Config::default());
        assert_eq!(count(&world, Cover::Sea), 30 * 60);
        // Rough ground has a few ponds.
        assert!(count(&world, Cover::Lake) <= if roughness_m == 0.0 { 0 } else { 57 * 60 / 20 });
        assert!(says(&world, "level sheet"));
    }
}

#[test]
fn a_trough_is_taken_for_a_strait_until_a_key_says_that_it_is_dry() {
    let heights =
        grid(80, 41, |x, y| -80.0 + 0.1 * x as f32 + 8.0 * y.abs_diff(20) as f32 + chance(1, x, y));
    let world = survey(&heights, 30.0, Config::default());
    assert_eq!(world.water.cover[(40, 20)], Cover::Sea);
    assert!(says(&world, "heightmap.sea = \"none\""));

    let mut config = Config::default();
    config.heightmap.sea = Some(SeaExtent::None);
    let world = survey(&heights, 30.0, config);
    assert!(count(&world, Cover::Sea) == 0 && count(&world, Cover::Lake) < 30);
    assert_eq!(world.rivers[*world.rivers.rivers()[0].reaches.last().unwrap()].mouth, Mouth::Rim);
}

fn embanked_valley(other_side: impl Fn(usize, usize) -> f32 + Sync) -> Raster<f32> {
    grid(256, 257, |x, y| {
        let valley =
            (100.0 - 0.02 * x as f32 + 0.06 * y.abs_diff(128) as f32).min(other_side(x, y));
        valley.max(105.0 - 0.5 * x.abs_diff(150).saturating_sub(20) as f32)
    })
}

#[test]
fn a_stream_is_not_turned_back_at_an_embankment() {
    // In the second valley a col leads over to lower ground, and is cheaper to cut than the bank.
    let col = embanked_valley(|x, y| 90.0 + x as f32 + 0.06 * y.abs_diff(128) as f32);
    for heights in [embanked_valley(|_, _| f32::MAX), col] {
        let world = survey(&heights, 1.0, Config::default());
        assert_eq!(way_from(&world, 40, 128).last().map(|at| at.0), Some(255));
        assert!((0..100).all(|x| world.water.ground_m[(x, 128)] == heights[(x, 128)]));
    }
}

#[test]
fn no_trench_becomes_a_canal_to_a_pit_that_fills() {
    for seed in 0..10 {
        let heights = rough(seed, 120, 90).map(|m| 100.0 + m / 30.0);
        let world = survey(&heights, 30.0, Config::default());
        for lake in &world.lakes {
            let canal = lake.cells.iter().filter(|&&cell| heights[cell] >= lake.level_m);
            assert!(canal.count() < 16, "seed {seed}");
        }
    }
}

#[test]
fn no_trench_is_cut_through_the_edge() {
    for method in METHODS {
        let mut config = Config::default();
        config.carve.method = method;
        config.rivers.stream_m3s = Some(1e-6);
        let world =
            survey(&grid(5, 4, |x, y| if (x, y) == (2, 1) { 2.0 } else { 7.0 }), 30.0, config);
        assert!(world.water.surface_m.values().iter().all(|&m| m == 7.0));
    }
}

#[test]
fn random_sheets_and_flights_are_lawful() {
    let mut found = [0, 0];
    for seed in 0..trials(240) {
        let bumps = rough(seed, 70, 50);
        let level_m = |x: usize| 45.0 + if seed % 2 == 0 { 0.0 } else { 0.7 * (x / 6) as f32 };
        let mut heights = grid(70, 50, |x, y| match bumps[(x, y)] {
            _ if seed % 5 == 0 && x + 2 * y < 30 => f32::NAN,
            m if m < level_m(x) - 2.0 * f32::from(seed % 3 == 0) => level_m(x),
            m if seed % 7 == 0 => m.round(),
            m => m,
        });
        fill_holes(&mut heights);
        let mut config = Config::default();
        config.carve.method = METHODS[seed as usize / 2 % 3];
        config.carve.max_depth_m = [40.0, 2.0, 0.0, 40.0][seed as usize / 6 % 4];
        config.climate.evaporation_mm = [900.0, 4000.0][seed as usize / 24 % 2];
        config.world.sea_level_m = [0.0, 0.0, 46.0][seed as usize / 48 % 3];
        println!("seed {seed}");
        let world = survey(&heights, 30.0, config);
        found[0] += usize::from(says(&world, "dead-level") && !world.lakes.is_empty());
        found[1] += usize::from(count(&world, Cover::RiverSide) > 0);
    }
    assert!(found[0] > 40 && found[1] > 20, "{found:?}");
}
