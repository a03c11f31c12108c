//! What a scene text means: checked settings, with every default filled in.

mod biome;
mod components;
mod fields;
mod look;

use super::{Bounds, BoxIndex, Polygon, Vec2, Vec3};
pub use biome::Biome;
pub(crate) use biome::{Palette, Skyline, Woods};
pub(crate) use components::is_modelled;
pub use look::{Look, Style};

/// The most water regions in a scene, and the most dynamic bodies.
const MAX_MOVING: usize = 1024;
/// The most entities that are simulated or drawn.
const MAX_PARTS: usize = 8192;
/// Regions that are no further apart than this are one water.
const JOINED_GAP: f32 = 1.0;
/// In units a second. Water starts to break up at the first speed, and is white at the second.
const SMOOTH_SPEED: f32 = 60.0;
const WHITE_WATER_SPEED: f32 = 260.0;

/// Everything that a simulation starts from.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Scene {
    /// The settings of the whole.
    pub stage: Stage,
    /// The box that pictures show, if the scene names one.
    pub camera: Option<Bounds>,
    /// Its `water_2d` regions.
    pub waters: Vec<WaterSettings>,
    /// Its `body_2d` bodies.
    pub bodies: Vec<BodySettings>,
    /// What is drawn but not simulated.
    pub props: Vec<Prop>,
    /// Its enabled `light_2d` lamps.
    pub lamps: Vec<Lamp>,
    /// The markers that end a run when the player touches one.
    pub goals: Vec<Bounds>,
    /// The way that the bot takes to the first goal.
    pub route: Vec<Waypoint>,
    /// The names of the components that mean nothing here, such as another program's sprites.
    pub ignored_components: Vec<String>,
    /// A hash of its text, which comments and layout do not change.
    pub fingerprint: u64,
    /// For exports: the name of each lamp's entity, and the position of each entity of the text.
    pub(crate) lamp_names: Vec<String>,
    pub(crate) entity_positions: Vec<Vec2>,
}

impl Scene {
    /// The box around all that shows, as it starts.
    pub fn bounds(&self) -> Bounds {
        let waters = self.waters.iter().map(|water| water.outline.bounds());
        let shown = self.bodies.iter().filter(|body| body.look.style != Style::Hidden);
        let bodies = shown.map(|body| body.outline().bounds());
        let props = self.props.iter().map(|prop| prop.outline.bounds());
        let all = waters.chain(bodies).chain(props).chain(self.goals.iter().copied());
        all.reduce(Bounds::union).unwrap_or(Bounds::centred(Vec2::ZERO, Vec2::splat(600.0)))
    }

    /// The places in [`Scene::waters`] of a region and of all that are joined to it, waterfalls
    /// included: the whole of its river or lake.
    pub fn joined_waters(&self, start: usize) -> Vec<usize> {
        let index = BoxIndex::new(self.waters.iter().map(|water| water.outline.bounds()));
        let (mut is_joined, mut pending) = (vec![false; self.waters.len()], vec![start]);
        is_joined[start] = true;
        while let Some(outline) = pending.pop().map(|water| &self.waters[water].outline) {
            for other in index.meeting(outline.bounds().grown(JOINED_GAP)) {
                if !is_joined[other] && outline.touches(&self.waters[other].outline, JOINED_GAP) {
                    is_joined[other] = true;
                    pending.push(other);
                }
            }
        }
        (0..self.waters.len()).filter(|&water| is_joined[water]).collect()
    }

    /// The place in [`Scene::bodies`] of the body that the controls move.
    pub fn player(&self) -> Option<usize> {
        self.bodies.iter().position(|body| body.player.is_some())
    }
}

/// Where a scene is seen from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum View {
    /// From the side: things fall and float.
    #[default]
    Side,
    /// From above: there is no gravity, buoyancy or surface.
    #[cfg_attr(feature = "cli", value(alias = "above"))]
    Top,
}

impl View {
    /// Each view, with its word in a scene text.
    pub(crate) const WORDS: [(&str, Self); 2] = [("side", Self::Side), ("top", Self::Top)];
}

