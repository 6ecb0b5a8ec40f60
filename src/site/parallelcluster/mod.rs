//! Makes a site's files from an AWS ParallelCluster 3 configuration.

mod configuration;
mod files;
mod instance_types;
#[cfg(test)]
mod tests;
mod yaml;

use std::collections::BTreeSet;

use self::configuration::Configuration;
use self::yaml::{Fault, Value};
use super::{Cloud, SiteFiles, SiteFinding};
use crate::diagnostic::{Diagnostic, Severity};
use crate::units::format_duration_words;

/// A site made from another system's file, with an account of it in sentences.
#[derive(Clone, Debug)]
pub struct Conversion {
    pub files: SiteFiles,
    pub taken: Vec<String>,
    pub assumed: Vec<String>,
    pub skipped: Vec<String>,
    pub warnings: Vec<SiteFinding>,
}

/// Whether the text looks like a ParallelCluster file, sound or not.
pub fn is_parallelcluster(text: &str) -> bool {
    let has_key =
        |line: &str| ["Scheduling:", "HeadNode:", "SlurmQueues:"].iter().any(|key| line.starts_with(key));
    text.lines().map(str::trim_start).any(has_key)
}

/// `file` is the name that findings give to `text`.
pub fn from_parallelcluster(file: &str, text: &str) -> Result<Conversion, Box<SiteFinding>> {
    let finding = |severity, Fault { line, cause }| {
        let start = text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
        let diagnostic = Diagnostic::new(severity, "parallelcluster", start..start, cause);
        SiteFinding { file: file.to_owned(), line, diagnostic }
    };
    let error = |fault| Box::new(finding(Severity::Error, fault));
    let root = yaml::parse(text).map_err(error)?;
    let cluster = Configuration::read(&root).map_err(error)?;
    let assumed = assumed(&cluster);
    Ok(Conversion {
        files: files::write(&cluster, &assumed),
        taken: taken(&cluster),
        skipped: skipped(&root),
        assumed,
        warnings: cluster.warnings.into_iter().map(|fault| finding(Severity::Warning, fault)).collect(),
    })
}

fn taken(cluster: &Configuration) -> Vec<String> {
    let resources = cluster.resources().map(|(queue, resource)| {
        format!(
            "Queue {}: {} static and {} dynamic {}{} nodes, with CPUs={} RealMemory={}.",
            queue.name,
            resource.static_nodes,
            resource.dynamic_nodes,
            if queue.is_spot { "spot " } else { "" },
            resource.instance.name,
            resource.cpus,
            resource.memory,
        )
    });
    let memory = format!("Memory scheduling is {}.", if cluster.schedules_memory { "on" } else { "off" });
    let script =
        cluster.has_memory_script.then(|| "mem.sh leaves 85% of each node's memory to jobs.".to_owned());
    let idle = match cluster.idle_minutes {
        Some(minutes) => format!("A dynamic node stops after {minutes} idle minutes."),
        None => "A dynamic node never stops.".to_owned(),
    };
    resources.chain([memory]).chain(script).chain([idle]).collect()
}

fn assumed(cluster: &Configuration) -> Vec<String> {
    let cloud = Cloud::default();
    let elsewhere = cluster.region.as_deref().is_none_or(|region| region != "us-east-1");
    let mut sentences = vec![
        format!("An instance boots in {}.", format_duration_words(cloud.boot_seconds.into())),
        format!(
            "Prices are on-demand list prices of July 2026{}, without the head node, disks or traffic.",
            if elsewhere { " in the eastern United States" } else { "" }
        ),
    ];
    if cluster.queues.iter().any(|queue| queue.is_spot) {
        sentences.push(format!(
            "A spot instance costs {:.0}% of the on-demand price, and is taken back after {} hours on average.",
            files::SPOT_SHARE * 100.0,
            cloud.spot_lifetime_hours
        ));
    }
    let scaled = cluster.resources().filter_map(|(_, resource)| {
        let (name, like) = (&resource.instance.name, resource.instance.scaled_from.as_ref()?);
        Some(format!("The CPUs, memory and price of {name} are scaled from those of {like}."))
    });
    sentences.extend(scaled.collect::<BTreeSet<_>>());
    sentences
}

fn skipped(root: &Value) -> Vec<String> {
    let mut unread = BTreeSet::new();
    root.find_unread("", &mut unread);
    unread.into_iter().map(|(line, key)| format!("{key} (line {line})")).collect()
}
