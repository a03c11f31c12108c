//! Each kind of edge, and water that comes from outside.

use thalweg::{
    hydro::{
        self, Boundary, Cover, Edge, Inflow, LakeKind, Land, Water, Weather,
        carve::CarveSettings,
        laws::{Balance, Terms},
    },
    terrain::PlacedInflow,
};

use super::*;

/// The lawful water of land within a boundary, where land yields 400 mm and lakes `lake_mm`.
#[track_caller]
fn water_within(
    heights: &Raster<f32>,
    boundary: &Boundary,
    inflows: &[Inflow],
    method: CarveMethod,
    lake_mm: f32,
) -> Water {
    let frame = Frame::fictional(heights.size(), [CELL_M; 2]);
    let [land_runoff_mm, rain_mm, evaporation_mm] =
        [400.0, 1000.0, 1000.0 - lake_mm].map(|mm| Raster::filled(heights.size(), mm));
    let settings = hydro::Settings {
        runoff: Default::default(),
        carve: CarveSettings { method, max_depth_m: 40.0 },
        stream_m3s: 12.0 * CELL_M3S,
        river_m3s: 200.0 * CELL_M3S,
        min_lake_km2: 0.02,
    };
    let land = Land::within(&frame, heights, boundary).with_inflows(inflows);
    let weather = Weather { land_runoff_mm, rain_mm: &rain_mm, evaporation_mm: &evaporation_mm };
    let (water, _) = hydro::run(land, weather, &settings, &mut |_| {});
    let terms = Terms {
        sea_level_m: 0.0,
        stream_m3s: Some(settings.stream_m3s),
        max_depth_m: 40.0,
        is_part: true,
    };
    assert_eq!(Examiner::new(&frame, heights, &water, terms).first_breach(), None);
    water
}

fn valley() -> Raster<f32> {
    grid(60, 21, |x, y| 100.0 - 0.5 * x as f32 + 2.0 * y.abs_diff(10) as f32)
}

#[test]
fn a_wall_turns_the_water_to_the_one_outlet() {
    let (heights, size) = (valley(), valley().size());
    let outlet = size.cell(0, 10);
    let boundary =
        Boundary::new(&heights, 0.0, |cell| if cell == outlet { Edge::Outlet } else { Edge::Wall });
    let water = water_within(&heights, &boundary, &[], CarveMethod::None, 400.0);
    // All 58 × 19 inner cells, and the outlet's own rain.
    assert_near(water.discharge_m3s[outlet], (58.0 * 19.0 + 1.0) * CELL_M3S, 1e-6);
    assert_eq!((water.cover[(58, 10)], water.surface_m[(58, 10)]), (Cover::Lake, 100.0));
}

#[test]
fn only_a_sea_edge_lets_the_sea_in() {
    let heights = grid(21, 9, |x, _| 30.0 - 4.0 * x.abs_diff(10) as f32);
    let is_west = |cell| heights.size().xy(cell).0 < 10;
    let boundary =
        Boundary::new(&heights, 0.0, |cell| if is_west(cell) { Edge::Sea } else { Edge::Outlet });
    let water = water_within(&heights, &boundary, &[], CarveMethod::LeastCost, 400.0);
    assert_eq!((water.cover[(1, 4)], water.cover[(19, 4)]), (Cover::Sea, Cover::Land));
}

#[test]
fn a_level_is_held_from_outside_in_any_climate() {
    let (heights, size) = (valley(), valley().size());
    let edge_at = |cell| if size.xy(cell).0 == 59 { Edge::Level(86.25) } else { Edge::Outlet };
    let boundary = Boundary::new(&heights, 0.0, edge_at);
    for lake_mm in [400.0, -4000.0] {
        let water = water_within(&heights, &boundary, &[], CarveMethod::LeastCost, lake_mm);
        for cell in size.cells() {
            assert_eq!(
                water.cover[cell] == Cover::Lake,
                heights[cell] < 86.25,
                "{:?}",
                size.xy(cell)
            );
            assert_eq!(water.surface_m[cell], heights[cell].max(86.25));
        }
        assert_eq!(water.ground_m, heights);
        let lakes = hydro::find_lakes(&Frame::fictional(size, [CELL_M; 2]), &water);
        assert_eq!(
            lakes.iter().map(|it| it.kind == LakeKind::Salt).collect::<Vec<_>>(),
            [lake_mm < 0.0]
        );
    }
}

#[test]
fn turning_a_planet_only_turns_its_water() {
    for seed in 0..12 {
        let (width, turn) = (64, 5 + 4 * seed as usize);
        let method = [CarveMethod::None, CarveMethod::Stepwise][seed as usize % 2];
        // The poles are high and the land is tilted, so that water and sea cross the seam.
        let bumps = rough(seed, width, 40);
        let heights = grid(width, 40, |x, y| bumps[(x, y)] - 75.0 + 2.0 * y as f32);
        let turned = grid(width, 40, |x, y| heights[((x + turn) % width, y)]);
        let [water, turned] = [&heights, &turned].map(|heights| {
            let is_pole = |cell| matches!(heights.size().xy(cell).1, 0 | 39);
            let boundary =
                Boundary::new(
                    heights,
                    0.0,
                    |cell| if is_pole(cell) { Edge::Sea } else { Edge::Wrap },
                );
            water_within(heights, &boundary, &[], method, 400.0)
        });
        let crosses = |y| {
            water
                .downstream(heights.size().cell(0, y))
                .is_some_and(|to| to.index() % width == width - 1)
                || water
                    .downstream(heights.size().cell(width - 1, y))
                    .is_some_and(|to| to.index() % width == 0)
        };
        assert!((1..39).any(crosses));
        let back = |x: usize, y| ((x + turn) % width, y);
        assert_eq!(
            turned.surface_m.values(),
            grid(width, 40, |x, y| water.surface_m[back(x, y)]).values(),
            "seed {seed}"
        );
        let to_sea =
            |water| Balance::of(&Frame::fictional(heights.size(), [CELL_M; 2]), water).to_sea_m3s;
        assert_near(to_sea(&turned), to_sea(&water), 1e-5);
    }
}

