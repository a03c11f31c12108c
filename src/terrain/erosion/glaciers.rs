//! Erosion by ice.
//!
//! Snow gathers above the snow line and melts below it, which gives each valley its flux of ice. A
//! glacier widens and deepens its valley by that flux. So heads become cirques, small valleys hang
//! above great ones, and where the ice thins it leaves a basin behind a sill: a ribbon lake, or on
//! the coast a fjord.

use super::{
    Ground,
    valleys::{self, Section},
};
use crate::{
    grid::{Cell, Raster, parallel},
    hydro::Drainage,
    seed::Seed,
    terrain::curves::{Linear, Ramp},
};

/// The snow that stays stops growing this far above the snow line, and the melt this far below it.
const FULL_SNOW_M: f32 = 500.0;
/// The most melt, as a share of the most snow. Only valleys hold ice to melt, so it is small.
const MELT_SHARE: f32 = 0.45;
/// Fluxes are counted in whole units, so that their sums do not depend on the order of the cells.
const UNITS_PER_SNOW: f32 = 1024.0;

/// The least glacier has the snow of this area.
const LEAST_GLACIER_KM2: f32 = 0.45;
/// The half width of a trough that carries the snow of one square kilometre. It grows as the flux to
/// this power, and is at least so many cells.
const UNIT_HALF_WIDTH_M: f32 = 400.0;
const WIDTH_EXPONENT: f32 = 0.225;
const LEAST_HALF_WIDTH_CELLS: f32 = 0.8;
/// A trough's floor rises by this share of its half width, to walls that are twice as steep.
const RISE_SHARE: f32 = 0.36;
const WALL_SLOPE: f32 = 0.8;
/// By the rock's hardness, how far ice deepens a valley, as a share of the half width, up to this
/// one.
const DEEPENING: Linear = Linear(0.3, -0.2);
const DEEPEST_WIDTH_M: f32 = 800.0;
/// The small glaciers that come after the great ones deepen their valleys by this share of that.
const LATE_DEEPENING_SHARE: f32 = 0.15;
/// Only a trunk glacier cuts below this share of its bed's height. It is wider than this each way.
const HANGING_SHARE: f32 = 0.7;
const TRUNK_HALF_WIDTH_M: f32 = 750.0;
/// By its half width and its height, a glacier that flows into the sea, and is not slowed by
/// melting, cuts this much deeper.
const OUTLET_GLACIER: Ramp = Ramp(750.0, 1200.0);
const COASTAL: Ramp = Ramp(1100.0, 350.0);
const OUTLET_DEEPENING_M: f32 = 520.0;
/// That needs a snow line that comes down to the sea, which outlets are if they cover this share of
/// the map.
const LEAST_SEA_SHARE: f32 = 0.04;
/// One that ends on a plain cuts this share of that, which makes the basin of a ribbon lake.
const PIEDMONT_SHARE: f32 = 0.4;
/// Ice flattens steep heads to this slope, and so cuts cirques, by at most this share of the half
/// width.
const CIRQUE_SLOPE: f32 = 0.1;
const CIRQUE_DEPTH_SHARE: f32 = 0.55;
/// A head is this many half widths long.
const CIRQUE_HALF_WIDTHS: f32 = 4.0;
/// A valley is scaled down to fit between hills that are lower than this share of its half width.
const FULL_RELIEF_SHARE: f32 = 0.18;
/// Their slope is taken after this much blur. Cells larger than this show less than its true size.
const AROUND_BLUR: usize = 6;
const TRUE_SLOPE_CELL_M: f32 = 250.0;

