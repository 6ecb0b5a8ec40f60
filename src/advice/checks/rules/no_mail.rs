//! An address for mail, and no events to send mail about.

use crate::advice::checks::script::Script;
use crate::diagnostic::Diagnostic;

const CODE: &str = "no-mail";

pub fn check(script: &Script) -> Option<Diagnostic> {
    let address = script.option("mail-user").filter(|_| !script.request.has("mail-type"))?;
    let found = Diagnostic::note(CODE, address.span.clone(), "No mail is sent without --mail-type.");
    Some(found.with_help("Add --mail-type=END,FAIL."))
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty = ["--mail-user=a@b.org | date"];
    let sound = ["--mail-user=a@b.org --mail-type=END | date"];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r#"
        2: Note: No mail is sent without --mail-type.
          Add --mail-type=END,FAIL.
    "#]],
    );
}
