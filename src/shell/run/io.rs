//! Reading and writing through descriptors.

use super::{Result, Runner, Stop};
use crate::shell::files::Caller;
use crate::shell::kernel::{Ending, Signal, Stream, StreamId, TerminalId, WriteError};
use crate::shell::limits::BYTES_PER_STEP;
use crate::shell::state::Trap;

/// Output to a terminal has to be drawn, so less of it is allowed.
const TERMINAL_BYTES_PER_STEP: usize = 2;

pub struct Read {
    pub bytes: Vec<u8>,
    /// Whether the input ended before what was asked for was complete.
    pub hit_end: bool,
}

impl Read {
    /// bash's strings cannot hold a zero byte.
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes).replace('\0', "")
    }
}

impl Runner<'_> {
    pub fn print(&mut self, text: &str) -> Result<()> {
        self.write(1, text.as_bytes())
    }

    /// Prints an error message in bash's style.
    pub fn complain(&mut self, message: &str) {
        self.write_error(&format!("{}{message}\n", self.shell.error_prefix()));
    }

    /// A failure to write an error is not reported, as there is nowhere left to report it.
    pub fn write_error(&mut self, text: &str) {
        let _ = self.try_write(2, text.as_bytes());
    }

    pub fn write(&mut self, fd: u32, bytes: &[u8]) -> Result<()> {
        let reason = match self.try_write(fd, bytes) {
            Ok(()) => return self.spend(0),
            Err(WriteError::BrokenPipe) if !self.shell.traps.contains_key(&Trap::Signal(Signal::PIPE)) => {
                return Err(Stop::Exit(Ending::Killed(Signal::PIPE)));
            }
            Err(WriteError::BrokenPipe) => "Broken pipe".to_owned(),
            Err(WriteError::NotWritable) => "Bad file descriptor".to_owned(),
            Err(WriteError::File(error)) => error.to_string(),
        };
        Err(self.fail(1, &format!("write error: {reason}")))
    }

    fn try_write(&mut self, fd: u32, bytes: &[u8]) -> std::result::Result<(), WriteError> {
        if bytes.is_empty() {
            return Ok(());
        }
        let id = self.process.stream(fd).ok_or(WriteError::NotWritable)?;
        let rate = if self.terminal(fd).is_some() { TERMINAL_BYTES_PER_STEP } else { BYTES_PER_STEP };
        self.spent = self.spent.saturating_add(1 + (bytes.len() / rate) as u32);
        if matches!(self.system.stream(id), Some(Stream::PipeWriter { .. })) {
            self.written_pipe = Some(id);
        }
        self.system.write_to(id, bytes)
    }

    /// Takes the bytes that `complete` asks for. Until it asks, this waits, and at the end it takes all.
    pub fn read(&mut self, fd: u32, complete: &dyn Fn(&[u8]) -> Option<usize>) -> Result<Read> {
        let is_terminal = self.terminal(fd).is_some();
        let Some(buffer) = self.process.stream(fd).and_then(|id| self.system.buffer(id)) else {
            return Ok(Read { bytes: Vec::new(), hit_end: true });
        };
        let (wanted, available) = (complete(buffer.unread()), buffer.unread().len());
        if wanted.is_none() && !buffer.ended {
            if !buffer.readers.contains(&self.process.pid) {
                buffer.readers.push(self.process.pid);
            }
            let writers = std::mem::take(&mut buffer.writers);
            self.system.wake_all(writers);
            self.process.is_reading = is_terminal;
            self.spend((available >> 14) as u32)?;
            return Err(Stop::Blocked);
        }
        buffer.ended &= !is_terminal || wanted.is_some();
        let bytes = buffer.take(wanted.unwrap_or(available));
        self.spend((bytes.len() / BYTES_PER_STEP / 4) as u32)?;
        Ok(Read { bytes, hit_end: wanted.is_none() })
    }

    pub fn read_line(&mut self, fd: u32) -> Result<Read> {
        self.read(fd, &|bytes| bytes.iter().position(|&byte| byte == b'\n').map(|end| end + 1))
    }

    pub fn read_to_end(&mut self, fd: u32) -> Result<String> {
        Ok(self.read(fd, &|_| None)?.text())
    }

    pub fn terminal(&self, fd: u32) -> Option<TerminalId> {
        let id = self.process.stream(fd)?;
        matches!(self.system.stream(id)?, Stream::Terminal { .. }).then_some(TerminalId(id))
    }

    /// Points `fd` at a stream for good, taking over the caller's reference.
    pub fn set_descriptor(&mut self, fd: u32, stream: Option<StreamId>) {
        let old = self.process.swap_descriptor(fd, stream);
        self.system.release(old);
    }

    pub fn caller(&self) -> Caller<'_> {
        self.process.caller(self.system.now())
    }
}
