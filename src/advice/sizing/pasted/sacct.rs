//! What `sacct -P` or `sacct -p` prints, with any columns in any order.

use std::collections::BTreeSet;

use super::{SACCT_COMMAND, array_id, count, length, set_cpu_time, size};
use crate::advice::sizing::measured::Known;
use crate::advice::sizing::{Ending, Measured};
use crate::request::Memory;
use crate::sched::Resources;
use crate::units::{MINUTE, Megabytes, Seconds, UNLIMITED, parse_requested_memory};

const ID: &[&str] = &["JobID", "JobIDRaw"];
const TRES: &[&str] = &["AllocTRES", "ReqTRES"];

/// A job's line or a step's.
struct Row<'a> {
    number: usize,
    headings: &'a [&'a str],
    cells: Vec<&'a str>,
}

pub fn is_heading(line: &str) -> bool {
    line.contains('|') && cells(line).iter().any(|cell| ID.iter().any(|id| id.eq_ignore_ascii_case(cell)))
}

pub fn read(text: &str) -> Result<Vec<Measured>, String> {
    let mut lines = (1..).zip(text.lines()).skip_while(|(_, line)| !is_heading(line));
    let headings = lines.next().map(|(_, line)| cells(line)).unwrap_or_default();
    // Each job's line, with those of its steps.
    let mut records: Vec<(Row, Vec<Row>)> = Vec::new();
    let mut restarted = BTreeSet::new();
    for (number, line) in lines.filter(|(_, line)| line.contains('|') && !is_heading(line)) {
        let row = Row { number, headings: &headings, cells: cells(line) };
        if row.cells.len() != headings.len() {
            let (found, wanted) = (row.cells.len(), headings.len());
            return Err(format!("Line {number} has {found} values, and the heading has {wanted}."));
        }
        match (row.id().split_once('.'), records.last_mut()) {
            (Some((job, _)), Some((last, steps))) if last.id() == job => steps.push(row),
            (Some(_), _) => {
                return Err(format!("Line {number} is a step's, and its job's line is not above it."));
            }
            // With --duplicates, each run of a requeued job has a line.
            (None, Some(last)) if last.0.id() == row.id() => {
                restarted.insert(row.id());
                *last = (row, Vec::new());
            }
            (None, _) => records.push((row, Vec::new())),
        }
    }
    let has_run = |(row, steps): &&(Row, Vec<Row>)| {
        // A job that was cancelled while it waited has an empty AllocTRES.
        let held_nothing = steps.is_empty() && row.text(TRES).is_none() && row.elapsed() == Ok(Some(0));
        row.text(&["State"]) != Some("PENDING") && !held_nothing
    };
    records
        .iter()
        .filter(has_run)
        .map(|(row, steps)| measure(row, steps, restarted.contains(row.id())))
        .collect()
}

fn cells(line: &str) -> Vec<&str> {
    line.split('|').map(str::trim).collect()
}

fn measure(row: &Row, steps: &[Row], is_restarted: bool) -> Result<Measured, String> {
    let missing = |name: &str| format!("Job {} has no {name}. Use `{SACCT_COMMAND}`.", row.id());
    let ending = Ending::of(row.text(&["State"]).ok_or_else(|| missing("State"))?);
    let elapsed = row.elapsed()?.ok_or_else(|| missing("Elapsed"))?;
    let cpus = row.read(&["AllocCPUS", "NCPUS", "ReqCPUS"], count)?.or(row.tres(TRES, "cpu").and_then(count));
    let (cpus, nodes) =
        (cpus.ok_or_else(|| missing("AllocTRES or AllocCPUS"))?.max(1), row.nodes()?.unwrap_or(1));
    let gpus = row.tres(TRES, "gres/gpu").and_then(count).unwrap_or(0);

    let written = row.text(&["ReqMem"]).unwrap_or_default();
    let per_cpu = written.strip_suffix('c').and_then(size);
    let asked = parse_requested_memory(written, nodes, cpus).filter(|&total| total <= super::MOST_MEMORY);
    let memory = row.tres(TRES, "mem").and_then(size).or(asked).unwrap_or(0);

    let held = Resources { cpus, nodes, gpus, memory, ..Resources::default() };
    let mut job = Measured::unknown(array_id(row.id()), ending, held, "Add TotalCPU to sacct's columns.");
    job.name = row.text(&["JobName"]).unwrap_or_default().to_owned();
    job.partition = row.text(&["Partition"]).map(String::from);
    job.request.memory = per_cpu.map(Memory::PerCpu);
    job.time_limit = match row.text(&["Timelimit"]) {
        Some("UNLIMITED") => Some(UNLIMITED),
        Some(limit) => length(limit),
        None => row.text(&["TimelimitRaw"]).and_then(count).map(|minutes| Seconds::from(minutes) * MINUTE),
    };
    job.elapsed = elapsed;
    job.run_time = match is_restarted || row.read(&["Restarts"], count)? > Some(0) {
        true => Err("It was requeued, so its last run may be only part of its work.".into()),
        false => Ok(elapsed),
    };
    if let Some(used) = row.read(&["TotalCPU"], length)? {
        set_cpu_time(&mut job, used);
    }
    let tasks: Vec<Option<u32>> =
        steps.iter().map(|step| step.read(&["NTasks"], count)).collect::<Result<_, _>>()?;
    job.tasks = tasks.into_iter().flatten().max().filter(|&tasks| tasks > 1 && tasks >= nodes);
    job.peak_memory = peak_memory(steps, &job)?;
    job.gpu_share = Err("Slurm's accounts do not say. Watch `nvidia-smi` in the job.".into());
    Ok(job)
}

