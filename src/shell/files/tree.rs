//! Making, removing and renaming the names in folders.

use super::lookup::{Entry, Follow};
use super::{
    Body, Caller, ENTRY_COST, FOLDER_SIZE, FileError, FileId, FileSystem, Kind, Metadata, Node, Payer,
    Permission, Region, Result, path,
};

const SET_GROUP: u32 = 0o2000;
const STICKY: u32 = 0o1000;

impl FileSystem {
    pub fn create_folder(&mut self, caller: Caller, path: &str) -> Result<()> {
        self.create(caller, path, Body::empty_folder(), 0o777).map(drop)
    }

    /// Makes a folder and those above it, as `mkdir -p` does.
    pub fn create_folders(&mut self, caller: Caller, path: &str) -> Result<()> {
        for folder in path::ancestors(path) {
            if !self.is_folder(caller, folder) {
                self.create_folder(caller, folder)?;
            }
        }
        Ok(())
    }

    /// Makes the missing folders of `path` the caller's own, whoever owns the folder above:
    /// for a script that names places which the playground has never seen.
    pub fn assume_folder(&mut self, caller: Caller, path: &str) -> Result<()> {
        for folder in path::ancestors(path) {
            let place = self.locate(caller, folder, Follow::All)?;
            if place.id().is_err() {
                let entry = place.entry()?;
                self.create_entry(caller, &entry, Body::empty_folder(), 0o777)?;
            }
        }
        Ok(())
    }

    pub fn create_symbolic_link(&mut self, caller: Caller, target: &str, path: &str) -> Result<()> {
        match target.len() {
            0 => Err(FileError::NotFound),
            1..ENTRY_COST => {
                self.create(Caller { umask: 0, ..caller }, path, Body::Link(target.into()), 0o777).map(drop)
            }
            _ => Err(FileError::NameTooLong),
        }
    }

    pub fn create_hard_link(&mut self, caller: Caller, target: &str, path: &str) -> Result<()> {
        let target = self.link_metadata(caller, target)?;
        let entry = self.vacancy(caller, path)?;
        if target.kind == Kind::Folder {
            return Err(FileError::NotPermitted);
        }
        if target.region != self.node(entry.folder).metadata.region {
            return Err(FileError::CrossDevice);
        }
        self.reserve(ENTRY_COST)?;
        self.node_mut(target.id).metadata.links += 1;
        self.set_entry(&entry, Some(target.id), caller.now);
        Ok(())
    }

    /// Removes anything but a folder.
    pub fn remove_file(&mut self, caller: Caller, path: &str) -> Result<()> {
        let (entry, id) = self.removable(caller, path)?;
        if self.node(id).metadata.kind == Kind::Folder {
            return Err(FileError::IsAFolder);
        }
        self.unlink(&entry, id, caller.now)
    }

    /// Removes an empty folder.
    pub fn remove_folder(&mut self, caller: Caller, path: &str) -> Result<()> {
        let (entry, id) = self.removable(caller, path)?;
        if self.node(id).metadata.kind != Kind::Folder {
            return Err(FileError::NotAFolder);
        }
        self.unlink(&entry, id, caller.now)
    }

    /// Gives a file or folder a new name, replacing one of the same sort that has it. If it does not
    /// fit in its new place, nothing changes.
    pub fn rename(&mut self, caller: Caller, from: &str, to: &str) -> Result<()> {
        let mut changed = self.clone();
        changed.move_entry(caller, from, to)?;
        *self = changed;
        Ok(())
    }

    fn move_entry(&mut self, caller: Caller, from: &str, to: &str) -> Result<()> {
        let (source, id) = self.removable(caller, from)?;
        let place = self.locate(caller, to, Follow::AllButLast)?;
        let target = place.entry()?;
        if target.id == Some(id) {
            return Ok(());
        }
        if place.passes_through(id) {
            return Err(FileError::InvalidArgument);
        }
        self.require(caller, &self.node(target.folder).metadata, Permission::Write)?;
        match (target.id, self.node(id).metadata.kind) {
            (Some(_), Kind::Folder) => self.remove_folder(caller, to)?,
            (Some(_), _) => self.remove_file(caller, to)?,
            (None, kind) if kind != Kind::Folder && to.ends_with('/') => return Err(FileError::NotAFolder),
            (None, _) => {}
        }
        let (folder, old) = (self.node(target.folder).metadata.clone(), self.node(id).metadata.region);
        if folder.region != old {
            // On another volume it is a copy, and so takes the group that the folder hands down.
            let inherits = folder.mode & SET_GROUP != 0 && folder.region.volume != old.volume;
            self.relocate(id, folder.region, inherits.then_some(folder.group), caller.payer())?;
        }
        self.node_mut(id).metadata.changed = caller.now;
        self.count_arrival(folder.region);
        self.set_entry(&source, None, caller.now);
        self.set_entry(&target, Some(id), caller.now);
        Ok(())
    }

