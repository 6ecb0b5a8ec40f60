//! A template's blank that was never filled in.

use crate::advice::checks::script::Script;
use crate::diagnostic::Diagnostic;
use crate::request::GivenOption;
use crate::units::is_among;

const CODE: &str = "placeholder";
const MARKS: &str = "< {{ your_ your- your. yourname youremail xxx changeme change_me placeholder @example. \
                     account_name partition_name project_name";

pub fn check(_: &Script, option: &GivenOption) -> Option<Diagnostic> {
    let value = option.text().to_ascii_lowercase();
    let is_blank =
        MARKS.split_whitespace().any(|mark| value.contains(mark)) || is_among(&value, "todo ... ???");
    let message = format!("`{}` looks like a blank from a template.", option.text());
    let help = format!("Put your own value for --{} here, or remove the line.", option.name);
    (is_blank && option.name != "comment")
        .then(|| Diagnostic::warning(CODE, option.span.clone(), message).with_help(help))
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty = ["--account=<project> | date", "--mail-user=YOUR_EMAIL | date"];
    let sound = ["-J young | date", "--mail-user=a.b@surrey.ac.uk | date"];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r#"
        2: Error: `<project>` looks like a blank from a template.
          Put your own value for --account here, or remove the line.
        2: Warning: `YOUR_EMAIL` looks like a blank from a template.
          Put your own value for --mail-user here, or remove the line.
    "#]],
    );
}
