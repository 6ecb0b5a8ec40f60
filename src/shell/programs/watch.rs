//! `watch`.

use super::parse_duration;
use crate::shell::run::{Frame, Invocation, Launcher, Next, Result, Runner, Stop};
use crate::shell::tools::date::strftime;

const SHORTEST_INTERVAL: i64 = 100;
const WIDTH: usize = 80;

#[derive(Clone)]
pub struct Watch {
    command: String,
    /// In milliseconds.
    interval: i64,
    has_title: bool,
    has_run: bool,
}

pub fn watch(runner: &mut Runner, call: &Invocation) -> Result<Next> {
    let options = runner.program_options(call, 1, "tn:", &[("interval", 'n'), ("no-title", 't')])?;
    let text = options.value('n').unwrap_or("2");
    let interval = parse_duration(text)
        .ok_or_else(|| runner.program_error(call, 1, &format!("failed to parse argument: '{text}'")))?;
    if options.operands.is_empty() {
        return Err(runner.usage_error(call, 1, "missing command"));
    }
    let (command, interval) = (options.operands.join(" "), interval.max(SHORTEST_INTERVAL));
    Ok(Next::Become(Frame::Watch(Watch { command, interval, has_title: !options.has('t'), has_run: false })))
}

impl Watch {
    pub fn step(&mut self, runner: &mut Runner) -> Result<Next> {
        if self.has_run && !runner.has_waited(self.interval) {
            return Err(Stop::Blocked);
        }
        self.has_run = true;
        runner.print("\x1b[H\x1b[2J")?;
        if self.has_title {
            let left =
                format!("Every {}.{}s: {}", self.interval / 1000, self.interval % 1000 / 100, self.command);
            let right = format!(
                "{}: {}",
                runner.process.inherited.host,
                strftime("%a %b %e %T %Y", runner.system.now())
            );
            runner.print(&format!(
                "{left:<width$}  {right}\n\n",
                width = WIDTH.saturating_sub(right.len() + 2)
            ))?;
        }
        let argv = ["/bin/sh", "-c", &self.command].map(str::to_owned);
        runner.run_program(&argv, Launcher::Program("watch")).map(Next::Call)
    }
}
