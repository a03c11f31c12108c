//! Where to look to see a named place.

use super::{ZoomError, planet::Flattened, river_line};
use crate::{
    grid::{Cell, Point},
    hydro::RiverId,
    wording::nearest_name,
    world::{Place, PlaceKind, World},
};

/// A river is seen at this share of its length from the source.
const RIVER_SHARE: f32 = 0.75;

/// Where to look at a named place, in the world's cells: a summit, the middle of a lake or a sea, or
/// a river's lower course. Case is ignored, and so are words such as "Lake" and "Mount".
///
/// If a lake is wider than `span` cells, it is the shore nearest to its middle.
pub fn find_place(world: &World, name: &str, span: f64) -> Result<[f64; 2], ZoomError> {
    let place = named_place(world, name)?;
    let size = world.frame.size();
    let point = match place.kind {
        PlaceKind::Lake(id) => view_of_lake(world, &world.lakes[id.0].cells, span),
        PlaceKind::River(id) => return Ok(view_of_river(world, id)),
        _ => size.centre(place.cell),
    };
    Ok([point.x.into(), point.y.into()])
}

pub(crate) fn named_place<'a>(world: &'a World, name: &str) -> Result<&'a Place, ZoomError> {
    let (places, wanted) = (world.names.places(), name.trim().to_lowercase());
    let is_exact = |place: &&Place| place.name.to_lowercase() == wanted;
    let has_word = |place: &&Place| place.name.to_lowercase().split(' ').any(|it| it == wanted);
    let mut by_word = places.iter().filter(has_word);
    let only_one = by_word.next().filter(|first| by_word.all(|other| other.name == first.name));
    let Some(place) = places.iter().find(is_exact).or(only_one) else {
        let nearest = nearest_name(name, places.iter().map(|place| &place.name)).cloned();
        return Err(ZoomError::UnknownName { name: name.into(), nearest });
    };
    Ok(place)
}

fn view_of_lake(world: &World, cells: &[Cell], span: f64) -> Point {
    let size = world.frame.size();
    let centre = |cell| size.beside(size.centre(cells[0]), size.centre(cell));
    let centres = || cells.iter().map(|&cell| centre(cell));
    let bounds = Point::bounds(centres());
    let (middle, extent) = (bounds[0].towards(bounds[1], 0.5), bounds[1] - bounds[0]);
    if f64::from(extent.x.max(extent.y)) < span {
        return middle;
    }
    let cover = &world.water.cover;
    let is_shore = |&&cell: &&Cell| size.neighbours(cell).any(|(_, it)| cover[it] != cover[cell]);
    let shore = cells.iter().filter(is_shore).map(|&cell| centre(cell));
    shore.min_by(|&a, &b| (a - middle).length().total_cmp(&(b - middle).length())).unwrap_or(middle)
}

/// A point of the river as a zoom will have it, whose meanders may be far from the world's own line.
fn view_of_river(world: &World, river: RiverId) -> [f64; 2] {
    let reaches = world.rivers[river].reaches.iter();
    let cells: Vec<_> = reaches
        .flat_map(|&id| world.rivers[id].cells.iter().map(move |&cell| (id, cell)))
        .collect();
    let (reach, cell) = cells[(RIVER_SHARE * cells.len() as f32) as usize];
    let (x, y) = world.frame.size().xy(cell);
    if world.frame.size().wraps() {
        let flat = Flattened::around(world, [x as f64 + 0.5, y as f64 + 0.5], 0.0);
        return flat.on_planet(view_of_river(&flat.world, river));
    }
    let points = river_line(world, reach, cell, usize::MAX).into_iter().map(|point| point.at);
    let centre = [x as f64 + 0.5, y as f64 + 0.5];
    let squared = |[x, y]: &[f64; 2]| (x - centre[0]).powi(2) + (y - centre[1]).powi(2);
    let on_map =
        points.filter(|&[x, y]| world.frame.size().contains(Point::new(x as f32, y as f32)));
    on_map.min_by(|a, b| squared(a).total_cmp(&squared(b))).unwrap_or(centre)
}
