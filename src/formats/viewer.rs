//! One web page that holds a world, and works offline.

use std::{
    io::{self, Write},
    path::Path,
};

use base64::{Engine, prelude::BASE64_STANDARD};
use flate2::{Compression, write::ZlibEncoder};
use serde_json::{Value, json};

use super::jpeg;
use crate::{
    climate::Biome,
    grid::{Cell, parallel},
    hydro::{Lake, LakeId, LakeKind, River, RiverId},
    render::{
        Picture,
        viewer::{self, Blocks},
    },
    world::World,
};

/// The most blocks on a side. A larger world is shown in blocks of several cells.
pub const MOST_BLOCKS: usize = 4096;

/// Heights are kept to a decimetre and discharges to about 1 %, which is all that the page prints.
const STEPS_PER_METRE: f32 = 10.0;
const STEPS_PER_DOUBLING: f32 = 64.0;
/// Stands for the logarithm of zero.
const NO_DISCHARGE: f32 = -4096.0;

/// Writes the page, with at most `side` blocks on a side. `folder` is the world's, as the `area`
/// command that the page offers should name it. The first of the `views` shows first.
pub fn write(
    out: &mut impl Write,
    world: &World,
    folder: &Path,
    views: &[(String, Picture)],
    side: usize,
) -> io::Result<()> {
    let absolute = std::path::absolute(folder).unwrap_or_default();
    let name = absolute.file_name().unwrap_or_default().to_string_lossy();
    let title = Some(&world.config.map.title[..]).filter(|it| !it.is_empty()).unwrap_or(&name);
    let blocks = Blocks::new(world, side);
    let views = parallel::map(views.iter(), |(name, picture)| {
        Ok(json!({"name": name, "jpeg": base64_jpeg(picture)?}))
    });
    let size = world.frame.size();
    let row_width_m = |y| world.frame.row_cell_size_m(y)[0];
    let data = json!({
        "title": title,
        "folder": folder.to_string_lossy(),
        "cells": [size.width(), size.height()],
        "cellM": world.frame.cell_size_m(),
        "rowCellWidthM": Vec::from_iter((0..size.height()).map(row_width_m)),
        "blocks": blocks.counts,
        "blockCells": blocks.side,
        "biomes": Biome::ALL.map(Biome::name),
        "rivers": rivers(world, &blocks),
        "lakes": lakes(world),
        "layers": layers(world, &blocks)?,
        "views": views.into_iter().collect::<io::Result<Vec<_>>>()?,
    });
    // With no `<` in it, no name can end the element that holds the data.
    let data = data.to_string().replace('<', "\\u003c");
    let [before, after] = viewer::page();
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
        parallel::map(blocks.representative.iter(), |&cell| value(cell))
    };
    let (next, fate) = blocks.links(world);
    let steps = |metres: f32| (metres * STEPS_PER_METRE).round() as i32;
    let doublings = |cell| libm::log2f(water.discharge_m3s[cell]) * STEPS_PER_DOUBLING;
    let layers: [(&str, Vec<i32>); 9] = [
        ("next", next),
        ("fate", fate),
        ("cover", of_cells(&|cell| water.cover[cell] as i32)),
        ("biome", of_cells(&|cell| world.biome[cell] as i32)),
        ("surface", of_cells(&|cell| steps(water.surface_m[cell]))),
        ("depth", of_cells(&|cell| steps(water.surface_m[cell] - water.ground_m[cell]))),
        ("discharge", of_cells(&|cell| doublings(cell).round().max(NO_DISCHARGE) as i32)),
        (
            "river",
            blocks
                .label(world.rivers.reaches().map(|(_, reach)| (reach.river.0, &reach.cells[..]))),
        ),
        ("lake", blocks.label(world.lakes.iter().map(|lake| &lake.cells[..]).enumerate())),
    ];
    let packed =
        parallel::map(&layers, |(name, values)| Ok((name.to_string(), pack(values)?.into())));
    Ok(Value::Object(packed.into_iter().collect::<io::Result<_>>()?))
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

fn base64_jpeg(picture: &Picture) -> io::Result<String> {
    let mut bytes = Vec::new();
    jpeg::write(&mut bytes, picture)?;
    Ok(BASE64_STANDARD.encode(bytes))
}
