//! What the parent does at a window's rim: where its sea is, and where water enters and leaves.

use rustc_hash::FxHashSet;

use super::{
    Window,
    courses::Course,
    crossings::{self, Path},
    lakes::{Lakes, Sheet},
    shores::{Body, FREEBOARD_M},
};
use crate::{
    climate::Climate,
    grid::{Cell, Point, Raster, Size},
    hydro::{
        Boundary, Cover, Edge, Hydraulics, Inflow, LakeKind, Land, Mouth, SeaExtent, YEAR_S,
        carve::Incision,
    },
    terrain::Terrain,
    world::{Config, World},
};

/// The rim is a wall for half a river's width and this many cells from its middle.
const WALL_CELLS: f32 = 2.5;
/// A river's exit is cut below all ground within this many cells, so that none of it flows past.
const EXIT_CELLS: f32 = 2.0;
/// Runoff enters by a cell whose water stays inside for half a parent's cell, and this many more.
const INWARD_CELLS: usize = 4;
/// A fresh lake that is cut by the rim gets this many times its evaporation from the rest of it.
const LAKE_SUPPLY: f64 = 1.25;

/// A shallower hollow is a puddle, and silts up.
const LEAST_POND_DEPTH_M: f32 = 0.5;

/// A window's land, and the parent around it.
pub(super) struct Site<'a, 'b> {
    pub parent: &'b World,
    pub window: Window,
    pub terrain: &'a Terrain,
    pub body: &'b Raster<Body>,
    pub area_m2: &'b Raster<f32>,
}

/// What is decided about the rim.
struct Rim {
    boundary: Boundary,
    inflows: Vec<Inflow>,
    incisions: Vec<Incision>,
}

