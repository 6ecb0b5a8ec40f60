//! Who waits for whom, so that a job's start or end is told to those that it concerns and no others.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::{Job, JobId};
use crate::site::UserId;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Awaited {
    /// A job or a whole array, or else one task.
    Job(JobId, Option<u32>),
    /// By `singleton`.
    Namesakes(UserId, String),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Dependents(BTreeSet<(Awaited, JobId)>);

impl Dependents {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Both lists are sorted, without repeats.
    pub fn shift(&mut self, from: &[(Awaited, JobId)], to: &[(Awaited, JobId)]) {
        let mut to = to.iter().peekable();
        for old in from {
            if to.next_if_eq(&old).is_none() {
                self.0.remove(old);
            }
        }
        self.0.extend(to.cloned());
    }

    /// All whose dependencies may turn on the job, and perhaps a few more. With `all_tasks`, on any of its array.
    pub fn of(&self, job: &Job, all_tasks: bool) -> Vec<JobId> {
        let on = |awaited: RangeInclusive<Awaited>| {
            let (first, last) = awaited.into_inner();
            self.0.range((first, JobId(0))..=(last, JobId(u32::MAX))).map(|&(_, id)| id)
        };
        let only = |awaited: Awaited| on(awaited.clone()..=awaited);
        // Each later one still waits for the first.
        let mut ids: Vec<JobId> = only(Awaited::Namesakes(job.user, job.name.clone())).take(1).collect();
        ids.extend(only(Awaited::Job(job.id, None)));
        if let Some(array) = &job.array {
            let task = |index: Option<&u32>| Awaited::Job(array.id, index.copied());
            let indices = if all_tasks { &[0, u32::MAX] } else { array.indices() };
            ids.extend(only(task(None)));
            ids.extend(on(task(indices.first())..=task(indices.last())));
        }
        ids
    }
}
