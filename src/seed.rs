//! Seeds and hashes that give the same numbers on every platform.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

/// The random seed. Each stage derives its own by name, so that adding a stage
/// changes no other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seed(pub u64);

impl Seed {
    /// An independent seed for one purpose.
    pub fn derive(self, purpose: &str) -> Self {
        purpose.bytes().fold(self, |seed, byte| seed.nth(byte.into()))
    }

    /// An independent seed for one of many things. This is SplitMix64's output function.
    #[inline]
    pub const fn nth(self, index: u64) -> Self {
        let z = self.0.wrapping_add(index.wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15));
        let z = (z ^ (z >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        Self(z ^ (z >> 31))
    }

    /// A derived seed as a number from 0 up to 1.
    #[inline]
    pub const fn unit(self) -> f32 {
        (self.0 >> 40) as f32 / (1 << 24) as f32
    }

    /// A derived seed as a number from -1 up to 1.
    #[inline]
    pub const fn signed(self) -> f32 {
        2.0 * self.unit() - 1.0
    }

    /// A generator for a sequence of draws.
    pub fn rng(self) -> ChaCha8Rng {
        ChaCha8Rng::seed_from_u64(self.0)
    }
}
