//! `sandbatch estimate`, as a program that calls it would see it.

#![cfg(feature = "cli")]

mod common;

use std::process::Command;

use serde_json::{Value, json};

const ONE_GPU: &str = "--partition=3090 --gpus=1 --cpus-per-task=4 --mem=32G --time=02:00:00";

/// The exit status and the output for a script with these directives.
fn estimate(directives: &str, arguments: &[&str]) -> (i32, String) {
    let script = format!("#!/bin/bash\n#SBATCH {directives}\npython train.py\n");
    let ran = common::sandbatch(&[&["estimate", "-"], arguments].concat(), &script);
    (ran.status, ran.stdout)
}

fn check(directives: &str, overrides: &[&str], status: i32, expected: Value) {
    let (actual_status, text) =
        estimate(directives, &[&["--json", "--load", "empty", "--"], overrides].concat());
    let answer: Value = serde_json::from_str(&text).unwrap();
    for (pointer, value) in expected.as_object().unwrap() {
        assert_eq!(answer.pointer(&format!("/{pointer}")), Some(value), "{pointer} for {directives}");
    }
    assert_eq!(actual_status, status, "{directives}");
}

#[test]
fn one_gpu_for_two_hours() {
    let expected = json!({
        "accepted": true, "diagnostics": [], "partition": "3090", "nodes": ["aisurrey17"], "cost_per_hour": 205.62,
        "billing": 205, "cost": 411.24, "total_cost": 411.24, "wait_seconds": 0, "assumed": [],
    });
    check(ONE_GPU, &[], 0, expected);
}

#[test]
fn a_job_pays_for_what_it_is_allocated() {
    // 60 × 0.9 + 32 × 0.11 + 8 × 198.5, and 4 × 0.9 + 500 × 0.11 + 198.5.
    check(ONE_GPU, &["--exclusive"], 0, json!({"cost_per_hour": 1645.52}));
    check(ONE_GPU, &["--mem=0"], 0, json!({"cost_per_hour": 257.1}));
    check(ONE_GPU, &["--array=1-10%2"], 0, json!({"cost": 411.24, "total_cost": 4112.4}));
}

#[test]
fn assumed_weights_are_named() {
    let why = "The billing weights of 3090_risk are assumed. No weights are published for this partition; \
               those of 3090 are used.";
    check(ONE_GPU, &["-p", "3090_risk"], 0, json!({"assumed": [why]}));
}

#[test]
fn a_refusal_has_its_line_and_no_figures() {
    let expected = json!({"accepted": false, "cost": null, "nodes": [], "diagnostics/0/line": 2});
    check("--mem=128G", &[], 1, expected.clone());
    check("--time=soon", &[], 1, expected);
}

#[test]
fn a_job_that_must_wait_says_how_long_if_that_is_known() {
    check(ONE_GPU, &["--begin=now+2hours"], 0, json!({"wait_seconds": 7200}));
    check(ONE_GPU, &["--hold"], 0, json!({"accepted": true, "cost": 411.24, "wait_seconds": null}));
    let over_limit = ["--json", "--load", "empty", "--set", "EnforcePartLimits=NO"];
    let (status, text) = estimate("--time=12:00:00", &over_limit);
    assert!(status == 0 && text.contains("can never start"), "{text}");
}

#[test]
fn the_readable_form_says_that_the_queue_is_simulated() {
    let (status, text) = estimate(ONE_GPU, &[]);
    assert_eq!(status, 0);
    for words in ["ACCEPTED", "up to 411.24 units", "billing=205", "The queue is simulated, at typical load"]
    {
        assert!(text.contains(words), "{words} is not in {text}");
    }
}

#[test]
fn forecasts_are_given_as_asked() {
    let options =
        "--json --load empty --compare --gpu-memory 48 --due 9h --array-tasks -- --array=1-4%1 -o %a.log";
    let (status, text) = estimate(ONE_GPU, &options.split(' ').collect::<Vec<_>>());
    let answer: Value = serde_json::from_str(&text).unwrap();
    let expected = json!({
        "wait_high_seconds": 0, "end_seconds": 28800, "gpu_hours": 8.0, "deadline_chance": 1.0,
        "preemption_chance": null, "array_tasks/3/log": "4.log", "partitions/1/partition": "a100",
        "partitions/1/break_even_speed": 2.16, "suggestions": [],
    });
    for (pointer, value) in expected.as_object().unwrap() {
        assert_eq!(answer.pointer(&format!("/{pointer}")), Some(value), "{pointer}");
    }
    assert_eq!(status, 0);
    for wrong in [
        "--due=soon",
        "--array-tasks",
        "--recent-usage=nan",
        "--compare --speed=a100=0",
        "--compare --speed=h100=2",
    ] {
        let arguments: Vec<&str> = wrong.split(' ').chain(["--load", "empty"]).collect();
        assert_eq!(run_with_a_file(&arguments).status.code(), Some(2), "{wrong}");
    }
}

/// For a command that may stop before it reads its script.
fn run_with_a_file(arguments: &[&str]) -> std::process::Output {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/field/good/01-apptainer-one-gpu.sh");
    Command::new(env!("CARGO_BIN_EXE_sandbatch")).args(["estimate", script]).args(arguments).output().unwrap()
}

#[test]
fn a_reason_is_explained() {
    let explain =
        |text| Command::new(env!("CARGO_BIN_EXE_sandbatch")).args(["explain", text]).output().unwrap();
    let known = explain("(Resources)");
    assert!(known.status.success() && String::from_utf8_lossy(&known.stdout).contains("first in line"));
    assert_eq!(explain("all is well").status.code(), Some(1));
}
