//! Signals by name and number, as on Linux.

/// A signal from 1 to 31.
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
        (1..=SIGNALS.len()).contains(&usize::from(number)).then_some(Signal(number))
    }

    /// Reads `15`, `TERM` or `SIGTERM`, in either case.
    pub fn parse(text: &str) -> Option<Signal> {
        if let Ok(number) = text.parse() {
            return Signal::from_number(number);
        }
        let upper = text.to_ascii_uppercase();
        let name = upper.strip_prefix("SIG").unwrap_or(&upper);
        Signal::all().find(|signal| signal.name() == name)
    }

    pub fn all() -> impl Iterator<Item = Signal> {
        (1..).map_while(Signal::from_number)
    }

    pub fn number(self) -> u8 {
        self.0
    }

    /// Such as `TERM`.
    pub fn name(self) -> &'static str {
        SIGNALS[usize::from(self.0) - 1].0
    }

    /// Such as `Terminated`.
    pub fn description(self) -> &'static str {
        SIGNALS[usize::from(self.0) - 1].1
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

const SIGNALS: [(&str, &str); 31] = [
    ("HUP", "Hangup"),
    ("INT", "Interrupt"),
    ("QUIT", "Quit"),
    ("ILL", "Illegal instruction"),
    ("TRAP", "Trace/breakpoint trap"),
    ("ABRT", "Aborted"),
    ("BUS", "Bus error"),
    ("FPE", "Floating point exception"),
    ("KILL", "Killed"),
    ("USR1", "User defined signal 1"),
    ("SEGV", "Segmentation fault"),
    ("USR2", "User defined signal 2"),
    ("PIPE", "Broken pipe"),
    ("ALRM", "Alarm clock"),
    ("TERM", "Terminated"),
    ("STKFLT", "Stack fault"),
    ("CHLD", "Child exited"),
    ("CONT", "Continued"),
    ("STOP", "Stopped (signal)"),
    ("TSTP", "Stopped"),
    ("TTIN", "Stopped (tty input)"),
    ("TTOU", "Stopped (tty output)"),
    ("URG", "Urgent I/O condition"),
    ("XCPU", "CPU time limit exceeded"),
    ("XFSZ", "File size limit exceeded"),
    ("VTALRM", "Virtual timer expired"),
    ("PROF", "Profiling timer expired"),
    ("WINCH", "Window changed"),
    ("IO", "I/O possible"),
    ("PWR", "Power failure"),
    ("SYS", "Bad system call"),
];
