//! The columns of `squeue`.

use std::ops::Deref;

use crate::commands::columns::Field;
use crate::commands::queue::job_view::{JobView, Stream, exit_text, or_null};
use crate::sched::{JobState, Tasks};
use crate::units::{Seconds, Time, UNLIMITED, format_duration_short, format_tres};

/// Slurm cuts an id off here, however wide its column, unless `SLURM_BITSTR_LEN` is set.
const LONGEST_ID: usize = 31;

/// One line: a job, or several waiting tasks.
pub struct Row<'a> {
    job: JobView<'a>,
    /// With commas between, if its tasks wait for different reasons.
    reasons: String,
}

type JobField = Field<fn(&Row) -> String>;

#[rustfmt::skip]
pub const FIELDS: &[JobField] = &[
    Field::new('a', "Account", "ACCOUNT", |job| job.account().into()),
    Field::new(' ', "AccrueTime", "ACCRUE_TIME", |job| job.moment(job.accrue_time())),
    Field::new(' ', "admin_comment", "ADMIN_COMMENT", |job| or_null(job.option("admin-comment"))),
    Field::new(' ', "AllocNodes", "ALLOC_NODES", |job| job.submit_host()),
    Field::new(' ', "AllocSID", "ALLOC_SID", |job| job.submit_session().to_string()),
    Field::new('F', "ArrayJobID", "ARRAY_JOB_ID", |job| job.submitted_id().to_string()),
    Field::new('K', "ArrayTaskID", "ARRAY_TASK_ID", |job| or_not_available(job.task_text().as_deref())),
    Field::new(' ', "BatchFlag", "BATCH_FLAG", |job| flag(job.is_batch())),
    Field::new('B', "BatchHost", "EXEC_HOST", executing_host),
    Field::new(' ', "Cluster", "CLUSTER", |job| job.scene.site.config.cluster_name.clone()),
    Field::new('o', "Command", "COMMAND", |job| or_null(job.command())),
    Field::new('k', "Comment", "COMMENT", |job| or_null(job.request.comment.as_deref())),
    Field::new('O', "Contiguous", "CONTIGUOUS", |job| flag(job.request.contiguous)),
    Field::new('I', "Cores", "CORES_PER_SOCKET", |job| job.sockets_cores_threads()[1].clone()),
    Field::new('X', "CoreSpec", "CORE_SPEC", not_available),
    Field::new(' ', "cpus-per-task", "CPUS_PER_TASK", |job| job.shape.counts.cpus_per_task.to_string()),
    Field::new(' ', "cpus-per-tres", "CPUS_PER_TRES", |job| or_not_available(job.cpus_per_tres().as_deref())),
    Field::new(' ', "Deadline", "DEADLINE", |job| job.moment(job.request.deadline)),
    Field::new('E', "Dependency", "DEPENDENCY", |job| job.dependencies.to_string()),
    Field::new(' ', "DerivedEC", "DERIVED_EC", |job| exit_text(job.derived_exit())),
    Field::new(' ', "EligibleTime", "ELIGIBLE_TIME", |job| job.moment(job.eligible_since())),
    Field::new('e', "EndTime", "END_TIME", end_time),
    Field::new('x', "ExcNodes", "EXC_NODES", |job| job.excluded_nodes().unwrap_or_default()),
    Field::new(' ', "exit_code", "EXIT_CODE", |job| exit_text(job.exit)),
    Field::new('f', "Feature", "FEATURES", |job| or_null(job.request.constraint.as_deref())),
    Field::new('G', "GroupID", "GROUP", uid),
    Field::new('g', "GroupName", "GROUP", user_name),
    Field::new(' ', "HetJobID", "HET_JOB_ID", not_available),
    Field::new(' ', "HetJobIDSet", "HET_JOB_ID_SET", not_available),
    Field::new(' ', "HetJobOffset", "HET_JOB_OFFSET", not_available),
    Field::new('i', "JobArrayID", "JOBID", id),
    Field::new('A', "JobID", "JOBID", |job| job.id.to_string()),
    Field::new('W', "Licenses", "LICENSES", |job| or_null(job.request.licenses.as_deref())),
    Field::new(' ', "MaxCPUs", "MAX_CPUS", |job| job.cpu_count().to_string()),
    Field::new(' ', "MaxNodes", "MAX_NODES", |job| job.most_nodes().unwrap_or(job.node_count()).to_string()),
    Field::new(' ', "mem-per-tres", "MEM_PER_TRES", |job| or_not_available(job.memory_per_tres().as_deref())),
    Field::new('c', "MinCpus", "MIN_CPUS", |job| job.shape.min_cpus_per_node.to_string()),
    Field::new('m', "MinMemory", "MIN_MEMORY", |job| job.scene.memory(job.least_memory())),
    Field::new(' ', "MinTime", "TIME_MIN", |job| format_duration_short(job.request.time_min.unwrap_or(0))),
    Field::new('d', "MinTmpDisk", "MIN_TMP_DISK", |job| job.scene.memory(job.request.tmp_disk.unwrap_or(0))),
    Field::new('j', "Name", "NAME", |job| job.name.clone()),
    Field::new(' ', "Network", "NETWORK", |job| or_null(job.option("network"))),
    Field::new('y', "Nice", "NICE", |job| job.request.nice.to_string()),
    Field::new('N', "NodeList", "NODELIST", |job| job.node_list()),
    Field::new(' ', "NTPerCore", "NTASKS_PER_CORE", |job| or_not_available(job.option("ntasks-per-core"))),
    Field::new(' ', "NTPerNode", "NTASKS_PER_NODE", |job| job.request.tasks_per_node.unwrap_or(0).to_string()),
    Field::new(' ', "NTPerSocket", "NTASKS_PER_SOCKET", |job| or_not_available(job.option("ntasks-per-socket"))),
    Field::new('C', "NumCPUs", "CPUS", |job| job.cpu_count().to_string()),
    Field::new('D', "NumNodes", "NODES", |job| job.node_count().to_string()),
    Field::new(' ', "NumTasks", "TASKS", |job| job.task_count().unwrap_or(u32::MAX - 1).to_string()),
    Field::new('h', "OverSubscribe", "OVER_SUBSCRIBE", |job| job.oversubscribe().into()),
    Field::new('P', "Partition", "PARTITION", |job| job.partition_list()),
    Field::new(' ', "PendingTime", "PENDING_TIME", |job| (job.start_time.unwrap_or(job.scene.now) - job.submit_time).to_string()),
    Field::new(' ', "PreemptTime", "PREEMPT_TIME", |job| job.moment(job.preemption.map(|it| it.time))),
    Field::new(' ', "Prefer", "PREFER", |job| or_null(job.request.prefer.as_deref())),
    Field::new('p', "Priority", "PRIORITY", |job| format!("{:.14}", f64::from(job.priority()) / f64::from(u32::MAX))),
    Field::new('Q', "PriorityLong", "PRIORITY", |job| job.priority().to_string()),
    Field::new('q', "QOS", "QOS", |job| job.qos_name().into()),
    Field::new('r', "Reason", "REASON", |job| job.reasons.clone()),
    Field::new('R', "ReasonList", "NODELIST(REASON)", nodes_or_reason),
    Field::new(' ', "Reboot", "REBOOT", |job| flag(job.request.has("reboot"))),
    Field::new('n', "ReqNodes", "REQ_NODES", |job| job.required_nodes().unwrap_or_default()),
    Field::new(' ', "Requeue", "REQUEUE", |job| flag(job.asks_for_requeue())),
    Field::new('v', "Reservation", "RESERVATION", |job| or_null(job.request.reservation.as_deref())),
    Field::new(' ', "ResizeTime", "RESIZE_TIME", not_available),
    Field::new(' ', "RestartCnt", "RESTART_COUNT", |job| job.restarts.to_string()),
    Field::new('Y', "SchedNodes", "SCHEDNODES", |job| or_null(job.planned_nodes().as_deref())),
    Field::new('z', "SCT", "S:C:T", |job| job.sockets_cores_threads().join(":")),
    Field::new('H', "Sockets", "SOCKETS_PER_NODE", |job| job.sockets_cores_threads()[0].clone()),
    Field::new('S', "StartTime", "START_TIME", |job| job.moment(job.start())),
    Field::new('T', "State", "STATE", |job| job.state_name().into()),
    Field::new('t', "StateCompact", "ST", |job| job.shown_state().1.into()),
    Field::new(' ', "StdErr", "STDERR", |job| or_null(job.file(Stream::Error).as_deref())),
    Field::new(' ', "StdIn", "STDIN", |job| or_null(job.file(Stream::Input).as_deref())),
    Field::new(' ', "StdOut", "STDOUT", |job| or_null(job.file(Stream::Output).as_deref())),
    Field::new('V', "SubmitTime", "SUBMIT_TIME", |job| job.moment(Some(job.submit_time))),
    Field::new('J', "Threads", "THREADS_PER_CORE", |job| job.sockets_cores_threads()[2].clone()),
    Field::uncut('L', "TimeLeft", "TIME_LEFT", time_left),
    Field::uncut('l', "TimeLimit", "TIME_LIMIT", |job| format_duration_short(job.limit())),
    Field::uncut('M', "TimeUsed", "TIME", |job| format_duration_short(job.time_used())),
    Field::new(' ', "tres-alloc tres", "TRES_ALLOC", |job| format_tres(&job.allocated_tres().unwrap_or_else(|| job.requested_tres()))),
    Field::new(' ', "tres-bind", "TRES_BIND", |job| or_not_available(job.tres_bind().as_deref())),
    Field::new(' ', "tres-per-job", "TRES_PER_JOB", |job| or_not_available(job.request.tres_per_job.as_deref())),
    Field::new('b', "tres-per-node gres", "TRES_PER_NODE", |job| or_not_available(job.request.tres_per_node.as_deref())),
    Field::new(' ', "tres-per-socket", "TRES_PER_SOCKET", |job| or_not_available(job.request.tres_per_socket.as_deref())),
    Field::new(' ', "tres-per-task", "TRES_PER_TASK", |job| or_not_available(job.tres_per_task().as_deref())),
    Field::new('U', "UserID", "UID", uid),
    Field::new('u', "UserName", "USER", user_name),
    Field::new('w', "WCKey", "WCKEY", |job| or_null(job.option("wckey"))),
    Field::new('Z', "WorkDir", "WORK_DIR", |job| job.work_dir()),
];

