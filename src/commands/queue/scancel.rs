//! `scancel`: cancels or signals jobs and steps.

use super::job_view::JobView;
use super::scene::Scene;
use super::selector::Selector;
use super::{admits, cluster_line, find_user, states};
use crate::commands::options::{Manual, Options};
use crate::commands::{Context, RunId, StepId};
use crate::sched::{JobId, SignalScope, SlurmError};
use crate::shell::Signal;
use crate::site::UserId;
use crate::units::{SIGKILL, expand_hosts, parse_slurm_signal};

const MANUAL: Manual = Manual(
    "Usage: scancel [OPTIONS] [JOB[_TASKS][.STEP]]...
Cancels jobs or steps, or sends them a signal. Given both ids and filters, it acts on the jobs that match all.

Which jobs:
      --me                   your own
  -u, --user=USER            those of this user
  -n, --name, --jobname=NAME  those with this name
  -t, --state=STATE          those that are PENDING, RUNNING or SUSPENDED
  -p, --partition=NAME       those in this partition
  -A, --account=NAME         those of this account
  -q, --qos=NAME             those with this QOS
  -R, --reservation=NAME     those in this reservation
  -w, --nodelist=NODES       those on these nodes
  -M, --clusters, --cluster=NAME  those of this cluster

What to do:
  -s, --signal=SIGNAL        send this to the job's steps, and cancel nothing
  -b, --batch                send it to the batch shell alone
  -f, --full                 send it to the batch shell, its children and the steps
  -i, --interactive          ask about each job first
  -v, --verbose              say what is done, and which jobs had already ended
  -Q, --quiet                say nothing of jobs that had already ended, which is the default
      --ctld                 let the controller send the signal, which changes nothing here
      --cron, --hurry, --sibling, --wckey  not supported
",
);

const VARIABLES: &[(&str, &str)] = &[
    ("SCANCEL_ACCOUNT", "account"),
    ("SCANCEL_NAME", "name"),
    ("SCANCEL_PARTITION", "partition"),
    ("SCANCEL_QOS", "qos"),
    ("SCANCEL_STATE", "state"),
    ("SCANCEL_USER", "user"),
];

/// Each filter's option, and what `--verbose` calls it.
const FILTERS: &[(&str, &str)] = &[
    ("account", "account"),
    ("name", "job_name"),
    ("nodelist", "nodelist"),
    ("partition", "partition"),
    ("qos", "qos"),
    ("reservation", "reservation"),
    ("state", "state"),
    ("user", "user_name"),
];

pub fn scancel(context: &mut Context) -> u8 {
    let order = context
        .options(MANUAL)
        .and_then(|options| Order::read(context, options).map_err(|complaint| context.fail(&complaint)));
    order.map_or_else(|status| status, |order| order.carry_out(context))
}

struct Order {
    options: Options,
    named: Vec<Selector>,
    user: Option<UserId>,
    states: Option<Vec<&'static str>>,
    /// `Some(None)` for a list that cannot be read.
    nodes: Option<Option<Vec<String>>>,
    signal: u8,
}

/// One request to the controller.
struct Target {
    /// How messages name it.
    label: String,
    records: Vec<JobId>,
    /// `None` for all that the records stand for.
    tasks: Option<Vec<u32>>,
    step: Option<StepId>,
}

impl Order {
    fn read(context: &Context, mut options: Options) -> Result<Self, String> {
        let site = context.site();
        cluster_line(context, &options)?;
        options.default_from(VARIABLES, &|name| context.variable(name));
        if options.has("me") {
            options.given.push(("user", site.accounts.user(context.user).name.clone()));
        }
        let signal = options.value("signal").unwrap_or("KILL");
        let signal = parse_slurm_signal(signal).ok_or(format!("Unknown job signal: {signal}"))?;
        let states = options.list("state").map(|words| states::parse(&words)).transpose().map_err(|word| {
            format!("Invalid job state specified: {word}\nValid job states are PENDING, RUNNING, and SUSPENDED")
        })?;
        let find = |name| find_user(&site, name).ok_or(format!("scancel: error: Invalid user name: {name}"));
        let user = options.value("user").map(find).transpose()?;
        let list = options.operands.join(",");
        let named =
            Selector::parse_list(&list).map_err(|id| format!("scancel: error: Invalid job id {id}"))?;
        let nodes = options.value("nodelist").map(|list| expand_hosts(list).ok());
        let order = Self { options, named, user, states, nodes, signal };
        if order.named.is_empty() && !order.has_filters() {
            return Err("scancel: error: No job identification provided".into());
        }
        Ok(order)
    }

