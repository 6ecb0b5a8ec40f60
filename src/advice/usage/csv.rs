//! Usage for a spreadsheet.

use std::collections::BTreeSet;

use super::gpu_groups;
use crate::commands::metering::{Curve, JobUsage, Portion};
use crate::site::Site;
use crate::units::{Time, format_moment};

const JOB_COLUMNS: &str = "job_id,name,user,partition,state,submitted,started,ended,runs,elapsed_seconds,cost,\
    gpu_hours,energy_kwh,co2_grams,cpu_percent,memory_percent,gpu_percent,gpu_memory_percent,source,assumed";

/// A row for each job.
pub fn jobs_in_csv(site: &Site, jobs: &[JobUsage]) -> String {
    let row = |usage: &JobUsage| {
        let (job, totals) = (&usage.job, usage.totals());
        let moment = |time: Option<Time>| time.map(format_moment).unwrap_or_default();
        let percent = |portion: Portion| portion.percent().map(|it| format!("{it:.2}")).unwrap_or_default();
        let cells = [
            quoted(&job.label()),
            text(&job.name),
            text(&site.accounts.user(job.user).name),
            text(&site.partition(job.partition()).name),
            text(job.state.name()),
            format_moment(usage.submit_time()),
            moment(usage.runs.first().map(|run| run.times.start)),
            moment(job.ended_at()),
            usage.runs.len().to_string(),
            totals.elapsed.to_string(),
            format!("{:.2}", totals.cost),
            format!("{:.4}", totals.gpu_hours()),
            format!("{:.4}", totals.kilowatt_hours()),
            format!("{:.2}", totals.grams),
            percent(totals.cpu),
            percent(totals.memory),
            percent(totals.gpu),
            percent(totals.gpu_memory),
            text("simulated"),
            text(&usage.assumed_names().join(", ")),
        ];
        cells.join(",") + "\r\n"
    };
    format!("{JOB_COLUMNS}\r\n{}", jobs.iter().map(row).collect::<String>())
}

/// The job's charts: a row for each stretch of time in which nothing changes.
pub fn timeline_in_csv(site: &Site, usage: &JobUsage) -> String {
    let mut columns = vec![
        ("busy_cpus".to_owned(), usage.curve(|run| run.on_nodes(|node| &node.busy_cpus))),
        ("memory_mb".to_owned(), usage.curve(|run| run.on_nodes(|node| &node.memory))),
        ("power_watts".to_owned(), usage.curve(|run| run.power.clone())),
        ("read_mb_per_second".to_owned(), usage.traffic(site, |node| &node.reading)),
        ("write_mb_per_second".to_owned(), usage.traffic(site, |node| &node.writing)),
    ];
    for group in gpu_groups(site, usage) {
        let curves = [("percent", group.utilisation), ("memory_mb", group.memory), ("watts", group.power)];
        columns.extend(curves.map(|(unit, curve)| (format!("{} {unit}", group.name), curve)));
    }
    let spans = columns.iter().flat_map(|(_, curve)| curve.spans());
    let edges: BTreeSet<Time> = spans.flat_map(|(times, _)| [times.start, times.end]).collect();
    let headings: Vec<String> = columns.iter().map(|(name, _)| text(name)).collect();
    let mut csv = format!("from,seconds,{},source\r\n", headings.join(","));
    for (&start, &end) in edges.iter().zip(edges.iter().skip(1)) {
        let cell =
            |(_, curve): &(String, Curve)| curve.at(start).map(|value| value.to_string()).unwrap_or_default();
        let cells: Vec<String> = columns.iter().map(cell).collect();
        if !cells[0].is_empty() {
            csv += &format!("{},{},{},simulated\r\n", format_moment(start), end - start, cells.join(","));
        }
    }
    csv
}

/// A spreadsheet takes a cell for a formula, a number, a date or a truth value, quoted or not, unless an
/// apostrophe comes first. So anything but a plain word gets one.
fn text(value: &str) -> String {
    const NOT_WORDS: &str = "true false jan feb mar apr may jun jul aug sep sept oct nov dec january february march \
        april june july august september october november december";
    let lower = value.to_lowercase();
    let letters = lower.trim_end_matches(|last: char| !last.is_alphabetic());
    let is_word = value.starts_with(char::is_alphabetic) && NOT_WORDS.split(' ').all(|word| word != letters);
    quoted(&format!("{}{value}", if is_word || value.is_empty() { "" } else { "'" }))
}

/// Some spreadsheets part cells at a semicolon or a tab.
fn quoted(value: &str) -> String {
    match value.contains([',', ';', '\t', '"', '\r', '\n']) {
        true => format!("\"{}\"", value.replace('"', "\"\"")),
        false => value.to_owned(),
    }
}
