//! The options that every subcommand has: which cluster, how busy, and as whom.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use clap::Args;

use super::files::read_site_folder;
use super::import::with_snapshot;
use crate::api::choose_user;
use crate::sim::{Load, Simulation};
use crate::site::{DEFAULT_SITE, Site, SiteFiles, UserId, built_in, built_in_names};
use crate::world::World;

#[derive(Args)]
#[command(next_help_heading = "The simulated cluster")]
pub struct Setting {
    /// A built-in site, or a folder with a slurm.conf
    #[arg(long, global = true, value_name = "NAME|DIR", default_value = DEFAULT_SITE)]
    pub site: String,
    /// How busy other users keep it: empty, quiet, typical, busy or snapshot [default: typical, or
    /// snapshot if there is one]
    #[arg(long, global = true)]
    load: Option<Load>,
    /// Start from a real queue: what the command that `sandbatch snapshot` prints has printed
    #[arg(long, global = true, value_name = "FILE", conflicts_with = "load")]
    snapshot: Option<PathBuf>,
    /// Whom to be [default: alice, or the site's first user]
    #[arg(long, global = true, value_name = "NAME")]
    pub user: Option<String>,
    /// Chooses the other users' jobs
    #[arg(long, global = true, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    /// Override a setting of slurm.conf; may be repeated
    #[arg(long, global = true, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
}

impl Setting {
    pub fn world(&self) -> Result<World, String> {
        let site = self.site()?;
        let user = self.user(&site)?;
        let load = self.load(&site);
        Ok(World::around(Simulation::open(site, load, self.seed)?, self.seed, user))
    }

    pub fn load(&self, site: &Site) -> Load {
        self.load.unwrap_or(if site.snapshot.is_some() { Load::Snapshot } else { Load::Typical })
    }

    pub fn site(&self) -> Result<Rc<Site>, String> {
        self.site_from(&self.site_files()?)
    }

    /// Warnings about likely slips go to standard error.
    pub fn site_from(&self, files: &SiteFiles) -> Result<Rc<Site>, String> {
        let reading = Site::read(files, &self.set);
        if let Some(errors) = reading.errors_in_words() {
            return Err(format!("cannot use the site {}:\n{errors}", self.site));
        }
        for finding in reading.findings.iter().filter(|finding| finding.is_slip()) {
            eprintln!("sandbatch: {finding}");
        }
        Ok(Rc::new(reading.site))
    }

    pub fn site_files(&self) -> Result<SiteFiles, String> {
        let files = self.named_site()?;
        self.snapshot.as_ref().map_or(Ok(files.clone()), |path| with_snapshot(&files, path))
    }

    fn named_site(&self) -> Result<SiteFiles, String> {
        let folder = Path::new(&self.site);
        match built_in(&self.site) {
            Some(files) => Ok(files),
            None if folder.is_dir() => read_site_folder(folder),
            None => {
                let names = built_in_names().collect::<Vec<_>>().join(", ");
                Err(format!("{} is neither a folder nor a built-in site ({names})", self.site))
            }
        }
    }

    pub fn user(&self, site: &Site) -> Result<UserId, String> {
        choose_user(site, self.user.as_deref())
    }
}
