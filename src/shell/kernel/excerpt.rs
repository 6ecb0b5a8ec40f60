//! A copy of the system with only a few of its processes, which costs no more when there are thousands.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::{Pid, Signal, Stream, System, Tag};

impl System {
    /// Of the processes, only those that have one of `tags` live on in it.
    pub fn excerpt(&self, tags: RangeInclusive<Tag>) -> System {
        // The unmarked may share pipes with them, which must be closed.
        let unmarked = self.processes(Tag::default().alone());
        let pids = self.processes(tags).into_iter().chain(unmarked.iter().copied());
        let entries: BTreeMap<Pid, _> =
            pids.filter_map(|pid| Some((pid, self.processes.get(&pid)?.clone()))).collect();
        let mut copy = System {
            files: self.files.clone(),
            host_commands: self.host_commands.clone(),
            file_watchers: self.file_watchers.clone(),
            last_environment: self.last_environment.clone(),
            processes: Default::default(),
            by_tag: Default::default(),
            families: Default::default(),
            runnable: Default::default(),
            sleepers: Default::default(),
            streams: Default::default(),
            captured: Default::default(),
            trace: Default::default(),
            signals_sent: self.signals_sent.clone(),
            yields: self.yields.clone(),
            ..*self
        };
        let mut streams = Vec::new();
        for process in entries.values().map(|entry| &entry.process) {
            let (pid, family) = (process.pid, process.inherited.family);
            copy.by_tag.insert((process.inherited.tag, pid));
            copy.families.extend(self.families.get(&family).map(|members| (family, members.clone())));
            copy.sleepers.extend(process.deadline.and_then(|time| self.sleepers.get(&(time, pid))));
            streams.extend(process.descriptors.iter().map(|&(_, stream)| stream));
            streams.extend(process.saved_descriptors.iter().filter_map(|&(_, stream)| stream));
        }
        while let Some(id) = streams.pop() {
            let Some(shared) = self.streams.get(&id) else { continue };
            if let Stream::PipeWriter { reader: next } | Stream::Labelled { target: next, .. } = shared.stream
            {
                streams.push(next);
            }
            copy.streams.insert(id, shared.clone());
        }
        let queued = entries.values().filter(|entry| entry.process.is_queued).count();
        copy.runnable.extend(self.runnable.iter().filter(|pid| entries.contains_key(pid)).take(queued));
        copy.processes = entries;
        unmarked.into_iter().for_each(|pid| copy.signal(pid, Signal::KILL));
        copy
    }
}
