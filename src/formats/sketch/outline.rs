//! Finds the land within the lines of an outline, which may have gaps.
//!
//! The paper is split at every narrow place, by a watershed on the distance from the ink. The parts
//! are then joined again, the widest opening first. Two parts stay apart if they also face each other
//! across a line: the opening is then a gap in that line, and no strait or isthmus.

use std::{cmp::Reverse, collections::BTreeMap, fmt};

use petgraph::unionfind::UnionFind;

use super::{
    marks::{area, perimeter},
    spread,
};
use crate::grid::{Cell, Direction, Joined, Patch, Point, Raster, clearance, patches};

/// Lengths are shares of the picture's longer side. Gaps are closed up to this width.
const WIDEST_GAP: f32 = 0.04;
/// Marks that are thinner than the first may be an outline, and long ones that are thinner than the
/// second can be nothing else.
const THICKNESS: [f32; 2] = [0.022, 0.01];
const LONG_LINE: f32 = 0.25;
/// A line parts two regions if it is longer than so many half widths of the opening between them,
/// and so many of its own thicknesses.
const WALL_OPENINGS: f32 = 4.0;
const WALL_THICKNESSES: f32 = 2.5;
/// A line with more than this share of sea on its two sides together is no coast.
const UNCLOSED_SEA_SHARE: f32 = 0.85;
/// A region within land is a lake if one region has this share of its shore, and is at least half
/// as large. Otherwise it is a country, or the lines are doubled.
const LAKE_SHORE_SHARE: f32 = 0.7;
/// A blot is an islet if it fills this share of the square around it, and is at least this wide.
const BLOT_SHARE: f32 = 0.45;
const LEAST_BLOT: f32 = 0.003;

/// Marks that enclose no land, or a coast that is left open.
pub struct Unclosed {
    /// The middle of the longest line, as shares of the picture.
    around: Point,
    /// Whether that is too long and thin to be an island.
    pub is_line: bool,
}

impl fmt::Display for Unclosed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "has a line around [{:.2}, {:.2}] that encloses no land: close its gaps, which may be {} % \
             of the picture wide at most, or run both its ends off the edge",
            self.around.x,
            self.around.y,
            100.0 * WIDEST_GAP
        )
    }
}

/// The mean thickness of the marks, in pixels.
fn thickness(ink: &Raster<bool>) -> f32 {
    2.0 * area(ink) as f32 / perimeter(ink).max(1) as f32
}

/// Whether marks are thin enough to be lines.
pub fn is_thin(ink: &Raster<bool>) -> bool {
    thickness(ink) < THICKNESS[0] * ink.size().longer_side() as f32
}

/// The land, whose shore runs along the middle of the lines. `sea` is a point of the sea as shares
/// of the picture. By default the sea is the region that has the most of the picture's edge.
pub fn land(ink: &Raster<bool>, sea: Option<Point>) -> Result<Raster<bool>, Unclosed> {
    let (size, side, thickness) = (ink.size(), ink.size().longer_side() as f32, thickness(ink));
    let room = clearance(&Raster::from_fn(size, |x, y| !ink[(x, y)] && !size.is_edge_at(x, y)));
    let mut labels = split(ink, &room);
    let walls = join(&mut labels, ink, &room, thickness);
    let sea = sea.map(|share| labels[size.cell_at(size.at_share(share))]);
    let is_region_land = classify(&labels, &room, &walls, sea, thickness);
    let mut is_land = labels.map(|label| is_region_land.get(&label) == Some(&true));

    let strokes = patches(ink, Joined::ByCornersToo);
    let widest = |found: &[Patch]| found.iter().map(|it| it.span().1).fold(0.0, f32::max);
    let widest_land = widest(&patches(&is_land, Joined::BySides));
    let is_unclosed = |stroke: &&Patch| {
        let at_sea = stroke.cells().filter(|&cell| !is_land[cell]).count();
        stroke.span().1 > widest_land.max(LONG_LINE * side)
            && at_sea as f32 > UNCLOSED_SEA_SHARE * stroke.count() as f32
    };
    let unclosed = strokes.iter().find(is_unclosed);
    if unclosed.is_some() || area(&is_land) < 2 * area(ink) {
        let longest = strokes.iter().max_by(|a, b| a.span().1.total_cmp(&b.span().1));
        let (middle, span) = unclosed.or(longest).map(Patch::span).unwrap_or_default();
        return Err(Unclosed {
            around: Point::new(middle.x / size.width() as f32, middle.y / size.height() as f32),
            is_line: span > LONG_LINE * side && thickness < THICKNESS[1] * side,
        });
    }
    for stroke in strokes {
        let span = stroke.span().1;
        if span >= (LEAST_BLOT * side).max(3.0) && stroke.count() as f32 >= BLOT_SHARE * span * span
        {
            stroke.fill(&mut is_land, true);
        }
    }
    Ok(is_land)
}

/// For each region, the length of line between it and each of its neighbours.
type Walls = BTreeMap<u32, BTreeMap<u32, u32>>;

