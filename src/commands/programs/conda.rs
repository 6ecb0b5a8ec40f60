//! `conda`, `mamba` and `micromamba`. An environment is a folder with `conda-meta` in it.

use super::arguments::Arguments;
use super::{FactKind, Intent, script, starter};
use crate::commands::{Context, Outcome};
use crate::shell::files::{Caller, FileError, FileSystem, path};

const VERSION: &str = "24.11.3";
const OPTIONS_WITH_VALUES: &[&str] = &["n", "yn", "name", "p", "prefix", "c", "channel", "f", "file", "cwd"];

/// What `conda.sh` and the shell hook do. Like the real shell function, the variable is not exported,
/// so a batch job does not inherit it.
pub const HOOK: &str = "__conda_initialised=yes\n";

const ENVIRONMENT_BYTES: u64 = 5800 << 20;

pub fn conda(context: &mut Context) -> Outcome {
    // A script from the editor may come with an installation of its own.
    if let Some(advice) = context.site().about.software.no_conda.as_ref().filter(|_| !context.process.lenient)
    {
        context.eprintln(advice);
        return Outcome::NotFound;
    }
    let words = context.arguments.clone();
    let arguments = Arguments(&words);
    if let Intent::Wrap(command) = intent(&words) {
        let name = named_environment(arguments).unwrap_or("base");
        return match find(context, name) {
            Ok(prefix) => {
                context.hand_over(&command, &[("CONDA_PREFIX", &prefix), ("CONDA_DEFAULT_ENV", name)])
            }
            Err(status) => Outcome::Exit(status),
        };
    }
    Outcome::Exit(match arguments.operands(OPTIONS_WITH_VALUES)[..] {
        ["activate" | "deactivate", ..] if !is_initialised(context) => {
            context.note(FactKind::CondaNotInitialised);
            context.fail(&format!("\nCondaError: Run 'conda init' before 'conda {}'\n", words[0]))
        }
        ["activate"] => activate(context, "base"),
        ["activate", name, ..] => activate(context, name),
        ["deactivate", ..] => set_active(context, None),
        ["shell.bash" | "shell.posix" | "shell", "hook", ..] => answer(context, HOOK.trim_end()),
        ["env", "list"] => list(context),
        ["info"] if arguments.has(&["e", "envs"]) => list(context),
        ["info"] => answer(context, &base(context)),
        ["create", ..] | ["env", "create", ..] => create(context, arguments),
        ["install" | "update", ..] => {
            answer(context, "Solving environment: done\nExecuting transaction: done (simulated)")
        }
        ["init", ..] => answer(context, "No action taken."),
        ["list" | "config" | "clean", ..] | ["env", "update" | "export" | "config", ..] => 0,
        [] if arguments.has(&["V", "version"]) => answer(context, &format!("conda {VERSION}")),
        [] => answer(context, "usage: conda activate|deactivate|create|install|run|info|env list ..."),
        _ => context.refuse(&words.join(" ")),
    })
}

pub fn intent(arguments: &[String]) -> Intent {
    match arguments {
        [verb, rest @ ..] if verb == "run" => {
            Intent::wrapping(Arguments(rest).split_after(OPTIONS_WITH_VALUES).1)
        }
        _ => Intent::Quick,
    }
}

/// `source activate NAME`, which needs no setting up.
pub fn source_activate(context: &mut Context) -> u8 {
    let name = context.arguments.first().cloned();
    activate(context, name.as_deref().unwrap_or("base"))
}

/// The folder of the environment in use, conda's or a virtual one.
pub fn active_prefix<'a>(context: &'a Context) -> Option<&'a str> {
    context.variable("VIRTUAL_ENV").or(context.variable("CONDA_PREFIX"))
}

pub fn add_environment(files: &mut FileSystem, caller: Caller, prefix: &str) -> Result<(), FileError> {
    files.create_folders(caller, &format!("{prefix}/conda-meta"))?;
    files.set_virtual_size(caller, &format!("{prefix}/packages"), ENVIRONMENT_BYTES)
}

