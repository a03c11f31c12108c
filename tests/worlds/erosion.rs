//! Erosion of heightmaps, the variety of seeds, and what erosion leaves behind.

use thalweg::{
    grid::{Frame, Raster, Region, Size},
    hydro::{Cover, laws::Examiner},
    world::{Config, Report, Source, World},
};

use crate::preset;

/// An island in 8-bit shades, with one ridge and one closed hollow.
fn painting() -> (Frame, Raster<f32>) {
    let size = Size::new(120, 90).unwrap();
    let bump = |off: f32| (1.0 - off * off).max(0.0).powi(2);
    let height_m = Raster::from_fn(size, |x, y| {
        let (x, y) = (x as f32, y as f32);
        let island = bump(((x - 60.0) / 54.0).hypot((y - 45.0) / 40.0));
        let ridge = bump(((x - 60.0) / 34.0).hypot((y - 33.0) / 9.0));
        let hollow = bump((x - 60.0).hypot(y - 54.0) / 9.0);
        8.0 * (70.0 * island + 150.0 * ridge - 45.0 * hollow).round()
    });
    (Frame::fictional(size, [200.0; 2]), height_m)
}

fn eroded(height_m: &Raster<f32>, settings: &[&str]) -> World {
    let config = Config { terrain: Default::default(), ..preset("continent", settings) };
    let source = Source::Picture(painting().0, height_m.clone());
    let world = World::build(config, source, &mut |_| {}).unwrap();
    let examiner =
        Examiner::new(&world.frame, &world.elevation_m, &world.water, world.config.terms());
    assert_eq!(examiner.first_breach(), None, "{settings:?}");
    world
}

#[test]
fn a_heightmap_is_untouched_unless_erosion_is_asked_for() {
    for settings in [&[][..], &["heightmap.erosion=0"]] {
        let world = eroded(&painting().1, settings);
        assert!(world.elevation_m == painting().1 && world.geology.is_none());
    }
}

#[test]
fn an_eroded_painting_keeps_its_coast_its_ridge_and_its_lake_and_loses_its_terraces() {
    let (frame, painted_m) = painting();
    for amount in ["heightmap.erosion=0.1", "heightmap.erosion=0.6", "heightmap.erosion=1"] {
        let world = eroded(&painted_m, &[amount, "world.size=360"]);
        let size = world.frame.size();
        assert_eq!(size.to_string(), "360x270");
        assert_eq!(world.frame.extent_m().map(f64::round), frame.extent_m());

        let painted = |(x, y): (usize, usize)| painted_m[(x / 3, y / 3)];
        let land = || size.cells().filter(|&cell| painted(size.xy(cell)) > 0.0);
        let moved = size.cells().filter(|&cell| {
            (world.water.cover[cell] == Cover::Sea) != (painted(size.xy(cell)) <= 0.0)
        });
        assert!(moved.count() * 50 < land().count(), "{amount}");

        let broad = |field: &Raster<f32>| field.resampled(painted_m.size()).blurred(40);
        let (before_m, after_m) = (broad(&painted_m), broad(&world.elevation_m));
        let pairs = before_m.values().iter().zip(after_m.values());
        let worst_m = pairs.map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
        assert!(worst_m < 0.2 * before_m.range().unwrap().1, "{amount}: {worst_m}");

        let mut heights: Vec<_> = land().map(|cell| world.elevation_m[cell].to_bits()).collect();
        heights.sort_unstable();
        heights.dedup();
        assert!(heights.len() * 10 > land().count() * 9, "{amount}: terraces are left");
        assert_eq!(world.water.cover[(180, 165)], Cover::Lake, "{amount}");
    }
}

#[test]
fn erosion_takes_land_without_a_sea_with_no_data_and_of_any_shape() {
    let painted_m = painting().1;
    let inland_m = painted_m.map(|m| m + 500.0);
    let clipped_m = painted_m.map(|m| if m > 0.0 { m + 500.0 } else { f32::NAN });
    for height_m in [inland_m, clipped_m, painted_m.map(|_| 7.0), painted_m.map(|_| 0.0)] {
        for size in ["world.size=120", "world.size=2", "world.size=200x3"] {
            let world = eroded(&height_m, &["heightmap.erosion=0.8", "world.sea_level_m=0", size]);
            if world.frame.size() == height_m.size() {
                let layers = [&world.elevation_m, &world.geology.unwrap().sediment_m];
                assert!(layers.iter().all(|it| it.map(f32::is_nan) == height_m.map(f32::is_nan)));
            }
        }
    }
}

