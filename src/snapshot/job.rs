//! A job in `scontrol -d show job`, and the request that it must have come from.

use super::{Fault, Record, moment, without_brackets};
use crate::input::limits;
use crate::request::{Memory, Request, Sharing};
use crate::units::{Megabytes, Time, expand_hosts, parse_minutes, parse_plain_memory};

/// How the reasons start that the simulation finds by itself, whatever it knows of the site's limits.
const ORDINARY_REASONS: &str = "Resources Priority BeginTime Dependency JobArrayTaskLimit Reservation ReqNodeNotAvail Nodes Cleaning Prolog";

pub struct SnapshotJob<'a> {
    pub record: Record<'a>,
    pub id: u32,
    pub array_id: Option<u32>,
    pub user: &'a str,
    pub request: Request,
    pub priority: u32,
    pub submit_time: Time,
    /// Since when its age has counted.
    pub eligible_time: Option<Time>,
    /// It waits for a limit, a licence or the like, and not just for its turn.
    pub is_blocked: bool,
    /// `None` while it waits.
    pub start_time: Option<Time>,
    pub end_time: Option<Time>,
    pub holdings: Vec<Holding>,
}

/// What a running job has on one node.
pub struct Holding {
    pub node: String,
    pub cpus: u32,
    pub memory: Megabytes,
    pub gpus: u32,
    /// A bit for each device index, as far as they are known.
    pub gpu_indices: u64,
}

impl<'a> SnapshotJob<'a> {
    /// `None` for a job that neither runs nor waits.
    pub(super) fn read(record: &Record<'a>, now: Time) -> Result<Option<Self>, Fault> {
        let is_running = match record.need("JobState", Some)? {
            "RUNNING" | "CONFIGURING" => true,
            "PENDING" | "REQUEUED" | "REQUEUE_HOLD" | "SPECIAL_EXIT" => false,
            _ => return Ok(None),
        };
        let time = |key| record.get(key).and_then(moment);
        let priority = record.need("Priority", |value| value.parse().ok())?;
        let reason = record.get("Reason").filter(|_| !is_running);
        let request = Request {
            begin: time("EligibleTime").filter(|&eligible| eligible > now),
            hold: !is_running && (priority == 0 || reason == Some("DependencyNeverSatisfied")),
            ..request(record, is_running)?
        };
        Ok(Some(Self {
            id: record.need("JobId", |value| value.parse().ok())?,
            array_id: record.number("ArrayJobId"),
            user: record.need("UserId", |value| value.split('(').next())?,
            priority,
            submit_time: record.need("SubmitTime", moment)?.min(now),
            eligible_time: time("AccrueTime").or(time("EligibleTime")).filter(|&eligible| eligible <= now),
            is_blocked: reason
                .is_some_and(|reason| !ORDINARY_REASONS.split(' ').any(|start| reason.starts_with(start))),
            start_time: is_running
                .then(|| record.need("StartTime", moment))
                .transpose()?
                .map(|at| at.min(now)),
            end_time: time("EndTime").filter(|_| is_running),
            holdings: if is_running { holdings(record)? } else { Vec::new() },
            request,
            record: record.clone(),
        }))
    }

    /// How many tasks its list of indices stands for.
    pub(super) fn array_tasks(&self) -> usize {
        let list =
            self.request.array.as_deref().and_then(|array| array.split('%').next()).unwrap_or_default();
        let count = |run: &str| {
            let (range, step) = run.split_once(':').unwrap_or((run, "1"));
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            let length = last.parse::<usize>().ok()?.checked_sub(first.parse().ok()?)?;
            Some(length.checked_div(step.parse().ok()?)?.saturating_add(1))
        };
        list.split(',').filter_map(count).fold(0, usize::saturating_add)
    }
}

