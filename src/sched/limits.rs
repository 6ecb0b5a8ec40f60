//! Association and QOS limits.
//!
//! A limit that a QOS sets takes the place of the same limit on the user's association, and a
//! partition's QOS takes the place of the job's own.

use std::mem::{Discriminant, discriminant};

use super::{Allocation, BrokenLimit, Controller, Job, JobId, LimitHolder, LimitKind, NodeSet, Resources};
use crate::site::{AssociationId, JobLimits, PartitionId, QosId, UsageLimits};
use crate::units::{MINUTE, Seconds, Tres, TresMap};

/// One limit that applies to a job.
struct Rule {
    holder: LimitHolder,
    kind: LimitKind,
    limit: u64,
}

/// Two rules with the same key limit the same thing, so that only the first applies.
type Key = (Discriminant<LimitHolder>, Option<AssociationId>, LimitKind);

impl Controller {
    /// The limit that forbids submitting the job.
    pub(super) fn limit_at_submission(&self, job: &Job) -> Option<BrokenLimit> {
        let partition = job.partitions[0];

        let denies =
            self.qos_of(job, partition).any(|qos| self.site.accounts.qos(qos).has_flag("DenyOnLimit"));
        self.rules(job, partition).into_iter().find_map(|rule| match rule.kind {
            LimitKind::SubmittedJobs => self.test(rule, job, partition, None),
            LimitKind::RunningJobs => None,
            _ if denies => self.test(rule, job, partition, None).filter(BrokenLimit::is_permanent),
            _ => None,
        })
    }

    /// The limit on running jobs or on time that keeps the job from starting anywhere.
    pub(super) fn limit_on_jobs(&self, job: &Job, partition: PartitionId) -> Option<BrokenLimit> {
        let rules = self.rules(job, partition).into_iter();
        let mut rules = rules.filter(|rule| matches!(rule.kind, LimitKind::RunningJobs | LimitKind::Wall));
        rules.find_map(|rule| self.test(rule, job, partition, None))
    }

    /// The limit that `allocation`, or without one the bare request, would break.
    pub(super) fn limit_on_resources(
        &self,
        job: &Job,
        partition: PartitionId,
        allocation: Option<&Allocation>,
    ) -> Option<BrokenLimit> {
        let mut rules =
            self.rules(job, partition).into_iter().filter(|rule| rule.kind != LimitKind::SubmittedJobs);
        rules.find_map(|rule| self.test(rule, job, partition, allocation))
    }

    pub(super) fn wall_limit(&self, job: &Job, partition: PartitionId) -> Option<Seconds> {
        let wall = self.rules(job, partition).into_iter().find(|rule| rule.kind == LimitKind::Wall);
        wall.map(|rule| rule.limit as Seconds)
    }

    fn qos_of(&self, job: &Job, partition: PartitionId) -> impl Iterator<Item = QosId> + use<> {
        let mut order = [self.site.partition(partition).qos.filter(|&qos| qos != job.qos), Some(job.qos)];
        if self.site.accounts.qos(job.qos).has_flag("OverPartQOS") {
            order.reverse();
        }
        order.into_iter().flatten()
    }

    /// In the order in which Slurm tests them, which decides the reason that it gives.
    fn rules(&self, job: &Job, partition: PartitionId) -> Vec<Rule> {
        let accounts = &self.site.accounts;
        let mut rules = Vec::new();
        if !self.layout.has_limits {
            return rules;
        }
        for id in self.qos_of(job, partition) {
            let qos = accounts.qos(id);
            add_usage_rules(&mut rules, LimitHolder::QosGroup(id), &qos.group);
            add_job_rules(&mut rules, LimitHolder::QosJob(id), &qos.per_job);
            add_usage_rules(&mut rules, LimitHolder::QosAccount(id), &qos.per_account);
            add_usage_rules(&mut rules, LimitHolder::QosUser(id), &qos.per_user);
        }
        for id in accounts.lineage(job.association) {
            add_usage_rules(&mut rules, LimitHolder::AssociationGroup(id), &accounts.association(id).group);
            if id != job.association {
                continue;
            }
            for entry in accounts.lineage(id).map(|above| accounts.association(above)) {
                add_usage_rules(&mut rules, LimitHolder::Association(id), &entry.per_user);
                add_job_rules(&mut rules, LimitHolder::Association(id), &entry.per_job);
            }
        }
        let mut seen: Vec<Key> = Vec::new();
        rules.retain(|rule| {
            let key = rule.key(job);
            let is_first = !seen.contains(&key);
            seen.push(key);
            is_first
        });
        rules
    }