/// The word of a choice, from the table of all its words.
pub(crate) fn word_for<T: PartialEq>(choice: T, words: &[(&'static str, T)]) -> &'static str {
    words.iter().find(|(_, known)| *known == choice).map_or("", |(word, _)| word)
}

/// The `scene_2d` component.
#[derive(Clone, Debug, PartialEq)]
pub struct Stage {
    /// Where the scene is seen from.
    pub view: View,
    /// The kind of country, which sets the look of the land and the sky.
    pub biome: Biome,
    /// In units a second squared. It is 0 from above.
    pub gravity: f32,
    /// The colour at the top of the sky.
    pub sky: Vec3,
    /// The colour at the bottom of the sky.
    pub horizon: Vec3,
}

impl Default for Stage {
    fn default() -> Self {
        let Palette { sky, horizon, .. } = Biome::default().palette();
        Self { view: View::Side, biome: Biome::default(), gravity: 980.0, sky, horizon }
    }
}

/// The `water_2d` component.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WaterSettings {
    /// Its entity's name.
    pub name: String,
    /// The region at rest, in the scene's coordinates.
    pub outline: Polygon,
    /// The springs along the surface.
    pub columns: usize,
    /// The pull of a column back to rest, a second squared.
    pub tension: f32,
    /// The rate at which a column loses speed.
    pub damping: f32,
    /// The pull of a column toward each neighbour, a second squared.
    pub spread: f32,
    /// The height of the ambient waves.
    pub idle: f32,
    /// For buoyancy.
    pub density: f32,
    /// The rate at which a body's velocity approaches `flow`.
    pub drag: f32,
    /// The current, in units a second.
    pub flow: Vec2,
    /// Whether only the flow acts in it.
    pub waterfall: bool,
    /// The colour at the top.
    pub color: Vec3,
    /// The colour at the bottom.
    pub depth_color: Vec3,
    /// How much it hides of what is behind it, from 0 to 1.
    pub opacity: f32,
    /// How far it shifts what is behind it.
    pub distortion: f32,
    /// The thickness of the foam line.
    pub foam: f32,
    /// Higher layers are drawn later.
    pub layer: i32,
}

impl WaterSettings {
    /// The fields that have no effect on a region without a surface.
    pub(crate) const OF_SURFACE: [&str; 5] = ["columns", "tension", "damping", "spread", "idle"];

    /// How fast it is, from 0 for smooth water to 1 for white water.
    pub(crate) fn rush(&self) -> f32 {
        rush(self.flow.length())
    }
}

/// How fast water of this speed is, from 0 for smooth water to 1 for white water.
pub(crate) fn rush(speed: f32) -> f32 {
    crate::grid::smoothstep(SMOOTH_SPEED, WHITE_WATER_SPEED, speed)
}

/// The `body_2d` component.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodySettings {
    /// Its entity's name.
    pub name: String,
    /// Where it starts.
    pub position: Vec2,
    /// Its starting rotation, as a unit vector.
    pub heading: Vec2,
    /// Its starting velocity.
    pub velocity: Vec2,
    /// Its outline around its position, scaled but not turned.
    pub shape: Polygon,
    /// Whether it moves.
    pub dynamic: bool,
    /// Whether it collides.
    pub solid: bool,
    /// Whether a player can climb onto it: by leaping from the side, and by walking from above.
    pub climbable: bool,
    /// Whether it may tilt and tumble.
    pub rotates: bool,
    /// For splashes and collisions.
    pub mass: f32,
    /// For buoyancy.
    pub density: f32,
    /// In units a second, or 0 if it cannot swim.
    pub swim_speed: f32,
    /// The air that it holds, or 0 if it needs none.
    pub breath_s: f32,
    /// The names of the animations that it has.
    pub animations: Vec<String>,
    /// How it moves on land, if the controls move it.
    pub player: Option<Player>,
    /// How it is drawn.
    pub look: Look,
}

impl BodySettings {
    /// Its outline as it starts, in the scene's coordinates.
    pub fn outline(&self) -> Polygon {
        self.shape.placed(self.position, self.heading)
    }
}

/// The `player_2d` component.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Player {
    /// The walking speed.
    pub speed: f32,
    /// The upward speed at the start of a jump.
    pub jump: f32,
    /// Multiplies gravity while it rises through the air with up held.
    pub jump_gravity: f32,
    /// Multiplies gravity at other times in the air.
    pub fall_gravity: f32,
}

impl Default for Player {
    fn default() -> Self {
        Self { speed: 200.0, jump: 440.0, jump_gravity: 1.0, fall_gravity: 1.4 }
    }
}

/// A `look_2d` on an entity without a body.
#[derive(Clone, Debug, PartialEq)]
pub struct Prop {
    /// Its entity's name.
    pub name: String,
    /// Where it is, in the scene's coordinates.
    pub outline: Polygon,
    /// How it is drawn.
    pub look: Look,
}

/// The `light_2d` component.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lamp {
    /// Where it is.
    pub position: Vec2,
    /// Its colour.
    pub color: Vec3,
    /// Its brightness: 1 is usual.
    pub intensity: f32,
    /// How far its light reaches.
    pub radius: f32,
}

/// A point of the `route_2d` component.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Waypoint {
    /// Where the bot goes.
    pub position: Vec2,
    /// How long it stays.
    pub wait_s: f32,
}
