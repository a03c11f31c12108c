//! Valleys that are wider than their streams: a cross-section, swept along a smooth line.
//!
//! The smooth line cuts off the spurs that a young river winds around.

use super::Ground;
use crate::{
    grid::{Cell, Point, Raster, noise::white, parallel},
    hydro::Drainage,
    seed::Seed,
    terrain::curves::{Linear, Ramp},
};

/// The half width of the floor of a valley that drains one square kilometre, with the most
/// sediment. It grows as that area to the power 0.4.
const UNIT_HALF_WIDTH_M: f32 = 42.0;
/// By the hardness of the rock, the factor on that width.
const WIDTH_IN_ROCK: Linear = Linear(1.9, -1.9);
/// By noise with nodes this many cells apart, the factor that makes narrows and basins along a
/// valley.
const NARROWS: Linear = Linear(0.7, 1.0);
const NARROWS_CELLS: usize = 9;
/// By the slope of the river, how far it has turned from cutting down to cutting sideways.
const GRADED: Ramp = Ramp(0.09, 0.015);
/// A grid widens valleys to half widths between these, in cells. A wider floor was made on a
/// coarser grid, and is left as a terrace.
const HALF_WIDTH_CELLS: [f32; 2] = [0.9, 4.5];
/// By the slope around it, the slope of the bluff beside a floor, up to a limit.
const BLUFF_SLOPE: Linear = Linear(0.02, 2.0);
const STEEPEST_BLUFF: f32 = 0.9;
/// A floor rises this much toward its sides, and is cut this share of a cell below the last one.
const FLOOR_CROSS_SLOPE: f32 = 0.004;
const TERRACE_SHARE: f32 = 0.02;

/// A line is smoothed over this many half widths each way.
const SMOOTHING_WIDTHS: f32 = 0.8;
/// A wall reaches this many half widths from the line, and this many cells more. By the share of that
/// reach, the cut fades out.
const REACH: Linear = Linear(2.0, 2.4);
const FADE: Ramp = Ramp(1.0, 0.6);
/// By the distance in half widths, how far the ground counts as planed.
const PLANED: Ramp = Ramp(1.2, 0.55);
/// Sides are made uneven by this share of their distance, by noise with nodes this many cells apart.
const UNEVENNESS: f32 = 0.35;
const UNEVEN_CELLS: usize = 4;
/// The rows that one task cuts.
const BAND_ROWS: usize = 16;

/// A valley's shape at one point of its line.
#[derive(Clone, Copy)]
pub(in crate::terrain) struct Section {
    pub at: Point,
    pub floor_m: f32,
    /// In cells.
    pub half_width: f32,
    /// How far the floor curves up over that width.
    pub rise_m: f32,
    /// The slope beyond it.
    pub wall_slope: f32,
}

/// The stems of all streams that drain at least so many cells, each from its head to the cell where
/// it joins a greater one or ends.
pub(in crate::terrain) fn stems(drainage: &Drainage, least_cells: u32) -> Vec<Vec<Cell>> {
    let size = drainage.cells.size();
    let is_head = |&cell: &Cell| {
        drainage.cells[cell] >= least_cells
            && drainage.receiver[cell].is_some()
            && main_donor(drainage, cell).is_none_or(|donor| drainage.cells[donor] < least_cells)
    };
    let stem = |head: Cell| {
        let mut cells = vec![head];
        while let Some((last, next)) =
            cells.last().and_then(|&it| Some((it, drainage.downstream(it)?)))
        {
            cells.push(next);
            let is_most = 2 * drainage.cells[last] > drainage.cells[next];
            if !is_most && main_donor(drainage, next) != Some(last) {
                break;
            }
        }
        cells
    };
    let in_row = |y| (0..size.width()).map(move |x| size.cell(x, y)).filter(is_head).map(stem);
    parallel::flat_map(0..size.height(), in_row)
}

/// The neighbour that brings a cell the most water.
pub(in crate::terrain) fn main_donor(drainage: &Drainage, cell: Cell) -> Option<Cell> {
    let beside = drainage.cells.size().neighbours(cell);
    let donors = beside.filter(|&(way, other)| drainage.receiver[other] == Some(way.opposite()));
    donors.map(|(_, donor)| donor).max_by_key(|&donor| drainage.cells[donor])
}

/// Smooths the course, the floor and the width of one valley, over a length that grows with the
/// width.
pub(in crate::terrain) fn smooth(sections: &mut Vec<Section>, rounds: usize) {
    for _ in 0..rounds {
        let mean_around = |(index, own): (usize, &Section)| {
            let reach = ((SMOOTHING_WIDTHS * own.half_width) as usize + 1)
                .min(index)
                .min(sections.len() - 1 - index);
            let near = &sections[index - reach..=index + reach];
            let mean =
                |of: fn(&Section) -> f32| near.iter().map(of).sum::<f32>() / near.len() as f32;
            let at = Point::new(mean(|it| it.at.x), mean(|it| it.at.y));
            Section {
                at,
                floor_m: mean(|it| it.floor_m),
                half_width: mean(|it| it.half_width),
                ..*own
            }
        };
        *sections = sections.iter().enumerate().map(mean_around).collect();
    }
}

