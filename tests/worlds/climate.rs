//! Weather and biomes.

use thalweg::{
    climate::Biome,
    grid::{Frame, Raster, Size},
    world::{Source, World},
};

use crate::preset;

/// Sea, a plain, a north-south ridge, a plain, and sea again, 240 km in all.
fn ridge(assignments: &[&str]) -> World {
    let size = Size::new(120, 60).unwrap();
    let heights = Raster::from_fn(size, |x, _| match x.abs_diff(60) as f32 {
        50.0.. => -50.0,
        off => 50.0 - off + (4000.0 - 250.0 * off).max(0.0),
    });
    let config = preset("continent", &[&["climate.model=winds"], assignments].concat());
    World::build(
        config,
        Source::Heightmap(Frame::fictional(size, [2000.0; 2]), heights),
        &mut |_| {},
    )
    .unwrap()
}

#[test]
fn a_ridge_across_the_wind_has_a_dry_lee() {
    for (wind, windward, lee) in
        [("climate.wind_from_deg=270", 47, 73), ("climate.wind_from_deg=90", 73, 47)]
    {
        let world = ridge(&[wind]);
        let (rain_mm, runoff_mm) = (&world.climate.rain_mm, &world.water.runoff_mm);
        assert!(rain_mm[(windward, 30)] > 3.0 * rain_mm[(lee, 30)]);
        assert!(runoff_mm[(windward, 30)] > 5.0 * runoff_mm[(lee, 30)]);
    }
}

#[test]
fn a_ridge_along_the_wind_has_none() {
    let rain_mm = ridge(&["climate.wind_from_deg=180"]).climate.rain_mm;
    assert!((rain_mm[(47, 30)] / rain_mm[(73, 30)] - 1.0).abs() < 0.25);
}

#[test]
fn the_land_gets_the_rain_that_was_asked_for() {
    let world = ridge(&["climate.rain_mm=700"]);
    let on_land: Vec<_> = world
        .frame
        .size()
        .cells()
        .filter(|&cell| world.elevation_m[cell] > 0.0)
        .map(|cell| world.climate.rain_mm[cell])
        .collect();
    assert!((on_land.iter().sum::<f32>() / on_land.len() as f32 - 700.0).abs() < 20.0);
}

#[test]
fn it_is_colder_higher_up_and_toward_the_pole() {
    for (latitude, poleward, equatorward) in
        [("climate.latitude_deg=45", 0, 59), ("climate.latitude_deg=-45", 59, 0)]
    {
        let temperature_c = ridge(&[latitude]).climate.temperature_c;
        assert!(temperature_c[(0, poleward)] < temperature_c[(0, equatorward)]);
        assert!((temperature_c[(0, 30)] - temperature_c[(60, 30)] - 4.05 * 6.2).abs() < 1.0 / 32.0);
    }
}

#[test]
fn forest_gives_way_to_tundra_and_snow_with_height() {
    let world = ridge(&["climate.rain_mm=1500", "climate.evaporation_mm=900"]);
    let first = |biome| (10..=60).find(|&x| world.biome[(x, 30)] == biome).unwrap();
    assert!(
        first(Biome::Forest) < first(Biome::Taiga)
            && first(Biome::Taiga) < first(Biome::Tundra)
            && first(Biome::Tundra) < first(Biome::Snow)
    );
}

#[test]
fn a_desert_river_has_a_green_ribbon() {
    let size = Size::new(60, 41).unwrap();
    let heights =
        Raster::from_fn(size, |x, y| 100.0 - 0.5 * x as f32 + 3.0 * y.abs_diff(20) as f32);
    let config = preset(
        "desert-basin",
        &["climate.rain_mm=100", "rivers.stream_m3s=0.1", "rivers.river_m3s=0.2"],
    );
    let world = World::build(
        config,
        Source::Heightmap(Frame::fictional(size, [500.0; 2]), heights),
        &mut |_| {},
    )
    .unwrap();
    assert_eq!(
        [20, 21, 30].map(|y| world.biome[(50, y)]),
        [Biome::Oasis, Biome::Oasis, Biome::Desert]
    );
}
