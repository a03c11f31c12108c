//! The shapes of plants and boulders, one unit tall, as lists of leaves.
//!
//! Any first part of a list covers the whole shape evenly.

use glam::{Vec2, Vec3};

use crate::{grid::Point, seed::Seed};

/// The shapes of each species.
const VARIANTS: usize = 5;
/// A model is never drawn with fewer leaves than this.
const FEWEST_LEAVES: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Species {
    Broadleaf,
    Conifer,
    Bush,
    Tuft,
    Boulder,
}

impl Species {
    const ALL: [Self; 5] = [Self::Broadleaf, Self::Conifer, Self::Bush, Self::Tuft, Self::Boulder];

    /// The number of one of its models in [`all`].
    pub fn model(self, seed: Seed) -> u8 {
        (self as usize * VARIANTS + (seed.0 % VARIANTS as u64) as usize) as u8
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Leaf {
    pub at: Vec3,
    pub normal: Vec3,
    /// Its radius and its brightness, as factors.
    pub size: f32,
    pub tone: f32,
    /// The share of the sky that it sees.
    pub openness: f32,
}

/// A trunk or a branch, which tapers from its first end.
pub struct Limb {
    pub ends: [Vec3; 2],
    pub radius: f32,
}

pub struct Model {
    leaves: Vec<Leaf>,
    /// The thickest come first.
    pub limbs: Vec<Limb>,
    /// The sum of the squares of the leaves' radii, however many are drawn.
    foliage: f32,
    /// How far it reaches from its stem.
    pub radius: f32,
    /// The middle of its leaves.
    pub heart: Vec3,
    /// The share of sunlight that comes through a leaf.
    pub translucency: f32,
}

impl Model {
    fn new(leaves: Vec<Leaf>, limbs: Vec<Limb>, foliage: f32, translucency: f32) -> Self {
        let radius = leaves.iter().map(|leaf| leaf.at.truncate().length()).fold(0.0, f32::max);
        let heart = leaves.iter().map(|leaf| leaf.at).sum::<Vec3>() / leaves.len() as f32;
        Self { leaves, limbs, foliage, radius, heart, translucency }
    }

    /// The leaves to draw so that they have about this radius, and the radius that they then have.
    #[inline]
    pub fn simplified(&self, radius: f32) -> (&[Leaf], f32) {
        let wanted = (self.foliage / (radius * radius)) as usize;
        let count = wanted.clamp(FEWEST_LEAVES, self.leaves.len());
        (&self.leaves[..count], (self.foliage / count as f32).sqrt())
    }
}

/// Every variant of every species.
pub fn all() -> Vec<Model> {
    let model = |species: Species, seed: Seed| match species {
        Species::Broadleaf => {
            let width = 0.28 + 0.12 * seed.unit();
            crown(seed, Vec3::new(width, width, 0.38), 0.5, 34, 30_000)
        }
        Species::Bush => {
            Model { limbs: Vec::new(), ..crown(seed, Vec3::new(0.55, 0.55, 0.45), 0.3, 14, 3_000) }
        }
        Species::Conifer => conifer(seed),
        Species::Tuft => tuft(seed),
        Species::Boulder => boulder(seed),
    };
    let variants =
        |species| (0..VARIANTS).map(move |n| model(species, Seed(species as u64).nth(n as u64)));
    Species::ALL.into_iter().flat_map(variants).collect()
}

/// The unit vector at a sine of the height, and an angle in turns.
fn toward(sine: f32, turns: f32) -> Vec3 {
    let Point { x, y } = Point::heading(turns);
    (Vec2::new(x, y) * (1.0 - sine * sine).max(0.0).sqrt()).extend(sine)
}

fn any_way(seed: Seed) -> Vec3 {
    toward(seed.nth(0).signed(), seed.nth(1).unit())
}

/// The nth of a sequence of shares and turns that fills the unit square evenly from its start.
fn evenly(n: usize) -> (f32, f32) {
    ((0.5 + n as f32 * 0.754_877_7).fract(), (n as f32 * 0.569_840_3).fract())
}

/// Clumps of leaves on an ellipsoid, each at the end of a branch.
fn crown(seed: Seed, radii: Vec3, middle_z: f32, clumps: usize, leaves: usize) -> Model {
    let middle = Vec3::Z * middle_z;
    let clump = |n: usize| {
        let (seed, (share, turns)) = (seed.derive("clump").nth(n as u64), evenly(n));
        let way = toward(1.0 - 1.75 * share, turns + 0.1 * seed.nth(0).unit());
        let radius = radii.x * (0.22 + 0.24 * seed.nth(1).unit());
        (
            way,
            middle + way * radii * (0.55 + 0.55 * seed.nth(2).unit()),
            radius,
            seed.nth(3).signed(),
        )
    };
    let clumps: Vec<_> = (0..clumps).map(clump).collect();
    let leaf = |n: usize| {
        let (seed, (outward, centre, radius, tone)) =
            (seed.nth(n as u64), clumps[n % clumps.len()]);
        let way = (any_way(seed) + outward * 0.3 + Vec3::Z * 0.3).normalize();
        let out = 0.55 + 0.6 * seed.nth(2).unit();
        let at = centre + way * Vec3::new(1.1, 1.1, 0.8) * (radius * out);
        let depth = ((at - middle) / radii).length().min(1.2) / 1.2;
        Leaf {
            at,
            normal: (way * 0.7 + outward * 0.6 + any_way(seed.nth(3)) * 0.45 + Vec3::Z * 0.25)
                .normalize(),
            size: 0.75 + 0.5 * seed.nth(4).unit(),
            tone: 1.0 + 0.12 * tone + 0.18 * seed.nth(5).signed(),
            openness: (depth * depth * (0.75 + 0.25 * way.z + 0.25 * outward.z)).clamp(0.15, 1.0),
        }
    };
    let fork = Vec3::new(0.03 * seed.nth(0).signed(), 0.0, middle_z);
    let trunk = Limb { ends: [Vec3::Z * -0.05, fork], radius: 0.022 };
    let branches = clumps.iter().take(12).map(|&(way, centre, ..)| Limb {
        ends: [fork * (0.6 + 0.3 * way.z), centre],
        radius: 0.009,
    });
    let limbs = std::iter::once(trunk).chain(branches).collect();
    Model::new((0..leaves).map(leaf).collect(), limbs, 3.2 * radii.x * radii.z, 0.13)
}

/// Whorls of drooping boughs on a straight stem.
fn conifer(seed: Seed) -> Model {
    const BOUGHS: usize = 190;
    const WHORLS: f32 = 19.0;
    let spread = 0.17 + 0.05 * seed.unit();
    let leaf = |n: usize| {
        let (bough, (share, turns)) =
            (seed.derive("bough").nth((n % BOUGHS) as u64), evenly(n % BOUGHS));
        let down = ((share * WHORLS).floor() + 0.8 * bough.nth(0).unit()) / WHORLS;
        // Whorls lie closer together toward the tip.
        let down = down * (0.6 + 0.4 * down);
        let (seed, outward) = (seed.nth(n as u64), toward(0.0, turns));
        let out = seed.nth(0).unit().sqrt();
        let length = spread * (down + 0.03) * (0.75 + 0.4 * bough.nth(1).unit());
        let fuzz =
            any_way(seed.nth(1)) * Vec3::new(1.0, 1.0, 0.5) * (0.008 + 0.24 * length * (1.1 - out));
        Leaf {
            at: Vec3::Z * (0.99 - 0.82 * down - 0.35 * length * out)
                + outward * (length * out)
                + fuzz,
            normal: (outward * 0.8 + Vec3::Z * 0.6 + any_way(seed.nth(2)) * 0.35).normalize(),
            size: 0.4 + 1.1 * down,
            tone: 0.8 + 0.35 * out + 0.12 * seed.nth(3).signed(),
            openness: (0.25 + 0.75 * out * out) * (1.0 - 0.4 * down),
        }
    };
    let trunk = Limb { ends: [Vec3::Z * -0.05, Vec3::Z * 0.7], radius: 0.011 };
    Model::new((0..30_000).map(leaf).collect(), vec![trunk], 0.95 * spread, 0.05)
}

/// Blades that arch out from the ground.
fn tuft(seed: Seed) -> Model {
    const BLADES: usize = 37;
    let leaf = |n: usize| {
        let (blade, (share, turns)) = (seed.nth((n % BLADES) as u64), evenly(n % BLADES));
        let (along, outward) =
            ((blade.unit() + (n / BLADES) as f32 * 0.618_034).fract(), toward(0.0, turns));
        let reach = share.sqrt() * (0.45 + 0.35 * along * along);
        Leaf {
            at: outward * reach + Vec3::Z * (along * (0.6 + 0.4 * blade.nth(1).unit())),
            normal: (outward * 0.25 + Vec3::Z).normalize(),
            size: 1.25 - 0.7 * along,
            tone: 0.7 + 0.4 * along + 0.12 * blade.nth(2).signed(),
            openness: 0.45 + 0.55 * along,
        }
    };
    Model::new((0..40 * BLADES).map(leaf).collect(), Vec::new(), 0.3, 0.04)
}

/// A rock of a few flat faces, half sunk in the ground.
fn boulder(seed: Seed) -> Model {
    let face = |n: usize| {
        let (share, turns) = evenly(n);
        let seed = seed.derive("face").nth(n as u64);
        (toward(1.0 - 1.3 * share, turns + 0.1 * seed.unit()), 0.6 + 0.25 * seed.nth(0).unit())
    };
    let faces: Vec<_> = (0..16).map(face).collect();
    let leaf = |n: usize| {
        let (share, turns) = evenly(n);
        let way = toward(1.0 - 1.1 * share, turns);
        let reaches = faces.iter().map(|&(normal, out)| (out / way.dot(normal).max(1e-3), normal));
        let (reach, normal) = reaches.fold((1.0, way), |a, b| if b.0 < a.0 { b } else { a });
        Leaf {
            at: way * reach,
            normal: (normal + way * 0.4).normalize(),
            size: 1.0,
            tone: 1.0 + 0.12 * seed.nth(n as u64).signed(),
            openness: 0.6 + 0.4 * way.z,
        }
    };
    Model::new((0..2_500).map(leaf).collect(), Vec::new(), 3.5, 0.0)
}
