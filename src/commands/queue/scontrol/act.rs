//! `scontrol hold`, `release`, `requeue`, `suspend` and their kin, and how `scontrol` reports on arrays.

use crate::commands::Context;
use crate::commands::queue::selector::{Selector, split_list};
use crate::sched::{Controller, JobId, SlurmError};
use crate::site::UserId;
use crate::site::values::abbreviates;
use crate::units::format_ranges;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Hold,
    /// A hold that the job's owner may release, whoever set it.
    UserHold,
    Release,
    Requeue,
    RequeueHold,
    Suspend,
    Resume,
    Top,
}

/// What the controller says to one id on the command line.
pub(super) enum Reply {
    Job(Result<(), SlurmError>),
    /// The tasks that had each outcome.
    Array(JobId, Vec<(Result<(), SlurmError>, Vec<u32>)>),
}

/// Whether a task that waits with others is first given a record of its own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum WaitingTask {
    Separate,
    LeaveWithOthers,
}

/// `words` are lists of ids, or for holding and releasing, `Name=NAME`.
pub fn act(context: &mut Context, verb: Verb, words: &[String]) -> u8 {
    let mut status = 0;
    for word in words {
        let ids = match word.split_once('=').filter(|_| verb.is_about_holds()) {
            Some((key, name)) if key.to_lowercase().ends_with("name") => jobs_named(context, name).join(","),
            Some((_, ids)) => ids.to_owned(),
            None => word.clone(),
        };
        if verb == Verb::Top {
            status |= move_to_top(context, &ids);
            continue;
        }
        let mut last_error = None;
        for id in split_list(&ids) {
            let reply = verb.ask(context, id);
            status |= reply.report(context, id, !verb.is_about_holds());
            last_error = if let Reply::Job(Err(error)) = reply { Some(error) } else { last_error };
        }
        if let Some(error) = last_error.filter(|_| verb.is_about_holds()) {
            context.eprintln(&format!("slurm_suspend error: {error}"));
        }
    }
    status
}

/// The first of the list ends up first. If one cannot be moved, none is.
fn move_to_top(context: &mut Context, list: &str) -> u8 {
    let before = context.controller().clone();
    let mut ids: Vec<&str> = split_list(list).collect();
    ids.extend(ids.is_empty().then_some(list));
    for id in ids.into_iter().rev() {
        if Verb::Top.ask(context, id).report(context, list, true) != 0 {
            *context.controller_mut() = before;
            return 1;
        }
    }
    0
}

impl Verb {
    pub fn named(word: &str) -> Option<Self> {
        let verbs = [
            ("hold", 4, Self::Hold),
            ("uhold", 5, Self::UserHold),
            ("release", 3, Self::Release),
            ("requeue", 3, Self::Requeue),
            ("requeuehold", 8, Self::RequeueHold),
            ("suspend", 2, Self::Suspend),
            ("resume", 3, Self::Resume),
            ("top", 3, Self::Top),
        ];
        verbs
            .into_iter()
            .find(|&(full, shortest, _)| abbreviates(word, full, shortest))
            .map(|(_, _, verb)| verb)
    }

    fn is_about_holds(self) -> bool {
        matches!(self, Self::Hold | Self::UserHold | Self::Release)
    }

    fn ask(self, context: &mut Context, id: &str) -> Reply {
        let by = context.user;
        let is_operator = context.site().accounts.is_operator(by);
        let is_unknown = |named: Selector| context.controller().records_of(named.job).next().is_none();
        match self {
            Self::Suspend | Self::Resume if Selector::parse(id).is_some_and(is_unknown) => {
                Reply::Job(Err(SlurmError::UnexpectedMessage))
            }
            Self::Suspend | Self::Resume if !is_operator && Selector::parse(id).is_some() => {
                Reply::Job(Err(SlurmError::AccessDenied))
            }
            Self::Top if !is_operator => Reply::Job(Err(SlurmError::AccessDenied)),
            _ => {
                let waiting =
                    if self.is_about_holds() { WaitingTask::Separate } else { WaitingTask::LeaveWithOthers };
                Reply::gather(context, id, waiting, &|context, job| {
                    self.apply(context.controller_mut(), job, by)
                })
            }
        }
    }

