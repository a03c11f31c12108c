//! The climate of continents and planets, and the defaults that follow from it.

use thalweg::{
    climate::{Biome, Climate, ClimateModel, ClimateSettings},
    grid::{Crs, Frame, Placement, Raster, Size},
    hydro::Cover,
    world::{Config, Source, World},
};

use crate::{common::Sandbox, preset};

const COLUMNS: usize = 120;
const CELL_DEG: f64 = 360.0 / COLUMNS as f64;

pub fn globe() -> Frame {
    let size = Size::new(COLUMNS, COLUMNS / 2).unwrap().wrapping(true);
    let crs = Crs::Geographic(Default::default());
    Frame::new(size, Placement { crs, west: -180.0, north: 90.0, step: [CELL_DEG; 2] })
}

pub fn cell(latitude: f64, longitude: f64) -> (usize, usize) {
    (((longitude + 180.0) / CELL_DEG) as usize, ((90.0 - latitude) / CELL_DEG) as usize)
}

/// A low continent from pole to pole and from 45° W to 45° E, with a range along its middle.
pub fn pangaea(range_m: f32) -> Raster<f32> {
    Raster::from_fn(globe().size(), |x, _| match (2 * x + 1).abs_diff(COLUMNS) {
        30.. => -100.0,
        0..3 => 100.0 + range_m,
        _ => 100.0,
    })
}

fn weather(frame: &Frame, heights: &Raster<f32>) -> Climate {
    Climate::over(frame, heights, 0.0, &ClimateSettings::default()).0
}

#[test]
fn a_continent_has_a_wet_equator_dry_subtropics_and_a_dry_west_coast() {
    let rain_mm = weather(&globe(), &pangaea(0.0)).rain_mm;
    for sign in [1.0, -1.0] {
        let rain = |latitude: f64, longitude| rain_mm[cell(sign * latitude, longitude)];
        assert!(rain(1.0, 1.0) > 1500.0 && rain(23.0, 1.0) < 250.0);
        assert!(rain(28.0, -43.0) < 250.0 && rain(28.0, 43.0) > 800.0);
        assert!(rain(50.0, -43.0) > 800.0 && rain(50.0, 1.0) < 0.6 * rain(50.0, -43.0));
    }
}

#[test]
fn rain_shadows_lie_west_in_the_trades_and_east_in_the_westerlies() {
    let [level, ridged] = [0.0, 3000.0].map(|m| weather(&globe(), &pangaea(m)).rain_mm);
    let kept =
        |latitude, longitude| ridged[cell(latitude, longitude)] / level[cell(latitude, longitude)];
    for sign in [1.0, -1.0] {
        assert!(kept(sign * 13.0, -4.0) < 0.8 * kept(sign * 13.0, 4.0));
        assert!(kept(sign * 49.0, 4.0) < 0.8 * kept(sign * 49.0, -4.0));
    }
}

#[test]
fn turning_a_planet_by_half_a_turn_only_turns_its_weather() {
    let frame = globe().resized(Size::new(500, 250).unwrap());
    let turned =
        |field: &Raster<f32>| Raster::from_fn(frame.size(), |x, y| field[((x + 250) % 500, y)]);
    let heights = Raster::from_fn(frame.size(), |x, y| {
        let (x, y) = (x as f32 / 500.0 * std::f32::consts::TAU, y as f32 / 30.0);
        2500.0 * (x + 1.0).sin() * y.cos() + 900.0 * (7.0 * x + 3.0 * y).sin()
    });
    let (first, second) = (weather(&frame, &heights), weather(&frame, &turned(&heights)));
    assert!(turned(&first.rain_mm) == second.rain_mm);
    assert!(turned(&first.evaporation_mm) == second.evaporation_mm);
    assert!(turned(&first.temperature_c) == second.temperature_c);
    assert!(turned(&first.summer_c) == second.summer_c);
}

#[test]
fn an_interior_has_taiga_under_a_cold_year_and_then_tundra_and_dry_ice() {
    let mut heights = pangaea(0.0);
    // The land falls to the sea, apart from a hollow under each ice sheet.
    heights
        .update(|x, _, m| *m += if *m > 0.0 { 3.0 * (15.0 - x.abs_diff(60) as f32) } else { 0.0 });
    for latitude in [82.0, -82.0] {
        let (x, y) = cell(latitude, 10.0);
        (0..9).for_each(|n| heights[(x + n % 3 - 1, y + n / 3 - 1)] = 20.0);
    }
    let mut config = Config::default();
    (config.lakes.min_area_km2, config.heightmap.level_water) = (Some(0.0), Some(false));
    let world = World::build(config, Source::Heightmap(globe(), heights), &mut |_| {}).unwrap();
    assert_eq!(world.config.climate.model, Some(ClimateModel::Winds));
    let (x, y) = cell(64.0, 10.0);
    assert!(world.biome[(x, y)] == Biome::Taiga && world.climate.temperature_c[(x, y)] < -2.0);
    let first = |biome| (0..y).rfind(|&y| world.biome[(x, y)] == biome).unwrap();
    assert!(first(Biome::Snow) < first(Biome::Tundra));

    let size = world.frame.size();
    let is_ice = |&cell: &_| world.climate.is_ice_sheet(cell) && world.elevation_m[cell] > 0.0;
    let ice = Vec::from_iter(size.cells().filter(is_ice));
    assert!(ice.len() > 100);
    for cell in ice {
        assert_eq!((world.water.cover[cell], world.water.runoff_mm[cell]), (Cover::Land, 0.0));
    }
}

