//! The files of the site that a ParallelCluster configuration makes.

use super::configuration::{Configuration, Queue, Resource};
use crate::site::SiteFiles;

/// Spot prices change by the hour, so this share of the on-demand price stands for them.
pub const SPOT_SHARE: f64 = 0.35;
/// The CPUs that simulated users keep busy in a queue, at most.
const BUSY_CPUS: f64 = 400.0;

/// The static or the dynamic nodes of a compute resource.
struct Group {
    hosts: String,
    is_static: bool,
    weight: u32,
}

pub fn write(cluster: &Configuration, assumed: &[String]) -> SiteFiles {
    let (conf, accounts, about) = (slurm_conf(cluster), accounts(cluster), site_toml(cluster, assumed));
    SiteFiles::new(&[("slurm.conf", &conf), ("accounts.cfg", &accounts), ("site.toml", &about)])
}

fn groups(queue: &Queue, resource: &Resource) -> impl Iterator<Item = Group> + use<> {
    let kinds = [
        ("st", resource.static_nodes, resource.static_weight),
        ("dy", resource.dynamic_nodes, resource.dynamic_weight),
    ];
    let (queue, resource) = (queue.name.clone(), resource.name.clone());
    kinds.into_iter().filter(|&(_, count, _)| count > 0).map(move |(kind, count, weight)| Group {
        hosts: format!("{queue}-{kind}-{resource}-[1-{count}]"),
        is_static: kind == "st",
        weight,
    })
}

fn host_list(groups: impl Iterator<Item = Group>) -> String {
    groups.map(|group| group.hosts).collect::<Vec<_>>().join(",")
}

fn slurm_conf(cluster: &Configuration) -> String {
    let mut text = format!(
        "# What AWS ParallelCluster gives Slurm, as far as it bears on scheduling.\n\
         ClusterName=parallelcluster\nSlurmctldHost=head-node\nSchedulerType=sched/backfill\n\
         SelectType=select/cons_tres\nSelectTypeParameters={}\nEnforcePartLimits=ALL\nKillWait=30\n\
         SuspendTime={}\nSuspendTimeout=120\nResumeTimeout=1800\n",
        if cluster.schedules_memory { "CR_CPU_Memory" } else { "CR_CPU" },
        cluster.idle_minutes.map_or("INFINITE".to_owned(), |minutes| (minutes * 60).to_string()),
    );
    let all = cluster.resources().flat_map(|(queue, resource)| groups(queue, resource));
    let always_on = host_list(all.filter(|group| group.is_static));
    if !always_on.is_empty() {
        text += &format!("SuspendExcNodes={always_on}\n");
    }
    for (index, queue) in cluster.queues.iter().enumerate() {
        text += "\n";
        for resource in &queue.resources {
            text.extend(groups(queue, resource).map(|group| node_line(resource, &group)));
        }
        text += &format!(
            "PartitionName={} Nodes={} MaxTime=INFINITE State=UP{}{}{}\n",
            queue.name,
            host_list(queue.resources.iter().flat_map(|resource| groups(queue, resource))),
            if index == 0 { " Default=YES" } else { "" },
            if queue.is_exclusive { " OverSubscribe=EXCLUSIVE" } else { "" },
            queue.custom,
        );
    }
    text.extend(cluster.custom_lines.iter().map(|line| format!("{}\n", line.trim_start())));
    text
}

fn node_line(resource: &Resource, group: &Group) -> String {
    let gpus = resource.instance.gpus;
    let features = [
        Some(if group.is_static { "static" } else { "dynamic" }),
        resource.has_one_type.then_some(resource.instance.name.as_str()),
        Some(resource.name.as_str()),
        resource.has_efa.then_some("efa"),
        gpus.filter(|_| resource.name != "gpu").map(|_| "gpu"),
    ];
    format!(
        "NodeName={} CPUs={} RealMemory={} State=CLOUD Feature={} Weight={}{}{}\n",
        group.hosts,
        resource.cpus,
        resource.memory,
        features.into_iter().flatten().collect::<Vec<_>>().join(","),
        group.weight,
        gpus.map(|gpus| format!(" Gres=gpu:{}:{}", gpus.kind, gpus.count)).unwrap_or_default(),
        resource.custom,
    )
}

/// The one user of a new cluster is named by its operating system.
fn accounts(cluster: &Configuration) -> String {
    let named = ["ubuntu", "rocky", "centos"].into_iter().find(|name| cluster.system.starts_with(name));
    format!(
        "Cluster - 'parallelcluster':Fairshare=1:QOS='normal'\nParent - 'root'\n\
         User - 'root':DefaultAccount='root':AdminLevel='Administrator':Fairshare=1\n\
         Account - 'pcdefault':Description='pcdefault':Organization='pcdefault':Fairshare=1\n\
         Parent - 'pcdefault'\nUser - '{}':DefaultAccount='pcdefault':Fairshare=1\n",
        named.unwrap_or("ec2-user")
    )
}

fn site_toml(cluster: &Configuration, assumed: &[String]) -> String {
    let mut text = "format = 1\ntitle = \"ParallelCluster\"\n\
        description = \"An AWS cluster that starts an instance when a job needs one.\"\n\
        banner = \"Welcome to your ParallelCluster (simulated). `sinfo` marks the nodes that are off with ~.\"\n\n\
        [billing]\nunit = \"USD\"\n\
        meaning = \"AWS charges for each whole instance while it is on, booting and idle time included.\"\n\n\
        [load]\nusers = 8\n"
        .to_owned();
    for queue in &cluster.queues {
        let cpus = queue.resources.iter().map(|each| each.cpus * (each.static_nodes + each.dynamic_nodes));
        let demand = (BUSY_CPUS / f64::from(cpus.sum::<u32>())).clamp(0.0001, 0.2);
        let has_gpus = queue.resources.iter().all(|resource| resource.instance.gpus.is_some());
        let (name, gpus) = (&queue.name, if has_gpus { "gpus = [1]\n" } else { "" });
        text += &format!(
            "\n[[load.partition]]\nname = \"{name}\"\ndemand = {demand:.4}\nmedian_hours = 2.0\n{gpus}"
        );
    }
    let mut cards = Vec::new();
    for (queue, resource) in cluster.resources() {
        let instance = &resource.instance;
        let spot_price = (instance.price * SPOT_SHARE).min(resource.highest_spot_price.unwrap_or(f64::MAX));
        text += &format!(
            "\n[[cloud.instance]]\ntype = \"{}\"\nnodes = \"{}\"\nprice = {:.6}\nspot = {}\n",
            instance.name,
            host_list(groups(queue, resource)),
            if queue.is_spot { spot_price } else { instance.price },
            queue.is_spot,
        );
        if let Some(gpus) = instance.gpus.filter(|gpus| !cards.contains(&gpus.kind)) {
            cards.push(gpus.kind);
            let (kind, label) = (gpus.kind, gpus.kind.to_uppercase());
            text += &format!(
                "\n[gpus.{kind}]\nlabel = \"{label}\"\nmemory_gb = {}\nwatts = {}\n",
                gpus.memory_gb, gpus.watts
            );
        }
    }
    text.extend(
        assumed.iter().map(|why| format!("\n[[assumed]]\nsubject = \"instances\"\nwhy = \"{why}\"\n")),
    );
    text + "\n[[assumed]]\nsubject = \"load\"\nwhy = \"The other users and their jobs are simulated.\"\n"
}
