//! Times each stage of the pipeline, and the hydrology's kernels against their baselines.
//!
//! `cargo bench --features kernels --bench stages -- [PART]...` runs `stages`, `planet`,
//! `stepwise`, `awkward` and `kernels`, or those that are named. `erode=FILE` times one
//! erosion step on a heightmap.

use std::{hint::black_box, path::Path, time::Instant};

use thalweg::{
    formats::{
        heightmap,
        world_folder::{Extent, Provenance, WorldWriter},
    },
    grid::{Frame, Raster, Size},
    hydro::{
        self, Land, Settings, Weather, YEAR_S,
        carve::{CarveMethod, CarveSettings, stepwise},
    },
    seed::Seed,
    terrain::erode_once,
    world::{Config, Source, Stage, World},
};

#[global_allocator]
static ALLOCATOR: thalweg::Allocator = thalweg::Allocator;

const CELL_M: f64 = 30.0;

fn main() {
    let parts: Vec<String> =
        std::env::args().skip(1).filter(|part| !part.starts_with('-')).collect();
    let all: [(&str, fn()); 5] = [
        ("stages", stages),
        ("planet", planet),
        ("stepwise", stepwise),
        ("awkward", awkward),
        ("kernels", kernels),
    ];
    for (name, run) in all {
        if parts.is_empty() || parts.iter().any(|part| part == name) {
            run();
        }
    }
    parts
        .iter()
        .filter_map(|part| part.strip_prefix("erode="))
        .for_each(|file| erode(Path::new(file)));
}

fn seconds<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = Instant::now();
    let result = black_box(work());
    (start.elapsed().as_secs_f64(), result)
}

fn median_of_three(mut once: impl FnMut() -> f64) -> f64 {
    let mut times = [once(), once(), once()];
    times.sort_by(f64::total_cmp);
    times[1]
}

fn square(side: usize, height_at: impl Fn(usize, usize) -> f32 + Sync) -> Raster<f32> {
    Raster::from_fn(Size::new(side, side).expect("the side is within the limits"), height_at)
}

fn white(side: usize) -> Raster<f32> {
    square(side, |x, y| Seed(side as u64).nth((y * side + x) as u64).unit())
}

/// Fractal land with a Hurst exponent of 0.7, full of pits.
fn pitted(side: usize) -> Raster<f32> {
    let mut land = square(side, |_, _| 1.0);
    for lattice in
        std::iter::successors(Some(side), |side| Some(side / 2)).take_while(|&side| side >= 2)
    {
        let (octave, strength) =
            (white(lattice).resampled(land.size()), 1500.0 / (lattice as f32).powf(0.7));
        land.update(|x, y, height_m| *height_m += strength * octave[(x, y)]);
    }
    land
}

/// Hands `work` the heights as the hydrology takes them, under the default uniform climate.
fn with_land<T>(
    heights: &Raster<f32>,
    method: CarveMethod,
    work: impl FnOnce(Land, Weather, &Settings) -> T,
) -> (f64, T) {
    let frame = Frame::fictional(heights.size(), [CELL_M; 2]);
    let [land_runoff_mm, rain_mm, evaporation_mm] =
        [400.0, 1000.0, 900.0].map(|mm| Raster::filled(heights.size(), mm));
    let area_m2 = heights.size().count() as f64 * CELL_M * CELL_M;
    let stream_m3s = area_m2 / 2500.0 * 0.4 / YEAR_S;
    let carve = CarveSettings { method, ..CarveSettings::default() };
    let settings = Settings {
        runoff: Default::default(),
        carve,
        stream_m3s,
        river_m3s: 16.0 * stream_m3s,
        min_lake_km2: area_m2 / 25e9,
    };
    let weather = Weather { land_runoff_mm, rain_mm: &rain_mm, evaporation_mm: &evaporation_mm };
    seconds(|| work(Land::new(&frame, heights, 0.0), weather, &settings))
}

fn hydrology_seconds(heights: &Raster<f32>, method: CarveMethod) -> f64 {
    median_of_three(|| {
        with_land(heights, method, |land, weather, settings| {
            hydro::run(land, weather, settings, &mut |_| {})
        })
        .0
    })
}

fn stages() {
    println!("A default world, in seconds");
    let mut totals: Vec<(String, f64)> = Vec::new();
    let mut current = ("Terrain".to_owned(), Instant::now());
    let mut enter = |name: String| {
        let (last, since) = std::mem::replace(&mut current, (name, Instant::now()));
        match totals.iter_mut().find(|total| total.0 == last) {
            Some(total) => total.1 += since.elapsed().as_secs_f64(),
            None => totals.push((last, since.elapsed().as_secs_f64())),
        }
    };
    let world = World::build(Config::default(), Source::Seed, &mut |stage| match stage {
        Stage::Terrain(_) => {}
        Stage::Water(phase) => enter(format!("{phase:?}")),
        other => enter(format!("{other:?}")),
    });
    let (world, folder) =
        (world.expect("the defaults are valid"), tempfile::tempdir().expect("a scratch folder"));
    let writer =
        WorldWriter::create(folder.path(), Extent::Whole, false).expect("the folder is empty");
    enter("Render".into());
    writer.draw(&world).expect("the pictures are written");
    enter("Write".into());
    writer.finish(&world, &Provenance::default()).expect("the world is written");
    enter(String::new());
    totals.iter().for_each(|(stage, seconds)| println!("  {stage:<8} {seconds:.3}"));
}

