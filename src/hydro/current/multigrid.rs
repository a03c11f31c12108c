//! Solves for the potentials in a network of conductances.
//!
//! The method is flexible conjugate gradients, preconditioned by algebraic multigrid with pairwise
//! aggregation and a K-cycle (Notay 2010). Aggregates follow the links, so they never join two bends
//! of a river across the land between them. It runs on one thread, in one order.

use wide::f64x4;

/// The solve ends when the flows are out by this share of all that enters and leaves, or after
/// this many iterations.
const TOLERANCE: f64 = 2e-4;
const MOST_ITERATIONS: usize = 80;
/// A node is paired only over a link that has this share of its strongest.
const STRONG_SHARE: f32 = 0.3;
/// The aggregate of a node that has no links, and so needs no coarser level.
const NONE: u32 = u32::MAX;

/// A node, and the conductance to it.
type Neighbour = (u32, f32);

/// A conductance between two nodes. Several between the same two add up.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub from: u32,
    pub to: u32,
    conductance: f32,
}

impl Link {
    pub fn new(from: usize, to: usize, conductance: f32) -> Self {
        Self { from: from as u32, to: to as u32, conductance }
    }
}

/// Nodes, their links, and each one's conductance to a potential of 0. Every connected part has some
/// of the last.
pub(super) struct Network {
    /// Where each node's neighbours start, and where the last one's end.
    starts: Vec<u32>,
    /// Where those that come later than the node itself start.
    middles: Vec<u32>,
    neighbours: Vec<Neighbour>,
    ground: Vec<f32>,
    /// One over all of a node's conductances together.
    per_diagonal: Vec<f64>,
}

/// A coarser network, and the node in it of each node of the finer one.
struct Level {
    aggregate: Vec<u32>,
    network: Network,
}

impl Network {
    pub fn new(mut links: Vec<Link>, ground: Vec<f32>) -> Self {
        // Merging before the two directions are filed keeps them exactly equal.
        for link in &mut links {
            (link.from, link.to) = (link.from.min(link.to), link.from.max(link.to));
        }
        let (starts, mut later) =
            filed(ground.len(), links.iter().map(|it| (it.from, (it.to, it.conductance))));
        links.clear();
        for (from, &[start, end]) in starts.array_windows().enumerate() {
            let row = &mut later[start as usize..end as usize];
            row.sort_by_key(|&(to, _)| to);
            let merged = |same: &[Neighbour]| {
                Link::new(from, same[0].0 as usize, same.iter().map(|it| it.1).sum())
            };
            links.extend(row.chunk_by(|a, b| a.0 == b.0).map(merged));
        }
        drop(later);
        let both_ways = links.iter().flat_map(|it| {
            [(it.from, (it.to, it.conductance)), (it.to, (it.from, it.conductance))]
        });
        let (starts, neighbours) = filed(ground.len(), both_ways);
        let rows =
            || starts.array_windows().map(|&[from, to]| &neighbours[from as usize..to as usize]);
        let middle = |(row, node): (&[Neighbour], u32)| {
            starts[node as usize] + row.partition_point(|it| it.0 < node) as u32
        };
        let middles = rows().zip(0..).map(middle).collect();
        let total = |(row, &ground): (&[Neighbour], &f32)| {
            row.iter().fold(f64::from(ground), |sum, it| sum + f64::from(it.1))
        };
        let per_diagonal = rows().zip(&ground).map(total).map(f64::recip).collect();
        Self { starts, middles, neighbours, ground, per_diagonal }
    }

    fn len(&self) -> usize {
        self.ground.len()
    }

    #[inline]
    fn row(&self, node: usize) -> &[Neighbour] {
        &self.neighbours[self.starts[node] as usize..self.starts[node + 1] as usize]
    }

    /// The neighbours that come before a node, and those that come after it.
    #[inline]
    fn halves(&self, node: usize) -> (&[Neighbour], &[Neighbour]) {
        self.row(node).split_at((self.middles[node] - self.starts[node]) as usize)
    }

    /// The potentials at which what is `added` to each node flows away.
    pub fn solve(&self, added: Vec<f64>) -> Vec<f64> {
        let mut levels: Vec<Level> = Vec::new();
        while let finer = levels.last().map_or(self, |level| &level.network)
            && !finer.neighbours.is_empty()
        {
            let pairs = finer.paired();
            let fours = pairs.network.paired();
            let through =
                |&pair: &u32| if pair == NONE { NONE } else { fours.aggregate[pair as usize] };
            levels.push(Level {
                aggregate: pairs.aggregate.iter().map(through).collect(),
                network: fours.network,
            });
        }
        let tolerance = TOLERANCE * magnitude(&added);
        self.iterate(&levels, added, MOST_ITERATIONS, tolerance)
    }

