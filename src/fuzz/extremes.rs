//! What a fuzzer seldom builds: the deepest nesting that each reader allows, far deeper, and small texts
//! that ask for vast work. Each must end with an answer or a refusal, on a stack no larger than the page's.

use std::rc::Rc;

use expect_test::{Expect, expect};

use super::TARGETS;
use super::shells::prepared;
use crate::shell::{Input, Launch, Output, Script};
use crate::units::{DAY, END_OF_TIME};

const FAR_TOO_DEEP: usize = 3000;

/// `before«open»middle«close»after`, with what is in guillemets repeated.
fn nested(template: &str, depth: usize) -> String {
    let parts = template.split(['«', '»']).enumerate();
    parts.map(|(index, part)| part.repeat(if index % 2 == 1 { depth } else { 1 })).collect()
}

fn on_small_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let thread = std::thread::Builder::new().stack_size(1 << 20);
    std::thread::scope(|scope| thread.spawn_scoped(scope, work).unwrap().join().unwrap())
}

/// The end of the last line that each script prints.
fn check(scripts: impl Iterator<Item = String> + Send, expected: Expect) {
    let last_words = |text: String| {
        let mut world = prepared("lab", "root");
        let script = Rc::new(Script { name: "job.sh".into(), text });
        let shell =
            world.start(Launch::Script { script, arguments: Vec::new() }, Input::Null, Output::Captured);
        while world.ending(shell).is_none() {
            assert!(world.step());
        }
        let bytes: Vec<u8> =
            world.cluster_mut().system.take_captured().into_iter().flat_map(|piece| piece.1).collect();
        let printed = String::from_utf8_lossy(&bytes);
        let last = printed.lines().last().and_then(|line| line.rsplit(": ").next()).unwrap_or_default();
        format!("> {}", &last[..last.floor_char_boundary(56)]).trim_end().to_owned() + "\n"
    };
    expected.assert_eq(&on_small_stack(|| scripts.map(last_words).collect::<String>()));
}

/// Each with a depth just within its limit.
const NESTINGS: [(&str, usize); 29] = [
    ("«if :; then »echo 1«; fi»", 24),
    ("echo «\"$(echo »1«)\"»", 23),
    ("echo «${a:-»1«}»", 23),
    ("echo «{a,»1«}» | wc -w", 12),
    ("echo $((«(»1«)»))", 47),
    ("echo $((«0?0:»1))", 47),
    ("echo $((«1**»1))", 47),
    ("echo $((«1*»1))", 290),
    ("a=«0+»1 b=a«+0» c=b«+0» d=c«+0» e=d«+0»; echo $((e«+0»))", 290),
    ("[[ «( »a« )» ]] && echo 1", 47),
    ("[ «\\( »a« \\)» ] && echo 1", 32),
    ("«true && »echo 1", 300),
    ("if false; then :; «elif false; then :; »else echo 1; fi", 20),
    ("«! »true; «command »echo 1", 20),
    ("[[ a =~ «(»a«)» ]] && echo 1", 20),
    ("echo a | grep -Ec 'a«*»'", 20),
    ("awk 'BEGIN { print «(»1«)» }'", 95),
    ("awk 'BEGIN { «if (1) »print 1 }'", 95),
    ("awk 'BEGIN { print «int(»1«)» }'", 95),
    ("awk 'function f(n) { return n ? int(f(n - 1)) : 1 } BEGIN { print f(length(\"«x»\")) }'", 70),
    ("echo 1 | sed '«{»p«}»' -n", 300),
    ("echo '«(»1«)»' | bc", 29),
    ("echo '«1^»1' | bc", 29),
    ("expr «\\( »1« \\)»", 29),
    ("mkdir -p «d/»; find d «\\( »-empty« \\)» | wc -l", 49),
    (
        "mkdir -p «d/»; cp -r d e; tar cf t e; rsync -a e f; du -s e; ls -R e; chmod -R g+w e; rm -r e && echo 1",
        94,
    ),
    ("python -c 'print(«(»1«)»)'", 15),
    ("sbatch --parsable -C '«(»fs_nfs«)»' --wrap true", 1),
    ("sbatch --parsable -d 'afterok:2«,afterany:2»' --wrap true", 20),
];

