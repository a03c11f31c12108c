//! The two washes under every line: the colour of the land, lit, and the colour of the water.
//!
//! Both cover the whole picture. The shore, which is a sharp line at any size, decides which shows.

use std::ops::Range;

use wide::f32x8;

use super::{
    gullies::Gullies,
    lattice::{Lattice, Plane},
    paper,
    projection::Projector,
    relief::{self, Relief},
    theme::Theme,
    tints::Tints,
    viewport::Viewport,
};
use crate::{
    grid::{Point, Region},
    hydro::Cover,
    render::{colour::Rgb, text::Fonts},
    world::{MapStyle, World},
};

/// Washes are painted in tiles of this many columns. The open sea in one needs no land colour,
/// and under a projection a tile needs only the samples near it.
const TILE_COLUMNS: u32 = 128;
/// The washes go on this far past a projection's outline, which hides their edge.
const OVERSHOOT_PX: f32 = 2.0;
/// Near a globe's pole, slopes along a parallel count as if cells were at least this share of
/// their width at the equator. More would show the noise of single cells.
const LEAST_CELL_WIDTH: f32 = 0.3;
/// Toward the light on a globe (right, up, toward the viewer), as on the relief.
const GLOBE_LIGHT: [f32; 3] = [-0.38, 0.42, 0.82];
/// A globe has a sheen where it faces the light more than this, as a cosine.
const GLOBE_FULLY_LIT: f32 = 0.85;
/// The share of the highlight where it faces the light, and of the haze on its horizon.
const GLOBE_SHEEN: f32 = 0.1;
const GLOBE_HAZE: f32 = 0.45;

/// The samples beyond its own that a pixel is interpolated from.
const REACH: i32 = 2;

/// How far a colour in shadow moves toward its own square, which keeps it from turning grey.
const SHADOW_SATURATION: f32 = 0.45;
/// The most that a colour moves toward its shadow colour. Above 1 it goes a little past it.
const DEEPEST_SHADOW: f32 = 1.1;

pub struct Backdrop<'w> {
    pub world: &'w World,
    pub viewport: Viewport,
    pub style: MapStyle,
    pub theme: Theme,
    pub fonts: Fonts,
    pub relief: Relief,
    pub tints: Tints,
    pub gullies: Gullies,
}

/// Rows of pixels of each wash.
pub struct Washes {
    pub land: Vec<[u8; 3]>,
    pub water: Vec<[u8; 3]>,
}

/// A rectangle of pixels, and where to put their two colours.
struct Tile<'a> {
    columns: Range<u32>,
    rows: Range<u32>,
    washes: &'a mut Washes,
}

impl Tile<'_> {
    #[inline]
    fn set(&mut self, x: u32, y: u32, width: u32, [land, water]: [Rgb; 2]) {
        let at = ((y - self.rows.start) * width + x) as usize;
        (self.washes.land[at], self.washes.water[at]) = (land.bytes(), water.bytes());
    }
}

