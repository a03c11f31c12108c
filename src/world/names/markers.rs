//! Ties each name to a spot on the ground, so that it outlasts edits and changes of size.
//!
//! The seed scatters an endless sequence of markers over the map, whatever the land is like. A place
//! claims the first free marker in its territory, and the marker decides its name. A territory that
//! changes by a tenth keeps its marker nine times in ten (Broder 1997), with no edge at which all
//! would change, and no rank that another place could take.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Fingerprint;
use crate::{
    grid::{Cell, Point, Size},
    hydro::{Cover, RiverId, RiverNetwork, Water},
    seed::Seed,
};

/// Rivers get this many markers each, and at least so many in all. A river whose basin is too small
/// to catch one of them is named after its cell.
const MARKERS_PER_RIVER: usize = 64;
const LEAST_MARKERS: usize = 1 << 16;
/// A marker is a triangle that must lie wholly in a basin, so that a divide that shifts a little
/// does not hand it to the next river. The nth reaches this share of the map over the root of n.
const MARKER_REACH: f32 = 0.04;
/// Only small basins are left for markers after this many. Their many streams get longer words, which
/// leaves the short ones so sparsely used that two places seldom draw the same.
const MAJOR_MARKERS: usize = 800;
/// The markers that each square offers to the places around it.
const MARKERS_PER_SQUARE: u64 = 24;

/// What decides a name.
#[derive(Clone, Copy)]
pub(super) struct Key {
    pub seed: Seed,
    pub is_minor: bool,
}

impl From<Seed> for Key {
    fn from(seed: Seed) -> Self {
        Self { seed, is_minor: false }
    }
}

/// The markers of one kind of place.
#[derive(Clone, Copy)]
pub(super) struct Markers<'a> {
    pub seed: Seed,
    pub size: Size,
    pub fingerprint: &'a Fingerprint,
}

impl Markers<'_> {
    /// The seed of the name that a marker gives.
    fn key(&self, marker: Seed, at: Point) -> Seed {
        self.fingerprint.mixed_into(marker, self.size.share_of(self.size.wrap(at)))
    }

    /// For each river, the key of the first marker in its basin that no river below it has.
    pub fn of_rivers(&self, water: &Water, rivers: &RiverNetwork) -> Vec<Option<Key>> {
        let basins = Basins::new(water, rivers);
        let mut keys = vec![None; rivers.rivers().len()];
        let mut unnamed = keys.len();
        for index in 0..LEAST_MARKERS.max(MARKERS_PER_RIVER * keys.len()) {
            if unnamed == 0 {
                break;
            }
            let marker = self.seed.nth(index as u64);
            let at = self.size.at_share(Point::new(marker.nth(0).unit(), marker.nth(1).unit()));
            let is_unnamed = |river: &RiverId| keys[river.0].is_none();
            let Some(river) = basins.rivers_below(at).filter(is_unnamed).last() else { continue };
            let reach = MARKER_REACH * self.size.longer_side() as f32 / (index as f32 + 1.0).sqrt();
            let mut corners = (0..3).map(|corner| at + Point::heading(corner as f32 / 3.0) * reach);
            if corners.all(|corner| basins.rivers_below(corner).any(|it| it == river)) {
                keys[river.0] =
                    Some(Key { seed: self.key(marker, at), is_minor: index >= MAJOR_MARKERS });
                unnamed -= 1;
            }
        }
        keys
    }

    /// For each point in turn, the key of the first free marker within `radius` cells of it.
    pub fn of_points(&self, points: &[Point], radius: f32) -> Vec<Option<Key>> {
        let (side, mut claimed) = (2.0 * radius, FxHashSet::default());
        let mut claim = |point: Point| {
            let first =
                [point.x, point.y].map(|along| libm::floorf((along - radius) / side) as i64);
            (0..MARKERS_PER_SQUARE).find_map(|round| {
                let offered = [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[east, south]| {
                    let [column, row] = [first[0] + east, first[1] + south];
                    let marker = self.seed.nth(column as u64).nth(row as u64).nth(round);
                    let within = Point::new(marker.nth(0).unit(), marker.nth(1).unit());
                    (marker, (Point::new(column as f32, row as f32) + within) * side)
                });
                let is_free = |&(marker, at): &(Seed, Point)| {
                    (at - point).length() <= radius && !claimed.contains(&marker.0)
                };
                let (marker, at) = offered.into_iter().filter(is_free).min_by_key(|it| it.0.0)?;
                claimed.insert(marker.0);
                Some(self.key(marker, at).into())
            })
        };
        points.iter().map(|&point| claim(point)).collect()
    }
}

/// Which rivers the rain on a point feeds.
struct Basins<'a> {
    water: &'a Water,
    river_at: FxHashMap<Cell, RiverId>,
    /// For each river, the one that it flows into.
    next: Vec<Option<RiverId>>,
}

impl<'a> Basins<'a> {
    fn new(water: &'a Water, rivers: &RiverNetwork) -> Self {
        let below = |last| Some(rivers[rivers.next(last)?].river);
        let next = rivers.rivers().iter().map(|river| below(*river.reaches.last()?)).collect();
        Self { water, river_at: rivers.by_cell(), next }
    }

    /// From the first that it reaches to the last.
    fn rivers_below(&self, point: Point) -> impl Iterator<Item = RiverId> {
        let (water, size) = (self.water, self.water.cover.size());
        let start = size.contains(point).then(|| size.cell_at(point));
        let first = std::iter::successors(start, |&cell| water.downstream(cell))
            .take_while(|&cell| water.cover[cell] != Cover::Sea)
            .find(|&cell| water.cover[cell].is_channel());
        let first = first.and_then(|cell| self.river_at.get(&cell).copied());
        std::iter::successors(first, |river| self.next[river.0])
    }
}
