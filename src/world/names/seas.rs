//! The parts of the sea that have a shape of their own.

use super::{
    Geography,
    features::{Feature, Forms},
};
use crate::{
    grid::{Cell, Point, Raster, Vector, clearance},
    hydro::Cover,
    world::{PlaceKind, chart::Chart},
};

/// The sea is surveyed on a chart with this many spots on its longer side.
const CHART_SIDE: usize = 160;
/// The least distances to the shore, in spots.
const SEA_CLEARANCE: f32 = 8.0;
const GULF_CLEARANCE: f32 = 5.0;
const BAY_CLEARANCE: f32 = 2.0;
/// With this much room, whatever the size of the map, open water is an ocean, enclosed water a sea,
/// and a bay a gulf or a sound a strait.
const OCEAN_CLEARANCE_M: f64 = 1_000_000.0;
const ENCLOSED_SEA_CLEARANCE_M: f64 = 300_000.0;
const GULF_CLEARANCE_M: f64 = 40_000.0;
/// More names than these would crowd a map.
const MOST_PLACES: usize = 16;
/// Another place lies this many times a place's clearance from it, and so many spots more, which
/// leaves room for a label.
const SPACING_RATIO: f32 = 1.6;
const SPACING_SPOTS: f32 = 9.0;
/// The most open seas, and the share of the chart between two, on a flat map and on a planet.
const OPEN_SEAS: [(usize, f32); 2] = [(3, 0.6), (5, 0.2)];
/// Water is enclosed if so many of these directions meet land, within this many times its clearance
/// and a few spots more.
const BEARINGS: usize = 16;
const ENCLOSED_BEARINGS: usize = 11;
const SIGHT_RATIO: f32 = 3.0;
const SIGHT_SPOTS: usize = 3;
/// Land in fewer directions side by side is an islet, and no shore of a strait.
const SHORE_BEARINGS: usize = 3;
/// Beyond this latitude a planet's chart is too distorted to judge a shape, or to hold a label.
const HIGHEST_LATITUDE_DEG: f64 = 72.0;

/// The sea on a chart. Distances are in spots, which on a planet are those of the equator.
struct Seas {
    chart: Chart,
    is_sea: Raster<bool>,
    /// Where each spot is, on a planet.
    on_sphere: Option<Raster<Vector>>,
}

/// A feature in the middle of each, the farthest from land first.
pub(super) fn find(geography: &Geography) -> Vec<Feature> {
    let seas = Seas::new(geography);
    let (chart, room) = (&seas.chart, seas.room());
    let mut spots: Vec<_> =
        chart.size.cells().filter(|&spot| room[spot] >= BAY_CLEARANCE).collect();
    spots.sort_by(|&a, &b| room[b].total_cmp(&room[a]));

    let (most_open, open_share) = OPEN_SEAS[usize::from(chart.size.wraps())];
    let bearings = std::array::from_fn(|index| Point::heading(index as f32 / BEARINGS as f32));
    let (mut found, mut open): (Vec<(Cell, Forms)>, Vec<Cell>) = Default::default();
    for spot in spots {
        let apart = |other: Cell| seas.apart(spot, other);
        if found.iter().any(|&(it, _)| apart(it) < SPACING_RATIO * room[it] + SPACING_SPOTS) {
            continue;
        }
        let room_m = f64::from(room[spot]) * chart.frame.cell_size_m()[1];
        let is_new_sea = room[spot] >= SEA_CLEARANCE
            && open.len() < most_open
            && open.iter().all(|&other| apart(other) > open_share * CHART_SIDE as f32);
        let is_ocean = is_new_sea && room_m >= OCEAN_CLEARANCE_M;
        let is_wide = room_m >= GULF_CLEARANCE_M;
        let forms: Forms = match seas.openings(spot, room[spot], &bearings).filter(|_| !is_ocean) {
            Some(_) if room_m >= ENCLOSED_SEA_CLEARANCE_M => &["{} Sea"],
            Some(0..=1) if is_wide || room[spot] >= GULF_CLEARANCE => &["Gulf of {}"],
            Some(0..=1) => &["{} Bay"],
            Some(_) if is_wide => &["Strait of {}"],
            Some(_) => &["{} Sound"],
            None if is_new_sea => {
                open.push(spot);
                if is_ocean { &["{} Ocean"] } else { &["{} Sea"] }
            }
            None => continue,
        };
        found.push((spot, forms));
        if found.len() == MOST_PLACES {
            break;
        }
    }
    let cell_under = |spot| geography.frame.size().cell_at(chart.centre(spot));
    let feature = |(spot, forms)| Feature::new(geography, PlaceKind::Sea, cell_under(spot), forms);
    found.into_iter().map(feature).collect()
}

