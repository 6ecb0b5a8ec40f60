//! Settings that Slurm accepts and that cannot all be meant.

use super::{Kind, Report};
use crate::site::{MemoryRule, NodeId, Partition, PreemptMode, PreemptType, Site};
use crate::units::{Tres, compress_hosts_sorted, count_of, format_duration};

pub fn within(site: &Site, report: &mut Report) {
    let mut say = |message: String| report.add(Kind::Contradiction, message);
    for partition in &site.partitions {
        of_partition(site, partition)
            .into_iter()
            .flatten()
            .for_each(|fault| say(format!("The partition {} {fault}.", partition.name)));
    }
    if let Some(nodes) = nodes_where(site, |node| site.partitions_of(node).next().is_none()) {
        say(format!("No partition has {nodes}, so no job can run there."));
    }
    if let Some(nodes) = nodes_where(site, |node| site.node(node).memory == 1) {
        say(format!("There is no RealMemory for {nodes}, so a job can ask for only 1 MB there."));
    }
    let preempts = site.partitions.iter().any(|partition| partition.preempt_mode != PreemptMode::Off);
    if preempts && site.config.preempt_type == PreemptType::None {
        say("There is a PreemptMode but no PreemptType, so no job is preempted.".into());
    }
}

fn of_partition(site: &Site, partition: &Partition) -> [Option<String>; 5] {
    let nodes = || partition.nodes.iter().map(|&node| site.node(node));
    let long_default = partition.default_time.filter(|&default| default > partition.max_time);
    let memory = match (
        partition.default_memory.or(site.config.default_memory),
        partition.max_memory.or(site.config.max_memory),
    ) {
        (Some(MemoryRule::PerCpu(default)), Some(MemoryRule::PerCpu(most)))
        | (Some(MemoryRule::PerNode(default)), Some(MemoryRule::PerNode(most)))
            if default > most =>
        {
            Some(format!("gives {default} MB by default, and allows at most {most} MB"))
        }
        (Some(MemoryRule::PerCpu(default) | MemoryRule::PerNode(default)), _) => {
            let largest = nodes().map(|node| node.memory).max().filter(|&largest| default > largest);
            largest.map(|largest| {
                format!("gives {default} MB by default, and its largest node has {largest} MB")
            })
        }
        (None, _) => None,
    };
    let is_unknown_gpu = |tres: &&Tres| matches!(tres, Tres::GpuOfType(kind) if !site.gpu_types.iter().any(|known| known.eq_ignore_ascii_case(kind)));
    let least = partition.min_nodes as usize;
    [
        partition.nodes.is_empty().then(|| "has no nodes".to_owned()),
        long_default.map(|default| {
            format!(
                "has DefaultTime={}, above its MaxTime={}",
                format_duration(default),
                format_duration(partition.max_time)
            )
        }),
        (least > partition.nodes.len().max(1))
            .then(|| format!("has MinNodes={least}, and only {}", count_of(partition.nodes.len(), "node"))),
        memory,
        partition
            .billing_weights
            .keys()
            .find(is_unknown_gpu)
            .map(|tres| format!("bills {tres}, which no node has")),
    ]
}

/// Where `slurm.conf`, which is used, differs from what the controller is running with.
pub fn with_running_cluster(site: &Site, running: &Site, report: &mut Report) {
    let mut say =
        |message: String| report.add(Kind::Contradiction, format!("{message}; slurm.conf is used."));
    let hardware = |site: &Site, name: &str| {
        site.node_named(name).map(|id| site.node(id)).map(|node| (node.cpus, node.memory, node.gpus.len()))
    };
    if let Some(nodes) = nodes_where(running, |node| site.node_named(&running.node(node).name).is_none()) {
        say(format!("scontrol lists {nodes}, and slurm.conf does not"));
    }
    let differs = |node| {
        let name = &site.node(node).name;
        hardware(running, name).is_some_and(|theirs| Some(theirs) != hardware(site, name))
    };
    if let Some(nodes) = nodes_where(site, differs) {
        say(format!("scontrol and slurm.conf differ in the CPUs, memory or GPUs of {nodes}"));
    }
    let terms = |site: &Site, partition: &Partition| {
        let nodes = site.host_list(partition.nodes.iter().copied());
        [("Nodes", nodes), ("MaxTime", format_duration(partition.max_time))]
    };
    for theirs in &running.partitions {
        let Some(ours) = site.partition_named(&theirs.name).map(|id| site.partition(id)) else {
            say(format!("scontrol lists the partition {}, and slurm.conf does not", theirs.name));
            continue;
        };
        for ((key, written), (_, shown)) in terms(site, ours).into_iter().zip(terms(running, theirs)) {
            if written != shown && shown != "UNLIMITED" {
                say(format!(
                    "The partition {} has {key}={shown} in scontrol and {written} in slurm.conf",
                    ours.name
                ));
            }
        }
    }
}

fn nodes_where(site: &Site, holds: impl Fn(NodeId) -> bool) -> Option<String> {
    let names = site.node_ids().filter(|&node| holds(node)).map(|node| &site.node(node).name);
    Some(compress_hosts_sorted(names)).filter(|list| !list.is_empty())
}
