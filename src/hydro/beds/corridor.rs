//! The cells under a wide river and its banks, each with the heights that the sections give it.

use super::{Site, ponds, sections::Section};
use crate::{
    grid::{
        Cell, Point,
        filter::{linear, straddle},
        parallel, smoothstep,
    },
    hydro::{Cover, cell_index::CellIndex, level_water::LEAST_DEPTH_M},
};

/// How far a bend tilts the bed toward its outer bank, from 0 to 1.
const BED_TILT: f32 = 0.92;
/// The depth varies by these shares in a pool and on a riffle, over this many widths.
const BED_ROUGHNESS: [f32; 2] = [0.1, 0.3];
const BED_ROUGHNESS_WIDTHS: f32 = 0.25;
/// The water's edge has notches of this share of the half width, and this many widths long. They
/// start to show when they are the first number of cells long, and are whole from the second on.
const NOTCH_DEPTH: f32 = 0.08;
const NOTCH_WIDTHS: f32 = 0.17;
const NOTCH_CELLS: [f32; 2] = [3.0, 8.0];
/// On a cascade too steep to cut into steps, water runs over rock that stands as high as the river
/// does this many sections upstream.
const CASCADE_SECTIONS: f32 = 4.0;
/// The lip of a step strays upstream by up to this many widths, in bays of this many.
const LIP_STRAYING_WIDTHS: f32 = 0.3;
const LIP_BAY_WIDTHS: f32 = 0.4;
/// A bank's slope at the water's edge, as a multiple of its mean, on a bar and on a cut bank.
const TOE_SLOPES: [f32; 2] = [0.7, 2.0];
/// Land stays this far above the sea, which would otherwise run in.
const ABOVE_SEA_M: f32 = 0.001;

const BED_NOISE: u64 = 6;
const LIP_NOISE: u64 = 7;
const NOTCH_NOISE: u64 = 8;

/// What a cell should become.
#[derive(Clone, Copy)]
pub(super) struct Target {
    /// No higher than it is now.
    pub surface_m: f32,
    /// 0 on a bank.
    pub depth_m: f32,
    /// Its distance from the axis, in cells.
    pub offset: f32,
}

/// The cells that one river changes.
pub(super) struct Corridor<'a> {
    pub index: &'a mut CellIndex,
    /// By number in the index.
    pub targets: Vec<Target>,
}

/// Where a cell lies in relation to the sections.
#[derive(Clone, Copy)]
struct Place {
    /// A fractional position in the list of sections.
    along: f32,
    /// The position whose level it has, which is up to a few sections further on.
    level_at: f32,
    distance_m: f32,
    /// -1 straight to the left of the axis, and 1 straight to the right.
    side: f32,
    /// The distance from the axis to the water's edge, on that side.
    half_m: f32,
}

impl Place {
    fn is_wet(&self) -> bool {
        self.distance_m < self.half_m
    }
}

impl<'a> Corridor<'a> {
    /// Lays sections on the grid. The water may stand at `source_level_m` beside a lake of that level.
    pub fn of(
        site: &mut Site,
        source_level_m: Option<f32>,
        mut sections: Vec<Section>,
        index: &'a mut CellIndex,
    ) -> Self {
        let nearest = nearest_segments(site, &sections, index);
        let cells = index.cells();
        let place = |(&cell, &segment)| Place::of(site, &sections, site.centre(cell), segment);
        let places: Vec<_> = parallel::map(cells.iter().zip(&nearest), place);

        let shore = index.cells().iter().zip(&places).filter(|(cell, place)| {
            site.water.cover[**cell] == Cover::Lake
                && place.distance_m < place.half_m + site.cell_m()
        });
        let shore =
            shore.map(|(&cell, place)| (cell, sections[place.along as usize].width_m)).collect();
        ponds::sweep_away(site, shore);
        lower_below_ground(site, &mut sections, index.cells(), &places);

        let target = |(&cell, place)| target(site, &sections, source_level_m, cell, place);
        let targets = parallel::map(cells.iter().zip(&places), target);
        Self { index, targets }
    }

    /// Adds a cell that need not change, unless it is there, and returns its number.
    pub fn include(&mut self, site: &Site, cell: Cell) -> usize {
        let number = self.index.insert(cell);
        if number == self.targets.len() {
            let surface_m = site.water.surface_m[cell];
            self.targets.push(Target { surface_m, depth_m: 0.0, offset: 0.0 });
        }
        number
    }
}

