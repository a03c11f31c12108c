//! The water that each cell adds, counted in whole units.
//!
//! Integers add to the same total in any order, so parallel and incremental passes give the very
//! numbers of a plain one.

use super::{Cover, Land, Settings, YEAR_S};
use crate::grid::{Cell, Raster, parallel};

/// The most that any cell loses in a year.
pub const MAX_LOSS_MM: f32 = 5_000.0;
/// The most that any cell gains in a year.
pub const MAX_RAIN_MM: f32 = 20_000.0;

/// A discharge in the units of one [`Supply`].
pub(crate) type Flow = i64;

/// The runoff, rain and evaporation of each cell, in a year.
#[derive(Clone, Debug)]
pub struct Weather<'a> {
    /// What the cell yields if it is dry land.
    pub land_runoff_mm: Raster<f32>,
    /// What it gains if it is under a lake.
    pub rain_mm: &'a Raster<f32>,
    /// What it loses if it is under a lake.
    pub evaporation_mm: &'a Raster<f32>,
}

/// The weather, and the thresholds that depend on it, as [`Flow`].
pub(super) struct Supply<'a> {
    weather: Weather<'a>,
    /// By row: the flow of one cell that yields a millimetre a year.
    flow_per_mm: Vec<f64>,
    m3s_per_flow: f64,
    /// What enters from outside, or from springs.
    pub inflows: Vec<(Cell, Flow)>,
    /// Whether a lake would lose water anywhere. If not, every depression fills.
    pub has_losses: bool,
    pub stream: Flow,
    pub river: Flow,
    /// The least area of a lake, as the flow of a millimetre a year on it.
    pub min_lake_area: Flow,
}

impl<'a> Supply<'a> {
    pub fn new(land: &Land, mut weather: Weather<'a>, settings: &Settings) -> Self {
        weather.land_runoff_mm.update_with(&land.kind, |mm, kind| {
            if kind.is_land() & (mm > 0.0) { mm.min(MAX_RAIN_MM) } else { 0.0 }
        });
        let size = land.size();
        // The rain on a wall leaves the map, which none can do at a pole.
        for &wall in
            land.walls.iter().filter(|&&it| size.wraps() && land.frame.is_polar(size.xy(it).1))
        {
            weather.land_runoff_mm[wall] = 0.0;
        }
        let row_area_m2 = (0..size.height()).map(|y| land.frame.row_cell_area_m2(y));
        let area_m2 = row_area_m2.clone().sum::<f64>() * size.width() as f64;
        let inflow_m3s: f64 = land.inflows.iter().map(|it| f64::from(it.discharge_m3s)).sum();
        // The wettest possible world then uses an eighth of the integer's range.
        let most_mm_m2 = f64::from(MAX_RAIN_MM) * area_m2 + inflow_m3s * 1000.0 * YEAR_S;
        let flow_per_mm_m2 = (1_u64 << 60) as f64 / most_mm_m2;
        let m3s_per_flow = 1.0 / (flow_per_mm_m2 * 1000.0 * YEAR_S);
        let threshold = |m3s: f64| ((m3s / m3s_per_flow) as Flow).max(1);
        let row_loses = |y| {
            weather
                .rain_mm
                .row(y)
                .iter()
                .zip(weather.evaporation_mm.row(y))
                .fold(false, |found, (rain, lost)| found | (lost > rain))
        };
        Self {
            has_losses: parallel::map(0..size.height(), row_loses).contains(&true),
            weather,
            flow_per_mm: row_area_m2.map(|area_m2| area_m2 * flow_per_mm_m2).collect(),
            m3s_per_flow,
            inflows: land
                .inflows
                .iter()
                .map(|it| (it.cell, threshold(it.discharge_m3s.into())))
                .collect(),
            stream: threshold(settings.stream_m3s),
            river: threshold(settings.river_m3s),
            // Slightly less, so that rounding never silts a pond of exactly the least area.
            min_lake_area: (settings.min_lake_km2 * 0.999_99e6 * flow_per_mm_m2) as Flow,
        }
    }

