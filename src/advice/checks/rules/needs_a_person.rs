//! Commands that want a terminal, an answer or root.

use crate::advice::checks::call::Call;
use crate::advice::checks::script::Script;
use crate::diagnostic::Diagnostic;
use crate::units::is_among;

const CODE: &str = "needs-a-person";

pub fn check(script: &Script, call: &Call) -> Option<Diagnostic> {
    let (outer, setting) = (call.outer(), call.setting);
    let (name, arguments) = (outer.name(), outer.arguments());
    let agrees = arguments.has(&["y", "yes"]) || script.mentions("always_yes");
    let (message, help) = match name {
        _ if setting.is_conditional || setting.is_tested || setting.in_function => return None,
        "sudo" | "su" | "apt" | "apt-get" | "yum" | "dnf" => {
            ("needs root, which jobs do not have", "Install software in a conda environment or a container.")
        }
        "docker" if is_among(outer.verb(), "run build pull") => (
            "needs a daemon that runs as root, which clusters do not offer",
            "Run the image with `apptainer exec docker://IMAGE`.",
        ),
        "salloc" => {
            ("asks for a second allocation from inside this one", "Put its options in #SBATCH lines.")
        }
        _ if setting.has_input => return None,
        "read" if arguments.has(&["p", "rp"]) => (
            "gets no answer, because a batch job has no keyboard",
            "Pass the value as an argument: sbatch job.sh VALUE.",
        ),
        "vi" | "vim" | "nano" | "htop" | "watch" if !setting.in_background => {
            ("needs a terminal, which a batch job does not have", "Run it at the prompt.")
        }
        "srun" if arguments.has(&["pty"]) => (
            "has no terminal for --pty in a batch job",
            "For an interactive session, run this line at the prompt.",
        ),
        "apptainer" | "singularity" if outer.verb() == "shell" => (
            "opens a shell that ends at once, so the lines below run outside the container",
            "Use `exec IMAGE COMMAND`.",
        ),
        "conda" | "mamba" if is_among(outer.verb(), "create install update remove") && !agrees => (
            "asks whether to proceed, and nobody is there to answer",
            "Add -y, or better, set the environment up before you submit.",
        ),
        _ => return None,
    };
    Some(
        Diagnostic::warning(CODE, script.line_span(call.line), format!("`{name}` {message}."))
            .with_help(help),
    )
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty = [
        "-t 60 | sudo apt install x",
        "-t 60 | read -p 'Name? ' name",
        "-t 60 | srun --pty bash",
        "-t 60 | apptainer shell a.sif\npython a.py",
        "-t 60 | conda install numpy",
    ];
    let sound = [
        "-t 60 | conda install -y numpy",
        "-t 60 | yes | conda install numpy",
        "-t 60 | read a b < list",
        "-t 60 | apptainer shell a.sif <<EOF\nls\nEOF",
    ];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r#"
        3: Warning: `sudo` needs root, which jobs do not have.
          Install software in a conda environment or a container.
        3: Warning: `read` gets no answer, because a batch job has no keyboard.
          Pass the value as an argument: sbatch job.sh VALUE.
        3: Warning: `srun` has no terminal for --pty in a batch job.
          For an interactive session, run this line at the prompt.
        3: Warning: `apptainer` opens a shell that ends at once, so the lines below run outside the container.
          Use `exec IMAGE COMMAND`.
        3: Warning: `conda` asks whether to proceed, and nobody is there to answer.
          Add -y, or better, set the environment up before you submit.
    "#]],
    );
}
