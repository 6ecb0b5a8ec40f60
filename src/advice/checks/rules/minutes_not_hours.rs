//! `--time=08:00`, which is eight minutes.

use crate::advice::checks::script::Script;
use crate::diagnostic::Diagnostic;
use crate::request::set_option;
use crate::units::{UNLIMITED, format_duration_words};

const CODE: &str = "minutes-not-hours";

pub fn check(script: &Script) -> Option<Diagnostic> {
    let option = script.option("time")?;
    let (first, second) = option.text().split_once(':')?;
    let (first, second): (u32, u32) = (first.parse().ok()?, second.parse().ok()?);
    let is_usual_in_minutes =
        second == 0 && (matches!(first, 5 | 10 | 15 | 20 | 25 | 30 | 40 | 45 | 50 | 60 | 90) || first > 99);
    let looks_long = matches!(first, 5 | 10 | 15 | 20) && script.mentions("train epoch finetune");
    let limit = format_duration_words(script.request.time_limit.filter(|&limit| limit < UNLIMITED)?);
    let message = format!("Two fields mean minutes:seconds, so the job is stopped after {limit}.");
    let meant = format!("{first:02}:{second:02}:00");
    let help = format!("For hours and minutes, write {meant}.");
    if is_usual_in_minutes && !looks_long {
        return Some(Diagnostic::note(CODE, option.span.clone(), message).with_help(help));
    }
    let found = Diagnostic::warning(CODE, option.span.clone(), message).with_help(help);
    Some(script.with_trial_fix(
        found,
        format!("Write {meant}"),
        set_option(script.text, "time", Some(&meant)),
    ))
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty =
        ["-p 3090 -t 08:00 | date", "-t 00:30 | date", "-t 30:00 | date", "-t 10:00 | python train.py"];
    let sound = ["-t 90 | date", "-t 0-03:00 | date", "-p 3090 -t 50:00:00 | date"];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r##"
        2: Warning: Two fields mean minutes:seconds, so the job is stopped after 8 min.
          For hours and minutes, write 08:00:00.
          fix: Write 08:00:00: ["#SBATCH -p 3090 -t 08:00:00"]
        2: Warning: Two fields mean minutes:seconds, so the job is stopped after 1 min.
          For hours and minutes, write 00:30:00.
          fix: Write 00:30:00: ["#SBATCH -t 00:30:00"]
        2: Note: Two fields mean minutes:seconds, so the job is stopped after 30 min.
          For hours and minutes, write 30:00:00.
        2: Warning: Two fields mean minutes:seconds, so the job is stopped after 10 min.
          For hours and minutes, write 10:00:00.
    "##]],
    );
}
