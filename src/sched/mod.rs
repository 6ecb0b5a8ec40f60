//! The controller: admission, priority, limits, placement, backfill and preemption.
//!
//! It decides who runs where and when. What a job does while it runs is not its business: it
//! reports starts and signals as [`Event`]s, and is told when a job's processes have exited.

mod admin;
mod admission;
mod adoption;
mod ageing;
mod alarm;
mod array;
mod backfill;
mod backlog;
mod billing;
mod bookings;
mod constraint;
mod control;
mod controller;
mod dependency;
mod dependents;
mod eligibility;
mod entry;
mod error;
mod event;
mod fair_share;
mod filter;
mod gap;
mod gres;
mod horizon;
mod index;
mod job;
mod job_table;
mod lane;
mod layout;
mod lifecycle;
mod limit_reason;
mod limits;
mod line;
mod misfit;
mod namesakes;
mod node;
mod node_set;
mod occupancy;
mod offer;
mod pass;
mod placement;
mod planner;
mod plans;
mod power;
mod preemption;
mod priority;
mod queue;
mod reason;
mod rent;
mod reservation;
mod review;
mod rules;
mod shape;
mod share;
mod supply;
mod task_index;
mod twins;
mod update;

pub use admin::NodeChange;
pub use admission::Submission;
pub use adoption::{RealJob, RealRun, RealShare};
pub use array::{Array, Tasks};
pub use billing::{Bill, BillItem, Resources};
pub use controller::Controller;
pub use dependency::Dependencies;
pub use error::{Refusal, SlurmError};
pub use event::{Event, EventKind, SignalScope};
pub use fair_share::Standing;
pub use gres::{GpuKind, GpuNeed};
pub use job::{Exit, Hold, Job, JobId, JobState, Origin, Preemption};
pub use limit_reason::{BrokenLimit, LimitHolder, LimitKind};
pub use line::QueuePlace;
pub use node::{NodeNote, NodeStatus, NodeUse};
pub use node_set::NodeSet;
pub use offer::Resource;
pub use plans::{Plan, Plans};
pub use power::{Configuring, Power};
pub use priority::{Factor, PriorityFactors};
pub use reason::Reason;
pub use rent::Rent;
pub use reservation::Reservation;
pub use shape::Shape;
pub use share::{Allocation, Share, deal, lowest_bits, pack};

#[cfg(test)]
mod properties;
#[cfg(test)]
mod refusals;
#[cfg(test)]
mod testing;
