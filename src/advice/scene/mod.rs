//! The simulation as someone who watches it sees it: the nodes, the line, the timeline and their own job.

mod borrowing;
mod line;
mod node_map;
mod own_job;
mod timeline;

pub use borrowing::Borrowing;
pub use line::{Waiting, line};
pub use node_map::{NodeGroup, NodeTile, node_groups, short_node_name};
pub use own_job::{JobReport, own_jobs};
pub use timeline::{Bar, bars};

use crate::sched::{Controller, Job};
use crate::site::{PreemptMode, UserId};

/// Who has a GPU, as far as the viewer cares. Later ones matter more to them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holder {
    Nobody,
    OutOfService,
    Other,
    /// Another user's job that may be preempted.
    Borrower,
    /// Another user's job that has been told to leave.
    Leaving,
    Me,
    MeLeaving,
}

impl Holder {
    pub fn of(controller: &Controller, job: &Job, viewer: UserId) -> Self {
        match (job.user == viewer, job.preemption.is_some()) {
            (true, false) => Self::Me,
            (true, true) => Self::MeLeaving,
            (false, true) => Self::Leaving,
            (false, false) if controller.preempt_terms(job).0 == PreemptMode::Off => Self::Other,
            (false, false) => Self::Borrower,
        }
    }
}

#[cfg(test)]
mod tests;
