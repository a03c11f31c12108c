//! The two washes under every line: the colour of the land, lit, and the colour of the water.
//!
//! Both cover the whole picture. The shore, which is a sharp line at any size, decides which shows.

use std::ops::Range;

use wide::f32x8;

use super::{
    gullies::Gullies,
    lattice::{Lattice, Plane, Sample},
    paper,
    relief::{self, Relief},
    theme::Theme,
    tints::Tints,
    viewport::Viewport,
};
use crate::{
    grid::{Point, Region},
    render::{colour::Rgb, text::Fonts},
    world::World,
};

/// The samples beyond its own that a pixel is interpolated from.
const REACH: i32 = 2;

/// How far a colour in shadow moves toward its own square, which keeps it from turning grey.
const SHADOW_SATURATION: f32 = 0.45;
/// The most that a colour moves toward its shadow colour. Above 1 it goes a little past it.
const DEEPEST_SHADOW: f32 = 1.1;

pub struct Backdrop<'w> {
    pub world: &'w World,
    pub viewport: Viewport,
    pub theme: Theme,
    pub fonts: Fonts,
    pub relief: Relief,
    pub tints: Tints,
    pub gullies: Gullies,
    /// Whether the style is parchment, with stained paper and engraved symbols.
    pub is_parchment: bool,
}

/// Rows of pixels of each wash.
#[derive(Default)]
pub struct Washes {
    pub land: Vec<[u8; 3]>,
    pub water: Vec<[u8; 3]>,
}

impl Backdrop<'_> {
    pub fn paint(&self, rows: Range<u32>) -> Washes {
        let (viewport, lattice) = (self.viewport, Lattice::of(self.viewport));
        let under = lattice.under(viewport, rows.clone());
        let samples = self.samples(lattice, under.grown(REACH));
        let position = |x: u32, y: u32| {
            lattice.position(viewport.to_cells(Point::new(x as f32 + 0.5, y as f32 + 0.5)))
        };
        let across: Vec<_> =
            (0..viewport.width).map(|x| Taps::new(position(x, 0).x, &under.columns())).collect();

        let mut washes = Washes::default();
        washes.land.reserve(across.len() * rows.len());
        washes.water.reserve(across.len() * rows.len());
        let mut line = Vec::new();
        for y in rows {
            let down = Taps::new(position(0, y).y, &under.rows());
            let first = samples.window().y + down.first as i32;
            let four = [0, 1, 2, 3].map(|tap| samples.row(first + tap));
            line.clear();
            line.extend((0..four[0].len()).map(|x| down.apply(four.map(|row| row[x]))));
            for (x, taps) in across.iter().enumerate() {
                let four = *line[taps.first..].first_chunk().expect("the window has a margin");
                let [r, g, b, water @ .., east, south] = taps.apply(four).to_array();
                let px = Point::new(x as f32 + 0.5, y as f32 + 0.5);
                let mut colours =
                    [self.lit(Rgb([r, g, b]), Point::new(east, south), px), Rgb(water)];
                if self.is_parchment {
                    let stain = paper::stain(viewport, px);
                    colours = colours.map(|colour| colour.multiply(stain));
                }
                washes.land.push(colours[0].bytes());
                washes.water.push(colours[1].bytes());
            }
        }
        washes
    }

    /// For each sample: the land's colour, the water's, and the slope. Light is worked out for
    /// each pixel, after interpolation, or enlarged relief would look out of focus.
    fn samples(&self, lattice: Lattice, window: Region) -> Plane<f32x8> {
        let water = &self.world.water;
        let surface_m = lattice.heights(&water.surface_m, window.grown(2));
        let sharpened_m = relief::sharpened(&surface_m, self.viewport.cell_side_px());
        let ground_m = lattice.heights(&water.ground_m, window.grown(1));
        let land = self.tints.land(self.world, lattice, window, &surface_m);
        Plane::from_fn(window, |sample: Sample| {
            let depth_m = surface_m[sample] - ground_m[sample];
            let mut wet = self.tints.water(self.world, &self.theme, lattice.cell(sample), depth_m);
            let mut slope = self.relief.slope(sharpened_m.as_ref().unwrap_or(&surface_m), sample);
            if depth_m > 0.0 && self.theme.sea_relief > 0.0 {
                let light = relief::hillshade(self.relief.slope(&ground_m, sample));
                wet = wet.towards(self.theme.water_ink, -light * self.theme.sea_relief);
            }
            if slope != Point::default() {
                slope = slope + self.relief.broad_slope(lattice.centre(sample));
            }
            let (Rgb([r, g, b]), Rgb([wet_r, wet_g, wet_b])) = (land[sample], wet);
            f32x8::from_array([r, g, b, wet_r, wet_g, wet_b, slope.x, slope.y])
        })
    }

    /// Sunlight is warm. Shadows are cool, and deepen the colour so that they do not turn it grey.
    #[inline]
    fn lit(&self, colour: Rgb, slope: Point, px: Point) -> Rgb {
        if slope == Point::default() {
            return colour;
        }
        let Theme { shadow, sun, .. } = self.theme;
        let light = relief::hillshade(self.gullies.roughen(slope, self.viewport.to_cells(px)));
        let deepened = colour.towards(colour.multiply(colour), SHADOW_SATURATION).multiply(shadow);
        let shaded = colour.towards(deepened, (-light).clamp(0.0, DEEPEST_SHADOW));
        shaded.towards(sun.colour, light.max(0.0) * sun.opacity)
    }
}

/// The weights of four samples in a row for a point among them (Catmull and Rom 1974).
struct Taps {
    /// Counted from [`REACH`] before the range.
    first: usize,
    weights: [f32; 4],
}

impl Taps {
    fn new(position: f32, range: &Range<i32>) -> Self {
        let position = position.clamp(range.start as f32 - 0.5, range.end as f32 - 0.5);
        let t = position - position.floor();
        let weights = [
            t * (t * (2.0 - t) - 1.0),
            t * t * (3.0 * t - 5.0) + 2.0,
            t * (t * (4.0 - 3.0 * t) + 1.0),
            t * t * (t - 1.0),
        ];
        let first = position.floor() as i32 - 1 - (range.start - REACH);
        Self { first: first as usize, weights: weights.map(|weight| 0.5 * weight) }
    }

    #[inline]
    fn apply(&self, [a, b, c, d]: [f32x8; 4]) -> f32x8 {
        let [first, second, third, fourth] = self.weights;
        (a * first + b * second) + (c * third + d * fourth)
    }
}
