use expect_test::{Expect, expect};

use super::{Bench, start, words};
use crate::shell::tools::pattern::glob_matches;
use crate::shell::tools::{Input, Run, Status, TOOLS, names};

/// Friday 25 December 2026, 05:20.
const NOW: i64 = 1_798_176_000;

fn check_on(bench: &mut Bench, lines: &[&str], expected: Expect) {
    let show = |line: &&str| {
        let transcript = bench.run(line);
        let status =
            if transcript.status == 0 { String::new() } else { format!("[{}]\n", transcript.status) };
        [transcript.stdout, transcript.stderr, status].concat()
    };
    expected.assert_eq(&lines.iter().map(show).collect::<String>());
}

fn check(lines: &[&str], expected: Expect) {
    check_on(&mut Bench::at(NOW), lines, expected);
}

fn printed(bench: &mut Bench, run: &mut Run, input: Input) -> String {
    let output = bench.resume(run, input).output;
    output.iter().map(|output| String::from_utf8_lossy(&output.bytes)).collect()
}

#[test]
fn permissions_are_enforced() {
    check(
        &[
            "touch /x ; mkdir -p /data/run ; rm -r /home/alice ; chmod 777 /tmp",
            "mkdir locked ; touch locked/a secret ; chown bob secret ; chmod 0 secret locked",
            "cat secret ; cp secret b ; ls locked ; grep -r x . ; find . -name a ; du -s ; rm -r locked",
        ],
        expect![[r#"
            touch: cannot touch '/x': Permission denied
            mkdir: cannot create directory ‘/data’: Permission denied
            rm: cannot remove '/home/alice': Permission denied
            chmod: changing permissions of '/tmp': Operation not permitted
            [1]
            chown: changing ownership of 'secret': Operation not permitted
            8	.
            cat: secret: Permission denied
            cp: cannot open 'secret' for reading: Permission denied
            ls: cannot open directory 'locked': Permission denied
            grep: ./locked: Permission denied
            grep: ./secret: Permission denied
            find: ‘./locked’: Permission denied
            du: cannot read directory './locked': Permission denied
            rm: cannot remove 'locked': Permission denied
            [1]
        "#]],
    );
}

#[test]
fn virtual_sizes_show_everywhere() {
    check(
        &[
            "mkdir run ; truncate -s 5G run/model.pt ; cp -r run copy ; ln -s run last ; ls -lh . copy ; du -h ; stat run/model.pt",
        ],
        expect![[r#"
            .:
            total 8.0K
            drwxr-xr-x 2 alice alice 4.0K Dec 25 05:20 copy
            lrwxrwxrwx 1 alice alice    3 Dec 25 05:20 last -> run
            drwxr-xr-x 2 alice alice 4.0K Dec 25 05:20 run

            copy:
            total 5.0G
            -rw-r--r-- 1 alice alice 5.0G Dec 25 05:20 model.pt
            5.1G	./copy
            5.1G	./run
            11G	.
              File: run/model.pt
              Size: 5368709120	Blocks: 10485760   IO Block: 4096   regular file
            Device: 0,1	Inode: 7           Links: 1
            Access: (0644/-rw-r--r--)  Uid: ( 1000/   alice)   Gid: ( 1000/   alice)
            Access: 2026-12-25 05:20:00.000000000 +0000
            Modify: 2026-12-25 05:20:00.000000000 +0000
            Change: 2026-12-25 05:20:00.000000000 +0000
             Birth: -
        "#]],
    );
}

#[test]
fn a_terminal_gets_columns_and_quotes() {
    let mut bench = Bench { terminal: true, ..Bench::at(NOW) };
    check_on(
        &mut bench,
        &["touch a.sh b.sh ; ls ; touch 'c d' ; ls"],
        expect![[r#"
        a.sh  b.sh
         a.sh   b.sh  'c d'
    "#]],
    );
}

#[test]
fn facts_come_from_the_context() {
    check(
        &[
            "whoami ; id ; id -un bob ; groups ; hostname ; hostname -s ; hostname -i ; uname -sm ; mktemp ; mktemp -d",
            "date ; date -d tomorrow ; date -d '90 minutes ago' ; date -d 'next friday' ; date -d 'last mon' ; date -d 17:00",
        ],
        expect![[r#"
            alice
            uid=1000(alice) gid=1000(alice) groups=1000(alice)
            bob
            alice
            login1.example.org
            login1
            10.0.46.69
            Linux x86_64
            /tmp/tmp.TWQpBI7wRa
            /tmp/tmp.8t35NYKHah
            Fri Dec 25 05:20:00 UTC 2026
            Sat Dec 26 05:20:00 UTC 2026
            Fri Dec 25 03:50:00 UTC 2026
            Fri Jan  1 00:00:00 UTC 2027
            Mon Dec 21 00:00:00 UTC 2026
            Fri Dec 25 17:00:00 UTC 2026
        "#]],
    );
}

#[test]
fn line_endings_convert_both_ways() {
    check(
        &["seq 2 | tee a | unix2dos | cat -A ; unix2dos a ; file a ; dos2unix a missing ; cat -A a"],
        expect![[r#"
        1^M$
        2^M$
        a: ASCII text, with CRLF line terminators
        1$
        2$
        unix2dos: converting file a to DOS format...
        dos2unix: converting file a to Unix format...
        dos2unix: missing: No such file or directory
    "#]],
    );
}

#[test]
fn what_is_unsupported_says_so() {
    check(
        &[
            "ls -Q ; sort --parallel=2 ; find . -perm 644 ; sed 'w x' ; grep '\\(a\\)\\1' ; yes 'l(2)' | bc -l",
            "awk '{print | \"sort\"}' ; awk '{print $1' ; awk 'BEGIN{f(1)}' ; awk 'BEGIN{print 1/0}'",
            "tee --help",
        ],
        expect![[r#"
            ls: option '-Q' is not supported in this playground
            sort: option '--parallel' is not supported in this playground
            find: predicate `-perm' is not supported in this playground
            sed: -e expression #1, char 1: command `w' is not supported in this playground
            grep: a back-reference within a pattern is not supported in this playground
            bc: 'l' is not supported in this playground
            [1]
            awk: line 1: a pipe to or from a command is not supported in this playground
            awk: line 1: syntax error at or near end of file
            awk: function f never defined
            awk: division by zero attempted
            [2]
            Usage: tee [OPTION]... [FILE]...
            Options in this playground:
              -a, --append
        "#]],
    );
}

#[test]
fn a_lenient_run_takes_unknown_paths_to_exist() {
    let mut bench = Bench { lenient: true, ..Bench::at(NOW) };
    let line = "cat in.txt ; ls /data ; cp -r /data/set . ; mv a.csv out/ ; mkdir -p /scratch/me ; touch logs/x ; find . /scratch";
    check_on(
        &mut bench,
        &[line],
        expect![[r#"
        .
        ./logs
        ./logs/x
        ./out
        ./out/a.csv
        ./set
        /scratch
        /scratch/me
    "#]],
    );
    assert_eq!(bench.assumed, ["in.txt", "/data", "/data/set", "out/", "a.csv", "/scratch", "logs"]);
}

#[test]
fn endless_work_is_stopped() {
    let nested = format!("awk 'BEGIN{{print {}1}}'", "(".repeat(5000));
    check(
        &[
            "seq 1 999999999 ; yes",
            "awk 'BEGIN{while(1);}' ; awk 'BEGIN{s=1; while(1) s=s s}' ; awk 'function f(){f()} BEGIN{f()}'",
            "awk 'BEGIN{$999999999=1}' ; awk 'BEGIN{while(1) printf \"%9999999d\", 1}'",
            "seq 1 | sed ':a;ba' ; seq 1 | sed ':a;s/.*/&&/;ba' ; seq 1 | sed ':a;H;G;ba'",
            "yes 9^9^9 | bc ; yes 'scale=999999999;1/3' | bc",
            &nested,
        ],
        expect![[r#"
            seq: stopped by the playground: it wrote too much
            yes: stopped by the playground: it wrote too much
            awk: stopped by the playground: it did too much work, as an endless loop would
            awk: stopped by the playground: it made a string of more than 8 MB
            awk: stopped by the playground: it recursed too deeply
            awk: stopped by the playground: it did too much work, as an endless loop would
            awk: stopped by the playground: it wrote more than 16 MB at once
            sed: stopped by the playground: it did too much work, as an endless loop would
            sed: stopped by the playground: it did too much work, as an endless loop would
            sed: stopped by the playground: it did too much work, as an endless loop would
            bc: stopped by the playground: it did too much work, as an endless loop would
            bc: stopped by the playground: it did too much work, as an endless loop would
            awk: line 1: the program is nested too deeply
            [2]
        "#]],
    );
}

#[test]
fn streaming_tools_answer_before_their_input_ends() {
    for command in ["cat", "tee log", "head", "grep a", "tr x y", "cut -c1-", "sed s/x/y/", "tail -n +1"] {
        let (mut bench, mut run) = (Bench::at(NOW), start(&words(command)));
        assert_eq!(bench.resume(&mut run, Input::Nothing).status, Status::NeedsInput);
        assert_eq!(printed(&mut bench, &mut run, Input::Bytes(b"a\n")), "a\n", "{command}");
        assert_eq!(printed(&mut bench, &mut run.clone(), Input::Bytes(b"ab\n")), "ab\n", "{command}");
    }
}

#[test]
fn a_tool_that_waits_for_all_its_input_acts_once() {
    check(
        &["seq 2 | awk 'BEGIN{print \"start\" >> \"log\"; print \"once\"} {print}' ; cat log"],
        expect![[r#"
        once
        1
        2
        start
    "#]],
    );
}

#[test]
fn tail_follows_a_growing_file() {
    let (mut bench, mut run) = (Bench::at(NOW), start(&["tail", "-n1", "-F", "log"]));
    let changes = ["ls", "seq 2 | tee log", "ls", "seq 3 4 | tee -a log", "seq 1 | tee log"];
    let outputs = changes.map(|change| {
        bench.run(change);
        printed(&mut bench, &mut run, Input::Nothing)
    });
    expect![[r#"
        tail: cannot open 'log' for reading: No such file or directory
        --
        tail: 'log' has appeared;  following new file
        1
        2
        --
        --
        3
        4
        --
        tail: log: file truncated
        1
    "#]]
    .assert_eq(&outputs.join("--\n"));
}

#[test]
fn globs_match_as_in_bash() {
    let many_stars = "*a".repeat(50) + "b";
    for (pattern, matching, other) in [
        ("*.s?", "job.sh", "job.s"),
        ("[!a-c][[:digit:]]", "d1", "b1"),
        (r"\*[]x-]", "*-", "a-"),
        ("[a", "[a", "a"),
        ("+(ab|c)?(.é)", "abcab.é", ".é"),
        ("!(*.log)", "a.txt", "a.log"),
        ("@(a|*(b))c", "c", "abc"),
        (&many_stars, &("a".repeat(60) + "b"), &"a".repeat(60)),
    ] {
        assert!(glob_matches(pattern, matching) && !glob_matches(pattern, other), "{pattern}");
    }
}

/// Every tool, with each of its options and with odd words in each place.
#[test]
fn odd_arguments_never_panic() {
    const ODD: [&str; 12] =
        ["", "-", "é", "-é", "0", "-1", "99999999999999999999", "%", "\\", "[", "/dev/null", ".."];
    let mut bench = Bench::at(NOW);
    bench.run("yes 'é 1' | head -3 | tee é");
    let files = bench.files.clone();
    for tool in TOOLS.iter().filter(|tool| !["seq", "yes"].contains(&tool.name)) {
        let letters = tool.options.split([' ', '|', ':', '?']).filter(|name| name.len() == 1);
        for option in letters.map(|letter| format!("-{letter}")).chain(["--".to_owned()]) {
            for (index, word) in ODD.iter().enumerate() {
                bench.files = files.clone();
                bench.run(&format!("{} {option} '{word}' é", tool.name));
                bench.run(&format!("{} {option} '{}' '{word}'", tool.name, ODD[index * 5 % ODD.len()]));
            }
        }
    }
}

#[test]
fn the_manual_lists_every_tool() {
    let manual = include_str!("../../../../docs/commands.md");
    assert_eq!(names().filter(|name| !manual.contains(&format!("`{name}`"))).collect::<Vec<_>>(), [""; 0]);
}