impl<'a> Row<'a> {
    pub fn new(job: JobView<'a>) -> Self {
        Self { reasons: job.reason.to_string(), job }
    }

    /// The waiting tasks of an array, and some that have parted from them.
    pub fn gathering(array: &JobView<'a>, tasks: &[&JobView]) -> Self {
        let mut indices: Vec<u32> = array.array.iter().flat_map(|array| array.indices()).copied().collect();
        indices.extend(tasks.iter().filter_map(|task| task.task()));
        indices.sort_unstable();
        let mut row = Self::new(array.with_tasks(Tasks::Waiting(indices.into())));
        for reason in tasks.iter().map(|task| task.reason.to_string()) {
            if !row.reasons.contains(&reason) {
                row.reasons = format!("{},{reason}", row.reasons);
            }
        }
        row
    }

    pub fn time_left(&self) -> Seconds {
        if self.limit() >= UNLIMITED { UNLIMITED } else { self.limit() - self.time_used() }
    }

    fn moment(&self, time: Option<Time>) -> String {
        self.scene.moment(time, "N/A")
    }
}

impl<'a> Deref for Row<'a> {
    type Target = JobView<'a>;

    fn deref(&self) -> &JobView<'a> {
        &self.job
    }
}

fn id(job: &Row) -> String {
    let mut id = job.id_text();
    if job.scene.task_list_room.is_none() {
        id.truncate(LONGEST_ID);
    }
    id
}

fn nodes_or_reason(job: &Row) -> String {
    use JobState::{Deadline, Failed, OutOfMemory, Pending, Timeout};
    match job.state {
        Pending | Failed | Timeout | OutOfMemory | Deadline if !job.completing => {
            format!("({})", job.reasons)
        }
        _ => job.node_list(),
    }
}

fn executing_host(job: &Row) -> String {
    if job.is_batch() { job.batch_host().unwrap_or("n/a").into() } else { job.submit_host() }
}

fn end_time(job: &Row) -> String {
    job.scene.moment(job.end(), if job.start_time.is_some() { "NONE" } else { "N/A" })
}

fn time_left(job: &Row) -> String {
    if job.time_left() < 0 { "INVALID".into() } else { format_duration_short(job.time_left()) }
}

/// Each user is alone in a group of the same name and number.
fn user_name(job: &Row) -> String {
    job.owner().name.clone()
}

fn uid(job: &Row) -> String {
    job.owner().uid.to_string()
}

fn flag(is_set: bool) -> String {
    u8::from(is_set).to_string()
}

fn not_available(_: &Row) -> String {
    or_not_available(None)
}

fn or_not_available(text: Option<&str>) -> String {
    text.unwrap_or("N/A").to_owned()
}
