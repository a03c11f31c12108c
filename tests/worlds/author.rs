//! Sketches, placed features and names.

use std::path::Path;

use thalweg::{
    formats::{config, sketch},
    grid::Point,
    hydro::{Cover, RiverId, laws::Examiner},
    terrain::Paint,
    world::{Config, Source, World},
};

use crate::preset;

fn sample(name: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("samples").join(name)
}

fn placing(text: &str) -> Config {
    Config { place: toml::from_str(text).unwrap(), ..preset("continent", &["world.size=200"]) }
}

#[test]
fn a_sketchs_land_and_mountains_are_where_they_were_painted() {
    let painting = sketch::read(&sample("sketch.png")).unwrap();
    let world = World::build(
        preset("continent", &["world.size=320x240"]),
        Source::Sketch(painting.clone()),
        &mut |_| {},
    )
    .unwrap();
    let size = world.frame.size();
    let heights_under = |paint| {
        let is_under = |&cell: &_| {
            let (x, y) = size.xy(cell);
            painting[painting.size().cell_at(painting.size().at_share(size.share(x, y)))] == paint
        };
        let mut heights: Vec<_> =
            size.cells().filter(is_under).map(|cell| world.elevation_m[cell]).collect();
        heights.sort_by(f32::total_cmp);
        move |share: f32| heights[(share * heights.len() as f32) as usize]
    };
    let [sea, lowland, hills, mountains] = Paint::PALETTE.map(|(paint, _)| heights_under(paint));
    assert!(sea(0.96) < 0.0 && lowland(0.1) > 0.0);
    assert!(2.0 * lowland(0.5) < hills(0.5) && 2.0 * hills(0.5) < mountains(0.5));
}

#[test]
fn a_soft_brush_blends_only_the_paints_that_it_joins() {
    let [sea, lowland, ..] = Paint::PALETTE.map(|(_, colour)| colour);
    for (under, allowed) in [(lowland, [Paint::Sea, Paint::Lowland]), ([255; 3], [Paint::Sea; 2])] {
        for share in 0..=100 {
            let mix = |channel: usize| {
                ((u32::from(sea[channel]) * share + u32::from(under[channel]) * (100 - share))
                    / 100) as u8
            };
            assert!(allowed.contains(&Paint::of_colour([0, 1, 2].map(mix)).unwrap_or(Paint::Sea)));
        }
    }
}

#[test]
fn placed_features_are_where_they_were_put_and_the_laws_hold() {
    for (seed, size) in [(1, "200"), (2, "300"), (3, "420"), (5, "384"), (10, "200")] {
        let mut config = config::read(&sample("placed.toml")).unwrap();
        (config.world.seed, config.world.size) = (seed, Some(size.parse().unwrap()));
        let world = World::generate(config).unwrap();
        assert_eq!(
            Examiner::new(&world.frame, &world.elevation_m, &world.water, world.config.terms())
                .first_breach(),
            None
        );
        let (size, placed) = (world.frame.size(), &world.config.place);
        let on_grid = |[x, y]: [f64; 2]| size.at_share(Point::new(x as f32, y as f32));

        assert_eq!(world.water.cover[size.cell_at(on_grid(placed.lake[0].at))], Cover::Lake);
        let middle = on_grid(placed.range[0].path[1]);
        assert!(
            size.square_around(middle, 0.04 * size.width() as f32)
                .any(|cell| world.elevation_m[cell] > 1200.0)
        );

        let river = (0..world.rivers.rivers().len())
            .map(RiverId)
            .find(|&id| world.names.river(id) == placed.river[0].name.as_deref());
        let reaches = &world.rivers[river.unwrap()].reaches;
        let (source, mouth) = (
            world.rivers[reaches[0]].cells[0],
            *world.rivers[*reaches.last().unwrap()].cells.last().unwrap(),
        );
        assert_ne!(source, mouth);
        let near =
            |point: Point, cell| (size.centre(cell) - point).length() < 0.015 * size.width() as f32;
        let points: Vec<_> = placed.river[0].path.iter().map(|&at| on_grid(at)).collect();
        let passes_all = |start| {
            let mut way = std::iter::successors(Some(start), |&cell| world.water.downstream(cell));
            points.iter().all(|&point| way.any(|cell| near(point, cell)))
                && way.any(|cell| cell == mouth)
        };
        assert!(
            size.cells()
                .filter(|&cell| world.water.cover[cell].is_channel() && near(points[0], cell))
                .any(passes_all),
            "seed {seed}"
        );
    }
}

#[test]
fn a_placed_tributary_joins_the_river_before_it() {
    for seed in 1..=3 {
        let mut config = config::read(&sample("placed.toml")).unwrap();
        (config.world.seed, config.world.size) = (seed, Some("256".parse().unwrap()));
        config.place.river.push(toml::from_str("path = [[0.36, 0.42], [0.45, 0.46]]").unwrap());
        let world = World::generate(config).unwrap();
        let size = world.frame.size();
        let spring = size.cell_at(size.at_share(Point::new(0.36, 0.42)));
        let mut way = std::iter::successors(Some(spring), |&cell| world.water.downstream(cell));
        assert!(
            way.any(
                |cell| (size.centre(cell) - size.at_share(Point::new(0.43, 0.62))).length() < 4.0
            ),
            "seed {seed}"
        );
    }
}

#[test]
fn what_cannot_be_placed_says_why() {
    for (text, expected) in [
        ("lake = [{ at = [0.01, 0.01] }]", "place.lake[0]: lies in the sea"),
        (
            "lake = [{ at = [0.5, 0.6], name = 'A' }, { at = [0.5, 0.6], name = 'B' }]",
            "place.lake[1]: is the same water as `A`",
        ),
        ("river = [{ path = [[0.01, 0.01], [0.5, 0.5]] }]", "place.river[0]: starts in the sea"),
        (
            "river = [{ path = [[0.5, 0.5], [0.01, 0.5], [0.5, 0.6]] }]",
            "place.river[0]: cannot reach",
        ),
    ] {
        let message = World::generate(placing(text)).map(drop).unwrap_err().to_string();
        assert!(message.starts_with(expected), "{message}");
    }
}

#[test]
fn a_place_is_renamed_and_a_misspelt_one_is_refused() {
    let old = World::generate(placing("")).unwrap().names.river(RiverId(0)).unwrap().to_owned();
    let renaming = |from: String| {
        World::generate(Config { rename: [(from, "Alder".into())].into(), ..placing("") })
    };
    assert_eq!(renaming(old.clone()).unwrap().names.river(RiverId(0)), Some("Alder"));
    assert!(renaming(format!("{old}x")).map(drop).unwrap_err().cause.contains(&format!("`{old}`")));
}
