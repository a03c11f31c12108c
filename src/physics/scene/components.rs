//! The components that have a meaning, each with its fields' ranges and defaults.

use std::collections::BTreeSet;

use super::{
    Biome, BodySettings, Lamp, Look, MAX_MOVING, MAX_PARTS, Player, Prop, Scene, Stage, Style,
    View, WaterSettings, Waypoint,
    fields::{Fields, Source},
};
use crate::physics::{
    Bounds, Vec2, Vec3,
    text::{Document, Entity, Problem, Value},
};
use crate::wording::did_you_mean;

const KINDS: [&str; 11] = [
    "body_2d",
    "camera_2d",
    "editor",
    "goal_2d",
    "light_2d",
    "look_2d",
    "player_2d",
    "route_2d",
    "scene_2d",
    "transform",
    "water_2d",
];

/// Whether the simulation or the pictures read components of this kind.
pub fn is_modelled(kind: &str) -> bool {
    KINDS.iter().any(|known| known.eq_ignore_ascii_case(kind))
}

/// The components in which `thalweg cut` records where a pool comes from.
const ANNOTATIONS: [&str; 3] = ["location", "reach", "still_water"];

/// The greatest speed that a text may give, in units a second.
const MAX_SPEED: f32 = 4000.0;
const FROM_ABOVE: &str = "in a scene from above";

impl Scene {
    /// The scene that a text describes, and the warnings about it.
    pub fn read(text: &str) -> Result<(Self, Vec<Problem>), Problem> {
        let (source, document) = (Source::new(text), text.parse::<Document>()?);
        if document.entities.is_empty() {
            return Err(source.error(0, "the scene is empty: it needs at least one `entity`"));
        }
        let mut scene = Scene { stage: read_stage(&source, &document)?, ..Scene::default() };
        let mut foreign = BTreeSet::new();
        for entity in &document.entities {
            foreign.extend(foreign_components(&source, entity));
            warn_of_ignored(&scene, &source, entity);
            add_entity(&mut scene, &source, entity)?;
            check_limits(&scene, entity)
                .map_err(|cause| source.error(entity.span.0.start, cause))?;
        }
        if scene.player().is_none()
            && let Some(swimmer) = scene.bodies.iter_mut().find(|b| b.dynamic && b.swim_speed > 0.0)
        {
            swimmer.player = Some(Player::default());
        }
        scene.ignored_components = foreign.into_iter().collect();
        scene.fingerprint = document.fingerprint();
        Ok((scene, source.into_warnings()))
    }
}

/// Reads the one `scene_2d`, which other components depend on wherever it stands.
fn read_stage(source: &Source, document: &Document) -> Result<Stage, Problem> {
    let mut found = None;
    for entity in &document.entities {
        if let Some(stage) = source.component(entity, "scene_2d", stage)?
            && found.replace(stage).is_some()
        {
            return Err(source.error(entity.span.0.start, "a scene takes one `scene_2d`"));
        }
    }
    Ok(found.unwrap_or_default())
}

/// The names of other programs' components. One that looks like a misspelling gets a warning instead.
fn foreign_components(source: &Source, entity: &Entity) -> Vec<String> {
    let mut foreign = Vec::new();
    for component in &entity.components {
        let name = component.name.to_lowercase();
        if is_modelled(&name) || ANNOTATIONS.contains(&name.as_str()) {
            continue;
        }
        let stem = |kind: &'static str| kind.trim_end_matches("_2d");
        let by_stem = did_you_mean(&name, KINDS.map(stem));
        let by_stem = KINDS.into_iter().find(|&kind| Some(stem(kind)) == by_stem);
        match did_you_mean(&name, KINDS).or(by_stem) {
            Some(meant) => {
                let cause =
                    format!("`{}` is not simulated: did you mean `{meant}`?", component.name);
                source.warn(component.span.0.start, cause);
            }
            None => foreign.push(name),
        }
    }
    foreign
}

