//! One stay of a job on its nodes: what its programs did to each node and each GPU.

use std::ops::Range;
use std::rc::Rc;

use super::{Curve, Portion, Totals};
use crate::commands::programs::{ProgramRun, Usage};
use crate::commands::{Cluster, Run, RunId};
use crate::sched::{Allocation, Job, Share};
use crate::site::{GpuTypeId, NodeId, Site};
use crate::units::{Megabytes, Seconds, Time};

/// DCGM's "memory utilization" is how busy a card's memory is, and not how full. No `#SIM` key states
/// it, so it is taken to be this share of how busy the card is.
pub const MEMORY_ACTIVITY: f64 = 0.3;

#[derive(Clone, Debug)]
pub struct RunUsage {
    /// The record of this run.
    pub job: Rc<Job>,
    pub allocation: Rc<Allocation>,
    /// While it held its nodes.
    pub times: Range<Time>,
    pub nodes: Vec<NodeUsage>,
    pub gpus: Vec<GpuUsage>,
    /// In watts: hosts, GPUs and the cooling of both.
    pub power: Curve,
    /// As `seff` has it: the largest step's sum of its tasks' peaks.
    pub step_memory: Megabytes,
    pub totals: Totals,
    pub usage: Usage,
}

#[derive(Clone, Debug)]
pub struct NodeUsage {
    pub share: Share,
    pub busy_cpus: Curve,
    /// In megabytes.
    pub memory: Curve,
    /// In megabytes a second.
    pub reading: Curve,
    pub writing: Curve,
    /// In watts, without its GPUs.
    pub power: Curve,
}

#[derive(Clone, Debug)]
pub struct GpuUsage {
    pub node: NodeId,
    /// On its node.
    pub index: u32,
    pub kind: GpuTypeId,
    /// `None` where the site does not say.
    pub capacity: Option<Megabytes>,
    /// In percent.
    pub utilisation: Curve,
    /// In megabytes.
    pub memory: Curve,
    /// In watts.
    pub power: Curve,
}

/// A card's account, in the whole numbers that DCGM reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GpuFigures {
    pub seconds: Seconds,
    pub joules: u64,
    /// In percent: the mean, the most and the least.
    pub sm: [u64; 3],
    pub memory_activity: [u64; 3],
    pub peak_memory: Megabytes,
}

/// The programs on one node or one card, during one run.
struct Meter<'a> {
    programs: Vec<&'a ProgramRun>,
    times: &'a Range<Time>,
}

impl RunUsage {
    /// `None` for a record that never held nodes.
    pub fn of(cluster: &Cluster, job: &Rc<Job>) -> Option<Self> {
        let (site, now) = (&**cluster.simulation.site(), cluster.simulation.now());
        let (allocation, start) = (job.allocation.clone()?, job.start_time?);
        let unlaunched = Run::default();
        let Run { usage, steps, .. } = cluster.jobs.run(RunId::of(job)).unwrap_or(&unlaunched);
        // A program that ignores the request to stop works on until it is killed.
        let ends = usage.programs.iter().map(|program| program.end.map_or(now, |(end, _)| end));
        let times = start..ends.fold(job.ended_at().unwrap_or(now), Time::max);

        let (mut nodes, mut gpus) = (Vec::new(), Vec::new());
        for share in &allocation.shares {
            let programs = usage.programs.iter().filter(|program| program.node == share.node).collect();
            let meter = Meter { programs, times: &times };
            nodes.push(meter.node(site, share));
            gpus.extend(share.gpu_indices().map(|index| meter.gpu(site, share.node, index)));
        }
        let parts = nodes.iter().map(|node| &node.power).chain(gpus.iter().map(|gpu| &gpu.power));
        let power = Curve::sum(parts).map(|watts| watts * site.about.energy.pue);
        let memories =
            steps.iter().map(|step| usage.peak_memory(step.id) * Megabytes::from(step.tasks().max(1)));
        let cpu_seconds: Seconds = steps.iter().map(|step| usage.cpu_seconds(step.id, now)).sum();

        let (held, elapsed, length) = (&allocation.resources, job.elapsed(now), (times.end - start) as f64);
        let filled =
            |memory: &Curve, size: Megabytes| Portion { used: memory.integral(), held: size as f64 * length };
        let busy =
            |gpu: &GpuUsage| Portion { used: gpu.utilisation.integral() / 100.0, held: elapsed as f64 };
        let totals = Totals {
            elapsed,
            cost: job.cost(now),
            cpu: Portion { used: cpu_seconds as f64, held: f64::from(held.cpus) * elapsed as f64 },
            memory: nodes.iter().map(|node| filled(&node.memory, node.share.memory)).sum(),
            gpu: gpus.iter().map(busy).sum(),
            gpu_memory: gpus.iter().filter_map(|gpu| Some(filled(&gpu.memory, gpu.capacity?))).sum(),
            joules: power.integral(),
            gpu_joules: gpus.iter().fold(0.0, |sum, gpu| sum + gpu.power.integral()),
            grams: site.about.energy.grams(power.integral()),
        };
        let (job, step_memory, usage) = (job.clone(), memories.max().unwrap_or(0), usage.clone());
        Some(Self { job, allocation, times, nodes, gpus, power, step_memory, totals, usage })
    }

