//! Still water from above: its cells smoothed into a shore, and divided into convex regions.
//!
//! The share of water is sampled on a lattice, and marching squares trace the shore. The wet part of
//! each square is convex. Squares that are all water are merged into larger ones.

use std::collections::VecDeque;

use super::UNITS_PER_M;
use crate::{
    grid::{Cell, Point, Raster, Size, clearance},
    physics::{Bounds, Vec2},
};

/// The side of a square, in scene units.
const SQUARE: f32 = 66.0;
/// A lake is usually this many squares long,
const USUAL_LENGTH: f32 = 44.0;
/// but a thin one is longer, so that it covers this many squares,
const LEAST_AREA: f32 = 300.0;
/// up to this length. A pond has at most so many squares to a cell.
const MAX_LENGTH: f32 = 200.0;
const MAX_SQUARES_PER_CELL: f32 = 7.0;
/// A lake of more regions is traced again on a lattice that is coarser by this factor.
const MAX_REGIONS: usize = 800;
const COARSENING: f32 = 1.2;
/// The share of water at the shore. It is under a half, which keeps cells joined at their corners.
const SHORE_SHARE: f32 = 0.44;
/// The shore keeps this share of a square away from its corners, so that no region is a sliver.
const LEAST_PIECE: f32 = 0.1;
/// The sides of merged squares, in squares.
const BLOCKS: [usize; 3] = [4, 2, 1];
/// A node's share is the mean of this many samples each way.
const SAMPLES: usize = 4;

/// In scene units, with north up.
#[derive(Clone, Debug, PartialEq)]
pub struct LakePlan {
    pub units_per_m: f32,
    /// The corners and the current of each.
    pub regions: Vec<(Vec<Vec2>, Vec2)>,
    /// Each piece has the water on its left.
    pub shore: Vec<[Vec2; 2]>,
    /// A way through the water from one end to the other, with the room around each point.
    pub route: Vec<(Vec2, f32)>,
}

impl LakePlan {
    /// The plan of one or more cells, each given by its centre, with y to the south. `current_ms` is
    /// the current at such a point, with y to the north.
    pub fn new(cells: &[Point], cell_m: Vec2, current_ms: &dyn Fn(Point) -> Vec2) -> Self {
        let mask = Mask::new(cells);
        let extent_m = (mask.bounds.size() + 1.0) * cell_m;
        let (length_m, area_m2) =
            (extent_m.max_element(), cells.len() as f32 * cell_m.element_product());
        let mut square_m = (length_m / USUAL_LENGTH)
            .min((area_m2 / LEAST_AREA).sqrt())
            .max(length_m / MAX_LENGTH)
            .max(cell_m.min_element() / MAX_SQUARES_PER_CELL);
        loop {
            let lattice = Lattice::new(&mask, square_m / cell_m, cells.len());
            let (outlines, shore) = lattice.trace();
            if outlines.len() <= MAX_REGIONS {
                let region = |corners: Vec<Vec2>| {
                    let middle = Bounds::around(corners.iter().copied()).centre();
                    (corners, current_ms(lattice.to_cells(middle)) * UNITS_PER_M)
                };
                let regions = outlines.into_iter().map(region).collect();
                return Self {
                    units_per_m: SQUARE / square_m,
                    regions,
                    shore,
                    route: lattice.route(),
                };
            }
            square_m *= COARSENING;
        }
    }
}

/// The cells of the water, with a border of land.
struct Mask {
    /// Around their centres.
    bounds: Bounds,
    wet: Raster<f32>,
}

impl Mask {
    fn new(cells: &[Point]) -> Self {
        let bounds = Bounds::around(cells.iter().map(|cell| Vec2::new(cell.x, cell.y)));
        let mut wet = Raster::filled(size_of_at_least(bounds.size() + 3.0), 0.0);
        for cell in cells {
            let at = wet.size().cell_at(Self::inside(bounds, Vec2::new(cell.x, cell.y)));
            wet[at] = 1.0;
        }
        Self { bounds, wet }
    }

    fn inside(bounds: Bounds, at: Vec2) -> Point {
        Point::new(at.x - bounds.min.x + 1.5, at.y - bounds.min.y + 1.5)
    }

    /// The share of water in a box.
    fn share(&self, centre: Vec2, size: Vec2) -> f32 {
        let sample = |index: usize| {
            let place = Vec2::new((index % SAMPLES) as f32, (index / SAMPLES) as f32) + 0.5;
            self.wet
                .sample(Self::inside(self.bounds, centre + size * (place / SAMPLES as f32 - 0.5)))
        };
        (0..SAMPLES * SAMPLES).map(sample).sum::<f32>() / (SAMPLES * SAMPLES) as f32
    }
}

fn size_of_at_least(sides: Vec2) -> Size {
    let [width, height] = sides.ceil().to_array().map(|side| (side as usize).min(Size::MAX_SIDE));
    Size::new(width, height).unwrap_or(Size::SMALLEST)
}

struct Lattice {
    /// The first node and the distance between nodes, in cells.
    origin: Vec2,
    step: Vec2,
    /// At each node, the share of water less that at the shore. The outer nodes are dry.
    wetness: Raster<f32>,
}

