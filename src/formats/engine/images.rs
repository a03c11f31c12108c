//! A tile's heights, water, flow, colour and weights, each in the file that the engine reads.

use std::io::{self, Seek, Write};

use exr::prelude::{Encoding, Image, SpecificChannels, Vec2, WritableImage};
use image::{ColorType, ImageEncoder, codecs::png::PngEncoder};

use super::{
    terrain::Terrain,
    tiling::{Engine, Tile},
};
use crate::{
    formats::{FileError, output::OutputFolder},
    grid::{Cell, Point, Raster, Size, parallel},
    render::{Picture, texture},
    world::heightfield::{Weights, Wetness},
};

/// Terrain3D takes the colour map's alpha for a change of roughness, and this for none.
const NEUTRAL_ROUGHNESS: u8 = 128;
/// The masks of sediment and erosion are half grey at these depths. They are the same for every
/// world, so that the masks of neighbouring zooms agree.
pub const HALF_SEDIMENT_M: f32 = 5.0;
pub const HALF_EROSION_M: f32 = 100.0;

pub fn write_tile(
    terrain: &Terrain,
    tile: Tile,
    colour: &Picture,
    folder: &OutputFolder,
) -> Result<(), FileError> {
    let files = TileFiles { terrain, tile, folder };
    let (field, samples) = (&terrain.field, &terrain.field.samples);
    files.heights("height", |cell| samples[cell].ground_m)?;
    files.heights("water", |cell| field.water_m(cell).unwrap_or(f32::NAN))?;
    files.png("wet", |cell| [if samples[cell].wetness == Wetness::Dry { 0 } else { 255 }])?;
    if terrain.has_no_data {
        files.png("outside", |cell| [if samples[cell].ground_m.is_nan() { 255 } else { 0 }])?;
    }
    let flow = files.raster(|cell| {
        let Point { x: east, y: south } = samples[cell].flow_ms() * (1.0 / field.top_speed_ms);
        let green = if terrain.tiling.green_is_north { -south } else { south };
        let [red, green] = [east, green].map(|share| flow_value(share).to_ne_bytes());
        [red[0], red[1], green[0], green[1], 0, 0]
    });
    folder.write(terrain.tiling.stem("flow", tile) + ".png", |out| {
        write_png(out, &flow, ColorType::Rgb16)
    })?;
    files.png("foam", |cell| [samples[cell].foam])?;
    if let Some(geology) = &terrain.world.geology {
        files.mask("hardness", &geology.hardness, |hardness| hardness)?;
        files.mask("sediment", &geology.sediment_m, |m| m / (m + HALF_SEDIMENT_M))?;
        files.mask("erosion", &geology.eroded_m, |m| m.max(0.0) / (m.max(0.0) + HALF_EROSION_M))?;
    }
    let colour_at = |cell| {
        let (x, y) = field.lattice.size.xy(cell);
        texture::colour_at(colour, terrain.world, field.lattice.point(x, y))
    };
    if terrain.tiling.engine == Engine::Godot {
        let with_alpha = |[red, green, blue]: [u8; 3]| [red, green, blue, NEUTRAL_ROUGHNESS];
        files.png("colour", |cell| with_alpha(colour_at(cell)))?;
    } else {
        files.png("colour", colour_at)?;
    }

    if terrain.tiling.engine == Engine::Unity {
        let side = terrain.tiling.tile_size.width() - 1;
        let size = Size::new(side, side).expect("Unity's tiles have 33 samples or more");
        parallel::try_for_each(terrain.biomes.chunks(4).enumerate(), |(index, four)| {
            let pixels = Raster::from_fn(size, |x, y| {
                let weights = splat_weights(terrain, tile, x, y);
                [0, 1, 2, 3].map(|band| four.get(band).map_or(0, |&biome| weights[biome as usize]))
            });
            let name = terrain.tiling.stem(&format!("splat{index}"), tile) + ".png";
            folder.write(name, |out| write_png(out, &pixels, ColorType::Rgba8))
        })
    } else {
        parallel::try_for_each(&terrain.biomes, |&biome| {
            let name = format!("weight_{}", biome.name().replace(' ', "_"));
            files.png(&name, |cell| [field.weights(terrain.world, cell)[biome as usize]])
        })
    }
}

/// A share of the top speed in 16 bits, so that a lake's slow current survives. An engine that
/// keeps only 8 of them finds still water at exactly 128.
fn flow_value(share: f32) -> u16 {
    ((128.0 + 127.0 * share) * 257.0).round() as u16
}

/// A splat map has one pixel fewer a side than its tile has samples, to be a power of two. Unity's
/// shader puts the outer pixels on the outer samples, so neighbouring tiles have equal edges.
fn splat_weights(terrain: &Terrain, tile: Tile, x: usize, y: usize) -> Weights {
    // Pixel i lies i / gaps of the way from sample i to the next.
    let gaps = terrain.tiling.tile_size.width() - 2;
    let samples = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(east, south)| {
        let times = [gaps - x, x][east] * [gaps - y, y][south];
        (terrain.tiling.sample(tile, x + east, y + south), times as u32)
    });
    terrain.field.blended_weights(terrain.world, samples)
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
        let tiling = self.terrain.tiling;
        Raster::from_fn(tiling.tile_size, |x, y| value(tiling.sample(self.tile, x, y)))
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
        self.folder.write(self.terrain.tiling.stem(what, self.tile) + ".png", |out| {
            write_png(out, &pixels, colour[BANDS - 1])
        })
    }

    /// A layer of the world in grey, which `share` takes from 0 to 1. No-data is black.
    fn mask(
        &self,
        what: &str,
        layer: &Raster<f32>,
        share: fn(f32) -> f32,
    ) -> Result<(), FileError> {
        let lattice = self.terrain.field.lattice;
        self.png(what, |cell| {
            let (x, y) = lattice.size.xy(cell);
            [(share(layer.sample(lattice.point(x, y))) * 255.0).round() as u8]
        })
    }

    fn heights(&self, what: &str, height_m: impl Fn(Cell) -> f32 + Sync) -> Result<(), FileError> {
        let (terrain, metres) = (self.terrain, self.raster(height_m));
        let bytes = |order: fn(u16) -> [u8; 2]| metres.map(|height| order(terrain.encode(height)));
        self.folder.write(terrain.heights_name(what, self.tile), |out| {
            match terrain.tiling.engine {
                Engine::Unity => {
                    let bytes = bytes(u16::to_le_bytes);
                    let mut south_first = bytes.values().rchunks(bytes.size().width());
                    south_first.try_for_each(|row| out.write_all(row.as_flattened()))
                }
                Engine::Unreal => write_png(out, &bytes(u16::to_ne_bytes), ColorType::L16),
                Engine::Godot => out.write_all(bytes(u16::to_le_bytes).values().as_flattened()),
            }
        })?;
        if terrain.tiling.engine == Engine::Godot {
            let metres = metres.map(|height| height.max(terrain.min_m as f32));
            let name = terrain.tiling.stem(what, self.tile) + ".exr";
            self.folder.write(name, |out| write_exr(out, &metres))?;
        }
        Ok(())
    }
}

/// As Terrain3D wants it: three equal channels of whole floats.
fn write_exr(out: impl Write + Seek, metres: &Raster<f32>) -> io::Result<()> {
    let size = (metres.size().width(), metres.size().height());
    let channels = SpecificChannels::rgb(|Vec2(x, y)| <(f32, f32, f32)>::from([metres[(x, y)]; 3]));
    let image = Image::from_encoded_channels(size, Encoding::UNCOMPRESSED, channels);
    image.write().to_buffered(out).map_err(io::Error::other)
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
