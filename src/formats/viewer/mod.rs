//! One web page that holds a world, and works offline.
//!
//! `page/` has its markup, styles and scripts; `drainage` makes the data that they read.

mod drainage;

use std::io::{self, Write};

use base64::{Engine, prelude::BASE64_STANDARD};
use flate2::{Compression, write::ZlibEncoder};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::picture_file::write_jpeg;
use crate::{
    climate::Biome,
    grid::Cell,
    hydro::{Lake, LakeId, LakeKind, River, RiverId},
    render::Picture,
    world::World,
};
use drainage::Blocks;

/// The most blocks on a side. A larger world is shown in blocks of several cells.
pub const MOST_BLOCKS: usize = 4096;

const PAGE: &str = include_str!("page/page.html");
const STYLE: &str = include_str!("page/style.css");
/// In the order in which they build on each other. They share one scope.
const SCRIPTS: [&str; 7] = [
    include_str!("page/world.js"),
    include_str!("page/words.js"),
    include_str!("page/stage.js"),
    include_str!("page/overlay.js"),
    include_str!("page/profile.js"),
    include_str!("page/panel.js"),
    include_str!("page/main.js"),
];

/// What the page shows beside the world's own figures.
pub struct Page<'a> {
    /// Its heading.
    pub title: &'a str,
    /// The world folder, as the `area` command that the page offers should name it.
    pub folder: &'a str,
    /// Pictures of the whole world, by name. The first shows first.
    pub views: &'a [(String, Picture)],
    /// The most blocks on a side.
    pub side: usize,
}

/// Writes the page.
pub fn write(out: &mut impl Write, world: &World, page: &Page) -> io::Result<()> {
    let blocks = Blocks::new(world, page.side);
    let views = page
        .views
        .par_iter()
        .map(|(name, picture)| Ok(json!({"name": name, "jpeg": jpeg(picture)?})));
    let size = world.frame.size();
    let row_width_m = |y| world.frame.row_cell_size_m(y)[0];
    let data = json!({
        "title": page.title,
        "folder": page.folder,
        "cells": [size.width(), size.height()],
        "cellM": world.frame.cell_size_m(),
        "rowCellWidthM": Vec::from_iter((0..size.height()).map(row_width_m)),
        "blocks": blocks.counts,
        "blockCells": blocks.side,
        "biomes": Biome::ALL.map(Biome::name),
        "rivers": rivers(world, &blocks),
        "lakes": lakes(world),
        "layers": layers(world, &blocks)?,
        "views": views.collect::<io::Result<Vec<_>>>()?,
    });
    // With no `<` in it, no name can end the element that holds the data.
    let data = data.to_string().replace('<', "\\u003c");
    let page = PAGE.replace("/*STYLE*/", STYLE).replace("/*SCRIPT*/", &SCRIPTS.join("\n"));
    let (before, after) = page.split_once("/*WORLD*/").expect("the page has a place for the data");
    write!(out, "{before}{data}{after}")
}

fn is_named(world: &World) -> bool {
    world.config.map.shows_names(&world.config)
}

fn rivers(world: &World, blocks: &Blocks) -> Vec<Value> {
    let rivers = world.rivers.rivers().iter().enumerate();
    let entry = |(index, river): (usize, &River)| {
        let mut cells = river.reaches.iter().flat_map(|&reach| &world.rivers[reach].cells);
        let source = cells.next().map(|&cell| blocks.of(cell));
        let mouth = cells.last().map(|&cell| blocks.of(cell)).or(source);
        let name = world.names.river(RiverId(index)).filter(|_| is_named(world));
        json!({"name": name, "km": river.length_km as f32, "source": source, "mouth": mouth})
    };
    rivers.map(entry).collect()
}

fn lakes(world: &World) -> Vec<Value> {
    let entry = |(index, lake): (usize, &Lake)| {
        let name = world.names.lake(LakeId(index)).filter(|_| is_named(world));
        json!({"name": name, "salt": lake.kind == LakeKind::Salt})
    };
    world.lakes.iter().enumerate().map(entry).collect()
}

/// A whole number for each block, by the layer's name. `world.js` turns them back into units.
fn layers(world: &World, blocks: &Blocks) -> io::Result<Value> {
    let water = &world.water;
    let of_cells = |value: &(dyn Fn(Cell) -> i32 + Sync)| {
        blocks.chief.par_iter().map(|&cell| value(cell)).collect()
    };
    let (next, fate) = blocks.links(world);
    let layers: [(&str, Vec<i32>); 9] = [
        ("next", next),
        ("fate", fate),
        ("cover", of_cells(&|cell| water.cover[cell] as i32)),
        ("biome", of_cells(&|cell| world.biome[cell] as i32)),
        ("surface", of_cells(&|cell| (water.surface_m[cell] * 10.0).round() as i32)),
        (
            "depth",
            of_cells(&|cell| {
                ((water.surface_m[cell] - water.ground_m[cell]) * 10.0).round() as i32
            }),
        ),
        (
            "discharge",
            of_cells(&|cell| {
                (libm::log2f(water.discharge_m3s[cell]) * 64.0).round().max(-4096.0) as i32
            }),
        ),
        (
            "river",
            blocks
                .label(world.rivers.reaches().map(|(_, reach)| (reach.river.0, &reach.cells[..]))),
        ),
        ("lake", blocks.label(world.lakes.iter().map(|lake| &lake.cells[..]).enumerate())),
    ];
    let packed =
        layers.par_iter().map(|(name, values)| Ok((name.to_string(), pack(values)?.into())));
    Ok(Value::Object(packed.collect::<io::Result<Vec<_>>>()?.into_iter().collect()))
}

/// Differences, with the sign in the lowest bit and each byte in a plane of its own, deflated.
fn pack(values: &[i32]) -> io::Result<String> {
    let before = std::iter::once(&0).chain(values);
    let steps = values.iter().zip(before).map(|(value, before)| value.wrapping_sub(*before));
    let steps: Vec<_> = steps.map(|step| (step << 1 ^ step >> 31).to_le_bytes()).collect();
    let mut deflated = ZlibEncoder::new(Vec::new(), Compression::new(3));
    for plane in 0..4 {
        deflated.write_all(&steps.iter().map(|bytes| bytes[plane]).collect::<Vec<_>>())?;
    }
    Ok(BASE64_STANDARD.encode(deflated.finish()?))
}

fn jpeg(picture: &Picture) -> io::Result<String> {
    let mut bytes = Vec::new();
    write_jpeg(&mut bytes, picture)?;
    Ok(BASE64_STANDARD.encode(bytes))
}
