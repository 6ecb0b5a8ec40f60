//! The table that `sacct -P` prints, also after a spreadsheet has saved it.

use super::{Asks, Shared, Trace, TraceJob};
use crate::snapshot::{Fault, Place, Record, resource};
use crate::units::{
    Looking, MINUTE, Seconds, Time, UNLIMITED, parse_duration, parse_moment, parse_plain_memory,
    parse_requested_memory,
};

pub const COMMAND: &str = "sacct -aXP -S 2026-01-01 -o JobID,User,Account,Partition,QOS,Submit,Eligible,Start,End,Timelimit,AllocTRES";

const SEPARATORS: [char; 4] = ['|', '\t', ';', ','];
/// A title or a prompt may stand above the heading.
const LINES_SEARCHED: usize = 20;
const CPU_COLUMNS: [&str; 3] = ["alloccpus", "ncpus", "reqcpus"];

pub fn is_log(text: &str) -> bool {
    heading(text).is_some()
}

/// Its index, its separator, and its cells in lower case.
fn heading(text: &str) -> Option<(usize, char, Vec<String>)> {
    let lines =
        text.lines().take(LINES_SEARCHED).enumerate().filter(|(_, line)| !line.starts_with([';', '#']));
    lines.flat_map(|line| SEPARATORS.map(|separator| (line, separator))).find_map(
        |((index, line), separator)| {
            let names: Vec<String> =
                cells(line, separator).iter().map(|cell| cell.trim().to_lowercase()).collect();
            let is_known = |name: &&String| {
                ["jobid", "jobidraw", "submit", "start", "partition", "state"].contains(&name.as_str())
            };
            let is_words = names.iter().all(|name| !name.contains(' '));
            (is_words && names.iter().filter(is_known).count() > 1).then_some((index, separator, names))
        },
    )
}

pub fn read(file: &str, text: &str) -> Result<Trace, Fault> {
    let (first, separator, names) = heading(text).expect("it was recognised by its heading");
    let start = Place { file, line: first + 1 };
    let needed: [&[&str]; 3] = [
        &["Submit"],
        &["End", "Elapsed", "ElapsedRaw"],
        &["AllocTRES", "ReqTRES", "AllocCPUS", "NCPUS", "ReqCPUS"],
    ];
    let has = |column: &&str| names.iter().any(|name| name.eq_ignore_ascii_case(column));
    let lacking = needed.iter().find(|choices| !choices.iter().any(has)).map(|choices| choices[0]);
    let lacks_start = !["Start", "Elapsed", "ElapsedRaw"].iter().any(has);
    if let Some(column) = lacking.or(lacks_start.then_some("Start")) {
        return Err(start.fault(format!("the log has no {column} column; make it with `{COMMAND}`")));
    }

    let (mut trace, mut shared) = (Trace::empty(), Shared::default());
    for (index, line) in text.lines().enumerate().skip(first + 1) {
        let place = Place { file, line: index + 1 };
        let mut values = cells(line, separator);
        if values.iter().all(|value| value.trim().is_empty())
            || values[0].trim().eq_ignore_ascii_case(&names[0])
        {
            continue;
        }
        // sacct does not quote a name that holds the separator.
        let extra = values.len().saturating_sub(names.len());
        let name_at = names.iter().position(|name| name == "jobname");
        name_at.filter(|_| extra > 0).map(|at| values.drain(at..at + extra));
        if values.len() != names.len() {
            return Err(place.fault(format!(
                "the heading has {} columns, and this line has {}",
                names.len(),
                values.len()
            )));
        }
        let row = Record { place, fields: names.iter().map(String::as_str).zip(values).collect() };
        if row.get("jobid").or(row.get("jobidraw")).is_some_and(|id| id.contains('.')) {
            continue;
        }
        match job(&row, &mut shared)? {
            Ok(job) => trace.jobs.push(job),
            Err(cause) => trace.skip(cause),
        }
    }
    if trace.jobs.is_empty() {
        return Err(start
            .fault("the log has no job that ran to an end; lines whose JobID has a dot are steps of a job"));
    }
    Ok(trace)
}

