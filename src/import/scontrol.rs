//! Writes the `slurm.conf` that would make `scontrol show config`, `node` and `partition` print what they did.

use std::collections::{BTreeMap, BTreeSet};

use super::{Kind, Report};
use crate::site::Subject;
use crate::snapshot::{Fault, Output, Place, Record, without_brackets};
use crate::units::{compress_hosts, compress_hosts_sorted, count_of, expand_hosts, is_among};

/// A node's settings that keep their names. After `=` stands the value that goes without saying.
const NODE_SETTINGS: &str =
    "Sockets CoresPerSocket ThreadsPerCore RealMemory TmpDisk=0 Weight=1 CoreSpecCount=0 MemSpecLimit=0";

/// What is shown of a partition and is not a setting, or not one that matters.
const PARTITION_FACTS: &str = "PartitionName Nodes NodeSets TotalCPUs TotalNodes TRES DisableRootJobs";
const PARTITION_DEFAULTS: &str = "AllowGroups=ALL AllowAccounts=ALL AllowQos=ALL AllocNodes=ALL Default=NO \
    ExclusiveUser=NO ExclusiveTopo=NO GraceTime=0 Hidden=NO MinNodes=0 LLN=NO PriorityJobFactor=1 PriorityTier=1 \
    Priority=1 RootOnly=NO ReqResv=NO OverSubscribe=NO Shared=NO State=UP";

/// Each line has the place of the record that it was made from.
#[derive(Default)]
pub struct Conf<'a> {
    lines: Vec<(String, Option<Place<'a>>)>,
}

/// A snapshot that was published lists nodes too, but only with their states.
pub fn lists_nodes(output: &Output) -> bool {
    output.records_of("NodeName").any(|node| ["CPUTot", "CoresPerSocket"].iter().any(|key| node.has(key)))
}

/// Without `is_used`, the result is only for comparing, and nothing is reported about it.
pub fn convert<'a>(output: &Output<'a>, report: &mut Report, is_used: bool) -> Result<Conf<'a>, Fault> {
    let mut unheard = Report::default();
    let report = if is_used { report } else { &mut unheard };
    let mut conf = Conf::default();
    conf.add("# Written by Sandbatch from the output of scontrol.".into(), None);
    conf.add_settings(output, report);
    // The same output pasted twice does no harm.
    let once = |kind| {
        let mut seen = BTreeSet::new();
        output.records_of(kind).filter(|record| seen.insert(record.name())).collect::<Vec<_>>()
    };
    let (nodes, partitions) = (once("NodeName"), once("PartitionName"));
    conf.add(String::new(), None);
    conf.add_nodes(&nodes)?;
    conf.add(String::new(), None);
    let cpus: BTreeMap<&str, u64> =
        nodes.iter().map(|node| (node.name(), node.number("CPUTot").unwrap_or(0))).collect();
    for partition in &partitions {
        conf.add_partition(partition, &cpus, report)?;
    }
    conf.add_unlisted_partitions(&nodes, &partitions, report);
    let is_chatter = |line: &str| {
        ["Configuration data", "Slurmctld(", "No reservations"].iter().any(|start| line.starts_with(start))
    };
    let others: Vec<_> = output.other_lines.iter().filter(|(_, line)| !is_chatter(line)).collect();
    if let Some((place, line)) = others.first() {
        let (count, first) = (count_of(others.len(), "line"), line.chars().take(50).collect::<String>());
        report.at(
            Kind::Skipped,
            *place,
            format!("{count} that Slurm's output does not have, starting with `{first}`"),
        );
    }
    Ok(conf)
}

impl<'a> Conf<'a> {
    pub fn text(&self) -> String {
        self.lines.iter().flat_map(|(line, _)| [line, "\n"]).collect()
    }

