//! Where water enters and leaves the sheet, as read from the discharge and the receivers.

use rustc_hash::FxHashMap;

use super::{offset_m, sheet::Sheet};
use crate::{
    grid::{Cell, Point},
    hydro::{Cover, Lake, LakeKind, visited::small_region},
};

/// A river crosses the rim within this many widths of its line, however obliquely, and a spring wells
/// up within this many. Both reach a cell or two further.
const CROSSING_WIDTHS: f32 = 2.5;
const SPRING_WIDTHS: f32 = 0.35;
const SPARE_CELLS: f32 = 1.5;
/// Water that crosses the other way has its own part of the rim, if it is this share as much.
const RIVAL_SHARE: f64 = 0.5;

/// Water that is added, in m³/s. What is taken is negative.
#[derive(Default)]
pub(super) struct Sources<'a> {
    pub points: Vec<(Cell, f64)>,
    /// What the rain, the evaporation and the seepage add to each cell of a lake.
    pub lakes: Vec<(&'a [Cell], f64)>,
    /// The springs and the crossings of the rim, which are spread over many points.
    gates: Vec<(Cell, f64)>,
    /// What enters each cell from beyond the rim.
    through_rim: FxHashMap<Cell, f64>,
}

impl<'a> Sources<'a> {
    /// `flowing` holds every cell of a channel or a wide river.
    pub fn new(sheet: &Sheet, flowing: &[Cell], lakes: &'a [Lake]) -> Self {
        let mut sources = Self::default();
        for &cell in flowing.iter().filter(|&&cell| sheet.is_carrier(cell)) {
            sources.add_carrier(sheet, cell);
        }
        let arrivals = sources.add_arrivals(sheet, flowing);
        for lake in lakes.iter().filter(|lake| lake.kind != LakeKind::SaltPan) {
            sources.add_lake(sheet, lake, &arrivals);
        }
        (0..sources.gates.len()).for_each(|gate| sources.spread(sheet, sources.gates[gate]));
        sources
    }

    /// Adds what a cell of a wide river's line gains, and takes all of it if the sheet ends there.
    fn add_carrier(&mut self, sheet: &Sheet, cell: Cell) {
        let water = sheet.water;
        let m3s = |cell: Cell| f64::from(water.discharge_m3s[cell]);
        let carries = |cell: Cell| {
            sheet.is_carrier(cell) || matches!(water.cover[cell], Cover::Lake | Cover::Sea)
        };
        let carried_m3s: f64 = water.donors(cell).filter(|&it| carries(it)).map(m3s).sum();
        let inflow_m3s = f64::from(water.inflow_m3s(cell));
        self.points.push((cell, m3s(cell) - carried_m3s - inflow_m3s));
        self.gates.extend((inflow_m3s > 0.0).then_some((cell, inflow_m3s)));
        match water.downstream(cell) {
            None => self.gates.push((cell, -m3s(cell))),
            Some(below) if !carries(below) => self.points.push((cell, -m3s(cell))),
            Some(_) => {}
        }
    }

    /// Adds the narrow streams and the inflows that enter lakes. Returns those and the wide rivers
    /// too, each with its cell of the lake, in the order of the grid.
    fn add_arrivals(&mut self, sheet: &Sheet, flowing: &[Cell]) -> Vec<(Cell, f64)> {
        let (water, mut arrivals) = (sheet.water, Vec::new());
        let is_lake = |cell: &Cell| water.cover[*cell] == Cover::Lake;
        for &cell in flowing {
            if let Some(shore) = water.downstream(cell).filter(is_lake) {
                let arrival = (shore, f64::from(water.discharge_m3s[cell]));
                arrivals.push(arrival);
                self.points.extend((!sheet.is_carrier(cell)).then_some(arrival));
            }
        }
        for inflow in water.inflows.iter().filter(|inflow| is_lake(&inflow.cell)) {
            arrivals.push((inflow.cell, inflow.discharge_m3s.into()));
            self.gates.push((inflow.cell, inflow.discharge_m3s.into()));
        }
        arrivals.sort_by_key(|&(cell, _)| cell);
        arrivals
    }

    /// Takes a lake's outflow, unless a wide river does, and spreads the rest of its balance over it.
    fn add_lake(&mut self, sheet: &Sheet, lake: &'a Lake, arrivals: &[(Cell, f64)]) {
        let Lake { cells, kind, outflow_m3s, .. } = lake;
        let holds = |cell: &Cell| cells.binary_search(cell).is_ok();
        match *kind {
            LakeKind::Fresh { outlet } if holds(&outlet) => self.gates.push((outlet, -outflow_m3s)),
            LakeKind::Fresh { outlet } if !sheet.is_carrier(outlet) => {
                let last = sheet.water.donors(outlet).find(holds);
                self.points.extend(last.map(|last| (last, -outflow_m3s)));
            }
            _ => {}
        }
        let from_first = &arrivals[arrivals.partition_point(|it| it.0 < cells[0])..];
        let between = from_first.iter().take_while(|it| it.0 <= cells[cells.len() - 1]);
        let arriving_m3s: f64 = between.filter(|it| holds(&it.0)).map(|it| it.1).sum();
        self.lakes.push((cells, (outflow_m3s - arriving_m3s) / cells.len() as f64));
    }

    /// Adds water across the whole river at a cell: along the rim if it is near that, and else all
    /// round. Deep cells take more, so that the flow is even from the start.
    fn spread(&mut self, sheet: &Sheet, (from, m3s): (Cell, f64)) {
        let (size, width) = (sheet.frame.size(), sheet.width_cells(from, m3s.abs() as f32));
        let distance = |a: Cell, b: Cell| (size.centre(a) - size.centre(b)).length();
        let is_within = |cell, widths: f32| {
            sheet.is_wet(cell) && distance(cell, from) <= widths * width + SPARE_CELLS
        };
        let mut cells = small_region(size, from, usize::MAX, |cell| is_within(cell, SPRING_WIDTHS));
        let on_rim = cells.iter().copied().find(|&cell| sheet.way_out(cell).is_some());
        if let Some(start) = on_rim {
            // A river that only clips the map leaves by other cells than it enters by.
            let opposite = self.gates.iter().filter(|it| it.1 / m3s < -RIVAL_SHARE);
            let rivals: Vec<_> = opposite.map(|it| it.0).collect();
            cells = small_region(size, start, usize::MAX, |cell| {
                is_within(cell, CROSSING_WIDTHS)
                    && sheet.way_out(cell).is_some()
                    && rivals.iter().all(|&rival| distance(cell, from) <= distance(cell, rival))
            });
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
