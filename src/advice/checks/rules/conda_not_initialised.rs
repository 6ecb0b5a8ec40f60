//! `conda activate` in a shell that has not set conda up.

use crate::advice::checks::call::Call;
use crate::advice::checks::script::{Script, insert};
use crate::diagnostic::Diagnostic;
use crate::units::is_among;

const CODE: &str = "conda-not-initialised";
const SET_UP: &str = "source \"$(conda info --base)/etc/profile.d/conda.sh\"";

pub fn check(script: &Script) -> Option<Diagnostic> {
    let is_activation =
        |call: &Call| call.outer().is("conda mamba micromamba") && call.outer().verb() == "activate";
    let at = script.calls().position(is_activation)?;
    let call = &script.body.calls[at];
    let before = if call.setting.in_function { &script.body.calls[..] } else { &script.body.calls[..at] };
    // What a sourced file or a module does is unknown, so it may well set conda up.
    let may_set_up = before.iter().any(|call| call.outer().is("source . eval module ml"));
    let reads_profile =
        script.lines[0].text.split(' ').any(|word| is_among(word, "-l --login -i -il -li -el -le"));
    if may_set_up || reads_profile || call.setting.is_tested {
        return None;
    }
    let name = call.outer().name();
    let message = format!(
        "`{name} activate` fails in a batch job, whose shell does not read the start-up file that sets it up. The wrong Python then runs."
    );
    let span = script.line_span(call.line);
    let found = Diagnostic::warning(CODE, span.clone(), message);
    if name != "conda" {
        return Some(found.with_help(format!("First run: eval \"$({name} shell hook --shell bash)\"")));
    }
    let edits =
        script.text[span.clone()].starts_with(name).then(|| insert(span.start, format!("{SET_UP}\n")));
    Some(found.with_help("Source etc/profile.d/conda.sh from the conda installation first. `conda init` does not help here.").with_optional_fix("Source conda.sh first", edits))
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty = ["-t 60 | conda init\nconda activate a", "-t 60 | micromamba activate a"];
    let sound = [
        "-t 60 | source ~/.bashrc\nconda activate a",
        "-t 60 | eval \"$(conda shell.bash hook)\"\nconda activate a",
        "#!/bin/bash -l\nconda activate a",
        "-t 60 | conda run -n a python a.py",
    ];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r#"
        4: Warning: `conda activate` fails in a batch job, whose shell does not read the start-up file that sets it up. The wrong Python then runs.
          Source etc/profile.d/conda.sh from the conda installation first. `conda init` does not help here.
          fix: Source conda.sh first: ["source \"$(conda info --base)/etc/profile.d/conda.sh\""]
        3: Warning: `micromamba activate` fails in a batch job, whose shell does not read the start-up file that sets it up. The wrong Python then runs.
          First run: eval "$(micromamba shell hook --shell bash)"
    "#]],
    );
}
