//! Edits, undo, redo and locks.

use thalweg::physics::{
    Vec2,
    edit::{Edit, EditError, Editor, History, Target},
    scene::View,
};

use super::{
    common::Sandbox,
    places::{Place, brook},
    start,
    text::FOREIGN,
};

const POND: &str = "# Mine\r\nentity Pond {\r\n  transform { position (1, 2, 7) }\r\n  water_2d {\r\n    drag   3 # slow\r\n  }\r\n}";

fn editor(text: &str) -> Editor {
    Editor::new(text.to_owned(), History::default())
}

fn set(entity: &str, component: &str, field: &str, value: &str) -> Edit {
    let [entity, component, field] = [entity, component, field].map(str::to_owned);
    Edit::Set { entity, component, field, value: value.parse().unwrap() }
}

fn water(target: Target, fields: &str) -> Edit {
    Edit::Water { target, position: Some(Vec2::new(40.0, -0.5)), fields: fields.to_owned() }
}

fn tune(joined_to: Option<&str>, fields: &str) -> Edit {
    Edit::Tune { joined_to: joined_to.map(str::to_owned), fields: fields.into(), flow_scale: None }
}

#[test]
fn edits_change_only_the_bytes_that_they_must() {
    let mut editor = editor(POND);
    editor.apply(&water(Target::Existing("Pond".into()), "drag 5 idle 0")).unwrap();
    editor.apply(&set("Pond", "transform", "rotation", "90")).unwrap();
    editor.apply(&set("Pond", "sprite", "name", "\"é\"")).unwrap();
    editor.apply(&water(Target::New("Deep End".into()), "size (9,9)")).unwrap();
    let expected = "# Mine\nentity Pond {\n  transform { position (40, -0.5, 7) rotation 90 }
  water_2d {\n    drag   5 # slow\n    idle 0\n  }\n  sprite { name \"é\" }\n}
entity \"Deep End\" {\n  transform { position (40, -0.5, 0) }\n  water_2d { size (9, 9) }\n}\n";
    assert_eq!(editor.text(), expected.replace('\n', "\r\n"));
}

#[test]
fn undo_and_redo_retrace_every_step_exactly() {
    let mut editor = editor(&format!("{FOREIGN}{POND}"));
    let mut texts = vec![editor.text().to_owned()];
    let edits = [
        set("Old \"Bob\"", "sprite", "flip", "\"é\""),
        set("Old \"Bob\"", "sprite", "flip", "\"è\""),
        water(Target::New("Moat".into()), ""),
        Edit::Lock { entity: "Moat".into(), locked: true },
    ];
    for edit in &edits {
        editor.apply(edit).unwrap();
        texts.push(editor.text().to_owned());
    }
    for text in texts.iter().rev().skip(1) {
        editor.undo().unwrap();
        assert_eq!(editor.text(), text);
    }
    assert_eq!(editor.undo(), Err(EditError::NothingToUndo));
    for text in &texts[1..3] {
        editor.redo().unwrap();
        assert_eq!(editor.text(), text);
    }
    editor.apply(&set("Pond", "water_2d", "drag", "9")).unwrap();
    assert_eq!(editor.redo(), Err(EditError::NothingToRedo));
}

#[test]
fn a_refused_edit_changes_nothing() {
    let mut editor = editor(&format!(
        "{POND} entity Safe {{ editor {{ locked true }} water_2d {{ }} }} entity Dry {{ }}"
    ));
    let before = editor.text().to_owned();
    let refusals = [
        (set("Safe", "water_2d", "drag", "1"), "`Safe` is locked"),
        (set("Safe", "editor", "locked", "false"), "`Safe` is locked"),
        (water(Target::Existing("Safe".into()), ""), "`Safe` is locked"),
        (water(Target::Existing("Dry".into()), ""), "not a water region"),
        (water(Target::New("Pond".into()), ""), "already called"),
        (
            water(Target::New("B".into()), "} } entity C { x {"),
            "in the fields, at line 1, column 1",
        ),
        (water(Target::Existing("Pond".into()), "drag 1 size (0, 0)"), "would break"),
        (tune(Some("Pond"), "drag 1"), "`Safe` is locked"),
        (tune(None, "Size (1, 1)"), "one by one"),
        (tune(Some("Dry"), "drag 1"), "not a water region"),
        (set("pond", "water_2d", "drag", "1"), "did you mean `Pond`?"),
        (set("Pond", "water_2d", "a 1 b", "1"), "cannot be the name"),
    ];
    for (edit, message) in refusals {
        let error = editor.apply(&edit).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
        assert_eq!((editor.text(), editor.history()), (&*before, &History::default()));
    }
}

#[test]
fn the_command_keeps_its_history_between_runs_and_spares_changes_made_elsewhere() {
    let sandbox = Sandbox::new();
    sandbox.write("a.scene", POND);
    sandbox.run("edit a.scene set Pond water_2d.flow -4,0");
    sandbox.run("edit a.scene set Pond body_2d.kind static");
    sandbox.run("edit a.scene lock Pond");
    assert!(sandbox.refusal("edit a.scene water --entity Pond --position -1,2").contains("locked"));
    let edited = sandbox.read("a.scene");
    assert!(edited.contains("flow (-4, 0)") && edited.contains("body_2d { kind \"static\" }"));
    (0..3).for_each(|_| drop(sandbox.run("edit a.scene undo")));
    assert_eq!(sandbox.read("a.scene"), POND);
    (0..3).for_each(|_| drop(sandbox.run("edit a.scene redo")));
    assert_eq!(sandbox.read("a.scene"), edited);

    sandbox.write("a.scene", edited.replace("Mine", "Ours"));
    assert!(sandbox.refusal("edit a.scene undo").contains("changed elsewhere"));
    sandbox.run("edit a.scene unlock Pond");
    sandbox.run("edit a.scene undo");
    assert!(sandbox.refusal("edit a.scene undo").contains("nothing to undo"));
    assert_eq!(sandbox.read("a.scene"), edited.replace("Mine", "Ours"));
}

#[cfg(unix)]
#[test]
fn a_link_shares_its_scenes_history() {
    let sandbox = Sandbox::new();
    sandbox.write("a.scene", POND);
    std::os::unix::fs::symlink("a.scene", sandbox.path("link.scene")).unwrap();
    sandbox.run("edit link.scene set Pond water_2d.flow (-4,0)");
    sandbox.run("edit a.scene undo");
    assert_eq!(sandbox.read("a.scene"), POND);
}

#[test]
fn one_edit_tunes_a_whole_river_and_one_undo_takes_it_back() {
    let sandbox = Sandbox::new();
    for view in [View::Side, View::Top] {
        let river = brook("plains", &[Place::Open, Place::Sink, Place::Open, Place::Open], view);
        let before =
            river + "entity Well { transform { position (0, 9000) } water_2d { flow (9, 0) } }";
        sandbox.write("a.scene", &before);
        let mut command = sandbox.command("edit a.scene water --joined Stretch1 --flow-scale 1.5");
        command.args(["--fields", "drag 8 density 2"]).assert().success();
        let [old, new] =
            [&before, &sandbox.read("a.scene")].map(|it| start(it).scene().waters.clone());
        assert!(new.len() > 4 && new.iter().any(|water| water.waterfall));
        for (old, new) in old.iter().zip(&new) {
            let (drag, density, scale) = match (&*old.name, old.waterfall) {
                ("Well", _) => (3.0, 1.0, 1.0),
                (_, true) => (8.0, 1.0, 1.0),
                (_, false) => (8.0, 2.0, 1.5),
            };
            assert_eq!((new.drag, new.density, &new.outline), (drag, density, &old.outline));
            assert!(new.flow.distance(scale * old.flow) < 0.01);
        }
        sandbox.run("edit a.scene undo");
        assert_eq!(sandbox.read("a.scene"), before);
        sandbox.run("edit a.scene water --all --flow-scale 0");
        assert!(
            start(&sandbox.read("a.scene"))
                .scene()
                .waters
                .iter()
                .all(|it| it.waterfall || it.flow == Vec2::ZERO)
        );
    }
}
