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
        expect![[r#"
            job.sh: line 1: nope: command not found
            job.sh: line 2: ./nope: No such file or directory
            job.sh: line 3: ./f: Permission denied
            job.sh: line 4: ./g: cannot execute: required file not found
            job.sh: line 5: $'\r': command not found
            env: ‘nope’: No such file or directory
            job.sh: line 7: ls: command not found
            job.sh: line 8: cd: nope: No such file or directory
            job.sh: line 9: exec: nope: not found
        "#]],
    );
}

#[test]
fn expansions_that_fail() {
    check(
        "echo $((1.5))\necho $((08 + 1))\necho $((4 / 0))\n((1 + ))\n[ a -gt 1 ]\necho > $none\n(: ${1:?usage})\nset -u; echo $1",
        expect![[r#"
            job.sh: line 1: 1.5: syntax error: invalid arithmetic operator (error token is ".5")
            job.sh: line 2: 08 + 1: value too great for base (error token is "08")
            job.sh: line 3: 4 / 0: division by 0 (error token is "0")
            job.sh: line 4: ((: 1 + : syntax error: operand expected (error token is "+ ")
            job.sh: line 5: [: a: integer expression expected
            job.sh: line 6: $none: ambiguous redirect
            job.sh: line 7: 1: usage
            job.sh: line 8: $1: unbound variable
        "#]],
    );
}

#[test]
fn syntax_errors() {
    check(
        "eval 'echo \"a'\nbash -c 'if true'\nbash -c 'select a in b; do :; done'\necho a\nfor i in 1; echo $i; done",
        expect![[r#"
            job.sh: eval: line 1: unexpected EOF while looking for matching `"'
            bash: -c: line 1: syntax error: unexpected end of file
            bash: -c: line 1: select is not supported in the playground
            a
            job.sh: line 5: syntax error near unexpected token `echo'
            job.sh: line 5: `for i in 1; echo $i; done'
        "#]],
    );
}

#[test]
fn time_is_simulated() {
    check(
        "time sleep 1m 1.5; echo $SECONDS\nbash -c 'kill -9 $$'\ntimeout 5 watch -t -n 2 echo x | wc -l",
        expect![[r#"

            real	1m1.500s
            user	0m0.000s
            sys	0m0.000s
            61
            job.sh: line 2:  4103 Killed                  bash -c 'kill -9 $$'
            3
        "#]],
    );
}