    /// The flow of `mm` a year on a cell of row `y`.
    #[inline]
    pub fn flow_of(&self, mm: f32, y: usize) -> Flow {
        self.flow_in_row(y)(mm)
    }

    /// [`Self::flow_of`] for one row.
    #[inline]
    pub fn flow_in_row(&self, y: usize) -> impl Fn(f32) -> Flow + use<> {
        let flow_per_mm = self.flow_per_mm[y];
        move |mm| (f64::from(mm) * flow_per_mm) as Flow
    }

    /// What a cell of row `y` yields as dry land.
    #[inline]
    pub fn land(&self, cell: Cell, y: usize) -> Flow {
        self.flow_of(self.weather.land_runoff_mm[cell], y)
    }

    /// What a cell of row `y` yields under a lake. It may be negative.
    #[inline]
    pub fn lake(&self, cell: Cell, y: usize) -> Flow {
        self.flow_of(self.lake_mm(cell), y)
    }

    #[inline]
    pub fn lake_mm(&self, cell: Cell) -> f32 {
        net_mm(self.weather.rain_mm[cell], self.weather.evaporation_mm[cell])
    }

    /// What a cell loses under a lake that can make up only a share of its loss.
    pub fn reduced_loss_mm(&self, cell: Cell, share: f64) -> f32 {
        let y = self.weather.rain_mm.size().xy(cell).1;
        let loss_mm = counted_mm(self.lake_mm(cell).min(0.0), self.flow_per_mm[y]);
        (f64::from(loss_mm) * share) as f32 + 0.0
    }

    /// What each cell of a row yields as dry land, and under a lake.
    #[inline]
    pub fn row_mm(&self, y: usize) -> impl Iterator<Item = [f32; 2]> {
        let Weather { land_runoff_mm, rain_mm, evaporation_mm } = &self.weather;
        let rain_and_loss = rain_mm.row(y).iter().zip(evaporation_mm.row(y));
        land_runoff_mm
            .row(y)
            .iter()
            .zip(rain_and_loss)
            .map(|(&land, (&rain, &lost))| [land, net_mm(rain, lost)])
    }

    /// The water that it costs to keep a cell of row `y` flooded.
    #[inline]
    pub fn demand(&self, cell: Cell, y: usize) -> Flow {
        self.land(cell, y) - self.lake(cell, y)
    }

    #[inline]
    pub fn m3s(&self, flow: Flow) -> f32 {
        (flow as f64 * self.m3s_per_flow) as f32
    }

    /// What each cell yields under its cover, with lakes losing all that they can.
    pub fn into_runoff_mm(self, cover: &Raster<Cover>) -> Raster<f32> {
        let Weather { land_runoff_mm: mut runoff_mm, rain_mm, evaporation_mm } = self.weather;
        runoff_mm.update_rows(&|y, row| {
            let rain_and_loss = rain_mm.row(y).iter().zip(evaporation_mm.row(y));
            for (mm, (&cover, (&rain, &lost))) in
                row.iter_mut().zip(cover.row(y).iter().zip(rain_and_loss))
            {
                let dry = if cover == Cover::Outside { f32::NAN } else { *mm };
                let whole = if cover == Cover::Lake { net_mm(rain, lost) } else { dry };
                *mm = counted_mm(whole, self.flow_per_mm[y]);
            }
        });
        runoff_mm
    }
}

/// The part of a yield that whole units count. The layers must hold no more, or the driest worlds
/// would not balance. Of a yield of many units, a float cannot tell the difference.
#[inline]
fn counted_mm(mm: f32, flow_per_mm: f64) -> f32 {
    const MANY_UNITS: f64 = (1 << 24) as f64;
    let flow = f64::from(mm) * flow_per_mm;
    if flow.abs() < MANY_UNITS { (flow.trunc() / flow_per_mm) as f32 + 0.0 } else { mm }
}

#[inline]
fn net_mm(rain_mm: f32, evaporation_mm: f32) -> f32 {
    (rain_mm - evaporation_mm).clamp(-MAX_LOSS_MM, MAX_RAIN_MM)
}
