//! A planet's water on a flat grid.
//!
//! The rivers keep their lines and their numbers. The cells are sampled, and then mended so that each
//! river runs over land, and ends in the water that it ends in on the planet. They hold what a zoom reads
//! of its parent, and do not keep the water laws.

use rustc_hash::FxHashMap;

use super::{super::inherit::sample, projection::Projection, shores};
use crate::{
    grid::{Cell, Direction, Point, Raster, Size},
    hydro::{Cover, Inflow, Lake, LakeKind, Mouth, Reach, RiverNetwork, STRAIT_DEG, Vertex, Water},
    world::World,
};

/// Sampled land stays this far above the sea, and a bed this far under its water.
pub(super) const FREEBOARD_M: f32 = 0.5;
/// Lines are followed in steps of this many cells, so that the cells they visit are joined.
const STEP_CELLS: f32 = 0.4;
/// So many points at the end of a river's line lie in its last cell, and may be under water.
const SHORE_POINTS: usize = 2;
/// A source is followed upstream until it has this share of a stream's discharge.
const HEADWATER_SHARE: f64 = 0.125;
/// An outflow that is less than a stream is followed for this many cells.
const SPILLWAY_CELLS: usize = 8;

pub(super) fn flatten(
    planet: &World,
    projection: &Projection,
    sources: &Raster<Point>,
) -> (Water, Vec<Lake>, RiverNetwork) {
    // Meanders that are only drawn stray from their valleys.
    let World { frame, water, lakes, .. } = planet;
    let is_drawn = planet.config.rivers.meanders == Some(true);
    let mut rivers = if is_drawn {
        RiverNetwork::trace(frame, water, lakes, None)
    } else {
        planet.rivers.clone()
    };
    let mut grid = Grid::sampled(planet, projection, sources);
    lakes.iter().for_each(|lake| grid.join_up(lake));
    let mut ends = Vec::new();
    for reach in rivers.reaches_mut() {
        extend_headwater(planet, reach);
        grid.lay_channel(reach);
        ends.extend(grid.project(reach));
    }
    ends.into_iter().for_each(|cell| grid.flood(cell));
    // One more cell allows for a strait that the new grid cuts at an angle.
    shores::open_straits(&mut grid.water, (STRAIT_DEG / frame.placement().step[1]) as usize + 1);
    shores::raise_sills(&mut grid.water);
    let lakes = grid.lakes();
    (grid.water, lakes, rivers)
}

/// Continues the line of a source up its valley. The cells alone would not keep that valley, least of all
/// in high latitudes, and a neighbour could take its water.
fn extend_headwater(planet: &World, reach: &mut Reach) {
    let (water, size) = (&planet.water, planet.frame.size());
    let least_m3s = (HEADWATER_SHARE * planet.config.rivers.stream_m3s.unwrap_or(f64::MAX)) as f32;
    let above = |&cell: &Cell| {
        water
            .largest_donor(cell)
            .filter(|&it| water.cover[it] == Cover::Land && water.discharge_m3s[it] >= least_m3s)
    };
    let vertex = |cell: Cell| Vertex {
        at: size.centre(cell),
        surface_m: water.surface_m[cell],
        discharge_m3s: water.discharge_m3s[cell],
    };
    let first = above(&reach.cells[0]).filter(|_| reach.from_lake.is_none());
    let line: Vec<_> = std::iter::successors(first, above).map(vertex).collect();
    reach.course.splice(..0, line.into_iter().rev());
}

struct Grid<'a> {
    planet: &'a World,
    projection: &'a Projection<'a>,
    water: Water,
    /// The index of the planet's cell whose cover each cell has.
    source: Raster<u32>,
}

impl<'a> Grid<'a> {
    fn sampled(planet: &'a World, projection: &'a Projection, sources: &Raster<Point>) -> Self {
        let (old, size) = (&planet.water, planet.frame.size());
        let sea_level_m = planet.config.world.sea_level_m as f32;
        let cover = sources.map(|at| match old.cover[size.cell_at(at)] {
            _ if !(-0.5..=size.height() as f32 + 0.5).contains(&at.y) => Cover::Outside,
            Cover::Stream | Cover::River | Cover::RiverSide => Cover::Land,
            cover => cover,
        });
        let surface_m = sources.zip_map(&cover, |at, cover| {
            let own_m = old.surface_m[size.cell_at(at)];
            match cover {
                Cover::Outside => f32::NAN,
                Cover::Land => {
                    sharp_sample(&old.surface_m, at).max(own_m.min(sea_level_m + FREEBOARD_M))
                }
                _ => own_m,
            }
        });
        let ground_m = Raster::from_fn(sources.size(), |x, y| match cover[(x, y)] {
            Cover::Sea | Cover::Lake => {
                sample(&old.ground_m, sources[(x, y)]).min(surface_m[(x, y)] - FREEBOARD_M)
            }
            _ => surface_m[(x, y)],
        });
        let flows = sources.zip_map(&cover, |at, cover| match cover {
            Cover::Land => hillside_flow(planet, projection, size.cell_at(at)),
            _ => (None, 0.0),
        });
        let inflow =
            |inflow: &Inflow| Some(Inflow { cell: projection.cell(inflow.cell)?, ..*inflow });
        let mut inflows: Vec<_> = old.inflows.iter().filter_map(inflow).collect();
        inflows.sort_by_key(|inflow| inflow.cell);
        let water = Water {
            ground_m,
            surface_m,
            runoff_mm: sources.map(|at| old.runoff_mm[size.cell_at(at)]),
            discharge_m3s: flows.map(|flow| flow.1),
            receiver: flows.map(|flow| flow.0),
            cover,
            inflows,
        };
        Self {
            planet,
            projection,
            water,
            source: sources.map(|at| size.cell_at(at).index() as u32),
        }
    }

