//! A heightfield as triangles: x east, y up and z south, anticlockwise from above.

use rustc_hash::FxHashMap;

use crate::{
    grid::Point,
    world::{
        World,
        heightfield::{Heightfield, Station, Wetness},
        waterways::foam,
    },
};

const UP: [f32; 3] = [0.0, 1.0, 0.0];
/// Ribbons float this share of the spacing above their level. From far enough to see a whole
/// world, a depth buffer cannot tell a river from its bed.
const LIFT: f32 = 0.01;

#[derive(Default)]
pub struct Mesh {
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
    /// For water, the velocity east and south in m/s.
    pub texture_coordinates: Vec<[f32; 2]>,
    /// For a river, the share of the surface that is white.
    pub foam: Vec<f32>,
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    fn vertex(&mut self, at_m: Point, height_m: f32, normal: [f32; 3]) -> u32 {
        self.positions.push([at_m.x, height_m, at_m.y]);
        self.normals.push(normal);
        self.positions.len() as u32 - 1
    }

    fn water_vertex(&mut self, at_m: Point, level_m: f32, flow_ms: Point, foam: f32) -> u32 {
        self.texture_coordinates.push([flow_ms.x, flow_ms.y]);
        self.foam.push(foam);
        self.vertex(at_m, level_m, UP)
    }

    /// Adds a triangle so that it faces up, as one at a tight bend otherwise would not.
    fn triangle(&mut self, [a, b, c]: [u32; 3]) {
        let [p, q, r] = [a, b, c].map(|index| self.positions[index as usize]);
        let turn = (q[2] - p[2]) * (r[0] - p[0]) - (q[0] - p[0]) * (r[2] - p[2]);
        if turn != 0.0 {
            self.triangles.push(if turn > 0.0 { [a, b, c] } else { [a, c, b] });
        }
    }

    /// Adds the square whose corners are given in this order around it.
    fn quad(&mut self, [a, b, c, d]: [u32; 4]) {
        self.triangle([a, b, c]);
        self.triangle([a, c, d]);
    }
}

fn sample_m(field: &Heightfield, x: usize, y: usize) -> Point {
    let [east, south] = field.lattice.spacing_m;
    Point::new((x as f64 * east) as f32, (y as f64 * south) as f32)
}

/// The corners of the square whose north-west corner this is, in order around it.
fn corners(x: usize, y: usize) -> [(usize, usize); 4] {
    [(x, y), (x, y + 1), (x + 1, y + 1), (x + 1, y)]
}

pub fn terrain(field: &Heightfield, world: &World) -> Mesh {
    let (size, cells, lowest_m) = (field.lattice.size, world.frame.size(), field.range_m().0);
    let ground_m = |at: (usize, usize)| field.samples[at].ground_m;
    let mut mesh = Mesh::default();
    for (x, y) in size.cells().map(|cell| size.xy(cell)) {
        let slope = |before: (usize, usize), after: (usize, usize)| {
            let run = sample_m(field, after.0, after.1) - sample_m(field, before.0, before.1);
            Some((ground_m(after) - ground_m(before)) / run.length())
                .filter(|s| s.is_finite())
                .unwrap_or(0.0)
        };
        let east = slope((x.saturating_sub(1), y), ((x + 1).min(size.width() - 1), y));
        let south = slope((x, y.saturating_sub(1)), (x, (y + 1).min(size.height() - 1)));
        let length = (east * east + 1.0 + south * south).sqrt();
        let normal = [-east, 1.0, -south].map(|part| part / length);
        mesh.vertex(sample_m(field, x, y), ground_m((x, y)).max(lowest_m), normal);
        let point = field.lattice.point(x, y);
        mesh.texture_coordinates
            .push([point.x / cells.width() as f32, point.y / cells.height() as f32]);
    }
    for y in 0..size.height() - 1 {
        for x in 0..size.width() - 1 {
            let mut square = corners(x, y);
            let heights = square.map(ground_m);
            // Split along the lower diagonal, or a slanting valley would be a row of dams.
            if heights[0] + heights[2] > heights[1] + heights[3] {
                square.rotate_left(1);
            }
            if !heights.iter().any(|height| height.is_nan()) {
                mesh.quad(square.map(|(x, y)| size.cell(x, y).index() as u32));
            }
        }
    }
    if mesh.triangles.is_empty() {
        mesh.quad(corners(0, 0).map(|(x, y)| size.cell(x, y).index() as u32));
    }
    mesh
}

