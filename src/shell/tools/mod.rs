//! The everyday tools (`ls`, `grep`, `awk` ...), as GNU's behave with `LANG=C.UTF-8` and `TZ=UTC`.
//!
//! The evaluator starts a [`Run`] and resumes it until it exits; each [`Status`] says when.

mod run;

pub use run::{Context, Input, Output, Run, Status, Step, Stream};

#[derive(Debug)]
pub struct Tool {
    pub name: &'static str,
}

pub fn find(name: &str) -> Option<&'static Tool> {
    TOOLS.iter().find(|tool| tool.name == name)
}

pub fn names() -> impl Iterator<Item = &'static str> {
    TOOLS.iter().map(|tool| tool.name)
}

static TOOLS: &[Tool] = &[];
