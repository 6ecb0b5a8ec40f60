//! Tools that get a job ready and are over in moments: `pip`, `uv`, `git` and the like.

use super::arguments::Arguments;
use super::snippet::PYTHON_VERSION;
use super::{Intent, conda};
use crate::commands::{Context, Outcome};
use crate::shell::files::path;
use crate::units::is_among;

/// Where unknown programs are taken to exist, these do nothing and take no time.
const CHORES: &str = "git unzip zip gzip gunzip pigz zcat curl wget make cmake gcc g++ gfortran nvcc mpicc \
    wandb huggingface-cli hf aws jq lscpu lsblk lsb_release ldd ldconfig ip ifconfig ss netstat nslookup getent \
    host ps top htop uptime sync sendmail md5sum sha256sum shuf tree sq diskusage_report spack nvidia-cuda-mps-control \
    ulimit umask pkill killall setfacl flock dcgmi deactivate";

const OPTIONS_WITH_VALUES: &[&str] = &[
    "r",
    "requirement",
    "i",
    "index-url",
    "extra-index-url",
    "f",
    "find-links",
    "t",
    "target",
    "p",
    "python",
    "with",
    "extra",
    "project",
    "directory",
    "group",
    "env-file",
    "prompt",
];

pub fn is_chore(name: &str) -> bool {
    is_among(name, CHORES)
}

pub fn pip(context: &mut Context) -> u8 {
    let arguments = context.arguments.clone();
    match &Arguments(&arguments).operands(OPTIONS_WITH_VALUES)[..] {
        _ if Arguments(&arguments).has(&["q", "quiet"]) => {}
        ["install"] => context.println("Successfully installed the requirements (simulated)"),
        ["install", packages @ ..] => {
            context.println(&format!("Successfully installed {} (simulated)", packages.join(" ")));
        }
        [] => {
            let prefix = conda::active_prefix(context).unwrap_or("/usr");
            context.println(&format!("pip 24.3.1 from {prefix}/lib (python {PYTHON_VERSION})"));
        }
        [
            "list" | "freeze" | "show" | "check" | "cache" | "config" | "uninstall" | "download" | "wheel",
            ..,
        ] => {}
        [verb, ..] => return context.fail(&format!("ERROR: unknown command \"{verb}\"")),
    }
    0
}

/// Also `python -m venv`.
pub fn virtualenv(context: &mut Context) -> u8 {
    let arguments = context.arguments.clone();
    let Some(&folder) = Arguments(&arguments).operands(OPTIONS_WITH_VALUES).first() else {
        return context.fail("venv: error: the following arguments are required: ENV_DIR");
    };
    let (folder, is_lenient) = (path::absolute(&context.process.cwd, folder), context.process.lenient);
    let programs = format!("{folder}/bin");
    let script = format!(
        "export VIRTUAL_ENV='{folder}'\nexport PATH=\"$VIRTUAL_ENV/bin:$PATH\"\n\
         deactivate() {{ PATH=${{PATH#\"$VIRTUAL_ENV/bin:\"}}; unset VIRTUAL_ENV; unset -f deactivate; }}\n"
    );
    let created = context.with_files(|files, caller| {
        if is_lenient {
            files.assume_folder(caller, &programs)
        } else {
            files.create_folders(caller, &programs)
        }?;
        files.write(caller, &format!("{programs}/activate"), script.as_bytes())
    });
    created.map_or_else(|error| context.fail(&format!("Error: {error}: '{folder}'")), |()| 0)
}

/// `uv`, `poetry` and `pixi`.
pub fn project_manager(context: &mut Context) -> Outcome {
    match project_intent(&context.arguments) {
        Intent::Wrap(command) => context.hand_over(&command, &[]),
        _ => Outcome::Exit(0),
    }
}

pub fn project_intent(arguments: &[String]) -> Intent {
    let [verb, rest @ ..] = Arguments(arguments).split_after(OPTIONS_WITH_VALUES).1 else {
        return Intent::Quick;
    };
    let before = |program: &str, rest: &[String]| Intent::Wrap([&[program.to_owned()], rest].concat());
    match (verb.as_str(), Arguments(rest).split_after(OPTIONS_WITH_VALUES).1) {
        ("run", command @ [script, ..]) if script.ends_with(".py") => before("python", command),
        ("run", command) => Intent::wrapping(command),
        ("pip", _) => before("pip", rest),
        ("venv", []) => before("virtualenv", &[".venv".to_owned()]),
        ("venv", folder) => before("virtualenv", folder),
        _ => Intent::Quick,
    }
}
