//! Which records `sacct` shows.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::fields::Record;
use crate::commands::Context;
use crate::commands::options::Options;
use crate::commands::queue::job_view::JobView;
use crate::commands::queue::scene::Scene;
use crate::commands::queue::selector::Selector;
use crate::commands::queue::step_view::StepView;
use crate::commands::queue::{admits, find_user, states};
use crate::site::{Site, UserId};
use crate::units::{DAY, Looking, Time, UNLIMITED, expand_hosts, format_moment, parse_minutes, parse_moment};

pub struct Query<'a> {
    options: &'a Options,
    /// Empty for all.
    jobs: Vec<Selector>,
    users: Option<Vec<UserId>>,
    states: Option<Vec<&'static str>>,
    window: RangeInclusive<Time>,
    nodes: Option<Vec<String>>,
    node_counts: RangeInclusive<i64>,
    cpu_counts: RangeInclusive<i64>,
    time_limits: RangeInclusive<i64>,
}

impl<'a> Query<'a> {
    pub fn read(context: &Context, options: &'a Options) -> Result<Self, String> {
        let lists: Vec<&str> = options
            .given
            .iter()
            .filter(|(option, _)| *option == "jobs")
            .map(|(_, list)| list.as_str())
            .collect();
        let jobs = Selector::parse_list(&lists.join(","))
            .map_err(|id| format!("sacct: fatal: Bad job/step specified: {id}"))?;
        if let Some(range) = jobs.iter().find(|named| named.text.contains('[')) {
            return Err(format!("sacct: fatal: Bad job array element specified: {}", range.job));
        }
        let states = options.list("state").map(|words| states::parse(&words)).transpose();
        let states = states.map_err(|word| format!("sacct: fatal: unrecognized job state value '{word}'"))?;
        check_qos(&context.site(), options)?;
        let limit = |option| {
            let read = |text| parse_minutes(text).ok_or(format!("sacct: error: Invalid time limit: {text}"));
            options.value(option).map(read).transpose()
        };
        Ok(Self {
            options,
            jobs,
            users: read_users(context, options)?,
            states,
            window: read_window(context.now(), options)?,
            nodes: options
                .value("nodelist")
                .map(expand_hosts)
                .transpose()
                .map_err(|_| "sacct: error: Invalid argument")?,
            node_counts: read_range(options, "nnodes")?,
            cpu_counts: read_range(options, "ncpus")?,
            time_limits: limit("timelimit-min")?.unwrap_or(0)..=limit("timelimit-max")?.unwrap_or(UNLIMITED),
        })
    }

    pub fn records<'s>(&self, scene: &'s Scene) -> Vec<Record<'s>> {
        let bounds = if self.options.has("truncate") { self.window.clone() } else { 0..=UNLIMITED };
        let mut records = Vec::new();
        for job in self.runs(scene) {
            let record = |job, step| Record { job, step, bounds: bounds.clone(), is_live: false };
            let named: Vec<&Selector> = self.jobs.iter().filter(|named| named.matches(&job)).collect();
            if named.is_empty() || named.iter().any(|named| named.step.is_none()) {
                let tasks = if self.options.has("array") { job.each_task() } else { vec![job.clone()] };
                records.extend(tasks.into_iter().map(|task| record(task, None)));
            }
            let is_shown = |step: &StepView| {
                (named.is_empty() || named.iter().any(|named| named.matches_step(&job, step.id)))
                    && self.overlaps(Some(step.start_time), step.end_time)
                    && !self.options.has("allocations")
            };
            records
                .extend(job.steps().into_iter().filter(is_shown).map(|step| record(job.clone(), Some(step))));
        }
        records
    }

    /// In order of submission, and within one second, plain jobs before arrays.
    fn runs<'s>(&self, scene: &'s Scene) -> Vec<JobView<'s>> {
        let all = scene.controller.history().chain(scene.controller.active_jobs());
        let mut runs = BTreeMap::new();
        for job in all.map(|job| scene.view(job)).filter(|job| self.admits(job)) {
            // A later run takes the place of an earlier one, unless all are asked for.
            runs.insert((job.id, self.options.has("duplicates").then_some(job.restarts)), job);
        }
        let mut runs: Vec<JobView> = runs.into_values().collect();
        runs.sort_by_key(|job| {
            (job.submit_time, job.array.as_ref().map(|array| array.id), job.task().unwrap_or(u32::MAX))
        });
        runs
    }

    fn admits(&self, job: &JobView) -> bool {
        let options = self.options;
        // A task that waits with others is not yet in the database under its own index.
        let is_named =
            |named: &Selector| named.matches(job) && (named.tasks.is_none() || job.task().is_some());
        self.users.as_ref().is_none_or(|users| users.contains(&job.user))
            && (self.jobs.is_empty() || self.jobs.iter().any(is_named))
            && self.is_in_window(job)
            && self.nodes.as_ref().is_none_or(|nodes| job.is_on(nodes))
            && self.node_counts.contains(&job.node_count().into())
            && self.cpu_counts.contains(&job.cpu_count().into())
            && self.time_limits.contains(&job.limit())
            && (admits(options, "group", &job.owner().name)
                || admits(options, "group", &job.owner().uid.to_string()))
            && (admits(options, "clusters", &job.scene.site.config.cluster_name)
                || admits(options, "clusters", "all"))
            && admits(options, "partition", &job.partition_list())
            && admits(options, "name", &job.name)
            && admits(options, "accounts", job.account())
            && admits(options, "qos", job.qos_name())
            && admits(options, "constraints", job.request.constraint.as_deref().unwrap_or_default())
    }

    /// A job counts from when it became eligible, so one that is held or dependent shows only when named.
    fn is_in_window(&self, job: &JobView) -> bool {
        let end = job.ended_at();
        let Some(states) = &self.states else {
            return self.overlaps(
                if self.jobs.is_empty() { job.eligible_since() } else { Some(job.submit_time) },
                end,
            );
        };
        states.iter().any(|&state| match state {
            "PENDING" => self.overlaps(job.eligible_since(), job.start_time),
            "RUNNING" => self.overlaps(job.start_time.filter(|_| job.allocation.is_some()), end),
            _ => state == job.state.name() && self.overlaps(end.or(job.suspended_at), end),
        })
    }

    /// Whether a stretch of time has begun and reaches into the window.
    fn overlaps(&self, start: Option<Time>, end: Option<Time>) -> bool {
        start.is_some_and(|start| start <= *self.window.end())
            && end.is_none_or(|end| end >= *self.window.start())
    }
}

