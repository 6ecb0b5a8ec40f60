//! One learner's way through one lesson.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::condition::{Condition, Scene};
use super::{Lesson, OnLine, Problem, Step};
use crate::advice::{Question, estimate};
use crate::sched::JobId;
use crate::session::{Action, Goal, Player, Reply, Session, Setup};
use crate::shell::files::Caller;
use crate::site::{Site, SiteFiles, UserId};
use crate::units::{DAY, Seconds, Time};
use crate::world::World;

const DEFAULT_SCRIPT: &str = "job.sh";
/// `prepare` runs while the page waits, so it gets about a second.
const PREPARATION_EFFORT: u64 = 3_000_000;
const LONGEST_PREPARATION: Seconds = 60 * DAY;

#[derive(Clone)]
pub struct Attempt {
    pub lesson: Rc<Lesson>,
    costs: Rc<BTreeMap<String, f64>>,
    /// The start of each step that has been reached, and lastly of the lesson's end. Never empty.
    milestones: Vec<Rc<Milestone>>,
    /// The name of the script's file, and its text when last seen, by which to tell that it has changed.
    file: (String, Option<String>),
}

/// What the editor holds.
#[derive(Clone, Debug, PartialEq)]
pub struct Script {
    /// Its file, from the learner's home.
    pub name: String,
    pub text: String,
}

/// How things stood when a step began.
pub struct Milestone {
    pub session: Session,
    script: Script,
    pub next_job: JobId,
    pub next_entry: u64,
}

impl Attempt {
    /// Sets the lesson's scene on `site`. [`Self::restart_step`] then gives its player and script.
    pub fn begin(lesson: Rc<Lesson>, site: SiteFiles) -> Result<Self, Problem> {
        let mut session = open(&lesson, site)?;
        for (path, text) in &lesson.files {
            let action = Action::WriteFile { path: path.clone(), text: text.value.clone() };
            if let Reply::Failed(cause) = session.act(action) {
                return Err(Problem::new(text.line, cause));
            }
        }
        lesson.prepare.iter().try_for_each(|script| prepare(&mut session, script))?;
        if lesson.starts_on_laptop {
            session.act(Action::BeginOnLaptop);
        }
        session.run(Goal::Time(session.world().now()), PREPARATION_EFFORT);
        session.forget_past();

        let world = session.world();
        let cost = |(name, options): (&String, _)| Ok((name.clone(), cost_of(world, options)?));
        let costs = Rc::new(lesson.costs.iter().map(cost).collect::<Result<_, Problem>>()?);
        let template = world.simulation().site().about.templates.first().map(|first| first.script.clone());
        let text = read_file(world, world.persona(), DEFAULT_SCRIPT).or(template).unwrap_or_default();
        let mut attempt = Self { lesson, costs, milestones: Vec::new(), file: Default::default() };
        attempt.reach_step(&session, &mut Script { name: DEFAULT_SCRIPT.to_owned(), text });
        Ok(attempt)
    }

    /// Counted from 0. At the end it is the number of steps.
    pub fn step_index(&self) -> usize {
        self.milestones.len() - 1
    }

    /// `None` once the lesson is complete.
    pub fn step(&self) -> Option<&Step> {
        self.lesson.steps.get(self.step_index())
    }

    pub fn learner(&self) -> UserId {
        self.milestones[0].session.world().persona()
    }

    pub fn cost(&self, name: &str) -> Option<f64> {
        self.costs.get(name).copied()
    }

    pub(super) fn first_job(&self) -> JobId {
        self.milestones[0].next_job
    }

    pub(super) fn start_time(&self) -> Time {
        self.milestones[0].session.world().now()
    }

    /// Call it whenever the player has come to rest. It passes each step whose goal is met, takes back
    /// those that have been rewound, and keeps `script` up with the step and with its file.
    pub fn judge(&mut self, session: &Session, script: &mut Script) {
        while self.step_index() > 0 && self.milestone().session.position() > session.position() {
            self.milestones.pop();
        }
        self.follow_file(session, script);
        while let Some(met) = self.first_met(session.world()) {
            while self.step_index() <= met {
                self.reach_step(session, script);
            }
        }
    }

    /// Moves on from a step that is optional.
    pub fn skip(&mut self, session: &Session, script: &mut Script) {
        if self.step().is_some_and(|step| step.is_optional) {
            self.reach_step(session, script);
        }
    }

    /// Goes back to how things stood when that step began.
    pub fn restart_step(&mut self, index: usize) -> (Player, Script) {
        self.milestones.truncate(index + 1);
        let Milestone { session, script, .. } = &*self.milestones[self.step_index()];
        self.file = (script.name.clone(), read_file(session.world(), self.learner(), &script.name));
        (Player::new(session.clone()), script.clone())
    }

    /// Whether anything has been done or edited since this step began.
    pub fn has_moved(&self, session: &Session, script: &Script) -> bool {
        self.milestone().session.position() != session.position() || self.milestone().script != *script
    }

    /// Markdown for a learner who has come near the goal and missed.
    pub fn nudge(&self, world: &World) -> Option<String> {
        let (step, scene) = (self.step()?, self.scene(world));
        let written = step.nudges.iter().find(|nudge| all_hold(&nudge.when, &scene));
        written
            .map(|nudge| nudge.say.clone())
            .or_else(|| step.goal.iter().find_map(|it| it.near_miss(&scene)))
    }

