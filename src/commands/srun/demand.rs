//! What a step asks of its job's allocation, with all that it inherits filled in.

use super::is_typed;
use crate::request::{Memory, Reading};
use crate::sched::{GpuKind, GpuNeed, Job, Share, SlurmError};
use crate::site::{NodeId, Site};
use crate::units::expand_hosts;

pub struct Demand<'a> {
    pub site: &'a Site,
    /// What the job has.
    pub held: &'a [Share],
    pub min_nodes: usize,
    pub max_nodes: usize,
    pub required: Vec<NodeId>,
    pub excluded: Vec<NodeId>,
    /// `--relative`.
    pub first_node: Option<usize>,
    pub tasks: Tasks,
    pub tasks_per_node: Option<u32>,
    pub cpus_per_task: u32,
    /// It takes only the CPUs that its tasks need, and not all that the job has on its nodes.
    pub is_exact: bool,
    pub overcommits: bool,
    pub overlaps: bool,
    /// A size of 0 is all that the job has, and leaves it free for other steps.
    pub memory: Memory,
    pub gpu_kind: GpuKind,
    pub gpus: Gpus,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Tasks {
    Total(u32),
    OnEachNode(u32),
    AsManyAsFit,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Gpus {
    None,
    Total(u32),
    OnEachNode(u32),
    ForEachTask(u32),
}

impl<'a> Demand<'a> {
    pub fn new(reading: &Reading, job: &'a Job, site: &'a Site, owns_job: bool) -> Result<Self, SlurmError> {
        let request = &reading.request;
        let held = &job.allocation.as_ref().ok_or(SlurmError::AlreadyDone)?.shares[..];
        let most = request.tasks.map_or(held.len(), |tasks| held.len().min(tasks as usize));
        let asked = request.nodes.filter(|_| !owns_job);
        let (min_nodes, max_nodes) =
            asked.map_or((most, most), |(least, most)| (least as usize, most as usize));
        let step_only = |list: &'_ Option<String>| nodes_named(list.as_deref().filter(|_| !owns_job), site);

        let tasks = match (request.tasks, request.tasks_per_node) {
            (Some(total), _) => Tasks::Total(total),
            (_, Some(each)) => Tasks::OnEachNode(each),
            _ if request.tasks_per_gpu.is_some() => Tasks::Total(held.iter().map(|share| share.tasks).sum()),
            _ if request.cpus_per_task.is_some() => Tasks::AsManyAsFit,
            _ => Tasks::OnEachNode(1),
        };
        // For a job of its own, `--exclusive` is about the nodes and not the step.
        let is_exact = match request.has("exclusive") {
            true => !owns_job,
            false => request.has("exact") || request.cpus_per_task.is_some(),
        };
        let (gpu_kind, gpus) = gpus_wanted(reading, job, site)?;
        Ok(Self {
            site,
            held,
            min_nodes,
            max_nodes,
            required: step_only(&request.node_list)
                .into_iter()
                .collect::<Option<_>>()
                .ok_or(SlurmError::NodeConfiguration)?,
            excluded: step_only(&request.exclude).into_iter().flatten().collect(),
            first_node: request.number("relative", 0).map(|index| index as usize),
            tasks,
            tasks_per_node: request.tasks_per_node,
            cpus_per_task: request.cpus_per_task.unwrap_or(1).max(1),
            is_exact: is_exact && !request.has("whole"),
            overcommits: request.overcommit,
            overlaps: request.has("overlap"),
            memory: request.memory.unwrap_or(Memory::PerNode(0)),
            gpu_kind,
            gpus,
        })
    }
}

/// What is typed wins over what the environment passes on, and that over the job's `--gres`.
fn gpus_wanted(reading: &Reading, job: &Job, site: &Site) -> Result<(GpuKind, Gpus), SlurmError> {
    let request = &reading.request;
    let names_gpus =
        ["gres", "gpus", "gpus-per-node", "gpus-per-socket"].iter().any(|option| request.has(option));
    let need = match names_gpus || request.tres_per_task.is_some() {
        true => GpuNeed::read(request, site).map_err(|refusal| refusal.error)?,
        false => job.shape.gpus.clone(),
    };
    let gpus = match need {
        _ if is_typed(reading, "gres") || is_typed(reading, "gpus-per-node") => {
            Gpus::OnEachNode(need.per_node)
        }
        GpuNeed { per_task: count @ 1.., .. } => Gpus::ForEachTask(count),
        _ if is_typed(reading, "gpus") || need.per_node == 0 => Gpus::Total(need.per_job),
        _ => Gpus::OnEachNode(need.per_node),
    };
    Ok((need.kind, if matches!(gpus, Gpus::Total(0) | Gpus::OnEachNode(0)) { Gpus::None } else { gpus }))
}

/// `None` for each name that is no node's.
fn nodes_named(list: Option<&str>, site: &Site) -> Vec<Option<NodeId>> {
    let names = list.and_then(|list| expand_hosts(list).ok()).unwrap_or_default();
    names.iter().map(|name| site.node_named(name)).collect()
}
