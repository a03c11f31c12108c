//! Planets in each projection.

use std::sync::LazyLock;

use roxmltree::Document;
use thalweg::{
    grid::{Frame, Point, Raster, Size},
    render::{
        Picture,
        world::{Centre, Options, PictureSize, View, base_map, draw},
    },
    world::{Config, Gazetteer, Place, PlaceKind, Projection, Road, RoadClass, Source, World},
};

use crate::{
    bare,
    common::Sandbox,
    svg::{points, svg_of, within, words},
};

const PAPER: [u8; 3] = [0xfa, 0xf7, 0xee];
/// Round islands: latitude, longitude and radius. One lies on the seam, and one on a pole.
const ISLANDS: [[f64; 3]; 3] = [[10.0, 175.0, 30.0], [90.0, 0.0, 20.0], [-35.0, -20.0, 25.0]];

static PLANET: LazyLock<World> = LazyLock::new(|| {
    let size: Size = "180x90".parse().unwrap();
    let heights = Raster::from_fn(size, |x, y| {
        (20.0 * degrees_inland(vector(89.0 - 2.0 * y as f64, 2.0 * x as f64 - 179.0))) as f32
    });
    let mut config = Config::default();
    config.heightmap.file = Some("heights.tif".into());
    let source = Source::Heightmap(Frame::planet(size, 6.371e6), heights.wrapping(true));
    World::build(config, source, &mut |_| {}).unwrap()
});

fn vector(latitude: f64, longitude: f64) -> [f64; 3] {
    let (latitude, longitude) = (latitude.to_radians(), longitude.to_radians());
    [latitude.cos() * longitude.cos(), latitude.cos() * longitude.sin(), latitude.sin()]
}

fn degrees_inland(at: [f64; 3]) -> f64 {
    let inland = |[latitude, longitude, radius]: [f64; 3]| {
        let cosine: f64 = vector(latitude, longitude).iter().zip(at).map(|(a, b)| a * b).sum();
        radius - cosine.min(1.0).acos().to_degrees()
    };
    ISLANDS.map(inland).into_iter().fold(f64::MIN, f64::max)
}

fn options(view: View, projection: Projection, centre: &str, side: u32) -> Options {
    let mut options = Options { centre: Some(centre.parse().unwrap()), ..bare(view, side) };
    options.map.projection = Some(projection);
    options
}

/// In the terrain view of low land, only water has more blue than green.
fn is_blue([_, green, blue]: [u8; 3]) -> bool {
    blue > green
}

/// The first and the last column of a row that are not paper.
fn ends(picture: &Picture, y: u32) -> Option<[u32; 2]> {
    let mut inked = (0..picture.width()).filter(|&x| picture.get_pixel(x, y).0 != PAPER);
    Some([inked.next()?, inked.next_back()?])
}

#[test]
fn a_globe_shows_land_and_sea_where_a_sphere_has_them() {
    for (latitude, longitude) in [(0.0, 180.0), (55.0, 10.0), (-90.0, 40.0), (-20.0, 100.0_f64)] {
        let centre = format!("{latitude},{longitude}");
        let picture =
            draw(&PLANET, &options(View::Terrain, Projection::Globe, &centre, 400)).unwrap();
        let [left, right] = ends(&picture, 200).unwrap();
        let radius = f64::from(right - left) / 2.0;
        let axes = [(0.0, longitude + 90.0), (latitude + 90.0, longitude), (latitude, longitude)];
        let [east, north, toward] = axes.map(|(latitude, longitude)| vector(latitude, longitude));
        let mut land = 0;
        for (x, y, colour) in picture.enumerate_pixels() {
            let (right, up) = ((f64::from(x) - 199.5) / radius, (199.5 - f64::from(y)) / radius);
            let out = right.hypot(up);
            let near = (1.0 - out * out).sqrt();
            let at = [0, 1, 2].map(|i| right * east[i] + up * north[i] + near * toward[i]);
            if out > 1.02 {
                assert_eq!(colour.0, PAPER);
            } else if out < 0.9 && degrees_inland(at).abs() > 2.5 {
                assert_eq!(is_blue(colour.0), degrees_inland(at) < 0.0, "{centre} at {x}, {y}");
                land += u32::from(!is_blue(colour.0));
            }
        }
        assert!(land > 200, "{centre}");
    }
}

#[test]
fn equal_earth_gives_the_land_its_true_share_wherever_it_is_cut() {
    let true_share: f64 = ISLANDS.iter().map(|it| (1.0 - it[2].to_radians().cos()) / 2.0).sum();
    for centre in ["0", "175E", "20W"] {
        let picture =
            draw(&PLANET, &options(View::Terrain, Projection::EqualEarth, centre, 900)).unwrap();
        let rows = (0..picture.height()).filter_map(|y| Some((y, ends(&picture, y)?)));
        let pixels = rows.flat_map(|(y, [left, right])| (left + 2..right - 1).map(move |x| (x, y)));
        let is_land = Vec::from_iter(pixels.map(|(x, y)| !is_blue(picture.get_pixel(x, y).0)));
        let share = is_land.iter().filter(|&&it| it).count() as f64 / is_land.len() as f64;
        assert!((share - true_share).abs() < 0.008, "{centre}: {share}, not {true_share}");
    }
}

