//! `--dependency`: reading it, and judging it as other jobs start and end.

use std::collections::BTreeSet;
use std::fmt;

use super::dependents::Awaited;
use super::{Controller, Job, JobId, JobState, Refusal, SlurmError};
use crate::units::{MINUTE, Seconds, Time};

/// It prints as Slurm's `Dependency` field.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dependencies {
    conditions: Vec<Condition>,
    /// Joined with `?`: one is enough.
    any: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Condition {
    kind: Kind,
    /// `None` for `singleton`.
    target: Option<Target>,
    delay: Seconds,
    verdict: Verdict,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    After,
    AfterAny,
    AfterOk,
    AfterNotOk,
    AfterCorresponding,
    Singleton,
}

const KINDS: [(&str, Kind); 6] = [
    ("after", Kind::After),
    ("afterany", Kind::AfterAny),
    ("afterok", Kind::AfterOk),
    ("afternotok", Kind::AfterNotOk),
    ("aftercorr", Kind::AfterCorresponding),
    ("singleton", Kind::Singleton),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Target {
    Job(JobId),
    Array(JobId),
    Task(JobId, u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Verdict {
    Met,
    Unfulfilled,
    /// Only its delay is left.
    MetAt(Time),
    Failed,
}

impl Dependencies {
    pub fn is_empty(&self) -> bool {
        self.conditions.is_empty()
    }

    /// The jobs that are still waited for.
    pub fn jobs(&self) -> impl Iterator<Item = JobId> + '_ {
        self.conditions.iter().filter_map(|condition| condition.target).map(Target::id)
    }

    pub(super) fn can_never_be_met(&self) -> bool {
        let failed = self.conditions.iter().filter(|condition| condition.verdict == Verdict::Failed).count();
        failed > 0 && (!self.any || failed == self.conditions.len())
    }

    /// Whether the tasks of an array must be judged one by one.
    pub(super) fn is_by_task(&self) -> bool {
        self.conditions.iter().any(|condition| condition.kind == Kind::AfterCorresponding)
    }

    pub(super) fn has_singleton(&self) -> bool {
        self.conditions.iter().any(|condition| condition.kind == Kind::Singleton)
    }

    pub(super) fn next_delay_end(&self) -> Option<Time> {
        let end = |condition: &Condition| match condition.verdict {
            Verdict::MetAt(time) => Some(time),
            _ => None,
        };
        self.conditions.iter().filter_map(end).min()
    }
}

impl Job {
    /// What it waits for, each with its own id, sorted.
    pub(super) fn awaited(&self) -> Vec<(Awaited, JobId)> {
        let awaited = |condition: &Condition| match condition.target {
            None => Awaited::Namesakes(self.user, self.name.clone()),
            Some(Target::Task(id, task)) => Awaited::Job(id, Some(task)),
            Some(Target::Array(id)) if condition.kind == Kind::AfterCorresponding => {
                Awaited::Job(id, self.task())
            }
            Some(target) => Awaited::Job(target.id(), None),
        };
        let is_open = self.is_pending() && !self.dependencies.can_never_be_met();
        let conditions = self.dependencies.conditions.iter().filter(|_| is_open);
        let mut all: Vec<_> = conditions.map(|condition| (awaited(condition), self.id)).collect();
        all.sort_unstable();
        all.dedup();
        all
    }
}

impl Target {
    fn id(self) -> JobId {
        let (Self::Job(id) | Self::Array(id) | Self::Task(id, _)) = self;
        id
    }
}

impl Controller {
    pub(super) fn parse_dependencies(&self, text: &str, dependent: JobId) -> Result<Dependencies, Refusal> {
        let refuse = |cause: String| Refusal::new(SlurmError::Dependency, &["dependency"], cause);
        let mut conditions: Vec<Condition> = Vec::new();
        for clause in text.split([',', '?']).filter(|clause| !clause.is_empty() && *clause != "0") {
            let parsed = self.parse_clause(clause).ok_or_else(|| {
                refuse(format!("\"{clause}\" is not a dependency.")).with_help(
                    "Write a type and a job id, such as afterok:1234. sbatch --parsable prints the id.",
                )
            })?;
            for condition in parsed {
                let needs_outcome = matches!(condition.kind, Kind::AfterOk | Kind::AfterNotOk);
                match condition.target.map(Target::id) {
                    Some(id) if id == dependent => {
                        return Err(refuse("A job cannot depend on itself.".into()));
                    }
                    Some(id) if needs_outcome && self.job(id).is_none() => {
                        return Err(refuse(format!("Job {id} does not exist, or ended too long ago.")));
                    }
                    _ if conditions.contains(&condition) => {}
                    _ => conditions.push(condition),
                }
            }
        }
        let dependencies = Dependencies { conditions, any: text.contains('?') };
        // Nothing waits for a job that is only now submitted.
        if self.job(dependent).is_some() && self.awaited_by(&dependencies).contains(&dependent) {
            let cause = "The jobs would wait for each other.";
            return Err(Refusal::new(SlurmError::CircularDependency, &["dependency"], cause));
        }
        Ok(dependencies)
    }

    fn parse_clause(&self, clause: &str) -> Option<Vec<Condition>> {
        let condition =
            |kind, target, delay| Condition { kind, target, delay, verdict: Verdict::Unfulfilled };
        if clause.eq_ignore_ascii_case("singleton") {
            return Some(vec![condition(Kind::Singleton, None, 0)]);
        }
        let (name, targets) = clause.split_once(':').unwrap_or(("afterany", clause));
        let &(_, kind) = KINDS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
        let parse_one = |text: &str| {
            let (target, minutes) = text.split_once('+').unwrap_or((text, "0"));
            let delay = Seconds::from(minutes.parse::<u32>().ok()?) * MINUTE;
            Some(condition(kind, Some(self.parse_target(target)?), delay))
        };
        targets.split(':').map(parse_one).collect()
    }

    fn parse_target(&self, text: &str) -> Option<Target> {
        let (id, task) = text.split_once('_').unwrap_or((text, "*"));
        let id = JobId(id.parse().ok().filter(|&id| id > 0)?);
        if task != "*" {
            return Some(Target::Task(id, task.parse().ok()?));
        }
        let is_array = self.job(id).is_some_and(|job| job.array.is_some() && job.submitted_id() == id);
        Some(if is_array { Target::Array(id) } else { Target::Job(id) })
    }

    /// The jobs that are waited for, those that they wait for, and so on.
    pub(super) fn awaited_by(&self, dependencies: &Dependencies) -> BTreeSet<JobId> {
        let mut to_visit: Vec<JobId> = dependencies.jobs().collect();
        let mut seen = BTreeSet::new();
        while let Some(id) = to_visit.pop() {
            if seen.insert(id) {
                to_visit.extend(self.job(id).into_iter().flat_map(|job| job.dependencies.jobs()));
            }
        }
        seen
    }

    /// What is left of `job`'s dependencies now, for the given task of it. Hopeless ones stay as they were.
    pub(super) fn remaining_dependencies(&self, job: &Job, task: Option<u32>) -> Dependencies {
        let mut left = job.dependencies.clone();
        if left.can_never_be_met() {
            return left;
        }
        for condition in left.conditions.iter_mut().filter(|condition| condition.verdict != Verdict::Failed) {
            condition.verdict = self.judge(condition, job, task);
        }
        let is_met = |condition: &Condition| condition.verdict == Verdict::Met;
        if left.any && left.conditions.iter().any(is_met) {
            left.conditions.clear();
        }
        left.conditions.retain(|condition| !is_met(condition));
        left
    }

    fn judge(&self, condition: &Condition, dependent: &Job, task: Option<u32>) -> Verdict {
        let (one, array) = match (condition.target, task) {
            (None, _) => return self.judge_singleton(dependent),
            (Some(Target::Array(id)), Some(task))
                if condition.kind == Kind::AfterCorresponding
                    && let Some(partner) = self.record_of_task(id, task) =>
            {
                (Some(partner), None)
            }
            (Some(Target::Array(id)), _) => (None, Some(id)),
            (Some(Target::Task(id, task)), _) => (self.record_of_task(id, task), None),
            (Some(Target::Job(id)), _) => (self.job(id), None),
        };
        // An array's unfinished records come first, so few are looked at until its end.
        let targets = || one.into_iter().chain(array.into_iter().flat_map(|id| self.records_of(id)));
        if condition.kind == Kind::After {
            let starts: Option<Vec<Time>> = targets().map(|job| job.start_time).collect();
            return match starts.map(|starts| starts.into_iter().max().map(|start| start + condition.delay)) {
                None => Verdict::Unfulfilled,
                Some(Some(time)) if time > self.now => Verdict::MetAt(time),
                Some(_) => Verdict::Met,
            };
        }
        if !targets().all(|job| job.is_finished()) {
            return Verdict::Unfulfilled;
        }
        let all_ok = targets().all(|job| job.state == JobState::Completed);
        match condition.kind {
            // It may be that only some of its tasks are lost.
            Kind::AfterCorresponding if !all_ok && task.is_none() && dependent.array.is_some() => {
                Verdict::Unfulfilled
            }
            Kind::AfterOk | Kind::AfterCorresponding if !all_ok => Verdict::Failed,
            Kind::AfterNotOk if all_ok => Verdict::Failed,
            _ => Verdict::Met,
        }
    }

    fn judge_singleton(&self, dependent: &Job) -> Verdict {
        let mut ahead = self.namesakes.ahead_of(dependent).map(|id| &self.active[id]);
        let has_namesake = ahead.any(|job| job.user == dependent.user && job.name == dependent.name);
        if has_namesake { Verdict::Unfulfilled } else { Verdict::Met }
    }
}

impl fmt::Display for Dependencies {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.is_empty() {
            return out.write_str("(null)");
        }
        let conditions: Vec<String> = self.conditions.iter().map(Condition::to_string).collect();
        out.write_str(&conditions.join(if self.any { "?" } else { "," }))
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(KINDS.iter().find(|(_, kind)| *kind == self.kind).map_or("", |(name, _)| name))?;
        match self.target {
            Some(Target::Job(id)) => write!(out, ":{id}")?,
            Some(Target::Array(id)) => write!(out, ":{id}_*")?,
            Some(Target::Task(id, task)) => write!(out, ":{id}_{task}")?,
            None => {}
        }
        if self.delay > 0 {
            write!(out, "+{}", self.delay / MINUTE)?;
        }
        out.write_str(if self.verdict == Verdict::Failed { "(failed)" } else { "(unfulfilled)" })
    }
}
