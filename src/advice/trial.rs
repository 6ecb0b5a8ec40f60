//! A job submitted to a copy of the cluster, to see what becomes of it.

use std::rc::Rc;

use crate::sched::{Allocation, EventKind, Job, JobId, Refusal, Submission};
use crate::sim::{Simulation, Work};
use crate::units::{DAY, Seconds};

/// A future is followed no further than this.
pub const HORIZON: Seconds = 14 * DAY;

#[derive(Clone)]
pub struct Trial {
    /// Just after the scheduling pass that first saw the job.
    pub simulation: Simulation,
    pub id: JobId,
    work: Option<Work>,
}

/// A job's first start; for an array, that of its first task.
#[derive(Clone, Debug, PartialEq)]
pub struct FirstStart {
    pub wait: Seconds,
    pub allocation: Rc<Allocation>,
}

impl Trial {
    /// Without `work`, the job's run time is drawn like a simulated user's.
    pub fn submit(present: &Simulation, submission: Submission, work: Option<Work>) -> Result<Self, Refusal> {
        let mut simulation = present.clone();
        let id = simulation.controller_mut().submit(submission)?;
        simulation.run_until(simulation.now());
        Ok(Self { simulation, id, work })
    }

    /// The job's record; for an array, that of a task that has started, if any has.
    pub fn job(&self) -> &Rc<Job> {
        let records = self.simulation.controller().records_of(self.id);
        records.min_by_key(|job| (job.is_pending(), job.task())).expect("the job was just submitted")
    }

    /// The cluster as it stands, with all that is not yet known drawn from `seed`.
    pub fn future(&self, seed: u64) -> Simulation {
        self.simulation.imagine_future(seed, &|job| self.work.filter(|_| job.submitted_id() == self.id))
    }

    /// `None` if it does not start within the [`HORIZON`] of that future.
    pub fn first_start(&self, seed: u64) -> Option<FirstStart> {
        if let Some(allocation) = self.job().allocation.clone() {
            let wait = self.job().configuring.map_or(0, |boot| boot.until - self.simulation.now());
            return Some(FirstStart { wait, allocation });
        }
        let (mut future, now) = (self.future(seed), self.simulation.now());
        while future.now() <= now + HORIZON && future.step() {
            let mut own =
                future.take_events().into_iter().filter(|event| event.job.submitted_id() == self.id);
            match own.find(|event| matches!(event.kind, EventKind::Started { .. } | EventKind::Ended)) {
                Some(event) => {
                    return Some(FirstStart {
                        wait: event.time - now,
                        allocation: event.job.allocation.clone()?,
                    });
                }
                None => continue,
            }
        }
        None
    }
}
