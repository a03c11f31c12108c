//! The entities that both views are built of. Numbers are rounded, as people will edit them.

use rustc_hash::FxHashMap;

use super::Setting;
use crate::{
    hydro::DropKind,
    physics::{
        Bounds, Vec2, Vec3,
        scene::{Biome, Stage, Style, View, word_for},
        text::{Component, Entity},
    },
    seed::Seed,
};

/// In scene units a second. The sheets of higher falls move no faster.
const MAX_FALLING_SPEED: f32 = 600.0;
/// A crate has half a swimmer's mass, so that the swimmer can push it.
const CRATE_MASS: f32 = 2.0;
const SWIMMER_MASS: f32 = 4.0;
/// As a share of water's, so a crate floats about a third submerged.
const CRATE_DENSITY: f32 = 0.35;
/// How long the swimmer can stay under water.
const SWIMMER_BREATH_S: f32 = 8.0;
const GLOW_COLOR: Vec3 = Vec3::new(0.4, 0.95, 0.85);
/// In scene units.
const GLOW_RADIUS: f32 = 420.0;

/// The entities of a scene so far.
pub struct SceneBuilder {
    pub entities: Vec<Entity>,
    pub setting: Setting,
    counts: FxHashMap<&'static str, usize>,
}

/// To a tenth of a unit, and never -0.
pub fn rounded(vector: Vec2) -> Vec2 {
    (vector * 10.0).round() / 10.0 + 0.0
}

fn whole(points: &[Vec2]) -> Vec<Vec2> {
    let mut points: Vec<_> = points.iter().map(|point| point.round() + 0.0).collect();
    points.dedup();
    points
}

/// A component with the `shape` of these points of the scene.
pub fn shaped(kind: &str, points: &[Vec2]) -> Component {
    Component::new(kind).with("shape", &whole(points)[..])
}

pub fn climbable(corners: &[Vec2]) -> Component {
    shaped("body_2d", corners).with("kind", "static").with("climbable", true)
}

/// The corners of a rock that reaches about `radius` ahead and behind, and less to the sides.
pub fn boulder(centre: Vec2, radius: Vec2, seed: Seed) -> [Vec2; 8] {
    let half = [(1.0, 0.0), (0.7, 0.6), (0.0, 0.8), (-0.7, 0.6)].map(Vec2::from);
    std::array::from_fn(|index| {
        let corner = if index % 2 == 0 { half[index / 2] } else { -half[index / 2] };
        centre + radius.rotate(corner) * (0.8 + 0.35 * seed.nth(index as u64).unit())
    })
}

/// The speed of a sheet of water halfway down a drop.
pub fn falling_speed(height: f32) -> f32 {
    (Stage::default().gravity * height).sqrt().min(MAX_FALLING_SPEED)
}

pub fn look(style: Style, layer: f32) -> Component {
    Component::new("look_2d").with("style", word_for(style, &Style::WORDS)).with("layer", layer)
}

impl SceneBuilder {
    pub fn new(setting: Setting, view: View) -> Self {
        let stage = Component::new("scene_2d")
            .with("view", word_for(view, &View::WORDS))
            .with("biome", word_for(setting.biome, &Biome::WORDS));
        Self {
            entities: vec![Entity::new("Land").with(stage)],
            setting,
            counts: FxHashMap::default(),
        }
    }

    /// Adds an entity, named `kind` and the next number of that kind.
    pub fn add(
        &mut self,
        kind: &'static str,
        at: Option<Vec2>,
        components: impl IntoIterator<Item = Component>,
    ) {
        let count = self.counts.entry(kind).and_modify(|count| *count += 1).or_insert(1);
        let name = format!("{kind}{count}");
        let entity = at.map_or_else(|| Entity::new(&name), |at| Entity::at(&name, rounded(at)));
        self.entities.push(components.into_iter().fold(entity, Entity::with));
    }