    /// The cells under the straight way between two points of the planet.
    fn cells_along(&self, ends: [Point; 2]) -> Vec<Cell> {
        if !ends.iter().all(|&at| self.projection.shows(at)) {
            return Vec::new();
        }
        let ([from, to], size) = (ends.map(|at| self.projection.point(at)), self.projection.size());
        let steps = ((to - from).length() / STEP_CELLS) as usize + 1;
        let points = (0..=steps).map(|step| from.towards(to, step as f32 / steps as f32));
        points.filter(|&at| size.contains(at)).map(|at| size.cell_at(at)).collect()
    }

    /// Puts a cell under the still water of one of the planet's.
    fn submerge(&mut self, cell: Cell, source: Cell) {
        let (water, old) = (&mut self.water, &self.planet.water);
        if water.cover[cell] == Cover::Land {
            (water.cover[cell], water.receiver[cell]) = (old.cover[source], None);
            (water.surface_m[cell], water.ground_m[cell]) =
                (old.surface_m[source], old.ground_m[source]);
            self.source[cell] = source.index() as u32;
        }
    }

    fn flood(&mut self, source: Cell) {
        self.projection.cell(source).into_iter().for_each(|cell| self.submerge(cell, source));
    }

    /// Keeps a lake from falling between the cells, or into pieces.
    fn join_up(&mut self, lake: &Lake) {
        let size = self.planet.frame.size();
        for &source in lake.cells.iter().filter(|&&it| self.projection.cell(it).is_some()) {
            let next = self
                .planet
                .water
                .downstream(source)
                .filter(|it| lake.cells.binary_search(it).is_ok());
            for cell in self.cells_along([source, next.unwrap_or(source)].map(|it| size.centre(it)))
            {
                self.submerge(cell, source);
            }
        }
    }

    fn lay_channel(&mut self, reach: &Reach) {
        let cover = self.planet.water.cover[reach.cells[reach.cells.len() - 1]];
        let first = if reach.from_lake.is_some() { SHORE_POINTS } else { 0 };
        let end = reach.course.len() - if self.mouth(reach).is_some() { SHORE_POINTS } else { 0 };
        for (step, &[from, to]) in reach.course.array_windows().enumerate() {
            for cell in self.cells_along([from.at, to.at]) {
                let water = &mut self.water;
                match water.cover[cell] {
                    Cover::Land | Cover::Stream | Cover::River => {}
                    Cover::Outside => continue,
                    _ if !(first..end).contains(&(step + 1)) || step < first => continue,
                    _ => water.surface_m[cell] = from.surface_m,
                }
                (water.cover[cell], water.receiver[cell]) = (cover, None);
                water.ground_m[cell] = water.surface_m[cell];
                water.discharge_m3s[cell] = water.discharge_m3s[cell].max(from.discharge_m3s);
            }
        }
    }

    /// The planet's cell of still water that a reach ends in.
    fn mouth(&self, reach: &Reach) -> Option<Cell> {
        let below = self.planet.water.downstream(reach.cells[reach.cells.len() - 1]);
        below.filter(|_| matches!(reach.mouth, Mouth::Sea | Mouth::Lake(_)))
    }

    /// The cell of a lake of the planet that spills into this one.
    fn spilling_into(&self, outlet: Cell) -> Option<Cell> {
        let (water, beside) = (&self.planet.water, self.planet.frame.size().neighbours(outlet));
        beside
            .map(|it| it.1)
            .find(|&it| water.cover[it] == Cover::Lake && water.downstream(it) == Some(outlet))
    }

    /// Moves a reach onto the grid, and extends its line into the still water at its ends. Returns the
    /// planet's cells of that water.
    fn project(&self, reach: &mut Reach) -> Vec<Cell> {
        let (size, projection) = (self.planet.frame.size(), self.projection);
        let (source, mouth) =
            (reach.from_lake.and_then(|_| self.spilling_into(reach.cells[0])), self.mouth(reach));
        let in_water = |cell: Cell, vertex: Vertex| Vertex {
            at: size.centre(cell),
            surface_m: self.planet.water.surface_m[cell],
            ..vertex
        };
        let line = &mut reach.course;
        line.extend(mouth.map(|cell| in_water(cell, line[line.len() - 1])));
        line.splice(..0, source.map(|cell| in_water(cell, line[0])));
        let is_whole = line.iter().all(|vertex| projection.shows(vertex.at));
        for (index, vertex) in line.iter_mut().enumerate() {
            // A line that would be torn is put out of the way.
            let far_away = Point::new(-(Size::MAX_SIDE as f32), index as f32);
            vertex.at = if is_whole { projection.point(vertex.at) } else { far_away };
        }
        for cell in &mut reach.cells {
            *cell = projection.size().cell_at(projection.point(size.centre(*cell)));
        }
        source.into_iter().chain(mouth).collect()
    }