impl Seas {
    fn new(&Geography { frame, water, .. }: &Geography) -> Self {
        let chart = Chart::with_longer_side(frame, CHART_SIDE);
        let centre = |x, y| chart.centre(chart.size.cell(x, y));
        let is_sea = Raster::from_fn(chart.size, |x, y| {
            water.cover[frame.size().cell_at(centre(x, y))] == Cover::Sea
        });
        let on_sphere = chart.size.wraps().then(|| {
            Raster::from_fn(chart.size, |x, y| {
                Vector::from_degrees(frame.coordinates(centre(x, y)))
            })
        });
        Self { chart, is_sea, on_sphere }
    }

    fn apart(&self, a: Cell, b: Cell) -> f32 {
        let size = self.chart.size;
        match &self.on_sphere {
            Some(on) => on[a].angle_to(on[b]) / std::f32::consts::TAU * size.width() as f32,
            None => (size.centre(a) - size.centre(b)).length(),
        }
    }

    /// The distance to the shore. The edge of a flat map counts as one, so that a name has room.
    fn room(&self) -> Raster<f32> {
        let (size, is_sea) = (self.chart.size, &self.is_sea);
        let Some(on) = &self.on_sphere else {
            return clearance(&Raster::from_fn(size, |x, y| {
                is_sea[(x, y)] && !size.is_edge_at(x, y)
            }));
        };
        let is_shore = |&spot: &Cell| !is_sea[spot] && size.neighbours(spot).any(|it| is_sea[it.1]);
        let shore: Vec<_> = size.cells().filter(is_shore).collect();
        Raster::from_fn(size, |x, y| {
            let spot = size.cell(x, y);
            if !is_sea[spot] || self.chart.frame.latitude_deg(y).abs() > HIGHEST_LATITUDE_DEG {
                return 0.0;
            }
            let cosines = shore.iter().map(|&shore| (on[spot].dot(on[shore]), shore));
            let nearest = cosines.reduce(|best, next| if next.0 >= best.0 { next } else { best });
            nearest.map_or(size.height() as f32, |(_, shore)| self.apart(spot, shore))
        })
    }

    /// In how many places the water at a spot is open, if land lies near on most sides.
    fn openings(&self, spot: Cell, room: f32, bearings: &[Point; BEARINGS]) -> Option<usize> {
        let size = self.chart.size;
        let [width_m, height_m] = self.chart.frame.row_cell_size_m(size.xy(spot).1);
        let stretch = (height_m / width_m) as f32;
        let sees_land = bearings.map(|Point { x, y }| {
            let at = |step: usize| size.centre(spot) + Point::new(x * stretch, y) * step as f32;
            (room as usize..(SIGHT_RATIO * room) as usize + SIGHT_SPOTS)
                .any(|step| !self.is_sea[size.cell_at(at(step))])
        });
        let closed = sees_land.iter().filter(|&&land| land).count();
        let ends_a_shore = |&open: &usize| {
            let before = |back: usize| sees_land[(open + BEARINGS - back) % BEARINGS];
            !sees_land[open] && (1..=SHORE_BEARINGS).all(before)
        };
        let openings = (0..BEARINGS).filter(ends_a_shore);
        (closed >= ENCLOSED_BEARINGS).then(|| openings.count())
    }
}
