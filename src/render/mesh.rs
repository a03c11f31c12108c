//! A heightfield as triangles: x east, y up and z south, anticlockwise from above.

use crate::{
    grid::Point,
    world::{
        World,
        heightfield::{Heightfield, Station, Wetness},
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
    pub texture_coordinates: Vec<[f32; 2]>,
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    fn vertex(&mut self, at_m: Point, height_m: f32, normal: [f32; 3]) -> u32 {
        self.positions.push([at_m.x, height_m, at_m.y]);
        self.normals.push(normal);
        self.positions.len() as u32 - 1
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

/// The sea and the lakes, as level strips that reach in under their shores.
pub fn still_water(field: &Heightfield, sea_level_m: f32) -> [Mesh; 2] {
    let size = field.lattice.size;
    let mut meshes = [Mesh::default(), Mesh::default()];
    for y in 0..size.height() - 1 {
        let level = |x| {
            let samples = corners(x, y).map(|at| field.samples[at]);
            let still = samples.iter().filter(|sample| sample.wetness == Wetness::Still);
            let is_inside = samples.iter().all(|sample| !sample.ground_m.is_nan());
            still.map(|sample| sample.water_m).reduce(f32::min).filter(|_| is_inside)
        };
        let levels: Vec<_> = (0..size.width() - 1).map(level).collect();
        let mut left = 0;
        for run in levels.chunk_by(|a, b| a == b) {
            let right = left + run.len();
            if let Some(level_m) = run[0] {
                let mesh = &mut meshes[usize::from(level_m != sea_level_m)];
                let strip = [(left, y), (left, y + 1), (right, y + 1), (right, y)];
                let strip = strip.map(|(x, y)| mesh.vertex(sample_m(field, x, y), level_m, UP));
                mesh.quad(strip);
            }
            left = right;
        }
    }
    meshes
}

/// A ribbon for each channel, at its true width.
pub fn rivers(field: &Heightfield) -> Mesh {
    let [east, south] = field.lattice.spacing_m;
    let lift_m = LIFT * east.min(south) as f32;
    let mut mesh = Mesh::default();
    for stations in field.channels.iter().map(|channel| &channel.stations) {
        let mut last: Option<[u32; 2]> = None;
        for (index, &Station { at_m, surface_m, section }) in stations.iter().enumerate() {
            let (before, after) = (index.saturating_sub(1), (index + 1).min(stations.len() - 1));
            let along = stations[after].at_m - stations[before].at_m;
            let across = along.unit().perpendicular() * (section.width_m / 2.0);
            let banks =
                [at_m - across, at_m + across].map(|at| mesh.vertex(at, surface_m + lift_m, UP));
            if let Some([left, right]) = last.replace(banks) {
                mesh.quad([left, right, banks[1], banks[0]]);
            }
        }
    }
    mesh
}
