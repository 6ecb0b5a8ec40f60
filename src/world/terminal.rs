//! The persona's terminal: a login shell, what is typed into it and what it has shown.

use std::collections::VecDeque;
use std::rc::Rc;

use super::{Transcript, World};
use crate::commands::{EditRequest, programs};
use crate::shell::files::{ROOT, path};
use crate::shell::{self, Completions, Input, Launch, Output, Pid, TerminalId, TerminalState};
use crate::site::UserId;

const DEFAULT_PROMPT: &str = r"[\u@\h \W]\$ ";

#[derive(Clone)]
pub(super) struct Terminal {
    pub id: TerminalId,
    shell: Pid,
    transcript: Transcript,
    /// A paste waits here, so that each of its lines is shown at the prompt that reads it.
    typed_ahead: VecDeque<Keys>,
}

#[derive(Clone)]
enum Keys {
    Line(Rc<str>),
    EndOfInput,
}

impl World {
    /// Sits down at another user's terminal. What the last one was running goes on.
    pub fn switch_persona(&mut self, user: UserId) {
        self.cluster.persona = user;
        if !self.terminals.contains_key(&user) {
            self.cluster.add_login(user);
            self.log_in(Transcript::default());
        }
    }

    /// Moves the terminal to the user's own laptop, from which `ssh` leads back to the cluster.
    pub fn begin_on_laptop(&mut self) {
        if !std::mem::replace(&mut self.is_on_laptop, true) {
            let simulation = &self.cluster.simulation;
            programs::add_laptop(&mut self.cluster.system.files, simulation.site(), simulation.now());
            self.log_in(Transcript::default());
        }
    }

    pub fn is_on_laptop(&self) -> bool {
        self.is_on_laptop
    }

    /// Types a line, or pastes many. The last needs no newline.
    pub fn type_text(&mut self, text: &str) {
        let lines = text.strip_suffix('\n').unwrap_or(text).split('\n');
        let keys = lines.map(|line| Keys::Line(line.strip_suffix('\r').unwrap_or(line).into()));
        self.terminal_mut().typed_ahead.extend(keys);
    }

    /// Ctrl-C.
    pub fn interrupt(&mut self) {
        let prompt = self.prompt().unwrap_or_default();
        let terminal = self.terminal_mut();
        terminal.typed_ahead.clear();
        terminal.transcript.add_typed(&prompt, "^C");
        self.cluster.system.interrupt(self.terminal().id);
    }

    /// Ctrl-D.
    pub fn end_input(&mut self) {
        self.terminal_mut().typed_ahead.push_back(Keys::EndOfInput);
    }

    pub fn transcript(&self) -> &Transcript {
        &self.terminal().transcript
    }

    /// What stands before the cursor: empty when a command is reading, and `None` while one is busy.
    pub fn prompt(&self) -> Option<String> {
        match self.terminal_state() {
            TerminalState::Prompt { shell } => Some(self.prompt_of(shell)),
            TerminalState::Continuation => Some("> ".to_owned()),
            TerminalState::Reading => Some(String::new()),
            TerminalState::Busy | TerminalState::Closed => None,
        }
    }

    /// The machine whose shell is at the prompt, if one is.
    pub fn terminal_host(&self) -> Option<String> {
        let TerminalState::Prompt { shell } = self.terminal_state() else { return None };
        Some(self.cluster.system.context(shell)?.host)
    }

    pub fn is_running_command(&self) -> bool {
        matches!(self.terminal_state(), TerminalState::Busy | TerminalState::Reading)
    }

    /// The ways to finish the last word of `line`, which ends at the cursor.
    pub fn complete(&self, line: &str) -> Completions {
        self.cluster.system.complete(self.terminal().id, line)
    }

    /// The last file that `nano` or `vi` asked to open. A new `serial` means a new request.
    pub fn edit_request(&self) -> Option<&EditRequest> {
        self.cluster.edit_request.as_ref()
    }

    /// The login shell. When it ends, the next step starts another.
    pub fn login_shell(&self) -> Pid {
        self.terminal().shell
    }

