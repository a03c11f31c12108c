use std::collections::BTreeMap;

use serde_json::Value;

use crate::{common::Sandbox, worlds::*};

pub type Properties = BTreeMap<String, Value>;

/// The map's width, and for each tile the properties from all its layers.
pub fn export(sandbox: &Sandbox, options: &str) -> (usize, Vec<Properties>) {
    sandbox.run(&format!("export w --to tiled -o out --force {options}"));
    let map = json(sandbox, "out/map.tmj");
    let tileset = &map["tilesets"][0];
    let image = image::open(sandbox.path("out").join(tileset["image"].as_str().unwrap())).unwrap();
    assert_eq!(tileset["tilecount"], image.width() * image.height() / 256);
    let width = number(&map["width"]) as usize;
    let mut tiles = vec![Properties::new(); width * number(&map["height"]) as usize];
    for layer in list(&map["layers"]).iter().filter(|layer| layer["type"] == "tilelayer") {
        assert!(layer["visible"] == true && layer["opacity"] == 1);
        assert_eq!(list(&layer["data"]).len(), tiles.len());
        for (tile, gid) in tiles.iter_mut().zip(list(&layer["data"]).iter().map(number)) {
            assert!(gid <= number(&tileset["tilecount"]));
            let described =
                list(&tileset["tiles"]).iter().filter(|t| number(&t["id"]) == gid - 1.0);
            let properties = described.flat_map(|described| list(&described["properties"]));
            tile.extend(
                properties.map(|p| (p["name"].as_str().unwrap().to_owned(), p["value"].clone())),
            );
        }
    }
    (width, tiles)
}

#[test]
fn the_valleys_river_flows_east_into_the_sea() {
    let (width, tiles) = export(&valley(), "");
    assert_eq!((width, tiles.len()), (65, 65 * 33));
    let (river, sea) = (&tiles[16 * width + 40], &tiles[16 * width + 63]);
    assert!(river["water"] == "river" && river["current"] == "east" && river["strength"] != 0);
    assert!(sea["water"] == "sea" && sea["strength"] == 0 && sea["depth"] == 2);
    assert!(!tiles[0].contains_key("water"));
}

#[test]
fn a_lake_that_is_fed_shows_its_outlet() {
    let dip = |x: f64, y: f64| (8.0 - (x - 20.0).hypot(y - 16.0)).max(0.0) * 4.0;
    let options = "--set carve.method=none --set climate.evaporation_mm=2000";
    let sandbox =
        world_of([65, 33], options, |x, y| 60.0 - x * 0.5 + (y - 16.0).abs() * 2.0 - dip(x, y));
    let (width, tiles) = export(&sandbox, "");
    assert_eq!(tiles[16 * width + 20]["water"], "lake");
    assert!((20..65).all(|x| tiles[16 * width + x].contains_key("water")));
}

#[test]
fn every_current_ends_in_still_water_or_a_pan_or_off_the_map() {
    let sandbox = Sandbox::new();
    for seed in 0..3 {
        sandbox.run(&format!("generate --seed {seed} --size 128x96 -o w"));
        for side in [23, 60, 150] {
            let (width, tiles) = export(&sandbox, &format!("--size {side}"));
            let step = |at: usize| match tiles[at].get("current")?.as_str()? {
                "east" => Some(at + 1).filter(|next| next % width != 0),
                "west" => (!at.is_multiple_of(width)).then(|| at - 1),
                "south" => Some(at + width).filter(|&next| next < tiles.len()),
                "north" => at.checked_sub(width),
                _ => None,
            };
            let flowing: Vec<_> = (0..tiles.len()).filter(|&at| step(at).is_some()).collect();
            assert!(flowing.len() > 5);
            for start in flowing {
                let way: Vec<_> =
                    std::iter::successors(Some(start), |&at| step(at)).take(9999).collect();
                let end = &tiles[way[way.len() - 1]];
                assert!(way.len() < 9999, "a loop at seed {seed}, size {side}");
                let has_ended = match end.get("water") {
                    Some(water) => water != "river" || end["current"] != "none",
                    None => end["biome"] == "salt flat",
                };
                assert!(has_ended, "{seed}, {side}, {way:?}");
            }
        }
    }
}
