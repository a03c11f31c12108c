//! The colours of each style.

use crate::{
    climate::Biome,
    render::{
        colour::{Ramp, Rgb, ramp},
        drawing::Ink,
    },
    world::MapStyle,
};

/// The colours of one style.
#[derive(Clone, Copy, Debug)]
pub struct Theme {
    /// Under the legend, and outside the map.
    pub paper: Rgb,
    /// Names on land, the legend and the border.
    pub ink: Rgb,
    /// Rivers and shores.
    pub water_ink: Rgb,
    /// The width of a shoreline, in pens.
    pub shore: f32,
    /// Names of water.
    pub water_names: Rgb,
    pub halo: Ink,
    pub grid: Ink,
    /// From the lowest land to the highest.
    pub heights: Ramp,
    /// From the shore to the deep sea.
    pub depths: Ramp,
    pub salt_lake: Rgb,
    pub salt_pan: Rgb,
    /// What a biome lays over the colour of its height.
    pub biome: fn(Biome) -> Ink,
    /// How far the washes of neighbouring climates run together, from 0 to 1.
    pub softness: f32,
    /// The colour that multiplies the land in the deepest shadow.
    pub shadow: Rgb,
    /// The highlight that is blended over it in full sun.
    pub sun: Ink,
    /// How strongly the sea floor is shaded.
    pub sea_relief: f32,
}

impl Theme {
    pub fn of(style: MapStyle) -> Self {
        match style {
            MapStyle::Atlas => ATLAS,
            MapStyle::Parchment => PARCHMENT,
            MapStyle::Topographic => TOPOGRAPHIC,
        }
    }
}

const fn wash(code: u32, opacity: f32) -> Ink {
    Ink::new(Rgb::hex(code), opacity)
}

pub const ATLAS: Theme = Theme {
    paper: Rgb::hex(0xfaf7ee),
    ink: Rgb::hex(0x1e1a17),
    water_ink: Rgb::hex(0x2f74ad),
    shore: 0.75,
    water_names: Rgb::hex(0x0d4078),
    halo: wash(0xf6f4e2, 0.72),
    grid: wash(0x2c5578, 0.3),
    heights: ramp![
        0x92bb8a, 0xa3c48f, 0xbcd19a, 0xd9dda8, 0xe9dcab, 0xe2c798, 0xcfab88, 0xc4ab9a, 0xe8e2de
    ],
    depths: ramp![0xd3ecf3, 0xb4dcec, 0x9ccce5, 0x87bcdc, 0x74aad2],
    salt_lake: Rgb::hex(0xb4e0d8),
    salt_pan: Rgb::hex(0xf6f0ea),
    biome: |biome| match biome {
        Biome::Snow => wash(0xfdfeff, 0.95),
        Biome::Rock => wash(0xc4bbb4, 0.55),
        Biome::Tundra => wash(0xcfc7ae, 0.4),
        Biome::Taiga => wash(0x84ab90, 0.3),
        Biome::Forest => wash(0x93ba84, 0.15),
        Biome::Rainforest => wash(0x66a67a, 0.38),
        Biome::Grassland => wash(0xd6dca2, 0.42),
        Biome::Savanna => wash(0xe0d894, 0.65),
        Biome::Shrubland => wash(0xe2d6a8, 0.72),
        Biome::Desert => wash(0xf3deb2, 0.85),
        Biome::Marsh => wash(0x8cbca6, 0.6),
        Biome::Oasis => wash(0x96c080, 0.75),
        Biome::SaltFlat => wash(0xf6f0ea, 0.9),
        Biome::Water | Biome::Outside => wash(0, 0.0),
    },
    softness: 0.8,
    shadow: Rgb::hex(0x8288b0),
    sun: wash(0xfffce8, 0.85),
    sea_relief: 0.16,
};

const PARCHMENT: Theme = Theme {
    paper: Rgb::hex(0xf0e1bd),
    ink: Rgb::hex(0x3a2614),
    water_ink: Rgb::hex(0x2e3c40),
    shore: 1.05,
    water_names: Rgb::hex(0x1f3036),
    halo: wash(0xeedfb8, 0.92),
    grid: wash(0x5c4426, 0.25),
    heights: ramp![0xf1e2ba, 0xf2e3bc, 0xeedab0, 0xe8cfa2],
    depths: ramp![0xb9c6b0, 0xcfd2b6, 0xdad6b8, 0xded8b9],
    salt_lake: Rgb::hex(0xdcdabe),
    salt_pan: Rgb::hex(0xf7eed6),
    biome: |biome| match biome {
        Biome::Snow => wash(0xfaf3e0, 0.8),
        Biome::Taiga | Biome::Rainforest => wash(0xb9b880, 0.36),
        Biome::Forest | Biome::Marsh | Biome::Oasis => wash(0xc4c088, 0.3),
        Biome::Desert => wash(0xf4dca8, 0.5),
        _ => wash(0, 0.0),
    },
    softness: 1.0,
    shadow: Rgb::hex(0xd8c8b8),
    sun: wash(0xfff6dc, 0.6),
    sea_relief: 0.0,
};

const TOPOGRAPHIC: Theme = Theme {
    paper: Rgb::hex(0xffffff),
    ink: Rgb::hex(0x1c1c1c),
    water_ink: Rgb::hex(0x1583c4),
    shore: 0.85,
    water_names: Rgb::hex(0x0b64a0),
    halo: wash(0xfdfcf6, 0.85),
    grid: wash(0x1f5f8c, 0.42),
    heights: ramp![0xfdfcf4, 0xfdfaee],
    depths: ramp![0xdcf0fa, 0xcfe9f8, 0xc4e3f6],
    salt_lake: Rgb::hex(0xd6f0ea),
    salt_pan: Rgb::hex(0xf2ecf2),
    biome: |biome| match biome {
        Biome::Taiga | Biome::Forest | Biome::Rainforest | Biome::Oasis => wash(0xd6e9c0, 1.0),
        Biome::Marsh => wash(0xcfe9de, 1.0),
        Biome::Snow => wash(0xeef7fd, 1.0),
        Biome::Desert => wash(0xfcf0d4, 1.0),
        _ => wash(0, 0.0),
    },
    softness: 0.0,
    shadow: Rgb::hex(0xb8bccc),
    sun: wash(0xfffff4, 0.6),
    sea_relief: 0.0,
};

/// A neutral background for the views whose colours show data.
pub const PLAIN: Theme = Theme {
    water_ink: Rgb::hex(0x4a6e8e),
    depths: ramp![0xdfe7ec, 0xdfe7ec],
    salt_lake: Rgb::hex(0xdfe7ec),
    shadow: Rgb::hex(0xb0b2c0),
    sun: wash(0xffffff, 0.35),
    sea_relief: 0.0,
    ..ATLAS
};

/// A dark background for the view of the flow.
pub const NIGHT: Theme = Theme {
    paper: Rgb::hex(0x0d1422),
    ink: Rgb::hex(0xdce6f0),
    water_ink: Rgb::hex(0x3b6890),
    halo: wash(0x0d1422, 0.7),
    grid: wash(0x8fb0d0, 0.15),
    depths: ramp![0x070b14, 0x070b14],
    salt_lake: Rgb::hex(0x1d4a52),
    shadow: Rgb::hex(0xffffff),
    sun: wash(0x8fb0d0, 0.06),
    sea_relief: 0.0,
    ..ATLAS
};
