//! The cluster-wide settings of `slurm.conf` that the scheduler follows.

use super::{MemoryRule, PreemptMode};
use crate::units::{DAY, MINUTE, Megabytes, Seconds, Tres, TresMap};

#[derive(Clone, Debug, PartialEq)]
pub struct Config {
    pub cluster_name: String,
    pub first_job_id: u32,
    /// One more than the largest array index.
    pub max_array_size: u32,
    pub max_job_count: u32,
    /// How long the controller remembers a finished job.
    pub min_job_age: Seconds,
    /// From SIGTERM to SIGKILL.
    pub kill_wait: Seconds,
    pub over_time_limit: Seconds,
    /// `JobRequeue`: whether a job that says nothing may be requeued.
    pub requeue_by_default: bool,
    /// `DependencyParameters=kill_invalid_depend`.
    pub kill_invalid_dependents: bool,
    pub enforce_partition_limits: EnforcePartitionLimits,
    /// `AccountingStorageEnforce` holds `limits`.
    pub enforce_limits: bool,
    /// `AccountingStorageEnforce` holds anything: a user who is in no account cannot submit.
    pub enforce_associations: bool,
    /// `SuspendTime`: how long a node is idle before it is switched off. `None` for never.
    pub suspend_time: Option<Seconds>,
    /// `SuspendTimeout`: how long switching it off takes.
    pub suspend_timeout: Seconds,
    /// `SelectTypeParameters` ends in `_Memory`; otherwise jobs share a node's memory unchecked.
    pub memory_is_consumable: bool,
    /// `CR_Core`: a job gets all the threads of each core.
    pub allocate_whole_cores: bool,
    /// `CR_LLN`.
    pub least_loaded_first: bool,
    pub default_memory: Option<MemoryRule>,
    pub max_memory: Option<MemoryRule>,
    pub default_memory_per_gpu: Option<Megabytes>,
    pub default_cpus_per_gpu: Option<u32>,
    /// `None` under `sched/builtin`.
    pub backfill: Option<Backfill>,
    pub preempt_type: PreemptType,
    pub preempt_mode: PreemptMode,
    pub preempt_exempt_time: Seconds,
    /// `SchedulerParameters=requeue_delay`: how long a requeued job is not eligible.
    pub requeue_delay: Seconds,
    pub priority: PriorityConfig,
    /// The GPU resources named in `AccountingStorageTRES`, in that order.
    pub tracked_gres: Vec<Tres>,
    pub licenses: Vec<(String, u32)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EnforcePartitionLimits {
    No,
    Any,
    All,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PreemptType {
    None,
    PartitionPriority,
    Qos,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Backfill {
    /// `bf_interval`: the least time between two passes.
    pub interval: Seconds,
    /// `bf_window`: how far ahead it plans.
    pub window: Seconds,
    /// `bf_resolution`: planned times are rounded to this.
    pub resolution: Seconds,
    /// `bf_max_job_test`.
    pub max_jobs: usize,
    /// `bf_max_job_array_resv`: how many tasks of one array get a reservation.
    pub max_array_reservations: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PriorityConfig {
    /// False under `priority/basic`, which serves jobs in order of arrival.
    pub multifactor: bool,
    /// 0 for no decay.
    pub half_life: Seconds,
    pub max_age: Seconds,
    pub calc_period: Seconds,
    pub favor_small: bool,
    /// `PriorityFlags=MAX_TRES`: a job pays for its dearest resource, not for the sum.
    pub bill_largest_only: bool,
    pub weight_age: u32,
    pub weight_association: u32,
    pub weight_fair_share: u32,
    pub weight_job_size: u32,
    pub weight_partition: u32,
    pub weight_qos: u32,
    pub weight_tres: TresMap<f64>,
}

/// Slurm's own defaults.
impl Default for Config {
    fn default() -> Self {
        Self {
            cluster_name: "cluster".into(),
            first_job_id: 1,
            max_array_size: 1001,
            max_job_count: 10_000,
            min_job_age: 300,
            kill_wait: 30,
            over_time_limit: 0,
            requeue_by_default: true,
            kill_invalid_dependents: false,
            enforce_partition_limits: EnforcePartitionLimits::No,
            enforce_limits: false,
            enforce_associations: false,
            suspend_time: None,
            suspend_timeout: 30,
            memory_is_consumable: true,
            allocate_whole_cores: true,
            least_loaded_first: false,
            default_memory: None,
            max_memory: None,
            default_memory_per_gpu: None,
            default_cpus_per_gpu: None,
            backfill: Some(Backfill::default()),
            preempt_type: PreemptType::None,
            preempt_mode: PreemptMode::Off,
            preempt_exempt_time: 0,
            requeue_delay: 120,
            priority: PriorityConfig::default(),
            tracked_gres: Vec::new(),
            licenses: Vec::new(),
        }
    }
}

impl Default for Backfill {
    fn default() -> Self {
        Self { interval: 30, window: DAY, resolution: MINUTE, max_jobs: 500, max_array_reservations: 20 }
    }
}

impl Default for PriorityConfig {
    fn default() -> Self {
        Self {
            multifactor: true,
            half_life: 7 * DAY,
            max_age: 7 * DAY,
            calc_period: 5 * MINUTE,
            favor_small: false,
            bill_largest_only: false,
            weight_age: 0,
            weight_association: 0,
            weight_fair_share: 0,
            weight_job_size: 0,
            weight_partition: 0,
            weight_qos: 0,
            weight_tres: TresMap::new(),
        }
    }
}
