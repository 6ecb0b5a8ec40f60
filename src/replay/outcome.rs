//! Waits and utilisation, as replayed and as recorded.

use std::collections::BTreeMap;

use super::TraceJob;
use crate::sched::{Job, NodeSet};
use crate::site::{PartitionId, Site};
use crate::units::{Seconds, Time};

pub struct Outcome {
    /// `None` if no job ran.
    pub replayed: Option<Figures>,
    /// Of the same jobs, as far as the log has their waits.
    pub recorded: Option<Figures>,
    pub backfilled: usize,
    /// Each partition that ran a job, with its replayed and recorded figures.
    pub partitions: Vec<(String, Figures, Option<Figures>)>,
    /// How many jobs are in none of the figures, by cause.
    pub skipped: BTreeMap<String, usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Figures {
    pub jobs: usize,
    pub mean_wait: f64,
    pub median_wait: Seconds,
    /// 95 in 100 jobs waited no longer.
    pub high_wait: Seconds,
    pub longest_wait: Seconds,
    /// From the first arrival to the last end.
    pub span: Seconds,
    /// The share of the CPUs' time within `span` that jobs held.
    pub cpu_use: f64,
    /// `None` where there are no GPUs.
    pub gpu_use: Option<f64>,
}

pub(super) struct Run {
    partition: PartitionId,
    was_backfilled: bool,
    replayed: Stay,
    recorded: Option<Stay>,
}

#[derive(Clone, Copy)]
struct Stay {
    arrival: Time,
    wait: Seconds,
    length: Seconds,
    cpus: u32,
    gpus: u32,
}

impl Run {
    pub fn of(job: &Job, logged: &TraceJob) -> Option<Self> {
        let (held, start, arrival) = (job.allocation.as_ref()?, job.start_time?, logged.arrival);
        let (cpus, gpus) = (held.resources.cpus, held.resources.gpus);
        let recorded = |wait| Stay {
            arrival,
            wait,
            length: logged.run_time,
            cpus: logged.asks.cpus,
            gpus: logged.asks.gpus,
        };
        Some(Self {
            partition: held.partition,
            was_backfilled: job.backfilled,
            replayed: Stay { arrival, wait: start - arrival, length: job.end_time? - start, cpus, gpus },
            recorded: logged.recorded_wait.map(recorded),
        })
    }
}

impl Outcome {
    pub(super) fn of(site: &Site, runs: &[Run], skipped: BTreeMap<String, usize>) -> Self {
        let both = |runs: Vec<&Run>, nodes: NodeSet| {
            let figures = |stays| Figures::of(stays, site, &nodes);
            (
                figures(runs.iter().map(|run| run.replayed).collect()),
                figures(runs.iter().filter_map(|run| run.recorded).collect()),
            )
        };
        let of_partition = |id: PartitionId| {
            let (partition, own) = (site.partition(id), runs.iter().filter(|run| run.partition == id));
            let (replayed, recorded) =
                both(own.collect(), NodeSet::of(site, partition.nodes.iter().copied()));
            Some((partition.name.clone(), replayed?, recorded))
        };
        let (replayed, recorded) = both(runs.iter().collect(), NodeSet::all(site));
        let backfilled = runs.iter().filter(|run| run.was_backfilled).count();
        Self {
            replayed,
            recorded,
            backfilled,
            partitions: site.partition_ids().filter_map(of_partition).collect(),
            skipped,
        }
    }
}

impl Figures {
    fn of(mut stays: Vec<Stay>, site: &Site, nodes: &NodeSet) -> Option<Self> {
        stays.sort_unstable_by_key(|stay| stay.wait);
        let first = stays.iter().map(|stay| stay.arrival).min()?;
        let span = stays.iter().map(|stay| stay.arrival + stay.wait + stay.length).max()? - first;
        let wait_of = |hundredths: usize| stays[(stays.len() * hundredths).div_ceil(100) - 1].wait;
        let share = |held: fn(&Stay) -> u32, capacity: u32| {
            let used: f64 = stays.iter().map(|stay| f64::from(held(stay)) * stay.length as f64).sum();
            (capacity > 0).then(|| used / f64::from(capacity) / span.max(1) as f64)
        };
        let capacity = nodes.resources(site);
        Some(Self {
            jobs: stays.len(),
            mean_wait: stays.iter().map(|stay| stay.wait as f64).sum::<f64>() / stays.len() as f64,
            median_wait: wait_of(50),
            high_wait: wait_of(95),
            longest_wait: wait_of(100),
            span,
            cpu_use: share(|stay| stay.cpus, capacity.cpus).unwrap_or(0.0),
            gpu_use: share(|stay| stay.gpus, capacity.gpus),
        })
    }
}
