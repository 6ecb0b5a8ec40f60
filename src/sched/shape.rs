//! A request with its defaults filled in and its names looked up: what placement works from.

use super::constraint::Constraint;
use super::gres::{self, GpuKind, GpuNeed};
use super::{NodeSet, Refusal, Resources, SlurmError};
use crate::request::{Memory, Request, Sharing};
use crate::site::{MemoryRule, NodeId, Partition, Site};
use crate::units::{Megabytes, closest, expand_hosts};

#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Shape {
    pub counts: Counts,
    pub min_cpus_per_node: u32,
    /// A size of 0 takes all of each node's memory.
    pub memory: Memory,
    pub gpus: GpuNeed,
    pub licenses: Vec<(String, u32)>,
    pub required_nodes: Vec<NodeId>,
    /// Every node that its constraints and node lists leave it, in any partition.
    pub allowed: NodeSet,
    /// Subsets of `allowed` to try in turn, the preferred first.
    pub(super) pools: Vec<NodeSet>,
    pub(super) quotas: Vec<(NodeSet, u32)>,
}

/// The numbers of nodes, tasks and CPUs, once each has been derived from the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Counts {
    pub min_nodes: u32,
    pub max_nodes: Option<u32>,
    /// `None` leaves one task on each node, or `tasks_per_node` of them.
    pub tasks: Option<u32>,
    pub tasks_per_node: Option<u32>,
    pub tasks_per_socket: Option<u32>,
    pub cpus_per_task: u32,
    pub cpus_per_gpu: Option<u32>,
    /// Over all nodes.
    pub min_cpus: u32,
}

/// Slurm keeps CPUs per task in 16 bits.
const MAX_CPUS_PER_TASK: u32 = u16::MAX as u32;

impl Shape {
    /// Defaults come from `partition`, the first that the job lists.
    pub(super) fn resolve(request: &Request, site: &Site, partition: &Partition) -> Result<Self, Refusal> {
        let gpus = GpuNeed::read(request, site)?;
        let listed = nodes_named(request.node_list.as_deref(), site, &["nodelist"])?;
        let excluded = nodes_named(request.exclude.as_deref(), site, &["exclude"])?;
        if listed.overlaps(&excluded) {
            let both = listed.and(&excluded).host_list(site);
            let cause = format!("{both} is both asked for and excluded.");
            return Err(Refusal::new(SlurmError::InvalidNodeName, &["exclude"], cause));
        }
        let mut counts = Counts::derive(request, &gpus, listed.count())?;
        if !gpus.is_none() && request.cpus_per_task.is_none() && counts.cpus_per_gpu.is_none() {
            counts.cpus_per_gpu = partition.default_cpus_per_gpu.or(site.config.default_cpus_per_gpu);
        }
        // A list longer than the node count is a set to choose from.
        let is_choice = counts.max_nodes.is_some_and(|most| listed.count() > most);
        let allowed = if is_choice { listed.clone() } else { NodeSet::all(site).without(&excluded) };
        let constraint = Constraint::parse(request.constraint.as_deref(), site, &["constraint"])?;
        let mut pools: Vec<NodeSet> =
            constraint.choices.into_iter().map(|nodes| nodes.and(&allowed)).collect();
        if request.prefer.is_some() {
            let preferred = Constraint::parse(request.prefer.as_deref(), site, &["prefer"])
                .map_err(|refusal| Refusal { error: SlurmError::InvalidPreference, ..refusal })?
                .choices;
            if !partition.nodes.iter().any(|&node| preferred.iter().any(|nodes| nodes.contains(node))) {
                let cause = format!(
                    "No node in {} has the preferred features, and Slurm insists on one.",
                    partition.name
                );
                return Err(Refusal::new(SlurmError::NodeConfiguration, &["prefer"], cause));
            }
            pools.splice(..0, preferred.into_iter().map(|nodes| nodes.and(&allowed)));
        }

        let mut shape = Self {
            counts,
            min_cpus_per_node: request.min_cpus_per_node.unwrap_or(1),
            memory: request
                .memory
                .filter(|&memory| memory != Memory::PerGpu(0))
                .unwrap_or_else(|| default_memory(site, partition, &gpus)),
            gpus,
            licenses: read_licenses(request.licenses.as_deref(), site)?,
            required_nodes: if is_choice { Vec::new() } else { listed.iter().collect() },
            allowed: pools.iter().fold(NodeSet::none(site), NodeSet::or),
            pools,
            quotas: constraint.quotas,
        };
        if let Some(rule) = partition.max_memory.or(site.config.max_memory) {
            shape.respect_memory_limit(rule)?;
        }
        shape.count_cpus(request);
        Ok(shape)
    }

