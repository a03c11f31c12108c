//! A scene in a window: the keyboard, the clock, and reloading when the file is saved.

use std::{
    collections::BTreeSet,
    fs,
    sync::Arc,
    time::{Duration, Instant, SystemTime},
};

use crate::{
    physics::{Controls, FRAMES_PER_SECOND, MAX_FRAMES, Replay, Simulation, scene::Scene},
    render::scene::{Artist, Camera, Drawing, Screen, StatusLine},
};
use anyhow::{Context, Result, anyhow};
use winit::{
    application::ApplicationHandler,
    dpi::LogicalSize,
    event::{KeyEvent, WindowEvent},
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop},
    keyboard::{KeyCode, PhysicalKey},
    window::{Window, WindowId},
};

use super::{Args, Console, Pilot, film, report};

const FRAME: Duration = Duration::from_nanos(1_000_000_000 / FRAMES_PER_SECOND as u64);
/// A machine that falls further behind than this slows the game down instead of skipping ahead.
const MAX_LAG: Duration = Duration::from_millis(120);
const WATCH_INTERVAL: Duration = Duration::from_millis(250);

/// Plays until the window closes. Returns the scene as last loaded, and the keys since then.
pub fn play(scene: Scene, args: &Args, console: &Console) -> Result<(Scene, Replay)> {
    let run = Run::new(scene, args, console)?;
    let events = EventLoop::new().map_err(|_| {
        anyhow!(
            "there is no display for a window: run this on a desktop (on Linux, with X11 or \
             XWayland, and DISPLAY set), or draw to a file with --png or --animation"
        )
    })?;
    let mut app = App {
        args,
        console,
        run,
        display: None,
        keyboard: Keyboard::default(),
        next_frame: Instant::now(),
        watch: Watch { saved: saved_at(args), next_look: Instant::now(), fault: None },
        drawing: Drawing::default(),
        status: StatusLine::default(),
        failure: None,
    };
    events.run_app(&mut app)?;
    app.failure.map_or(Ok((app.run.simulation.scene().clone(), app.run.keys)), Err)
}

/// One play of the scene, from its start.
struct Run {
    simulation: Simulation,
    artist: Artist,
    /// It has the keys until it finishes.
    pilot: Pilot,
    keys: Replay,
    followed: Option<usize>,
    camera: Camera,
}

impl Run {
    fn new(scene: Scene, args: &Args, console: &Console) -> Result<Self> {
        let (pilot, followed) = (Pilot::new(&scene, args, console)?, film::followed(&scene, args)?);
        let keys = Replay { scene: Some(scene.fingerprint), runs: Vec::new() };
        let (followed, camera) = (followed.or(scene.player()), Camera::framing(&scene, args.size));
        let simulation = Simulation::new(scene);
        let mut run =
            Self { artist: Artist::new(&simulation), simulation, pilot, keys, followed, camera };
        run.aim(args.size);
        Ok(run)
    }

    fn aim(&mut self, size_px: [u32; 2]) {
        let scene = self.simulation.scene();
        self.camera = match self.followed {
            Some(body) => {
                Camera::close_on(scene, size_px, self.simulation.bodies()[body].position())
            }
            None => Camera::framing(scene, size_px),
        };
    }

    fn step(&mut self, typed: Controls) {
        let controls = self.pilot.controls(&self.simulation).unwrap_or(typed);
        self.keys.record(controls);
        self.simulation.step(controls);
        if let Some(body) = self.followed {
            self.camera.follow(self.simulation.scene(), self.simulation.bodies()[body].position());
        }
    }

    fn status(&self) -> String {
        let counts = report::counts(self.simulation.tally());
        match self.simulation.player().filter(|player| player.settings().breath_s > 0.0) {
            Some(player) => format!("breath {:.1} s   {counts}", player.breath_s()),
            None => counts,
        }
    }
}

#[derive(Default)]
struct Keyboard {
    held: BTreeSet<KeyCode>,
    /// Pressed since the last frame, so that the briefest tap counts.
    tapped: BTreeSet<KeyCode>,
}

impl Keyboard {
    fn take_controls(&mut self) -> Controls {
        use KeyCode::*;
        let tapped = std::mem::take(&mut self.tapped);
        let any = |keys: &[KeyCode]| {
            keys.iter().any(|key| self.held.contains(key) || tapped.contains(key))
        };
        Controls {
            left: any(&[ArrowLeft, KeyA]),
            right: any(&[ArrowRight, KeyD]),
            up: any(&[ArrowUp, KeyW, Space]),
            down: any(&[ArrowDown, KeyS]),
        }
    }
}