/// On the fullest node. `MaxRSS` is one task's peak, so it is counted for each task that a node has.
fn peak_memory(steps: &[Row], job: &Measured) -> Result<Known<Megabytes>, String> {
    let (mut of_script, mut of_steps, mut step_time) = (0, Vec::new(), 0);
    for step in steps {
        // A size without a unit is in bytes.
        let rss = |text: &str| {
            text.parse().map_or_else(|_| size(text), |bytes: u64| size(&bytes.div_ceil(1 << 20).to_string()))
        };
        let Some(peak) = step.read(&["MaxRSS"], rss)? else { continue };
        if !step.id().ends_with(|last: char| last.is_ascii_digit()) {
            of_script = peak.max(of_script);
            continue;
        }
        let Some(tasks) = step.read(&["NTasks"], count)?.or((job.held.cpus == 1).then_some(1)) else {
            return Ok(Err("MaxRSS is one task's. Add NTasks to sacct's columns.".into()));
        };
        of_steps.push(peak * u64::from(tasks.div_ceil(step.nodes()?.unwrap_or(1))));
        step_time += step.elapsed()?.unwrap_or(0);
    }
    // Steps that took longer than their job ran side by side.
    let together = if step_time > job.elapsed + MINUTE { Megabytes::saturating_add } else { Megabytes::max };
    Ok(match of_steps.into_iter().fold(0, together).saturating_add(of_script) {
        0 => Err("MaxRSS is on the lines of steps. Add it to sacct's columns, and leave out -X.".into()),
        peak => Ok(peak.min(super::MOST_MEMORY)),
    })
}

impl<'a> Row<'a> {
    fn id(&self) -> &'a str {
        self.text(ID).unwrap_or_default()
    }

    fn elapsed(&self) -> Result<Option<Seconds>, String> {
        Ok(self.read(&["Elapsed"], length)?.or(self.read(&["ElapsedRaw"], count)?.map(Seconds::from)))
    }

    fn nodes(&self) -> Result<Option<u32>, String> {
        let nodes = self.read(&["NNodes", "AllocNodes"], count)?.or(self.tres(TRES, "node").and_then(count));
        Ok(nodes.map(|nodes| nodes.max(1)))
    }

    /// The first of these columns that has a value.
    fn text(&self, names: &[&str]) -> Option<&'a str> {
        let cell = |name: &&str| {
            let place = self.headings.iter().position(|heading| heading.eq_ignore_ascii_case(name))?;
            Some(self.cells[place]).filter(|cell| !cell.is_empty())
        };
        names.iter().find_map(cell)
    }

    fn tres(&self, names: &[&str], resource: &str) -> Option<&'a str> {
        self.text(names)?.split(',').find_map(|item| item.strip_prefix(resource)?.strip_prefix('='))
    }

    fn read<T>(&self, names: &[&str], parse: impl Fn(&str) -> Option<T>) -> Result<Option<T>, String> {
        let Some(text) = self.text(names) else { return Ok(None) };
        parse(text).map(Some).ok_or_else(|| {
            format!("Line {}: “{text}” is not what sacct gives for {}.", self.number, names[0])
        })
    }
}
