//! The Rust API. A removal, or another type, keeps this file from compiling.

use std::fmt::Debug;
use std::hash::Hash;

use sandbatch::{Cluster, Diagnostic, Error, Estimate, Load, Script, Severity};

use crate::{assert_pinned, read};

fn is_plain_enum(_: impl Copy + Debug + Eq + Hash + Send + Sync) {}
fn is_answer(_: &(impl Clone + Debug + PartialEq + serde::Serialize + Send + Sync)) {}
fn is_error(_: impl std::error::Error + Clone + Eq + Send + Sync + 'static) {}

#[test]
fn a_program_written_against_the_first_release_runs() -> Result<(), Error> {
    is_error(Cluster::from_files([("a", String::new())]).unwrap_err());
    is_plain_enum([Load::Empty, Load::Quiet, Load::Typical, Load::Busy, Load::Snapshot, Load::default()]);
    is_plain_enum([Severity::Error, Severity::Warning, Severity::Note]);
    let cluster: Cluster =
        Cluster::built_in("aisurrey")?.with_load(Load::Empty).with_seed(2u64).with_user("bob")?;
    let script: Script =
        Script::new(&b"#!/bin/sh\n"[..]).with_file_name("a.sh").with_options(["--tmie=1"]).clone();

    let mut found: Vec<Diagnostic> = cluster.check(&script);
    is_answer(&found);
    let it = found.remove(0);
    let _: ([String; 3], usize, Severity) = ([it.file, it.code, it.message], it.line, it.severity);
    let _: [Option<String>; 2] = [it.help, it.slurm_says];

    let it: Estimate = cluster.estimate(&script);
    is_answer(&it);
    assert!(!it.accepted);
    let _: (Vec<Diagnostic>, [Vec<String>; 2], Option<u64>) =
        (it.diagnostics, [it.nodes, it.assumed], it.billing);
    let _: [Option<String>; 2] = [it.partition, it.weights_date];
    let _: [Option<f64>; 4] = [it.cost_per_hour, it.cost, it.total_cost, it.expected_cost];
    let _: [Option<f64>; 4] = [it.energy_kwh, it.co2_grams, it.gpu_hours, it.preemption_chance];
    let _: [Option<i64>; 4] = [it.wait_seconds, it.wait_low_seconds, it.wait_high_seconds, it.end_seconds];
    let _: [Option<u32>; 3] = [it.tasks, it.queue_position, it.priority];
    Ok(())
}

#[test]
fn cargo_features() {
    let manifest: toml::Table = toml::from_str(&read("Cargo.toml")).unwrap();
    let features = manifest["features"].as_table().unwrap();
    // An optional dependency that no feature names with `dep:` would be a feature too.
    let named: Vec<&str> =
        features.values().flat_map(|it| it.as_array().unwrap()).flat_map(|it| it.as_str()).collect();
    let optional =
        manifest["dependencies"].as_table().unwrap().iter().filter(|(_, it)| it.get("optional").is_some());
    let implicit = optional.map(|(name, _)| name).filter(|name| !named.contains(&&*format!("dep:{name}")));
    assert_pinned("feature", features.keys().chain(implicit).cloned());
}
