//! What the controller reports as it works.

use std::rc::Rc;

use super::{Job, JobId};
use crate::units::Time;

#[derive(Clone, Debug)]
pub struct Event {
    pub time: Time,
    /// The job as it stood just after the event.
    pub job: Rc<Job>,
    pub kind: EventKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EventKind {
    Submitted,
    /// The job has been given nodes, some of which must boot first. `Started` follows when they have.
    Configuring,
    /// The job holds its nodes, and its script should be launched.
    Started {
        /// The waiting job of higher priority that backfill let it pass.
        ahead_of: Option<JobId>,
    },
    /// The job has been chosen for preemption and must stop by its `end_time`. Its steps get
    /// SIGTERM now; its batch shell hears nothing.
    GraceStarted,
    /// From `--signal` or `scancel --signal`.
    Signalled {
        signal: u8,
        scope: SignalScope,
    },
    /// The controller has ended the job, and its `state` says why. All its processes get SIGTERM.
    Stopping,
    /// `KillWait` has passed since `Stopping`. All its processes get SIGKILL.
    Killing,
    /// A run is over and its nodes are free, or a waiting job has left the queue.
    Ended,
    /// Follows `Ended` when the job goes back into the queue.
    Requeued,
    Held,
    Released,
    Suspended,
    Resumed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SignalScope {
    /// Job steps, and not the batch script.
    Steps,
    /// The batch shell, and not its children.
    BatchShell,
    Everything,
}
