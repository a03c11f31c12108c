//! One web page that holds a world, and works offline.

mod features;
mod packing;

use std::{
    io::{self, Write},
    path::Path,
};

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use super::jpeg;
use crate::{
    climate::Biome,
    grid::{Cell, Crs, parallel},
    render::{
        Picture,
        viewer::{self, Blocks},
        world::BaseMap,
    },
    world::World,
};
use features::Features;
use packing::{flow_steps, pack_all, tenths};

/// The most blocks on a side. A larger world is shown in blocks of several cells.
pub const MOST_BLOCKS: usize = 4096;

/// Writes the page, with at most `side` blocks on a side. `folder` is the world's, as the commands
/// that the page offers should name it. The first of the `views` shows first.
pub fn write(
    out: &mut impl Write,
    world: &World,
    folder: &Path,
    views: &[(String, BaseMap)],
    side: usize,
) -> io::Result<()> {
    let absolute = std::path::absolute(folder).unwrap_or_default();
    let name = absolute.file_name().unwrap_or_default().to_string_lossy();
    let title = Some(&world.config.map.title[..]).filter(|it| !it.is_empty()).unwrap_or(&name);
    let blocks = Blocks::new(world, side);
    let views = parallel::map(views.iter(), |(name, BaseMap { picture, legend, banked_m })| {
        Ok(
            json!({"name": name, "jpeg": base64_jpeg(picture)?, "legend": legend, "bankedM": banked_m}),
        )
    });
    let size = world.frame.size();
    let row_width_m = |y| world.frame.row_cell_size_m(y)[0];
    let placement = world.frame.placement();
    let degrees = matches!(placement.crs, Crs::Geographic(_))
        .then(|| json!({"west": placement.west, "north": placement.north, "step": placement.step}));
    let mut features = Features::new(world, &blocks);
    let data = json!({
        "title": title,
        "folder": folder.to_string_lossy(),
        "cells": [size.width(), size.height()],
        "wraps": size.wraps(),
        "degrees": degrees,
        "cellM": world.frame.cell_size_m(),
        "rowCellWidthM": Vec::from_iter((0..size.height()).map(row_width_m)),
        "blocks": blocks.counts,
        "blockCells": blocks.side,
        "biomes": Biome::ALL.map(Biome::name),
        "rivers": features.rivers(),
        "roads": features.roads(),
        "lakes": features.lakes(),
        "places": features.places(),
        "vertices": features.into_vertices()?,
        "layers": layers(world, &blocks)?,
        "views": views.into_iter().collect::<io::Result<Vec<_>>>()?,
    });
    // With no `<` in it, no name can end the element that holds the data.
    let data = data.to_string().replace('<', "\\u003c");
    let [before, after] = viewer::page();
    write!(out, "{before}{data}{after}")
}

/// A whole number for each block, by the layer's name.
fn layers(world: &World, blocks: &Blocks) -> io::Result<Value> {
    let water = &world.water;
    let of_cells = |value: &(dyn Fn(Cell) -> i32 + Sync)| {
        parallel::map(blocks.representative.iter(), |&cell| value(cell))
    };
    let (next, fate) = blocks.links(world);
    let layers = [
        ("next", next),
        ("fate", fate),
        ("cover", of_cells(&|cell| water.cover[cell] as i32)),
        ("biome", of_cells(&|cell| world.biome[cell] as i32)),
        ("surface", of_cells(&|cell| tenths(water.surface_m[cell]))),
        ("depth", of_cells(&|cell| tenths(water.surface_m[cell] - water.ground_m[cell]))),
        ("discharge", of_cells(&|cell| flow_steps(water.discharge_m3s[cell]))),
        ("change", of_cells(&|cell| tenths(water.ground_m[cell] - world.elevation_m[cell]))),
        ("rain", of_cells(&|cell| world.climate.rain_mm[cell].round() as i32)),
        ("temperature", of_cells(&|cell| tenths(world.climate.temperature_c[cell]))),
        (
            "river",
            blocks
                .label(world.rivers.reaches().map(|(_, reach)| (reach.river.0, &reach.cells[..]))),
        ),
        ("lake", blocks.label(world.lakes.iter().map(|lake| &lake.cells[..]).enumerate())),
    ];
    pack_all(&layers)
}

fn base64_jpeg(picture: &Picture) -> io::Result<String> {
    let mut bytes = Vec::new();
    jpeg::write(&mut bytes, picture)?;
    Ok(BASE64_STANDARD.encode(bytes))
}
