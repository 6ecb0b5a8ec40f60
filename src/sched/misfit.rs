//! Saying in plain words why a job can never run. Slurm seldom names the resource.

use super::gres::{GPU_OPTIONS, GpuKind};
use super::offer::Demand;
use super::{BrokenLimit, Controller, Job, LimitHolder, LimitKind, NodeSet, Reason, Refusal, SlurmError};
use crate::request::Memory;
use crate::site::{EnforcePartitionLimits, Node, PartitionId, Site};
use crate::units::{
    Megabytes, Tres, UNLIMITED, format_duration, format_duration_words, format_memory_option,
};

const CPU_OPTIONS: &[&str] = &["cpus-per-task", "ntasks-per-node", "cpus-per-gpu", "mincpus", "ntasks"];
const MEMORY_OPTIONS: &[&str] = &["mem", "mem-per-cpu", "mem-per-gpu", "exclusive"];

impl Controller {
    /// Why a job that was let in cannot run in the first of its partitions.
    pub fn explain_misfit(&self, job: &Job) -> Refusal {
        let first = job.partitions[0];
        let by_rule =
            self.check_membership(job, first).err().or_else(|| Some(self.partition_limit(job, first)?.1));
        by_rule.unwrap_or_else(|| self.demand(job, first).explain_misfit(self.partition_nodes(first)))
    }

    /// The limit of the partition that the job is over, as a pending reason and as a refusal:
    /// `EnforcePartLimits` decides which the user gets.
    pub(super) fn partition_limit(&self, job: &Job, id: PartitionId) -> Option<(Reason, Refusal)> {
        let partition = self.site.partition(id);
        let (name, counts) = (&partition.name, &job.shape.counts);
        let qos = self.site.accounts.qos(job.qos);
        let cpus = self.layout.partitions[id.0].resources.cpus;
        if counts.min_cpus > cpus {
            let cause = format!("The job needs {} CPUs, and all of {name} has {cpus}.", counts.min_cpus);
            return Some((
                Reason::PartitionConfig,
                Refusal::new(SlurmError::TooManyCpus, CPU_OPTIONS, cause),
            ));
        }
        let size = partition.nodes.len() as u32;
        let most =
            partition.max_nodes.filter(|_| !qos.has_flag("PartitionMaxNodes")).unwrap_or(size).min(size);
        let least = if qos.has_flag("PartitionMinNodes") { 1 } else { partition.min_nodes.max(1) };
        let range_is_too_wide = most < size && counts.max_nodes.is_some_and(|count| count > most);
        if !(least..=most).contains(&counts.min_nodes) || range_is_too_wide {
            let allowed = if least >= most { format!("{most}") } else { format!("{least} to {most}") };
            let cause = format!("The job needs {} nodes, and {name} allows {allowed}.", counts.min_nodes);
            let refusal = Refusal::new(SlurmError::InvalidNodeCount, &["nodes", "ntasks", "gpus"], cause);
            let reason =
                if counts.min_nodes > size { Reason::PartitionConfig } else { Reason::PartitionNodeLimit };
            return Some((reason, refusal));
        }
        let may_shrink = self.site.config.enforce_partition_limits == EnforcePartitionLimits::No;
        let limit = job
            .request
            .time_min
            .filter(|_| may_shrink)
            .or(job.time_limit)
            .filter(|_| !qos.has_flag("PartitionTimeLimit"))?;
        (limit > partition.max_time).then(|| {
            let asked =
                if limit >= UNLIMITED { "unlimited time".into() } else { format_duration_words(limit) };
            let cause = format!(
                "{name} allows {}, and the job asks for {asked}.",
                format_duration_words(partition.max_time)
            );
            let help =
                format!("Ask for {} or less, or use another partition.", format_duration(partition.max_time));
            (
                Reason::PartitionTimeLimit,
                Refusal::new(SlurmError::InvalidTimeLimit, &["time"], cause).with_help(help),
            )
        })
    }
}

