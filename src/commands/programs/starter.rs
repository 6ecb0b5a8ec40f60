//! The files that a world begins with.

use super::{conda, container};
use crate::commands::home_of;
use crate::shell::files::{Caller, FileError, FileSystem, path};
use crate::site::{Site, StorageKind};
use crate::units::Time;

pub const CONDA_FOLDER: &str = "miniforge3";
pub const TRAINING_SCRIPT: &str = include_str!("texts/train.py");

const ENVIRONMENTS: [&str; 2] = ["research", "vision"];
const IMAGE: &str = "pytorch.sif";

/// Makes what each of the site's personas needs to run the templates.
/// Their folders must exist. A site that describes no storage gets nothing.
pub fn add_starting_files(files: &mut FileSystem, site: &Site, now: Time) {
    // A site may name a place where no folder can be, and then simply lacks it.
    for folder in &site.about.missing_on_compute_nodes {
        files.create_folders(Caller::root(now), folder).ok();
    }
    for persona in &site.about.personas {
        add_starting_files_of(files, site, &persona.user, now);
    }
}

pub fn add_starting_files_of(files: &mut FileSystem, site: &Site, user: &str, now: Time) {
    if !site.about.storage.is_empty() {
        add_kit(files, site, Caller::new(user, "/", now)).ok();
    }
}

/// Where a user keeps environments and images.
pub fn work_folder(site: &Site, user: &str) -> String {
    let own = site.about.storage.iter().find(|area| area.kind == StorageKind::User);
    own.map_or_else(|| home_of(site, user), |area| area.path_for(user))
}

fn add_kit(files: &mut FileSystem, site: &Site, caller: Caller) -> Result<(), FileError> {
    let work = work_folder(site, caller.user);
    let conda = path::join(&work, CONDA_FOLDER);
    files.write(caller, &path::join(&home_of(site, caller.user), "train.py"), TRAINING_SCRIPT.as_bytes())?;
    files.set_virtual_size(caller, &path::join(&work, IMAGE), container::IMAGE_BYTES)?;
    if site.about.software.no_conda.is_some() {
        return Ok(());
    }
    for name in ENVIRONMENTS {
        conda::add_environment(files, caller, &format!("{conda}/envs/{name}"))?;
    }
    files.create_folders(caller, &format!("{conda}/etc/profile.d"))?;
    files.write(caller, &format!("{conda}/etc/profile.d/conda.sh"), conda::HOOK.as_bytes())
}