    fn test(
        &self,
        rule: Rule,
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
        let others = || {
            let own = is_personal
                .then(|| self.active_by_user.range((job.user, JobId(0))..=(job.user, JobId(u32::MAX))));
            let all = (!is_personal).then(|| self.active.values());
            let jobs =
                own.into_iter().flatten().map(|(_, id)| &self.active[id]).chain(all.into_iter().flatten());
            jobs.filter(|other| self.counts_towards(rule.holder, job, other))
        };
        let running = || others().filter(|other| other.holds_nodes());
        let time_limit = job.limit_in(site, partition);
        let minutes = (time_limit / MINUTE) as u64;
        let minutes_left = |job: &Job| (job.end_time.map_or(0, |end| end - self.now).max(0) / MINUTE) as u64;

        let (wanted, used) = match &rule.kind {
            LimitKind::RunningJobs => (1, running().count() as u64),
            LimitKind::SubmittedJobs => {
                (job.count().into(), others().map(|other| u64::from(other.count())).sum())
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
        is_broken.then_some(BrokenLimit { holder: rule.holder, kind: rule.kind, limit: rule.limit, wanted })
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

impl Rule {
    fn is_per_job(&self) -> bool {
        matches!(self.holder, LimitHolder::QosJob(_) | LimitHolder::Association(_))
    }

    /// An association's limit is filed under the QOS limit that would take its place.
    fn key(&self, job: &Job) -> Key {
        let is_count = matches!(self.kind, LimitKind::RunningJobs | LimitKind::SubmittedJobs);
        let (twin, account) = match self.holder {
            LimitHolder::Association(_) if is_count => (LimitHolder::QosUser(job.qos), None),
            LimitHolder::Association(_) => (LimitHolder::QosJob(job.qos), None),
            LimitHolder::AssociationGroup(id) if id == job.association => {
                (LimitHolder::QosGroup(job.qos), None)
            }
            LimitHolder::AssociationGroup(id) => (self.holder, Some(id)),
            holder => (holder, None),
        };
        (discriminant(&twin), account, self.kind.clone())
    }
}

fn add_usage_rules(rules: &mut Vec<Rule>, holder: LimitHolder, limits: &UsageLimits) {
    let count = |kind, limit: Option<u32>| limit.map(|limit| Rule { holder, kind, limit: limit.into() });
    rules.extend(count(LimitKind::RunningJobs, limits.running_jobs));
    rules.extend(count(LimitKind::SubmittedJobs, limits.submitted_jobs));
    add_tres_rules(rules, holder, LimitKind::Amount, &limits.tres);
    add_tres_rules(rules, holder, LimitKind::RunningMinutes, &limits.tres_running_minutes);
}

fn add_job_rules(rules: &mut Vec<Rule>, holder: LimitHolder, limits: &JobLimits) {
    rules.extend(limits.wall.map(|wall| Rule { holder, kind: LimitKind::Wall, limit: wall as u64 }));
    add_tres_rules(rules, holder, LimitKind::Minutes, &limits.tres_minutes);
    add_tres_rules(rules, holder, LimitKind::Amount, &limits.tres);
    add_tres_rules(rules, holder, LimitKind::PerNode, &limits.tres_per_node);
    add_tres_rules(rules, holder, LimitKind::Minimum, &limits.min_tres);
}

fn add_tres_rules(
    rules: &mut Vec<Rule>,
    holder: LimitHolder,
    kind: fn(Tres) -> LimitKind,
    limits: &TresMap<u64>,
) {
    rules.extend(limits.iter().map(|(tres, &limit)| Rule { holder, kind: kind(tres.clone()), limit }));
}