impl Demand<'_> {
    /// Why the job does not fit on the partition's `nodes` even when they are empty.
    pub fn explain_misfit(&self, nodes: &NodeSet) -> Refusal {
        let left = nodes.clone().and(&self.shape.allowed);
        let required = &self.shape.required_nodes;
        let name = &self.site.partition(self.partition).name;
        let candidates = match &required[..] {
            [only] if self.shape.counts.min_nodes == 1 && left.contains(*only) => {
                Candidates { nodes: vec![self.site.node(*only)], place: "on the node asked for".into() }
            }
            _ => Candidates {
                nodes: left.iter().map(|node| self.site.node(node)).collect(),
                place: if left == *nodes {
                    format!("in {name}")
                } else {
                    format!("among the nodes left in {name}")
                },
            },
        };
        let refusal = self
            .no_nodes_left(nodes, &left)
            .or_else(|| self.too_many_gpus(&candidates))
            .or_else(|| self.too_many_cpus(&candidates))
            .or_else(|| self.too_much_memory(&candidates))
            .unwrap_or_else(|| self.no_combination(&candidates, &left));
        Refusal { detail: self.slurm_detail(&left).map(String::from), ..refusal }
    }

    /// Slurm names the resource only when it rules out every node by the node's size alone.
    fn slurm_detail(&self, nodes: &NodeSet) -> Option<&'static str> {
        let memory = match self.shape.memory {
            Memory::PerNode(size) | Memory::PerCpu(size) => size,
            Memory::PerGpu(_) => 0,
        };
        let fault = |node: &Node| match () {
            _ if node.cpus < self.shape.min_cpus_per_node => Some("CPU count per node can not be satisfied"),
            _ if node.memory < memory => Some("Memory specification can not be satisfied"),
            _ if node.tmp_disk < self.request.tmp_disk.unwrap_or(0) => {
                Some("Temporary disk specification can not be satisfied")
            }
            _ if !self.has_hardware(node) => {
                Some("Socket, core and/or thread specification can not be satisfied")
            }
            _ => None,
        };
        nodes.iter().map(|node| fault(self.site.node(node))).collect::<Option<Vec<_>>>()?.pop()
    }

    fn no_nodes_left(&self, nodes: &NodeSet, left: &NodeSet) -> Option<Refusal> {
        let name = &self.site.partition(self.partition).name;
        let (have, need) = (left.count(), self.shape.counts.min_nodes);
        let lost = self.shape.required_nodes.iter().find(|&&node| !left.contains(node));
        let cause = match (&self.request.constraint, lost) {
            (Some(features), Some(&node)) => {
                format!("{} does not have {features}.", self.site.node(node).name)
            }
            _ if have >= need => return None,
            (Some(features), _) if have == 0 => format!("No node in {name} has {features}."),
            _ => format!(
                "The job needs {need} of the {} nodes in {name}, and leaves itself {have}.",
                nodes.count()
            ),
        };
        Some(unavailable(&["constraint", "exclude", "nodelist", "nodes"], cause))
    }

    fn too_many_gpus(&self, candidates: &Candidates) -> Option<Refusal> {
        let (need, place) = (&self.shape.gpus, &candidates.place);
        let cards = |node: &Node| u64::from(need.kind.cards(node).count_ones());
        if need.is_none() {
            return None;
        }
        if let (Some(kind), 0) = (need.kind.name(self.site), candidates.largest(cards)) {
            let mut present: Vec<&str> = candidates
                .nodes
                .iter()
                .flat_map(|node| &node.gpus)
                .map(|kind| self.site.gpu_types[kind.0].as_str())
                .collect();
            present.sort_unstable();
            present.dedup();
            let help = match present[..] {
                [] => "Its nodes have no GPUs.".into(),
                [only] => format!(
                    "Its cards are {only}. The partition already picks the card, so leave the type out."
                ),
                _ => format!("Its types are {}.", present.join(" and ")),
            };
            let is_known = !matches!(need.kind, GpuKind::Unknown(_));
            let cause = if is_known {
                format!("There is no {kind} {place}.")
            } else {
                format!("This cluster has no GPU type called \"{kind}\".")
            };
            return Some(unavailable(GPU_OPTIONS, cause).with_help(help));
        }
        let (each, total) = (u64::from(self.least_gpus()), u64::from(self.shape.gpu_total()));
        self.over_capacity(candidates, cards, each, total, |count| format!("{count} GPUs"))
            .map(|cause| unavailable(GPU_OPTIONS, cause))
    }

    fn too_many_cpus(&self, candidates: &Candidates) -> Option<Refusal> {
        let each = self.least_cpus();
        let total = self.shape.counts.min_cpus;
        let cause = self.over_capacity(
            candidates,
            |node| node.cpus.into(),
            each.into(),
            total.into(),
            |count| format!("{count} CPUs"),
        )?;
        Some(unavailable(CPU_OPTIONS, cause))
    }

    fn too_much_memory(&self, candidates: &Candidates) -> Option<Refusal> {
        let times = |size: Megabytes, count: u32| size.saturating_mul(count.into());
        let smallest_node = candidates.nodes.iter().map(|node| node.cpus).min().unwrap_or(0);
        let (each, total) = match self.shape.memory {
            Memory::PerNode(size) => (size, 0),
            Memory::PerCpu(size) if self.whole_nodes => (times(size, smallest_node), 0),
            Memory::PerCpu(size) => {
                (times(size, self.shape.min_cpus_per_node), times(size, self.shape.counts.min_cpus))
            }
            Memory::PerGpu(size) => (times(size, self.least_gpus()), times(size, self.shape.gpu_total())),
        };
        let cause = self.over_capacity(
            candidates,
            |node| node.memory,
            each,
            total,
            |size| format!("{size} MB of memory"),
        )?;
        let largest = format_memory_option(candidates.largest(|node| node.memory));
        let help = match self.shape.memory {
            Memory::PerNode(_) => format!("A G is 1024 MB. The most that fits is --mem={largest}."),
            Memory::PerCpu(size) => {
                format!("Each CPU brings {size} MB. Set --mem instead, to at most {largest}.")
            }
            Memory::PerGpu(size) => {
                format!("Each GPU brings {size} MB. Set --mem instead, to at most {largest}.")
            }
        };
        Some(unavailable(MEMORY_OPTIONS, cause).with_help(help))
    }

    /// Compares a need of `each` on every node, and of `total` in all, with what there is.
    fn over_capacity(
        &self,
        candidates: &Candidates,
        capacity: impl Fn(&Node) -> u64,
        each: u64,
        total: u64,
        words: impl Fn(u64) -> String,
    ) -> Option<String> {
        let (counts, place) = (&self.shape.counts, &candidates.place);
        let mut sizes: Vec<u64> = candidates.nodes.iter().map(|node| capacity(node)).collect();
        sizes.sort_unstable_by(|a, b| b.cmp(a));
        let most_nodes = counts.max_nodes.into_iter().chain(counts.tasks).min().unwrap_or(u32::MAX);
        let (largest, all) = (*sizes.first()?, sizes.iter().take(most_nodes as usize).sum::<u64>());
        let big_enough = sizes.iter().filter(|&&size| size >= each).count();
        let on_one = if most_nodes == 1 { each.max(total) } else { each };
        if on_one > largest {
            Some(format!("The job needs {} on one node, and the most {place} is {largest}.", words(on_one)))
        } else if big_enough < counts.min_nodes as usize {
            Some(format!(
                "The job needs {} nodes with {}, and there are {big_enough} {place}.",
                counts.min_nodes,
                words(each)
            ))
        } else {
            (total > all)
                .then(|| format!("The job needs {}, and can get at most {all} {place}.", words(total)))
        }
    }

    fn no_combination(&self, candidates: &Candidates, nodes: &NodeSet) -> Refusal {
        let place = &candidates.place;
        if let Some(size) =
            self.request.tmp_disk.filter(|&size| size > candidates.largest(|node| node.tmp_disk))
        {
            return unavailable(
                &["tmp"],
                format!("No node {place} offers {size} MB of temporary disk to Slurm."),
            );
        }
        if !candidates.nodes.iter().any(|node| self.has_hardware(node)) {
            let options = &["sockets-per-node", "cores-per-socket", "threads-per-core", "extra-node-info"];
            return unavailable(options, format!("No node {place} has that many sockets, cores or threads."));
        }
        let mut room: Vec<u32> = nodes
            .iter()
            .filter_map(|node| self.offer(node, Default::default()).ok())
            .map(|offer| offer.tasks)
            .collect();
        room.sort_unstable_by(|a, b| b.cmp(a));
        let most_nodes = self.shape.counts.max_nodes.unwrap_or(u32::MAX) as usize;
        let room = room.into_iter().take(most_nodes).fold(0, u32::saturating_add);
        match self.shape.counts.tasks.filter(|&tasks| tasks > room && room > 0) {
            Some(tasks) => unavailable(
                &["ntasks", "ntasks-per-node"],
                format!("A task cannot be split between nodes, and only {room} of the {tasks} fit {place}."),
            ),
            None => unavailable(
                &["nodes", "partition"],
                format!(
                    "Each amount fits some node {place}, but too few nodes have the GPUs, CPUs and memory together."
                ),
            ),
        }
    }
}

