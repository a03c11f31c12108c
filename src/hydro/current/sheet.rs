//! The water over which the current is solved, and how easily it flows.

use crate::{
    grid::{Cell, Direction, Frame, Point, Raster, smoothstep},
    hydro::{Cover, Hydraulics, Water, level_water::LEAST_DEPTH_M},
};

/// Lakes and the sea count as at least this deep, as a heightmap may give them no bed at all.
const LEAST_STILL_DEPTH_M: f32 = 0.25;
/// A river's current is gone this many widths out to sea, and this many cells more. It starts to fade
/// at this share of the way.
const PLUME_WIDTHS: f32 = 10.0;
const PLUME_CELLS: f32 = 4.0;
const FADING_SHARE: f32 = 0.4;

/// The sea off the mouth of a wide river, in cells.
struct Plume {
    mouth: Point,
    radius: f32,
}

pub(super) struct Sheet<'a> {
    pub frame: &'a Frame,
    pub water: &'a Water,
    /// K, or 0 where there is no current to solve.
    pub conveyance: Raster<f32>,
    least_wide_m3s: f32,
    plumes: Vec<Plume>,
}

impl<'a> Sheet<'a> {
    /// `flowing` holds every cell of a channel or a wide river.
    pub fn new(frame: &'a Frame, water: &'a Water, flowing: &[Cell]) -> Self {
        let size = frame.size();
        let conveyance_at = |cell| {
            let depth_m = depth_m(water, cell);
            depth_m * libm::cbrtf(depth_m * depth_m)
        };
        let conveyance = Raster::from_fn(size, |x, y| match size.cell(x, y) {
            cell if water.cover[cell] == Cover::Lake || water.is_wide_river(cell) => {
                conveyance_at(cell)
            }
            _ => 0.0,
        });
        let least_wide_m3s = Hydraulics::least_wide_m3s(frame);
        let mut sheet = Self { frame, water, conveyance, least_wide_m3s, plumes: Vec::new() };
        let is_sea = |cell: &Cell| water.cover[*cell] == Cover::Sea;
        for &cell in flowing {
            if sheet.is_carrier(cell) && water.downstream(cell).filter(is_sea).is_some() {
                let width = sheet.width_cells(cell, water.discharge_m3s[cell]);
                let plume =
                    Plume { mouth: size.centre(cell), radius: PLUME_WIDTHS * width + PLUME_CELLS };
                for sea in size.square_around(plume.mouth, plume.radius).filter(is_sea) {
                    if (size.centre(sea) - plume.mouth).length() <= plume.radius {
                        sheet.conveyance[sea] = conveyance_at(sea);
                    }
                }
                sheet.plumes.push(plume);
            }
        }
        sheet
    }

    #[inline]
    pub fn is_wet(&self, cell: Cell) -> bool {
        self.conveyance[cell] > 0.0
    }

    /// Whether a cell of a wide river is on its line, or on that of a wide tributary. Lesser flows
    /// are counted where they reach such a cell.
    pub fn is_carrier(&self, cell: Cell) -> bool {
        let water = self.water;
        water.is_wide_river(cell)
            && (water.cover[cell].is_channel() || water.discharge_m3s[cell] >= self.least_wide_m3s)
    }

    /// The width of a river with some discharge at a cell, or more if a survey shows it wider.
    pub fn width_cells(&self, cell: Cell, discharge_m3s: f32) -> f32 {
        let size = self.frame.size();
        let to_bank = |way: Direction| {
            let mut ray = std::iter::successors(Some(cell), |&it| size.neighbour(it, way));
            ray.position(|it| !self.water.is_wide_river(it))
        };
        let half_width = Direction::ALL.into_iter().filter_map(to_bank).min().unwrap_or(0);
        let width_m = Hydraulics::width_m(discharge_m3s);
        (width_m / self.frame.cell_size_m()[1] as f32).max(2.0 * half_width as f32)
    }

    /// Whether a cell borders on the rest of the sea, which takes any water.
    pub fn is_open_sea(&self, cell: Cell) -> bool {
        let (cover, size) = (&self.water.cover, self.frame.size());
        let is_beyond = |(_, other): (_, Cell)| {
            cover[other] == Cover::Outside || cover[other] == Cover::Sea && !self.is_wet(other)
        };
        cover[cell] == Cover::Sea && (size.is_edge(cell) || size.neighbours(cell).any(is_beyond))
    }

    /// The side of a cell on which the map ends, if there is one.
    pub fn way_out(&self, cell: Cell) -> Option<Direction> {
        let is_off = |way: &Direction| {
            let beside = self.frame.size().neighbour(cell, *way);
            beside.is_none_or(|other| self.water.cover[other] == Cover::Outside)
        };
        Direction::SIDES_FIRST.into_iter().find(is_off)
    }

    /// The speed in a wet cell for each m²/s of flow.
    pub fn speed_per_flow(&self, cell: Cell) -> f32 {
        let left = |plume: &Plume| {
            let distance = (self.frame.size().centre(cell) - plume.mouth).length();
            smoothstep(plume.radius, FADING_SHARE * plume.radius, distance)
        };
        let is_sea = self.water.cover[cell] == Cover::Sea;
        let share = if is_sea { self.plumes.iter().map(left).fold(0.0, f32::max) } else { 1.0 };
        share / self.depth_m(cell)
    }

    /// The depth that a wet cell counts as having.
    pub fn depth_m(&self, cell: Cell) -> f32 {
        depth_m(self.water, cell)
    }
}

fn depth_m(water: &Water, cell: Cell) -> f32 {
    let depth_m = water.surface_m[cell] - water.ground_m[cell];
    let is_still = matches!(water.cover[cell], Cover::Lake | Cover::Sea);
    depth_m.max(if is_still { LEAST_STILL_DEPTH_M } else { LEAST_DEPTH_M })
}
