//! The daily clean-up of an area: it warns the owners of old files, and deletes those that stay unused.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crate::commands::{Cluster, Message, Topic};
use crate::shell::files::{Caller, FileId, Kind, Metadata, path};
use crate::site::{Purge, StorageArea};
use crate::units::{DAY, Seconds, Time, count_of, format_bytes_words, format_moment_as};

/// A message names no more files than this.
const MOST_LISTED: usize = 50;

/// What one area's clean-up remembers.
#[derive(Clone)]
pub struct Sweep {
    area: usize,
    volume: FileId,
    last_run: Time,
    /// The volume's `arrivals` when the area was last seen empty. It does not run until they change,
    /// so that a world with nothing to clean up comes to rest.
    empty_at: Option<u64>,
    /// The files whose owners have been told, each with its last use at the time.
    warned: Rc<BTreeSet<(FileId, Time)>>,
}

/// A file that a purge will delete unless it is used.
#[derive(Clone, Debug, PartialEq)]
pub struct Expiry {
    pub path: String,
    pub owner: Rc<str>,
    pub size: u64,
    pub last_used: Time,
    pub deleted_at: Time,
    /// Its owner has been mailed about it.
    pub is_warned: bool,
    id: FileId,
}

impl Sweep {
    pub(super) fn new(area: usize, volume: FileId, now: Time) -> Self {
        Self { area, volume, last_run: now, empty_at: Some(0), warned: Rc::default() }
    }
}

impl Cluster {
    /// The user's files in every area that is purged, the first to go first.
    pub fn expiring_files(&self, user: &str) -> Vec<Expiry> {
        let mut files: Vec<Expiry> = self.sweeps.iter().flat_map(|sweep| self.expiries(sweep)).collect();
        files.retain(|file| &*file.owner == user);
        files.sort_by_key(|file| file.deleted_at);
        files
    }

    pub(in crate::commands) fn next_sweep(&self) -> Option<Time> {
        self.sweeps.iter().filter_map(|sweep| self.next_run(sweep)).min()
    }

    /// Runs one clean-up. False if none is due.
    pub fn sweep(&mut self) -> bool {
        let (site, now) = (self.simulation.site().clone(), self.simulation.now());
        let Some(index) = self.sweeps.iter().position(|sweep| self.next_run(sweep) == Some(now)) else {
            return false;
        };
        let area = &site.about.storage[self.sweeps[index].area];
        let Some(purge) = &area.purge else { return false };
        let files = self.expiries(&self.sweeps[index]);
        let (gone, mut kept): (Vec<_>, Vec<_>) = files.into_iter().partition(|file| file.deleted_at <= now);
        for file in &gone {
            _ = self.system.files.remove_file(Caller::root(now), &file.path);
        }
        let is_endangered = |file: &Expiry| match purge.warn_days {
            Some(days) => !file.is_warned && now - file.last_used >= Seconds::from(days) * DAY,
            None => purge.is_warning_day(now) && file.deleted_at <= purge.next_deletion(now + 1),
        };
        let endangered: Vec<Expiry> = kept.iter().filter(|file| is_endangered(file)).cloned().collect();
        kept.iter_mut().for_each(|file| file.is_warned |= is_endangered(file));
        for (owner, files) in by_owner(gone) {
            self.mail.deliver(obituary(area, purge, owner, &files, now));
        }
        for (owner, files) in by_owner(endangered) {
            self.mail.deliver(warning(area, purge, owner, &files, now));
        }
        let is_empty = kept.is_empty();
        kept.retain(|file| file.is_warned);
        let arrivals = self.system.files.volume(self.sweeps[index].volume).map(|volume| volume.arrivals);
        let sweep = &mut self.sweeps[index];
        (sweep.last_run, sweep.empty_at) = (now, arrivals.filter(|_| is_empty));
        sweep.warned = Rc::new(kept.iter().map(|file| (file.id, file.last_used)).collect());
        self.write_lists(purge, kept);
        true
    }

    fn next_run(&self, sweep: &Sweep) -> Option<Time> {
        let is_awake = sweep.empty_at != Some(self.system.files.volume(sweep.volume)?.arrivals);
        let purge = self.simulation.site().about.storage[sweep.area].purge.as_ref().filter(|_| is_awake)?;
        Some(purge.next_run(self.simulation.now().max(sweep.last_run + 1)))
    }

