//! Who acts, and what the mode bits let them do.

use std::rc::Rc;

use super::{FileError, FileSystem, Kind, Metadata, Result};

pub const ROOT: &str = "root";

/// Who makes a file operation, from where and when.
#[derive(Clone, Copy, Debug)]
pub struct Caller<'a> {
    pub user: &'a str,
    /// An absolute path.
    pub cwd: &'a str,
    /// Seconds since 1970.
    pub now: i64,
    pub umask: u32,
}

impl<'a> Caller<'a> {
    /// A caller with the usual umask, 022.
    pub fn new(user: &'a str, cwd: &'a str, now: i64) -> Self {
        Self { user, cwd, now, umask: 0o022 }
    }

    pub fn root(now: i64) -> Self {
        Self::new(ROOT, "/", now)
    }

    pub fn is_root(&self) -> bool {
        self.user == ROOT
    }

    pub(super) fn must_own(&self, file: &Metadata) -> Result<()> {
        if self.is_root() || self.user == &*file.owner { Ok(()) } else { Err(FileError::NotPermitted) }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct User {
    pub name: Rc<str>,
    pub uid: u32,
    /// The first is the group of the files that the user makes.
    pub groups: Vec<Group>,
}

impl User {
    /// A user whose only group has the same name and number.
    pub fn new(name: &str, uid: u32) -> Self {
        Self { name: name.into(), uid, groups: vec![Group { name: name.into(), gid: uid }] }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Group {
    pub name: Rc<str>,
    pub gid: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Permission {
    Read = 4,
    Write = 2,
    Execute = 1,
}

impl FileSystem {
    /// Adds a user, or replaces the one of that name.
    pub fn add_user(&mut self, user: User) {
        self.users.insert_mut(user.name.clone(), user);
    }

    /// Finds a user by name or number.
    pub fn user(&self, name: &str) -> Option<&User> {
        let by_number = |uid: u32| self.users.values().find(|user| user.uid == uid);
        self.users.get(name).or_else(|| by_number(name.parse::<u32>().ok()?))
    }

    /// Finds a group by name or number.
    pub fn group(&self, name: &str) -> Option<&Group> {
        let gid = name.parse().ok();
        // Most groups are a user's own, and a site may have tens of thousands of users.
        let mut groups =
            self.users.get(name).into_iter().chain(self.users.values()).flat_map(|user| &user.groups);
        groups.find(|group| &*group.name == name || Some(group.gid) == gid)
    }

    pub(super) fn primary_group(&self, user: &str) -> Rc<str> {
        let group = self.user(user).and_then(|user| user.groups.first());
        group.map_or_else(|| user.into(), |group| group.name.clone())
    }

    pub fn is_member(&self, user: &str, group: &str) -> bool {
        self.user(user).map_or(user == group, |user| user.groups.iter().any(|own| &*own.name == group))
    }

    pub(super) fn require(&self, caller: Caller, file: &Metadata, permission: Permission) -> Result<()> {
        let granted = if caller.is_root() {
            permission != Permission::Execute || file.kind == Kind::Folder || file.mode & 0o111 != 0
        } else if caller.user == &*file.owner {
            (file.mode >> 6) & permission as u32 != 0
        } else if self.is_member(caller.user, &file.group) {
            (file.mode >> 3) & permission as u32 != 0
        } else {
            file.mode & permission as u32 != 0
        };
        if granted { Ok(()) } else { Err(FileError::PermissionDenied) }
    }
}
