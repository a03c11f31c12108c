//! The part of a world that a zoom shows, and how finely.

use super::planet;
use crate::{
    grid::{Cell, Frame, Placement, Point, Region, Size, SizeError},
    hydro::Cover,
    wording::significant,
    world::{ConfigError, World, config::ZoomSettings},
};

/// Finer cells would show nothing more. It is a little under half a metre, so that asking for half
/// a metre always works, however the factor is rounded.
const FINEST_CELL_M: f64 = 0.4;
/// The columns and rows of a whole world at any factor stay under this, so that they fit 32 bits.
const MOST_CELLS_ACROSS: usize = 1 << 30;
/// A window that spans this many of the parent's cells is moved to start on a corner of one.
const LEAST_ALIGNED_CELLS: usize = 8;

/// A rectangle on a world whose cells are each cut into `factor` × `factor`.
///
/// On a planet it is a flat map around the rectangle's middle, whose square cells are as tall as those.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    pub(super) factor: usize,
    /// In fine cells, from the parent's north-west corner.
    pub(super) cells: Region,
    size: Size,
}

/// Why a zoom was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum ZoomError {
    #[error("the region {0} is not within the world's {1} cells: move it, or make it smaller")]
    OffMap(Region, Size),
    #[error("column {0}, row {1} is not within the world's {2} cells")]
    CentreOffMap(f64, f64, Size),
    #[error(
        "{0} cells are more than the whole world has at this factor, which is {1}x{2}: zoom in further, or ask for fewer"
    )]
    LargerThanWorld(Size, usize, usize),
    #[error("this is no finer than the world, whose cells are {0} m wide: a zoom needs a factor of 2 or more, which gives cells of {half} m", half = .0 / 2.0)]
    NoFiner(f64),
    #[error(
        "a factor of {factor} gives cells of {cell_m} m, which is too fine: this world takes a factor of up to {most}"
    )]
    TooFine { factor: usize, cell_m: f64, most: usize },
    #[error("{0}: choose a smaller region, or a lower factor")]
    TooLarge(SizeError),
    #[error(
        "a window of {span_km} km takes in too much of the planet to be flat: show at most {most_km} km"
    )]
    NotFlat { span_km: f64, most_km: f64 },
    #[error("the world has no data anywhere in this window: move it onto the land")]
    NoData,
    #[error("the world has no place called `{name}`{}", nearest.as_ref().map(|it| format!("; the nearest is `{it}`")).unwrap_or_default())]
    UnknownName { name: String, nearest: Option<String> },
    #[error(transparent)]
    Config(#[from] ConfigError),
}

impl Window {
    /// A region of the parent's cells. On a planet it may cross the seam, and the window is the smallest
    /// that holds it.
    pub fn of_region(parent: &Frame, region: Region, factor: usize) -> Result<Self, ZoomError> {
        let [width, height] = Self::extent_of(parent, region)?;
        check_factor(parent, factor)?;
        let size = Size::new(width * factor, height * factor).map_err(ZoomError::TooLarge)?;
        if parent.size().wraps() {
            return Self::around(parent, planet::footprint(parent, region).0, size, factor);
        }
        let corner = [region.x, region.y].map(|at| at * factor as i32);
        Ok(Self::new(corner, size, factor))
    }

    /// The columns and rows that the window of a region has, for each unit of its factor.
    pub fn extent_of(parent: &Frame, region: Region) -> Result<[usize; 2], ZoomError> {
        let size = parent.size();
        let is_around = size.wraps() && (region.x.unsigned_abs() as usize) < size.width();
        if !(Region { x: if is_around { 0 } else { region.x }, ..region }).lies_within(size) {
            return Err(ZoomError::OffMap(region, size));
        }
        Ok(if size.wraps() {
            planet::footprint(parent, region).1
        } else {
            [region.width, region.height]
        })
    }

    /// `size` fine cells around a position in the parent's cells, moved as far as it takes to lie
    /// on the map.
    pub fn around(
        parent: &Frame,
        centre: [f64; 2],
        size: Size,
        factor: usize,
    ) -> Result<Self, ZoomError> {
        let sides = [parent.size().width(), parent.size().height()];
        let wraps = parent.size().wraps();
        let on_map =
            [if wraps { centre[0].rem_euclid(sides[0] as f64) } else { centre[0] }, centre[1]];
        if !(0..2).all(|axis| (0.0..=sides[axis] as f64).contains(&on_map[axis])) {
            return Err(ZoomError::CentreOffMap(centre[0], centre[1], parent.size()));
        }
        check_factor(parent, factor)?;
        let (whole, own) = (sides.map(|side| side * factor), [size.width(), size.height()]);
        if wraps {
            planet::check_span(parent, size.longer_side() as f64 / factor as f64)?;
        } else if own[0] > whole[0] || own[1] > whole[1] {
            return Err(ZoomError::LargerThanWorld(size, whole[0], whole[1]));
        }
        let corner = [0, 1].map(|axis| {
            let start = (on_map[axis] * factor as f64 - own[axis] as f64 / 2.0).round() as i32;
            if wraps { start } else { start.clamp(0, (whole[axis] - own[axis]) as i32) }
        });
        Ok(Self::new(corner, size, factor))
    }

