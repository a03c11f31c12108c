//! What the water adds to a frame, timed in pairs of frames with and without it.

use std::time::Instant;

use crate::{
    physics::{Replay, Simulation, scene::Scene},
    render::scene::{Artist, Drawing, Effect},
};
use anyhow::Result;
use serde::Serialize;

use super::{Args, Backend, Console, Film, Outcome, backend::milliseconds_since};

const WARM_UP_PAIRS: usize = 20;
const PAIRS: usize = 120;
/// What the CPU and the GPU may add together.
const GATE_MS: f64 = 0.5;

/// The times of one frame.
#[derive(Clone, Copy)]
struct Times {
    /// Simulation and geometry.
    prepare_ms: f64,
    /// Drawing, or handing the frame to the GPU.
    draw_ms: f64,
    gpu_ms: Option<f64>,
}

#[derive(Serialize)]
struct Stage {
    name: &'static str,
    /// The median without water.
    water_off_ms: f64,
    /// The median of the pairs' differences. It leaves out the machine's jitter.
    added_median_ms: f64,
    /// Their 95th percentile.
    added_p95_ms: f64,
    /// That percentile divided by the median without water.
    ratio: f64,
}

#[derive(Serialize)]
struct Report {
    size: [u32; 2],
    pairs: usize,
    stages: Vec<Stage>,
    gate: Option<Gate>,
}

#[derive(Serialize)]
struct Gate {
    adapter: String,
    limit_ms: f64,
    sum_ms: Option<f64>,
    /// There is no verdict from a software adapter, or without timestamps.
    passed: Option<bool>,
}

pub fn report(
    scene: &Scene,
    keys: &Replay,
    args: &Args,
    backend: &mut Backend,
    console: &Console,
) -> Result<Outcome> {
    let pairs = measure(scene, keys, args, backend)?;
    let prepare = stage("simulation and geometry", &pairs, |times| Some(times.prepare_ms));
    let (stages, gate) = match backend.adapter() {
        None => (vec![prepare, stage("CPU drawing", &pairs, |t| Some(t.draw_ms))], None),
        Some((adapter, is_software)) => {
            let on_cpu = stage("CPU, with submitting", &pairs, |t| Some(t.prepare_ms + t.draw_ms));
            let on_gpu = stage("GPU", &pairs, |times| times.gpu_ms);
            let sum_ms =
                on_cpu.as_ref().zip(on_gpu.as_ref()).map(|(a, b)| a.added_p95_ms + b.added_p95_ms);
            let passed = sum_ms.filter(|_| !is_software).map(|sum_ms| sum_ms < GATE_MS);
            let gate = Gate { adapter, limit_ms: GATE_MS, sum_ms, passed };
            (vec![prepare, on_cpu, on_gpu], Some(gate))
        }
    };
    let stages = stages.into_iter().flatten().collect();
    let report = Report { size: args.size, pairs: PAIRS, stages, gate };
    if args.json {
        console.print_json(&report)?;
    } else {
        console.print(table(&report))?;
    }
    let failed = report.gate.is_some_and(|gate| gate.passed == Some(false));
    Ok(if failed { Outcome::CheckFailed } else { Outcome::Done })
}

/// The times with and without water. The dry run's bodies are put where the wet run has them.
fn measure(
    scene: &Scene,
    keys: &Replay,
    args: &Args,
    backend: &mut Backend,
) -> Result<Vec<[Times; 2]>> {
    let mut wet = Film::new(scene, keys, args)?;
    for _ in 0..args.skipped_frames() {
        let controls = wet.next_keys();
        wet.step(controls);
    }
    let mut drained = scene.clone();
    drained.waters.clear();
    let mut dry = Simulation::new(drained);
    let (artist, mut drawing) = (Artist::new(wet.simulation()), Drawing::default());
    let mut pairs = Vec::new();
    dry.copy_poses(wet.simulation());
    for pair in 0..WARM_UP_PAIRS + PAIRS {
        let (controls, camera, is_wet_first) = (wet.next_keys(), wet.camera(), pair % 2 == 0);
        let mut frame = |is_wet: bool| {
            let start = Instant::now();
            if is_wet {
                wet.step(controls);
                artist.draw(wet.simulation(), camera, args.effects(), &mut drawing);
            } else {
                dry.step(controls);
                artist.draw(&dry, camera, args.effects().without(Effect::Water), &mut drawing);
            }
            let prepare_ms = milliseconds_since(start);
            // Between the pairs, this would warm the caches for the first frame alone.
            if is_wet != is_wet_first {
                dry.copy_poses(wet.simulation());
            }
            backend.time(&drawing).map(|(draw_ms, gpu_ms)| Times { prepare_ms, draw_ms, gpu_ms })
        };
        let (first, second) = (frame(is_wet_first)?, frame(!is_wet_first)?);
        pairs.push(if is_wet_first { [first, second] } else { [second, first] });
    }
    Ok(pairs.split_off(WARM_UP_PAIRS))
}

fn stage(
    name: &'static str,
    pairs: &[[Times; 2]],
    part: fn(&Times) -> Option<f64>,
) -> Option<Stage> {
    let both = pairs.iter().map(|[on, off]| Some((part(on)? - part(off)?, part(off)?)));
    let (added, off): (Vec<_>, Vec<_>) = both.collect::<Option<_>>()?;
    let (added_median_ms, added_p95_ms) = (percentile(added.clone(), 50), percentile(added, 95));
    let water_off_ms = percentile(off, 50);
    let ratio = added_p95_ms / water_off_ms;
    Some(Stage { name, water_off_ms, added_median_ms, added_p95_ms, ratio })
}

/// By nearest rank.
fn percentile(mut values: Vec<f64>, percent: usize) -> f64 {
    values.sort_by(f64::total_cmp);
    values[(values.len() * percent).div_ceil(100) - 1]
}

fn table(Report { size: [width, height], pairs, stages, gate }: &Report) -> String {
    let title = format!("{pairs} pairs at {width}x{height}");
    let mut lines =
        vec![format!("{title:<26}water off, median   adds, median    adds, p95   ratio")];
    for Stage { name, water_off_ms: off, added_median_ms: median, added_p95_ms: p95, ratio } in
        stages
    {
        lines.push(format!("{name:<26}{off:>14.3} ms{median:>12.3} ms{p95:>10.3} ms{ratio:>8.2}"));
    }
    if let Some(Gate { adapter, limit_ms, sum_ms, passed }) = gate {
        let verdict = match (sum_ms, passed) {
            (None, _) => "no verdict, as the adapter has no timestamps",
            (_, None) => "no verdict, as a software adapter says nothing of real cards",
            (_, Some(true)) => "passed",
            (_, Some(false)) => "failed",
        };
        let sum = sum_ms.map_or("unknown".into(), |sum_ms| format!("{sum_ms:.3} ms"));
        lines.push(format!("adapter: {adapter}"));
        lines.push(format!("CPU + GPU: {sum} against the gate of {limit_ms} ms: {verdict}"));
    }
    lines.join("\n")
}