/// Fills the valleys with ice and lets it cut them, if they are narrower than `widest_cells` each
/// way. Returns how far each cell lies in the trough of a trunk glacier, from 0 to 1.
pub(in crate::terrain) fn glaciate(
    ground: &mut Ground,
    drainage: &Drainage,
    hardness: &Raster<f32>,
    snow_line_m: &Raster<f32>,
    widest_cells: f32,
    seed: Seed,
) -> Raster<f32> {
    let (size, cell_m, cell_km2) = (ground.size(), ground.cell_m(), ground.cell_km2());
    let flux_km2 = ice_flux(ground, drainage, snow_line_m).map(|cells| cells * cell_km2);
    let vigour = if widest_cells.is_finite() { LATE_DEEPENING_SHARE } else { 1.0 };
    let outlets = ground.is_outlet.values().iter().filter(|&&is_outlet| is_outlet).count();
    let has_sea = outlets as f32 > LEAST_SEA_SHARE * size.count() as f32;
    let coastal = f32::from(snow_line_m.range().is_some_and(|(lowest_m, _)| lowest_m < 0.0))
        * if has_sea { 1.0 } else { PIEDMONT_SHARE };
    let around = ground.slope().blurred(AROUND_BLUR);
    let sections_of = |stem: &Vec<Cell>| {
        let section = |index: usize| {
            let (cell, flux_km2) = (stem[index], flux_km2[stem[index.min(stem.len() - 2)]]);
            let half_width_m = UNIT_HALF_WIDTH_M * libm::powf(flux_km2, WIDTH_EXPONENT);
            let half_width_m = if flux_km2 < LEAST_GLACIER_KM2 { 0.0 } else { half_width_m };
            let scale = (around[cell] / FULL_RELIEF_SHARE
                * (cell_m / TRUE_SLOPE_CELL_M).max(1.0).sqrt())
            .min(1.0);
            let bed_m = ground.height_m[cell];
            let deepening_m = half_width_m.min(DEEPEST_WIDTH_M) * DEEPENING.at(hardness[cell]);
            let fjord_m =
                coastal * OUTLET_DEEPENING_M * OUTLET_GLACIER.at(half_width_m) * COASTAL.at(bed_m);
            Section {
                at: size.centre(cell),
                floor_m: bed_m - scale * (vigour * deepening_m + fjord_m),
                half_width: half_width_m / cell_m,
                rise_m: scale * RISE_SHARE * half_width_m,
                wall_slope: scale * WALL_SLOPE,
            }
        };
        let mut sections: Vec<_> = (0..stem.len()).map(section).collect();
        for index in (0..sections.len() - 1).rev() {
            let deepest_m =
                sections[index].floor_m - CIRQUE_DEPTH_SHARE * sections[index].half_width * cell_m;
            let flattened_m = sections[index + 1].floor_m + CIRQUE_SLOPE * cell_m;
            // Only the head is flattened. Further down, the step under a hanging valley stays.
            if index as f32 <= CIRQUE_HALF_WIDTHS * sections[index].half_width
                && index + 2 < sections.len()
            {
                sections[index].floor_m = sections[index].floor_m.min(flattened_m.max(deepest_m));
            }
        }
        // Lesser valleys hang above the sea and the great troughs.
        for (section, &cell) in sections.iter_mut().zip(stem) {
            if section.half_width * cell_m <= TRUNK_HALF_WIDTH_M {
                let bed_m = ground.height_m[cell];
                section.floor_m = section.floor_m.max(bed_m.min(HANGING_SHARE * bed_m));
            }
        }
        valleys::smooth(&mut sections, 2);
        sections.retain(|it| (LEAST_HALF_WIDTH_CELLS..widest_cells).contains(&it.half_width));
        sections
    };
    let stems = valleys::stems(drainage, ((LEAST_GLACIER_KM2 / cell_km2) as u32).max(3));
    let sections = parallel::flat_map(&stems, sections_of).into_iter();
    let (trunks, others): (Vec<_>, Vec<_>) =
        sections.partition(|it| it.half_width * cell_m > TRUNK_HALF_WIDTH_M);
    drop((flux_km2, around));
    valleys::cut(ground, &others, seed);
    valleys::cut(ground, &trunks, seed)
}

/// The ice that passes each cell, as the number of cells that would give it under full snow.
fn ice_flux(ground: &Ground, drainage: &Drainage, snow_line_m: &Raster<f32>) -> Raster<f32> {
    let mut flux =
        ground.height_m.zip_map(&snow_line_m.resampled(ground.size()), |height_m, line_m| {
            let balance = ((height_m - line_m) / FULL_SNOW_M).clamp(-1.0, 1.0);
            (UNITS_PER_SNOW * balance.max(MELT_SHARE * balance)) as i64
        });
    let unmelted = |_, _, flux: &mut i64| {
        *flux = (*flux).max(0);
        *flux
    };
    drainage.carry(&mut flux, unmelted, |below, own| below + own);
    flux.map(|units| units.max(0) as f32 / UNITS_PER_SNOW)
}
