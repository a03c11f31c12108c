//! The grid of hexes, and its table.

use std::collections::BTreeMap;

use roxmltree::Document;
use thalweg::{
    formats::hex_table,
    grid::Point,
    render::world::{HexRecord, HexSide, Map, Options, PictureSize, View},
    world::{Road, RoadClass, Site, Town, TownSize, World},
};

use crate::{
    CONTINENT, bare,
    common::Sandbox,
    imported,
    svg::{svg_of, within, words},
};

fn table(world: &World, options: &Options) -> BTreeMap<String, HexRecord> {
    let map = Map::new(world, options).unwrap();
    map.hexes().iter().map(|hex| (hex.number.clone(), hex.clone())).collect()
}

fn hexes(km: f64, side: u32) -> Options {
    let mut options = Options { hex_km: Some(km), ..bare(View::Map, side) };
    options.map.labels = Some(true);
    options
}

/// Hexes of 10 km have their centres at x = 4.33 + 8.66 n km, and the third column's at 21.65.
#[test]
fn a_valley_and_a_road_cross_the_sides_that_geometry_says() {
    let mut world = imported("120x100", [500.0; 2], |x, y| match y {
        80.0.. => -50.0,
        _ => 200.0 - y + 2.0 * (x - 43.5).abs() + 150.0 * (x - 100.0).max(0.0),
    });
    let centre = |column: f32, row: f32| Point::new(8.66 + 17.32 * column, 10.0 + 20.0 * row);
    let (name, line) = ("Way".into(), vec![centre(0.0, 1.0), centre(2.0, 2.0)]);
    world.people.roads = vec![Road { name, class: RoadClass::Track, line, crossings: Vec::new() }];
    let (name, at) = ("=Al,\"der".into(), centre(2.0, 2.0));
    world.people.towns = vec![Town { name, at, size: TownSize::Village, site: Site::Placed }];
    let table = table(&world, &hexes(10.0, 600));

    use HexSide::*;
    assert_eq!(table.len(), 4 * 5 + 3 * 4);
    assert_eq!(table["0303"].cell, (43, 50));
    assert!([North, South].iter().all(|side| table["0303"].river_sides.contains(side)));
    let with_road = table.values().filter(|hex| hex.roads == ["Way"]);
    assert_eq!(
        Vec::from_iter(with_road.map(|hex| (hex.number.as_str(), &hex.road_sides[..]))),
        [("0102", &[SouthEast][..]), ("0202", &[SouthEast, NorthWest]), ("0303", &[NorthWest])]
    );
    assert_eq!(["0305", "0702"].map(|hex| table[hex].terrain), ["sea", "mountains"]);
    assert_eq!(table["0302"].terrain, table["0302"].biome.unwrap().name());
    assert!((table["0204"].land_share - 0.5).abs() < 0.06);

    let mut csv = Vec::new();
    hex_table::write(&mut csv, std::slice::from_ref(&table["0303"])).unwrap();
    assert!(String::from_utf8(csv).unwrap().ends_with(",NW,Way,\"'=Al,\"\"der (village)\"\r\n"));
}

#[test]
fn a_river_that_leaves_a_hex_enters_its_neighbour() {
    let table = table(&CONTINENT, &hexes(20.0, 900));
    let mut crossings = 0;
    for hex in table.values() {
        let [column, row] = hex.column_and_row;
        let (up, down) = if column % 2 == 0 { (row, row + 1) } else { (row - 1, row) };
        let beyond = [(0, row - 1), (1, up), (1, down), (0, row + 1), (-1, down), (-1, up)];
        for &side in &hex.river_sides {
            let (step, row) = beyond[side as usize];
            let Some(other) = table.get(&format!("{:02}{row:02}", column + step)) else { continue };
            assert!(other.river_sides.contains(&HexSide::ALL[(side as usize + 3) % 6]));
            crossings += 1;
        }
    }
    assert!(crossings > 30);
}

#[test]
fn a_crop_has_the_same_hexes_under_the_same_numbers() {
    let whole = table(&CONTINENT, &hexes(20.0, 800));
    let mut options = Options { crop: Some("53,31,90x70".parse().unwrap()), ..hexes(20.0, 1) };
    (options.size, options.map.labels, options.map.towns) =
        (PictureSize::LongerSide(500), Some(false), false);
    let (crop, text) = (table(&CONTINENT, &options), svg_of(&CONTINENT, &options));
    assert!(crop.len() > 50);
    for (number, hex) in &crop {
        let (own, other) = (hex.cell, whole[number].cell);
        assert!(own.0.abs_diff(other.0) <= 1 && own.1.abs_diff(other.1) <= 1, "{number}");
    }
    let document = Document::parse(&text).unwrap();
    let printed = Vec::from_iter(within(&document, "hex-numbers", "text").into_iter().map(words));
    assert!(
        printed.iter().all(|&number| crop.contains_key(number))
            && printed.len() > crop.len() * 9 / 10
    );
}

#[test]
fn the_table_is_replaced_only_if_it_is_unchanged() {
    let sandbox = Sandbox::new();
    sandbox.run("generate --size 48 -o world");
    let render = |km: u32| sandbox.run(&format!("render world --size 300 --hex {km} -o hexes.png"));
    render(50);
    render(60);
    assert!(sandbox.read("hexes.csv").starts_with("hex,column,row,"));
    sandbox.write("hexes.csv", "my notes");
    render(50);
    let names = std::fs::read_dir(sandbox.path("")).unwrap().map(|it| it.unwrap().file_name());
    let kept = Vec::from_iter(names.filter(|name| name.to_string_lossy().contains("edited")));
    assert!(kept.len() == 1 && sandbox.read(kept[0].to_str().unwrap()) == "my notes");

    assert!(sandbox.refusal("render world --size 300 --hex 1 -o a.png").contains("give 34 to"));
    assert!(sandbox.refusal("render world --hex 0 -o a.png").contains("above 0"));
    assert!(!sandbox.path("a.png").exists() && !sandbox.path("a.csv").exists());
}
