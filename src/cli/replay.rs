//! `sandbatch replay`: a log of real jobs through the scheduler, beside what really happened.

use std::fs::{File, Metadata};
use std::io::{IsTerminal, Read, Seek, SeekFrom, stderr};
use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::{Value, json};

use super::files::read_file;
use super::{Setting, print};
use crate::input::{limits, text_of};
use crate::replay::{Figures, Outcome, Replay, Trace};
use crate::site::Site;
use crate::units::{Seconds, format_duration_words};

/// A shorter log is over before progress could be read.
const LEAST_JOBS_FOR_PROGRESS: usize = 1000;
/// Most faults of a log show within so many bytes.
const FIRST_PART: u64 = 16 << 20;

#[derive(Args)]
pub struct Arguments {
    /// An SWF file, which brings its own cluster, or the output of `sacct -P`, which runs on --site
    trace: PathBuf,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments, setting: &Setting) -> super::Outcome {
    let name = arguments.trace.display().to_string();
    if let Some(file) = large_log(&arguments.trace) {
        check_before_reading(&name, &file)?;
    }
    let trace = read(&name, read_file(&arguments.trace, limits::TRACE)?, true)?;
    let site = match &trace.site {
        Some(files) => setting.site_from(files)?,
        None => setting.site()?,
    };
    let user = setting.user(&site)?;
    let mut replay = Replay::new(trace, Site::clone(&site), user);
    run_to_end(&mut replay);
    let outcome = replay.finish();
    let Some(replayed) = &outcome.replayed else {
        let advice = "Give the log's own cluster with --site; `sandbatch import` makes one.";
        return Err(format!("no job of {name} ran on {}.\n{}{advice}", site.about.title, skipped(&outcome)));
    };
    print(&if arguments.json {
        format!("{:#}\n", in_json(&outcome))
    } else {
        in_words(&site, replayed, &outcome)
    })?;
    Ok(0)
}

fn read(name: &str, bytes: Vec<u8>, is_whole: bool) -> Result<Trace, String> {
    if bytes.starts_with(&[0x1f, 0x8b]) {
        return Err(format!("{name} is compressed; try `gunzip -c {name} | sandbatch replay -`"));
    }
    let text = text_of(bytes);
    let cut =
        text.rfind(['\n', '\r']).filter(|&end| !is_whole && text.len() - end <= limits::TRACE_LINE.most);
    Trace::read(name, &text[..cut.unwrap_or(text.len())]).map_err(|fault| fault.to_string())
}

fn large_log(path: &Path) -> Option<File> {
    let size = path.metadata().ok().filter(Metadata::is_file)?.len();
    (4 * FIRST_PART..=limits::TRACE.most as u64).contains(&size).then(|| File::open(path).ok())?
}

/// Finds what can be found without gigabytes of memory. Whatever keeps it from looking is reported later.
fn check_before_reading(name: &str, file: &File) -> Result<(), String> {
    let mut start = Vec::new();
    if file.take(FIRST_PART).read_to_end(&mut start).is_ok() {
        read(name, start, false)?;
    }
    let Some((at, length)) = first_long_line(file) else { return Ok(()) };
    limits::TRACE_LINE.check(length).map_err(|refusal| format!("{name}, after {at} bytes: {refusal}"))
}

/// Where it starts, and a length that it has at least. It leaps from one line end to the last within reach.
fn first_long_line(mut file: &File) -> Option<(u64, usize)> {
    let (mut at, mut reach) = (0, vec![0; limits::TRACE_LINE.most + 1]);
    loop {
        file.seek(SeekFrom::Start(at)).and_then(|_| file.read_exact(&mut reach)).ok()?;
        let Some(end) = reach.iter().rposition(|byte| b"\r\n".contains(byte)) else {
            return Some((at, reach.len()));
        };
        at += end as u64 + 1;
    }
}

/// Progress goes to standard error: in one line on a terminal, and otherwise a line for each tenth.
fn run_to_end(replay: &mut Replay) {
    let (is_terminal, (_, total)) = (stderr().is_terminal(), replay.progress());
    let (stride, mut shown) = (if is_terminal { 1 } else { 10 }, 0);
    while replay.step() {
        let (done, _) = replay.progress();
        let percent = 100 * done / total / stride * stride;
        if percent > shown && total >= LEAST_JOBS_FOR_PROGRESS {
            shown = percent;
            eprint!("Replayed {done} of {total} jobs ({percent}%){}", if is_terminal { '\r' } else { '\n' });
        }
    }
    if is_terminal && shown > 0 {
        eprint!("\x1b[K");
    }
}

