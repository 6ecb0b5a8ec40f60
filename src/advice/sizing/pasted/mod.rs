//! Jobs of a real cluster, from what its `seff` or `sacct -P` printed.

mod sacct;
mod seff;

use super::Measured;
use crate::input::{limits, plain_text};
use crate::units::{DAY, HOUR, MINUTE, Megabytes, Seconds, parse_plain_memory};

/// It prints all that the advice can use.
pub const SACCT_COMMAND: &str = "sacct -P -j JOBID -o JobID,JobName,Partition,State,Elapsed,Timelimit,NNodes,NTasks,AllocTRES,TotalCPU,MaxRSS";

/// More than any job has, and small enough to multiply.
const MOST_COUNT: u32 = 10_000_000;
const MOST_MEMORY: Megabytes = 1 << 36;

/// One for each job, and one for all the tasks of an array. `Err` says what is wrong with the text.
pub fn read_pasted(text: &str) -> Result<Vec<Measured>, String> {
    limits::PASTED.check(text.len()).map_err(|refusal| format!("It is too long: {refusal}."))?;
    let text = &*plain_text(text);
    let jobs = match () {
        _ if text.lines().any(sacct::is_heading) => sacct::read(text)?,
        _ if text.lines().any(seff::is_its_own) => seff::read(text)?,
        _ if text.contains('|') || text.contains("JobID") => {
            return Err(format!(
                "sacct's output needs its heading, a JobID column and bars. Use `{SACCT_COMMAND}`."
            ));
        }
        _ => return Err("This is neither what `seff JOBID` prints nor what `sacct -P` does.".into()),
    };
    let mut arrays: Vec<Vec<Measured>> = Vec::new();
    let mut places = std::collections::BTreeMap::new();
    for (index, job) in jobs.into_iter().enumerate() {
        let place =
            *places.entry((job.id.clone(), job.id.is_empty().then_some(index))).or_insert(arrays.len());
        arrays.resize_with(arrays.len().max(place + 1), Vec::new);
        arrays[place].push(job);
    }
    let jobs: Vec<Measured> = arrays.into_iter().filter_map(Measured::of_array).collect();
    if jobs.is_empty() { Err("It has no job that has run.".into()) } else { Ok(jobs) }
}

/// `12` for `12_3`.
fn array_id(id: &str) -> &str {
    id.split('_').next().unwrap_or(id)
}

/// `D-HH:MM:SS`, `HH:MM:SS` or `MM:SS.mmm`. CPU time may pass the 68 years at which a time limit wraps.
fn length(text: &str) -> Option<Seconds> {
    let (days, clock) = text.split_once('-').unwrap_or(("0", text));
    let parts: Vec<&str> = clock.split('.').next()?.rsplit(':').collect();
    let parts =
        parts.iter().zip([1, MINUTE, HOUR]).chain([(&days, DAY)]).filter(|_| matches!(parts.len(), 2 | 3));
    let seconds = parts.map(|(part, unit)| Some(Seconds::from(count(part)?) * unit));
    seconds.reduce(|sum, part| Some(sum? + part?))?
}

fn count(text: &str) -> Option<u32> {
    text.parse().ok().filter(|&count| count <= MOST_COUNT)
}

fn size(text: &str) -> Option<Megabytes> {
    parse_plain_memory(text).filter(|&size| size <= MOST_MEMORY)
}

/// What a mean can say of the CPUs.
fn set_cpu_time(job: &mut Measured, used: Seconds) {
    let held = f64::from(job.held.cpus) * job.elapsed as f64;
    job.cpu_share = match used {
        // A step that was killed, or that has not ended, reports none.
        _ if used == 0 || held == 0.0 => Err("Slurm recorded no CPU time.".into()),
        _ => Ok(used as f64 / held),
    };
    job.peak_cpu_share = job.cpu_share.clone();
    job.notes.push(
        "Slurm knows only the mean use of CPUs, and samples memory. A job with short bursts may need more."
            .into(),
    );
}
