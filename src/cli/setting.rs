//! The options that every subcommand has: which cluster, how busy, and as whom.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::rc::Rc;

use clap::Args;

use crate::api::choose_user;
use crate::sim::Load;
use crate::site::{DEFAULT_SITE, Site, SiteFiles, UserId, built_in, built_in_names};
use crate::world::World;

const SITE_FILE_ENDINGS: [&str; 4] = ["conf", "cfg", "toml", "sh"];

#[derive(Args)]
#[command(next_help_heading = "The simulated cluster")]
pub struct Setting {
    /// A built-in site, or a folder with a slurm.conf
    #[arg(long, global = true, value_name = "NAME|DIR", default_value = DEFAULT_SITE)]
    pub site: String,
    /// How busy other users keep it: empty, quiet, typical or busy
    #[arg(long, global = true, default_value = "typical")]
    pub load: Load,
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
        Ok(World::new(site, self.load, self.seed, user))
    }

    /// Warnings about an override go to standard error, since the user has just typed it.
    pub fn site(&self) -> Result<Rc<Site>, String> {
        let reading = Site::read(&self.site_files()?, &self.set);
        if let Some(errors) = reading.errors_in_words() {
            return Err(format!("cannot use the site {}:\n{errors}", self.site));
        }
        for finding in reading.findings.iter().filter(|finding| finding.is_about_override()) {
            eprintln!("sandbatch: {finding}");
        }
        Ok(Rc::new(reading.site))
    }

    pub fn site_files(&self) -> Result<SiteFiles, String> {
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

/// The bytes of a file, or of standard input for `-`. More than `limit` is an error.
pub fn read_file(path: &Path, limit: usize) -> Result<Vec<u8>, String> {
    let cannot_read = |reason: &dyn std::fmt::Display| format!("cannot read {}: {reason}", path.display());
    let source: Box<dyn Read> = match path == Path::new("-") {
        true => Box::new(std::io::stdin()),
        false => Box::new(File::open(path).map_err(|error| cannot_read(&error))?),
    };
    let mut bytes = Vec::new();
    source.take(limit as u64 + 1).read_to_end(&mut bytes).map_err(|error| cannot_read(&error))?;
    if bytes.len() > limit {
        Err(cannot_read(&format!("it is larger than {} MB", limit >> 20)))
    } else {
        Ok(bytes)
    }
}

fn read_site_folder(folder: &Path) -> Result<SiteFiles, String> {
    let entries = folder.read_dir().map_err(|error| format!("cannot read {}: {error}", folder.display()))?;
    let mut files = SiteFiles::default();
    let templates = folder.join("templates").read_dir().into_iter().flatten();
    for path in entries.chain(templates).flatten().map(|entry| entry.path()) {
        if path.is_file()
            && path.extension().is_some_and(|ending| SITE_FILE_ENDINGS.iter().any(|known| ending == *known))
        {
            let name = path.strip_prefix(folder).unwrap_or(&path).to_string_lossy().replace('\\', "/");
            files
                .0
                .insert(name, String::from_utf8_lossy(&read_file(&path, SiteFiles::MAX_BYTES)?).into_owned());
        }
    }
    Ok(files)
}
