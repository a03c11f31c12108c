//! What a picture is of, where the options leave that open, and how tall to draw it.

use glam::{Vec2, Vec3};

use super::{ObliqueError, Options, Target, camera::FIELD, land::metres};
use crate::{
    grid::{Point, Region},
    hydro::{Cover, DropKind, Hydraulics, RiverId},
    wording::nearest_name,
    world::{PlaceKind, World, waterways::falls},
};

/// A world with cells up to this size is seen from its river bank, if it has a river this wide.
const BANKSIDE_CELL_M: f32 = 4.5;
const LEAST_BANKSIDE_RIVER_M: f32 = 4.0;
/// The picture then spans this many river widths at its target, and at least this many cells.
const BANKSIDE_WIDTHS: f32 = 3.5;
const BANKSIDE_CELLS: f32 = 70.0;
/// From nearer than this span, the camera would be among the trees.
const LEAST_BANKSIDE_M: f32 = 135.0;
/// Of any other part of a larger land, it spans this share.
const PART_SHARE: f32 = 0.45;
/// What is to be seen whole gets at least this much room.
const WHOLE_MARGIN: f32 = 1.05;
/// Its middle then lies this share of the span beyond the target.
const WHOLE_LEAD_SHARE: f32 = 0.09;
/// A world is an island, and is seen whole, if this share of its rim is sea or no-data.
const ISLAND_RIM_SHARE: f32 = 0.7;

const BANKSIDE_PITCH_DEG: f32 = 11.0;
const PART_PITCH_DEG: f32 = 18.0;
const WHOLE_PITCH_DEG: f32 = 30.0;

/// Heights are exaggerated until the relief is this share of the picture's span,
const RELIEF_SHARE: f32 = 0.06;
/// but by no more than the square root of the cell size over this.
const TRUE_CELL_M: f32 = 5.0;
/// Nor do the slopes at this quantile come to look steeper than this, or mountains would be spikes.
const STEEP_QUANTILE: f32 = 0.97;
const STEEPEST_LOOK: f32 = 1.35;

/// The river is looked for in a picture at this many points, and this many of its waterfalls are tried.
const RIVER_POINTS: usize = 200;
const WATERFALLS: usize = 4;

/// What a picture is of.
pub struct Subject {
    /// The width of the picture at its target.
    pub span_m: f32,
    /// The target, or else the best is looked for along the river.
    pub at_m: Option<Vec2>,
    /// How far toward the camera the target moves, since the near half of a land looks the larger.
    pub lead_m: f32,
    /// Points that must all be in the picture.
    pub outline_m: Vec<Vec2>,
    pub pitch_deg: f32,
    /// Whether it is seen from the river's bank.
    pub is_bankside: bool,
    /// The picture's width over its height.
    pub aspect: f32,
    /// Points along the main river, downstream, with the height of its water.
    pub river: Vec<Vec3>,
    /// The foot of each waterfall that is worth facing, and the way up it.
    pub waterfalls: Vec<(Vec2, Vec2)>,
}

impl Subject {
    pub fn new(world: &World, options: &Options, aspect: f32) -> Result<Self, ObliqueError> {
        let (mut river_id, mut at) = (main_river(world), None);
        match &options.target {
            Some(Target::Cell(cell)) if world.frame.size().contains(*cell) => at = Some(*cell),
            Some(Target::Cell(cell)) => {
                return Err(ObliqueError::TargetOutside(*cell, world.frame.size()));
            }
            Some(Target::Place(name)) => match locate(world, name)? {
                (PlaceKind::River(id), _) => river_id = Some(id),
                (_, middle) => at = Some(middle),
            },
            None => {}
        }
        let reaches = river_id.iter().flat_map(|&id| &world.rivers[id].reaches);
        let course: Vec<_> = reaches.flat_map(|&id| &world.rivers[id].course).collect();
        let river_m = course.last().map_or(0.0, |it| Hydraulics::width_m(it.discharge_m3s));
        let river = course.iter().step_by(course.len().div_ceil(RIVER_POINTS).max(1));
        let river = river.map(|it| metres(world, it.at).extend(it.surface_m)).collect();

        let cell_m = world.frame.cell_size_m()[1] as f32;
        let extent_m = world.frame.extent_m().into_iter().fold(f64::INFINITY, f64::min) as f32;
        let whole = options.crop.or_else(|| island(world).filter(|_| options.target.is_none()));
        let mut at_m = at.map(|at| metres(world, at));
        let is_bankside =
            whole.is_none() && cell_m <= BANKSIDE_CELL_M && river_m >= LEAST_BANKSIDE_RIVER_M;
        let (span_m, pitch_deg) = if let Some(Region { x, y, width, height }) = whole {
            let corner_m = metres(world, Point::new(x as f32, y as f32));
            let sides_m = metres(world, Point::new(width as f32, height as f32));
            at_m = at_m.or(Some(corner_m + sides_m / 2.0));
            (WHOLE_MARGIN * sides_m.max_element(), WHOLE_PITCH_DEG)
        } else if is_bankside {
            let span_m =
                (BANKSIDE_WIDTHS * river_m).max(BANKSIDE_CELLS * cell_m).max(LEAST_BANKSIDE_M);
            (span_m.min(PART_SHARE * extent_m), BANKSIDE_PITCH_DEG)
        } else {
            (PART_SHARE * extent_m, PART_PITCH_DEG)
        };
        let span_m = options.distance_m.map_or(span_m, |m| m * FIELD * aspect.min(1.0));
        let lead_m = if whole.is_some() && at.is_none() { WHOLE_LEAD_SHARE * span_m } else { 0.0 };
        let close_river = river_id.filter(|_| is_bankside);
        let waterfalls = close_river.map_or(Vec::new(), |id| waterfalls(world, id));
        let outline_m = whole.filter(|_| options.distance_m.is_none());
        let outline_m =
            outline_m.map_or(Vec::new(), |it| outline(world, it, options.crop.is_some()));
        Ok(Self {
            span_m,
            at_m,
            lead_m,
            outline_m,
            pitch_deg,
            is_bankside,
            aspect,
            river,
            waterfalls,
        })
    }

