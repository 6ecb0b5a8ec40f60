//! Runs every case in `tests/slurm-lab/cases` through `sandbatch shell`, and compares each probe with
//! what real Slurm printed. The probes that may differ are those in the table of `docs/fidelity.md`.
//!
//! `CASE=lifecycle/steps cargo test --test recordings` runs only the cases whose names contain that.

#![cfg(all(feature = "cli", not(target_arch = "wasm32")))]

use std::collections::BTreeSet;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const LAB: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/slurm-lab");
const FIDELITY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/fidelity.md");

/// The heading of what a case prints before its first probe.
const PREAMBLE: &str = "(start)";
const MAX_LINES_SHOWN: usize = 12;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct ProbeName {
    /// Such as `lifecycle/steps`.
    case: String,
    heading: String,
}

struct Probe<'a> {
    heading: &'a str,
    lines: Vec<&'a str>,
}

#[test]
fn the_shell_prints_what_real_slurm_printed() {
    let filter = std::env::var("CASE").unwrap_or_default();
    let cases: Vec<String> = case_names().into_iter().filter(|case| case.contains(&filter)).collect();
    assert!(!cases.is_empty(), "no case has {filter:?} in its name");
    let allowed = allowed_differences();
    let (mut differing, mut total, mut report) = (BTreeSet::new(), 0, String::new());
    for case in &cases {
        let (recorded, simulated) = (fs::read(case_file(case, "out")).unwrap(), simulate(case));
        let (recorded, simulated) = (String::from_utf8_lossy(&recorded), String::from_utf8_lossy(&simulated));
        let mut simulated = probes(&simulated);
        for probe in probes(&recorded) {
            let found = simulated.iter().position(|other| other.heading == probe.heading);
            let lines = found.map(|index| simulated.remove(index).lines);
            let name = ProbeName { case: case.clone(), heading: probe.heading.trim().to_owned() };
            total += usize::from(probe.heading != PREAMBLE);
            if lines.as_ref() != Some(&probe.lines) {
                if !allowed.contains(&name) {
                    report += &describe(&name, &probe.lines, &lines.unwrap_or_default());
                }
                differing.insert(name);
            }
        }
        simulated.iter().for_each(|extra| report += &format!("{case}: an extra probe: {}\n", extra.heading));
    }
    for stale in allowed.difference(&differing).filter(|name| name.case.contains(&filter)) {
        report += &format!(
            "{}: `{}` is listed in docs/fidelity.md and does not differ\n",
            stale.case, stale.heading
        );
    }
    let summary = format!("{} of {total} probes differ, in {} cases", differing.len(), cases.len());
    println!("{summary}");
    assert!(report.is_empty(), "\n{report}\n{summary} (- real Slurm, + sandbatch)");
}

fn case_names() -> Vec<String> {
    let list =
        |folder: &Path| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect::<Vec<_>>();
    let root = Path::new(LAB).join("cases");
    let files = list(&root).into_iter().flat_map(|topic| list(&topic));
    let scripts = files.filter(|file| file.extension().is_some_and(|ending| ending == "sh"));
    let mut names: Vec<String> = scripts
        .map(|file| file.strip_prefix(&root).unwrap().with_extension("").display().to_string())
        .collect();
    names.sort();
    names
}

fn case_file(case: &str, ending: &str) -> PathBuf {
    Path::new(LAB).join(format!("cases/{case}.{ending}"))
}

/// Standard output and error through one pipe, as the lab records them.
fn simulate(case: &str) -> Vec<u8> {
    let script = String::from_utf8_lossy(&fs::read(case_file(case, "sh")).unwrap()).into_owned();
    let overrides = script.lines().filter_map(|line| line.strip_prefix("# slurm.conf:"));
    let (mut reader, writer) = std::io::pipe().unwrap();
    let mut child = Command::new(env!("CARGO_BIN_EXE_sandbatch"))
        .args(["shell", "--load", "empty", "--site", &format!("{LAB}/conf")])
        .args(overrides.flat_map(|setting| ["--set", setting.trim()]))
        .arg(case_file(case, "sh"))
        .stdin(Stdio::null())
        .stdout(writer.try_clone().unwrap())
        .stderr(writer)
        .spawn()
        .unwrap();
    let mut output = Vec::new();
    reader.read_to_end(&mut output).unwrap();
    child.wait().unwrap();
    output
}

fn probes(output: &str) -> Vec<Probe<'_>> {
    let mut probes = vec![Probe { heading: PREAMBLE, lines: Vec::new() }];
    for line in output.split_inclusive('\n') {
        match line.strip_prefix("## ") {
            Some(heading) => probes.push(Probe { heading, lines: Vec::new() }),
            None => probes.last_mut().unwrap().lines.push(line),
        }
    }
    probes
}

/// From rows of the form ``| `topic/case` | `heading` | reason |``.
fn allowed_differences() -> BTreeSet<ProbeName> {
    let read_row = |row: &str| {
        let (case, rest) = row.strip_prefix("| `")?.split_once("` | `")?;
        let (heading, reason) = rest.split_once("` | ")?;
        assert!(reason.contains(char::is_alphabetic), "{case}: `{heading}` is listed without a reason");
        Some(ProbeName { case: case.to_owned(), heading: heading.replace("\\|", "|") })
    };
    fs::read_to_string(FIDELITY).unwrap().lines().filter_map(read_row).collect()
}

/// The lines that only one side has, or if only their order differs, all of them.
fn describe(name: &ProbeName, recorded: &[&str], simulated: &[&str]) -> String {
    let is_reordered = recorded.iter().collect::<BTreeSet<_>>() == simulated.iter().collect();
    let side = |mark: char, own: &[&str], other: &[&str]| -> String {
        let lines = own.iter().filter(|line| is_reordered || !other.contains(line)).take(MAX_LINES_SHOWN);
        lines.map(|line| format!("  {mark} {}\n", line.strip_suffix('\n').unwrap_or(line))).collect()
    };
    format!(
        "{}: ## {}\n{}{}",
        name.case,
        name.heading,
        side('-', recorded, simulated),
        side('+', simulated, recorded)
    )
}