#[test]
fn any_mix_of_edges_and_inflows_is_lawful() {
    for seed in 0..trials(150) {
        let heights = rough(seed, 37, 26)
            .map(|m| if seed % 4 == 0 { (m / 6.0).round() * 6.0 } else { m } - 35.0);
        let size = heights.size();
        let edge_at = |cell| {
            let (x, y) = size.xy(cell);
            match (5.0 * chance(seed, x / 9, y / 9)) as u8 {
                0 | 1 => Edge::Wall,
                2 => Edge::Sea,
                3 => Edge::Level(heights[(x / 9 * 9, y / 9 * 9)] + 3.0),
                _ if seed % 5 == 0 => Edge::Wrap,
                _ => Edge::Outlet,
            }
        };
        let inflow = |n| Inflow {
            cell: Cell::new((chance(seed, n, 99) * size.count() as f32) as usize),
            discharge_m3s: 10_f32.powf(6.0 * chance(seed, n, 98) - 4.0),
        };
        let (boundary, lake_mm) =
            (Boundary::new(&heights, 0.0, edge_at), [300.0, -3000.0][seed as usize % 2]);
        println!("seed {seed}");
        water_within(
            &heights,
            &boundary,
            &[0, 1, 2].map(inflow),
            METHODS[seed as usize % 3],
            lake_mm,
        );
    }
}

#[test]
fn a_river_that_enters_the_map_arrives_at_the_far_edge() {
    // The floor is so gentle and rough that the nearest way out is the way in.
    let heights = grid(200, 61, |x, y| {
        100.0 - 0.01 * x as f32 + 0.3 * y.abs_diff(30) as f32 + 0.5 * chance(1, x, y)
    });
    for method in METHODS {
        let mut config = config(method);
        config.place.inflow.push(PlacedInflow { at: [0.0, 0.5], discharge_m3s: 120.0 });
        let source =
            Source::Heightmap(Frame::fictional(heights.size(), [10.0; 2]), heights.clone());
        let world = World::build(config, source, &mut |_| {}).unwrap();
        assert_eq!(breach(&world), None);
        let leaving = (0..61).map(|y| world.water.discharge_m3s[(199, y)]).fold(0.0, f32::max);
        assert_near(leaving, 120.0, 0.001);
    }
}

#[test]
fn a_river_cannot_enter_where_the_land_falls_toward_the_edge() {
    let mut config = config(CarveMethod::LeastCost);
    config.place.inflow.push(PlacedInflow { at: [1.0, 0.5], discharge_m3s: 120.0 });
    let heights = grid(60, 41, |x, y| 900.0 - 12.0 * x as f32 + 3.0 * y as f32);
    let source = Source::Heightmap(Frame::fictional(heights.size(), [CELL_M; 2]), heights);
    let error = World::build(config, source, &mut |_| {}).unwrap_err();
    assert!(error.cause.contains("runs back off the map at column 59"), "{error}");
}

#[test]
fn a_spring_keeps_a_desert_lake_full() {
    let bowl = grid(21, 21, |x, y| {
        (6.0 * (x.abs_diff(10).pow(2) + y.abs_diff(10).pow(2)) as f32).min(500.0)
    });
    let mut config = config(CarveMethod::LeastCost);
    (config.climate.rain_mm, config.climate.evaporation_mm) = (0.0, 2000.0);
    config.place.inflow.push(PlacedInflow { at: [0.3, 0.5], discharge_m3s: 0.02 });
    let lake = &world(&bowl, config).lakes[0];
    // 0.02 m³/s makes up 2 m a year on 0.316 km². The lake takes whole rings of cells.
    assert_eq!(lake.kind, LakeKind::Salt);
    assert_near(lake.inflow_m3s, 0.02, 1e-4);
    assert!((0.316..0.4).contains(&lake.area_km2), "{}", lake.area_km2);
}

#[test]
fn the_driest_climates_balance() {
    for (rain_mm, evaporation_mm) in
        [(0.1, 900.0), (1e-4, 900.0), (1e-9, 5000.0), (1e-9, 3e-9), (1e-30, 0.0)]
    {
        for model in [ClimateModel::Winds, ClimateModel::Uniform] {
            let mut config = config(CarveMethod::LeastCost);
            config.climate.model = Some(model);
            (config.climate.rain_mm, config.climate.evaporation_mm) = (rain_mm, evaporation_mm);
            assert_eq!(breach(&build(&rough(3, 80, 60), config)), None, "{rain_mm} mm, {model:?}");
        }
    }
}

#[test]
fn land_that_walls_seal_off_behind_no_data_still_drains() {
    // No-data parts the map, and all the rim of the western part is wall.
    let heights = grid(20, 9, |x, y| if x == 9 { f32::NAN } else { (50 + x + y) as f32 });
    let is_west = |cell| heights.size().xy(cell).0 < 9;
    let edge_at = |cell| if is_west(cell) { Edge::Wall } else { Edge::Outlet };
    let boundary = Boundary::new(&heights, 0.0, edge_at);
    let water = water_within(&heights, &boundary, &[], CarveMethod::LeastCost, 400.0);
    assert_eq!(water.surface_m[(4, 4)], heights[(4, 4)]);
}
