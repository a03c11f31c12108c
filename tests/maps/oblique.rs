//! The perspective, against the geometry of a pinhole camera, of shadows and of mirrors.

use thalweg::{
    grid::Point,
    hydro::RiverNetwork,
    render::{
        Picture,
        oblique::{Oblique, Options, Sun, Target},
        world::PictureSize,
    },
    world::World,
};

use crate::{CONTINENT, canal::*, common::Sandbox, cone, imported};

/// The focal length for a field of view of 58° across 320 pixels.
const FOCAL_PX: f32 = 320.0 / 1.1;

fn picture(world: &World, options: &Options) -> Picture {
    Oblique::new(world, options).unwrap().picture()
}

/// A bare picture of 320 × 180 with nothing left to choose.
fn shot(at: (f32, f32), distance_m: f32, bearing_deg: f32, pitch_deg: f32) -> Options {
    Options {
        size: PictureSize::LongerSide(320),
        target: Some(Target::Cell(Point::new(at.0, at.1))),
        distance_m: Some(distance_m),
        bearing_deg: Some(bearing_deg),
        pitch_deg: Some(pitch_deg),
        exaggeration: Some(1.0),
        is_bare: true,
        ..Options::default()
    }
}

fn is_blue(picture: &Picture, x: u32, y: u32) -> bool {
    let [red, green, blue] = picture[(x, y)].0;
    blue > red && blue >= green
}

fn brightness(picture: &Picture, x: u32, y: u32) -> f32 {
    picture[(x, y)].0.map(f32::from).iter().sum()
}

#[test]
fn the_sea_in_the_east_is_on_the_side_that_the_bearing_says() {
    let coast = imported("64", [100.0; 2], |x, _| 64.0 - 2.0 * x);
    let pixels = [(240, 90), (160, 50), (80, 90), (160, 130)];
    for quarter in 0..4 {
        let picture = picture(&coast, &shot((32.0, 32.0), 2000.0, 90.0 * quarter as f32, 50.0));
        assert!(is_blue(&picture, pixels[quarter].0, pixels[quarter].1));
        let (x, y) = pixels[(quarter + 2) % 4];
        assert!(!is_blue(&picture, x, y));
    }
}

#[test]
fn a_summit_stands_where_a_pinhole_puts_it() {
    let mesa =
        imported("64", [100.0; 2], |x, y| (1200.0 - 100.0 * (x - 32.0).hypot(y - 32.0)).min(600.0));
    for exaggeration in [1.0, 2.0] {
        // The camera floats on the sea to the south, and sees the near edge of the top.
        let options =
            Options { exaggeration: Some(exaggeration), ..shot((32.0, 50.0), 3400.0, 0.0, 1.0) };
        let picture = picture(&mesa, &options);
        let is_land = |&y: &u32| picture[(160, y)].0[2] < 170;
        let top = (0..180).find(is_land).unwrap() as f32;
        let sine = 1_f32.to_radians().sin();
        let expected = 90.0 - FOCAL_PX * ((600.0 * exaggeration - 3400.0 * sine) / 4600.0 + sine);
        assert!((top - expected).abs() < 3.0, "{top} is not {expected}");
    }
}

#[test]
fn a_crop_and_an_island_are_shown_whole() {
    // The land is the square of the crop, and all else is sea.
    let plateau =
        imported("64", [100.0; 2], |x, y| 81.0 - 5.0 * (x - 32.0).abs().max((y - 32.0).abs()));
    for (crop, size) in [(None, "160x90"), (Some("16,16,32"), "160x90"), (None, "60x120")] {
        let (crop, size) = (crop.map(|it| it.parse().unwrap()), size.parse().unwrap());
        let picture = picture(
            &plateau,
            &Options { crop, size, bearing_deg: Some(30.0), is_bare: true, ..Options::default() },
        );
        let (right, bottom) = (picture.width() - 1, picture.height() - 1);
        let is_land = |x, y| picture[(x, y)].0[1] > picture[(x, y)].0[2].saturating_add(20);
        assert!((0..right).all(|x| !is_land(x, bottom)));
        assert!((0..bottom).all(|y| !is_land(0, y) && !is_land(right, y)));
        let columns = (0..right).filter(|&x| (0..bottom).any(|y| is_land(x, y))).count();
        assert!(columns > right as usize / 2, "{columns} of {right}");
    }
}

