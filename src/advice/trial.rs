//! A job submitted to a copy of the cluster, to see what becomes of it.

use std::rc::Rc;

use crate::sched::{Job, JobId, Refusal, Submission};
use crate::sim::{Simulation, Work};
use crate::units::{DAY, Seconds};

/// A future is followed no further than this.
pub const HORIZON: Seconds = 14 * DAY;

/// Far from the seeds that people choose: a future with the simulation's own seed would know its run times.
const FIRST_FUTURE_SEED: u64 = 0x9e37_79b9_7f4a_7c15;

#[derive(Clone)]
pub struct Trial {
    /// Just after the scheduling pass that first saw the job.
    pub simulation: Rc<Simulation>,
    pub id: JobId,
    work: Option<Work>,
}

impl Trial {
    /// Without `work`, the job's run time is drawn like a simulated user's.
    pub fn submit(present: &Simulation, submission: Submission, work: Option<Work>) -> Result<Self, Refusal> {
        let mut simulation = present.clone();
        let id = simulation.controller_mut().submit(submission)?;
        simulation.run_until(simulation.now());
        Ok(Self { simulation: Rc::new(simulation), id, work })
    }

    /// The job's record; for an array, that of a task that has started, if any has.
    pub fn job(&self) -> &Rc<Job> {
        let records = self.simulation.controller().records_of(self.id);
        records.min_by_key(|job| (job.is_pending(), job.task())).expect("the job was just submitted")
    }

    pub fn with_work(&self, work: Work) -> Self {
        Self { work: Some(work), ..self.clone() }
    }

    /// The cluster as it stands, with all that is not yet known drawn afresh. Partitions that cannot
    /// hold the job up get no new work, which saves most of the time.
    pub fn future(&self, index: u64) -> Simulation {
        let work = |job: &Job| self.work.filter(|_| job.submitted_id() == self.id);
        let mut future = self.simulation.imagine_future(FIRST_FUTURE_SEED + index, &work);
        let waits_on_others = !self.job().dependencies.is_empty();
        if !waits_on_others {
            future.keep_arrivals_near(&self.job().partitions);
        }
        future
    }
}
