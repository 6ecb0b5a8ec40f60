//! Which jobs and steps `squeue` shows, and which of them share a line.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::fields::Row;
use crate::commands::Context;
use crate::commands::options::Options;
use crate::commands::queue::job_view::JobView;
use crate::commands::queue::scene::Scene;
use crate::commands::queue::selector::Selector;
use crate::commands::queue::step_view::StepView;
use crate::commands::queue::{admits, find_user, states};
use crate::sched::{Job, JobId, Tasks};
use crate::site::{PartitionId, Site, UserId};
use crate::units::expand_hosts;

#[derive(Clone)]
pub struct Filter {
    /// Empty for all.
    jobs: Vec<Selector>,
    users: Option<Vec<UserId>>,
    states: Vec<&'static str>,
    nodes: Option<Vec<String>>,
    shows_hidden: bool,
}

impl Filter {
    pub fn read(context: &mut Context, options: &Options) -> Result<Self, String> {
        let lists = ["jobs", "steps"].map(|option| options.value(option).unwrap_or_default()).join(",");
        let jobs =
            Selector::parse_list(&lists).map_err(|id| format!("squeue: error: Invalid job id: {id}"))?;
        let site = context.site();
        Ok(Self {
            shows_hidden: options.has("all") || !jobs.is_empty() || site.accounts.is_operator(context.user),
            jobs,
            states: read_states(options)?,
            nodes: options.value("nodelist").map(|list| read_nodes(&site, list)).transpose()?,
            users: read_users(context, options),
        })
    }

    /// Slurm asks the controller for a single job by its id, and so learns when there is none.
    pub fn only_job(&self) -> Option<JobId> {
        if let [only] = &self.jobs[..] { Some(only.job) } else { None }
    }

    pub fn rows<'a>(&self, scene: &'a Scene, options: &Options) -> Vec<Row<'a>> {
        let jobs = self.only_job().map_or_else(|| scene.all_jobs(), |id| scene.records_of(id));
        let jobs = jobs.into_iter().filter(|job| self.admits(job, options));
        let mut jobs: Vec<JobView> = jobs.map(|job| self.narrow(job)).collect();
        if options.has("priority") {
            jobs = jobs.iter().flat_map(each_partition).filter(|job| self.admits(job, options)).collect();
        }
        if options.has("array") {
            return jobs.into_iter().map(Row::new).collect();
        }
        gather_waiting_tasks(jobs)
    }

    pub fn step_rows<'a>(&self, scene: &'a Scene, options: &Options) -> Vec<StepView<'a>> {
        let is_named = |step: &StepView| {
            self.jobs.is_empty() || self.jobs.iter().any(|named| named.matches_step(&step.job, step.id))
        };
        let jobs = scene.all_jobs().into_iter().filter(|job| self.admits(job, options));
        jobs.flat_map(|job| job.running_steps()).filter(is_named).collect()
    }

    fn admits(&self, job: &JobView, options: &Options) -> bool {
        let is_hidden = || job.partitions.iter().all(|&id| job.scene.site.partition(id).hidden);
        let has_license = || job.shape.licenses.iter().any(|(name, _)| admits(options, "licenses", name));
        self.states.contains(&job.state_name())
            && (self.jobs.is_empty() || self.jobs.iter().any(|selector| selector.matches(job)))
            && self.users.as_ref().is_none_or(|users| users.contains(&job.user))
            && self.nodes.as_ref().is_none_or(|nodes| job.is_on(nodes))
            && (self.shows_hidden || !is_hidden())
            && (!options.has("licenses") || has_license())
            && job.partition_names().iter().any(|name| admits(options, "partition", name))
            && admits(options, "name", &job.name)
            && admits(options, "account", job.account())
            && admits(options, "qos", job.qos_name())
            && admits(options, "reservation", job.request.reservation.as_deref().unwrap_or_default())
    }

    /// Leaves out the waiting tasks that were not asked for.
    fn narrow<'a>(&self, job: JobView<'a>) -> JobView<'a> {
        let Some(array) = job.array.as_ref().filter(|_| !self.jobs.is_empty()) else { return job };
        let selectors: Vec<&Selector> = self.jobs.iter().filter(|selector| selector.matches(&job)).collect();
        let is_named = |index: &u32| selectors.iter().any(|selector| selector.has_task(*index));
        let named: Vec<u32> = array.indices().iter().copied().filter(is_named).collect();
        match named[..] {
            _ if selectors.iter().any(|selector| selector.tasks.is_none()) => job,
            [only] => job.with_tasks(Tasks::One(only)),
            _ => job.with_tasks(Tasks::Waiting(named.into())),
        }
    }
}