    fn apply(self, controller: &mut Controller, job: JobId, by: UserId) -> Result<(), SlurmError> {
        match self {
            Self::Hold | Self::UserHold => controller.hold(job, by, self == Self::UserHold),
            Self::Release => controller.release(job, by),
            Self::Requeue | Self::RequeueHold => controller.requeue(job, by, self == Self::RequeueHold),
            Self::Suspend => controller.suspend(job, by),
            Self::Resume => controller.resume(job, by),
            Self::Top => controller.move_to_top(job, by),
        }
    }
}

impl Reply {
    /// Does `action` to each record that `id` names.
    pub fn gather(
        context: &mut Context,
        id: &str,
        waiting: WaitingTask,
        action: &dyn Fn(&mut Context, JobId) -> Result<(), SlurmError>,
    ) -> Self {
        let unknown = Err(SlurmError::InvalidJobId);
        let Some(named) = Selector::parse(id).filter(|named| named.step.is_none()) else {
            return Self::Job(unknown);
        };
        if named.tasks.is_some() && waiting == WaitingTask::Separate {
            separate_tasks(context.controller_mut(), &named);
        }
        let records: Vec<_> =
            context.controller().records_of(named.job).filter(|job| named.matches(job)).cloned().collect();
        let is_array =
            records.iter().any(|job| job.array.as_ref().is_some_and(|array| array.id == named.job));
        match &named.tasks {
            Some(ranges) if records.is_empty() => {
                return Self::Array(
                    named.job,
                    vec![(unknown, ranges.iter().map(|range| *range.start()).collect())],
                );
            }
            None if !is_array => return Self::Job(action(context, named.job)),
            _ => {}
        }
        let mut groups: Vec<(Result<(), SlurmError>, Vec<u32>)> = Vec::new();
        for job in records {
            let outcome = action(context, job.id);
            let indices = job.array.iter().flat_map(|array| array.indices()).copied();
            match groups.iter_mut().find(|(known, _)| *known == outcome) {
                Some((_, tasks)) => tasks.extend(indices),
                None => groups.push((outcome, indices.collect())),
            }
        }
        groups.iter_mut().for_each(|(_, tasks)| tasks.sort_unstable());
        groups.sort_by_key(|(_, tasks)| tasks[0]);
        Self::Array(named.job, groups)
    }

    /// Prints what failed, and gives the exit status.
    pub fn report(&self, context: &mut Context, id: &str, lists_successes: bool) -> u8 {
        match self {
            Self::Job(Err(error)) => context.fail(&format!("{error} for job {id}")),
            Self::Array(array, groups) if groups.iter().any(|(outcome, _)| outcome.is_err()) => {
                for (outcome, tasks) in
                    groups.iter().filter(|(outcome, _)| outcome.is_err() || lists_successes)
                {
                    let words = outcome.map_or_else(|error| error.to_string(), |()| "No error".into());
                    context.eprintln(&format!("{array}_{}: {words}", format_ranges(tasks.iter().copied())));
                }
                1
            }
            _ => 0,
        }
    }
}

/// The ids of the user's unfinished jobs with this name, or for an operator, anyone's.
pub(super) fn jobs_named(context: &Context, name: &str) -> Vec<String> {
    let is_operator = context.site().accounts.is_operator(context.user);
    let jobs = context
        .controller()
        .active_jobs()
        .filter(|job| job.name == name && (is_operator || job.user == context.user));
    jobs.map(|job| job.id.to_string()).collect()
}

fn separate_tasks(controller: &mut Controller, named: &Selector) {
    let Some(record) = controller.job(named.job).filter(|job| job.submitted_id() == named.job) else {
        return;
    };
    let tasks = named.tasks_in(record);
    if tasks.len() < record.count() as usize {
        tasks.into_iter().for_each(|index| _ = controller.separate_task(named.job, index));
    }
}
