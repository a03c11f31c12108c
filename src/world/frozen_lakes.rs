//! The hollows of an ice sheet, which hold ice and not water.

use super::Config;
use crate::{
    climate::{Climate, ClimateModel},
    grid::{Cell, Frame},
    hydro::{self, Cover, LakeKind, Water},
};

/// Fills them with ice. An ice sheet's snow yields no water, so a lake there that no stream feeds
/// becomes level ground, which drains as the lake did.
pub(crate) fn freeze_lakes(config: &Config, frame: &Frame, climate: &Climate, water: &mut Water) {
    let stream_m3s = config.rivers.stream_m3s.unwrap_or(f64::MAX);
    let is_frozen = |water: &Water, cell: Cell| {
        water.cover[cell] == Cover::Lake
            && f64::from(water.discharge_m3s[cell]) < stream_m3s
            && climate.is_ice_sheet(cell)
    };
    if config.climate.model != Some(ClimateModel::Winds)
        || !frame.size().cells().any(|cell| is_frozen(water, cell))
    {
        return;
    }
    for lake in hydro::find_lakes(frame, water) {
        let spills = matches!(lake.kind, LakeKind::Fresh { .. });
        if spills && lake.cells.iter().all(|&cell| is_frozen(water, cell)) {
            for cell in lake.cells {
                (water.cover[cell], water.ground_m[cell]) = (Cover::Land, lake.level_m);
            }
        }
    }
}
