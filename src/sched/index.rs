//! Lists of the active jobs that spare each pass a search through them all.

use std::collections::BTreeSet;
use std::rc::Rc;

use smallvec::SmallVec;

use super::ageing::Calculation;
use super::dependents::{Awaited, Dependents};
use super::entry::Entry;
use super::layout::Layout;
use super::queue::Queue;
use super::task_index::{Listing, TaskIndex};
use super::twins::Twins;
use super::{Allocation, Job, JobId};
use crate::site::{Site, UserId};
use crate::units::{Time, UNLIMITED};

#[derive(Clone, Default)]
pub(super) struct Index {
    /// Of each line of `twins`, it has only the first.
    pub queue: Queue,
    pub twins: Twins,
    /// The jobs that hold nodes, by the time at which they must end.
    pub holders: Vec<Holder>,
    pub dependents: Dependents,
    pub tasks: TaskIndex,
    /// How many wait. Each array task counts.
    pub waiting: u32,
    /// Most limits count only one user's jobs, and only those that hold nodes, which come first.
    by_user: BTreeSet<(UserId, bool, JobId)>,
}

#[derive(Clone)]
pub(super) struct Holder {
    pub end: Time,
    pub id: JobId,
    pub held: Rc<Allocation>,
    /// The job for which it is being preempted.
    pub claimed_by: Option<JobId>,
}

/// Where one job stands in the lists. The default is in none.
#[derive(Default)]
pub(super) struct Places {
    pub entries: SmallVec<[Entry; 1]>,
    holder: Option<Holder>,
    awaited: Vec<(Awaited, JobId)>,
    task: Option<Listing>,
    waiting: u32,
    by_user: Option<(UserId, bool, JobId)>,
}

impl Places {
    pub fn of(job: &Job, site: &Site, layout: &Layout, calculation: &Calculation) -> Self {
        let mut entries = SmallVec::new();
        while let Some(entry) = Entry::of(job, entries.len(), site, layout, calculation) {
            entries.push(entry);
        }
        let holder = job.allocation.clone().map(|held| Holder {
            end: job.end_time.filter(|_| job.suspended_at.is_none()).unwrap_or(UNLIMITED).min(UNLIMITED),
            id: job.id,
            held,
            claimed_by: job.preemption.map(|preemption| preemption.for_job),
        });
        let by_user = layout.has_limits.then_some((job.user, holder.is_none(), job.id));
        let awaited = if job.dependencies.is_empty() { Vec::new() } else { job.awaited() };
        let waiting = if job.is_pending() { job.count() } else { 0 };
        Self { entries, holder, awaited, task: Listing::of(job), waiting, by_user }
    }
}

impl Index {
    pub fn shift(&mut self, from: Places, to: Places, calculation: &Calculation) {
        if from.entries != to.entries {
            for listed in 0..from.entries.len().max(to.entries.len()) {
                let (old, new) = (from.entries.get(listed), to.entries.get(listed));
                if old.into_iter().chain(new).all(|entry| entry.likeness.is_none()) {
                    self.queue.replace(old, new);
                } else {
                    old.inspect(|old| self.twins.remove(old, &mut self.queue, calculation));
                    new.inspect(|new| self.twins.insert(new, &mut self.queue, calculation));
                }
            }
        }
        let place = |holders: &[Holder], own: &Holder| {
            holders.partition_point(|other| (other.end, other.id) < (own.end, own.id))
        };
        match (from.holder, to.holder) {
            (Some(old), Some(new)) if old.end == new.end => {
                let place = place(&self.holders, &old);
                self.holders[place] = new;
            }
            (old, new) => {
                old.inspect(|old| _ = self.holders.remove(place(&self.holders, old)));
                new.into_iter().for_each(|new| self.holders.insert(place(&self.holders, &new), new));
            }
        }
        if from.awaited != to.awaited {
            self.dependents.shift(&from.awaited, &to.awaited);
        }
        self.tasks.shift(from.task, to.task);
        self.waiting = self.waiting.wrapping_sub(from.waiting).wrapping_add(to.waiting);
        if from.by_user != to.by_user {
            from.by_user.inspect(|old| _ = self.by_user.remove(old));
            self.by_user.extend(to.by_user);
        }
    }

    /// One user's jobs that hold nodes, and those that wait if `with_waiting`. Only on a site with limits.
    pub fn jobs_of(&self, user: UserId, with_waiting: bool) -> impl Iterator<Item = JobId> {
        self.by_user
            .range((user, false, JobId(0))..=(user, with_waiting, JobId(u32::MAX)))
            .map(|&(.., id)| id)
    }
}
