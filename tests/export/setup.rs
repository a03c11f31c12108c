//! Expectations, `init`, the schema, completions and man pages.

use serde_json::Value;

use crate::{common::Sandbox, worlds::*};

#[test]
fn a_missed_expectation_fails_the_run_and_leaves_the_world_to_look_at() {
    let sandbox = two_peaks();
    let config = "[heightmap]\nfile = 'land.asc'\n[expect]\nhighest_m = { min = 900, max = 900 }\n";
    sandbox.write("c.toml", config);
    sandbox.run("generate c.toml -o met");
    assert!(sandbox.read("met/world.toml").contains("[expect.highest_m]"));

    let run =
        sandbox.command("generate c.toml -o missed -q --set expect.salt_pans={min=2}").assert();
    run.code(1).stderr("missed: salt_pans is 0, and was expected to be at least 2\n");
    assert!(sandbox.path("missed/map.png").exists());
}

#[test]
fn an_expectation_that_cannot_work_is_refused_with_its_line() {
    let sandbox = Sandbox::new();
    for (line, cause) in [
        ("laks = { min = 1 }", "`laks` is not a figure"),
        ("lakes = { least = 1 }", "max, min"),
        ("lakes = 3", "{ min = 3, max = 10 }"),
        ("lakes = {}", "needs a min"),
        ("lakes = { min = nan }", "not nan"),
        ("lakes = { min = 2, max = 1 }", "min above its max"),
    ] {
        sandbox.write("c.toml", format!("[expect]\n{line}"));
        let message = sandbox.refusal("generate c.toml -o w");
        assert!(message.contains("line 2") && message.contains(cause), "{message}");
    }
}

#[test]
fn a_percentage_for_a_share_is_refused_but_a_saved_world_with_one_opens() {
    let sandbox = Sandbox::new();
    let message = sandbox.refusal("generate --set expect.lake_share.max=5 -o w");
    assert!(message.contains("expect.lake_share") && message.contains("as 0.4"), "{message}");

    sandbox.run("generate --size 24 --set expect.lake_share.max=1 -o w");
    let saved = sandbox.read("w/world.toml");
    assert!(saved.contains("max = 1.0"));
    sandbox.write("w/world.toml", saved.replace("max = 1.0", "max = 5.0"));
    sandbox.run("render w --animate --size 64 -o w.png");
}

#[test]
fn init_gives_the_presets_world_and_overwrites_nothing() {
    let sandbox = Sandbox::new();
    sandbox.run("init --preset fjords");
    sandbox.run("generate thalweg.toml --size 24 -o a");
    sandbox.run("generate --preset fjords --size 24 -o b");
    assert_eq!(sandbox.read("a/world.toml"), sandbox.read("b/world.toml"));
    assert!(sandbox.refusal("init").contains("--force"));
    assert!(sandbox.refusal("init worlds/").contains("worlds/thalweg.toml"));
    sandbox.run("init second.toml");
    assert_eq!(sandbox.read("thalweg.schema.json"), sandbox.run("schema"));
}

#[test]
fn init_shows_every_key_of_the_schema_with_a_value_that_is_taken() {
    let sandbox = Sandbox::new();
    sandbox.run("init");
    let text = sandbox.read("thalweg.toml");
    let lines = text.lines().map(|line| {
        line.strip_prefix('#').filter(|rest| !rest.starts_with([' ', ':'])).unwrap_or(line)
    });
    let all_set = lines.collect::<Vec<_>>().join("\n");
    sandbox.write("all.toml", &all_set);
    sandbox.write("NotoSerif-Regular.ttf", thalweg::render::text::Face::Regular.built_in_file());
    sandbox.write("names.toml", "pin = []");
    thalweg::formats::config::read(&sandbox.path("all.toml")).unwrap();

    let (table, schema) =
        (all_set.parse::<toml::Table>().unwrap(), json(&sandbox, "thalweg.schema.json"));
    let properties = |schema: &Value| schema["properties"].as_object().cloned().unwrap_or_default();
    let mut keys = 0;
    for (section, about) in properties(&schema).into_iter().filter(|it| it.0 != "derived") {
        let Some(path) = about["allOf"][0]["$ref"].as_str() else { continue };
        for key in properties(schema.pointer(&path[1..]).unwrap()).keys() {
            assert!(table[&section].get(key).is_some(), "{section}.{key} needs an example");
            keys += 1;
        }
    }
    assert!(keys > 30);
}

#[test]
fn every_command_has_a_man_page_with_examples_and_completes() {
    let sandbox = Sandbox::new();
    sandbox.run("man -o pages");
    let (help, completions) = (sandbox.run("--help"), sandbox.run("completions fish"));
    let listed = help
        .lines()
        .skip_while(|&line| line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let commands: Vec<_> = listed
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next())
        .collect();
    assert!(commands.contains(&"generate"));
    for command in commands.into_iter().filter(|&command| command != "help") {
        assert!(
            sandbox.read(&format!("pages/thalweg-{command}.1")).contains(".SH EXAMPLES"),
            "{command}"
        );
        assert!(completions.contains(&format!("\"{command}\"")), "{command}");
    }
}

#[test]
fn the_manuals_workflow_uses_nothing_that_a_fork_lacks_or_that_is_deprecated() {
    let manual = include_str!("../../docs/ci.md");
    assert!(!manual.contains("{{ vars.") && !manual.contains("{{ secrets."));
    let actions = manual.lines().filter_map(|line| line.split_once("uses: actions/"));
    let versions: Vec<u32> =
        actions.map(|(_, action)| action.split_once("@v").unwrap().1.parse().unwrap()).collect();
    // Before version 6, one or the other of them runs on Node.js 20, which GitHub has removed.
    assert!(!versions.is_empty() && versions.iter().all(|&version| version >= 6));
}