impl Backdrop<'_> {
    /// Whether the paper is stained, and the land is drawn with pictograms.
    #[inline]
    pub fn is_parchment(&self) -> bool {
        self.style == MapStyle::Parchment
    }

    pub fn paint(&self, rows: Range<u32>) -> Washes {
        let width = self.viewport.width;
        let blank = vec![self.theme.paper.bytes(); width as usize * rows.len()];
        let mut washes = Washes { land: blank.clone(), water: blank };
        for left in (0..width).step_by(TILE_COLUMNS as usize) {
            let columns = left..(left + TILE_COLUMNS).min(width);
            let tile = Tile { columns, rows: rows.clone(), washes: &mut washes };
            match self.viewport.projector {
                Some(projector) => self.paint_projected(tile, projector),
                None => self.paint_flat(tile),
            }
        }
        washes
    }

    /// Interpolates down the columns first, and then along the row.
    fn paint_flat(&self, mut tile: Tile) {
        let (viewport, lattice) = (self.viewport, Lattice::of(self.viewport));
        let corners = [(tile.columns.start, tile.rows.start), (tile.columns.end, tile.rows.end)];
        let under = lattice.between(
            viewport,
            corners.map(|(x, y)| viewport.unbent(Point::new(x as f32, y as f32))),
        );
        let samples = self.samples(lattice, under.grown(REACH));
        let position = |x: u32, y: u32| lattice.position(viewport.unbent(middle(x, y)));
        let across: Vec<_> =
            tile.columns.clone().map(|x| Taps::new(position(x, 0).x, &under.columns())).collect();

        let mut line = Vec::new();
        for y in tile.rows.clone() {
            let down = Taps::new(position(0, y).y, &under.rows());
            let [a, b, c, d] = down.rows(&samples);
            line.clear();
            line.extend((0..a.len()).map(|x| down.apply([a[x], b[x], c[x], d[x]])));
            for (x, taps) in tile.columns.clone().zip(&across) {
                let colours = self.pixel(taps.along(&line), middle(x, y), |slope| slope);
                tile.set(x, y, viewport.width, colours);
            }
        }
    }

    /// Slopes are turned with the meridians, so that the light falls from the picture's top left.
    fn paint_projected(&self, mut tile: Tile, projector: Projector) {
        let (viewport, lattice) = (self.viewport, Lattice::of(self.viewport));
        let mut pixels = Vec::new();
        for y in tile.rows.clone() {
            let angles = projector.along_row(middle(0, y).y);
            let is_shown = |&x: &u32| projector.holds(middle(x, y), OVERSHOOT_PX);
            let (first, last) =
                (tile.columns.clone().find(is_shown), tile.columns.clone().rfind(is_shown));
            let shown = first.zip(last).into_iter().flat_map(|(first, last)| first..=last);
            pixels.extend(shown.map(|x| (x, y, angles(middle(x, y).x))));
        }
        if pixels.is_empty() {
            return;
        }
        let places = pixels.iter().map(|&(.., angles)| viewport.at_angles(angles));
        let under = lattice.between(viewport, Point::bounds(places));
        let samples = self.samples(lattice, under.grown(REACH));
        for (x, y, angles) in pixels {
            let (at, px) = (lattice.position(viewport.at_angles(angles)), middle(x, y));
            let (across, down) =
                (Taps::new(at.x, &under.columns()), Taps::new(at.y, &under.rows()));
            let sample = down.apply(down.rows(&samples).map(|row| across.along(row)));
            let colours = if projector.is_globe() {
                let turn = |slope: Point| {
                    let (south, width) = (projector.south(px), libm::cosf(angles[1]));
                    south * slope.y
                        - south.perpendicular() * (slope.x / width.max(LEAST_CELL_WIDTH))
                };
                self.pixel(sample, px, turn).map(|it| self.rounded(it, projector.normal(px)))
            } else {
                self.pixel(sample, px, |slope| slope)
            };
            tile.set(x, y, viewport.width, colours);
        }
    }

    /// The colours of land and water at a pixel.
    #[inline]
    fn pixel(&self, sample: f32x8, px: Point, turn: impl Fn(Point) -> Point) -> [Rgb; 2] {
        let [r, g, b, water @ .., east, south] = sample.to_array();
        let mut colours = [Rgb([r, g, b]), Rgb(water)];
        if east != 0.0 || south != 0.0 {
            colours[0] = self.lit(colours[0], turn(Point::new(east, south)), px);
        }
        if self.is_parchment() {
            let stain = paper::stain(self.viewport, px);
            colours = colours.map(|colour| colour.multiply(stain));
        }
        colours
    }

    /// For each sample: the land's colour, the water's, and the slope. Light is worked out for
    /// each pixel, after interpolation, or enlarged relief would look out of focus.
    fn samples(&self, lattice: Lattice, window: Region) -> Plane<f32x8> {
        let (water, theme) = (&self.world.water, &self.theme);
        let cover = lattice.gather(&water.cover, window, |cover| cover);
        let surface_m = lattice.heights(&water.surface_m, window.grown(2));
        let ground_m = lattice.heights(&water.ground_m, window.grown(1));
        let has = |wanted: fn(&Cover) -> bool| cover.values().iter().any(wanted);
        let land = has(|&cover| cover != Cover::Sea).then(|| {
            let sharpened_m = relief::sharpened(&surface_m, self.viewport.cell_side_px());
            let slopes = self.relief.slopes(sharpened_m.as_ref().unwrap_or(&surface_m), window);
            (self.tints.land(self.world, lattice, window, &surface_m), slopes)
        });
        let floor_slopes = (theme.sea_relief > 0.0).then(|| self.relief.slopes(&ground_m, window));

        Plane::from_rows(window, &|y, row| {
            let [surface_m, ground_m] = [&surface_m, &ground_m].map(|it| it.row_from(window.x, y));
            let (cover, floor_slopes) = (cover.row(y), floor_slopes.as_ref().map(|it| it.row(y)));
            let land = land.as_ref().map(|(colours, slopes)| (colours.row(y), slopes.row(y)));
            for (index, (out, x)) in row.iter_mut().zip(window.columns()).enumerate() {
                let depth_m = surface_m[index] - ground_m[index];
                let cell = || lattice.cell((x, y));
                let mut wet = self.tints.water(self.world, theme, (cover[index], &cell), depth_m);
                if let Some(slopes) = floor_slopes.filter(|_| depth_m > 0.0) {
                    let light = relief::hillshade(slopes[index]);
                    wet = wet.towards(theme.water_ink, -light * theme.sea_relief);
                }
                let (dry, mut slope) = land.map_or((wet, Point::default()), |(colours, slopes)| {
                    (colours[index], slopes[index])
                });
                if slope != Point::default() {
                    slope = slope + self.relief.broad_slope(lattice.centre((x, y)));
                }
                let (Rgb([r, g, b]), Rgb([wet_r, wet_g, wet_b])) = (dry, wet);
                *out = f32x8::from_array([r, g, b, wet_r, wet_g, wet_b, slope.x, slope.y]);
            }
        })
    }

    /// A colour on a globe whose surface faces this way: bright toward the light, dim away from
    /// it, and hazy on the horizon.
    #[inline]
    fn rounded(&self, colour: Rgb, normal: [f32; 3]) -> Rgb {
        let Some(shadow) = self.theme.globe_shadow else { return colour };
        let facing: f32 = normal.iter().zip(GLOBE_LIGHT).map(|(way, light)| way * light).sum();
        let square = |value: f32| value * value;
        let sheen = square(((facing - GLOBE_FULLY_LIT) / (1.0 - GLOBE_FULLY_LIT)).max(0.0));
        let (dimness, haze) = (square(1.0 - facing.max(0.0)), square(square(1.0 - normal[2])));
        let lit = colour.towards(self.theme.sun.colour, GLOBE_SHEEN * sheen);
        let hazy = lit.towards(self.theme.depths.at(0.0), GLOBE_HAZE * haze);
        hazy.towards(hazy.multiply(shadow), dimness)
    }

    /// Sunlight is warm. Shadows are cool, and deepen the colour so that they do not turn it grey.
    #[inline]
    fn lit(&self, colour: Rgb, slope: Point, px: Point) -> Rgb {
        let Theme { shadow, sun, land_relief, .. } = self.theme;
        let light =
            land_relief * relief::hillshade(self.gullies.roughen(slope, self.viewport.unbent(px)));
        let deepened = colour.towards(colour.multiply(colour), SHADOW_SATURATION).multiply(shadow);
        let shaded = colour.towards(deepened, (-light).clamp(0.0, DEEPEST_SHADOW));
        shaded.towards(sun.colour, light.max(0.0) * sun.opacity)
    }
}

