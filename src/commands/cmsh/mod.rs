//! `cmsh`, the cluster management shell: its `user` and `group` modes, on the head node.

mod directory;

use std::collections::{BTreeMap, VecDeque};

use self::directory::{Entry, Mode};
use super::{Context, Lasting, Notice, Outcome};
use crate::shell::files::ROOT;

const HELP: &str = "\
user, group              enter that mode
list                     list its users or groups
add NAME, use NAME       draft a new one, or select one
set password [TEXT]      any text will do; never type a real password here
set profile NAME         what the user may open
append members NAME...   add to the selected group; `removefrom members` takes out
show, get PARAMETER      describe the selected one
remove [-d] [NAME]       delete it; with -d, the user's home too
commit, refresh          save the changes, or drop them; `modified` lists them
exit, quit               go up a level; leave";

#[derive(Clone, Default)]
struct Session {
    mode: Option<Mode>,
    selected: Option<String>,
    /// What has been changed and not committed. `None` is to be removed.
    drafts: BTreeMap<(Mode, String), Option<Entry>>,
    /// The users whose homes go with them.
    homeless: Vec<String>,
    /// The rest of a line that has several commands.
    queued: VecDeque<String>,
    asking: Option<Asking>,
    /// With `-c` it ends when `queued` does.
    is_scripted: bool,
    has_failed: bool,
}

#[derive(Clone)]
enum Asking {
    Password,
    Repetition(String),
}

pub fn run(context: &mut Context) -> Outcome {
    let Some(access) = context.site().about.access.clone() else { return Outcome::NotFound };
    if context.process.host != access.head_node {
        context.eprintln(&format!(
            "cmsh is on the head node, {}, which is the owner's alone.",
            access.head_node
        ));
        return Outcome::NotFound;
    } else if context.process.user != ROOT {
        return Outcome::Exit(context.fail("cmsh: only root may manage the cluster from here"));
    }
    let mut session = Box::<Session>::default();
    match &context.arguments.clone()[..] {
        [] => {}
        [option, commands] if option == "-c" => {
            session.is_scripted = true;
            session.queue(commands);
        }
        _ => return Outcome::Exit(context.fail("Usage: cmsh [-c 'COMMAND; COMMAND...']")),
    }
    session.carry_on(context)
}

impl Lasting for Session {
    fn hear(mut self: Box<Self>, context: &mut Context, notice: Notice) -> Outcome {
        let Notice::Input(line) = notice else { return Outcome::unmoved(self, &notice) };
        let typed = line.trim_end_matches(['\r', '\n']);
        match self.asking.take() {
            _ if line.is_empty() => return self.leave(context),
            None => self.queue(typed),
            Some(Asking::Password) => self.asking = Some(Asking::Repetition(typed.to_owned())),
            Some(Asking::Repetition(first)) => {
                let outcome = match first == typed {
                    true => self.set(context, "password", typed),
                    false => Err("The passwords do not match".to_owned()),
                };
                self.report(context, outcome);
            }
        }
        self.carry_on(context)
    }
}

impl Session {
    fn queue(&mut self, line: &str) {
        self.queued.extend(line.split([';', '\n']).map(str::to_owned));
    }

    /// Runs what is queued, and asks for more.
    fn carry_on(mut self: Box<Self>, context: &mut Context) -> Outcome {
        while let Some(command) = self.queued.pop_front_if(|_| self.asking.is_none()) {
            let words: Vec<&str> =
                command.split_whitespace().map(|word| word.trim_matches(['"', '\''])).collect();
            if words == ["quit"] || words == ["exit"] && self.mode.is_none() {
                return self.leave(context);
            }
            let outcome = self.obey(context, &words);
            self.report(context, outcome);
        }
        if self.is_scripted && self.asking.is_none() {
            return self.leave(context);
        }
        if context.cluster.system.is_terminal(context.pid, 0) {
            context.print(&self.prompt(&context.process.host));
        }
        context.cluster.system.read_line(context.pid);
        Outcome::Stay(self)
    }

    fn leave(&self, context: &mut Context) -> Outcome {
        if !self.drafts.is_empty() {
            context
                .eprintln(&format!("These changes were not committed, and are lost:\n{}", self.modified()));
        }
        Outcome::Exit((self.is_scripted && self.has_failed).into())
    }

    fn report(&mut self, context: &mut Context, outcome: Result<String, String>) {
        match outcome {
            Ok(text) if text.is_empty() => {}
            Ok(text) => context.println(&text),
            Err(cause) => self.has_failed = context.fail(&cause) > 0,
        }
    }

    fn prompt(&self, host: &str) -> String {
        let star = |is_changed: bool| if is_changed { "*" } else { "" };
        match (&self.asking, self.mode) {
            (Some(Asking::Password), _) => "enter new password: ".into(),
            (Some(Asking::Repetition(_)), _) => "retype new password: ".into(),
            (None, None) => format!("[{host}]% "),
            (None, Some(mode)) => {
                let object = self
                    .selected
                    .as_ref()
                    .map(|name| format!("[{name}{}]", star(self.drafts.contains_key(&(mode, name.clone())))));
                let changed = star(self.drafts.keys().any(|(kind, _)| *kind == mode));
                format!("[{host}->{}{changed}{}]% ", mode.name().to_lowercase(), object.unwrap_or_default())
            }
        }
    }

