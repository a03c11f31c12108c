//! The heights and the river lines of a zoom, which are the same in any window, apart from its water.

use super::{
    Window, ZoomError, config,
    courses::{self, Course},
    pyramid::{self, Relief},
    with_water,
};
use crate::{
    grid::{Cell, Raster, Region},
    hydro::ReachId,
    world::World,
};

/// A point of a river's line.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LinePoint {
    /// In the parent's cells.
    pub at: [f64; 2],
    pub surface_m: f32,
    pub discharge_m3s: f32,
}

/// The land in a window on a flat world. Making it is most of the work of a zoom, so zooms of its
/// parts come cheaply.
pub(crate) struct ZoomedLand<'a> {
    parent: &'a World,
    window: Window,
    relief: Relief,
}

impl<'a> ZoomedLand<'a> {
    pub fn new(parent: &'a World, window: Window) -> Result<Self, ZoomError> {
        window.check(parent)?;
        Ok(Self { parent, window, relief: pyramid::refine(parent, window, &mut |_| {}) })
    }

    /// The whole line of each of the parent's reaches that comes near.
    pub fn river_lines(&self) -> impl Iterator<Item = (ReachId, Vec<LinePoint>)> {
        self.relief.lines.iter().filter_map(|line| Some((line.reach?, points(line))))
    }

    /// What [`zoom`](super::zoom) makes of a window within its own, but with no names or people.
    pub fn zoom(&self, part: Window) -> Result<World, ZoomError> {
        part.check(self.parent)?;
        let Relief { elevation_m, area_m2, body, lines } = &self.relief;
        let near = lines.iter().filter(|line| line.reaches(part.parent_cells()));
        let relief = Relief {
            elevation_m: self.crop(elevation_m, part),
            area_m2: self.crop(area_m2, part),
            body: self.crop(body, part),
            lines: near.cloned().collect(),
        };
        Ok(with_water(self.parent, part, &config(self.parent, part), relief, &mut |_| {}).0)
    }

    fn crop<T: Copy + Send + Sync>(&self, layer: &Raster<T>, part: Window) -> Raster<T> {
        let (whole, own) = (self.window.cells, part.cells);
        let cells = Region { x: own.x - whole.x, y: own.y - whole.y, ..own }.cells_on(layer.size());
        Raster::from_vec(part.size(), cells.map(|cell| layer[cell]).collect())
    }
}

/// The whole line, in any zoom of this factor, of the reach that has this cell.
pub(crate) fn river_line(
    parent: &World,
    reach: ReachId,
    cell: Cell,
    factor: usize,
) -> Vec<LinePoint> {
    let (x, y) = parent.frame.size().xy(cell);
    let near = Region { x: x as i32, y: y as i32, width: 1, height: 1 };
    let valleys = courses::within(parent, near, pyramid::seed_of(parent));
    let own = valleys.iter().filter(|valley| valley.axis.reach == Some(reach));
    own.flat_map(|it| points(it.channel(factor).map_or(&it.axis, |channel| &channel.line)))
        .collect()
}

fn points(line: &Course) -> Vec<LinePoint> {
    let point = |station: &courses::Station| LinePoint {
        at: line.position(station.at),
        surface_m: station.surface_m,
        discharge_m3s: station.discharge_m3s,
    };
    line.stations.iter().map(point).collect()
}
