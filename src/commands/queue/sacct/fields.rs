//! The columns of `sacct` and `sstat`.

use std::ops::RangeInclusive;

use super::usage;
use crate::commands::columns::TableField;
use crate::commands::queue::job_view::{JobView, Stream, exit_text};
use crate::commands::queue::step_view::StepView;
use crate::sched::{Exit, JobState, Reason, Resources};
use crate::units::{MINUTE, Seconds, Time, TresMap, UNLIMITED, format_duration, format_tres_sorted_with};

/// One line: a job's run, or one of its steps.
pub struct Record<'a> {
    pub job: JobView<'a>,
    pub step: Option<StepView<'a>>,
    /// What `--truncate` keeps its times within.
    pub bounds: RangeInclusive<Time>,
    /// It comes from the step's nodes, as for `sstat`, and not from the database.
    pub is_live: bool,
}

type Column = TableField<fn(&Record) -> String>;

const fn column(name: &'static str, width: i16, value: fn(&Record) -> String) -> Column {
    TableField::new(name, name, width, value)
}

/// In Slurm's order, which settles what an abbreviation stands for.
#[rustfmt::skip]
pub const FIELDS: &[Column] = &[
    column("Account", 10, |it| it.job.account().into()),
    column("AdminComment", 15, |it| it.of_job(|job| job.option("admin-comment").map(String::from))),
    column("AllocCPUS", 10, |it| it.allocated().cpus.to_string()),
    column("AllocNodes", 10, |it| it.allocated().nodes.to_string()),
    column("AllocTRES", 10, |it| it.tres(it.step.as_ref().map(StepView::tres).or_else(|| it.job.allocated_tres()))),
    column("AveCPU", 10, usage::cpu_time_of_task),
    column("AveCPUFreq", 10, |it| it.of_step(|_| "0".into())),
    column("AveDiskRead", 14, blank),
    column("AveDiskWrite", 14, blank),
    column("AvePages", 10, blank),
    column("AveRSS", 10, usage::memory_of_task),
    column("AveVMSize", 10, blank),
    column("BlockID", 16, blank),
    column("Cluster", 10, |it| it.job.scene.site.config.cluster_name.clone()),
    column("Comment", 14, comment),
    column("Constraints", 19, |it| it.of_job(|job| job.request.constraint.clone())),
    column("ConsumedEnergy", 14, |it| usage::energy(it, usage::with_prefix)),
    column("ConsumedEnergyRaw", 17, |it| usage::energy(it, |joules| format!("{joules:.0}"))),
    column("Container", 19, blank),
    column("CPUTime", 10, |it| format_duration(it.cpu_time())),
    column("CPUTimeRAW", 10, |it| it.cpu_time().to_string()),
    column("DerivedExitCode", 15, |it| it.of_job(|job| Some(stored_exit(job.derived_exit())))),
    column("Elapsed", 10, |it| format_duration(it.elapsed())),
    column("ElapsedRaw", 10, |it| it.elapsed().to_string()),
    column("Eligible", 19, |it| it.moment(it.step_start().or(it.job.eligible_since()))),
    column("End", 19, |it| it.moment(it.end())),
    column("ExitCode", 8, exit_code),
    column("Extra", 14, |it| it.of_job(|job| job.option("extra").map(String::from))),
    column("FailedNode", 8, |it| it.of_job(|job| job.failed_node().map(String::from))),
    column("Flags", 19, flags),
    column("GID", 6, uid),
    column("Group", 9, user_name),
    column("JobID", -12, |it| it.step.as_ref().map_or_else(|| it.job.id_text(), StepView::label)),
    column("JobIDRaw", -12, |it| it.job.id.to_string() + &it.of_step(|step| format!(".{}", step.id))),
    column("JobName", 10, |it| it.step.as_ref().map_or(&it.job.name, |step| &step.name).clone()),
    column("Layout", 9, |it| it.of_step(|step| step.layout().into())),
    column("Licenses", 10, |it| it.of_job(|job| job.request.licenses.clone())),
    column("MaxDiskRead", 12, blank),
    column("MaxDiskReadNode", 15, blank),
    column("MaxDiskReadTask", 15, blank),
    column("MaxDiskWrite", 12, blank),
    column("MaxDiskWriteNode", 16, blank),
    column("MaxDiskWriteTask", 16, blank),
    column("MaxPages", 8, blank),
    column("MaxPagesNode", 12, blank),
    column("MaxPagesTask", 14, blank),
    column("MaxRSS", 10, usage::memory_of_task),
    column("MaxRSSNode", 10, usage::first_node),
    column("MaxRSSTask", 10, usage::first_task),
    column("MaxVMSize", 10, blank),
    column("MaxVMSizeNode", 14, blank),
    column("MaxVMSizeTask", 14, blank),
    column("McsLabel", 12, blank),
    column("MinCPU", 10, usage::cpu_time_of_task),
    column("MinCPUNode", 10, usage::first_node),
    column("MinCPUTask", 10, usage::first_task),
    column("NCPUS", 10, |it| it.allocated().cpus.to_string()),
    column("NNodes", 8, |it| if it.job.allocation.is_some() { it.allocated() } else { it.requested() }.nodes.to_string()),
    column("NodeList", 15, node_list),
    column("NTasks", 8, |it| it.of_step(|step| step.tasks().to_string())),
    column("Partition", 10, |it| it.of_job(|job| Some(job.partition_list()))),
    column("Planned", 10, |it| it.of_job(|job| Some(format_duration(wait(job))))),
    column("PlannedCPU", 10, |it| it.of_job(|job| Some(format_duration(cpu_wait(job))))),
    column("PlannedCPURAW", 13, |it| it.of_job(|job| Some(cpu_wait(job).to_string()))),
    column("Priority", 10, |it| it.of_job(|job| Some(job.priority().to_string()))),
    column("QOS", 10, |it| it.of_job(|job| Some(job.qos_name().into()))),
    column("QOSRAW", 6, |it| it.of_job(|job| Some((job.qos.0 + 1).to_string()))),
    column("QOSREQ", 10, |it| it.of_job(|job| job.request.qos.clone())),
    column("Reason", 22, reason),
    column("ReqCPUFreq", 10, frequency),
    column("ReqCPUFreqGov", 13, frequency),
    column("ReqCPUFreqMax", 13, frequency),
    column("ReqCPUFreqMin", 13, frequency),
    column("ReqCPUS", 8, |it| it.requested().cpus.to_string()),
    column("ReqMem", 10, |it| it.of_job(|job| Some(job.scene.memory(job.requested().memory)))),
    column("ReqNodes", 8, |it| it.requested().nodes.to_string()),
    column("ReqTRES", 10, |it| it.tres(it.step.is_none().then(|| it.job.requested_tres()))),
    column("Reservation", 20, |it| it.of_job(|job| job.request.reservation.clone())),
    column("Restarts", 8, |it| it.of_job(|job| Some(job.restarts.to_string()))),
    column("Start", 19, start),
    column("State", 10, state),
    column("StdErr", 20, |it| it.of_job(|job| job.file(Stream::Error))),
    column("StdIn", 20, |it| it.of_job(|job| job.file(Stream::Input))),
    column("StdOut", 20, |it| it.of_job(|job| job.file(Stream::Output))),
    column("Submit", 19, |it| it.moment(it.step_start().or(Some(it.job.submit_time)))),
    column("SubmitLine", 20, submit_line),
    column("Suspended", 10, suspended),
    column("SystemComment", 15, blank),
    column("SystemCPU", 10, |_| format_duration(0)),
    column("Timelimit", 10, |it| it.time_limit(format_duration)),
    column("TimelimitRaw", 10, |it| it.time_limit(|limit| (limit / MINUTE).to_string())),
    column("TotalCPU", 10, usage::total_cpu_time),
    column("TRESUsageInAve", 14, usage::tres_of_task),
    column("TRESUsageInMax", 14, usage::tres_of_task),
    column("TRESUsageInMaxNode", 18, blank),
    column("TRESUsageInMaxTask", 18, blank),
    column("TRESUsageInMin", 14, usage::tres_of_task),
    column("TRESUsageInMinNode", 18, blank),
    column("TRESUsageInMinTask", 18, blank),
    column("TRESUsageInTot", 14, usage::total_tres),
    column("TRESUsageOutAve", 15, blank),
    column("TRESUsageOutMax", 15, blank),
    column("TRESUsageOutMaxNode", 19, blank),
    column("TRESUsageOutMaxTask", 19, blank),
    column("TRESUsageOutMin", 15, blank),
    column("TRESUsageOutMinNode", 19, blank),
    column("TRESUsageOutMinTask", 19, blank),
    column("TRESUsageOutTot", 15, blank),
    column("UID", 6, uid),
    column("User", 9, user_name),
    column("UserCPU", 10, usage::total_cpu_time),
    column("WCKey", 10, |it| it.of_job(|job| job.option("wckey").map(String::from))),
    column("WorkDir", 20, |it| it.of_job(|job| Some(job.work_dir()))),
];

