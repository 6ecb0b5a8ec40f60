//! From what was used to what to ask for.

use super::{Change, Ending, Measured};
use crate::request::{Memory, Sharing};
use crate::sched::Resources;
use crate::site::{PartitionId, Site};
use crate::units::{HOUR, MINUTE, Megabytes, Seconds, UNLIMITED};

/// The room that is left above what was used, in percent.
const CPU_ROOM: f64 = 25.0;
const MEMORY_ROOM: u64 = 20;
const TIME_ROOM: Seconds = 25;

/// A request is left alone unless it would come to less than this percentage of itself.
const WORTHWHILE: u64 = 80;
const IDLE_GPU_SHARE: f64 = 0.5;

pub struct Plan {
    pub changes: Vec<Change>,
    /// What the job would then hold.
    pub held: Resources,
    pub notes: Vec<String>,
}

pub fn plan(site: &Site, partition: Option<PartitionId>, job: &Measured) -> Plan {
    let partition = partition.map(|id| site.partition(id));
    let longest = partition.map_or(UNLIMITED, |partition| partition.max_time);
    let mut plan = Plan { changes: Vec::new(), held: job.held.clone(), notes: Vec::new() };
    match job.ending {
        Ending::Completed => {
            if partition.is_some_and(|partition| partition.exclusive) {
                plan.notes.push(
                    "This partition gives every job whole nodes, so asking for less saves nothing.".into(),
                );
            } else if job.request.sharing == Sharing::Exclusive && job.held.nodes > 1 {
                plan.notes
                    .push("It takes whole nodes, so only asking for fewer of them saves anything.".into());
            } else {
                plan.shrink(job);
            }
            plan.shorten(job, longest);
        }
        Ending::Timeout => plan.lengthen(job, longest),
        Ending::OutOfMemory => {
            let nodes = partition.iter().flat_map(|partition| &partition.nodes);
            plan.enlarge(job, nodes.map(|&node| site.node(node).memory).max().unwrap_or(Megabytes::MAX));
        }
        Ending::Other(_) => {}
    }
    plan
}

impl Plan {
    fn shrink(&mut self, job: &Measured) {
        let has_fewer_gpus = self.drop_gpus(job);
        let tasks = job.tasks.unwrap_or(job.held.nodes).max(1);
        let each = (job.held.cpus / tasks).max(1);
        let cpus = self.cpus_for_each_task(job, each);
        let memory = job.peak_memory.as_ref().ok().map(|&peak| with_room(peak));
        let memory = memory.filter(|&size| {
            job.held.memory == 0 || job.overran_memory() || is_worthwhile(size, job.node_memory())
        });
        let is_exclusive = job.request.sharing == Sharing::Exclusive;
        if !has_fewer_gpus && cpus.is_none() && memory.is_none() {
            return;
        }
        self.changes.splice(0..0, is_exclusive.then_some(Change::Share));
        // What was implied by the GPUs, the CPUs or the whole node must now be said, or it would shrink too.
        let is_implied = each > 1 && (is_exclusive || has_fewer_gpus && job.request.cpus_per_task.is_none());
        if let Some(to) = cpus.or(is_implied.then_some(each)) {
            self.held.cpus = to * tasks;
            self.changes.push(Change::Cpus { from: each, to });
        }
        self.notes.extend(cpus.map(|_| "Lower any fixed number of threads or workers to match.".into()));
        if is_exclusive && !has_fewer_gpus && job.held.gpus > 0 {
            self.changes.push(Change::Gpus(job.held.gpus));
        }
        let is_implied = !matches!(job.request.memory, Some(Memory::PerNode(1..))) && job.held.memory > 0;
        if let Some(size) = memory.or(is_implied.then(|| job.node_memory())) {
            self.set_memory(job, size);
        }
    }

    fn drop_gpus(&mut self, job: &Measured) -> bool {
        let Some(used) = job.gpus_used.filter(|&used| used < job.held.gpus) else {
            if let Some(share) =
                job.gpu_share.as_ref().ok().filter(|&&share| job.held.gpus > 0 && share < IDLE_GPU_SHARE)
            {
                let (its, fewer) = if job.held.gpus == 1 {
                    ("GPU was", "A cheaper one")
                } else {
                    ("GPUs were", "Fewer or cheaper ones")
                };
                self.notes.push(format!(
                    "Its {its} only {:.0}% busy. {fewer} may do the same work, or larger batches may raise that; \
                     only a trial can tell.",
                    100.0 * share
                ));
            }
            return false;
        };
        if used > 0 && (job.held.nodes > 1 || job.request.has("gpus-per-task")) {
            self.notes.push(format!(
                "It used only {used} of its {} GPUs. Ask for fewer nodes or tasks.",
                job.held.gpus
            ));
            return false;
        }
        self.held.gpus = used;
        self.held.typed_gpus.truncate(1);
        self.held.typed_gpus.iter_mut().for_each(|(_, count)| *count = used);
        self.changes.push(Change::Gpus(used));
        true
    }