/// Splits the paper wherever it is narrower than a gap may be. Ink goes to the nearest part.
fn split(ink: &Raster<bool>, room: &Raster<f32>) -> Raster<u32> {
    let size = ink.size();
    let ample = 0.5 * WIDEST_GAP * size.longer_side() as f32;
    let mut parts = UnionFind::<u32>::new(size.count());
    for core in patches(&room.map(|room| room > ample), Joined::BySides) {
        let mut cells = core.cells().map(|cell| cell.index() as u32);
        let first = cells.next().unwrap_or_default();
        cells.for_each(|cell| _ = parts.union(first, cell));
    }
    for cell in size.cells().filter(|&cell| !ink[cell] && room[cell] <= ample) {
        let sides = Direction::SIDES_FIRST[..4].iter().filter_map(|&way| size.neighbour(cell, way));
        let open = sides.filter(|&other| !ink[other]).chain([cell]);
        let roomiest = open.max_by_key(|&other| (room[other].to_bits(), other)).unwrap_or(cell);
        parts.union(cell.index() as u32, roomiest.index() as u32);
    }
    let labels = Raster::from_vec(size, parts.into_labeling());
    let mut labels = labels.zip_map(ink, |label, is_ink| (!is_ink).then_some(label));
    spread(&mut labels);
    labels.map(Option::unwrap_or_default)
}

/// Joins the parts at every opening but the gaps in lines.
fn join(labels: &mut Raster<u32>, ink: &Raster<bool>, room: &Raster<f32>, thickness: f32) -> Walls {
    let (size, mut walls, mut openings) = (ink.size(), Walls::new(), Vec::new());
    let mut meet = |a: Cell, b: Cell| match [labels[a], labels[b]] {
        [one, other] if one == other => {}
        [one, other] if ink[a] || ink[b] => {
            *walls.entry(one).or_default().entry(other).or_default() += 1;
            *walls.entry(other).or_default().entry(one).or_default() += 1;
        }
        pair => openings.push((room[a].min(room[b]), pair)),
    };
    for y in 0..size.height() {
        (1..size.width()).for_each(|x| meet(size.cell(x - 1, y), size.cell(x, y)));
        (0..size.width()).for_each(|x| meet(size.cell(x, y.saturating_sub(1)), size.cell(x, y)));
    }
    openings.sort_by_key(|&(half_width, _)| Reverse(half_width.to_bits()));
    let mut regions = UnionFind::<u32>::new(size.count());
    for (half_width, pair) in openings {
        let [a, b] = pair.map(|part| regions.find_mut(part));
        let wall = walls.get(&a).and_then(|it| it.get(&b)).map_or(0.0, |&length| length as f32);
        if wall > WALL_OPENINGS * half_width + WALL_THICKNESSES * thickness || !regions.union(a, b)
        {
            continue;
        }
        let (kept, gone) = if regions.find_mut(a) == a { (a, b) } else { (b, a) };
        for (other, length) in walls.remove(&gone).unwrap_or_default() {
            walls.entry(other).or_default().remove(&gone);
            if other != kept {
                *walls.entry(kept).or_default().entry(other).or_default() += length;
                *walls.entry(other).or_default().entry(kept).or_default() += length;
            }
        }
    }
    let joined = regions.into_labeling();
    labels.update(|_, _, label| *label = joined[*label as usize]);
    walls
}

#[derive(Clone, Copy, Default)]
struct Region {
    pixels: usize,
    on_edge: usize,
    /// The greatest distance from the ink.
    room: f32,
}

/// Whether each region is land. Going in from the sea, each line that is a shore changes sides.
fn classify(
    labels: &Raster<u32>,
    room: &Raster<f32>,
    walls: &Walls,
    sea: Option<u32>,
    thickness: f32,
) -> BTreeMap<u32, bool> {
    let (size, mut regions) = (labels.size(), BTreeMap::<u32, Region>::new());
    for y in 0..size.height() {
        let mut x = 0;
        for run in labels.row(y).chunk_by(|a, b| a == b) {
            let (region, columns) = (regions.entry(run[0]).or_default(), x..x + run.len());
            region.pixels += run.len();
            region.on_edge += columns.clone().filter(|&x| size.is_edge_at(x, y)).count();
            region.room = room.row(y)[columns].iter().fold(region.room, |most, &it| most.max(it));
            x += run.len();
        }
    }
    let sea = sea.or(regions.iter().max_by_key(|(_, it)| it.on_edge).map(|(&label, _)| label));
    let mut is_land = BTreeMap::from_iter(sea.map(|sea| (sea, false)));
    let walls_of = |label: u32| walls.get(&label).into_iter().flatten();
    let mut ring = Vec::from_iter(sea);
    while !ring.is_empty() {
        let beyond = ring.iter().flat_map(|&label| walls_of(label)).map(|(&label, _)| label);
        let mut next: Vec<_> = beyond.filter(|label| !is_land.contains_key(label)).collect();
        next.sort_unstable();
        next.dedup();
        let side_of = |&label: &u32| {
            let outer = || walls_of(label).filter(|(other, _)| is_land.contains_key(other));
            let (around, &length) = outer().max_by_key(|&(_, length)| length)?;
            let (region, shore) = (regions[&label], outer().map(|it| it.1).sum::<u32>());
            let is_lake = length as f32 >= LAKE_SHORE_SHARE * shore as f32
                && region.room > thickness
                && (region.on_edge > 0 || region.pixels < 2 * regions[around].pixels);
            Some((label, !(is_land[around] && is_lake)))
        };
        let sides: Vec<_> = next.iter().filter_map(side_of).collect();
        is_land.extend(sides);
        ring = next;
    }
    is_land
}