#[test]
fn the_seam_does_not_show_when_it_is_in_the_middle() {
    let [stored, turned] = ["0", "180"].map(|centre| {
        draw(&PLANET, &options(View::Map, Projection::Equirectangular, centre, 720)).unwrap()
    });
    let unlike = turned.enumerate_pixels().filter(|&(x, y, colour)| {
        let other = stored.get_pixel((x + 360) % 720, y);
        (0..3).any(|channel| colour[channel].abs_diff(other[channel]) > 40)
    });
    assert!(unlike.count() < 150);

    let crop = Options { crop: Some("160,20,40x40".parse().unwrap()), ..bare(View::Terrain, 160) };
    let crop = draw(&PLANET, &crop).unwrap();
    let (width, height) = crop.dimensions();
    assert!((width / 4..width * 5 / 8).all(|x| !is_blue(crop.get_pixel(x, height / 2).0)));
    assert!(is_blue(crop.get_pixel(width - 2, height / 2).0));
}

#[test]
fn lines_and_names_cross_the_seam_and_stay_upright() {
    let mut world = PLANET.clone();
    let across = |y: f32| Vec::from_iter((168..190).map(|x| Point::new((x % 180) as f32 + 0.5, y)));
    let (name, class) = ("Long Road".into(), RoadClass::Highway);
    world.people.roads = vec![Road { name, class, line: across(46.0), crossings: Vec::new() }];
    let range = Place::new(PlaceKind::Range, "Far Hills".into(), world.frame.size().cell(178, 38));
    let spine = across(38.0).into_iter().rev().collect();
    world.names = Gazetteer::new(vec![Place { spine, ..range }]);

    for &projection in <Projection as clap::ValueEnum>::value_variants() {
        for centre in ["180", "0"] {
            let mut options = options(View::Map, projection, centre, 1300);
            (options.map.labels, options.map.legend, options.pen_px) =
                (Some(true), true, Some(1.0));
            let text = svg_of(&world, &options);
            let document = Document::parse(&text).unwrap();
            for path in
                ["rivers", "roads"].iter().flat_map(|layer| within(&document, layer, "path"))
            {
                assert!(points(path).windows(2).all(|it| (it[1] - it[0]).length() < 40.0));
            }
            // Each piece of the road has a casing too.
            let pieces = within(&document, "roads", "path").len() / 2;
            let expected = match (centre, projection) {
                ("180", _) => 1,
                (_, Projection::Globe) => 0,
                _ => 2,
            };
            assert_eq!(pieces, expected, "{projection:?} at {centre}");
            let labels = within(&document, "labels", "text");
            assert!(
                centre == "0" || labels.iter().any(|&it| words(it) == "FAR HILLS"),
                "{projection:?}"
            );
            for baseline in
                within(&document, "labels", "path").into_iter().filter(|it| it.has_attribute("id"))
            {
                assert!(points(baseline).last().unwrap().x > points(baseline)[0].x);
            }
            let legend = Vec::from_iter(within(&document, "legend", "text").into_iter().map(words));
            assert!(legend.contains(&"Highway") || expected == 0);
            assert!(
                !legend.iter().any(|text| text.ends_with(" km")),
                "{projection:?} has a scale bar"
            );
        }
    }
}

#[test]
fn a_base_map_covers_exactly_the_grid_and_gives_its_legend_as_data() {
    let base = base_map(&PLANET, View::Terrain, PictureSize::LongerSide(360)).unwrap();
    assert_eq!(base.picture.dimensions(), (360, 180));
    assert!(!is_blue(base.picture.get_pixel(0, 80).0) && is_blue(base.picture.get_pixel(90, 90).0));
    let captions = Vec::from_iter(base.legend.bars.iter().map(|bar| bar.caption));
    assert_eq!(captions, ["Height, m", "Depth, m"]);
    assert!(base.legend.bars[0].ticks.is_sorted_by(|a, b| a.at < b.at));
}

#[test]
fn a_centre_reads_as_people_write_it() {
    for text in ["40,-100", "40N,100W", " 40° n, 100° w", "100W,40N", "40,−100"] {
        assert_eq!(text.parse(), Ok(Centre { latitude: Some(40.0), longitude: -100.0 }), "{text}");
    }
    assert_eq!("150E".parse(), Ok(Centre { latitude: None, longitude: 150.0 }));
    for text in ["", "91,0", "0,400", "40N", "1,2,3", "nan", "40E,50W"] {
        assert!(text.parse::<Centre>().is_err(), "{text}");
    }
}

#[test]
fn options_for_planets_are_refused_elsewhere() {
    let sandbox = Sandbox::new();
    sandbox.run("generate --size 32 -o flat");
    for (options, expected) in [
        ("--projection globe", "only for planets"),
        ("--centre -10,20", "only for planets"),
        ("--projection globe --crop 0,0,9", "always equirectangular"),
        ("--view oblique --hex 9", "not a flat map"),
    ] {
        assert!(
            sandbox.refusal(&format!("render flat -o a.png {options}")).contains(expected),
            "{options}"
        );
    }
    let hexes = Options { hex_km: Some(2000.0), ..bare(View::Map, 900) };
    assert!(draw(&PLANET, &hexes).unwrap_err().to_string().contains("one scale"));
}
