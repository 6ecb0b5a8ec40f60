//! `apptainer` and `singularity`. A container is the same files and programs, marked by its variables.

use super::arguments::Arguments;
use super::model::{self, Language, Profile};
use super::{FactKind, Intent};
use crate::commands::running::pyxis;
use crate::commands::{Context, Outcome};
use crate::shell::files::path;

const VERSION: &str = "1.3.6";
const OPTIONS_WITH_VALUES: &[&str] = &[
    "B", "bind", "mount", "env", "env-file", "H", "home", "pwd", "cwd", "W", "workdir", "o", "overlay", "S",
    "scratch", "app", "hostname", "network", "name", "dir", "arch", "tmpdir",
];

const IMAGE: &str = "APPTAINER_CONTAINER";
const BINDS: &str = "APPTAINER_BIND";
/// Apptainer takes this variable for `--nv`.
const WITH_GPUS: &str = "APPTAINER_NV";

pub const IMAGE_BYTES: u64 = 3300 << 20;

/// `apptainer VERB OPTIONS OPERANDS`.
struct Call<'a> {
    verb: &'a str,
    options: Arguments<'a>,
    operands: &'a [String],
}

pub fn apptainer(context: &mut Context) -> Outcome {
    let arguments = context.arguments.clone();
    let call = Call::read(&arguments);
    match (call.verb, call.operands) {
        ("exec", [image, command @ ..]) if !command.is_empty() => enter(context, &call, image, command),
        ("shell", [image, ..]) => enter(context, &call, image, &["bash".to_owned()]),
        ("run", [image, command @ ..]) => enter(context, &call, image, command),
        ("pull", [source]) => Outcome::Exit(create(context, &call, &default_name(source))),
        ("pull" | "build", [image, _]) => Outcome::Exit(create(context, &call, image)),
        ("exec" | "shell" | "run" | "pull" | "build", _) => {
            Outcome::Exit(context.fail(&format!("Error for command \"{}\": too few arguments", call.verb)))
        }
        ("", _) if Arguments(&arguments).has(&["version"]) => {
            context.println(&format!("{} version {VERSION}", context.name()));
            Outcome::Exit(0)
        }
        ("", _) => {
            Outcome::Exit(context.fail("Usage: apptainer exec|run|shell|pull|build [OPTIONS] IMAGE ..."))
        }
        ("cache" | "inspect" | "remote" | "registry" | "version", _) => Outcome::Exit(0),
        (verb, _) => Outcome::Exit(context.refuse(verb)),
    }
}

pub fn intent(arguments: &[String]) -> Intent {
    match Call::read(arguments) {
        Call { verb: "exec" | "run", operands: [image, command @ ..], .. } => intent_inside(image, command),
        _ => Intent::Quick,
    }
}

/// Whether the process is in a container that was not given the GPUs' driver.
pub fn hides_driver(context: &Context) -> bool {
    context.variable(IMAGE).is_some() && context.variable(WITH_GPUS).is_none()
}

/// The host's name for a path that a program in a container uses.
pub fn outside(context: &Context, file: &str) -> String {
    let binds = context.variable(IMAGE).and(context.variable(BINDS));
    pyxis::through_mounts(binds.or(context.variable(pyxis::MOUNTS)).unwrap_or_default(), file)
}

impl<'a> Call<'a> {
    fn read(arguments: &'a [String]) -> Self {
        let (_, rest) = Arguments(arguments).split_after(&[]);
        let (verb, rest) = rest.split_first().map_or(("", rest), |(verb, rest)| (verb.as_str(), rest));
        let (options, operands) = Arguments(rest).split_after(OPTIONS_WITH_VALUES);
        Self { verb, options, operands }
    }

    fn values(&self, names: &[&str]) -> Vec<&'a str> {
        let given = self.options.options().filter(|(name, _)| names.contains(&name.as_str()));
        given.filter_map(|(_, value)| value).flat_map(|list| list.split(',')).collect()
    }
}

/// With no command, or only options, it is the image's own program that runs.
fn intent_inside(image: &str, command: &[String]) -> Intent {
    match command.first() {
        Some(program) if !program.starts_with('-') => Intent::Wrap(command.to_vec()),
        _ => Intent::Run(Profile::new(image, command, Language::Unknown)),
    }
}

fn enter(context: &mut Context, call: &Call, image: &str, command: &[String]) -> Outcome {
    let binds = call.values(&["B", "bind"]);
    if !image.contains("://") && !context.finds(image) {
        context.eprintln(&format!("FATAL:   could not open image {image}: no such file or directory"));
        return Outcome::Exit(255);
    }
    let mut sources = binds.iter().filter_map(|bind| bind.split(':').next());
    if let Some(source) = sources.find(|source| !context.finds(source)) {
        context.eprintln(&format!("FATAL:   container creation failed: mount source {source} doesn't exist"));
        return Outcome::Exit(255);
    }
    let has_gpus = call.options.has(&["nv", "nvccli"]) || context.variable(WITH_GPUS).is_some();
    if !has_gpus && !context.cards().is_empty() {
        context.note(FactKind::ContainerWithoutGpus);
    }

    let (process, binds) = (context.process.clone(), binds.join(","));
    let prefixed = process.environment.iter().filter_map(|(name, value)| {
        Some((name.strip_prefix("APPTAINERENV_").or(name.strip_prefix("SINGULARITYENV_"))?, value.as_str()))
    });
    let mut variables: Vec<(&str, &str)> = prefixed.collect();
    variables.extend(call.values(&["env"]).into_iter().filter_map(|setting| setting.split_once('=')));
    variables.extend([(IMAGE, image), (BINDS, &binds)]);
    variables.extend(has_gpus.then_some((WITH_GPUS, "1")));
    match intent_inside(image, command) {
        Intent::Run(profile) => {
            context.process = context.with_variables(&variables).into();
            model::start(context, profile)
        }
        _ => context.hand_over(command, &variables),
    }
}

fn create(context: &mut Context, call: &Call, image: &str) -> u8 {
    if context.exists(image) && !call.options.has(&["F", "force"]) {
        context.eprintln(&format!("FATAL:   Image file already exists: \"{image}\" - will not overwrite"));
        return 255;
    }
    match context.with_files(|files, caller| files.set_virtual_size(caller, image, IMAGE_BYTES)) {
        Ok(()) => context.eprintln(&format!("INFO:    Creating SIF file {image} (simulated)")),
        Err(error) => return context.fail(&format!("FATAL:   could not create {image}: {error}")),
    }
    0
}

/// `docker://pytorch/pytorch:2.5` is saved as `pytorch_2.5.sif`.
fn default_name(source: &str) -> String {
    let name = path::base_name(source);
    let (name, tag) = name.split_once(':').unwrap_or((name, "latest"));
    format!("{name}_{tag}.sif")
}
