//! The ranges of the values that place and edit land and water.

use super::{Config, ConfigError, validate::within};
use crate::{grid::Point, terrain::Feature};

/// The most features of each kind that may be placed, and the most points on a path.
pub(super) const MOST_PLACED: usize = 256;
/// Five times the Amazon.
const DISCHARGE_M3S: [f64; 2] = [1e-6, 1e6];
const WIDTH_KM: [f64; 2] = [0.01, 10_000.0];
const RANGE_HEIGHT_M: [f64; 2] = [10.0, 12_000.0];
const WATERFALL_HEIGHT_M: [f64; 2] = [3.0, 2000.0];
/// A waterfall lies within this share of the map from its river's path.
const WATERFALL_OFF_PATH: f32 = 0.03;

/// One entry of a list such as `[[place.range]]`.
pub(super) struct Entry(String);

impl Entry {
    pub fn new(list: &str, index: usize) -> Result<Self, ConfigError> {
        let key = format!("{list}[{index}]");
        if index >= MOST_PLACED {
            return Err(ConfigError::new(key, format!("at most {MOST_PLACED} can be placed")));
        }
        Ok(Self(key))
    }

    pub fn refuse(&self, field: &str, cause: impl Into<String>) -> Result<(), ConfigError> {
        Err(ConfigError::new(format!("{}.{field}", self.0), cause.into()))
    }

    pub fn value(
        &self,
        field: &str,
        value: Option<f64>,
        [least, most]: [f64; 2],
    ) -> Result<(), ConfigError> {
        within(&format!("{}.{field}", self.0), value, least..=most)
    }

    pub fn position(&self, field: &str, at: &[f64; 2]) -> Result<(), ConfigError> {
        at.iter().try_for_each(|&share| self.value(field, Some(share), [0.0, 1.0]))
    }

    pub fn path(&self, points: &[[f64; 2]]) -> Result<(), ConfigError> {
        if !(2..=MOST_PLACED).contains(&points.len()) {
            return self.refuse("path", format!("needs 2 to {MOST_PLACED} points"));
        }
        points.iter().try_for_each(|at| self.position("path", at))
    }
}

impl Config {
    pub(super) fn check_placed(&self) -> Result<(), ConfigError> {
        let placed = &self.place;
        for (index, range) in placed.range.iter().enumerate() {
            let entry = Entry::new("place.range", index)?;
            entry.path(&range.path)?;
            entry.value("width_km", range.width_km, WIDTH_KM)?;
            entry.value("height_m", range.height_m, RANGE_HEIGHT_M)?;
        }
        for (index, lake) in placed.lake.iter().enumerate() {
            let entry = Entry::new("place.lake", index)?;
            entry.position("at", &lake.at)?;
            entry.value("width_km", lake.width_km, WIDTH_KM)?;
        }
        for (index, river) in placed.river.iter().enumerate() {
            let entry = Entry::new("place.river", index)?;
            entry.path(&river.path)?;
            entry.value("discharge_m3s", river.discharge_m3s, DISCHARGE_M3S)?;
            for (index, waterfall) in river.waterfalls.iter().enumerate() {
                let entry = Entry::new(&format!("{}.waterfalls", entry.0), index)?;
                entry.position("at", &waterfall.at)?;
                entry.value("height_m", Some(waterfall.height_m), WATERFALL_HEIGHT_M)?;
                if !is_on_path(waterfall.at, &river.path) {
                    entry.refuse(
                        "at",
                        "is not on the river's path: move it, or add it to the path",
                    )?;
                }
            }
        }
        for (index, inflow) in placed.inflow.iter().enumerate() {
            let entry = Entry::new("place.inflow", index)?;
            entry.position("at", &inflow.at)?;
            entry.value("discharge_m3s", Some(inflow.discharge_m3s), DISCHARGE_M3S)?;
        }
        for (index, removal) in placed.remove.iter().enumerate() {
            Entry::new("place.remove", index)?.position("at", &removal.at)?;
        }
        for (index, shift) in placed.r#move.iter().enumerate() {
            let entry = Entry::new("place.move", index)?;
            entry.position("at", &shift.at)?;
            entry.position("to", &shift.to)?;
            entry.value("height_m", shift.height_m, RANGE_HEIGHT_M)?;
            if shift.kind == Feature::Lake && shift.height_m.is_some() {
                entry
                    .refuse("height_m", "is for a range: a lake takes the height of its valley")?;
            }
        }
        self.terrain
            .sketch_sea
            .iter()
            .try_for_each(|at| Entry("terrain".into()).position("sketch_sea", at))
    }
}

fn is_on_path(at: [f64; 2], path: &[[f64; 2]]) -> bool {
    let point = |[x, y]: [f64; 2]| Point::new(x as f32, y as f32);
    let off = |ends: &[[f64; 2]]| point(at).project(point(ends[0]), point(ends[1])).1.length();
    path.windows(2).any(|ends| off(ends) <= WATERFALL_OFF_PATH)
}
