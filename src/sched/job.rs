//! One job's record.

use std::fmt;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::ageing::Priority;
use super::{Allocation, Array, Configuring, Dependencies, Reason, Rent, Shape};
use crate::request::Request;
use crate::site::{AssociationId, PartitionId, QosId, Site, UserId};
use crate::units::{HOUR, Seconds, Time};

#[derive(Clone, Debug)]
pub struct Job {
    pub id: JobId,
    pub name: String,
    pub user: UserId,
    pub association: AssociationId,
    pub qos: QosId,
    pub origin: Origin,
    pub request: Rc<Request>,
    pub shape: Rc<Shape>,
    /// As listed, without repeats. Never empty.
    pub partitions: Vec<PartitionId>,
    pub array: Option<Array>,
    /// Those still to be met.
    pub dependencies: Dependencies,

    pub state: JobState,
    /// Its end has been decided, and `state` says which, but its processes have yet to exit.
    pub completing: bool,
    pub reason: Reason,
    pub hold: Option<Hold>,
    /// One for each of `partitions`. [`super::Controller::priority`] tells their values.
    pub(super) priorities: Vec<Priority>,
    /// For a job from a snapshot, how far its real priority was above the one calculated here.
    pub(super) priority_offset: i64,
    /// `None` until the partition that it starts in settles it.
    pub time_limit: Option<Seconds>,
    /// How many nodes it would get on an empty cluster. Slurm shows this while it waits.
    pub expected_nodes: Option<u32>,

    /// A requeue counts as a new submission.
    pub submit_time: Time,
    pub begin_time: Option<Time>,
    /// When it could first have started. `None` while it is held or depends on another job.
    pub eligible_time: Option<Time>,
    pub start_time: Option<Time>,
    /// While it runs, when it must stop; afterwards, when it did.
    pub end_time: Option<Time>,
    pub suspended_at: Option<Time>,
    /// The length of the suspensions that are over.
    pub time_suspended: Seconds,

    /// Kept after the job ends.
    pub allocation: Option<Rc<Allocation>>,
    /// While its nodes boot. Its `state` is `Running`, but nothing runs yet.
    pub configuring: Option<Configuring>,
    /// Only on rented nodes.
    pub rent: Option<Rent>,
    pub backfilled: bool,
    pub preemption: Option<Preemption>,
    pub restarts: u32,
    /// How the batch script, or the command that held the allocation, ended.
    pub exit: Exit,
    pub cancelled_by: Option<UserId>,
    /// The controller ended this run, and did not wait for its script to.
    pub was_stopped: bool,

