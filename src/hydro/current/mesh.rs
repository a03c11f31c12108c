//! The unknowns of the potential φ, and the equations that join them.
//!
//! Each wet cell is joined to those at its sides by a conductance. In open water of even depth, φ is
//! so smooth that it is solved only at the corners of square blocks, and interpolated between them.
//! So the work follows the length of the shores more than the area of the water.

use std::ops::Range;

use petgraph::unionfind::UnionFind;

use super::{
    multigrid::{Link, Network},
    offset_m,
    sheet::Sheet,
    sources::Sources,
};
use crate::{
    grid::{Cell, Direction, Point, parallel},
    hydro::cell_index::CellIndex,
};

/// The distance between a block's corners, in cells. They are the centres of cells.
const BLOCK: usize = 8;
/// A block has this many cells of water all round it.
const MARGIN: usize = 2;
/// The most that K varies within a block of river, and of still water, as a ratio.
const RIVER_CONTRAST: f32 = 1.4;
const STILL_CONTRAST: f32 = 1.7;

/// A cell's potential as a weighted sum of unknowns. Spare terms have no weight.
type Terms = [(usize, f32); 4];

pub(super) struct Mesh<'a> {
    sheet: &'a Sheet<'a>,
    /// By row and column: each block's mean K, or 0 if its cells are solved one by one.
    blocks: Vec<Vec<f32>>,
    unknowns: CellIndex,
}

impl<'a> Mesh<'a> {
    pub fn new(sheet: &'a Sheet) -> Self {
        let size = sheet.frame.size();
        let row =
            |down| (0..=size.width() / BLOCK).map(|across| block(sheet, across, down)).collect();
        let blocks = parallel::map(0..size.height() / BLOCK + 1, row);
        let mut mesh = Self { sheet, blocks, unknowns: CellIndex::new(size) };
        let is_unknown = |x: usize, y: usize| {
            x.is_multiple_of(BLOCK) && y.is_multiple_of(BLOCK) || mesh.block_at(x, y).is_none()
        };
        let in_row = |y| {
            let wet = sheet.conveyance.row(y).iter().enumerate().filter(|it| *it.1 > 0.0);
            wet.filter(move |&(x, _)| is_unknown(x, y)).map(move |(x, _)| size.cell(x, y))
        };
        let cells: Vec<_> = parallel::flat_map(0..size.height(), in_row);
        cells.into_iter().for_each(|cell| _ = mesh.unknowns.insert(cell));
        mesh
    }

    /// Whether there is a block at this column and row of blocks.
    #[inline]
    fn is_block(&self, across: usize, down: usize) -> bool {
        self.blocks[down][across] > 0.0
    }

    /// The column and row of a block that a cell is in, or on the border of.
    #[inline]
    fn block_at(&self, x: usize, y: usize) -> Option<(usize, usize)> {
        let [columns, rows] = [x, y].map(|at| [at / BLOCK, at.saturating_sub(1) / BLOCK]);
        let around = [0, 1, 2, 3].map(|corner| (columns[corner % 2], rows[corner / 2]));
        around.into_iter().find(|&(across, down)| self.is_block(across, down))
    }

    #[inline]
    fn terms(&self, x: usize, y: usize) -> Terms {
        let number = |x, y| {
            let cell = self.sheet.frame.size().cell(x, y);
            self.unknowns.get(cell).expect("a wet cell outside the blocks is an unknown")
        };
        let Some((across, down)) = self.block_at(x, y) else {
            return [1.0, 0.0, 0.0, 0.0].map(|weight| (number(x, y), weight));
        };
        [0, 1, 2, 3].map(|corner| {
            let (corner_x, corner_y) = ((across + corner % 2) * BLOCK, (down + corner / 2) * BLOCK);
            let nearness = (BLOCK - x.abs_diff(corner_x)) * (BLOCK - y.abs_diff(corner_y));
            (number(corner_x, corner_y), nearness as f32 / (BLOCK * BLOCK) as f32)
        })
    }

    /// The neighbour of a wet cell in a direction and the conductance to it, if water passes that way.
    /// It passes a corner only where the water has no other way round.
    #[inline]
    fn link(&self, x: usize, y: usize, direction: Direction) -> Option<((usize, usize), f32)> {
        let (conveyance, (dx, dy)) = (&self.sheet.conveyance, direction.offset());
        let (to_x, to_y) = (x.wrapping_add_signed(dx as isize), y.wrapping_add_signed(dy as isize));
        if to_x >= conveyance.size().width() || to_y >= conveyance.size().height() {
            return None;
        }
        let (own, other) = (conveyance[(x, y)], conveyance[(to_x, to_y)]);
        let is_round =
            direction.is_diagonal() && conveyance[(to_x, y)] + conveyance[(x, to_y)] > 0.0;
        (other > 0.0 && !is_round).then(|| {
            let in_series = 2.0 / (1.0 / own + 1.0 / other);
            ((to_x, to_y), in_series * self.aspect(y.min(to_y), direction))
        })
    }

