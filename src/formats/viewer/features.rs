//! What the page draws as vectors and finds by name: rivers, roads, lakes, towns and other places.

use std::io;

use serde_json::{Value, json};

use super::packing::{flow_steps, pack_all};
use crate::{
    grid::{Cell, Point},
    hydro::{Lake, LakeId, LakeKind, Mouth, River, RiverId, Vertex},
    render::viewer::Blocks,
    world::{Place, PlaceKind, Road, Town, World},
};

/// Positions are kept to this fraction of a cell.
const STEPS_PER_CELL: f32 = 32.0;
/// A line's points are at least this share of a block apart.
const LEAST_STEP_BLOCKS: f32 = 0.25;

/// A line, as the index of its first vertex and their number.
type Span = [usize; 2];

/// Describes the features of a world, and gathers the vertices of all their lines.
pub(super) struct Features<'a> {
    world: &'a World,
    blocks: &'a Blocks,
    /// The x, y and discharge of each.
    vertices: Vec<[i32; 3]>,
}

impl<'a> Features<'a> {
    pub fn new(world: &'a World, blocks: &'a Blocks) -> Self {
        Self { world, blocks, vertices: Vec::new() }
    }

    pub fn rivers(&mut self) -> Vec<Value> {
        let rivers = self.world.rivers.rivers().iter().enumerate();
        rivers.map(|(index, river)| self.river(RiverId(index), river)).collect()
    }

    pub fn roads(&mut self) -> Vec<Value> {
        let roads = self.world.people.roads.iter().filter(|_| self.world.config.map.towns);
        Vec::from_iter(roads).into_iter().map(|road| self.road(road)).collect()
    }

    pub fn lakes(&self) -> Vec<Value> {
        let lakes = self.world.lakes.iter().enumerate();
        lakes.map(|(index, lake)| self.lake(LakeId(index), lake)).collect()
    }

    /// The towns, and the named places that are not rivers or lakes.
    pub fn places(&mut self) -> Vec<Value> {
        let world = self.world;
        let town = |Town { name, at, size, site, .. }: &Town| json!({"kind": size.name(), "name": name, "at": [at.x, at.y], "site": site.name()});
        let towns = world.people.towns.iter().filter(|_| world.config.map.towns).map(town);
        let shows_names = self.shows_names();
        let others = world.names.places().iter().filter(|place| {
            use PlaceKind::*;
            shows_names && matches!(place.kind, Peak | Sea | Range | Region)
        });
        towns.chain(others.map(|place| self.place(place))).collect()
    }

    pub fn into_vertices(self) -> io::Result<Value> {
        let part = |index: usize| Vec::from_iter(self.vertices.iter().map(|vertex| vertex[index]));
        pack_all(&[("x", part(0)), ("y", part(1)), ("flow", part(2))])
    }

    fn shows_names(&self) -> bool {
        self.world.config.map.shows_names(&self.world.config)
    }

    fn river(&mut self, id: RiverId, river: &River) -> Value {
        let world = self.world;
        let reaches = Vec::from_iter(river.reaches.iter().map(|&reach| &world.rivers[reach]));
        let mut cells = reaches.iter().flat_map(|reach| &reach.cells);
        let source = cells.next().map(|&cell| self.blocks.of(cell));
        let mouth = cells.last().map(|&cell| self.blocks.of(cell)).or(source);

        let point = |vertex: &Vertex| (vertex.at, vertex.discharge_m3s);
        // Each line runs from the source or a lake to the next lake or the mouth.
        let runs = reaches.split_inclusive(|reach| !matches!(reach.mouth, Mouth::Junction(_)));
        let lines =
            Vec::from_iter(runs.map(|run| {
                self.line(run.iter().flat_map(|reach| &reach.course).map(point).collect())
            }));
        let arms = reaches.iter().flat_map(|reach| &reach.delta_arms);
        let arms = Vec::from_iter(arms.map(|arm| self.line(arm.iter().map(point).collect())));
        json!({
            "name": world.names.river(id).filter(|_| self.shows_names()),
            "km": river.length_km as f32,
            "source": source,
            "mouth": mouth,
            "lines": lines,
            "arms": arms,
        })
    }

    fn road(&mut self, road: &Road) -> Value {
        let steps_m = road.line.windows(2).map(|it| self.world.frame.distance_m(it[0], it[1]));
        let km = steps_m.sum::<f64>() as f32 / 1000.0;
        let crossings = road.crossings.iter();
        json!({
            "name": road.name,
            "class": road.class.name(),
            "km": km,
            "line": self.dry_line(&road.line),
            "crossings": Vec::from_iter(
                crossings.map(|it| json!({"kind": it.kind.name(), "at": [it.at.x, it.at.y]}))
            ),
        })
    }

    fn lake(&self, id: LakeId, lake: &Lake) -> Value {
        let size = self.world.frame.size();
        let from_first = |cell: Cell| size.offset(size.centre(lake.cells[0]), size.centre(cell));
        let share = 1.0 / lake.cells.len() as f32;
        let mean =
            lake.cells.iter().fold(Point::default(), |sum, &it| sum + from_first(it) * share);
        let off = |cell: &&Cell| (from_first(**cell) - mean).length().to_bits();
        let middle = size.centre(*lake.cells.iter().min_by_key(off).unwrap_or(&lake.cells[0]));
        json!({
            "kind": "lake",
            "name": self.world.names.lake(id).filter(|_| self.shows_names()),
            "salt": lake.kind == LakeKind::Salt,
            "at": [middle.x, middle.y],
            "areaM2": (lake.area_km2 * 1e6).round(),
            "depthM": lake.depth_m,
        })
    }

    fn place(&mut self, place: &Place) -> Value {
        let at = self.world.frame.size().centre(place.cell);
        json!({
            "kind": place.kind.name(),
            "name": place.name,
            "at": [at.x, at.y],
            "heightM": self.world.water.surface_m[place.cell],
            "spine": (place.spine.len() > 1).then(|| self.dry_line(&place.spine)),
        })
    }

    fn dry_line(&mut self, points: &[Point]) -> Span {
        self.line(points.iter().map(|&at| (at, 0.0)).collect())
    }

    /// Adds a line of two or more points with their discharges. It runs on past a planet's seam.
    fn line(&mut self, points: Vec<(Point, f32)>) -> Span {
        let (first, size) = (self.vertices.len(), self.world.frame.size());
        let least_step = LEAST_STEP_BLOCKS * self.blocks.side as f32;
        let mut last = None;
        for (index, &(at, m3s)) in points.iter().enumerate() {
            let at = last.map_or(at, |last| size.beside(last, at));
            if last.is_none_or(|last| (at - last).length() >= least_step)
                || index + 1 == points.len()
            {
                let [x, y] = [at.x, at.y].map(|cells| (cells * STEPS_PER_CELL).round() as i32);
                self.vertices.push([x, y, flow_steps(m3s)]);
                last = Some(at);
            }
        }
        [first, self.vertices.len() - first]
    }
}
