//! Looking at processes without changing what they do.

use std::ops::RangeInclusive;

use super::{Context, Entry, Pid, Position, System, Tag, TraceEntry};
use crate::shell::variables::Value;

impl System {
    /// The live processes that have one of `tags`, oldest first.
    pub fn processes(&self, tags: RangeInclusive<Tag>) -> Vec<Pid> {
        let tagged = self.by_tag.range((*tags.start(), Pid(0))..=(*tags.end(), Pid(u32::MAX)));
        let mut pids: Vec<Pid> = tagged.map(|&(_, pid)| pid).collect();
        pids.sort_unstable();
        pids
    }

    pub fn context(&self, pid: Pid) -> Option<Context> {
        let Entry { process, shell } = &**self.processes.get(&pid)?;
        let inherited = &process.inherited;
        Some(Context {
            user: inherited.user.to_string(),
            host: inherited.host.to_string(),
            cwd: inherited.cwd.to_string(),
            environment: shell.variables.environment(),
            tag: inherited.tag,
            lenient: inherited.lenient,
            traced: inherited.traced,
        })
    }

    /// A variable, exported or not.
    pub fn variable(&self, pid: Pid, name: &str) -> Option<String> {
        self.processes.get(&pid)?.shell.variables.text(name).map(str::to_owned)
    }

    /// The variables that the script has set or changed since it started, by name; an array as `(a b c)`.
    pub fn script_variables(&self, pid: Pid) -> Vec<(String, String)> {
        let Some(Entry { shell, .. }) = self.processes.get(&pid).map(|entry| &**entry) else {
            return Vec::new();
        };
        let mut changed = Vec::new();
        for (name, variable) in shell.variables.iter() {
            let text = match &variable.value {
                value if shell.initial_variables.get(name).is_some_and(|initial| initial.value == *value) => {
                    continue;
                }
                Value::Unset => continue,
                Value::Text(text) => text.to_string(),
                Value::Array(array) => format!("({})", array.values().cloned().collect::<Vec<_>>().join(" ")),
            };
            changed.push((name.to_owned(), text));
        }
        changed
    }

    /// The line being run, last, after the lines that led there: calls of functions, of `source` and of
    /// other scripts, through `bash -c` and `spawn_child` too. The comments above a command are found here.
    pub fn positions(&self, pid: Pid) -> Vec<Position> {
        self.processes.get(&pid).map(|entry| entry.shell.positions()).unwrap_or_default()
    }

    /// Makes `run` yield [`Yield::Line`](super::Yield::Line) whenever the process comes to a command of its
    /// own script.
    pub fn watch_lines(&mut self, pid: Pid, watched: bool) {
        if let Some(process) = self.process_mut(pid) {
            process.lines_are_watched = watched;
        }
    }

    /// What traced processes have done since the last call.
    pub fn take_trace(&mut self) -> Vec<TraceEntry> {
        std::mem::take(&mut self.trace)
    }
}