    fn carry_out(&self, context: &mut Context) -> u8 {
        let mut status = 0;
        if self.nodes == Some(None) {
            // Slurm reads the list anew for each job, and does not fail.
            let jobs = context.controller().active_jobs().count();
            context.eprint(&"scancel: error: hostlist_pop: no hostlist given\n".repeat(jobs));
        }
        let scene = Scene::of(context);
        let is_active = |named: &Selector| {
            scene.records_of(named.job).iter().any(|job| !job.is_finished() && named.matches(job))
        };
        // With bare ids Slurm asks the controller at once. Otherwise it first looks the jobs up.
        let is_bare = |named: &Selector| {
            named.step.is_none()
                && self.signal == SIGKILL
                && !self.has_filters()
                && !self.options.has("interactive")
        };
        let (found, missing): (Vec<&Selector>, Vec<&Selector>) =
            self.named.iter().partition(|named| is_bare(named) || is_active(named));
        let targets = if self.has_filters() || self.options.has("interactive") {
            self.filtered(&scene.all_jobs())
        } else {
            found.into_iter().map(|named| (Target::named(named, &scene), String::new())).collect()
        };
        let Some(targets) = self.confirm(context, targets) else { return 1 };
        for named in missing {
            let subject = if named.step.is_some() { "job step" } else { "job" };
            let error = SlurmError::InvalidJobId;
            status = context
                .fail(&format!("scancel: error: Kill job error on {subject} id {}: {error}", named.text));
        }
        if targets.is_empty() && self.named.is_empty() && self.options.has("verbose") {
            let given =
                |(option, name): &(&str, &str)| Some(format!("{name}={} ", self.options.value(option)?));
            let filters: String = FILTERS.iter().filter_map(given).collect();
            context.eprintln(&format!(
                "scancel: error: No active jobs match ALL job filters, including: {filters}"
            ));
        }
        targets.iter().map(|target| self.strike(context, target)).fold(status, u8::max)
    }

    fn has_filters(&self) -> bool {
        FILTERS.iter().any(|(option, _)| self.options.has(option))
    }

    /// Each with its question for `--interactive`. Waiting jobs come first, so that none of them
    /// starts in the room that the others leave.
    fn filtered(&self, jobs: &[JobView]) -> Vec<(Target, String)> {
        let (waiting, started): (Vec<_>, Vec<_>) =
            jobs.iter().filter(|job| self.admits(job)).partition(|job| job.is_pending());
        let mut targets = Vec::new();
        for job in waiting.into_iter().chain(started) {
            let whole = || Target { label: job.id_text(), records: vec![job.id], tasks: None, step: None };
            let part = |named: &Selector| Target {
                tasks: named.tasks.as_ref().map(|_| named.tasks_in(job)),
                step: named.step,
                ..whole()
            };
            let parts = self.named.iter().filter(|named| named.matches(job)).map(part);
            let chosen = self.named.is_empty().then(whole).into_iter().chain(parts);
            targets.extend(chosen.map(|target| (target, self.question(job))));
        }
        targets
    }

    fn admits(&self, job: &JobView) -> bool {
        let options = &self.options;
        !job.is_finished()
            && !job.completing
            && self.user.is_none_or(|user| user == job.user)
            && self.states.as_ref().is_none_or(|states| {
                states.contains(&job.state.name()) || job.is_configuring() && states.contains(&"CONFIGURING")
            })
            && self.nodes.as_ref().is_none_or(|nodes| job.is_on(nodes.as_deref().unwrap_or_default()))
            && options.value("name").is_none_or(|name| name == job.name)
            && options.value("partition").is_none_or(|name| name == job.partition_list())
            && admits(options, "account", job.account())
            && admits(options, "qos", job.qos_name())
            && admits(options, "reservation", job.request.reservation.as_deref().unwrap_or_default())
    }

    fn question(&self, job: &JobView) -> String {
        let action =
            if self.signal == SIGKILL { "Cancel".into() } else { format!("Send signal {} to", self.signal) };
        format!(
            "{action} job_id={} name={} partition={} [y/n]? ",
            job.id_text(),
            job.name,
            job.partition_list()
        )
    }

