//! The effective request: what the job asks for once defaults are filled in.

use crate::request::{MEMORY_OPTIONS, Memory, Reading, Source};
use crate::sched::Job;
use crate::site::{Site, Subject};
use crate::units::{Seconds, format_duration_words, format_memory_words};

#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    pub label: &'static str,
    pub value: String,
    pub source: SettingSource,
}

#[derive(Clone, Debug, PartialEq)]
pub enum SettingSource {
    Script,
    CommandLine,
    Default,
    /// A default that the site has not published, with the reason for the assumption.
    AssumedDefault(String),
}

pub(super) fn effective(site: &Site, job: &Job, reading: &Reading, time_limit: Seconds) -> Vec<Setting> {
    let setting = |label, value: String, options: &[&str], assumed: Option<&str>| {
        let source = match options.iter().find_map(|name| reading.option(name)).map(|option| option.source) {
            Some(Source::Script) => SettingSource::Script,
            Some(Source::CommandLine | Source::Environment) => SettingSource::CommandLine,
            None => {
                assumed.map_or(SettingSource::Default, |why| SettingSource::AssumedDefault(why.to_owned()))
            }
        };
        Setting { label, value, source }
    };
    let (about, accounts, counts) = (&site.about, &site.accounts, &job.shape.counts);
    let partitions: Vec<&str> = job.partitions.iter().map(|&id| site.partition(id).name.as_str()).collect();
    let gpus = job.shape.requested(site, site.partition(job.partitions[0])).gpus;
    let gpus = match job.shape.gpus.kind.name(site) {
        _ if gpus == 0 => "none".into(),
        Some(kind) => format!("{gpus} × {kind}"),
        None => gpus.to_string(),
    };
    let nodes = match counts.max_nodes.filter(|&most| most > counts.min_nodes) {
        Some(most) => format!("{} to {most}", counts.min_nodes),
        None => job.expected_nodes.unwrap_or(counts.min_nodes).to_string(),
    };
    let tasks = counts.tasks.unwrap_or(counts.min_nodes.saturating_mul(counts.tasks_per_node.unwrap_or(1)));
    let (cpu_label, cpus) =
        counts.cpus_per_gpu.map_or(("CPUs per task", counts.cpus_per_task), |cpus| ("CPUs per GPU", cpus));
    let (memory, memory_key) = match job.shape.memory {
        _ if job.shape.takes_all_memory() => ("all of each node's".into(), "DefMemPerNode"),
        Memory::PerNode(size) => (format!("{} per node", format_memory_words(size)), "DefMemPerNode"),
        Memory::PerCpu(size) => (format!("{} per CPU", format_memory_words(size)), "DefMemPerCPU"),
        Memory::PerGpu(size) => (format!("{} per GPU", format_memory_words(size)), "DefMemPerGPU"),
    };
    let default_partition = about.assumed(Subject::DefaultPartition, partitions[0]);
    let mut settings = vec![
        setting("Job name", job.name.clone(), &["job-name"], None),
        setting("Partition", partitions.join(", "), &["partition"], default_partition),
        setting("Nodes", nodes, &["nodes", "nodelist"], None),
        setting("Tasks", tasks.to_string(), &["ntasks", "ntasks-per-node", "ntasks-per-gpu"], None),
        setting(cpu_label, cpus.to_string(), &["cpus-per-task", "cpus-per-gpu"], None),
        setting("GPUs", gpus, &["gpus", "gres", "gpus-per-node", "gpus-per-task"], None),
        setting("Memory", memory, &MEMORY_OPTIONS, about.assumed(Subject::Setting, memory_key)),
        setting("Time limit", format_duration_words(time_limit), &["time"], None),
        setting("Account", accounts.association(job.association).account.clone(), &["account"], None),
        setting("QOS", accounts.qos(job.qos).name.clone(), &["qos"], None),
    ];
    let extras = [
        ("Array", "array"),
        ("Constraint", "constraint"),
        ("Dependency", "dependency"),
        ("Exclusive", "exclusive"),
    ];
    for (label, name) in extras {
        let value = reading.option(name).map(|option| option.value.clone().unwrap_or_else(|| "yes".into()));
        settings.extend(value.map(|value| setting(label, value, &[name], None)));
    }
    settings
}