impl<'a> Site<'a, '_> {
    /// The land within its boundary, and the paths that the parent's rivers take across it.
    pub fn land(
        &self,
        config: &Config,
        climate: &Climate,
        lines: &[Course],
        lakes: &Lakes,
    ) -> (Land<'a>, Vec<Path>) {
        let Terrain { frame, elevation_m, .. } = self.terrain;
        let is_coast = config.heightmap.sea == Some(SeaExtent::NoData);
        let boundary = Boundary::new(elevation_m, config.world.sea_level_m as f32, |cell| {
            let mut beside = self.size().neighbours(cell);
            let meets_sea = is_coast && beside.any(|(_, other)| elevation_m[other].is_nan());
            if meets_sea || self.body[cell] == Body::SEA { Edge::Sea } else { Edge::Outlet }
        });
        let mut rim = Rim { boundary, inflows: Vec::new(), incisions: Vec::new() };
        let paths = crossings::paths(self.parent, self.window, lines);
        self.lead_rivers(&mut rim, &paths);
        paths.iter().for_each(|path| self.grade(&mut rim, path));
        self.admit_runoff(&mut rim);
        self.admit_springs(&mut rim, &paths);
        for sheet in lakes.0.iter().filter(|sheet| sheet.is_cut && sheet.is_fresh()) {
            let is_largest = lakes.is_largest(sheet);
            self.feed_lake(&mut rim, sheet, is_largest, &paths, climate);
        }

        let sea_level_m = config.world.sea_level_m as f32;
        rim.incisions.retain_mut(|Incision { cell, height_m }| {
            let own_m = elevation_m[*cell];
            let dry_m =
                if own_m > sea_level_m { sea_level_m + FREEBOARD_M / 2.0 } else { f32::MIN };
            *height_m = height_m.max(own_m - config.carve.max_depth_m as f32).max(dry_m);
            *height_m < own_m
                && !self.body[*cell].is_wet()
                && rim.boundary.edge(*cell) != Some(Edge::Wall)
        });
        // Of two cuts in one cell, the last counts.
        rim.incisions.sort_by(|a, b| b.height_m.total_cmp(&a.height_m));
        let mut land =
            Land::within(frame, elevation_m, &rim.boundary).with_incisions(&rim.incisions);
        for Sheet { lake, kind, cells, .. } in &lakes.0 {
            // A lake that the sea has found a way into is a bay, and cannot keep its level.
            if !cells.iter().any(|&cell| land.is_sea(cell)) {
                land = land.with_lake(cells, self.parent.lakes[lake.0].level_m, *kind);
            }
        }
        let steps = paths.iter().flat_map(|path| &path.steps);
        let beds =
            steps.flat_map(|step| self.size().square_around(self.size().centre(step.cell), 1.0));
        land = land.with_fixed_rivers(beds);
        (
            land.with_inflows(&rim.inflows).into_part().with_least_lake_depth(LEAST_POND_DEPTH_M),
            paths,
        )
    }

    fn size(&self) -> Size {
        self.window.size()
    }

    /// Lets each river in, walls the rim beside it, and opens the one cell by which it leaves.
    fn lead_rivers(&self, rim: &mut Rim, paths: &[Path]) {
        let (size, elevation_m) = (self.size(), &self.terrain.elevation_m);
        let [width_m, height_m] = self.terrain.frame.cell_size_m();
        let (mut exits, mut followed) = (FxHashSet::default(), FxHashSet::default());
        for path in paths {
            if let Some(first) = path.steps.first().filter(|_| path.enters) {
                // A lake that spills within the window is fed as a whole.
                if path.from_lake.is_none() || self.body[first.cell].lake() != path.from_lake {
                    rim.inflows
                        .push(Inflow { cell: first.cell, discharge_m3s: first.discharge_m3s });
                }
            }
            if let Some(end) =
                path.joins.filter(|end| path.steps.is_empty() && followed.contains(&end.cell))
            {
                rim.inflows.push(Inflow { cell: end.cell, discharge_m3s: end.discharge_m3s });
            }
            // The walls of a greater river stay, or it would leave by this one's exit.
            if let Some(exit) =
                path.exit.filter(|&exit| rim.boundary.edge(exit) != Some(Edge::Wall))
            {
                let around = size.square_around(size.centre(exit), EXIT_CELLS);
                let dry = around.filter(|&cell| !self.body[cell].is_wet());
                let lowest_m = dry.map(|cell| elevation_m[cell]).fold(f32::MAX, f32::min);
                rim.incisions.push(Incision { cell: exit, height_m: lowest_m - FREEBOARD_M / 2.0 });
                exits.insert(exit);
            }
            for step in &path.steps {
                let reach = WALL_CELLS
                    + Hydraulics::width_m(step.discharge_m3s) / 2.0 / width_m.min(height_m) as f32;
                let beside = edge_near(size, size.centre(step.cell), reach);
                let mut is_by_edge = false;
                for cell in
                    beside.filter(|cell| !exits.contains(cell) && !self.body[*cell].is_wet())
                {
                    rim.boundary.set(cell, Edge::Wall);
                    is_by_edge = true;
                }
                if is_by_edge {
                    followed.insert(step.cell);
                }
            }
        }
    }

    /// Cuts a path wherever it would rise, as it does where it is kept inside the rim.
    fn grade(&self, rim: &mut Rim, path: &Path) {
        let mut height_m = f32::MAX;
        for step in path.steps.iter().filter(|step| !self.body[step.cell].is_wet()) {
            height_m = height_m.min(step.surface_m).min(self.terrain.elevation_m[step.cell]);
            rim.incisions.push(Incision { cell: step.cell, height_m });
        }
    }

    /// Lets in the water that runs over the rim outside the parent's streams, each cell's by the
    /// greatest valley near where it crosses.
    fn admit_runoff(&self, rim: &mut Rim) {
        let (size, water) = (self.parent.frame.size(), &self.parent.water);
        let covered = self.window.parent_cells();
        let is_deep_inside = |&cell: &Cell| {
            let (x, y) = size.xy(cell);
            covered.grown(-1).contains((x as i32, y as i32))
        };
        for source in covered.grown(1).cells_on(size).filter(|cell| !is_deep_inside(cell)) {
            let Some(target) = water.downstream(source) else { continue };
            if water.cover[source] == Cover::Land
                && water.cover[target] != Cover::Sea
                && self.window.cell_under(size, source).is_none()
                && self.window.cell_under(size, target).is_some()
            {
                let [from, to] = [source, target].map(|cell| self.window.centre_of(size, cell));
                let cell = self.entrance(rim, from.towards(to, 0.5));
                rim.inflows.extend(
                    cell.map(|cell| Inflow { cell, discharge_m3s: water.discharge_m3s[source] }),
                );
            }
        }
    }

    /// The inner cell beside the edge, near a point, that has the greatest catchment of those whose
    /// water flows inward.
    fn entrance(&self, rim: &Rim, near: Point) -> Option<Cell> {
        let (size, elevation_m) = (self.size(), &self.terrain.elevation_m);
        let is_inner =
            |cell: &Cell| rim.boundary.edge(*cell).is_none() && !elevation_m[*cell].is_nan();
        let edge = edge_near(size, near, 0.75 * self.window.factor as f32 + 1.0);
        let mut cells: Vec<_> =
            edge.flat_map(|cell| size.neighbours(cell)).map(|it| it.1).filter(is_inner).collect();
        cells.sort_by(|&a, &b| self.area_m2[b].total_cmp(&self.area_m2[a]).then(a.cmp(&b)));
        cells.dedup();
        let downhill = |&cell: &Cell| {
            let slope = |(way, other)| {
                let fall_m: f32 = elevation_m[cell] - elevation_m[other as Cell];
                (fall_m / self.terrain.frame.step_m(0, way) as f32, other)
            };
            let open =
                size.neighbours(cell).filter(|&(_, it)| rim.boundary.edge(it) != Some(Edge::Wall));
            let lower = open.map(slope).filter(|it| it.0 > 0.0 && !self.body[cell].is_wet());
            lower.max_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
        };
        let flows_inward = |&start: &Cell| {
            let mut way = std::iter::successors(Some(start), downhill)
                .take(self.window.factor / 2 + INWARD_CELLS);
            way.all(|cell| !size.is_edge(cell))
        };
        cells.iter().copied().find(flows_inward).or(cells.first().copied())
    }

    /// Carries over the parent's own inflows.
    fn admit_springs(&self, rim: &mut Rim, paths: &[Path]) {
        let (size, parent) = (self.size(), self.parent.frame.size());
        for &Inflow { cell: source, discharge_m3s } in &self.parent.water.inflows {
            let Some(under) = self.window.cell_under(parent, source) else { continue };
            let distance = |cell: Cell| (size.centre(cell) - size.centre(under)).length();
            let reach = 2.0 * self.window.factor as f32;
            let cell = match self.parent.water.cover[source] {
                cover if cover.is_channel() => {
                    let own_m3s = self.parent.water.discharge_m3s[source];
                    let steps = paths.iter().flat_map(|path| &path.steps);
                    let cells =
                        steps.filter(|it| it.discharge_m3s >= own_m3s / 2.0).map(|it| it.cell);
                    cells
                        .filter(|&it| distance(it) < reach)
                        .min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
                }
                _ => None,
            };
            let cell = cell.or(Some(under).filter(|&cell| rim.boundary.edge(cell).is_none()));
            rim.inflows.extend(cell.map(|cell| Inflow { cell, discharge_m3s }));
        }
    }

    /// Gives a fresh lake that the rim cuts the water of the rest of it. If its outlet is inside,
    /// that is what makes up its outflow, and no water leaves it over the rim. Otherwise the
    /// outflow crosses its largest sheet, from the side of the main inlet to that of the outlet.
    fn feed_lake(
        &self,
        rim: &mut Rim,
        sheet: &Sheet,
        is_largest: bool,
        paths: &[Path],
        climate: &Climate,
    ) {
        let (size, frame) = (self.size(), &self.terrain.frame);
        let lake = &self.parent.lakes[sheet.lake.0];
        let net_m3s = |&cell: &Cell| {
            f64::from(climate.rain_mm[cell] - climate.evaporation_mm[cell]) / 1000.0 / YEAR_S
                * frame.cell_area_m2(cell)
        };
        let gain_m3s: f64 = sheet.cells.iter().map(net_m3s).sum();
        let spills_here = |path: &Path| {
            path.from_lake == Some(sheet.lake)
                && sheet.holds(path.steps[0].cell)
                && !sheet.holds(path.steps[path.steps.len() - 1].cell)
        };
        let edge = || sheet.cells.iter().copied().filter(|&cell| size.is_edge(cell));
        let beside = edge().flat_map(|cell| size.neighbours(cell)).map(|(_, cell)| cell);
        let inner: Vec<_> =
            beside.filter(|&cell| !size.is_edge(cell) && sheet.holds(cell)).collect();
        let nearest = |place: Cell| {
            let place = self.window.centre_of(self.parent.frame.size(), place);
            let distance = |cell: Cell| (size.centre(cell) - place).length();
            inner.iter().copied().min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
        };
        let lacking_m3s = lake.outflow_m3s - gain_m3s - self.delivered_m3s(sheet, paths);
        let needed_m3s = match lake.kind {
            _ if paths.iter().any(spills_here) => {
                edge().for_each(|cell| rim.boundary.set(cell, Edge::Wall));
                lacking_m3s
            }
            LakeKind::Fresh { outlet } if is_largest => {
                let Some(exit) = nearest(outlet).map(|cell| size.centre(cell)) else { return };
                let far = edge().filter(|&cell| (size.centre(cell) - exit).length() > EXIT_CELLS);
                far.for_each(|cell| rim.boundary.set(cell, Edge::Wall));
                lacking_m3s.max(-LAKE_SUPPLY * gain_m3s)
            }
            _ => -LAKE_SUPPLY * gain_m3s,
        };
        let reaches = self.parent.rivers.reaches().map(|(_, reach)| reach);
        let inlets = reaches.filter(|reach| reach.mouth == Mouth::Lake(sheet.lake));
        let inlet = inlets.max_by(|a, b| a.discharge_m3s.total_cmp(&b.discharge_m3s));
        let source = inlet.map_or(&lake.cells, |reach| &reach.cells).last();
        let entry = source.and_then(|&cell| nearest(cell));
        rim.inflows.extend(entry.map(|cell| Inflow { cell, discharge_m3s: needed_m3s as f32 }));
    }

    /// What a sheet gets from the parent's rivers, hillsides and inflows.
    fn delivered_m3s(&self, sheet: &Sheet, paths: &[Path]) -> f64 {
        let (size, water) = (self.parent.frame.size(), &self.parent.water);
        let ends = paths
            .iter()
            .filter(|path| path.from_lake != Some(sheet.lake))
            .filter_map(|path| path.steps.last());
        let rivers = ends.filter(|step| sheet.holds(step.cell)).map(|step| step.discharge_m3s);
        let is_under =
            |&&cell: &&Cell| self.window.cell_under(size, cell).is_some_and(|it| sheet.holds(it));
        let cells = self.parent.lakes[sheet.lake.0].cells.iter().filter(is_under);
        let others = cells.map(|&cell| {
            let is_hillside =
                |it: &Cell| water.cover[*it] == Cover::Land && water.downstream(*it) == Some(cell);
            let hillsides = size.neighbours(cell).map(|it| it.1).filter(is_hillside);
            water.inflow_m3s(cell) + hillsides.map(|it| water.discharge_m3s[it]).sum::<f32>()
        });
        rivers.chain(others).map(f64::from).sum()
    }
}

/// The cells of the edge in the square that reaches `radius` cells from a point.
fn edge_near(size: Size, middle: Point, radius: f32) -> impl Iterator<Item = Cell> {
    let (columns, rows) = size.square_span(middle, radius);
    let sides = |span: &std::ops::RangeInclusive<usize>, side: usize| {
        [0, side - 1].map(|at| span.contains(&at).then_some(at)).into_iter().flatten()
    };
    let (west_and_east, north_and_south) =
        (sides(&columns, size.width()), sides(&rows, size.height()));
    let across = north_and_south.flat_map(move |y| columns.clone().map(move |x| size.cell(x, y)));
    across.chain(west_and_east.flat_map(move |x| rows.clone().map(move |y| size.cell(x, y))))
}
