//! `timeout`.

use super::parse_duration;
use super::wrappers::OWN_FAILURE;
use crate::shell::kernel::{Ending, Pid, Signal};
use crate::shell::run::{Frame, Invocation, Launcher, Next, Result, Runner, Stop};

const TIMED_OUT: u8 = 124;

#[derive(Clone)]
pub struct Timeout {
    /// It leads a process group, all of which is signalled.
    child: Pid,
    /// The signals to send, last first, each after its delay in milliseconds.
    alarms: Vec<(i64, Signal)>,
    has_timed_out: bool,
    preserves_status: bool,
}

pub fn timeout(runner: &mut Runner, call: &Invocation) -> Result<Next> {
    let long = [("signal", 's'), ("kill-after", 'k'), ("preserve-status", 'p'), ("foreground", 'f')];
    let options = runner.program_options(call, OWN_FAILURE, "s:k:", &long)?;
    let Some((limit, argv)) = options.operands.split_first().filter(|(_, argv)| !argv.is_empty()) else {
        return Err(runner.usage_error(call, OWN_FAILURE, "missing operand"));
    };
    let name = options.value('s').unwrap_or("TERM");
    let signal = Signal::parse(name)
        .ok_or_else(|| runner.usage_error(call, OWN_FAILURE, &format!("{name}: invalid signal")))?;
    let mut alarms = Vec::new();
    for (text, signal) in
        options.value('k').map(|text| (text, Signal::KILL)).into_iter().chain([(limit.as_str(), signal)])
    {
        match parse_duration(text) {
            Some(0) => alarms.clear(),
            Some(millis) => alarms.push((millis, signal)),
            None => {
                return Err(runner.usage_error(
                    call,
                    OWN_FAILURE,
                    &format!("invalid time interval ‘{text}’"),
                ));
            }
        }
    }
    let mut child = runner.fork_program(argv, Launcher::Program("timeout"))?;
    child.process.inherited.group = child.process.pid;
    let child = runner.adopt(child, &[]);
    Ok(Next::Become(Frame::Timeout(Timeout {
        child,
        alarms,
        has_timed_out: false,
        preserves_status: options.has('p'),
    })))
}

impl Timeout {
    pub fn step(&mut self, runner: &mut Runner) -> Result<Next> {
        match runner.collect(self.child) {
            Some(ending) if self.has_timed_out && ending != Ending::Killed(Signal::KILL) => {
                return Ok(Next::Status(if self.preserves_status { ending.status() } else { TIMED_OUT }));
            }
            Some(ending) => return Err(Stop::Exit(ending)),
            None => {}
        }
        let forwarded = std::mem::take(&mut runner.process.pending_signals);
        forwarded.into_iter().for_each(|signal| self.send(runner, signal));
        let (_, signal) = self.alarms.pop_if(|(delay, _)| runner.has_waited(*delay)).ok_or(Stop::Blocked)?;
        self.has_timed_out = true;
        self.send(runner, signal);
        Ok(Next::Again)
    }

    fn send(&self, runner: &mut Runner, signal: Signal) {
        let group = runner.system.group(self.child);
        runner.system.signals_sent.extend(group.into_iter().map(|pid| (pid, signal)));
    }
}
