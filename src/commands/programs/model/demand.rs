//! What a program uses, and whether the job has that much.

use super::plan::ASSUMED_PERCENT;
use super::{Device, Profile};
use crate::commands::programs::place::{Card, Place};
use crate::commands::programs::{Demand, Figure, ProgramRun};
use crate::commands::{Context, StepId};
use crate::request::ProgramModel;
use crate::units::Megabytes;

pub const CPU_UTILISATION_BESIDE_GPU: u8 = 60;
pub const CPU_UTILISATION_ALONE: u8 = 90;
pub const GPU_UTILISATION: u8 = 80;

/// Memory that a program cannot have.
#[derive(Clone, Debug, PartialEq)]
pub enum Shortage {
    /// The step has only this much left.
    Memory(Megabytes),
    /// The card has only this much left.
    GpuMemory { capacity: Megabytes, free: Megabytes },
}

/// The stated figures, with assumed ones in the gaps, and which those are. `company` programs start together.
pub fn settle(
    context: &Context,
    profile: &Profile,
    stated: &ProgramModel,
    company: u32,
) -> (Demand, Vec<Figure>) {
    let place = context.job_place();
    let cards = cards_used(context, profile, stated, place.as_ref());
    let sharers = place.as_ref().map_or(1, Place::tasks).max(company);
    let part_of =
        |whole: Megabytes| whole * Megabytes::from(ASSUMED_PERCENT) / 100 / Megabytes::from(sharers);
    let memory =
        place.as_ref().map_or(0, |place| part_of(memory_limit(place)).min(free_memory(context, place)));
    let smallest_card = cards.iter().filter_map(|card| card.memory).min().unwrap_or(0);
    let cpu_utilisation = if cards.is_empty() { CPU_UTILISATION_ALONE } else { CPU_UTILISATION_BESIDE_GPU };

    let cpus = |place: Place| {
        // A step's task has its CPUs to itself, whatever starts with it on other nodes or in other steps.
        let step = context.cluster.jobs.step(place.run, place.step).filter(|step| step.id != StepId::Batch);
        let is_task = step.is_some_and(|step| step.running_tasks.contains(&context.pid));
        (place.share.cpus / if is_task { place.tasks() } else { sharers }).max(1)
    };

    let demand = Demand {
        cpus: place.map_or(1, cpus),
        cpu_utilisation: stated.cpu_utilisation.unwrap_or(cpu_utilisation),
        memory: stated.memory.unwrap_or(memory),
        gpus: cards.iter().map(|card| card.index).collect(),
        gpu_utilisation: stated.gpu_utilisation.unwrap_or(if cards.is_empty() { 0 } else { GPU_UTILISATION }),
        gpu_memory: stated.gpu_memory.unwrap_or(part_of(smallest_card)),
        reads: stated.reads.unwrap_or(0),
        writes: stated.writes.unwrap_or(0),
    };
    let gaps = [
        (Figure::Memory, stated.memory.is_none()),
        (Figure::CpuUtilisation, stated.cpu_utilisation.is_none()),
        (Figure::GpuMemory, stated.gpu_memory.is_none() && !cards.is_empty()),
        (Figure::GpuUtilisation, stated.gpu_utilisation.is_none() && !cards.is_empty()),
    ];
    (demand, gaps.into_iter().filter_map(|(figure, is_gap)| is_gap.then_some(figure)).collect())
}

/// Asked before the program joins the record. Assumed figures are never to blame.
pub fn shortage(context: &Context, program: &ProgramRun) -> Option<Shortage> {
    let (place, demand) = (context.job_place()?, &program.demand);
    let free = free_memory(context, &place);
    if demand.memory > free {
        return Some(Shortage::Memory(free));
    }
    let cards = context.cards().into_iter().filter(|card| demand.gpus.contains(&card.index));
    let capacity = cards.filter_map(|card| card.memory).min()?;
    // Programs that see several cards may well choose different ones.
    let is_rival = |other: &&ProgramRun| demand.gpus.len() == 1 && other.demand.gpus == demand.gpus;
    let rivals = neighbours(context, &place, Figure::GpuMemory).filter(is_rival);
    let free = rivals.fold(capacity, |free, other| free.saturating_sub(other.demand.gpu_memory));
    let is_short = demand.gpu_memory > free && !program.assumed.contains(&Figure::GpuMemory);
    is_short.then_some(Shortage::GpuMemory { capacity, free })
}

fn cards_used(
    context: &Context,
    profile: &Profile,
    stated: &ProgramModel,
    place: Option<&Place>,
) -> Vec<Card> {
    let mut cards = context.visible_cards();
    let is_stated_busy = stated.gpu_memory > Some(0) || stated.gpu_utilisation > Some(0);
    let is_stated_idle = stated.gpu_memory == Some(0) || stated.gpu_utilisation == Some(0);
    if !is_stated_busy && (profile.device == Device::Cpu || (is_stated_idle && profile.device != Device::Gpu))
    {
        return Vec::new();
    }
    let tasks = place.map_or(1, Place::tasks) as usize;
    if let Some(workers) = profile.workers {
        cards.truncate(workers as usize);
    } else if tasks > 1 && cards.len() > 1 {
        let task = context.number("SLURM_LOCALID").unwrap_or(0) as usize;
        cards = vec![cards.swap_remove(task % cards.len())];
    } else if let Some(devices) = profile.lightning_devices() {
        cards.truncate(devices as usize);
    }
    cards
}

fn memory_limit(place: &Place) -> Megabytes {
    if place.share.memory == 0 { place.held.memory } else { place.share.memory }
}

/// Where memory is not scheduled nothing holds a job to its request, and all on the node draw on one pool.
fn free_on_node(context: &Context, place: &Place) -> Megabytes {
    let (node, controller) = (place.share.node, context.controller());
    let jobs = controller.node(node).jobs.iter().filter_map(|&id| controller.job(id));
    let runs = jobs.filter_map(|job| context.cluster.jobs.run(crate::commands::RunId::of(job)));
    let programs = runs.flat_map(|run| run.usage.running());
    let stated = programs.filter(|other| other.node == node && !other.assumed.contains(&Figure::Memory));
    stated.fold(controller.site().node(node).memory, |free, other| free.saturating_sub(other.demand.memory))
}

fn free_memory(context: &Context, place: &Place) -> Megabytes {
    if !context.site().config.memory_is_consumable {
        return free_on_node(context, place);
    }
    let (mut in_job, mut in_step) = (place.held.memory, memory_limit(place));
    for other in neighbours(context, place, Figure::Memory) {
        in_job = in_job.saturating_sub(other.demand.memory);
        in_step = in_step.saturating_sub(if other.step == place.step { other.demand.memory } else { 0 });
    }
    in_job.min(in_step)
}

/// The job's other programs on this node for which `figure` is stated.
fn neighbours<'a>(
    context: &'a Context,
    place: &Place,
    figure: Figure,
) -> impl Iterator<Item = &'a ProgramRun> {
    let node = place.share.node;
    let running = context.usage().into_iter().flat_map(|usage| usage.running());
    running.filter(move |other| other.node == node && !other.assumed.contains(&figure))
}
