//! What a node's `slurmstepd` does to a step: signalling it, and seeing it end.

use super::{Cluster, RunId, StepId};
use crate::sched::SlurmError;
use crate::shell::Signal;
use crate::site::UserId;

impl Cluster {
    /// `scancel JOB.STEP`, which sends `KILL` unless it is told otherwise. The caller has checked
    /// that `by` may.
    pub fn signal_step(
        &mut self,
        run: RunId,
        id: StepId,
        signal: Signal,
        by: UserId,
    ) -> Result<(), SlurmError> {
        let step =
            self.jobs.step_mut(run, id).filter(|step| step.is_running()).ok_or(SlurmError::InvalidJobId)?;
        if signal == Signal::KILL {
            step.cancelled_by = Some(by);
        }
        self.system.signal_all(&|tag| tag == run.tag(id), signal);
        Ok(())
    }

    /// Kills a process for using more memory than its step has. The step and the job then end as
    /// `OUT_OF_MEMORY`, and `slurmstepd` says so.
    pub fn kill_for_memory(&mut self, pid: crate::shell::Pid) {
        self.system.terminate(pid, Signal::KILL);
    }
}
