//! The one rule for overwriting, in every command: only bytes that thalweg can prove it wrote are
//! replaced or removed.

use std::{collections::BTreeMap, fs, thread};

use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::{
    common::Sandbox,
    folder::{files, with_valley},
    released::format_1,
    valley,
};

const G: &str = "generate --size 32";
const SKETCH: &[u8] = include_bytes!("../../samples/sketch.png");
const POND: &str = include_str!("../../samples/scenes/pond.scene");

/// The messages of a run that must succeed.
fn messages(sandbox: &Sandbox, arguments: &str) -> String {
    let done = sandbox.command(arguments).assert().success();
    String::from_utf8(done.get_output().stderr.clone()).unwrap()
}

fn bytes(sandbox: &Sandbox, name: &str) -> Vec<u8> {
    fs::read(sandbox.path(name)).unwrap()
}

/// Every `NAME.edited-N` in the sandbox.
fn kept(sandbox: &Sandbox) -> BTreeMap<String, Vec<u8>> {
    files(&sandbox.path("")).into_iter().filter(|(name, _)| name.contains(".edited-")).collect()
}

/// Changes one byte in the middle of a file, and returns what it then holds.
fn edit(sandbox: &Sandbox, name: &str) -> Vec<u8> {
    let mut edited = bytes(sandbox, name);
    let middle = edited.len() / 2;
    edited[middle] ^= 1;
    sandbox.write(name, &edited);
    edited
}

#[test]
fn a_world_is_format_2_and_its_manifest_has_the_sha256_of_every_file() {
    let sandbox = with_valley();
    let report: Value = sandbox.run("generate --heightmap valley.asc -o w --json").parse().unwrap();
    assert_eq!(report["format"], 2);
    let manifest = sandbox.read("w/.thalweg-world.sha256");
    let names = report["files"].as_array().unwrap();
    assert_eq!(manifest.lines().count(), names.len());
    for name in names.iter().map(|name| name.as_str().unwrap()) {
        let digest = Sha256::digest(bytes(&sandbox, &format!("w/{name}")));
        let hex: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
        assert!(manifest.contains(&format!("{hex}  {name}\n")), "{name}");
    }
}

#[test]
fn an_unchanged_world_is_replaced_without_fuss() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{G} -o w"));
    sandbox.run("render w --size 64 -o w/map.png");
    assert!(!messages(&sandbox, &format!("{G} --seed 2 -o w")).contains("kept"));
    sandbox.run(&format!("{G} --seed 2 -o fresh"));
    assert!(files(&sandbox.path("w")) == files(&sandbox.path("fresh")));
}

#[test]
fn each_edited_file_of_a_world_is_kept_beside_the_new_one() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{G} -o w"));
    let fresh = files(&sandbox.path("w"));
    let names = ["world.toml", "names.json", "map.png", "layers/ground.tif", "report.json"];
    let mut expected = BTreeMap::new();
    for number in [1, 2] {
        let copy = |name| format!("w/{name}.edited-{number}");
        expected.extend(names.map(|name| (copy(name), edit(&sandbox, &format!("w/{name}")))));
        let told = messages(&sandbox, &format!("{G} -o w"));
        assert!(names.iter().all(|name| told.contains(&copy(name))), "{told}");
    }
    sandbox.run(&format!("{G} -o w"));
    assert!(kept(&sandbox) == expected);
    assert!(fresh.iter().all(|(name, bytes)| files(&sandbox.path("w"))[name] == *bytes));
}

#[test]
fn the_config_that_a_run_reads_keeps_its_comments() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{G} -o w"));
    let mine = sandbox.read("w/world.toml").replace("seed = 1", "seed = 1 # with the bay");
    let mine = mine.replace("style = \"atlas\"", "style = 'parchment'").replace('\n', "\r\n");
    sandbox.write("w/world.toml", &mine);
    for _ in 0..2 {
        sandbox.run("generate w/world.toml -o w");
        assert_eq!((sandbox.read("w/world.toml"), kept(&sandbox).len()), (mine.clone(), 0));
    }

    // Now the folder needs other values, to stay true.
    let told = messages(&sandbox, "generate w/world.toml --seed 3 -o w");
    assert!(told.contains("w/world.toml.edited-1"), "{told}");
    assert_eq!(sandbox.read("w/world.toml.edited-1"), mine);
    assert!(sandbox.read("w/world.toml").contains("seed = 3 # with the bay"));
    sandbox.run("generate w/world.toml -o again");
    assert_eq!(sandbox.read("w/report.json"), sandbox.read("again/report.json"));

    sandbox.write("w/world.toml", "[world]\nsize = 24 # and the rest as usual");
    sandbox.run("generate w/world.toml -o w");
    assert!(sandbox.read("w/world.toml.edited-2").ends_with("as usual"));
    sandbox.run("check w");
}

