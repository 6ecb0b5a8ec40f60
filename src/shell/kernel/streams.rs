//! What descriptors point at: pipes, terminals and open files, each counting its references.

use std::rc::Rc;

use super::{Pid, System};
use crate::shell::files::{FileError, OpenFile, OpenMode};

/// A writer pauses once a pipe holds this much that its reader has not asked for.
const PIPE_CAPACITY: usize = 16 << 10;
/// A terminal that nobody drains keeps this much.
const TERMINAL_CAPACITY: usize = 4 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct StreamId(u64);

#[derive(Clone)]
pub struct Shared {
    pub references: u32,
    pub stream: Stream,
}

#[derive(Clone)]
pub enum Stream {
    Null,
    /// The reading end of a pipe, or a file or text that was read whole when opened.
    Source {
        buffer: Buffer,
        is_file: bool,
    },
    PipeWriter {
        reader: StreamId,
    },
    File(OpenFile),
    Captured {
        fd: u32,
    },
    Terminal {
        input: Buffer,
        output: Vec<u8>,
    },
    Labelled {
        label: Rc<str>,
        unfinished_line: Vec<u8>,
        target: StreamId,
    },
}

#[derive(Clone, Default)]
pub struct Buffer {
    bytes: Rc<Vec<u8>>,
    taken: usize,
    /// No more will come. On a terminal this lasts until a reader has seen it.
    pub ended: bool,
    pub readers: Vec<Pid>,
    pub writers: Vec<Pid>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WriteError {
    BrokenPipe,
    NotWritable,
    File(FileError),
}

impl Stream {
    pub fn text(bytes: Vec<u8>, is_file: bool) -> Stream {
        Stream::Source { buffer: Buffer { bytes: bytes.into(), ended: true, ..Buffer::default() }, is_file }
    }
}

impl Buffer {
    pub fn unread(&self) -> &[u8] {
        &self.bytes[self.taken..]
    }

    pub fn take(&mut self, count: usize) -> Vec<u8> {
        let taken = self.unread()[..count].to_vec();
        self.taken += count;
        if self.unread().is_empty() {
            (self.bytes, self.taken) = (Rc::default(), 0);
        }
        taken
    }
}

impl System {
    /// The new stream has one reference, which the caller owns.
    pub(in crate::shell) fn add_stream(&mut self, stream: Stream) -> StreamId {
        self.streams_made += 1;
        let id = StreamId(self.streams_made);
        self.streams.insert(id, Shared { references: 1, stream });
        id
    }

    /// The reading end and the writing end.
    pub(in crate::shell) fn add_pipe(&mut self) -> (StreamId, StreamId) {
        let reader = self.add_stream(Stream::Source { buffer: Buffer::default(), is_file: false });
        (reader, self.add_stream(Stream::PipeWriter { reader }))
    }

    pub(in crate::shell) fn add_file(&mut self, mut file: OpenFile) -> StreamId {
        let stream = match file.mode {
            OpenMode::Read => Stream::text(self.files.read_from(&mut file, usize::MAX), true),
            _ => Stream::File(file),
        };
        self.add_stream(stream)
    }

    pub(in crate::shell) fn stream(&self, id: StreamId) -> Option<&Stream> {
        self.streams.get(&id).map(|shared| &shared.stream)
    }

    pub(in crate::shell) fn buffer(&mut self, id: StreamId) -> Option<&mut Buffer> {
        match &mut self.streams.get_mut(&id)?.stream {
            Stream::Source { buffer, .. } | Stream::Terminal { input: buffer, .. } => Some(buffer),
            _ => None,
        }
    }

    pub(in crate::shell) fn retain(&mut self, id: StreamId) -> StreamId {
        self.streams.entry(id).and_modify(|shared| shared.references += 1);
        id
    }

    pub(in crate::shell) fn release(&mut self, id: Option<StreamId>) {
        let Some((id, shared)) = id.and_then(|id| Some((id, self.streams.get_mut(&id)?))) else { return };
        shared.references -= 1;
        if shared.references > 0 {
            return;
        }
        match self.streams.remove(&id).map(|shared| shared.stream) {
            Some(Stream::Source { buffer, .. }) => self.wake_all(buffer.writers),
            Some(Stream::PipeWriter { reader }) => drop(self.feed(reader, &[], true)),
            Some(Stream::Labelled { label, unfinished_line, target }) => {
                if !unfinished_line.is_empty() {
                    // Its writer has gone, so there is nobody to tell of a failure.
                    let _ = self.write_to(target, &[label.as_bytes(), &unfinished_line, b"\n"].concat());
                }
                self.release(Some(target));
            }
            _ => {}
        }
    }

    /// Writes all of `bytes`, however full a pipe is.
    pub(in crate::shell) fn write_to(&mut self, id: StreamId, bytes: &[u8]) -> Result<(), WriteError> {
        let now = self.now();
        match &mut self.streams.get_mut(&id).ok_or(WriteError::NotWritable)?.stream {
            Stream::Null => Ok(()),
            &mut Stream::Captured { fd } => {
                match self.captured.last_mut() {
                    Some((last, held)) if *last == fd => held.extend_from_slice(bytes),
                    _ => self.captured.push((fd, bytes.to_vec())),
                }
                Ok(())
            }
            Stream::Source { .. } => Err(WriteError::NotWritable),
            &mut Stream::PipeWriter { reader } => self.feed(reader, bytes, false),
            Stream::File(file) => {
                let written = self.files.write_to(file, bytes, now).map_err(WriteError::File);
                self.wake_file_watchers();
                written
            }
            Stream::Terminal { output, .. } => {
                if output.len() > TERMINAL_CAPACITY {
                    output.drain(..TERMINAL_CAPACITY / 2);
                }
                output.extend_from_slice(bytes);
                Ok(())
            }
            Stream::Labelled { label, unfinished_line, target } => {
                let mut lines = Vec::new();
                for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
                    unfinished_line.extend_from_slice(piece);
                    if piece.ends_with(b"\n") {
                        lines.extend(label.bytes().chain(unfinished_line.drain(..)));
                    }
                }
                let target = *target;
                self.write_to(target, &lines)
            }
        }
    }

    /// Adds to what can be read from `id`, and wakes its readers.
    pub(super) fn feed(&mut self, id: StreamId, bytes: &[u8], ends: bool) -> Result<(), WriteError> {
        let buffer = self.buffer(id).ok_or(WriteError::BrokenPipe)?;
        if !bytes.is_empty() {
            let held = Rc::make_mut(&mut buffer.bytes);
            held.drain(..std::mem::take(&mut buffer.taken));
            held.extend_from_slice(bytes);
        }
        buffer.ended |= ends;
        let readers = std::mem::take(&mut buffer.readers);
        self.wake_all(readers);
        Ok(())
    }

    /// Whether `id` is a full pipe. If so, `writer` is woken when its reader wants more.
    pub(in crate::shell) fn must_wait_to_write(&mut self, id: StreamId, writer: Pid) -> bool {
        let Some(&Stream::PipeWriter { reader }) = self.stream(id) else { return false };
        let Some(buffer) = self.buffer(reader) else { return false };
        let is_full = buffer.unread().len() > PIPE_CAPACITY && buffer.readers.is_empty();
        if is_full {
            buffer.writers.push(writer);
        }
        is_full
    }
}
