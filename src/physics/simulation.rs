//! A scene in motion.

use super::{
    Body, Controls, Event, EventKind, FRAMES_PER_SECOND, Region, TICKS_PER_FRAME, Tally, Vec2,
    climbing::Climbables,
    contacts::Contacts,
    motion::{self, Input},
    scene::Scene,
    water::Waters,
};

/// A running scene. The same scene and controls give the same run on every machine.
pub struct Simulation {
    scene: Scene,
    waters: Waters,
    bodies: Vec<Body>,
    /// The places in `bodies` of the dynamic ones.
    moving: Vec<usize>,
    contacts: Contacts,
    climbables: Climbables,
    frame: u64,
    last_controls: Controls,
    events: Vec<Event>,
    tally: Tally,
}

impl Simulation {
    /// The scene before its first frame.
    pub fn new(scene: Scene) -> Self {
        let (mut waters, contacts) = (Waters::new(&scene), Contacts::new(&scene));
        let bodies = scene.bodies.iter().enumerate().map(|(index, settings)| {
            Body::new(settings, contacts.pose(index), &mut waters, scene.stage.view)
        });
        let bodies: Vec<Body> = bodies.collect();
        let moving: Vec<usize> = (0..bodies.len()).filter(|&i| scene.bodies[i].dynamic).collect();
        // In a tick, a body can cross the surface, and breathe, and reach a goal.
        let events = Vec::with_capacity(3 * TICKS_PER_FRAME as usize * moving.len());
        let (frame, last_controls, tally) = Default::default();
        let climbables = Climbables::new(&scene);
        Self {
            scene,
            waters,
            bodies,
            moving,
            contacts,
            climbables,
            frame,
            last_controls,
            events,
            tally,
        }
    }

    /// Runs one frame with these keys held.
    pub fn step(&mut self, controls: Controls) {
        self.events.clear();
        for _ in 0..TICKS_PER_FRAME {
            let up_is_new = controls.up && !self.last_controls.up;
            self.tick(Input { held: controls, up_is_new });
            self.last_controls = controls;
        }
        self.frame += 1;
        self.look_for_goal();
        let time_s = self.time_s();
        self.events.iter().for_each(|event| self.tally.count(event, time_s));
    }

    fn tick(&mut self, input: Input) {
        for &index in &self.moving {
            let body = &mut self.bodies[index];
            let (velocity, spin) = motion::free_motion(body, &self.scene.stage, input);
            self.contacts.drive(index, body.settings.mass, velocity, spin);
        }
        self.contacts.tick();
        self.waters.tick(self.scene.stage.gravity);
        for &index in &self.moving {
            let body = &mut self.bodies[index];
            body.touch = self.contacts.touch(index);
            body.climbing &= body.leaping || !body.touch.is_ground_fixed;
            let mut pose = self.contacts.pose(index);
            if let Some(standing) = self.climbables.landing(body, pose, input.held) {
                (pose, body.touch.ground) = (standing, Some(Vec2::Y));
                self.contacts.set_pose(index, pose);
            }
            body.on_deck = self.climbables.is_on_deck(body, pose.position);
            body.move_to(pose, &mut self.waters, self.scene.stage.view);
            let happened = [body.disturb(&mut self.waters), body.breathe()];
            self.events
                .extend(happened.into_iter().flatten().map(|kind| Event { body: index, kind }));
        }
    }

    fn look_for_goal(&mut self) {
        let touches = |&body: &usize| {
            let bounds = self.bodies[body].outline().bounds();
            self.scene.goals.iter().any(|goal| goal.meets(bounds))
        };
        if self.tally.goal_reached_s.is_none()
            && let Some(body) = self.scene.player().filter(touches)
        {
            self.events.push(Event { body, kind: EventKind::Goal });
        }
    }

    /// Puts every body where it is in another run of the same bodies. To measure what water
    /// costs, this keeps a run without water in step with one that has it.
    pub(crate) fn copy_poses(&mut self, other: &Self) {
        for &index in &self.moving {
            let Some(pose) = other.bodies.get(index).map(|body| body.pose) else { return };
            self.contacts.set_pose(index, pose);
            self.bodies[index].move_to(pose, &mut self.waters, self.scene.stage.view);
        }
    }

    /// The scene that it started from.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The bodies, in the scene's order.
    pub fn bodies(&self) -> &[Body] {
        &self.bodies
    }

    /// The body of the entity with this name.
    pub fn body(&self, name: &str) -> Option<&Body> {
        self.bodies.iter().find(|body| body.settings.name == name)
    }

    /// The body that the controls move.
    pub fn player(&self) -> Option<&Body> {
        self.scene.player().map(|index| &self.bodies[index])
    }

    /// The water regions, in the scene's order.
    pub fn regions(&self) -> &[Region] {
        self.waters.regions()
    }

    /// The first region whose outline at rest holds the point.
    pub(crate) fn region_at(&self, point: Vec2) -> Option<&Region> {
        self.waters.region_at(point)
    }

    /// What happened in the last frame.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// What has happened so far.
    pub fn tally(&self) -> Tally {
        self.tally
    }

    /// The frames that have been run.
    pub fn frame(&self) -> u64 {
        self.frame
    }

    /// The time that has been run.
    pub fn time_s(&self) -> f32 {
        self.frame as f32 / FRAMES_PER_SECOND as f32
    }
}
