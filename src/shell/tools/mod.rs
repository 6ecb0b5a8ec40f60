//! The everyday tools (`ls`, `grep`, `awk` ...), as GNU's behave with `LANG=C.UTF-8` and `TZ=UTC`.
//!
//! The evaluator starts a [`Run`] and resumes it until it exits; each [`Status`] says when. To add a tool,
//! write a [`Tool`] constant beside its main function and list it in `TOOLS`.

mod awk;
mod calculate;
mod call;
pub mod date;
mod disk;
mod filter;
mod identity;
mod options;
pub mod pattern;
pub mod printf;
mod run;
mod sed;
#[cfg(test)]
mod tests;
mod text;
mod walk;

use call::{Call, Outcome};
pub use disk::describe::human_size;
use options::{Options, Style};
pub use run::{Context, Input, Output, Run, Status, Step, Stream};

pub fn find(name: &str) -> Option<&'static Tool> {
    TOOLS.iter().find(|tool| tool.name == name)
}

pub fn names() -> impl Iterator<Item = &'static str> {
    TOOLS.iter().map(|tool| tool.name)
}

#[derive(Debug)]
pub struct Tool {
    pub name: &'static str,
    /// For `--help`.
    operands: &'static str,
    /// In the notation of [`options`].
    options: &'static str,
    style: Style,
    failure_status: u8,
    main: Main,
}

type Main = fn(&mut Call, &Options) -> Outcome;

impl Tool {
    const fn new(name: &'static str, operands: &'static str, options: &'static str, main: Main) -> Self {
        Self { name, operands, options, style: Style::Anywhere, failure_status: 1, main }
    }

    const fn with_style(self, style: Style) -> Self {
        Self { style, ..self }
    }

    const fn failing_with(self, failure_status: u8) -> Self {
        Self { failure_status, ..self }
    }
}

static TOOLS: &[Tool] = &[
    awk::AWK,
    calculate::bc::BC,
    calculate::expr::EXPR,
    date::DATE,
    disk::copy::CP,
    disk::copy::LN,
    disk::copy::MV,
    disk::create::MKDIR,
    disk::create::MKTEMP,
    disk::create::TOUCH,
    disk::create::TRUNCATE,
    disk::du::DU,
    disk::fill::DD,
    disk::fill::FALLOCATE,
    disk::find::FIND,
    disk::ls::LS,
    disk::names::BASENAME,
    disk::names::DIRNAME,
    disk::names::READLINK,
    disk::names::REALPATH,
    disk::permissions::CHGRP,
    disk::permissions::CHMOD,
    disk::permissions::CHOWN,
    disk::remove::RM,
    disk::remove::RMDIR,
    disk::stat::FILE,
    disk::stat::STAT,
    identity::CLEAR,
    identity::GROUPS,
    identity::HOSTNAME,
    identity::ID,
    identity::UNAME,
    identity::WHOAMI,
    sed::SED,
    text::cat::CAT,
    text::cat::LESS,
    text::cat::MORE,
    text::cat::TEE,
    text::cut::CUT,
    text::diff::CMP,
    text::diff::DIFF,
    text::generate::SEQ,
    text::generate::YES,
    text::grep::EGREP,
    text::grep::FGREP,
    text::grep::GREP,
    text::head_tail::HEAD,
    text::head_tail::TAIL,
    text::layout::COLUMN,
    text::layout::COMM,
    text::layout::NL,
    text::layout::PASTE,
    text::layout::REV,
    text::layout::TAC,
    text::line_endings::DOS2UNIX,
    text::line_endings::UNIX2DOS,
    text::sort::SORT,
    text::sort::UNIQ,
    text::tr::TR,
    text::wc::WC,
];
