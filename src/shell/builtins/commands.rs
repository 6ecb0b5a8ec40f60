//! Builtins about what a command name means.

use std::rc::Rc;

use super::options::for_each;
use super::{SUCCESS, find, verdict};
use crate::shell::quote::single_quoted;
use crate::shell::run::{Invocation, Next, Result, Runner, Stop};
use crate::shell::settings::Setting;
use crate::shell::syntax::KEYWORDS;

enum Meaning {
    Alias(String),
    Keyword,
    Function(String),
    Builtin,
    File(String),
}

pub fn command(runner: &mut Runner, call: &Invocation) -> Result<Next> {
    let options = runner.options(call, "pvV")?;
    if options.operands.is_empty() {
        return SUCCESS;
    }
    if !options.has('v') && !options.has('V') {
        return runner.builtin_or_program(&Invocation::new(options.operands)).map(Next::Become);
    }
    let mut found_any = false;
    for name in options.operands {
        let line = match meanings(runner, name).into_iter().next() {
            None if options.has('V') => {
                runner.refuse(call, 1, &format!("{name}: not found"));
                continue;
            }
            None => continue,
            Some(meaning) if options.has('V') => meaning.sentence(name),
            Some(Meaning::Alias(text)) => alias_line(name, &text),
            Some(Meaning::File(path)) => path,
            Some(_) => name.clone(),
        };
        runner.print(&(line + "\n"))?;
        found_any = true;
    }
    verdict(found_any)
}

pub fn builtin(runner: &mut Runner, call: &Invocation) -> Result<Next> {
    match call.operands().first() {
        None => SUCCESS,
        Some(name) if find(name).is_none() => {
            Err(runner.refuse(call, 1, &format!("{name}: not a shell builtin")))
        }
        Some(_) => runner.builtin_or_program(&Invocation::new(call.operands())).map(Next::Become),
    }
}

/// `type`
pub fn describe(runner: &mut Runner, call: &Invocation) -> Result<Next> {
    let options = runner.options(call, "atpP")?;
    let wants_path = options.has('p') || options.has('P');
    for_each(options.operands, &mut |_, name| {
        let mut meanings = meanings(runner, name);
        meanings.retain(|meaning| !options.has('P') || matches!(meaning, Meaning::File(_)));
        meanings.truncate(if options.has('a') { usize::MAX } else { 1 });
        if meanings.is_empty() {
            let is_quiet = wants_path || options.has('t');
            return Err(if is_quiet {
                Stop::Failed(1)
            } else {
                runner.refuse(call, 1, &format!("{name}: not found"))
            });
        }
        for meaning in meanings {
            let line = match meaning {
                _ if options.has('t') => meaning.kind().to_owned(),
                Meaning::File(path) if wants_path => path,
                _ if wants_path => continue,
                _ => meaning.sentence(name),
            };
            runner.print(&(line + "\n"))?;
        }
        Ok(())
    })
}

/// Nothing is remembered, so this only checks that the names are commands.
pub fn hash(runner: &mut Runner, call: &Invocation) -> Result<Next> {
    for_each(runner.options(call, "r")?.operands, &mut |_, name| {
        if meanings(runner, name).is_empty() {
            Err(runner.refuse(call, 1, &format!("{name}: not found")))
        } else {
            Ok(())
        }
    })
}

pub fn alias(runner: &mut Runner, call: &Invocation) -> Result<Next> {
    let operands = runner.options(call, "p")?.operands;
    let all: Vec<String> = runner.shell.aliases.keys().cloned().collect();
    runner.spend(all.len() as u32)?;
    for_each(if operands.is_empty() { &all } else { operands }, &mut |_, operand| {
        if let Some((name, text)) = operand.split_once('=') {
            Rc::make_mut(&mut runner.shell.aliases).insert(name.to_owned(), text.to_owned());
            return Ok(());
        }
        match runner.shell.aliases.get(operand) {
            Some(text) => runner.print(&(alias_line(operand, text) + "\n")),
            None => Err(runner.refuse(call, 1, &format!("{operand}: not found"))),
        }
    })
}

pub fn unalias(runner: &mut Runner, call: &Invocation) -> Result<Next> {
    let options = runner.options(call, "a")?;
    if options.has('a') {
        runner.shell.aliases = Rc::default();
    }
    for_each(options.operands, &mut |_, name| {
        let removed = Rc::make_mut(&mut runner.shell.aliases).remove(name);
        removed.map(drop).ok_or_else(|| runner.refuse(call, 1, &format!("{name}: not found")))
    })
}

fn alias_line(name: &str, text: &str) -> String {
    format!("alias {name}={}", single_quoted(text))
}

/// In the order that the shell tries them.
fn meanings(runner: &Runner, name: &str) -> Vec<Meaning> {
    let shell = &runner.shell;
    let meanings = [
        shell.aliases.get(name).filter(|_| runner.is_on(Setting::ExpandAliases)).cloned().map(Meaning::Alias),
        KEYWORDS.contains(&name).then_some(Meaning::Keyword),
        shell.functions.get(name).map(|defined| Meaning::Function(defined.function.text.clone())),
        find(name).map(|_| Meaning::Builtin),
        runner.path_of(name).map(Meaning::File),
    ];
    meanings.into_iter().flatten().collect()
}

impl Meaning {
    fn kind(&self) -> &'static str {
        match self {
            Meaning::Alias(_) => "alias",
            Meaning::Keyword => "keyword",
            Meaning::Function(_) => "function",
            Meaning::Builtin => "builtin",
            Meaning::File(_) => "file",
        }
    }

    fn sentence(&self, name: &str) -> String {
        match self {
            Meaning::Alias(text) => format!("{name} is aliased to `{text}'"),
            Meaning::Keyword | Meaning::Builtin => format!("{name} is a shell {}", self.kind()),
            Meaning::Function(text) => format!("{name} is a function\n{text}"),
            Meaning::File(path) => format!("{name} is {path}"),
        }
    }
}