#[inline]
fn middle(x: u32, y: u32) -> Point {
    Point::new(x as f32 + 0.5, y as f32 + 0.5)
}

/// The weights of four samples in a row for a point among them (Catmull and Rom 1974).
struct Taps {
    /// Counted from [`REACH`] before the range.
    first: usize,
    weights: [f32; 4],
}

impl Taps {
    #[inline]
    fn new(position: f32, range: &Range<i32>) -> Self {
        let position = position.clamp(range.start as f32 - 0.5, range.end as f32 - 0.5);
        // This is `floor`, which is a slow call on processors that have no instruction for it.
        let before = position as i32 - i32::from(position < (position as i32) as f32);
        let t = position - before as f32;
        let weights = [
            t * (t * (2.0 - t) - 1.0),
            t * t * (3.0 * t - 5.0) + 2.0,
            t * (t * (4.0 - 3.0 * t) + 1.0),
            t * t * (t - 1.0),
        ];
        let first = before - 1 - (range.start - REACH);
        Self { first: first as usize, weights: weights.map(|weight| 0.5 * weight) }
    }

    /// The four rows that these taps weigh.
    #[inline]
    fn rows<'a>(&self, samples: &'a Plane<f32x8>) -> [&'a [f32x8]; 4] {
        [0, 1, 2, 3].map(|tap| samples.row(samples.window().y + self.first as i32 + tap))
    }

    #[inline]
    fn along(&self, row: &[f32x8]) -> f32x8 {
        self.apply(*row[self.first..].first_chunk().expect("the window has a margin"))
    }

    #[inline]
    fn apply(&self, [a, b, c, d]: [f32x8; 4]) -> f32x8 {
        let [first, second, third, fourth] = self.weights;
        (a * first + b * second) + (c * third + d * fourth)
    }
}
