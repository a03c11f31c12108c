//! An area's Tiled export, read back by the format's rules.

use serde_json::Value;
use thalweg::area::{Area, At, Heading, Keyword, Kind, Way};

use crate::sketch::{hostile_vale, sandbox_with};

fn property<'a>(holder: &'a Value, name: &str) -> &'a Value {
    let mut all = holder["properties"].as_array().into_iter().flatten();
    all.find(|it| it["name"] == name).map_or(&Value::Null, |it| &it["value"])
}

pub fn assert_reads_back(area: &Area) {
    let sandbox = sandbox_with(area);
    sandbox.run("export area --to tiled -o out");
    let map: Value = serde_json::from_str(&sandbox.read("out/map.tmj")).unwrap();
    let number = |value: &Value| value.as_i64().unwrap() as i32;
    let layers = map["layers"].as_array().unwrap();
    let layer = |name: &str| layers.iter().find(|layer| layer["name"] == name).unwrap();
    let objects = |name| layer(name)["objects"].as_array().unwrap();
    let (west, north) = (number(property(&map, "west")), number(property(&map, "north")));
    let place = |it: &Value| {
        let [column, row] = ["x", "y"].map(|axis| number(&it[axis]) / number(&map["tilewidth"]));
        At::new(west + column, north - row, number(property(it, "z")))
    };
    let tileset = &map["tilesets"][0];
    let tile = |name: &str, at: At| {
        let name = if at.z == 0 { name.into() } else { format!("{name} z={}", at.z) };
        let index = (north - at.y) * number(&map["width"]) + at.x - west;
        let id = number(&layer(&name)["data"][index as usize]) - 1;
        assert!(id < number(&tileset["tilecount"]));
        tileset["tiles"]
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it["id"] == id)
            .unwrap_or(&Value::Null)
    };
    assert_eq!(objects("locations").len(), area.locations().len());
    for (object, location) in objects("locations").iter().zip(area.locations()) {
        let at = location.at;
        assert_eq!((place(object), object["name"].as_str()), (at, Some(&*location.name)));
        assert_eq!(*property(object, "description"), *location.description);
        for &heading in Heading::ALL {
            let way = property(object, &format!("exit_{heading}")).as_str();
            assert_eq!(way, location.exits.get(heading).map(Way::word));
        }
        assert!(property(tile("ground", at), "biome").is_string());
        if let Some(water) = location.kind.water() {
            let level = water.current.filter(|it| Heading::COMPASS.contains(it));
            assert_eq!(
                *property(tile("current", at), "current"),
                level.map_or("none", Heading::word)
            );
            assert_eq!(*property(tile("current", at), "strength"), water.strength);
        }
        if let Kind::Bridge { reachable, .. } = location.kind {
            assert_eq!(*property(tile("crossings", at), "reachable"), reachable);
        }
    }
    let placed = |name| Vec::from_iter(objects(name).iter().map(place));
    assert_eq!(placed("items"), Vec::from_iter(area.items.iter().map(|it| it.at)));
    assert_eq!(placed("creatures"), Vec::from_iter(area.npcs.iter().map(|it| it.at)));
    assert_eq!(placed("start"), [area.start]);
    let ids = layers
        .iter()
        .filter_map(|it| it["objects"].as_array())
        .flatten()
        .map(|it| number(&it["id"]));
    assert!(ids.eq(1..number(&map["nextobjectid"])));
    let sheet = image::open(sandbox.path("out/tiles.png")).unwrap();
    assert_eq!(sheet.height() as i32, number(&tileset["imageheight"]));
}

#[test]
fn every_location_is_a_tile_and_an_object() {
    assert_reads_back(&hostile_vale());
}
