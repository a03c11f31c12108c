use clap::ValueEnum;
use thalweg::{
    grid::{Frame, Point, Raster},
    hydro::{Cover, RiverId},
    render::{
        Picture,
        world::{Animation, Map, Options, PictureSize, View, draw},
    },
    world::{Config, MapSettings, MapStyle, Source, World},
};

use crate::{CONTINENT, bare, cone, imported};

const RIVER_BLUE: [u8; 3] = [0x2f, 0x74, 0xad];
const PAPER: [u8; 3] = [0xfa, 0xf7, 0xee];

fn pixel(picture: &Picture, at: Point) -> [u8; 3] {
    picture.get_pixel(at.x as u32, at.y as u32).0
}

/// In the terrain view of low land, only water has more blue than green.
fn is_blue([_, green, blue]: [u8; 3]) -> bool {
    blue > green
}

fn brightness(colour: [u8; 3]) -> u32 {
    colour.into_iter().map(u32::from).sum()
}

fn difference(a: [u8; 3], b: [u8; 3]) -> u8 {
    (0..3).map(|channel| a[channel].abs_diff(b[channel])).max().unwrap()
}

#[test]
fn a_round_island_has_a_round_shore_with_no_steps() {
    let picture = draw(&cone(), &bare(View::Terrain, 1024)).unwrap();
    for (x, y, colour) in picture.enumerate_pixels() {
        // Steps of whole cells would stray by 0.7 of a cell.
        let cells_out = (x as f32 + 0.5 - 512.0).hypot(y as f32 + 0.5 - 512.0) / 16.0 - 20.0;
        // The shoreline itself is drawn on the land.
        if (0.2..2.0).contains(&(cells_out + 0.02).abs()) {
            assert_eq!(is_blue(colour.0), cells_out > 0.0, "at {x}, {y}");
        }
    }
}

#[test]
fn the_light_comes_from_the_north_west() {
    let picture = draw(&cone(), &bare(View::Terrain, 256)).unwrap();
    let [north_west, north_east, south_east] = [(-30.0, -30.0), (30.0, -30.0), (30.0, 30.0)]
        .map(|(x, y)| brightness(pixel(&picture, Point::new(128.0 + x, 128.0 + y))));
    assert!(north_west > north_east + 30 && north_east > south_east + 30);
}

#[test]
fn a_hollow_below_the_sea_does_not_change_the_colours_of_the_coast() {
    let coast = |hollow_m: f32| {
        let mut config = Config::default();
        (config.climate.rain_mm, config.climate.evaporation_mm) = (50.0, 3000.0);
        let size = "60x20".parse().unwrap();
        let heights = Raster::from_fn(size, |x, y| match (x, y) {
            (..10, _) => -50.0,
            (45..50, 8..13) => hollow_m - (x + y) as f32,
            (59, _) => 900.0,
            _ => 30.0,
        });
        let source = Source::Heightmap(Frame::fictional(size, [100.0; 2]), heights);
        let world = World::build(config, source, &mut |_| {}).unwrap();
        pixel(&draw(&world, &bare(View::Terrain, 60)).unwrap(), Point::new(25.0, 3.0))
    };
    assert!(difference(coast(-100.0), coast(-900.0)) <= 1);
}

#[test]
fn rivers_lie_where_the_network_says_and_stop_at_the_shore() {
    let (world, scale) = (&*CONTINENT, 6.0);
    let mut options = Options { pen_px: Some(2.0), ..bare(View::Map, 1200) };
    options.map.towns = false;
    let picture = draw(world, &options).unwrap();
    let (size, cover) = (world.frame.size(), &world.water.cover);
    let near = |at: Point, wanted: fn(Cover) -> bool| {
        let cell = size.cell_at(at);
        wanted(cover[cell]) || size.neighbours(cell).any(|(_, other)| wanted(cover[other]))
    };

    let reaches = &world.rivers[RiverId(0)].reaches;
    let lower_half = reaches[reaches.len() / 2..].iter().flat_map(|&id| &world.rivers[id].course);
    let inland: Vec<_> = lower_half.filter(|it| !near(it.at, Cover::is_open_water)).collect();
    assert!(inland.len() > 10);
    for vertex in inland {
        let [red, _, blue] = pixel(&picture, vertex.at * scale);
        assert!(blue > red.saturating_add(15), "no river at {:?}", vertex.at);
    }

    let reaches = world.rivers.reaches().map(|(_, reach)| reach);
    let vertices: Vec<_> =
        reaches.flat_map(|it| it.course.iter().chain(it.delta_arms.iter().flatten())).collect();
    let inked = picture.enumerate_pixels().filter(|(.., colour)| colour.0 == RIVER_BLUE);
    for (x, y, _) in inked.step_by(7) {
        let at = Point::new(x as f32 + 0.5, y as f32 + 0.5) * (1.0 / scale);
        assert!(near(at, |cover| !cover.is_open_water()), "ink in open water at {at:?}");
        let is_water = |cover| matches!(cover, Cover::Sea | Cover::Lake | Cover::SaltPan);
        let on_course = || vertices.iter().any(|vertex| (vertex.at - at).length() < 1.2);
        assert!(near(at, is_water) || on_course(), "stray ink at {at:?}");
    }
}

