//! Reading and writing, whole or through an open file with its own position.

use super::{
    Body, CAPACITY, Caller, Content, FileError, FileId, FileSystem, Follow, Payer, Permission, Result,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OpenMode {
    /// `<`
    Read,
    /// `>`: creates or empties the file, then writes at this opening's own position.
    Truncate,
    /// `>>`: creates the file, and always writes at its end.
    Append,
}

/// It follows a file that is renamed. Once the file is removed, reads end and writes go nowhere.
/// Nothing needs closing. A copy has its own position, so `2>&1` must share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OpenFile {
    pub id: FileId,
    pub mode: OpenMode,
    pub position: usize,
    /// Root opened it, so no quota binds what is written to it.
    is_exempt: bool,
}

impl FileSystem {
    pub fn open(&mut self, caller: Caller, path: &str, mode: OpenMode) -> Result<OpenFile> {
        let place = self.locate(caller, path, Follow::All)?;
        let id = match place.id() {
            Ok(id) => self.open_existing(caller, id, mode)?,
            Err(error) if mode == OpenMode::Read => return Err(error),
            Err(_) if path.ends_with('/') => return Err(FileError::IsAFolder),
            Err(_) => {
                // A dangling link is written through.
                let is_link = self.read_link(caller, path).is_ok();
                let path = if is_link { place.path() } else { path.to_owned() };
                self.create(caller, &path, Body::File(Content::default()), 0o666)?
            }
        };
        Ok(OpenFile { id, mode, position: 0, is_exempt: caller.is_root() })
    }

    /// Reads on from the file's position; nothing at its end. A virtual size has no bytes to read.
    pub fn read_from(&self, file: &mut OpenFile, at_most: usize) -> Vec<u8> {
        let bytes =
            self.content(file.id).map(|content| content.read(file.position, at_most)).unwrap_or_default();
        file.position += bytes.len();
        bytes
    }

    pub fn write_to(&mut self, file: &mut OpenFile, bytes: &[u8], now: i64) -> Result<()> {
        let Some(held) = self.content(file.id).map(Content::held).filter(|_| !bytes.is_empty()) else {
            return Ok(());
        };
        let start = if file.mode == OpenMode::Append { held } else { file.position };
        let end = start.saturating_add(bytes.len());
        let unheld = self.content(file.id).map_or(0, |content| content.virtual_size);
        self.resize(file.id, end.max(held), unheld, Payer { now, is_exempt: file.is_exempt })?
            .write(start, bytes);
        file.position = end;
        Ok(())
    }

    /// All of a file's bytes. It counts as an access.
    pub fn read(&mut self, caller: Caller, path: &str) -> Result<Vec<u8>> {
        let mut file = self.open(caller, path, OpenMode::Read)?;
        Ok(self.read_from(&mut file, usize::MAX))
    }

    /// A file's text. Looking does not count as an access.
    pub fn peek(&self, caller: Caller, path: &str) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.clone().read(caller, path)?).into_owned())
    }

    /// Creates or replaces a file. When the new bytes do not fit, the old ones stay.
    pub fn write(&mut self, caller: Caller, path: &str, bytes: &[u8]) -> Result<()> {
        let mut changed = self.clone();
        let mut file = changed.open(caller, path, OpenMode::Truncate)?;
        changed.write_to(&mut file, bytes, caller.now)?;
        *self = changed;
        Ok(())
    }

    pub fn append(&mut self, caller: Caller, path: &str, bytes: &[u8]) -> Result<()> {
        let mut file = self.open(caller, path, OpenMode::Append)?;
        self.write_to(&mut file, bytes, caller.now)
    }

    /// Makes a file, created if need be, seem `size` bytes larger than the bytes it holds.
    pub fn set_virtual_size(&mut self, caller: Caller, path: &str, size: u64) -> Result<()> {
        let file = self.open(caller, path, OpenMode::Append)?;
        let Some(held) = self.content(file.id).map(Content::held) else { return Ok(()) };
        self.resize(file.id, held, size, caller.payer()).map(drop)
    }

    /// Creates or replaces a file of `size` that begins with `bytes`. When it does not fit, the old one stays.
    pub fn write_sized(&mut self, caller: Caller, path: &str, bytes: &[u8], size: u64) -> Result<()> {
        let file = self.open(caller, path, OpenMode::Append)?;
        self.replace_content(file.id, bytes, size.saturating_sub(bytes.len() as u64), caller.payer())
    }

    fn open_existing(&mut self, caller: Caller, id: FileId, mode: OpenMode) -> Result<FileId> {
        let node = self.node(id);
        if matches!(node.body, Body::Folder(_)) {
            return Err(FileError::IsAFolder);
        }
        let permission = if mode == OpenMode::Read { Permission::Read } else { Permission::Write };
        self.require(caller, &node.metadata, permission)?;
        match mode {
            OpenMode::Read => self.node_mut(id).metadata.accessed = caller.now,
            OpenMode::Truncate => {
                self.revise(id, caller.payer(), &|file| file.count = 1)?;
                self.replace_content(id, &[], 0, caller.payer())?;
            }
            OpenMode::Append => {}
        }
        Ok(id)
    }

    fn content(&self, id: FileId) -> Option<&Content> {
        match &self.nodes.get(&id)?.body {
            Body::File(content) => Some(content),
            _ => None,
        }
    }

    fn replace_content(&mut self, id: FileId, bytes: &[u8], unheld: u64, payer: Payer) -> Result<()> {
        if self.content(id).is_some() {
            let content = self.resize(id, bytes.len(), unheld, payer)?;
            *content = Content::default();
            content.virtual_size = unheld;
            content.write(0, bytes);
        }
        Ok(())
    }

    /// Finds room for a file to hold `held` bytes and claim `unheld` more. The caller then writes them.
    fn resize(&mut self, id: FileId, held: usize, unheld: u64, payer: Payer) -> Result<&mut Content> {
        let others = self.held - self.content(id).map_or(0, Content::held);
        let total = others.checked_add(held).filter(|&total| total <= CAPACITY).ok_or(FileError::NoSpace)?;
        let size = unheld.saturating_add(held as u64);
        self.revise(id, payer, &|file| (file.size, file.modified) = (size, payer.now))?;
        self.held = total;
        let Body::File(content) = &mut self.node_mut(id).body else { return Err(FileError::InvalidArgument) };
        content.virtual_size = unheld;
        Ok(content)
    }
}
