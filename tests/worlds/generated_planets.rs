//! Planets from plates, and flat zooms of them.

use std::sync::LazyLock;

use thalweg::{
    formats::world_folder,
    grid::{Cell, Frame, Point, Raster, Size, Vector},
    hydro::Cover,
    terrain::{Paint, PlacedRange},
    world::{Config, Source, World, stages},
    zoom::{Window, ZoomError, find_place, zoom},
};

use crate::{common::Sandbox, planets::lawful, preset};

fn config(assignments: &[&str]) -> Config {
    preset("planet", &[&["world.size=512", "terrain.land_share=0.6"], assignments].concat())
}

/// It has so much land that some lies on the seam and by a pole.
static PLANET: LazyLock<World> = LazyLock::new(|| lawful(World::generate(config(&[]))));

fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

#[test]
fn a_planet_has_no_seam_and_is_not_stretched_at_the_poles() {
    let (height_m, size) = (&PLANET.elevation_m, PLANET.frame.size());
    assert_eq!(size.to_string(), "512x256");
    let step_m = |x: usize| {
        mean((0..256).map(|y| (height_m[(x % 512, y)] - height_m[((x + 1) % 512, y)]).abs()))
    };
    assert!(step_m(511) < 1.3 * mean([509, 510, 512, 513].into_iter().map(step_m)));

    // At 70°, three columns are as wide as one row is tall, so heights differ as much over both.
    let cells = || (24..34).chain(222..232).flat_map(|y| (0..512).map(move |x| (x, y)));
    let change_m = |dx: usize, dy: usize| {
        mean(cells().map(|(x, y)| (height_m[(x, y)] - height_m[((x + dx) % 512, y + dy)]).abs()))
    };
    let ratio = change_m(3, 0) / change_m(0, 1);
    assert!((0.7..1.4).contains(&ratio), "{ratio}");
}

#[test]
fn a_seed_is_the_same_planet_at_every_size_and_radius() {
    let terrain =
        stages::planet(&config(&["world.size=700", "world.radius_km=9000"]), None, &mut |_| {});
    assert_eq!((terrain.frame.radius_m().round(), terrain.frame.size().height()), (9e6, 350));
    let (own_m, other_m) =
        (&PLANET.elevation_m, terrain.elevation_m.resampled(PLANET.frame.size()));
    let pairs = || own_m.values().iter().zip(other_m.values());
    assert!(mean(pairs().map(|(a, b)| f32::from((*a > 0.0) == (*b > 0.0)))) > 0.96);
    assert!(
        mean(pairs().map(|(a, b)| (a - b).abs()))
            < 0.1 * mean(own_m.values().iter().map(|m| m.abs()))
    );
}

#[test]
fn a_sketch_and_a_placed_range_go_around_the_globe() {
    let mut config = config(&["world.size=256"]);
    let path = vec![[0.95, 0.8], [0.05, 0.8]];
    config.place.range.push(PlacedRange {
        path,
        width_km: Some(900.0),
        height_m: Some(3000.0),
        name: None,
    });
    let sketch = Raster::from_fn(Size::new(40, 20).unwrap(), |x, y| match (x, y) {
        (38.. | ..2, 7..9) => Paint::Mountains,
        (34.. | ..6, 4..12) => Paint::Lowland,
        _ => Paint::Sea,
    });
    let world = lawful(World::build(config, Source::Sketch(sketch), &mut |_| {}));
    let size = world.frame.size();
    let highest_m = |x: f32, y: f32, cells: f32| {
        let around = size.square_around(size.at_share(Point::new(x, y)), cells);
        around.map(|cell| world.elevation_m[cell]).fold(f32::MIN, f32::max)
    };
    assert!(highest_m(0.0, 0.4, 8.0) > 4000.0 && (0.0..1500.0).contains(&highest_m(0.9, 0.5, 2.0)));
    assert!(
        (highest_m(0.0, 0.8, 16.0) / 3000.0 - 1.0).abs() < 0.1,
        "{}",
        highest_m(0.0, 0.8, 16.0)
    );
    assert!(highest_m(0.5, 0.5, 50.0) < 0.0);
}

