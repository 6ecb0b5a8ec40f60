//! Testing a job against association and QOS limits.

use super::rules::Rule;
use super::{Allocation, BrokenLimit, Controller, Job, LimitHolder, LimitKind, NodeSet, Resources};
use crate::site::{PartitionId, QosId};
use crate::units::{MINUTE, Seconds, Tres};

impl Controller {
    /// The limit that forbids submitting the job.
    pub(super) fn limit_at_submission(&self, job: &Job) -> Option<BrokenLimit> {
        let partition = job.partitions[0];
        // Counting is slow, and needless while everyone's jobs together are within the limit.
        let most_jobs =
            u64::from(self.index.waiting) + self.index.holders.len() as u64 + u64::from(job.count());
        let denies =
            self.qos_of(job, partition).any(|qos| self.site.accounts.qos(qos).has_flag("DenyOnLimit"));
        self.rules(job, partition)?.iter().find_map(|rule| match rule.kind {
            LimitKind::SubmittedJobs if most_jobs <= rule.limit => None,
            LimitKind::SubmittedJobs => self.test(rule, job, partition, None),
            LimitKind::RunningJobs => None,
            _ if denies => self.test(rule, job, partition, None).filter(BrokenLimit::is_permanent),
            _ => None,
        })
    }

    /// The limit on running jobs or on time that keeps the job from starting anywhere.
    pub(super) fn limit_on_jobs(&self, job: &Job, partition: PartitionId) -> Option<BrokenLimit> {
        let rules = self.rules(job, partition)?;
        let mut rules =
            rules.iter().filter(|rule| matches!(rule.kind, LimitKind::RunningJobs | LimitKind::Wall));
        rules.find_map(|rule| self.test(rule, job, partition, None))
    }

    /// The limit that `allocation`, or without one the bare request, would break.
    pub(super) fn limit_on_resources(
        &self,
        job: &Job,
        partition: PartitionId,
        allocation: Option<&Allocation>,
    ) -> Option<BrokenLimit> {
        let rules = self.rules(job, partition)?;
        let mut rules = rules.iter().filter(|rule| rule.kind != LimitKind::SubmittedJobs);
        rules.find_map(|rule| self.test(rule, job, partition, allocation))
    }

    pub(super) fn wall_limit(&self, job: &Job, partition: PartitionId) -> Option<Seconds> {
        let rules = self.rules(job, partition)?;
        rules.iter().find(|rule| rule.kind == LimitKind::Wall).map(|rule| rule.limit as Seconds)
    }

    fn test(
        &self,
        rule: &Rule,
        job: &Job,
        partition: PartitionId,
        allocation: Option<&Allocation>,
    ) -> Option<BrokenLimit> {
        let site = &self.site;
        let requested = job.shape.requested(site, site.partition(partition));
        // A limit on one type of GPU stops only the jobs that ask for that type by name.
        let resources = &match allocation {
            Some(held) => Resources { typed_gpus: requested.typed_gpus, ..held.resources.clone() },
            None => requested,
        };
        let amount = |resources: &Resources, partition, tres: &Tres| match tres {
            Tres::Billing => resources.bill(site, partition).whole_units(),
            _ => resources.amount(site, tres),
        };
        let own = |tres| amount(resources, partition, tres);
        let held = |job: &Job, tres| {
            job.allocation.as_ref().map_or(0, |held| amount(&held.resources, held.partition, tres))
        };
        let is_personal = match rule.holder {
            LimitHolder::Association(_) | LimitHolder::QosUser(_) => true,
            LimitHolder::AssociationGroup(id) => {
                id == job.association && site.accounts.association(id).user.is_some()
            }
            _ => false,
        };
        let others = |with_waiting: bool| {
            let jobs: Box<dyn Iterator<Item = _>> = match (is_personal, with_waiting) {
                (true, _) => Box::new(self.index.jobs_of(job.user, with_waiting).map(|id| &self.active[id])),
                (false, true) => Box::new(self.active.values()),
                (false, false) => Box::new(self.holders()),
            };
            jobs.filter(|other| self.counts_towards(rule.holder, job, other))
        };
        let running = || others(false);
        let time_limit = job.limit_in(site, partition);
        let minutes = (time_limit / MINUTE) as u64;
        let minutes_left = |job: &Job| (job.end_time.map_or(0, |end| end - self.now).max(0) / MINUTE) as u64;

        let (wanted, used) = match &rule.kind {
            LimitKind::RunningJobs => (1, running().count() as u64),
            LimitKind::SubmittedJobs => {
                (job.count().into(), others(true).map(|other| u64::from(other.count())).sum())
            }
            LimitKind::Wall => (time_limit as u64, 0),
            LimitKind::Amount(tres) if rule.is_per_job() => (own(tres), 0),
            // A node counts once, however many of the jobs are on it.
            LimitKind::Amount(Tres::Node) => {
                let theirs = NodeSet::of(
                    site,
                    running().flat_map(|other| &other.allocation).flat_map(|held| held.nodes()),
                );
                let shared = NodeSet::of(site, allocation.into_iter().flat_map(Allocation::nodes));
                (own(&Tres::Node), theirs.without(&shared).count().into())
            }
            LimitKind::Amount(tres) => (own(tres), running().map(|other| held(other, tres)).sum()),
            LimitKind::RunningMinutes(tres) => {
                let each = running().map(|other| held(other, tres).saturating_mul(minutes_left(other)));
                (own(tres).saturating_mul(minutes), each.fold(0, u64::saturating_add))
            }
            LimitKind::PerNode(tres) => (own(tres).div_ceil(resources.nodes.max(1).into()), 0),
            LimitKind::Minutes(tres) => (own(tres).saturating_mul(minutes), 0),
            LimitKind::Minimum(tres) => (own(tres), 0),
        };
        let is_broken = match rule.kind {
            LimitKind::Minimum(_) => wanted < rule.limit,
            _ => wanted > 0 && wanted.saturating_add(used) > rule.limit,
        };
        is_broken.then(|| BrokenLimit {
            holder: rule.holder,
            kind: rule.kind.clone(),
            limit: rule.limit,
            wanted,
        })
    }

    fn counts_towards(&self, holder: LimitHolder, job: &Job, other: &Job) -> bool {
        let accounts = &self.site.accounts;
        let under = |qos: QosId| self.qos_of(other, other.partition()).any(|theirs| theirs == qos);
        let account = |job: &Job| accounts.association(job.association).parent;
        match holder {
            LimitHolder::AssociationGroup(id) | LimitHolder::Association(id) => {
                accounts.lineage(other.association).any(|theirs| theirs == id)
            }
            LimitHolder::QosGroup(qos) => under(qos),
            LimitHolder::QosUser(qos) => other.user == job.user && under(qos),
            LimitHolder::QosAccount(qos) => account(other) == account(job) && under(qos),
            LimitHolder::QosJob(_) => false,
        }
    }
}

#[test]
fn a_job_starts_once_the_running_ones_have_few_enough_minutes_left() {
    let mut site = crate::site::Site::from_conf(
        "AccountingStorageEnforce=limits\nNodeName=n[1-2] CPUs=1\nPartitionName=all Nodes=ALL Default=YES\n",
    );
    site.accounts.qos[0].group.tres_running_minutes.insert(Tres::Cpu, 100);
    let mut controller = Controller::for_site(site);
    let begun = controller.now();
    let [_, second] = ["-t 60"; 2].map(|options| controller.sbatch("alice", options).unwrap());
    controller.wait(30 * MINUTE);
    assert_eq!(controller.job(second).unwrap().start_time, Some(begun + 20 * MINUTE));
}
