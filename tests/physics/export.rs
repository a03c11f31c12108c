//! Scenes for other programs.

use serde_json::{Value, json};

use super::{common::Sandbox, *};

/// No field of the water has its default.
const WATER: &str = "columns 12 tension 50 damping 7 spread 99 idle 0.25 density 1.5 drag 4 flow (20, -5)
    waterfall false color (1, 0, 0.2) depth_color (0, 0.4, 0) opacity 0.3 distortion 1 foam 6 layer 33";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    let scene = entity(
        "Pond",
        (100.0, -50.0),
        &format!("water_2d {{ size (400, 100) {WATER} }} reach {{ id 7 }}"),
    ) + &entity(
        "\"<Ramp>\"",
        (0.0, 0.0),
        r#"body_2d { kind "static" shape ["0,0", "60,0", "0,30"] }"#,
    ) + &entity("Hero", (200.0, 60.0), "body_2d { } player_2d { jump 300 }")
        + &entity("Off", (0.0, 90.0), "light_2d { enabled false }")
        + &entity("Lamp", (10.0, 90.0), "light_2d { radius 50 }")
        + &entity("Music", (5.0, 6.0), r#"audio { file "a.ogg" }"#);
    sandbox.write("a.scene", scene);
    sandbox
}

fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    list.as_array()
        .unwrap()
        .iter()
        .find(|it| it["name"] == name)
        .unwrap_or_else(|| panic!("no {name}"))
}

#[test]
fn json_has_every_field_and_the_other_programs_components() {
    let sandbox = sandbox();
    sandbox.run("export a.scene --to json -o out");
    let file: Value = sandbox.read("out/scene.json").parse().unwrap();
    let pond = json!({"name": "Pond", "columns": 12, "tension": 50.0, "damping": 7.0, "spread": 99.0,
        "idle": 0.25, "density": 1.5, "drag": 4.0, "flow": [20.0, -5.0], "waterfall": false,
        "color": [1.0, 0.0, 0.2], "depth_color": [0.0, 0.4, 0.0], "opacity": 0.3, "distortion": 1.0,
        "foam": 6.0, "layer": 33, "centre": [100.0, -50.0], "size": [400.0, 100.0],
        "outline": [[-100.0, -100.0], [300.0, -100.0], [300.0, 0.0], [-100.0, 0.0]],
        "components": {"reach": {"id": 7.0}}});
    assert_eq!(file["waters"], json!([pond]));
    assert_eq!((&file["view"], &file["gravity"]), (&json!("side"), &json!(980.0)));
    let hero = named(&file["bodies"], "Hero");
    assert!(hero["player"] == true && hero["jump"] == 300.0 && hero["swim_speed"] == 160.0);
    assert_eq!(named(&file["lights"], "Lamp")["position"], json!([10.0, 90.0]));
    let music = json!({"name": "Music", "position": [5.0, 6.0], "components": {"audio": {"file": "a.ogg"}}});
    assert_eq!(file["others"], json!([music]));
}

#[test]
fn tiled_has_every_field_with_y_down_and_pictures_that_lie_under_the_objects() {
    let sandbox = sandbox();
    sandbox.run("export a.scene --to tiled -o out");
    let map: Value = sandbox.read("out/map.tmj").parse().unwrap();
    let value = |object: &Value, name: &str| named(&object["properties"], name)["value"].clone();
    let [x, y] = ["origin_x", "origin_y"].map(|name| value(&map, name).as_f64().unwrap());
    let object = |layer, name| named(&named(&map["layers"], layer)["objects"], name);

    let pond = object("waters", "Pond");
    assert_eq!(
        ["x", "y", "width", "height"].map(|it| pond[it].as_f64().unwrap()),
        [x - 100.0, y, 400.0, 100.0]
    );
    let expected = json!({"columns": 12, "tension": 50.0, "damping": 7.0, "spread": 99.0, "idle": 0.25,
        "density": 1.5, "drag": 4.0, "flow_x": 20.0, "flow_y": 5.0, "waterfall": false,
        "color": "#ffff0033", "depth_color": "#ff006600", "opacity": 0.3, "distortion": 1.0, "foam": 6.0,
        "layer": 33, "reach.id": 7.0});
    expected.as_object().unwrap().iter().for_each(|(name, it)| assert_eq!(value(pond, name), *it));
    let ramp = object("bodies", "<Ramp>");
    assert_eq!(ramp["y"], y - 30.0);
    assert_eq!(
        ramp["polygon"],
        json!([{"x": 0.0, "y": 30.0}, {"x": 60.0, "y": 30.0}, {"x": 0.0, "y": 0.0}])
    );

    let [scenery, preview] = ["scenery", "preview"]
        .map(|it| image::open(sandbox.path(&format!("out/{it}.png"))).unwrap().into_rgb8());
    assert_eq!(
        json!([preview.width() / 32, preview.height() / 32]),
        json!([map["width"], map["height"]])
    );
    let differs = |at_x: f64, at_y: f64| {
        let (column, row) = ((x + at_x) as u32, (y - at_y) as u32);
        scenery.get_pixel(column, row) != preview.get_pixel(column, row)
    };
    assert!(
        differs(-97.0, -97.0)
            && differs(200.0, 60.0)
            && !differs(-103.0, -97.0)
            && !differs(10.0, 10.0)
    );
}

#[test]
fn a_bad_export_is_refused_and_a_users_file_is_kept() {
    let sandbox = sandbox();
    sandbox.write("bad.scene", "entity A {\n  water_2d { drag fast }\n}");
    sandbox.write("mine/scene.json", "mine");
    let refusals = [
        ("bad.scene --to json -o out", "bad.scene: line 2, column 19"),
        ("gone.scene --to tiled -o out", "gone.scene"),
        ("mine --to json -o out", "takes a scene file"),
        ("a.scene --to unity -o out", "--to tiled or --to json"),
        ("a.scene --to tiled --size 9 -o out", "--size is not for a scene"),
        ("a.scene --to json -o mine", "scene.json"),
    ];
    for (arguments, message) in refusals {
        let error = sandbox.refusal(&format!("export {arguments}"));
        assert!(error.contains(message), "{arguments}: {error}");
    }
    assert!(sandbox.read("mine/scene.json") == "mine" && !sandbox.path("out").exists());
}
