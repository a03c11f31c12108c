//! The meridians, parallels and outline of a projected planet.

use super::{
    backdrop::Backdrop,
    graticule::{self, BORDER, Grid, LINE_WIDTH},
    projection::Projector,
};
use crate::{
    grid::Point,
    render::{
        drawing::{Ink, Lettering, Line, Mark, polyline},
        text::Face,
    },
};

/// The steps that lines may be apart, in degrees. The finest is taken that leaves this many pens.
const STEPS: [i32; 3] = [10, 15, 30];
const CLOSEST: f32 = 70.0;
/// The equator is this many times as wide as the other lines.
const EQUATOR_WIDTH: f32 = 2.0;
/// On a globe, only every third meridian goes beyond this latitude, as they crowd together.
const POLAR_LATITUDE: i32 = 80;
/// The border changes colour after this many degrees.
const GRADUATION: usize = 10;
/// The font size of a coordinate, and its distance from the outline, in pens.
const LABEL_SIZE: f32 = 10.0;
const LABEL_GAP: f32 = BORDER + 4.0;
/// Coordinates in the margin are left out if their pen would be finer than this.
const FINEST_PEN_PX: f32 = 0.6;
/// The width of a plain outline, in pens.
const OUTLINE_WIDTH: f32 = 0.9;

pub fn grid(backdrop: &Backdrop, projector: Projector) -> Grid {
    let Backdrop { world, viewport, theme, .. } = backdrop;
    let pen = viewport.pen_px;
    let is_roomy = |&step: &i32| (step as f32).to_radians() * projector.radius_px > CLOSEST * pen;
    let step = STEPS.into_iter().find(is_roomy).unwrap_or(STEPS[2]);
    let cells = |longitude: i32, latitude: i32| {
        let x = world.frame.point_at([longitude.into(), 0.0]).x;
        Point::new(x, (90 - latitude) as f32 / 180.0 * viewport.cells.height() as f32)
    };
    let longitudes = (-180..180).step_by(step as usize);
    let latitudes = (step - 90..90).step_by(step as usize);

    let mut lines = Vec::new();
    let mut draw = |points: &mut dyn Iterator<Item = Point>, pens: f32| {
        lines.extend(viewport.lines(points).iter().map(|line| Line::uniform(line, pens * pen)));
    };
    for longitude in longitudes.clone() {
        let end = if projector.is_globe() && longitude % 90 != 0 { POLAR_LATITUDE } else { 90 };
        draw(&mut (-end..=end).map(|latitude| cells(longitude, latitude)), LINE_WIDTH);
    }
    for latitude in latitudes.clone() {
        let pens = if latitude == 0 { EQUATOR_WIDTH * LINE_WIDTH } else { LINE_WIDTH };
        draw(&mut (-180..=180).map(|longitude| cells(longitude, latitude)), pens);
    }

    let meridian = |longitude: i32| graticule::longitude_name(longitude.into());
    let parallel = |latitude: i32| graticule::latitude_name(latitude.into());
    let (mut names, mut border) = (Vec::new(), border(backdrop, projector));
    if projector.is_globe() {
        let middle = world.frame.coordinates(viewport.to_cells(projector.middle_px))[0];
        let nearest = (middle / f64::from(step)).round() as i32 * step;
        let beside = |longitude, latitude, y: f32| {
            viewport.to_px(cells(longitude, latitude)) + Point::new(3.0, y) * pen
        };
        names.extend(
            latitudes.filter(|&it| it != 0).map(|it| (beside(nearest, it, -7.0), parallel(it))),
        );
        names.extend(longitudes.map(|it| (beside(it, 0, 8.0), meridian(it))));
    } else if viewport.margin_pen_px() >= FINEST_PEN_PX {
        let pen = viewport.margin_pen_px();
        let font = backdrop.fonts.font(Face::Regular, LABEL_SIZE * pen);
        let mut write = |text: &str, at: Point, anchor: f32| {
            let start = Point::new(at.x - anchor * font.width_px(text), (at.y + 3.3 * pen).round());
            border.extend(Lettering::horizontal(text, font, start, Ink::solid(theme.ink)));
        };
        for latitude in latitudes {
            let side = |y: f32| viewport.project(Point::new(viewport.sides()[1], y));
            let y = cells(0, latitude).y;
            let outward = polyline::left_normal(side(y + 0.1) - side(y - 0.1));
            let east = side(y) + outward * ((LABEL_GAP + 6.0 * outward.y.abs()) * pen);
            write(&parallel(latitude), east, 0.0);
            write(
                &parallel(latitude),
                Point::new(2.0 * projector.middle_px.x - east.x, east.y),
                1.0,
            );
        }
        let width_px = font.width_px("180° W") + LABEL_GAP * pen;
        let degree_px = projector.project(1_f32.to_radians(), 2.0).x - projector.middle_px.x;
        let every = [1, 2, 3, 6].into_iter().find(|n| (n * step) as f32 * degree_px > width_px);
        for longitude in longitudes.filter(|it| every.is_some_and(|every| it % (every * step) == 0))
        {
            for (latitude, outward) in [(90, -1.0), (-90, 1.0)] {
                let clear = Point::new(0.0, outward * (LABEL_GAP + 4.0) * pen);
                write(
                    &meridian(longitude),
                    viewport.to_px(cells(longitude, latitude)) + clear,
                    0.5,
                );
            }
        }
    }
    Grid { lines: Mark::Lines { lines, ink: theme.grid }, names, border }
}

/// A thin line around the map.
pub fn outline(Backdrop { viewport, theme, .. }: &Backdrop, projector: Projector) -> Mark {
    let width_px = OUTLINE_WIDTH * viewport.margin_pen_px();
    Mark::outlines(&[projector.outline()], width_px, Ink::solid(theme.ink))
}

/// A graduated band outside the outline. A globe has one only on parchment, as old ones had.
fn border(backdrop: &Backdrop, projector: Projector) -> Vec<Mark> {
    if projector.is_globe() && !backdrop.is_parchment() {
        return Vec::new();
    }
    let (inner, pen) = (projector.outline(), backdrop.viewport.margin_pen_px());
    let count = inner.len();
    let outward = |index: usize| {
        let [before, here, after] = [count - 1, 0, 1].map(|step| inner[(index + step) % count]);
        let way = (here - before).unit() + (after - here).unit();
        here + polyline::left_normal(way) * (BORDER * pen)
    };
    let outer: Vec<_> = (0..count).map(outward).collect();
    let dark = (0..count).step_by(2 * GRADUATION).map(|start| {
        let along = (start..=start + GRADUATION).map(|index| index % count);
        along.clone().map(|at| inner[at]).chain(along.rev().map(|at| outer[at])).collect()
    });
    let ink = backdrop.theme.ink;
    let dark = Mark::shape(&Vec::from_iter(dark), Ink::new(ink, 0.75));
    dark.into_iter()
        .chain([Mark::outlines(&[outer], OUTLINE_WIDTH * pen, Ink::solid(ink))])
        .collect()
}
