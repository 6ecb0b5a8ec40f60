//! Path resolution: search permission on each folder, `..` and symbolic links.

use super::{Body, Caller, FileError, FileId, FileSystem, Kind, Node, Permission, Result, TOP, path};

const MOST_LINKS: u32 = 40;
const LONGEST_NAME: usize = 255;
const LONGEST_PATH: usize = 4095;
/// Keeps the tools that recurse through folders within the browser's stack.
const DEEPEST: usize = 100;

/// Which symbolic links to follow.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Follow {
    All,
    AllButLast,
}

/// Where a path leads: the steps down from `/`, of which only the last may be missing.
pub struct Place<'a> {
    top: FileId,
    steps: Vec<Step<'a>>,
}

struct Step<'a> {
    name: &'a str,
    id: Option<FileId>,
}

/// A name in a folder, taken or not.
pub struct Entry {
    pub folder: FileId,
    pub name: String,
    pub id: Option<FileId>,
}

impl Place<'_> {
    pub fn id(&self) -> Result<FileId> {
        self.steps.last().map_or(Some(self.top), |step| step.id).ok_or(FileError::NotFound)
    }

    pub fn path(&self) -> String {
        self.steps.iter().fold("/".to_owned(), |folder, step| path::join(&folder, step.name))
    }

    pub fn passes_through(&self, id: FileId) -> bool {
        self.steps.iter().any(|step| step.id == Some(id))
    }

    /// Fails for `/`, which no folder names.
    pub fn entry(&self) -> Result<Entry> {
        let (last, above) = self.steps.split_last().ok_or(FileError::Busy)?;
        let folder = above.last().and_then(|step| step.id).unwrap_or(self.top);
        Ok(Entry { folder, name: last.name.to_owned(), id: last.id })
    }
}

impl FileSystem {
    pub(super) fn find(&self, caller: Caller, path: &str, follow: Follow) -> Result<&Node> {
        Ok(self.node(self.locate(caller, path, follow)?.id()?))
    }

    pub(super) fn locate<'a>(
        &'a self,
        caller: Caller<'a>,
        path: &'a str,
        follow: Follow,
    ) -> Result<Place<'a>> {
        match path.len() {
            0 => return Err(FileError::NotFound),
            1..=LONGEST_PATH => {}
            _ => return Err(FileError::NameTooLong),
        }
        let own_machine = self.other_machine.as_ref().filter(|(user, _)| **user == *caller.user);
        let mut place = Place { top: own_machine.map_or(TOP, |&(_, top)| top), steps: Vec::new() };
        if !path.starts_with('/') {
            // A process is in its working folder already, whatever the folders above it allow.
            self.descend(Caller::root(caller.now), &mut place, caller.cwd, Follow::All)?;
        }
        let must_be_folder = path.ends_with('/');
        self.descend(caller, &mut place, path, if must_be_folder { Follow::All } else { follow })?;
        if must_be_folder && place.id().is_ok_and(|id| self.node(id).metadata.kind != Kind::Folder) {
            return Err(FileError::NotAFolder);
        }
        Ok(place)
    }

    fn descend<'a>(
        &'a self,
        caller: Caller,
        place: &mut Place<'a>,
        path: &'a str,
        follow: Follow,
    ) -> Result<()> {
        let mut remaining: Vec<&str> = path::components(path).rev().collect();
        let mut links = 0;
        while let Some(name) = remaining.pop() {
            let folder = self.node(place.id()?);
            let Body::Folder(entries) = &folder.body else { return Err(FileError::NotAFolder) };
            self.require(caller, &folder.metadata, Permission::Execute)?;
            if name.len() > LONGEST_NAME || place.steps.len() > DEEPEST {
                return Err(FileError::NameTooLong);
            }
            let id = entries.get(name).copied();
            match (name, id.map(|id| &self.node(id).body)) {
                (".", _) => {}
                ("..", _) => drop(place.steps.pop()),
                (_, Some(Body::Link(target))) if follow == Follow::All || !remaining.is_empty() => {
                    links += 1;
                    if links > MOST_LINKS {
                        return Err(FileError::TooManyLinks);
                    }
                    if target.starts_with('/') {
                        place.steps.clear();
                    }
                    remaining.extend(path::components(target).rev());
                }
                _ => place.steps.push(Step { name, id }),
            }
        }
        Ok(())
    }
}
