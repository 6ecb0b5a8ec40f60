//! The cluster-wide settings of `slurm.conf`.

use super::{Entry, Line, Report};
use crate::site::settings::values::{self, SettingResult};
use crate::site::{
    Backfill, Config, EnforcePartitionLimits, PreemptType, PriorityConfig, SettingError, Site, WrittenSetting,
};
use crate::units::{MINUTE, Seconds, Tres};

/// Lines that describe one thing, not the cluster.
const RECORDS: [&str; 4] = ["NodeName", "NodeSet", "PartitionName", "DownNodes"];

/// Settings whose value is a list of options, each of which stands alone.
const OPTION_LISTS: [&str; 6] = [
    "SchedulerParameters",
    "SelectTypeParameters",
    "PriorityFlags",
    "DependencyParameters",
    "PreemptParameters",
    "AccountingStorageEnforce",
];

/// Settings that change what is scheduled and are not modelled, each with its value that changes nothing.
const NOT_MODELLED: &str = "clifilterplugins= jobsubmitplugins= burstbuffertype=burst_buffer/none \
    topologyplugin=topology/none topologyplugin=topology/default mcsplugin=mcs/none \
    priorityusageresetperiod=none prioritysitefactorplugin=site_factor/none fairsharedampeningfactor=1 \
    requeueexit= requeueexithold= resvoverrun=0 federationparameters= \
    frontendname= nodefeaturesplugins=";

/// How the keys of settings start that have no bearing on scheduling, in this version of Slurm or an older.
const PLUMBING: &str = "accountingstor acctgather allowspecresources auth backup batchstart bcast \
    burstbufferparam cachegroups certmgr checkpoint clifilterparam communication completewait control \
    corespec cpufreq cred crypto dataparser debug defaultstorage disablerootjobs eiotimeout epilog \
    extsensors fastschedule getenvtimeout gpufreq grestypes groupupdate hashplugin healthcheck inactivelimit \
    interactivestep jobacct jobcheckpoint jobcomp jobcontainer jobcredential jobfileappend keepalive \
    killonbadexit launch logtime mail maxbatchrequeue maxdbdmsgs maxjobid maxnodecount maxstepcount \
    maxtaskspernode mcsparam memlimitenforce messagetimeout mpi msgaggregation plugindir plugstack power \
    prep priorityparameters prioritysitefactorparam privatedata proctrack prolog propagate reboot reconfig \
    resume resvepilog resvprolog returntoservice route sallocdefault sbcast schedulerauth schedulerport \
    schedulerrootfilter schedulertimeslice scron slurm srun statesave suspend switch task tcptimeout tls \
    tmpfs topologyparam trackwckey treewidth unkillable usepam vsizefactor waittime x11";

/// The same for the options in lists: these tune the controller's speed, or say what is so anyway.
const HARMLESS_OPTIONS: &str = "batch_sched_delay bf_continue bf_max_time bf_yield bf_node_space_size defer \
    default_queue_depth max_rpc_cnt max_sched_time max_script_size max_submit_line_size sched_interval \
    sched_max_job_start sched_min_interval build_queue_timeout max_depend_depth nohold_on_prolog_fail \
    salloc_wait_nodes sbatch_wait_nodes ignore_numa cr_core_default_dist_block associations qos nojobs \
    nosteps fair_tree none";

pub fn read(site: &mut Site, lines: &[Line], report: &mut Report) {
    let cluster_wide = lines.iter().filter(|line| !RECORDS.iter().any(|record| line.head.is(record)));
    let mut seen = std::collections::BTreeSet::new();
    let mut entries: Vec<&Entry> = cluster_wide.flat_map(Line::entries).collect();
    // The last of a key wins, but further controllers are only backups of the first.
    let primary = entries.iter().copied().find(|entry| entry.is("SlurmctldHost"));
    entries.retain(|&entry| !entry.is("SlurmctldHost") || primary == Some(entry));
    entries.reverse();
    entries.retain(|entry| seen.insert(entry.key.to_ascii_lowercase()));
    for &entry in entries.iter().rev() {
        apply(&mut site.config, entry, report);
        site.written.push(WrittenSetting { key: entry.key.clone(), value: entry.value.clone() });
    }
    if site.written_setting("SchedulerType").is_some_and(|kind| kind.eq_ignore_ascii_case("sched/builtin")) {
        site.config.backfill = None;
    }
    site.config.enforce_associations =
        (site.written_setting("AccountingStorageEnforce")).is_some_and(|list| {
            values::items(list).any(|item| item != "0" && !item.eq_ignore_ascii_case("none"))
        });
    for line in super::lines_about(lines, "DownNodes") {
        report.check::<()>(&line.head, Err(SettingError::NotModelled));
    }
}

