//! Finds each feature that the config places or renames, and gives it the author's name.

use super::{Config, ConfigError, Gazetteer, Place, PlaceKind};
use crate::{
    grid::{Cell, Point, Size},
    hydro::{Cover, Lake, LakeId, RiverId, RiverNetwork, Water},
    terrain::{PlacedLake, PlacedRange, PlacedRiver},
    wording::nearest_name,
};

/// A feature is at a position if it comes within this share of the map's longer side, or two cells.
const NEAR: f32 = 0.012;

/// A position in the config, as a point on a grid.
pub(super) fn on_grid(size: Size, &[x, y]: &[f64; 2]) -> Point {
    size.at_share(Point::new(x as f32, y as f32))
}

/// How many cells count as near.
fn near(size: Size) -> f32 {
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

impl Features<'_> {
    /// The generated names, with the config's own in their place.
    pub fn apply_names(
        self,
        config: &Config,
        generated: &Gazetteer,
    ) -> Result<Gazetteer, ConfigError> {
        let mut places = renamed(config, generated.places())?;
        let mut named = Vec::new();
        let mut assign_name = |kind: PlaceKind, name: &Option<String>| {
            let place = places.iter_mut().find(|place| place.kind == kind);
            let Some((place, name)) = place.zip(name.as_ref()) else { return Ok(()) };
            if named.contains(&kind) {
                return Err(format!(
                    "is the same water as `{}`: move it, or drop one name",
                    place.name
                ));
            }
            named.push(kind);
            place.name.clone_from(name);
            Ok(())
        };
        let (placed, size) = (&config.place, self.water.cover.size());
        for (index, lake) in placed.lake.iter().enumerate() {
            let found = find_lake(self, lake).map_err(String::from);
            let named = found.and_then(|id| assign_name(PlaceKind::Lake(id), &lake.name));
            named.map_err(|cause| ConfigError::new(format!("place.lake[{index}]"), cause))?;
        }
        for (index, river) in placed.river.iter().enumerate() {
            let named = find_river(self, river)
                .and_then(|id| assign_name(PlaceKind::River(id), &river.name));
            named.map_err(|cause| ConfigError::new(format!("place.river[{index}]"), cause))?;
        }
        for (range, name) in placed.range.iter().filter_map(|it| Some((it, it.name.clone()?))) {
            let cell = summit(self.water, range);
            places.retain(|place| {
                place.kind != PlaceKind::Peak
                    || (size.centre(place.cell) - size.centre(cell)).length() > near(size)
            });
            places.insert(0, Place::new(PlaceKind::Peak, name, cell));
        }
        Ok(Gazetteer::new(places))
    }
}

/// The places, with the names that `[rename]` gives them.
pub(crate) fn renamed(config: &Config, generated: &[Place]) -> Result<Vec<Place>, ConfigError> {
    let mut places = generated.to_vec();
    for (old, new) in &config.rename {
        let mut names = generated.iter().map(|place| &place.name);
        let Some(at) = names.clone().position(|name| name.eq_ignore_ascii_case(old.trim())) else {
            let hint =
                nearest_name(old, &mut names).map(|name| format!("; the nearest is `{name}`"));
            let cause = "no place of this world was generated with that name";
            return Err(ConfigError::new(
                format!("rename.{old}"),
                cause.to_owned() + &hint.unwrap_or_default(),
            ));
        };
        places[at].name.clone_from(new);
    }
    Ok(places)
}

fn summit(water: &Water, range: &PlacedRange) -> Cell {
    let size = water.cover.size();
    let along = |ends: &[[f64; 2]]| {
        let (from, to) = (on_grid(size, &ends[0]), on_grid(size, &ends[1]));
        let steps = ((to - from).length() / near(size)) as usize + 1;
        (0..=steps).map(move |step| from.towards(to, step as f32 / steps as f32))
    };
    let cells = range.path.windows(2).flat_map(along).flat_map(|point| near_cells(size, point));
    cells.max_by(|&a, &b| water.ground_m[a].total_cmp(&water.ground_m[b])).unwrap_or(Cell::new(0))
}

fn find_lake(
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
fn find_river(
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
