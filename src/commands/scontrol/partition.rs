//! Showing, creating and updating partitions.

use super::{Entity, pairs, require, unsupported, update_failed};
use crate::commands::Context;
use crate::commands::node_view::or_null;
use crate::commands::options::Stop;
use crate::input::limits;
use crate::sched::{NodeSet, SlurmError};
use crate::site::{AccessList, AdminLevel, MemoryRule, Partition, PartitionId, SettingError, Site};
use crate::units::{Megabytes, format_duration, format_tres};

pub fn describe(site: &Site, id: PartitionId) -> Vec<String> {
    let partition = site.partition(id);
    let Partition { name, grace_time, min_nodes, priority_job_factor, priority_tier, .. } = partition;
    let yes_no = |is_so| if is_so { "YES" } else { "NO" };
    let or_unlimited = |most: Option<u32>| most.map_or("UNLIMITED".into(), |most| most.to_string());
    let nodes = NodeSet::of(site, partition.nodes.iter().copied());
    let resources = nodes.resources(site);
    let qos = partition.qos.map_or("N/A", |qos| &site.accounts.qos(qos).name);
    let default_time = partition.default_time.map_or("NONE".into(), format_duration);
    let (max_nodes, max_cpus) =
        (or_unlimited(partition.max_nodes), or_unlimited(partition.max_cpus_per_node));
    let (max_time, hidden, lln) =
        (format_duration(partition.max_time), yes_no(partition.hidden), yes_no(partition.least_loaded_first));
    let mut lines = vec![
        format!("PartitionName={name}"),
        format!(
            "AllowGroups=ALL {} {}",
            access("Accounts", &partition.accounts),
            access("Qos", &partition.qos_access)
        ),
        format!("AllocNodes=ALL Default={} QoS={qos}", yes_no(partition.is_default)),
        format!(
            "DefaultTime={default_time} DisableRootJobs=NO ExclusiveUser=NO ExclusiveTopo=NO GraceTime={grace_time} Hidden={hidden}"
        ),
        format!(
            "MaxNodes={max_nodes} MaxTime={max_time} MinNodes={min_nodes} LLN={lln} MaxCPUsPerNode={max_cpus} MaxCPUsPerSocket=UNLIMITED"
        ),
        format!("Nodes={}", or_null(nodes.host_list(site))),
        format!(
            "PriorityJobFactor={priority_job_factor} PriorityTier={priority_tier} RootOnly=NO ReqResv=NO OverSubscribe={}",
            partition.oversubscription()
        ),
        format!("OverTimeLimit=NONE PreemptMode={}", partition.preempt_mode.name()),
        format!(
            "State={} TotalCPUs={} TotalNodes={} SelectTypeParameters=NONE",
            partition.state.name(),
            resources.cpus,
            resources.nodes
        ),
        format!(
            "JobDefaults={}",
            job_defaults(partition.default_cpus_per_gpu, partition.default_memory_per_gpu)
        ),
        [memory_rule("Def", partition.default_memory), memory_rule("Max", partition.max_memory)]
            .map(|(key, value)| format!("{key}={value}"))
            .join(" "),
        format!("TRES={}", or_null(format_tres(&resources.tres(site, id)))),
    ];
    let weights = &partition.billing_weights_text;
    lines.extend((!weights.is_empty()).then(|| format!("TRESBillingWeights={weights}")));
    lines
}

fn access(kind: &str, list: &AccessList) -> String {
    match list {
        AccessList::All => format!("Allow{kind}=ALL"),
        AccessList::Allow(names) => format!("Allow{kind}={}", names.join(",")),
        AccessList::Deny(names) => format!("Deny{kind}={}", names.join(",")),
    }
}

pub fn job_defaults(cpus_per_gpu: Option<u32>, memory_per_gpu: Option<Megabytes>) -> String {
    let cpus = cpus_per_gpu.map(|cpus| format!("DefCpuPerGPU={cpus}"));
    let memory = memory_per_gpu.map(|memory| format!("DefMemPerGPU={memory}"));
    or_null(cpus.into_iter().chain(memory).collect::<Vec<_>>().join(","))
}

/// The key and the value. `kind` is `Def` or `Max`.
pub fn memory_rule(kind: &str, rule: Option<MemoryRule>) -> (String, String) {
    match rule {
        Some(MemoryRule::PerCpu(size)) => (format!("{kind}MemPerCPU"), size.to_string()),
        Some(MemoryRule::PerNode(size)) => (format!("{kind}MemPerNode"), size.to_string()),
        None => (format!("{kind}MemPerNode"), "UNLIMITED".into()),
    }
}