impl Record<'_> {
    /// For a field that steps leave blank.
    fn of_job(&self, value: fn(&JobView) -> Option<String>) -> String {
        self.step.is_none().then(|| value(&self.job)).flatten().unwrap_or_default()
    }

    /// For a field that jobs leave blank.
    fn of_step(&self, value: fn(&StepView) -> String) -> String {
        self.step.as_ref().map(value).unwrap_or_default()
    }

    fn allocated(&self) -> Resources {
        let of_job = || self.job.allocation.as_ref().map(|held| held.resources.clone()).unwrap_or_default();
        self.step.as_ref().map_or_else(of_job, |step| step.resources(self.job.scene.site))
    }

    fn requested(&self) -> Resources {
        if self.step.is_some() { self.allocated() } else { self.job.requested() }
    }

    fn tres(&self, amounts: Option<TresMap<u64>>) -> String {
        format_tres_sorted_with(&amounts.unwrap_or_default(), &|size| self.job.scene.memory(size))
    }

    fn step_start(&self) -> Option<Time> {
        self.step.as_ref().map(|step| step.start_time)
    }

    fn start(&self) -> Option<Time> {
        self.step_start().or(self.job.start_time).filter(|_| self.job.allocation.is_some())
    }

    fn end(&self) -> Option<Time> {
        let end =
            self.step.as_ref().map_or(self.job.ended_at(), |step| step.end_time.or(self.job.ended_at()));
        end.or(Some(*self.bounds.end())).map(|end| end.min(*self.bounds.end())).filter(|&end| end < UNLIMITED)
    }

    fn elapsed(&self) -> Seconds {
        let whole = self.step.as_ref().map_or(self.job.time_used(), StepView::time_used);
        let start = self.start().unwrap_or(0).max(*self.bounds.start());
        whole.min(self.end().unwrap_or(UNLIMITED) - start).max(0)
    }

    fn cpu_time(&self) -> Seconds {
        self.elapsed() * Seconds::from(self.allocated().cpus)
    }

    fn moment(&self, time: Option<Time>) -> String {
        self.job.scene.moment(time, "Unknown")
    }

    fn time_limit(&self, format: fn(Seconds) -> String) -> String {
        match self.job.time_limit {
            _ if self.step.is_some() => String::new(),
            None => "Partition_Limit".into(),
            Some(UNLIMITED) => "UNLIMITED".into(),
            Some(limit) => format(limit),
        }
    }
}

