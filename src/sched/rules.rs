//! Which association and QOS limits apply to a job.
//!
//! A limit that a QOS sets takes the place of the same limit on the user's association, and a
//! partition's QOS takes the place of the job's own.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::mem::{Discriminant, discriminant};
use std::rc::Rc;

use super::{Controller, Job, LimitHolder, LimitKind};
use crate::site::{AssociationId, JobLimits, PartitionId, QosId, UsageLimits};
use crate::units::{Tres, TresMap};

/// The rules that have been worked out so far. They follow from the site alone.
#[derive(Default)]
pub(super) struct RuleBook(RefCell<BTreeMap<Terms, Rc<[Rule]>>>);

type Terms = (AssociationId, QosId, PartitionId);

/// One limit that applies to a job.
pub(super) struct Rule {
    pub holder: LimitHolder,
    pub kind: LimitKind,
    pub limit: u64,
}

/// Two rules with the same key limit the same thing, so that only the first applies.
type Key = (Discriminant<LimitHolder>, Option<AssociationId>, LimitKind);

impl Controller {
    pub(super) fn qos_of(&self, job: &Job, partition: PartitionId) -> impl Iterator<Item = QosId> + use<> {
        let mut order = [self.site.partition(partition).qos.filter(|&qos| qos != job.qos), Some(job.qos)];
        if self.site.accounts.qos(job.qos).has_flag("OverPartQOS") {
            order.reverse();
        }
        order.into_iter().flatten()
    }

    /// In the order in which Slurm tests them, which decides the reason that it gives.
    pub(super) fn rules(&self, job: &Job, partition: PartitionId) -> Option<Rc<[Rule]>> {
        let mut known = self.layout.has_limits.then(|| self.layout.rules.0.borrow_mut())?;
        let gather = || self.gather_rules(job, partition).into();
        Some(known.entry((job.association, job.qos, partition)).or_insert_with(gather).clone())
    }

    fn gather_rules(&self, job: &Job, partition: PartitionId) -> Vec<Rule> {
        let accounts = &self.site.accounts;
        let mut rules = Vec::new();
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
}

impl Rule {
    pub fn is_per_job(&self) -> bool {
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
