//! Continents and plates.
//!
//! The sphere is divided into blocks of crust. Continents and plates each grow over these from a few
//! nuclei, so a plate may carry an ocean and a continent, and a continent may lie on several plates.

use super::globe::{Globe, random_position, tangent};
use crate::{
    grid::{Raster, Vector, noise::Spectrum},
    seed::Seed,
    terrain::{Character, Shape},
};

/// The blocks of crust, each of which is the farthest from the others of so many tries.
const BLOCKS: u64 = 130;
const TRIES: u64 = 3;
/// Two blocks are neighbours if no third lies within this share of half their distance from their
/// midpoint.
const NEIGHBOURLY: f32 = 0.8;
/// A block has a say where the cosine of its distance is within this of the nearest one's. That rounds
/// the corners of plates and continents.
const BLENDING: f32 = 0.075;
/// Noise that bends all their outlines, and by how far.
const WARP_NOISE: Spectrum = Spectrum::new(1.5, 4, 0.42);
const WARP: f32 = 0.2;

/// Each continent's share of the land, before chance changes it by up to half.
const CONTINENTS: [f32; 5] = [0.4, 0.27, 0.19, 0.1, 0.04];
const SUPERCONTINENT: [f32; 3] = [0.92, 0.04, 0.04];
const ARCHIPELAGO: [f32; 18] = [1.0 / 18.0; 18];
/// Continents keep from a pole where the sine of the latitude is above this.
const POLAR: f32 = 0.88;
/// The costs by which a continent chooses its blocks, of which chance adds up to 1: starting near
/// another, for each unit of cosine; touching another; lying by a pole; and lying in the middle of the
/// great ocean. Each side that a block shares with the continent takes off the last.
const CROWDING_COST: f32 = 6.0;
const TOUCHING_COST: f32 = 2.0;
const POLAR_COST: f32 = 0.8;
const GREAT_OCEAN_COST: f32 = 2.5;
const COMPACTNESS: f32 = 0.24;
/// A continent has a plate for every so many blocks, and the oceans have so many plates.
const BLOCKS_PER_PLATE: usize = 7;
const OCEAN_PLATES: usize = 7;
/// A plate grows this many times less readily across a coast.
const COAST_COST: f32 = 2.2;

struct Block {
    middle: Vector,
    neighbours: Vec<usize>,
    continent: Option<usize>,
    plate: usize,
}

/// The crust of a planet.
pub(super) struct Plates {
    pub is_continental: Raster<bool>,
    /// A point in every cell that a boundary between plates runs through.
    pub boundaries: Vec<Contact>,
}

/// A point where two plates meet.
pub(super) struct Contact {
    pub at: Vector,
    /// The direction into the plate that overrides the other, if their crust is alike.
    pub across: Vector,
    /// How fast they close, from about -1 to 1.
    pub convergence: f32,
    /// The same all along the boundary between the two.
    pub seed: Seed,
}

impl Plates {
    pub fn draw(globe: &Globe, character: &Character, seed: Seed) -> Self {
        let mut blocks = scatter_blocks(seed.derive("blocks"));
        grow_continents(&mut blocks, character, seed.derive("continents"));
        grow_plates(&mut blocks, seed.derive("plates"));

        let warp = [0, 1, 2].map(|axis| globe.noise(WARP_NOISE, seed.derive("warp").nth(axis)));
        let warped = |x, y| {
            let [a, b, c] = warp.each_ref().map(|it| it[(x, y)]);
            (globe.at(x, y) + Vector::new(a, b, c) * WARP).unit()
        };
        let crust = Raster::from_fn(globe.size, |x, y| crust_at(&blocks, warped(x, y)));
        let mut boundaries = Vec::new();
        for cell in globe.size.cells() {
            let ((x, y), own) = (globe.size.xy(cell), crust[cell].0);
            let beside =
                [(globe.size.column(x as isize + 1), y), (x, (y + 1).min(globe.size.height() - 1))];
            if let Some(other) = beside.into_iter().map(|it| crust[it].0).find(|&it| it != own) {
                let plates = [own.min(other), own.max(other)].map(usize::from);
                boundaries.push(contact(&blocks, plates, globe.at(x, y), warped(x, y), seed));
            }
        }
        Self { is_continental: crust.map(|(_, is_continental)| is_continental), boundaries }
    }
}

/// The blocks that have a say at a position, each with its weight.
fn blend(blocks: &[Block], at: Vector) -> impl Iterator<Item = (&Block, f32)> {
    let (_, nearest) = blocks.iter().fold((f32::MIN, &blocks[0]), |best, block| {
        if block.middle.dot(at) > best.0 { (block.middle.dot(at), block) } else { best }
    });
    let near = nearest.neighbours.iter().map(|&other| &blocks[other]).chain([nearest]);
    near.map(move |block| {
        let share = (1.0 - (nearest.middle - block.middle).dot(at) / BLENDING).max(0.0);
        (block, share * share)
    })
}

/// The plate at a position, and whether its crust is continental.
fn crust_at(blocks: &[Block], at: Vector) -> (u8, bool) {
    let (mut votes, mut continental, mut best) = ([0.0; BLOCKS as usize], 0.0, 0);
    for (block, weight) in blend(blocks, at) {
        votes[block.plate] += weight;
        continental += if block.continent.is_some() { weight } else { -weight };
        best = if votes[block.plate] > votes[best] { block.plate } else { best };
    }
    (best as u8, continental > 0.0)
}

