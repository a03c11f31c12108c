//! Choosing a picture's size, its pen, and the place of the map in it.

use std::f32::consts::TAU;

use super::Viewport;
use crate::{
    grid::{Frame, Point, Region},
    render::world::{
        Centre, OptionError, Options, PictureSize,
        projection::{Projector, Shape},
    },
    world::{Projection, World},
};

/// The longer side of a picture at its natural size.
const NATURAL_SIDES: [f64; 2] = [1024.0, 4096.0];
/// A whole planet is twice as wide as high, and has as many pixels from this width.
const LEAST_PLANET_SIDE: f64 = 1440.0;
/// At its natural size, a picture grows until a hex is this wide, up to this longer side.
const NATURAL_HEX_PX: f64 = 72.0;
const MOST_HEX_SIDE: f64 = 8192.0;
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

/// A map has one scale if its cells differ from those in its middle by less than this factor.
const MOST_SCALE_ERROR: f64 = 1.2;
/// The height of a world map's picture as a share of its width, with a legend and without.
const WORLD_MAP_ASPECTS: [f64; 2] = [9.0 / 16.0, 0.5];
/// The pens of paper around a projection: for its coordinates, its title and its legend.
const PLAIN_MARGIN: f32 = 8.0;
const GRID_MARGINS: Point = Point::new(30.0, 26.0);
const TITLE_MARGIN: f32 = 44.0;
pub const LEGEND_MARGIN: f32 = 62.0;
/// The margins shrink on a picture whose shorter side is under this many pens.
const FULL_MARGINS_SIDE: f32 = 480.0;

impl Viewport {
    pub fn new(world: &World, options: &Options) -> Result<Self, OptionError> {
        options.size.check()?;
        let (frame, centre) = (&world.frame, options.centre.map(Centre::check).transpose()?);
        if centre.is_some() && (!frame.size().wraps() || options.crop.is_some()) {
            return Err(OptionError::CentreUnused);
        }
        let column = |centre: Centre| frame.point_at([centre.longitude, 0.0]).x;
        match options.projection(world) {
            Projection::Equirectangular => Self::flat(frame, options, centre.map(column)),
            Projection::EqualEarth => {
                let centre = centre.unwrap_or_else(|| Centre::opposite_the_sea(world));
                Self::projected(frame, options, Shape::EqualEarth, column(centre))
            }
            Projection::Globe => {
                let centre = centre.unwrap_or_else(|| Centre::of_land(world));
                let shape = Shape::globe(centre.latitude.unwrap_or(0.0).to_radians() as f32);
                Self::projected(frame, options, shape, column(centre))
            }
        }
    }

