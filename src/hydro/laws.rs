//! The water laws, proved from the layers and the lines of the rivers.

mod lines;

use std::fmt;

use serde::Serialize;

use super::{Cover, MAX_LOSS_MM, Water, YEAR_S, boundary::rim_cells, sea, visited::Visited};
use crate::grid::{Cell, Frame, Raster, parallel};
pub use lines::{LinePoint, RiverLine};

/// A cut may be this much over the limit, which allows for rounding and the least depth of a bed.
const DEPTH_TOLERANCE_M: f64 = 0.01;
/// Land may carry this many times a stream's discharge, since the layer is rounded to 32 bits.
const STREAM_TOLERANCE: f64 = 1.000_01;
/// The share of all gains and losses by which the balance may be out, for the same reason.
const BALANCE_TOLERANCE: f64 = 1e-4;

/// One thing that is true of every world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Law {
    /// Every cell of the map has every value, and no-data lies only outside it.
    Complete,
    /// Receivers lead, without a loop, to the sea, the rim or a closed basin's lake.
    Drains,
    /// The surface never rises from a cell to its receiver.
    Downhill,
    /// A lake has one level, above its bed and below none of its shore, and at most one outlet.
    Level,
    /// The sea is exactly the surface at or below sea level that is joined to the rim: in a part of
    /// a larger land, to the stretches of rim that are sea, and on a planet to its oceans.
    Sea,
    /// Streams are marked, flow into water or off the map, and never lose discharge.
    Unbroken,
    /// All runoff and inflow together equal what reaches the sea and the rim.
    Balance,
    /// No cell is cut deeper than the limit.
    Gentle,
    /// No river's line meets itself, and none crosses another. Layers hold no lines, so this is
    /// proved only of those given to [`Examiner::with_lines`].
    Lines,
}

impl Law {
    /// Every law.
    pub const ALL: [Self; 9] = [
        Self::Complete,
        Self::Drains,
        Self::Downhill,
        Self::Level,
        Self::Sea,
        Self::Unbroken,
        Self::Balance,
        Self::Gentle,
        Self::Lines,
    ];
}

impl fmt::Display for Law {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// How a law is broken.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Breach {
    /// What is wrong, and with how many cells.
    pub what: String,
    /// The column and row of the first such cell, unless the fault is in a total.
    pub at: Option<(usize, usize)>,
}

impl fmt::Display for Breach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.what)?;
        self.at.map_or(Ok(()), |(x, y)| write!(f, ", first at column {x}, row {y}"))
    }
}

/// The settings that the laws refer to.
#[derive(Clone, Copy, Debug)]
pub struct Terms {
    /// The level of the sea.
    pub sea_level_m: f32,
    /// The least discharge of a stream, if runoff converges. If not, channels may fade.
    pub stream_m3s: Option<f64>,
    /// The deepest cut allowed.
    pub max_depth_m: f64,
    /// Whether the map is part of a larger land, which may hold a lake's level at the rim, and may
    /// decide that low ground there is not sea.
    pub is_part: bool,
}

/// The water that comes and goes in a world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Balance {
    /// What all gaining cells add.
    pub gained_m3s: f64,
    /// What enters from outside the map, or from springs.
    pub inflow_m3s: f64,
    /// What all losing cells take.
    pub evaporated_m3s: f64,
    /// What reaches the sea.
    pub to_sea_m3s: f64,
    /// What leaves over the rim.
    pub to_rim_m3s: f64,
}

impl Balance {
    /// Adds up the layers.
    pub fn of(frame: &Frame, water: &Water) -> Self {
        let size = frame.size();
        let row = |y| {
            let (mut gained_mm, mut lost_mm, mut to_sea, mut to_rim) = (0.0, 0.0, 0.0, 0.0);
            for cell in (0..size.width()).map(|x| size.cell(x, y)) {
                gained_mm += f64::from(water.runoff_mm[cell].max(0.0));
                lost_mm -= f64::from(water.runoff_mm[cell].min(0.0));
                match (water.cover[cell], water.receiver[cell]) {
                    (Cover::Sea, _) => to_sea += f64::from(water.discharge_m3s[cell]),
                    (cover, None) if cover != Cover::Outside => {
                        to_rim += f64::from(water.discharge_m3s[cell])
                    }
                    _ => {}
                }
            }
            let m3s_per_mm = frame.row_cell_area_m2(y) / 1000.0 / YEAR_S;
            [gained_mm * m3s_per_mm, lost_mm * m3s_per_mm, to_sea, to_rim]
        };
        let rows: Vec<[f64; 4]> = parallel::map(0..size.height(), row);
        let total = |part: usize| rows.iter().fold(0.0, |sum, row| sum + row[part]);
        Self {
            gained_m3s: total(0),
            inflow_m3s: water.inflows.iter().fold(0.0, |sum, it| sum + f64::from(it.discharge_m3s)),
            evaporated_m3s: total(1),
            to_sea_m3s: total(2),
            to_rim_m3s: total(3),
        }
    }
}

