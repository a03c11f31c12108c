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

/// The pixels of one row of a tile, before the light falls on them.
#[derive(Default)]
struct Run {
    samples: Vec<Lanes>,
    slopes: Vec<Point>,
    lights: Vec<f32>,
}

/// A sample or a pixel: the land's colour, the water's, and the slope eastward and southward.
type Lanes = f32x8;

const LAND_LANES: f32x8 = f32x8::from_array([1.0, 1.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0]);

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

        let (mut line, mut run) = (Vec::new(), Run::default());
        for y in tile.rows.clone() {
            let down = Taps::new(position(0, y).y, &under.rows());
            let [a, b, c, d] = down.rows(&samples);
            line.clear();
            line.extend((0..a.len()).map(|x| down.apply([a[x], b[x], c[x], d[x]])));
            run.samples.extend(across.iter().map(|taps| taps.along(&line)));
            self.finish(&mut run, [tile.columns.start, y], &mut tile);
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
        let mut run = Run::default();
        // What a projection shows of a row has no gap.
        for row in pixels.chunk_by(|a, b| a.1 == b.1) {
            for &(x, y, angles) in row {
                let at = lattice.position(viewport.at_angles(angles));
                let (across, down) =
                    (Taps::new(at.x, &under.columns()), Taps::new(at.y, &under.rows()));
                let [a, b, c, d] = down.rows(&samples);
                let mut sample = down
                    .apply([across.along(a), across.along(b), across.along(c), across.along(d)])
                    .to_array();
                if let [.., east, southward] = &mut sample
                    && projector.is_globe()
                    && (*east, *southward) != (0.0, 0.0)
                {
                    let (south, width) = (projector.south(middle(x, y)), libm::cosf(angles[1]));
                    let turned = south * *southward
                        - south.perpendicular() * (*east / width.max(LEAST_CELL_WIDTH));
                    (*east, *southward) = (turned.x, turned.y);
                }
                run.samples.push(sample.into());
            }
            self.finish(&mut run, [row[0].0, row[0].1], &mut tile);
        }
    }

    /// Lights a run that starts at a column and row, and moves it into its tile.
    fn finish(
        &self,
        Run { samples, slopes, lights }: &mut Run,
        [first, y]: [u32; 2],
        tile: &mut Tile,
    ) {
        let pixels = || (first..).map(|x| middle(x, y));
        slopes.clear();
        slopes.extend(samples.iter().map(|it| Point::new(it.as_array()[6], it.as_array()[7])));
        if !self.gullies.is_empty() {
            for (slope, px) in
                slopes.iter_mut().zip(pixels()).filter(|it| *it.0 != Point::default())
            {
                *slope = self.gullies.roughen(*slope, self.viewport.unbent(px));
            }
        }
        lights.resize(samples.len(), 0.0);
        relief::hillshade(slopes, lights);
        self.light(samples, lights);
        if self.is_parchment() {
            samples
                .iter_mut()
                .zip(pixels())
                .for_each(|(sample, px)| *sample *= twice(paper::stain(self.viewport, px)));
        }
        if let Some(globe) = self.viewport.projector.filter(|it| it.is_globe()) {
            self.shade_globe(samples, pixels().map(|px| globe.normal(px)));
        }
        let at = ((y - tile.rows.start) * self.viewport.width + first) as usize;
        let washes = tile.washes.land[at..].iter_mut().zip(&mut tile.washes.water[at..]);
        for (sample, (land, water)) in samples.drain(..).zip(washes) {
            let levels = (sample * 255.0 + 0.5).fast_max(Lanes::ZERO).fast_min(Lanes::splat(255.0));
            let [r, g, b, wet_r, wet_g, wet_b, ..] = levels.fast_trunc_int().to_array();
            (*land, *water) =
                ([r as u8, g as u8, b as u8], [wet_r as u8, wet_g as u8, wet_b as u8]);
        }
    }

    /// For each sample: the land's colour, the water's, and the slope. Light is worked out for
    /// each pixel, after interpolation, or enlarged relief would look out of focus.
    fn samples(&self, lattice: Lattice, window: Region) -> Plane<Lanes> {
        let (water, theme) = (&self.world.water, &self.theme);
        let cover = lattice.gather(&water.cover, window, |cover| cover);
        let surface_m = lattice.heights(&water.surface_m, window.grown(2));
        let ground_m = lattice.heights(&water.ground_m, window.grown(1));
        let has = |wanted: fn(&Cover) -> bool| cover.values().iter().any(wanted);
        let land = has(|&cover| cover != Cover::Sea).then(|| {
            let sharpened_m = relief::sharpened(&surface_m, self.viewport.cell_side_px());
            let slopes = self.relief.land_slopes(
                sharpened_m.as_ref().unwrap_or(&surface_m),
                lattice,
                window,
            );
            (self.tints.land(self.world, lattice, window, &surface_m), slopes)
        });
        let floor_lights = (theme.sea_relief > 0.0).then(|| {
            let slopes = self.relief.slopes(&ground_m, window);
            Plane::from_rows(window, &|y, lights| relief::hillshade(slopes.row(y), lights))
        });

        Plane::from_rows(window, &|y, row| {
            let [surface_m, ground_m] = [&surface_m, &ground_m].map(|it| it.row_from(window.x, y));
            let (cover, floor_lights) = (cover.row(y), floor_lights.as_ref().map(|it| it.row(y)));
            let land = land.as_ref().map(|(colours, slopes)| (colours.row(y), slopes.row(y)));
            for (index, (out, x)) in row.iter_mut().zip(window.columns()).enumerate() {
                let depth_m = surface_m[index] - ground_m[index];
                let cell = || lattice.cell((x, y));
                let mut wet = self.tints.water(self.world, theme, (cover[index], &cell), depth_m);
                if let Some(lights) = floor_lights.filter(|_| depth_m > 0.0) {
                    wet = wet.towards(theme.water_ink, -lights[index] * theme.sea_relief);
                }
                let (dry, slope) = land.map_or((wet, Point::default()), |(colours, slopes)| {
                    (colours[index], slopes[index])
                });
                let (Rgb([r, g, b]), Rgb([wet_r, wet_g, wet_b])) = (dry, wet);
                *out = f32x8::from_array([r, g, b, wet_r, wet_g, wet_b, slope.x, slope.y]);
            }
        })
    }

    /// Shades the colours of a globe whose surface faces these ways: bright toward the light, dim
    /// away from it, and hazy on the horizon.
    fn shade_globe(&self, samples: &mut [Lanes], normals: impl Iterator<Item = [f32; 3]>) {
        let Some(shadow) = self.theme.globe_shadow else { return };
        let [shadow, sun, sky] =
            [shadow, self.theme.sun.colour, self.theme.depths.at(0.0)].map(twice);
        for (sample, normal) in samples.iter_mut().zip(normals) {
            let facing: f32 = normal.iter().zip(GLOBE_LIGHT).map(|(way, light)| way * light).sum();
            let square = |value: f32| value * value;
            let sheen = square(((facing - GLOBE_FULLY_LIT) / (1.0 - GLOBE_FULLY_LIT)).max(0.0));
            let (dimness, haze) = (square(1.0 - facing.max(0.0)), square(square(1.0 - normal[2])));
            let lit = *sample + (sun - *sample) * (GLOBE_SHEEN * sheen);
            let hazy = lit + (sky - lit) * (GLOBE_HAZE * haze);
            *sample = hazy + (hazy * shadow - hazy) * dimness;
        }
    }

    /// Sunlight is warm. Shadows are cool, and deepen the land's colour so that they do not turn it
    /// grey.
    fn light(&self, samples: &mut [Lanes], lights: &[f32]) {
        let Theme { shadow, sun, land_relief, .. } = self.theme;
        let (shadow, sunlight) = (twice(shadow), twice(sun.colour));
        for (sample, &light) in samples.iter_mut().zip(lights) {
            let (colour, light) = (*sample, LAND_LANES * (land_relief * light));
            let deepened = (colour + (colour * colour - colour) * SHADOW_SATURATION) * shadow;
            let darkness = (-light).fast_max(Lanes::ZERO).fast_min(Lanes::splat(DEEPEST_SHADOW));
            let shaded = colour + (deepened - colour) * darkness;
            *sample = shaded + (sunlight - shaded) * (light.fast_max(Lanes::ZERO) * sun.opacity);
        }
    }
}

/// One colour in the lanes of both land and water.
#[inline]
fn twice(Rgb([r, g, b]): Rgb) -> Lanes {
    Lanes::from_array([r, g, b, r, g, b, 0.0, 0.0])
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
