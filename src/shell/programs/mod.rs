//! The programs that take time or run other programs, and so need the process table. Each runs as a builtin
//! would, but in a process of its own.

mod timeout;
mod watch;
mod wrappers;
mod xargs;

pub use timeout::Timeout;
pub use watch::Watch;
pub use xargs::Xargs;

use super::builtins::options::Options;
use super::builtins::{self, Builtin, SUCCESS, verdict};
use super::run::{Invocation, Next, Result, Runner, Stop};

const PROGRAMS: &[(&str, Builtin)] = &[
    ("bash", start_shell),
    ("env", wrappers::env),
    ("nice", wrappers::nice),
    ("nohup", wrappers::nohup),
    ("printenv", printenv),
    ("sh", start_shell),
    ("sleep", sleep),
    ("stdbuf", wrappers::stdbuf),
    ("time", wrappers::time),
    ("timeout", timeout::timeout),
    ("watch", watch::watch),
    ("which", which),
    ("xargs", xargs::xargs),
];

/// The builtins that are programs too, for `srun echo` or `xargs printf`.
const BUILTIN_TWINS: [&str; 8] = ["[", "echo", "false", "kill", "printf", "pwd", "test", "true"];

/// Over 30,000 years: `sleep infinity`.
const LONGEST_MILLIS: i64 = 1 << 50;

pub fn find(name: &str) -> Option<Builtin> {
    let own = PROGRAMS.iter().find(|(known, _)| *known == name).map(|(_, program)| *program);
    own.or_else(|| builtins::find(name).filter(|_| BUILTIN_TWINS.contains(&name)))
}

pub fn names<'a>() -> impl Iterator<Item = &'a str> {
    PROGRAMS.iter().map(|(name, _)| *name)
}

/// Milliseconds, rounded up, from `2`, `0.5`, `10m`, `1.5h`, `1d` or `infinity`.
pub fn parse_duration(text: &str) -> Option<i64> {
    if text == "inf" || text == "infinity" {
        return Some(LONGEST_MILLIS);
    }
    let units = [('s', 1), ('m', 60), ('h', 3600), ('d', 86_400)];
    let (number, unit) = units
        .iter()
        .find_map(|&(suffix, unit)| Some((text.strip_suffix(suffix)?, unit)))
        .unwrap_or((text, 1));
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let digits = [whole, fraction].concat();
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let micros: u64 = format!("{whole}{fraction:0<6.6}").parse().unwrap_or(u64::MAX);
    Some(LONGEST_MILLIS.min(micros.saturating_mul(unit).div_ceil(1000) as i64))
}

fn start_shell(runner: &mut Runner, call: &Invocation) -> Result<Next> {
    runner.start_shell(call)
}

fn sleep(runner: &mut Runner, call: &Invocation) -> Result<Next> {
    if call.operands().is_empty() {
        return Err(runner.usage_error(call, 1, "missing operand"));
    }
    let mut total = 0;
    for operand in call.operands() {
        let problem = || format!("invalid time interval ‘{}’", operand.escape_debug());
        let millis = parse_duration(operand).ok_or_else(|| runner.usage_error(call, 1, &problem()))?;
        total = LONGEST_MILLIS.min(total + millis);
    }
    if runner.has_waited(total) { SUCCESS } else { Err(Stop::Blocked) }
}

fn printenv(runner: &mut Runner, call: &Invocation) -> Result<Next> {
    let names = runner.program_options(call, 2, "", &[])?.operands;
    if names.is_empty() {
        return wrappers::print_environment(runner, '\n');
    }
    let environment = runner.shell.variables.environment();
    let values = names.iter().filter_map(|name| environment.iter().find(|(known, _)| known == name));
    let lines: Vec<String> = values.map(|(_, value)| format!("{value}\n")).collect();
    runner.print(&lines.concat()).and(verdict(lines.len() == names.len()))
}

fn which(runner: &mut Runner, call: &Invocation) -> Result<Next> {
    let names = runner.program_options(call, 2, "", &[])?.operands;
    let lines: Vec<String> =
        names.iter().filter_map(|name| runner.path_of(name)).map(|path| path + "\n").collect();
    runner.print(&lines.concat()).and(verdict(!names.is_empty() && lines.len() == names.len()))
}

impl Runner<'_> {
    fn program_options<'a>(
        &mut self,
        call: &'a Invocation,
        status: u8,
        letters: &str,
        long: &[(&str, char)],
    ) -> Result<Options<'a>> {
        Options::parse(call.operands(), letters, long)
            .map_err(|problem| self.program_error(call, status, &problem))
    }

    fn usage_error(&mut self, call: &Invocation, status: u8, message: &str) -> Stop {
        self.program_error(
            call,
            status,
            &format!("{message}\nTry '{} --help' for more information.", call.name()),
        )
    }

    fn program_error(&mut self, call: &Invocation, status: u8, message: &str) -> Stop {
        self.write_error(&format!("{}: {message}\n", call.name()));
        Stop::Failed(status)
    }
}
