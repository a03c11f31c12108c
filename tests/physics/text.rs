//! The scene text: what it means, what it refuses, and writing it back.

use thalweg::physics::{
    Vec2,
    text::{Document, Value},
};

use super::*;

pub const FOREIGN: &str = r#"
// Not ours, but kept.
entity "Old \"Bob\"" {
  sprite { texture "C:\art\bob.png" frames ["a", "b # c",] tint (1, 0.5, 0.25, 1) flip false }
  script { source "one
two" weight -1.5e-9 big 1e300 none [] empty () }
  script { }
}
"#;

#[test]
fn writing_and_reading_back_gives_the_same_scene() {
    for text in [LAGOON, FOREIGN] {
        let document: Document = text.parse().unwrap();
        assert_eq!(document.to_string().parse(), Ok(document.clone()));
        assert_eq!(Scene::read(&document.to_string()), Scene::read(text));
    }
    let bob = &FOREIGN.parse::<Document>().unwrap().entities[0];
    assert_eq!(bob.name, "Old \"Bob\"");
    assert_eq!(bob.components[0].fields[0].value, Value::from(r"C:\art\bob.png"));
}

#[test]
fn layout_and_letter_case_do_not_matter() {
    let plain =
        "entity A { water_2d { size (60, 20, 0) waterfall true } body_2d { kind \"static\" } }";
    let odd =
        "ENTITY\tA{Water_2D # note\r{\r\nSize(60,20,)\u{a0}waterfall TRUE}body_2d{kind\"Static\"}}";
    let [(plain, _), (odd, warnings)] = [plain, odd].map(|text| Scene::read(text).unwrap());
    assert_eq!((odd.waters, odd.bodies, warnings), (plain.waters, plain.bodies, vec![]));
}

#[test]
fn water_ignores_rotation_and_scale_and_takes_the_hull_of_its_shape() {
    let text = r#"entity W { transform { position (10, 20) rotation 30 scale (2, 2) }
        water_2d { shape ["0,-1", "5, 0", "0,-8", "-5,0", "1,0"] } }"#;
    let corners = [Vec2::new(5.0, 20.0), Vec2::new(10.0, 12.0), Vec2::new(15.0, 20.0)];
    assert_eq!(Scene::read(text).unwrap().0.waters[0].outline.corners(), corners);
}

#[test]
fn errors_give_line_column_and_cause() {
    let in_water = [
        ("density 0,4", 10, "decimals take a point"),
        ("density = 1", 9, "expected a number"),
        ("density nan", 9, "expected a number"),
        ("density 1e999", 9, "expected a number"),
        ("density \"1\"", 9, "`density` needs a number"),
        ("drag 1 drag 2", 8, "given twice"),
        ("size (1, 2, 3, 4)", 6, "(x, y) or (x, y, z)"),
        ("size (0, 5)", 6, "above 0"),
        ("size (1e7, 5)", 6, "within ±1000000"),
        ("size (1 2)", 9, "`,` or `)`"),
        ("size ((1, 2))", 7, "expected a number"),
        ("inner { a 1 }", 7, "do not nest"),
        ("shape [\"0,0\", \"5,5\", \"9,9\"]", 7, "enclose an area"),
        ("shape [\"0,0\", \"9,0\", \"5,9\"]", 7, "level top edge"),
        ("shape [\"0,0\", \"9;0\"]", 7, "not \"9;0\""),
        ("é 1 name \"open", 10, "no closing"),
    ];
    for (fields, column, cause) in in_water {
        let problem =
            Scene::read(&format!("entity A {{\r\nwater_2d {{\n{fields} }} }}")).unwrap_err();
        assert_eq!((problem.line, problem.column), (3, column), "{problem}");
        assert!(problem.cause.contains(cause), "{problem}");
    }
    let whole = [
        ("entity A { }\nentity A { }", "line 2, column 1: a second entity"),
        ("entity A { transform { }\nentity B { }", "line 2, column 1: expected the `}`"),
        (
            "entity A { transform {",
            "line 1, column 23: expected a field's name or `}`, but the text ends",
        ),
        ("entity A { body_2d { kind \"soft\" } }", "one of \"dynamic\", \"static\""),
        ("# nothing", "the scene is empty"),
        ("entity A { player_2d { } }", "needs a dynamic `body_2d`"),
    ];
    for (text, message) in whole {
        let problem = Scene::read(text).unwrap_err().to_string();
        assert!(problem.contains(message), "{problem}");
    }
}