fn contact(
    blocks: &[Block],
    plates: [usize; 2],
    at: Vector,
    warped: Vector,
    seed: Seed,
) -> Contact {
    let [from, to] = plates.map(|plate| {
        let own = blocks.iter().filter(|block| block.plate == plate);
        let pull = |block: &Block| block.middle * (0.5 + 0.5 * block.middle.dot(warped)).powi(40);
        own.fold(Vector::default(), |sum, block| sum + pull(block)).unit()
    });
    // Each plate turns about an axis of its own.
    let [own, other] =
        plates.map(|it| random_position(seed.derive("motion").nth(it as u64)).cross(at));
    let (across, seed) =
        (tangent(at, to - from), seed.derive("pairs").nth(plates[0] as u64).nth(plates[1] as u64));
    let side = if seed.derive("side").unit() < 0.5 { -1.0 } else { 1.0 };
    Contact { at, across: across * side, convergence: (own - other).dot(across), seed }
}

fn scatter_blocks(seed: Seed) -> Vec<Block> {
    let mut middles: Vec<Vector> = Vec::new();
    for block in 0..BLOCKS {
        let tries = (0..TRIES).map(|n| random_position(seed.nth(block).nth(n)));
        let nearness = |at: Vector| middles.iter().map(|other| other.dot(at)).fold(-1.0, f32::max);
        middles.extend(least(tries, &nearness));
    }
    let block = |&middle: &Vector| {
        let is_neighbour = |&other: &usize| {
            let (between, half) =
                ((middle + middles[other]) * 0.5, 0.5 * (middles[other] - middle).length());
            half > 0.0
                && middles.iter().all(|&third| (third - between).length() > NEIGHBOURLY * half)
        };
        let neighbours = (0..middles.len()).filter(is_neighbour).collect();
        Block { middle, neighbours, continent: None, plate: 0 }
    };
    middles.iter().map(block).collect()
}

/// Each continent starts far from the others, and takes one block after another, but keeps clear of
/// other continents and of the poles while it can.
fn grow_continents(blocks: &mut [Block], character: &Character, seed: Seed) {
    let shares: &[f32] = match character.shape {
        Shape::Island => &SUPERCONTINENT,
        Shape::Archipelago => &ARCHIPELAGO,
        _ => &CONTINENTS,
    };
    let shares: Vec<_> =
        (0..).zip(shares).map(|(n, share)| share * (1.0 + 0.5 * seed.nth(n).signed())).collect();
    let per_share = character.land_share as f32 * blocks.len() as f32 / shares.iter().sum::<f32>();
    // The great ocean lies about the date line, as the Pacific does.
    let ocean = Vector::new(-1.0, 0.0, 0.4 * seed.signed()).unit();
    for (continent, share) in shares.into_iter().enumerate() {
        let seed = seed.derive("growth").nth(continent as u64);
        for step in 0..((share * per_share).round() as u64).max(1) {
            let cost = |index: usize| {
                let Block { middle, neighbours, .. } = &blocks[index];
                let beside = neighbours.iter().filter_map(|&other| blocks[other].continent);
                let own = beside.clone().filter(|&other| other == continent).count();
                let others =
                    blocks.iter().filter(|it| it.continent.is_some_and(|it| it != continent));
                let crowding = others.map(|other| other.middle.dot(*middle)).fold(0.6, f32::max);
                let is_polar = middle.z.abs() > POLAR;
                let placing = match (step, own) {
                    (0, _) => CROWDING_COST * crowding,
                    (_, 0) => return f32::MAX,
                    _ => TOUCHING_COST * f32::from(beside.count() > own) - COMPACTNESS * own as f32,
                };
                placing
                    + POLAR_COST * f32::from(is_polar)
                    + GREAT_OCEAN_COST * (middle.dot(ocean) - 0.5).max(0.0)
                    + seed.nth(index as u64).unit()
            };
            let free = (0..blocks.len()).filter(|&index| blocks[index].continent.is_none());
            if let Some(next) = least(free, &cost) {
                blocks[next].continent = Some(continent);
            }
        }
    }
}

/// Plates spread from their nuclei at speeds of their own, until they meet.
fn grow_plates(blocks: &mut [Block], seed: Seed) {
    let mut nuclei: Vec<usize> = Vec::new();
    let continents =
        blocks.iter().filter_map(|block| block.continent).max().map_or(0, |last| last + 1);
    for continent in (0..continents).map(Some).chain([None]) {
        let own = || (0..blocks.len()).filter(|&index| blocks[index].continent == continent);
        for _ in 0..continent.map_or(OCEAN_PLATES, |_| (own().count() + 3) / BLOCKS_PER_PLATE) {
            let nearness = |index: usize| {
                let others =
                    nuclei.iter().map(|&other| blocks[other].middle.dot(blocks[index].middle));
                others.fold(0.0, f32::max) + 0.1 * seed.nth(index as u64).unit()
            };
            nuclei.extend(least(own(), &nearness));
        }
    }
    let (mut times, mut open) = (vec![f32::MAX; blocks.len()], Vec::from_iter(0..blocks.len()));
    for (plate, &nucleus) in nuclei.iter().enumerate() {
        (times[nucleus], blocks[nucleus].plate) = (0.0, plate);
    }
    while let Some(from) = least(open.iter().copied(), &|index| times[index]) {
        open.retain(|&index| index != from);
        let slowness = 1.0 + seed.derive("speed").nth(blocks[from].plate as u64).unit();
        for to in blocks[from].neighbours.clone() {
            let cost =
                if blocks[to].continent == blocks[from].continent { 1.0 } else { COAST_COST };
            let time =
                times[from] + cost * slowness * (blocks[to].middle - blocks[from].middle).length();
            if time < times[to] {
                (times[to], blocks[to].plate) = (time, blocks[from].plate);
            }
        }
    }
}

/// The item that costs least.
pub(super) fn least<T: Copy>(items: impl Iterator<Item = T>, cost: &dyn Fn(T) -> f32) -> Option<T> {
    items.map(|item| (cost(item), item)).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, item)| item)
}