struct Watch {
    saved: Option<SystemTime>,
    next_look: Instant,
    /// Why the file as last saved could not be loaded.
    fault: Option<String>,
}

fn saved_at(args: &Args) -> Option<SystemTime> {
    fs::metadata(&args.file).and_then(|file| file.modified()).ok()
}

struct App<'a> {
    args: &'a Args,
    console: &'a Console,
    run: Run,
    display: Option<(Arc<Window>, Screen)>,
    keyboard: Keyboard,
    next_frame: Instant,
    watch: Watch,
    drawing: Drawing,
    status: StatusLine,
    failure: Option<anyhow::Error>,
}

impl App<'_> {
    fn open(&mut self, events: &ActiveEventLoop) -> Result<()> {
        let [width, height] = self.args.size;
        let attributes = Window::default_attributes()
            .with_title(format!("{} - thalweg", self.args.file.display()))
            .with_inner_size(LogicalSize::new(width, height));
        let window = Arc::new(events.create_window(attributes).context("cannot open a window")?);
        let screen = Screen::new(events.owned_display_handle(), window.clone())?;
        self.console.note(format_args!("Drawing on {}", screen.gpu().name()));
        self.console.note("Arrows or WASD move, space jumps, R restarts, Escape quits.");
        self.display = Some((window, screen));
        self.next_frame = Instant::now();
        Ok(())
    }

    /// Starts again from the file. A faulty file leaves the old scene running.
    fn reload(&mut self) {
        let run = super::read(&self.args.file, self.console)
            .and_then(|scene| Run::new(scene, self.args, self.console));
        self.watch.fault = run.map(|run| self.run = run).err().map(|error| format!("{error:#}"));
        match &self.watch.fault {
            Some(fault) => self.console.note(format_args!("error: {fault}")),
            None => self.console.note(format_args!("Loaded {}", self.args.file.display())),
        }
    }

    fn press(&mut self, events: &ActiveEventLoop, key: &KeyEvent) {
        let (PhysicalKey::Code(code), false) = (key.physical_key, key.repeat) else { return };
        match code {
            _ if !key.state.is_pressed() => drop(self.keyboard.held.remove(&code)),
            KeyCode::Escape => events.exit(),
            KeyCode::KeyR => self.reload(),
            _ => {
                self.keyboard.held.insert(code);
                self.keyboard.tapped.insert(code);
            }
        }
    }

    fn draw(&mut self) -> Result<()> {
        let Some((window, screen)) = &mut self.display else { return Ok(()) };
        let size_px: [u32; 2] = window.inner_size().into();
        if size_px.contains(&0) {
            return Ok(());
        }
        if size_px != self.run.camera.size_px {
            self.run.aim(size_px);
        }
        let Run { simulation, artist, camera, .. } = &self.run;
        artist.draw(simulation, *camera, self.args.effects(), &mut self.drawing);
        let status = self.watch.fault.clone().unwrap_or_else(|| self.run.status());
        self.status.draw(&status, window.scale_factor() as f32, &mut self.drawing);
        Ok(screen.present(&self.drawing)?)
    }

    fn end_on_failure(&mut self, events: &ActiveEventLoop, result: Result<()>) {
        if let Err(error) = result {
            self.failure.get_or_insert(error);
            events.exit();
        }
    }
}

impl ApplicationHandler for App<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let opened = self.open(events);
        self.end_on_failure(events, opened);
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::Focused(false) => self.keyboard.held.clear(),
            WindowEvent::KeyboardInput { event, .. } => self.press(events, &event),
            WindowEvent::RedrawRequested => {
                let drawn = self.draw();
                self.end_on_failure(events, drawn);
            }
            _ => {}
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let now = Instant::now();
        if now >= self.watch.next_look {
            self.watch.next_look = now + WATCH_INTERVAL;
            let saved = saved_at(self.args);
            if std::mem::replace(&mut self.watch.saved, saved) != saved {
                self.reload();
            }
        }
        self.next_frame = self.next_frame.max(now.checked_sub(MAX_LAG).unwrap_or(now));
        while self.next_frame <= now {
            if self.run.simulation.frame() >= self.args.frames().unwrap_or(MAX_FRAMES) {
                return events.exit();
            }
            self.run.step(self.keyboard.take_controls());
            self.next_frame += FRAME;
            self.display.iter().for_each(|(window, _)| window.request_redraw());
        }
        events.set_control_flow(ControlFlow::WaitUntil(self.next_frame));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go while the display is still connected.
        self.display = None;
    }
}
