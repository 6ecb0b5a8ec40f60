//! What each task of an array is given, and where it writes.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::Working;
use super::needs::{TURN, run_alone};
use crate::advice::{DryRun, Question};
use crate::commands::RunId;
use crate::sched::{Job, JobId};
use crate::shell::{TraceEntry, TraceEvent};
use crate::site::Site;

/// Enough for a thousand tasks of an ordinary script.
const MAX_EFFORT: u64 = 3_000_000;
const MAX_COMMANDS_PER_TASK: usize = 200;

/// Commands that show a task's values, and do not use them.
const BYSTANDERS: [&str; 14] =
    ["[", "cat", "cd", "cp", "date", "echo", "export", "mkdir", "mv", "printf", "rm", "sed", "test", "touch"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sweep {
    /// In order. A script that is slow to run may not get through them all.
    pub tasks: Vec<SweepTask>,
    pub task_count: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SweepTask {
    pub index: u32,
    /// The words that differ between tasks, each with its option, as in `--lr 0.1`.
    pub values: Vec<String>,
    /// From the folder where it was submitted.
    pub log: String,
}

impl Sweep {
    pub fn shortfall_in_words(&self) -> Option<String> {
        let (done, count) = (self.tasks.len(), self.task_count);
        (done < count).then(|| format!("The dry run got through {done} of the {count} tasks."))
    }
}

/// A command's line, and how many commands of that line came before it.
type Place = (u32, usize);
type Commands = BTreeMap<Place, Vec<String>>;

/// Runs every task on an empty cluster. There is no result for a job that is not an array.
pub fn sweep(site: &Rc<Site>, question: &Question) -> Working<Sweep> {
    let (site, question) = (site.clone(), question.clone());
    Working::start(|pace, board| async move {
        let Some(mut run) = run_alone(&site, &question, true) else { return };
        let first = run.world.simulation().controller().records_of(run.id).next();
        let Some(task_count) = first.and_then(|job| Some(job.array.as_ref()?.submitted.len())) else {
            return;
        };
        let mut commands: BTreeMap<JobId, Commands> = BTreeMap::new();
        loop {
            let is_over = run.poll(TURN);
            run.world
                .cluster_mut()
                .system
                .take_trace()
                .into_iter()
                .for_each(|entry| note(&mut commands, entry));
            if is_over || run.world.effort() > MAX_EFFORT {
                break;
            }
            pace.spend(TURN).await;
        }
        board.post(Sweep { tasks: tasks_of(&run, &commands), task_count });
    })
}

fn note(commands: &mut BTreeMap<JobId, Commands>, entry: TraceEntry) {
    let (TraceEvent::Command { argv, .. }, Some((run, _)), Some(position)) =
        (entry.event, RunId::from_tag(entry.tag), entry.positions.first())
    else {
        return;
    };
    let own = commands.entry(run.job).or_default();
    if own.len() < MAX_COMMANDS_PER_TASK && !argv.is_empty() {
        let earlier = own.range((position.line, 0)..(position.line + 1, 0)).count();
        own.insert((position.line, earlier), argv);
    }
}

fn tasks_of(run: &DryRun, commands: &BTreeMap<JobId, Commands>) -> Vec<SweepTask> {
    let (controller, none) = (run.world.simulation().controller(), Commands::new());
    let ended = controller.history().filter(|job| job.submitted_id() == run.id && job.restarts == 0);
    let jobs: BTreeMap<u32, _> = ended.filter_map(|job| Some((job.task()?, job))).collect();
    let all: Vec<&Commands> = jobs.values().map(|job| commands.get(&job.id).unwrap_or(&none)).collect();
    let telling = telling_command(&all);
    let varying = telling.map(|place| varying_words(&all, place)).unwrap_or_default();
    let task = |((&index, job), own): ((&u32, &&Rc<Job>), &&Commands)| {
        let path = run.world.cluster().jobs.run(RunId::of(job)).and_then(|run| run.stdout.as_deref());
        let (path, pattern) = (path.unwrap_or_default(), job.request.output.as_deref().unwrap_or_default());
        let depth = if pattern.starts_with('/') { usize::MAX } else { pattern.split('/').count() };
        let parts: Vec<&str> = path.split('/').collect();
        let words = telling.and_then(|place| own.get(&place));
        SweepTask {
            index,
            values: words.map(|words| values_in(words, &varying)).unwrap_or_default(),
            log: parts[parts.len().saturating_sub(depth)..].join("/"),
        }
    };
    jobs.iter().zip(&all).map(task).collect()
}

/// The last command that differs between tasks and does real work; failing that, the last that differs.
fn telling_command(all: &[&Commands]) -> Option<Place> {
    let differs = |(place, words): &(&Place, &Vec<String>)| {
        all.iter().any(|other| other.get(place).is_some_and(|theirs| theirs != *words))
    };
    let differing = all.first()?.iter().filter(differs);
    differing.max_by_key(|(_, words)| !BYSTANDERS.contains(&words[0].as_str())).map(|(&place, _)| place)
}

/// For each position in the command, whether the tasks disagree on it.
fn varying_words(all: &[&Commands], place: Place) -> Vec<bool> {
    let versions: Vec<&Vec<String>> = all.iter().filter_map(|commands| commands.get(&place)).collect();
    let longest = versions.iter().map(|words| words.len()).max().unwrap_or(0);
    (0..longest).map(|at| versions.iter().any(|words| words.get(at) != versions[0].get(at))).collect()
}

fn values_in(words: &[String], varying: &[bool]) -> Vec<String> {
    let value =
        |at: usize| match at.checked_sub(1).filter(|&before| !varying[before]).map(|before| &words[before]) {
            Some(option)
                if option.starts_with('-') && !option.contains('=') && !words[at].starts_with("--") =>
            {
                format!("{option} {}", words[at])
            }
            _ => words[at].clone(),
        };
    (0..words.len()).filter(|&at| varying[at]).map(value).collect()
}
