//! `sandbatch shell` as a program: its streams, its exit status and its limits.

#![cfg(all(feature = "cli", not(target_arch = "wasm32")))]

use std::io::Write;
use std::process::{Command, Stdio};

use expect_test::{Expect, expect};

fn check(options: &[&str], input: &str, expected: Expect) {
    let mut child = Command::new(env!("CARGO_BIN_EXE_sandbatch"))
        .args(["shell", "--load", "empty"])
        .args(options)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let (stdout, stderr) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    expected.assert_eq(&format!("{stdout}--- stderr\n{stderr}--- status {}", output.status.code().unwrap()));
}

#[test]
fn piped_commands_run_as_the_chosen_user_and_sleep_moves_the_clock() {
    check(&["--user", "bob"], "whoami\nsrun -n 2 true\nsleep 2d\necho $SECONDS >&2\nexit 3\n", expect![]);
}

#[test]
fn what_never_ends_is_stopped() {
    check(&[], "echo before\nwhile true; do :; done\n", expect![]);
    check(&[], "while true; do sleep 1d; done\n", expect![]);
    check(&[], "srun -Q --hold true\n", expect![]);
}

#[test]
fn a_bad_setting_is_named() {
    check(&["--site", "nowhere"], "", expect![]);
    check(&["--user", "alise"], "", expect![]);
    check(&["--set", "KillWait=soon"], "", expect![]);
    check(&["missing.sh"], "", expect![]);
}