struct Candidates<'a> {
    nodes: Vec<&'a Node>,
    /// Such as "in debug".
    place: String,
}

impl Candidates<'_> {
    fn largest(&self, capacity: impl Fn(&Node) -> u64) -> u64 {
        self.nodes.iter().map(|node| capacity(node)).max().unwrap_or(0)
    }
}

fn unavailable(options: &'static [&'static str], cause: String) -> Refusal {
    Refusal::new(SlurmError::NodeConfiguration, options, cause)
}

impl BrokenLimit {
    /// Such as "The QOS normal allows each user at most 4 GPUs."
    pub fn in_words(&self, site: &Site) -> String {
        let accounts = &site.accounts;
        let qos = |id, whom: &str| format!("The QOS {} allows {whom}", accounts.qos(id).name);
        let allows = match self.holder {
            LimitHolder::Association(id) | LimitHolder::AssociationGroup(id) => {
                let entry = accounts.association(id);
                let who = entry.user.map_or_else(
                    || format!("The account {}", entry.account),
                    |user| accounts.user(user).name.clone(),
                );
                format!("{who} is allowed")
            }
            LimitHolder::QosGroup(id) => qos(id, "all its users together"),
            LimitHolder::QosUser(id) => qos(id, "each user"),
            LimitHolder::QosAccount(id) => qos(id, "each account"),
            LimitHolder::QosJob(id) => qos(id, "a job"),
        };
        let limit = self.limit;
        let amount = |tres: &Tres| match tres {
            Tres::Cpu => format!("{limit} CPUs"),
            Tres::Memory => format!("{limit} MB of memory"),
            Tres::Node => format!("{limit} nodes"),
            Tres::Gpu => format!("{limit} GPUs"),
            other => format!("{limit} of {other}"),
        };
        match &self.kind {
            LimitKind::RunningJobs => format!("{allows} {limit} running jobs at a time."),
            LimitKind::SubmittedJobs => {
                format!("{allows} {limit} jobs in the queue; each array task counts.")
            }
            LimitKind::Wall => {
                format!("{allows} a time limit of at most {}.", format_duration_words(limit as i64))
            }
            LimitKind::Amount(tres) => format!("{allows} at most {}.", amount(tres)),
            LimitKind::PerNode(tres) => format!("{allows} at most {} on a node.", amount(tres)),
            LimitKind::Minutes(tres) | LimitKind::RunningMinutes(tres) => {
                format!("{allows} at most {limit} minutes of {tres}, counted to the time limit.")
            }
            LimitKind::Minimum(tres) => format!("{allows} no less than {}.", amount(tres)),
        }
    }

    /// The long names of the options that bear on it.
    pub fn options(&self) -> &'static [&'static str] {
        match &self.kind {
            LimitKind::RunningJobs | LimitKind::SubmittedJobs => &["array"],
            LimitKind::Wall | LimitKind::Minutes(_) | LimitKind::RunningMinutes(_) => &["time"],
            LimitKind::Amount(tres) | LimitKind::PerNode(tres) | LimitKind::Minimum(tres) => match tres {
                Tres::Cpu => CPU_OPTIONS,
                Tres::Memory => MEMORY_OPTIONS,
                Tres::Node => &["nodes"],
                _ => GPU_OPTIONS,
            },
        }
    }

    pub(super) fn refusal(&self, site: &Site) -> Refusal {
        Refusal::new(SlurmError::AccountingPolicy, self.options(), self.in_words(site))
            .with_detail(self.to_string())
    }
}
