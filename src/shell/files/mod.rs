//! One machine's files and users, in memory. A clone is cheap and shares all content.

mod attributes;
mod content;
mod error;
mod lookup;
mod mounts;
mod open;
pub mod path;
mod quota;
#[cfg(test)]
mod tests;
mod tree;
mod users;

use std::rc::Rc;

use rpds::RedBlackTreeMap;

use content::Content;
pub use error::FileError;
use lookup::Follow;
use mounts::{Payer, Region};
pub use open::{OpenFile, OpenMode};
pub use quota::{Holder, Limit, Limits, Meter, Quota, Volume};
pub use users::{Caller, Group, Permission, ROOT, User};

type Result<T> = std::result::Result<T, FileError>;

/// The most memory that one file system may take. Virtual sizes do not count.
const CAPACITY: usize = 64 << 20;
/// What a name counts against the capacity, so that empty files cannot fill the memory either.
const ENTRY_COST: usize = 512;
const FOLDER_SIZE: u64 = 4096;
const TOP: FileId = FileId(0);

#[derive(Clone, Debug)]
pub struct FileSystem {
    nodes: RedBlackTreeMap<FileId, Node>,
    users: RedBlackTreeMap<Rc<str>, User>,
    /// By top folder.
    volumes: RedBlackTreeMap<FileId, Volume>,
    /// A user who has a `/` of their own, and that folder.
    other_machine: Option<(Rc<str>, FileId)>,
    next_id: u64,
    held: usize,
}

/// An inode number. It stays with a file that is renamed, and is never used again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct FileId(pub u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    File,
    Folder,
    Link,
    /// `/dev/null`.
    Device,
}

/// What `stat` tells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Metadata {
    pub id: FileId,
    pub kind: Kind,
    pub owner: Rc<str>,
    pub group: Rc<str>,
    /// The twelve permission bits.
    pub mode: u32,
    /// In bytes, the virtual size included.
    pub size: u64,
    pub links: u32,
    pub modified: i64,
    pub accessed: i64,
    /// When its content or attributes last changed.
    pub changed: i64,
    /// How many files it stands for: a modelled data set is one entry, however many it has.
    pub count: u64,
    pub region: Region,
}

#[derive(Clone, Debug)]
struct Node {
    metadata: Metadata,
    body: Body,
}

#[derive(Clone, Debug)]
enum Body {
    File(Content),
    Folder(RedBlackTreeMap<Rc<str>, FileId>),
    Link(Rc<str>),
    Null,
}

impl Body {
    fn empty_folder() -> Self {
        Self::Folder(RedBlackTreeMap::new())
    }
}

impl FileSystem {
    /// A machine with `/tmp`, `/dev/null` and the user root, all made at `now`.
    pub fn new(now: i64) -> Self {
        let users = RedBlackTreeMap::new().insert(Rc::from(ROOT), User::new(ROOT, 0));
        let (nodes, volumes) = Default::default();
        let mut files = Self { nodes, users, volumes, other_machine: None, next_id: TOP.0, held: 0 };
        files.add_tree(Caller::root(now));
        files
    }

    /// Gives `user` a machine of their own: from now on they see its files, and nobody else does.
    pub fn add_machine(&mut self, user: &str, now: i64) {
        self.other_machine = Some((user.into(), FileId(self.next_id)));
        self.add_tree(Caller::new(user, "/", now));
    }

    fn add_tree(&mut self, owner: Caller) {
        let owner = Caller { umask: 0, ..owner };
        self.add_node(owner, Body::empty_folder(), 0o755);
        for (path, body, mode) in [
            ("/tmp", Body::empty_folder(), 0o1777),
            ("/dev", Body::empty_folder(), 0o755),
            ("/dev/null", Body::Null, 0o666),
        ] {
            self.create(owner, path, body, mode).expect("a new machine has room");
        }
    }

    /// Describes what `path` leads to, through symbolic links.
    pub fn metadata(&self, caller: Caller, path: &str) -> Result<Metadata> {
        Ok(self.find(caller, path, Follow::All)?.metadata.clone())
    }

    /// Describes `path` itself, even when it is a symbolic link.
    pub fn link_metadata(&self, caller: Caller, path: &str) -> Result<Metadata> {
        Ok(self.find(caller, path, Follow::AllButLast)?.metadata.clone())
    }

    pub fn is_folder(&self, caller: Caller, path: &str) -> bool {
        self.find(caller, path, Follow::All).is_ok_and(|node| node.metadata.kind == Kind::Folder)
    }

    /// Succeeds when the caller may read, write or execute `path`.
    pub fn access(&self, caller: Caller, path: &str, permission: Permission) -> Result<()> {
        self.require(caller, &self.find(caller, path, Follow::All)?.metadata, permission)
    }

    /// The names in a folder, in byte order, without `.` and `..`.
    pub fn list(&self, caller: Caller, path: &str) -> Result<Vec<String>> {
        let node = self.find(caller, path, Follow::All)?;
        let Body::Folder(entries) = &node.body else { return Err(FileError::NotAFolder) };
        self.require(caller, &node.metadata, Permission::Read)?;
        Ok(entries.keys().map(|name| name.to_string()).collect())
    }

    pub fn read_link(&self, caller: Caller, path: &str) -> Result<String> {
        match &self.find(caller, path, Follow::AllButLast)?.body {
            Body::Link(target) => Ok(target.to_string()),
            _ => Err(FileError::InvalidArgument),
        }
    }

    /// The absolute path without symbolic links. Its last component need not exist.
    pub fn canonical(&self, caller: Caller, path: &str) -> Result<String> {
        Ok(self.locate(caller, path, Follow::All)?.path())
    }

    /// The number that the next new file will get.
    pub fn next_id(&self) -> FileId {
        FileId(self.next_id)
    }

    fn node(&self, id: FileId) -> &Node {
        &self.nodes[&id]
    }

    fn node_mut(&mut self, id: FileId) -> &mut Node {
        self.nodes.get_mut(&id).expect("a folder names only files that exist")
    }

    fn reserve(&mut self, bytes: usize) -> Result<()> {
        self.held =
            self.held.checked_add(bytes).filter(|&held| held <= CAPACITY).ok_or(FileError::NoSpace)?;
        Ok(())
    }
}
