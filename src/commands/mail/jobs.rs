//! The messages that `--mail-type` asks for. As Slurm's are, each is all subject.

use std::rc::Rc;

use super::{Message, Topic};
use crate::commands::running::Timer;
use crate::commands::{Cluster, RunId};
use crate::sched::{Event, EventKind, Exit, Job, JobState, Reason};
use crate::units::{Seconds, UNLIMITED, format_duration};

const TIME_WARNINGS: [u8; 3] = [50, 80, 90];

impl Cluster {
    pub(in crate::commands) fn mail_about(&mut self, event: &Event) {
        let job = &event.job;
        match event.kind {
            _ if job.request.mail_types.is_empty() => {}
            EventKind::Started { .. } => self.mail_start(job),
            EventKind::Ended => self.mail_end(job),
            _ => {}
        }
    }

    /// A run has been going for `percent` of its time limit, unless it is over.
    pub(in crate::commands) fn mail_time_warning(&mut self, run: RunId, percent: u8) {
        let job = self.simulation.controller().job(run.job).cloned();
        if let Some(job) = job.filter(|job| RunId::of(job) == run && job.state == JobState::Running) {
            self.send(&job, &format!("Reached {percent}% of time limit, {}", self.run_time(&job)));
        }
    }

    fn mail_start(&mut self, job: &Job) {
        let (now, limit) = (self.simulation.now(), job.effective_limit(self.simulation.site()));
        let has_begun = || self.mail.summaries.contains(&(job.submitted_id(), false));
        if wants(job, "BEGIN") && !is_summarised(job) {
            self.send(job, &format!("Began, Queued time {}", format_duration(now - job.submit_time)));
        } else if wants(job, "BEGIN") && !has_begun() {
            self.mail.summaries.insert_mut((job.submitted_id(), false));
            self.send(job, "Began");
        }
        for percent in TIME_WARNINGS {
            if wants(job, &format!("TIME_LIMIT_{percent}")) && !is_summarised(job) && limit < UNLIMITED / 2 {
                let time = now + limit * Seconds::from(percent) / 100;
                self.timers.insert((time, Timer::Mail(RunId::of(job), percent)));
            }
        }
    }

    fn mail_end(&mut self, job: &Rc<Job>) {
        let is_requeued =
            self.simulation.controller().job(job.id).is_some_and(|it| it.restarts > job.restarts);
        if is_summarised(job) {
            return self.mail_summary(job);
        }
        let run_time = self.run_time(job);
        if job.state == JobState::Timeout && wants(job, "TIME_LIMIT") {
            self.send(job, &format!("Reached time limit, {run_time}"));
        }
        if job.reason == Reason::DependencyNeverSatisfied && wants(job, "INVALID_DEPEND") {
            self.send(job, "Invalid dependency");
        }
        if is_requeued && wants(job, "REQUEUE") {
            self.send(job, &format!("Requeued, {run_time}"));
        } else if let Some(verb) = ending(job, has_failed(job)).filter(|_| !is_requeued) {
            self.send(job, &format!("{verb}, {run_time}, {}, ExitCode {}", job.state.name(), exit_code(job)));
        }
    }

    /// One message for a whole array, when its last task is over.
    fn mail_summary(&mut self, job: &Job) {
        let (controller, id) = (self.simulation.controller(), job.submitted_id());
        if controller.records_of(id).any(|task| !task.is_finished())
            || self.mail.summaries.contains(&(id, true))
        {
            return;
        }
        let runs = controller.history().filter(|task| task.submitted_id() == id);
        let tasks: std::collections::BTreeMap<_, _> = runs.map(|task| (task.id, task)).collect();
        let codes = || tasks.values().map(|task| exit_code(task));
        let state =
            if tasks.values().all(|task| task.state == job.state) { job.state.name() } else { "Mixed" };
        let range = format!("[{}-{}]", codes().min().unwrap_or(0), codes().max().unwrap_or(0));
        let verb = ending(job, tasks.values().any(|task| has_failed(task)));
        self.mail.summaries.insert_mut((id, true));
        verb.inspect(|verb| self.send(job, &format!("{verb}, {state}, ExitCode {range}")));
    }

    fn run_time(&self, job: &Job) -> String {
        format!("Run time {}", format_duration(job.elapsed(self.simulation.now())))
    }

    fn send(&mut self, job: &Job, news: &str) {
        let id = job.submitted_id();
        let name = match job.array {
            None => format!("Job_id={id}"),
            Some(_) if is_summarised(job) => format!("Array Summary Job_id={id}_* ({id})"),
            Some(_) => format!("Array Task Job_id={} ({})", job.label(), job.id),
        };
        self.mail.deliver(Message {
            time: self.simulation.now(),
            user: self.simulation.site().accounts.user(job.user).name.as_str().into(),
            topic: Topic::Job(job.id),
            subject: format!("Slurm {name} Name={} {news}", job.name),
            body: String::new(),
        });
    }
}

fn wants(job: &Job, kind: &str) -> bool {
    job.request.mail_types.iter().any(|wanted| wanted == kind)
}

fn is_summarised(job: &Job) -> bool {
    job.array.is_some() && !wants(job, "ARRAY_TASKS")
}

fn has_failed(job: &Job) -> bool {
    !matches!(job.state, JobState::Completed | JobState::Cancelled)
}

/// `END` alone covers failures too.
fn ending(job: &Job, has_failed: bool) -> Option<&'static str> {
    (has_failed && wants(job, "FAIL")).then_some("Failed").or(wants(job, "END").then_some("Ended"))
}

fn exit_code(job: &Job) -> u8 {
    match job.exit {
        Exit::Code(code) if !job.was_stopped => code,
        _ => 0,
    }
}