fn in_json(outcome: &Outcome) -> Value {
    let rounded = |number: f64, scale: f64| (number * scale).round() / scale;
    let figures = |figures: &Figures| {
        json!({
            "jobs": figures.jobs,
            "mean_wait_seconds": rounded(figures.mean_wait, 1e3),
            "median_wait_seconds": figures.median_wait,
            "p95_wait_seconds": figures.high_wait,
            "max_wait_seconds": figures.longest_wait,
            "span_seconds": figures.span,
            "cpu_utilisation": rounded(figures.cpu_use, 1e4),
            "gpu_utilisation": figures.gpu_use.map(|share| rounded(share, 1e4)),
        })
    };
    let both = |replayed: Option<&Figures>, recorded: Option<&Figures>| {
        let mut json = replayed.map(figures).unwrap_or_default();
        json["recorded"] = recorded.map(figures).into();
        json
    };
    let mut json = both(outcome.replayed.as_ref(), outcome.recorded.as_ref());
    let partitions = outcome.partitions.iter();
    let partitions =
        partitions.map(|(name, replayed, recorded)| (name, both(Some(replayed), recorded.as_ref())));
    json["partitions"] = partitions.collect();
    json["backfilled"] = outcome.backfilled.into();
    json["skipped"] =
        outcome.skipped.iter().map(|(cause, jobs)| json!({ "jobs": jobs, "cause": cause })).collect();
    json
}

fn in_words(site: &Site, replayed: &Figures, outcome: &Outcome) -> String {
    let cpus: u64 = site.nodes.iter().map(|node| u64::from(node.cpus)).sum();
    let mut text = format!(
        "{} jobs on {} ({} nodes, {cpus} CPUs); backfill started {}\n\n{:<24}{:>16}{:>16}\n",
        replayed.jobs,
        site.about.title,
        site.nodes.len(),
        outcome.backfilled,
        "",
        "Replayed",
        "Recorded"
    );
    let percent = |share: f64| format!("{:.1}%", 100.0 * share);
    let mean = |figures: &Figures| format_duration_words(figures.mean_wait.round() as Seconds);
    let mut row = |name: &str, pair: (&Figures, Option<&Figures>), show: &dyn Fn(&Figures) -> String| {
        text += &format!("{name:<24}{:>16}{:>16}\n", show(pair.0), pair.1.map_or("-".into(), show));
    };
    let whole = (replayed, outcome.recorded.as_ref());
    row("Mean wait", whole, &mean);
    row("  in seconds", whole, &|figures| format!("{:.3}", figures.mean_wait));
    row("Median wait", whole, &|figures| format_duration_words(figures.median_wait));
    row("95% wait at most", whole, &|figures| format_duration_words(figures.high_wait));
    row("Longest wait", whole, &|figures| format_duration_words(figures.longest_wait));
    row("CPU utilisation", whole, &|figures| percent(figures.cpu_use));
    if replayed.gpu_use.is_some() {
        row("GPU utilisation", whole, &|figures| percent(figures.gpu_use.unwrap_or(0.0)));
    }
    row("First job to last", whole, &|figures| format_duration_words(figures.span));
    for (name, replayed, recorded) in outcome.partitions.iter().filter(|_| outcome.partitions.len() > 1) {
        row(&format!("Mean wait in {name}"), (replayed, recorded.as_ref()), &mean);
    }
    if outcome.skipped.is_empty() { text } else { format!("{text}\nLeft out\n{}", skipped(outcome)) }
}

/// The commonest causes.
fn skipped(outcome: &Outcome) -> String {
    const MOST_SHOWN: usize = 10;
    let mut causes: Vec<(&String, &usize)> = outcome.skipped.iter().collect();
    causes.sort_by_key(|&(_, jobs)| std::cmp::Reverse(jobs));
    let rest: usize = causes.iter().skip(MOST_SHOWN).map(|(_, jobs)| **jobs).sum();
    let lines = causes.iter().take(MOST_SHOWN).map(|(cause, jobs)| format!("{jobs:>8}  {cause}\n"));
    lines.chain((rest > 0).then(|| format!("{rest:>8}  for other causes, which --json lists\n"))).collect()
}