#[test]
fn a_crop_agrees_with_the_whole() {
    for (view, style) in [
        (View::Map, MapStyle::Atlas),
        (View::Map, MapStyle::Topographic),
        (View::Flow, MapStyle::Atlas),
    ] {
        let mut options = Options { pen_px: Some(1.0), ..bare(view, 800) };
        options.map.style = style;
        let whole = draw(&CONTINENT, &options).unwrap();
        (options.crop, options.size) =
            (Some("40,30,100x60".parse().unwrap()), PictureSize::LongerSide(400));
        let crop = draw(&CONTINENT, &options).unwrap();
        assert_eq!(crop.dimensions(), (400, 240));
        let differences = crop
            .enumerate_pixels()
            .map(|(x, y, it)| difference(it.0, whole.get_pixel(x + 160, y + 120).0));
        // Edges are smoothed in coarse steps, which rounding can tip.
        let unlike = differences.filter(|&difference| difference > 12).count();
        assert!(unlike < 100, "{unlike} pixels differ in {view:?}, {style:?}");
    }
}

#[test]
fn threads_do_not_change_a_pixel() {
    let world = &*CONTINENT;
    for &style in MapStyle::value_variants() {
        let map = MapSettings { style, ..MapSettings::default() };
        let options = Options { map, size: PictureSize::LongerSide(600), ..Options::default() };
        let [one, seven] = [1, 7].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| draw(world, &options).unwrap())
        });
        assert!(one == seven, "{style:?}");
    }
}

#[test]
fn strips_make_up_the_picture() {
    let options = Options { size: PictureSize::Exact(32_768, 140), ..bare(View::Terrain, 1) };
    let map = Map::new(&CONTINENT, &options).unwrap();
    let strips: Vec<_> = map.strips().map(Picture::into_raw).collect();
    assert!(strips.len() > 1 && strips.concat() == map.picture().into_raw());
}

#[test]
fn a_metre_is_as_long_across_as_down() {
    let world = imported("60x30", [50.0, 200.0], |x, y| 10.0 + x + y);
    assert_eq!(draw(&world, &bare(View::Map, 400)).unwrap().dimensions(), (200, 400));
    let wide = draw(&world, &Options { size: PictureSize::Exact(400, 400), ..bare(View::Map, 1) })
        .unwrap();
    let is_blank = [98, 102, 298, 302].map(|x| wide.get_pixel(x, 200).0 == PAPER);
    assert_eq!(is_blank, [true, false, false, true]);
}

#[test]
fn no_data_is_blank_paper_and_darkens_nothing() {
    let world = imported("40", [10.0; 2], |x, y| if x + y < 30.0 { f32::NAN } else { 500.0 + x });
    let picture = draw(&world, &bare(View::Terrain, 400)).unwrap();
    for (x, y, colour) in picture.enumerate_pixels() {
        match x + y {
            ..280 => assert_eq!(colour.0, PAPER),
            310.. => assert!(colour.0 != PAPER && brightness(colour.0) > 450, "at {x}, {y}"),
            _ => {}
        }
    }
}

#[test]
fn every_view_draws_awkward_land_at_awkward_sizes() {
    let worlds: [World; 4] = [
        imported("2", [3.0; 2], |x, y| x + 2.0 * y),
        imported("7x3", [30.0, 90.0], |x, _| 9.0 * (x - 3.0)),
        imported("9", [1e5; 2], |_, _| 100.0),
        imported("5x40", [1.0; 2], |_, _| -20.0),
    ];
    let views = View::value_variants().iter().map(|&view| (view, MapStyle::Atlas));
    let looks = views.chain([(View::Map, MapStyle::Parchment), (View::Map, MapStyle::Topographic)]);
    for (view, style) in looks {
        for (world, (width, height)) in
            worlds.iter().flat_map(|it| [(it, (1, 1)), (it, (3, 90)), (it, (420, 330))])
        {
            let map = MapSettings { style, labels: Some(true), ..MapSettings::default() };
            let options = Options {
                view,
                map,
                size: PictureSize::Exact(width, height),
                ..Options::default()
            };
            let picture = draw(world, &options).unwrap();
            assert_eq!(picture.dimensions(), (width, height));
            assert!(picture.pixels().all(|it| it.0 != [0; 3]), "NaN in {view:?}, {style:?}");
        }
    }
}

#[test]
fn two_sides_of_a_ridge_are_two_basins() {
    let valley = |x: f32, y: f32| 200.0 - 4.0 * (x - 40.0).abs() + 6.0 * (y - 15.5).abs();
    let picture = draw(&imported("80x31", [100.0; 2], valley), &bare(View::Basins, 800)).unwrap();
    let is_reddish = [200.0, 330.0, 470.0, 600.0].map(|x| {
        let [red, green, _] = pixel(&picture, Point::new(x, 105.0));
        red > green
    });
    assert!(
        is_reddish[0] == is_reddish[1]
            && is_reddish[1] != is_reddish[2]
            && is_reddish[2] == is_reddish[3]
    );
}

#[test]
fn the_animation_drains_a_dammed_valley_and_ends_on_the_map() {
    let dam = |x: f32| if (30.0..32.0).contains(&x) { 15.0 } else { 0.0 };
    let world = imported("60x21", [100.0; 2], |x, y| 100.0 - x + 3.0 * (y - 10.5).abs() + dam(x));
    let options = bare(View::Map, 600);
    let frames = Animation::new(&world, &options).unwrap().frames();
    let frames: Vec<_> = frames.map(|frame| frame.unwrap().picture).collect();
    let is_blocked = |picture| pixel(picture, Point::new(285.0, 125.0)) == [0xf7, 0xb5, 0x38];
    let is_cut = |picture| pixel(picture, Point::new(305.0, 105.0)) == [0xf0, 0x20, 0x1c];
    assert!(is_blocked(&frames[0]) && !is_cut(&frames[0]));
    assert!(frames.iter().any(is_cut));
    assert!(!is_blocked(&frames[frames.len() - 2]));
    assert!(frames.last() == Some(&draw(&world, &options).unwrap()));
}
