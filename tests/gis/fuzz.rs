//! Seeded mutations of good files. Each must be read soundly or refused, within time and memory.
//!
//! `THALWEG_FUZZ_ROUNDS` sets the mutations of each file, for a longer search.

use std::{
    fs,
    path::Path,
    sync::mpsc::{self, RecvTimeoutError},
    time::Duration,
};

use image::ImageFormat;
use thalweg::{
    formats::{
        geojson,
        heightmap::{self, Scale},
        world_folder,
    },
    grid::Size,
    seed::Seed,
};
use tiff::{encoder::colortype::*, tags::Tag};

use crate::{common::Sandbox, coordinate_systems::LONG_ISLAND_METRES_UP, samples::*};

/// Far more than any sound reader needs, so that only a hang can reach it.
const PATIENCE: Duration = Duration::from_secs(60);
const TOKENS: [&[u8]; 12] = [
    b"-",
    b"0",
    b"nan",
    b"inf",
    b"e308",
    b"99999999999999999999",
    b"\n",
    b"[",
    b"]",
    b"\"",
    b"\xff\xff\xff\x7f",
    b"\0\0\0\0",
];

fn mutate(good: &[u8], seed: Seed) -> Vec<u8> {
    let mut bytes = good.to_vec();
    for change in 0..=seed.0 % 3 {
        let draw = |index, below: usize| seed.nth(change).nth(index).0 as usize % below.max(1);
        let (at, token) = (draw(0, bytes.len()), TOKENS[draw(1, TOKENS.len())]);
        let end = |length: usize| (at + length).min(bytes.len());
        let (range, new) = match draw(2, 16) {
            0 => (at..bytes.len(), Vec::new()),
            1 => (at..end(draw(3, 9)), Vec::new()),
            2 | 3 => (at..at, token.to_vec()),
            4..=7 => (at..end(token.len()), token.to_vec()),
            8..=11 => (at..end(1), vec![draw(3, 18) as u8]),
            _ => (at..end(1), vec![draw(3, 256) as u8]),
        };
        bytes.splice(range, new);
    }
    bytes
}

/// Calls `read` on mutations of a file, and asserts that some were refused.
fn fuzz(path: &Path, rounds: u64, read: impl Fn() -> bool + Send + 'static) {
    let rounds = std::env::var("THALWEG_FUZZ_ROUNDS").map_or(rounds, |text| text.parse().unwrap());
    let original = fs::read(path).unwrap();
    let (good, file) = (original.clone(), path.to_owned());
    assert!(read(), "{path:?} is refused as it is");
    let (sender, results) = mpsc::channel();
    std::thread::spawn(move || {
        for round in 0..rounds {
            replace(&file, &mutate(&good, Seed(7).nth(round)));
            sender.send(read()).unwrap();
        }
    });
    let refused = (0..rounds).filter(|round| match results.recv_timeout(PATIENCE) {
        Ok(is_read) => !is_read,
        Err(RecvTimeoutError::Timeout) => panic!("{path:?} hangs in round {round}"),
        Err(RecvTimeoutError::Disconnected) => panic!("{path:?} panics in round {round}"),
    });
    assert!(refused.count() > 0, "no mutation of {path:?} was refused");
    replace(path, &original);
}

/// Truncating a file instead would make some file systems wait for the disk.
fn replace(path: &Path, bytes: &[u8]) {
    fs::remove_file(path).and_then(|()| fs::write(path, bytes)).unwrap();
}

#[test]
fn mutated_heightmaps_are_sound_or_refused() {
    let grey = grey_picture(&hills("20x12").map(|height| (height * 255.0) as u8));
    let floats = hills("20x12").into_values();
    let grass = b"north: 2N\nsouth: 1:30N\neast: 3E\nwest: 2E\nrows: 2\ncols: 2\n1 *\n3 4\n";
    let albers = b"Projection ALBERS\nDatum NAD27\nUnits FEET\nParameters\n29 30 0\n45 30 0\n-96 0 0\n23 0 0\n0\n0";
    let ramp: Vec<_> = (0..48_u8).collect();
    let tagged = |tags: &mut Tags| {
        place(tags, [3e5, 5e6], 10.0, UTM);
        tags.write_tag(Tag::GdalNodata, "17").unwrap();
    };
    let picture = png(4, png::ColorType::GrayscaleAlpha, png::BitDepth::Sixteen, &ramp);
    let files: [(&str, &str, &[u8]); 17] = [
        ("a.asc", "a.asc", GRID.as_bytes()),
        ("a.asc", "a.prj", LONG_ISLAND_METRES_UP.as_bytes()),
        ("a.asc", "a.prj", albers),
        ("a.asc", "a.prj", b"+proj=lcc +lat_1=33 +lat_2=45 +ellps=intl +towgs84=1,2,3 +units=ft"),
        ("f.asc", "f.asc", grass),
        ("g.jpg", "g.jpg", &encoded(&grey, ImageFormat::Jpeg)),
        ("h.bmp", "h.bmp", &encoded(&grey, ImageFormat::Bmp)),
        ("i.tga", "i.tga", &encoded(&grey, ImageFormat::Tga)),
        ("j.webp", "j.webp", &encoded(&grey, ImageFormat::WebP)),
        ("k.exr", "k.exr", &exr((20, 12), &[("Y", &floats)])),
        ("l.raw", "l.raw", &hills("16x16").map(f32::to_le_bytes).into_values().concat()),
        ("b.png", "b.png", &picture),
        ("b.png", "b.pgw", b"4\n0\n0\n-6\n1002\n4997\n"),
        (
            "c.tif",
            "c.tif",
            &tiff::<Gray32Float>(8, &ramp.iter().map(|&v| v.into()).collect::<Vec<_>>(), tagged),
        ),
        ("d.tif", "d.tif", &tiff::<RGBA8>(4, &[9; 48], tagged)),
        ("N01E001.hgt", "N01E001.hgt", &ramp[..32]),
        ("e.r16", "e.r16", &ramp[..32]),
    ];
    let sandbox = Sandbox::new();
    for (opened, mutated, bytes) in files {
        sandbox.write(mutated, bytes);
        let path = sandbox.path(opened);
        fuzz(&sandbox.path(mutated), 500, move || {
            let admit =
                |size: Size| if size.count() < 1 << 20 { Ok(()) } else { Err("too large".into()) };
            let Ok(map) = heightmap::read(&path, &Scale::default(), &admit) else { return false };
            let (low, high) = map.elevation_m.range().unwrap();
            assert!(low >= -30_000.0 && high <= 30_000.0);
            assert!(map.frame.cell_size_m().iter().all(|side| side.is_normal() && *side > 0.0));
            true
        });
    }
}

#[test]
fn mutated_world_folders_are_usable_or_refused() {
    let sandbox = Sandbox::new();
    sandbox.run("generate --size 14x11 -o w");
    let layers = ["ground", "surface", "discharge", "receiver", "water", "biome"]
        .map(|name| format!("layers/{name}.tif"));
    for name in layers.iter().map(String::as_str).chain(["world.toml", "report.json", "names.json"])
    {
        let folder = sandbox.path("w");
        fuzz(&folder.join(name), 100, move || {
            let Ok(world) = world_folder::read(&folder) else { return false };
            geojson::write_rivers(&mut std::io::sink(), &world).unwrap();
            geojson::write_lakes(&mut std::io::sink(), &world).unwrap();
            true
        });
    }
}
