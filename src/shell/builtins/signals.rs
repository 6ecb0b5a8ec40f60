//! `trap` and `kill`.

use super::SUCCESS;
use super::jobs::job_named;
use super::options::for_each;
use crate::shell::files::ROOT;
use crate::shell::kernel::{Pid, Signal};
use crate::shell::quote::single_quoted;
use crate::shell::run::{Invocation, Next, Result, Runner};
use crate::shell::state::Trap;

pub fn trap(runner: &mut Runner, call: &Invocation) -> Result<Next> {
    let options = runner.options(call, "lp")?;
    let (action, names) = match options.operands {
        _ if options.has('l') => return list_signals(runner),
        names if options.has('p') => return show_traps(runner, names),
        [] => return show_traps(runner, &[]),
        [reset, names @ ..] if reset == "-" => (None, names),
        names @ [first, rest @ ..] if rest.is_empty() || first.parse::<u8>().is_ok() => (None, names),
        [action, names @ ..] => (Some(action.as_str()), names),
    };
    for_each(names, &mut |_, name| {
        let problem =
            if name == "DEBUG" { "not supported in the playground" } else { "invalid signal specification" };
        let trap = trap_named(name).ok_or_else(|| runner.refuse(call, 1, &format!("{name}: {problem}")))?;
        runner.shell.set_trap(trap, action.map(Into::into));
        Ok(())
    })
}

fn trap_named(name: &str) -> Option<Trap> {
    match name.to_ascii_uppercase().as_str() {
        "0" | "EXIT" => Some(Trap::Exit),
        "ERR" => Some(Trap::Error),
        "RETURN" => Some(Trap::Return),
        _ => Signal::parse(name).map(Trap::Signal),
    }
}

fn show_traps(runner: &mut Runner, names: &[String]) -> Result<Next> {
    for (trap, action) in runner.shell.traps.clone().iter() {
        let name = match trap {
            Trap::Exit => "EXIT".to_owned(),
            Trap::Error => "ERR".to_owned(),
            Trap::Return => "RETURN".to_owned(),
            Trap::Signal(signal) => format!("SIG{}", signal.name()),
        };
        if names.is_empty() || names.iter().any(|name| trap_named(name) == Some(*trap)) {
            runner.print(&format!("trap -- {} {name}\n", single_quoted(action)))?;
        }
    }
    SUCCESS
}

fn list_signals(runner: &mut Runner) -> Result<Next> {
    let cell = |signal: Signal| {
        let end = if signal.number().is_multiple_of(5) || signal.number() == 31 { '\n' } else { '\t' };
        format!("{:2}) SIG{}{end}", signal.number(), signal.name())
    };
    runner.print(&(1..=31).filter_map(Signal::from_number).map(cell).collect::<String>()).and(SUCCESS)
}

pub fn kill(runner: &mut Runner, call: &Invocation) -> Result<Next> {
    let (name, targets) = match call.operands() {
        [list, names @ ..] if list == "-l" || list == "-L" => return translate_signals(runner, call, names),
        [option, name, targets @ ..] if option == "-s" || option == "-n" => (name.as_str(), targets),
        [option, targets @ ..] if option.starts_with('-') && option != "--" => (&option[1..], targets),
        targets => ("TERM", targets),
    };
    let targets = if targets.first().is_some_and(|first| first == "--") { &targets[1..] } else { targets };
    let signal = Signal::parse(name);
    if signal.is_none() && name != "0" {
        return Err(runner.refuse(call, 1, &format!("{name}: invalid signal specification")));
    }
    if targets.is_empty() {
        runner.write_error(
            "kill: usage: kill [-s sigspec | -n signum | -sigspec] pid | jobspec ... or kill -l [sigspec]\n",
        );
        return Ok(Next::Status(2));
    }
    for_each(targets, &mut |_, target| {
        send(runner, target, signal).map_err(|problem| runner.refuse(call, 1, &problem))
    })
}

/// Without a signal, only checks that the target is there.
fn send(runner: &mut Runner, target: &str, signal: Option<Signal>) -> std::result::Result<(), String> {
    if target.starts_with('%') {
        let job = job_named(&runner.process.jobs, target)
            .cloned()
            .ok_or_else(|| format!("{target}: no such job"))?;
        signal.inspect(|&signal| runner.signal_job(&job, signal));
        return Ok(());
    }
    let number: i32 =
        target.parse().map_err(|_| format!("{target}: arguments must be process or job IDs"))?;
    let own = &*runner.process;
    let id = if number == 0 { own.inherited.group } else { Pid(number.unsigned_abs()) };
    let neighbours = runner
        .system
        .all_processes()
        .chain([own])
        .filter(|process| process.inherited.host == own.inherited.host);
    let found: Vec<_> = neighbours
        .filter(|process| id == if number > 0 { process.pid } else { process.inherited.group })
        .collect();
    let permitted =
        found.iter().filter(|process| [ROOT, &process.inherited.user].contains(&&*own.inherited.user));
    let pids: Vec<Pid> = permitted.map(|process| process.pid).collect();
    if pids.is_empty() {
        return Err(format!(
            "({target}) - {}",
            if found.is_empty() { "No such process" } else { "Operation not permitted" }
        ));
    }
    runner.system.signals_sent.extend(pids.into_iter().filter_map(|pid| Some((pid, signal?))));
    Ok(())
}

fn translate_signals(runner: &mut Runner, call: &Invocation, names: &[String]) -> Result<Next> {
    if names.is_empty() {
        return list_signals(runner);
    }
    for_each(names, &mut |_, name| {
        let translated = match name.parse::<u8>() {
            Ok(number) => Signal::from_number(number % 128).map(|signal| signal.name().to_owned()),
            Err(_) => Signal::parse(name).map(|signal| signal.number().to_string()),
        };
        let line = translated
            .ok_or_else(|| runner.refuse(call, 1, &format!("{name}: invalid signal specification")))?;
        runner.print(&(line + "\n"))
    })
}