/// Cuts the ground down to these sections. Returns how far each cell is within one, from 0 to 1.
pub(in crate::terrain) fn cut(
    ground: &mut Ground,
    sections: &[Section],
    seed: Seed,
) -> Raster<f32> {
    let (size, cell_m) = (ground.size(), ground.cell_m());
    if sections.is_empty() {
        return Raster::filled(size, 0.0);
    }
    let nodes = size.with_longer_side(size.longer_side() / UNEVEN_CELLS);
    let uneven = white(nodes, seed).map(|noise| 1.0 + UNEVENNESS * noise).resampled(size);
    let (mut height_m, mut within) = (ground.height_m.copied(), Raster::filled(size, 0.0_f32));
    let mut by_band = vec![Vec::new(); size.height().div_ceil(BAND_ROWS)];
    for section in sections {
        let (_, rows) = size.square_span(section.at, REACH.at(section.half_width));
        by_band[rows.start() / BAND_ROWS..=rows.end() / BAND_ROWS]
            .iter_mut()
            .for_each(|near| near.push(section));
    }
    let band_cells = BAND_ROWS * size.width();
    let bands = height_m
        .values_mut()
        .chunks_mut(band_cells)
        .zip(within.values_mut().chunks_mut(band_cells));
    parallel::for_each(bands.enumerate(), |(band, (height_m, within))| {
        let first = band * BAND_ROWS;
        for section in &by_band[band] {
            let reach = REACH.at(section.half_width);
            let (columns, rows) = size.square_span(section.at, reach);
            for y in (*rows.start()).max(first)..(rows.end() + 1).min(first + BAND_ROWS) {
                let start = (y - first) * size.width();
                let cells = start + columns.start()..=start + columns.end();
                let (height_m, within) = (&mut height_m[cells.clone()], &mut within[cells]);
                let [before_m, uneven] =
                    [&ground.height_m, &uneven].map(|it| &it.row(y)[columns.clone()]);
                let corner = Point::new(*columns.start() as f32 + 0.5, y as f32 + 0.5) - section.at;
                for x in 0..height_m.len() {
                    let distance = (corner + Point::new(x as i32 as f32, 0.0)).length();
                    let out = distance * uneven[x] / section.half_width;
                    let wall_m =
                        section.wall_slope * (out - 1.0).max(0.0) * section.half_width * cell_m;
                    let shape_m = section.floor_m + section.rise_m * (out * out).min(1.0) + wall_m;
                    let cut_m = (before_m[x] - shape_m) * FADE.at(distance / reach);
                    height_m[x] = height_m[x].min(before_m[x] - cut_m);
                    within[x] = within[x].max(PLANED.at(out));
                }
            }
        }
    });
    height_m.update(|x, y, height_m| {
        *height_m = if ground.is_outlet[(x, y)] { ground.height_m[(x, y)] } else { *height_m };
    });
    ground.wear_to(height_m);
    ground.planed.update_with(&within, f32::max);
    within
}

/// Lets each river plane a floor, as wide as its size and the rock allow. `amount` runs from 0 to 1.
pub(super) fn widen(
    ground: &mut Ground,
    drainage: &Drainage,
    hardness: &Raster<f32>,
    amount: f32,
    seed: Seed,
) {
    let (size, cell_m, cell_km2) = (ground.size(), ground.cell_m(), ground.cell_km2());
    let [narrowest, widest] = HALF_WIDTH_CELLS;
    let unit_cells = amount * UNIT_HALF_WIDTH_M / cell_m;
    let least_cells = libm::powf(narrowest / unit_cells, 2.5) / cell_km2;
    let around = ground.slope().resampled(size.with_longer_side(size.longer_side() / 4)).blurred(2);
    let narrows =
        white(size.with_longer_side(size.longer_side() / NARROWS_CELLS), seed.derive("narrows"));
    let sections_of = |stem: &Vec<Cell>| {
        let section = |index: usize| {
            let (cell, ahead) = (stem[index], (index + 3).min(stem.len() - 1));
            let behind = ahead.saturating_sub(6);
            let fall_m = ground.height_m[stem[behind]] - ground.height_m[stem[ahead]];
            let slope = fall_m / ((ahead - behind) as f32 * cell_m);
            // The last cell belongs to the greater river.
            let area_km2 = drainage.cells[stem[index.min(stem.len() - 2)]] as f32 * cell_km2;
            let half_width = unit_cells
                * libm::powf(area_km2, 0.4)
                * WIDTH_IN_ROCK.at(hardness[cell])
                * GRADED.at(slope)
                * NARROWS
                    .at(narrows.sample_share(size.share(size.xy(cell).0, size.xy(cell).1)))
                    .max(0.0);
            let (x, y) = size.xy(cell);
            let around = around.sample_share(size.share(x, y));
            let half_width = half_width.min(widest);
            let floor_m = ground.height_m[cell];
            Section {
                at: size.centre(cell),
                floor_m: floor_m - (TERRACE_SHARE * cell_m * around).min(0.1 * floor_m.abs()),
                half_width,
                rise_m: FLOOR_CROSS_SLOPE.min(around * 0.1) * half_width * cell_m,
                wall_slope: BLUFF_SLOPE.at(around).min(STEEPEST_BLUFF),
            }
        };
        let mut sections: Vec<_> = (0..stem.len()).map(section).collect();
        smooth(&mut sections, 1);
        sections.retain(|section| section.half_width >= narrowest);
        sections
    };
    let stems = stems(drainage, (least_cells as u32).max(8));
    let sections: Vec<_> = parallel::flat_map(stems.iter(), sections_of);
    cut(ground, &sections, seed);
}
