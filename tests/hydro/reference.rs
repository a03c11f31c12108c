//! The tuned kernels against plain versions.

use thalweg::hydro::{
    Land, Settings, Weather,
    carve::{CarveSettings, stepwise},
    runoff::RunoffSettings,
};

use super::*;

/// Planchon and Darboux's fill: drown everything, then let it drain until nothing changes.
fn plain_fill(heights: &Raster<f32>) -> Raster<f32> {
    let size = heights.size();
    let mut level =
        Raster::from_fn(
            size,
            |x, y| if size.is_edge_at(x, y) { heights[(x, y)] } else { f32::MAX },
        );
    loop {
        let before = level.clone();
        for cell in size.cells().chain(size.cells().rev()) {
            level[cell] = size
                .neighbours(cell)
                .map(|(_, other)| level[other])
                .fold(level[cell], f32::min)
                .max(heights[cell]);
        }
        if level == before {
            return level;
        }
    }
}

#[test]
fn flooding_a_wet_world_is_the_plain_fill() {
    for seed in 0..30 {
        let heights =
            rough(seed, 50, 140).map(|m| if seed % 2 == 0 { m } else { (m / 3.0).floor() });
        assert!(
            world(&heights, config(CarveMethod::None)).water.surface_m == plain_fill(&heights),
            "seed {seed}"
        );
    }
}

/// Freeman's shares, from the highest cell to the lowest, in cells of runoff.
fn plain_freeman(
    heights: &Raster<f32>,
    [width_m, height_m]: [f64; 2],
    exponent: f64,
) -> Raster<f64> {
    let size = heights.size();
    let mut order: Vec<_> = size.cells().filter(|&cell| !size.is_edge(cell)).collect();
    order.sort_by(|&a, &b| heights[b].total_cmp(&heights[a]));
    let mut flow = Raster::filled(size, 1.0);
    for cell in order {
        let lower = size.neighbours(cell).filter(|&(_, other)| heights[other] < heights[cell]);
        let weigh = |(way, other): (thalweg::grid::Direction, Cell)| {
            let (dx, dy) = way.offset();
            let slope = f64::from(heights[cell] - heights[other])
                / (f64::from(dx) * width_m).hypot(f64::from(dy) * height_m);
            (other, slope.powf(exponent))
        };
        let weights: Vec<_> = lower.map(weigh).collect();
        let total: f64 = weights.iter().map(|(_, weight)| weight).sum();
        for (other, weight) in weights {
            flow[other] += flow[cell] * weight / total;
        }
    }
    flow
}

#[test]
fn runoff_without_convergence_is_freemans() {
    for (seed, exponent, cell_m) in
        [(1, 1.1, [100.0, 100.0]), (2, 1.0, [60.0, 90.0]), (3, 4.0, [100.0, 100.0])]
    {
        // Tilted more steeply than any bump, so that there is no pit.
        let bumps = rough(seed, 40, 300);
        let heights = grid(40, 300, |x, y| {
            3.0 * bumps[(x, y)] + 12.0 * if seed == 2 { y } else { 300 - y } as f32
        });
        let mut config = config(CarveMethod::None);
        config.runoff = RunoffSettings { exponent, converge: false };
        let world = World::build(
            config,
            Source::Heightmap(Frame::fictional(heights.size(), cell_m), heights.clone()),
            &mut |_| {},
        )
        .unwrap();
        let expected = plain_freeman(&heights, cell_m, exponent);
        for cell in heights.size().cells() {
            assert_near(
                world.water.discharge_m3s[cell],
                expected[cell] * 0.4 * cell_m[0] * cell_m[1] / YEAR_S,
                1e-4,
            );
        }
    }
}

#[test]
fn the_receiver_is_the_steepest_neighbour() {
    let world = world(&rough(9, 70, 40), config(CarveMethod::LeastCost));
    let (size, surface_m) = (world.frame.size(), &world.water.surface_m);
    for cell in size.cells().filter(|&cell| !size.is_edge(cell)) {
        let slope = |way| {
            f64::from(surface_m[cell] - surface_m[size.step(cell, way)])
                / world.frame.step_m(0, way)
        };
        let steepest = size.neighbours(cell).map(|(way, _)| slope(way)).fold(0.0, f64::max);
        assert_near(slope(world.water.receiver[cell].unwrap()), steepest, 1e-5);
    }
}

#[test]
fn stepwise_makes_the_cuts_of_the_naive_loop() {
    for seed in 0..36 {
        let heights = rough(seed, 48, 36).map(|m| if seed % 3 == 0 { m.floor() } else { m });
        let frame = Frame::fictional(heights.size(), [CELL_M; 2]);
        let rain_mm = heights.map(|m| 500.0 + 10.0 * m);
        let land = Land::new(&frame, &heights, if seed % 2 == 0 { 35.0 } else { 0.0 });
        let weather = Weather {
            land_runoff_mm: rain_mm.map(|mm| 0.4 * mm),
            rain_mm: &rain_mm,
            evaporation_mm: &rain_mm,
        };
        let settings = Settings {
            runoff: RunoffSettings { converge: seed % 4 != 1, ..Default::default() },
            carve: CarveSettings { method: CarveMethod::Stepwise, max_depth_m: 6.0 },
            stream_m3s: 12.0 * CELL_M3S,
            river_m3s: 1.0,
            min_lake_km2: 0.0,
        };
        let naive = stepwise::naive(land.clone(), weather.clone(), &settings, usize::MAX);
        assert!(naive.len() > 5, "seed {seed} has {} cuts", naive.len());
        assert_eq!(stepwise::incremental(land, weather, &settings), naive, "seed {seed}");
    }
}