    /// A cell's width across a direction, as a share of its length along it.
    #[inline]
    fn aspect(&self, y: usize, direction: Direction) -> f32 {
        let [east_m, south_m] = self.sheet.frame.row_cell_size_m(y);
        match direction.offset() {
            (_, 0) => (south_m / east_m) as f32,
            (0, _) => (east_m / south_m) as f32,
            _ => 0.5,
        }
    }

    /// The links between the unknowns that arise in one row of cells.
    fn links_in_row(&self, y: usize) -> Vec<Link> {
        use Direction::{East, South, SouthEast, SouthWest};
        let mut links = Vec::new();
        for (x, _) in self.sheet.conveyance.row(y).iter().enumerate().filter(|it| *it.1 > 0.0) {
            let (across, down) = (x / BLOCK, y / BLOCK);
            if self.is_block(across, down) && x.is_multiple_of(BLOCK) && y.is_multiple_of(BLOCK) {
                let corners = self.terms(x, y).map(|(number, _)| number);
                for (from, to, way) in [(0, 1, East), (2, 3, East), (0, 2, South), (1, 3, South)] {
                    let half = self.blocks[down][across] * self.aspect(y, way) / 2.0;
                    links.push(Link::new(corners[from], corners[to], half));
                }
            }
            for direction in [East, SouthEast, South, SouthWest] {
                // A link along a block's border is half in that block, which accounts for its half.
                let (beside_x, beside_y) = match direction {
                    East => (across, y.saturating_sub(1) / BLOCK),
                    _ => (x.saturating_sub(1) / BLOCK, down),
                };
                let in_blocks = u8::from(self.is_block(across, down))
                    + u8::from(self.is_block(beside_x, beside_y));
                if in_blocks < 2
                    && let Some((to, conductance)) = self.link(x, y, direction)
                {
                    let conductance = conductance * (1.0 - f32::from(in_blocks) / 2.0);
                    join(self.terms(x, y), self.terms(to.0, to.1), conductance, &mut links);
                }
            }
        }
        links
    }

    /// The potential at each unknown.
    pub fn solve(&self, sources: &Sources) -> Vec<f64> {
        let (size, cells) = (self.sheet.frame.size(), self.unknowns.cells());
        let links = parallel::map(0..size.height(), |y| self.links_in_row(y));
        let mut added = vec![0.0; cells.len()];
        let in_lakes =
            sources.lakes.iter().flat_map(|&(cells, m3s)| cells.iter().map(move |&it| (it, m3s)));
        for (cell, m3s) in sources.points.iter().copied().chain(in_lakes) {
            let (x, y) = size.xy(cell);
            self.terms(x, y)
                .into_iter()
                .for_each(|(at, weight)| added[at] += m3s * f64::from(weight));
        }

        let solve = |Body { members, links }: Body| {
            let conveyance = |&number: &u32| self.sheet.conveyance[cells[number as usize]];
            let open = |number: &u32| {
                if self.sheet.is_open_sea(cells[*number as usize]) {
                    conveyance(number)
                } else {
                    0.0
                }
            };
            let mut ground: Vec<_> = members.iter().map(open).collect();
            // Without a sea, the potential has to be fixed somewhere, and that is where the water
            // is deepest. None leaves there, as the sources add up to nothing.
            if ground.iter().all(|&it| it == 0.0) {
                let deepest =
                    members.iter().map(conveyance).enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
                deepest.into_iter().for_each(|(at, conveyance)| ground[at] = conveyance);
            }
            let added = members.iter().map(|&number| added[number as usize]).collect();
            (members, Network::new(links, ground).solve(added))
        };
        let mut potential = vec![0.0; cells.len()];
        for (members, solved) in parallel::map_owned(Body::all(cells.len(), links), solve) {
            members
                .into_iter()
                .zip(solved)
                .for_each(|(number, it)| potential[number as usize] = it);
        }
        potential
    }

