//! Drawing a world and encoding the PNG, beside the time that making the world takes.

use std::{io, time::Instant};

use thalweg::{
    formats::png,
    render::{
        oblique::{self, Oblique},
        world::{Map, Options, PictureSize, View},
    },
    world::{Config, MapStyle, World},
};

/// The least seconds of three runs.
fn seconds<T>(mut work: impl FnMut() -> T) -> f64 {
    let once = |_| {
        let start = Instant::now();
        std::hint::black_box(work());
        start.elapsed().as_secs_f64()
    };
    (0..3).map(once).fold(f64::MAX, f64::min)
}

fn main() {
    let generate = || World::generate(Config::default()).unwrap();
    let (making, world) = (seconds(generate), generate());
    println!("Making the default world takes {making:.2} s.\n");
    println!("| picture | pixels | seconds | against making the world |\n|---|---|---|---|");
    for (name, view, style, side) in [
        ("atlas", View::Map, MapStyle::Atlas, 1024),
        ("flow", View::Flow, MapStyle::Atlas, 1024),
        ("parchment", View::Map, MapStyle::Parchment, 1024),
        ("topographic", View::Map, MapStyle::Topographic, 1024),
        ("atlas", View::Map, MapStyle::Atlas, 4096),
    ] {
        let mut options = Options::of(&world, view);
        (options.map.style, options.size) = (style, PictureSize::LongerSide(side));
        let drawing = seconds(|| {
            let map = Map::new(&world, &options).unwrap();
            png::write_strips(io::sink(), map.dimensions(), map.strips()).unwrap();
        });
        println!("| {name} | {side}² | {drawing:.2} | {:.2} |", drawing / making);
    }
    let drawing = seconds(|| {
        let view = Oblique::new(&world, &oblique::Options::default()).unwrap();
        png::write(io::sink(), &view.picture()).unwrap();
    });
    println!("| oblique | 1600 × 900 | {drawing:.2} | {:.2} |", drawing / making);
}
