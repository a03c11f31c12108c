//! Which part of a scene a picture shows.

use crate::physics::{
    Bounds, Vec2,
    scene::{Scene, View},
};

/// The height of the view that follows a body, in scene units.
const FOLLOW_HEIGHT: f32 = 560.0;
/// The share of the way to its target that the camera moves in a frame: 99 % in a second.
const EASING: f32 = 0.08;
/// The most that it lags, as a share of the picture, so that a falling body stays in view.
const MAX_LAG: f32 = 0.3;
/// The sky over a side view, as a share of the scene's height plus units, leaves room for spray.
const SKY_SHARE: f32 = 0.15;
const LEAST_SKY: f32 = 40.0;
/// In scene units, so that an empty scene still has a scale.
const LEAST_PIXEL: f32 = 1e-3;

/// A picture's size, and the part of the scene in it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// The point in the middle of the picture.
    pub centre: Vec2,
    /// The side of a pixel, in scene units.
    pub pixel: f32,
    /// The picture's width and height.
    pub size_px: [u32; 2],
}

impl Camera {
    /// The scene's own `camera_2d` box, or else all of the scene.
    pub(crate) fn shown(scene: &Scene) -> Bounds {
        scene.camera.unwrap_or_else(|| {
            let (all, has_sky) = (scene.bounds(), scene.stage.view == View::Side);
            let sky = if has_sky { SKY_SHARE * all.size().y + LEAST_SKY } else { 0.0 };
            Bounds { max: all.max + Vec2::Y * sky, ..all }
        })
    }

    /// The camera that shows the scene's own `camera_2d` box, or else all of the scene.
    pub fn framing(scene: &Scene, size_px: [u32; 2]) -> Self {
        let shown = Self::shown(scene);
        let mut camera = Self { centre: shown.centre(), pixel: 1.0, size_px };
        camera.pixel = (shown.size() / camera.size()).max_element().max(LEAST_PIXEL);
        camera.keep_in(scene, shown);
        camera
    }

    /// A camera close enough to play by, on `target`.
    pub fn close_on(scene: &Scene, size_px: [u32; 2], target: Vec2) -> Self {
        let mut camera = Self::framing(scene, size_px);
        camera.pixel = camera.pixel.min(FOLLOW_HEIGHT / size_px[1] as f32);
        camera.centre = target;
        camera.follow(scene, target);
        camera
    }

    /// Eases toward `target` for one frame, without leaving the scene.
    pub fn follow(&mut self, scene: &Scene, target: Vec2) {
        let max_lag = MAX_LAG * self.pixel * self.size();
        self.centre = self.centre.lerp(target, EASING).clamp(target - max_lag, target + max_lag);
        let all = scene.camera.unwrap_or_else(|| scene.bounds());
        let headroom = Vec2::Y * (target.y + FOLLOW_HEIGHT / 4.0 - all.max.y).max(0.0);
        self.keep_in(scene, Bounds { max: all.max + headroom, ..all });
    }

    /// Where `bounds` is the smaller, it is centred, but stands on the bottom in a side view.
    fn keep_in(&mut self, scene: &Scene, bounds: Bounds) {
        let half = self.pixel * self.size() / 2.0;
        let slack = (bounds.size() / 2.0 - half).max(Vec2::ZERO);
        self.centre = self.centre.clamp(bounds.centre() - slack, bounds.centre() + slack);
        if scene.stage.view == View::Side {
            self.centre.y = self.centre.y.max(bounds.min.y + half.y);
        }
    }

    /// The part of the scene that it shows.
    pub fn view(&self) -> Bounds {
        Bounds::centred(self.centre, self.pixel * self.size())
    }

    /// A point of the scene, in pixels from the picture's top left corner.
    #[inline]
    pub fn to_pixels(&self, point: Vec2) -> Vec2 {
        (point - self.centre) * Vec2::new(1.0, -1.0) * self.pixel.recip() + self.size() / 2.0
    }

    /// The point of the scene at a position in the picture.
    pub fn to_scene(&self, pixels: Vec2) -> Vec2 {
        self.centre + (pixels - self.size() / 2.0) * Vec2::new(1.0, -1.0) * self.pixel
    }

    pub(super) fn size(&self) -> Vec2 {
        self.size_px.map(|side| side as f32).into()
    }
}