    pub(super) fn terminal(&self) -> &Terminal {
        &self.terminals[&self.persona()]
    }

    /// Shows a command as if it had been typed at a fresh prompt, with its answer.
    pub(super) fn show_command(&mut self, line: &str, answer: &str) {
        let prompt = expand_prompt(DEFAULT_PROMPT, &self.login());
        let transcript = &mut self.terminal_mut().transcript;
        transcript.add_typed(&prompt, line);
        transcript.add_output(answer);
    }

    pub(super) fn terminal_has_work(&self) -> bool {
        let is_awaited = || !matches!(self.terminal_state(), TerminalState::Busy | TerminalState::Closed);
        self.ending(self.login_shell()).is_some() || !self.terminal().typed_ahead.is_empty() && is_awaited()
    }

    /// Passes on one typed line, or logs in again. False if there is nothing to do.
    pub(super) fn serve_terminal(&mut self) -> bool {
        if self.ending(self.login_shell()).is_some() {
            self.log_in(self.transcript().clone());
            return true;
        }
        let Some(prompt) = self.terminal().typed_ahead.front().and_then(|_| self.prompt()) else {
            return false;
        };
        let id = self.terminal().id;
        match self.terminal_mut().typed_ahead.pop_front() {
            Some(Keys::Line(line)) => {
                self.terminal_mut().transcript.add_typed(&prompt, &line);
                self.cluster.system.type_text(id, &format!("{line}\n"));
            }
            _ => self.cluster.system.end_input(id),
        }
        true
    }

    pub(super) fn collect_terminal_output(&mut self) {
        for terminal in self.terminals.values_mut() {
            terminal.transcript.add_output(&self.cluster.system.take_output(terminal.id));
        }
    }

    fn log_in(&mut self, mut transcript: Transcript) {
        if let Some(banner) = self.simulation().site().about.banner_for(&self.seat().user) {
            transcript.add_output(if self.is_on_laptop { "" } else { &banner });
        }
        let id = self.cluster.system.open_terminal();
        let shell = self.spawn(
            self.seat(),
            Launch::Command(vec!["bash".to_owned()]),
            Input::Terminal(id),
            Output::Terminal(id),
        );
        self.endings.insert(shell, None);
        self.terminals
            .insert(self.persona(), Terminal { id, shell, transcript, typed_ahead: VecDeque::new() });
    }

    fn terminal_mut(&mut self) -> &mut Terminal {
        self.terminals.get_mut(&self.cluster.persona).expect("a persona is logged in when it is chosen")
    }

    fn terminal_state(&self) -> TerminalState {
        self.cluster.system.terminal_state(self.terminal().id)
    }

    fn prompt_of(&self, shell: Pid) -> String {
        let system = &self.cluster.system;
        let pattern = system.variable(shell, "PS1");
        let prompt = expand_prompt(
            pattern.as_deref().unwrap_or(DEFAULT_PROMPT),
            &system.context(shell).unwrap_or_default(),
        );
        let modifier =
            system.variable(shell, "CONDA_PROMPT_MODIFIER").filter(|text| !prompt.starts_with(text));
        modifier.unwrap_or_default() + &prompt
    }
}

/// The escapes of `PS1` that name the user, the host and the folder.
fn expand_prompt(pattern: &str, process: &shell::Context) -> String {
    let home = process.environment.iter().find(|(name, _)| name == "HOME").map(|(_, home)| home);
    let below_home = home.and_then(|home| process.cwd.strip_prefix(home));
    let folder = match below_home.filter(|rest| rest.is_empty() || rest.starts_with('/')) {
        Some(rest) => format!("~{rest}"),
        None => process.cwd.clone(),
    };
    let escapes = [
        (r"\u", process.user.as_str()),
        (r"\h", &process.host),
        (r"\H", &process.host),
        (r"\w", &folder),
        (r"\W", path::base_name(&folder)),
        (r"\$", if process.user == ROOT { "#" } else { "$" }),
        (r"\[", ""),
        (r"\]", ""),
    ];
    escapes.into_iter().fold(pattern.to_owned(), |prompt, (escape, text)| prompt.replace(escape, text))
}
