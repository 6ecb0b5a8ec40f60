//! A project's owner takes back the node that a job has borrowed.

use super::{Simulation, Work};
use crate::request::{Memory, Request};
use crate::sched::{Job, JobId, JobState, Origin, Submission};
use crate::site::{AccessList, NodeId, PartitionId, UserId};
use crate::units::HOUR;

#[derive(Clone, Debug, PartialEq)]
pub enum ReclaimError {
    NotRunning,
    AlreadyPreempted,
    /// Its partition's jobs are never preempted.
    NotPreemptible,
    /// None of its nodes belongs to a project with a member who could take it.
    NoOwner,
    /// The owner's job was not accepted; the cause in plain words.
    Refused(String),
}

const OWNER_WORK: Work = Work { length: HOUR, checkpoint: None };

impl Simulation {
    /// Submits, as a member of the project that owns the job's node, a job that needs all of that
    /// node that preemption can free. The rest is up to the scheduler.
    pub fn reclaim_node_of(&mut self, victim: JobId) -> Result<JobId, ReclaimError> {
        let submission = self.reclaiming_job(victim)?;
        self.submit_modelled(submission, OWNER_WORK).map_err(|refusal| ReclaimError::Refused(refusal.cause))
    }

    /// What [`Self::reclaim_node_of`] would submit.
    pub fn reclaiming_job(&self, victim: JobId) -> Result<Submission, ReclaimError> {
        let (controller, site) = (&self.controller, self.site());
        let victim = controller
            .job(victim)
            .filter(|job| job.state == JobState::Running)
            .ok_or(ReclaimError::NotRunning)?;
        if victim.preemption.is_some() {
            return Err(ReclaimError::AlreadyPreempted);
        }
        if controller.preempt_terms(victim).0 == crate::site::PreemptMode::Off {
            return Err(ReclaimError::NotPreemptible);
        }
        let mut nodes = victim.allocation.iter().flat_map(|held| held.nodes());
        let (node, partition, user, account) =
            nodes.find_map(|node| self.owner(node, victim)).ok_or(ReclaimError::NoOwner)?;

        let hardware = site.node(node);
        let (mut cpus, mut gpus) = (hardware.cpus, hardware.gpus.len() as u32);
        let neighbours = controller.node(node).jobs.iter().filter_map(|&id| controller.job(id));
        let staying = neighbours.filter(|job| !controller.may_preempt(victim, partition, job));
        for share in staying.filter_map(|job| job.allocation.as_ref()?.share_on(node)) {
            cpus -= share.cpus;
            gpus -= share.gpus.count_ones();
        }
        let own_memory =
            victim.allocation.as_ref().and_then(|held| held.share_on(node)).map_or(1, |share| share.memory);
        let request = Request {
            name: Some("deadline".into()),
            partition: Some(site.partition(partition).name.clone()),
            account: Some(account),
            node_list: Some(hardware.name.clone()),
            time_limit: Some((2 * HOUR).min(site.partition(partition).max_time)),
            cpus_per_task: Some(cpus),
            memory: Some(Memory::PerNode(own_memory)),
            tres_per_node: (gpus > 0).then(|| format!("gres/gpu:{gpus}")),
            ..Request::default()
        };
        Ok(Submission { user, origin: Origin::Background, request })
    }

    fn owner(&self, node: NodeId, victim: &Job) -> Option<(NodeId, PartitionId, UserId, String)> {
        let site = self.site();
        let partition =
            site.owner_of(node).filter(|&owner| self.controller.may_preempt(victim, owner, victim))?;
        let AccessList::Allow(accounts) = &site.partition(partition).accounts else { return None };
        let mut members = site
            .accounts
            .associations
            .iter()
            .filter(|entry| !entry.deleted && accounts.contains(&entry.account));
        members.find_map(|entry| Some((node, partition, entry.user?, entry.account.clone())))
    }
}