    pub fn solid(&mut self, kind: &'static str, corners: &[Vec2], look: Component) {
        self.add(kind, None, [shaped("body_2d", corners).with("kind", "static"), look]);
    }

    /// A static body that a player can climb onto.
    pub fn climbable(&mut self, kind: &'static str, corners: &[Vec2], look: Component) {
        self.add(kind, None, [climbable(corners), look]);
    }

    pub fn prop(&mut self, kind: &'static str, corners: &[Vec2], look: Component) {
        self.add(kind, None, [look.with("shape", &whole(corners)[..])]);
    }

    /// A `water_2d` in the colours of its place.
    pub fn water(&self, corners: &[Vec2], flow: Vec2, is_underground: bool) -> Component {
        let water = shaped("water_2d", corners).with("flow", rounded(flow));
        match self.setting.water_colors(is_underground) {
            Some([color, depth_color]) => {
                water.with("color", color).with("depth_color", depth_color)
            }
            None => water,
        }
    }

    /// The falling water of a drop. It has `usual_color` where the pools have theirs.
    pub fn sheet(
        &mut self,
        kind: DropKind,
        corners: &[Vec2],
        flow: Vec2,
        usual_color: Vec3,
        is_underground: bool,
    ) {
        let sheet = shaped("water_2d", corners).with("waterfall", true).with("flow", rounded(flow));
        let color = self.setting.water_colors(is_underground).map_or(usual_color, |[top, _]| top);
        let name = if kind == DropKind::Waterfall { "Waterfall" } else { "Rapids" };
        self.add(name, None, [sheet.with("color", color)]);
    }

    /// A plant, or a boulder, that fills a box.
    pub fn plant(&mut self, style: Style, bounds: Bounds, layer: f32) {
        if style == Style::Rock {
            let corners = boulder(Vec2::ZERO, Vec2::X, Seed(bounds.min.x.to_bits().into()));
            let corners = corners.map(|corner| bounds.centre() + corner * bounds.size() * 0.55);
            return self.prop("Rock", &corners, look(style, layer));
        }
        let is_tree = matches!(style, Style::Tree | Style::Conifer | Style::Palm | Style::Acacia);
        let plant = look(style, layer).with("size", bounds.size().round());
        self.add(if is_tree { "Tree" } else { "Plant" }, Some(bounds.centre()), [plant]);
    }

    /// Glow-worms, the only light in a cave.
    pub fn glow(&mut self, at: Vec2) {
        let lamp = Component::new("light_2d").with("color", GLOW_COLOR).with("radius", GLOW_RADIUS);
        self.add("Glow", Some(at), [lamp.with("intensity", 0.8)]);
    }

    pub fn camera(&mut self, shown: Bounds) {
        let camera = Component::new("camera_2d").with("size", shown.size().round());
        self.add("Camera", Some(shown.centre()), [camera]);
    }

    pub fn floating_crate(&mut self, at: Vec2, size: Vec2) {
        let body = Component::new("body_2d").with("size", size.round()).with("mass", CRATE_MASS);
        self.add("Crate", Some(at), [body.with("density", CRATE_DENSITY).with("rotates", true)]);
    }

    /// The swimmer, with the points that the bot passes on its way to the marker.
    pub fn swimmer(&mut self, at: Vec2, size: Vec2, route: &[Vec2], marker: Vec2) {
        let body = Component::new("body_2d")
            .with("size", size)
            .with("mass", SWIMMER_MASS)
            .with("breath", SWIMMER_BREATH_S);
        let mut swimmer =
            Entity::at("Swimmer", rounded(at)).with(body).with(Component::new("player_2d"));
        if !route.is_empty() {
            let points: Vec<_> = route.iter().map(|point| point.round()).collect();
            swimmer = swimmer.with(Component::new("route_2d").with("points", &points[..]));
        }
        let goal = Component::new("goal_2d").with("size", Vec2::new(30.0, 40.0));
        self.entities.extend([swimmer, Entity::at("Marker", rounded(marker)).with(goal)]);
    }
}