impl Site {
    /// Changes a `Priority...` setting, as editing `slurm.conf` and reconfiguring does.
    pub fn set_priority(&mut self, key: &str, value: &str) -> SettingResult<()> {
        set_priority(&mut self.config.priority, &key.to_ascii_lowercase(), value)?;
        self.written.retain(|setting| !setting.key.eq_ignore_ascii_case(key));
        self.written.push(WrittenSetting { key: key.to_owned(), value: value.to_owned() });
        Ok(())
    }
}

fn apply(config: &mut Config, entry: &Entry, report: &mut Report) {
    let key = entry.key.to_ascii_lowercase();
    if !OPTION_LISTS.iter().any(|list| entry.is(list)) {
        report.check(entry, set(config, &key, &entry.value));
        return;
    }
    for option in values::items(&entry.value) {
        let lower = option.to_ascii_lowercase();
        let (name, value) = lower.split_once('=').unwrap_or((&lower, ""));
        let (key, file, span) = (entry.key.clone(), entry.file.clone(), entry.span.clone());
        report.check(&Entry { key, value: option.to_owned(), file, span }, set_option(config, name, value));
    }
}

fn set(config: &mut Config, key: &str, value: &str) -> SettingResult<()> {
    match key {
        "clustername" => config.cluster_name = value.to_lowercase(),
        "firstjobid" => {
            config.first_job_id = values::within(value, 1..=67_043_327, "a job id below 67043328")?
        }
        "maxarraysize" => config.max_array_size = values::within(value, 0..=4_000_001, "at most 4000001")?,
        "maxjobcount" => config.max_job_count = values::count(value)?,
        "minjobage" => config.min_job_age = values::seconds(value)?,
        "killwait" => config.kill_wait = values::seconds(value)?,
        "suspendtime" if value.eq_ignore_ascii_case("NONE") => config.suspend_time = None,
        "suspendtime" => config.suspend_time = values::count_unless_unlimited(value)?.map(Seconds::from),
        "suspendtimeout" => config.suspend_timeout = values::seconds(value)?,
        "overtimelimit" => config.over_time_limit = values::time_limit(value)?,
        "jobrequeue" => config.requeue_by_default = values::yes_or_no(value)?,
        "enforcepartlimits" => config.enforce_partition_limits = enforcement(value)?,
        "defmempercpu" | "defmempernode" => config.default_memory = values::memory_rule(key, value)?,
        "maxmempercpu" | "maxmempernode" => config.max_memory = values::memory_rule(key, value)?,
        "defmempergpu" => config.default_memory_per_gpu = values::memory_unless_zero(value)?,
        "defcpupergpu" => config.default_cpus_per_gpu = Some(values::count(value)?).filter(|&cpus| cpus > 0),
        "schedulertype" => plugin(value, &[("sched/backfill", ()), ("sched/builtin", ())])?,
        "selecttype" => plugin(value, &[("select/cons_tres", ()), ("select/cons_res", ())])?,
        "preempttype" => config.preempt_type = preempt_type(value)?,
        "preemptmode" => config.preempt_mode = values::preempt_mode(value)?,
        "preemptexempttime" if value == "-1" => config.preempt_exempt_time = 0,
        "preemptexempttime" => config.preempt_exempt_time = values::duration(value)?,
        "accountingstoragetres" => config.tracked_gres = tracked_gres(value),
        "licenses" => config.licenses = values::items(value).map(license).collect::<Result<_, _>>()?,
        _ => set_priority(&mut config.priority, key, value)?,
    }
    Ok(())
}

