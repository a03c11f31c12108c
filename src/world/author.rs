//! Finds each feature that the config places.

use crate::{
    grid::{Cell, Point, Size},
    hydro::{Cover, Lake, LakeId, RiverId, RiverNetwork, Water},
    terrain::{PlacedLake, PlacedRiver},
};

/// A feature is at a position if it comes within this share of the map's longer side, or two cells.
const NEAR: f32 = 0.012;

/// A position in the config, as a point on a grid.
pub(super) fn on_grid(size: Size, &[x, y]: &[f64; 2]) -> Point {
    size.at_share(Point::new(x as f32, y as f32))
}

/// A point on a grid as a position in the config, with enough digits to tell its cell.
pub(super) fn position(size: Size, point: Point) -> [f64; 2] {
    let steps = 10_f64.powi(size.longer_side().ilog10() as i32 + 2);
    let share = size.share_of(point);
    [share.x, share.y].map(|share| (f64::from(share) * steps).round() / steps)
}

/// How many cells count as near.
pub(super) fn near(size: Size) -> f32 {
    (NEAR * size.width().max(size.height()) as f32).max(2.0)
}

pub(super) fn near_cells(size: Size, point: Point) -> impl Iterator<Item = Cell> {
    size.square_around(point, near(size))
}

/// What a world has that can be named.
#[derive(Clone, Copy)]
pub(super) struct Features<'a> {
    pub water: &'a Water,
    pub lakes: &'a [Lake],
    pub rivers: &'a RiverNetwork,
}

pub(super) fn find_lake(
    Features { water, lakes, .. }: Features,
    lake: &PlacedLake,
) -> Result<LakeId, &'static str> {
    let size = water.cover.size();
    let cell = size.cell_at(on_grid(size, &lake.at));
    let holding = lakes.iter().position(|lake| lake.cells.binary_search(&cell).is_ok());
    match (holding, water.cover[cell]) {
        (Some(index), Cover::Lake) => Ok(LakeId(index)),
        (_, Cover::Sea) => Err("lies in the sea, or so near that the sea runs in: move it inland"),
        (_, Cover::SaltPan) => {
            Err("dries to a salt pan: move it onto a river, or raise climate.rain_mm")
        }
        _ => Err(
            "holds no water: move it off the edge, widen it, or lower carve.max_depth_m or lakes.min_area_km2",
        ),
    }
}

/// The river that carries the placed river's water past its last point on land.
pub(super) fn find_river(
    Features { water, lakes, rivers }: Features,
    river: &PlacedRiver,
) -> Result<RiverId, String> {
    let size = water.cover.size();
    let points: Vec<_> = river.path.iter().map(|at| on_grid(size, at)).collect();
    if water.cover[size.cell_at(points[0])] == Cover::Sea {
        return Err("starts in the sea: list its points from upstream to downstream".into());
    }
    let lake_at = |cell| lakes.iter().position(|lake| lake.cells.binary_search(&cell).is_ok());
    // How many of the points the water from a cell passes in turn, and the last channel on the way.
    let follow = |start: Cell| {
        let (mut passed, mut channel) = (0, None);
        for cell in std::iter::successors(Some(start), |&cell| water.downstream(cell)) {
            channel = Some(cell).filter(|&cell| water.cover[cell].is_channel()).or(channel);
            let is_passed = |point: &&Point| {
                let meet_at_sea = water.cover[cell] == Cover::Sea
                    && water.cover[size.cell_at(**point)] == Cover::Sea;
                // Water crosses a lake by the shortest way, so it passes every point of it.
                let meet_in_lake = water.cover[cell] == Cover::Lake
                    && lake_at(cell) == lake_at(size.cell_at(**point));
                meet_at_sea || meet_in_lake || (size.centre(cell) - **point).length() <= near(size)
            };
            passed += points[passed..].iter().take_while(is_passed).count();
            if passed == points.len() {
                break;
            }
        }
        (passed, channel)
    };
    let starts = near_cells(size, points[0])
        .filter(|&cell| water.cover[cell].is_channel() || water.cover[cell] == Cover::Lake);
    match starts.map(follow).max() {
        None => {
            Err("is dry at its first point: start it further down, or lower rivers.stream_m3s"
                .into())
        }
        Some((passed, channel)) if passed == points.len() => {
            let mut reaches = rivers.reaches();
            let found =
                channel.and_then(|cell| reaches.find(|(_, reach)| reach.cells.contains(&cell)));
            found.map(|(_, reach)| reach.river).ok_or("lies wholly in a lake: lengthen it".into())
        }
        Some((passed, _)) => Err(format!(
            "cannot reach {:?}, its point {}: before that it meets the sea, a closed lake, itself or another placed river",
            river.path[passed],
            passed + 1
        )),
    }
}
