//! The kinds of country that a scene can be set in, and their colours.

use crate::physics::Vec3;

/// The kind of country. It changes a scene's look, and nothing in its physics.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Biome {
    /// Meadows and rolling hills.
    #[default]
    Grassland,
    /// Broadleaf woods.
    Forest,
    /// Wet, dense forest.
    Rainforest,
    /// Level, waterlogged ground.
    Marsh,
    /// Conifers under mountains.
    Taiga,
    /// Moss beyond the tree line.
    Tundra,
    /// Bare rock and scree.
    Rock,
    /// Lasting snow and ice.
    Snow,
    /// Dry scrub.
    Shrubland,
    /// Tall, dry grass.
    Savanna,
    /// Sand and mesas.
    Desert,
    /// Green banks in a desert.
    Oasis,
    /// Underground, with no sky.
    Cave,
}

impl Biome {
    /// Each biome, with its word in a scene text.
    pub const WORDS: [(&str, Self); 13] = [
        ("grassland", Self::Grassland),
        ("forest", Self::Forest),
        ("rainforest", Self::Rainforest),
        ("marsh", Self::Marsh),
        ("taiga", Self::Taiga),
        ("tundra", Self::Tundra),
        ("rock", Self::Rock),
        ("snow", Self::Snow),
        ("shrubland", Self::Shrubland),
        ("savanna", Self::Savanna),
        ("desert", Self::Desert),
        ("oasis", Self::Oasis),
        ("cave", Self::Cave),
    ];

    pub(crate) fn palette(self) -> Palette {
        match self {
            Self::Grassland => GRASSLAND,
            Self::Forest => FOREST,
            Self::Rainforest => RAINFOREST,
            Self::Marsh => MARSH,
            Self::Taiga => TAIGA,
            Self::Tundra => TUNDRA,
            Self::Rock => ROCK,
            Self::Snow => SNOW,
            Self::Shrubland => SHRUBLAND,
            Self::Savanna => SAVANNA,
            Self::Desert => DESERT,
            Self::Oasis => OASIS,
            Self::Cave => CAVE,
        }
    }
}

/// The look of a biome.
#[derive(Clone, Copy, Debug)]
pub struct Palette {
    pub sky: Vec3,
    pub horizon: Vec3,
    /// How many cross the sky.
    pub clouds: u64,
    pub skyline: Skyline,
    /// The nearest hills, under a sky of full brightness.
    pub hills: Vec3,
    pub woods: Woods,
    /// What covers dry ground, from the side.
    pub turf: Vec3,
    /// As a multiple of a meadow's. It is 0 where nothing grows.
    pub grass_height: f32,
    /// The ground from above.
    pub land: Vec3,
    /// The strip of it that lies along a beach.
    pub verge: Vec3,
    /// How far that reaches from the water, in scene units.
    pub verge_width: f32,
    /// The ground under the turf.
    pub soil: Vec3,
    pub rock: Vec3,
    /// Beaches and beds.
    pub sand: Vec3,
    pub foliage: Vec3,
}

/// The shape of the far land.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Skyline {
    None,
    Plain,
    Hills,
    /// With snow on top.
    Peaks,
    Mesas,
}

/// The trees along the nearer hills.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Woods {
    None,
    Broadleaf,
    Conifer,
}

const GRASSLAND: Palette = Palette {
    sky: Vec3::new(0.33, 0.58, 0.86),
    horizon: Vec3::new(0.86, 0.92, 0.93),
    clouds: 5,
    skyline: Skyline::Hills,
    hills: Vec3::new(0.3, 0.62, 0.5),
    woods: Woods::None,
    turf: Vec3::new(0.42, 0.7, 0.27),
    grass_height: 1.0,
    land: Vec3::new(0.42, 0.62, 0.29),
    verge: Vec3::new(0.336, 0.496, 0.232),
    verge_width: 27.0,
    soil: Vec3::new(0.42, 0.34, 0.3),
    rock: Vec3::new(0.46, 0.47, 0.5),
    sand: Vec3::new(0.85, 0.75, 0.53),
    foliage: Vec3::new(0.24, 0.5, 0.27),
};

const FOREST: Palette = Palette {
    hills: Vec3::new(0.22, 0.52, 0.36),
    woods: Woods::Broadleaf,
    turf: Vec3::new(0.35, 0.62, 0.25),
    land: Vec3::new(0.33, 0.52, 0.25),
    verge: Vec3::new(0.264, 0.416, 0.2),
    ..GRASSLAND
};

const RAINFOREST: Palette = Palette {
    sky: Vec3::new(0.46, 0.66, 0.78),
    horizon: Vec3::new(0.88, 0.94, 0.88),
    clouds: 9,
    hills: Vec3::new(0.12, 0.52, 0.36),
    turf: Vec3::new(0.22, 0.6, 0.24),
    grass_height: 1.8,
    land: Vec3::new(0.19, 0.43, 0.21),
    verge: Vec3::new(0.152, 0.344, 0.168),
    soil: Vec3::new(0.42, 0.28, 0.21),
    sand: Vec3::new(0.62, 0.52, 0.36),
    foliage: Vec3::new(0.13, 0.46, 0.22),
    ..FOREST
};

const MARSH: Palette = Palette {
    sky: Vec3::new(0.55, 0.66, 0.76),
    horizon: Vec3::new(0.9, 0.91, 0.84),
    clouds: 8,
    skyline: Skyline::Plain,
    hills: Vec3::new(0.4, 0.58, 0.42),
    woods: Woods::Broadleaf,
    turf: Vec3::new(0.5, 0.62, 0.26),
    grass_height: 2.4,
    land: Vec3::new(0.4, 0.5, 0.28),
    verge: Vec3::new(0.32, 0.4, 0.224),
    soil: Vec3::new(0.29, 0.25, 0.2),
    sand: Vec3::new(0.5, 0.45, 0.31),
    foliage: Vec3::new(0.36, 0.5, 0.28),
    ..GRASSLAND
};