    fn new([x, y]: [i32; 2], size: Size, factor: usize) -> Self {
        Self { factor, cells: Region { x, y, ..Region::whole(size) }, size }
    }

    /// The whole factor that comes nearest to cells of this width.
    pub fn factor_for(parent: &Frame, cell_width_m: f64) -> usize {
        (parent.cell_size_m()[usize::from(parent.size().wraps())] / cell_width_m).round() as usize
    }

    /// The window moved north-west to a corner of the parent's cells, unless it is so small that
    /// this would take it far from its subject.
    #[must_use]
    pub fn aligned(self) -> Self {
        let align = |at: i32, side: usize| match side >= LEAST_ALIGNED_CELLS * self.factor {
            true => at - at % self.factor as i32,
            false => at,
        };
        let Region { x, y, width, height } = self.cells;
        Self::new([align(x, width), align(y, height)], self.size, self.factor)
    }

    /// The columns and rows of the zoomed world.
    pub fn size(self) -> Size {
        self.size
    }

    /// Its shorter side, in the parent's cells.
    pub fn span(self) -> f64 {
        self.size.width().min(self.size.height()) as f64 / self.factor as f64
    }

    pub(super) fn settings(self) -> ZoomSettings {
        let Region { x, y, width, height } = self.cells;
        let region = [x.into(), y.into(), width as f64, height as f64];
        ZoomSettings {
            region: region.map(|cells| cells / self.factor as f64),
            factor: self.factor,
            centre_deg: None,
        }
    }

    /// Its middle, in the parent's cells.
    pub(super) fn centre(self) -> [f64; 2] {
        let [x, y, width, height] = self.settings().region;
        [x + width / 2.0, y + height / 2.0]
    }

    pub(super) fn check(self, parent: &World) -> Result<(), ZoomError> {
        let (size, covered) = (parent.frame.size(), self.parent_cells());
        if !covered.lies_within(size) {
            return Err(ZoomError::OffMap(covered, size));
        }
        let mut cells = covered.cells_on(size);
        let has_data = cells.any(|cell| parent.water.cover[cell] != Cover::Outside);
        has_data.then_some(()).ok_or(ZoomError::NoData)
    }

    /// The parent's cells that it covers, in whole or in part.
    pub(super) fn parent_cells(self) -> Region {
        self.cells.rescaled(self.factor, 1)
    }

    /// Where the zoomed world lies.
    pub(super) fn frame(self, parent: &Frame) -> Frame {
        let (factor, [x, y, _, height]) = (self.factor as f64, self.settings().region);
        let Placement { crs, west, north, step } = parent.placement().clone();
        let (west, north) = (west + x * step[0], north - y * step[1]);
        let placement = Placement { crs, west, north, step: step.map(|step| step / factor) };
        // The parent may know a ground scale that its placement does not tell.
        let plain = Frame::new(parent.size(), parent.placement().clone());
        let row = (y + height / 2.0) as usize;
        let [known, told] = [parent, &plain].map(|frame| frame.row_cell_size_m(row));
        let frame = Frame::new(self.size, placement);
        let cell_size_m = [0, 1].map(|axis| frame.cell_size_m()[axis] * (known[axis] / told[axis]));
        frame.with_cell_size_m(cell_size_m)
    }

    /// The middle of one of its cells, as a point on the parent.
    #[inline]
    pub(super) fn on_parent(self, x: usize, y: usize) -> Point {
        let at = |own: usize, corner: i32| {
            ((own as f64 + f64::from(corner) + 0.5) / self.factor as f64) as f32
        };
        Point::new(at(x, self.cells.x), at(y, self.cells.y))
    }

    /// A position in the parent's cells, as a point in its own. It may lie outside.
    #[inline]
    pub(super) fn locate(self, position: [f64; 2]) -> Point {
        let at = |along: f64, corner: i32| (along * self.factor as f64 - f64::from(corner)) as f32;
        Point::new(at(position[0], self.cells.x), at(position[1], self.cells.y))
    }

    /// Points of the parent, as points in its own cells. They may lie outside.
    pub(super) fn locate_line(self, line: &[Point]) -> Vec<Point> {
        line.iter().map(|point| self.locate([point.x.into(), point.y.into()])).collect()
    }

    /// The middle of a cell of the parent, as a point in its own cells. It may lie outside.
    pub(super) fn centre_of(self, parent: Size, cell: Cell) -> Point {
        let centre = parent.centre(cell);
        self.locate([centre.x.into(), centre.y.into()])
    }

    /// Its cell under the middle of a cell of the parent, if that lies inside.
    pub(super) fn cell_under(self, parent: Size, cell: Cell) -> Option<Cell> {
        let centre = self.centre_of(parent, cell);
        self.size.contains(centre).then(|| self.size.cell_at(centre))
    }
}

fn check_factor(parent: &Frame, factor: usize) -> Result<(), ZoomError> {
    let [width_m, height_m] = parent.cell_size_m();
    let most = ((width_m.max(height_m) / FINEST_CELL_M) as usize)
        .min(MOST_CELLS_ACROSS / parent.size().longer_side());
    if factor < 2 {
        Err(ZoomError::NoFiner(significant(width_m, 3)))
    } else if factor > most {
        Err(ZoomError::TooFine { factor, cell_m: significant(width_m / factor as f64, 2), most })
    } else {
        Ok(())
    }
}
