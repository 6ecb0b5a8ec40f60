//! Programs that change something about their process and then become another program.

use crate::shell::builtins::SUCCESS;
use crate::shell::files::{OpenMode, path};
use crate::shell::kernel::{Signal, Stream};
use crate::shell::run::{Frame, Invocation, Launcher, Next, Result, Runner};
use crate::shell::state::Trap;
use crate::shell::variables::Variables;

/// The status of a wrapper's own failure.
pub const OWN_FAILURE: u8 = 125;

pub fn env(runner: &mut Runner, call: &Invocation) -> Result<Next> {
    let long = [("ignore-environment", 'i'), ("unset", 'u'), ("chdir", 'C'), ("null", '0')];
    let options = runner.program_options(call, OWN_FAILURE, "i0u:C:", &long)?;
    let mut operands = options.operands;
    if options.has('i')
        || (operands.first().is_some_and(|first| first == "-") && operands.split_off_first().is_some())
    {
        runner.shell.variables = Variables::default();
    }
    options.values('u').for_each(|name| runner.shell.variables.remove(name));
    while let Some((name, value)) = operands.first().and_then(|operand| operand.split_once('=')) {
        runner.shell.variables.export(name, value);
        operands = &operands[1..];
    }
    if let Some(folder) = options.value('C') {
        if !runner.system.files.is_folder(runner.caller(), folder) {
            let problem = format!("cannot change directory to '{folder}': No such file or directory");
            return Err(runner.program_error(call, OWN_FAILURE, &problem));
        }
        runner.process.inherited.cwd = path::absolute(&runner.process.inherited.cwd, folder).into();
    }
    if operands.is_empty() {
        print_environment(runner, if options.has('0') { '\0' } else { '\n' })
    } else {
        become_program("env", operands)
    }
}

pub fn print_environment(runner: &mut Runner, end: char) -> Result<Next> {
    let environment = runner.shell.variables.environment();
    runner
        .print(&environment.iter().map(|(name, value)| format!("{name}={value}{end}")).collect::<String>())
        .and(SUCCESS)
}

/// Processes do not compete for a processor here, so niceness changes nothing.
pub fn nice(runner: &mut Runner, call: &Invocation) -> Result<Next> {
    match runner.program_options(call, OWN_FAILURE, "0123456789n:", &[("adjustment", 'n')])?.operands {
        [] => runner.print("0\n").and(SUCCESS),
        operands => become_program("nice", operands),
    }
}

/// No output is buffered here in the first place.
pub fn stdbuf(runner: &mut Runner, call: &Invocation) -> Result<Next> {
    let long = [("input", 'i'), ("output", 'o'), ("error", 'e')];
    match runner.program_options(call, OWN_FAILURE, "i:o:e:", &long)?.operands {
        [] => Err(runner.usage_error(call, OWN_FAILURE, "missing operand")),
        operands => become_program("stdbuf", operands),
    }
}

pub fn nohup(runner: &mut Runner, call: &Invocation) -> Result<Next> {
    let operands = runner.program_options(call, OWN_FAILURE, "", &[])?.operands;
    if operands.is_empty() {
        return Err(runner.usage_error(call, OWN_FAILURE, "missing operand"));
    }
    runner.shell.set_trap(Trap::Signal(Signal::HUP), Some("".into()));
    if runner.terminal(0).is_some() {
        let nothing = runner.system.add_stream(Stream::Null);
        runner.set_descriptor(0, Some(nothing));
    }
    if runner.terminal(1).is_some() {
        let file = runner.open_file("nohup.out", OpenMode::Append);
        let file = file.map_err(|error| {
            runner.program_error(call, OWN_FAILURE, &format!("failed to open 'nohup.out': {error}"))
        })?;
        runner.write_error("nohup: ignoring input and appending output to 'nohup.out'\n");
        let stream = runner.system.add_file(file);
        runner.set_descriptor(1, Some(stream));
    }
    if runner.terminal(2).is_some() {
        let stdout = runner.duplicate(1);
        runner.set_descriptor(2, stdout);
    }
    become_program("nohup", operands)
}

/// `/usr/bin/time`. Only the elapsed time is known, so every format gives the portable one.
pub fn time(runner: &mut Runner, call: &Invocation) -> Result<Next> {
    let options = runner.program_options(
        call,
        OWN_FAILURE,
        "pvf:",
        &[("verbose", 'v'), ("portability", 'p'), ("format", 'f')],
    )?;
    if options.has('v') || options.has('f') {
        runner.write_error(
            "time: -v and -f are not supported in the playground; showing the elapsed time only\n",
        );
    }
    let body = runner.run_program(options.operands, Launcher::Program("time"))?;
    Ok(Next::Become(Frame::Timed { body: Some(body.into()), started: runner.system.clock, posix: true }))
}

fn become_program(name: &'static str, argv: &[String]) -> Result<Next> {
    Ok(Next::Become(Frame::Exec { argv: argv.to_vec(), launcher: Launcher::Program(name) }))
}