#[test]
fn a_layer_that_a_run_reads_is_kept_although_thalweg_wrote_it() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{G} -o w"));
    let input = bytes(&sandbox, "w/layers/surface.tif");
    sandbox.run("generate --heightmap w/layers/surface.tif --set world.sea_level_m=300 -o w");
    assert!(kept(&sandbox) == [("w/layers/surface.tif.edited-1".into(), input)].into());
}

#[test]
fn the_copy_of_a_source_is_never_dropped() {
    let sandbox = Sandbox::new();
    sandbox.write("my.png", SKETCH);
    sandbox.run(&format!("{G} --sketch my.png -o s"));
    fs::remove_file(sandbox.path("my.png")).unwrap();
    for options in ["", "--preview --force", ""] {
        sandbox.run(&format!("{G} {options} -o s"));
        assert!(bytes(&sandbox, "s/source/my.png") == SKETCH);
    }
    image::load_from_memory(SKETCH).unwrap().fliph().save(sandbox.path("my.png")).unwrap();
    sandbox.run(&format!("{G} --sketch my.png -o s"));
    assert!(bytes(&sandbox, "s/source/my.png") == bytes(&sandbox, "my.png"));
    assert!(kept(&sandbox) == [("s/source/my.png.edited-1".into(), SKETCH.into())].into());
}

#[test]
fn an_earlier_worlds_sidecar_is_kept_but_does_not_pass_to_the_next() {
    let sandbox = with_valley();
    sandbox.write("feet/valley.asc", valley());
    sandbox.write("feet/valley.prj", r#"LOCAL_CS["site",UNIT["Foot",0.3048]]"#);
    sandbox.run("generate --heightmap feet/valley.asc -o world");
    sandbox.run(&format!("{G} -o world"));
    sandbox.run("generate --heightmap valley.asc -o world");
    sandbox.run("generate world/world.toml -o again");
    assert_eq!(sandbox.read("world/report.json"), sandbox.read("again/report.json"));
    assert_eq!(Vec::from_iter(kept(&sandbox).into_keys()), ["world/source/valley.prj.edited-1"]);
}

#[test]
fn the_record_of_an_earlier_export_does_not_pass_to_a_bare_height_file() {
    let sandbox = format_1();
    sandbox.run("export imported --to unity --size 33 -o unity");
    sandbox.run("generate --heightmap unity/height.raw -o w");
    assert!(sandbox.path("w/source/terrain.json").exists());
    fs::remove_file(sandbox.path("unity/terrain.json")).unwrap();
    sandbox.run("generate --heightmap unity/height.raw -o w");
    sandbox.run("generate w/world.toml -o again");
    assert_eq!(sandbox.read("w/report.json"), sandbox.read("again/report.json"));
}

#[test]
fn a_preview_replaces_a_whole_world_only_by_force_and_leaves_other_files() {
    let sandbox = with_valley();
    sandbox.run("generate --heightmap valley.asc -o world");
    sandbox.write("world/layers/notes.txt", "mine");
    edit(&sandbox, "world/names.json");
    assert!(sandbox.refusal("generate world/world.toml --preview -o world").contains("--force"));
    for input in ["world/world.toml", "--heightmap world/source/valley.asc"] {
        let message = sandbox.refusal(&format!("generate {input} --preview --force -o world"));
        assert!(message.contains("would remove it"), "{message}");
    }
    sandbox.run("generate --heightmap valley.asc --preview --force -o world");
    assert_eq!(
        Vec::from_iter(files(&sandbox.path("world")).into_keys()).join(" "),
        ".thalweg-world.sha256 layers/ layers/notes.txt map.png names.json.edited-1 report.json \
         source/ source/valley.asc"
    );
    assert!(sandbox.refusal("check world").contains("preview"));
    sandbox.run("generate --heightmap valley.asc -o world");
    sandbox.run("check world");
}

#[test]
fn a_file_of_no_earlier_world_stops_the_run_and_force_keeps_it() {
    for name in ["map.png", "world.toml", "report.json", "layers/ground.tif", "source/valley.asc"] {
        let sandbox = with_valley();
        sandbox.write(&format!("out/{name}"), "mine");
        let before = files(&sandbox.path(""));
        // The work itself would fail on this name, so the file must be found before it.
        let message = sandbox.refusal("generate --heightmap valley.asc --set rename.X=Y -o out");
        assert!(message.contains(name) && message.contains("--force"), "{message}");
        assert!(files(&sandbox.path("")) == before);
        sandbox.run("generate --heightmap valley.asc -o out --force");
        assert!(kept(&sandbox) == [(format!("out/{name}.edited-1"), b"mine".into())].into());
    }
}

#[test]
fn a_world_of_format_1_proves_nothing_so_all_that_differs_is_kept_once() {
    let sandbox = format_1();
    let before = files(&sandbox.path("imported"));
    let told = messages(&sandbox, &format!("{G} -o imported"));
    assert_eq!(told.matches(".edited-").count(), 1, "{told}");
    let after = files(&sandbox.path("imported"));
    for (name, bytes) in &before {
        assert!(after.get(&format!("{name}.edited-1")).unwrap_or(&after[name]) == bytes, "{name}");
    }
    let once = kept(&sandbox);
    sandbox.run(&format!("{G} --seed 2 -o imported"));
    assert!(kept(&sandbox) == once);
    sandbox.run("check imported");
}

#[cfg(unix)]
#[test]
fn a_linked_subfolder_does_not_spoil_the_world_that_it_leads_into() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{G} -o a"));
    sandbox.run(&format!("{G} -o b"));
    let a = files(&sandbox.path("a"));
    for options in ["--preview --force", "--seed 2"] {
        let _ = fs::remove_dir_all(sandbox.path("b/layers"));
        std::os::unix::fs::symlink("../a/layers", sandbox.path("b/layers")).unwrap();
        sandbox.run(&format!("{G} {options} -o b"));
        assert!(files(&sandbox.path("a")) == a, "{options}");
    }
    assert!(sandbox.path("b/layers.edited-1").is_symlink());
    sandbox.run("check b");
}