    /// What Slurm shows as `ReqTRES`: the least that the job could be given.
    pub fn requested(&self, site: &Site, partition: &Partition) -> Resources {
        let Counts { min_nodes, min_cpus, .. } = self.counts;
        let main_gpus = self.least_gpus();
        let others = self.gpus.others.iter().map(|(kind, count)| (kind, count.saturating_mul(min_nodes)));
        let by_kind: Vec<(&GpuKind, u32)> = others.chain([(&self.gpus.kind, main_gpus)]).collect();
        let gpus = by_kind.iter().fold(0, |sum, (_, count)| count.saturating_add(sum));
        let typed = |&(kind, count): &(&GpuKind, u32)| match kind {
            GpuKind::Type(id) => Some((*id, count)),
            _ => None,
        };
        let (size, times) = match self.memory {
            _ if self.takes_all_memory() => {
                (partition.nodes.first().map_or(0, |&node| site.node(node).memory), min_nodes)
            }
            Memory::PerNode(size) => (size, min_nodes),
            Memory::PerCpu(size) => (size, min_cpus),
            Memory::PerGpu(size) => (size, gpus),
        };
        Resources {
            cpus: min_cpus,
            memory: size.saturating_mul(times.into()),
            nodes: min_nodes,
            gpus,
            typed_gpus: by_kind.iter().filter_map(typed).collect(),
            licenses: self.licenses.clone(),
        }
    }

    pub fn takes_all_memory(&self) -> bool {
        matches!(self.memory, Memory::PerNode(0) | Memory::PerCpu(0))
    }

    /// The GPUs that must be found somewhere among its nodes, however many those are.
    pub(super) fn gpu_total(&self) -> u32 {
        self.gpus.per_job.max(self.gpus.per_task.saturating_mul(self.counts.tasks.unwrap_or(0)))
    }

    pub(super) fn least_gpus(&self) -> u32 {
        self.gpu_total().max(self.gpus.per_node.saturating_mul(self.counts.min_nodes))
    }

    /// Above `MaxMemPerCPU`, Slurm gives the job more CPUs so that the memory is paid for.
    fn respect_memory_limit(&mut self, rule: MemoryRule) -> Result<(), Refusal> {
        let times =
            |size: Megabytes, limit: Megabytes| size.div_ceil(limit).min(MAX_CPUS_PER_TASK.into()) as u32;
        match (rule, self.memory) {
            (MemoryRule::PerCpu(0) | MemoryRule::PerNode(0), _) => {}
            (MemoryRule::PerCpu(limit), Memory::PerCpu(size)) if size > limit => {
                let factor = times(size, limit);
                self.counts.cpus_per_task = self.counts.cpus_per_task.saturating_mul(factor);
                self.memory = Memory::PerCpu(size.div_ceil(factor.into()));
            }
            (MemoryRule::PerCpu(limit), Memory::PerNode(size)) => {
                self.min_cpus_per_node = self.min_cpus_per_node.max(times(size, limit));
            }
            (MemoryRule::PerNode(limit), Memory::PerNode(size)) if size > limit => {
                let cause = format!("A job may have at most {limit} MB on each node here.");
                return Err(Refusal::new(SlurmError::InvalidMemory, &["mem"], cause));
            }
            _ => {}
        }
        Ok(())
    }