/// The sea, as level strips that reach in under its shores.
pub fn sea(field: &Heightfield, level_m: f32) -> Mesh {
    let (size, mut mesh) = (field.lattice.size, Mesh::default());
    for y in 0..size.height() - 1 {
        let squares: Vec<_> =
            (0..size.width() - 1).map(|x| still_m(field, x, y) == Some(level_m)).collect();
        let mut left = 0;
        for run in squares.chunk_by(|a, b| a == b) {
            let right = left + run.len();
            if run[0] {
                let strip = [(left, y), (left, y + 1), (right, y + 1), (right, y)];
                let strip = strip.map(|(x, y)| mesh.vertex(sample_m(field, x, y), level_m, UP));
                mesh.quad(strip);
            }
            left = right;
        }
    }
    mesh
}

/// The lakes, which reach in under their shores too.
pub fn lakes(field: &Heightfield, sea_level_m: f32) -> Mesh {
    let lakes = sheet(field, |x, y| Some([still_m(field, x, y).filter(|&m| m != sea_level_m)?; 4]));
    Mesh { foam: Vec::new(), ..lakes }
}

/// The surface of the wide rivers, and a ribbon of its true width for every other channel.
pub fn rivers(field: &Heightfield) -> Mesh {
    let mut mesh = sheet(field, |x, y| {
        let cells = corners(x, y).map(|(x, y)| field.lattice.size.cell(x, y));
        let is_river = cells.iter().any(|&cell| field.samples[cell].wetness == Wetness::River);
        if !is_river || still_m(field, x, y).is_some() {
            return None;
        }
        let [a, b, c, d] = cells.map(|cell| field.water_m(cell));
        Some([a?, b?, c?, d?])
    });
    let [east, south] = field.lattice.spacing_m;
    let lift_m = LIFT * east.min(south) as f32;
    for stations in field.channels.iter().map(|channel| &channel.stations) {
        let mut last: Option<[u32; 2]> = None;
        for (index, &Station { at_m, surface_m, section, .. }) in stations.iter().enumerate() {
            let around = &stations[index.saturating_sub(1)..(index + 2).min(stations.len())];
            if around.iter().all(|station| station.has_bed) {
                last = None;
                continue;
            }
            let (before, after) = (around[0], around[around.len() - 1]);
            let along = after.at_m - before.at_m;
            let slope = (before.surface_m - after.surface_m) / along.length().max(1e-3);
            let foam = foam::breaking(section.depth_m, section.velocity_ms, slope);
            let (across, flow_ms) = (
                along.unit().perpendicular() * (section.width_m / 2.0),
                along.unit() * section.velocity_ms,
            );
            let banks = [at_m - across, at_m + across]
                .map(|at| mesh.water_vertex(at, surface_m + lift_m, flow_ms, foam));
            if let Some([left, right]) = last.replace(banks) {
                mesh.quad([left, right, banks[1], banks[0]]);
            }
        }
    }
    mesh
}

/// The level of the lake or sea in the square with this north-west corner.
fn still_m(field: &Heightfield, x: usize, y: usize) -> Option<f32> {
    let samples = corners(x, y).map(|at| field.samples[at]);
    let still = samples.iter().filter(|sample| sample.wetness == Wetness::Still);
    let is_inside = samples.iter().all(|sample| !sample.ground_m.is_nan());
    still.map(|sample| sample.water_m).reduce(f32::min).filter(|_| is_inside)
}

/// Water over the squares for whose [`corners`] there are levels.
fn sheet(field: &Heightfield, levels_m: impl Fn(usize, usize) -> Option<[f32; 4]>) -> Mesh {
    let (size, mut mesh) = (field.lattice.size, Mesh::default());
    let mut shared = FxHashMap::default();
    for (x, y) in (0..size.height() - 1).flat_map(|y| (0..size.width() - 1).map(move |x| (x, y))) {
        let Some(levels_m) = levels_m(x, y) else { continue };
        let square = [0, 1, 2, 3].map(|corner| {
            let ((x, y), level_m) = (corners(x, y)[corner], levels_m[corner]);
            *shared.entry((size.cell(x, y), level_m.to_bits())).or_insert_with(|| {
                let sample = field.samples[(x, y)];
                let foam = f32::from(sample.foam) / 255.0;
                mesh.water_vertex(sample_m(field, x, y), level_m, sample.flow_ms(), foam)
            })
        });
        mesh.quad(square);
    }
    mesh
}
