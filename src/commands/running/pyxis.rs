//! Pyxis: Slurm starts a task inside a container. The container is the same files, marked by its variables.

use super::steps::node_error;
use crate::commands::{Cluster, Environment, home_of};
use crate::request::Request;
use crate::shell;
use crate::shell::files::{Caller, FileError, path};

/// How Slurm carries a plugin's options to the nodes.
const OPTION_PREFIX: &str = "SLURM_SPANK__SLURM_SPANK_OPTION_pyxis_";
pub const IMAGE: &str = "ENROOT_IMAGE";
pub const MOUNTS: &str = "ENROOT_MOUNTS";

const CREDENTIALS: &str = ".config/enroot/.credentials";
/// The user name that goes with every API key.
const KEY_USER: &str = "$oauthtoken";
const SAVED_BYTES: u64 = 16 << 30;

const FAILURE: [&str; 3] = [
    "pyxis: couldn't start container",
    "spank: required plugin spank_pyxis.so: task_init() failed with rc=-1",
    "Failed to invoke spank plugin stack",
];

/// What a task prints before its program starts, and whether the program then may.
pub(super) struct Entering {
    pub said: String,
    pub has_failed: bool,
}

/// One task's way into its container.
struct Start<'a> {
    cluster: &'a mut Cluster,
    process: &'a shell::Context,
    environment: Environment,
    said: String,
}

impl Environment {
    pub(in crate::commands) fn describe_container(&mut self, request: &Request) {
        let is_pyxis = |name: &str| name.starts_with("container-") && name != "container-id";
        for (name, value) in request.given.iter().filter(|(name, _)| is_pyxis(name)) {
            self.set(&format!("{OPTION_PREFIX}{}", name.replace('-', "_")), value);
        }
    }
}

impl Cluster {
    /// Uses up the options in the task's environment. `None` if they ask for no container.
    pub(super) fn enter_container(&mut self, process: &mut shell::Context) -> Option<Entering> {
        process.environment.iter().find(|(name, _)| name.starts_with(OPTION_PREFIX))?;
        let environment = Environment::new(&process.environment);
        process.environment.retain(|(name, _)| !name.starts_with(OPTION_PREFIX));
        let mut start = Start { cluster: self, process, environment, said: String::new() };
        start.option("image").or(start.option("name"))?;
        let outcome = start.find_image().and_then(|image| Ok((start.set_up(&image)?, image)));
        let (mut said, mounts) =
            (std::mem::take(&mut start.said), start.option("mounts").unwrap_or_default());
        let is_first_here = start.environment.get("SLURM_LOCALID") == Some("0");
        match &outcome {
            Ok((folder, image)) => {
                process.environment.retain(|(name, _)| name != IMAGE && name != MOUNTS);
                process.environment.extend([(IMAGE.to_owned(), image.clone()), (MOUNTS.to_owned(), mounts)]);
                process.cwd = folder.clone();
            }
            Err(lines) if is_first_here => {
                let lines =
                    lines.iter().map(|line| format!("pyxis: {line}")).chain(FAILURE.map(str::to_owned));
                said.extend(lines.map(|line| node_error(&process.host, &line)));
            }
            Err(_) => {}
        }
        Some(Entering { said, has_failed: outcome.is_err() })
    }
}