    /// The planet's lakes, of which those beyond the grid have no cells.
    fn lakes(&mut self) -> Vec<Lake> {
        let mut lakes = self.planet.lakes.clone();
        let numbered = lakes.iter_mut().enumerate();
        let lake_at: FxHashMap<_, _> = numbered
            .flat_map(|(id, lake)| {
                std::mem::take(&mut lake.cells).into_iter().map(move |it| (it, id))
            })
            .collect();
        for cell in self.projection.size().cells() {
            if matches!(self.water.cover[cell], Cover::Lake | Cover::SaltPan) {
                lakes[lake_at[&Cell::new(self.source[cell] as usize)]].cells.push(cell);
            }
        }
        for lake in &mut lakes {
            if let LakeKind::Fresh { outlet } = &mut lake.kind {
                let moved = self.projection.point(self.planet.frame.size().centre(*outlet));
                *outlet =
                    self.lay_spillway(*outlet).unwrap_or(self.projection.size().cell_at(moved));
            }
        }
        lakes
    }

    /// Leads the cells along an outflow that is less than a stream, and returns the first dry one.
    fn lay_spillway(&mut self, outlet: Cell) -> Option<Cell> {
        let (old, size) = (&self.planet.water, self.planet.frame.size());
        let lake = self.spilling_into(outlet).filter(|_| old.cover[outlet] == Cover::Land)?;
        let way: Vec<_> = std::iter::successors(Some(lake), |&it| old.downstream(it))
            .take(SPILLWAY_CELLS)
            .collect();
        let under = |&[from, to]: &[Cell; 2]| {
            self.cells_along([from, to].map(|it| size.centre(it)))
                .into_iter()
                .map(move |cell| (cell, old.surface_m[from]))
        };
        let mut path: Vec<_> = way.array_windows().flat_map(under).collect();
        path.dedup_by_key(|step| step.0);
        let (water, flat) = (&mut self.water, self.projection.size());
        let first = path.iter().position(|step| water.cover[step.0] != Cover::Lake)?;
        let mut lowest_m = f32::MAX;
        for &[(cell, _), (next, surface_m)] in path[first.checked_sub(1)?..].array_windows() {
            water.receiver[cell] = flat.neighbours(cell).find(|it| it.1 == next).map(|it| it.0);
            if water.cover[next] != Cover::Land {
                break;
            }
            lowest_m = lowest_m.min(surface_m).min(water.surface_m[next]);
            (water.surface_m[next], water.ground_m[next]) = (lowest_m, lowest_m);
            water.receiver[next] = None;
        }
        Some(path[first].0)
    }
}

/// The direction in which a cell of the planet drains on the flat grid, and how much a square cell
/// would carry there outside the streams.
fn hillside_flow(planet: &World, projection: &Projection, cell: Cell) -> (Option<Direction>, f32) {
    let (frame, water) = (&planet.frame, &planet.water);
    let Some((way, next)) = water.receiver[cell].zip(water.downstream(cell)) else {
        return (None, 0.0);
    };
    let [from, to] = [cell, next].map(|it| projection.point(frame.size().centre(it)));
    let agreement = |way: Direction| {
        Point::new(way.offset().0 as f32, way.offset().1 as f32).unit().dot(to - from)
    };
    let direction =
        Direction::ALL.into_iter().max_by(|&a, &b| agreement(a).total_cmp(&agreement(b)));
    // Side by side, narrow cells carry what one square cell would.
    let [width_m, height_m] = frame.row_cell_size_m(frame.size().xy(cell).1);
    let cells = if way.offset().1 == 0 { 1.0 } else { height_m / width_m };
    let own_m3s =
        if water.cover[cell] == Cover::Land { f64::from(water.discharge_m3s[cell]) } else { 0.0 };
    (direction, (own_m3s * cells).min(planet.config.rivers.stream_m3s.unwrap_or(0.0)) as f32)
}

/// A cubic sample, which keeps more of the relief than a linear one, within the four values around it.
fn sharp_sample(layer: &Raster<f32>, at: Point) -> f32 {
    let (size, first) = (layer.size(), Point::new((at.x - 1.5).floor(), (at.y - 1.5).floor()));
    let around = Size::SMALLEST.with_longer_side(4);
    let values = around.cells().map(|cell| layer[size.cell_at(first + around.centre(cell))]);
    let cubic = Raster::from_vec(around, values.collect()).sample_cubic(at - first);
    let nearest = size.cells_around(at).map(|(cell, _)| layer[cell]);
    let [least, most] = [f32::min, f32::max].map(|pick| nearest.into_iter().fold(f32::NAN, pick));
    if cubic.is_nan() { sample(layer, at) } else { cubic.clamp(least, most) }
}