    /// Gives `found` the mean flow in each wet cell of some rows, in m²/s east and south.
    pub fn flows(&self, potential: &[f64], rows: Range<usize>, mut found: impl FnMut(Cell, Point)) {
        let (frame, size) = (self.sheet.frame, self.sheet.frame.size());
        let wet = |y| {
            self.sheet.conveyance.row(y).iter().enumerate().filter(|it| *it.1 > 0.0).map(|it| it.0)
        };
        let top = rows.start.saturating_sub(1);
        let around = top..size.height().min(rows.end + 1);
        let mut band = vec![0.0; around.len() * size.width()];
        let at = |x: usize, y: usize| (y - top) * size.width() + x;
        for (x, y) in around.flat_map(|y| wet(y).map(move |x| (x, y))) {
            let terms =
                self.terms(x, y).map(|(number, weight)| potential[number] * f64::from(weight));
            band[at(x, y)] = terms.into_iter().sum();
        }
        for y in rows {
            let per_area = (0.5 / frame.row_cell_area_m2(y)) as f32;
            let offsets = Direction::ALL.map(|direction| offset_m(frame, y, direction) * per_area);
            for x in wet(y) {
                let mut flow_m2s = Point::default();
                for direction in Direction::ALL {
                    if let Some((to, conductance)) = self.link(x, y, direction) {
                        let m3s = conductance * (band[at(x, y)] - band[at(to.0, to.1)]) as f32;
                        flow_m2s = flow_m2s + offsets[direction.index()] * m3s;
                    }
                }
                found(size.cell(x, y), flow_m2s);
            }
        }
    }
}

/// A body of water, which is solved apart from all others.
#[derive(Default)]
struct Body {
    /// Its unknowns.
    members: Vec<u32>,
    /// Between places in `members`.
    links: Vec<Link>,
}

impl Body {
    /// The bodies that links make of so many unknowns.
    fn all(unknowns: usize, links: Vec<Vec<Link>>) -> Vec<Self> {
        let mut sets = UnionFind::<u32>::new(unknowns);
        links.iter().flatten().for_each(|link| _ = sets.union(link.from, link.to));
        let (mut bodies, mut body_of_root) = (Vec::<Self>::new(), vec![None; unknowns]);
        let enrol = |(root, number): (u32, u32)| {
            let body = *body_of_root[root as usize].get_or_insert_with(|| {
                bodies.push(Self::default());
                bodies.len() as u32 - 1
            });
            let members = &mut bodies[body as usize].members;
            members.push(number);
            (body, members.len() as u32 - 1)
        };
        let places: Vec<_> = sets.into_labeling().into_iter().zip(0..).map(enrol).collect();
        for mut link in links.into_iter().flatten() {
            let [(body, from), (_, to)] =
                [link.from, link.to].map(|number| places[number as usize]);
            (link.from, link.to) = (from, to);
            bodies[body as usize].links.push(link);
        }
        bodies
    }
}

/// The mean K of the block at this column and row of blocks, or 0 if it is too uneven to be one.
fn block(sheet: &Sheet, across: usize, down: usize) -> f32 {
    let (size, [west, north]) = (sheet.frame.size(), [across * BLOCK, down * BLOCK]);
    let fits = |start: usize, side: usize| start >= MARGIN && start + BLOCK + MARGIN < side;
    let square = |margin: usize| {
        let rows = north - margin..=north + BLOCK + margin;
        rows.flat_map(move |y| &sheet.conveyance.row(y)[west - margin..=west + BLOCK + margin])
            .copied()
    };
    if !fits(west, size.width())
        || !fits(north, size.height())
        || square(MARGIN).any(|it| it == 0.0)
    {
        return 0.0;
    }
    let (least, most, sum) = square(0).fold((f32::MAX, 0.0_f32, 0.0), |(least, most, sum), it| {
        (least.min(it), most.max(it), sum + it)
    });
    let is_river = sheet.water.is_wide_river(size.cell(west + BLOCK / 2, north + BLOCK / 2));
    let is_even = most <= least * if is_river { RIVER_CONTRAST } else { STILL_CONTRAST };
    if is_even { sum / ((BLOCK + 1) * (BLOCK + 1)) as f32 } else { 0.0 }
}

/// Adds the links that stand for a conductance between two cells. The energy is the conductance times
/// (Σ cᵢ φᵢ)², and as the cᵢ add up to 0, that sum's square is −Σ cᵢ cⱼ (φᵢ − φⱼ)² over all pairs.
fn join(from: Terms, to: Terms, conductance: f32, links: &mut Vec<Link>) {
    let signed = from.into_iter().chain(to.map(|(number, weight)| (number, -weight)));
    let terms = signed.filter(|&(_, weight)| weight != 0.0);
    for (count, (first, weight)) in terms.clone().enumerate() {
        let others = terms.clone().take(count).filter(|&(second, _)| second != first);
        links.extend(
            others.map(|(second, other)| Link::new(first, second, -conductance * weight * other)),
        );
    }
}
