//! Where an area looks, and at what scale, to show a named place or the world's best stretch of river.

use std::collections::BTreeSet;

use super::{
    Around, BuildError, Lattice,
    riverside::{on_bank, river_of},
};
use crate::{
    area::coarse::{
        layout::{between, position},
        zoom_factor,
    },
    grid::{Cell, Point, Size},
    hydro::{Hydraulics, Mouth, ReachId, RiverId},
    wording::significant,
    world::{CrossingKind, PlaceKind, World},
    zoom::{find_place, named_place, river_line},
};

/// A river is shown this many locations wide, which gives it edges, a midstream and room for islands.
const RIVER_LOCATIONS: f64 = 5.5;
const LEAST_ROOM_M: f64 = 5.0;
/// The size of the locations around a town, and around anything else.
const TOWN_ROOM_M: f64 = 50.0;
const COUNTRY_ROOM_M: f64 = 200.0;

/// Only reaches with this share of the greatest discharge are considered.
const LEAST_DISCHARGE_SHARE: f32 = 0.2;
// The terms of a stretch's score, in which twice the discharge counts 0.7.
const CROSSING_SCORE: f32 = 2.0;
const TOWN_SCORE: f32 = 0.5;
const JUNCTION_SCORE: f32 = 0.6;
const SIDES_SCORE: f32 = 0.5;
const END_PENALTY: f32 = 3.0;
/// Valley sides of this slope, or more, score in full.
const STEEP_SIDES: f32 = 0.1;
/// In cells. A stretch is near a town, a crossing or the river's end within this many.
const NEAR_CELLS: usize = 3;
/// The view moves toward a road within this many cells, whose distance counts so many times its own.
const ROAD_CELLS: f32 = 1.5;
const ROAD_WEIGHT: f32 = 4.0;

/// The stretch of a river that has most to show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stretch {
    /// The river that it is part of.
    pub river: RiverId,
    reach: ReachId,
    cell: Cell,
    /// A round size of location, at which the river is several locations wide.
    pub room_m: f64,
}

impl Stretch {
    /// The best stretch of one river, or of any: a large one, with a road over it, a town, a
    /// junction or steep sides.
    pub fn best(world: &World, river: Option<RiverId>) -> Option<Self> {
        let (size, water, network) = (world.frame.size(), &world.water, &world.rivers);
        let reaches = || network.reaches().filter(|it| river.is_none_or(|own| own == it.1.river));
        let most_m3s = reaches().map(|(_, reach)| reach.discharge_m3s).fold(0.0, f32::max);
        let is_large = |discharge_m3s: f32| discharge_m3s >= LEAST_DISCHARGE_SHARE * most_m3s;
        // A crossing lies on the river's drawn bends, which a zoom replaces. Its road stays.
        let approaches = world.people.roads.iter().flat_map(|road| {
            let is_near = move |point: &&Point| {
                let mut dry = road.crossings.iter().filter(|it| it.kind != CrossingKind::Ferry);
                dry.any(|crossing| (crossing.at - **point).length() <= NEAR_CELLS as f32)
            };
            road.line.iter().filter(is_near)
        });
        let crossed: BTreeSet<_> = approaches.flat_map(|&at| size.square_around(at, 0.5)).collect();
        let near = |at: Point| size.square_around(at, NEAR_CELLS as f32);
        let settled: BTreeSet<_> = world.people.towns.iter().flat_map(|it| near(it.at)).collect();

        let mut best: Option<(f32, Self)> = None;
        for (id, reach) in reaches().filter(|(_, reach)| is_large(reach.discharge_m3s)) {
            let is_fed = network.tributaries(id).filter(|&it| is_large(network[it].discharge_m3s));
            let is_junction = is_fed.count() > 1;
            for (index, &cell) in reach.cells.iter().enumerate() {
                let is_at_end = index < NEAR_CELLS && reach.from_lake.is_some()
                    || index + NEAR_CELLS >= reach.cells.len()
                        && !matches!(reach.mouth, Mouth::Junction(_));
                let score = libm::logf(water.discharge_m3s[cell])
                    + CROSSING_SCORE * f32::from(crossed.contains(&cell))
                    + TOWN_SCORE * f32::from(settled.contains(&cell))
                    + JUNCTION_SCORE * f32::from(index == 0 && is_junction)
                    + SIDES_SCORE * (side_slope(world, cell) / STEEP_SIDES).min(1.0)
                    - END_PENALTY * f32::from(is_at_end);
                if best.is_none_or(|(most, _)| score > most) {
                    let width_m = f64::from(Hydraulics::width_m(water.discharge_m3s[cell]));
                    let room_m = significant(width_m / RIVER_LOCATIONS, 1).max(LEAST_ROOM_M);
                    best = Some((score, Self { river: reach.river, reach: id, cell, room_m }));
                }
            }
        }
        best.map(|(_, stretch)| stretch)
    }