/// Warns of what this entity has that the scene so far makes useless, and of a lock that is none.
fn warn_of_ignored(scene: &Scene, source: &Source, entity: &Entity) {
    if let Some(second) = entity.component("camera_2d").filter(|_| scene.camera.is_some()) {
        source.warn(second.span.0.start, "only the first `camera_2d` has an effect");
    }
    for field in entity.component("editor").iter().flat_map(|editor| &editor.fields) {
        let is_flag = matches!(field.value, Value::Flag(_));
        if !is_flag || !field.name.eq_ignore_ascii_case("locked") {
            let cause =
                format!("`{}` has no effect: write `locked true` or `locked false`", field.name);
            source.warn(field.name_span.0.start, cause);
        }
    }
}

fn check_limits(scene: &Scene, last: &Entity) -> Result<(), String> {
    let Scene { waters, bodies, props, lamps, goals, .. } = scene;
    let may_have_too_many =
        bodies.len() > MAX_MOVING && bodies.last().is_some_and(|body| body.name == last.name);
    if waters.len() > MAX_MOVING {
        Err(format!("a scene takes at most {MAX_MOVING} water regions"))
    } else if may_have_too_many && bodies.iter().filter(|body| body.dynamic).count() > MAX_MOVING {
        Err(format!("a scene takes at most {MAX_MOVING} dynamic bodies"))
    } else if waters.len() + bodies.len() + props.len() + lamps.len() + goals.len() > MAX_PARTS {
        Err(format!("a scene takes at most {MAX_PARTS} things that are simulated or drawn"))
    } else {
        Ok(())
    }
}

fn add_entity(scene: &mut Scene, source: &Source, entity: &Entity) -> Result<(), Problem> {
    let can_turn = ["body_2d", "look_2d"].iter().any(|kind| entity.component(kind).is_some());
    let cannot = ["water_2d", "goal_2d", "camera_2d"]
        .into_iter()
        .find(|kind| !can_turn && entity.component(kind).is_some());
    let transform = source.component(entity, "transform", |f| transform(f, cannot))?;
    let transform = transform.unwrap_or(Transform::NONE);
    let (name, position) = (&entity.name, transform.position);
    let Stage { view, biome, .. } = scene.stage;
    let area =
        |fields: &mut Fields, usual| Ok(Bounds::centred(position, fields.size("size", usual)?));

    scene.waters.extend(source.component(entity, "water_2d", |f| water(f, name, position, view))?);
    scene.lamps.extend(source.component(entity, "light_2d", |f| lamp(f, position))?.flatten());
    scene.lamp_names.resize(scene.lamps.len(), name.clone());
    scene.entity_positions.push(position);
    scene.goals.extend(source.component(entity, "goal_2d", |f| area(f, Vec2::splat(32.0)))?);
    scene.route.extend(source.component(entity, "route_2d", route)?.into_iter().flatten());
    let camera = source.component(entity, "camera_2d", |f| area(f, Vec2::new(1280.0, 720.0)))?;
    scene.camera = scene.camera.or(camera);

    let player = source.component(entity, "player_2d", |f| player(f, view))?;
    let body =
        source.component(entity, "body_2d", |f| body(f, name, &transform, player, &scene.stage))?;
    if player.is_some() && !body.as_ref().is_some_and(|body| body.dynamic) {
        return Err(source.error(entity.span.0.start, "a `player_2d` needs a dynamic `body_2d`"));
    }
    if let Some(mut body) = body {
        // From above, bodies are on the water or stand out of it.
        body.look.layer += if view == View::Top { 30 } else { 0 };
        let (style, layer) = (body.look.style, body.look.layer);
        let own = source.component(entity, "look_2d", |f| look(f, style, layer, biome))?;
        body.look = own.unwrap_or(body.look);
        scene.bodies.push(body);
    } else {
        scene
            .props
            .extend(source.component(entity, "look_2d", |f| prop(f, name, &transform, biome))?);
    }
    Ok(())
}

struct Transform {
    position: Vec2,
    heading: Vec2,
    scale: Vec2,
}

impl Transform {
    const NONE: Self = Self { position: Vec2::ZERO, heading: Vec2::X, scale: Vec2::ONE };
}