fn read_users(context: &Context, options: &Options) -> Result<Option<Vec<UserId>>, String> {
    let site = context.site();
    let find = |name: &&str| find_user(&site, name).ok_or(format!("sacct: error: Invalid user id: {name}"));
    match options.list("user") {
        _ if options.has("allusers") => Ok(None),
        Some(names) => names.iter().map(find).collect::<Result<_, _>>().map(Some),
        None if options.has("jobs") || site.accounts.user(context.user).uid == 0 => Ok(None),
        None => Ok(Some(vec![context.user])),
    }
}

/// Today so far; with `--jobs`, all time; and with `--state` alone, a single instant.
fn read_window(now: Time, options: &Options) -> Result<RangeInclusive<Time>, String> {
    let moment = |option| {
        let read = |text| parse_moment(text, now, Looking::Back).map_err(|fault| fault.to_string());
        options.value(option).map(read).transpose()
    };
    let (start, end) = (moment("starttime")?, moment("endtime")?);
    let (start, end) = match (options.has("jobs"), options.has("state")) {
        (true, false) => (start.unwrap_or(0), end.unwrap_or(now)),
        (true, true) => (start.unwrap_or(0), end.or(start).unwrap_or(now)),
        (false, true) => (start.unwrap_or(now), end.or(start).unwrap_or(now)),
        (false, false) => (start.unwrap_or(now - now.rem_euclid(DAY)), end.unwrap_or(now)),
    };
    if start > end {
        let (start, end) = (format_moment(start), format_moment(end));
        return Err(format!("sacct: error: Start time ({start}) requested is after end time ({end})."));
    }
    Ok(start..=end)
}

/// `4` or `2-8`.
fn read_range(options: &Options, option: &str) -> Result<RangeInclusive<i64>, String> {
    let Some(text) = options.value(option) else { return Ok(0..=i64::MAX) };
    let (least, most) = text.split_once('-').unwrap_or((text, text));
    let range = least.parse().ok().zip(most.parse().ok()).map(|(least, most)| least..=most);
    range.ok_or(format!("sacct: error: invalid value for --{option}: '{text}'"))
}

fn check_qos(site: &Site, options: &Options) -> Result<(), String> {
    let names = options.list("qos").unwrap_or_default();
    let Some(unknown) = names.iter().find(|name| site.accounts.qos_named(name).is_none()) else {
        return Ok(());
    };
    let known: Vec<&str> =
        site.accounts.qos.iter().filter(|qos| !qos.deleted).map(|qos| qos.name.as_str()).collect();
    Err(format!(
        "sacct: error: You gave a bad qos '{unknown}'. Valid QOS's are {}\nsacct: fatal: problem processing qos list",
        known.join(",")
    ))
}
