//! A `#!` line that names no program.

use crate::advice::checks::script::{Script, replace};
use crate::diagnostic::Diagnostic;
use crate::units::{closest, is_among};

const CODE: &str = "bad-interpreter";

pub fn check(script: &Script) -> Option<Diagnostic> {
    let line = script.lines.first()?;
    let words: Vec<&str> = line.text.strip_prefix("#!")?.split_whitespace().collect();
    let program = words.first().copied().unwrap_or_default();
    let is_slip =
        |known: &str| program != known && closest(program, [known]).is_some() && !program.ends_with("sh");
    let is_wrong = !program.starts_with('/')
        || is_among(
            program,
            "/bash /bash/bin /user/bin/bash /user/bin/env /bin/env/bash /usr/bin/env/bash /bin/bsh /usr/bash",
        )
        || is_slip("/bin/bash")
        || words == ["/usr/bin/env"];
    let message = "This line names no program, so the job is accepted and then fails as it starts.";
    let found =
        Diagnostic::error(CODE, line.span(), message).with_help("Give the full path of the interpreter.");
    let is_bash = words.len() == 1 && program.contains("bash") && !program.contains('#');
    is_wrong.then(|| {
        if is_bash { found.with_fix("Write #!/bin/bash", replace(line.span(), "#!/bin/bash")) } else { found }
    })
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty = ["#!bin/bash\ndate", "#!/bin/bash/\ndate", "#!/usr/bin/env\ndate"];
    let sound = [
        "#! /bin/bash -l\ndate",
        "#!/bin/dash\ndate",
        "#!/usr/bin/env python3\nprint(1)",
        "#!/bin/tcsh\ndate",
    ];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r##"
        1: Error: This line names no program, so the job is accepted and then fails as it starts.
          Give the full path of the interpreter.
          fix: Write #!/bin/bash: ["#!/bin/bash"]
        1: Error: This line names no program, so the job is accepted and then fails as it starts.
          Give the full path of the interpreter.
          fix: Write #!/bin/bash: ["#!/bin/bash"]
        1: Error: This line names no program, so the job is accepted and then fails as it starts.
          Give the full path of the interpreter.
    "##]],
    );
}
