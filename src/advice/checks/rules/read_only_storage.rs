//! Results that are sent to storage which nobody may write to.

use crate::advice::checks::call::{CONTAINERS, Call};
use crate::advice::checks::script::{Script, is_inside};
use crate::diagnostic::Diagnostic;

const CODE: &str = "read-only-storage";
const OUTPUTS: &[&str] = &["out", "output", "outdir", "out-dir", "output-dir", "save-dir", "checkpoint-dir"];

pub fn check(script: &Script, call: &Call) -> Option<Diagnostic> {
    let inner = call.inner();
    let target = match inner.name() {
        "touch" | "cp" | "mv" | "rsync" => inner.words.last().map(String::as_str),
        // In a container, the same path may be bound to another folder.
        _ => inner.arguments().value(OUTPUTS).filter(|_| call.layer(CONTAINERS).is_none()),
    };
    let redirected =
        script.body.written.iter().filter(|(line, _)| *line == call.line).map(|(_, file)| file.as_str());
    let holder = |path: &str| {
        script.site.about.storage.iter().find(|area| area.read_only && is_inside(path, &area.path))
    };
    let area = redirected.chain(target).find_map(holder)?;
    let found = Diagnostic::warning(
        CODE,
        script.line_span(call.line),
        format!("This writes to {}, which is read-only.", area.path),
    );
    Some(found.with_help("Write to your own folder or to scratch space."))
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty = ["-t 60 | python a.py --out /mnt/fast/datasets/a", "-t 60 | date > /mnt/fast/datasets/a"];
    let sound =
        ["-t 60 | cp -r /mnt/fast/datasets/a .", "-t 60 | python a.py --data /mnt/fast/datasets/a --out b"];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r#"
        3: Warning: This writes to /mnt/fast/datasets, which is read-only.
          Write to your own folder or to scratch space.
        3: Warning: This writes to /mnt/fast/datasets, which is read-only.
          Write to your own folder or to scratch space.
    "#]],
    );
}