/// Layers under examination. All have the frame's size.
pub struct Examiner<'a> {
    frame: &'a Frame,
    elevation_m: &'a Raster<f32>,
    water: &'a Water,
    terms: Terms,
    /// In the order of the grid.
    rim: Vec<Cell>,
    lines: &'a [RiverLine],
}

type Verdict = Result<(), Breach>;

impl<'a> Examiner<'a> {
    /// Prepares to examine a world's layers.
    pub fn new(
        frame: &'a Frame,
        elevation_m: &'a Raster<f32>,
        water: &'a Water,
        terms: Terms,
    ) -> Self {
        Self { frame, elevation_m, water, terms, rim: rim_cells(&water.ground_m), lines: &[] }
    }

    /// Examines these lines of rivers too.
    #[must_use]
    pub fn with_lines(self, lines: &'a [RiverLine]) -> Self {
        Self { lines, ..self }
    }

    /// Proves a law, or says what breaks it.
    pub fn prove(&self, law: Law) -> Verdict {
        match law {
            Law::Complete => self.complete(),
            Law::Drains => self.drains(),
            Law::Downhill => self.forbid("flowing uphill", |cell| {
                let surface_m = &self.water.surface_m;
                self.water.downstream(cell).is_some_and(|next| surface_m[next] > surface_m[cell])
            }),
            Law::Level => self.level(),
            Law::Sea => self.sea(),
            Law::Unbroken => self.terms.stream_m3s.map_or(Ok(()), |stream| self.unbroken(stream)),
            Law::Balance => self.balance(),
            Law::Gentle => self.forbid("cut deeper than carve.max_depth_m", |cell| {
                f64::from(self.elevation_m[cell] - self.water.ground_m[cell])
                    > self.terms.max_depth_m + DEPTH_TOLERANCE_M
            }),
            Law::Lines => lines::prove(self.lines),
        }
    }

    /// The first law that is broken, and how.
    pub fn first_breach(&self) -> Option<(Law, Breach)> {
        Law::ALL.into_iter().find_map(|law| Some((law, self.prove(law).err()?)))
    }

    fn forbid(&self, what: &str, is_faulty: impl Fn(Cell) -> bool + Sync) -> Verdict {
        let size = self.frame.size();
        let faulty = parallel::flat_map(0..size.count(), |at| {
            Some(Cell::new(at)).filter(|&cell| is_faulty(cell))
        });
        faulty.first().map_or(Ok(()), |&first| {
            let count = faulty.len();
            let what = format!("{count} {} {what}", if count == 1 { "cell" } else { "cells" });
            Err(Breach { what, at: Some(size.xy(first)) })
        })
    }

    fn is_rim(&self, cell: Cell) -> bool {
        self.rim.binary_search(&cell).is_ok()
    }

    fn complete(&self) -> Verdict {
        let (size, water) = (self.water.cover.size(), self.water);
        let layers = [
            self.elevation_m,
            &water.ground_m,
            &water.surface_m,
            &water.runoff_mm,
            &water.discharge_m3s,
        ];
        self.forbid("lacking a value in some layer", |cell| match water.cover[cell] {
            Cover::Outside => !layers.iter().all(|layer| layer[cell].is_nan()),
            _ => !layers.iter().all(|layer| layer[cell].is_finite()),
        })?;
        // No-data is outside if it is joined to the edge, as the sea is.
        let depth = water.ground_m.map(|m| if m.is_nan() { 0.0 } else { 1.0 }).wrapping(false);
        let mut is_outside = Raster::filled(size, false);
        sea::spread(&depth, 0.0, rim_cells(&depth), &mut is_outside, true);
        self.forbid("of no-data inside the map", |cell| depth[cell] == 0.0 && !is_outside[cell])
    }

    fn drains(&self) -> Verdict {
        let (size, water) = (self.water.cover.size(), self.water);
        self.forbid("pointing at no cell", |cell| {
            water.receiver[cell].is_some()
                && water.downstream(cell).is_none_or(|next| water.ground_m[next].is_nan())
        })?;
        self.forbid("blocked", |cell| {
            let cover = water.cover[cell];
            let must_flow = matches!(cover, Cover::Land | Cover::RiverSide) || cover.is_channel();
            must_flow && water.receiver[cell].is_none() && !self.is_rim(cell)
        })?;
        self.forbid("gaining water in a closed lake", |cell| {
            water.receiver[cell].is_none()
                && self.is_lake_or_pan(cell)
                && water.runoff_mm[cell] > 0.0
                && !self.is_rim(cell)
        })?;

        // A walk that meets its own track is in a loop; one that meets an earlier track ends well.
        let mut walk_of = Raster::filled(size, u32::MAX);
        for start in size.cells() {
            let (walk, mut next) = (start.index() as u32, Some(start));
            while let Some(cell) = next.filter(|&cell| walk_of[cell] == u32::MAX) {
                walk_of[cell] = walk;
                next = water.downstream(cell);
            }
            if let Some(cell) = next.filter(|&cell| walk_of[cell] == walk) {
                return Err(Breach {
                    what: "receivers form a loop".into(),
                    at: Some(size.xy(cell)),
                });
            }
        }
        Ok(())
    }

