//! The symbols of the parchment style: hachures, woods, waterlines and a compass rose.

use tiny_skia::{FillRule, Mask, Path, Transform};

use super::{
    backdrop::Backdrop,
    contours,
    lattice::{Lattice, Plane},
    paper::mottle,
    relief,
    theme::Theme,
    viewport::Viewport,
};
use crate::{
    climate::Biome,
    grid::{Point, Raster, Size, clearance, parallel},
    render::{
        colour::Rgb,
        drawing::{Ink, Lettering, Line, LinePoint, Mark},
        text::{Face, Fonts},
    },
    seed::Seed,
};

/// The distance between hachures, in pens.
const HACHURE_SPACING: f32 = 3.0;
/// Ground with less exaggerated slope than this is left blank.
const LEAST_SLOPE: f32 = 0.3;
/// The distance between trees, and the size of a clump of them, in pens.
const TREE_SPACING: f32 = 6.0;
const CLUMP: f32 = 26.0;
const LEAF: Rgb = Rgb::hex(0x4c6430);
/// Each waterline's distance from the shore in pens, and its opacity.
const WATERLINES: [(f32, f32); 5] =
    [(2.8, 0.55), (5.6, 0.42), (9.2, 0.3), (14.0, 0.2), (20.5, 0.12)];
/// From the middle of the rose to its farthest part, in pens.
pub const ROSE_RADIUS: f32 = 58.0;

/// Slopes are blurred if cells are under this many pens wide, as a hachure then spans several.
const SMOOTH_BELOW_CELL: f32 = 2.5;
/// The share of the regional slope that is added to a hachure's own, so that neighbours agree.
const HACHURE_BROAD_WEIGHT: f32 = 0.6;
/// The least factor on [`LEAST_SLOPE`] and its random range, so that hachures thin out gradually.
const LEAST_SLOPE_FACTOR: f32 = 0.7;
const LEAST_SLOPE_JITTER: f32 = 0.6;
/// The factor on a hachure's width where the hillshade is 0.
const LEVEL_SHADE: f32 = 0.42;
/// How far that factor falls for each unit of hillshade, so that shadows are darker.
const SHADE_CONTRAST: f32 = 0.75;
/// The least factor, which keeps hairlines on sunlit slopes.
const LEAST_SHADE: f32 = 0.2;
/// The width in pens, before shading, on the gentlest slope that has hachures.
const THINNEST_HACHURE: f32 = 0.25;
/// The pens of width that each unit of further slope adds.
const WIDTH_PER_SLOPE: f32 = 0.9;
/// Further slope than this adds no width, so that cliffs do not turn solid.
const STEEPEST: f32 = 0.9;
/// Below this slope a hachure's steps shorten, as their direction is uncertain.
const FULL_LENGTH_SLOPE: f32 = 0.2;
/// The least noise value at which a tree stands, and its random range, which frays a clump's edge.
const CLUMP_THRESHOLD: f32 = 0.4;
const CLUMP_JITTER: f32 = 0.3;
/// Trees stand on regional slopes up to this share of [`LEAST_SLOPE`], clear of most hachures.
const STEEPEST_WOODS: f32 = 0.4;
/// The share of their spacing by which trees are moved, to break up the rows.
const TREE_JITTER: f32 = 0.6;

/// Short strokes down the slopes, heavier where they are steep and in shadow.
pub fn hachures(backdrop: &Backdrop) -> Mark {
    let Backdrop { world, viewport, relief, theme, .. } = backdrop;
    let (lattice, pen) = (Lattice::of(*viewport), viewport.pen_px);
    let window = lattice.under(*viewport, 0..viewport.height);
    let heights_m = lattice.heights(&world.water.surface_m, window.grown(4));
    let slopes = Plane::from_fn(window.grown(3), |sample| relief.slope(&heights_m, sample));
    let slopes = if viewport.cell_side_px() < SMOOTH_BELOW_CELL * pen {
        slopes.blurred().blurred()
    } else {
        slopes
    };
    let slope_at = |px: Point| {
        let cells = viewport.to_cells(px);
        slopes.interpolate(lattice.position(cells))
            + relief.broad_slope(cells) * HACHURE_BROAD_WEIGHT
    };

    let stroke = |middle: Point, seed: Seed| {
        let slope = slope_at(middle);
        let steepness =
            slope.length() - LEAST_SLOPE * (LEAST_SLOPE_FACTOR + LEAST_SLOPE_JITTER * seed.unit());
        let shade = (LEVEL_SHADE - SHADE_CONTRAST * relief::hillshade(slope)).max(LEAST_SHADE);
        let width_px = pen * (THINNEST_HACHURE + WIDTH_PER_SLOPE * steepness.min(STEEPEST)) * shade;
        let step = |from: Point, pens: f32| {
            let slope = slope_at(from);
            from + slope * (pens * pen / slope.length().max(FULL_LENGTH_SLOPE))
        };
        (steepness > 0.0).then(|| {
            let lower = step(middle, -2.2);
            let points =
                [(step(middle, 2.0), 0.8), (middle, 1.0), (lower, 0.7), (step(lower, -2.2), 0.15)];
            Line::new(
                points.map(|(at, share)| LinePoint { at, width_px: width_px * share }).to_vec(),
            )
        })
    };
    let lines = scatter(*viewport, HACHURE_SPACING, 1.0, stroke);
    Mark::Lines { lines, ink: Ink::new(theme.ink, 0.8) }
}