#[test]
fn a_picture_can_be_declared_a_globe_and_eroded() {
    let size = Size::new(96, 48).unwrap();
    let dome_m = Raster::from_fn(size, |x, y| {
        3000.0 - 150.0 * (x.min(95 - x) as f32).hypot(y as f32 - 23.5)
    });
    let mut config = Config::default();
    (config.world.radius_km, config.world.size) = (Some(3390.0), "192".parse().ok());
    config.heightmap.erosion = Some(1.0);
    let source = Source::Heightmap(Frame::fictional(size, [30.0; 2]), dome_m.clone());
    let world = lawful(World::build(config, source, &mut |_| {}));
    assert!(world.frame.size().wraps() && world.frame.radius_m().round() == 3.39e6);
    let given_m = dome_m.wrapping(true).resampled(world.frame.size());
    let changes = || {
        given_m
            .values()
            .iter()
            .zip(world.elevation_m.values())
            .filter(|it| *it.0 > 0.0)
            .map(|(a, b)| b - a)
    };
    assert!(
        mean(changes()).abs() < 60.0 && mean(changes().map(f32::abs)) > 60.0,
        "{}",
        mean(changes())
    );
}

/// Where a cell of a zoom lies on the planet, from its layers' own projection: an arc of 2·asin(ρ/2R) from
/// the centre.
fn on_planet(world: &World, cell: Cell) -> Point {
    let thalweg::grid::Crs::Projected { keys, .. } = &world.frame.placement().crs else { panic!() };
    let [radius_m, .., longitude, latitude] = keys.doubles[..] else { panic!() };
    let [east, north] = world.frame.coordinates(world.frame.size().centre(cell));
    let arc = 2.0 * (east.hypot(north) / (2.0 * radius_m)).asin() as f32;
    let [up, eastward] = [[longitude, latitude], [longitude + 90.0, 0.0]].map(Vector::from_degrees);
    let way = (eastward * east as f32 + up.cross(eastward) * north as f32).unit();
    PLANET.frame.point_at((up * arc.cos() + way * arc.sin()).degrees())
}

#[test]
fn a_zoom_of_any_window_is_flat_and_agrees_with_the_planet() {
    let (size, water) = (PLANET.frame.size(), &PLANET.water);
    let greatest = |holds: &dyn Fn(usize, usize) -> bool| {
        let cells = size.cells().filter(|&cell| {
            water.cover[cell].is_channel() && holds(size.xy(cell).0, size.xy(cell).1)
        });
        cells.max_by_key(|&cell| water.discharge_m3s[cell].to_bits()).unwrap()
    };
    let rivers = [
        greatest(&|x, _| !(10..502).contains(&x)),
        greatest(&|_, y| !(45..211).contains(&y)),
        greatest(&|_, _| true),
    ];
    for cell in rivers.into_iter().chain([size.cell(100, 0)]) {
        let centre = size.centre(cell);
        let window = Window::around(
            &PLANET.frame,
            [centre.x.into(), centre.y.into()],
            "180x150".parse().unwrap(),
            6,
        );
        let world = lawful(zoom(&PLANET, window.unwrap(), &mut |_| {}));
        let (flat, side_m) = (world.frame.size(), PLANET.frame.cell_size_m()[1] / 6.0);
        assert!(!flat.wraps() && !world.config.is_planet());
        assert!(world.frame.row_cell_size_m(0).iter().all(|m| (m / side_m - 1.0).abs() < 1e-9));

        let pairs: Vec<_> = flat.cells().map(|cell| (cell, on_planet(&world, cell))).collect();
        let share = |holds: &dyn Fn(Cell, Point) -> bool| {
            mean(pairs.iter().map(|&(it, at)| f32::from(holds(it, at))))
        };
        let is_sea = |cover: Cover| cover == Cover::Sea;
        assert!(
            share(&|it, at| is_sea(world.water.cover[it]) == is_sea(water.cover[size.cell_at(at)]))
                > 0.93
        );
        let is_like = |own: f32, parents: f32, least: f32| {
            (own - parents).abs() < 0.3 * parents.abs() + least
        };
        assert!(
            share(&|it, at| is_like(world.water.surface_m[it], water.surface_m.sample(at), 60.0))
                > 0.9
        );
        assert!(
            share(&|it, at| is_like(
                world.climate.rain_mm[it],
                PLANET.climate.rain_mm.sample(at),
                20.0
            )) > 0.97
        );

        let is_inside = |at: Point| PLANET.frame.distance_m(at, centre) < 40.0 * side_m;
        for town in PLANET.people.towns.iter().filter(|town| is_inside(town.at)) {
            let own = world.people.towns.iter().find(|own| own.name == town.name).unwrap();
            assert!(
                PLANET.frame.distance_m(on_planet(&world, flat.cell_at(own.at)), town.at)
                    < 26.0 * side_m
            );
        }

        let Some((_, reach)) =
            PLANET.rivers.reaches().find(|(_, reach)| reach.cells.contains(&cell))
        else {
            continue;
        };
        let name = PLANET.names.river(reach.river);
        let own = world
            .rivers
            .reaches()
            .filter(|(_, it)| world.names.river(it.river) == name)
            .flat_map(|(_, it)| &it.cells);
        let away = |cell: Cell| (flat.centre(cell) - Point::new(90.0, 75.0)).length();
        let near_m3s = own.filter(|&&it| away(it) < 6.0).map(|&it| world.water.discharge_m3s[it]);
        let error = near_m3s
            .map(|m3s| (m3s / water.discharge_m3s[cell] - 1.0).abs())
            .fold(f32::MAX, f32::min);
        assert!(error < 0.25, "{name:?} at {centre:?} is out by {error}");
    }
}

