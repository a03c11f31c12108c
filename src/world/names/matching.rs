//! Finds the place that a name with a position is meant for.

use rustc_hash::FxHashMap;

use super::{Geography, peaks, tracts};
use crate::{
    grid::{Cell, Point, Size},
    hydro::{Cover, RiverId},
    terrain::{NamedKind, PlacedName},
    world::{Place, PlaceKind, author},
};

/// Rivers lie close together, so one is at a position only within this share of the map's longer
/// side, or two cells. Along a path it may be off by this share of the path, if that is still near.
const RIVER_NEAR: f32 = 0.005;
const PATH_NEAR: f32 = 0.1;
/// Of two rivers near a position, the one with more water counts as nearer by this power.
const DISCHARGE_POWER: f32 = -0.25;
/// A sea, a range or a region is at a position within this share of the map's longer side.
const TRACT_NEAR: f32 = 0.05;
/// A river's length and a peak's height may be off by these factors.
const LENGTH_RATIO: f32 = 2.5;
const HEIGHT_RATIO: f32 = 1.5;
/// Added to both heights, so that low hills are not compared by their ratio.
const HEIGHT_MARGIN_M: f32 = 50.0;
/// The rounds of smoothing that take the corners off a path, in steps of this share of the map.
const SPINE_ROUNDS: usize = 12;
const SPINE_STEP: f32 = 0.01;

/// A place that a name could be for. Its index is that in the list of places.
pub(super) struct Match {
    pub index: usize,
    /// From 0 for a perfect match.
    pub misfit: f32,
}

pub(super) struct Matcher<'a> {
    geography: &'a Geography<'a>,
    size: Size,
    river_at: FxHashMap<Cell, RiverId>,
    lake_at: FxHashMap<Cell, usize>,
    index_of_river: Vec<usize>,
    /// The places that are neither rivers nor lakes, of which there are few.
    others: Vec<usize>,
}

impl<'a> Matcher<'a> {
    pub fn new(geography: &'a Geography<'a>, places: &[Place]) -> Self {
        let mut matcher = Self {
            geography,
            size: geography.frame.size(),
            river_at: geography.rivers.by_cell(),
            lake_at: FxHashMap::default(),
            index_of_river: vec![0; geography.rivers.rivers().len()],
            others: Vec::new(),
        };
        for (index, place) in places.iter().enumerate() {
            match place.kind {
                PlaceKind::River(id) => matcher.index_of_river[id.0] = index,
                PlaceKind::Lake(id) => {
                    matcher
                        .lake_at
                        .extend(geography.lakes[id.0].cells.iter().map(|&it| (it, index)));
                }
                _ => matcher.others.push(index),
            }
        }
        matcher
    }

    fn points(&self, wanted: &PlacedName) -> Vec<Point> {
        wanted.at.iter().chain(&wanted.path).map(|at| author::on_grid(self.size, at)).collect()
    }

    fn apart(&self, point: Point, cell: Cell) -> f32 {
        self.size.offset(point, self.size.centre(cell)).length()
    }

    /// The places that a name could be for. A pinned region must also be of the same landscape.
    pub fn matches(&self, wanted: &PlacedName, places: &[Place], is_pin: bool) -> Vec<Match> {
        let (points, near) = (self.points(wanted), author::near(self.size));
        let tract_near = TRACT_NEAR * self.size.longer_side() as f32;
        let misfit = |place: &Place| {
            let apart = self.apart(points[0], place.cell);
            match wanted.kind {
                _ if !wanted.path.is_empty() || place.kind.named() != wanted.kind => None,
                NamedKind::Peak => self.has_height(wanted, place.cell).then_some(apart / near),
                NamedKind::Sea => {
                    self.is_in_sight(points[0], place.cell).then_some(apart / tract_near)
                }
                NamedKind::Town => Some(apart / near),
                _ if is_pin && !tracts::are_alike([&wanted.name, &place.name]) => None,
                _ => Some(self.size.distance_to(&place.spine, points[0]) / tract_near),
            }
        };
        match wanted.kind {
            NamedKind::River => self.rivers(wanted, &points),
            NamedKind::Lake => Vec::from_iter(self.lake(points[0], near)),
            _ => (self.others.iter())
                .filter_map(|&index| Some(Match { index, misfit: misfit(&places[index])? }))
                .filter(|found| found.misfit <= 1.0)
                .collect(),
        }
    }

    /// A new place for a name, where the land has such a thing but it had no name.
    pub fn new_place(&self, wanted: &PlacedName) -> Option<Place> {
        let (points, water) = (self.points(wanted), self.geography.water);
        let place = |kind, cell| Place::new(kind, wanted.name.clone(), cell);
        match wanted.kind {
            NamedKind::Sea => Some(place(PlaceKind::Sea, self.size.cell_at(points[0])))
                .filter(|it| water.cover[it.cell] == Cover::Sea),
            NamedKind::Peak => {
                let near = author::near_cells(self.size, points[0]);
                let summits =
                    near.filter(|&it| self.has_height(wanted, it) && peaks::is_summit(water, it));
                let top =
                    summits.max_by(|&a, &b| water.surface_m[a].total_cmp(&water.surface_m[b]));
                top.filter(|&top| peaks::is_prominent(water, top))
                    .map(|top| place(PlaceKind::Peak, top))
            }
            NamedKind::Range if points.len() > 1 => {
                Some(along(self.size, PlaceKind::Range, &wanted.name, &points))
            }
            NamedKind::Region if points.len() > 1 => {
                Some(along(self.size, PlaceKind::Region, &wanted.name, &points))
            }
            _ => None,
        }
    }

