//! One line of a solution: something that a learner does. The page and the check play the same moves.

use std::collections::VecDeque;
use std::rc::Rc;

use super::condition::first_word;
use super::{Attempt, OnLine, Problem, Script, unknown};
use crate::advice::assist::{Form, Setting};
use crate::advice::scene::own_jobs;
use crate::diagnostic::apply_edits;
use crate::request::set_option;
use crate::sched::Job;
use crate::session::{Action, Goal, Player, Reply, Setback};
use crate::units::{Seconds, format_duration_words, parse_plain_duration};
use crate::world::ScriptSubmission;

const VERBS: [&str; 9] = ["$", "set", "unset", "replace", "submit", "wait", "reclaim", "interrupt", "user"];

#[derive(Clone, Debug, PartialEq)]
pub enum Move {
    Type(String),
    /// An `#SBATCH` option of the script in the editor, by its long name.
    Set(String, Option<String>),
    Unset(String),
    Replace(String, String),
    Submit,
    /// Until none of the learner's jobs can move on.
    WaitForEnd,
    WaitForStart,
    WaitFor(Seconds),
    Reclaim,
    Interrupt,
    SwitchUser(String),
}

/// Moves that are being played, one each time that the player comes to rest.
#[derive(Clone, Default)]
pub struct Performance(VecDeque<OnLine<Move>>);

impl Move {
    pub(super) fn read(line: &str) -> Result<Self, String> {
        let (verb, rest) = first_word(line);
        let option =
            rest.strip_prefix("--").ok_or_else(|| format!("`{verb}` takes an option such as --time"));
        Ok(match (verb, rest) {
            ("$", _) => Self::Type(rest.to_owned()),
            ("set", _) => match option?.split_once('=') {
                Some((name, value)) => Self::Set(name.to_owned(), Some(value.to_owned())),
                None => Self::Set(rest[2..].to_owned(), None),
            },
            ("unset", _) => Self::Unset(option?.to_owned()),
            ("replace", _) => {
                let sides = rest.split_once("=>").filter(|(old, _)| !old.is_empty());
                let (old, new) = sides.ok_or("write `replace OLD => NEW`")?;
                Self::Replace(old.trim().replace("\\n", "\n"), new.trim().replace("\\n", "\n"))
            }
            ("wait", "") => Self::WaitForEnd,
            ("wait", "start") => Self::WaitForStart,
            ("wait", _) => {
                Self::WaitFor(parse_plain_duration(rest).ok_or("write `wait`, `wait start` or `wait 90m`")?)
            }
            ("user", "") => return Err("write `user NAME`".into()),
            ("user", _) => Self::SwitchUser(rest.to_owned()),
            ("submit", "") => Self::Submit,
            ("reclaim", "") => Self::Reclaim,
            ("interrupt", "") => Self::Interrupt,
            ("submit" | "reclaim" | "interrupt", _) => return Err(format!("nothing may follow `{verb}`")),
            _ => return Err(unknown("a move", verb, VERBS)),
        })
    }

    /// Markdown that tells a learner to do it.
    pub fn in_words(&self) -> String {
        // Tildes, since a command may hold backticks.
        let block = |text: &str| format!("\n\n~~~~\n{}\n~~~~", text.trim_matches('\n'));
        match self {
            Self::Type(line) if line.is_empty() => "Press Enter.".to_owned(),
            Self::Type(line) => format!("Type{}", block(line)),
            Self::Set(name, Some(value)) => format!("In the script, set `--{name}={value}`."),
            Self::Set(name, None) => format!("In the script, add `#SBATCH --{name}`."),
            Self::Unset(name) => format!("Take `--{name}` out of the script."),
            Self::Replace(old, new) if new.is_empty() => format!("In the script, delete{}", block(old)),
            Self::Replace(old, new) if new.ends_with(&format!("\n{old}")) => {
                format!("In the script, above `{old}`, add{}", block(&new[..new.len() - old.len()]))
            }
            Self::Replace(old, new) => format!("In the script, change{}\n\nto{}", block(old), block(new)),
            Self::Submit => "Press **Submit**.".to_owned(),
            Self::WaitForEnd => "Skip to the end of the job.".to_owned(),
            Self::WaitForStart => "Skip to the start of the job.".to_owned(),
            Self::WaitFor(length) => format!("Let {} pass.", format_duration_words(*length)),
            Self::Reclaim => "Press **Reclaim the node**, under My job.".to_owned(),
            Self::Interrupt => "Press Ctrl-C in the terminal.".to_owned(),
            Self::SwitchUser(name) => format!("Choose the user **{name}** in the header."),
        }
    }

