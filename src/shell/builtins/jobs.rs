//! `wait`, `jobs`, `fg` and `disown`.

use std::rc::Rc;

use super::SUCCESS;
use super::options::for_each;
use crate::shell::kernel::{Ending, Job, Pid, Signal};
use crate::shell::run::{Invocation, Next, Result, Runner, Stop};
use crate::shell::settings::Setting;

pub fn wait(runner: &mut Runner, call: &Invocation) -> Result<Next> {
    let options = runner.options(call, "nfp:")?;
    // Unlike a foreground command, `wait` gives way to a trapped signal.
    if let Some(&signal) = runner.process.pending_signals.first() {
        return Ok(Next::Status(Ending::Killed(signal).status()));
    }
    let jobs = runner.process.jobs.clone();
    runner.spend((jobs.len() as u32 / 32).saturating_mul(options.operands.len().max(1) as u32))?;
    let is_own = |job: &&Job| job.owner == runner.process.pid;
    let named: Vec<Option<&Job>> =
        options.operands.iter().map(|operand| job_named(&jobs, operand).filter(is_own)).collect();
    let listed = jobs.iter().filter(is_own).filter(|job| job.number.is_some());
    let awaited: Vec<&Job> =
        if named.is_empty() { listed.collect() } else { named.iter().flatten().copied().collect() };
    if options.has('n') {
        let Some(job) = awaited.iter().find(|job| job.ending().is_some()) else {
            return if awaited.is_empty() { Ok(Next::Status(127)) } else { Err(Stop::Blocked) };
        };
        options.value('p').map_or(Ok(()), |name| runner.assign(name, &job.pid().0.to_string()))?;
        return Ok(Next::Status(runner.reap(job)));
    }
    if awaited.iter().any(|job| job.ending().is_none()) {
        return Err(Stop::Blocked);
    }
    if named.is_empty() {
        for job in awaited {
            runner.reap(job);
        }
    }
    let statuses = options.operands.iter().zip(named).map(|(operand, job)| match job {
        Some(job) => runner.reap(job),
        None => no_such_child(runner, call, operand),
    });
    Ok(Next::Status(statuses.fold(0, |_, status| status)))
}

fn no_such_child(runner: &mut Runner, call: &Invocation, operand: &str) -> u8 {
    let (status, problem) = match operand.parse::<u32>() {
        Ok(pid) => (127, format!("pid {pid} is not a child of this shell")),
        Err(_) if operand.starts_with('%') => (127, format!("{operand}: no such job")),
        Err(_) => (1, format!("`{operand}': not a pid or valid job spec")),
    };
    runner.refuse(call, status, &problem);
    status
}

/// Waits for a job as if it were in the foreground, where Ctrl-C reaches it.
pub fn fg(runner: &mut Runner, call: &Invocation) -> Result<Next> {
    if !runner.shell.is_interactive() {
        return Err(runner.refuse(call, 1, "no job control"));
    }
    let name =
        call.operands().first().map_or("%+".to_owned(), |name| format!("%{}", name.trim_start_matches('%')));
    let job = job_named(&runner.process.jobs, &name)
        .cloned()
        .ok_or_else(|| runner.refuse(call, 1, &format!("{name}: no such job")))?;
    runner.print(&format!("{}\n", job.text))?;
    runner.signal_job(&job, Signal::CONT);
    runner.system.join_group(job.stages[0].0, runner.process.inherited.group);
    runner.builtin_or_program(&Invocation::new(&["wait".to_owned(), name])).map(Next::Become)
}

pub fn jobs(runner: &mut Runner, call: &Invocation) -> Result<Next> {
    let options = runner.options(call, "lpr")?;
    let all = runner.process.jobs.clone();
    let named: Vec<Pid> =
        options.operands.iter().filter_map(|name| job_named(&all, name)).map(Job::pid).collect();
    if named.len() < options.operands.len() {
        return Err(runner.refuse(call, 1, &format!("{}: no such job", options.operands.join(" "))));
    }
    runner.spend(all.len() as u32 / 16)?;
    let mut lines = String::new();
    for job in
        all.iter().filter(|job| job.number.is_some() && (named.is_empty() || named.contains(&job.pid())))
    {
        // A subshell sees only the jobs that are still running.
        match job.ending() {
            Some(_) if options.has('r') || job.owner != runner.process.pid => continue,
            Some(_) if !options.has('p') => runner.unlist(job.pid()),
            _ => {}
        }
        lines += &if options.has('p') {
            format!("{}\n", job.stages[0].0.0)
        } else {
            job_line(&all, job, options.has('l'))
        };
    }
    runner.print(&lines).and(SUCCESS)
}

