//! Incision by rivers.
//!
//! Land that is lifted at a rate U, and drained by a river of catchment A and slope S, changes as
//!
//! ```text
//! dh/dt = U − K · A^m · S
//! ```
//!
//! where K is the erodibility. At steady state the two terms balance, which gives
//!
//! ```text
//! S = (U / K) · A^(−m)
//! ```
//!
//! U / K is the *steepness*, or the slope where A is one square kilometre, and m is the
//! *concavity*, which is 1/2 in gullies and 1/4 in rivers. [`settle`] heads straight for that
//! state, and [`incise`] runs for a limited time.

use super::{Ground, hillslopes::steepest_slope};
use crate::{
    grid::Raster,
    hydro::Drainage,
    terrain::curves::{Linear, Ramp},
};

/// The slope that the greatest river needs to move its sediment. A map that is wider than the given
/// side has greater rivers, which need less, down to the second slope.
const TRANSPORT_SLOPES: [f32; 2] = [0.001, 0.000_15];
const TRANSPORT_SIDE_M: f32 = 450_000.0;
/// The catchment at which the concavity changes from that of gullies to that of rivers.
const RIVER_KM2: f32 = 1.5;
/// Every catchment counts as this many cells larger, or each cell of a ridge would be a pimple.
const RIDGE_CELLS: f32 = 2.0;
/// By the square of the hardness, the factor on the steepness and on the length of hillsides. It is
/// 1 for a hardness of a half.
const RESISTANCE: Linear = Linear(0.42, 2.3);
/// The share of its steepness that land keeps above the caprock, as an upland of low hills.
const UPLAND_SHARE: f32 = 0.2;
/// Its hillsides are this much longer, and so rounded.
const UPLAND_HILLSLOPE_M: f32 = 250.0;
/// By the height above the caprock in metres, the change to that share.
const UPLAND: Ramp = Ramp(-60.0, 20.0);

/// Ice needs hardly any slope. With the most of it, a trunk valley is this much flatter than the
/// law for each kilometre of the root of its catchment, up to this catchment.
const FLATTENING_PER_KM: f32 = 0.3;
const FLATTEST_KM2: f32 = 250.0;
/// The share of a step's incision that stays in the channel's own cell. The rest lowers its banks.
const CHANNEL_SHARE: f32 = 0.6;

/// K · A^m · dt / dx, for a catchment of one cell. It grows as the root of the catchment, up to a
/// limit: a change of base level travels that many cells upstream in a step.
const INCISION_NUMBER: f32 = 1.0;
const GREATEST_INCISION_NUMBER: f32 = 4.0;
/// Water cuts at half its rate where it drains this share of a hillside's length squared.
const CHANNEL_HEAD_SHARE: f32 = 0.12;
/// The share of incision that planed ground is spared.
const PLANED_SHELTER: f32 = 0.65;

/// The share of the uplift that it has had.
const PLANED_UPLIFT: f32 = 0.2;
/// By a cell's share of a hillside's length, how far all ground counts as planed in that.
const TOO_FINE: Ramp = Ramp(0.25, 0.1);

/// The terms of the stream-power law on one grid.
pub(in crate::terrain) struct StreamPower {
    /// U / K in rock of middling hardness.
    pub steepness: Raster<f32>,
    /// The length of hillsides. Smaller catchments have one slope, and no channel.
    pub hillslope_m: Raster<f32>,
    /// The height of the old plain that uplift has raised, where rivers have not yet cut it away.
    pub caprock_m: Option<Raster<f32>>,
    /// How far ice has had a part in cutting the trunk valleys, from 0 to 1.
    pub ice: f32,
}

impl StreamPower {
    /// Lowers the steepness of the ground that now lies above the caprock, which is then forgotten.
    pub fn with_uplands(mut self, ground: &Ground) -> Self {
        if let Some(caprock_m) = self.caprock_m.take() {
            let upland =
                ground.height_m.zip_map(&caprock_m, |m, caprock_m| UPLAND.at(m - caprock_m));
            self.steepness.update_with(&upland, |steepness, upland| {
                steepness * (1.0 - (1.0 - UPLAND_SHARE) * upland)
            });
            self.hillslope_m
                .update_with(&upland, |length_m, upland| length_m + UPLAND_HILLSLOPE_M * upland);
        }
        self
    }

    /// Each cell's slope at steady state.
    fn steady_slopes(
        &self,
        ground: &Ground,
        hardness: &Raster<f32>,
        drainage: &Drainage,
    ) -> Raster<f32> {
        let cell_km2 = ground.cell_km2();
        let side_m = ground.cell_m() * ground.size().longer_side() as f32;
        let [most, least] = TRANSPORT_SLOPES;
        let transport = (most * TRANSPORT_SIDE_M / side_m).clamp(least, most);
        let mut slope = Raster::filled(ground.size(), 0.0);
        slope.update_rows(&|y, row| {
            let [steepness, hillslope_m, hardness] =
                [&self.steepness, &self.hillslope_m, hardness].map(|it| &it.row(y)[..row.len()]);
            let cells = &drainage.cells.row(y)[..row.len()];
            for x in 0..row.len() {
                let area_km2 = (cells[x] as i32 as f32 + RIDGE_CELLS) * cell_km2
                    + hillslope_m[x]
                        * hillslope_m[x]
                        * 1e-6
                        * RESISTANCE.at(hardness[x] * hardness[x]).powi(2);
                let steady =
                    steepness[x] * RESISTANCE.at(hardness[x] * hardness[x]) * area_factor(area_km2)
                        / (1.0 + FLATTENING_PER_KM * self.ice * area_km2.min(FLATTEST_KM2).sqrt());
                // Landslides keep the slope under the steepest that the rock can hold.
                let limit = steepest_slope(hardness[x]);
                row[x] = transport + steady / (1.0 + (steady / limit).powi(4)).sqrt().sqrt();
            }
        });
        slope
    }

