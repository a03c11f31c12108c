//! The GPU against the CPU, on the backend that `WGPU_BACKEND` names or else the best one.

mod common;

use common::Sandbox;
use serde_json::Value;

const LAGOON: &str = include_str!("../samples/scenes/lagoon.scene");
const FORD: &str = include_str!("../samples/scenes/ford.scene");

fn sandbox(scene: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.scene", scene);
    sandbox
}

fn differences(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a - b).collect()
}

fn mean_size(values: &[f64]) -> f64 {
    values.iter().map(|value| value.abs()).sum::<f64>() / values.len() as f64
}

fn stills_agree(scene: &str, effects: &[&str]) {
    let (sandbox, run) = (sandbox(scene), "scene a.scene --bot --seconds 1.3 --size 384x216");
    sandbox.run(&format!("{run} --stills cpu"));
    sandbox.run(&format!("{run} --stills gpu --gpu"));
    for effect in effects {
        let [[cpu_on, cpu_off], [gpu_on, gpu_off]] = ["cpu", "gpu"].map(|folder| {
            ["on", "off"].map(|state| {
                let still = image::open(sandbox.path(&format!("{folder}/{effect}-{state}.png")));
                still.unwrap().into_bytes().into_iter().map(f64::from).collect::<Vec<_>>()
            })
        });
        let [on, off] = [(&cpu_on, &gpu_on), (&cpu_off, &gpu_off)]
            .map(|(cpu, gpu)| mean_size(&differences(cpu, gpu)));
        // A faint effect could be missing within that mean, so what it adds must agree as well.
        let (on_cpu, on_gpu) = (differences(&cpu_on, &cpu_off), differences(&gpu_on, &gpu_off));
        let mismatch = mean_size(&differences(&on_cpu, &on_gpu)) / mean_size(&on_cpu);
        println!(
            "{effect}: on {on:.3}, off {off:.3} of 255; its own part differs by {mismatch:.3}"
        );
        assert!(on < 1.0 && off < 1.0 && mismatch < 0.3);
    }
}

#[test]
fn stills_from_the_side_agree_with_each_effect_on_and_off() {
    stills_agree(LAGOON, &["foam", "refraction", "glints", "waterfall", "water"]);
}

#[test]
fn stills_from_above_agree_with_each_effect_on_and_off() {
    stills_agree(FORD, &["foam", "refraction", "glints", "water"]);
}

#[test]
fn the_gate_sums_both_processors_and_software_gets_no_verdict() {
    let sandbox = sandbox(LAGOON);
    let output = sandbox.command("scene a.scene --bot --cost --gpu --size 64x36 --json").output();
    let report: Value = serde_json::from_slice(&output.unwrap().stdout).unwrap();
    let (gate, stages) = (&report["gate"], report["stages"].as_array().unwrap());
    let added = |name: &str| {
        let stage = stages.iter().find(|stage| stage["name"] == name)?;
        Some(stage["added_p95_ms"].as_f64().expect("a stage has its time"))
    };
    let cpu_ms = added("CPU, with submitting").expect("the CPU is always timed");
    // Only an adapter without timestamps may lack the GPU's stage, and Mesa's Vulkan has them.
    let gpu_ms = added("GPU");
    let is_vulkan = std::env::var("WGPU_BACKEND").is_ok_and(|backend| backend == "vulkan");
    let is_mesa = gate["adapter"].as_str().unwrap().contains("llvmpipe");
    assert!(gpu_ms.is_some() || !(is_vulkan && is_mesa), "{report}");
    assert_eq!(gate.get("sum_ms"), Some(&Value::from(gpu_ms.map(|gpu_ms| cpu_ms + gpu_ms))));
    let adapter = gate["adapter"].as_str().unwrap();
    assert!(gate["passed"].is_null() || !adapter.contains("llvmpipe"), "{report}");
}

#[test]
fn a_missing_adapter_or_display_is_explained() {
    let sandbox = sandbox(LAGOON);
    let mut no_adapter = sandbox.command("scene a.scene --gpu --png a.png");
    let message =
        no_adapter.env("WGPU_BACKEND", "none").assert().code(2).get_output().stderr.clone();
    assert!(String::from_utf8(message).unwrap().contains("no graphics adapter was found: install"));
    if cfg!(target_os = "linux") {
        let mut no_display = sandbox.command("scene a.scene --window");
        let message = no_display.env_remove("DISPLAY").assert().code(2).get_output().stderr.clone();
        assert!(String::from_utf8(message).unwrap().contains("no display"));
    }
}
