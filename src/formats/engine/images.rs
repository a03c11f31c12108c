//! A tile's heights, water, flow, colour and weights, each in the file that the engine reads.

use std::io::{self, Write};

use image::{ColorType, ImageEncoder, codecs::png::PngEncoder};
use rayon::prelude::*;

use super::{Engine, Terrain, exr, landscape::Wetness, lattice, plan::Tile};
use crate::{
    climate::Biome,
    formats::{FileError, output::OutputFolder},
    grid::{Cell, Point, Raster, Size},
    render::Picture,
    world::World,
};

/// The biomes that get a weight map. Water is always one, for the beds.
pub fn biomes(world: &World) -> Vec<Biome> {
    let mut found = [false; 256];
    found[Biome::Water as usize] = true;
    world.biome.values().iter().for_each(|&biome| found[biome as usize] = true);
    Biome::ALL.into_iter().filter(|&biome| found[biome as usize]).collect()
}

pub fn write_tile(
    terrain: &Terrain,
    tile: Tile,
    colour: &Picture,
    folder: &OutputFolder,
) -> Result<(), FileError> {
    let files = TileFiles { terrain, tile, folder };
    let (landscape, samples) = (&terrain.landscape, &terrain.landscape.samples);
    files.heights("height", |cell| samples[cell].ground_m)?;
    files.heights("water", |cell| landscape.water_m(cell).unwrap_or(f32::NAN))?;
    files.png("wet", |cell| [if samples[cell].wetness == Wetness::Dry { 0 } else { 255 }])?;
    if terrain.has_no_data {
        files.png("outside", |cell| [if samples[cell].ground_m.is_nan() { 255 } else { 0 }])?;
    }
    files.png("flow", |cell| {
        let [east, south] = samples[cell].flow;
        let green = if terrain.plan.green_is_north { -south } else { south };
        [east, green, -128].map(|part| 128_u8.wrapping_add_signed(part))
    })?;
    files.png("colour", |cell| colour_at(terrain, colour, cell))?;

    let weight = |cell, biome: &Biome| weight(terrain, cell, *biome);
    if terrain.plan.engine == Engine::Unity {
        terrain.biomes.par_chunks(4).enumerate().try_for_each(|(index, four)| {
            let pixel =
                |cell| [0, 1, 2, 3].map(|i| four.get(i).map_or(0, |biome| weight(cell, biome)));
            files.png(&format!("splat{index}"), pixel)
        })
    } else {
        terrain.biomes.par_iter().try_for_each(|biome| {
            let name = format!("weight_{}", biome.name().replace(' ', "_"));
            files.png(&name, |cell| [weight(cell, biome)])
        })
    }
}

/// A biome's share of a sample. All biomes' shares sum to 255.
fn weight(terrain: &Terrain, sample: Cell, biome: Biome) -> u8 {
    let lattice = &terrain.plan.lattice;
    if terrain.landscape.samples[sample].wetness != Wetness::Dry {
        return if biome == Biome::Water { 255 } else { 0 };
    }
    let (x, y) = lattice.size.xy(sample);
    let cells = lattice.cells_around(x, y);
    let mut shares = cells.map(|(_, weight)| (weight * 255.0) as u8);
    shares[0] = 255 - shares[1] - shares[2] - shares[3];
    let counts = |cell: Cell| match terrain.world.biome[cell] {
        Biome::Outside => biome == Biome::Water,
        found => found == biome,
    };
    (0..4).filter(|&corner| counts(cells[corner].0)).map(|corner| shares[corner]).sum()
}

fn colour_at(terrain: &Terrain, picture: &Picture, sample: Cell) -> [u8; 3] {
    let Ok(pixels) = Size::new(picture.width() as usize, picture.height() as usize) else {
        return picture.get_pixel(0, 0).0;
    };
    let (cells, (x, y)) = (terrain.world.frame.size(), terrain.plan.lattice.size.xy(sample));
    let point = terrain.plan.lattice.point(x, y);
    let across = point.x * pixels.width() as f32 / cells.width() as f32;
    let down = point.y * pixels.height() as f32 / cells.height() as f32;
    let around = lattice::around(pixels, Point::new(across, down));
    [0, 1, 2].map(|band| {
        let part = |(pixel, weight): (Cell, f32)| {
            f32::from(picture.as_raw()[pixel.index() * 3 + band]) * weight
        };
        around.map(part).iter().sum::<f32>().round() as u8
    })
}

struct TileFiles<'a> {
    terrain: &'a Terrain<'a>,
    tile: Tile,
    folder: &'a OutputFolder,
}

impl TileFiles<'_> {
    fn raster<T: Copy + Default + Send + Sync>(
        &self,
        value: impl Fn(Cell) -> T + Sync,
    ) -> Raster<T> {
        let plan = self.terrain.plan;
        Raster::from_fn(plan.tile_size, |x, y| value(plan.sample(self.tile, x, y)))
    }

    fn png<const BANDS: usize>(
        &self,
        what: &str,
        pixel: impl Fn(Cell) -> [u8; BANDS] + Sync,
    ) -> Result<(), FileError>
    where
        [u8; BANDS]: Default,
    {
        let pixels = self.raster(pixel);
        let colour = [ColorType::L8, ColorType::La8, ColorType::Rgb8, ColorType::Rgba8];
        self.folder.write(self.terrain.plan.stem(what, self.tile) + ".png", |out| {
            write_png(out, &pixels, colour[BANDS - 1])
        })
    }

    fn heights(&self, what: &str, height_m: impl Fn(Cell) -> f32 + Sync) -> Result<(), FileError> {
        let (terrain, metres) = (self.terrain, self.raster(height_m));
        let bytes = |order: fn(u16) -> [u8; 2]| metres.map(|height| order(terrain.encode(height)));
        self.folder.write(terrain.heights_name(what, self.tile), |out| {
            match terrain.plan.engine {
                Engine::Unity => {
                    let bytes = bytes(u16::to_le_bytes);
                    let mut south_first = bytes.values().rchunks(bytes.size().width());
                    south_first.try_for_each(|row| out.write_all(row.as_flattened()))
                }
                Engine::Unreal => write_png(out, &bytes(u16::to_ne_bytes), ColorType::L16),
                Engine::Godot => out.write_all(bytes(u16::to_le_bytes).values().as_flattened()),
            }
        })?;
        if terrain.plan.engine == Engine::Godot {
            let metres = metres.map(|height| height.max(terrain.min_m as f32));
            let name = terrain.plan.stem(what, self.tile) + ".exr";
            self.folder.write(name, |out| exr::write(out, &metres))?;
        }
        Ok(())
    }
}

/// Without a gamma or colour chunk, so that engines take the values as they are.
fn write_png<const BYTES: usize>(
    out: impl Write,
    pixels: &Raster<[u8; BYTES]>,
    colour: ColorType,
) -> io::Result<()> {
    let (width, height) = (pixels.size().width() as u32, pixels.size().height() as u32);
    let bytes = pixels.values().as_flattened();
    PngEncoder::new(out).write_image(bytes, width, height, colour.into()).map_err(io::Error::other)
}