    /// Moves the land halfway to the heights at which this drainage would balance the uplift, which
    /// lets divides shift and valleys capture each other. Returns the highest of those heights.
    pub fn settle(&self, ground: &mut Ground, hardness: &Raster<f32>, drainage: &Drainage) -> f32 {
        let steps_m = ground.steps_m();
        // The climb starts from each cell's slope, and at the outlets from their heights.
        let mut start = self.steady_slopes(ground, hardness, drainage);
        start.update(|x, y, start| {
            if drainage.receiver[(x, y)].is_none() {
                *start = ground.height_m[(x, y)];
            }
        });
        let steady_m = drainage.climb(start, |cell, way, slope, below_m| {
            let rise_m = slope * steps_m[way.index()];
            let room_m = self.caprock_m.as_ref().map_or(f32::MAX, |it| it[cell] - below_m);
            let under_cap_m = room_m.clamp(0.0, rise_m);
            below_m + under_cap_m + UPLAND_SHARE * (rise_m - under_cap_m)
        });
        ground.height_m.update_with(&steady_m, |old_m, steady_m| 0.5 * (old_m + steady_m));
        ground.extend_to_edge();
        steady_m.range().map_or(0.0, |(_, top_m)| top_m)
    }

    /// One implicit step (Braun and Willett 2013), which keeps the broad shape of any land.
    pub fn incise(&self, ground: &mut Ground, hardness: &Raster<f32>, drainage: &Drainage) {
        let (size, steps_m, cell_m) = (ground.size(), ground.steps_m(), ground.cell_m());
        // With F as the incision number, h' = (h + F · (h'_receiver + S · dx)) / (1 + F). This is the
        // weight F / (1 + F), and `own_m` becomes all of h' but the receiver's part.
        let mut weight = Raster::filled(size, 0.0);
        weight.update_rows(&|y, row| {
            let [hillslope_m, planed] =
                [&self.hillslope_m, &ground.planed].map(|it| &it.row(y)[..row.len()]);
            let cells = &drainage.cells.row(y)[..row.len()];
            for x in 0..row.len() {
                let cells = cells[x] as i32 as f32;
                let head_cells =
                    CHANNEL_HEAD_SHARE * hillslope_m[x] * hillslope_m[x] / (cell_m * cell_m);
                let rate = INCISION_NUMBER * cells.sqrt() * cells / (cells + head_cells);
                let number =
                    rate.min(GREATEST_INCISION_NUMBER) * (1.0 - PLANED_SHELTER * planed[x]);
                row[x] = number / (1.0 + number);
            }
        });
        let mut own_m = self.steady_slopes(ground, hardness, drainage);
        let (heights_m, strides) = (ground.height_m.values(), size.strides());
        own_m.update(|x, y, value| {
            let cell = size.cell(x, y);
            let height_m = ground.height_m[cell];
            let Some(way) = drainage.receiver[cell] else { return *value = height_m };
            let fall_m =
                height_m - heights_m[cell.index().wrapping_add_signed(strides[way.index()])];

            let steady_m = *value * steps_m[way.index()];
            // Planed ground has been lifted only a little since, and uplift makes nothing far
            // smaller than a hillside.
            let unlifted = (ground.planed[cell]).max(TOO_FINE.at(cell_m / self.hillslope_m[cell]));
            let rise_m =
                steady_m - unlifted * (steady_m * (1.0 - PLANED_UPLIFT) - fall_m.max(0.0)).max(0.0);
            *value = height_m + weight[cell] * (rise_m - height_m);
        });
        let mut height_m =
            drainage.climb(own_m, |cell, _, own_m, below_m| own_m + weight[cell] * below_m);
        drop(weight);
        let cut_m = ground.height_m.zip_map(&height_m, |old_m, new_m| (old_m - new_m).max(0.0));
        let banks_m = cut_m.blurred(1);
        height_m.update(|x, y, height_m| {
            let own_cut_m = (ground.height_m[(x, y)] - *height_m).max(0.0);
            let share = if ground.is_outlet[(x, y)] { 0.0 } else { 1.0 - CHANNEL_SHARE };
            *height_m -= share * (banks_m[(x, y)] - own_cut_m);
        });
        ground.wear_to(height_m);
        ground.extend_to_edge();
    }
}

/// A^(−m): the steady slope of a valley of this area, as a share of the steepness.
#[inline]
pub(in crate::terrain) fn area_factor(area_km2: f32) -> f32 {
    // This is (1 + A / A_river)^(1/4) / A^(1/2), and square roots are far quicker than a power.
    ((1.0 + area_km2 / RIVER_KM2).sqrt() / area_km2).sqrt()
}
