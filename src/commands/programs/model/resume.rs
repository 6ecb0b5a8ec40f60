//! Checkpoint files, and picking up where an earlier run left off.

use std::rc::Rc;

use super::Profile;
use crate::commands::programs::{Figure, ProgramRun, Progress, container};
use crate::commands::{Context, RunId};
use crate::shell::files::{FileError, path};
use crate::units::{Megabytes, Seconds};

const HEADING: &str = "Simulated checkpoint. Seconds of work done:";

/// A checkpoint holds weights and optimiser state, which are only part of what a program has in memory.
const MEMORY_PER_CHECKPOINT_SIZE: Megabytes = 8;

/// The program's progress once it has looked for a checkpoint.
pub fn progress(context: &mut Context, profile: &Profile, program: &ProgramRun) -> Progress {
    let (fresh, earlier) = (program.progress, earlier_attempt(context, program));
    // It is the same work again, however much of the job's time is now left.
    let total = earlier.filter(|_| program.assumed.contains(&Figure::RunTime)).unwrap_or(fresh).total;
    let saved = match (profile.checkpoint_file(), earlier) {
        _ if fresh.checkpoint_interval.is_none() => None,
        (Some(file), Some(_)) => read(context, &file),
        (Some(file), None) if profile.resumes() => read(context, &file).filter(|&saved| saved < total),
        (_, earlier) => earlier.map(|progress| progress.saved(program.start)),
    };
    Progress::start(total, saved.unwrap_or(0), fresh.checkpoint_interval, program.start)
}

/// The arguments that say what the work is, without those that differ when it is resumed.
pub fn lasting_arguments(profile: &Profile) -> Rc<[String]> {
    let is_resume = |word: &String| word.starts_with('-') && word.contains("resume");
    let words = &profile.arguments;
    let is_its_value = |at: usize| at > 0 && is_resume(&words[at - 1]) && !words[at].starts_with('-');
    (0..words.len())
        .filter(|&at| !is_resume(&words[at]) && !is_its_value(at))
        .map(|at| words[at].clone())
        .collect()
}

pub fn write_checkpoint(context: &mut Context, file: &str, program: &ProgramRun) -> Result<(), FileError> {
    let size = program.demand.gpu_memory.max(program.demand.memory) / MEMORY_PER_CHECKPOINT_SIZE;
    let text = format!("{HEADING} {}\n", program.progress.saved(context.now()));
    write_large_file(context, file, &text, (size.max(1), 1))
}

/// Writes a file that seems to be `count` files of `size` together, and makes its folder.
pub fn write_large_file(
    context: &mut Context,
    file: &str,
    text: &str,
    (size, count): (Megabytes, u64),
) -> Result<(), FileError> {
    let (file, is_forgiving) = (container::outside(context, file), context.process.lenient);
    context.with_files(|files, caller| {
        let folder = path::folder_name(&file);
        if is_forgiving {
            files.assume_folder(caller, folder)
        } else {
            files.create_folders(caller, folder)
        }?;
        files.write_sized(caller, &file, text.as_bytes(), size.saturating_mul(1 << 20))?;
        files.set_count(caller, &file, count)
    })
}

fn read(context: &mut Context, file: &str) -> Option<Seconds> {
    context.read_file(&container::outside(context, file)).ok()?.strip_prefix(HEADING)?.trim().parse().ok()
}

/// How far the same program came the last time that the job ran it.
fn earlier_attempt(context: &Context, program: &ProgramRun) -> Option<Progress> {
    let (run, _) = context.place()?;
    let is_alike = |other: &&ProgramRun| other.is_like(program);
    let is_same = |other: &&ProgramRun| other.arguments == program.arguments;
    if run.restarts == 0 || context.usage()?.programs.iter().filter(is_alike).any(|other| is_same(&other)) {
        return None;
    }
    let runs =
        (0..run.restarts).rev().filter_map(|restarts| context.cluster.jobs.run(RunId { restarts, ..run }));
    let mut attempts = runs.flat_map(|run| run.usage.programs.iter().rev()).filter(is_alike).peekable();
    // Arguments may hold the time or the attempt's number, so the first start of a line may differ in them.
    let is_first = !context.usage()?.programs.iter().any(|other| is_alike(&other));
    let interrupted = attempts.peek().copied().filter(|other| is_first && !other.is_finished());
    attempts.find(is_same).or(interrupted).map(|attempt| attempt.progress)
}