    /// Joins each node to the free neighbour that it is most strongly linked to, or else to the
    /// aggregate of its strongest.
    fn paired(&self) -> Level {
        let (mut aggregate, mut ground) = (vec![NONE; self.len()], Vec::new());
        let by_strength = |a: &&Neighbour, b: &&Neighbour| a.1.total_cmp(&b.1);
        for node in 0..self.len() {
            let strongest = self.row(node).iter().max_by(by_strength);
            let Some(&(strongest, most)) = strongest.filter(|_| aggregate[node] == NONE) else {
                continue;
            };
            let free = self.row(node).iter().filter(|it| aggregate[it.0 as usize] == NONE);
            let partner = free.max_by(by_strength).filter(|it| it.1 >= STRONG_SHARE * most);
            let partner = partner.map_or(strongest, |it| it.0) as usize;
            if aggregate[partner] == NONE {
                aggregate[partner] = ground.len() as u32;
                ground.push(self.ground[partner]);
            }
            aggregate[node] = aggregate[partner];
            ground[aggregate[node] as usize] += self.ground[node];
        }
        let mut links = Vec::new();
        for (node, &from) in aggregate.iter().enumerate() {
            let coarse = |&(other, conductance): &Neighbour| Link {
                from,
                to: aggregate[other as usize],
                conductance,
            };
            links.extend(self.row(node).iter().map(coarse).filter(|link| link.from < link.to));
        }
        Level { aggregate, network: Self::new(links, ground) }
    }

    /// Flexible conjugate gradients, from potentials of 0.
    fn iterate(
        &self,
        levels: &[Level],
        mut residual: Vec<f64>,
        most: usize,
        tolerance: f64,
    ) -> Vec<f64> {
        let add = |to: &mut [f64], factor: f64, from: &[f64]| {
            to.iter_mut().zip(from).for_each(|(to, from)| *to += factor * from);
        };
        let mut potential = vec![0.0; self.len()];
        let mut last: Option<(Vec<f64>, Vec<f64>, f64)> = None;
        for left in (0..most).rev() {
            let (mut direction, mut outflow) = self.cycle(levels, &residual);
            if let Some((last_direction, last_outflow, last_energy)) = &last {
                let overlap = dot(&direction, last_outflow) / last_energy;
                add(&mut direction, -overlap, last_direction);
                add(&mut outflow, -overlap, last_outflow);
            }
            let energy = dot(&direction, &outflow);
            if energy <= 0.0 {
                break;
            }
            let length = dot(&direction, &residual) / energy;
            add(&mut potential, length, &direction);
            add(&mut residual, -length, &outflow);
            if left == 0 || tolerance > 0.0 && magnitude(&residual) <= tolerance {
                break;
            }
            last = Some((direction, outflow, energy));
        }
        potential
    }

    /// A rough solution: a sweep of Gauss-Seidel, two iterations on the next level, and a sweep back.
    /// Also returns what flows out of each node at those potentials.
    ///
    /// A sweep leaves each node in balance with the neighbours that it has passed. So only the
    /// others count toward what is left over.
    fn cycle(&self, levels: &[Level], added: &[f64]) -> (Vec<f64>, Vec<f64>) {
        let mut potential = vec![0.0; self.len()];
        for node in 0..self.len() {
            potential[node] =
                (added[node] + pull(self.halves(node).0, &potential)) * self.per_diagonal[node];
        }
        if let [Level { aggregate, network }, coarser @ ..] = levels {
            let members = || aggregate.iter().enumerate().filter(|it| *it.1 != NONE);
            let mut residual = vec![0.0; network.len()];
            for (node, &coarse) in members() {
                residual[coarse as usize] += pull(self.halves(node).1, &potential);
            }
            let correction = network.iterate(coarser, residual, 2, 0.0);
            members().for_each(|(node, &coarse)| potential[node] += correction[coarse as usize]);
        }
        let mut outflow = vec![0.0; self.len()];
        for node in (0..self.len()).rev() {
            let (earlier, later) = self.halves(node);
            let from_earlier = added[node] + pull(earlier, &potential);
            let own = (from_earlier + pull(later, &potential)) * self.per_diagonal[node];
            (potential[node], outflow[node]) = (own, from_earlier);
            later.iter().for_each(|&(other, it)| outflow[other as usize] -= f64::from(it) * own);
        }
        (potential, outflow)
    }
}

/// What some neighbours would send a node that was at 0.
#[inline]
fn pull(neighbours: &[Neighbour], potential: &[f64]) -> f64 {
    neighbours.iter().map(|&(other, it)| f64::from(it) * potential[other as usize]).sum()
}

/// In four running sums, which the processor can add at once.
fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<4>(), b.as_chunks::<4>());
    let sums =
        a.iter().zip(b).fold(f64x4::ZERO, |sums, (&a, &b)| sums + f64x4::from(a) * f64x4::from(b));
    sums.to_array().into_iter().chain(a_rest.iter().zip(b_rest).map(|(a, b)| a * b)).sum()
}

fn magnitude(flows: &[f64]) -> f64 {
    flows.iter().map(|it| it.abs()).sum()
}

/// Sorts entries by their row, keeping their order. Returns where each row starts, and the entries.
fn filed(
    rows: usize,
    entries: impl Iterator<Item = (u32, Neighbour)> + Clone,
) -> (Vec<u32>, Vec<Neighbour>) {
    let mut starts = vec![0_u32; rows + 1];
    entries.clone().for_each(|(row, _)| starts[row as usize + 1] += 1);
    (0..rows).for_each(|row| starts[row + 1] += starts[row]);
    let (mut next, mut sorted) = (starts.clone(), vec![(0, 0.0); starts[rows] as usize]);
    entries.for_each(|(row, entry)| {
        sorted[next[row as usize] as usize] = entry;
        next[row as usize] += 1;
    });
    (starts, sorted)
}
