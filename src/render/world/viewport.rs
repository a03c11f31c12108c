//! Where a world's cells fall in a picture.

use super::{OptionError, Options, PictureSize};
use crate::grid::{Frame, Point, Region, Size};

/// The longer side of a picture at its natural size.
const NATURAL_SIDES: [f64; 2] = [1024.0, 4096.0];
/// The longer side is at most this many pens, which bounds the work of labelling.
const MOST_PENS: f32 = 4096.0;
/// The finest and the broadest pen that may be asked for.
const PENS_PX: [f32; 2] = [0.5, 64.0];

/// The default pen is one pixel in a square picture of this side.
const ONE_PIXEL_PEN_SIDE: f32 = 1024.0;
/// It grows with the side to this power, so that a larger picture shows more.
const PEN_EXPONENT: f32 = 2.0 / 3.0;
/// It is never finer than this, so that text on a small picture can be read.
const FINEST_DEFAULT_PEN_PX: f32 = 0.9;

/// The picture's size and scale. A metre is as long across it as down it.
#[derive(Clone, Copy, Debug)]
pub struct Viewport {
    pub width: u32,
    pub height: u32,
    /// The unit of line widths and lettering.
    pub pen_px: f32,
    pub metres_per_px: f32,
    /// A cell's width and height.
    pub cell_px: [f32; 2],
    pub cells: Size,
    /// The place in the world, in cells, of the picture's top left corner.
    origin: Point,
}

impl Viewport {
    pub fn new(frame: &Frame, options: &Options) -> Result<Self, OptionError> {
        let cells = frame.size();
        let crop = options.crop.unwrap_or(Region::whole(cells));
        if !crop.lies_within(cells) {
            return Err(OptionError::CropOutside(crop, cells));
        }
        options.size.check()?;

        let cell_m = frame.row_cell_size_m(crop.y as usize + crop.height / 2);
        let extent_m = [crop.width as f64 * cell_m[0], crop.height as f64 * cell_m[1]];
        let longer_m = extent_m[0].max(extent_m[1]);
        let with_longer_side = |px: f64| extent_m.map(|m| (px * m / longer_m).round().max(1.0));
        let size = match options.size {
            PictureSize::Natural => {
                with_longer_side(natural_side(longer_m / cell_m[0].min(cell_m[1])))
            }
            PictureSize::LongerSide(px) => with_longer_side(px.into()),
            PictureSize::Exact(width, height) => [width.into(), height.into()],
        };
        let metres_per_px = (extent_m[0] / size[0]).max(extent_m[1] / size[1]);
        // Unless the size is exact, the crop fills the picture, at the cost of half a pixel.
        let cell_px = match options.size {
            PictureSize::Exact(..) => cell_m.map(|m| m / metres_per_px),
            _ => [size[0] / crop.width as f64, size[1] / crop.height as f64],
        };
        let corner = |start: i32, count: usize, axis: usize| {
            (start as f64 + (count as f64 - size[axis] / cell_px[axis]) / 2.0) as f32
        };
        Ok(Self {
            width: size[0] as u32,
            height: size[1] as u32,
            pen_px: pen_px(options.pen_px, size.map(|side| side as f32))?,
            metres_per_px: (cell_m[0] / cell_px[0]) as f32,
            cell_px: cell_px.map(|px| px as f32),
            cells,
            origin: Point::new(corner(crop.x, crop.width, 0), corner(crop.y, crop.height, 1)),
        })
    }

    /// The place in the picture of a place in the world.
    #[inline]
    pub fn to_px(self, cells: Point) -> Point {
        let Point { x, y } = cells - self.origin;
        Point::new(x * self.cell_px[0], y * self.cell_px[1])
    }

    /// The place in the world of a place in the picture.
    #[inline]
    pub fn to_cells(self, px: Point) -> Point {
        self.origin + Point::new(px.x / self.cell_px[0], px.y / self.cell_px[1])
    }

    /// The picture's bottom right corner.
    pub fn corner(self) -> Point {
        Point::new(self.width as f32, self.height as f32)
    }

    /// The top left and bottom right of the part of the picture that the grid covers.
    pub fn map_bounds(self) -> [Point; 2] {
        let far = Point::new(self.cells.width() as f32, self.cells.height() as f32);
        [Point::default(), far].map(|corner| {
            let Point { x, y } = self.to_px(corner);
            Point::new(x.clamp(0.0, self.width as f32), y.clamp(0.0, self.height as f32))
        })
    }

    /// Whether a point is in the picture or within `margin_px` of it.
    pub fn shows(self, px: Point, margin_px: f32) -> bool {
        let within = |value: f32, side: u32| value > -margin_px && value < side as f32 + margin_px;
        within(px.x, self.width) && within(px.y, self.height)
    }

    /// The longer side of a cell.
    pub fn cell_side_px(self) -> f32 {
        self.cell_px[0].max(self.cell_px[1])
    }
}

/// Small grids are enlarged a whole number of times.
fn natural_side(cells: f64) -> f64 {
    let [least, most] = NATURAL_SIDES;
    (cells * (least / cells.round()).ceil()).min(most)
}

fn pen_px(asked: Option<f32>, [width, height]: [f32; 2]) -> Result<f32, OptionError> {
    let (finest, broadest) = (PENS_PX[0].max(width.max(height) / MOST_PENS), PENS_PX[1]);
    match asked {
        Some(pen) if (finest..=broadest).contains(&pen) => Ok(pen),
        Some(pen) => Err(OptionError::Pen(pen, finest, broadest)),
        None => Ok(libm::powf((width * height).sqrt() / ONE_PIXEL_PEN_SIDE, PEN_EXPONENT)
            .max(FINEST_DEFAULT_PEN_PX)
            .max(finest)),
    }
}