/// `rigid` is the entity's component, if it is one that cannot be turned or scaled.
fn transform(fields: &mut Fields, rigid: Option<&str>) -> Result<Transform, Problem> {
    let transform = Transform {
        position: fields.position("position")?,
        heading: fields.heading("rotation")?,
        scale: fields.vector("scale", 1e4, Vec2::ONE)?,
    };
    let changes =
        [("rotation", transform.heading != Vec2::X), ("scale", transform.scale != Vec2::ONE)];
    for (name, is_changed) in changes {
        if let Some(kind) = rigid.filter(|_| is_changed) {
            fields.ignore(&[name], &format!("on a `{kind}`"));
        }
    }
    Ok(transform)
}

fn stage(fields: &mut Fields) -> Result<Stage, Problem> {
    let usual = Stage::default();
    let view = fields.choice("view", &View::WORDS, usual.view)?;
    let biome = fields.choice("biome", &Biome::WORDS, usual.biome)?;
    let gravity = fields.number("gravity", 0.0..=10_000.0, usual.gravity)?;
    if view == View::Top {
        fields.ignore(&["gravity", "sky", "horizon"], FROM_ABOVE);
    }
    Ok(Stage {
        view,
        biome,
        gravity: if view == View::Top { 0.0 } else { gravity },
        sky: fields.color("sky", biome.palette().sky)?,
        horizon: fields.color("horizon", biome.palette().horizon)?,
    })
}

fn water(fields: &mut Fields, name: &str, at: Vec2, view: View) -> Result<WaterSettings, Problem> {
    let water = WaterSettings {
        name: name.to_owned(),
        outline: fields.outline(Vec2::new(400.0, 160.0), |corner| at + corner)?,
        columns: fields.number("columns", 8.0..=256.0, 96.0)?.round() as usize,
        tension: fields.number("tension", 1.0..=400.0, 90.0)?,
        damping: fields.number("damping", 0.0..=40.0, 5.0)?,
        spread: fields.number("spread", 0.0..=600.0, 180.0)?,
        idle: fields.number("idle", 0.0..=1000.0, 1.5)?,
        density: fields.number("density", 0.001..=10_000.0, 1.0)?,
        drag: fields.number("drag", 0.0..=1000.0, 3.0)?,
        flow: fields.vector("flow", MAX_SPEED, Vec2::ZERO)?,
        waterfall: fields.flag("waterfall", false)?,
        color: fields.color("color", Vec3::new(0.08, 0.62, 0.72))?,
        depth_color: fields.color("depth_color", Vec3::new(0.025, 0.13, 0.29))?,
        opacity: fields.number("opacity", 0.0..=1.0, 0.52)?,
        distortion: fields.number("distortion", 0.0..=64.0, 2.0)?,
        foam: fields.number("foam", 0.0..=64.0, 3.0)?,
        layer: layer(fields, 30)?,
    };
    if water.waterfall {
        fields.ignore(&WaterSettings::OF_SURFACE, "in a waterfall, which has no surface");
        fields.ignore(&["density"], "in a waterfall, where nothing floats");
    } else if view == View::Top {
        fields.ignore(&WaterSettings::OF_SURFACE, FROM_ABOVE);
    }
    if view == View::Side && !water.waterfall && water.outline.top_edge().is_none() {
        let cause = "`shape` needs a level top edge as its surface: give two points the highest y";
        return Err(fields.error("shape", cause));
    }
    Ok(water)
}