fn read_states(options: &Options) -> Result<Vec<&'static str>, String> {
    match options.list("states") {
        None if options.has("start") => Ok(vec!["PENDING"]),
        None => Ok(vec!["PENDING", "RUNNING", "SUSPENDED", "COMPLETING", "CONFIGURING"]),
        Some(words) if words.iter().any(|word| word.eq_ignore_ascii_case("all")) => Ok(states::names()),
        Some(words) => states::parse(&words).map_err(|word| {
            format!(
                "squeue: error: Invalid job state specified: {word}\n\
                 squeue: error: Valid job states include: {}\n",
                states::names().join(",").to_lowercase()
            )
        }),
    }
}

fn read_nodes(site: &Site, list: &str) -> Result<Vec<String>, String> {
    let names = expand_hosts(list).unwrap_or_else(|_| vec![list.to_owned()]);
    match names.iter().find(|name| site.node_named(name).is_none()) {
        Some(unknown) => Err(format!("squeue: error: Invalid node name {unknown}")),
        None => Ok(names),
    }
}

/// An unknown user draws a complaint, and has no jobs.
fn read_users(context: &mut Context, options: &Options) -> Option<Vec<UserId>> {
    let (option, _) = options.given.iter().rfind(|(option, _)| matches!(*option, "me" | "user"))?;
    if *option == "me" {
        return Some(vec![context.user]);
    }
    let mut users = Vec::new();
    for name in options.list("user")? {
        match find_user(&context.site(), name) {
            Some(user) => users.push(user),
            None => context.eprintln(&format!("squeue: error: Invalid user: {name}\n")),
        }
    }
    Some(users)
}

/// A waiting job as it stands in the queue of each of its partitions.
fn each_partition<'a>(job: &JobView<'a>) -> Vec<JobView<'a>> {
    if job.is_pending() {
        job.in_each_partition().map(|copy| job.scene.view(&Rc::new(copy))).collect()
    } else {
        vec![job.clone()]
    }
}

/// A waiting task with a record of its own rejoins its array's line, if it has the same name and partitions.
fn gather_waiting_tasks(jobs: Vec<JobView>) -> Vec<Row> {
    let is_waiting_array = |job: &JobView| job.is_pending() && job.array.is_some() && job.task().is_none();
    let arrays = jobs.iter().filter(|job| is_waiting_array(job));
    let mut rejoining: BTreeMap<_, Vec<&JobView>> =
        arrays.map(|array| (line_of(array), Vec::new())).collect();
    let mut apart = Vec::new();
    for job in &jobs {
        match rejoining.get_mut(&line_of(job)).filter(|_| job.is_pending() && job.task().is_some()) {
            Some(tasks) => tasks.push(job),
            None => apart.push(job),
        }
    }
    let rows = apart.into_iter().map(|job| match rejoining.get(&line_of(job)) {
        Some(tasks) if is_waiting_array(job) && !tasks.is_empty() => Row::gathering(job, tasks),
        _ => Row::new(job.clone()),
    });
    rows.collect()
}

/// What the waiting tasks on one line have in common.
fn line_of(job: &Job) -> (JobId, &str, &[PartitionId]) {
    (job.submitted_id(), &job.name, &job.partitions)
}
