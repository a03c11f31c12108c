//! A scene as plain records for other programs, with every default filled in.

use std::collections::BTreeMap;

use crate::physics::{
    Bounds, Polygon, Vec2, Vec3,
    scene::{
        Biome, BodySettings, Look, Player, Scene, Stage, Style, View, WaterSettings, is_modelled,
        word_for,
    },
    text::{Component, Document},
};

/// One thing in a scene.
pub struct Record<'a> {
    pub name: String,
    pub shape: Shape,
    /// Named as in the scene text.
    pub fields: Fields<'a>,
    /// The components of its entity that mean nothing to thalweg.
    pub extras: Vec<&'a Component>,
}

pub type Fields<'a> = Vec<(&'static str, Field<'a>)>;

/// In the scene's coordinates.
pub enum Shape {
    Point(Vec2),
    Outline(Polygon),
}

pub enum Field<'a> {
    Number(f32),
    Whole(i64),
    Flag(bool),
    Word(&'a str),
    Words(&'a [String]),
    /// A velocity.
    Vector(Vec2),
    /// A point of the scene.
    Place(Vec2),
    Color(Vec3),
}
use Field::{Color, Flag, Number, Place, Vector, Whole, Word, Words};

/// The records of one kind.
pub struct Group<'a> {
    /// What they are called together, and the component that each is from.
    pub name: &'static str,
    pub component: &'static str,
    pub records: Vec<Record<'a>>,
}

pub fn stage(&Stage { view, biome, gravity, sky, horizon }: &Stage) -> Fields<'static> {
    vec![
        ("view", Word(word_for(view, &View::WORDS))),
        ("biome", Word(word_for(biome, &Biome::WORDS))),
        ("gravity", Number(gravity)),
        ("sky", Color(sky)),
        ("horizon", Color(horizon)),
    ]
}

/// Everything in a scene, and then the entities that have only other programs' components.
pub fn groups<'a>(scene: &'a Scene, document: &'a Document) -> Vec<Group<'a>> {
    let record =
        |name: &str, shape, fields| Record { name: name.into(), shape, fields, extras: Vec::new() };
    let outline = |it: &Polygon| Shape::Outline(it.clone());
    let waters = scene.waters.iter().map(|it| record(&it.name, outline(&it.outline), water(it)));
    let bodies =
        scene.bodies.iter().map(|it| record(&it.name, Shape::Outline(it.outline()), body(it)));
    let props = scene.props.iter().map(|it| record(&it.name, outline(&it.outline), look(it.look)));
    let lights = scene.lamps.iter().zip(&scene.lamp_names).map(|(lamp, name)| {
        let (intensity, radius) = (Number(lamp.intensity), Number(lamp.radius));
        let fields =
            vec![("color", Color(lamp.color)), ("intensity", intensity), ("radius", radius)];
        record(name, Shape::Point(lamp.position), fields)
    });
    let area = |name: &str, bounds: Bounds| record(name, Shape::Outline(bounds.into()), Vec::new());
    let with = |kind| document.entities.iter().filter(move |it| it.component(kind).is_some());
    let goals = with("goal_2d").zip(&scene.goals).map(|(entity, &goal)| area(&entity.name, goal));
    let cameras = with("camera_2d").zip(scene.camera).map(|(entity, it)| area(&entity.name, it));
    let route = (1..).zip(&scene.route).map(|(number, it): (usize, _)| {
        record(&number.to_string(), Shape::Point(it.position), vec![("wait", Number(it.wait_s))])
    });
    let group = |name, component, records| Group { name, component, records };
    let mut groups = vec![
        group("props", "look_2d", props.collect()),
        group("waters", "water_2d", waters.collect()),
        group("bodies", "body_2d", bodies.collect()),
        group("lights", "light_2d", lights.collect()),
        group("goals", "goal_2d", goals.collect()),
        group("cameras", "camera_2d", cameras.collect()),
    ];
    let others = attach_extras(&mut groups, scene, document);
    groups.extend([group("route", "route_2d", route.collect()), group("others", "", others)]);
    groups
}

/// Gives each record its entity's extras. Returns a record for each entity with extras that has none.
fn attach_extras<'a>(
    groups: &mut [Group<'a>],
    scene: &Scene,
    document: &'a Document,
) -> Vec<Record<'a>> {
    let mut by_name = BTreeMap::<String, Vec<_>>::new();
    for record in groups.iter_mut().flat_map(|group| &mut group.records) {
        by_name.entry(record.name.clone()).or_default().push(record);
    }
    let mut others = Vec::new();
    for (entity, &position) in document.entities.iter().zip(&scene.entity_positions) {
        let extras: Vec<_> = entity.components.iter().filter(|it| !is_modelled(&it.name)).collect();
        match by_name.get_mut(&entity.name) {
            Some(records) => records.iter_mut().for_each(|record| record.extras = extras.clone()),
            None if extras.is_empty() => {}
            None => {
                let (name, shape) = (entity.name.clone(), Shape::Point(position));
                others.push(Record { name, shape, fields: Vec::new(), extras });
            }
        }
    }
    others
}

/// This takes the settings apart, so that a new one cannot be left out.
fn water(water: &WaterSettings) -> Fields<'static> {
    let &WaterSettings {
        name: _,
        outline: _,
        columns,
        tension,
        damping,
        spread,
        idle,
        density,
        drag,
        flow,
        waterfall,
        color,
        depth_color,
        opacity,
        distortion,
        foam,
        layer,
    } = water;
    vec![
        ("columns", Whole(columns as i64)),
        ("tension", Number(tension)),
        ("damping", Number(damping)),
        ("spread", Number(spread)),
        ("idle", Number(idle)),
        ("density", Number(density)),
        ("drag", Number(drag)),
        ("flow", Vector(flow)),
        ("waterfall", Flag(waterfall)),
        ("color", Color(color)),
        ("depth_color", Color(depth_color)),
        ("opacity", Number(opacity)),
        ("distortion", Number(distortion)),
        ("foam", Number(foam)),
        ("layer", Whole(layer.into())),
    ]
}

fn body(body: &BodySettings) -> Fields<'_> {
    let mut fields = vec![
        ("kind", Word(if body.dynamic { "dynamic" } else { "static" })),
        ("position", Place(body.position)),
        ("velocity", Vector(body.velocity)),
        ("solid", Flag(body.solid)),
        ("climbable", Flag(body.climbable)),
        ("rotates", Flag(body.rotates)),
        ("mass", Number(body.mass)),
        ("density", Number(body.density)),
        ("swim_speed", Number(body.swim_speed)),
        ("breath", Number(body.breath_s)),
        ("animations", Words(&body.animations)),
        ("player", Flag(body.player.is_some())),
    ];
    if let Some(Player { speed, jump, jump_gravity, fall_gravity }) = body.player {
        let numbers = [
            ("speed", speed),
            ("jump", jump),
            ("jump_gravity", jump_gravity),
            ("fall_gravity", fall_gravity),
        ];
        fields.extend(numbers.map(|(name, number)| (name, Number(number))));
    }
    fields.extend(look(body.look));
    fields
}

fn look(Look { style, color, layer }: Look) -> Fields<'static> {
    let style = Word(word_for(style, &Style::WORDS));
    vec![("style", style), ("color", Color(color)), ("layer", Whole(layer.into()))]
}