    pub fn time_waited(&self) -> Seconds {
        self.times.start - self.job.submit_time
    }

    /// A quantity of each node, added up.
    pub fn on_nodes(&self, quantity: impl Fn(&NodeUsage) -> &Curve) -> Curve {
        Curve::sum(self.nodes.iter().map(quantity))
    }

    /// `value`, for as long as the run lasted.
    pub fn level(&self, value: f64) -> Curve {
        Curve::of([(self.times.clone(), value)])
    }

    /// The node that came nearest to its limit of memory.
    pub fn fullest_node(&self) -> &NodeUsage {
        let fullness = |node: &NodeUsage| node.memory.peak() / node.share.memory.max(1) as f64;
        let fullest =
            self.nodes.iter().rev().max_by(|left, right| fullness(left).total_cmp(&fullness(right)));
        fullest.expect("an allocation has a node")
    }

    /// The job's energy on some of its nodes, for part of the run.
    pub fn joules_on(&self, site: &Site, shares: &[Share], window: &Range<Time>) -> f64 {
        let is_chosen = |node: NodeId| shares.iter().any(|share| share.node == node);
        let hosts = self.nodes.iter().filter(|node| is_chosen(node.share.node)).map(|node| &node.power);
        let gpus = self.gpus.iter().filter(|gpu| is_chosen(gpu.node)).map(|gpu| &gpu.power);
        Curve::sum(hosts.chain(gpus)).integral_over(window) * site.about.energy.pue
    }
}

impl GpuUsage {
    pub fn figures(&self) -> GpuFigures {
        let whole = |value: f64| libm::round(value) as u64;
        let sm = [self.utilisation.mean(), self.utilisation.peak(), self.utilisation.least()];
        GpuFigures {
            seconds: self.power.length(),
            joules: whole(self.power.integral()),
            sm: sm.map(whole),
            memory_activity: sm.map(|percent| whole(percent * MEMORY_ACTIVITY)),
            peak_memory: whole(self.memory.peak()),
        }
    }
}

impl Meter<'_> {
    fn node(&self, site: &Site, share: &Share) -> NodeUsage {
        let busy_cpus = self.while_working(|program| {
            f64::from(program.demand.cpus) * f64::from(program.demand.cpu_utilisation) / 100.0
        });
        // Of a step's tasks, the first reads and writes for all.
        let rate = |program: &ProgramRun, size: Megabytes| {
            if program.rank == 0 { size as f64 / program.progress.total.max(1) as f64 } else { 0.0 }
        };
        NodeUsage {
            share: share.clone(),
            memory: self.while_alive(|program| program.demand.memory),
            reading: self.while_working(|program| rate(program, program.demand.reads)),
            writing: self.while_working(|program| rate(program, program.demand.writes)),
            power: busy_cpus.map(|busy| site.about.energy.host_watts(share.cpus, busy, share.memory)),
            busy_cpus,
        }
    }

    fn gpu(&self, site: &Site, node: NodeId, index: u32) -> GpuUsage {
        let programs = self.programs.iter().copied().filter(|program| program.demand.gpus.contains(&index));
        let meter = Meter { programs: programs.collect(), times: self.times };
        let kind = site.node(node).gpus[index as usize];
        let card = site.about.gpus.get(&site.gpu_types[kind.0]);
        let capacity = card.map(|card| Megabytes::from(card.memory_gb) * 1024);
        let wanted = meter.while_working(|program| program.demand.gpu_utilisation.into());
        let utilisation = wanted.map(|percent| percent.min(100.0));
        let memory = meter.while_alive(|program| program.demand.gpu_memory);
        GpuUsage {
            memory: memory.map(|size| capacity.map_or(size, |most| size.min(most as f64))),
            power: utilisation.map(|percent| site.gpu_power(kind).at(percent)),
            node,
            index,
            kind,
            capacity,
            utilisation,
        }
    }

    /// A suspended program keeps its memory.
    fn while_alive(&self, size: impl Fn(&ProgramRun) -> Megabytes) -> Curve {
        let parts = self.programs.iter().map(|program| (self.life_of(program), size(program) as f64));
        Curve::of(parts.chain([(self.times.clone(), 0.0)]))
    }

    fn while_working(&self, amount: impl Fn(&ProgramRun) -> f64) -> Curve {
        let mut parts = vec![(self.times.clone(), 0.0)];
        for program in &self.programs {
            let life = self.life_of(program);
            let mut edges = [&[life.start][..], &program.pauses, &[life.end]].concat();
            edges.truncate(edges.len() / 2 * 2);
            parts.extend(edges.chunks(2).map(|pair| (pair[0]..pair[1], amount(program))));
        }
        Curve::of(parts)
    }

    fn life_of(&self, program: &ProgramRun) -> Range<Time> {
        program.start..program.end.map_or(self.times.end, |(end, _)| end)
    }
}
