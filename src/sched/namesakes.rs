//! The active jobs by owner and name, which is what `singleton` asks about.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::job_table::JobTable;
use super::{Job, JobId};

/// A hash of the owner and name, and whether it waits: those that hold nodes come first.
type Listing = (u64, bool, JobId);

/// The default lists nothing and costs nothing. It serves until a job first depends on its namesakes.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Namesakes(Option<BTreeSet<Listing>>);

impl Namesakes {
    pub fn of(jobs: &JobTable) -> Self {
        let mut all = BTreeSet::new();
        all.extend(jobs.values().map(|job| listing(job)));
        Self(Some(all))
    }

    pub fn is_kept(&self) -> bool {
        self.0.is_some()
    }

    pub fn listing(&self, job: &Job) -> Option<Listing> {
        self.is_kept().then(|| listing(job))
    }

    pub fn shift(&mut self, from: Option<Listing>, to: Option<Listing>) {
        if let Some(all) = self.0.as_mut().filter(|_| from != to) {
            from.inspect(|old| _ = all.remove(old));
            all.extend(to);
        }
    }

    /// Its namesakes that hold nodes or were submitted before it, and any others with the same hash.
    pub fn ahead_of(&self, job: &Job) -> impl Iterator<Item = JobId> {
        let (hash, _, id) = listing(job);
        let listed = self.0.iter().flat_map(move |all| all.range((hash, false, JobId(0))..(hash, true, id)));
        listed.map(|&(.., id)| id)
    }
}

fn listing(job: &Job) -> Listing {
    let mut hasher = DefaultHasher::new();
    (job.user, &job.name).hash(&mut hasher);
    (hasher.finish(), job.allocation.is_none(), job.id)
}
