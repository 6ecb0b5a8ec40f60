//! Lines that look like directives and are not: `# SBATCH`, `#SBTACH`, an indented one.

use crate::advice::checks::script::{Script, replace};
use crate::diagnostic::{Diagnostic, Severity};
use crate::request::{Command, Line, OptionSpec};
use crate::units::closest;

const CODE: &str = "misspelt-directive";

pub fn check(script: &Script, line: &Line) -> Option<Diagnostic> {
    let (head, options) = line.text.split_once(" -").or_else(|| line.text.split_once("\t-"))?;
    let (head, start) = (head.trim_end(), head.trim());
    let word =
        start.strip_prefix('#').unwrap_or(start).trim_start().trim_start_matches('$').trim_end_matches(':');
    let is_near = word == "BATCH" || (word.starts_with(['S', 's']) && closest(word, ["SBATCH"]).is_some());
    let is_command = !start.starts_with('#');
    // `# sbatch -p x job.sh` shows how to submit it, and `sbatch` alone is the command.
    let is_usage = word.starts_with('s') && (is_command || start.starts_with("# ") || options.contains(".s"));
    let is_prose = word.contains(' ')
        || (word.chars().skip(1).any(char::is_lowercase) && !word.to_ascii_lowercase().contains("ba"));
    if !is_near || head == "#SBATCH" || is_usage || is_prose {
        return None;
    }
    let name = options.trim_start_matches('-').split(['=', ' ']).next()?;
    let is_same = |spec: &&OptionSpec| {
        spec.name == name || spec.letter.is_some_and(|letter| name == letter.to_string())
    };
    let spec = Command::Sbatch.options().find(is_same)?;
    let is_quoted = script.body.quoting.iter().any(|span| span.contains(&line.start));
    // Beside a live one, it is an alternative that was switched off on purpose.
    if is_quoted || (script.option(spec.name).is_some() && !is_command) {
        return None;
    }
    let (span, severity) =
        (line.start..line.start + head.len(), if is_command { Severity::Error } else { Severity::Warning });
    let message =
        format!("This line does not begin with exactly #SBATCH, so sbatch ignores its --{}.", spec.name);
    let found = Diagnostic::new(severity, CODE, span.clone(), message);
    Some(
        found
            .with_help("To switch a directive off on purpose, write ##SBATCH.")
            .with_fix("Write #SBATCH", replace(span, "#SBATCH")),
    )
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty = [
        "-t 60 | # SBATCH --gpus=1",
        "-t 60 |\t#SBATCH -c 2",
        "-t 60 | #SBTACH --mem=4G",
        "-t 60 | #sbatch --mem=4G",
        "-t 60 | SBATCH -c 2",
    ];
    let sound = [
        "-t 60 | ##SBATCH -c 2",
        "-t 60 | # SBATCH -t 90",
        "-t 60 | # sbatch -c 2 job.sh",
        "-t 60 | sbatch -c 2 next",
        "-t 60 | # Switch -c on",
        "-t 60 | #!SBATCH -c 2",
    ];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r##"
        3: Warning: This line does not begin with exactly #SBATCH, so sbatch ignores its --gpus.
          To switch a directive off on purpose, write ##SBATCH.
          fix: Write #SBATCH: ["#SBATCH --gpus=1"]
        3: Warning: This line does not begin with exactly #SBATCH, so sbatch ignores its --cpus-per-task.
          To switch a directive off on purpose, write ##SBATCH.
          fix: Write #SBATCH: ["#SBATCH -c 2"]
        3: Warning: This line does not begin with exactly #SBATCH, so sbatch ignores its --mem.
          To switch a directive off on purpose, write ##SBATCH.
          fix: Write #SBATCH: ["#SBATCH --mem=4G"]
        3: Warning: This line does not begin with exactly #SBATCH, so sbatch ignores its --mem.
          To switch a directive off on purpose, write ##SBATCH.
          fix: Write #SBATCH: ["#SBATCH --mem=4G"]
        3: Error: This line does not begin with exactly #SBATCH, so sbatch ignores its --cpus-per-task.
          To switch a directive off on purpose, write ##SBATCH.
          fix: Write #SBATCH: ["#SBATCH -c 2"]
    "##]],
    );
}
