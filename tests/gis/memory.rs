//! A header that claims a huge picture is refused before memory is set aside for it.

use image::ImageFormat;
use thalweg::formats::heightmap;

use crate::{common::Sandbox, samples::*};

const MOST_BYTES: u64 = 1 << 20;

/// The file with these bytes written at an offset from the first place that holds `mark`.
fn patched(mut file: Vec<u8>, mark: &[u8], offset: usize, bytes: &[u8]) -> Vec<u8> {
    let start = file.windows(mark.len()).position(|window| window == mark).unwrap() + offset;
    file[start..start + bytes.len()].copy_from_slice(bytes);
    file
}

#[test]
fn a_small_file_that_claims_16000_cells_a_side_takes_little_memory() {
    let grey = grey_picture(&hills("20x12").map(|height| (height * 255.0) as u8));
    let file = |format| encoded(&grey, format);
    let window = [15_999_u32; 2].map(u32::to_le_bytes).concat();
    let small_exr = exr((20, 12), &[("Y", hills("20x12").values())]);
    let sandbox = Sandbox::new();
    for (name, bytes, cause) in [
        (
            "a.jpg",
            patched(
                file(ImageFormat::Jpeg),
                b"\xff\xc0",
                5,
                &[16_000_u16.to_be_bytes(); 2].concat(),
            ),
            "too short",
        ),
        (
            "a.bmp",
            patched(file(ImageFormat::Bmp), b"BM", 18, &[16_000_u32.to_le_bytes(); 2].concat()),
            "too short",
        ),
        (
            "a.tga",
            patched(file(ImageFormat::Tga), b"\0", 12, &[16_000_u16.to_le_bytes(); 2].concat()),
            "too short",
        ),
        (
            "a.webp",
            patched(file(ImageFormat::WebP), b"VP8L", 9, &(15_999_u32 * 0x4001).to_le_bytes()),
            "no room",
        ),
        ("a.exr", patched(small_exr, b"dataWindow\0box2i\0", 29, &window), ""),
        (
            "a.asc",
            b"north: 9 south: 0 east: 9 west: 0 rows: 16000 cols: 16000\n1 2 3".to_vec(),
            "too short",
        ),
    ] {
        sandbox.write(name, bytes);
        let peak = allocation_counter::measure(|| {
            let no_room = |size| Err(format!("no room for {size}"));
            let error =
                heightmap::read(&sandbox.path(name), &Default::default(), &no_room).unwrap_err();
            assert!(error.cause.contains(cause), "{error}");
        });
        assert!(peak.bytes_max < MOST_BYTES, "{name} took {} bytes", peak.bytes_max);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn under_a_cap_on_memory_a_huge_picture_is_refused_with_the_figures() {
    let file = encoded(&grey_picture(&hills("20x12").map(|_| 7)), ImageFormat::WebP);
    let sandbox = Sandbox::new();
    sandbox.write("a.webp", patched(file, b"VP8L", 9, &(7999_u32 * 0x4001).to_le_bytes()));
    let script = r#"ulimit -v 500000; exec "$0" generate --threads 1 --heightmap a.webp -o w"#;
    let mut shell = assert_cmd::Command::new("sh");
    shell.current_dir(sandbox.path("")).args(["-c", script, env!("CARGO_BIN_EXE_thalweg")]);
    let message = shell.assert().code(2).get_output().stderr.clone();
    assert!(String::from_utf8_lossy(&message).contains("0.5 GiB are free"));
}
