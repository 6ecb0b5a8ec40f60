//! Redirections, which last until the frame that made them is left.

use super::{Frame, Next, Result, Runner};
use crate::shell::files::{FileError, Kind, OpenFile, OpenMode, path};
use crate::shell::kernel::{Stream, StreamId, TraceEvent};
use crate::shell::settings::Setting;
use crate::shell::state::Source;
use crate::shell::syntax::{Command, Redirect, RedirectKind};

const HIGHEST_DESCRIPTOR: u32 = 1023;

/// The descriptor that a path such as `/dev/stderr` or `/dev/fd/63` stands for.
pub fn descriptor_named(path: &str) -> Option<u32> {
    match path {
        "/dev/stdin" => Some(0),
        "/dev/stdout" => Some(1),
        "/dev/stderr" => Some(2),
        _ => path.strip_prefix("/dev/fd/").or_else(|| path.strip_prefix("/proc/self/fd/"))?.parse().ok(),
    }
}

impl Runner<'_> {
    pub(super) fn step_redirected(
        &mut self,
        body: &Command,
        redirects: &[Redirect],
        next: &mut usize,
    ) -> Result<Next> {
        if *next > redirects.len() {
            return Ok(Next::Done);
        }
        if let Some(redirect) = redirects.get(*next) {
            let succeeded = self.redirect(redirect)?;
            *next += 1;
            return Ok(if succeeded { Next::Again } else { Next::Judge(1) });
        }
        *next += 1;
        if self.is_last_command() && self.shell.subshells > 0 {
            // A saved pipe would keep its reader waiting.
            self.keep_descriptors(0);
            return Ok(Next::Become(Frame::Start(body.clone())));
        }
        Ok(Next::Call(Frame::Start(body.clone())))
    }

    /// Whether it worked. If not, the reason has been printed.
    pub(super) fn redirect(&mut self, redirect: &Redirect) -> Result<bool> {
        let Redirect { fd, kind, target } = redirect;
        let mut words = Vec::new();
        if *kind == RedirectKind::Text {
            words.push(self.expand_text(&target.parts)?);
        } else {
            self.expand_word(target, &mut words)?;
        }
        let outcome = match &words[..] {
            _ if *fd > HIGHEST_DESCRIPTOR => Err(format!("{fd}: Bad file descriptor")),
            [word] => self.redirect_to(*fd, *kind, word),
            _ => Err(format!("{}: ambiguous redirect", target.text)),
        };
        Ok(outcome.map_err(|message| self.complain(&message)).is_ok())
    }

    fn redirect_to(&mut self, fd: u32, kind: RedirectKind, word: &str) -> std::result::Result<(), String> {
        let stream = match kind {
            RedirectKind::Text => self.system.add_stream(Stream::text(word.into(), false)),
            RedirectKind::Duplicate if word == "-" => {
                self.shadow_descriptor(fd, None);
                return Ok(());
            }
            RedirectKind::Duplicate => match word.strip_suffix('-').unwrap_or(word).parse() {
                Ok(from) => {
                    let stream =
                        self.duplicate(from).ok_or_else(|| format!("{from}: Bad file descriptor"))?;
                    if word.ends_with('-') {
                        self.shadow_descriptor(from, None);
                    }
                    stream
                }
                Err(_) if fd == 1 => {
                    self.redirect_to(1, RedirectKind::Write, word)?;
                    return self.redirect_to(2, RedirectKind::Duplicate, "1");
                }
                Err(_) => return Err(format!("{word}: ambiguous redirect")),
            },
            RedirectKind::Write if self.is_on(Setting::NoClobber) && self.is_regular_file(word) => {
                return Err(format!("{word}: cannot overwrite existing file"));
            }
            _ => {
                let mode = match kind {
                    RedirectKind::Read => OpenMode::Read,
                    RedirectKind::Append => OpenMode::Append,
                    _ => OpenMode::Truncate,
                };
                self.open(word, mode).map_err(|error| format!("{word}: {error}"))?
            }
        };
        self.shadow_descriptor(fd, Some(stream));
        Ok(())
    }

    pub fn is_regular_file(&self, path: &str) -> bool {
        self.system.files.metadata(self.caller(), path).is_ok_and(|file| file.kind == Kind::File)
    }

    pub fn duplicate(&mut self, fd: u32) -> Option<StreamId> {
        self.process.stream(fd).map(|stream| self.system.retain(stream))
    }

    fn open(&mut self, path: &str, mode: OpenMode) -> std::result::Result<StreamId, FileError> {
        if let Some(fd) = descriptor_named(path) {
            return self.duplicate(fd).ok_or(FileError::NotFound);
        }
        if let ("/dev/tty", Source::Terminal(terminal)) = (path, self.shell.source) {
            return Ok(self.system.retain(terminal.0));
        }
        let file = match self.open_file(path, mode) {
            Err(FileError::NotFound) if self.process.inherited.lenient && !path.is_empty() => {
                if mode == OpenMode::Read {
                    self.note_assumed(path);
                    return Ok(self.system.add_stream(Stream::Null));
                }
                self.assume_folder(path::folder_name(path))?;
                self.open_file(path, mode)?
            }
            opened => opened?,
        };
        let stream = self.system.add_file(file);
        let bytes_read = self.system.buffer(stream).map_or(0, |buffer| buffer.unread().len());
        self.spent = self.spent.saturating_add(4 + (bytes_read >> 10) as u32);
        Ok(stream)
    }

    pub fn open_file(&mut self, path: &str, mode: OpenMode) -> std::result::Result<OpenFile, FileError> {
        self.system.files.open(self.process.caller(self.system.now()), path, mode)
    }

    /// Makes a folder that a lenient script expects.
    pub fn assume_folder(&mut self, path: &str) -> std::result::Result<(), FileError> {
        self.system.files.assume_folder(self.process.caller(self.system.now()), path)?;
        self.note_assumed(path);
        Ok(())
    }

    pub fn note_assumed(&mut self, path: &str) {
        self.record(&|| TraceEvent::Assumed(path.to_owned()));
    }

    /// Points `fd` at a stream until the current command ends, taking over the caller's reference.
    pub(super) fn shadow_descriptor(&mut self, fd: u32, stream: Option<StreamId>) {
        let old = self.process.swap_descriptor(fd, stream);
        self.process.saved_descriptors.push((fd, old));
    }

    pub(super) fn restore_descriptors(&mut self, saved_from: usize) {
        while self.process.saved_descriptors.len() > saved_from
            && let Some((fd, stream)) = self.process.saved_descriptors.pop()
        {
            self.set_descriptor(fd, stream);
        }
    }

    /// Makes redirections permanent.
    pub fn keep_descriptors(&mut self, saved_from: usize) {
        for (_, stream) in self.process.saved_descriptors.split_off(saved_from) {
            self.system.release(stream);
        }
    }
}
