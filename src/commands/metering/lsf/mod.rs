//! Jobs in the layout of IBM Spectrum LSF, for those who know its GPU accounting.

mod bacct;
mod bhist;

pub use bacct::bacct;
pub use bhist::bhist;

use super::{JobUsage, RunUsage};
use crate::commands::options::Stop;
use crate::commands::queue::Selector;
use crate::commands::{Context, Submitted};
use crate::sched::{Job, JobState};
use crate::site::{Site, UserId};
use crate::units::{Megabytes, Time, format_moment_as};

/// LSF breaks a line here, even inside a word, and indents what follows by the width of a time stamp.
const WIDTH: usize = 79;
const INDENT: usize = 26;
const RULE: &str = "------------------------------------------------------------------------------\n";
const ERROR_STATUS: u8 = 255;

/// The options that both commands have. LSF's have one dash however long they are.
#[derive(Default)]
struct Query {
    is_long: bool,
    shows_gpus: bool,
    /// The other flags, without their dashes.
    flags: String,
    /// `None` for everyone's.
    user: Option<UserId>,
    jobs: Vec<Selector>,
}

impl Query {
    /// `flags` are the letters of the command's own.
    fn read(context: &mut Context, help: &str, flags: &str) -> Result<Self, Stop> {
        let arguments = context.arguments.clone();
        let mut words = arguments.iter().map(String::as_str);
        let (mut query, mut user) = (Self::default(), None);
        while let Some(word) = words.next() {
            match word {
                "-h" | "--help" => return Err(Stop::Answer(help.into())),
                "-l" => query.is_long = true,
                "-gpu" => query.shows_gpus = true,
                "-w" => {}
                "-u" => match words.next().map(|name| (name, context.site().accounts.user_named(name))) {
                    Some(("all", _)) => user = Some(None),
                    Some((_, Some(known))) => user = Some(Some(known)),
                    Some((name, None)) => return Err(refuse(context, &format!("{name}: Unknown user"))),
                    None => {
                        return Err(refuse(context, &format!("-u needs a user's name\n{}", help.trim_end())));
                    }
                },
                _ => match word.strip_prefix('-') {
                    Some(flag) if flag.len() == 1 && flags.contains(flag) => query.flags += flag,
                    Some(_) => {
                        let name = context.name();
                        let complaint = format!(
                            "{name}: {word} is not supported in this playground\n{}",
                            help.trim_end()
                        );
                        return Err(refuse(context, &complaint));
                    }
                    // LSF writes a task of an array as 12[3].
                    None => match Selector::parse(&word.replace("_[", "[").replacen('[', "_[", 1)) {
                        Some(selector) => query.jobs.push(selector),
                        None => return Err(refuse(context, &format!("{word}: Illegal job ID."))),
                    },
                },
            }
        }
        query.user = user.unwrap_or(query.jobs.is_empty().then_some(context.user));
        Ok(query)
    }

    fn jobs(&self, context: &Context, is_wanted: &dyn Fn(&Job) -> bool) -> Vec<JobUsage> {
        let is_named = |job: &Job| self.jobs.is_empty() || self.jobs.iter().any(|named| named.matches(job));
        let is_theirs = |job: &Job| self.user.is_none_or(|user| user == job.user);
        let mut jobs =
            JobUsage::all(context.cluster, &|job| is_named(job) && is_theirs(job) && is_wanted(job));
        jobs.sort_by_key(|usage| (usage.job.submitted_id(), usage.job.task().unwrap_or(u32::MAX)));
        jobs
    }
}

/// One job's part of a long report.
struct Page<'a> {
    site: &'a Site,
    usage: &'a JobUsage,
    submitted: Submitted,
    text: String,
}

impl<'a> Page<'a> {
    /// `extra` goes in the first line, before the command.
    fn new(context: &'a Context, usage: &'a JobUsage, extra: &str) -> Self {
        let (site, job) = (&**context.controller().site(), &usage.job);
        let submitted =
            context.cluster.jobs.submitted(job).map(|it| Submitted::clone(it)).unwrap_or_default();
        let heading = format!(
            "Job <{}>, Job Name <{}>, User <{}>, Project <{}>, {extra}Command <{}>",
            id(job),
            job.name,
            site.accounts.user(job.user).name,
            site.accounts.association(job.association).account,
            submitted.command.as_ref().unwrap_or(&submitted.submit_line),
        );
        Self { site, usage, submitted, text: format!("\n{}", wrapped(&heading)) }
    }

    fn event(&mut self, time: Time, text: &str) {
        self.text += &wrapped(&format!("{}: {text}", stamp(time)));
    }

