//! Volumes in the tree, and the charging of each file to its holders.

use std::rc::Rc;

use super::quota::Amount;
use super::{Body, Caller, FileId, FileSystem, Follow, Holder, Kind, Metadata, Result, Volume, path};

/// Where a file is, as far as quotas go. Each is named by its top folder.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Region {
    pub volume: Option<FileId>,
    /// The folder whose quota it counts against.
    pub folder: Option<FileId>,
}

/// When a change is made, and whether by root, whom no quota binds.
#[derive(Clone, Copy)]
pub(super) struct Payer {
    pub now: i64,
    pub is_exempt: bool,
}

impl Caller<'_> {
    pub(super) fn payer(&self) -> Payer {
        Payer { now: self.now, is_exempt: self.is_root() }
    }
}

impl Metadata {
    /// Space taken on a disk with 4 KiB blocks.
    pub fn disk_usage(&self) -> u64 {
        if self.kind == Kind::Link { 0 } else { self.size.div_ceil(4096).saturating_mul(4096) }
    }

    /// Those whom it counts against on its volume.
    pub fn holders(&self) -> impl Iterator<Item = Holder> + use<> {
        let owners = [Holder::User(self.owner.clone()), Holder::Group(self.group.clone()), Holder::Everyone];
        self.region.folder.map(Holder::Folder).into_iter().chain(owners)
    }

    fn amount(&self) -> Amount {
        [self.disk_usage(), self.count]
    }

    fn charges(&self) -> Vec<(FileId, Holder)> {
        let on = |volume| self.holders().map(|holder| (volume, holder)).collect();
        self.region.volume.map(on).unwrap_or_default()
    }
}

impl FileSystem {
    /// Makes a folder the top of a volume of `size` bytes, unless it is one.
    pub fn mount(&mut self, folder: &str, size: u64, now: i64) -> Result<FileId> {
        let (root, id) = (Caller::root(now), self.metadata(Caller::root(now), folder)?.id);
        if !self.volumes.contains_key(&id) {
            self.volumes.insert_mut(id, Volume::new(size));
            self.relocate(id, Region { volume: Some(id), folder: None }, None, root.payer())?;
        }
        Ok(id)
    }

    /// Removes a folder with all that is in it, and its volume if it is the top of one.
    pub fn discard(&mut self, folder: &str, now: i64) {
        for (name, file) in self.survey(folder).into_iter().rev() {
            self.volumes.remove_mut(&file.id);
            let remove = if file.kind == Kind::Folder { Self::remove_folder } else { Self::remove_file };
            // Nothing can stop root, and a folder comes after all that it held.
            _ = remove(self, Caller::root(now), &name);
        }
    }

    /// Counts all that is in a folder against the folder itself, from now on.
    pub fn meter_folder(&mut self, folder: &str, now: i64) -> Result<Holder> {
        let file = self.metadata(Caller::root(now), folder)?;
        self.relocate(
            file.id,
            Region { folder: Some(file.id), ..file.region },
            None,
            Caller::root(now).payer(),
        )?;
        Ok(Holder::Folder(file.id))
    }

    pub fn volume(&self, id: FileId) -> Option<&Volume> {
        self.volumes.get(&id)
    }

    pub fn volume_mut(&mut self, id: FileId) -> Option<&mut Volume> {
        self.volumes.get_mut(&id)
    }

    /// `top` and all below it, each folder before what it holds. It counts as no access.
    pub fn survey(&self, top: &str) -> Vec<(String, Metadata)> {
        let first = self.find(Caller::root(0), top, Follow::AllButLast);
        let mut unseen: Vec<_> = first.into_iter().map(|node| (top.to_owned(), node)).collect();
        let mut found = Vec::new();
        while let Some((name, node)) = unseen.pop() {
            if let Body::Folder(entries) = &node.body {
                unseen.extend(
                    entries.iter().rev().map(|(inner, &id)| (path::join(&name, inner), self.node(id))),
                );
            }
            found.push((name, node.metadata.clone()));
        }
        found
    }

    /// Changes a file's size, owners or region, if those who would then hold it have room.
    pub(super) fn revise(&mut self, id: FileId, payer: Payer, change: &dyn Fn(&mut Metadata)) -> Result<()> {
        let old = self.node(id).metadata.clone();
        let mut new = Metadata { changed: payer.now, ..old.clone() };
        change(&mut new);
        if (old.amount(), old.region, &old.owner, &old.group)
            != (new.amount(), new.region, &new.owner, &new.group)
        {
            self.recharge(Some(&old), Some(&new), payer)?;
        }
        self.node_mut(id).metadata = new;
        Ok(())
    }

    /// Brings the ledgers from one state of a file to another. `None` is a file that does not exist.
    pub(super) fn recharge(
        &mut self,
        old: Option<&Metadata>,
        new: Option<&Metadata>,
        payer: Payer,
    ) -> Result<()> {
        let [before, after] = [old, new].map(|file| file.map(Metadata::charges).unwrap_or_default());
        let [given_up, taken] = [old, new].map(|file| file.map(Metadata::amount).unwrap_or_default());
        let freed = |charge: &(FileId, Holder)| if before.contains(charge) { given_up } else { [0; 2] };
        for charge @ (volume, holder) in &after {
            if let Some(volume) =
                self.volume(*volume).filter(|_| !payer.is_exempt || *holder == Holder::Everyone)
            {
                volume.allows(holder, freed(charge), taken, payer.now)?;
            }
        }
        let left = before.iter().filter(|charge| !after.contains(charge)).map(|charge| (charge, [0; 2]));
        for (charge @ (volume, holder), amount) in left.chain(after.iter().map(|charge| (charge, taken))) {
            if let Some(volume) = self.volume_mut(*volume) {
                volume.change(holder.clone(), freed(charge), amount, payer.now);
            }
        }
        Ok(())
    }

    /// Puts a file and all below it in `region`, and in `group` if one is given.
    pub(super) fn relocate(
        &mut self,
        top: FileId,
        region: Region,
        group: Option<Rc<str>>,
        payer: Payer,
    ) -> Result<()> {
        let mut unseen = vec![(top, region)];
        while let Some((id, mut region)) = unseen.pop() {
            let old = self.node(id).metadata.region;
            if id != top && old.volume == Some(id) {
                continue;
            }
            if old.folder == Some(id) && old.volume == region.volume {
                region = old;
            }
            self.revise(id, payer, &|file| {
                file.region = region;
                group.iter().for_each(|group| file.group = group.clone());
            })?;
            if let Body::Folder(entries) = &self.node(id).body {
                unseen.extend(entries.values().map(|&inner| (inner, region)));
            }
        }
        Ok(())
    }

    pub(super) fn count_arrival(&mut self, region: Region) {
        if let Some(volume) = region.volume.and_then(|id| self.volume_mut(id)) {
            volume.arrivals += 1;
        }
    }
}
