//! Puts a frame together, layer by layer.

use super::{
    Camera, Drawing, Effect, Effects, backdrop, bridges,
    caves::{self, Caves},
    droplets, figure,
    ground::{self, Trim},
    land, material,
    pen::Pen,
    plants, pool, scenery,
    streaks::Streaks,
    top_view::TopView,
    trees,
    waterfall::Waterfall,
};
use crate::physics::{
    Body, Bounds, Polygon, Region, Simulation, Vec2,
    scene::{Biome, Look, Scene, Stage, Style, View, rush},
};

/// How far droplets and mist may be from their region.
const SPRAY_REACH: f32 = 400.0;
/// How far a railing or a shadow may be from its shape.
const OVERHANG: f32 = 40.0;
/// Lamps and goals are over the bodies: under the water from the side, and over it from above.
const SIDE_MARKER_LAYER: i32 = 25;
const TOP_MARKER_LAYER: i32 = 55;
/// The most of the ambient swell that a floating body follows, when it is about half submerged.
const MAX_BOB_SHARE: f32 = 0.6;

/// Something to draw, by its place in the scene's lists. Within a layer, this is the order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Item {
    Prop(usize),
    Body(usize),
    Trim(usize),
    Lamp(usize),
    Goal(usize),
    Fall(usize),
    Pool(usize),
    Spray(usize),
    Mist(usize),
}

/// Draws the frames of one scene. It keeps what is the same in all of them.
pub struct Artist {
    /// With their layers, in drawing order.
    items: Vec<(i32, Item)>,
    /// With their layers.
    trims: Vec<(i32, Trim)>,
    top_view: TopView,
    caves: Caves,
    /// By region.
    streaks: Vec<Streaks>,
    extent: Bounds,
}

impl Artist {
    /// An artist for the scene that `simulation` runs.
    pub fn new(simulation: &Simulation) -> Self {
        let scene = simulation.scene();
        let (mut items, caves) = (Vec::new(), Caves::new(scene));
        let trims = ground::trims(scene, &caves);
        let marker_layer =
            if scene.stage.view == View::Side { SIDE_MARKER_LAYER } else { TOP_MARKER_LAYER };
        let props = scene.props.iter().enumerate();
        let props = props.filter(|(_, prop)| !land::is_part(prop, scene.stage.view));
        items.extend(props.map(|(i, prop)| (prop.look.layer, Item::Prop(i))));
        items.extend((0..scene.lamps.len()).map(|i| (marker_layer, Item::Lamp(i))));
        items.extend((0..scene.goals.len()).map(|i| (marker_layer, Item::Goal(i))));
        items.extend(scene.bodies.iter().enumerate().map(|(i, b)| (b.look.layer, Item::Body(i))));
        items.extend(trims.iter().enumerate().map(|(i, &(layer, _))| (layer, Item::Trim(i))));
        for (i, water) in scene.waters.iter().enumerate() {
            let (fall, pool) = ([Item::Fall(i), Item::Mist(i)], [Item::Pool(i), Item::Spray(i)]);
            items.extend(if water.waterfall { fall } else { pool }.map(|item| (water.layer, item)));
        }
        items.sort_unstable();
        let streaks = simulation.regions().iter().map(|it| Streaks::new(it, simulation)).collect();
        Self { items, trims, top_view: TopView::new(scene), caves, streaks, extent: scene.bounds() }
    }

    /// The same, but it leaves out the water, the goals and the bodies that move.
    pub(crate) fn only_scenery(mut self, scene: &Scene) -> Self {
        self.items.retain(|&(_, item)| match item {
            Item::Prop(_) | Item::Trim(_) | Item::Lamp(_) => true,
            Item::Body(i) => !scene.bodies[i].dynamic,
            _ => false,
        });
        self
    }

