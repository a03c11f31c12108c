//! A run as JSON lines, one for each frame.

use std::{
    collections::BTreeMap,
    io::{self, Write},
};

use serde::Serialize;

use crate::physics::{self, EventKind, FRAMES_PER_SECOND, Simulation};

/// The state after a frame, as a line of the trace has it.
#[derive(Serialize)]
pub struct Record<'a> {
    time: f64,
    bodies: BTreeMap<&'a str, Body<'a>>,
    waters: BTreeMap<&'a str, Water>,
    events: Vec<Event<'a>>,
}

#[derive(Serialize)]
struct Body<'a> {
    x: f32,
    y: f32,
    vx: f32,
    vy: f32,
    /// In degrees, anticlockwise.
    rotation: f32,
    water: Option<&'a str>,
    submerged: f32,
    swimming: bool,
    breath: f32,
    animation: Option<&'a str>,
}

#[derive(Serialize)]
struct Water {
    surface: Vec<f32>,
    droplets: usize,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Event<'a> {
    WaterEnter(Crossing<'a>),
    WaterExit(Crossing<'a>),
    Breath { body: &'a str, remaining: f32, exhausted: u8 },
    Goal { body: &'a str },
}

#[derive(Serialize)]
struct Crossing<'a> {
    body: &'a str,
    water: &'a str,
    speed: f32,
    mass: f32,
    x: f32,
    y: f32,
}

impl<'a> Record<'a> {
    /// The simulation as it now is.
    pub fn of(simulation: &'a Simulation) -> Self {
        let bodies = simulation
            .bodies()
            .iter()
            .map(|body| (&*body.settings().name, Body::of(body, simulation)));
        let waters = simulation.regions().iter().map(|region| {
            let surface = region.surface().into_iter().flat_map(|surface| {
                // Adding zero keeps a surface at rest from reading -0.0.
                (0..surface.columns().len()).map(|i| surface.height(i, simulation.time_s()) + 0.0)
            });
            let water = Water { surface: surface.collect(), droplets: region.droplets().len() };
            (&*region.settings().name, water)
        });
        Self {
            time: simulation.frame() as f64 / f64::from(FRAMES_PER_SECOND),
            bodies: bodies.collect(),
            waters: waters.collect(),
            events: simulation.events().iter().map(|event| Event::of(event, simulation)).collect(),
        }
    }

    /// Writes it as a line.
    pub fn write(&self, mut out: impl Write) -> io::Result<()> {
        serde_json::to_writer(&mut out, self)?;
        writeln!(out)
    }
}

impl<'a> Body<'a> {
    fn of(body: &'a physics::Body, simulation: &'a Simulation) -> Self {
        let (scene, heading) = (simulation.scene(), body.heading());
        Self {
            x: body.position().x,
            y: body.position().y,
            vx: body.velocity().x,
            vy: body.velocity().y,
            rotation: libm::atan2f(heading.y, heading.x).to_degrees(),
            water: body.water().map(|water| &*scene.waters[water].name),
            submerged: body.submerged(),
            swimming: body.is_swimming(),
            breath: body.breath_s(),
            animation: body.animation(scene.stage.view),
        }
    }
}

impl<'a> Event<'a> {
    fn of(event: &physics::Event, simulation: &'a Simulation) -> Self {
        let (scene, body) = (simulation.scene(), &*simulation.scene().bodies[event.body].name);
        let crossing = |physics::Crossing { water, speed, mass, position }| {
            let water = &*scene.waters[water].name;
            Crossing { body, water, speed, mass, x: position.x, y: position.y }
        };
        match event.kind {
            EventKind::WaterEnter(at) => Self::WaterEnter(crossing(at)),
            EventKind::WaterExit(at) => Self::WaterExit(crossing(at)),
            EventKind::Breath { remaining_s, exhausted } => {
                Self::Breath { body, remaining: remaining_s, exhausted: exhausted.into() }
            }
            EventKind::Goal => Self::Goal { body },
        }
    }
}
