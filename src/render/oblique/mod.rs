//! A lit perspective of a world's land and water, drawn on the CPU.
//!
//! Rays find the ground, and plants are drawn over it as clouds of leaves. Each pixel is then
//! shaded, and last the water takes its reflections from the finished picture.
//!
//! Positions are in metres from the world's north-west corner: x east, y south and z up, with z
//! exaggerated. Colours are linear in light until the picture is developed.

mod camera;
mod cover;
mod film;
mod framing;
mod grain;
mod ground;
mod land;
mod options;
mod plants;
mod reflections;
mod sky;
mod streams;
mod strip;
mod subject;
mod sunlight;
mod water;

use glam::Vec3;

use super::{Picture, colour::Rgb};
use crate::{
    grid::{Raster, parallel},
    world::{World, waterways::foam},
};
use camera::Camera;
use cover::LandCover;
use film::Film;
use grain::Grain;
use land::Land;
pub use options::{ObliqueError, Options, Sun, Target};
use plants::{PlantShadows, Plants};
use sky::Sky;
use streams::Streams;
use subject::Subject;
use sunlight::Sunlight;

/// A world with a camera on it, ready to draw.
pub struct Oblique<'w> {
    stage: Stage<'w>,
    plants: Plants,
    plant_shadows: PlantShadows,
    settings: Options,
}

/// The ground, the water and the light on them.
struct Stage<'w> {
    world: &'w World,
    land: Land,
    camera: Camera,
    cover: LandCover,
    streams: Streams,
    foam: Option<Raster<f32>>,
    sunlight: Sunlight,
    sky: Sky,
    grain: Grain,
}

impl<'w> Oblique<'w> {
    /// Places the camera and the sun, and plants the woods.
    pub fn new(world: &'w World, options: &Options) -> Result<Self, ObliqueError> {
        let (width, height) = options.checked_dimensions(world)?;
        let subject = Subject::new(world, options, width as f32 / height as f32)?;
        let exaggeration = options.exaggeration.unwrap_or_else(|| subject.exaggeration(world));
        let land = Land::new(world, subject.span_m / width as f32, exaggeration);
        let shot = framing::best_shot(&subject, &land, options);
        let camera = Camera::new(shot, width, height);
        let sun = options.sun.unwrap_or(Sun::beside(shot.bearing_deg));
        let stage = Stage {
            world,
            cover: LandCover::new(world, options.is_bare),
            streams: Streams::new(world, &land, &camera),
            foam: foam::of(world),
            sunlight: Sunlight::new(&land, sun),
            sky: Sky::new(&land, &camera, sun),
            grain: Grain::new(),
            land,
            camera,
        };
        let plants = if options.is_bare { Plants::default() } else { Plants::new(&stage) };
        let settings = Options {
            target: Some(Target::Cell(land::cells(world, shot.target.truncate()))),
            distance_m: Some(shot.distance_m),
            bearing_deg: Some(shot.bearing_deg),
            pitch_deg: Some(shot.pitch_deg),
            exaggeration: Some(exaggeration),
            sun: Some(sun),
            crop: None,
            ..options.clone()
        };
        Ok(Self { plant_shadows: PlantShadows::new(&plants, &stage), plants, stage, settings })
    }

    /// The options with all that was left open filled in, from which to adjust the view.
    pub fn settings(&self) -> &Options {
        &self.settings
    }

    /// Draws the picture.
    pub fn picture(&self) -> Picture {
        let camera = &self.stage.camera;
        let mut film = Film::new(camera.width, camera.height);
        let plants = self.plants.by_strip(camera, strip::COLUMNS);
        let strips = film.strips_mut(strip::COLUMNS).zip(plants).enumerate();
        let mirrors = parallel::map_owned(strips, |(index, (pixels, plants))| {
            strip::draw(self, index, &plants, pixels)
        });
        reflections::add(&self.stage, &mut film, &mirrors);
        film.develop()
    }

    /// The share of the sun that reaches a point.
    fn sunshine(&self, at: Vec3) -> f32 {
        match self.stage.sunlight.past_hills(&self.stage.land, at) {
            0.0 => 0.0,
            share => share * self.plant_shadows.sunshine(at),
        }
    }
}

/// The light of the colour written as `0xRRGGBB`, for a gamma of 2.
const fn linear(code: u32) -> Rgb {
    let Rgb([red, green, blue]) = Rgb::hex(code);
    Rgb([red * red, green * green, blue * blue])
}
