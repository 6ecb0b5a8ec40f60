//! A modelled program from its start to its end.

use super::demand::{self, Shortage};
use super::{Language, Profile, messages, resume};
use crate::commands::programs::{ProgramEnd, ProgramRun};
use crate::commands::{Context, Lasting, Notice, Outcome};
use crate::shell::Signal;
use crate::shell::files::{FileError, path};
use crate::units::Seconds;

/// Waking costs time, so a program reports and updates its checkpoint file only so often.
const REPORTS: Seconds = 10;
const CHECKPOINT_WRITES: Seconds = 24;

/// A program has taken all the memory that it needs this long after starting.
const LOADING: Seconds = 40;

#[derive(Clone)]
pub struct Running {
    profile: Profile,
    program: ProgramRun,
    /// Its place in the job's record. `None` on a login node.
    index: Option<usize>,
    status: u8,
    /// How many files it writes in all.
    pub files: u32,
    shortage: Option<Shortage>,
    /// The work that had been done at the last report, and that the checkpoint file holds.
    reported: Seconds,
    written: Seconds,
}

/// A file that could not be written.
struct WriteFailure(String, FileError);

impl Running {
    pub fn new(context: &mut Context, profile: Profile, mut program: ProgramRun, status: u8) -> Box<Self> {
        let shortage = demand::shortage(context, &program);
        if let Some(Shortage::Memory(free)) = shortage {
            program.demand.memory = free;
        }
        let (reported, written) = (program.progress.resumed_from, program.progress.resumed_from);
        Box::new(Self { profile, program, index: None, status, files: 0, shortage, reported, written })
    }

    pub fn begin(mut self: Box<Self>, context: &mut Context) -> Outcome {
        self.say(context, &messages::greeting(&self.program));
        self.record(context);
        self.carry_on(context)
    }

    pub fn fail_for_want_of_gpu(mut self: Box<Self>, context: &mut Context, exception: &str) -> Outcome {
        self.program.demand = Default::default();
        self.program.assumed.clear();
        self.fail(context, exception, ProgramEnd::NoGpu)
    }

    /// Does all that is due, and sleeps until there is more.
    fn carry_on(mut self: Box<Self>, context: &mut Context) -> Outcome {
        let (now, progress) = (context.now(), self.program.progress);
        let done = progress.done(now);
        if let Some(shortage) = self.shortage.clone().filter(|_| done >= self.loaded_at()) {
            return self.run_out(context, &shortage);
        }
        if let Err(WriteFailure(file, error)) = self.write_files(context) {
            return self.fail(context, &format!("OSError: {error}: '{file}'"), ProgramEnd::WriteFailed);
        }
        if done >= self.next_report() && done > self.reported {
            self.say(context, &messages::progress(&self.profile, &self.program, done));
            self.reported = done;
        }
        if done == progress.total {
            if self.status != 0 {
                context.eprintln(&format!("{}: failed with status {}", self.program.name, self.status));
            }
            self.end(context, ProgramEnd::Finished(self.status));
            return Outcome::Exit(self.status);
        }
        context.wake_at(Some(now + self.next_stop(done) - done));
        Outcome::Stay(self)
    }

    /// The work that will have been done when there is next something to do.
    fn next_stop(&self, done: Seconds) -> Seconds {
        let progress = self.program.progress;
        let checkpoint = progress.checkpoint_interval.filter(|_| self.profile.checkpoint_file().is_some());
        let stride =
            checkpoint.map(|interval| interval * (progress.total / interval / CHECKPOINT_WRITES + 1));
        let checkpoint = stride.map(|stride| done - done % stride + stride);
        let shortage = self.shortage.as_ref().map(|_| self.loaded_at());
        [checkpoint, shortage].into_iter().flatten().fold(self.next_report(), Seconds::min)
    }

    fn next_report(&self) -> Seconds {
        let total = self.program.progress.total;
        let marks = (1..REPORTS).map(|report| (total * report + REPORTS - 1) / REPORTS);
        marks.filter(|&mark| mark > self.reported).min().unwrap_or(total)
    }

    fn loaded_at(&self) -> Seconds {
        let progress = self.program.progress;
        progress.resumed_from + LOADING.min((progress.total - progress.resumed_from) / 2)
    }

    fn run_out(mut self: Box<Self>, context: &mut Context, shortage: &Shortage) -> Outcome {
        let &Shortage::GpuMemory { capacity, free } = shortage else {
            self.end(context, ProgramEnd::OutOfMemory);
            context.cluster.kill_for_memory(context.pid);
            return Outcome::Die(Signal::KILL);
        };
        let wanted = std::mem::replace(&mut self.program.demand.gpu_memory, free);
        self.fail(context, &messages::out_of_gpu_memory(wanted, capacity, free), ProgramEnd::OutOfGpuMemory)
    }