#[test]
fn a_seed_chooses_what_the_config_leaves_open() {
    let generate = |seed: u64, fixed: &[&str]| {
        let mut config = preset("continent", &[&["world.size=64"], fixed].concat());
        config.world.seed = seed;
        World::generate(config).unwrap()
    };
    let spread = |values: Vec<f64>| {
        values.iter().fold(0.0, |a, &b| f64::max(a, b))
            / values.iter().fold(f64::MAX, |a, &b| a.min(b))
    };
    let open: Vec<_> = (1..=6).map(|seed| generate(seed, &[])).collect();
    assert!(spread(open.iter().map(|it| Report::of(it).land_share).collect()) > 1.3);
    assert!(spread(open.iter().map(|it| Report::of(it).highest_m).collect()) > 1.2);

    let fixed = generate(2, &["terrain.peak_m=900"]).config;
    assert_eq!(
        (fixed.terrain.peak_m, fixed.terrain.hills),
        (Some(900.0), open[1].config.terrain.hills)
    );
    // A world's own config leaves the next seed as free as the first was.
    let mut again = open[0].config.clone();
    again.world.seed = 2;
    assert_eq!(World::generate(again).unwrap().elevation_m, open[1].elevation_m);
}

#[test]
fn a_small_map_is_one_valley_with_one_climate() {
    let world =
        World::generate(preset("continent", &["world.size=256", "world.width_km=4"])).unwrap();
    let report = Report::of(&world);
    let (driest_mm, wettest_mm) = world.climate.rain_mm.range().unwrap();
    assert!(report.land_share == 1.0 && report.highest_m < 1100.0 && wettest_mm < 1.4 * driest_mm);
    assert!(report.longest_rivers[0].discharge_m3s > 0.7 * report.balance.runoff_m3s);
}

#[test]
fn sediment_lies_low_and_hard_rock_stands_steep() {
    let world = World::generate(preset("fold-belt", &["world.size=400"])).unwrap();
    let (geology, size) = (world.geology.as_ref().unwrap(), world.frame.size());
    let mean_fall_m = |is_chosen: &dyn Fn(thalweg::grid::Cell) -> bool| {
        // A shore falls to the surface of its lake, and not to the bed.
        let surface_m = &world.water.surface_m;
        let fall_m = |cell| Some(surface_m[cell] - surface_m[world.water.downstream(cell)?]);
        let falls_m: Vec<_> =
            size.cells().filter(|&cell| is_chosen(cell)).filter_map(fall_m).collect();
        falls_m.iter().sum::<f32>() / falls_m.len() as f32
    };
    let hardness = |cell| geology.hardness[cell];
    assert!(mean_fall_m(&|it| hardness(it) > 0.7) > 1.5 * mean_fall_m(&|it| hardness(it) < 0.3));
    let sediment_m = |cell| geology.sediment_m[cell];
    assert!(
        mean_fall_m(&|it| sediment_m(it) < 1.0) > 3.0 * mean_fall_m(&|it| sediment_m(it) > 5.0)
    );
}

#[test]
fn carving_leaves_a_gorge_and_not_a_slot() {
    let settings = ["world.size=384", "carve.max_depth_m=400", "terrain.lakes=1"];
    let world = World::generate(preset("alpine", &settings)).unwrap();
    let size = world.frame.size();
    let cut_m = |cell| world.elevation_m[cell] - world.water.ground_m[cell];
    let xy = |cell| (size.xy(cell).0 as i32, size.xy(cell).1 as i32);
    let deep: Vec<_> = size
        .cells()
        .filter(|&cell| {
            cut_m(cell) > 20.0
                && world.water.cover[cell].is_channel()
                && Region::whole(size).grown(-8).contains(xy(cell))
        })
        .collect();
    assert!(!deep.is_empty());
    for cell in deep {
        let is_lowered = |&(_, other): &(_, _)| {
            cut_m(other) > 0.0 || world.elevation_m[other] < world.elevation_m[cell]
        };
        // In a slot, only the two neighbours along it are.
        assert!(size.neighbours(cell).filter(is_lowered).count() >= 5, "{:?}", size.xy(cell));
    }
}
