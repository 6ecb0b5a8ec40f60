//! A log that will not be where it is looked for.

use crate::advice::checks::script::{Script, is_inside};
use crate::diagnostic::{Diagnostic, Severity};
use crate::request::GivenOption;
use crate::site::{StorageArea, StorageKind};
use crate::units::is_among;

const CODE: &str = "bad-log-name";

pub fn check(script: &Script, option: &GivenOption) -> Option<Diagnostic> {
    let path = Some(option.text()).filter(|_| is_among(option.name, "output error"))?;
    let without_escapes = path.replace("%%", "");
    let letters = without_escapes
        .split('%')
        .skip(1)
        .filter_map(|rest| rest.chars().find(|next| !next.is_ascii_digit()));
    let letters: String = letters.filter(char::is_ascii_alphabetic).collect();
    let is_local = |area: &StorageArea| area.kind == StorageKind::NodeLocal && is_inside(path, &area.path);
    let (severity, message, help) = if path.ends_with('/') {
        (
            Severity::Error,
            format!("`{path}` is a folder, so the job fails as it starts, with no log."),
            "Add a file name, such as %x-%j.out.",
        )
    } else if let Some(letter) = letters.chars().find(|&letter| !"AabJjNnstux".contains(letter)) {
        (
            Severity::Warning,
            format!("Slurm has no pattern %{letter}, and leaves it in the name."),
            "%j is the job's id, %x its name, %u the user and %a the array index.",
        )
    } else if is_inside(path, "/tmp") || script.site.about.storage.iter().any(is_local) {
        (
            Severity::Warning,
            "This log is written to the compute node's own disk, where the login node cannot see it.".into(),
            "Write it to shared storage.",
        )
    } else if letters.contains('a') && script.request.array.is_none() {
        (
            Severity::Note,
            "This job is not an array, so %a becomes 4294967294.".into(),
            "Use %j, unless --array is given on the command line.",
        )
    } else {
        return None;
    };
    Some(Diagnostic::new(severity, CODE, option.span.clone(), message).with_help(help))
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty = ["-o logs/ | date", "-e %I.err | date", "-o /tmp/%j.out | date", "-o %A_%a.out | date"];
    let sound =
        ["-o logs/%x-%5j.out | date", "-o 100%%done | date", "-o /dev/null | date", "-o /tmpdata/a | date"];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r#"
        2: Error: `logs/` is a folder, so the job fails as it starts, with no log.
          Add a file name, such as %x-%j.out.
        2: Warning: Slurm has no pattern %I, and leaves it in the name.
          %j is the job's id, %x its name, %u the user and %a the array index.
        2: Warning: This log is written to the compute node's own disk, where the login node cannot see it.
          Write it to shared storage.
        2: Note: This job is not an array, so %a becomes 4294967294.
          Use %j, unless --array is given on the command line.
    "#]],
    );
}
