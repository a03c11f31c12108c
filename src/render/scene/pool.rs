//! A pool from the side: a strip of triangles between its surface and its floor.

use smallvec::SmallVec;

use super::{
    caves::Caves,
    drawing::Paint,
    pen::{Pen, Rgba, Strip, sorted},
};
use crate::physics::{Region, Surface, Vec2, scene::WaterSettings, wave};

/// An upright line through a pool's outline.
#[derive(Clone, Copy)]
struct Section {
    x: f32,
    floor: f32,
    roof: f32,
}

/// The state of the surface over one upright line of the strip.
#[derive(Clone, Copy, Default)]
struct SurfacePoint {
    x: f32,
    /// The y that depth is measured from.
    surface_y: f32,
    /// Whether the strip reaches up to the surface here, or only to the outline.
    is_open: bool,
    froth: f32,
    slope: f32,
    /// 1 in a cave, and 0 in daylight.
    gloom: f32,
}

/// A strip with an upright line at each column and at each corner of the outline.
pub fn draw(pen: &mut Pen, region: &Region, surface: &Surface, caves: &Caves) {
    let (outline, view) = (&region.settings().outline, pen.camera.view());
    let section = |&x: &f32| {
        let (floor, roof) = outline.span_at_x(x);
        Section { x, floor, roof }
    };
    let corners = sorted(outline.corners().iter().map(|corner| corner.x));
    let corners: SmallVec<[Section; 24]> = corners.iter().map(section).collect();
    let gloom = f32::from(caves.hold(outline.bounds().centre().with_y(surface.level())));
    let roofed = SurfacePoint { surface_y: region.whole().max.y, gloom, ..SurfacePoint::default() };

    let (left, right) = surface.ends();
    let (mut strip, mut passed) = (Strip::new(Paint::Pool), 0);
    let mut previous: Option<SurfacePoint> = None;
    for index in surface.columns_around(view.min.x, view.max.x) {
        let (x, column) = (surface.x(index), &surface.columns()[index]);
        let point = if column.limit > 0.0 {
            let surface_y = surface.level() + surface.height(index, pen.time_s);
            let rise = previous
                .filter(|point| point.is_open)
                .map_or(0.0, |point| surface_y - point.surface_y);
            let froth =
                column.froth.max(column.churn).max(whitecaps(region.settings(), x, pen.time_s));
            SurfacePoint {
                x,
                surface_y,
                is_open: true,
                froth,
                slope: rise / surface.spacing(),
                gloom,
            }
        } else {
            SurfacePoint { x, ..roofed }
        };
        while corners[passed].x < x {
            let corner = corners[passed];
            if corner.x < left {
                extend(&mut strip, pen, roofed, corner);
            } else if let Some(previous) = previous.filter(|previous| previous.x < corner.x) {
                extend(&mut strip, pen, previous.toward(point, corner.x), corner);
            }
            passed += 1;
        }
        extend(
            &mut strip,
            pen,
            point,
            corners[passed.saturating_sub(1)].toward(corners[passed], x),
        );
        previous = Some(point);
    }
    for &corner in corners.iter().filter(|corner| corner.x > right) {
        extend(&mut strip, pen, roofed, corner);
    }
}

/// The froth of fast water, in patches that the current carries along.
#[inline]
fn whitecaps(water: &WaterSettings, x: f32, time_s: f32) -> f32 {
    let rush = water.rush();
    if rush == 0.0 {
        return 0.0;
    }
    let drifted = x - water.flow.x * time_s;
    rush * (0.58 + 0.28 * wave(drifted / 151.0) + 0.12 * wave(drifted / 59.0 + 0.7 * time_s))
}

#[inline]
fn extend(
    strip: &mut Strip<2>,
    pen: &mut Pen,
    point: SurfacePoint,
    Section { x, floor, roof }: Section,
) {
    // An open top has room for the soft edge of the water.
    let top = if point.is_open { point.surface_y + 2.0 * pen.camera.pixel } else { roof };
    let end = |y: f32| {
        (Vec2::new(x, y), Rgba::ONE, [point.surface_y - y, point.froth, point.slope, point.gloom])
    };
    strip.extend(pen, [end(top.max(floor)), end(floor)]);
}

impl Section {
    fn toward(self, next: Self, x: f32) -> Self {
        let share = if x < next.x { (x - self.x) / (next.x - self.x) } else { 1.0 };
        let mix = |a: f32, b: f32| a + (b - a) * share;
        Self { x, floor: mix(self.floor, next.floor), roof: mix(self.roof, next.roof) }
    }
}

impl SurfacePoint {
    fn toward(self, next: Self, x: f32) -> Self {
        let rise = (next.surface_y - self.surface_y) * (x - self.x) / (next.x - self.x);
        Self { x, surface_y: self.surface_y + rise, is_open: self.is_open && next.is_open, ..self }
    }
}