pub fn disown(runner: &mut Runner, call: &Invocation) -> Result<Next> {
    let options = runner.options(call, "ah")?;
    let current = ["%+".to_owned()];
    if options.has('a') {
        runner.process.jobs = Rc::default();
        return SUCCESS;
    }
    for_each(if options.operands.is_empty() { &current } else { options.operands }, &mut |_, name| {
        let pid = job_named(&runner.process.jobs, name)
            .map(Job::pid)
            .ok_or_else(|| runner.refuse(call, 1, &format!("{name}: no such job")))?;
        // No hang-up is ever sent to a job, so `-h` has nothing to change.
        if !options.has('h') {
            runner.unlist(pid);
        }
        Ok(())
    })
}

/// A job by process id, or as `%1`, `%+`, `%-` or `%name`.
pub fn job_named<'a>(jobs: &'a [Job], name: &str) -> Option<&'a Job> {
    let Some(name) = name.strip_prefix('%') else {
        let pid = Pid(name.parse().ok()?);
        return jobs.iter().rfind(|job| job.stages.iter().any(|(stage, _)| *stage == pid));
    };
    let mut listed = jobs.iter().rev().filter(|job| job.number.is_some());
    match name {
        "" | "%" | "+" => listed.next(),
        "-" => listed.nth(1),
        _ => listed.find(|job| job.number == name.parse().ok() || job.text.starts_with(name)),
    }
}

fn job_line(jobs: &[Job], job: &Job, shows_pid: bool) -> String {
    let is = |name| job_named(jobs, name).is_some_and(|named| named.pid() == job.pid());
    let mark =
        [("%+", '+'), ("%-", '-')].into_iter().find(|(name, _)| is(name)).map_or(' ', |(_, mark)| mark);
    let (state, suffix) = match job.ending() {
        None => ("Running".to_owned(), " &"),
        Some(Ending::Exited(0)) => ("Done".to_owned(), ""),
        Some(Ending::Exited(status)) => (format!("Exit {status}"), ""),
        Some(Ending::Killed(signal)) => (signal.description(), ""),
    };
    let pid = if shows_pid { format!("{:5}", job.stages[0].0.0) } else { String::new() };
    format!("[{}]{mark} {pid} {state:<23} {}{suffix}\n", job.number.unwrap_or_default(), job.text)
}

impl Runner<'_> {
    /// Tells of the jobs that have ended, as an interactive shell does before its prompt.
    pub fn report_finished_jobs(&mut self) {
        let all = self.process.jobs.clone();
        for job in all.iter().filter(|job| job.number.is_some() && job.ending().is_some()) {
            self.write_error(&job_line(&all, job, false));
            self.unlist(job.pid());
        }
    }

    pub(super) fn signal_job(&mut self, job: &Job, signal: Signal) {
        let group = self.system.group(job.stages[0].0);
        let targets = if group.is_empty() { job.stages.iter().map(|(pid, _)| *pid).collect() } else { group };
        self.system.signals_sent.extend(targets.into_iter().map(|pid| (pid, signal)));
    }

    /// The status of a finished job, which is then no longer listed.
    fn reap(&mut self, job: &Job) -> u8 {
        if let (Some(Ending::Killed(signal)), Some(_)) = (job.ending(), job.number)
            && signal != Signal::TERM
        {
            self.report_killed(job.pid(), signal, &job.text);
        }
        self.unlist(job.pid());
        let mut statuses = job.stages.iter().rev().filter_map(|(_, ending)| ending.map(Ending::status));
        if self.is_on(Setting::PipeFail) { statuses.find(|&status| status != 0) } else { statuses.next() }
            .unwrap_or(0)
    }

    fn unlist(&mut self, pid: Pid) {
        if let Some(job) = Rc::make_mut(&mut self.process.jobs).iter_mut().rfind(|job| job.pid() == pid) {
            job.number = None;
        }
    }
}
