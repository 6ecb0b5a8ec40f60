//! `sandbatch lesson check`, as a trainer runs it.

#![cfg(all(feature = "cli", not(target_arch = "wasm32")))]

mod common;

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats/lesson-1.toml");

/// The exit status and all that is printed, with `input` as the file `-`.
fn check(arguments: &[&str], input: &str) -> (i32, String) {
    let ran = common::sandbatch(&[&["lesson", "check"], arguments].concat(), input);
    (ran.status, ran.stdout + &ran.stderr)
}

#[test]
fn the_status_tells_a_good_lesson_from_a_bad_one_and_from_a_missing_one() {
    let (status, printed) = check(&["--show", FIXTURE], "");
    assert!(
        status == 0 && printed.contains("Nudge: It needs more time.") && printed.contains(": ok."),
        "{printed}"
    );

    let elsewhere = std::fs::read_to_string(FIXTURE).unwrap().replace("\"aisurrey\"", "\"nowhere\"");
    let (status, printed) = check(&["-", FIXTURE], &elsewhere);
    assert!(status == 1 && printed.starts_with("-:6: `nowhere` is not a built-in site"), "{printed}");

    let (status, printed) = check(&["missing.toml", FIXTURE], "");
    assert!(
        status == 2 && printed.contains(": ok.") && printed.contains("cannot read missing.toml"),
        "{printed}"
    );
}

#[test]
fn a_lesson_that_names_no_site_runs_on_the_chosen_one() {
    let lesson = "format = 1\ntitle = 'T'\n[[step]]\ntitle = 'S'\ntext = ''\n\
                  goal = 'job partition=cpu state=COMPLETED'\nsolution = '$ srun true'\n";
    assert_eq!(check(&["-", "--site", "parallelcluster"], lesson).0, 0);
    let (status, printed) = check(&["-"], lesson);
    assert!(status == 1 && printed.contains("its partition is debug, and the goal needs cpu"), "{printed}");
}
