//! Making room for a job by ending others.

use std::cmp::Reverse;
use std::rc::Rc;

use super::offer::Demand;
use super::{Allocation, Controller, EventKind, Job, JobId, JobState, NodeSet, Preemption, Reason};
use crate::site::{PartitionId, PreemptMode, PreemptType};
use crate::units::Seconds;

/// A running job that could be preempted.
#[derive(Clone, Copy)]
struct Candidate<'a> {
    job: &'a Job,
    held: &'a Allocation,
}

impl Controller {
    /// Whether `job`, starting in `partition`, may preempt `victim`.
    pub fn may_preempt(&self, job: &Job, partition: PartitionId, victim: &Job) -> bool {
        let site = &self.site;
        let outranks = match site.config.preempt_type {
            PreemptType::None => false,
            PreemptType::PartitionPriority => {
                site.partition(partition).priority_tier > site.partition(victim.partition()).priority_tier
            }
            PreemptType::Qos => site.accounts.qos(job.qos).preempts.contains(&victim.qos),
        };
        outranks
            && self.preempt_terms(victim).0 != PreemptMode::Off
            && victim.elapsed(self.now) >= site.config.preempt_exempt_time
    }

    /// What happens to the job if it is preempted, and after how much grace.
    pub fn preempt_terms(&self, job: &Job) -> (PreemptMode, Seconds) {
        let (config, partition) = (&self.site.config, self.site.partition(job.partition()));
        let qos = self.site.accounts.qos(job.qos);
        match config.preempt_type {
            PreemptType::None => (PreemptMode::Off, 0),
            PreemptType::PartitionPriority => (partition.preempt_mode, partition.grace_time),
            PreemptType::Qos => (qos.preempt_mode.unwrap_or(config.preempt_mode), qos.grace_time),
        }
    }

    /// Slurm does not look for the fewest victims. It sets jobs aside, the lowest, smallest and
    /// oldest first, until the new one fits; then it tries once more, beginning with the job that
    /// made the difference.
    pub(super) fn choose_victims(&self, job: &Job, demand: &Demand, usable: &NodeSet) -> Option<Vec<JobId>> {
        if !demand.may_preempt() {
            return None;
        }
        let mut candidates: Vec<Candidate> = (self.index.holders.iter())
            .filter(|holder| holder.held.touches(usable))
            .map(|holder| Candidate { job: &self.active[holder.id], held: &holder.held })
            .filter(|victim| self.may_preempt(job, demand.partition, victim.job))
            .collect();
        candidates.sort_by_key(|Candidate { job, held }| {
            let standing = match self.site.config.preempt_type {
                PreemptType::Qos => self.site.accounts.qos(job.qos).priority,
                _ => self.site.partition(held.partition).priority_tier,
            };
            (standing, held.shares.len(), job.id)
        });

        let (removed, nodes) = self.set_aside_until_fit(&candidates, demand, usable)?;
        candidates.truncate(removed);
        candidates.rotate_right(1);
        candidates[1..].sort_by_key(|candidate| {
            Reverse(candidate.held.nodes().filter(|&node| nodes.contains(node)).count())
        });
        let (removed, nodes) = self.set_aside_until_fit(&candidates, demand, usable)?;
        let in_the_way = candidates[..removed].iter().filter(|candidate| candidate.held.touches(&nodes));
        Some(in_the_way.map(|candidate| candidate.job.id).collect())
    }

    /// How many of `candidates` must go, taken in order, and the nodes that the job then gets.
    fn set_aside_until_fit(
        &self,
        candidates: &[Candidate],
        demand: &Demand,
        usable: &NodeSet,
    ) -> Option<(usize, NodeSet)> {
        let mut in_use = (!candidates.is_empty()).then(|| self.in_use.clone())?;
        candidates.iter().enumerate().find_map(|(at, candidate)| {
            in_use.release(candidate.held);
            let chosen = demand.choose_nodes(usable, &in_use)?;
            Some((at + 1, chosen.node_set(&self.site)))
        })
    }

    /// Starts the grace period of each victim that is not already in one.
    pub(super) fn preempt(&mut self, victims: &[JobId], job: &Job, partition: PartitionId) {
        let preemption =
            Preemption { time: self.now, for_job: job.id, for_user: job.user, for_partition: partition };
        let is_unmarked = |victim: &&Rc<Job>| victim.preemption.is_none() && !victim.completing;
        for &id in victims {
            let Some(victim) = self.active.get(id).filter(is_unmarked) else { continue };
            let (_, grace) = self.preempt_terms(victim);
            let is_suspended = victim.state == JobState::Suspended;
            let end = victim.end_time.into_iter().fold(self.now + grace, i64::min);
            self.edit(id, |victim| (victim.preemption, victim.end_time) = (Some(preemption), Some(end)));
            if grace > 0 && !is_suspended {
                self.report(id, EventKind::GraceStarted);
            } else {
                self.stop_preempted(id);
            }
        }
    }

    pub(super) fn stop_preempted(&mut self, id: JobId) {
        self.mark_for_requeue_after_preemption(id);
        self.stop(id, JobState::Preempted, Reason::None);
    }

    pub(super) fn mark_for_requeue_after_preemption(&mut self, id: JobId) {
        let job = &self.active[id];
        let requeue = self.preempt_terms(job).0 == PreemptMode::Requeue && job.may_requeue(&self.site);
        self.edit(id, |job| job.will_requeue = requeue);
    }
}
