//! `sandbatch snapshot`: the command that takes a snapshot of a real queue, or a snapshot without its names.

use std::path::PathBuf;

use clap::Args;

use super::files::read_text;
use super::{Outcome, Setting, print};
use crate::import::{Input, publishable_snapshot};
use crate::input::limits;
use crate::snapshot::COMMAND;

#[derive(Args)]
pub struct Arguments {
    /// What the command printed. Without it, the command itself is printed
    file: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, setting: &Setting) -> Outcome {
    let Some(path) = &arguments.file else { return print(&format!("{COMMAND}\n")).map(|()| 0) };
    let text = read_text(path, limits::IMPORT)?;
    let input = Input { name: path.display().to_string(), text };
    print(&publishable_snapshot(&input, &*setting.site()?).map_err(|fault| fault.to_string())?)?;
    Ok(0)
}
