//! Each process against an analytic answer.

use super::*;

fn ground(size: [usize; 2], cell_m: f64, height_m: impl Fn(usize, usize) -> f32 + Sync) -> Ground {
    let size = Size::new(size[0], size[1]).unwrap();
    Ground::new(&Frame::fictional(size, [cell_m; 2]), Raster::from_fn(size, height_m))
}

fn sum(field: &Raster<f32>) -> f64 {
    field.values().iter().map(|&value| f64::from(value)).sum()
}

#[test]
fn a_river_under_even_uplift_reaches_the_steady_profile() {
    // One row drains west, so A falls linearly with distance, and S = k / √A integrates to a root.
    let (cells, cell_km, steepness, hillslope_km) = (200, 0.01, 0.002, 0.05);
    let area_km2 =
        |x: f32| (cells as f32 + 0.5 - x) * cell_km * cell_km + hillslope_km * hillslope_km;
    let steady_m = |x: f32| {
        2000.0 * steepness / cell_km * (area_km2(0.0).sqrt() - area_km2(x).sqrt()) + cell_km * x
    };
    for first_slope in [0.002, 0.1] {
        let mut river = ground([cells, 3], 10.0, |x, _| first_slope * 10.0 * x as f32);
        river.is_outlet[(0, 1)] = true;
        let [steepness, hillslope_m, hardness] =
            [steepness, 1000.0 * hillslope_km, 0.5].map(|it| Raster::filled(river.size(), it));
        let law = StreamPower { steepness, hillslope_m, caprock_m: None, ice: 0.0 };
        let (drainage, mut settled) = (river.route(Seed(1)), river.clone());
        (0..600).for_each(|_| law.incise(&mut river, &hardness, &drainage));
        (0..20).for_each(|_| _ = law.settle(&mut settled, &hardness, &drainage));
        for (x, land) in [20, 100, 190].into_iter().flat_map(|x| [(x, &river), (x, &settled)]) {
            let (found_m, expected_m) = (land.height_m[(x, 1)], steady_m(x as f32));
            assert!((found_m / expected_m - 1.0).abs() < 0.02, "{found_m} for {expected_m} at {x}");
        }
    }
}

#[test]
fn what_the_mountains_lose_lies_on_the_plain_or_reaches_the_sea() {
    let mut land = ground([96, 64], 100.0, |x, y| {
        let valley_m = 20.0 * (y % 32).abs_diff(16) as f32;
        0.3 * x as f32 + (x as f32 - 48.0).clamp(0.0, 48.0) * (30.0 + valley_m / 48.0)
    });
    land.is_outlet = Raster::from_fn(land.size(), |x, _| x == 0);
    let (before_m, drainage) = (land.height_m.clone(), land.route(Seed(2)));
    let delivered = sum(&sediment::transport(&mut land, &drainage, 20.0, 20));
    let change_m = land.height_m.zip_map(&before_m, |after_m, before_m| after_m - before_m);
    let lost = -sum(&change_m.map(|m| m.min(0.0)));
    assert!(delivered > 0.01 * lost && delivered < 0.9 * lost, "{delivered} of {lost}");
    assert!((sum(&change_m) + delivered).abs() < 1e-3 * lost);
    assert!(land.sediment_m.values().iter().all(|&m| m >= 0.0));
    let band = |columns: std::ops::Range<usize>| {
        sum(&Raster::from_fn(land.size(), |x, y| {
            if columns.contains(&x) { change_m[(x, y)] } else { 0.0 }
        }))
    };
    assert!(band(64..96) < 0.0 && band(36..48) > 2.0 * band(12..24), "no fans at the foot");
}

#[test]
fn loose_rock_comes_to_rest_at_the_angle_of_repose() {
    let is_heap = |x: usize, y: usize| x.abs_diff(32).max(y.abs_diff(32)) < 5;
    let mut heap = ground([65, 65], 10.0, |x, y| if is_heap(x, y) { 600.0 } else { 0.0 });
    heap.sediment_m = heap.height_m.clone();
    let (volume, hardness) = (sum(&heap.height_m), Raster::filled(heap.size(), 1.0));
    (0..3000).for_each(|_| hillslopes::collapse(&mut heap, &hardness));
    assert!((sum(&heap.height_m) / volume - 1.0).abs() < 1e-4);
    let slope = heap.slope();
    for flank in [(42, 32), (32, 22), (39, 39)] {
        assert!((slope[flank].atan().to_degrees() - 34.0).abs() < 1.0, "{}", slope[flank]);
    }

    // Hard rock stands steeper than its talus.
    let mut cliff = ground([16, 8], 10.0, |x, _| 12.0 * x as f32);
    let (before_m, hardness) = (cliff.height_m.clone(), Raster::filled(cliff.size(), 1.0));
    hillslopes::collapse(&mut cliff, &hardness);
    assert_eq!(cliff.height_m, before_m);
}

#[test]
fn ice_turns_a_v_into_a_u_and_only_below_snow() {
    let valley = || {
        let mut valley =
            ground([96, 65], 100.0, |x, y| 4.0 * x as f32 + 50.0 * y.abs_diff(32) as f32);
        valley.is_outlet[(0, 32)] = true;
        valley
    };
    let glaciated = |snow_line_m: f32| {
        let mut land = valley();
        let [hardness, line_m] = [0.5, snow_line_m].map(|it| Raster::filled(land.size(), it));
        let drainage = land.route(Seed(3));
        glaciers::glaciate(&mut land, &drainage, &hardness, &line_m, f32::INFINITY, Seed(3));
        land.height_m
    };
    assert_eq!(glaciated(5000.0), valley().height_m);
    let height_m = glaciated(0.0);
    // A V rises twice as far in twice the distance, and a parabola four times as far.
    let rise_m = |off: usize| -> f32 {
        (30..60)
            .map(|x| height_m[(x, 32 + off)] + height_m[(x, 32 - off)] - 2.0 * height_m[(x, 32)])
            .sum()
    };
    assert!(rise_m(6) / rise_m(3) > 3.0, "{}", rise_m(6) / rise_m(3));
}
