//! Input that would never end, or would exhaust memory or the stack.

use expect_test::{Expect, expect};

use super::*;

/// The last thing that each script says. A small stack stands in for WebAssembly's.
fn check(scripts: &[&str], expected: Expect) {
    let run = || scripts.iter().map(|script| last_words(script) + "\n").collect::<String>();
    #[cfg(not(target_arch = "wasm32"))]
    let run = || {
        std::thread::scope(|scope| {
            std::thread::Builder::new().stack_size(1 << 20).spawn_scoped(scope, run).unwrap().join().unwrap()
        })
    };
    expected.assert_eq(&run());
}

fn last_words(script: &str) -> String {
    let mut host = Host::new();

    host.system.spawn(host.script(script)).unwrap();
    host.pass(30);

    assert_eq!(host.system.processes(Tag::default().alone()), []);
    let output = host.output();
    let last = output.lines().last().unwrap_or_default();
    let last = last.rsplit("stopped by the playground: ").next().unwrap_or_default();
    host.system.spawn(host.script("echo alive")).unwrap();
    host.settle();
    assert_eq!(host.output(), "alive\n");
    last.chars().take(60).collect()
}

fn nested(open: &str, middle: &str, close: &str, depth: usize) -> String {
    [&open.repeat(depth), middle, &close.repeat(depth)].concat()
}

#[test]
fn endless_work_is_stopped() {
    check(
        &[
            "while :; do :; done",
            "yes",
            "while :; do x=$(echo a | cat); done",
            "for ((;;)); do eval 'a[i++%9]=1'; done",
        ],
        expect![[r#"
            too much work or output without any time passing (an endless
            too much work or output without any time passing (an endless
            too much work or output without any time passing (an endless
            too much work or output without any time passing (an endless
        "#]],
    );
}

#[test]
fn growth_is_stopped() {
    check(
        &[
            ":(){ :|:& };:",
            "f() { sleep 1; f & f & wait; }; f",
            "f() { f; }; f",
            "f() { echo $(f); }; f",
            "echo '. ./s' > s; . ./s",
            "trap 'kill -USR1 $$' USR1; kill -USR1 $$",
            "echo {1..999999999}",
            "echo {a,b}{1..999}{1..999}",
            "s=x; while :; do s=$s$s; done",
            "x=x; echo $((x))",
        ],
        expect![[r#"
            more than 2000 processes at once (a fork bomb?)
            more than 2000 processes at once (a fork bomb?)
            calls are nested too deeply (endless recursion?)
            more than 2000 processes at once (a fork bomb?)
            calls are nested too deeply (endless recursion?)
            calls are nested too deeply (endless recursion?)
            an expansion or array has more than 200000 words
            an expansion or array has more than 200000 words
            a string grew past 4 MB
            job.sh: line 1: x: expression recursion level exceeded (erro
        "#]],
    );
}

#[test]
fn deep_nesting_is_refused() {
    let scripts = [
        nested("( ", ":", " )", 1000),
        nested("( ", "", "", 22),
        nested("{ ", ":", "; }", 1000),
        nested("case a in a) ", ":", " esac", 16),
        nested("${a:-", "", "}", 1000),
        nested("$(", "", ")", 1000),
        format!("echo {}", nested("{a,", "", "}", 1000)),
        format!("echo ${{{}}}", nested("a[", "", "", 30)),
        nested("a[", "", "", 30),
        nested("a[']'", "", "", 30),
        format!("echo $(({}))", nested("(", "1", ")", 1000)),
        format!("echo $(({}))", nested("!", "1", "", 1000)),
        format!("echo $(({}))", nested("1+", "1", "", 10_000)),
        format!("[[ {} ]]", nested("! ", "a", "", 1000)),
        format!("[ {} ]", nested("\\( ", "a", " \\)", 1000)),
    ];
    check(
        &scripts.each_ref().map(String::as_str),
        expect![[r#"
        a command is nested too deeply
        job.sh: line 1: syntax error: unexpected end of file
        a command is nested too deeply
        a command is nested too deeply
        a command is nested too deeply
        a command is nested too deeply
        a word has too many braces
        a command is nested too deeply
        a command is nested too deeply
        a command is nested too deeply
        an arithmetic expression is too long or nested too deeply
        an arithmetic expression is too long or nested too deeply
        an arithmetic expression is too long or nested too deeply
        a [[ ]] has too many operators
        job.sh: line 1: [: `)' expected
    "#]],
    );
}

#[test]
fn what_is_allowed_fits_the_stack() {
    let sum = nested("1+", "1", "", 290);
    let scripts = [
        nested("if :; then ", "echo deep", "; fi", 24),
        format!("echo {}", nested("\"$(echo ", "deep", ")\"", 23)),
        format!("a=(0); echo {}", nested("${a[", "0", "]}", 20)),
        format!("echo {}", nested("{", "", "", 14)),
        format!("echo $(({}))", nested("(", "1", ")", 47)),
        format!("a={sum} b=a+{sum} c=b+{sum} d=c+{sum} e=d+{sum}; echo $((e+{sum}))"),
        format!("[[ {} ]] && echo deep", nested("( ", "a", " )", 47)),
        "f() { (($1)) && f $(($1 - 1)) || echo bottom; }; f 500".to_owned(),
        "for i in {1..10000}; do ((sum += i)); done; echo $sum".to_owned(),
        "echo 99999999999>f ~99999999999999999999 {1..99999999999999999999}; cat f".to_owned(),
    ];
    check(
        &scripts.each_ref().map(String::as_str),
        expect![[r#"
        deep
        deep
        0
        {{{{{{{{{{{{{{
        1
        1746
        deep
        bottom
        50005000
        99999999999 ~99999999999999999999 {1..99999999999999999999}
    "#]],
    );
}

#[test]
fn a_loop_that_sleeps_is_not_runaway() {
    let mut host = Host::new();
    let pid =
        host.system.spawn(host.script("while :; do for i in {1..99}; do :; done; sleep 1; done")).unwrap();
    host.pass(600);
    assert_eq!((host.ending(pid), host.output()), (None, String::new()));
}
