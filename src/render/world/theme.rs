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
    /// The mean distance between the rivers drawn, in pens.
    pub river_spacing: f32,
    /// Roads, and the coloured parts of the signs for towns.
    pub road_ink: Rgb,
    /// Names of ranges, and of regions.
    pub range_names: Rgb,
    pub region_names: Rgb,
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
    /// How far they give way to the colour of height in the mountains, from 0 to 1.
    pub highland_fade: f32,
    /// The colour that multiplies the dim side of a globe, unless its colours are data.
    pub globe_shadow: Option<Rgb>,
    /// The colour that multiplies the land in the deepest shadow.
    pub shadow: Rgb,
    /// The highlight that is blended over it in full sun.
    pub sun: Ink,
    /// How strongly the land is shaded.
    pub land_relief: f32,
    /// How strongly the sea floor is shaded.
    pub sea_relief: f32,
}

impl Theme {
    pub fn of(style: MapStyle, is_planet: bool) -> Self {
        match style {
            MapStyle::Atlas if is_planet => WORLD_ATLAS,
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
    river_spacing: 17.0,
    road_ink: Rgb::hex(0xb5372a),
    range_names: Rgb::hex(0x3d2010),
    region_names: Rgb::hex(0x38341f),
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
        Biome::Snow => wash(0xf9fcff, 0.97),
        Biome::Rock => wash(0xc4bbb4, 0.55),
        Biome::Tundra => wash(0xc2c4b8, 0.92),
        Biome::Taiga => wash(0x7ba58e, 0.72),
        Biome::Forest => wash(0x94bc84, 0.6),
        Biome::Rainforest => wash(0x5ea36e, 0.72),
        Biome::Grassland => wash(0xd3dba0, 0.66),
        Biome::Savanna => wash(0xdad68a, 0.8),
        Biome::Shrubland => wash(0xe5d6a6, 0.88),
        Biome::Desert => wash(0xf6dca8, 0.97),
        Biome::Marsh => wash(0x8cbca6, 0.6),
        Biome::Oasis => wash(0x96c080, 0.75),
        Biome::SaltFlat => wash(0xf6f0ea, 0.9),
        Biome::Water | Biome::Outside => wash(0, 0.0),
    },
    softness: 0.8,
    highland_fade: 0.7,
    globe_shadow: Some(Rgb::hex(0x8492b8)),
    shadow: Rgb::hex(0x8288b0),
    sun: wash(0xfffce8, 0.85),
    land_relief: 1.0,
    sea_relief: 0.16,
};

/// A planet is mostly ocean, whose floor is then a large part of the picture.
const WORLD_ATLAS: Theme = Theme {
    shore: 0.55,
    river_spacing: 21.0,
    depths: ramp![0xd8eff5, 0xc2e4f0, 0xabd6ea, 0x93c4e2, 0x78acd6],
    sea_relief: 0.3,
    grid: wash(0x24486c, 0.42),
    ..ATLAS
};

const PARCHMENT: Theme = Theme {
    paper: Rgb::hex(0xf0e1bd),
    ink: Rgb::hex(0x3a2614),
    water_ink: Rgb::hex(0x2e3c40),
    shore: 1.15,
    river_spacing: 34.0,
    road_ink: Rgb::hex(0x8c2e1a),
    range_names: Rgb::hex(0x6e2412),
    region_names: Rgb::hex(0x3e2e16),
    water_names: Rgb::hex(0x1f3036),
    halo: wash(0xeedfb8, 0.92),
    grid: wash(0x5c4426, 0.25),
    heights: ramp![0xf3e5c0, 0xf2e3bc, 0xefddb4, 0xecd7ac],
    depths: ramp![0xb9c6b0, 0xcfd2b6, 0xdad6b8, 0xded8b9],
    salt_lake: Rgb::hex(0xdcdabe),
    salt_pan: Rgb::hex(0xf7eed6),
    biome: |biome| match biome {
        Biome::Snow => wash(0xfaf5e6, 0.55),
        Biome::Tundra => wash(0xe6e0cc, 0.6),
        Biome::Taiga | Biome::Rainforest => wash(0xc4c48c, 0.3),
        Biome::Forest | Biome::Marsh | Biome::Oasis => wash(0xccc890, 0.24),
        Biome::Desert => wash(0xf4d8a0, 0.6),
        _ => wash(0, 0.0),
    },
    softness: 1.0,
    highland_fade: 0.8,
    globe_shadow: Some(Rgb::hex(0xdcc8a8)),
    shadow: Rgb::hex(0xd0c8c8),
    sun: wash(0xfff6dc, 0.6),
    land_relief: 0.2,
    sea_relief: 0.0,
};

const TOPOGRAPHIC: Theme = Theme {
    paper: Rgb::hex(0xffffff),
    ink: Rgb::hex(0x1c1c1c),
    water_ink: Rgb::hex(0x1583c4),
    shore: 0.85,
    river_spacing: 17.0,
    road_ink: Rgb::hex(0xd42a20),
    range_names: Rgb::hex(0x4a2408),
    region_names: Rgb::hex(0x44483c),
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
        Biome::Tundra => wash(0xf0ecee, 1.0),
        Biome::Desert => wash(0xfcf0d4, 1.0),
        _ => wash(0, 0.0),
    },
    softness: 0.0,
    highland_fade: 0.0,
    globe_shadow: Some(Rgb::hex(0x98a4bc)),
    shadow: Rgb::hex(0xb8bccc),
    sun: wash(0xfffff4, 0.6),
    land_relief: 1.0,
    sea_relief: 0.0,
};

/// A neutral background for the views whose colours show data.
pub const PLAIN: Theme = Theme {
    water_ink: Rgb::hex(0x4a6e8e),
    depths: ramp![0xdfe7ec, 0xdfe7ec],
    salt_lake: Rgb::hex(0xdfe7ec),
    shadow: Rgb::hex(0xb0b2c0),
    sun: wash(0xffffff, 0.35),
    globe_shadow: None,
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
    globe_shadow: None,
    sea_relief: 0.0,
    ..ATLAS
};