    fn is_lake_or_pan(&self, cell: Cell) -> bool {
        matches!(self.water.cover[cell], Cover::Lake | Cover::SaltPan)
    }

    fn level(&self) -> Verdict {
        let (size, water) = (self.water.cover.size(), self.water);
        let Water { ground_m, surface_m, cover, .. } = water;
        let is_lake = |cell: Cell| cover[cell] == Cover::Lake;
        self.forbid("of lake on the rim", |cell| {
            !self.terms.is_part && is_lake(cell) && self.is_rim(cell)
        })?;
        self.forbid("of lake or wide river with no depth", |cell| {
            matches!(cover[cell], Cover::Lake | Cover::RiverSide)
                && surface_m[cell] <= ground_m[cell]
        })?;
        self.forbid("of lake above a neighbour's surface", |cell| {
            is_lake(cell)
                && size.neighbours(cell).any(|(_, other)| surface_m[other] < surface_m[cell])
        })?;
        self.forbid("of dry land holding water", |cell| {
            matches!(cover[cell], Cover::Land | Cover::SaltPan) && surface_m[cell] != ground_m[cell]
        })?;
        self.forbid("with the surface under the ground", |cell| surface_m[cell] < ground_m[cell])?;
        let mut visited = Visited::new(size);
        for start in size.cells().filter(|&cell| is_lake(cell)) {
            let spills = |&&cell: &&Cell| water.downstream(cell).is_some_and(|next| !is_lake(next));
            if let Some(&second) = visited.region(size, start, is_lake).iter().filter(spills).nth(1)
            {
                return Err(Breach {
                    what: "a lake has a second outlet".into(),
                    at: Some(size.xy(second)),
                });
            }
        }
        Ok(())
    }

    fn sea(&self) -> Verdict {
        let (water, sea_level_m) = (self.water, self.terms.sea_level_m);
        let is_sea = |cell| water.cover[cell] == Cover::Sea;
        let shores = self.rim.iter().copied().filter(|&cell| !self.terms.is_part || is_sea(cell));
        let size = water.cover.size();
        let mut should_be = Raster::filled(size, false);
        if size.wraps() {
            let oceans = size.cells().filter(|&cell| is_sea(cell));
            sea::spread(&water.surface_m, sea_level_m, oceans, &mut should_be, true);
        } else {
            sea::spread(&water.surface_m, sea_level_m, shores, &mut should_be, true);
        }
        self.forbid("of sea inland or above sea level", |cell| {
            is_sea(cell) && (!should_be[cell] || water.ground_m[cell] > sea_level_m)
        })?;
        self.forbid("that should be sea", |cell| should_be[cell] && !is_sea(cell))?;
        self.forbid("of sea not at sea level", |cell| {
            is_sea(cell) && water.surface_m[cell] != sea_level_m
        })
    }

    fn unbroken(&self, stream_m3s: f64) -> Verdict {
        let Water { cover, discharge_m3s, .. } = self.water;
        let below_channel =
            |cell: Cell| cover[cell].is_channel().then(|| self.water.downstream(cell)).flatten();
        self.forbid("of channel ending on dry land", |cell| {
            (cover[cell].is_channel() || cover[cell] == Cover::RiverSide)
                && self.water.downstream(cell).is_some_and(|next| cover[next] == Cover::Land)
        })?;
        self.forbid("of channel losing discharge", |cell| {
            below_channel(cell).is_some_and(|next| {
                cover[next].is_channel() && discharge_m3s[next] < discharge_m3s[cell]
            })
        })?;
        self.forbid("carrying a stream though marked as land", |cell| {
            cover[cell] == Cover::Land
                && f64::from(discharge_m3s[cell]) > stream_m3s * STREAM_TOLERANCE
        })
    }

    fn balance(&self) -> Verdict {
        let Water { runoff_mm, discharge_m3s, .. } = self.water;
        self.forbid("losing more than 5,000 mm a year", |cell| runoff_mm[cell] < -MAX_LOSS_MM)?;
        self.forbid("of land losing water", |cell| {
            runoff_mm[cell] < 0.0 && !self.is_lake_or_pan(cell)
        })?;
        self.forbid("with a negative discharge", |cell| discharge_m3s[cell] < 0.0)?;
        let Balance { gained_m3s, inflow_m3s, evaporated_m3s, to_sea_m3s, to_rim_m3s } =
            Balance::of(self.frame, self.water);
        let (added, leaving) = (gained_m3s + inflow_m3s - evaporated_m3s, to_sea_m3s + to_rim_m3s);
        let is_even = (added - leaving).abs()
            <= BALANCE_TOLERANCE * (gained_m3s + inflow_m3s + evaporated_m3s);
        if !is_even {
            return Err(Breach {
                what: format!("{added:.5e} m³/s is added, but {leaving:.5e} m³/s leaves"),
                at: None,
            });
        }
        Ok(())
    }
}