    /// `None` for a move that is no edit.
    fn edited(&self, script: &str) -> Option<Result<String, String>> {
        let form = Form::read(script);
        let edits = match self {
            // These follow whichever of several options the script has.
            Self::Set(name, Some(value)) if name == "gpus" => form.edits(Setting::Gpus, value),
            Self::Set(name, Some(value)) if name == "mem" => form.edits(Setting::Memory, value),
            Self::Set(name, value) => set_option(script, name, value.as_deref()),
            Self::Unset(name) => crate::request::remove_option(script, name),
            Self::Replace(old, new) if script.contains(old) => return Some(Ok(script.replacen(old, new, 1))),
            Self::Replace(old, _) => return Some(Err(format!("the script does not have `{old}`"))),
            _ => return None,
        };
        Some(Ok(apply_edits(script, &edits)))
    }
}

impl Performance {
    pub fn of(moves: &[OnLine<Move>]) -> Self {
        Self(moves.iter().cloned().collect())
    }

    pub fn next_move(&self) -> Option<&OnLine<Move>> {
        self.0.front()
    }

    /// For a caller that makes the next move in its own way.
    pub fn skip_move(&mut self) {
        self.0.pop_front();
    }

    /// Sets the next move going. The caller advances `player` until it rests.
    pub fn play_next(
        &mut self,
        attempt: &Attempt,
        player: &mut Player,
        script: &mut Script,
    ) -> Result<(), Problem> {
        let Some(next) = self.0.pop_front() else { return Ok(()) };
        let (line, world) = (next.line, player.session().world().clone());
        if let Some(edited) = next.value.edited(&script.text) {
            script.text = edited.map_err(|cause| Problem::new(line, cause))?;
            return Ok(());
        }
        let mut jobs = own_jobs(world.simulation().controller(), world.persona());
        jobs.retain(|job| !job.is_finished());
        let newest = |is_wanted: fn(&Job) -> bool| -> Option<&Rc<Job>> {
            jobs.iter().filter(|job| is_wanted(job)).max_by_key(|job| job.id)
        };
        let action = match &next.value {
            Move::Type(text) => {
                attempt.save_script(player, script);
                Action::Type(attempt.fill(text, &world, |cost| format!("{cost:.2}")))
            }
            Move::Submit => Action::Submit(ScriptSubmission {
                text: script.text.clone(),
                file_name: script.name.clone(),
                ..ScriptSubmission::default()
            }),
            Move::Reclaim => {
                let job = newest(Job::holds_nodes).ok_or_else(|| Problem::new(line, "no job is running"))?;
                Action::Reclaim(job.id)
            }
            Move::Interrupt => Action::Interrupt,
            Move::SwitchUser(name) => Action::SwitchPersona(name.clone()),
            waiting => {
                let is_stuck = matches!(player.setback.take(), Some(Setback::Unreachable(_)));
                let goal = match waiting {
                    Move::WaitFor(length) => Some(Goal::Time(world.now() + length)),
                    Move::WaitForStart => newest(Job::is_pending).map(|job| Goal::JobStarts(job.id)),
                    _ => newest(|_| true).filter(|_| !is_stuck).map(|job| Goal::JobEnds(job.submitted_id())),
                };
                if let Some(Goal::JobEnds(_)) = goal {
                    self.0.push_front(next.clone());
                }
                goal.into_iter().for_each(|goal| player.run(goal));
                return Ok(());
            }
        };
        match player.act(action) {
            // A refusal is in the terminal for a nudge to find, and may be just what the step is about.
            Reply::Failed(cause) if next.value != Move::Submit => Err(Problem::new(line, cause.trim_end())),
            Reply::NotReclaimed(_) => Err(Problem::new(line, "no project can reclaim the job's node")),
            _ => Ok(()),
        }
    }
}
