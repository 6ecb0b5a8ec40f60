//! A preemptible job whose script ends with its `srun`.

use crate::advice::checks::script::Script;
use crate::diagnostic::{Diagnostic, Severity};
use crate::units::format_duration_words;

const CODE: &str = "srun-loses-grace";

pub fn check(script: &Script) -> Option<Diagnostic> {
    let partition = Some(script.site.partition(script.risky_partition()?)).filter(|it| it.grace_time > 0)?;
    let call = script
        .work()
        .next_back()
        .filter(|call| call.layer("srun").is_some() && !call.setting.in_background)?;
    // With several tasks there is no doing without srun, and a script that speaks of the signal knows.
    let is_needed = script.placed.as_ref()?.tasks() > 1
        || script.request.signal.is_some()
        || script.text.contains("TERM");
    let message = format!(
        "When the job is preempted, srun's program gets SIGTERM at once. Unless it catches that, the script ends and the {} of grace are lost.",
        format_duration_words(partition.grace_time)
    );
    let found = Diagnostic::new(
        if is_needed { Severity::Note } else { Severity::Warning },
        CODE,
        script.word_span(call.line, "srun"),
        message,
    );
    Some(found.with_help("Have the program save a checkpoint on SIGTERM, or start it without srun."))
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty = ["-p 3090_risk -t 60 | srun python a.py", "-p 3090_risk -t 60 -n 2 | srun python a.py"];
    let sound = ["-p 3090 -t 60 | srun python a.py", "-p 3090_risk -t 60 | srun hostname\npython a.py"];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r#"
        3: Warning: When the job is preempted, srun's program gets SIGTERM at once. Unless it catches that, the script ends and the 30 min of grace are lost.
          Have the program save a checkpoint on SIGTERM, or start it without srun.
        3: Note: When the job is preempted, srun's program gets SIGTERM at once. Unless it catches that, the script ends and the 30 min of grace are lost.
          Have the program save a checkpoint on SIGTERM, or start it without srun.
    "#]],
    );
}
