//! The sky, clouds and far hills behind a side view. They also give the water something to refract.

use super::{
    caves,
    drawing::Paint,
    pen::{NO_DATA, Pen, Strip, opaque, pick},
};
use crate::{
    grid::smoothstep,
    physics::{
        Bounds, Polygon, Vec2, Vec3,
        scene::{Palette, Skyline, Stage, Style, Woods},
        wave,
    },
    seed::Seed,
};

const RIDGES: usize = 4;
/// The straight pieces of a ridge across the picture.
const RIDGE_STEPS: usize = 128;
/// The distance between the trees on the nearest ridge, in heights of the picture.
const TREE_SPACING: f32 = 0.022;
/// A very wide picture has no more trees on a ridge than this.
const MAX_TREES: usize = 512;

/// `extent` is the whole scene. The backdrop slides a little as the camera moves across it.
pub fn sky(pen: &mut Pen, stage: &Stage, extent: Bounds) {
    let (view, palette) = (pen.camera.view(), stage.biome.palette());
    if palette.skyline == Skyline::None {
        return caves::draw(pen, &Polygon::from(view), Style::Cave.usual_color(stage.biome));
    }
    let upper = Bounds { min: view.min + Vec2::Y * 0.6 * view.size().y, ..view };
    pen.gradient(view, Paint::Flat, [opaque(stage.horizon); 2]);
    pen.gradient(upper, Paint::Flat, [opaque(stage.sky), opaque(stage.horizon)]);
    let pan = (view.centre() - extent.centre()) / view.size().y;
    clouds(pen, stage, pan.x);
    // Hills take their brightness from the sky, and distance turns them to haze.
    let (hills, haze) =
        (palette.hills * stage.sky.max_element(), stage.horizon.lerp(stage.sky, 0.55));
    for index in 0..RIDGES {
        let nearness = (index + 1) as f32 / RIDGES as f32;
        let color = match palette.skyline {
            // Dry air is clear.
            Skyline::Mesas => stage.horizon.lerp(haze, 0.4).lerp(hills, 0.15 + 0.75 * nearness),
            _ => haze.lerp(hills, 0.8 * nearness * nearness),
        } * 0.94;
        let foot = match palette.skyline {
            _ if index + 1 < RIDGES => color.lerp(stage.horizon, 0.45),
            Skyline::Hills => stage.sky * 0.3 + 0.04,
            _ => color * 0.6,
        };
        let ridge = Ridge { view, pan, nearness, palette };
        ridge.draw_woods(pen, color);
        ridge.draw(pen, [color, foot], stage.horizon.lerp(Vec3::ONE, 0.7));
    }
}

/// A range of hills. Sizes here are in heights of the picture.
struct Ridge {
    view: Bounds,
    pan: Vec2,
    nearness: f32,
    palette: Palette,
}

impl Ridge {
    /// The place along the ridge that is at the picture's left edge.
    fn start(&self) -> f32 {
        self.pan.x * 0.3 * self.nearness + 17.3 * self.nearness
    }

    /// Its mean height in the picture.
    fn base(&self) -> f32 {
        let fall = if self.palette.skyline == Skyline::Plain {
            0.1 + 0.16 * self.nearness
        } else {
            0.3 * self.nearness
        };
        0.76 - fall - (0.04 * self.nearness * self.pan.y).clamp(-0.1, 0.1)
    }

    /// Its height over the base at a place along it.
    #[inline]
    fn rise(&self, x: f32) -> f32 {
        let peak = |period: f32| 1.0 - 2.0 * wave(x / period + 0.1 * wave(x * 1.7)).abs();
        let rugged = 0.055 * wave(x / 1.13) + 0.032 * peak(0.97) + 0.011 * peak(0.37);
        let rolling = 0.04 * wave(x / 0.89) + 0.018 * wave(x / 0.41) + 0.004 * wave(x / 0.13);
        match self.palette.skyline {
            Skyline::Peaks => (1.75 - self.nearness) * (rugged + 0.012 * peak(0.23)) + 0.02,
            Skyline::Mesas => {
                let cliffs = smoothstep(0.008, 0.018, rolling) + smoothstep(-0.04, 0.01, rolling);
                0.045 * cliffs - 0.03 + 0.1 * rugged
            }
            Skyline::Plain => 0.22 * rolling,
            _ => rugged + (rolling - rugged) * self.nearness,
        }
    }

