use serde_json::Value;

use crate::{common::Sandbox, worlds::*};

/// The triangles of the mesh with this name, in the scene's coordinates.
pub fn triangles(sandbox: &Sandbox, name: &str) -> Vec<[[f64; 3]; 3]> {
    let file = std::fs::read(sandbox.path("out/world.glb")).unwrap();
    let word = |at: usize| -> [u8; 4] { file[at..at + 4].try_into().unwrap() };
    let (length, text) = (u32::from_le_bytes(word(8)), u32::from_le_bytes(word(12)) as usize);
    assert_eq!((word(0), length as usize, word(text + 24)), (*b"glTF", file.len(), *b"BIN\0"));
    let document: Value = serde_json::from_slice(&file[20..20 + text]).unwrap();
    let item = |kind: &str, index: &Value| &document[kind][number(index) as usize];
    let words = |accessor: &Value| {
        let view = item("bufferViews", &item("accessors", accessor)["bufferView"]);
        let bytes = &file[28 + text + number(&view["byteOffset"]) as usize..];
        bytes[..number(&view["byteLength"]) as usize].as_chunks::<4>().0
    };
    let mesh = list(&document["meshes"]).iter().find(|mesh| mesh["name"] == name).unwrap();
    let primitive = &mesh["primitives"][0];
    let shift = &item("nodes", &document["scenes"][0]["nodes"][0])["translation"];
    let floats = words(&primitive["attributes"]["POSITION"]);
    let corner = |index: [u8; 4]| {
        let first = u32::from_le_bytes(index) as usize * 3;
        [0, 1, 2]
            .map(|axis| f64::from(f32::from_le_bytes(floats[first + axis])) + number(&shift[axis]))
    };
    words(&primitive["indices"]).as_chunks().0.iter().map(|three| three.map(corner)).collect()
}

/// Seen from above: positive if the triangle faces up.
pub fn area([a, b, c]: &[[f64; 3]; 3]) -> f64 {
    ((b[2] - a[2]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[2] - a[2])) / 2.0
}

#[test]
fn the_terrain_faces_up_and_has_its_peak_in_the_north_west() {
    let sandbox = two_peaks();
    sandbox.run("export w --to gltf -o out");
    let terrain = triangles(&sandbox, "terrain");
    assert!(terrain.iter().all(|triangle| area(triangle) > 0.0));
    assert_eq!(terrain.iter().map(area).sum::<f64>(), 800.0 * 400.0);
    let top = terrain.iter().flatten().max_by(|a, b| a[1].total_cmp(&b[1]));
    assert_eq!(top, Some(&[-200.0, 900.0, -100.0]));
}

#[test]
fn the_water_faces_up_and_no_ribbon_is_buried() {
    let sandbox = valley();
    sandbox.run("export w --to gltf -o out");
    let [terrain, sea, rivers] = ["terrain", "sea", "rivers"].map(|name| triangles(&sandbox, name));
    assert!(sea.iter().chain(&rivers).all(|triangle| area(triangle) > 0.0));
    assert!(sea.iter().flatten().all(|corner| corner[1] == 0.0 && corner[0] > 200.0));
    for ribbon in rivers.iter().step_by(7) {
        let middle = [0, 1, 2].map(|axis| ribbon.iter().map(|corner| corner[axis] / 3.0).sum());
        let ground_m = terrain.iter().find_map(|under @ &[a, b, c]| {
            let shares =
                [[middle, b, c], [a, middle, c], [a, b, middle]].map(|t| area(&t) / area(under));
            shares
                .iter()
                .all(|&share| share >= 0.0)
                .then(|| (0..3).map(|i| shares[i] * under[i][1]).sum::<f64>())
        });
        assert!(
            ground_m.is_none_or(|ground_m| ground_m < middle[1] + 0.5),
            "{middle:?} under {ground_m:?}"
        );
    }
}
