//! The wording of errors, which the comparison with bash leaves out.

use expect_test::{Expect, expect};

use super::*;

fn check(script: &str, expected: Expect) {
    let mut host = Host::new();
    host.system.spawn(host.script(script)).unwrap();
    host.pass(100);
    expected.assert_eq(&host.output());
}

#[test]
fn commands_that_cannot_run() {
    check(
        "nope\n./nope\ntouch f; ./f\necho '#!/bin/nope' > g; chmod +x g; ./g\n\r\nenv nope\nPATH=/opt ls\ncd nope\nexec nope",
        expect![[""]],
    );
}

#[test]
fn expansions_that_fail() {
    check(
        "echo $((1.5))\necho $((08 + 1))\necho $((4 / 0))\n((1 + ))\n[ a -gt 1 ]\necho > $none\n(: ${1:?usage})\nset -u; echo $1",
        expect![[""]],
    );
}

#[test]
fn syntax_errors() {
    check(
        "eval 'echo \"a'\nbash -c 'if true'\nbash -c 'select a in b; do :; done'\necho a\nfor i in 1; echo $i; done",
        expect![[""]],
    );
}

#[test]
fn time_is_simulated() {
    check(
        "time sleep 1m 1.5; echo $SECONDS\nbash -c 'kill -9 $$'\ntimeout 5 watch -t -n 2 echo x | wc -l",
        expect![[""]],
    );
}
