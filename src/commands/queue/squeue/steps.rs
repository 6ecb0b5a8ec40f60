//! The columns of `squeue --steps`.

use crate::commands::columns::Field;
use crate::commands::queue::job_view::or_null;
use crate::commands::queue::step_view::StepView;
use crate::units::format_duration_short;

type StepField = Field<fn(&StepView) -> String>;

#[rustfmt::skip]
pub const FIELDS: &[StepField] = &[
    Field::new(' ', "ArrayJobID", "ARRAY_JOB_ID", |step| step.job.array.as_ref().map_or(0, |array| array.id.0).to_string()),
    Field::new(' ', "ArrayTaskID", "ARRAY_TASK_ID", |step| step.job.task_text().unwrap_or("N/A".into())),
    Field::new(' ', "Cluster", "CLUSTER", |step| step.job.scene.site.config.cluster_name.clone()),
    Field::new(' ', "JobID", "JOB_ID", |step| step.job.id.to_string()),
    Field::new('N', "Nodes", "NODELIST", |step| step.host_list(step.job.scene.site)),
    Field::new(' ', "NumCPUs", "NUM_CPUS", |step| step.cpu_count().to_string()),
    Field::new('A', "NumTasks", "TASKS", |step| step.tasks().to_string()),
    Field::new('P', "Partition", "PARTITION", |step| step.job.partition_list()),
    Field::new('S', "StartTime", "START_TIME", |step| step.job.scene.moment(Some(step.start_time), "")),
    Field::new('i', "StepID", "STEPID", |step| step.label()),
    Field::new('j', "StepName", "NAME", |step| step.name.clone()),
    Field::new(' ', "StepState", "STATE", |step| step.present_state().name().into()),
    Field::new('l', "TimeLimit", "TIME_LIMIT", |step| format_duration_short(step.limit())),
    Field::new('M', "TimeUsed", "TIME", |step| format_duration_short(step.time_used())),
    Field::new('b', "tres-per-node", "TRES_PER_JOB", |step| or_null(step.tres_per_node())),
    Field::new('U', "UserID", "UID", |step| step.job.owner().uid.to_string()),
    Field::new('u', "UserName", "USER", |step| step.job.owner().name.clone()),
];