fn planet() {
    println!("A planet against a flat world of as many cells, in seconds");
    for (columns, side) in [(1024, 724), (2048, 1448)] {
        let [planet, flat] = [(columns, true), (side, false)].map(|(cells, is_planet)| {
            let mut config = Config::default();
            (config.world.size, config.world.planet) =
                (Size::new(cells, cells).ok(), Some(is_planet));
            median_of_three(|| seconds(|| World::generate(config.clone())).0)
        });
        println!("  {columns} columns: {planet:.3} against {flat:.3}, or {:.2}×", planet / flat);
    }
}

fn stepwise() {
    const SAMPLE: usize = 200;
    println!(
        "Stepwise carving against the naive loop, whose time is extrapolated from its first {SAMPLE} cuts"
    );
    for side in [256, 512] {
        let heights = pitted(side);
        let (_, cuts) = with_land(&heights, CarveMethod::Stepwise, stepwise::incremental);
        let fast =
            median_of_three(|| with_land(&heights, CarveMethod::Stepwise, stepwise::incremental).0);
        let (sampled, first) =
            with_land(&heights, CarveMethod::Stepwise, |land, weather, settings| {
                stepwise::naive(land, weather, settings, SAMPLE)
            });
        assert_eq!(first, cuts[..SAMPLE]);
        let naive = sampled * cuts.len() as f64 / SAMPLE as f64;
        println!(
            "  {side}²: {} cuts in {fast:.3} s against {naive:.1} s: {:.0}×",
            cuts.len(),
            naive / fast
        );
    }
}

fn awkward() {
    type Shape = (&'static str, fn(usize) -> Raster<f32>);
    let shapes: [Shape; 6] = [
        ("pitted fractal land", pitted),
        ("one vast flat", |side| square(side, |_, _| 10.0)),
        ("white noise", |side| white(side).map(|unit| 1.0 + 100.0 * unit)),
        ("a spiral", |side| {
            square(side, move |x, y| {
                let (dx, dy) = (x as f32 - side as f32 / 2.0, y as f32 - side as f32 / 2.0);
                let turns = dx.hypot(dy) / 6.0 - dy.atan2(dx) / std::f32::consts::TAU;
                if turns.rem_euclid(1.0) < 0.5 { 1.0 + 0.01 * dx.hypot(dy) } else { 100.0 }
            })
        }),
        ("nested basins", |side| {
            square(side, move |x, y| {
                let ring = x.abs_diff(side / 2).max(y.abs_diff(side / 2));
                1.0 + (ring / 4) as f32 + 5.0 * f32::from(ring % 4 == 3)
            })
        }),
        ("one long river", |side| {
            square(side, move |x, y| {
                let (lane, east) = (y / 2, if y / 2 % 2 == 0 { x } else { side - 1 - x });
                let is_bed = (1..side - 1).contains(&x) && (y % 2 == 1 || east == 1) && y > 0;
                if is_bed { 5000.0 - 0.002 * (lane * side + east) as f32 } else { 6000.0 }
            })
        }),
    ];
    println!(
        "Hydrology on awkward land, in ns a cell at 648² and 2048²: least-cost, then stepwise"
    );
    for (name, shape) in shapes {
        let lands = [648, 2048].map(shape);
        let figures = [CarveMethod::LeastCost, CarveMethod::Stepwise].map(|method| {
            lands.each_ref().map(|land| {
                (hydrology_seconds(land, method) * 1e9 / land.size().count() as f64).round()
            })
        });
        println!("  {name:<20} {figures:?}");
    }
}

fn erosion_seconds(frame: &Frame, heights: &Raster<f32>) -> f64 {
    median_of_three(|| {
        let mut heights = heights.clone();
        seconds(|| erode_once(frame, &mut heights, 0.1, Seed(1))).0
    })
}

/// Each kernel's time as a multiple of that of copying the bytes that it must read and write.
fn kernels() {
    let heights = pitted(4096);
    let mut copy = heights.clone();
    let copying = median_of_three(|| {
        seconds(|| copy.update_rows(&|y, row| row.copy_from_slice(heights.row(y)))).0
    });
    let (cells, frame) =
        (heights.size().count() as f64, Frame::fictional(heights.size(), [CELL_M; 2]));
    let bytes_per_s = 8.0 * cells / copying;
    println!("Kernels at 4096², against a memory bandwidth of {:.1} GB/s", bytes_per_s / 1e9);
    let print = |name: &str, bytes_a_cell: u8, seconds: f64| {
        let share = f64::from(bytes_a_cell) * cells / seconds / bytes_per_s;
        println!(
            "  {name:<29} {seconds:.3} s, {bytes_a_cell:>2} bytes a cell, {:.1} % of it",
            100.0 * share
        );
    };
    print("a round of blur", 16, median_of_three(|| seconds(|| copy.clone().blurred(8)).0) / 8.0);
    #[cfg(feature = "kernels")]
    with_land(&heights, CarveMethod::None, |land, weather, settings| {
        hydro::kernels::each(&land, weather, settings, |name, bytes_a_cell, kernel| {
            print(name, bytes_a_cell, median_of_three(|| seconds(kernel).0));
        });
    });
    print("an erosion step", 8, erosion_seconds(&frame, &heights));
    print("runoff and flooding", 34, hydrology_seconds(&heights, CarveMethod::None));
    print("with least-cost carving", 34, hydrology_seconds(&heights, CarveMethod::LeastCost));
}

fn erode(file: &Path) {
    let map =
        heightmap::read(file, &heightmap::Scale::default(), &|_| Ok(())).expect("a heightmap");
    println!("{:.4}", erosion_seconds(&map.frame, &map.elevation_m));
}