/// The inner `Err` says why a sound row is not replayed.
fn job(row: &Record, shared: &mut Shared) -> Result<Result<TraceJob, &'static str>, Fault> {
    let time = |column| value(row, column, "a time such as 2026-01-13T10:00:00", moment);
    let count = |column| value(row, column, "a whole number", count);
    let (submit, start, end) = (time("submit")?, time("start")?, time("end")?);
    let elapsed = value(row, "elapsed", "a length such as 1-04:00:00", parse_duration)?;
    let elapsed = count("elapsedraw")?.map(Seconds::from).or(elapsed.filter(|&length| length < UNLIMITED));
    let totals = row.get("alloctres").or(row.get("reqtres"));
    let total = |name| resource(totals, name).and_then(self::count);
    let mut cpus = total("cpu").filter(|&cpus| cpus > 0);
    for column in CPU_COLUMNS {
        cpus = cpus.or(count(column)?.filter(|&cpus| cpus > 0));
    }
    let state = row.get("state").unwrap_or_default();
    let got_nothing =
        row.has("alloctres") && row.get("alloctres").is_none() || count("alloccpus")? == Some(0);
    if row.has("start") && start.is_none() || got_nothing || state.starts_with("PENDING") {
        return Ok(Err("that never started in the log"));
    } else if row.has("end") && end.is_none() || state.starts_with("RUNNING") {
        return Ok(Err("still running when the log was made"));
    }
    let (Some(submit), Some(run_time), Some(cpus)) =
        (submit, elapsed.or(end.zip(start).map(|(end, start)| end - start)), cpus)
    else {
        return Ok(Err("without a submit time, a run time or CPUs in the log"));
    };
    // A job that was held or depended on another joined the queue only when it became eligible.
    let arrival = time("eligible")?.unwrap_or(submit).max(submit).min(start.unwrap_or(Time::MAX).max(submit));
    if run_time < 0 || start.is_some_and(|start| start < arrival) {
        return Ok(Err("whose times run backwards in the log, as when the clocks change"));
    }
    let parse_limit = |text: &str| {
        if ["Partition_Limit", "INVALID"].contains(&text) {
            Some(None)
        } else {
            parse_duration(text).map(Some)
        }
    };
    let limit = value(row, "timelimit", "a length such as 1-04:00:00", parse_limit)?.flatten();
    let minutes = row.number::<u32>("timelimitraw").map(|minutes| Seconds::from(minutes) * MINUTE);
    let nodes = total("node").or(count("nnodes")?).or(count("allocnodes")?).filter(|&nodes| nodes > 0);
    let typed = totals
        .into_iter()
        .flat_map(|list| list.split(','))
        .filter_map(|item| item.strip_prefix("gres/gpu:")?.split_once('='));
    let typed: Vec<(&str, &str)> = typed.collect();
    let asked_for_type = row.get("reqtres").is_some_and(|list| list.contains("gres/gpu:"));
    let text = |column| row.get(column).map(str::to_owned);
    let asks = Asks {
        user: text("user"),
        account: text("account"),
        qos: text("qos"),
        partition: text("partition"),
        nodes,
        cpus,
        memory: resource(totals, "mem")
            .and_then(parse_plain_memory)
            .or_else(|| asked_memory(row, nodes, cpus)),
        gpus: total("gres/gpu")
            .unwrap_or_else(|| typed.iter().filter_map(|(_, n)| self::count(n)).fold(0, u32::saturating_add)),
        gpu_type: typed
            .first()
            .filter(|_| asked_for_type && typed.len() == 1)
            .map(|&(kind, _)| kind.to_owned()),
    };
    let time_limit = limit.or(minutes).filter(|&limit| limit > 0);
    let recorded_wait = start.map(|start| start - arrival);
    Ok(shared.copy_of(asks).map(|asks| TraceJob { arrival, run_time, time_limit, recorded_wait, asks }))
}

fn asked_memory(row: &Record, nodes: Option<u32>, cpus: u32) -> Option<u64> {
    parse_requested_memory(row.get("reqmem")?, nodes.unwrap_or(1), cpus).filter(|&total| total > 0)
}

/// `None` if the column is missing or says nothing.
fn value<T>(
    row: &Record,
    column: &str,
    wanted: &str,
    parse: impl Fn(&str) -> Option<T>,
) -> Result<Option<T>, Fault> {
    let parsed =
        |text| parse(text).ok_or_else(|| row.place.fault(format!("the {column} `{text}` is not {wanted}")));
    row.get(column).map(parsed).transpose()
}

/// Year first, since day and month could be either way round. Or seconds, from `SLURM_TIME_FORMAT=%s`.
fn moment(text: &str) -> Option<Time> {
    if text.len() >= 9 && text.bytes().all(|byte| byte.is_ascii_digit()) {
        return text.parse::<u32>().ok().map(Time::from);
    }
    let text = text.trim_end_matches('Z').replacen(' ', "T", 1).replace('/', "-");
    parse_moment(&text, 0, Looking::Back).ok().filter(|_| text.find('-') == Some(4) && text.contains('T'))
}

/// sacct shortens large counts, as in `2K` or `1.50K`.
fn count(text: &str) -> Option<u32> {
    let (number, unit) = text.strip_suffix('K').map_or((text, 1.0), |number| (number, 1024.0));
    let count = number.parse::<f64>().ok()? * unit;
    ((0.0..=f64::from(u32::MAX)).contains(&count) && (unit > 1.0 || count.fract() == 0.0))
        .then(|| count.round() as u32)
}

/// Only a spreadsheet puts quotes round a cell, and then a separator within them is part of it.
fn cells(line: &str, separator: char) -> Vec<&str> {
    let (mut cells, mut rest) = (Vec::new(), line);
    loop {
        let quoted = rest.strip_prefix('"').and_then(|inside| {
            let is_end = |&(at, _): &(usize, &str)| {
                inside[at + 1..].chars().next().is_none_or(|next| next == separator)
            };
            inside.match_indices('"').find(is_end).map(|(at, _)| (&inside[..at], &inside[at + 1..]))
        });
        let (cell, after) =
            quoted.unwrap_or_else(|| rest.split_at(rest.find(separator).unwrap_or(rest.len())));
        cells.push(cell);
        match after.strip_prefix(separator) {
            Some(after) => rest = after,
            None => return cells,
        }
    }
}