impl Start<'_> {
    fn option(&self, name: &str) -> Option<String> {
        self.environment.get(&format!("{OPTION_PREFIX}container_{name}")).map(str::to_owned)
    }

    fn caller(&self) -> Caller<'_> {
        Caller::new(&self.process.user, &self.process.cwd, self.cluster.simulation.now())
    }

    fn exists(&self, file: &str) -> bool {
        self.process.lenient || self.cluster.system.files.metadata(self.caller(), file).is_ok()
    }

    fn read(&mut self, file: &str) -> Option<String> {
        let bytes = self.cluster.system.files.read(Caller::root(self.cluster.simulation.now()), file).ok()?;
        Some(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// Where a named container is kept. Each node has its own.
    fn keeping_place(&self) -> Option<String> {
        let name = self.option("name")?.split(':').next()?.replace('/', "_");
        Some(format!("/var/lib/enroot/{}/{}/pyxis_{name}", self.process.host, self.process.user))
    }

    fn find_image(&mut self) -> Result<String, Vec<String>> {
        if let Some(image) = self.keeping_place().and_then(|file| self.read(&file)) {
            return Ok(image);
        }
        let Some(image) = self.option("image") else {
            let name = self.option("name").unwrap_or_default();
            return Err(vec![format!(
                "a container with name \"{name}\" does not exist, and --container-image is not set"
            )]);
        };
        if image.starts_with(['/', '.']) {
            let missing = || start_failed(&format!("[ERROR] No such file or directory: {image}"));
            return if self.exists(&image) { Ok(image) } else { Err(missing()) };
        }
        self.tell(&format!("importing docker image: {image}"));
        self.authenticate(&image)?;
        self.tell(&format!("imported docker image: {image}"));
        Ok(image)
    }

    /// A wrong key is refused even for an image that needs none.
    fn authenticate(&mut self, image: &str) -> Result<(), Vec<String>> {
        let site = self.cluster.simulation.site().clone();
        let name = image.trim_start_matches("docker://");
        let name = name
            .split_once('@')
            .filter(|(user, _)| !user.contains(['/', '#']))
            .map_or(name, |(_, rest)| rest);
        let (Some((registry, rest)), Some(pyxis)) = (name.split_once(['#', '/']), &site.about.pyxis) else {
            return Ok(());
        };
        let file = path::join(&home_of(&site, &self.process.user), CREDENTIALS);
        let credentials = self.read(&file).unwrap_or_default();
        let words: Vec<&str> = credentials.split_whitespace().collect();
        let entry =
            words.windows(2).position(|pair| pair == ["machine", registry]).map(|at| &words[at + 2..]);
        let is_public =
            pyxis.public_images.iter().any(|start| format!("{registry}#{rest}").starts_with(start));
        let user = match entry {
            _ if pyxis.private_registries.iter().all(|private| private != registry) => return Ok(()),
            Some(["login", KEY_USER, "password", key, ..]) if !key.starts_with('<') && *key != "machine" => {
                return Ok(());
            }
            None if is_public || self.process.lenient => return Ok(()),
            Some(["login", user, ..]) => user,
            _ => "<anonymous>",
        };
        Err(vec![
            "failed to import docker image".into(),
            "printing enroot log file:".into(),
            "    [INFO] Querying registry for permission grant".into(),
            format!("    [INFO] Authenticating with user: {user}"),
            format!("    [ERROR] URL https://{registry}/proxy_auth returned error code: 401 Unauthorized"),
            format!(
                "    (Playground: ~/{CREDENTIALS} needs `machine {registry} login {KEY_USER} password KEY`. Make a key up.)"
            ),
        ])
    }

    /// Gives the folder in which the program starts.
    fn set_up(&mut self, image: &str) -> Result<String, Vec<String>> {
        let mounts = self.option("mounts").unwrap_or_default();
        let sources =
            mounts.split(',').filter_map(|mount| mount.split(':').next()).filter(|source| !source.is_empty());
        if let Some(source) = sources.into_iter().find(|source| !self.exists(source)) {
            return Err(start_failed(&format!(
                "enroot-mount: failed to mount: {source}: {}",
                FileError::NotFound
            )));
        }
        let (process, now) = (self.process, self.cluster.simulation.now());
        let (kept, saved) = (self.keeping_place(), self.option("save"));
        let files = &mut self.cluster.system.files;
        if let Some(file) = kept {
            // If there is no room, the next step finds no container and says so.
            _ = files.create_folders(Caller::root(now), path::folder_name(&file));
            _ = files.write(Caller::root(now), &file, image.as_bytes());
        }
        if let Some(file) = saved {
            let written =
                files.set_virtual_size(Caller::new(&process.user, &process.cwd, now), &file, SAVED_BYTES);
            written.map_err(|error| vec![format!("failed to export container to {file}: {error}")])?;
        }
        // A folder of the image's own is not among the cluster's files.
        let folder = self
            .option("workdir")
            .map(|folder| path::absolute(&process.cwd, &through_mounts(&mounts, &folder)));
        let folder = folder.filter(|folder| self.cluster.system.files.is_folder(self.caller(), folder));
        Ok(folder.unwrap_or_else(|| process.cwd.clone()))
    }

    /// Only a step's first task does.
    fn tell(&mut self, line: &str) {
        if self.environment.get("SLURM_PROCID") == Some("0") {
            self.said += &format!("pyxis: {line}\n");
        }
    }
}

/// The host's name for a path in a container that has these `SOURCE:TARGET` mounts, with commas between.
pub fn through_mounts(mounts: &str, file: &str) -> String {
    let translated = mounts.split(',').find_map(|mount| {
        let mut ends = mount.split(':');
        let (source, rest) = (ends.next()?, file.strip_prefix(ends.next()?)?);
        (rest.is_empty() || rest.starts_with('/')).then(|| format!("{source}{rest}"))
    });
    translated.unwrap_or_else(|| file.to_owned())
}

fn start_failed(cause: &str) -> Vec<String> {
    vec![
        "container start failed with error code: 1".into(),
        "printing enroot log file:".into(),
        format!("    {cause}"),
    ]
}