    /// The point of the scene at a place along the ridge and a height over its base.
    #[inline]
    fn point(&self, x: f32, rise: f32) -> Vec2 {
        self.view.min + self.view.size().y * Vec2::new(x - self.start(), self.base() + rise)
    }

    fn draw(&self, pen: &mut Pen, [crest, foot]: [Vec3; 2], snow: Vec3) {
        let soft_edge = Vec2::Y * pen.camera.pixel * 1.2;
        // The steps stay at the same places along the ridge, so that it keeps its shape as it slides.
        let step = self.view.size().x / self.view.size().y / RIDGE_STEPS as f32;
        let first = (self.start() / step).floor();
        let crests: [_; RIDGE_STEPS + 2] = std::array::from_fn(|index| {
            let x = (first + index as i32 as f32) * step;
            (x, self.rise(x))
        });
        // The next ridge hides all below this.
        let hidden_y = if self.nearness < 1.0 { self.point(0.0, -0.22).y } else { self.view.min.y };
        let mut strip = Strip::new(Paint::Flat);
        for (x, rise) in crests {
            let top = self.point(x, rise);
            let line = [
                (top + soft_edge, crest.extend(0.0), NO_DATA),
                (top, opaque(crest), NO_DATA),
                (top.with_y(hidden_y), opaque(foot), NO_DATA),
            ];
            strip.extend(pen, line);
        }
        if self.palette.skyline != Skyline::Peaks || self.nearness > 0.5 {
            return;
        }
        let mut strip = Strip::new(Paint::Flat);
        for (x, rise) in crests {
            let snow_line = 0.06 * self.nearness + 0.012 * wave(x / 0.071) + 0.012 * wave(x / 0.19);
            let depth = 0.75 * (rise - snow_line).max(0.0);
            let (top, edge) = (self.point(x, rise), self.point(x, rise - depth));
            let opacity = 0.88 * smoothstep(0.0, 0.004, depth);
            let line =
                [(top + soft_edge, 0.0), (top, opacity), (edge, opacity), (edge - soft_edge, 0.0)];
            strip.extend(pen, line.map(|(at, opacity)| (at, snow.extend(opacity), NO_DATA)));
        }
    }

    /// Trees along the crest of the nearer ridges.
    fn draw_woods(&self, pen: &mut Pen, color: Vec3) {
        if self.palette.woods == Woods::None || self.nearness <= 0.5 {
            return;
        }
        let spacing = TREE_SPACING * self.nearness * self.nearness;
        let count = (self.view.size().x / self.view.size().y / spacing) as usize + 4;
        for tree in ((self.start() / spacing) as i64 - 2..).take(count.min(MAX_TREES)) {
            let seed = Seed(tree as u64);
            let x = (tree as f32 + seed.nth(0).unit()) * spacing;
            let (root, size) = (
                self.point(x, self.rise(x)),
                spacing * self.view.size().y * pick(seed, 1, 0.6, 1.2),
            );
            if self.palette.woods == Woods::Conifer {
                let corners = [(-0.8, -0.9), (0.8, -0.9), (0.0, 2.2)];
                pen.fill(&corners.map(|corner| root + size * Vec2::from(corner)), opaque(color));
            } else {
                pen.disc(root, 0.85 * size, opaque(color));
            }
        }
    }
}

fn clouds(pen: &mut Pen, stage: &Stage, pan: f32) {
    let view = pen.camera.view();
    let (unit, white) = (view.size().y, stage.horizon.lerp(Vec3::ONE, 0.7));
    let clouds = stage.biome.palette().clouds;
    for cloud in 0..clouds {
        let seed = Seed(3).nth(cloud);
        let start = (cloud as f32 + pick(seed, 0, 0.0, 0.7)) / clouds as f32;
        let drift = (start + pen.time_s * pick(seed, 1, 0.001, 0.003) - pan * 0.02).rem_euclid(1.0);
        let x = drift * (view.size().x + 0.6 * unit) - 0.3 * unit;
        let centre = view.min + Vec2::new(x, unit * pick(seed, 2, 0.8, 0.95));
        let size = unit * pick(seed, 3, 0.035, 0.06);
        for puff in 0..7 {
            let along = (puff as f32 - 3.0) / 3.0;
            let height = size * (1.0 - 0.6 * along.abs()) * pick(seed, 10 + puff, 0.5, 0.9);
            let at = centre + Vec2::new(along * 2.0 * size, 0.6 * height);
            pen.oval(at, Vec2::X, Vec2::new(1.5 * size, height), white.extend(0.4), 0.6);
        }
    }
}
