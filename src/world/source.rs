//! Where a world's land comes from.

use super::Config;
use crate::{
    grid::{Frame, Raster, Size},
    terrain::Sketch,
};

/// Where a world's land comes from.
#[derive(Clone, Debug, Default)]
pub enum Source {
    /// The config's seed.
    #[default]
    Seed,
    /// The seed, in the shape of a painting.
    Sketch(Sketch),
    /// Given heights, which are finite, or NaN outside the map.
    Heightmap(Frame, Raster<f32>),
    /// The same, from a picture that does not say which shade is the level of the sea.
    Picture(Frame, Raster<f32>),
}

impl Source {
    /// The size of the world that a config makes from this.
    pub fn size(&self, config: &Config) -> Size {
        match self {
            Self::Seed => config.generated_size(None),
            Self::Sketch(sketch) => config.generated_size(Some(sketch)),
            Self::Heightmap(frame, _) | Self::Picture(frame, _) => {
                config.imported_size(frame.size())
            }
        }
    }
}
