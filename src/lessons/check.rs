//! Proving a lesson: its solution must pass, and doing nothing and its wrong answers must not.

use std::cell::Cell;

use super::attempt::read_file;
use super::{Attempt, Move, OnLine, Performance, Problem, Script};
use crate::session::Player;
use crate::units::{DAY, HOUR, Seconds};
use crate::world::{TranscriptEntry, as_shown};

/// For each move: some seconds of real time.
const MOST_EFFORT: u64 = 20_000_000;
/// A command that waits gets this much simulated time, and this many seconds of the page's pace.
const LONGEST_WAIT: Seconds = 400 * DAY;
const MOST_FRAMES: u32 = 5000;
const SLICES_IN_A_FRAME: u32 = 5000;

#[derive(Default)]
pub struct Report {
    pub problems: Vec<Problem>,
    /// For each wrong answer that was played, the nudge that it drew.
    pub nudges: Vec<Option<String>>,
    /// What the terminal showed in each play.
    pub log: String,
}

struct Learner {
    attempt: Attempt,
    player: Player,
    script: Script,
}

/// `attempt` is at its start.
pub fn check(attempt: &Attempt) -> Report {
    let mut report = Report::default();
    let outcomes = [do_nothing(attempt), solve(attempt, &mut report)];
    report.problems.extend(outcomes.into_iter().filter_map(Result::err));
    report.problems.sort_by_key(|problem| problem.line);
    report
}

/// `attempt`, which is at its start, brought to step `index` by the solutions of those before.
pub fn solved_up_to(attempt: &Attempt, index: usize) -> Option<Attempt> {
    let mut solver = Learner::at_step(attempt, 0);
    for (at, step) in attempt.lesson.steps.get(..index)?.iter().enumerate() {
        solver.play(&step.solution).ok()?;
        if solver.attempt.step_index() == at {
            solver.attempt.skip(solver.player.session(), &mut solver.script);
        }
    }
    Some(solver.attempt).filter(|solved| solved.step_index() == index)
}

fn do_nothing(attempt: &Attempt) -> Result<(), Problem> {
    let mut idler = Learner::at_step(attempt, 0);
    idler.play(&[Move::WaitForEnd, Move::WaitFor(HOUR)].map(|value| OnLine { line: 1, value }))?;
    let steps = &attempt.lesson.steps;
    match steps[idler.attempt.step_index()..].iter().all(|step| step.is_optional) {
        true => Err(Problem::new(steps[steps.len() - 1].line, "doing nothing completes the lesson")),
        false => Ok(()),
    }
}

fn solve(attempt: &Attempt, report: &mut Report) -> Result<(), Problem> {
    let mut solver = Learner::at_step(attempt, 0);
    for (index, step) in attempt.lesson.steps.iter().enumerate() {
        let problem = |cause: &str| Problem::new(step.line, format!("step {}: {cause}", index + 1));
        if solver.attempt.step_index() > index {
            return Err(problem("its goal is met before its solution is played"));
        }
        if let Some(file) = &step.open
            && read_file(solver.player.session().world(), attempt.learner(), &file.value).is_none()
        {
            return Err(Problem::new(file.line, format!("there is no file {} to open", file.value)));
        }
        if let Some(OnLine { line, .. }) = step.wrong.first() {
            let mut blunderer = Learner::at_step(&solver.attempt, index);
            let shown = blunderer.play(&step.wrong)?;
            let nudge = blunderer.nudge();
            let said = nudge.as_deref().unwrap_or("none");
            report.log += &format!("== Step {}, wrong answer\n{shown}Nudge: {said}\n", index + 1);
            match blunderer.attempt.step_index() > index {
                true => report.problems.push(Problem::new(*line, "this wrong answer meets the goal")),
                false => report.nudges.push(nudge),
            }
        }
        report.log += &format!("== Step {}, solution\n{}", index + 1, solver.play(&step.solution)?);
        if !step.has_goal() && solver.attempt.step_index() == index {
            solver.attempt.skip(solver.player.session(), &mut solver.script);
        }
        if solver.attempt.step_index() == index {
            let why = solver.nudge().unwrap_or_default();
            return Err(problem(format!("its solution does not meet its goal. {why}").trim_end()));
        }
    }
    Ok(())
}

impl Learner {
    fn at_step(attempt: &Attempt, index: usize) -> Self {
        let mut attempt = attempt.clone();
        let (player, script) = attempt.restart_step(index);
        Self { attempt, player, script }
    }

    /// Gives what the terminal showed meanwhile.
    fn play(&mut self, moves: &[OnLine<Move>]) -> Result<String, Problem> {
        let transcript = |player: &Player| player.session().world().transcript().clone();
        let persona = self.player.session().world().persona();
        let first = transcript(&self.player).next_number();
        let mut performance = Performance::of(moves);
        self.attempt.judge(self.player.session(), &mut self.script);
        while let Some(line) = performance.next_move().map(|next| next.line) {
            performance.play_next(&self.attempt, &mut self.player, &mut self.script)?;
            self.come_to_rest().ok_or_else(|| Problem::new(line, "this move never ends"))?;
            self.attempt.judge(self.player.session(), &mut self.script);
        }
        let shown = |(_, entry): (u64, &TranscriptEntry)| match entry {
            TranscriptEntry::Typed { prompt, line } => format!("{prompt}{line}\n"),
            TranscriptEntry::Output(text) => as_shown(text),
        };
        let is_same_terminal = persona == self.player.session().world().persona();
        Ok(transcript(&self.player)
            .entries_from(if is_same_terminal { first } else { 0 })
            .map(shown)
            .collect())
    }

    fn come_to_rest(&mut self) -> Option<()> {
        let effort = |player: &Player| player.session().world().effort();
        let (spent_at, mut frames) = (effort(&self.player) + MOST_EFFORT, 0);
        let now = |player: &Player| player.session().world().now();
        let deadline = now(&self.player) + LONGEST_WAIT;
        while self.player.is_moving() {
            let slices = Cell::new(0);
            frames += u32::from(self.player.is_paced());
            self.player.advance(1000, &|| slices.replace(slices.get() + 1) < SLICES_IN_A_FRAME);
            if effort(&self.player) > spent_at || frames > MOST_FRAMES || now(&self.player) > deadline {
                return None;
            }
        }
        Some(())
    }

    fn nudge(&self) -> Option<String> {
        let world = self.player.session().world();
        Some(self.attempt.fill(&self.attempt.nudge(world)?, world, |cost| format!("{cost:.2}")))
    }
}