#[test]
fn one_seed_goes_from_a_globe_to_a_river_bank() {
    let last =
        PLANET.rivers.reaches().map(|it| it.1).max_by_key(|it| it.discharge_m3s.to_bits()).unwrap();
    let name = PLANET.names.river(last.river).unwrap();
    let look = |world: &World, factor| {
        let window = Window::around(
            &world.frame,
            find_place(world, name, 8.0).unwrap(),
            "160".parse().unwrap(),
            factor,
        );
        lawful(zoom(world, window.unwrap(), &mut |_| {}))
    };
    for bank in [look(&look(&PLANET, 40), 50), look(&PLANET, 2000)] {
        assert!(bank.water.cover.values().contains(&Cover::RiverSide));
        assert!(bank.names.places().iter().any(|place| place.name == name));
    }
}

#[test]
fn a_region_may_cross_the_seam_or_hold_a_pole_but_not_the_whole_planet() {
    let size = |region: &str| {
        Window::of_region(&PLANET.frame, region.parse().unwrap(), 4).map(|it| it.size().to_string())
    };
    assert_eq!(size("500,118,24x20").unwrap(), "96x80");
    // At 60°, the cells are half as wide. A cap is seen from above its pole.
    assert_eq!(size("-4,42,8x2").unwrap(), "16x8");
    assert_eq!(size("0,0,512x10").unwrap(), "80x80");
    assert!(matches!(size("0,0,512x256"), Err(ZoomError::NotFlat { .. })));
    assert!(matches!(size("0,250,20x20"), Err(ZoomError::OffMap(..))));
}

#[test]
fn commands_work_on_a_planet_or_say_what_to_do() {
    let sandbox = Sandbox::new();
    world_folder::write(&sandbox.path("planet"), &PLANET).unwrap();
    for command in [
        "area planet -o a",
        "export planet --to unity -o u",
        "render planet --view oblique -o o.png",
    ] {
        assert!(sandbox.refusal(command).contains("thalweg zoom planet"), "{command}");
    }
    sandbox.run("zoom planet --around 61.5N,179W --factor 4 --size 64 -o strait");
    let zoomed = world_folder::read(&sandbox.path("strait")).unwrap().config.zoom.unwrap();
    let [longitude, latitude] = zoomed.centre_deg.unwrap();
    assert!((longitude + 179.0).abs() < 0.1 && (latitude - 61.5).abs() < 0.1);
    let advice = sandbox.refusal("generate strait/world.toml -o again");
    let options = advice.split_once("PARENT").unwrap().1.split_once("-o DIR").unwrap().0;
    sandbox.run(&format!("zoom planet {options} -o again"));
    sandbox.run("diff strait again");

    for (setting, key) in [
        ("terrain.shape=basins", "terrain.shape"),
        ("place.lake=[{at=[0.5,0.5]}]", "place.lake"),
        ("world.size=6", "world.size"),
    ] {
        let message = sandbox.refusal(&format!("generate --preset planet --set {setting} -o no"));
        assert!(message.contains(key) && message.contains("planet"), "{message}");
    }
}

#[test]
fn erosion_leaves_the_craters_of_a_dry_planet() {
    let size = Size::new(96, 48).unwrap();
    let heights_m = Raster::from_fn(size, |x, y| {
        let bowl = |middle: f32| ((x as f32 - middle).hypot(y as f32 - 24.0) / 8.0).min(1.0);
        5000.0 + 3000.0 * bowl(20.0) + 2000.0 * bowl(70.0)
    });
    let mut config = config(&["world.size=64", "heightmap.erosion=1", "heightmap.sea=none"]);
    config.climate.rain_mm = 0.0;
    let source = Source::Heightmap(Frame::fictional(size, [30.0; 2]), heights_m);
    let height_m = lawful(World::build(config, source, &mut |_| {})).elevation_m;
    assert!(height_m[(47, 16)] + 500.0 < height_m[(47, 9)].min(height_m[(47, 23)]));
}
