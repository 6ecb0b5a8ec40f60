//! Getting there: a laptop, and `ssh`, `scp` and `rsync` between it and the login node.
//!
//! It is all in memory. The laptop's user sees a tree of files of their own, and nothing touches a network.

mod connection;
mod copy;
mod keys;
mod ssh;

pub use copy::{rsync, scp};
pub use keys::{ssh_copy_id, ssh_keygen};
pub use ssh::ssh;

use super::starter::TRAINING_SCRIPT;
use crate::commands::{Context, Environment, home_of};
use crate::shell;
use crate::shell::files::{Caller, FileSystem, User};
use crate::site::Site;
use crate::units::{Time, is_among};

const LAPTOP: &str = "laptop";
const LAPTOP_USER: &str = "me";
const LAPTOP_HOME: &str = "/home/me";

/// The programs of this folder that the laptop has. It has none of Slurm's.
const ON_LAPTOP: &str = "ssh ssh-keygen ssh-copy-id scp rsync help man python python3 pip pip3 nproc free";

const JOB_SCRIPT: &str =
    "#!/bin/bash\n#SBATCH --job-name=first\n#SBATCH --gpus=1\n#SBATCH --time=00:30:00\n\npython train.py\n";

/// Gives the laptop its user and its files, with a project to upload.
pub fn add_laptop(files: &mut FileSystem, site: &Site, now: Time) {
    files.add_user(User::new(LAPTOP_USER, 1000));
    files.add_machine(LAPTOP_USER, now);
    let project = format!("{LAPTOP_HOME}/project");
    let caller = Caller::new(LAPTOP_USER, &project, now);
    files
        .create_folders(caller, &project)
        .and_then(|()| files.write(caller, "train.py", TRAINING_SCRIPT.as_bytes()))
        .and_then(|()| files.write(caller, "job.sh", JOB_SCRIPT.as_bytes()))
        .expect("a new machine has room");
    // Where no password will do, each persona has sent in a key already. One whose disk is full has none.
    for persona in site.about.personas.iter().filter(|_| site.about.access.is_some()) {
        let (user, file) = (&persona.user, format!("{LAPTOP_HOME}/.ssh/{}-key", persona.user));
        keys::issue_key(files, caller, &file, user, &home_of(site, user)).ok();
    }
}

/// A process that has just been started at the laptop's keyboard.
pub fn laptop_login(site: &Site) -> shell::Context {
    let mut environment = Environment::at_login(site, LAPTOP_USER);
    environment.set("HOME", &LAPTOP_HOME);
    let (user, host, cwd) = (LAPTOP_USER.to_owned(), LAPTOP.to_owned(), LAPTOP_HOME.to_owned());
    shell::Context { user, host, cwd, environment: environment.to_list(), ..Default::default() }
}

pub fn is_on_laptop(context: &Context) -> bool {
    context.process.host == LAPTOP && context.place().is_none()
}

/// Whether the process is on the laptop, and asks for a program that only the cluster has.
pub fn laptop_lacks(context: &Context) -> bool {
    is_on_laptop(context) && !is_among(context.name(), ON_LAPTOP)
}

fn home(context: &Context, user: &str) -> String {
    if user == LAPTOP_USER { LAPTOP_HOME.to_owned() } else { home_of(&context.site(), user) }
}
