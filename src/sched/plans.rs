//! When and where waiting jobs are expected to start, as users are told.

use super::entry::Entry;
use super::layout::Islands;
use super::planner::Planner;
use super::{Allocation, Controller, Job, JobId, NodeSet, Origin, Reason, Refusal, Submission};
use crate::request::Request;
use crate::site::{Backfill, NodeId, PartitionId};
use crate::units::{DAY, Time, UNLIMITED};

/// Jobs times nodes. For one estimate, the jobs ahead beyond this are booked roughly.
const MOST_PLANNING: usize = 200_000;

/// Where and when a waiting job starts if every job runs to its time limit.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    pub job: JobId,
    pub partition: PartitionId,
    pub start: Time,
    pub end: Time,
    pub nodes: Vec<NodeId>,
}

/// In order of priority. A job has one for each of its partitions, and an array several.
#[derive(Clone, Debug, Default)]
pub struct Plans(pub Vec<Plan>);

impl Plans {
    /// The job's earliest.
    pub fn of(&self, job: JobId) -> Option<&Plan> {
        self.0.iter().filter(|plan| plan.job == job).min_by_key(|plan| plan.start)
    }

    pub fn has_node(&self, node: NodeId) -> bool {
        self.0.iter().any(|plan| plan.nodes.contains(&node))
    }
}

impl Controller {
    /// What `squeue --start` and `sinfo` show: plans for the jobs that backfill has seen.
    pub fn plans(&self) -> Plans {
        let Some(settings) = &self.site.config.backfill else { return Plans::default() };
        let is_seen = |job: &Job| job.reason != Reason::None && self.last_backfill >= job.eligible_time;
        let mut queue = self.backfill_queue(Islands::ALL, settings.max_jobs);
        queue.retain(|entry| is_seen(&self.active[entry.turn.id]));
        self.plan_queue(&mut Planner::new(self, settings), settings, queue)
    }

    /// The job's earliest start behind those ahead of it, however far off that is.
    pub fn plan_for(&self, id: JobId) -> Option<Plan> {
        let settings = self.site.config.backfill.clone().unwrap_or_default();
        let settings = Backfill { window: UNLIMITED - self.now, ..settings };
        let mut queue = self.backfill_queue(self.layout.islands_of(self.job(id)?), usize::MAX);
        queue.truncate(queue.iter().rposition(|entry| entry.turn.id == id)? + 1);
        let mut planner = Planner::new(self, &settings).carefully();
        let exact = (MOST_PLANNING / self.nodes.len().max(1)).max(100);
        let own: Vec<_> = queue.extract_if(exact.min(queue.len()).., |entry| entry.turn.id == id).collect();
        let far = queue.split_off(exact.min(queue.len()));
        let mut plans = self.plan_queue(&mut planner, &settings, queue);
        let far = far.iter().map(|entry| (&*self.active[entry.turn.id], entry.partition));
        planner.book_roughly(self, far.filter(|(job, _)| !matches!(job.reason, Reason::Limit(_))));
        plans.0.extend(self.plan_queue(&mut planner, &settings, own).0);
        plans.of(id).cloned()
    }

    /// What the job would be given in the partition if `nodes` were idle and there were no others.
    pub fn idle_allocation(&self, job: &Job, partition: PartitionId, nodes: &[NodeId]) -> Option<Allocation> {
        let demand = self.demand(job, partition);
        let chosen = demand.choose_idle_nodes(&NodeSet::of(&self.site, nodes.iter().copied()))?;
        Some(demand.allocate(&chosen, &self.layout.all_idle))
    }

    /// `--test-only`: a plan and a number of CPUs. Like Slurm, it answers for the first partition
    /// that could ever run the job, and uses up an id.
    pub fn test_only(&mut self, submission: Submission) -> Result<(Plan, u32), Refusal> {
        let mut trial = self.clone();
        let request = Request { hold: false, dependency: None, ..submission.request };
        let submitted = trial.submit(Submission { request, origin: Origin::Batch, ..submission });
        self.next_id = trial.next_id;
        let job = trial.active[submitted?].clone();
        let anywhere_in = |&id: &PartitionId| self.idle_allocation(&job, id, &self.site.partition(id).nodes);
        let first = job.partitions[0];
        let misfit = || self.demand(&job, first).explain_misfit(self.partition_nodes(first));
        let idle = job.partitions.iter().find_map(anywhere_in).ok_or_else(misfit)?;
        let partition = idle.partition;
        trial.edit(job.id, |job| job.partitions = vec![partition]);

        // Slurm picks the nodes as if no other job were waiting, and allows for the queue only in the time.
        let unlimited = Backfill { window: UNLIMITED - self.now, ..Backfill::default() };
        let alone = Planner::new(self, &unlimited).carefully().plan(self, &job, partition);
        let alone = alone.map(|slot| slot.plan(&job, partition));
        let nodes = alone.as_ref().map_or_else(|| idle.nodes().collect(), |plan| plan.nodes.clone());
        let cpus = self.idle_allocation(&job, partition, &nodes).unwrap_or(idle).resources.cpus;
        let start = trial.plan_for(job.id).or(alone).map_or(UNLIMITED, |plan| plan.start);
        let start = start.min(self.now + 365 * DAY).max(job.begin_time.unwrap_or(self.now));
        let end = start + job.limit_in(&self.site, partition);
        Ok((Plan { job: job.id, partition, start, end, nodes }, cpus))
    }

    fn plan_queue(&self, planner: &mut Planner, settings: &Backfill, queue: Vec<Entry>) -> Plans {
        let mut plans = Vec::new();
        for Entry { turn, partition, .. } in queue {
            let job = &self.active[turn.id];
            // Slurm shows a start at the end of the window but has no slot to book, so the jobs behind
            // are shown the same one. The tasks of one array still keep clear of each other.
            let mut overbooked: Option<Planner> = None;
            for _ in 0..self.tasks_to_book(settings, job) {
                let Some(slot) = overbooked.as_ref().unwrap_or(planner).plan(self, job, partition) else {
                    break;
                };
                if planner.is_at_horizon(&slot) {
                    overbooked.get_or_insert_with(|| planner.clone()).book(self, job, &slot);
                } else {
                    planner.book(self, job, &slot);
                }
                plans.push(slot.plan(job, partition));
            }
        }
        Plans(plans)
    }
}