impl Lattice {
    fn new(mask: &Mask, step: Vec2, cells: usize) -> Self {
        let covered = mask.bounds.grown(1.0 + step.max_element());
        let size = size_of_at_least(covered.size() / step + 1.0);
        let shares = Raster::from_fn(size, |x, y| {
            let at = covered.min + step * Vec2::new(x as f32, y as f32);
            if size.is_edge_at(x, y) { 0.0 } else { mask.share(at, step.max(Vec2::splat(0.9))) }
        });
        // Smoothing would shrink a thin lake, so the shore moves out until it has its area again.
        let mut sorted: Vec<_> = shares.values().iter().copied().filter(|&it| it > 0.0).collect();
        sorted.sort_by(|a, b| b.total_cmp(a));
        let wet_nodes = (cells as f32 / step.element_product()) as usize;
        let shore =
            sorted.get(wet_nodes).or(sorted.last()).map_or(SHORE_SHARE, |it| it.min(SHORE_SHARE));
        Self { origin: covered.min, step, wetness: shares.map(|share| share - shore) }
    }

    fn is_wet(&self, node: (usize, usize)) -> bool {
        self.wetness[node] >= 0.0
    }

    fn to_scene((x, y): (usize, usize)) -> Vec2 {
        Vec2::new(x as f32, -(y as f32)) * SQUARE
    }

    fn to_cells(&self, at: Vec2) -> Point {
        let cells = self.origin + self.step * at * Vec2::new(1.0, -1.0) / SQUARE;
        Point::new(cells.x, cells.y)
    }

    /// The outlines of the regions, and the pieces of the shore.
    fn trace(&self) -> (Vec<Vec<Vec2>>, Vec<[Vec2; 2]>) {
        let size = self.wetness.size();
        let (mut outlines, mut shore) = (Vec::new(), Vec::new());
        let mut is_done = Raster::filled(size, false);
        for side in BLOCKS {
            for (x, y) in size.cells().map(|cell| size.xy(cell)) {
                let fits = x + side < size.width() && y + side < size.height();
                let square = |side| (0..side * side).map(move |it| (x + it % side, y + it / side));
                if !fits || square(side).any(|it| is_done[it]) {
                    continue;
                }
                let corners = [(x, y + side), (x + side, y + side), (x + side, y), (x, y)];
                if square(side + 1).all(|node| self.is_wet(node)) {
                    square(side).for_each(|it| is_done[it] = true);
                    outlines.push(corners.map(Self::to_scene).to_vec());
                } else if side == 1 && corners.iter().any(|&corner| self.is_wet(corner)) {
                    outlines.push(self.wet_part(corners, &mut shore));
                }
            }
        }
        (outlines, shore)
    }

    /// The outline of the water in a square whose corners go anticlockwise. Adds its shores.
    fn wet_part(&self, mut corners: [(usize, usize); 4], shore: &mut Vec<[Vec2; 2]>) -> Vec<Vec2> {
        let first_wet = corners.iter().position(|&corner| self.is_wet(corner));
        corners.rotate_left(first_wet.unwrap_or(0));
        let mut outline: Vec<Vec2> = Vec::new();
        for (index, &from) in corners.iter().enumerate() {
            let to = corners[(index + 1) % 4];
            match (self.is_wet(from), self.is_wet(to)) {
                (true, true) => outline.push(Self::to_scene(from)),
                (true, false) => {
                    outline.extend([Self::to_scene(from), self.shore_between(from, to)])
                }
                (false, true) => {
                    let landfall = self.shore_between(to, from);
                    shore.push([outline[outline.len() - 1], landfall]);
                    outline.push(landfall);
                }
                (false, false) => {}
            }
        }
        outline
    }

    fn shore_between(&self, wet: (usize, usize), dry: (usize, usize)) -> Vec2 {
        let share = self.wetness[wet] / (self.wetness[wet] - self.wetness[dry]);
        let share = share.clamp(LEAST_PIECE, 1.0 - LEAST_PIECE);
        Self::to_scene(wet).lerp(Self::to_scene(dry), share).round()
    }

    /// The longest way through the water, as far from its shores as it can keep.
    fn route(&self) -> Vec<(Vec2, f32)> {
        let size = self.wetness.size();
        let room = clearance(&self.wetness.map(|wetness| wetness >= 0.0));
        let roomier = |a: &Cell, b: &Cell| room[*a].total_cmp(&room[*b]);
        let middle = size.cells().max_by(roomier).unwrap_or(Cell::new(0));
        let (_, goal) = self.steps_from(middle);
        let (steps, start) = self.steps_from(goal);
        let onward = |&node: &Cell| {
            let around = size.neighbours(node).map(|(_, next)| next);
            around.filter(|&next| steps[next] < steps[node]).max_by(roomier)
        };
        let nodes = std::iter::successors(Some(start), onward);
        nodes.map(|node| (Self::to_scene(size.xy(node)), (room[node] - 1.0) * SQUARE)).collect()
    }

    /// The steps through the water from one node to each other, and the furthest node.
    fn steps_from(&self, start: Cell) -> (Raster<u32>, Cell) {
        let size = self.wetness.size();
        let (mut steps, mut furthest) = (Raster::filled(size, u32::MAX), start);
        let mut pending = VecDeque::from([start]);
        steps[start] = 0;
        while let Some(node) = pending.pop_front() {
            furthest = node;
            for (_, next) in size.neighbours(node) {
                if steps[next] == u32::MAX && self.is_wet(size.xy(next)) {
                    steps[next] = steps[node] + 1;
                    pending.push_back(next);
                }
            }
        }
        (steps, furthest)
    }
}