pub fn update(context: &mut Context, words: &[String]) -> Result<(), Stop> {
    let site = context.controller().site();
    let (name, settings) = read(words)?;
    if settings.is_empty() {
        return Err("scontrol: error: No changes specified\n".into());
    }
    let id = site.partition_named(name);
    let partition =
        changed(site, id.map_or(site.new_partition(name), |id| site.partition(id).clone()), &settings)?;
    require(context, AdminLevel::Administrator).map_err(update_failed)?;
    store(context, id.ok_or(update_failed(SlurmError::InvalidPartition))?, partition);
    Ok(())
}

pub fn create(context: &mut Context, words: &[String]) -> Result<(), Stop> {
    let failed = |error: SlurmError| format!("Error creating the partition: {error}\n");
    let site = context.controller().site();
    let (name, settings) = read(words)?;
    let partition = changed(site, Partition { min_nodes: 1, ..site.new_partition(name) }, &settings)?;
    require(context, AdminLevel::Administrator).map_err(failed)?;
    if name.is_empty() || site.partition_named(name).is_some() {
        return Err(failed(SlurmError::InvalidPartition).into());
    } else if site.partitions.len() >= limits::PARTITIONS.most {
        return Err(unsupported(&format!("a site of more than {} partitions", limits::PARTITIONS.most)));
    }
    store(context, PartitionId(site.partitions.len()), partition);
    Ok(())
}

type Settings<'a> = Vec<(&'a str, &'a str)>;

/// The partition's name, and its settings.
fn read(words: &[String]) -> Result<(&str, Settings<'_>), String> {
    let (names, settings): (Settings, Settings) =
        pairs(words)?.into_iter().partition(|(key, _)| Entity::keyed_by(key) == Some(Entity::Partition));
    Ok((names.last().map_or("", |&(_, name)| name), settings))
}

fn changed(site: &Site, before: Partition, settings: &Settings) -> Result<Partition, Stop> {
    let mut partition = before.clone();
    for &(key, value) in settings {
        partition.set(site, key, value).map_err(|error| complaint(key, value, &error))?;
    }
    // Slurm passes over such a default in silence.
    if partition.default_time != before.default_time && partition.default_time > Some(partition.max_time) {
        partition.default_time = before.default_time;
    }
    Ok(partition)
}

/// `id` is one past the last for a new partition.
fn store(context: &mut Context, id: PartitionId, partition: Partition) {
    let mut site = Site::clone(context.controller().site());
    site.partitions.iter_mut().for_each(|other| other.is_default &= !partition.is_default);
    match site.partitions.get_mut(id.0) {
        Some(old) => *old = partition,
        None => site.partitions.push(partition),
    }
    context.controller_mut().replace_site(site);
}

/// Slurm's words for a setting that it cannot take.
fn complaint(key: &str, value: &str, error: &SettingError) -> Stop {
    let word = format!("{key}={value}");
    let acceptable =
        |values| format!("Invalid input: {word}\nscontrol: error: Acceptable {key} values are {values}");
    let cause = match (error, key.to_ascii_lowercase().trim_end_matches(['+', '-'])) {
        (SettingError::NotModelled, _) => return unsupported(&word),
        (SettingError::UnknownKey, _) => {
            format!("Update of this parameter is not supported: {word}\n\nscontrol: error: Request aborted")
        }
        (_, "nodes") => return update_failed(SlurmError::InvalidNodeName),
        (_, "qos") => return update_failed(SlurmError::InvalidQos),
        (_, "tresbillingweights") => return update_failed("Invalid TRESBillingWeights specification"),
        (_, "state") => acceptable("UP, DOWN, DRAIN and INACTIVE"),
        (_, "default" | "hidden" | "lln") => acceptable("YES and NO"),
        (_, "oversubscribe" | "shared") => acceptable("NO, EXCLUSIVE, YES:#, and FORCE:#"),
        (_, "maxtime" | "defaulttime") => format!("Invalid input {word}"),
        (_, "maxnodes" | "minnodes" | "maxcpuspernode") => {
            format!("Invalid numeric value \"{value}\" for {key}.")
        }
        (_, "preemptmode") => format!("Invalid input: {word}"),
        _ => format!("Invalid {key} value: {value}"),
    };
    format!("scontrol: error: {cause}\n").into()
}
