//! Builtins that change what runs next.

use super::{SUCCESS, verdict};
use crate::shell::files::{FileError, path};
use crate::shell::kernel::Script;
use crate::shell::run::{
    Frame, Invocation, Launcher, Next, Result, Runner, SourceFrame, Stop, descriptor_named,
};

pub fn exit(runner: &mut Runner, call: &Invocation) -> Result<Next> {
    if runner.shell.is_interactive() {
        runner.write_error(&format!("{}\n", call.name()));
    }
    let status = status_operand(runner, call).unwrap_or_else(|| runner.status_for_exit());
    Err(runner.exit(status))
}

/// `return`
pub fn leave_function(runner: &mut Runner, call: &Invocation) -> Result<Next> {
    if runner.shell.calls.is_empty() {
        return Err(runner.refuse(call, 2, "can only `return' from a function or sourced script"));
    }
    runner.shell.status = status_operand(runner, call).unwrap_or(runner.shell.status);
    Err(Stop::Return)
}

fn status_operand(runner: &mut Runner, call: &Invocation) -> Option<u8> {
    call.operands().first().map(|text| runner.number(call, text, 2).map_or(2, |status| status as u8))
}

/// `break` and `continue`
pub fn leave_loops(runner: &mut Runner, call: &Invocation) -> Result<Next> {
    if runner.shell.loops == 0 {
        return Err(runner.refuse(call, 0, "only meaningful in a `for', `while', or `until' loop"));
    }
    let count = call.operands().first().map_or(Ok(1), |text| runner.number(call, text, 1))?;
    if count < 1 {
        return Err(runner.refuse(call, 1, &format!("{count}: loop count out of range")));
    }
    runner.shell.status = 0;
    Err(Stop::LeaveLoops {
        count: count.min(runner.shell.loops.into()) as u32,
        resume: call.name() == "continue",
    })
}

pub fn eval(runner: &mut Runner, call: &Invocation) -> Result<Next> {
    let text = runner.options(call, "")?.operands.join(" ");
    Ok(Next::Become(SourceFrame::eval(runner.shell, text)))
}

/// `let`
pub fn evaluate(runner: &mut Runner, call: &Invocation) -> Result<Next> {
    let mut last = None;
    for expression in call.operands() {
        last = Some(runner.evaluate_for("let: ", expression)?);
    }
    verdict(last.ok_or_else(|| runner.refuse(call, 1, "expression expected"))? != 0)
}

pub fn source(runner: &mut Runner, call: &Invocation) -> Result<Next> {
    let operands = runner.options(call, "")?.operands;
    let Some((name, arguments)) = operands.split_first() else {
        return Err(runner.refuse(call, 2, "filename argument required"));
    };
    let search_path = runner.shell.variables.text("PATH").filter(|_| !name.contains('/'));
    let mut candidates =
        search_path.into_iter().flat_map(|path| path.split(':')).map(|folder| path::join(folder, name));
    let path = candidates.find(|path| runner.is_regular_file(path)).unwrap_or_else(|| name.clone());
    let text = match descriptor_named(&path) {
        Some(fd) => Ok(runner.read_to_end(fd)?),
        None => runner.read_file(&path),
    };
    match text {
        Ok(text) => {
            runner.spend_on_text(text.len())?;
            Ok(Next::Become(SourceFrame::sourced_file(
                runner.shell,
                Script { name: path, text }.into(),
                arguments,
            )))
        }
        Err(FileError::NotFound) if runner.system.host_commands.contains(name) => {
            runner.run_program(operands, Launcher::Shell).map(Next::Become)
        }
        Err(FileError::NotFound) if runner.process.inherited.lenient => {
            runner.note_assumed(name);
            SUCCESS
        }
        Err(FileError::IsAFolder) => Err(runner.refuse(call, 1, &format!("{name}: is a directory"))),
        Err(error) => Err(runner.fail(1, &format!("{name}: {error}"))),
    }
}

pub fn exec(runner: &mut Runner, call: &Invocation) -> Result<Next> {
    let argv = runner.options(call, "")?.operands.to_vec();
    if !argv.is_empty() {
        runner.process.frames.clear();
        return Ok(Next::Become(Frame::Exec { argv, launcher: Launcher::ExecBuiltin }));
    }
    if let Some(Frame::Simple(command)) = runner.process.frames.last() {
        runner.keep_descriptors(command.saved_from());
    }
    SUCCESS
}

pub fn caller(runner: &mut Runner, call: &Invocation) -> Result<Next> {
    let depth = call.operands().first().map(|text| runner.number(call, text, 2)).transpose()?;
    let mut calls =
        runner.shell.calls.iter().rev().skip(usize::try_from(depth.unwrap_or(0)).unwrap_or(usize::MAX));
    let Some(from) = calls.next().map(|call| &call.from) else { return verdict(false) };
    let function = calls
        .next()
        .map_or("main", |outer| outer.function.as_ref().map_or("source", |function| &function.name));
    let function = if depth.is_some() { format!("{function} ") } else { String::new() };
    runner.print(&format!("{} {function}{}\n", from.line, from.script.name)).and(SUCCESS)
}
