//! What one command sees of the cluster, and how it was asked to print times and sizes.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use super::job_view::JobView;
use crate::commands::metering::RunUsage;
use crate::commands::{Cluster, Context, Jobs, RunId};
use crate::sched::{Controller, Job, JobId, Plan, Plans};
use crate::site::Site;
use crate::units::{DAY, Megabytes, Time, format_memory, format_memory_in, format_moment, format_moment_as};

pub struct Scene<'a> {
    cluster: &'a Cluster,
    pub controller: &'a Controller,
    pub jobs: &'a Jobs,
    pub site: &'a Site,
    pub now: Time,
    /// The letter of `--units`, or `M` for `--noconvert`.
    pub memory_unit: Option<char>,
    /// Whether the `%j` in a file name becomes the job's id.
    pub expands_patterns: bool,
    /// `SLURM_BITSTR_LEN`: the room for a list of array tasks, where 0 is as much as it needs.
    pub task_list_room: Option<usize>,
    time_format: Option<&'a str>,
    /// Planning is dear, and most commands never ask.
    plans: OnceCell<Plans>,
    /// Metering a run is dear too, and the line of each of its steps asks again.
    last_metered: RefCell<Option<Rc<RunUsage>>>,
}

impl<'a> Scene<'a> {
    pub fn of(context: &'a Context) -> Self {
        let controller = context.controller();
        Self {
            cluster: context.cluster,
            controller,
            jobs: &context.cluster.jobs,
            site: controller.site(),
            now: controller.now(),
            memory_unit: None,
            expands_patterns: false,
            task_list_room: context.variable("SLURM_BITSTR_LEN").and_then(|room| room.parse().ok()),
            time_format: context.variable("SLURM_TIME_FORMAT"),
            plans: OnceCell::new(),
            last_metered: RefCell::new(None),
        }
    }

    pub fn view(&'a self, job: &Rc<Job>) -> JobView<'a> {
        JobView { scene: self, job: job.clone() }
    }

    /// Every job that the controller remembers, in its order. A task that parts from its array
    /// keeps the array's place, and the tasks that still wait go to the end.
    pub fn all_jobs(&'a self) -> Vec<JobView<'a>> {
        let mut jobs: Vec<_> =
            self.controller.active_jobs().chain(self.controller.recently_finished_jobs()).collect();
        jobs.sort_by_key(|job| (job.array.is_some() && job.id == job.submitted_id(), job.id));
        let mut vacant_places = BTreeMap::new();
        let mut placed = BTreeMap::new();
        for job in jobs {
            let array = job.submitted_id();
            placed.insert(vacant_places.insert(array, job.id).unwrap_or(array), self.view(job));
        }
        placed.into_values().collect()
    }

    /// The records of one job in the controller's order: that with its id, then its tasks, newest first.
    pub fn records_of(&'a self, id: JobId) -> Vec<JobView<'a>> {
        let mut records: Vec<_> = self.controller.records_of(id).map(|job| self.view(job)).collect();
        records.sort_by_key(|job| (job.id != id, std::cmp::Reverse(job.id)));
        records
    }

    pub fn plan(&self, job: &Job) -> Option<&Plan> {
        job.is_pending().then(|| self.plans.get_or_init(|| self.controller.plans()).of(job.id))?
    }

    /// `None` for a record that never held nodes.
    pub fn usage(&self, job: &Rc<Job>) -> Option<Rc<RunUsage>> {
        let mut last = self.last_metered.borrow_mut();
        if last.as_ref().is_none_or(|run| RunId::of(&run.job) != RunId::of(job)) {
            *last = RunUsage::of(self.cluster, job).map(Rc::new);
        }
        last.clone()
    }

    pub fn memory(&self, size: Megabytes) -> String {
        self.memory_unit.map_or_else(|| format_memory(size), |unit| format_memory_in(size, unit))
    }

    /// As `SLURM_TIME_FORMAT` has it. Each command has its own word for a time that is not known.
    pub fn moment(&self, time: Option<Time>, unknown: &str) -> String {
        match (time, self.time_format) {
            (None, _) => unknown.to_owned(),
            (Some(time), None | Some("" | "standard")) => format_moment(time),
            (Some(time), Some("relative")) => {
                format_moment_as(time, relative_pattern(time.div_euclid(DAY) - self.now.div_euclid(DAY)))
            }
            (Some(time), Some(pattern)) => format_moment_as(time, pattern),
        }
    }
}

fn relative_pattern(days_ahead: i64) -> &'static str {
    match days_ahead {
        -1 => "Ystday %H:%M",
        0 => "%H:%M:%S",
        1 => "Tomorr %H:%M",
        2..=6 => "%a %H:%M",
        -365..=365 => "%-d %b %H:%M",
        _ => "%-d %b %Y",
    }
}
