//! Generated land.

use thalweg::{
    grid::{Frame, Raster, Size},
    hydro::{Cover, LakeKind, laws::Examiner},
    seed::Seed,
    terrain::erode_once,
    world::{Report, World, config::PRESETS},
};

use crate::preset;

#[test]
fn every_preset_is_lawful_and_its_own_place() {
    for (name, _) in PRESETS {
        let world = World::generate(preset(name, &["world.size=256"])).unwrap();
        let examiner =
            Examiner::new(&world.frame, &world.elevation_m, &world.water, world.config.terms());
        assert_eq!(examiner.first_breach(), None, "{name}");
        let report = Report::of(&world);
        assert!(
            (report.highest_m / world.config.terrain.peak_m.unwrap() - 1.0).abs() < 0.15,
            "{name} peaks at {}",
            report.highest_m
        );
        let edge = || world.frame.size().cells().filter(|&cell| world.frame.size().is_edge(cell));
        let sea_on_edge = edge().filter(|&cell| world.water.cover[cell] == Cover::Sea).count()
            as f64
            / edge().count() as f64;
        let is_itself = match name {
            "alpine" | "fold-belt" | "canyons" => report.land_share == 1.0,
            "desert-basin" => {
                world.lakes.iter().any(|lake| lake.kind == LakeKind::SaltPan)
                    && report.balance.evaporation_m3s > report.balance.to_rim_m3s
            }
            "planet" => report.wraps && (0.25..0.45).contains(&report.land_share),
            "delta" | "fjords" => (0.25..0.6).contains(&sea_on_edge),
            _ => sea_on_edge > 0.97,
        };
        assert!(is_itself, "{name}: {sea_on_edge} of the edge is sea");
    }
}

#[test]
fn a_preview_shows_the_same_coasts_and_ranges() {
    for seed in ["world.seed=1", "world.seed=2"] {
        let [small, large] = ["world.size=129", "world.size=513"]
            .map(|size| World::generate(preset("continent", &[seed, size])).unwrap().elevation_m);
        let overlap = |small: &Raster<f32>, large: &Raster<f32>, above_m: f32| {
            let pairs = || {
                large.size().cells().map(|cell| {
                    let (x, y) = large.size().xy(cell);
                    (small.sample_share(large.size().share(x, y)) > above_m, large[cell] > above_m)
                })
            };
            pairs().filter(|(a, b)| a & b).count() as f64
                / pairs().filter(|(a, b)| a | b).count() as f64
        };
        assert!(overlap(&small, &large, 0.0) > 0.93, "{seed}: {}", overlap(&small, &large, 0.0));
        let ranges = overlap(&small.blurred(2), &large.blurred(32), 700.0);
        assert!(ranges > 0.75, "{seed}: {ranges}");
    }
}

#[test]
fn erosion_settles_to_the_slope_area_law() {
    let size = Size::new(80, 60).unwrap();
    let frame = Frame::fictional(size, [1000.0; 2]);
    let mut height_m = Raster::from_fn(size, |x, y| {
        if size.is_edge_at(x, y) { 0.0 } else { 1.0 + Seed(7).nth((y * 80 + x) as u64).unit() }
    });
    (0..40).for_each(|_| erode_once(&frame, &mut height_m, 0.1, Seed(1)));

    let steepest = |cell| {
        size.neighbours(cell)
            .map(|(way, next)| {
                ((height_m[cell] - height_m[next]) / frame.step_m(0, way) as f32, next)
            })
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .unwrap()
    };
    let mut order: Vec<_> = size.cells().filter(|&cell| !size.is_edge(cell)).collect();
    order.sort_by(|&a, &b| height_m[b].total_cmp(&height_m[a]));
    let mut area_km2 = Raster::filled(size, 1.0_f32);
    let mut ratios = Vec::new();
    for cell in order {
        let (slope, next) = steepest(cell);
        area_km2[next] += area_km2[cell];
        ratios.extend((area_km2[cell] > 40.0).then_some(
            slope / (0.1 * area_km2[cell].powf(-0.5) * (1.0 + area_km2[cell] / 1.5).powf(0.25)),
        ));
    }
    ratios.sort_by(f32::total_cmp);
    assert!(
        ratios.len() > 100 && (0.8..1.3).contains(&ratios[ratios.len() / 2]),
        "{:?}",
        ratios.get(ratios.len() / 2)
    );
}