    /// Call it before a command is typed, so that `sbatch job.sh` gets what the editor shows.
    pub fn save_script(&self, player: &mut Player, script: &Script) {
        let saved = read_file(player.session().world(), self.learner(), &script.name);
        let is_learner = player.session().world().persona() == self.learner();
        if is_learner && saved.is_some_and(|text| text != script.text) {
            player.act(Action::WriteFile { path: script.name.clone(), text: script.text.clone() });
        }
    }

    /// Whether the goal of that step, which may be a later one, holds now.
    pub(super) fn is_met(&self, step: &Step, world: &World) -> bool {
        step.has_goal() && all_hold(&step.goal, &self.scene(world))
    }

    /// The present step, or a later one that only optional steps stand before.
    fn first_met(&self, world: &World) -> Option<usize> {
        for (index, step) in self.lesson.steps.iter().enumerate().skip(self.step_index()) {
            if self.is_met(step, world) {
                return Some(index);
            }
            if !step.is_optional {
                break;
            }
        }
        None
    }

    fn reach_step(&mut self, session: &Session, script: &mut Script) {
        let world = session.world();
        let learner = if self.milestones.is_empty() { world.persona() } else { self.learner() };
        let file = self.lesson.steps.get(self.milestones.len()).and_then(|step| step.open.as_ref());
        if let Some(OnLine { value: name, .. }) = file
            && (*name != script.name || self.milestones.is_empty())
            && let Some(text) = read_file(world, learner, name)
        {
            *script = Script { name: name.clone(), text };
        }
        self.milestones.push(Rc::new(Milestone {
            session: session.clone(),
            script: script.clone(),
            next_job: world.simulation().controller().next_job_id(),
            next_entry: world.transcript().next_number(),
        }));
        self.follow_file(session, script);
    }

    /// What `nano` or `sed` does to the file shows in the editor. Going back in time loses no edit.
    fn follow_file(&mut self, session: &Session, script: &mut Script) {
        let text = read_file(session.world(), self.learner(), &script.name);
        let has_changed = self.file.0 == script.name && self.file.1 != text;
        if let Some(text) = text.as_ref().filter(|_| has_changed && !session.has_rewound_actions()) {
            script.text.clone_from(text);
        }
        self.file = (script.name.clone(), text);
    }

    fn milestone(&self) -> &Milestone {
        &self.milestones[self.step_index()]
    }

    fn scene<'a>(&'a self, world: &'a World) -> Scene<'a> {
        Scene { world, attempt: self, since: self.milestone() }
    }
}

fn all_hold(conditions: &[Condition], scene: &Scene) -> bool {
    conditions.iter().all(|condition| condition.holds(scene))
}

fn open(lesson: &Lesson, site: SiteFiles) -> Result<Session, Problem> {
    let (overrides, load, seed) = (lesson.overrides.clone(), lesson.load, lesson.seed);
    let usual = || Site::read(&site, &[]).site.usual_user().unwrap_or_default().to_owned();
    let user = lesson.user.as_ref().map_or_else(usual, |user| user.value.clone());
    let line = lesson.user.as_ref().or(lesson.site.as_ref()).map_or(1, |written| written.line);
    Session::new(Setup { site, overrides, load, seed, user }).map_err(|cause| Problem::new(line, cause))
}

fn prepare(session: &mut Session, script: &OnLine<String>) -> Result<(), Problem> {
    // On one line, so that bash's line numbers are the script's own.
    session.act(Action::RunUnseen(format!("set -e; {}", script.value)));
    let world = session.world();
    let (spent_at, deadline) = (world.effort() + PREPARATION_EFFORT, world.now() + LONGEST_PREPARATION);
    let ending = loop {
        let world = session.world();
        let next = world.next_time().filter(|&time| time < deadline && world.effort() < spent_at);
        match (world.unseen_ending(), next) {
            (Some(ending), _) => break ending,
            (None, Some(time)) => _ = session.run(Goal::Time(time), 10_000),
            (None, None) => {
                return Err(Problem::new(script.line, "`prepare` does not end, or takes too long"));
            }
        }
    };
    if ending.status() == 0 {
        return Ok(());
    }
    let captured = session.world().clone().cluster_mut().system.take_captured();
    let errors: Vec<u8> =
        captured.into_iter().filter(|(stream, _)| *stream == 2).flat_map(|it| it.1).collect();
    let cause =
        format!("`prepare` failed with status {}. {}", ending.status(), String::from_utf8_lossy(&errors));
    Err(Problem::new(script.line, cause.trim_end()))
}

/// Of a job with these options that runs to its time limit.
fn cost_of(world: &World, options: &OnLine<String>) -> Result<f64, Problem> {
    let question = Question {
        script: "#!/bin/bash\ntrue\n".to_owned(),
        file_name: DEFAULT_SCRIPT.to_owned(),
        options: options.value.split_whitespace().map(str::to_owned).collect(),
        user: world.persona(),
    };
    let answer = estimate(world.simulation(), &question);
    answer.figures.and_then(|figures| figures.total_cost()).ok_or_else(|| {
        let cause = answer.diagnostics.first().map_or("It has no time limit.", |found| &found.message);
        Problem::new(options.line, format!("a job with these options has no cost. {cause}"))
    })
}

pub(super) fn read_file(world: &World, user: UserId, name: &str) -> Option<String> {
    let site = world.simulation().site();
    let user = &site.accounts.user(user).name;
    let home = crate::commands::home_of(site, user);
    world.cluster().system.files.peek(Caller::new(user, &home, world.now()), name).ok()
}