/// Fills the index with the cells in reach of the sections, and returns the nearest segment to each.
fn nearest_segments(site: &Site, sections: &[Section], index: &mut CellIndex) -> Vec<usize> {
    index.clear();
    let size = site.frame.size();
    let shorter_side_m = site.frame.cell_size_m().into_iter().fold(f64::MAX, f64::min) as f32;
    let mut nearest: Vec<(f32, usize)> = Vec::new();
    for (segment, [from, to]) in sections.array_windows().enumerate() {
        let reaches_m = [from, to]
            .into_iter()
            .flat_map(|it| [0, 1].map(|s| it.half_m[s] * (1.0 + NOTCH_DEPTH) + it.bank_m[s]));
        let reach_m = reaches_m.fold(0.0, f32::max) + site.cell_m();
        let radius = (reach_m + (to.at - from.at).length() / 2.0) / shorter_side_m;
        let (columns, rows) = size.square_span(site.in_cells(from.at.towards(to.at, 0.5)), radius);
        for y in rows {
            for x in *columns.start()..*columns.end() + 1 {
                let centre = site.in_metres(Point::new(x as f32 + 0.5, y as f32 + 0.5));
                let (offset, cell) = (centre.project(from.at, to.at).1, size.cell(x, y));
                let square_m2 = offset.dot(offset);
                if square_m2 < reach_m * reach_m && site.water.cover[cell] != Cover::Outside {
                    match nearest.get_mut(index.insert(cell)) {
                        None => nearest.push((square_m2, segment)),
                        Some(best) if square_m2 < best.0 => *best = (square_m2, segment),
                        Some(_) => {}
                    }
                }
            }
        }
    }
    nearest.into_iter().map(|(_, segment)| segment).collect()
}

impl Place {
    fn of(site: &Site, sections: &[Section], point: Point, segment: usize) -> Self {
        let (from, to) = (&sections[segment], &sections[segment + 1]);
        let (share, offset) = point.project(from.at, to.at);
        let (distance_m, last) = (offset.length(), (sections.len() - 1) as f32);
        let side = offset.unit().dot(from.right.towards(to.right, share));
        // Measured between the two sections, the position has no jump from one segment to the next.
        let [past_m, short_m] =
            [(point - from.at).cross(from.right), (to.at - point).cross(to.right)];
        let share = if past_m + short_m > 0.0 { past_m / (past_m + short_m) } else { share };
        let along = (segment as f32 + share.clamp(-1.0, 2.0)).clamp(0.0, last);
        let bay = site.noise(LIP_NOISE, point, LIP_BAY_WIDTHS * from.width_m).max(-1.0);
        let stray_m = LIP_STRAYING_WIDTHS * from.width_m * (bay + 1.0) / 2.0;
        let level_at = (along + stray_m / (to.at - from.at).length().max(site.cell_m())).min(last);
        let notch_m = NOTCH_WIDTHS * from.width_m;
        let shows = smoothstep(NOTCH_CELLS[0], NOTCH_CELLS[1], notch_m / site.cell_m());
        let notch = if shows > 0.0 { site.noise(NOTCH_NOISE, point, notch_m) } else { 0.0 };
        let half_m = linear(sections, along, |it| on_side(it.half_m, side))
            * (1.0 + NOTCH_DEPTH * shows * notch);
        Self { along, level_at, distance_m, side, half_m }
    }
}

fn on_side([left, right]: [f32; 2], side: f32) -> f32 {
    left + (right - left) * (side + 1.0) / 2.0
}

fn level_m(sections: &[Section], along: f32) -> f32 {
    let (around, share) = straddle(along, sections.len());
    let [from, to] = around.map(|index| sections[index].stage);
    let top_m = from.level_m - from.fall_m;
    (top_m + (to.level_m - top_m) * share).max(to.level_m)
}