#[cfg(unix)]
#[test]
fn an_export_is_not_written_through_a_link_into_another() {
    let sandbox = format_1();
    sandbox.run("export area --to hexagon -o a");
    fs::create_dir(sandbox.path("b")).unwrap();
    std::os::unix::fs::symlink("../a/rooms", sandbox.path("b/rooms")).unwrap();
    let a = files(&sandbox.path("a"));
    let message = sandbox.refusal("export area --to hexagon --origin 10,10,0 --force -o b");
    assert!(message.contains("b/rooms: is a link into"), "{message}");
    assert!(files(&sandbox.path("a")) == a);
}

#[test]
fn worlds_that_are_written_at_once_leave_one_whole_world() {
    let sandbox = Sandbox::new();
    let seeds = [1, 2, 3, 4];
    thread::scope(|scope| {
        for seed in seeds {
            let sandbox = &sandbox;
            scope.spawn(move || {
                sandbox.run(&format!("{G} --seed {seed} -o w"));
                sandbox.run("check w");
            });
        }
    });
    sandbox.run("generate w/world.toml -o again");
    assert!(files(&sandbox.path("w")) == files(&sandbox.path("again")));
}

#[test]
fn edits_at_once_are_all_made() {
    let sandbox = Sandbox::new();
    sandbox.write("a.scene", POND);
    let names = Vec::from_iter((0..12).map(|number| format!("Moat{number:02}")));
    thread::scope(|scope| {
        for name in &names {
            let (sandbox, command) = (&sandbox, format!("edit a.scene water --name {name}"));
            scope.spawn(move || sandbox.run(&command));
        }
    });
    assert!(names.iter().all(|name| sandbox.read("a.scene").contains(name)));
    names.iter().for_each(|_| drop(sandbox.run("edit a.scene undo")));
    assert_eq!(sandbox.read("a.scene"), POND);
}

#[test]
fn a_picture_or_trace_replaces_its_own_and_keeps_any_other() {
    let sandbox = format_1();
    let scene = "scene river.scene --size 32x18 --seconds 0.1";
    for (command, other, name) in [
        ("render world --size 64 -o island.png", "--view flow", "island.png"),
        ("render world --size 64 -o photo.jpg", "--view flow", "photo.jpg"),
        ("render world --size 64 -o logo.svg", "--view flow", "logo.svg"),
        ("render imported --size 64 --animate -o film.png", "--no-grid", "film.png"),
        ("diff world world -o diff.png", "", "diff.png"),
        ("search --count 1 --size 16 -o seeds.png", "--seed 2", "seeds.png"),
        ("playtest area --trials 1 --png heat.png", "--seed 2", "heat.png"),
        (&format!("{scene} --trace data.jsonl"), "--bot", "data.jsonl"),
        (&format!("{scene} --png last.png"), "--bot", "last.png"),
        (&format!("{scene} --animation run.png"), "--fps 60", "run.png"),
        (&format!("{scene} --stills stills"), "--follow Bed1", "stills/water-on.png"),
    ] {
        let copy = |number| format!("{name}.edited-{number}");
        sandbox.write(name, SKETCH);
        assert!(messages(&sandbox, command).contains(&copy(1)), "{command}");
        if !name.ends_with(".svg") && !name.ends_with(".jsonl") {
            image::open(sandbox.path(name)).unwrap();
        }
        assert!(!messages(&sandbox, &format!("{command} {other}")).contains("kept"), "{command}");
        let edited = edit(&sandbox, name);
        sandbox.run(command);
        assert!(bytes(&sandbox, &copy(1)) == SKETCH && bytes(&sandbox, &copy(2)) == edited);
    }
    assert_eq!(kept(&sandbox).len(), 22);
    assert!(sandbox.read("data.jsonl").lines().all(|line| line.parse::<Value>().is_ok()));
    roxmltree::Document::parse(&sandbox.read("logo.svg")).unwrap();
}

