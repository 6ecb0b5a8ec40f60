//! The Standard Workload Format of the Parallel Workloads Archive: 18 numbers a job, and -1 for unknown.

use super::{Asks, Shared, Trace, TraceJob};
use crate::input::limits;
use crate::site::SiteFiles;
use crate::snapshot::{Fault, Place};

const FIELDS: usize = 18;
/// Up to the requested time, which is the last that is needed.
const LEAST_FIELDS: usize = 9;
const USER_FIELD: usize = 11;
/// No time or count is this large, and sums of smaller ones cannot overflow.
const LARGEST: i64 = 1_000_000_000_000;
const MOST_PROCESSORS: u32 = 10_000_000;

pub fn read(file: &str, text: &str) -> Result<Trace, Fault> {
    let (mut trace, mut shared) = (Trace::empty(), Shared::default());
    let (mut processors, mut nodes) = (None, None);
    for (index, line) in text.lines().enumerate().filter(|(_, line)| !line.trim().is_empty()) {
        let place = Place { file, line: index + 1 };
        if let Some(comment) = line.trim_start().strip_prefix([';', '#']) {
            let (key, value) = comment.split_once(':').unwrap_or_default();
            let count = || {
                let count = value.split_whitespace().next().and_then(|count| count.parse::<i64>().ok());
                let count = count.filter(|&count| count <= MOST_PROCESSORS.into());
                let count = count.ok_or_else(|| {
                    place.fault(format!("{} is not a count of up to ten million", key.trim()))
                })?;
                Ok(u32::try_from(count).ok().filter(|&count| count > 0))
            };
            match key.trim().to_ascii_lowercase().as_str() {
                "maxprocs" => processors = count()?,
                "maxnodes" => nodes = count().unwrap_or(None),
                _ => {}
            }
            continue;
        }
        let fields = numbers(line).map_err(|cause| place.fault(cause))?;
        let known = |field: usize| fields.get(field).copied().filter(|&value| value >= 0);
        let positive = |field| known(field).filter(|&value| value > 0);
        let cpus = positive(7).or(positive(4)).map(|count| u32::try_from(count).unwrap_or(u32::MAX));
        let (Some(arrival), Some(run_time), Some(cpus)) = (known(1), known(3), cpus) else {
            trace.skip("without a submit time, a run time or processors in the log");
            continue;
        };
        let user = known(USER_FIELD).map(|number| format!("user{number}"));
        // The real job ran this long, so it must not be cut short here.
        let time_limit = Some(positive(8).unwrap_or(0).max(run_time).max(1));
        match shared.copy_of(Asks { user, cpus, ..Asks::default() }) {
            Ok(asks) => {
                trace.jobs.push(TraceJob { arrival, run_time, time_limit, recorded_wait: known(2), asks })
            }
            Err(cause) => trace.skip(cause),
        }
    }
    let start = Place { file, line: 1 };
    if trace.jobs.is_empty() {
        return Err(start.fault("there is no job to replay; give an SWF file, or the output of `sacct -P`"));
    }
    let processors = processors.or(nodes).ok_or_else(|| {
        start.fault("the size of the cluster is missing; add a line such as `; MaxProcs: 128` at the top")
    })?;
    trace.site = Some(cluster_of(processors));
    Ok(trace)
}

fn numbers(line: &str) -> Result<Vec<i64>, String> {
    let mut fields = Vec::with_capacity(FIELDS);
    for word in line.split_ascii_whitespace() {
        // Nearly all are whole, and those read several times faster.
        let value = word.parse().ok().or_else(|| {
            word.parse::<f64>().ok().filter(|value| value.is_finite()).map(|value| value.round() as i64)
        });
        fields.push(value.filter(|value| (-LARGEST..LARGEST).contains(value)).ok_or_else(|| {
            let start: String = word.chars().take(40).collect();
            format!("`{start}` is not a number, so this is neither an SWF job nor the heading of `sacct -P`")
        })?);
    }
    if fields.len() < LEAST_FIELDS {
        return Err(format!("an SWF job has {FIELDS} numbers, and this line has {}", fields.len()));
    }
    Ok(fields)
}

/// A node for each processor, served in order of submission. Backfill plans as far ahead as Slurm can.
fn cluster_of(processors: u32) -> SiteFiles {
    // A larger machine than a site may be has several processors on each node.
    let each = processors.div_ceil(limits::NODES.most as u32 - 1).max(1);
    let each = if processors as usize <= limits::NODES.most { 1 } else { each };
    let mut conf = format!(
        "ClusterName=trace\nPriorityType=priority/basic\nSelectTypeParameters=CR_CPU\n\
         SchedulerParameters=bf_window=43200\nNodeName=node[1-{}] CPUs={each}\n",
        processors / each
    );
    conf.extend(
        (!processors.is_multiple_of(each)).then(|| format!("NodeName=rest CPUs={}\n", processors % each)),
    );
    SiteFiles::new(&[("slurm.conf", &(conf + "PartitionName=all Nodes=ALL Default=YES\n"))])
}
