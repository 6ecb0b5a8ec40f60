//! Feeds files and standard input, a line at a time as they come, to the tools that stream.

use std::fmt::Debug;

use super::Status;
use super::call::{Call, Outcome, Stop, about, is_stdin};
use super::run::Task;
use crate::shell::files::FileError;

pub trait Filter: Debug + CloneFilter {
    /// Handles a line with its newline, if it has one.
    fn line(&mut self, call: &mut Call, line: &[u8]) -> Outcome<Flow>;

    /// When false, a line may come in several pieces, so that a progress bar passes at once.
    fn needs_whole_lines(&self) -> bool {
        true
    }

    fn begin_file(&mut self, _call: &mut Call, _name: &str) -> Flow {
        Flow::Continue
    }

    fn end_file(&mut self, _call: &mut Call) -> Outcome {
        Ok(())
    }

    fn finish(&mut self, _call: &mut Call) -> Outcome {
        Ok(())
    }

    fn unreadable(&self, call: &mut Call, name: &str, error: FileError) {
        call.complain(&about(name, error));
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Continue,
    NextFile,
}

impl Flow {
    pub fn until(done: bool) -> Self {
        if done { Self::NextFile } else { Self::Continue }
    }
}

/// Makes the rest of the tool's run the filtering of `names`, or of standard input when there are none.
pub fn stream(call: &mut Call, names: &[String], filter: Box<dyn Filter>) -> Outcome {
    let mut remaining: Vec<String> = names.iter().rev().cloned().collect();
    if names.is_empty() {
        remaining.push("-".to_owned());
    }
    call.task = Some(Box::new(Feeder { filter, remaining, within_stdin: false }));
    Ok(())
}

pub fn lines(bytes: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n')
}

pub fn without_newline(line: &[u8]) -> &[u8] {
    line.strip_suffix(b"\n").unwrap_or(line)
}

/// A line as text, without its newline.
pub fn line_text(line: &[u8]) -> std::borrow::Cow<'_, str> {
    String::from_utf8_lossy(without_newline(line))
}

#[derive(Clone, Debug)]
struct Feeder {
    filter: Box<dyn Filter>,
    /// The next is last.
    remaining: Vec<String>,
    within_stdin: bool,
}

impl Task for Feeder {
    fn advance(&mut self, call: &mut Call) -> Outcome {
        while let Some(name) = self.remaining.last().cloned() {
            if is_stdin(&name) {
                self.feed_stdin(call)?;
            } else {
                self.feed_file(call, &name)?;
            }
            self.remaining.pop();
        }
        self.filter.finish(call)
    }
}

impl Feeder {
    fn feed_stdin(&mut self, call: &mut Call) -> Outcome {
        if self.within_stdin || self.filter.begin_file(call, "-") == Flow::Continue {
            self.within_stdin = true;
            let holds_back = self.filter.needs_whole_lines() && !call.stdin.ended;
            let bytes = if holds_back { call.stdin.take_lines() } else { call.stdin.take() };
            if self.feed(call, &bytes)? == Flow::Continue && !call.stdin.ended {
                return Err(Stop::Pause(Status::NeedsInput));
            }
        }
        self.within_stdin = false;
        self.filter.end_file(call)
    }

    fn feed_file(&mut self, call: &mut Call, name: &str) -> Outcome {
        match call.read(name)? {
            Ok(bytes) => {
                if self.filter.begin_file(call, name) == Flow::Continue {
                    self.feed(call, &bytes)?;
                }
                self.filter.end_file(call)?;
            }
            Err(error) => self.filter.unreadable(call, name, error),
        }
        Ok(())
    }

    fn feed(&mut self, call: &mut Call, bytes: &[u8]) -> Outcome<Flow> {
        for line in lines(bytes) {
            call.spend(1)?;
            if self.filter.line(call, line)? == Flow::NextFile {
                return Ok(Flow::NextFile);
            }
        }
        Ok(Flow::Continue)
    }
}

pub trait CloneFilter {
    fn clone_filter(&self) -> Box<dyn Filter>;
}

impl<T: Filter + Clone + 'static> CloneFilter for T {
    fn clone_filter(&self) -> Box<dyn Filter> {
        Box::new(self.clone())
    }
}

impl Clone for Box<dyn Filter> {
    fn clone(&self) -> Self {
        (**self).clone_filter()
    }
}
