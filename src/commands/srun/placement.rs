//! Finding a step's share of its job's allocation.

use super::demand::{Demand, Gpus, Tasks};
use crate::commands::{Run, StepId};
use crate::request::Memory;
use crate::sched::{Share, SlurmError, deal, lowest_bits, pack};

/// Slurm's `MaxTasksPerNode`, which bounds `--overcommit`.
const MAX_TASKS_PER_NODE: u32 = 512;

pub enum Unplaced {
    /// Other steps have what it needs.
    Busy,
    /// Slurm 24.11 refuses `--overlap` with memory by the CPU where other steps have all the memory.
    NoMemoryToOverlap,
    Never(SlurmError),
}

/// What a job's running steps leave of its allocation. The batch step takes nothing from the others.
pub fn free_of_steps(held: &[Share], run: &Run) -> Vec<Share> {
    let mut free = held.to_vec();
    for step in
        run.steps.iter().filter(|step| step.is_running() && step.id != StepId::Batch && !step.overlaps)
    {
        for taken in &step.shares {
            let Some(left) = free.iter_mut().find(|share| share.node == taken.node) else { continue };
            left.cpus = left.cpus.saturating_sub(taken.cpus);
            left.cpu_ids.retain(|cpu| !taken.cpu_ids.contains(cpu));
            left.gpus &= !taken.gpus;
            if !step.shares_memory {
                left.memory = left.memory.saturating_sub(taken.memory);
            }
        }
    }
    free
}

impl Demand<'_> {
    pub fn place(&self, run: &Run) -> Result<Vec<Share>, Unplaced> {
        let on_idle_job = self.fit(self.held, run.next_node).map_err(Unplaced::Never)?;
        let free = free_of_steps(self.held, run);
        if !self.overlaps {
            return self.fit(&free, run.next_node).map_err(|_| Unplaced::Busy);
        }
        let is_spent = |share: &Share| free.iter().any(|left| left.node == share.node && left.memory == 0);
        if matches!(self.memory, Memory::PerCpu(1..)) && on_idle_job.iter().any(is_spent) {
            return Err(Unplaced::NoMemoryToOverlap);
        }
        Ok(on_idle_job)
    }

    fn fit(&self, free: &[Share], next_node: usize) -> Result<Vec<Share>, SlurmError> {
        let chosen = self.choose_nodes(free, next_node)?;
        let room: Vec<u32> = chosen.iter().map(|&at| self.room_for_tasks(&free[at])).collect();
        let tasks = match self.tasks {
            Tasks::Total(total) => deal(total, &room),
            Tasks::OnEachNode(count) => vec![count; chosen.len()],
            Tasks::AsManyAsFit => room.clone(),
        };
        let is_short = matches!(self.tasks, Tasks::Total(total) if tasks.iter().sum::<u32>() < total);
        if is_short || tasks.iter().zip(&room).any(|(tasks, room)| tasks > room) {
            return Err(SlurmError::TooManyCpus);
        }
        let cards: Vec<u32> = chosen.iter().map(|&at| self.cards(&free[at]).count_ones()).collect();
        let gpus = match self.gpus {
            Gpus::None => vec![0; chosen.len()],
            Gpus::Total(total) if total > cards.iter().sum() => return Err(SlurmError::InvalidGres),
            Gpus::Total(total) => pack(total, &cards),
            Gpus::OnEachNode(count) => vec![count; chosen.len()],
            Gpus::ForEachTask(count) => tasks.iter().map(|tasks| tasks * count).collect(),
        };
        chosen
            .iter()
            .enumerate()
            .map(|(index, &at)| self.take(at, &free[at], tasks[index], gpus[index]))
            .collect()
    }

    /// Positions in the allocation, ascending. The search goes round from where the last step's ended.
    fn choose_nodes(&self, free: &[Share], next_node: usize) -> Result<Vec<usize>, SlurmError> {
        let position =
            |node| free.iter().position(|share| share.node == node).ok_or(SlurmError::NodeConfiguration);
        let mut chosen = self.required.iter().map(|&node| position(node)).collect::<Result<Vec<_>, _>>()?;
        chosen.sort_unstable();
        chosen.dedup();
        if chosen.len() > self.max_nodes {
            return Err(SlurmError::NodeConfiguration);
        }
        chosen.iter().try_for_each(|&at| self.check_node(at, &free[at]))?;
        let (first, mut fault) = (self.first_node.unwrap_or(next_node), SlurmError::NodeConfiguration);
        for at in (0..free.len()).map(|offset| (first + offset) % free.len()) {
            if chosen.len() < self.max_nodes
                && !chosen.contains(&at)
                && !self.excluded.contains(&free[at].node)
            {
                match self.check_node(at, &free[at]) {
                    Ok(()) => chosen.push(at),
                    Err(error) => fault = error,
                }
            }
        }
        chosen.sort_unstable();
        if chosen.len() < self.min_nodes { Err(fault) } else { Ok(chosen) }
    }

    /// Whether the node could take one task.
    fn check_node(&self, at: usize, free: &Share) -> Result<(), SlurmError> {
        let gpus = match self.gpus {
            Gpus::None => 0,
            Gpus::Total(_) => 1,
            Gpus::OnEachNode(count) | Gpus::ForEachTask(count) => count,
        };
        self.take(at, free, 1, gpus)?;
        if self.room_for_tasks(free) == 0 { Err(SlurmError::TooManyCpus) } else { Ok(()) }
    }

    fn room_for_tasks(&self, free: &Share) -> u32 {
        let by_cpus = if self.overcommits && free.cpus > 0 {
            MAX_TASKS_PER_NODE
        } else {
            free.cpus / self.cpus_per_task
        };
        let by_gpus = match self.gpus {
            Gpus::ForEachTask(count) => self.cards(free).count_ones() / count,
            _ => u32::MAX,
        };
        by_cpus.min(by_gpus).min(self.tasks_per_node.unwrap_or(u32::MAX))
    }

    fn take(&self, at: usize, free: &Share, tasks: u32, gpus: u32) -> Result<Share, SlurmError> {
        let held = &self.held[at];
        let cpus =
            if self.is_exact { tasks.saturating_mul(self.cpus_per_task).min(held.cpus) } else { held.cpus };
        let (memory, is_counted) = match self.memory {
            Memory::PerNode(0) | Memory::PerCpu(0) | Memory::PerGpu(0) => (held.memory, false),
            Memory::PerNode(size) => (size, true),
            Memory::PerCpu(size) => (size.saturating_mul(cpus.into()), true),
            Memory::PerGpu(size) => (size.saturating_mul(gpus.into()), true),
        };
        if gpus > self.cards(free).count_ones() {
            Err(SlurmError::InvalidGres)
        } else if cpus > free.cpus {
            Err(SlurmError::TooManyCpus)
        } else if is_counted && memory > free.memory {
            Err(SlurmError::InvalidMemory)
        } else {
            let cpu_ids = free.cpu_ids.iter().copied().take(cpus as usize).collect();
            Ok(Share {
                node: free.node,
                tasks,
                cpus,
                cpu_ids,
                memory,
                gpus: lowest_bits(self.cards(free), gpus),
            })
        }
    }

    fn cards(&self, free: &Share) -> u64 {
        free.gpus & self.gpu_kind.cards(self.site.node(free.node))
    }
}
