//! `scontrol update JobId=...`.

use std::rc::Rc;

use super::act::{Reply, WaitingTask, jobs_named};
use super::settings::{Access, Change, Setting};
use crate::commands::Context;
use crate::commands::queue::selector::split_list;
use crate::request::Request;
use crate::sched::{Job, JobId, SlurmError};

/// `words` are `KEY=VALUE` pairs, among them `JobId=` or `JobName=`.
pub fn update_job(context: &mut Context, words: &[String]) -> u8 {
    match Update::read(context, words) {
        Ok(update) => split_list(&update.ids).fold(0, |status, id| {
            let reply =
                Reply::gather(context, id, WaitingTask::Separate, &|context, job| update.apply(context, job));
            status | reply.report(context, id, false)
        }),
        Err(complaint) => context.fail(&complaint),
    }
}

struct Update {
    ids: String,
    changes: Vec<(&'static Setting, String)>,
}

impl Update {
    fn read(context: &Context, words: &[String]) -> Result<Self, String> {
        let mut ids = None;
        let mut changes = Vec::new();
        let mut words = words.iter();
        while let Some(word) = words.next() {
            let is_id = |key: &str| ["job", "jobid"].contains(&key.to_lowercase().as_str());
            match word.split_once('=') {
                Some((key, value)) if is_id(key) => ids = Some(value.to_owned()),
                None if is_id(word) => ids = words.next().cloned(),
                None if word.eq_ignore_ascii_case("nice") => changes.push(read_change("Nice", "100")?),
                None => return Err(format!("Invalid input: {word}\nRequest aborted")),
                Some((key, value)) => changes.push(read_change(key, value)?),
            }
        }
        let ids = ids.map_or_else(|| take_name(context, &mut changes), Ok)?;
        if changes.is_empty() {
            return Err("No changes specified".into());
        }
        let update = Self { ids, changes };
        // Slurm reads the values before it asks the controller, and a time limit against the first job's.
        let first = split_list(&update.ids).next().and_then(|id| id.split('_').next()?.parse().ok());
        let job = first.and_then(|id| context.controller().job(JobId(id)));
        update.edit(context, job.map(|job| &**job), &mut Request::default())?;
        Ok(update)
    }

    fn edit(&self, context: &Context, job: Option<&Job>, request: &mut Request) -> Result<(), String> {
        let limit = job.map(|job| job.effective_limit(&context.site()));
        for (setting, value) in &self.changes {
            (setting.apply)(&mut Change { request, value, setting, job, limit, now: context.now() })?;
        }
        Ok(())
    }

    fn apply(&self, context: &mut Context, id: JobId) -> Result<(), SlurmError> {
        let by = context.user;
        let job = context.controller().unfinished_job_for(id, by)?;
        self.check_access(context, &job)?;
        let mut request = job.present_request();
        self.edit(context, Some(&job), &mut request).map_err(|_| SlurmError::InvalidTimeLimit)?;
        if let Some((_, count)) =
            self.changes.iter().rfind(|(setting, _)| setting.name() == "ArrayTaskThrottle")
        {
            context.controller_mut().set_throttle(id, by, count.parse().ok().filter(|&count| count > 0))?;
        }
        context.controller_mut().update(id, by, request)
    }

    fn check_access(&self, context: &Context, job: &Rc<Job>) -> Result<(), SlurmError> {
        let site = context.site();
        for (setting, value) in &self.changes {
            match setting.access {
                Access::Operator if !site.accounts.is_operator(context.user) => {
                    return Err(SlurmError::AccessDenied);
                }
                Access::WhileRunning if job.is_pending() => return Err(SlurmError::JobNotRunning),
                Access::WhileWaiting if !job.is_pending() => return Err(SlurmError::JobNotPending),
                _ if setting.name() == "Partition" && value.is_empty() => {
                    return Err(SlurmError::InvalidPartition);
                }
                _ => {}
            }
        }
        Ok(())
    }
}

/// `TimeLimit+=10` is `TimeLimit=+10`.
fn read_change(key: &str, value: &str) -> Result<(&'static Setting, String), String> {
    let (name, sign) = key.split_at(key.trim_end_matches(['+', '-']).len());
    match Setting::named(name) {
        Some(setting) => Ok((setting, format!("{sign}{value}"))),
        None => Err(format!("Update of this parameter is not supported: {key}={value}\nRequest aborted")),
    }
}

/// With no id, the name says which jobs to change.
fn take_name(context: &Context, changes: &mut Vec<(&'static Setting, String)>) -> Result<String, String> {
    let place = changes.iter().position(|(setting, _)| setting.name() == "JobName");
    let (_, name) = changes.remove(place.ok_or("scontrol: error: No JobId or JobName specified")?);
    let ids = jobs_named(context, &name);
    if ids.is_empty() {
        Err(format!("scontrol: error: No jobs with name '{name}'"))
    } else {
        Ok(ids.join(","))
    }
}
