//! Finding an array's records among many jobs.

use std::collections::BTreeSet;

use super::{Job, JobId};

/// It leaves out the record that has its array's own id.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct TaskIndex(BTreeSet<Listing>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Listing {
    array: JobId,
    /// `None` for tasks that wait together.
    task: Option<u32>,
    record: JobId,
}

impl Listing {
    pub fn of(job: &Job) -> Option<Self> {
        let array = job.submitted_id();
        (array != job.id).then(|| Self { array, task: job.task(), record: job.id })
    }
}

impl TaskIndex {
    pub fn shift(&mut self, from: Option<Listing>, to: Option<Listing>) {
        if from != to {
            from.inspect(|old| _ = self.0.remove(old));
            self.0.extend(to);
        }
    }

    /// Those of tasks that wait together, and then those of the single tasks from `first` to `last`.
    pub fn records(&self, array: JobId, first: u32, last: u32) -> impl Iterator<Item = JobId> {
        let between = |first, last| {
            let listing = |task, record| Listing { array, task, record: JobId(record) };
            self.0.range(listing(first, 0)..=listing(last, u32::MAX))
        };
        between(None, None).chain(between(Some(first), Some(last))).map(|listing| listing.record)
    }
}