/// Lowers the level wherever it passes over a hollow that lies between two sections.
fn lower_below_ground(site: &Site, sections: &mut [Section], cells: &[Cell], places: &[Place]) {
    let mut excess_m = vec![0.0_f32; sections.len()];
    for (&cell, place) in cells.iter().zip(places).filter(|(_, place)| place.is_wet()) {
        let over_m = level_m(sections, place.level_at) - site.water.surface_m[cell];
        for section in straddle(place.level_at, sections.len()).0 {
            excess_m[section] = excess_m[section].max(over_m);
        }
    }
    let mut last_m = f32::INFINITY;
    for (Section { stage, .. }, excess_m) in sections.iter_mut().zip(excess_m) {
        let foot_m = (stage.level_m - stage.fall_m - excess_m).max(stage.floor_m);
        stage.level_m = (stage.level_m - excess_m).max(stage.floor_m).min(last_m);
        stage.fall_m = (stage.level_m - foot_m).max(0.0);
        last_m = stage.level_m - stage.fall_m;
    }
}

fn target(
    site: &Site,
    sections: &[Section],
    source_level_m: Option<f32>,
    cell: Cell,
    place: &Place,
) -> Target {
    let upstream_m = level_m(sections, place.along - CASCADE_SECTIONS);
    let (old_m, level_m) = (site.water.surface_m[cell], level_m(sections, place.level_at));
    let offset = place.distance_m / site.cell_m();
    let depth_m =
        if place.is_wet() { depth_m(site, sections, site.centre(cell), place) } else { 0.0 };
    if !site.is_dry(cell) {
        return Target { surface_m: old_m, depth_m, offset };
    }
    let designed_m = level_m + (old_m - level_m) * bank_share(sections, place);
    let sea_m = site.settings.sea_level_m + ABOVE_SEA_M;
    let surface_m =
        if old_m > site.settings.sea_level_m { designed_m.max(sea_m) } else { designed_m };
    // A cell that cannot be cut down to the water is a cliff, and one that holds a lake is a dike.
    let cliff_m = site.elevation_m[cell] - site.max_depth_m();
    let dike_m = lake_level_beside(site, cell);
    let is_held =
        cliff_m > surface_m.max(upstream_m) || dike_m > surface_m && Some(dike_m) != source_level_m;
    let depth_m = if is_held { 0.0 } else { depth_m };
    let over_rock_m = if cliff_m > surface_m { cliff_m + depth_m } else { surface_m };
    Target { surface_m: over_rock_m.max(dike_m).min(old_m), depth_m, offset }
}

/// The level of the highest lake beside a cell, or else the least of all heights.
fn lake_level_beside(site: &Site, cell: Cell) -> f32 {
    let around = site.frame.size().neighbours(cell).map(|(_, other)| other);
    let lakes = around.filter(|&other| site.water.cover[other] == Cover::Lake);
    lakes.map(|lake| site.water.surface_m[lake]).fold(f32::MIN, f32::max)
}

/// The depth of a bed that is a flat trough on a riffle, and a tilted parabola in a bend.
fn depth_m(site: &Site, sections: &[Section], point: Point, place: &Place) -> f32 {
    let read = |value: fn(&Section) -> f32| linear(sections, place.along, value);
    let (out, bend) = (place.distance_m / place.half_m, read(|it| it.bend));
    let flatness = 1.0 - bend.abs();
    let shape =
        (1.0 - out * out) * (1.0 + flatness * out * out - BED_TILT * bend * out * place.side);
    let mean_shape = (10.0 + 2.0 * flatness) / 15.0;
    let length_m = (BED_ROUGHNESS_WIDTHS * read(|it| it.width_m)).max(2.0 * site.cell_m());
    let unevenness = BED_ROUGHNESS[0] + (BED_ROUGHNESS[1] - BED_ROUGHNESS[0]) * flatness;
    let roughness = 1.0 + unevenness * site.noise(BED_NOISE, point, length_m);
    (read(|it| it.depth_m) * shape / mean_shape * roughness).max(LEAST_DEPTH_M)
}

/// The share of its height above the water that the land keeps: none at the water's edge, and all
/// at the top of the bank, which is rounded.
fn bank_share(sections: &[Section], place: &Place) -> f32 {
    let bank_m = linear(sections, place.along, |it| on_side(it.bank_m, place.side));
    let t = ((place.distance_m - place.half_m) / bank_m).clamp(0.0, 1.0);
    let toe = on_side(TOE_SLOPES, -place.side * linear(sections, place.along, |it| it.bend));
    if t < 1.0 { t * (toe + t * (3.0 - 2.0 * toe + t * (toe - 2.0))) } else { 1.0 }
}