    fn flat(frame: &Frame, options: &Options, middle: Option<f32>) -> Result<Self, OptionError> {
        let cells = frame.size();
        let mut crop = options.crop.unwrap_or(Region::whole(cells));
        let crosses_seam = cells.wraps() && crop.x.unsigned_abs() as usize <= cells.width();
        if !(Region { x: if crosses_seam { 0 } else { crop.x }, ..crop }).lies_within(cells) {
            return Err(OptionError::CropOutside(crop, cells));
        }
        if let Some(middle) = middle {
            crop.x = (middle - 0.5 * cells.width() as f32).round() as i32;
        }

        let rows = [0, crop.height / 2, crop.height - 1].map(|row| crop.y as usize + row);
        let is_pole_to_pole = cells.wraps() && crop.height == cells.height();
        let cell_m =
            if is_pole_to_pole { frame.cell_size_m() } else { frame.row_cell_size_m(rows[1]) };
        let extent_m = [crop.width as f64 * cell_m[0], crop.height as f64 * cell_m[1]];
        let longer_m = extent_m[0].max(extent_m[1]);
        let with_longer_side = |px: f64| extent_m.map(|m| (px * m / longer_m).round().max(1.0));
        let size = match options.size {
            PictureSize::Natural => {
                let least = if is_pole_to_pole { LEAST_PLANET_SIDE } else { NATURAL_SIDES[0] };
                let hexes = options.hex_km.map_or(0.0, |km| longer_m / (1000.0 * km));
                let for_hexes = (hexes * NATURAL_HEX_PX).min(MOST_HEX_SIDE);
                let side = natural_side(longer_m / cell_m[0].min(cell_m[1]), least);
                with_longer_side(side.max(for_hexes))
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
        let is_true = |&row: &usize| {
            let factor = frame.row_cell_size_m(row)[0] / cell_m[0];
            factor.max(1.0 / factor) < MOST_SCALE_ERROR
        };
        let beside_crop = 0.5 * (cells.width() - crop.width) as f32;
        Ok(Self {
            width: size[0] as u32,
            height: size[1] as u32,
            pen_px: pen_px(options.pen_px, size.map(|side| side as f32))?,
            metres_per_px: (cell_m[0] / cell_px[0]) as f32,
            has_one_scale: rows.iter().all(is_true),
            cell_px: cell_px.map(|px| px as f32),
            cells,
            projector: None,
            west: if cells.wraps() { crop.x as f32 - beside_crop } else { 0.0 },
            origin: Point::new(corner(crop.x, crop.width, 0), corner(crop.y, crop.height, 1)),
        })
    }

    /// A whole planet, with the column `middle` in the middle.
    fn projected(
        frame: &Frame,
        options: &Options,
        shape: Shape,
        middle: f32,
    ) -> Result<Self, OptionError> {
        let (cells, map) = (frame.size(), &options.map);
        let columns = cells.width() as f64;
        let (aspect, natural) = match shape {
            Shape::EqualEarth => {
                let aspect = WORLD_MAP_ASPECTS[usize::from(!map.legend)];
                (aspect, natural_side(columns, LEAST_PLANET_SIDE))
            }
            Shape::Globe { .. } => (1.0, natural_side(0.5 * columns, LEAST_PLANET_SIDE)),
        };
        let size = match options.size {
            PictureSize::Natural => [natural, natural * aspect],
            PictureSize::LongerSide(px) => [px.into(), f64::from(px) * aspect],
            PictureSize::Exact(width, height) => [width.into(), height.into()],
        };
        let size @ [width, height] = size.map(|side| side.round().max(1.0) as f32);
        let pen_px = pen_px(options.pen_px, size)?;

        let unit_px = margin_unit_px(pen_px, size);
        let sides = if map.grid { GRID_MARGINS } else { Point::new(PLAIN_MARGIN, PLAIN_MARGIN) };
        let above = if map.legend && !map.title.trim().is_empty() { TITLE_MARGIN } else { 0.0 };
        let below = if map.legend { LEGEND_MARGIN } else { 0.0 };
        let from = (sides + Point::new(0.0, above)) * unit_px;
        let to = Point::new(width, height) - (sides + Point::new(0.0, below)) * unit_px;
        let projector = Projector::fitted(shape, [from, to]);
        let equator_px = TAU * projector.radius_px;
        Ok(Self {
            width: width as u32,
            height: height as u32,
            pen_px,
            metres_per_px: frame.extent_m()[0] as f32 / equator_px,
            has_one_scale: false,
            cell_px: [equator_px / columns as f32, 0.5 * equator_px / cells.height() as f32],
            cells,
            projector: Some(projector),
            west: middle - 0.5 * columns as f32,
            origin: Point::default(),
        })
    }

    /// The pen of what is written in the margins of a projection.
    pub fn margin_pen_px(self) -> f32 {
        margin_unit_px(self.pen_px, [self.width as f32, self.height as f32])
    }
}

fn margin_unit_px(pen_px: f32, [width, height]: [f32; 2]) -> f32 {
    pen_px.min(width.min(height) / FULL_MARGINS_SIDE)
}

/// Small grids are enlarged a whole number of times.
fn natural_side(cells: f64, least: f64) -> f64 {
    (cells * (least / cells.round()).ceil()).min(NATURAL_SIDES[1])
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
