//! One region of water.

use super::{Droplet, Surface, droplets::Droplets};
use crate::{
    physics::{
        Bounds, Vec2,
        scene::{View, WaterSettings},
    },
    seed::Seed,
};

/// One `water_2d`: a pool or a waterfall.
#[derive(Clone, Debug)]
pub struct Region {
    pub(super) settings: WaterSettings,
    pub(super) bounds: Bounds,
    pub(super) whole: Bounds,
    pub(super) surface: Option<Surface>,
    pub(super) landing_y: Option<f32>,
    pub(super) droplets: Droplets,
    /// Whether it overlaps another pool. Water in both counts as the earlier one's.
    pub(super) overlaps: bool,
}

impl Region {
    pub(super) fn new(settings: &WaterSettings, view: View) -> Self {
        let has_surface = view == View::Side && !settings.waterfall;
        Self {
            bounds: settings.outline.bounds(),
            whole: settings.outline.bounds(),
            surface: has_surface.then(|| Surface::new(settings)).flatten(),
            landing_y: None,
            droplets: Droplets::new(Seed(0).derive(&settings.name)),
            overlaps: false,
            settings: settings.clone(),
        }
    }

    /// Its settings.
    pub fn settings(&self) -> &WaterSettings {
        &self.settings
    }

    /// Its springs, unless it is a waterfall or is seen from above.
    pub fn surface(&self) -> Option<&Surface> {
        self.surface.as_ref()
    }

    /// Its live droplets.
    pub fn droplets(&self) -> &[Droplet] {
        self.droplets.live()
    }

    /// The box around it and all the pools that are joined to it.
    pub(crate) fn whole(&self) -> Bounds {
        self.whole
    }

    /// For a waterfall, the height at which it lands.
    pub(crate) fn landing_y(&self) -> Option<f32> {
        self.landing_y
    }

    /// The box around it at its highest swell.
    pub(crate) fn reach(&self) -> Bounds {
        let swell = if self.surface.is_some() { self.bounds.size().y / 2.0 } else { 0.0 };
        Bounds { max: self.bounds.max + Vec2::Y * swell, ..self.bounds }
    }

    pub(super) fn is_fall(&self) -> bool {
        self.settings.waterfall
    }

    /// The edges that bound it, apart from a surface.
    pub(super) fn walls(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        let level = self.surface.as_ref().map(Surface::level);
        self.settings.outline.edges().filter(move |(a, b)| a.y != b.y || Some(a.y) != level)
    }

    /// The y of the surface over the middle of a box, if the box is at the surface.
    pub(super) fn waterline(&self, bounds: Bounds, slack: f32) -> Option<f32> {
        let surface = self.surface.as_ref()?;
        let ((left, right), x) = (surface.ends(), bounds.centre().x);
        let is_open = surface.columns()[surface.column_at(x)].limit > 0.0;
        let line = Bounds::around([left, right].map(|end| Vec2::new(end, surface.y_at(x))));
        (is_open && line.meets(bounds.grown(slack))).then_some(line.min.y)
    }
}