    /// Replaces `drawing` with the simulation as it now is.
    ///
    /// # Panics
    /// If the simulation runs another scene than the one that the artist was made for.
    pub fn draw(
        &self,
        simulation: &Simulation,
        camera: Camera,
        effects: Effects,
        drawing: &mut Drawing,
    ) {
        let (scene, regions) = (simulation.scene(), simulation.regions());
        let view = scene.stage.view;
        drawing.restart(&camera, simulation.time_s());
        let pen = &mut Pen { drawing, camera, time_s: simulation.time_s() };
        match view {
            View::Side => backdrop::sky(pen, &scene.stage, self.extent),
            View::Top => {
                land::draw(pen, scene);
                self.top_view.draw_shores(pen, scene, &self.caves);
            }
        }
        let mut open_pass = None;
        for &(layer, item) in &self.items {
            match item {
                Item::Prop(i) => {
                    let outline = &scene.props[i].outline;
                    draw_shape(pen, outline, Vec2::X, scene.props[i].look, simulation);
                }
                Item::Body(i) => body(pen, simulation, &simulation.bodies()[i]),
                Item::Trim(i) => self.trims[i].1.draw(pen),
                Item::Lamp(i) => scenery::lamp(pen, &scene.lamps[i]),
                Item::Goal(i) => scenery::goal(pen, scene.goals[i], simulation.tally()),
                Item::Fall(_) | Item::Pool(_) | Item::Spray(_) | Item::Mist(_)
                    if !effects.has(Effect::Water) => {}
                Item::Fall(i) | Item::Pool(i) | Item::Spray(i) | Item::Mist(i)
                    if !is_shown(pen, &regions[i], effects) => {}
                Item::Fall(i) | Item::Pool(i) => {
                    // Neighbours share a pass, or each would refract the other's edge.
                    let pass = Some((layer, regions[i].settings().waterfall));
                    if std::mem::replace(&mut open_pass, pass) != pass {
                        pen.drawing.start_pass();
                    }
                    material::start(pen, &regions[i], &scene.lamps, &self.caves, effects);
                    match (item, regions[i].surface()) {
                        (Item::Fall(_), _) => Waterfall::of(&regions[i], view).draw_sheet(pen),
                        (_, Some(surface)) => pool::draw(pen, &regions[i], surface, &self.caves),
                        (_, None) => self.top_view.draw_water(pen, i),
                    }
                }
                Item::Spray(i) => {
                    if effects.has(Effect::Foam) {
                        self.streaks[i].draw(pen, &regions[i]);
                    }
                    droplets::draw(pen, &regions[i], simulation);
                }
                Item::Mist(i) => Waterfall::of(&regions[i], view).draw_white_water(pen),
            }
        }
        // A deck is drawn over those who swim under it, so whoever is on it is drawn again.
        for walker in simulation.bodies().iter().filter(|body| body.on_deck) {
            body(pen, simulation, walker);
        }
    }
}

fn is_shown(pen: &Pen, region: &Region, effects: Effects) -> bool {
    (effects.has(Effect::Waterfall) || !region.settings().waterfall)
        && pen.shows(region.reach(), SPRAY_REACH)
}

fn body(pen: &mut Pen, simulation: &Simulation, body: &Body) {
    let (look, view) = (body.settings().look, simulation.scene().stage.view);
    // The ambient waves are only drawn and move no body, so that floating depths are exact.
    let surface = body.water().and_then(|water| simulation.regions()[water].surface());
    let swell = surface.map_or(0.0, |s| s.ambient(s.column_at(body.position().x), pen.time_s));
    let afloat = (3.0 * body.submerged() * (1.0 - body.submerged())).min(MAX_BOB_SHARE);
    let bob = if body.settings().dynamic { Vec2::Y * swell * afloat } else { Vec2::ZERO };
    let outline = body.outline().placed(bob, Vec2::X);
    if look.style == Style::Figure {
        figure::draw(pen, outline.bounds(), look.color, figure::Pose::of(body, view));
    } else {
        draw_shape(pen, &outline, body.heading(), look, simulation);
    }
}

fn draw_shape(
    pen: &mut Pen,
    outline: &Polygon,
    heading: Vec2,
    look: Look,
    simulation: &Simulation,
) {
    let (bounds, color) = (outline.bounds(), look.color);
    let Stage { view, biome, .. } = simulation.scene().stage;
    if !pen.shows(bounds, bounds.size().y.max(OVERHANG)) {
        return;
    }
    match look.style {
        Style::Plain => pen.fill(outline.corners(), color.extend(1.0)),
        Style::Rock if view == View::Top => ground::boulder(pen, outline, color),
        Style::Rock | Style::Ground => ground::stone(pen, outline, look),
        Style::Cave => caves::draw(pen, outline, color),
        Style::Crate => scenery::wooden_crate(pen, outline, heading, color),
        Style::Figure => figure::draw(pen, bounds, color, figure::Pose::still(view)),
        Style::Weed => {
            let water = simulation.region_at(bounds.centre()).map(Region::settings);
            let bend = water.map_or(0.0, |water| rush(water.flow.x.abs()).copysign(water.flow.x));
            plants::weed(pen, bounds, color, bend);
        }
        Style::Reeds => plants::reeds(pen, bounds, color, view),
        Style::Cactus => plants::cactus(pen, bounds, color, view),
        Style::Tree => trees::broadleaf(pen, bounds, color, view),
        Style::Conifer => trees::conifer(pen, bounds, color, view, biome == Biome::Snow),
        Style::Palm => trees::palm(pen, bounds, color, view),
        Style::Acacia => trees::acacia(pen, bounds, color, view),
        Style::Shrub => trees::shrub(pen, bounds, color, view),
        Style::Bridge => bridges::timber(pen, outline, color, view),
        Style::Arch => bridges::stone(pen, outline, color, view),
        Style::Road => bridges::road(pen, outline, color),
        Style::Hidden => {}
    }
}