#[test]
fn whatever_has_no_effect_is_named() {
    const TOP: &str = r#"scene_2d { view "top" }"#;
    let cases = [
        ("water { size (9, 9) }".to_owned(), "`water` is not simulated: did you mean `water_2d`?"),
        ("watr { }".into(), "did you mean `water_2d`?"),
        ("Body { }".into(), "did you mean `body_2d`?"),
        (r#"water_2d { size (9, 9) shape ["0,0", "9,0", "5,-9"] }"#.into(), "`size` has no effect"),
        ("water_2d { color (0, 0, 1, 0.5) }".into(), "the fourth number of `color`"),
        ("water_2d { waterfall true tension 5 }".into(), "`tension` has no effect in a waterfall"),
        (
            "water_2d { } transform { rotation 30 }".into(),
            "`rotation` has no effect on a `water_2d`",
        ),
        ("goal_2d { } transform { scale (2, 2) }".into(), "`scale` has no effect on a `goal_2d`"),
        (r#"body_2d { kind "static" velocity (1, 0) }"#.into(), "`velocity` has no effect"),
        (r#"scene_2d { view "top" gravity 5 }"#.into(), "`gravity` has no effect"),
        (format!("{TOP} water_2d {{ idle 4 }}"), "`idle` has no effect"),
        (format!("{TOP} body_2d {{ }} player_2d {{ jump 4 }}"), "`jump` has no effect"),
        ("camera_2d { } } entity B { camera_2d { }".into(), "only the first `camera_2d`"),
        (r#"editor { locked "yes" }"#.into(), "`locked` has no effect"),
    ];
    for (components, expected) in cases {
        let (_, warnings) = Scene::read(&format!("entity A {{ {components} }}")).unwrap();
        assert!(matches!(&warnings[..], [one] if one.cause.contains(expected)), "{warnings:?}");
    }
    let (scene, warnings) = Scene::read(FOREIGN).unwrap();
    assert_eq!((scene.ignored_components.join(" "), warnings), ("script sprite".into(), vec![]));
}

#[test]
fn values_out_of_range_are_clamped_and_slips_are_pointed_out() {
    let text = "entity A {\nwater_2d { columns 999 tension 0\ndesnity 2 }\nbody2d { } sprite { } }";
    let (scene, warnings) = Scene::read(text).unwrap();
    assert_eq!((scene.waters[0].columns, scene.waters[0].tension), (256, 1.0));
    let expected = [
        "line 2, column 20: `columns` takes 8 to 256, so 999 is clamped to 256",
        "line 2, column 32: `tension` takes 1 to 400, so 0 is clamped to 1",
        "line 3, column 1: `desnity` has no effect in this `water_2d`: did you mean `density`?",
        "line 4, column 1: `body2d` is not simulated: did you mean `body_2d`?",
    ];
    assert_eq!(warnings.iter().map(ToString::to_string).collect::<Vec<_>>(), expected);
}

#[test]
fn deep_nesting_and_crowds_are_refused() {
    for opener in ["(", "[", "{", "a { "] {
        let problem =
            Scene::read(&format!("entity A {{ b {{ c {}", opener.repeat(1 << 20))).unwrap_err();
        assert!(problem.column < 22, "{problem}");
    }
    let crowd = |component: &str, count| -> String {
        (0..count).map(|i| format!("entity E{i} {{ {component} }}\n")).collect()
    };
    assert_eq!(Scene::read(&crowd("water_2d { }", 2000)).unwrap_err().line, 1025);
    assert_eq!(Scene::read(&crowd("body_2d { }", 2000)).unwrap_err().line, 1025);
    assert_eq!(Scene::read(&crowd("look_2d { }", 9000)).unwrap_err().line, 8193);
    assert_eq!(Scene::read(&crowd("transform { slip 1 }", 9000)).unwrap().1.len(), 21);
}
