//! What `seff` prints, for one job or several.

use super::{array_id, count, length, set_cpu_time, size};
use crate::advice::sizing::{Ending, Measured};
use crate::commands::metering::ASSUMED_HEADING;
use crate::commands::programs::Figure;
use crate::request::Memory;
use crate::sched::Resources;

/// The lines about one job: each one's number, name and value.
struct Report<'a>(Vec<(usize, &'a str, &'a str)>);

pub fn is_its_own(line: &str) -> bool {
    ["Job ID", "CPU Efficiency", "Job Wall-clock time"].contains(&split(line).0)
}

pub fn read(text: &str) -> Result<Vec<Measured>, String> {
    let mut reports = vec![Report(Vec::new())];
    for (number, line) in (1..).zip(text.lines()) {
        let (name, value) = split(line);
        if name == "Job ID" {
            reports.push(Report(Vec::new()));
        }
        reports.last_mut().into_iter().for_each(|report| report.0.push((number, name, value)));
    }
    let has_run = |report: &&Report| {
        ["Job ID", "CPU Efficiency", "Job Wall-clock time"].iter().any(|name| report.text(name).is_some())
            && report.text("State") != Some("PENDING")
    };
    reports.iter().filter(has_run).map(Report::measure).collect()
}

/// People keep the report as a comment in their script, or quote it in a mail.
fn split(line: &str) -> (&str, &str) {
    let line = line.trim_start_matches(['#', '>', ' ', '\t']);
    line.split_once(':').map_or((line, ""), |(name, value)| (name.trim(), value.trim()))
}

impl Report<'_> {
    fn measure(&self) -> Result<Measured, String> {
        let missing = |name: &str| format!("The line “{name}:” is missing. Paste all that seff printed.");
        let nodes = self.read("Nodes", count)?.unwrap_or(1).max(1);
        let cores = self.read("Cores per node", count)?.map(|each| each.saturating_mul(nodes));
        let cpus = cores.or(self.read("Cores", count)?).ok_or_else(|| missing("Cores per node"))?.max(1);
        let elapsed =
            self.read("Job Wall-clock time", length)?.ok_or_else(|| missing("Job Wall-clock time"))?;
        let ending = Ending::of(self.text("State").ok_or_else(|| missing("State"))?);
        let before_bracket = |text: &str| size(text.split('(').next()?);
        let memory = self.read("Memory Efficiency", |text| before_bracket(text.split_once(" of ")?.1))?;

        let held = Resources { cpus, nodes, memory: memory.unwrap_or(0), ..Resources::default() };
        let id = array_id(self.text("Array Job ID").or(self.text("Job ID")).unwrap_or_default());
        let mut job = Measured::unknown(id, ending, held, "seff did not report it.");
        (job.elapsed, job.run_time) = (elapsed, Ok(elapsed));
        if let Some(used) = self.read("CPU Utilized", length)? {
            set_cpu_time(&mut job, used);
        }
        if let Some(used) = self.read("Memory Utilized", before_bracket)?.filter(|&used| used > 0) {
            // It is a sum over nodes, and they may not have shared it evenly.
            job.peak_memory = match nodes {
                1 => Ok(used),
                _ => Err("seff adds up all the nodes. `sacct -P` has the fullest.".into()),
            };
        }
        let is_per_core = self.text("Memory Efficiency").is_some_and(|text| text.ends_with("/core)"));
        job.request.memory = is_per_core.then(|| Memory::PerCpu(job.held.memory / u64::from(cpus)));
        job.notes.push("seff says nothing of GPUs, so the costs leave them out.".into());
        self.forget_assumed(&mut job);
        Ok(job)
    }

    /// The playground's own `seff` says which of its figures nobody stated.
    fn forget_assumed(&self, job: &mut Measured) {
        let heading = ASSUMED_HEADING.trim_end_matches(':');
        let Some((_, _, list)) = self.0.iter().find(|(_, name, _)| name.ends_with(heading)) else { return };
        let is_assumed =
            |figure: Figure| list.split(',').any(|name| name.trim_matches([' ', '.', ')']) == figure.name());
        let why = || "The playground assumed it.".to_owned();
        if is_assumed(Figure::RunTime) {
            job.run_time = Err(why());
        }
        if is_assumed(Figure::CpuUtilisation) {
            (job.cpu_share, job.peak_cpu_share) = (Err(why()), Err(why()));
        }
        if is_assumed(Figure::Memory) {
            job.peak_memory = Err(why());
        }
    }

    fn text(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(_, known, _)| *known == name).map(|&(_, _, value)| value)
    }

    fn read<T>(&self, name: &str, parse: impl Fn(&str) -> Option<T>) -> Result<Option<T>, String> {
        let Some((number, _, value)) = self.0.iter().find(|(_, known, _)| *known == name) else {
            return Ok(None);
        };
        parse(value)
            .map(Some)
            .ok_or_else(|| format!("Line {number}: “{value}” is not what seff gives for {name}."))
    }
}