/// Clumps of little trees on level, wooded ground: pointed in the taiga, round elsewhere.
pub fn woods(Backdrop { world, viewport, relief, theme, .. }: &Backdrop) -> Mark {
    let pen = viewport.pen_px;
    let tree = |foot: Point, seed: Seed| {
        let cells = viewport.to_cells(foot);
        let is_in_clump =
            mottle(foot * (1.0 / (CLUMP * pen))) > CLUMP_THRESHOLD + CLUMP_JITTER * seed.unit();
        if !is_in_clump || relief.broad_slope(cells).length() > STEEPEST_WOODS * LEAST_SLOPE {
            return None;
        }
        let shape: &[(f32, f32)] = match world.biome[viewport.cells.cell_at(cells)] {
            Biome::Taiga => &[(0.0, 0.6), (1.9, 0.6), (2.3, 2.7), (6.5, 0.1)],
            Biome::Forest | Biome::Rainforest => &[(0.0, 0.6), (2.8, 0.6), (3.0, 3.3), (3.7, 2.8)],
            _ => return None,
        };
        let point = |&(up, width): &(f32, f32)| LinePoint {
            at: foot - Point::new(0.0, up * pen),
            width_px: width * pen,
        };
        Some(Line::new(shape.iter().map(point).collect()))
    };
    let lines = scatter(*viewport, TREE_SPACING, TREE_JITTER, tree);
    Mark::Lines { lines, ink: Ink::new(theme.ink.towards(LEAF, 0.5), 0.42) }
}

/// What `draw` makes of points spread over the picture, each moved by up to `jitter` of their
/// spacing, and given a random seed of its own.
fn scatter(
    viewport: Viewport,
    spacing: f32,
    jitter: f32,
    draw: impl Fn(Point, Seed) -> Option<Line> + Sync,
) -> Vec<Line> {
    let spacing_px = spacing * viewport.pen_px;
    let [columns, rows] =
        [viewport.width, viewport.height].map(|px| (px as f32 / spacing_px) as u32 + 1);
    let one = |column: u32, row: u32| {
        let seed = Seed(column.into()).nth(row.into());
        let staggered = Point::new(column as f32 + 0.5 * (row % 2) as f32, row as f32);
        let offset = Point::new(seed.unit(), seed.nth(0).unit()) * jitter;
        draw((staggered + offset) * spacing_px, seed.nth(1))
    };
    parallel::flat_map(0..rows, |row| (0..columns).filter_map(move |column| one(column, row)))
}

/// Lines in the water that echo the shore, fainter as they spread.
pub fn waterlines(water: &Path, viewport: Viewport, theme: &Theme) -> Vec<Mark> {
    let pen = viewport.pen_px;
    let [width, height] =
        [viewport.width, viewport.height].map(|px| (px as f32 / pen) as usize + 2);
    let (Ok(size), Some(mut mask)) =
        (Size::new(width, height), Mask::new(width as u32, height as u32))
    else {
        return Vec::new();
    };
    mask.fill_path(water, FillRule::EvenOdd, false, Transform::from_scale(1.0 / pen, 1.0 / pen));
    let from_shore =
        clearance(&Raster::from_vec(size, mask.data().iter().map(|&wet| wet > 0).collect()));
    let pens = Lattice::new(size, [1, 1]);
    let from_shore = pens.heights(&from_shore, pens.whole().grown(3)).blurred().blurred();
    let waterline = |(distance, opacity): (f32, f32)| {
        let lines =
            contours::isolines(&from_shore, distance, |sample| pens.centre(sample) * pen, pen);
        let lines = lines.iter().map(|points| Line::uniform(points, 0.55 * pen)).collect();
        Mark::Lines { lines, ink: Ink::new(theme.water_ink, opacity) }
    };
    parallel::map(WATERLINES, waterline)
}

/// A star of eight points, each half dark and half light, in a double ring.
pub fn compass_rose(centre: Point, pen: f32, theme: &Theme, fonts: &Fonts) -> Vec<Mark> {
    let ink = Ink::solid(theme.ink);
    let toward = |turns: f32, pens: f32| {
        let (sin, cos) = libm::sincosf(turns * std::f32::consts::TAU);
        centre + Point::new(sin, -cos) * (pens * pen)
    };
    let circle = |pens: f32| (0..96).map(|step| toward(step as f32 / 96.0, pens)).collect();
    let tick = |step: u8| {
        let turns = f32::from(step) / 32.0;
        Line::uniform(&[toward(turns, 27.0), toward(turns, 30.5)], 0.6 * pen)
    };
    let mut marks = vec![
        Mark::outlines(&[circle(27.0), circle(30.5)], 0.6 * pen, ink),
        Mark::Lines { lines: (0..32).map(tick).collect(), ink },
    ];
    for (first_turn, length, waist) in [(0.125, 26.0, 6.0), (0.0, 42.0, 8.0)] {
        for turns in (0..4).map(|quarter| first_turn + quarter as f32 / 4.0) {
            let half = |side: f32| vec![centre, toward(turns, length), toward(turns + side, waist)];
            marks.extend(Mark::shape(&[half(-0.125)], Ink::solid(theme.paper)));
            marks.extend(Mark::shape(&[half(0.125)], ink));
            marks.push(Mark::outlines(&[half(-0.125), half(0.125)], 0.6 * pen, ink));
        }
    }
    let font = fonts.font(Face::Bold, 15.0 * pen);
    let start = toward(0.0, 46.0) - Point::new(0.5 * font.width_px("N"), 0.0);
    marks.extend(Lettering::horizontal("N", font, start, ink));
    marks
}