#[test]
fn no_data_leaves_nothing_but_the_backdrop() {
    let disc = imported("64", [100.0; 2], |x, y| {
        if (x - 32.0).hypot(y - 32.0) < 8.0 { 99.0 + x } else { f32::NAN }
    });
    let picture = picture(&disc, &shot((32.0, 32.0), 9000.0, 20.0, 45.0));
    let is_far = |&(x, y, _): &(u32, u32, _)| x.abs_diff(160) > 32 && y > 40;
    assert!(
        picture
            .enumerate_pixels()
            .filter(is_far)
            .all(|(x, y, _)| brightness(&picture, x, y) > 560.0)
    );
    assert!(brightness(&picture, 160, 90) < 500.0);
}

#[test]
fn a_cliff_casts_a_shadow_as_long_as_the_sun_is_low() {
    let cliff =
        imported("128", [10.0; 2], |x, y| 500.0 + 0.01 * y + if x < 64.0 { 100.0 } else { 0.0 });
    let cliff = World { rivers: RiverNetwork::default(), ..cliff };
    for (height_deg, length_m) in [(45.0, 100.0), (26.565, 200.0)] {
        let [evening, morning] = [270.0, 90.0].map(|bearing_deg| {
            let sun = Some(Sun { bearing_deg, height_deg });
            picture(&cliff, &Options { sun, ..shot((65.0, 64.0), 1000.0, 0.0, 90.0) })
        });
        let column = |picture, x| (60..120).map(|y| brightness(picture, x, y)).sum::<f32>();
        let light = |x: u32| column(&evening, x) / column(&morning, x);
        assert!(light(170) < 0.85 && (light(260) - 1.0).abs() < 0.03);
        let halfway = light(170).midpoint(1.0);
        let end_px = (170..260).find(|&x| light(x) > halfway).unwrap() as f32 - 160.0;
        // The cliff's top is 15 m west of the target.
        assert!((end_px * 1000.0 / FOCAL_PX + 15.0 - length_m).abs() < 12.0, "{end_px}");
    }
}

#[test]
fn the_sea_mirrors_an_island_under_it_and_not_beside_it() {
    let picture = picture(&cone(), &shot((32.0, 53.0), 9000.0, 0.0, 4.0));
    let blueness = |x: u32| (93..99).map(|y| f32::from(picture[(x, y)].0[2])).sum::<f32>() / 6.0;
    assert!(blueness(160) < blueness(20).min(blueness(300)) - 25.0);
}

#[test]
fn by_default_a_wide_river_is_seen_from_its_bank_with_woods_beside_it() {
    let options = Options { size: PictureSize::LongerSide(320), ..Options::default() };
    let view = Oblique::new(&CANAL, &options).unwrap();
    let Some(Target::Cell(at)) = view.settings().target else { panic!("no target") };
    assert!((at.y - ROW as f32).abs() < HALF_WIDTH && view.settings().distance_m.unwrap() < 300.0);
    assert_eq!(view.settings().exaggeration, Some(1.0));
    let wooded = view.picture();
    let bare = picture(&CANAL, &Options { is_bare: true, ..options });
    let changed = wooded.pixels().zip(bare.pixels()).filter(|(a, b)| a != b).count();
    assert!(changed > 320 * 180 / 10);
}

