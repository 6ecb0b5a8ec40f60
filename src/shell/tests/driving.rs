//! The host's side: pausing, copying, signalling and inspecting.

use expect_test::expect;

use super::*;

const USR1: u8 = 10;

fn last_exec(host: &Host) -> Pid {
    let pids = host
        .yields
        .iter()
        .filter_map(|event| if let Yield::Exec { pid, .. } = event { Some(*pid) } else { None });
    pids.max().unwrap()
}

#[test]
fn a_copy_made_at_any_moment_goes_on_as_the_original() {
    let script = "trap 'sleep 1; echo bye $RANDOM' EXIT\n\
                  f() { sleep 1; echo $1; }\n\
                  echo 'x=$((i++))$(f a | { read v; f $v$v; })$((i++))' > lib\n\
                  f b & . ./lib; echo $x $SECONDS";
    let mut original = Host::new();
    original.system.spawn(original.script(script)).unwrap();
    let mut copies = Vec::new();
    for _ in 0..4 {
        copies.push(Host { budget: 1, ..original.clone() });
        original.pass(1);
    }
    let output = original.output();
    expect![[r#"
        b
        0aa1 2
        bye 11817
    "#]]
    .assert_eq(&output);
    for mut copy in copies {
        copy.pass(4);
        assert_eq!((copy.output(), &copy.yields), (output.clone(), &original.yields));
    }
}

#[test]
fn an_excerpt_goes_on_with_its_own_processes_alone() {
    let (mut host, tag) = (Host::new(), |owner| Tag { owner, part: 0 });
    for owner in 0..3 {
        let mut spawn = host.script(&format!("{{ echo a; sleep 5; echo b; }} | sort -r; echo {owner}"));
        spawn.context.tag = tag(owner);
        host.system.spawn(spawn).unwrap();
    }
    host.pass(1);
    let mut copy = Host { system: host.system.excerpt(tag(2).alone()), ..host.clone() };
    assert_eq!(copy.system.processes(tag(0)..=tag(2)), host.system.processes(tag(2).alone()));
    copy.pass(9);
    host.pass(9);
    assert_eq!((copy.output().as_str(), host.output().lines().count()), ("b\na\n2\n", 9));
}

#[test]
fn a_signal_is_told_apart_from_its_status() {
    let ending = |launch: &dyn Fn(&Host) -> Spawn| {
        let mut host = Host::new();
        let pid = host.system.spawn(launch(&host)).unwrap();
        host.settle();
        host.system.signal_all(Tag::default().alone(), Signal::TERM);
        host.settle();
        host.ending(pid)
    };
    assert_eq!(ending(&|host| host.script("exit 143")), Some(Ending::Exited(143)));
    assert_eq!(ending(&|host| host.script("trap : EXIT; sleep 9")), Some(Ending::Killed(Signal::TERM)));
    assert_eq!(ending(&|host| host.script("trap : TERM; job")), Some(Ending::Exited(143)));
    assert_eq!(ending(&|host| host.script("trap '' TERM; job")), None);
}

#[test]
fn a_trap_waits_for_the_foreground_program() {
    let mut host = Host::new();
    let shell = host.system.spawn(host.script("trap 'echo trap $SECONDS' USR1; job; echo $?")).unwrap();
    host.settle();
    host.system.signal(shell, Signal::from_number(USR1).unwrap());
    host.pass(7200);
    host.system.exit(last_exec(&host), 3);
    host.settle();
    assert_eq!(host.output(), "trap 7200\n3\n");
}

#[test]
fn the_host_reads_spawns_and_changes_its_caller() {
    let mut host = Host::new();
    host.system.spawn(host.script("job <<< $'a\\nb' | sort -r\njob; echo $LOADED; job")).unwrap();
    host.settle();
    let job = last_exec(&host);
    for (ask, text) in [(System::read_line as fn(&mut System, Pid), "a\n"), (System::read_input, "b\n")] {
        ask(&mut host.system, job);
        host.settle();
        assert_eq!(host.yields.last(), Some(&Yield::Input { pid: job, text: text.into() }));
    }
    for label in ["0: ", "1: "] {
        let task = Spawn {
            stdout: Output::Labelled(label.into(), Output::Inherit.into()),
            ..host.script("printf x; sleep 1; printf y")
        };
        host.system.spawn_child(job, task).unwrap();
    }
    host.pass(1);
    host.system.exit(job, 0);
    host.settle();
    let module = last_exec(&host);
    host.system.export(host.system.caller(module), "LOADED", Some("cuda"));
    host.system.exit(module, 0);
    host.settle();
    let sudo = last_exec(&host);
    let context = Context { user: "root".into(), ..host.system.context(sudo).unwrap() };
    host.system.replace(sudo, Launch::Command(vec!["whoami".into()]), context);
    host.settle();
    assert_eq!(host.output(), "1: xy\n0: xy\ncuda\nroot\n");
}

#[test]
fn a_script_can_be_followed_line_by_line() {
    let mut host = Host::new();
    let shell =
        host.system.spawn(host.script("f() {\n  job\n}\nfor n in 1; do\n  a=(x y)\ndone\n#SIM\nf")).unwrap();
    host.system.watch_lines(shell, true);
    host.settle();
    let lines = host
        .yields
        .iter()
        .filter_map(|event| if let Yield::Line { line, .. } = event { Some(*line) } else { None });
    assert_eq!(lines.collect::<Vec<_>>(), [1, 4, 5, 8, 2]);
    assert_eq!(host.system.positions(last_exec(&host)).iter().map(|at| at.line).collect::<Vec<_>>(), [8, 2]);
    assert_eq!(host.system.script_variables(shell), [("a".into(), "(x y)".into()), ("n".into(), "1".into())]);
}

#[test]
fn a_lenient_script_finds_what_it_expects_and_the_trace_says_so() {
    let mut host = Host::new();
    let mut spawn =
        host.script("set -e\n. /opt/env.sh\ncd /data/$SET$(:)\nread x < in || [ -f in ] || echo > out/log &");
    (spawn.context.lenient, spawn.context.traced) = (true, true);
    host.system.spawn(spawn).unwrap();
    host.settle();
    let trace = host.system.take_trace();
    let lines: String =
        trace.iter().map(|entry| format!("{} {:?}\n", entry.positions[0].line, entry.event)).collect();
    expect![[r#"
        1 Command { argv: ["set", "-e"], background: false }
        2 Command { argv: [".", "/opt/env.sh"], background: false }
        2 Assumed("/opt/env.sh")
        3 Command { argv: [":"], background: false }
        3 UnsetVariable("SET")
        3 Command { argv: ["cd", "/data/"], background: false }
        3 Assumed("/data")
        4 Command { argv: ["read", "x"], background: true }
        4 Assumed("in")
        4 Command { argv: ["[", "-f", "in", "]"], background: true }
        4 Command { argv: ["echo"], background: true }
        4 Assumed("out")
    "#]]
    .assert_eq(&(lines + &host.output()));
}
