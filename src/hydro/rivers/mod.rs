//! The river network: a graph of reaches, as read from the layers.

mod course;
mod delta;
mod drops;
mod hydraulics;
mod layout;
mod meander;
mod segments;
mod trace;

use std::ops::Index;

use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;

use super::LakeId;
use crate::grid::{Cell, Point};
pub use hydraulics::Hydraulics;

/// A reach's number. Every reach has a lower number than those downstream of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ReachId(pub usize);

/// A river's place in [`RiverNetwork::rivers`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RiverId(pub usize);

/// How a reach ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mouth {
    /// It meets other reaches, and this one carries on from there.
    Junction(ReachId),
    /// It enters a lake or a salt pan.
    Lake(LakeId),
    /// It enters the sea.
    Sea,
    /// It leaves the map.
    Rim,
    /// It spreads until it is less than a stream, which happens only without `runoff.converge`.
    Fades,
}

/// How violently a reach drops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DropKind {
    /// White water.
    Rapids,
    /// A fall.
    Waterfall,
}

/// A steep run of a reach's cells.
#[derive(Clone, Debug, PartialEq)]
pub struct RiverDrop {
    /// How violent it is.
    pub kind: DropKind,
    /// The positions in [`Reach::cells`] of the cells that the water drops from.
    pub steps: std::ops::Range<usize>,
    /// The height lost over the whole run.
    pub height_m: f32,
}

/// A point of a river's smooth line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vertex {
    /// Where it is.
    pub at: Point,
    /// The height of the water there. It never rises along the line.
    pub surface_m: f32,
    /// The flow there.
    pub discharge_m3s: f32,
}

/// A channel between a source, junction or lake and the next junction, lake or mouth.
#[derive(Clone, Debug, PartialEq)]
pub struct Reach {
    /// Its channel cells, downstream. A junction's cell is the first of the reach below it.
    pub cells: Vec<Cell>,
    /// Its smooth line of two or more points, downstream, with bends finer than a cell. It ends
    /// where the next reach's line starts, or on the shore. At a planet's seam it jumps to the other side.
    pub course: Vec<Vertex>,
    /// The side arms of its delta, if it has one. Each leaves `course` and ends on the shore.
    pub delta_arms: Vec<Vec<Vertex>>,
    /// The lake that it flows out of.
    pub from_lake: Option<LakeId>,
    /// How it ends.
    pub mouth: Mouth,
    /// The river that it is part of.
    pub river: RiverId,
    /// Its Strahler order, carried through lakes.
    pub order: u8,
    /// The flow in its last cell.
    pub discharge_m3s: f32,
    /// Its length along the cells.
    pub length_m: f32,
    /// Its fall divided by its length.
    pub slope: f32,
    /// Its section and speed, from that discharge and slope.
    pub hydraulics: Hydraulics,
    /// Its rapids and waterfalls, downstream.
    pub drops: Vec<RiverDrop>,
}

/// What bears one name: a chain of reaches that is the largest at each junction and lake.
#[derive(Clone, Debug, PartialEq)]
pub struct River {
    /// Its reaches, from source to mouth.
    pub reaches: Vec<ReachId>,
    /// Its length, with the straight way across each lake.
    pub length_km: f64,
}

/// All reaches, each linked to the one that gets its water, at a junction or through a lake.
/// No line of theirs meets itself or crosses another.
#[derive(Clone, Debug, Default)]
pub struct RiverNetwork {
    graph: DiGraph<Reach, ()>,
    rivers: Vec<River>,
}

impl RiverNetwork {
    /// Every reach, upstream ones first.
    pub fn reaches(
        &self,
    ) -> impl DoubleEndedIterator<Item = (ReachId, &Reach)> + ExactSizeIterator {
        self.graph.node_indices().map(|node| (ReachId(node.index()), &self.graph[node]))
    }

    /// Every reach, to move onto another grid.
    pub(crate) fn reaches_mut(&mut self) -> impl Iterator<Item = &mut Reach> {
        self.graph.node_weights_mut()
    }

    /// Every river, longest first.
    pub fn rivers(&self) -> &[River] {
        &self.rivers
    }

    /// The river that each channel cell is part of.
    pub(crate) fn by_cell(&self) -> FxHashMap<Cell, RiverId> {
        let reaches = self.reaches().map(|(_, reach)| reach);
        reaches.flat_map(|reach| reach.cells.iter().map(|&cell| (cell, reach.river))).collect()
    }

    /// The reach that gets this one's water, at a junction or through a lake.
    pub fn next(&self, reach: ReachId) -> Option<ReachId> {
        self.graph.neighbors(NodeIndex::new(reach.0)).next().map(|node| ReachId(node.index()))
    }

    /// The reaches whose [`next`](Self::next) is this one.
    pub fn tributaries(&self, reach: ReachId) -> impl Iterator<Item = ReachId> {
        let nodes = self.graph.neighbors_directed(NodeIndex::new(reach.0), petgraph::Incoming);
        nodes.map(|node| ReachId(node.index()))
    }
}

impl Index<ReachId> for RiverNetwork {
    type Output = Reach;
    fn index(&self, reach: ReachId) -> &Reach {
        &self.graph[NodeIndex::new(reach.0)]
    }
}

impl Index<RiverId> for RiverNetwork {
    type Output = River;
    fn index(&self, river: RiverId) -> &River {
        &self.rivers[river.0]
    }
}