#[test]
fn a_folder_of_ours_is_replaced_and_an_edit_stops_the_run_or_is_kept() {
    let sandbox = format_1();
    sandbox.run("area imported --size 12 -o small");
    for (number, command) in [
        "export imported --to unity",
        "export imported --to unreal",
        "export imported --to godot",
        "export imported --to gltf",
        "export imported --to tiled",
        "export imported --to html",
        "export small --to hexagon",
        "export small --to mudlet",
        "export small --to tbamud",
        "export small --to rom",
        "export small --to evennia",
        "area imported --size 12",
        "man",
    ]
    .into_iter()
    .enumerate()
    {
        let (folder, command) = (format!("out{number}"), format!("{command} -o out{number}"));
        sandbox.run(&command);
        let fresh = files(&sandbox.path(&folder));
        sandbox.run(&command);
        assert!(files(&sandbox.path(&folder)) == fresh, "{command}");

        // Evennia's rules are for the game to change, and have a test of their own.
        let written =
            fresh.iter().filter(|(name, _)| !name.ends_with("water.py") && !name.starts_with('.'));
        let (name, _) = written.max_by_key(|(_, bytes)| bytes.len()).unwrap();
        let edited = edit(&sandbox, &format!("{folder}/{name}"));
        let message = sandbox.refusal(&command);
        assert!(message.contains(name) && message.contains("--force"), "{command}: {message}");
        let told = messages(&sandbox, &format!("{command} --force"));
        assert!(told.contains(&format!("{name}.edited-1")), "{command}: {told}");
        let mut expected = fresh.clone();
        expected.insert(format!("{name}.edited-1"), edited);
        assert!(files(&sandbox.path(&folder)) == expected, "{command}");
    }
}

#[test]
fn a_second_area_joins_the_first_in_a_muds_folder() {
    let sandbox = format_1();
    sandbox.run("area imported --size 12 --name Second -o second");
    for format in ["rom", "tbamud", "evennia"] {
        let vnum = if format == "evennia" { "" } else { "--first-vnum 21000" };
        sandbox.run(&format!("export area --to {format} -o {format}"));
        let mut first = files(&sandbox.path(format));
        first.retain(|name, _| !name.starts_with("README") && !name.starts_with('.'));
        sandbox.run(&format!("export second --to {format} {vnum} -o {format}"));
        let both = files(&sandbox.path(format));
        assert!(first.iter().all(|(name, bytes)| both[name] == *bytes), "{format}");
        // The first area's files are still known to be unchanged.
        sandbox.run(&format!("export area --to {format} -o {format}"));
    }
    assert!(kept(&sandbox).is_empty());
}

#[test]
fn the_checksums_of_an_export_by_the_first_release_count_as_proof() {
    let sandbox = format_1();
    // This is the standard check value of CRC-32.
    let names = ["height.raw", "height_0_0.raw", "height_0_1.raw"];
    names.iter().for_each(|name| sandbox.write(&format!("out/{name}"), "123456789"));
    sandbox.write("out/.terrain-files", names.map(|name| format!("cbf43926 {name}\n")).concat());
    sandbox.write("out/height_0_1.raw", "mine");
    assert!(messages(&sandbox, "export imported --to unity -o out").contains("height_0_1.raw"));
    assert_eq!(sandbox.read("out/height_0_1.raw"), "mine");
    assert!(!sandbox.path("out/height_0_0.raw").exists());
    assert!(!sandbox.path("out/.terrain-files").exists() && kept(&sandbox).is_empty());
}

#[test]
fn a_scene_replay_or_config_stops_the_run_and_force_keeps_it() {
    let sandbox = format_1();
    for (command, name) in [
        ("cut world -o", "my.scene"),
        ("scene river.scene --seconds 0.1 --record", "my.replay"),
        ("init", "my.toml"),
    ] {
        sandbox.write(name, "mine");
        assert!(sandbox.refusal(&format!("{command} {name}")).contains("--force"));
        assert_eq!(sandbox.read(name), "mine");
        for _ in 0..2 {
            sandbox.run(&format!("{command} {name} --force"));
        }
        assert_eq!(sandbox.read(&format!("{name}.edited-1")), "mine");
    }
    assert_eq!(kept(&sandbox).len(), 3);
    for input in ["area -o area/area.json", "world -o world/world.toml"] {
        assert!(sandbox.refusal(&format!("cut {input} --force")).contains("is cut from"));
    }
}