/// A shell at a prompt has read `~/.bashrc`, and a batch script's has not.
fn is_initialised(context: &Context) -> bool {
    let system = &context.cluster.system;
    let is_hooked = system.variable(system.caller(context.pid), "__conda_initialised").is_some();
    if is_hooked || context.place().is_none() || system.is_terminal(context.pid, 0) {
        return true;
    }
    let positions = context.positions();
    let is_login_shell =
        |line: &str| line.starts_with("#!") && line.split(' ').any(|word| matches!(word, "-l" | "--login"));
    let words: Vec<&str> = script::earlier_words(&positions).filter(|word| !word.is_empty()).collect();
    // What an unknown file or module does is unknown, so it may well have set conda up.
    let reads_unknown = |pair: &[&str]| matches!(pair, ["source" | "." | "eval", _] | ["module", "load"]);
    positions.iter().any(|position| position.script.text.lines().next().is_some_and(is_login_shell))
        || (context.process.lenient && words.windows(2).any(reads_unknown))
}

fn named_environment(arguments: Arguments<'_>) -> Option<&str> {
    let (options, _) = Arguments(arguments.0.get(1..)?).split_after(OPTIONS_WITH_VALUES);
    options.value(&["n", "yn", "name", "p", "prefix"])
}

fn base(context: &Context) -> String {
    let work = starter::work_folder(&context.site(), &context.process.user);
    path::join(&work, starter::CONDA_FOLDER)
}

fn prefix_of(context: &Context, name: &str) -> String {
    match name {
        "base" => base(context),
        _ if name.contains('/') => path::absolute(&context.process.cwd, name),
        _ => format!("{}/envs/{name}", base(context)),
    }
}

/// On `Err` the complaint has been printed, and that is the status.
fn find(context: &mut Context, name: &str) -> Result<String, u8> {
    let prefix = prefix_of(context, name);
    if name == "base" || context.finds(&prefix) {
        return Ok(prefix);
    }
    Err(context.fail(&format!(
        "\nEnvironmentNameNotFound: Could not find conda environment: {name}\n\
         You can list all discoverable environments with `conda info --envs`.\n"
    )))
}

fn activate(context: &mut Context, name: &str) -> u8 {
    find(context, name).map_or_else(|status| status, |prefix| set_active(context, Some((name, &prefix))))
}

/// Takes the name and the folder of an environment, or none.
fn set_active(context: &mut Context, environment: Option<(&str, &str)>) -> u8 {
    let old = context.variable("CONDA_PREFIX").map(|prefix| format!("{prefix}/bin:")).unwrap_or_default();
    let new = environment.map(|(_, prefix)| format!("{prefix}/bin:")).unwrap_or_default();
    let search_path = new + &context.variable("PATH").unwrap_or_default().replacen(&old, "", 1);
    context.export("PATH", Some(&search_path));
    context.export("CONDA_DEFAULT_ENV", environment.map(|(name, _)| name));
    context.export("CONDA_PROMPT_MODIFIER", environment.map(|(name, _)| format!("({name}) ")).as_deref());
    context.export("CONDA_PREFIX", environment.map(|(_, prefix)| prefix));
    0
}

fn create(context: &mut Context, arguments: Arguments) -> u8 {
    let in_file =
        arguments.value(&["f", "file"]).and_then(|file| context.read_file(file).ok()).unwrap_or_default();
    let in_file = in_file.lines().find_map(|line| line.strip_prefix("name:")).map(str::trim);
    let by_prefix =
        arguments.value(&["p", "prefix"]).map(|folder| path::absolute(&context.process.cwd, folder));
    let Some(name) = by_prefix.as_deref().or(arguments.value(&["n", "yn", "name"])).or(in_file) else {
        let is_assumed = arguments.has(&["f", "file"]) && context.is_forgiving();
        return if is_assumed {
            0
        } else {
            context.fail("conda: error: one of -n/--name and -p/--prefix is required")
        };
    };
    let prefix = prefix_of(context, name);
    let created = context.with_files(|files, caller| add_environment(files, caller, &prefix));
    match created {
        Err(error) if !context.process.lenient => {
            context.fail(&format!("CondaError: cannot create {prefix}: {error}"))
        }
        _ => answer(context, &format!("Created {prefix} (simulated). To use it: conda activate {name}")),
    }
}

fn list(context: &mut Context) -> u8 {
    let folder = format!("{}/envs", base(context));
    let names = context.with_files(|files, caller| files.list(caller, &folder)).unwrap_or_default();
    context.println("# conda environments:\n#");
    for name in ["base"].into_iter().chain(names.iter().map(String::as_str)) {
        let prefix = prefix_of(context, name);
        let mark = if context.variable("CONDA_PREFIX") == Some(&prefix) { '*' } else { ' ' };
        context.println(&format!("{name:22} {mark} {prefix}"));
    }
    0
}

fn answer(context: &mut Context, line: &str) -> u8 {
    context.println(line);
    0
}