#[test]
fn an_invented_continent_reaches_from_desert_to_tundra() {
    for seed in ["world.seed=1", "world.seed=2", "world.seed=3"] {
        let world =
            World::generate(preset("continent", &[seed, "world.size=128", "world.width_km=3000"]))
                .unwrap();
        let land = world.biome.values().iter().filter(|&&biome| biome != Biome::Water).count();
        for biome in [Biome::Desert, Biome::Forest, Biome::Taiga, Biome::Tundra] {
            let count = world.biome.values().iter().filter(|&&it| it == biome).count();
            assert!(count > land / 50, "{seed}: {count} of {land} cells are {biome:?}");
        }
    }
}

#[test]
fn moving_a_range_leaves_the_rain_far_from_it() {
    let frame = Frame::fictional(Size::new(100, 100).unwrap(), [4000.0; 2]);
    let [before, after] = [60, 75].map(|crest: usize| {
        let heights = Raster::from_fn(frame.size(), |x, y| match y {
            10..40 => 100.0 + (3000.0 - 500.0 * x.abs_diff(crest) as f32).max(0.0),
            _ => 100.0,
        });
        weather(&frame, &heights).rain_mm
    });
    assert!(after[(70, 25)] > 2.0 * before[(70, 25)]);
    for (x, y) in
        frame.size().cells().map(|it| frame.size().xy(it)).filter(|&(x, y)| x < 30 || y > 80)
    {
        assert!((after[(x, y)] / before[(x, y)] - 1.0).abs() < 0.01, "{x}, {y}");
    }
}

#[test]
fn a_worlds_config_records_its_rain_and_can_change_it_from_there() {
    let mean_mm = |world: &World| {
        let land = world.frame.size().cells().filter(|&cell| world.elevation_m[cell] > 0.0);
        let rain_mm = Vec::from_iter(land.map(|cell| f64::from(world.climate.rain_mm[cell])));
        rain_mm.iter().sum::<f64>() / rain_mm.len() as f64
    };
    let world = World::generate(preset("continent", &["world.size=160"])).unwrap();
    let recorded_mm = world.config.climate.rain_mm;
    assert!((mean_mm(&world) - recorded_mm).abs() <= 5.0 && (700.0..1400.0).contains(&recorded_mm));
    assert!(
        World::generate(world.config.clone()).unwrap().climate.rain_mm == world.climate.rain_mm
    );

    let mut wetter = world.config.clone();
    wetter.climate.rain_mm *= 1.2;
    assert!((mean_mm(&World::generate(wetter).unwrap()) / recorded_mm - 1.2).abs() < 0.03);
    // A key that is written out is chosen, even with its default.
    let polar = ["world.size=160", "climate.latitude_deg=75", "climate.rain_mm=1000"];
    assert!(
        (mean_mm(&World::generate(preset("continent", &polar)).unwrap()) - 1000.0).abs() < 30.0
    );
    assert!(mean_mm(&World::generate(preset("continent", &polar[..2])).unwrap()) < 500.0);
}

#[test]
fn an_ice_sheet_and_its_zoom_keep_the_laws_and_have_no_water() {
    let sandbox = Sandbox::new();
    sandbox.run("generate --size 128 --set climate.latitude_deg=86 -o ice");
    sandbox.run("zoom ice --region 48,48,32x32 --factor 4 -o near");
    for folder in ["ice", "near"] {
        sandbox.run(&format!("check {folder}"));
        let world = thalweg::formats::world_folder::read(&sandbox.path(folder)).unwrap();
        assert_eq!((world.rivers.rivers().len(), world.lakes.len()), (0, 0), "{folder}");
    }
}

#[test]
fn a_projected_heightmap_has_its_real_latitude() {
    let sandbox = Sandbox::new();
    let grid = "ncols 2\nnrows 2\nxllcorner 500000\nyllcorner 6650000\ncellsize 30\n9 8\n7 6\n";
    sandbox.write("oslo.asc", grid);
    sandbox.write(
        "oslo.prj",
        r#"PROJCS["WGS_1984_UTM_Zone_32N",GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137.0,298.257223563]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]],PROJECTION["Transverse_Mercator"],PARAMETER["False_Easting",500000.0],PARAMETER["False_Northing",0.0],PARAMETER["Central_Meridian",9.0],PARAMETER["Scale_Factor",0.9996],PARAMETER["Latitude_Of_Origin",0.0],UNIT["Meter",1.0]]"#,
    );
    sandbox.run("generate --heightmap oslo.asc -o world");
    let world = thalweg::formats::world_folder::read(&sandbox.path("world")).unwrap();
    assert!((world.config.climate.latitude_deg.unwrap() - 60.0).abs() < 0.3);
    assert_eq!(world.config.climate.model, Some(ClimateModel::Uniform));
}