    fn expiries(&self, sweep: &Sweep) -> Vec<Expiry> {
        let about = &self.simulation.site().about;
        let area = &about.storage[sweep.area];
        let Some(purge) = &area.purge else { return Vec::new() };
        let next_run = self.simulation.now().max(sweep.last_run + 1);
        let lists = purge.list.as_deref().map(path::folder_name);
        let is_purged = |(name, file): &(String, Metadata)| {
            file.kind != Kind::Folder
                && about.area_of(name).is_some_and(|own| own.path == area.path)
                && Some(path::folder_name(name)) != lists
        };
        let expiry = |(path, file): (String, Metadata)| {
            let last_used =
                if purge.counts_changes { file.accessed.max(file.changed) } else { file.accessed };
            let deleted_at = purge.next_deletion(purge.ripe_at(last_used).max(next_run));
            let is_warned = sweep.warned.contains(&(file.id, last_used));
            Expiry { path, owner: file.owner, size: file.size, last_used, deleted_at, is_warned, id: file.id }
        };
        self.system.files.survey(area.top()).into_iter().filter(is_purged).map(expiry).collect()
    }

    /// Replaces the files in which owners find what they have been warned about.
    fn write_lists(&mut self, purge: &Purge, warned: Vec<Expiry>) {
        let Some(pattern) = &purge.list else { return };
        let (site, root) = (self.simulation.site(), Caller::root(self.simulation.now()));
        let (files, owners) = (&mut self.system.files, by_owner(warned));
        for user in &site.accounts.users {
            let list = pattern.replace("{user}", &user.name);
            _ = match owners.get(user.name.as_str()) {
                Some(own) => {
                    let text: String = own.iter().map(|file| format!("{}\n", file.path)).collect();
                    let made = files.create_folders(root, path::folder_name(&list));
                    made.and_then(|()| files.write(root, &list, text.as_bytes()))
                }
                None => files.remove_file(root, &list),
            };
        }
    }
}

fn by_owner(files: Vec<Expiry>) -> BTreeMap<Rc<str>, Vec<Expiry>> {
    let mut owners: BTreeMap<_, Vec<_>> = BTreeMap::new();
    files.into_iter().for_each(|file| owners.entry(file.owner.clone()).or_default().push(file));
    owners
}

fn warning(area: &StorageArea, purge: &Purge, owner: Rc<str>, files: &[Expiry], now: Time) -> Message {
    let first = files.iter().map(|file| file.deleted_at).min().unwrap_or(now);
    let subject = format!(
        "{} in {} will be deleted on {}",
        count(files),
        area.top(),
        format_moment_as(first, "%-d %B")
    );
    let list =
        purge.list.as_ref().map(|list| format!("\nThe whole list is in {}.", list.replace("{user}", &owner)));
    let body = format!(
        "Files in {} are deleted once nobody has used them for {} days, and cannot be recovered.\n\
         To keep these, use them or copy them elsewhere before {}.{}\n\n{}",
        area.top(),
        purge.days,
        format_moment_as(first, "%H:%M on %A %-d %B"),
        list.unwrap_or_default(),
        listing(area, files),
    );
    Message { time: now, user: owner, topic: Topic::PurgeWarning, subject, body }
}

fn obituary(area: &StorageArea, purge: &Purge, owner: Rc<str>, files: &[Expiry], now: Time) -> Message {
    let subject = format!("Deleted {} from {}", count(files), area.top());
    let body = format!(
        "Nobody had used these for {} days. They cannot be recovered.\n\n{}",
        purge.days,
        listing(area, files)
    );
    Message { time: now, user: owner, topic: Topic::Purged, subject, body }
}

fn count(files: &[Expiry]) -> String {
    count_of(files.len(), "file")
}

fn listing(area: &StorageArea, files: &[Expiry]) -> String {
    let line = |file: &Expiry| format!("  {} ({})\n", file.path, format_bytes_words(file.size, area.base()));
    let more = files.len().checked_sub(MOST_LISTED + 1).map(|more| format!("  and {} more\n", more + 1));
    files.iter().take(MOST_LISTED).map(line).chain(more).collect()
}
