//! `scontrol show config`.

use super::partition::{job_defaults, memory_rule};
use crate::commands::accounting::tracked_resources;
use crate::commands::options::RELEASE;
use crate::sched::Controller;
use crate::site::EnforcePartitionLimits;
use crate::units::{format_duration, format_moment};

/// The settings that are always shown, in Slurm's order, with their defaults and units.
const STANDARD: &str = include_str!("config.txt");

/// The standard settings, and then any others that the site's `slurm.conf` has.
pub fn describe(controller: &Controller) -> String {
    let site = controller.site();
    let standard = || STANDARD.lines().filter_map(|line| line.split_once('='));
    let shown = standard().map(|(key, default)| match key {
        "DefMem" => memory_rule("Def", site.config.default_memory),
        "MaxMem" => memory_rule("Max", site.config.max_memory),
        _ => (
            key.to_owned(),
            derived(controller, key).unwrap_or_else(|| written(site.written_setting(key), key, default)),
        ),
    });
    let is_standard = |key: &str| {
        let key = key.to_ascii_lowercase();
        ["defmem", "maxmem", "defcpu", "slurmctldhost"].iter().any(|start| key.starts_with(start))
            || standard().any(|(known, _)| known.eq_ignore_ascii_case(&key))
    };
    let others = site.written.iter().filter(|setting| !is_standard(&setting.key));
    let settings = shown.chain(others.map(|setting| (setting.key.clone(), setting.value.clone())));
    let lines: String = settings.map(|(key, value)| format!("{key:<23} = {value}\n")).collect();
    format!("Configuration data as of {}\n{lines}", format_moment(controller.now()))
}

fn written(value: Option<&str>, key: &str, default: &str) -> String {
    let unit = [" sec", " min"].into_iter().find(|unit| default.ends_with(unit)).unwrap_or_default();
    match value {
        Some(value) if matches!(key, "SelectTypeParameters" | "PriorityFlags") => value.to_uppercase(),
        Some(value) => [value, unit].concat(),
        None => default.to_owned(),
    }
}

/// The values that Slurm does not show as they were written.
fn derived(controller: &Controller, key: &str) -> Option<String> {
    let site = controller.site();
    let config = &site.config;
    Some(match key {
        "AccountingStorageTRES" => {
            tracked_resources(site).into_iter().map(|resource| resource.name).collect::<Vec<_>>().join(",")
        }
        "ClusterName" => config.cluster_name.clone(),
        "EnforcePartLimits" => match config.enforce_partition_limits {
            EnforcePartitionLimits::No => "NO".into(),
            EnforcePartitionLimits::Any => "ANY".into(),
            EnforcePartitionLimits::All => "ALL".into(),
        },
        "JobDefaults" => job_defaults(config.default_cpus_per_gpu, config.default_memory_per_gpu),
        "MaxNodeCount" => site.nodes.len().to_string(),
        "NEXT_JOB_ID" => controller.next_job_id().to_string(),
        "PreemptMode" => config.preempt_mode.name().into(),
        "PreemptExemptTime" => format_duration(config.preempt_exempt_time),
        "PriorityDecayHalfLife" => format_duration(config.priority.half_life),
        "PriorityCalcPeriod" => format_duration(config.priority.calc_period),
        "PriorityFavorSmall" => if config.priority.favor_small { "yes" } else { "no" }.into(),
        "PriorityMaxAge" => format_duration(config.priority.max_age),
        "SlurmctldHost[0]" => site.written_setting("SlurmctldHost").unwrap_or(site.controller_host()).into(),
        "SuspendTime" => format!("{} sec", config.suspend_time?),
        "SLURM_VERSION" => RELEASE.into(),
        _ => return None,
    })
}
