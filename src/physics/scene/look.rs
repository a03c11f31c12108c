//! What bodies and props are drawn as.

use super::Biome;
use crate::physics::Vec3;

/// What something is drawn as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Style {
    /// One flat colour.
    Plain,
    /// Bare stone.
    Rock,
    /// Stone under the biome's turf, or under sand where it is wet.
    Ground,
    /// The inside of a cave. Nothing grows in it, and no daylight reaches its water.
    Cave,
    /// A wooden box.
    Crate,
    /// A person.
    Figure,
    /// A clump of blades that sway, and bend with the current.
    Weed,
    /// Reeds with seed heads.
    Reeds,
    /// A broadleaf tree.
    Tree,
    /// A spruce.
    Conifer,
    /// A palm.
    Palm,
    /// A tree with a flat crown.
    Acacia,
    /// A cactus.
    Cactus,
    /// A bush.
    Shrub,
    /// A timber bridge on piles.
    Bridge,
    /// A stone bridge.
    Arch,
    /// A cart track.
    Road,
    /// Nothing.
    Hidden,
}

impl Style {
    /// Each style, with its word in a scene text.
    pub(crate) const WORDS: [(&str, Self); 18] = [
        ("plain", Self::Plain),
        ("rock", Self::Rock),
        ("ground", Self::Ground),
        ("cave", Self::Cave),
        ("crate", Self::Crate),
        ("figure", Self::Figure),
        ("weed", Self::Weed),
        ("reeds", Self::Reeds),
        ("tree", Self::Tree),
        ("conifer", Self::Conifer),
        ("palm", Self::Palm),
        ("acacia", Self::Acacia),
        ("cactus", Self::Cactus),
        ("shrub", Self::Shrub),
        ("bridge", Self::Bridge),
        ("arch", Self::Arch),
        ("road", Self::Road),
        ("hidden", Self::Hidden),
    ];

    /// Its colour unless the text gives one.
    pub(crate) fn usual_color(self, biome: Biome) -> Vec3 {
        let palette = biome.palette();
        match self {
            Self::Plain | Self::Hidden => Vec3::new(0.5, 0.5, 0.55),
            Self::Rock => palette.rock,
            Self::Ground => palette.soil,
            Self::Cave => Vec3::new(0.13, 0.14, 0.19),
            Self::Crate => Vec3::new(0.8, 0.57, 0.31),
            Self::Figure => Vec3::new(1.0, 0.62, 0.1),
            Self::Weed => Vec3::new(0.22, 0.56, 0.3),
            Self::Reeds => Vec3::new(0.5, 0.6, 0.26),
            Self::Tree | Self::Acacia | Self::Shrub => palette.foliage,
            Self::Conifer => Vec3::new(0.13, 0.36, 0.28),
            Self::Palm => Vec3::new(0.24, 0.55, 0.22),
            Self::Cactus => Vec3::new(0.33, 0.55, 0.36),
            Self::Bridge => Vec3::new(0.62, 0.44, 0.27),
            Self::Arch => Vec3::new(0.72, 0.68, 0.6),
            Self::Road => Vec3::new(0.68, 0.58, 0.42),
        }
    }
}

/// The `look_2d` component.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    /// What it is drawn as.
    pub style: Style,
    /// Its main colour.
    pub color: Vec3,
    /// Higher layers are drawn later.
    pub layer: i32,
}
