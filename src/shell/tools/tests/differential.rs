//! Runs the cases in `tests/tools` with the machine's own tools and with ours, and compares.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{SystemTime, UNIX_EPOCH};
use std::{env, fs, process};

use super::{Bench, Transcript};
use crate::shell::files::path;

const SAMPLES: &[(&str, &str)] = &[
    ("accents", "café ü\n"),
    ("empty", ""),
    ("fruit", "apple\nbanana\nCherry\napple pie\ndate\napple\ncherry\n"),
    ("gaps", "one\n\n\n\ntwo\n0\n\nthree\n"),
    (
        "jobs",
        "103 bob    PENDING gpu:2\n101 alice  RUNNING gpu:4\n102 carol RUNNING cpu\n 99 alice  FAILED gpu:16\n201 bob RUNNING gpu:1\n",
    ),
    ("numbers", "10\n2\n-3\n1.5\n2K\n1e3\nx\n1G\n02\n"),
    ("ragged", "date\nno newline"),
    ("script", "#!/bin/bash\r\necho hello\r\n"),
    ("sub/.hidden", "hidden\n"),
    ("sub/inner/deep.log", "deep\n"),
    ("sub/top.txt", "top\n"),
    (
        "sums",
        "1+2*3\n7/2; -7%3\n2^100; 2^300\n1.50*2.25\n1.5^3; 2^-2\nx=4; sqrt(x); sqrt(2)\n3.5>3; 1==2\n\
         scale=3; 10/3; -1/8; 0.001-1; (1+2)*-3; 5%0.3\n",
    ),
    ("table", "root:0:x\nalice:1000:b\tc\nplain\nbob:200:\n"),
    ("versions", "v1.10\nv1.9\nv1.9a\nnode2\nnode10\nv1\n"),
    ("windows", "one\r\ntwo-\r\n"),
];

#[test]
fn text_tools_agree_with_the_machine() {
    compare("text", include_str!("../../../../tests/tools/text.txt"));
}

#[test]
fn sed_agrees_with_the_machine() {
    compare("sed", include_str!("../../../../tests/tools/sed.txt"));
}

#[test]
fn awk_agrees_with_the_machine() {
    compare("awk", include_str!("../../../../tests/tools/awk.txt"));
}

#[test]
fn file_tools_agree_with_the_machine() {
    compare("disk", include_str!("../../../../tests/tools/disk.txt"));
}

fn compare(topic: &str, cases: &str) {
    let folder = env::temp_dir().join(format!("sandbatch-tools-{}-{topic}", process::id()));
    let mut differences = String::new();
    for case in cases.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let (real, ours) = (run_real(&folder, case), run_ours(case));
        if real.stderr.contains("command not found") {
            eprintln!("skipped, as this machine lacks a tool: {case}");
        } else if real != ours {
            differences += &format!("\n$ {case}\nreal: {real:?}\nours: {ours:?}\n");
        }
    }
    assert!(differences.is_empty(), "{differences}");
}

fn run_real(folder: &Path, case: &str) -> Transcript {
    fs::create_dir_all(folder.join("sub/inner")).unwrap();
    for (name, text) in SAMPLES {
        fs::write(folder.join(name), text).unwrap();
    }
    let output = Command::new("bash")
        .args(["-c", &format!("umask 022; {case}")])
        .current_dir(folder)
        .env_clear()
        .envs([("LANG", "C.UTF-8"), ("TZ", "UTC"), ("PATH", "/usr/bin:/bin")])
        .stdin(Stdio::null())
        .output()
        .unwrap();
    fs::remove_dir_all(folder).unwrap();
    Transcript {
        stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
        stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        status: output.status.code().unwrap() as u8,
    }
}

fn run_ours(case: &str) -> Transcript {
    let mut bench = Bench::at(SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs() as i64);
    for (name, text) in SAMPLES {
        bench.files.create_folders(bench.caller, path::folder_name(name)).unwrap();
        bench.files.write(bench.caller, name, text.as_bytes()).unwrap();
    }
    bench.run(case)
}
