//! Small files in each format, and the ways to read them.

use std::io::Cursor;

use image::{DynamicImage, GrayImage, ImageFormat};
use thalweg::{
    formats::heightmap::{self, Heightmap, Scale},
    grid::Raster,
};
use tiff::{
    encoder::{
        Compression, DirectoryEncoder, TiffEncoder, TiffKindStandard, TiffValue,
        colortype::ColorType,
    },
    tags::Tag,
};

use crate::common::Sandbox;

pub type Tags<'a, 'b> = DirectoryEncoder<'a, &'b mut Cursor<Vec<u8>>, TiffKindStandard>;

/// Reads the first of these files, with the rest beside it.
pub fn read_with(files: &[(&str, &[u8])], scale: Scale) -> Result<Heightmap, String> {
    let sandbox = Sandbox::new();
    for (name, bytes) in files {
        sandbox.write(name, bytes);
    }
    heightmap::read(&sandbox.path(files[0].0), &scale, &|_| Ok(())).map_err(|e| e.to_string())
}

/// Reads the first of these files, given the text of a config's `[heightmap]` section.
pub fn read_with_keys(files: &[(&str, &[u8])], keys: &str) -> Result<Heightmap, String> {
    let sandbox = Sandbox::new();
    for (name, bytes) in files {
        sandbox.write(name, bytes);
    }
    let settings = toml::from_str(keys).unwrap();
    heightmap::read_with(&sandbox.path(files[0].0), &settings, &|_| Ok(()))
        .map_err(|e| e.to_string())
}

pub fn read(name: &str, bytes: impl AsRef<[u8]>) -> Heightmap {
    read_with(&[(name, bytes.as_ref())], Scale::default()).unwrap()
}

#[track_caller]
pub fn assert_refused(name: &str, bytes: impl AsRef<[u8]>, cause: &str) {
    let message = read_with(&[(name, bytes.as_ref())], Scale::default()).unwrap_err();
    assert!(message.contains(name) && message.contains(cause), "{message}");
}

#[track_caller]
pub fn assert_heights(map: &Heightmap, expected: &[f32]) {
    let found = map.elevation_m.values();
    let same = |(a, b): (&f32, &f32)| (a - b).abs() < 1e-3 || a.is_nan() && b.is_nan();
    assert!(found.len() == expected.len() && found.iter().zip(expected).all(same), "{found:?}");
}

pub fn tiff<C: ColorType>(
    width: u32,
    values: &[C::Inner],
    add_tags: impl FnOnce(&mut Tags),
) -> Vec<u8>
where
    [C::Inner]: TiffValue,
{
    let mut file = Cursor::new(Vec::new());
    let height = (values.len() / C::BITS_PER_SAMPLE.len()) as u32 / width;
    let mut encoder = TiffEncoder::new(&mut file).unwrap().with_compression(Compression::Lzw);
    let mut image = encoder.new_image::<C>(width, height).unwrap();
    add_tags(image.encoder());
    image.write_data(values).unwrap();
    file.into_inner()
}

/// Puts the north-west corner at `corner`, with these GeoKeys and their codes.
pub fn place(tags: &mut Tags, corner: [f64; 2], step: f64, keys: &[[u16; 2]]) {
    tags.write_tag(Tag::ModelPixelScaleTag, &[step, step, 0.0][..]).unwrap();
    tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, corner[0], corner[1], 0.0][..]).unwrap();
    let mut directory = vec![1, 1, 0, keys.len() as u16];
    directory.extend(keys.iter().flat_map(|&[key, code]| [key, 0, 1, code]));
    tags.write_tag(Tag::GeoKeyDirectoryTag, &directory[..]).unwrap();
}

/// Hills from about 0 to 1 that are alike under no mirroring.
pub fn hills(size: &str) -> Raster<f32> {
    Raster::from_fn(size.parse().unwrap(), |x, y| {
        let (x, y) = (x as f32, y as f32);
        0.5 + 0.25 * (x / 19.0 + 1.0).sin() * (y / 13.0).cos()
            + 0.2 * (x / 7.0 - y / 31.0).sin() * (y / 5.0).sin()
    })
}

pub fn grey_picture(shades: &Raster<u8>) -> DynamicImage {
    let (width, height) = (shades.size().width() as u32, shades.size().height() as u32);
    GrayImage::from_raw(width, height, shades.values().to_vec()).unwrap().into()
}

pub fn encoded(picture: &DynamicImage, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    picture.write_to(&mut file, format).unwrap();
    file.into_inner()
}

/// An OpenEXR picture with these channels of floats.
pub fn exr(size: (usize, usize), channels: &[(&str, &[f32])]) -> Vec<u8> {
    use exr::prelude::*;
    let channel =
        |(name, values): &(&str, &[f32])| AnyChannel::new(*name, FlatSamples::F32(values.to_vec()));
    let channels = AnyChannels::sort(channels.iter().map(channel).collect());
    let mut file = Cursor::new(Vec::new());
    Image::from_encoded_channels(size, Encoding::SMALL_LOSSLESS, channels)
        .write()
        .to_buffered(&mut file)
        .unwrap();
    file.into_inner()
}

pub const UTM: &[[u16; 2]] = &[[1024, 1], [3072, 32619]];

pub fn png(width: u32, colour: png::ColorType, depth: png::BitDepth, bytes: &[u8]) -> Vec<u8> {
    let row_bytes = width as usize * colour.samples() * depth as usize / 8;
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, (bytes.len() / row_bytes) as u32);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    encoder.write_header().unwrap().write_image_data(bytes).unwrap();
    file
}

pub const GRID: &str = "ncols 3\nnrows 2\nxllcorner 500000\nyllcorner 4000000\ncellsize 10\n\
                        NODATA_value -9999\n1.5 2 3\n4 5 -9999\n";
