//! Towns, roads, sweeping names, pictograms and the colours of climates.

use clap::ValueEnum;
use roxmltree::Document;
use thalweg::{
    climate::Biome,
    grid::{Point, Raster},
    render::world::{Options, PictureSize, View, draw},
    world::{
        Crossing, CrossingKind, Gazetteer, MapStyle, People, Place, PlaceKind, Road, RoadClass,
        Site, Town, TownSize, World,
    },
};

use crate::{
    bare, imported,
    svg::{points, svg_of, within, words},
};

/// 100 × 60 km of plain, with a ridge along row 15.
fn ridge_and_plain() -> World {
    let ridge = |y: f32| (1.0 - (y - 15.0).abs() / 5.0).max(0.0);
    let mut world =
        imported("100x60", [1000.0; 2], |x, y| 100.0 + 0.2 * (x + y) + 3000.0 * ridge(y));
    world.biome = Raster::filled(world.frame.size(), Biome::Rock);
    world.names = Gazetteer::default();
    world
}

fn town(name: &str, x: f32, y: f32, size: TownSize) -> Town {
    Town { name: name.into(), at: Point::new(x, y), size, site: Site::Inland }
}

fn labelled(style: MapStyle, side: u32) -> Options {
    let mut options = Options { size: PictureSize::LongerSide(side), ..Options::default() };
    (options.map.style, options.map.labels) = (style, Some(true));
    options
}

fn texts<'a>(document: &'a Document, layer: &str) -> Vec<&'a str> {
    within(document, layer, "text").into_iter().map(words).collect()
}