#[test]
fn from_above_the_river_lies_between_its_banks_and_is_white_at_the_fall() {
    let at = (LIP as f32 + 1.0, ROW as f32 + 0.5);
    let options = Options { sun: Some("90,50".parse().unwrap()), ..shot(at, FOCAL_PX, 0.0, 90.0) };
    // A pixel is a metre, and the fall is in the middle.
    let picture = picture(&CANAL, &options);
    let mean = |x: u32| (80..100).map(|y| brightness(&picture, x, y)).sum::<f32>() / 20.0;
    assert!(mean(161) > 600.0 && mean(120) < 400.0 && mean(260) < 400.0);
    // The water and its shores of gravel are all that is not green.
    let is_bare = |&y: &u32| picture[(250, y)].0[1] < picture[(250, y)].0[2] + 40;
    let width = (40..140).filter(is_bare).count() as f32;
    assert!((1.0..1.2).contains(&(width / (2.0 * HALF_WIDTH * CELL_M))), "{width}");
}

#[test]
fn threads_do_not_change_a_pixel_and_the_settings_give_the_view_again() {
    for world in [&*CONTINENT, &*CANAL] {
        let options = Options { size: PictureSize::LongerSide(200), ..Options::default() };
        let [one, five] = [1, 5].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| picture(world, &options))
        });
        assert!(one == five);
        let again = picture(world, Oblique::new(world, &options).unwrap().settings());
        let differing = one.iter().zip(again.iter()).filter(|(a, b)| a.abs_diff(**b) > 8).count();
        assert!(differing < one.len() / 100, "{differing}");
    }
}

#[test]
fn awkward_land_is_drawn_at_awkward_sizes_from_anywhere() {
    let worlds = [
        imported("2", [1.0; 2], |_, _| 5.0),
        imported("9x2", [30.0, 90.0], |_, _| -5.0),
        imported("3x70", [0.5; 2], |x, y| 900.0 * x + y),
        imported(
            "20",
            [1e4; 2],
            |x, y| if (x - 10.0).hypot(y - 10.0) < 7.0 { x } else { f32::NAN },
        ),
    ];
    for (world, size) in worlds.iter().flat_map(|it| ["1", "3x70", "65x2"].map(|size| (it, size))) {
        let size = size.parse().unwrap();
        for options in
            [Options::default(), shot((0.0, 0.0), 1.0, 45.0, 0.0), shot((2.0, 2.0), 1e8, 0.0, 90.0)]
        {
            let picture = picture(world, &Options { size, ..options });
            assert!(picture.pixels().all(|pixel| pixel.0 != [0; 3]), "black is NaN");
        }
    }
}

#[test]
fn the_command_tells_its_camera_and_refuses_what_cannot_be_drawn() {
    let sandbox = Sandbox::new();
    sandbox.run("generate --size 48 -o w");
    let done = sandbox.command("render w --view oblique --size 64 --bearing -30 -o a.jpg").assert();
    let told = String::from_utf8_lossy(&done.success().get_output().stderr).into_owned();
    assert!(told.contains("--bearing -30 --pitch") && told.contains("64 × 36"), "{told}");
    for (options, cause) in [
        ("--view oblique --pitch 91", "give 0 to 90"),
        ("--view oblique --exaggeration nan", "exaggeration cannot be NaN"),
        ("--view oblique --sun 200", "as in 250,20"),
        ("--view oblique --sun 200,-5", "sun's height"),
        ("--view oblique --target 49,3", "48x48 cells"),
        ("--view oblique --target Atlantis", "no place named `Atlantis`"),
        ("--view oblique --crop 40,40,20", "does not lie within"),
        ("--view oblique --size 20000", "too large"),
        ("--view oblique --title Hi", "no lines or lettering"),
        ("--view oblique --style atlas", "only for --view map"),
        ("--pitch 30", "only for --view oblique"),
    ] {
        let message = sandbox.refusal(&format!("render w -o b.png {options}"));
        assert!(message.contains(cause), "{options}: {message}");
    }
    assert!(sandbox.refusal("render w --view oblique -o b.svg").contains("cannot be an SVG"));
}