    /// The exaggeration that lets the relief be seen. Land that is seen from close by has none.
    pub fn exaggeration(&self, world: &World) -> f32 {
        let (low_m, high_m) = world.water.surface_m.range().unwrap_or_default();
        let most = (world.frame.cell_size_m()[1] as f32 / TRUE_CELL_M).sqrt();
        let most = most.min(STEEPEST_LOOK / steep_slope(world));
        let exact = (RELIEF_SHARE * self.span_m / (high_m - low_m)).min(most).max(1.0);
        (exact * 10.0).round() / 10.0
    }
}

/// The slope from west to east of the steeper land.
fn steep_slope(world: &World) -> f32 {
    let (water, size) = (&world.water, world.frame.size());
    let columns = Region { width: size.width() - 1, ..Region::whole(size) };
    let cells = columns.spread(256).map(|(x, y)| (x as usize, y as usize));
    let land = cells.filter(|&at| water.cover[at].is_land());
    let rises_m = land.map(|(x, y)| (water.surface_m[(x + 1, y)] - water.surface_m[(x, y)]).abs());
    let mut rises_m: Vec<_> = rises_m.filter(|rise_m| !rise_m.is_nan()).collect();
    rises_m.sort_by(f32::total_cmp);
    let steep_m = rises_m.get((STEEP_QUANTILE * rises_m.len() as f32) as usize);
    steep_m.map_or(0.0, |rise_m| rise_m / world.frame.cell_size_m()[0] as f32)
}

/// The river with the greatest discharge.
fn main_river(world: &World) -> Option<RiverId> {
    let reaches = world.rivers.reaches().map(|(_, reach)| reach);
    Some(reaches.max_by(|a, b| a.discharge_m3s.total_cmp(&b.discharge_m3s))?.river)
}

/// The foot of each of a river's highest waterfalls, and the unit vector up it.
fn waterfalls(world: &World, river: RiverId) -> Vec<(Vec2, Vec2)> {
    let reaches = world.rivers[river].reaches.iter().map(|&id| &world.rivers[id]);
    let falls = reaches.flat_map(|reach| falls::of(world, reach));
    let mut falls: Vec<_> = falls.filter(|fall| fall.kind == DropKind::Waterfall).collect();
    falls.sort_by(|a, b| b.height_m.total_cmp(&a.height_m));
    let ends_m =
        falls.iter().take(WATERFALLS).map(|it| [it.foot, it.lip].map(|end| metres(world, end.at)));
    ends_m.map(|[foot_m, lip_m]| (foot_m, (lip_m - foot_m).normalize_or_zero())).collect()
}

/// What a name belongs to, and the middle of that.
fn locate(world: &World, name: &str) -> Result<(PlaceKind, Point), ObliqueError> {
    let (places, size) = (world.names.places(), world.frame.size());
    let Some(place) = places.iter().find(|it| it.name.to_lowercase() == name.to_lowercase()) else {
        let nearest = nearest_name(name, places.iter().map(|place| place.name.clone()));
        return Err(ObliqueError::UnknownPlace(name.to_owned(), nearest));
    };
    let cells = match place.kind {
        PlaceKind::Lake(id) => &world.lakes[id.0].cells[..],
        _ => std::slice::from_ref(&place.cell),
    };
    let share = 1.0 / cells.len() as f32;
    let middle = cells.iter().fold(Point::default(), |sum, &cell| sum + size.centre(cell) * share);
    Ok((place.kind, middle))
}

/// Points spread over a region, or over the land in it.
fn outline(world: &World, region: Region, with_sea: bool) -> Vec<Vec2> {
    let is_shown =
        |&(x, y): &(i32, i32)| with_sea || world.water.cover[(x as usize, y as usize)].is_land();
    let (east, south) = (region.columns().end - 1, region.rows().end - 1);
    let cells = region.spread(24).chain([(east, region.y), (east, south), (region.x, south)]);
    cells
        .filter(is_shown)
        .map(|(x, y)| metres(world, Point::new(x as f32 + 0.5, y as f32 + 0.5)))
        .collect()
}

/// The cells that hold all the land, if little of it reaches the rim.
fn island(world: &World) -> Option<Region> {
    let (cover, size) = (&world.water.cover, world.frame.size());
    let is_land = |x: usize, y: usize| !matches!(cover[(x, y)], Cover::Sea | Cover::Outside);
    let (east, south) = (size.width() - 1, size.height() - 1);
    let rim = ((0..east).flat_map(|x| [(x, 0), (x, south)]))
        .chain((0..south).flat_map(|y| [(0, y), (east, y)]));
    let open = rim.filter(|&(x, y)| !is_land(x, y)).count();
    if (open as f32) < ISLAND_RIM_SHARE * (2 * (east + south)) as f32 {
        return None;
    }
    let land = Region::whole(size).spread(256).filter(|&(x, y)| is_land(x as usize, y as usize));
    let [x, y, east, south] = (land.map(|(x, y)| [x, y, x, y]))
        .reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])?;
    Some(Region { x, y, width: (east + 1 - x) as usize, height: (south + 1 - y) as usize })
}