const TAIGA: Palette = Palette {
    sky: Vec3::new(0.36, 0.54, 0.76),
    horizon: Vec3::new(0.85, 0.9, 0.94),
    clouds: 7,
    skyline: Skyline::Peaks,
    hills: Vec3::new(0.18, 0.42, 0.42),
    woods: Woods::Conifer,
    turf: Vec3::new(0.36, 0.54, 0.29),
    grass_height: 0.7,
    land: Vec3::new(0.33, 0.45, 0.29),
    verge: Vec3::new(0.264, 0.36, 0.232),
    soil: Vec3::new(0.37, 0.35, 0.36),
    sand: Vec3::new(0.66, 0.65, 0.6),
    foliage: Vec3::new(0.33, 0.5, 0.26),
    ..GRASSLAND
};

const TUNDRA: Palette = Palette {
    hills: Vec3::new(0.55, 0.56, 0.46),
    woods: Woods::None,
    turf: Vec3::new(0.6, 0.6, 0.34),
    grass_height: 0.4,
    land: Vec3::new(0.54, 0.54, 0.38),
    verge: Vec3::new(0.432, 0.432, 0.304),
    soil: Vec3::new(0.41, 0.39, 0.39),
    foliage: Vec3::new(0.58, 0.38, 0.22),
    ..TAIGA
};

const ROCK: Palette = Palette {
    sky: Vec3::new(0.24, 0.48, 0.82),
    clouds: 4,
    hills: Vec3::new(0.48, 0.49, 0.54),
    turf: Vec3::new(0.6, 0.59, 0.57),
    grass_height: 0.0,
    land: Vec3::new(0.54, 0.53, 0.52),
    verge: Vec3::new(0.432, 0.424, 0.416),
    soil: Vec3::new(0.43, 0.42, 0.44),
    ..TUNDRA
};

const SNOW: Palette = Palette {
    sky: Vec3::new(0.44, 0.6, 0.82),
    hills: Vec3::new(0.98, 1.04, 1.14),
    turf: Vec3::new(0.96, 0.98, 1.0),
    land: Vec3::new(0.9, 0.93, 0.98),
    verge: Vec3::new(0.837, 0.865, 0.911),
    soil: Vec3::new(0.39, 0.43, 0.51),
    sand: Vec3::new(0.68, 0.76, 0.84),
    ..ROCK
};

const SHRUBLAND: Palette = Palette {
    sky: Vec3::new(0.3, 0.57, 0.88),
    horizon: Vec3::new(0.93, 0.92, 0.85),
    clouds: 3,
    hills: Vec3::new(0.62, 0.62, 0.42),
    turf: Vec3::new(0.66, 0.66, 0.37),
    grass_height: 0.8,
    land: Vec3::new(0.66, 0.62, 0.41),
    verge: Vec3::new(0.528, 0.496, 0.328),
    soil: Vec3::new(0.55, 0.44, 0.34),
    rock: Vec3::new(0.6, 0.56, 0.5),
    foliage: Vec3::new(0.41, 0.51, 0.3),
    ..GRASSLAND
};

const SAVANNA: Palette = Palette {
    horizon: Vec3::new(0.98, 0.9, 0.74),
    skyline: Skyline::Plain,
    hills: Vec3::new(0.76, 0.66, 0.34),
    turf: Vec3::new(0.84, 0.72, 0.32),
    grass_height: 2.0,
    land: Vec3::new(0.76, 0.66, 0.34),
    verge: Vec3::new(0.608, 0.528, 0.272),
    soil: Vec3::new(0.58, 0.35, 0.23),
    foliage: Vec3::new(0.38, 0.51, 0.2),
    ..SHRUBLAND
};

const DESERT: Palette = Palette {
    sky: Vec3::new(0.26, 0.56, 0.9),
    horizon: Vec3::new(0.99, 0.9, 0.76),
    clouds: 0,
    skyline: Skyline::Mesas,
    hills: Vec3::new(0.98, 0.58, 0.32),
    turf: Vec3::new(0.94, 0.8, 0.53),
    grass_height: 0.0,
    land: Vec3::new(0.89, 0.74, 0.49),
    verge: Vec3::new(0.828, 0.688, 0.456),
    soil: Vec3::new(0.7, 0.45, 0.29),
    rock: Vec3::new(0.68, 0.49, 0.36),
    sand: Vec3::new(0.78, 0.64, 0.43),
    ..SHRUBLAND
};

const OASIS: Palette = Palette {
    verge: Vec3::new(0.5, 0.62, 0.29),
    verge_width: 95.0,
    turf: Vec3::new(0.5, 0.68, 0.26),
    grass_height: 1.2,
    sand: Vec3::new(0.85, 0.75, 0.53),
    foliage: Vec3::new(0.3, 0.53, 0.24),
    ..DESERT
};

const CAVE: Palette = Palette {
    sky: Vec3::new(0.03, 0.04, 0.07),
    horizon: Vec3::new(0.07, 0.08, 0.12),
    clouds: 0,
    skyline: Skyline::None,
    turf: Vec3::new(0.33, 0.33, 0.37),
    land: Vec3::new(0.2, 0.2, 0.25),
    verge: Vec3::new(0.16, 0.16, 0.2),
    soil: Vec3::new(0.25, 0.23, 0.26),
    rock: Vec3::new(0.3, 0.3, 0.35),
    sand: Vec3::new(0.34, 0.35, 0.39),
    ..ROCK
};
