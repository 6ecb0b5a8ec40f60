//! Changing a file's mode, owner and times. All follow symbolic links.

use super::{Caller, FileError, FileSystem, Permission, Result};

impl FileSystem {
    pub fn set_mode(&mut self, caller: Caller, path: &str, mode: u32) -> Result<()> {
        let file = self.metadata(caller, path)?;
        caller.must_own(&file)?;
        self.revise(file.id, caller.payer(), &|file| file.mode = mode & 0o7777)
    }

    /// Only root gives a file away; its owner may move it to another of their own groups.
    pub fn set_owner(
        &mut self,
        caller: Caller,
        path: &str,
        owner: Option<&str>,
        group: Option<&str>,
    ) -> Result<()> {
        let file = self.metadata(caller, path)?;
        caller.must_own(&file)?;
        let gives_away = owner.is_some_and(|owner| owner != caller.user)
            || group.is_some_and(|group| group != &*file.group && !self.is_member(caller.user, group));
        if gives_away && !caller.is_root() {
            return Err(FileError::NotPermitted);
        }
        self.revise(file.id, caller.payer(), &|file| {
            owner.inspect(|&owner| file.owner = owner.into());
            group.inspect(|&group| file.group = group.into());
        })
    }

    /// Makes a file stand for `count` of them.
    pub fn set_count(&mut self, caller: Caller, path: &str, count: u64) -> Result<()> {
        let file = self.metadata(caller, path)?;
        self.require(caller, &file, Permission::Write)?;
        self.revise(file.id, caller.payer(), &|file| file.count = count.max(1))
    }

    /// Whoever may write a file may set both its times to now; any other change is the owner's.
    pub fn set_times(
        &mut self,
        caller: Caller,
        path: &str,
        accessed: Option<i64>,
        modified: Option<i64>,
    ) -> Result<()> {
        let file = self.metadata(caller, path)?;
        if [accessed, modified] == [Some(caller.now); 2] {
            caller.must_own(&file).or(self.require(caller, &file, Permission::Write))?;
        } else {
            caller.must_own(&file)?;
        }
        let metadata = &mut self.node_mut(file.id).metadata;
        metadata.changed = caller.now;
        metadata.accessed = accessed.unwrap_or(file.accessed);
        metadata.modified = modified.unwrap_or(file.modified);
        Ok(())
    }
}
