//! `[[place.climate]]`.

use thalweg::{
    climate::Biome,
    grid::{Frame, Raster, Size},
    world::{Source, World},
};

use crate::{
    belts::{cell, globe, pangaea},
    common::Sandbox,
    preset,
};

fn build(frame: Frame, heights: Raster<f32>, assignments: &[&str]) -> World {
    let config = preset("continent", assignments);
    World::build(config, Source::Heightmap(frame, heights), &mut |_| {}).unwrap()
}

/// A gentle slope of 400 km, in cells of 5 km, without any river to water it.
fn plain(latitude_deg: i32, placed: &str) -> World {
    let size = Size::new(80, 80).unwrap();
    let heights = Raster::from_fn(size, |x, y| 20.0 + 4.0 * x as f32 + 0.3 * y as f32);
    let own = [format!("climate.latitude_deg={latitude_deg}"), format!("place.climate=[{placed}]")];
    let assignments = ["climate.model=winds", "rivers.stream_m3s=1e6", &own[0], &own[1]];
    build(Frame::fictional(size, [5000.0; 2]), heights, &assignments)
}

#[test]
fn each_biome_can_be_placed_at_any_latitude_and_changes_nothing_far_away() {
    use Biome::*;
    for latitude_deg in [3, 25, 45, 70] {
        let before = plain(latitude_deg, "");
        for biome in
            [Desert, Shrubland, Grassland, Savanna, Forest, Rainforest, Taiga, Tundra, Snow]
        {
            let placed =
                format!("{{ at = [0.5, 0.5], radius_km = 60, biome = '{}' }}", biome.name());
            let after = plain(latitude_deg, &placed);
            for cell in after.frame.size().cells() {
                let (x, y) = after.frame.size().xy(cell);
                let radii = (x as f32 - 39.5).hypot(y as f32 - 39.5) / 12.0;
                assert!(
                    radii > 0.6 || after.biome[cell] == biome,
                    "{biome:?} at {latitude_deg}°: {:?}",
                    after.biome[cell]
                );
                let [old, new] = [&before.climate, &after.climate].map(|it| {
                    [&it.rain_mm, &it.evaporation_mm, &it.temperature_c, &it.summer_c]
                        .map(|it| it[cell])
                });
                assert!(radii < 1.8 || old == new, "{biome:?} at {latitude_deg}°: {x}, {y}");
            }
        }
    }
}

#[test]
fn an_outline_takes_rain_and_cold_and_has_a_natural_edge() {
    let outline = "outline = [[0.1, 0.2], [0.9, 0.2], [0.9, 0.5], [0.1, 0.5]]";
    let before = plain(42, "").climate;
    let after = plain(42, &format!("{{ {outline}, rain_factor = 2, warmer_c = -5 }}")).climate;
    let ratio = |x, y| after.rain_mm[(x, y)] / before.rain_mm[(x, y)];
    assert!((ratio(40, 28) - 2.0).abs() < 0.01 && ratio(40, 60) == 1.0);
    assert_eq!(after.summer_c[(40, 28)], before.summer_c[(40, 28)] - 5.0);
    let edge = (16..64).map(|x| (28..80).find(|&y| ratio(x, y) < 1.4).unwrap());
    assert!(edge.clone().max().unwrap() - edge.min().unwrap() >= 3);

    let both = format!("{{ {outline}, rain_mm = 3000 }}, {{ at = [0.7, 0.35], rain_mm = 50 }}");
    let rain_mm = plain(42, &both).climate.rain_mm;
    assert!((rain_mm[(24, 28)] - 3000.0).abs() < 5.0 && (rain_mm[(56, 28)] - 50.0).abs() < 0.5);
}

#[test]
fn a_placed_climate_crosses_the_seam_and_the_pole() {
    let placed = "place.climate=[\
        { outline = [[0.9, 0.4], [0.1, 0.4], [0.1, 0.6], [0.9, 0.6]], rain_mm = 10 },\
        { at = [0.5, 0.02], radius_km = 3000, rain_mm = 5000 }]";
    let rain_mm = build(globe(), pangaea(0.0), &[placed]).climate.rain_mm;
    assert!(rain_mm[cell(1.0, 170.0)] < 11.0 && rain_mm[cell(1.0, -170.0)] < 11.0);
    assert!(rain_mm[cell(1.0, 1.0)] > 1500.0);
    assert!(rain_mm[cell(82.0, 179.0)] > 4900.0 && rain_mm[cell(40.0, 179.0)] < 2000.0);
}

#[test]
fn a_placed_climate_that_makes_no_sense_is_refused() {
    let sandbox = Sandbox::new();
    for (keys, expected) in [
        ("biome = 'desert'", "either `at` or `outline`"),
        ("at = [0.5, 0.5]", "changes nothing"),
        ("at = [0.5, 2]\nwarmer_c = 3", "line 2: place.climate[0].at: 2 is out of range"),
        ("outline = [[0, 0], [1, 1]]\nwarmer_c = 3", "needs 3 to"),
        ("at = [0.5, 0.5]\nbiome = 'dessert'", "desert"),
        ("at = [0.5, 0.5]\nrain_mm = 5\nrain_factor = 2", "choose one"),
    ] {
        sandbox.write("c.toml", format!("[[place.climate]]\n{keys}"));
        let message = sandbox.refusal("generate c.toml -o world");
        assert!(message.contains(expected), "{message}");
    }
}
