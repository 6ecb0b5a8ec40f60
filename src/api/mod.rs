//! The library's public face. The command line's JSON and the JavaScript API are these types, written out.
//!
//! Whatever `lib.rs` exports from here is kept for ever. So no type of another folder may show in it, and the two
//! enums have twins inside, which are free to change.

mod answers;
#[cfg(test)]
mod tests;

use std::cell::OnceCell;
use std::fmt;
use std::rc::Rc;

pub use answers::{Diagnostic, Estimate, Severity};
pub(crate) use answers::{answer, assumptions, to_hundredths, to_kilowatt_hours};

use crate::advice::{FullCheck, Question};
use crate::request::decode;
use crate::sim;
use crate::site::{Site, SiteFiles, UserId, built_in, built_in_names};
use crate::units::closest;
use crate::world::World;

/// A simulated cluster at one moment, and the user who asks about it. No question changes it.
///
/// It is neither `Send` nor `Sync`, so each thread makes its own.
pub struct Cluster {
    site: Rc<Site>,
    user: UserId,
    load: sim::Load,
    seed: u64,
    /// Filling the queue takes a moment, and only an estimate needs it.
    world: OnceCell<World>,
}

/// How busy other users keep a cluster.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Load {
    /// There are no other jobs.
    Empty,
    /// Half the usual demand.
    Quiet,
    /// The demand that the site gives as usual.
    #[default]
    Typical,
    /// Half as much again.
    Busy,
    /// The real queue in the site's `snapshot.txt`. Without that file it is as `Typical`.
    Snapshot,
}

/// A job script, and how it is handed to `sbatch`.
#[derive(Clone, Debug)]
pub struct Script {
    bytes: Vec<u8>,
    file_name: String,
    options: Vec<String>,
}

/// Why a cluster could not be set up, in words for the user. A fault in a script is a [`Diagnostic`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(String);

impl Cluster {
    /// One of the sites that come with Sandbatch, such as `aisurrey`.
    pub fn built_in(name: &str) -> Result<Self, Error> {
        let names = || built_in_names().collect::<Vec<_>>().join(", ");
        let unknown = || Error(format!("{name} is not a built-in site ({})", names()));
        Self::read(&built_in(name).ok_or_else(unknown)?)
    }

    /// A site from the name and the text of each file in its folder. Only `slurm.conf` is needed.
    pub fn from_files<Name: Into<String>, Text: Into<String>>(
        files: impl IntoIterator<Item = (Name, Text)>,
    ) -> Result<Self, Error> {
        let files = files.into_iter().map(|(name, text)| (name.into(), text.into()));
        Self::read(&SiteFiles(files.collect()))
    }

    fn read(files: &SiteFiles) -> Result<Self, Error> {
        let reading = Site::read(files, &[]);
        if let Some(errors) = reading.errors_in_words() {
            return Err(Error(format!("cannot use the site:\n{errors}")));
        }
        let user = choose_user(&reading.site, None).map_err(Error)?;
        Ok(Self {
            site: reading.site.into(),
            user,
            load: sim::Load::default(),
            seed: 1,
            world: OnceCell::new(),
        })
    }

    /// How busy other users keep it. The default is [`Load::Typical`].
    #[must_use]
    pub fn with_load(self, load: Load) -> Self {
        self.under(match load {
            Load::Empty => sim::Load::Empty,
            Load::Quiet => sim::Load::Quiet,
            Load::Typical => sim::Load::Typical,
            Load::Busy => sim::Load::Busy,
            Load::Snapshot => sim::Load::Snapshot,
        })
    }

    pub(crate) fn under(self, load: sim::Load) -> Self {
        Self { load, world: OnceCell::new(), ..self }
    }

    /// Chooses the other users' jobs. The default is 1.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, world: OnceCell::new(), ..self }
    }

    /// Who submits. The default is `alice`, or else the site's first user.
    pub fn with_user(self, name: &str) -> Result<Self, Error> {
        let user = choose_user(&self.site, Some(name)).map_err(Error)?;
        Ok(Self { user, world: OnceCell::new(), ..self })
    }

    /// The script's mistakes in order of position, with those that only a dry run shows.
    pub fn check(&self, script: &Script) -> Vec<Diagnostic> {
        let (question, encoding) = script.asked_by(self.user);
        let found = FullCheck::start(&self.site, &question).finish();
        Diagnostic::all(&question.file_name, &question.script, encoding.iter().chain(&found))
    }

    /// Whether Slurm takes the job, what it costs, and where and when it starts.
    pub fn estimate(&self, script: &Script) -> Estimate {
        let world = self.world.get_or_init(|| World::new(self.site.clone(), self.load, self.seed, self.user));
        let (question, encoding) = script.asked_by(self.user);
        let found = answer(world.simulation(), &question, encoding);
        let diagnostics = Diagnostic::all(&question.file_name, &question.script, &found.diagnostics);
        Estimate::of(found.accepted, diagnostics, found.figures.as_ref(), self.load)
    }
}

impl Script {
    /// The text of a script, or a file's bytes in any encoding.
    pub fn new(contents: impl Into<Vec<u8>>) -> Self {
        Self { bytes: contents.into(), file_name: "job.sh".into(), options: Vec::new() }
    }

    /// Names it in diagnostics, and names the job if the script does not. The default is `job.sh`.
    #[must_use]
    pub fn with_file_name(self, name: impl Into<String>) -> Self {
        Self { file_name: name.into(), ..self }
    }

    /// The words between `sbatch` and the file's name, which override the script's own options.
    #[must_use]
    pub fn with_options(self, options: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { options: options.into_iter().map(Into::into).collect(), ..self }
    }

    /// With what is wrong with its encoding, which the question no longer shows.
    fn asked_by(&self, user: UserId) -> (Question, Option<crate::diagnostic::Diagnostic>) {
        let decoded = decode(&self.bytes);
        let (file_name, options) = (self.file_name.clone(), self.options.clone());
        (Question { script: decoded.text, file_name, options, user }, decoded.diagnostic)
    }
}

impl fmt::Debug for Cluster {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Cluster").field("site", &self.site.about.title).finish_non_exhaustive()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

/// The user called `name`, or the one to be when nobody is named.
pub(crate) fn choose_user(site: &Site, name: Option<&str>) -> Result<UserId, String> {
    let accounts = &site.accounts;
    let name = name.or(site.usual_user()).ok_or("the site has no users")?;
    accounts.user_named(name).ok_or_else(|| {
        let names = accounts.users.iter().map(|user| user.name.as_str());
        let hint = closest(name, names).map(|known| format!("; did you mean {known}?"));
        format!("the site has no user {name}{}", hint.unwrap_or_default())
    })
}