    /// Brings its checkpoint and its results up to date. Of a step's tasks, the first writes for all.
    fn write_files(&mut self, context: &mut Context) -> Result<(), WriteFailure> {
        let (progress, writes) = (self.program.progress, self.program.demand.writes);
        let (saved, done) = (progress.saved(context.now()), progress.done(context.now()));
        if let Some(file) = self.profile.checkpoint_file().filter(|_| saved > self.written && self.is_first())
        {
            resume::write_checkpoint(context, &file, &self.program)
                .map_err(|error| WriteFailure(file, error))?;
            self.written = saved;
        }
        if (writes > 0 || self.files > 0) && self.is_first() {
            let stem = self.program.name.split('.').next().unwrap_or_default();
            let job = context.place().map(|(run, _)| format!("-{}", run.job)).unwrap_or_default();
            let file =
                path::join(self.profile.output_folder().unwrap_or_default(), &format!("{stem}{job}.dat"));
            let size = writes.saturating_mul(progress.percent(done) as u64) / 100;
            let count = u64::from(self.files) * progress.percent(done) as u64 / 100;
            resume::write_large_file(context, &file, "", (size, count))
                .map_err(|error| WriteFailure(file, error))?;
        }
        Ok(())
    }

    fn hear_signal(mut self: Box<Self>, context: &mut Context, signal: Signal) -> Outcome {
        let now = context.now();
        let is_warning = signal.name() == "USR1";
        if signal.is_stop() {
            self.program.pauses.extend((!self.program.progress.is_paused()).then_some(now));
            self.program.progress.pause(now);
            context.wake_at(None);
        } else if signal == Signal::CONT && self.program.progress.is_paused() {
            self.program.pauses.push(now);
            self.program.progress.proceed(now);
            self.record(context);
            return self.carry_on(context);
        } else if (is_warning || signal == Signal::TERM)
            && self.program.progress.checkpoint_interval.is_some()
        {
            self.program.progress.save(now);
            let percent = self.program.progress.percent(self.program.progress.saved(now));
            let name = &self.program.name;
            self.say(context, &format!("{name}: got SIG{}, saved a checkpoint at {percent}%", signal.name()));
            if is_warning {
                self.stop(context, ProgramEnd::SavedAndLeft);
                return Outcome::Exit(0);
            }
        } else if signal == Signal::INT && self.profile.language == Language::Python {
            context.eprint(&messages::traceback(&self.profile.name, "KeyboardInterrupt"));
        }
        if signal.is_fatal() {
            self.stop(context, ProgramEnd::Signalled(signal));
            return Outcome::Die(signal);
        }
        self.record(context);
        Outcome::Stay(self)
    }

    /// Ends before its work is done.
    fn stop(&mut self, context: &mut Context, end: ProgramEnd) {
        // If the last checkpoint cannot be written, the one before it stands.
        self.write_files(context).ok();
        self.end(context, end);
    }

    fn fail(&mut self, context: &mut Context, exception: &str, end: ProgramEnd) -> Outcome {
        context.eprint(&messages::failure(&self.profile, exception));
        self.end(context, end);
        Outcome::Exit(1)
    }

    fn end(&mut self, context: &mut Context, end: ProgramEnd) {
        self.program.progress.pause(context.now());
        self.program.end = Some((context.now(), end));
        self.record(context);
    }

    fn record(&mut self, context: &mut Context) {
        let Some(usage) = context.usage_mut() else { return };
        usage.record(*self.index.get_or_insert(usage.programs.len()), &self.program);
    }

    fn is_first(&self) -> bool {
        self.program.rank == 0
    }

    /// Only a Python program is known to print anything, so no other spoils a pipeline with made-up lines.
    fn say(&self, context: &mut Context, line: &str) {
        if self.is_first() && self.profile.language == Language::Python {
            context.println(line);
        }
    }
}

impl Lasting for Running {
    fn hear(mut self: Box<Self>, context: &mut Context, notice: Notice) -> Outcome {
        match notice {
            Notice::Woken => self.carry_on(context),
            Notice::Signal(signal) => self.hear_signal(context, signal),
            Notice::Killed => {
                self.stop(context, ProgramEnd::Signalled(Signal::KILL));
                Outcome::Die(Signal::KILL)
            }
            _ => Outcome::Stay(self),
        }
    }
}
