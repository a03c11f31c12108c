//! A planet's oceans, which no rim can show.

use super::{
    Boundary, Edge,
    sea::{LowGround, Span},
};
use crate::grid::{Cell, Frame, Raster};

/// Joined low ground is an ocean if it covers this share of the planet. On the Earth that is a million
/// square kilometres, and leaves the Caspian a lake.
const OCEAN_SHARE: f64 = 0.002;
/// With this share it is a sea if another lies within so many degrees, as the Black Sea does: the cells
/// are then taken to be too coarse to show the strait.
const SEA_SHARE: f64 = 0.0002;
pub(crate) const STRAIT_DEG: f64 = 1.2;

impl Boundary {
    /// The boundary of a planet: no water leaves at a pole, and the sea is its oceans if it has any.
    #[must_use]
    pub fn on_planet(mut self, frame: &Frame, elevation_m: &Raster<f32>, has_sea: bool) -> Self {
        for (cell, edge) in &mut self.rim {
            if frame.is_polar(frame.size().xy(*cell).1) {
                *edge = Edge::Wall;
            }
        }
        if has_sea {
            self.oceans = oceans(frame, elevation_m, self.sea_level_m);
        }
        self
    }
}

/// One cell of each ocean and sea.
fn oceans(frame: &Frame, elevation_m: &Raster<f32>, sea_level_m: f32) -> Vec<Cell> {
    let (size, radius_m) = (frame.size(), frame.radius_m());
    let share = |basin: &[Span]| {
        let area_m2 = |(y, columns): &Span| columns.len() as f64 * frame.row_cell_area_m2(*y);
        basin.iter().map(area_m2).sum::<f64>() / (4.0 * std::f64::consts::PI * radius_m * radius_m)
    };
    let mut basins = LowGround::new(elevation_m, sea_level_m, size).regions();
    basins.retain(|basin| share(basin) >= SEA_SHARE);
    let (mut seas, mut others): (Vec<_>, Vec<_>) =
        basins.into_iter().partition(|basin| share(basin) >= OCEAN_SHARE);
    let mut next = 0;
    while let Some(sea) = seas.get(next) {
        let near: Vec<_> = others.extract_if(.., |other| are_near(frame, other, sea)).collect();
        seas.extend(near);
        next += 1;
    }
    seas.iter().map(|sea| size.cell(sea[0].1.start.into(), sea[0].0)).collect()
}

/// Whether a strait could join two basins, whose spans are in the order of their rows.
fn are_near(frame: &Frame, one: &[Span], other: &[Span]) -> bool {
    let (strait_m, width) = (STRAIT_DEG.to_radians() * frame.radius_m(), frame.size().width());
    one.iter().any(|(y, own)| {
        let [columns, rows] = frame.row_cell_size_m(*y).map(|side_m| (strait_m / side_m) as usize);
        let first = other.partition_point(|span| span.0 + rows < *y);
        other[first..].iter().take_while(|span| span.0 <= y + rows).any(|(_, theirs)| {
            let eastward =
                |from: u16, to: u16| (usize::from(to) + width + 1 - usize::from(from)) % width;
            own.start < theirs.end && theirs.start < own.end
                || eastward(own.end, theirs.start).min(eastward(theirs.end, own.start)) <= columns
        })
    })
}