#[test]
fn every_style_has_towns_roads_and_bridges_with_their_names_and_legend() {
    let mut world = ridge_and_plain();
    let at = Point::new(50.0, 40.0);
    let crossings =
        vec![Crossing { at, kind: CrossingKind::Bridge, river: None, discharge_m3s: 900.0 }];
    let line = vec![Point::new(25.0, 40.0), Point::new(75.0, 40.0)];
    world.people = People {
        towns: vec![
            town("Alder", 25.0, 40.0, TownSize::City),
            town("Birch", 75.0, 40.0, TownSize::Town),
        ],
        roads: vec![Road { name: "Salt Way".into(), class: RoadClass::Highway, line, crossings }],
    };
    for &style in MapStyle::value_variants() {
        let mut options = labelled(style, 1000);
        let text = svg_of(&world, &options);
        let document = Document::parse(&text).unwrap();
        let (labels, legend) = (texts(&document, "labels"), texts(&document, "legend"));
        assert!(["Alder", "Birch", "Salt Way"].iter().all(|it| labels.contains(it)), "{labels:?}");
        assert!(["City", "Town", "Highway", "Bridge"].iter().all(|it| legend.contains(it)));
        assert!(!legend.contains(&"Village") && !legend.contains(&"Ford"));
        let all =
            |layer| Vec::from_iter(within(&document, layer, "path").into_iter().flat_map(points));
        let is_near = |layer, xs: &[f32]| {
            let near =
                |at: &Point| xs.iter().any(|&x| (*at - Point::new(x, 400.0)).length() < 12.0);
            !all(layer).is_empty() && all(layer).iter().all(near)
        };
        assert!(is_near("towns", &[250.0, 750.0]) && is_near("crossings", &[500.0]), "{style:?}");
        assert!(
            !all("roads").is_empty() && all("roads").iter().all(|at| (at.y - 400.0).abs() < 0.1)
        );

        (options.map.towns, options.size) = (false, PictureSize::LongerSide(300));
        let text = svg_of(&world, &options);
        assert!(!text.contains("Alder") && !text.contains(r#"id="roads""#));
    }
}

#[test]
fn villages_show_only_where_there_is_room_but_the_authors_own_always_do() {
    let mut world = ridge_and_plain();
    let village = |n: u8| {
        town(
            "Elm",
            5.0 + f32::from(n % 10) * 9.0,
            25.0 + f32::from(n / 10) * 8.0,
            TownSize::Village,
        )
    };
    world.people.towns = (0..40).map(village).collect();
    world
        .people
        .towns
        .push(Town { site: Site::Placed, ..town("Mine", 50.0, 5.0, TownSize::Hamlet) });
    let counts = [400, 1500].map(|side| {
        let text = svg_of(&world, &labelled(MapStyle::Atlas, side));
        [">Elm<", ">Mine<"].map(|name| text.matches(name).count())
    });
    assert!(counts[0] == [0, 1] && counts[1][0] > 25 && counts[1][1] == 1, "{counts:?}");
}

#[test]
fn the_name_of_a_range_sweeps_along_its_spine() {
    let mut world = ridge_and_plain();
    let spine =
        Vec::from_iter((20..=80).map(|x| Point::new(x as f32, 15.0 + 0.4 * (x - 20) as f32)));
    let range =
        Place::new(PlaceKind::Range, "Grey Mountains".into(), world.frame.size().cell(50, 27));
    world.names = Gazetteer::new(vec![Place { spine, ..range }]);
    let text = svg_of(&world, &labelled(MapStyle::Atlas, 1000));
    let document = Document::parse(&text).unwrap();
    assert_eq!(texts(&document, "labels"), ["GREY MOUNTAINS"]);
    let baseline = points(within(&document, "labels", "path")[0]);
    assert!(baseline.iter().all(|at| (at.y - 150.0 - 0.4 * (at.x - 200.0)).abs() < 45.0));
    // The last point is the spare end of the path.
    assert!(baseline[baseline.len() - 2].x - baseline[0].x > 280.0);
}

#[test]
fn pictograms_stand_where_the_land_has_their_subject_and_keep_off_the_names() {
    let mut world = ridge_and_plain();
    world.biome = Raster::from_fn(world.frame.size(), |x, y| match (x, y) {
        (..40, 30..) => Biome::Forest,
        _ => Biome::Rock,
    });
    world.people.towns = vec![town("Alderminster", 12.0, 42.0, TownSize::City)];
    let text = svg_of(&world, &labelled(MapStyle::Parchment, 1000));
    let document = Document::parse(&text).unwrap();
    let drawn =
        Vec::from_iter(within(&document, "pictograms", "path").into_iter().flat_map(points));
    let on_ridge = |at: &&Point| (70.0..225.0).contains(&at.y);
    let in_forest = |at: &&Point| at.x < 408.0 && at.y > 288.0;
    let [mountains, trees] = [on_ridge, in_forest].map(|test| drawn.iter().filter(test).count());
    assert!(mountains > 1000 && trees > 1000 && mountains + trees == drawn.len());
    let legend = texts(&document, "legend");
    assert!(
        legend.contains(&"Mountains") && legend.contains(&"Forest") && !legend.contains(&"Marsh")
    );

    let name = within(&document, "labels", "text")[0];
    let [x, y] = ["x", "y"].map(|axis| name.attribute(axis).unwrap().parse::<f32>().unwrap());
    assert!(!drawn.iter().any(|at| (x..x + 60.0).contains(&at.x) && (y - 8.0..y).contains(&at.y)));
}

#[test]
fn in_the_atlas_desert_is_sandy_tundra_is_grey_and_ice_is_white() {
    let mut world = ridge_and_plain();
    let colours = [Biome::Forest, Biome::Desert, Biome::Tundra, Biome::Snow].map(|biome| {
        world.biome = Raster::filled(world.frame.size(), biome);
        let picture = draw(&world, &bare(View::Map, 200)).unwrap();
        let mut plain = Vec::from_iter((0..200).map(|x| picture.get_pixel(x, 90).0.map(i32::from)));
        plain.sort();
        plain[100]
    });
    let [forest, desert, tundra, ice] = colours;
    assert!(forest[1] > forest[0] + 25, "{colours:?}");
    assert!(desert[0] > desert[1] + 15 && desert[1] > desert[2] + 30, "{colours:?}");
    assert!((tundra[0] - tundra[1]).abs() < 8 && tundra[1] - tundra[2] < 25, "{colours:?}");
    assert!(ice.iter().all(|&channel| channel > 235) && tundra[0] < 215, "{colours:?}");
}
