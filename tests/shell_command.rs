//! `sandbatch shell` as a program: its streams, its exit status and its limits.

#![cfg(all(feature = "cli", not(target_arch = "wasm32")))]

mod common;

use expect_test::{Expect, expect};

fn check(options: &[&str], input: &str, expected: Expect) {
    let ran = common::sandbatch(&[&["shell", "--load", "empty"], options].concat(), input);
    expected.assert_eq(&format!("{}--- stderr\n{}--- status {}", ran.stdout, ran.stderr, ran.status));
}

#[test]
fn piped_commands_run_as_the_chosen_user_and_sleep_moves_the_clock() {
    check(
        &["--user", "bob"],
        "whoami\nsrun -n 2 true\nsleep 2d\necho $SECONDS >&2\nexit 3\n",
        expect![[r#"
        bob
        --- stderr
        172800
        --- status 3"#]],
    );
}

#[test]
fn what_never_ends_is_stopped() {
    check(
        &[],
        "echo before\nwhile true; do :; done\n",
        expect![[r#"
        before
        --- stderr
        bash: line 2: stopped by the playground: too much work or output without any time passing (an endless loop? A loop that waits for something needs a sleep)
        --- status 2"#]],
    );
    check(
        &[],
        "while true; do sleep 1d; done\n",
        expect![[r#"
        --- stderr
        sandbatch: stopped: it was still not over after 400 simulated days
        --- status 2"#]],
    );
    check(
        &[],
        "srun -Q --hold true\n",
        expect![[r#"
        --- stderr
        sandbatch: stopped: it is waiting for something that will never happen
        --- status 2"#]],
    );
}

#[test]
fn a_bad_setting_is_named() {
    check(
        &["--site", "nowhere"],
        "",
        expect![[r#"
        --- stderr
        sandbatch: nowhere is neither a folder nor a built-in site (aisurrey, dgx-cloud, narval, parallelcluster)
        --- status 2"#]],
    );
    check(
        &["--user", "alise"],
        "",
        expect![[r#"
        --- stderr
        sandbatch: the site has no user alise; did you mean alice?
        --- status 2"#]],
    );
    check(
        &["--set", "KillWait=soon"],
        "",
        expect![[r#"
        --- stderr
        sandbatch: cannot use the site aisurrey:
        --set:1: error: KillWait=soon is not valid: expected a whole number
        --- status 2"#]],
    );
    check(
        &["missing.sh"],
        "",
        expect![[r#"
        --- stderr
        sandbatch: cannot read missing.sh: No such file or directory (os error 2)
        --- status 2"#]],
    );
}

#[test]
fn a_loop_over_squeue_is_stopped_sooner_when_the_queue_is_long() {
    check(
        &[],
        "for i in {1..100}; do sbatch -Q -H --wrap true; done\nfor i in {1..400}; do squeue -h -t R; done\n",
        expect![[r#"
        --- stderr
        bash: line 2: stopped by the playground: too much work or output without any time passing (an endless loop? A loop that waits for something needs a sleep)
        --- status 2"#]],
    );
}
