//! A shell at a terminal.

use expect_test::{Expect, expect};

use super::*;

fn logged_in() -> Host {
    let mut host = Host::new();
    let spawn = Spawn {
        stdin: Input::Terminal(host.terminal),
        ..host.spawn_of(Launch::Command(vec!["bash".into()]))
    };
    host.system.spawn(spawn).unwrap();
    host.settle();
    host
}

/// Types each line, a second apart. The transcript shows the terminal's state before each.
fn check(lines: &[&str], expected: Expect) {
    let mut host = logged_in();
    let mut transcript = String::new();
    for &line in lines {
        transcript += &match host.system.terminal_state(host.terminal) {
            TerminalState::Prompt { .. } => format!("$ {line}\n"),
            TerminalState::Continuation => format!("> {line}\n"),
            state => format!("({state:?}) {line}\n"),
        };
        match line {
            "^C" => host.system.interrupt(host.terminal),
            "^D" => host.system.end_input(host.terminal),
            _ => host.system.type_text(host.terminal, &format!("{line}\n")),
        }
        host.pass(1);
        transcript += &host.output();
    }
    expected.assert_eq(&transcript);
}

#[test]
fn unfinished_commands_ask_for_more() {
    check(
        &[
            "for i in 1 2",
            "do echo $i; done",
            "cat <<E",
            "a",
            "E",
            "echo 'b",
            "^C",
            "echo c \\",
            "d",
            "# note",
            "echo 1\necho 2",
        ],
        expect![[r#"
            $ for i in 1 2
            > do echo $i; done
            1
            2
            $ cat <<E
            > a
            > E
            a
            $ echo 'b
            > ^C
            $ echo c \
            > d
            c d
            $ # note
            $ echo 1
            echo 2
            1
            2
        "#]],
    );
}

#[test]
fn errors_do_not_end_the_shell() {
    check(
        &["nope", "fi", "echo ${a?}; echo no", "f() { f; }; f 2> /dev/null", "echo $?", "^D", ""],
        expect![[r#"
            $ nope
            bash: nope: command not found
            $ fi
            bash: syntax error near unexpected token `fi'
            $ echo ${a?}; echo no
            bash: a: parameter not set
            $ f() { f; }; f 2> /dev/null
            bash: stopped by the playground: calls are nested too deeply (endless recursion?)
            $ echo $?
            137
            $ ^D
            exit
            (Closed) 
        "#]],
    );
}

#[test]
fn control_keys_reach_the_foreground_only() {
    check(
        &[
            "sleep 100 &",
            "while :; do sleep 9; done; echo no",
            "^C",
            "echo $?; x=$(job)",
            "^C",
            "cat > f",
            "text",
            "^D",
            "read -p 'name? ' n; cat f",
            "^C",
            "jobs; kill %1",
            "",
            "job &",
            "fg",
            "^C",
            "jobs",
        ],
        expect![[r#"
            $ sleep 100 &
            [1] 4102
            $ while :; do sleep 9; done; echo no
            (Busy) ^C
            $ echo $?; x=$(job)
            130
            (Busy) ^C
            $ cat > f
            (Reading) text
            (Reading) ^D
            $ read -p 'name? ' n; cat f
            name? (Reading) ^C
            $ jobs; kill %1
            [1]+  Running                 sleep 100 &
            [1]+  Terminated              sleep 100
            $ 
            $ job &
            [1] 4106
            $ fg
            job
            (Busy) ^C
            [1]+  Interrupt               job
            $ jobs
        "#]],
    );
}

#[test]
fn a_nested_shell_takes_over_the_terminal() {
    check(
        &["bash; echo back $?", "sleep 50", "^C", "echo $SHLVL", "exit 3", "echo $SHLVL"],
        expect![[r#"
        $ bash; echo back $?
        $ sleep 50
        (Busy) ^C
        $ echo $SHLVL
        2
        $ exit 3
        exit
        back 3
        $ echo $SHLVL
        1
    "#]],
    );
}

#[test]
fn completion_knows_commands_variables_and_paths() {
    let mut host = logged_in();
    host.system.type_text(host.terminal, "mkdir logs; touch 'logs/a b' lock .hidden\n");
    host.settle();
    let complete = |line: &str| {
        let Completions { start, candidates } = host.system.complete(host.terminal, line);
        format!("{}{candidates:?}\n", &line[..start])
    };
    expect![[r#"
        ["job", "jobs"]
        ls | ["xargs"]
        echo x["$HOME"]
        cat ["lock", "logs/"]
        cd ["logs/"]
        cat ["~/logs/a\\ b"]
    "#]]
    .assert_eq(&["jo", "ls | xa", "echo x$HOM", "cat lo", "cd ", "cat ~/logs/a\\ "].map(complete).concat());
}