    fn submission(&mut self) {
        let (site, job) = (self.site, &self.usage.job);
        let partition = site.partition(job.partition());
        let gpus = match job.shape.requested(site, partition).gpus {
            0 => String::new(),
            count => format!(", Requested GPU <num={count}:j_exclusive=yes>"),
        };
        let (submit_host, work_dir) = (&self.submitted.submit_host, self.submitted.work_dir(job));
        let text = format!(
            "Submitted from host <{submit_host}>, to Queue <{}>, CWD <{work_dir}>{gpus};",
            partition.name
        );
        self.event(self.usage.submit_time(), &text);
    }

    fn dispatch(&mut self, run: &RunUsage) {
        let hosts = |count: &dyn Fn(&crate::sched::Share) -> u32| {
            let host = |share| match (count(share), &self.site.node(share.node).name) {
                (1, name) => format!("<{name}>"),
                (count, name) => format!("<{count}*{name}>"),
            };
            let shares = &run.allocation.shares;
            (shares.iter().map(count).sum::<u32>(), shares.iter().map(host).collect::<Vec<_>>().join(" "))
        };
        let ((tasks, task_hosts), (slots, slot_hosts)) =
            (hosts(&|share| share.tasks.max(1)), hosts(&|share| share.cpus));
        let text = format!(
            "Dispatched {tasks} Task(s) on Host(s) {task_hosts}, Allocated {slots} Slot(s) on Host(s) {slot_hosts};"
        );
        self.event(run.times.start, &text);
    }

    /// DCGM's figures for each card, and the sum of their energy. Nothing for a run without GPUs.
    fn gpu_accounts(&mut self, run: &RunUsage) {
        let mut joules = 0;
        for node in run.nodes.iter().filter(|node| node.share.gpus != 0) {
            let (name, cpu_time) = (&self.site.node(node.share.node).name, node.busy_cpus.integral());
            self.text += &format!("{:INDENT$}HOST: {name}; CPU_TIME: {cpu_time:.0} seconds\n", "");
            for gpu in run.gpus.iter().filter(|gpu| gpu.node == node.share.node) {
                let figures = gpu.figures();
                let spread = |[mean, most, least]: [u64; 3]| format!("Avg {mean}, Max {most}, Min {least}");
                let lines = [
                    format!("Total Execution Time: {} seconds", figures.seconds),
                    format!("Energy Consumed: {} Joules", figures.joules),
                    format!("SM Utilization (%): {}", spread(figures.sm)),
                    format!("Memory Utilization (%): {}", spread(figures.memory_activity)),
                    format!("Max GPU Memory Used: {} bytes", figures.peak_memory.saturating_mul(1 << 20)),
                ];
                self.text += &format!("{:INDENT$}    GPU ID: {}\n", "", gpu.index);
                self.text.extend(lines.map(|line| format!("{:INDENT$}        {line}\n", "")));
                self.text.push('\n');
                joules += figures.joules;
            }
        }
        if !run.gpus.is_empty() {
            self.text += &format!("GPU Energy Consumed: {joules}.000000 Joules\n\n");
        }
    }
}

fn refuse(context: &mut Context, complaint: &str) -> Stop {
    context.eprintln(complaint);
    Stop::Status(ERROR_STATUS)
}

fn id(job: &Job) -> String {
    match (&job.array, job.task()) {
        (Some(array), Some(task)) => format!("{}[{task}]", array.id),
        (Some(array), None) => format!("{}[{}]", array.id, array.task_list()),
        (None, _) => job.id.to_string(),
    }
}

/// LSF's name for why it ended a job.
fn termination(job: &Job) -> &'static str {
    match job.state {
        JobState::Timeout | JobState::Deadline => {
            "; TERM_RUNLIMIT: job killed after reaching LSF run time limit"
        }
        JobState::OutOfMemory => "; TERM_MEMLIMIT: job killed after reaching LSF memory usage limit",
        JobState::Preempted => "; TERM_PREEMPT: job killed after preemption",
        JobState::Cancelled if job.cancelled_by.is_some_and(|user| user != job.user) => {
            "; TERM_ADMIN: job killed by root or an administrator"
        }
        JobState::Cancelled => "; TERM_OWNER: job killed by owner",
        _ => "",
    }
}

/// The most that the job held at once, over all its nodes.
fn peak_memory(usage: &JobUsage) -> Megabytes {
    usage.curve(|run| run.on_nodes(|node| &node.memory)).peak() as Megabytes
}

fn stamp(time: Time) -> String {
    format_moment_as(time, "%a %b %e %H:%M:%S %Y")
}

fn wrapped(line: &str) -> String {
    let letters: Vec<char> = line.replace('\n', ";").chars().collect();
    let (first, rest) = letters.split_at(WIDTH.min(letters.len()));
    let continued =
        rest.chunks(WIDTH - INDENT).map(|part| format!("{:INDENT$}{}\n", "", String::from_iter(part)));
    String::from_iter(first) + "\n" + &continued.collect::<String>()
}
