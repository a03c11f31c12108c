//! The entities that both views are built of. Numbers are rounded, as people will edit them.

use rustc_hash::FxHashMap;

use crate::{
    hydro::DropKind,
    physics::{
        Bounds, Vec2, Vec3,
        scene::Stage,
        text::{Component, Entity},
    },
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

/// The entities of a scene so far.
#[derive(Default)]
pub struct SceneBuilder {
    pub entities: Vec<Entity>,
    counts: FxHashMap<&'static str, usize>,
}

/// To a tenth of a unit, and never -0.
pub fn rounded(vector: Vec2) -> Vec2 {
    (vector * 10.0).round() / 10.0 + 0.0
}

/// A component with the `shape` of these points of the scene.
pub fn shaped(kind: &str, points: &[Vec2]) -> Component {
    let mut points: Vec<_> = points.iter().map(|point| point.round() + 0.0).collect();
    points.dedup();
    Component::new(kind).with("shape", &points[..])
}

/// The speed of a sheet of water halfway down a drop.
pub fn falling_speed(height: f32) -> f32 {
    (Stage::default().gravity * height).sqrt().min(MAX_FALLING_SPEED)
}

pub fn look(style: &str, layer: f32) -> Component {
    Component::new("look_2d").with("style", style).with("layer", layer)
}

impl SceneBuilder {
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

    /// The falling water of a drop.
    pub fn sheet(&mut self, kind: DropKind, corners: &[Vec2], flow: Vec2, color: Vec3) {
        let sheet = shaped("water_2d", corners).with("waterfall", true).with("flow", rounded(flow));
        let name = if kind == DropKind::Waterfall { "Waterfall" } else { "Rapids" };
        self.add(name, None, [sheet.with("color", color)]);
    }

    pub fn tree(&mut self, bounds: Bounds, layer: f32) {
        let tree = look("tree", layer).with("size", bounds.size().round());
        self.add("Tree", Some(bounds.centre()), [tree]);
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