    fn count_cpus(&mut self, request: &Request) {
        let gpus = self.least_gpus();
        let counts = &mut self.counts;
        let per_node = counts.tasks_per_node.unwrap_or(1);
        let tasks = match counts.tasks {
            _ if request.overcommit => counts.min_nodes,
            Some(tasks) => tasks,
            None if counts.tasks_per_node.is_some() => per_node.saturating_mul(counts.min_nodes),
            None if request.nodes.is_some_and(|(least, most)| least == most) => counts.min_nodes,
            None if request.nodes.is_none() => (self.required_nodes.len() as u32).max(1),
            None => 1,
        };
        let for_gpus = counts.cpus_per_gpu.unwrap_or(0).saturating_mul(gpus);
        counts.min_cpus = tasks.saturating_mul(counts.cpus_per_task).max(for_gpus);
        let tasks_on_node = if request.overcommit { 1 } else { per_node };
        self.min_cpus_per_node =
            self.min_cpus_per_node.max(tasks_on_node.saturating_mul(counts.cpus_per_task));
    }
}

impl Counts {
    fn derive(request: &Request, gpus: &GpuNeed, listed_nodes: u32) -> Result<Self, Refusal> {
        let mut counts = Self {
            min_nodes: request.nodes.map_or(listed_nodes.max(1), |(least, _)| least),
            max_nodes: request.nodes.map(|(_, most)| most),
            tasks: request.tasks,
            tasks_per_node: request.tasks_per_node.filter(|&count| count > 0),
            tasks_per_socket: request.number("ntasks-per-socket", 0).filter(|&count| count > 0),
            cpus_per_task: request.cpus_per_task.unwrap_or(1).max(1),
            cpus_per_gpu: request.cpus_per_gpu.filter(|&count| count > 0),
            min_cpus: 0,
        };
        if let (Some(tasks), Some(per_node), None) = (counts.tasks, counts.tasks_per_node, request.nodes) {
            counts.min_nodes = counts.min_nodes.max(tasks.div_ceil(per_node));
        }
        if counts.max_nodes.is_none_or(|most| listed_nodes <= most) {
            counts.min_nodes = counts.min_nodes.max(listed_nodes);
        }
        counts.follow_gpus(request, gpus)?;
        Ok(counts)
    }

    /// Two GPU options together fix a number of nodes or tasks, which must agree with the rest.
    fn follow_gpus(&mut self, request: &Request, gpus: &GpuNeed) -> Result<(), Refusal> {
        let clash = |cause: &str, detail: &str| Err(gres::invalid(cause).with_detail(detail));
        if gpus.is_none() {
            return match (self.cpus_per_gpu, request.memory) {
                (Some(cpus), _) => clash(
                    "--cpus-per-gpu needs a GPU request beside it.",
                    &format!("Requested cpus_per_tres=gres/gpu:{cpus} but did not request any GPU."),
                ),
                (_, Some(Memory::PerGpu(size))) => clash(
                    "--mem-per-gpu needs a GPU request beside it.",
                    &format!("Requested mem_per_tres=gres/gpu:{size} but did not request any GPU."),
                ),
                _ => Ok(()),
            };
        }
        if gpus.per_job > 0 && gpus.per_node > 0 {
            let nodes = gpus.per_job / gpus.per_node;
            if nodes == 0 {
                return clash(
                    "--gpus counts the whole job's GPUs, so it cannot be less than the number on each node.",
                    "Failed to ensure --gpus >= --gres=gpu/--gpus-per-node >= --gpus-per-socket",
                );
            }
            if !gpus.per_job.is_multiple_of(gpus.per_node) {
                return clash(
                    "--gpus counts the whole job's GPUs, so it must be a multiple of the number on each node.",
                    "Failed to validate job spec, --gpus is not multiple of --gres=gpu/--gpus-per-node",
                );
            }
            if nodes < self.min_nodes || self.max_nodes.is_some_and(|most| nodes > most) {
                return clash(
                    &format!("The two GPU counts call for {nodes} nodes, which --nodes does not allow."),
                    &format!(
                        "Failed to validate job spec. Based on --gpu and --gres=gpu/--gpus-per-node required \
                         nodes ({nodes}) doesn't fall between min_nodes ({}) and max_nodes ({}) boundaries.",
                        self.min_nodes,
                        self.max_nodes.unwrap_or(u32::MAX - 1)
                    ),
                );
            }
            (self.min_nodes, self.max_nodes) = (nodes, Some(nodes));
        }
        if gpus.per_job > 0 && gpus.per_job < self.min_nodes {
            return clash(
                "--gpus counts the whole job's GPUs, and each node needs at least one.",
                "Failed to validate job spec, --gpus < -N",
            );
        }
        if gpus.per_task > 0 && gpus.per_job > 0 {
            let tasks = gpus.per_job / gpus.per_task;
            if !gpus.per_job.is_multiple_of(gpus.per_task) {
                return clash(
                    "--gpus must be a multiple of --gpus-per-task.",
                    "Failed to validate job spec, --gpus not multiple of --gpus-per-task",
                );
            }
            if self.tasks.replace(tasks).is_some_and(|given| given != tasks) {
                return clash(
                    &format!("The two GPU counts call for {tasks} tasks, which --ntasks contradicts."),
                    "Failed to validate job spec. Based on --gpus and --gpus-per-task number of requested \
                         tasks differ from -n/--ntasks.",
                );
            }
        }
        if gpus.per_task > 0 && self.tasks.is_none() {
            let Some(per_node) = self.tasks_per_node.filter(|_| self.max_nodes == Some(self.min_nodes))
            else {
                return clash(
                    "--gpus-per-task needs a number of tasks: add --ntasks.",
                    "Failed to validate job spec. --gpus-per-task or --tres-per-task used without either --gpus \
                     or -n/--ntasks is not allowed.",
                );
            };
            self.tasks = Some(per_node.saturating_mul(self.min_nodes));
        }
        if let (Some(per_gpu), None) = (request.tasks_per_gpu, self.tasks) {
            let total = gpus.per_job.max(gpus.per_node.saturating_mul(self.min_nodes));
            self.tasks = Some(total.saturating_mul(per_gpu).max(1));
        }
        Ok(())
    }
}