    /// `line` is counted from 1.
    pub fn source_of(&self, line: usize) -> Option<Place<'a>> {
        self.lines.get(line.checked_sub(1)?)?.1
    }

    fn add(&mut self, line: String, source: Option<Place<'a>>) {
        self.lines.push((line, source));
    }

    fn add_settings(&mut self, output: &Output<'a>, report: &mut Report) {
        for setting in &output.settings {
            let key = setting.fields[0].0;
            let Some(value) = setting.get(key).filter(|_| key.contains(char::is_lowercase)) else { continue };
            let key = key.split('[').next().unwrap_or(key);
            let value = match value.split_once([' ', '(']) {
                // `30 sec`, `slurm(64030)`.
                Some((first, _)) if first.parse::<i64>().is_ok() || key.ends_with("User") => first,
                _ => value,
            };
            let line = if key == "JobDefaults" { value.replace(',', " ") } else { entry(key, value) };
            if value != "UNLIMITED" || key == "OverTimeLimit" {
                self.add(line, Some(setting.place));
            }
        }
        if !output.settings.is_empty() {
            return;
        }
        let message = "The output of `scontrol show config` is missing, so priorities, backfill and default memory \
                       are as in a Slurm that sets nothing.";
        report.assume(Subject::Setting, message);
        let modes = output.records_of("PartitionName").filter_map(|partition| partition.get("PreemptMode"));
        if modes.into_iter().any(|mode| mode != "OFF") {
            report.add(
                Kind::Assumed,
                "Some partitions have a PreemptMode, so a higher tier is taken to preempt them.",
            );
            self.add("PreemptType=preempt/partition_prio PreemptMode=REQUEUE".into(), None);
        }
    }

    /// Neighbours that are alike share a line.
    fn add_nodes(&mut self, nodes: &[&Record<'a>]) -> Result<(), Fault> {
        let described = nodes.iter().map(|&node| Ok((node, node_settings(node)?)));
        for group in described.collect::<Result<Vec<_>, Fault>>()?.chunk_by(|a, b| a.1 == b.1) {
            let names = compress_hosts(group.iter().map(|(node, _)| node.name()));
            self.add(format!("NodeName={names} {}", group[0].1), Some(group[0].0.place));
        }
        Ok(())
    }

    fn add_partition(
        &mut self,
        record: &Record<'a>,
        cpus: &BTreeMap<&str, u64>,
        report: &mut Report,
    ) -> Result<(), Fault> {
        let name = record.name();
        record.need("State", Some)?;
        let listed = match record.get("Nodes") {
            Some("ALL") => cpus.keys().map(|&node| node.to_owned()).collect(),
            Some(_) => record.need("Nodes", |list| expand_hosts(list).ok())?,
            None => Vec::new(),
        };
        let (known, unknown): (Vec<_>, Vec<_>) =
            listed.iter().partition(|node| cpus.contains_key(node.as_str()));
        let sum: u64 = known.iter().map(|node| cpus[node.as_str()]).sum();
        if !unknown.is_empty() {
            let message = format!(
                "the partition {name} has {}, which `scontrol show node` does not list, so it goes without them",
                compress_hosts_sorted(unknown)
            );
            report.at(Kind::Contradiction, record.place, message);
        } else if let Some(total) = record.number::<u64>("TotalCPUs").filter(|&total| total != sum) {
            let message =
                format!("the partition {name} has TotalCPUs={total}, but its nodes add up to {sum}");
            report.at(Kind::Contradiction, record.place, message);
        }

        let mut line = format!("PartitionName={name}");
        line.extend((!known.is_empty()).then(|| format!(" Nodes={}", compress_hosts_sorted(known))));
        for &(key, _) in record.fields.iter().filter(|(key, _)| !is_among(key, PARTITION_FACTS)) {
            let Some(setting) =
                record.get(key).filter(|&value| value != "UNLIMITED").map(|value| entry(key, value))
            else {
                continue;
            };
            line.extend((!is_among(&setting, PARTITION_DEFAULTS)).then(|| format!(" {setting}")));
        }
        self.add(line, Some(record.place));
        Ok(())
    }

    /// Nodes name their partitions, which is all there is to go by if those were not shown.
    fn add_unlisted_partitions(&mut self, nodes: &[&Record<'a>], listed: &[&Record], report: &mut Report) {
        let mut members: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for node in nodes {
            for partition in node.get("Partitions").into_iter().flat_map(|list| list.split(',')) {
                members.entry(partition).or_default().push(node.name());
            }
        }
        members.retain(|name, _| listed.iter().all(|partition| partition.name() != *name));
        let names = members.keys().copied().collect::<Vec<_>>().join(", ");
        if !listed.is_empty() {
            if !members.is_empty() {
                let message = format!("Nodes are in {names}, which `scontrol show partition` does not list.");
                report.add(Kind::Contradiction, message);
            }
            return;
        }
        if members.is_empty() {
            members.insert("all", nodes.iter().map(|node| node.name()).collect());
        }
        let message = "The output of `scontrol show partition` is missing, so partitions have no limits, and the \
                       largest is the default.";
        report.assume(Subject::DefaultPartition, message);
        let largest = members.iter().rev().max_by_key(|(_, nodes)| nodes.len()).map(|(&name, _)| name);
        for (name, nodes) in members {
            let default = if Some(name) == largest { " Default=YES" } else { "" };
            self.add(format!("PartitionName={name} Nodes={}{default}", compress_hosts_sorted(nodes)), None);
        }
    }
}

fn node_settings(node: &Record) -> Result<String, Fault> {
    let mut settings = vec![entry("CPUs", node.need("CPUTot", Some)?)];
    let state = node.need("RealMemory", Some).and(node.need("State", Some))?;
    for setting in NODE_SETTINGS.split(' ') {
        let (key, usual) = setting.split_once('=').unwrap_or((setting, ""));
        settings.extend(node.get(key).filter(|&value| value != usual).map(|value| entry(key, value)));
    }
    settings.extend(node.get("Gres").map(|list| entry("Gres", &without_brackets(list))));
    settings
        .extend(node.get("AvailableFeatures").or(node.get("Features")).map(|list| entry("Features", list)));
    settings.extend(state.contains("CLOUD").then(|| entry("State", "CLOUD")));
    Ok(settings.join(" "))
}

fn entry(key: &str, value: &str) -> String {
    let value = value.replace('#', "\\#").replace('"', "");
    let value = value.trim_end_matches('\\');
    if value.is_empty() || value.contains(char::is_whitespace) {
        format!("{key}=\"{value}\"")
    } else {
        format!("{key}={value}")
    }
}