fn body(
    fields: &mut Fields,
    name: &str,
    transform: &Transform,
    player: Option<Player>,
    stage: &Stage,
) -> Result<BodySettings, Problem> {
    let dynamic = fields.choice("kind", &[("dynamic", true), ("static", false)], true)?;
    if !dynamic {
        let of_motion = ["velocity", "rotates", "mass", "density", "swim_speed"];
        fields.ignore(&of_motion, "on a static body");
    }
    let climbable = fields.flag("climbable", false)? && !dynamic;
    if dynamic {
        fields.ignore(&["climbable"], "on a dynamic body");
    }
    let (size, density, swim_speed) = match player {
        Some(_) => (Vec2::new(24.0, 56.0), 0.7, 160.0),
        None => (Vec2::splat(48.0), 0.55, 0.0),
    };
    let swim_speed = fields.number("swim_speed", 0.0..=MAX_SPEED, swim_speed)?;
    let (style, layer, animations) = match (dynamic, player.is_some() || swim_speed > 0.0) {
        (false, _) => (Style::Ground, 10, &[][..]),
        (true, false) => (Style::Crate, 20, &[][..]),
        (true, true) => (Style::Figure, 21, &["idle", "walk", "jump", "swim"][..]),
    };
    let body = BodySettings {
        name: name.to_owned(),
        position: transform.position,
        heading: transform.heading,
        velocity: fields.vector("velocity", MAX_SPEED, Vec2::ZERO)?,
        shape: fields.outline(size, |corner| corner * transform.scale)?,
        dynamic,
        solid: fields.flag("solid", true)?,
        climbable,
        rotates: fields.flag("rotates", false)?,
        mass: fields.number("mass", 0.001..=1e6, 1.0)?,
        density: fields.number("density", 0.001..=10_000.0, density)?,
        swim_speed,
        breath_s: fields.number("breath", 0.0..=3600.0, 0.0)?,
        animations: match fields.strings("animations")? {
            Some(names) => names.to_vec(),
            None => animations.iter().map(ToString::to_string).collect(),
        },
        player,
        look: Look { style, color: style.usual_color(stage.biome), layer },
    };
    if climbable && stage.view == View::Side && body.outline().top_edge().is_none() {
        let cause = "`climbable` needs a level top edge to stand on: give two points the highest y";
        return Err(fields.error("climbable", cause));
    }
    Ok(body)
}

fn player(fields: &mut Fields, view: View) -> Result<Player, Problem> {
    if view == View::Top {
        fields.ignore(&["jump", "jump_gravity", "fall_gravity"], FROM_ABOVE);
    }
    let usual = Player::default();
    Ok(Player {
        speed: fields.number("speed", 0.0..=MAX_SPEED, usual.speed)?,
        jump: fields.number("jump", 0.0..=MAX_SPEED, usual.jump)?,
        jump_gravity: fields.number("jump_gravity", 0.1..=10.0, usual.jump_gravity)?,
        fall_gravity: fields.number("fall_gravity", 0.1..=10.0, usual.fall_gravity)?,
    })
}

fn look(
    fields: &mut Fields,
    style: Style,
    usual_layer: i32,
    biome: Biome,
) -> Result<Look, Problem> {
    let style = fields.choice("style", &Style::WORDS, style)?;
    let color = fields.color("color", style.usual_color(biome))?;
    Ok(Look { style, color, layer: layer(fields, usual_layer)? })
}

fn layer(fields: &mut Fields, usual: i32) -> Result<i32, Problem> {
    Ok(fields.number("layer", -1e6..=1e6, usual as f32)?.round() as i32)
}

fn prop(
    fields: &mut Fields,
    name: &str,
    transform: &Transform,
    biome: Biome,
) -> Result<Prop, Problem> {
    let place = |corner| transform.position + transform.heading.rotate(corner * transform.scale);
    let outline = fields.outline(Vec2::splat(48.0), place)?;
    Ok(Prop { name: name.to_owned(), outline, look: look(fields, Style::Plain, 0, biome)? })
}

fn lamp(fields: &mut Fields, position: Vec2) -> Result<Option<Lamp>, Problem> {
    let lamp = Lamp {
        position,
        color: fields.color("color", Vec3::new(1.0, 0.86, 0.58))?,
        intensity: fields.number("intensity", 0.0..=100.0, 1.0)?,
        radius: fields.number("radius", 1.0..=1e6, 400.0)?,
    };
    Ok(fields.flag("enabled", true)?.then_some(lamp))
}

fn route(fields: &mut Fields) -> Result<Vec<Waypoint>, Problem> {
    let points = fields.points("points", true)?;
    Ok(points.iter().map(|p| Waypoint { position: p.truncate(), wait_s: p.z }).collect())
}
