//! What tells one sketch or heightmap from another, so that they differ in their names.
//!
//! A checksum would rename everything after one stroke of the brush. This is a field over the map
//! instead, and each name depends only on its value at the name's own marker.

use crate::{
    grid::{Point, Raster, Size, clearance},
    seed::Seed,
    terrain::{Paint, Sketch},
    world::Source,
};

/// The samples on each side.
const SIDE: usize = 128;
/// So many rounds of blur remove the small lakes and islands of a sketch.
const BLUR_ROUNDS: usize = 12;
/// With less blue than this, a sketch has lakes but no coast.
const LEAST_SEA_SHARE: f32 = 0.03;
/// A sketch's field rises by 1 over so many samples from the coast.
const COAST_STEP: f32 = 4.0;
/// A heightmap's field rises by 1 for each such share of the height, or of this many metres.
const HEIGHT_STEP: f32 = 0.05;
const LOW_GROUND_M: f32 = 20.0;

/// The part of a world's source that its names depend on. The default is that of a seed alone.
#[derive(Clone, Debug, Default)]
pub struct Fingerprint(Option<Raster<f32>>);

impl Fingerprint {
    /// The fingerprint of a source.
    pub fn of(source: &Source) -> Self {
        Self(match source {
            Source::Seed => None,
            Source::Sketch(sketch) => Some(from_coast(sketch)),
            Source::Heightmap(_, height_m) | Source::Picture(_, height_m) => {
                Some(sampled(height_m, |m| libm::asinhf(m / LOW_GROUND_M) / HEIGHT_STEP))
            }
        })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// A marker's seed, changed by the field at its share of the map. Each marker rounds the field at
    /// a threshold of its own, so a small change renames a small share of the places that it reaches.
    pub(super) fn mixed_into(&self, marker: Seed, share: Point) -> Seed {
        let Some(field) = &self.0 else { return marker };
        let value = field[field.size().cell_at(field.size().at_share(share))];
        marker.nth(libm::floorf(value + marker.derive("threshold").unit()) as i64 as u64)
    }
}

fn sampled<T: Copy + Sync>(source: &Raster<T>, value: impl Fn(T) -> f32 + Sync) -> Raster<f32> {
    let (own, size) = (source.size(), Size::new(SIDE, SIDE).expect("it is small"));
    Raster::from_fn(size, |x, y| value(source[own.cell_at(own.at_share(size.share(x, y)))]))
}

/// The distance inland from the coast, which is negative at sea. Without a coast it is the distance
/// from the high ground.
fn from_coast(sketch: &Sketch) -> Raster<f32> {
    let sea = sketch.values().iter().filter(|&&paint| paint == Paint::Sea).count();
    let has_coast = sea as f32 > LEAST_SEA_SHARE * sketch.size().count() as f32;
    let lowest = if has_coast { Paint::Sea } else { Paint::Lowland };
    let higher = sampled(sketch, |paint| f32::from(paint > lowest)).blurred(BLUR_ROUNDS);
    let [inside, outside] =
        [true, false].map(|side| clearance(&higher.map(|it| (it > 0.5) == side)));
    inside.zip_map(&outside, |inside, outside| (inside - outside) / COAST_STEP)
}
