use std::io::Read;

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::Value;

use crate::{common::Sandbox, worlds::*};

pub fn data(sandbox: &Sandbox, folder: &str) -> Value {
    let page = sandbox.read(&format!("{folder}/index.html"));
    let (_, rest) = page.split_once(r#"type="application/json">"#).unwrap();
    serde_json::from_str(rest.split_once('<').unwrap().0).unwrap()
}

fn unpacked(text: &Value) -> Vec<i32> {
    let deflated = BASE64_STANDARD.decode(text.as_str().unwrap()).unwrap();
    let mut planes = Vec::new();
    flate2::read::ZlibDecoder::new(&deflated[..]).read_to_end(&mut planes).unwrap();
    let (count, mut value) = (planes.len() / 4, 0);
    let values = (0..count).map(|index| {
        let step = i32::from_le_bytes([0, 1, 2, 3].map(|plane| planes[plane * count + index]));
        value += if step % 2 == 0 { step / 2 } else { -(step + 1) / 2 };
        value
    });
    values.collect()
}

#[test]
fn all_the_valleys_water_runs_down_to_the_sea_in_blocks_of_any_size() {
    let sandbox = valley();
    for (side, blocks) in [(65, 65 * 33), (22, 22 * 11)] {
        sandbox.run(&format!("export w --to html -o out --force --size {side}"));
        let data = data(&sandbox, "out");
        let [next, fate, surface] =
            ["next", "fate", "surface"].map(|name| unpacked(&data["layers"][name]));
        assert_eq!(next.len(), blocks);
        let step = |&at: &usize| (next[at] != 0).then(|| at.wrapping_add_signed(next[at] as isize));
        for start in (0..blocks).filter(|block| {
            (1..side / 2).contains(&(block % side)) && (side..blocks - side).contains(block)
        }) {
            let way: Vec<_> = std::iter::successors(Some(start), step).take(blocks).collect();
            assert!(way.is_sorted_by_key(|&at| -surface[at]));
            assert_eq!(fate[way[way.len() - 1]], 4, "from {start} in {side}");
        }
    }
}

#[test]
fn a_map_in_degrees_has_each_rows_own_width() {
    let sandbox = Sandbox::new();
    sandbox.write("N60E010.hgt", [0, 100].repeat(1201 * 1201));
    sandbox.run("generate --heightmap N60E010.hgt -o w");
    sandbox.run("export w --to html -o out --size 64");
    let data = data(&sandbox, "out");
    for (row, latitude) in [(0, 61.0_f64), (1200, 60.0)] {
        let expected_m = 111_195.0 / 1200.0 * latitude.to_radians().cos();
        assert!((number(&data["rowCellWidthM"][row]) - expected_m).abs() < 0.01);
    }
}

#[test]
fn a_planets_page_has_every_name_and_lines_that_do_not_jump_at_the_seam() {
    let sandbox = Sandbox::new();
    sandbox.run("generate --preset planet --size 192 -o w");
    sandbox.run("export w --to html -o out");
    let (data, names) = (data(&sandbox, "out"), json(&sandbox, "w/names.json"));
    let items = |list: &str| data[list].as_array().unwrap().iter();
    for named in names.as_array().unwrap() {
        let mut all = ["rivers", "lakes", "places"].into_iter().flat_map(items);
        assert!(all.any(|it| it["name"] == named["name"]), "{named}");
    }
    let x = unpacked(&data["vertices"]["x"]);
    let lines = items("rivers").flat_map(|river| river["lines"].as_array().unwrap());
    for span in lines.chain(items("roads").map(|road| &road["line"])) {
        let line = &x[number(&span[0]) as usize..][..number(&span[1]) as usize];
        assert!(line.len() > 1 && line.windows(2).all(|it| it[0].abs_diff(it[1]) < 32 * 96));
    }
}

#[test]
fn a_title_stays_text() {
    let title = "</script><script>alert('~ ../ \"')</script>/*WORLD*/";
    let sandbox = Sandbox::new();
    sandbox.write("c.toml", format!("[map]\ntitle = {title:?}"));
    sandbox.run("generate c.toml --size 32 -o w");
    sandbox.run("export w --to html -o out");
    assert_eq!(data(&sandbox, "out")["title"], title);
}
