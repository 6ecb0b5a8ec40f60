//! A job that takes a long default time limit.

use crate::advice::checks::script::Script;
use crate::diagnostic::Diagnostic;
use crate::units::{DAY, format_duration_words};

const CODE: &str = "no-time-limit";

pub fn check(script: &Script) -> Option<Diagnostic> {
    let placed =
        script.placed.as_ref().filter(|placed| placed.time_limit >= DAY && !script.request.has("time"))?;
    let message = format!(
        "With no --time, the limit is {}, which keeps the job out of the gaps that backfill fills.",
        format_duration_words(placed.time_limit)
    );
    Some(
        Diagnostic::note(CODE, script.span_of(&["partition"]), message)
            .with_help("Give a limit a little above the run time."),
    )
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty = ["-p 3090 | date"];
    let sound = ["-p 3090 -t 3-0 | date", "-p debug | date"];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r#"
        2: Note: With no --time, the limit is 3 d, which keeps the job out of the gaps that backfill fills.
          Give a limit a little above the run time.
    "#]],
    );
}