    fn cpus_for_each_task(&mut self, job: &Measured, each: u32) -> Option<u32> {
        let &share = job.peak_cpu_share.as_ref().ok()?;
        // The least fraction keeps a figure such as 5.000000001 from becoming 6.
        let needed =
            |cpus: u32| (libm::ceil(f64::from(cpus) * share * (1.0 + CPU_ROOM / 100.0) - 1e-6) as u32).max(1);
        if !is_worthwhile(needed(job.held.cpus).into(), job.held.cpus.into()) {
            return None;
        }
        if each == 1 || job.tasks.is_none() && job.held.nodes > 1 {
            self.notes
                .push("Its CPUs were often idle. If each runs a task of its own, try fewer tasks.".into());
            return None;
        }
        if job.tasks.is_none() {
            self.notes
                .push("The job is taken to have one task. With several, divide the CPUs among them.".into());
        }
        Some(needed(each)).filter(|&cpus| is_worthwhile(cpus.into(), each.into()))
    }

    /// `size` is for each node.
    fn set_memory(&mut self, job: &Measured, size: Megabytes) {
        let (nodes, cpus) = (Megabytes::from(job.held.nodes.max(1)), Megabytes::from(self.held.cpus.max(1)));
        let total = size.saturating_mul(nodes);
        // Tasks that may land on any number of nodes must carry their memory with them.
        let is_spread = nodes > 1 || job.tasks > Some(1);
        if is_spread && matches!(job.request.memory, Some(Memory::PerCpu(_))) {
            let each = total.div_ceil(cpus);
            self.held.memory = each.saturating_mul(cpus);
            self.changes.push(Change::MemoryPerCpu(each));
        } else {
            self.held.memory = total;
            self.changes.push(Change::Memory(size));
        }
    }

    fn shorten(&mut self, job: &Measured, longest: Seconds) {
        let Ok(length) = job.run_time else { return };
        let limit = time_with_room(job, length).min(longest);
        if job.time_limit.is_none_or(|asked| is_worthwhile(limit as u64, asked as u64)) {
            self.changes.push(Change::Time(limit));
            self.notes
                .push("Unused time is not charged, but a shorter limit lets a job start sooner.".into());
        }
    }

    fn lengthen(&mut self, job: &Measured, longest: Seconds) {
        let Ok(length) = job.run_time else { return };
        // A job is stopped some seconds after its limit.
        let had = job.time_limit.filter(|&limit| limit < UNLIMITED).unwrap_or(length / MINUTE * MINUTE);
        let wanted =
            if job.stated_time > had { time_with_room(job, job.stated_time) } else { 2 * had.max(MINUTE) };
        if job.stated_time <= had {
            self.notes.push("How long it needs is not known. Try twice as long.".into());
        }
        if wanted > longest {
            self.notes.push(
                "The partition allows less time than that. Save checkpoints, and resume from them.".into(),
            );
        }
        self.changes.extend((longest > had).then(|| Change::Time(wanted.min(longest))));
    }

    fn enlarge(&mut self, job: &Measured, largest: Megabytes) {
        let had = job.node_memory();
        let wanted =
            if job.stated_memory > had { with_room(job.stated_memory) } else { had.saturating_mul(2) };
        if job.stated_memory <= had {
            self.notes.push("How much it needs is not known. Try twice as much.".into());
        }
        if wanted > largest {
            self.notes.push(
                "No node of this partition has that much. Try another, or hold less data at once.".into(),
            );
        }
        if wanted.min(largest) > had {
            self.set_memory(job, wanted.min(largest));
        }
    }
}

fn is_worthwhile(new: u64, old: u64) -> bool {
    new.saturating_mul(100) < old.saturating_mul(WORTHWHILE)
}

/// In whole gigabytes, or below one in quarters.
fn with_room(peak: Megabytes) -> Megabytes {
    let size = peak.saturating_mul(100 + MEMORY_ROOM).div_ceil(100).max(1);
    size.next_multiple_of(if size > 1024 { 1024 } else { 256 })
}

/// A round time. A job that asks for a warning must also be over before that comes.
fn time_with_room(job: &Measured, length: Seconds) -> Seconds {
    let warning = job.request.signal.map_or(0, |signal| signal.before_end);
    let limit =
        (length.saturating_mul(100 + TIME_ROOM) / 100 + warning).max(job.request.time_min.unwrap_or(1));
    let step = if limit > HOUR { 15 * MINUTE } else { 5 * MINUTE };
    (limit + step - 1) / step * step
}