/// For what is not modelled, as on a cluster that does not gather it.
fn blank(_: &Record) -> String {
    String::new()
}

fn state(record: &Record) -> String {
    let job = &record.job;
    let (state, canceller) = match &record.step {
        Some(step) if step.is_running() && job.completing => (JobState::Cancelled, None),
        Some(step) => (step.present_state(), step.cancelled_by),
        None => (job.state, job.cancelled_by),
    };
    match canceller.filter(|_| state == JobState::Cancelled) {
        Some(user) => format!("CANCELLED by {}", job.scene.site.accounts.user(user).uid),
        None => state.name().into(),
    }
}

/// A job's record is closed when its end is decided, so it lacks the status of a script that was then stopped.
fn exit_code(record: &Record) -> String {
    stored_exit(match (&record.step, record.job.state) {
        (Some(step), _) => step.exit,
        (None, JobState::NodeFail | JobState::Deadline) => Exit::Code(1),
        (None, JobState::Preempted) => Exit::SUCCESS,
        (None, _) if record.job.was_stopped => Exit::SUCCESS,
        (None, _) => record.job.exit,
    })
}

/// `sacct` takes 128 off a higher status.
fn stored_exit(exit: Exit) -> String {
    exit_text(if let Exit::Code(code) = exit { Exit::Code(code % 128) } else { exit })
}

