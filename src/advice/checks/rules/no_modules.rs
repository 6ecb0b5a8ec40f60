//! `module load` at a site that has no modules.

use crate::advice::checks::script::Script;
use crate::diagnostic::Diagnostic;

const CODE: &str = "no-modules";

pub fn check(script: &Script) -> Option<Diagnostic> {
    let advice = script.site.about.software.no_modules.as_ref()?;
    let call = script.calls().find(|call| {
        call.outer().is("module ml") && !call.setting.is_tested && !call.setting.is_conditional
    })?;
    Some(
        Diagnostic::warning(
            CODE,
            script.line_span(call.line),
            "This cluster has no `module` command, so nothing is loaded.",
        )
        .with_help(advice),
    )
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty = ["-t 60 | module load cuda\nmodule load python"];
    let sound = ["-t 60 | module load cuda || true", "-t 60 | if type module; then module load cuda; fi"];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r#"
        3: Warning: This cluster has no `module` command, so nothing is loaded.
          Users report no working module system. Use a conda environment or an Apptainer container.
    "#]],
    );
}
