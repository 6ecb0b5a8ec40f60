//! `$VARIABLE` or `~` in a directive, which no shell reads.

use crate::advice::checks::script::Script;
use crate::diagnostic::Diagnostic;
use crate::request::{GivenOption, set_option};
use crate::shell::syntax::is_name_character;
use crate::units::is_among;

const CODE: &str = "variable-in-directive";
const PATTERNS: [(&str, &str); 9] = [
    ("USER", "%u"),
    ("LOGNAME", "%u"),
    ("SLURM_JOB_ID", "%j"),
    ("SLURM_JOBID", "%j"),
    ("SLURM_JOB_NAME", "%x"),
    ("SLURM_ARRAY_JOB_ID", "%A"),
    ("SLURM_ARRAY_TASK_ID", "%a"),
    ("SLURMD_NODENAME", "%N"),
    ("HOSTNAME", "%N"),
];

pub fn check(script: &Script, option: &GivenOption) -> Option<Diagnostic> {
    let (name, value) = (option.name, option.text());
    let is_file = is_among(name, "output error input");
    let has_tilde = value.starts_with('~') && (is_file || name == "chdir");
    if !(value.contains(['$', '`']) || has_tilde) || name == "comment" {
        return None;
    }

    let message = format!("No shell reads directives, so --{name} gets the text `{value}` as it stands.");
    let found = Diagnostic::warning(CODE, option.span.clone(), message);
    Some(match with_patterns(value).filter(|_| is_file && !has_tilde) {
        Some(meant) => found
            .with_help("Slurm has patterns of its own: %u is the user, %j the job's id, %x its name and %a the array index.")
            .with_fix(format!("Write {meant}"), set_option(script.text, name, Some(&meant))),
        None => found.with_help(format!("Write the value out, or pass it on the command line: sbatch --{name} {value}")),
    })
}

/// `None` unless every variable has a pattern.
fn with_patterns(value: &str) -> Option<String> {
    let mut pieces = value.split('$');
    let mut result = pieces.next()?.to_owned();
    for piece in pieces {
        let (name, rest) = match piece.strip_prefix('{') {
            Some(braced) => braced.split_once('}')?,
            None => piece.split_at(piece.find(|letter| !is_name_character(letter)).unwrap_or(piece.len())),
        };
        result = result + PATTERNS.iter().find(|(known, _)| *known == name)?.1 + rest;
    }
    (!result.contains('`')).then_some(result)
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty = [
        "-o /logs/$USER/${SLURM_JOB_ID}.out | date",
        "-o ~/a.out | date",
        "-J run-$1 | date",
        "-p $QUEUE | date",
    ];
    let sound = ["-o a.out # not $HOME | date", "-o a~ | date"];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r##"
            2: Warning: No shell reads directives, so --output gets the text `/logs/$USER/${SLURM_JOB_ID}.out` as it stands.
              Slurm has patterns of its own: %u is the user, %j the job's id, %x its name and %a the array index.
              fix: Write /logs/%u/%j.out: ["#SBATCH -o /logs/%u/%j.out"]
            2: Warning: No shell reads directives, so --output gets the text `~/a.out` as it stands.
              Write the value out, or pass it on the command line: sbatch --output ~/a.out
            2: Warning: No shell reads directives, so --job-name gets the text `run-$1` as it stands.
              Write the value out, or pass it on the command line: sbatch --job-name run-$1
            2: Error: No shell reads directives, so --partition gets the text `$QUEUE` as it stands.
              Write the value out, or pass it on the command line: sbatch --partition $QUEUE
        "##]],
    );
}
