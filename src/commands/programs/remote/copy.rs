//! `scp` and `rsync`.

use super::connection::connect;
use crate::commands::Context;
use crate::commands::programs::arguments::Arguments;
use crate::shell::files::{Caller, FileError, Kind, path};
use crate::shell::tools::human_size;
use crate::shell::tools::pattern::glob_matches;
use crate::units::Time;

/// A file or folder, as the user who reaches it sees it.
#[derive(Clone)]
struct Location {
    user: String,
    path: String,
}

struct Copying<'a> {
    is_recursive: bool,
    is_verbose: bool,
    is_rehearsal: bool,
    /// For rsync, `folder/` means what is in the folder, and a missing destination folder is made.
    is_rsync: bool,
    excluded: Vec<&'a str>,
}

/// What a command takes: its one-letter flags, its long ones, and its options with a value.
struct Syntax(&'static str, &'static [&'static str], &'static [&'static str]);

const SCP: Syntax = Syntax("rpqvC", &[], &["i", "o", "P"]);
const RSYNC: Syntax = Syntax(
    "arvzhPnqltpc",
    &[
        "archive",
        "recursive",
        "verbose",
        "compress",
        "progress",
        "partial",
        "dry-run",
        "quiet",
        "human-readable",
        "info",
    ],
    &["exclude", "e"],
);

pub fn scp(context: &mut Context) -> u8 {
    run(context, &SCP, &|has| Copying {
        is_recursive: has('r', ""),
        is_verbose: !has('q', ""),
        is_rehearsal: false,
        is_rsync: false,
        excluded: Vec::new(),
    })
}

pub fn rsync(context: &mut Context) -> u8 {
    let words = context.arguments.clone();
    let excluded =
        Arguments(&words).options().filter(|(name, _)| name == "exclude").filter_map(|(_, pattern)| pattern);
    let excluded: Vec<&str> = excluded.map(|pattern| pattern.trim_matches('/')).collect();
    run(context, &RSYNC, &|has| Copying {
        is_recursive: has('a', "archive") || has('r', "recursive"),
        is_verbose: has('v', "verbose") || has('P', "progress"),
        is_rehearsal: has('n', "dry-run"),
        is_rsync: true,
        excluded: excluded.clone(),
    })
}

/// Whether a flag was given, by its letter or its name.
type HasFlag<'a> = &'a dyn Fn(char, &str) -> bool;

fn run<'a>(context: &mut Context, syntax: &Syntax, settle: &dyn Fn(HasFlag) -> Copying<'a>) -> u8 {
    let (words, Syntax(letters, long, valued)) = (context.arguments.clone(), syntax);
    let arguments = Arguments(&words);
    let flags = words.iter().filter_map(|word| word.strip_prefix('-')?.split('=').next());
    let flags: Vec<&str> = flags.filter(|flag| !valued.contains(&flag.trim_start_matches('-'))).collect();
    let is_known = |flag: &str| match flag.strip_prefix('-') {
        Some(name) => long.contains(&name),
        None => flag.chars().all(|letter| letters.contains(letter)),
    };
    if let Some(other) = flags.iter().find(|flag| !is_known(flag)) {
        // In a script from elsewhere, the files are as unknown as the option.
        return if context.process.lenient { 0 } else { context.refuse(&format!("-{other}")) };
    }
    let copying = settle(&|letter, name| {
        flags.iter().any(|flag| flag.strip_prefix('-').map_or(flag.contains(letter), |long| long == name))
    });
    let operands = arguments.operands(valued);
    let Some((target, sources)) = operands.split_last().filter(|(_, sources)| !sources.is_empty()) else {
        return context.fail(&format!("usage: {} [OPTIONS] SOURCE... [[USER@]HOST:]TARGET", context.name()));
    };
    let remote = operands.iter().find_map(|operand| split_remote(operand));
    let remote_user = match remote {
        Some(_) if context.process.lenient => return 0,
        Some((destination, _)) => connect(context, destination, arguments).map(|reached| reached.user),
        None => Ok(String::new()),
    };
    remote_user.map_or_else(|status| status, |user| copying.copy_all(context, sources, target, &user))
}

/// `[USER@]HOST` and the path.
fn split_remote(operand: &str) -> Option<(&str, &str)> {
    operand.split_once(':').filter(|(host, _)| !host.contains('/'))
}

impl Copying<'_> {
    fn copy_all(&self, context: &mut Context, sources: &[&str], target: &str, remote_user: &str) -> u8 {
        let to = Location::of(context, target, remote_user);
        let makes_folder = self.is_rsync && (target.ends_with('/') || sources.len() > 1);
        let mut status = 0;
        for source in sources {
            let means_contents = self.is_rsync && (source.ends_with('/') || path::base_name(source) == ".");
            for from in Location::of(context, source, remote_user).expand(context) {
                let is_folder = from.is_folder(context);
                let goes_inside = to.is_folder(context) || makes_folder || (self.is_rsync && is_folder);
                let name = path::base_name(&from.path);
                let destination = if goes_inside && !means_contents { to.child(name) } else { to.clone() };
                let prepared = if goes_inside { self.create_folder(context, &to) } else { Ok(()) };
                if let Err(complaint) = prepared.and_then(|()| self.copy(context, &from, &destination, name))
                {
                    status = if context.process.lenient {
                        0
                    } else {
                        context.fail(&format!("{}: {complaint}", context.name()))
                    };
                }
            }
        }
        status
    }

    /// `shown` is the name by which progress is reported.
    fn copy(&self, context: &mut Context, from: &Location, to: &Location, shown: &str) -> Result<(), String> {
        let (now, files) = (context.now(), &mut context.cluster.system.files);
        let metadata = files.metadata(from.caller(now), &from.path).map_err(|error| from.blame(error))?;
        if from.user == to.user && path::ancestors(&to.path).any(|above| above == from.path) {
            return Err(format!("{}: cannot be copied into itself", from.path));
        }
        if metadata.kind == Kind::Folder {
            return self.copy_folder(context, from, to, shown);
        }
        let bytes = files.read(from.caller(now), &from.path).map_err(|error| from.blame(error))?;
        if !self.is_rehearsal {
            let (caller, unheld) = (to.caller(now), metadata.size.saturating_sub(bytes.len() as u64));
            files.write(caller, &to.path, &bytes).map_err(|error| to.blame(error))?;
            files.set_virtual_size(caller, &to.path, unheld).map_err(|error| to.blame(error))?;
            // Only a file's owner may set its mode, and a copy without it is still good.
            files.set_mode(caller, &to.path, metadata.mode).ok();
        }
        if self.is_verbose {
            context.println(&format!("{shown:48} 100% {:>6}", human_size(metadata.size)));
        }
        Ok(())
    }

    fn copy_folder(
        &self,
        context: &mut Context,
        from: &Location,
        to: &Location,
        shown: &str,
    ) -> Result<(), String> {
        if !self.is_recursive {
            return Err(format!("{}: is a folder, which needs -r", from.path));
        }
        let names = context.cluster.system.files.list(from.caller(context.now()), &from.path);
        self.create_folder(context, to)?;
        for name in names.map_err(|error| from.blame(error))? {
            let (inner, shown) = (from.child(&name), path::join(shown, &name));
            let link = context.cluster.system.files.read_link(inner.caller(context.now()), &inner.path);
            if self.excluded.iter().any(|pattern| glob_matches(pattern, &name)) {
                continue;
            }
            // A link is copied as a link, so that one that leads back up cannot make the copy endless.
            match link {
                Ok(_) if self.is_rehearsal => {}
                Ok(target) => {
                    let caller = to.caller(context.now());
                    context
                        .cluster
                        .system
                        .files
                        .create_symbolic_link(caller, &target, &to.child(&name).path)
                        .ok();
                }
                Err(_) => self.copy(context, &inner, &to.child(&name), &shown)?,
            }
        }
        Ok(())
    }

    fn create_folder(&self, context: &mut Context, folder: &Location) -> Result<(), String> {
        if self.is_rehearsal || folder.is_folder(context) {
            return Ok(());
        }
        let caller = folder.caller(context.now());
        context.cluster.system.files.create_folder(caller, &folder.path).map_err(|error| folder.blame(error))
    }
}

impl Location {
    fn of(context: &Context, operand: &str, remote_user: &str) -> Self {
        match split_remote(operand) {
            Some((_, file)) => {
                let file = file.strip_prefix('~').map_or(file, |rest| rest.trim_start_matches('/'));
                Self {
                    user: remote_user.to_owned(),
                    path: path::absolute(&super::home(context, remote_user), file),
                }
            }
            None => Self {
                user: context.process.user.clone(),
                path: path::absolute(&context.process.cwd, operand),
            },
        }
    }

    /// The files that a pattern in its last name matches, as the shell at the far end would find them.
    fn expand(self, context: &Context) -> Vec<Self> {
        let folder = Self { path: path::folder_name(&self.path).to_owned(), ..self.clone() };
        let names =
            context.cluster.system.files.list(self.caller(context.now()), &folder.path).unwrap_or_default();
        let is_match =
            |name: &&String| !name.starts_with('.') && glob_matches(path::base_name(&self.path), name);
        let found: Vec<Self> = names.iter().filter(is_match).map(|name| folder.child(name)).collect();
        if found.is_empty() { vec![self] } else { found }
    }

    fn child(&self, name: &str) -> Self {
        Self { user: self.user.clone(), path: path::join(&self.path, name) }
    }

    fn caller(&self, now: Time) -> Caller<'_> {
        Caller::new(&self.user, "/", now)
    }

    fn is_folder(&self, context: &Context) -> bool {
        context.cluster.system.files.is_folder(self.caller(context.now()), &self.path)
    }

    fn blame(&self, error: FileError) -> String {
        format!("{}: {error}", self.path)
    }
}