fn request(record: &Record, is_running: bool) -> Result<Request, Fault> {
    let text = |key| record.get(key).map(str::to_owned);
    let count = |key| record.number::<u32>(key).filter(|&count| count > 1);
    let size = |key| record.get(key).and_then(parse_plain_memory);
    let for_each_gpu = |key| record.get(key)?.rsplit([':', '=']).next()?.parse::<u32>().ok();
    let (least, most) = record.need("NumNodes", |range| {
        let (least, most) = range.split_once('-').map_or((range, None), |(least, most)| (least, Some(most)));
        Some((least.parse::<u32>().ok()?, most.and_then(|most| most.parse::<u32>().ok())))
    })?;
    // Without a range the number shown is Slurm's guess, and the job takes as many nodes as it needs.
    let asked = resource(record.get("ReqTRES").or(record.get("TRES")), "node").and_then(|n| n.parse().ok());
    let least = asked.filter(|_| most.is_none() && !is_running).unwrap_or(least).max(1);
    let most = most.or(is_running.then_some(least));
    let tres_per_task = gpus_in(record.get("TresPerTask"));
    let tasks = record.number("NumTasks").filter(|&tasks| tasks > least || tres_per_task.is_some());
    let throttle = record.get("ArrayTaskThrottle").map(|most| format!("%{most}")).unwrap_or_default();
    let memory = (for_each_gpu("MemPerTres").map(|size| Memory::PerGpu(size.into())))
        .or(size("MinMemoryCPU").map(Memory::PerCpu))
        .or(size("MinMemoryNode").map(Memory::PerNode));
    Ok(Request {
        name: text("JobName").or(text("Name")).or(Some("job".into())),
        partition: Some(record.need("Partition", Some)?.to_owned()),
        account: text("Account"),
        qos: text("QOS"),
        reservation: text("Reservation"),
        time_limit: record.need("TimeLimit", |limit| {
            if limit == "Partition_Limit" { Some(None) } else { parse_minutes(limit).map(Some) }
        })?,
        time_min: record.get("TimeMin").and_then(parse_minutes).filter(|&least| least > 0 && !is_running),
        deadline: record.get("Deadline").and_then(moment),
        nodes: most.or((least > 1).then(|| tasks.unwrap_or(least))).map(|most| (least, most.max(least))),
        use_min_nodes: most.is_none(),
        tasks,
        tasks_per_node: record
            .get("NtasksPerN:B:S:C")
            .and_then(|counts| counts.split(':').next()?.parse().ok()),
        cpus_per_task: count("CPUs/Task"),
        cpus_per_gpu: for_each_gpu("CpusPerTres"),
        min_cpus_per_node: count("MinCPUsNode"),
        threads_per_core: record.get("ReqB:S:C:T").and_then(|counts| counts.rsplit(':').next()?.parse().ok()),
        memory,
        tmp_disk: size("MinTmpDiskNode").filter(|&size| size > 0),
        tres_per_job: gpus_in(record.get("TresPerJob")),
        tres_per_node: gpus_in(record.get("TresPerNode").or(record.get("Gres"))),
        tres_per_task,
        constraint: text("Features"),
        node_list: text("ReqNodeList"),
        exclude: text("ExcNodeList"),
        licenses: text("Licenses"),
        sharing: match record.get("OverSubscribe").or(record.get("Shared")) {
            Some("NO" | "0") => Sharing::Exclusive,
            Some("USER") => Sharing::SameUser,
            _ => Sharing::Default,
        },
        contiguous: record.get("Contiguous") == Some("1"),
        array: record.get("ArrayTaskId").map(|tasks| {
            // A long list is cut short with dots, unless SLURM_BITSTR_LEN says otherwise.
            let tasks = tasks.split('%').next().unwrap_or(tasks);
            let whole = tasks.rsplit_once(',').filter(|_| tasks.ends_with("...")).map(|(whole, _)| whole);
            whole.unwrap_or(tasks).to_owned() + &throttle
        }),
        dependency: record.get("Dependency").map(without_brackets),
        nice: record.number("Nice").unwrap_or(0),
        requeue: record.get("Requeue").map(|allowed| allowed != "0"),
        ..Request::default()
    })
}