/// Whether the job takes all the CPUs and GPUs of each node it is given.
pub(super) fn takes_whole_nodes(request: &Request, partition: &Partition) -> bool {
    request.sharing == Sharing::Exclusive || partition.exclusive
}

fn default_memory(site: &Site, partition: &Partition, gpus: &GpuNeed) -> Memory {
    let per_gpu = partition.default_memory_per_gpu.or(site.config.default_memory_per_gpu);
    match (per_gpu, partition.default_memory.or(site.config.default_memory)) {
        (Some(size), _) if !gpus.is_none() => Memory::PerGpu(size),
        (_, Some(MemoryRule::PerCpu(size))) => Memory::PerCpu(size),
        (_, Some(MemoryRule::PerNode(size))) => Memory::PerNode(size),
        (_, None) => Memory::PerNode(0),
    }
}

fn nodes_named(list: Option<&str>, site: &Site, option: &'static [&'static str]) -> Result<NodeSet, Refusal> {
    let refuse = |cause: String| Refusal::new(SlurmError::InvalidNodeName, option, cause);
    let Some(list) = list else { return Ok(NodeSet::none(site)) };
    let names = expand_hosts(list).map_err(|_| refuse(format!("\"{list}\" is not a list of nodes.")))?;
    let find = |name: &String| {
        site.node_named(name).ok_or_else(|| Refusal {
            help: closest(name, site.nodes.iter().map(|node| node.name.as_str()))
                .map(|meant| format!("Did you mean {meant}?")),
            ..refuse(format!("There is no node named {name} in this cluster description."))
        })
    };
    Ok(NodeSet::of(site, names.iter().map(find).collect::<Result<Vec<_>, _>>()?))
}

fn read_licenses(list: Option<&str>, site: &Site) -> Result<Vec<(String, u32)>, Refusal> {
    let read = |entry: &str| {
        let (name, count) = entry.split_once([':', '*']).unwrap_or((entry, "1"));
        let owned =
            site.config.licenses.iter().find(|(known, _)| known == name).map_or(0, |&(_, owned)| owned);
        let count = count.parse().ok().filter(|&count| count <= owned && owned > 0).ok_or_else(|| {
            let cause = format!("This cluster has {owned} licenses named \"{name}\".");
            Refusal::new(SlurmError::InvalidLicense, &["licenses"], cause)
        })?;
        Ok((name.to_owned(), count))
    };
    list.unwrap_or_default().split(',').filter(|entry| !entry.is_empty()).map(read).collect()
}
