//! Where water enters and leaves the sheet, as read from the discharge and the receivers.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{offset_m, sheet::Sheet};
use crate::{
    grid::{Cell, Point},
    hydro::{Cover, Hydraulics, Lake, LakeKind},
};

/// A river crosses the rim within this many widths of its line, however obliquely, and a spring wells
/// up within this many. Both reach a cell or two further.
const CROSSING_WIDTHS: f32 = 2.5;
const SPRING_WIDTHS: f32 = 0.35;
const SPARE_CELLS: f32 = 1.5;

/// Water that is added, in m³/s. What is taken is negative.
pub(super) struct Sources<'a> {
    pub points: Vec<(Cell, f64)>,
    /// What the rain, the evaporation and the seepage add to each cell of a lake.
    pub lakes: Vec<(&'a [Cell], f64)>,
    /// What enters each cell from beyond the rim.
    through_rim: FxHashMap<Cell, f64>,
}

impl<'a> Sources<'a> {
    /// `flowing` holds every cell of a channel or a wide river.
    pub fn new(sheet: &Sheet, flowing: &[Cell], lakes: &'a [Lake]) -> Self {
        let mut sources =
            Self { points: Vec::new(), lakes: Vec::new(), through_rim: FxHashMap::default() };
        let water = sheet.water;
        let m3s = |cell: Cell| f64::from(water.discharge_m3s[cell]);
        let is_lake = |cell: Cell| water.cover[cell] == Cover::Lake;
        // What the rivers bring to each cell of a lake's shore.
        let mut arrivals = FxHashMap::<Cell, f64>::default();
        for &cell in flowing {
            let below = water.downstream(cell);
            if sheet.is_carrier(cell) {
                let carried = water.donors(cell).filter(|&it| sheet.is_carrier(it) || is_lake(it));
                let inflow_m3s = f64::from(water.inflow_m3s(cell));
                sources.points.push((cell, m3s(cell) - carried.map(m3s).sum::<f64>() - inflow_m3s));
                sources.spread(sheet, cell, inflow_m3s);
                match below {
                    None => sources.spread(sheet, cell, -m3s(cell)),
                    Some(it)
                        if sheet.is_carrier(it) || is_lake(it) || water.cover[it] == Cover::Sea => {
                    }
                    Some(_) => sources.points.push((cell, -m3s(cell))),
                }
            }
            if let Some(shore) = below.filter(|&it| is_lake(it)) {
                *arrivals.entry(shore).or_default() += m3s(cell);
                sources.points.extend((!sheet.is_carrier(cell)).then_some((shore, m3s(cell))));
            }
        }
        for inflow in water.inflows.iter().filter(|inflow| is_lake(inflow.cell)) {
            *arrivals.entry(inflow.cell).or_default() += f64::from(inflow.discharge_m3s);
            sources.spread(sheet, inflow.cell, inflow.discharge_m3s.into());
        }
        for lake in lakes.iter().filter(|lake| lake.kind != LakeKind::SaltPan) {
            if let LakeKind::Fresh { outlet } = lake.kind {
                match water.donors(outlet).find(|last| lake.cells.binary_search(last).is_ok()) {
                    _ if is_lake(outlet) => sources.spread(sheet, outlet, -lake.outflow_m3s),
                    Some(last) if !sheet.is_carrier(outlet) => {
                        sources.points.push((last, -lake.outflow_m3s))
                    }
                    _ => {}
                }
            }
            let arriving_m3s: f64 = lake.cells.iter().filter_map(|cell| arrivals.get(cell)).sum();
            sources
                .lakes
                .push((&lake.cells, (lake.outflow_m3s - arriving_m3s) / lake.cells.len() as f64));
        }
        sources
    }

    /// Adds water across the whole river at a cell: along the rim if it is beside that, and else all
    /// round. Deep cells take more, so that the flow is even from the start.
    fn spread(&mut self, sheet: &Sheet, from: Cell, m3s: f64) {
        if m3s == 0.0 {
            return;
        }
        let size = sheet.frame.size();
        let is_on_rim = |cell: Cell| sheet.is_wet(cell) && sheet.way_out(cell).is_some();
        let beside = size.neighbours(from).map(|(_, cell)| cell);
        let on_rim = std::iter::once(from).chain(beside).find(|&cell| is_on_rim(cell));
        let width = Hydraulics::width_m(m3s.abs() as f32) / sheet.frame.cell_size_m()[1] as f32;
        let radius = on_rim.map_or(SPRING_WIDTHS, |_| CROSSING_WIDTHS) * width + SPARE_CELLS;
        let is_in_reach = |cell: Cell| (size.centre(cell) - size.centre(from)).length() <= radius;
        let belongs = |cell| {
            is_in_reach(cell) && if on_rim.is_some() { is_on_rim(cell) } else { sheet.is_wet(cell) }
        };

        let mut cells = vec![on_rim.unwrap_or(from)];
        let (mut seen, mut next) = (FxHashSet::from_iter(cells.clone()), 0);
        while let Some(&cell) = cells.get(next) {
            let around = size.neighbours(cell).map(|(_, other)| other);
            cells.extend(around.filter(|&other| belongs(other) && seen.insert(other)));
            next += 1;
        }
        let total: f64 = cells.iter().map(|&cell| f64::from(sheet.conveyance[cell])).sum();
        for cell in cells {
            let share_m3s = m3s * f64::from(sheet.conveyance[cell]) / total;
            self.points.push((cell, share_m3s));
            if on_rim.is_some() {
                *self.through_rim.entry(cell).or_default() += share_m3s;
            }
        }
    }

    /// What the water that crosses the rim adds to the mean flow in a cell, east and south.
    pub fn through_rim_m2s(&self, sheet: &Sheet, cell: Cell) -> Point {
        let entering =
            self.through_rim.get(&cell).and_then(|&m3s| Some((m3s, sheet.way_out(cell)?)));
        entering.map_or(Point::default(), |(m3s, way_out)| {
            let y = sheet.frame.size().xy(cell).1;
            offset_m(sheet.frame, y, way_out)
                * (-m3s / 2.0 / sheet.frame.row_cell_area_m2(y)) as f32
        })
    }
}