/// One amount in a list such as `cpu=4,mem=8G`.
pub fn resource<'a>(list: Option<&'a str>, name: &str) -> Option<&'a str> {
    list?.split(',').find_map(|item| item.strip_prefix(name)?.strip_prefix('='))
}

/// The GPUs among other resources. Slurm has written them `gpu:2`, `gres:gpu:2` and `gres/gpu:2`.
fn gpus_in(list: Option<&str>) -> Option<String> {
    let items = list?.split(',').map(|item| item.trim_start_matches("gres:").trim_start_matches("gres/"));
    let gpus = items.filter(|item| item.split([':', '=']).next() == Some("gpu"));
    gpus.map(|item| format!("gres/{item}")).reduce(|all, item| format!("{all},{item}"))
}

fn holdings(record: &Record) -> Result<Vec<Holding>, Fault> {
    let mut holdings = Vec::new();
    for (at, pair) in record.fields.windows(2).enumerate() {
        let [("Nodes", nodes), ("CPU_IDs", cpus)] = *pair else { continue };
        let rest =
            Record { place: record.place, fields: record.fields[at..].iter().take(4).copied().collect() };
        let nodes = rest.need("Nodes", |_| expand_hosts(nodes).ok())?;
        let cpus = ranges(cpus).fold(0, |count: u32, (first, last)| count.saturating_add(last - first + 1));
        let devices = rest.get("GRES").or(rest.get("GRES_IDX")).unwrap_or_default().split(')');
        let devices = devices.filter(|item| item.trim_start_matches(',').starts_with("gpu"));
        let indices = devices.filter_map(|item| item.split_once("IDX:")).flat_map(|(_, list)| ranges(list));
        let gpu_indices =
            indices.flat_map(|(first, last)| first..=last.min(63)).fold(0, |bits, at| bits | 1 << at);
        let (memory, gpus) = (rest.number("Mem").unwrap_or(0), u64::count_ones(gpu_indices));
        holdings.extend(nodes.into_iter().map(|node| Holding { node, cpus, memory, gpus, gpu_indices }));
        limits::SNAPSHOT_HOLDINGS.check(holdings.len()).map_err(|refusal| record.place.fault(refusal))?;
    }
    if holdings.is_empty() { even_holdings(record) } else { Ok(holdings) }
}

/// Without `scontrol -d` only the totals are known.
fn even_holdings(record: &Record) -> Result<Vec<Holding>, Fault> {
    let nodes = record.need("NodeList", |list| expand_hosts(list).ok())?;
    let totals = record.get("AllocTRES").or(record.get("TRES"));
    let cpus: u64 = record.need("NumCPUs", |count| count.parse::<u32>().ok())?.into();
    let memory = resource(totals, "mem").and_then(parse_plain_memory).unwrap_or(0);
    let count = nodes.len() as u64;
    // A cluster that does not account for GPUs shows only how many were asked for on each node.
    let asked = gpus_in(record.get("TresPerNode").or(record.get("Gres")));
    let asked =
        asked.map(|gpus| gpus.rsplit(':').next().and_then(|each| each.parse::<u32>().ok()).unwrap_or(1));
    let gpus = resource(totals, "gres/gpu").and_then(|count| count.parse().ok());
    let gpus: u32 = gpus.unwrap_or(asked.unwrap_or(0).saturating_mul(count as u32));
    let holding = |(at, node): (usize, String)| {
        let part = |total: u64| total / count + u64::from((at as u64) < total % count);
        let (cpus, gpus) = (part(cpus) as u32, part(gpus.into()) as u32);
        Holding { node, cpus, memory: part(memory), gpus, gpu_indices: 0 }
    };
    Ok(nodes.into_iter().enumerate().map(holding).collect())
}

/// The first and last of each run in `0-3,8`.
fn ranges(list: &str) -> impl Iterator<Item = (u32, u32)> {
    list.split(',').filter_map(|run| {
        let (first, last) = run.split_once('-').unwrap_or((run, run));
        let (first, last) = (first.parse::<u16>().ok()?, last.parse::<u16>().ok()?);
        (first <= last).then_some((first.into(), last.into()))
    })
}
