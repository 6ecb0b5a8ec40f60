//! A folder that only the login node has.

use crate::advice::checks::call::Call;
use crate::advice::checks::script::{Script, is_inside};
use crate::diagnostic::Diagnostic;

const CODE: &str = "missing-on-nodes";

pub fn check(script: &Script) -> Option<Diagnostic> {
    script.site.about.missing_on_compute_nodes.iter().find_map(|folder| {
        let names_it = |text: &str| text.split(['=', ',', ':']).any(|path| is_inside(path, folder));
        let in_option = script
            .read
            .reading
            .options
            .iter()
            .find(|option| names_it(option.text()))
            .map(|option| option.span.clone());
        // A remote host may well have it.
        let is_local = |call: &&Call| {
            !call.setting.is_tested
                && !call.outer().is("echo ssh scp")
                && !call.words().any(|word| word.contains('@'))
        };
        let in_call =
            script.calls().filter(is_local).find(|call| call.words().any(names_it)).map(|call| call.line);
        let written = script.body.written.iter().find(|(_, file)| names_it(file)).map(|(line, _)| *line);
        let span = in_option.or_else(|| Some(script.word_span(in_call.or(written)?, folder)))?;
        let found = Diagnostic::warning(
            CODE,
            span,
            format!("{folder} is there on the login node, but not on the compute nodes."),
        );
        Some(found.with_help("Copy what the job needs to the cluster's own storage before you submit it."))
    })
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty = ["-t 60 | data=/vol/research/a\npython a.py --data=$data", "-o /vol/research/a.out | date"];
    let sound = [
        "-t 60 | ls /vol/researchers",
        "-t 60 | # copied from /vol/research\ndate",
        "-t 60 | rsync -a out me@host:/vol/research/a",
    ];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r#"
        4: Warning: /vol/research is there on the login node, but not on the compute nodes.
          Copy what the job needs to the cluster's own storage before you submit it.
        2: Warning: /vol/research is there on the login node, but not on the compute nodes.
          Copy what the job needs to the cluster's own storage before you submit it.
    "#]],
    );
}
