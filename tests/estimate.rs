//! `sandbatch estimate`, as a program that calls it would see it.

#![cfg(feature = "cli")]

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

const ONE_GPU: &str = "--partition=3090 --gpus=1 --cpus-per-task=4 --mem=32G --time=02:00:00";

/// The exit status and the output for a script with these directives.
fn estimate(directives: &str, arguments: &[&str]) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sandbatch"));
    let command =
        command.args(["estimate", "-"]).args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    write!(child.stdin.take().unwrap(), "#!/bin/bash\n#SBATCH {directives}\npython train.py\n").unwrap();
    let output = child.wait_with_output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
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