    /// The place of a name's kind that comes nearest to it, and the point at which it does.
    pub fn nearest<'p>(
        &self,
        wanted: &PlacedName,
        places: &'p [Place],
    ) -> Option<(&'p Place, Point)> {
        let point = self.points(wanted)[0];
        let cells: Vec<_> = match wanted.kind {
            NamedKind::River => {
                self.river_at.iter().map(|(&cell, id)| (cell, self.index_of_river[id.0])).collect()
            }
            NamedKind::Lake => self.lake_at.iter().map(|(&cell, &index)| (cell, index)).collect(),
            _ => self.others.iter().map(|&index| (places[index].cell, index)).collect(),
        };
        let of_kind = cells.into_iter().filter(|it| places[it.1].kind.named() == wanted.kind);
        let (cell, index) =
            of_kind.min_by_key(|&(cell, _)| (self.apart(point, cell).to_bits(), cell))?;
        Some((&places[index], self.size.centre(cell)))
    }

    fn has_height(&self, wanted: &PlacedName, cell: Cell) -> bool {
        let raised = |height_m: f32| height_m.abs() + HEIGHT_MARGIN_M;
        let own_m = raised(self.geography.water.surface_m[cell]);
        wanted.height_m.is_none_or(|m| {
            (1.0 / HEIGHT_RATIO..HEIGHT_RATIO).contains(&(own_m / raised(m as f32)))
        })
    }

    fn is_in_sight(&self, point: Point, cell: Cell) -> bool {
        let mut between = self.size.cells_along(point, self.size.centre(cell));
        between.all(|cell| self.geography.water.cover[cell] == Cover::Sea)
    }

    fn lake(&self, point: Point, near: f32) -> Option<Match> {
        let cover = &self.geography.water.cover;
        let is_lake = |&cell: &Cell| matches!(cover[cell], Cover::Lake | Cover::SaltPan);
        let cells = author::near_cells(self.size, point).filter(is_lake);
        let cell = cells.min_by_key(|&cell| self.apart(point, cell).to_bits())?;
        Some(Match { index: *self.lake_at.get(&cell)?, misfit: self.apart(point, cell) / near })
    }

    /// The rivers that pass more than half of the points.
    fn rivers(&self, wanted: &PlacedName, points: &[Point]) -> Vec<Match> {
        let Geography { frame, water, rivers, .. } = self.geography;
        let least = (RIVER_NEAR * self.size.longer_side() as f32).max(2.0);
        let near =
            (PATH_NEAR * self.size.length_of(points)).min(author::near(self.size)).max(least);
        // For each river, how far it is from each point that it passes, as a share of `near`.
        let mut passes: FxHashMap<RiverId, Vec<Option<f32>>> = FxHashMap::default();
        for (index, &point) in points.iter().enumerate() {
            for cell in
                self.size.square_around(point, near).filter(|&it| water.cover[it].is_channel())
            {
                let off = self.apart(point, cell) / near;
                if let Some(&river) = self.river_at.get(&cell).filter(|_| off <= 1.0) {
                    let known = &mut passes.entry(river).or_insert(vec![None; points.len()])[index];
                    *known = Some(known.map_or(off, |known| known.min(off)));
                }
            }
        }
        let margin_km = (f64::from(least) * frame.cell_size_m()[1] / 1000.0) as f32;
        let found = passes.into_iter().filter_map(|(id, offs)| {
            let river = &rivers[id];
            let mut misfit =
                offs.iter().map(|off| off.unwrap_or(2.0)).sum::<f32>() / offs.len() as f32;
            match wanted.length_km {
                Some(km) => {
                    let ratio = (river.length_km as f32 + margin_km) / (km as f32 + margin_km);
                    let off = libm::logf(ratio).abs() / libm::logf(LENGTH_RATIO);
                    misfit += Some(off).filter(|&off| off <= 1.0)? / 2.0;
                }
                None => {
                    let discharge_m3s = rivers[*river.reaches.last()?].discharge_m3s;
                    misfit *= libm::powf(discharge_m3s.max(1e-12), DISCHARGE_POWER);
                }
            }
            let index = self.index_of_river[id.0];
            (2 * offs.iter().flatten().count() > offs.len()).then_some(Match { index, misfit })
        });
        let mut found: Vec<_> = found.collect();
        found.sort_by_key(|found| found.index);
        found
    }
}

/// A range or a region whose name follows a path.
pub(super) fn along(size: Size, kind: PlaceKind, name: &str, path: &[Point]) -> Place {
    let mut spine = size.points_along(path, SPINE_STEP * size.longer_side() as f32);
    size.smooth(&mut spine, SPINE_ROUNDS);
    let spine: Vec<_> = spine.into_iter().map(Point::snapped).collect();
    Place { kind, name: name.into(), cell: size.cell_at(spine[spine.len() / 2]), spine }
}
