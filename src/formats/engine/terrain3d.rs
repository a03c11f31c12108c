//! The regions of Terrain3D, Godot's terrain add-on.
//!
//! An import is snapped to a region, and replaces every region that it touches. So a tile must be
//! whole regions. Its shared edge spills into the next tile's, which that tile then replaces.

/// The regions from the origin to each side of the map.
const REGIONS_EACH_WAY: usize = 16;
/// The samples on the side of the smallest region, and of the default one.
const SMALLEST_REGION: usize = 64;
const DEFAULT_REGION: usize = 256;

/// The shared edge of the last tile takes a region of its own.
pub const MOST_TILES: usize = 2 * REGIONS_EACH_WAY - 1;

/// The samples on the side of the smallest region with which the map holds this many a side.
pub fn least_region(samples: usize) -> usize {
    samples.div_ceil(2 * REGIONS_EACH_WAY).next_power_of_two().max(SMALLEST_REGION)
}

/// Where a terrain lies among the regions.
#[derive(Clone, Copy, Debug)]
pub struct Regions {
    /// The samples on a region's side.
    pub size: usize,
    /// How many samples west and north of the origin the terrain starts.
    pub shift: [usize; 2],
}

impl Regions {
    /// Starts at the origin, if regions no larger than a tile's quads allow it.
    pub fn new(samples: [usize; 2], tile_quads: Option<usize>) -> Self {
        let from_origin = least_region(2 * samples[0].max(samples[1])).max(DEFAULT_REGION);
        let size = tile_quads.map_or(from_origin, |quads| quads.min(from_origin));
        let shift = samples.map(|side| side.div_ceil(size).saturating_sub(REGIONS_EACH_WAY) * size);
        Self { size, shift }
    }
}
