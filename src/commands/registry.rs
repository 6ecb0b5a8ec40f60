//! The commands by name.

use super::options::Stop;
use super::{Context, Outcome};
use crate::shell::files::path;

/// In order of name.
const COMMANDS: &[(&str, Command)] = &[
    ("nano", Command::Simple(super::editor::run)),
    ("sbatch", Command::Lasting(super::sbatch::run)),
    ("sudo", Command::Lasting(super::sudo::run)),
    ("vi", Command::Simple(super::editor::run)),
    ("vim", Command::Simple(super::editor::run)),
    ("sacctmgr", Command::Report(super::sacctmgr::run)),
    ("scontrol", Command::Report(super::scontrol::run)),
    ("sinfo", Command::Report(super::sinfo::run)),
    ("sprio", Command::Report(super::sprio::run)),
    ("sreport", Command::Report(super::sreport::run)),
    ("sshare", Command::Report(super::sshare::run)),
];

const PROGRAM_FOLDERS: [&str; 3] = ["/bin", "/usr/bin", "/usr/local/bin"];

#[derive(Clone, Copy)]
pub enum Command {
    /// It does its work at once, and returns its exit status.
    Simple(fn(&mut Context) -> u8),
    /// The same, for one that may stop early with something to print.
    Report(fn(&mut Context) -> Result<(), Stop>),
    /// It may stay, to wait for something.
    Lasting(fn(&mut Context) -> Outcome),
}

pub fn names() -> impl Iterator<Item = &'static str> {
    COMMANDS.iter().map(|(name, _)| *name)
}

/// What runs when a process asks for `program`.
pub fn find(program: &str) -> Command {
    let is_installed = PROGRAM_FOLDERS.contains(&path::folder_name(program));
    let name = if is_installed { path::base_name(program) } else { program };
    let known = COMMANDS.iter().find(|(known, _)| *known == name);
    known.map_or(Command::Lasting(|_| Outcome::NotFound), |(_, command)| *command)
}
