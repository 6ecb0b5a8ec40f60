//! `ulimit` and `umask`.

use super::SUCCESS;
use crate::shell::run::{Invocation, Next, Result, Runner};

/// Each limit's letter, name, unit and first value.
const LIMITS: [(char, &str, &str, &str); 10] = [
    ('c', "core file size", "blocks, ", "0"),
    ('d', "data seg size", "kbytes, ", "unlimited"),
    ('f', "file size", "blocks, ", "unlimited"),
    ('l', "max locked memory", "kbytes, ", "unlimited"),
    ('m', "max memory size", "kbytes, ", "unlimited"),
    ('n', "open files", "", "1024"),
    ('s', "stack size", "kbytes, ", "8192"),
    ('t', "cpu time", "seconds, ", "unlimited"),
    ('u', "max user processes", "", "4096"),
    ('v', "virtual memory", "kbytes, ", "unlimited"),
];

/// Soft and hard limits are one, and are remembered but not enforced.
pub fn ulimit(runner: &mut Runner, call: &Invocation) -> Result<Next> {
    let options = runner.options(call, "SHacdflmnstuv")?;
    let mut chosen: Vec<_> = LIMITS.iter().filter(|limit| options.has(limit.0) || options.has('a')).collect();
    if chosen.is_empty() {
        chosen.extend(LIMITS.iter().find(|limit| limit.0 == 'f'));
    }
    for &&(letter, name, unit, first_value) in &chosen {
        let value = runner.shell.limits.get(&letter).map_or(first_value, |value| value).to_owned();
        match options.operands.first().map(String::as_str) {
            Some("hard" | "soft") => {}
            Some(new) if new == "unlimited" || new.parse::<u64>().is_ok() => {
                drop(runner.shell.limits.insert(letter, new.into()))
            }
            Some(new) => return Err(runner.refuse(call, 1, &format!("{new}: invalid number"))),
            None if chosen.len() == 1 => runner.print(&(value + "\n"))?,
            None => runner.print(&format!("{name:<20} {:>19} {value}\n", format!("({unit}-{letter})")))?,
        }
    }
    SUCCESS
}

pub fn umask(runner: &mut Runner, call: &Invocation) -> Result<Next> {
    match runner.options(call, "")?.operands.first() {
        None => runner.print(&format!("{:04o}\n", runner.process.inherited.umask))?,
        Some(text) => {
            let mask = u32::from_str_radix(text, 8).ok().filter(|&mask| mask <= 0o777);
            let problem = format!("{text}: only an octal number up to 777 is supported in the playground");
            runner.process.inherited.umask = mask.ok_or_else(|| runner.refuse(call, 1, &problem))?;
        }
    }
    SUCCESS
}