    /// Where it is in a zoom, whose meanders may be far from the world's own line. If a road crosses
    /// near, it is there.
    fn centre(self, world: &World, factor: usize) -> [f64; 2] {
        let centre = world.frame.size().centre(self.cell);
        let is_near = |ends: &&[Point; 2]| centre.project(ends[0], ends[1]).1.length() < ROAD_CELLS;
        let roads = world.people.roads.iter().flat_map(|road| road.line.array_windows());
        let roads: Vec<_> = roads.filter(is_near).collect();
        let cost = |at: &[f64; 2]| {
            let way = between(position(centre), *at);
            let to_road =
                roads.iter().map(|[from, to]| (centre + way).project(*from, *to).1.length());
            (way.length() + ROAD_WEIGHT * to_road.fold(ROAD_CELLS, f32::min)).to_bits()
        };
        let line = (factor > 1).then(|| river_line(world, self.reach, self.cell, factor));
        let points = line.into_iter().flatten().map(|point| point.at);
        points.min_by_key(cost).unwrap_or(position(centre))
    }
}

/// The mean slope from a cell up to those of its neighbours that are higher.
fn side_slope(world: &World, cell: Cell) -> f32 {
    let (size, surface_m) = (world.frame.size(), &world.water.surface_m);
    // `max` passes over the NaN of no-data.
    let rises_m = size.neighbours(cell).map(|it| (surface_m[it.1] - surface_m[cell]).max(0.0));
    rises_m.sum::<f32>()
        / size.neighbours(cell).count() as f32
        / world.frame.cell_size_m()[1] as f32
}

/// What an area is centred on.
pub(super) enum Subject<'a> {
    Stretch(Stretch),
    Place(PlaceKind, &'a str),
    Position([f64; 2]),
}

impl<'a> Subject<'a> {
    pub fn find(world: &'a World, around: &Around) -> Result<Self, BuildError> {
        let size = world.frame.size();
        let sides = [size.width() as f64, size.height() as f64];
        let stretch = |river| Stretch::best(world, river).map(Self::Stretch);
        match *around {
            Around::Best => Ok(stretch(None).unwrap_or(Self::Position(sides.map(|it| it / 2.0)))),
            Around::Position(at) if (0..2).all(|axis| (0.0..=sides[axis]).contains(&at[axis])) => {
                Ok(Self::Position(at))
            }
            Around::Position([x, y]) => {
                Err(crate::zoom::ZoomError::CentreOffMap(x, y, size).into())
            }
            Around::Name(ref name) => {
                let place = named_place(world, name)?;
                let river =
                    if let PlaceKind::River(it) = place.kind { stretch(Some(it)) } else { None };
                Ok(river.unwrap_or(Self::Place(place.kind, &place.name)))
            }
        }
    }

    /// The size of location that suits it.
    pub fn room_m(&self, world: &World) -> f64 {
        match *self {
            Self::Stretch(stretch) => stretch.room_m,
            Self::Place(PlaceKind::Town(_), _) => TOWN_ROOM_M,
            _ => COUNTRY_ROOM_M.max(world.frame.cell_size_m()[1] / 2.0),
        }
    }

    /// In the world's cells.
    pub fn centre(&self, world: &World, lattice: Lattice, locations: Size) -> [f64; 2] {
        let cells = lattice.cells(world.frame.size());
        let factor = zoom_factor(&world.frame, cells);
        match *self {
            Self::Stretch(stretch) => stretch.centre(world, factor),
            Self::Place(PlaceKind::Town(id), _) => {
                let (town, room_m) =
                    (&world.people.towns[id.0], cells[1] * world.frame.cell_size_m()[1]);
                let river = river_of(world, town).filter(|_| factor > 1);
                let line = river.map(|(reach, cell)| river_line(world, reach, cell, factor));
                on_bank(world, town, &line.unwrap_or_default(), room_m as f32)
            }
            Self::Place(_, name) => {
                let span = cells[0] * locations.width().min(locations.height()) as f64;
                find_place(world, name, span).expect("the place was found before")
            }
            Self::Position(at) => at,
        }
    }
}
