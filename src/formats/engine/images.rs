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

/// Terrain3D takes the colour map's alpha for a change of roughness, and this for none.
const NEUTRAL_ROUGHNESS: u8 = 128;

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
    if terrain.plan.engine == Engine::Godot {
        files.png("colour", |cell| {
            let [red, green, blue] = colour_at(terrain, colour, cell);
            [red, green, blue, NEUTRAL_ROUGHNESS]
        })?;
    } else {
        files.png("colour", |cell| colour_at(terrain, colour, cell))?;
    }

    if terrain.plan.engine == Engine::Unity {
        let side = terrain.plan.tile_size.width() - 1;
        let size = Size::new(side, side).expect("Unity's tiles have 33 samples or more");
        terrain.biomes.par_chunks(4).enumerate().try_for_each(|(index, four)| {
            let pixels = Raster::from_fn(size, |x, y| {
                let weights = splat_weights(terrain, tile, x, y);
                [0, 1, 2, 3].map(|band| four.get(band).map_or(0, |&biome| weights[biome as usize]))
            });
            let name = terrain.plan.stem(&format!("splat{index}"), tile) + ".png";
            folder.write(name, |out| write_png(out, &pixels, ColorType::Rgba8))
        })
    } else {
        terrain.biomes.par_iter().try_for_each(|&biome| {
            let name = format!("weight_{}", biome.name().replace(' ', "_"));
            files.png(&name, |cell| [weights(terrain, cell)[biome as usize]])
        })
    }
}

/// Each biome's share of a place, by the biome's number. They sum to 255.
type Weights = [u8; Biome::ALL.len()];

fn weights(terrain: &Terrain, sample: Cell) -> Weights {
    let (lattice, mut weights) = (&terrain.plan.lattice, Weights::default());
    if terrain.landscape.samples[sample].wetness != Wetness::Dry {
        weights[Biome::Water as usize] = u8::MAX;
        return weights;
    }
    let (x, y) = lattice.size.xy(sample);
    let cells = lattice.cells_around(x, y);
    let mut shares = cells.map(|(_, weight)| (weight * 255.0) as u8);
    shares[0] = 255 - shares[1] - shares[2] - shares[3];
    for ((cell, _), share) in cells.into_iter().zip(shares) {
        let biome = Some(terrain.world.biome[cell]).filter(|&biome| biome != Biome::Outside);
        weights[biome.unwrap_or(Biome::Water) as usize] += share;
    }
    weights
}

/// A splat map has one pixel fewer a side than its tile has samples, to be a power of two. Unity's
/// shader puts the outer pixels on the outer samples, so neighbouring tiles have equal edges.
fn splat_weights(terrain: &Terrain, tile: Tile, x: usize, y: usize) -> Weights {
    // Pixel i lies i / gaps of the way from sample i to the next.
    let gaps = terrain.plan.tile_size.width() - 2;
    let mut sums = [0; Biome::ALL.len()];
    for (row, down) in [(y, gaps - y), (y + 1, y)] {
        for (column, across) in [(x, gaps - x), (x + 1, x)] {
            let weights = weights(terrain, terrain.plan.sample(tile, column, row));
            for (sum, weight) in sums.iter_mut().zip(weights) {
                *sum += (down * across) as u32 * u32::from(weight);
            }
        }
    }
    // Rounding the running total keeps the sum at 255.
    let (whole, mut total) = ((gaps * gaps) as u32, 0);
    sums.map(|sum| {
        let before = total;
        total += sum;
        if sum == 0 { 0 } else { (total.div_ceil(whole) - before.div_ceil(whole)) as u8 }
    })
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
