//! The projection from the land to the picture, and back.

use glam::{Vec2, Vec3};

/// The picture's longer side over the focal length: a field of view of 58°.
pub const FIELD: f32 = 1.1;
/// Nothing nearer than this is drawn.
const NEAREST_M: f32 = 0.5;

/// Where a camera looks, and from where.
#[derive(Clone, Copy, Debug)]
pub struct Shot {
    pub target: Vec3,
    pub distance_m: f32,
    pub bearing_deg: f32,
    pub pitch_deg: f32,
}

impl Shot {
    pub fn eye(self) -> Vec3 {
        self.target - direction(self.bearing_deg, -self.pitch_deg) * self.distance_m
    }
}

/// The unit vector at a bearing, and a height above the horizon.
pub fn direction(bearing_deg: f32, height_deg: f32) -> Vec3 {
    let (east, north) = libm::sincosf(bearing_deg.to_radians());
    let (up, level) = libm::sincosf(height_deg.to_radians());
    Vec3::new(east * level, -north * level, up)
}

/// A pinhole camera. A point's depth is its distance along the camera's axis.
pub struct Camera {
    pub shot: Shot,
    pub eye: Vec3,
    pub right: Vec3,
    /// The way that the camera looks, over the ground.
    pub ahead: Vec2,
    pub width: u32,
    pub height: u32,
    /// The size of a pixel at a depth of one metre.
    pub pixel_m: f32,
    forward: Vec3,
    up: Vec3,
    middle_px: Vec2,
}

impl Camera {
    pub fn new(shot: Shot, width: u32, height: u32) -> Self {
        Self {
            shot,
            eye: shot.eye(),
            right: direction(shot.bearing_deg + 90.0, 0.0),
            ahead: direction(shot.bearing_deg, 0.0).truncate(),
            width,
            height,
            pixel_m: FIELD / width.max(height) as f32,
            forward: direction(shot.bearing_deg, -shot.pitch_deg),
            up: direction(shot.bearing_deg, 90.0 - shot.pitch_deg),
            middle_px: Vec2::new(width as f32, height as f32) / 2.0,
        }
    }

    /// The way through a point of the picture, as far as a depth of one metre.
    #[inline]
    pub fn ray(&self, px: Vec2) -> Vec3 {
        let off = (px - self.middle_px) * self.pixel_m;
        self.forward + self.right * off.x - self.up * off.y
    }

    #[inline]
    pub fn depth_m(&self, point: Vec3) -> f32 {
        (point - self.eye).dot(self.forward)
    }

    /// A point's place in the picture and its depth, unless it is behind the camera.
    #[inline]
    pub fn project(&self, point: Vec3) -> Option<(Vec2, f32)> {
        let (way, depth_m) = (point - self.eye, self.depth_m(point));
        let off = Vec2::new(way.dot(self.right), -way.dot(self.up));
        (depth_m > NEAREST_M).then(|| (self.middle_px + off / (depth_m * self.pixel_m), depth_m))
    }

    /// Whether a point of the plane is in the picture, or within `margin_px` of it.
    #[inline]
    pub fn shows(&self, px: Vec2, margin_px: f32) -> bool {
        (px - self.middle_px).abs().cmplt(self.middle_px + margin_px).all()
    }
}