fn set_priority(priority: &mut PriorityConfig, key: &str, value: &str) -> SettingResult<()> {
    match key {
        "prioritytype" => {
            priority.multifactor =
                plugin(value, &[("priority/multifactor", true), ("priority/basic", false)])?;
        }
        "prioritydecayhalflife" => priority.half_life = values::duration(value)?,
        "prioritymaxage" => priority.max_age = values::duration(value)?,
        "prioritycalcperiod" => priority.calc_period = values::duration(value)?.max(MINUTE),
        "priorityfavorsmall" => priority.favor_small = values::yes_or_no(value)?,
        "priorityweightage" => priority.weight_age = values::count(value)?,
        "priorityweightassoc" => priority.weight_association = values::count(value)?,
        "priorityweightfairshare" => priority.weight_fair_share = values::count(value)?,
        "priorityweightjobsize" => priority.weight_job_size = values::count(value)?,
        "priorityweightpartition" => priority.weight_partition = values::count(value)?,
        "priorityweightqos" => priority.weight_qos = values::count(value)?,
        "priorityweighttres" => priority.weight_tres = values::weights(value)?,
        _ if PLUMBING.split(' ').any(|start| key.starts_with(start)) => {}
        _ => values::pass_if_neutral(NOT_MODELLED, key, value)?,
    }
    Ok(())
}

fn set_option(config: &mut Config, name: &str, value: &str) -> SettingResult<()> {
    match name {
        "cr_cpu" | "cr_cpu_memory" | "cr_core" | "cr_core_memory" => {
            config.allocate_whole_cores = name.starts_with("cr_core");
            config.memory_is_consumable = name.ends_with("_memory");
        }
        "cr_lln" => config.least_loaded_first = true,
        "max_tres" => config.priority.bill_largest_only = true,
        "kill_invalid_depend" => config.kill_invalid_dependents = true,
        "limits" | "safe" | "all" => config.enforce_limits = true,
        "requeue_delay" => config.requeue_delay = values::seconds(value)?,
        _ if HARMLESS_OPTIONS.split(' ').any(|start| name.starts_with(start)) => {}
        _ => set_backfill(config.backfill.get_or_insert_default(), name, value)?,
    }
    Ok(())
}

fn set_backfill(backfill: &mut Backfill, name: &str, value: &str) -> SettingResult<()> {
    let up_to = |most, expected| values::within(value, 1..=most, expected).map(Seconds::from);
    match name {
        "bf_interval" => backfill.interval = up_to(10_800, "1 to 10800 seconds")?,
        "bf_window" => backfill.window = up_to(43_200, "1 to 43200 minutes")? * MINUTE,
        "bf_resolution" => backfill.resolution = up_to(3600, "1 to 3600 seconds")?,
        "bf_max_job_test" => backfill.max_jobs = values::count(value)? as usize,
        "bf_max_job_array_resv" => backfill.max_array_reservations = values::count(value)? as usize,
        _ => return Err(SettingError::NotModelled),
    }
    Ok(())
}

/// There are more plugins than those that are modelled, so another name is no error.
fn plugin<T: Copy>(value: &str, modelled: &[(&str, T)]) -> SettingResult<T> {
    values::keyword(value, modelled).ok_or(SettingError::NotModelled)
}

fn preempt_type(value: &str) -> SettingResult<PreemptType> {
    use PreemptType::{None, PartitionPriority, Qos};
    plugin(
        value,
        &[("preempt/none", None), ("preempt/partition_prio", PartitionPriority), ("preempt/qos", Qos)],
    )
}

fn enforcement(value: &str) -> SettingResult<EnforcePartitionLimits> {
    use EnforcePartitionLimits::{All, Any, No};
    values::keyword(value, &[("ALL", All), ("ANY", Any), ("YES", Any), ("1", Any), ("NO", No), ("0", No)])
        .ok_or(SettingError::Expected("ALL, ANY or NO"))
}

fn tracked_gres(value: &str) -> Vec<Tres> {
    let known = values::items(value).filter_map(Tres::parse);
    known.filter(|tres| matches!(tres, Tres::Gpu | Tres::GpuOfType(_))).collect()
}

fn license(item: &str) -> SettingResult<(String, u32)> {
    let (name, count) = item.split_once([':', '*']).unwrap_or((item, "1"));
    Ok((name.to_owned(), values::count(count)?))
}
