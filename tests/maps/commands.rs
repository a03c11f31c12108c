use std::{fs, io::Cursor};

use image::{AnimationDecoder, codecs::png::PngDecoder};
use serde_json::Value;

use crate::common::Sandbox;

fn with_world() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run("generate --size 64x48 --set map.style=topographic -o world");
    sandbox
}

#[test]
fn render_draws_what_generate_drew_and_writes_each_format() {
    let sandbox = with_world();
    let open = |name| image::open(sandbox.path(name)).unwrap().into_rgb8();
    sandbox.run("render world -o again.png");
    assert!(open("again.png") == open("world/map.png"));
    sandbox.run("render world --view rain --size 300x200 -o rain.JPG");
    assert_eq!(open("rain.JPG").dimensions(), (300, 200));
    sandbox.run("render world --crop 8,8,16x32 --size 200 -o crop.svg");
    assert!(sandbox.read("crop.svg").contains(r#"viewBox="0 0 100 200""#));
}

#[test]
fn an_animation_plays_back_to_the_finished_map() {
    let sandbox = with_world();
    sandbox.run("render world --size 128 --no-legend --animate -o moving.png");
    sandbox.run("render world --size 128 --no-legend --no-labels --no-towns -o still.png");
    let decoder =
        PngDecoder::new(Cursor::new(fs::read(sandbox.path("moving.png")).unwrap())).unwrap();
    let frames = decoder.apng().unwrap().into_frames().collect_frames().unwrap();
    let still = image::open(sandbox.path("still.png")).unwrap().into_rgba8();
    assert!(frames.len() >= 10 && *frames[0].buffer() != still);
    assert!(*frames[frames.len() - 1].buffer() == still);
}

#[test]
fn bad_requests_are_refused_and_lose_nothing() {
    let sandbox = with_world();
    sandbox.write("old.png", "old");
    for (arguments, expected) in [
        ("render world -o map.bmp", "end it in .png, .jpg or .svg"),
        ("render world --animate -o map.svg", "end it in .png"),
        ("render world --crop 60,0,10 -o old.png", "within the world's 64x48"),
        ("render world --crop 1,2 -o old.png", "as in 300,120,200x150"),
        ("render world --size 0 -o old.png", "1 to 32768"),
        ("render world --size 30000 -o map.svg", "16384x16384"),
        ("render world --pen NaN -o old.png", "give 0.5 to 64"),
        ("render world --view flow --style atlas -o old.png", "only for --view map"),
        ("render world --view rain --labels -o old.png", "only for --view map and"),
        ("render world --title Vale --no-legend -o old.png", "cannot be used with"),
        ("render nowhere -o old.png", "nowhere"),
        ("search --where lakez>1", "choose from land_share"),
        ("search --where lakes", "'lakes>=5'"),
        ("search --where land_share<40", "write 40% or 0.4"),
        ("search -o sheet.svg", "end it in .png or .jpg"),
    ] {
        let message = sandbox.refusal(arguments);
        assert!(message.contains(expected), "{arguments}: {message}");
    }
    assert_eq!(sandbox.read("old.png"), "old");
}

#[test]
fn search_keeps_and_ranks_the_seeds_that_generate_would() {
    let sandbox = Sandbox::new();
    let json = |arguments: &str| serde_json::from_str::<Value>(&sandbox.run(arguments)).unwrap();
    let mut worlds: Vec<_> = (11..16)
        .map(|seed| {
            let report =
                json(&format!("generate --seed {seed} --size 48 --preview --json -o world"));
            (seed, report["land_share"].as_f64().unwrap(), report["highest_m"].as_f64().unwrap())
        })
        .collect();
    let least_land = worlds.iter().map(|world| world.1).fold(1.0, f64::min);
    worlds.retain(|world| world.1 > least_land);
    worlds.sort_by(|a, b| b.2.total_cmp(&a.2));

    let found = json(&format!(
        "search --seed 11 --count 5 --size 48 --where land_share>{least_land} --rank highest_m --top 3 --json -o sheet.png"
    ));
    let seeds: Vec<_> =
        found["best"].as_array().unwrap().iter().map(|it| it["seed"].as_u64().unwrap()).collect();
    assert_eq!(seeds, worlds[..3].iter().map(|world| world.0).collect::<Vec<_>>());
    assert_eq!(found["matched"], worlds.len());
    assert!(image::open(sandbox.path("sheet.png")).unwrap().width() > 2 * 320);
}

#[test]
fn a_search_that_finds_nothing_says_how_near_it_came() {
    let sandbox = Sandbox::new();
    let done = sandbox
        .command("search --count 2 --size 32 --where land_share>90% -o sheet.png")
        .assert()
        .code(1);
    let message = String::from_utf8_lossy(&done.get_output().stderr).into_owned();
    assert!(message.contains("land_share>0.9: met by 0; the figure ran from 0."), "{message}");
    assert!(!sandbox.path("sheet.png").exists());
}

#[test]
fn a_title_shows_where_the_config_or_the_size_leaves_out_the_legend() {
    let sandbox = Sandbox::new();
    sandbox.run("generate --size 64x48 --set map.legend=false -o world");
    for size in [800, 300, 200, 40] {
        sandbox.run(&format!("render world --title Valedom --size {size} -o map.svg"));
        assert!(sandbox.read("map.svg").contains("Valedom"), "{size}");
    }
}

#[test]
fn no_picture_replaces_the_sketch_that_it_comes_from() {
    let sandbox = Sandbox::new();
    let sketch = include_bytes!("../../samples/sketch.png");
    sandbox.write("sketch.png", sketch);
    sandbox.run("generate --sketch sketch.png --size 32 -o world");
    for arguments in [
        "search --sketch sketch.png --count 1 -o ./sketch.png",
        "render world -o world/source/sketch.png",
        "diff world world -o world/source/sketch.png",
    ] {
        assert!(sandbox.refusal(arguments).contains("the land is made from"), "{arguments}");
    }
    for name in ["sketch.png", "world/source/sketch.png"] {
        assert!(fs::read(sandbox.path(name)).unwrap() == sketch);
    }
}
