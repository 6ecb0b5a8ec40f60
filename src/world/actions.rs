//! What a user can do to the world, besides typing into the terminal.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::World;
use crate::commands::{Environment, Submitter, acknowledgement, login, programs};
use crate::request::Command;
use crate::sched::JobId;
use crate::shell::files::{Caller, FileError, path};
use crate::shell::{self, Ending, Input, Launch, Output, Pid, Script, Spawn};
use crate::site::UserId;

/// Of one file of the user's that Submit replaces.
const MOST_COPIES: u32 = 1000;

/// A script from the editor. It runs leniently: the files and programs that it names are taken to exist.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ScriptSubmission {
    pub text: String,
    /// It is saved under this name, from the home folder.
    pub file_name: String,
    /// For `sbatch`.
    pub options: Vec<String>,
    /// For the script.
    pub arguments: Vec<String>,
    /// Whether to record what it does, for [`System::take_trace`](shell::System::take_trace).
    pub traced: bool,
}

impl World {
    pub fn persona(&self) -> UserId {
        self.cluster.persona
    }

    /// Writes a file as the persona. A relative path starts from their home.
    pub fn write_file(&mut self, file: &str, text: &str) -> Result<(), FileError> {
        let login = self.login();
        let (caller, files) =
            (Caller::new(&login.user, &login.cwd, self.now()), &mut self.cluster.system.files);
        files.create_folders(caller, path::folder_name(file))?;
        files.write(caller, file, text.as_bytes())?;
        self.written.insert((self.cluster.persona, file.to_owned()), text.into());
        Ok(())
    }

    /// Copies a file that the editor's script is about to replace, unless the editor itself wrote what is in it.
    fn keep_own_file(&mut self, file: &str, text: &str) -> Result<(), FileError> {
        let (login, last) = (self.login(), self.written.get(&(self.persona(), file.to_owned())).cloned());
        let (caller, files) =
            (Caller::new(&login.user, &login.cwd, self.now()), &mut self.cluster.system.files);
        let is_known =
            |old: &[u8]| old == text.as_bytes() || last.as_ref().is_some_and(|it| old == it.as_bytes());
        let Some(old) = files.read(caller, file).ok().filter(|old| !is_known(old)) else { return Ok(()) };
        let mut names = (1..=MOST_COPIES).map(|number| format!("{file}.{number}"));
        let copy = names.find(|name| files.link_metadata(caller, name).is_err());
        let copy = copy.unwrap_or_else(|| format!("{file}.{MOST_COPIES}"));
        files.write(caller, &copy, &old)?;
        self.show_command(&format!("cp {file} {copy}    # your own, which the editor's script replaces"), "");
        Ok(())
    }

    /// Writes back a file that `user` opened in an editor. `file` is absolute.
    pub fn save_edit(&mut self, file: &str, user: &str, text: &str) -> Result<(), FileError> {
        let caller = Caller::new(user, "/", self.now());
        self.cluster.system.files.write(caller, file, text.as_bytes())
    }

    /// Saves and submits a script, and shows the `sbatch` command in the terminal. `Err` holds what
    /// `sbatch` would have printed.
    pub fn submit_script(&mut self, script: &ScriptSubmission) -> Result<JobId, String> {
        let name = &script.file_name;
        let saved = self.keep_own_file(name, &script.text).and_then(|()| self.write_file(name, &script.text));
        saved.map_err(|error| format!("Cannot save {name}: {error}\n"))?;
        let file = if name.starts_with('-') { format!("./{name}") } else { name.clone() };
        let arguments = [&script.options[..], &[file], &script.arguments[..]].concat();
        let process = shell::Context { lenient: true, traced: script.traced, ..self.login() };
        let submitter = Submitter {
            command: Command::Sbatch,
            arguments: &arguments,
            user: self.persona(),
            process: &process,
        };
        let reading = submitter.read(&self.cluster, Some(&script.text));
        let printed = format!("{}{}", reading.stdout, reading.stderr);
        let result = match reading.exit {
            Some(_) => Err(printed.clone()),
            None if reading.request.has("test-only") => Err(printed.clone()
                + &submitter.test(&mut self.cluster, &reading).unwrap_or_else(|refusal| refusal)),
            None => submitter
                .submit(&mut self.cluster, &reading)
                .map_err(|refusal| printed.clone() + &refusal.sbatch_words()),
        };
        let answer = result.as_ref().map_or_else(String::clone, |&id| {
            printed + &acknowledgement(id, &reading.request, self.simulation().site())
        });
        self.show_command(&submitter.line(), &answer);
        result
    }

    /// Runs a command line as a button does: at once, whatever the terminal is busy with, and shown there.
    pub fn run_command(&mut self, line: &str) {
        self.show_command(line, "");
        let script = Script { name: "bash".to_owned(), text: line.to_owned() };
        self.spawn(
            self.with_slurm(self.login()),
            Launch::Script { script: Rc::new(script), arguments: Vec::new() },
            Input::Null,
            Output::Terminal(self.terminal().id),
        );
    }

    /// A button works even where Slurm's commands come from a module.
    fn with_slurm(&self, login: shell::Context) -> shell::Context {
        let modules = &self.simulation().site().about.modules;
        let slurm: Vec<String> = modules.providers("sbatch").map(|it| it.name.clone()).take(1).collect();
        let mut environment = Environment::new(&login.environment);
        programs::load_modules(modules, &slurm, &mut environment);
        shell::Context { environment: environment.to_list(), ..login }
    }

    /// Runs a script as the persona on the login node. What it prints is captured, and not shown.
    pub fn run_unseen(&mut self, text: &str) {
        self.unseen = Some(self.start_captured(self.persona(), text));
    }

    pub(super) fn start_captured(&mut self, user: UserId, text: &str) -> Pid {
        let site = self.simulation().site();
        let context = self.with_slurm(login(site, &site.accounts.user(user).name));
        let script = Rc::new(Script { name: "bash".to_owned(), text: text.to_owned() });
        let launch = Launch::Script { script, arguments: Vec::new() };
        let pid = self.spawn(context, launch, Input::Null, Output::Captured);
        self.endings.insert(pid, None);
        pid
    }

    /// How the last script from [`Self::run_unseen`] ended, if it has.
    pub fn unseen_ending(&self) -> Option<Ending> {
        self.ending(self.unseen?)
    }

    /// Starts a process as the persona, on the login node. [`Self::ending`] tells when it is over.
    pub fn start(&mut self, launch: Launch, stdin: Input, output: Output) -> Pid {
        let pid = self.spawn(self.seat(), launch, stdin, output);
        self.endings.insert(pid, None);
        pid
    }

    /// `None` while a process from [`Self::start`] runs.
    pub fn ending(&self, pid: Pid) -> Option<Ending> {
        self.endings.get(&pid).copied().flatten()
    }

    pub(super) fn spawn(
        &mut self,
        context: shell::Context,
        launch: Launch,
        stdin: Input,
        output: Output,
    ) -> Pid {
        let spawn = Spawn { launch, context, stdin, stdout: output.clone(), stderr: output };
        self.cluster.system.spawn(spawn).expect("it names no file to open")
    }

    /// The persona, just logged in.
    pub(super) fn login(&self) -> shell::Context {
        let site = self.simulation().site();
        login(site, &site.accounts.user(self.persona()).name)
    }

    /// Where the terminal's shell begins.
    pub(super) fn seat(&self) -> shell::Context {
        if self.is_on_laptop { programs::laptop_login(self.simulation().site()) } else { self.login() }
    }
}