    /// What to print, or why not.
    fn obey(&mut self, context: &mut Context, words: &[&str]) -> Result<String, String> {
        match (words, self.mode) {
            ([], _) => {}
            ([first, ..], _) if first.starts_with('#') => {}
            (["help" | "?", ..], _) => return Ok(HELP.into()),
            ([name @ ("user" | "group"), rest @ ..], _) => {
                self.mode = Some(if *name == "user" { Mode::User } else { Mode::Group });
                self.selected = None;
                // One mode may stand before a command, and no second.
                return self.obey(context, if matches!(rest, ["user" | "group", ..]) { &[] } else { rest });
            }
            (["exit" | ".."], _) if self.selected.is_some() => self.selected = None,
            (["exit" | ".." | "home"], _) => (self.mode, self.selected) = (None, None),
            (["modified"], _) => return Ok(self.modified()),
            (["commit"], _) => return self.commit(context),
            (["refresh"], _) => {
                self.drafts.retain(|(mode, _), _| self.mode.is_some_and(|own| own != *mode));
                self.selected = self.selected.clone().filter(|name| self.find(context, name).is_ok());
            }
            (_, Some(mode)) => return self.obey_in(context, mode, words),
            ([other, ..], None) => {
                return Err(format!(
                    "Command not found: {other}. The playground has the modes user and group; try help"
                ));
            }
        }
        Ok(String::new())
    }

    fn obey_in(&mut self, context: &mut Context, mode: Mode, words: &[&str]) -> Result<String, String> {
        let site = context.site();
        match words {
            ["list" | "ls"] => return Ok(directory::list(&site, mode)),
            ["add", name] if self.find(context, name).is_ok() => {
                return Err(format!("{} {name} already exists", mode.name()));
            }
            ["add", name] => {
                directory::check_new_name(&site, name)?;
                self.drafts.insert((mode, name.to_string()), Some(Entry::default()));
                self.selected = Some(name.to_string());
            }
            ["use", name] => self.selected = self.find(context, name).map(|_| Some(name.to_string()))?,
            ["show"] | ["show", _] | ["get", _] => {
                let name = if let ["show", name] = words { name.to_string() } else { self.selection()? };
                let wanted = if let ["get", parameter] = words { Some(*parameter) } else { None };
                return self.find(context, &name)?.describe(&site, mode, &name, wanted);
            }
            ["set", "password"] if mode == Mode::User => {
                self.asking = self.selection().map(|_| Some(Asking::Password))?
            }
            ["set", parameter, value] if mode == Mode::User => return self.set(context, parameter, value),
            [verb @ ("append" | "removefrom" | "set"), "members", names @ ..] if mode == Mode::Group => {
                let mut group = self.find(context, &self.selection()?)?;
                let is_user = |name: &str| self.find_in(context, Mode::User, name).map(drop);
                names.iter().try_for_each(|name| is_user(name))?;
                group.members.retain(|member| *verb != "set" && !names.contains(&member.as_str()));
                group
                    .members
                    .extend(names.iter().filter(|_| *verb != "removefrom").map(|name| name.to_string()));
                self.drafts.insert((mode, self.selection()?), Some(group));
            }
            ["remove", rest @ ..] => {
                let named = rest.iter().find(|word| **word != "-d").map(|name| name.to_string());
                let name = named.map_or_else(|| self.selection(), Ok)?;
                self.find(context, &name)?;
                self.homeless.retain(|user| *user != name);
                self.homeless.extend(rest.contains(&"-d").then(|| name.clone()));
                self.drafts.insert((mode, name), None);
                self.selected = None;
            }
            _ => return Err(format!("Command not found in this mode: {}. Try help", words.join(" "))),
        }
        Ok(String::new())
    }

    fn set(&mut self, context: &Context, parameter: &str, value: &str) -> Result<String, String> {
        let name = self.selection()?;
        let mut user = self.find(context, &name)?;
        match parameter {
            "password" => user.login.has_password = !value.is_empty(),
            "profile" => user.login.profile = directory::profile_named(&context.site(), value)?,
            _ => return Err(format!("Unable to set {parameter}: the playground has password and profile")),
        }
        self.drafts.insert((Mode::User, name), Some(user));
        Ok(String::new())
    }

    /// The selected object, or else all of the mode, or else everything.
    fn commit(&mut self, context: &mut Context) -> Result<String, String> {
        let is_meant = |(mode, name): &&(Mode, String)| {
            self.mode.is_none_or(|own| own == *mode) && self.selected.as_ref().is_none_or(|own| own == name)
        };
        let keys: Vec<(Mode, String)> = self.drafts.keys().filter(is_meant).cloned().collect();
        for key @ (mode, name) in &keys {
            match &self.drafts[key] {
                Some(entry) => entry.save(context.cluster, *mode, name)?,
                None => directory::remove(context.cluster, *mode, name, self.homeless.contains(name))?,
            }
            self.drafts.remove(key);
        }
        Ok(match self.mode.filter(|_| self.selected.is_none()) {
            Some(mode) => format!("Successfully committed {} {}s", keys.len(), mode.name()),
            None => String::new(),
        })
    }

    fn modified(&self) -> String {
        let line = |((mode, name), draft): (&(Mode, String), &Option<Entry>)| {
            format!("{} {:<6} {name}", if draft.is_some() { '+' } else { '-' }, mode.name())
        };
        self.drafts.iter().map(line).collect::<Vec<_>>().join("\n")
    }

    fn selection(&self) -> Result<String, String> {
        self.selected.clone().ok_or_else(|| "Nothing is selected: first `use NAME` or `add NAME`".to_owned())
    }

    fn find(&self, context: &Context, name: &str) -> Result<Entry, String> {
        self.find_in(context, self.mode.unwrap_or(Mode::User), name)
    }

    /// As it would be if committed.
    fn find_in(&self, context: &Context, mode: Mode, name: &str) -> Result<Entry, String> {
        let draft = self.drafts.get(&(mode, name.to_owned())).cloned();
        let found = draft.unwrap_or_else(|| Entry::load(&context.site(), mode, name));
        found.ok_or_else(|| format!("Unable to find {}: {name}", mode.name().to_lowercase()))
    }
}