    pub(super) fn create(&mut self, caller: Caller, path: &str, body: Body, mode: u32) -> Result<FileId> {
        let entry = self.vacancy(caller, path)?;
        self.create_entry(caller, &entry, body, mode)
    }

    pub(super) fn add_node(&mut self, caller: Caller, body: Body, mode: u32) -> FileId {
        let id = FileId(self.next_id);
        self.next_id += 1;
        let (kind, size) = match &body {
            Body::File(content) => (Kind::File, content.size()),
            Body::Folder(_) => (Kind::Folder, FOLDER_SIZE),
            Body::Link(target) => (Kind::Link, target.len() as u64),
            Body::Null => (Kind::Device, 0),
        };
        let metadata = Metadata {
            id,
            kind,
            owner: caller.user.into(),
            group: self.primary_group(caller.user),
            mode: mode & !caller.umask,
            size,
            links: if kind == Kind::Folder { 2 } else { 1 },
            modified: caller.now,
            accessed: caller.now,
            changed: caller.now,
            count: 1,
            region: Region::default(),
        };
        self.nodes.insert_mut(id, Node { metadata, body });
        id
    }

    fn create_entry(&mut self, caller: Caller, entry: &Entry, body: Body, mode: u32) -> Result<FileId> {
        self.reserve(ENTRY_COST)?;
        let id = self.add_node(caller, body, mode);
        let folder = self.node(entry.folder).metadata.clone();
        let placed = self.revise(id, caller.payer(), &|created| {
            created.region = folder.region;
            if folder.mode & SET_GROUP != 0 {
                created.group = folder.group.clone();
                created.mode |= if created.kind == Kind::Folder { SET_GROUP } else { 0 };
            }
        });
        if let Err(error) = placed {
            self.nodes.remove_mut(&id);
            self.held -= ENTRY_COST;
            return Err(error);
        }
        if self.node(id).metadata.kind != Kind::Folder {
            self.count_arrival(folder.region);
        }
        self.set_entry(entry, Some(id), caller.now);
        Ok(id)
    }

    /// A free name that the caller may take.
    fn vacancy(&self, caller: Caller, path: &str) -> Result<Entry> {
        let place = self.locate(caller, path, Follow::AllButLast)?;
        if place.id().is_ok() {
            return Err(FileError::AlreadyExists);
        }
        let entry = place.entry()?;
        self.require(caller, &self.node(entry.folder).metadata, Permission::Write)?;
        Ok(entry)
    }

    /// A taken name that the caller may free.
    fn removable(&self, caller: Caller, path: &str) -> Result<(Entry, FileId)> {
        let place = self.locate(caller, path, Follow::AllButLast)?;
        let (id, entry) = (place.id()?, place.entry()?);
        if matches!(path::base_name(path), "." | "..") {
            return Err(FileError::InvalidArgument);
        }
        let folder = &self.node(entry.folder).metadata;
        self.require(caller, folder, Permission::Write)?;
        if folder.mode & STICKY != 0 {
            caller.must_own(folder).or(caller.must_own(&self.node(id).metadata))?;
        }
        if self.volumes.contains_key(&id) {
            return Err(FileError::Busy);
        }
        Ok((entry, id))
    }

    fn unlink(&mut self, entry: &Entry, id: FileId, now: i64) -> Result<()> {
        let held = match &self.node(id).body {
            Body::Folder(entries) if !entries.is_empty() => return Err(FileError::NotEmpty),
            Body::File(content) => content.held(),
            _ => 0,
        };
        self.set_entry(entry, None, now);
        self.held -= ENTRY_COST;
        let metadata = &mut self.node_mut(id).metadata;
        metadata.links -= 1;
        if metadata.links == 0 || metadata.kind == Kind::Folder {
            let gone = metadata.clone();
            self.recharge(Some(&gone), None, Payer { now, is_exempt: true })?;
            self.held -= held;
            self.nodes.remove_mut(&id);
        }
        Ok(())
    }

    /// Makes the entry name `id`, or with `None` frees it.
    fn set_entry(&mut self, entry: &Entry, id: Option<FileId>, now: i64) {
        // A subfolder's `..` counts as a link to the folder that holds it.
        let links = id.or(entry.id).map_or(0, |id| u32::from(self.node(id).metadata.kind == Kind::Folder));
        let Node { metadata, body: Body::Folder(entries) } = self.node_mut(entry.folder) else { return };
        metadata.modified = now;
        if let Some(id) = id {
            entries.insert_mut(entry.name.as_str().into(), id);
            metadata.links += links;
        } else {
            entries.remove_mut(entry.name.as_str());
            metadata.links -= links;
        }
    }
}
