//! Signals by name and number, as on Linux.

use crate::units::{parse_signal, signal_description, signal_name};

/// A signal from 1 to 64.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Signal(u8);

impl Signal {
    pub const HUP: Signal = Signal(1);
    pub const INT: Signal = Signal(2);
    pub const QUIT: Signal = Signal(3);
    pub const KILL: Signal = Signal(9);
    pub const PIPE: Signal = Signal(13);
    pub const TERM: Signal = Signal(15);
    pub const CONT: Signal = Signal(18);
    pub const STOP: Signal = Signal(19);

    pub fn from_number(number: u8) -> Option<Signal> {
        (1..=64).contains(&number).then_some(Signal(number))
    }

    /// Reads `15`, `TERM` or `SIGTERM`, in either case.
    pub fn parse(text: &str) -> Option<Signal> {
        Signal::from_number(parse_signal(text)?)
    }

    pub fn number(self) -> u8 {
        self.0
    }

    /// Such as `TERM`.
    pub fn name(self) -> &'static str {
        signal_name(self.0).unwrap_or("RTMIN")
    }

    /// Such as `Terminated`.
    pub fn description(self) -> String {
        signal_description(self.0)
    }

    /// Whether it ends a process that has no handler for it.
    pub fn is_fatal(self) -> bool {
        !matches!(self.0, 17..=23 | 28)
    }

    /// Whether it suspends a process that has no handler for it.
    pub fn is_stop(self) -> bool {
        matches!(self.0, 19..=22)
    }
}
