//! All that the user can do to a world.

use serde::{Deserialize, Serialize};

use crate::input::limits;
use crate::sched::JobId;
use crate::sim::ReclaimError;
use crate::site::{Site, Weights};
use crate::world::{Change, ScriptSubmission, World};

/// Saves hold these by name, so a variant is never renamed or removed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    Submit(ScriptSubmission),
    /// The command line that a button stands for.
    Command(String),
    /// A script that sets a scene, out of the terminal's sight.
    RunUnseen(String),
    /// A line or a paste in the terminal.
    Type(String),
    Interrupt,
    EndInput,
    WriteFile {
        path: String,
        text: String,
    },
    /// Saves a file that `user` opened with `nano`.
    SaveEdit {
        path: String,
        user: String,
        text: String,
    },
    BeginOnLaptop,
    SwitchPersona(String),
    /// Has the owner of the job's node take it back.
    Reclaim(JobId),
    /// It stops at the first change that is refused.
    Administer(Vec<Change>),
    /// The site charges by these weights from now on.
    Reprice(Weights),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Reply {
    Done,
    Submitted(JobId),
    /// What went wrong, in words for the user.
    Failed(String),
    NotReclaimed(ReclaimError),
}

impl Action {
    /// What is refused is not logged, so it cannot make the session too large to save.
    pub(super) fn check_size(&self) -> Result<(), String> {
        match self {
            Self::Command(text) | Self::Type(text) => limits::TYPED.check(text.len()),
            Self::Submit(ScriptSubmission { text, .. })
            | Self::WriteFile { text, .. }
            | Self::SaveEdit { text, .. } => limits::SCRIPT.check(text.len()),
            _ => Ok(()),
        }
    }

    pub(super) fn apply(&self, world: &mut World) -> Reply {
        match self {
            Self::Submit(script) => {
                return world.submit_script(script).map_or_else(Reply::Failed, Reply::Submitted);
            }
            Self::Command(line) => world.run_command(line),
            Self::RunUnseen(script) => world.run_unseen(script),
            Self::Type(text) => world.type_text(text),
            Self::Interrupt => world.interrupt(),
            Self::EndInput => world.end_input(),
            Self::WriteFile { path, text } => {
                if let Err(error) = world.write_file(path, text) {
                    return Reply::Failed(format!("{path}: {error}"));
                }
            }
            Self::SaveEdit { path, user, text } => {
                if let Err(error) = world.save_edit(path, user, text) {
                    return Reply::Failed(format!("Cannot save {path}: {error}"));
                }
            }
            Self::Administer(changes) => {
                if let Err(refusal) = changes.iter().try_for_each(|change| world.administer(change)) {
                    return Reply::Failed(refusal);
                }
            }
            Self::BeginOnLaptop => world.begin_on_laptop(),
            Self::SwitchPersona(name) => match world.simulation().site().accounts.user_named(name) {
                Some(user) => world.switch_persona(user),
                None => return Reply::Failed(format!("There is no user named {name}.")),
            },
            Self::Reprice(weights) => {
                let mut site = Site::clone(world.simulation().site());
                site.set_weights(weights);
                world.simulation_mut().controller_mut().replace_site(site);
            }
            Self::Reclaim(job) => {
                return world
                    .simulation_mut()
                    .reclaim_node_of(*job)
                    .map_or_else(Reply::NotReclaimed, Reply::Submitted);
            }
        }
        Reply::Done
    }
}