    /// Its `eligible_time` was still to come at its last change, so it is not in the queue.
    pub(super) is_deferred: bool,
    /// It returns to the queue when its processes have exited.
    pub(super) will_requeue: bool,
    pub(super) warning_sent: bool,
    /// When a completing job's processes are killed.
    pub(super) kill_time: Option<Time>,
    /// The job's entry in the controller's list of alarms.
    pub(super) alarm: Option<Time>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct JobId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// From `sbatch`.
    Batch,
    /// From `srun` or `salloc`. Such a job cannot be requeued.
    Interactive,
    /// A simulated user's batch job, which has no script.
    Background,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum JobState {
    Pending,
    Running,
    Suspended,
    Completed,
    Cancelled,
    Failed,
    Timeout,
    NodeFail,
    Preempted,
    Deadline,
    OutOfMemory,
    /// Only of a run that `scontrol requeue` ended.
    Requeued,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hold {
    User,
    Admin,
    /// By `scontrol requeuehold`.
    Requeued,
    /// By the scheduler, which found that no nodes can ever run the job.
    BadConstraints,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Preemption {
    /// When the grace period began.
    pub time: Time,
    pub for_job: JobId,
    pub for_user: UserId,
    pub for_partition: PartitionId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Code(u8),
    Signal(u8),
    /// Killed for using more memory than it was given.
    OutOfMemory,
}

impl Job {
    /// Where it runs or ran. While it waits, Slurm takes its limits from the last one listed.
    pub fn partition(&self) -> PartitionId {
        match &self.allocation {
            Some(allocation) => allocation.partition,
            None => self.partitions[self.partitions.len() - 1],
        }
    }

    /// The time limit, or failing that its partition's.
    pub fn effective_limit(&self, site: &Site) -> Seconds {
        self.limit_in(site, self.partition())
    }

    pub(super) fn limit_in(&self, site: &Site, partition: PartitionId) -> Seconds {
        self.time_limit.unwrap_or(site.partition(partition).max_time)
    }

    /// The shortest time that it would take nodes for.
    pub(super) fn least_length(&self, site: &Site, partition: PartitionId) -> Seconds {
        self.request.time_min.unwrap_or(self.limit_in(site, partition))
    }

    /// A copy for each of its partitions, as it stands in that one's queue.
    pub fn in_each_partition(&self) -> impl Iterator<Item = Self> {
        self.partitions.iter().zip(&self.priorities).map(|(&partition, &priority)| Self {
            partitions: vec![partition],
            priorities: vec![priority],
            ..self.clone()
        })
    }

    /// The id that `sbatch` printed: for a task, its array's.
    pub fn submitted_id(&self) -> JobId {
        self.array.as_ref().map_or(self.id, |array| array.id)
    }

    /// The index, if this record is a single task of an array.
    pub fn task(&self) -> Option<u32> {
        self.array.as_ref().and_then(Array::task)
    }

    /// How many jobs this record stands for.
    pub fn count(&self) -> u32 {
        self.array.as_ref().map_or(1, |array| array.indices().len() as u32)
    }

    pub(super) fn has_throttle(&self) -> bool {
        self.array.as_ref().is_some_and(|array| array.throttle.is_some())
    }

    /// As `squeue` names it: `12`, `12_3` or `12_[4-9%2]`.
    pub fn label(&self) -> String {
        match (&self.array, self.task()) {
            (Some(array), Some(task)) => format!("{}_{task}", array.id),
            (Some(array), None) => format!("{}_[{}]", array.id, array.task_list()),
            (None, _) => self.id.to_string(),
        }
    }

    pub fn is_pending(&self) -> bool {
        self.state == JobState::Pending
    }

    pub fn is_configuring(&self) -> bool {
        self.configuring.is_some()
    }

    /// The name and the abbreviation that `squeue` shows.
    pub fn shown_state(&self) -> (&'static str, &'static str) {
        match self.state {
            _ if self.completing => ("COMPLETING", "CG"),
            _ if self.is_configuring() => ("CONFIGURING", "CF"),
            state => (state.name(), state.abbreviation()),
        }
    }

    pub fn holds_nodes(&self) -> bool {
        self.completing || matches!(self.state, JobState::Running | JobState::Suspended)
    }

    /// Only its record exists: it was never in the queue.
    pub fn was_refused(&self) -> bool {
        self.state == JobState::Failed && self.reason == Reason::BadConstraints
    }

    /// It neither waits nor holds nodes.
    pub fn is_finished(&self) -> bool {
        !self.is_pending() && !self.holds_nodes()
    }

    pub fn may_requeue(&self, site: &Site) -> bool {
        self.origin != Origin::Interactive && self.request.requeue.unwrap_or(site.config.requeue_by_default)
    }

    /// When its end was decided, if it has been.
    pub fn ended_at(&self) -> Option<Time> {
        self.end_time.filter(|_| self.completing || self.is_finished())
    }

    /// The time that this run has spent running.
    pub fn elapsed(&self, now: Time) -> Seconds {
        let (Some(start), Some(_)) = (self.start_time, &self.allocation) else { return 0 };
        let stop = self.suspended_at.or(self.end_time).map_or(now, |stop| stop.min(now));
        stop - start - self.time_suspended
    }

    /// The billing units that this run has been charged.
    pub fn cost(&self, now: Time) -> f64 {
        if let Some(rent) = self.rent {
            return rent.until(now);
        }
        let rate = self.allocation.as_ref().map_or(0.0, |allocation| allocation.rate);
        rate * self.elapsed(now) as f64 / HOUR as f64
    }
}

impl JobState {
    pub fn name(self) -> &'static str {
        self.names().0
    }

    /// As in `squeue`'s ST column.
    pub fn abbreviation(self) -> &'static str {
        self.names().1
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Pending => ("PENDING", "PD"),
            Self::Running => ("RUNNING", "R"),
            Self::Suspended => ("SUSPENDED", "S"),
            Self::Completed => ("COMPLETED", "CD"),
            Self::Cancelled => ("CANCELLED", "CA"),
            Self::Failed => ("FAILED", "F"),
            Self::Timeout => ("TIMEOUT", "TO"),
            Self::NodeFail => ("NODE_FAIL", "NF"),
            Self::Preempted => ("PREEMPTED", "PR"),
            Self::Deadline => ("DEADLINE", "DL"),
            Self::OutOfMemory => ("OUT_OF_MEMORY", "OOM"),
            Self::Requeued => ("REQUEUED", "RQ"),
        }
    }
}

impl Exit {
    pub const SUCCESS: Self = Self::Code(0);
}

impl fmt::Display for JobId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}
