//! `cd`, `pwd`, the folder stack and `compgen -G`.

use super::{SUCCESS, verdict};
use crate::shell::files::{FileError, Permission, path};
use crate::shell::quote::printable;
use crate::shell::run::{Invocation, Next, Result, Runner};

pub fn cd(runner: &mut Runner, call: &Invocation) -> Result<Next> {
    let options = runner.options(call, "LP")?;
    let mut from_variable = |name: &str| {
        let value = runner.shell.variables.text(name).map(str::to_owned);
        value.ok_or_else(|| runner.refuse(call, 1, &format!("{name} not set")))
    };
    let target = match options.operands {
        [] => from_variable("HOME")?,
        [back] if back == "-" => from_variable("OLDPWD")?,
        [target] => target.clone(),
        _ => return Err(runner.refuse(call, 1, "too many arguments")),
    };
    let physical = runner.system.files.canonical(runner.caller(), &target).ok().filter(|_| options.has('P'));
    enter(runner, call, physical.as_ref().unwrap_or(&target))?;
    if options.operands == ["-"] {
        runner.print(&(target + "\n"))?;
    }
    SUCCESS
}

fn enter(runner: &mut Runner, call: &Invocation, target: &str) -> Result<()> {
    let folder = path::absolute(&runner.process.inherited.cwd, target);
    match runner.system.files.access(runner.caller(), &format!("{folder}/."), Permission::Execute) {
        Err(FileError::NotFound) if runner.process.inherited.lenient => runner.assume_folder(&folder),
        outcome => outcome,
    }
    .map_err(|error| runner.refuse(call, 1, &format!("{}: {error}", printable(target))))?;
    let old = std::mem::replace(&mut runner.process.inherited.cwd, folder.as_str().into());
    runner.shell.variables.export("OLDPWD", &old);
    runner.shell.variables.set("PWD", &folder);
    Ok(())
}

pub fn pwd(runner: &mut Runner, call: &Invocation) -> Result<Next> {
    let is_physical = runner.options(call, "LP")?.has('P');
    let physical = runner.system.files.canonical(runner.caller(), ".").ok().filter(|_| is_physical);
    runner.print(&format!("{}\n", physical.as_deref().unwrap_or(&runner.process.inherited.cwd))).and(SUCCESS)
}

pub fn pushd(runner: &mut Runner, call: &Invocation) -> Result<Next> {
    let here = runner.process.inherited.cwd.clone();
    match runner.options(call, "")?.operands {
        [] => {
            let other = runner
                .shell
                .folder_stack
                .pop()
                .ok_or_else(|| runner.refuse(call, 1, "no other directory"))?;
            enter(runner, call, &other)?;
        }
        [target] if !target.starts_with('+') => enter(runner, call, target)?,
        [_] => return Err(runner.refuse(call, 2, "+N is not supported in the playground")),
        _ => return Err(runner.refuse(call, 1, "too many arguments")),
    }
    runner.shell.folder_stack.push(here);
    show_stack(runner, true, " ")
}

pub fn popd(runner: &mut Runner, call: &Invocation) -> Result<Next> {
    if let Some(operand) = call.operands().first() {
        return Err(runner.refuse(call, 2, &format!("{operand}: not supported in the playground")));
    }
    let target =
        runner.shell.folder_stack.pop().ok_or_else(|| runner.refuse(call, 1, "directory stack empty"))?;
    enter(runner, call, &target)?;
    show_stack(runner, true, " ")
}

pub fn dirs(runner: &mut Runner, call: &Invocation) -> Result<Next> {
    let options = runner.options(call, "clp")?;
    if options.has('c') {
        runner.shell.folder_stack.clear();
        return SUCCESS;
    }
    show_stack(runner, !options.has('l'), if options.has('p') { "\n" } else { " " })
}

/// Only `-G PATTERN`, with which scripts ask whether any file matches.
pub fn compgen(runner: &mut Runner, call: &Invocation) -> Result<Next> {
    let pattern = runner.options(call, "G:")?.value('G');
    let paths = pattern.map_or(Ok(Vec::new()), |pattern| runner.glob(pattern))?;
    paths.iter().try_for_each(|path| runner.print(&format!("{path}\n"))).and(verdict(!paths.is_empty()))
}

fn show_stack(runner: &mut Runner, shortens_home: bool, separator: &str) -> Result<Next> {
    let home = runner.shell.variables.text("HOME").filter(|_| shortens_home);
    let folders = [&runner.process.inherited.cwd].into_iter().chain(runner.shell.folder_stack.iter().rev());
    let shown = folders.map(|folder| match home.and_then(|home| folder.strip_prefix(home)) {
        Some(rest) if rest.is_empty() || rest.starts_with('/') => format!("~{rest}"),
        _ => folder.to_string(),
    });
    runner.print(&(shown.collect::<Vec<_>>().join(separator) + "\n")).and(SUCCESS)
}