    /// The targets that the user agrees to. `None` while an answer has yet to come.
    fn confirm(&self, context: &mut Context, targets: Vec<(Target, String)>) -> Option<Vec<Target>> {
        let mut agreed = Vec::new();
        for (target, question) in targets {
            if !self.options.has("interactive") || ask(context, &question)? {
                agreed.push(target);
            }
        }
        Some(agreed)
    }

    /// Acts on one target, and gives the exit status that this calls for.
    fn strike(&self, context: &mut Context, target: &Target) -> u8 {
        let is_verbose = self.options.has("verbose");
        if is_verbose {
            let action = if self.signal == SIGKILL {
                "Terminating".into()
            } else {
                format!("Signal {} to", self.signal)
            };
            let subject = if target.step.is_some() { "step" } else { "job" };
            context.eprintln(&format!("scancel: {action} {subject} {}", target.label));
        }
        let outcomes: Vec<_> = target.records.iter().map(|&id| self.act_on(context, id, target)).collect();
        let errors = outcomes.iter().filter_map(|outcome| outcome.err());
        let error = match errors.max_by_key(|&error| exit_status(error, target)) {
            _ if outcomes.contains(&Ok(())) => return 0,
            worst => worst.unwrap_or(SlurmError::InvalidJobId),
        };
        let status = exit_status(error, target);
        if status != 0 || is_verbose {
            let (subject, id) = match target.label.split_once('.') {
                Some((job, _)) => ("job step", job),
                None => ("job", target.label.as_str()),
            };
            context.eprintln(&format!("scancel: error: Kill job error on {subject} id {id}: {error}"));
        }
        status
    }

    fn act_on(&self, context: &mut Context, id: JobId, target: &Target) -> Result<(), SlurmError> {
        let by = context.user;
        let job = context.controller().job(id).ok_or(SlurmError::InvalidJobId)?.clone();
        let scope = match () {
            _ if self.options.has("full") => SignalScope::Everything,
            _ if self.options.has("batch") => SignalScope::BatchShell,
            _ => SignalScope::Steps,
        };
        match (target.step, &target.tasks) {
            (Some(_), _) if job.is_pending() => Ok(()),
            (Some(_), _) if job.user != by && !context.site().accounts.is_operator(by) => {
                Err(SlurmError::InvalidUser)
            }
            (Some(step), _) => {
                let signal = Signal::from_number(self.signal).ok_or(SlurmError::NotSupported)?;
                context.cluster.signal_step(RunId::of(&job), step, signal, by)
            }
            _ if self.signal != SIGKILL || scope == SignalScope::BatchShell && !job.is_pending() => {
                context.controller_mut().signal(id, by, self.signal, scope)
            }
            (None, Some(tasks)) => context.controller_mut().cancel_tasks(id, tasks, by),
            (None, None) => context.controller_mut().cancel(id, by),
        }
    }
}

impl Target {
    fn named(selector: &Selector, scene: &Scene) -> Self {
        let records: Vec<JobView> =
            scene.records_of(selector.job).into_iter().filter(|job| selector.matches(job)).collect();
        let tasks = || records.iter().flat_map(|job| selector.tasks_in(job)).collect();
        Self {
            label: selector.text.clone(),
            records: records.iter().map(|job| job.id).collect(),
            tasks: selector.tasks.as_ref().map(|_| tasks()),
            step: selector.step,
        }
    }
}

/// Asks until it is told yes or no, or the input ends.
fn ask(context: &mut Context, question: &str) -> Option<bool> {
    loop {
        context.print(question);
        match context.read_line()?.chars().next() {
            Some('y' | 'Y') => return Some(true),
            Some('n' | 'N') | None => return Some(false),
            Some(_) => {}
        }
    }
}

/// The low byte of Slurm's error number. A job that is gone already is no failure.
fn exit_status(error: SlurmError, target: &Target) -> u8 {
    match error {
        SlurmError::AlreadyDone => 0,
        SlurmError::InvalidJobId if target.step.is_none() => 0,
        SlurmError::InvalidJobId => 225,
        SlurmError::AccessDenied => 210,
        SlurmError::InvalidUser => 218,
        SlurmError::InTransition => 228,
        _ => 1,
    }
}
