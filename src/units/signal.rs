//! Linux's signals, by name and number.

pub const SIGKILL: u8 = 9;
pub const SIGTERM: u8 = 15;

/// Each signal's name and `strsignal` text, from signal 1.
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

/// The only names that Slurm's commands take. Other signals must be given by number.
const KNOWN_TO_SLURM: [&str; 17] = [
    "HUP", "INT", "QUIT", "ABRT", "KILL", "ALRM", "TERM", "CHLD", "USR1", "USR2", "PIPE", "URG", "CONT",
    "STOP", "TSTP", "TTIN", "TTOU",
];

/// `USR1`, `sigusr1` or `10`, as a shell reads it. Numbers run from 0 to 64.
pub fn parse_signal(text: &str) -> Option<u8> {
    if let Ok(number) = text.parse::<u8>() {
        return (number <= 64).then_some(number);
    }
    let name = text.to_ascii_uppercase();
    let name = name.strip_prefix("SIG").unwrap_or(&name);
    (1..).zip(SIGNALS).find(|(_, (known, _))| *known == name).map(|(number, _)| number)
}

/// As [`parse_signal`], for `--signal` and `scancel`, which know fewer names.
pub fn parse_slurm_signal(text: &str) -> Option<u8> {
    let is_known = |name| name == "XCPU" || KNOWN_TO_SLURM.contains(&name);
    parse_signal(text)
        .filter(|&number| text.parse::<u8>().is_ok() || signal_name(number).is_some_and(is_known))
}

/// Without `SIG`: `USR1`.
pub fn signal_name(number: u8) -> Option<&'static str> {
    SIGNALS.get(usize::from(number).checked_sub(1)?).map(|&(name, _)| name)
}

/// What `strsignal` says: `Terminated`.
pub fn signal_description(number: u8) -> String {
    match number {
        1..=31 => SIGNALS[usize::from(number) - 1].1.to_owned(),
        34..=64 => format!("Real-time signal {}", number - 34),
        _ => format!("Unknown signal {number}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_numbers() {
        assert_eq!(
            ["sigusr1", "TERM", "9", "65", "x"].map(parse_signal),
            [Some(10), Some(15), Some(9), None, None]
        );
        assert_eq!(["SEGV", "11", "USR2"].map(parse_slurm_signal), [None, Some(11), Some(12)]);
        assert_eq!([0, 18].map(signal_name), [None, Some("CONT")]);
        assert_eq!(signal_description(SIGKILL), "Killed");
    }
}
