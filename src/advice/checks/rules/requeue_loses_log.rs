//! A job that is meant to be requeued, and would then empty its log.

use crate::advice::checks::script::Script;
use crate::diagnostic::Diagnostic;
use crate::request::set_option;

const CODE: &str = "requeue-loses-log";

pub fn check(script: &Script) -> Option<Diagnostic> {
    let is_meant = script.request.requeue == Some(true) || script.mentions("requeue");
    let is_set = script.request.has("open-mode") || script.site.written_setting("JobFileAppend") == Some("1");
    (is_meant && !is_set).then(|| {
        Diagnostic::note(
            CODE,
            script.span_of(&["requeue", "output"]),
            "A requeued job keeps its id and empties its log when it starts again.",
        )
        .with_fix("Add --open-mode=append", set_option(script.text, "open-mode", Some("append")))
    })
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty = ["--requeue | date"];
    let sound = ["--requeue --open-mode=append | date", "--no-requeue | date"];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r##"
        2: Note: A requeued job keeps its id and empties its log when it starts again.
          fix: Add --open-mode=append: ["#SBATCH --open-mode=append"]
    "##]],
    );
}
