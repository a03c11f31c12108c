//! Towns and roads reach each format, and `diff`.

use serde_json::Value;

use crate::{common::Sandbox, tiled, worlds::*};

/// A valley that runs east along row 16, with a town on either side, in column 20 of rows 4 and 28.
fn two_towns(south_x: f64) -> Sandbox {
    let at = |x: f64, y: f64| format!("[{},{}]", (x + 0.5) / 65.0, (y + 0.5) / 33.0);
    let (north, south) = (at(20.0, 4.0), at(south_x, 28.0));
    let towns = format!(
        "place.town=[{{at={north},name='North'}},{{at={south},name='South',size='village'}}]"
    );
    world_of([65, 33], &format!("--set rivers.stream_m3s=0.0002 --set {towns}"), height_m)
}

fn height_m(x: f64, y: f64) -> f64 {
    40.0 - x * 0.1 + (y - 16.0).abs() * 0.5
}

#[test]
fn towns_and_roads_lie_on_the_engines_terrain() {
    let sandbox = two_towns(20.0);
    sandbox.run("export w --to godot -o godot");
    let found = json(&sandbox, "godot/towns.json");
    let position = |it: &Value| ["x", "y", "z"].map(|axis| number(&it[axis]));
    let (towns, road) = (list(&found["towns"]), &found["roads"][0]);
    assert!(towns[0]["name"] == "North" && towns[1]["size"] == "village");
    assert_eq!(
        position(&towns[0]["position"]).map(f64::round),
        [20.0 * CELL_M, 44.0, 4.0 * CELL_M]
    );
    assert!(list(&road["points"]).len() > 20 && list(&road["crossings"]).len() == 1);
    for [x, y, z] in list(&road["points"]).iter().map(position) {
        assert!((y - height_m(x / CELL_M, z / CELL_M)).abs() < 0.5);
    }

    sandbox.run("export w --to gltf -o out");
    let file = std::fs::read(sandbox.path("out/world.glb")).unwrap();
    let document = serde_json::Deserializer::from_slice(&file[20..]).into_iter::<Value>().next();
    let document = document.unwrap().unwrap();
    let north = list(&document["nodes"]).iter().find(|node| node["name"] == "North").unwrap();
    let at = Vec::from_iter(list(&north["translation"]).iter().map(|it| number(it).round()));
    assert_eq!(at, [20.0 * CELL_M, 44.0, 4.0 * CELL_M]);
}

#[test]
fn road_tiles_lead_from_town_to_town_by_their_sides() {
    let (width, tiles) = tiled::export(&two_towns(30.0), "");
    let (north, south) = (4 * width + 20, 28 * width + 30);
    assert!(tiles[north]["town"] == "town" && tiles[south]["town"] == "village");
    let mut way = vec![north];
    while way[way.len() - 1] != south {
        let at = way[way.len() - 1];
        let mut sides = [at + width, at + 1, at - 1, at - width].into_iter();
        way.push(sides.find(|it| tiles[*it].contains_key("road") && !way.contains(it)).unwrap());
    }
    assert_eq!(way.len(), tiles.iter().filter(|tile| tile.contains_key("road")).count());
}

#[test]
fn a_moved_town_and_its_road_are_differences() {
    let (sandbox, moved) = (two_towns(20.0), two_towns(30.0));
    let run = sandbox.command("diff --json w").arg(moved.path("w")).assert().code(1);
    let found: Value = serde_json::from_slice(&run.get_output().stdout).unwrap();
    assert_eq!([&found["towns"], &found["roads"]].map(list), [["South"], ["North-South Road"]]);
}