fn start(record: &Record) -> String {
    let start = record.start().map(|start| start.max(*record.bounds.start()));
    record.job.scene.moment(start, if record.job.is_pending() { "Unknown" } else { "None" })
}

fn node_list(record: &Record) -> String {
    match &record.step {
        Some(step) => step.host_list(record.job.scene.site),
        None if record.job.allocation.is_some() => record.job.node_list(),
        None => "None assigned".into(),
    }
}

fn submit_line(record: &Record) -> String {
    let of_job = || record.job.scene.jobs.submitted(&record.job).map(|submitted| &submitted.submit_line);
    record.step.as_ref().map(|step| &step.submit_line).or_else(of_job).cloned().unwrap_or_default()
}

/// From when it became eligible until it started.
fn wait(job: &JobView) -> Seconds {
    job.eligible_since().map_or(0, |since| job.start_time.unwrap_or(job.scene.now) - since).max(0)
}

fn cpu_wait(job: &JobView) -> Seconds {
    wait(job) * Seconds::from(job.shape.counts.min_cpus)
}

fn suspended(record: &Record) -> String {
    let job = &record.job;
    format_duration(job.time_suspended + job.suspended_at.map_or(0, |since| job.scene.now - since))
}

/// Slurm stores comments only under `AccountingStoreFlags=job_comment`.
fn comment(record: &Record) -> String {
    record.of_job(|job| {
        let stored = job.scene.site.written_setting("AccountingStoreFlags")?;
        job.request.comment.clone().filter(|_| stored.contains("job_comment"))
    })
}

/// The database learns what held a job back only once the job has left the queue.
fn reason(record: &Record) -> String {
    record.of_job(|job| {
        let has_waited = job.start_time > Some(job.submit_time);
        let stored = match &job.reason {
            Reason::Dependency | Reason::DependencyNeverSatisfied if has_waited => &Reason::Dependency,
            Reason::Limit(_) if has_waited => &job.reason,
            _ => &Reason::None,
        };
        Some(stored.to_string())
    })
}

fn flags(record: &Record) -> String {
    record.of_job(|job| {
        let scheduler = match job.start_time {
            _ if job.allocation.is_none() => "",
            _ if job.backfilled => "SchedBackfill,",
            Some(start) if start == job.submit_time && !job.is_batch() => "SchedSubmit,",
            _ => "SchedMain,",
        };
        Some(format!("{scheduler}StartReceived"))
    })
}

fn frequency(record: &Record) -> String {
    if record.step.as_ref().is_some_and(StepView::is_batch) { "0" } else { "Unknown" }.into()
}

fn user_name(record: &Record) -> String {
    record.of_job(|job| Some(job.owner().name.clone()))
}

fn uid(record: &Record) -> String {
    record.of_job(|job| Some(job.owner().uid.to_string()))
}