#[test]
fn the_deepest_nesting_that_is_allowed_fits_the_stack() {
    check(
        NESTINGS.iter().map(|&(template, depth)| nested(template, depth)),
        expect![[r#"
        > 1
        > 1
        > 1
        > 13
        > 1
        > 1
        > 1
        > 1
        > 1
        > 1
        > 1
        > 1
        > 1
        > 1
        > 1
        > 1
        > 1
        > 1
        > 1
        > 1
        > 1
        > 1
        > 1
        > 1
        > 1
        > 1
        > 1
        > 4
        > 4
    "#]],
    );
}

#[test]
fn far_deeper_nesting_is_refused_or_needs_no_stack() {
    check(
        NESTINGS.iter().map(|(template, _)| nested(template, FAR_TOO_DEEP)),
        expect![[r#"
        > a command is nested too deeply
        > a command is nested too deeply
        > a command is nested too deeply
        > a word has too many braces
        > an arithmetic expression is too long or nested too deepl
        > an arithmetic expression is too long or nested too deepl
        > an arithmetic expression is too long or nested too deepl
        > an arithmetic expression is too long or nested too deepl
        > an arithmetic expression is too long or nested too deepl
        > a [[ ]] has too many operators
        > `)' expected
        > 1
        > 1
        > 1
        > a command is nested too deeply
        > pattern has too much nesting
        > the program is nested too deeply
        > a program of more than 8000 tokens is not supported in t
        > a program of more than 8000 tokens is not supported in t
        > too much work or output without any time passing (an end
        > a script of more than 1000 commands is not supported in
        > the expression is nested too deeply
        > the expression is nested too deeply
        > the expression is nested too deeply
        > 0
        > 1
        > <(((((((((((((((((((((((((((((((((((((((((((((((((((((((
        > Invalid feature specification
        > 4
    "#]],
    );
}

#[test]
fn no_reader_of_files_recurses_without_bound() {
    let documents = [
        (
            "site",
            "==> slurm.conf <==\nNodeName=a\nPartitionName=p Nodes=a\n==> site.toml <==\na = «[{a = »1«}]»",
        ),
        ("site", "==> slurm.conf <==\nNodeName=a«[1]»\n==> weights.toml <==\n[a«.a»]"),
        ("site", "==> slurm.conf <==\nInclude slurm.conf\n"),
        ("import", "Scheduling:\n  SlurmQueues: «[»«]»"),
        ("import", "Scheduling:\n  SlurmQueues:\n    «- »a"),
        ("documents", "«{\"a\":[»1«]}»"),
        ("documents", "format = 1\n[[step]]\ngoal = «[{ any = »[]« }]»"),
        ("documents", "a = «$(»a«)»\nexecutable = $(a)\nqueue"),
        ("checks", "#!/bin/bash\n«srun »python a.py"),
        ("checks", "#!/bin/bash\n«f() { »:«; }»"),
    ];
    on_small_stack(|| {
        for (name, template) in documents {
            let run = TARGETS.iter().find(|target| target.name == name).unwrap().run;
            [23, 39, 63, 1000].iter().for_each(|&depth| run(nested(template, depth).as_bytes()));
        }
    });
}

#[test]
fn work_and_memory_that_multiply_are_counted() {
    // `s` is 60,000 zeros, and `m` is nearly a megabyte of them.
    let start = |line: &&str| format!("printf -v s %060000d; m=$s$s$s$s; m=$m$m$m$m; {line}");
    let lines = [
        r#"r=${s:0:999}; echo "${s/#$s/${r//0/'&'}}""#,
        r#"a=({1..999}); b=("${a[@]/#/$m}")"#,
        r#"while sleep 1; do a+=("$m"); done"#,
        r#"IFS=${m/0/,}; x=a,b; set -- $x; echo $#"#,
        r#"/bin/echo "$m""#,
        r#"export m="$m"; sinfo"#,
        r#"printf '%s\n' $s $s $s | xargs | wc -l"#,
        r#"echo $m | grep -E '(0?){200}1'"#,
        r#"echo $m | sed -E 's/(0?){200}1//'"#,
        r#"[[ $m =~ (0?){200}1 ]]"#,
        r#"awk -v s=$s 'BEGIN { while (i < 9000) a[i++] = s i }'"#,
        r#"echo $s | cut -c $(printf '1,%.0s' {1..9000})1"#,
        r#"python -c "a = '$s'; print($(printf 'a + %.0s' {1..999})a)" | wc -c"#,
        r#"scontrol create res ReservationName=$s$s StartTime=now+1day Duration=9 Users=bob Nodes=ALL; sinfo -T | wc -l"#,
        r#"p=root; for a in a{1..40}; do sacctmgr -i add account $a parent=$p || break; p=$a; done"#,
        r#"sinfo -h -p debug -o "$(printf '%%999P%.0s' {1..999})" | wc -c"#,
        r#"awk 'BEGIN { $1e999 = 1 }'"#,
        r#"find fruit -exec awk 'BEGIN { NF = 1e999 }' ';'"#,
    ];
    check(
        lines.iter().map(start),
        expect![[r#"
            > a string grew past 4 MB
            > too much work or output without any time passing (an end
            > the variables grew past 48 MB
            > 2
            > Argument list too long
            > Argument list too long
            > 2
            > too much work or output without any time passing (an end
            > too much work or output without any time passing (an end
            > too much work or output without any time passing (an end
            > too much work or output without any time passing (an end
            > too much work or output without any time passing (an end
            > 0
            > 2
            > a tree of accounts may have at most 32 levels
            > 16984
            > too much work or output without any time passing (an end
            > too much work or output without any time passing (an end
        "#]],
    );
}

#[test]
fn a_leap_of_centuries_is_quick_and_time_has_an_end() {
    let mut world = prepared("lab", "alice");
    let start = world.now();
    world.type_text("sleep 40000d; sleep infinity");
    while world.step() {}
    assert_eq!(world.now(), start + 40_000 * DAY);
    let samples = world.simulation().journal().unwrap().samples();
    assert!(samples.map(|sample| (world.now() - sample.time) / DAY).max() < Some(10));
    world.advance_clock(i64::MAX);
    assert_eq!(world.now(), END_OF_TIME);
}
