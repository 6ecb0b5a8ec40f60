//! The helper that every rule's test goes through.

use std::rc::Rc;

use expect_test::Expect;

use super::FullCheck;
use crate::advice::Question;
use crate::diagnostic::{Diagnostic, Severity, apply_edits, line_of};
use crate::site::Site;

/// Each of `faulty` must draw `code`, and its fix must mend that and cause no error. None of
/// `sound` may draw it. A case is a whole script, or `OPTIONS | BODY`.
#[track_caller]
pub fn check(code: &str, faulty: &[&str], sound: &[&str], expected: Expect) {
    let site = Rc::new(Site::aisurrey());
    let with_code = |script: &str| findings(&site, script).into_iter().filter(|found| found.code == code);
    let mut shown = String::new();
    for script in faulty.iter().map(|case| script_of(case)) {
        let Some(found) = with_code(&script).next() else { panic!("no {code} in:\n{script}") };
        shown += &describe(&script, &found);
        if let Some(fix) = found.fix {
            let fixed = apply_edits(&script, &fix.edits);
            let is_left = |after: &Diagnostic| after.code == code || after.severity == Severity::Error;
            assert_eq!(findings(&site, &fixed).into_iter().find(is_left), None, "after the fix:\n{fixed}");
            let changed = fixed.lines().filter(|line| script.lines().all(|before| before != *line));
            shown += &format!("  fix: {}: {:?}\n", fix.title, changed.collect::<Vec<_>>());
        }
    }
    for script in sound.iter().map(|case| script_of(case)) {
        assert_eq!(with_code(&script).next(), None, "a false alarm in:\n{script}");
    }
    expected.assert_eq(&shown);
}

pub fn findings(site: &Rc<Site>, script: &str) -> Vec<Diagnostic> {
    FullCheck::start(site, &question(site, script)).finish()
}

pub fn question(site: &Site, script: &str) -> Question {
    let user = site.accounts.user_named("alice").unwrap();
    Question { script: script.to_owned(), file_name: "job.sh".into(), options: Vec::new(), user }
}

pub fn script_of(case: &str) -> String {
    match case.split_once('|') {
        Some((options, body)) if !case.starts_with("#!") => {
            format!("#!/bin/bash\n#SBATCH {}\n{}\n", options.trim(), body.trim_start_matches(' '))
        }
        _ => case.to_owned(),
    }
}

pub fn describe(script: &str, found: &Diagnostic) -> String {
    let help = found.help.as_ref().map(|help| format!("  {help}\n")).unwrap_or_default();
    format!("{}: {:?}: {}\n{help}", line_of(script, found.span.start), found.severity, found.message)
}
