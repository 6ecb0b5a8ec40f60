//! Job scripts: their values and options, the editor's help, the checks and their fixes.

use super::shells::prepared;
use super::{Target, seeds};
use crate::advice::assist::{self, Form, Setting};
use crate::advice::{FullCheck, Question, estimate, quick_check};
use crate::diagnostic::{Diagnostic, apply_edits};
use crate::request::{ProgramModels, decode, read_script};
use crate::site::built_in_names;
use crate::units::*;

/// Encodings, units, host lists, TRES, `#SBATCH` and `#SIM` lines, and what the editor and the form make of them.
pub const OPTIONS: Target = Target {
    name: "options",
    run: read_and_edit,
    seeds: || {
        let values = seeds::literals(&["src/units"]).into_iter().filter(|value| value.len() < 60);
        values.chain(headers()).chain(seeds::files(&["tests/field"], ".sh")).collect()
    },
    sources: &["src/request", "src/units"],
};

/// Admission, the estimate, every rule and its fix, and the dry run.
pub const CHECKS: Target = Target {
    name: "checks",
    run: check_and_fix,
    seeds: || {
        let bodies = seeds::literals(&["src/advice/checks", "src/advice/run"]).into_iter();
        let bodies = bodies.filter(|body| body.contains('\n') || body.starts_with("#S"));
        let on = |site| {
            seeds::files(&[&format!("static/sites/{site}")], ".sh")
                .into_iter()
                .map(move |script| format!("{script}# {site}\n"))
        };
        let files = built_in_names().flat_map(on).chain(seeds::files(&["tests/field"], ".sh"));
        bodies.map(|body| format!("#!/bin/bash\n{body}\n")).chain(files).chain(headers()).collect()
    },
    sources: &["src/advice/checks", "src/request", "src/commands/programs"],
};

const SETTINGS: [Setting; 7] = [
    Setting::Gpus,
    Setting::Cpus,
    Setting::Memory,
    Setting::Option("time"),
    Setting::Option("job-name"),
    Setting::Flag("hold"),
    Setting::Program("mem"),
];

/// A script for each option of sbatch, and for each that the tests of `request` try.
fn headers() -> impl Iterator<Item = String> {
    let table = seeds::file("src/request/options.txt");
    let names = table.lines().filter(|line| line.contains('|')).filter_map(|line| line.split(' ').next());
    let options: Vec<String> = names.map(|name| format!("--{name}=2")).collect();
    let tried = seeds::literals(&["src/request"]).into_iter().filter(|text| text.starts_with(['-', '#']));
    let marker = |text: &str| if text.starts_with('-') { "#SBATCH " } else { "" };
    let others =
        ["-a 1-9:2%3", "-d afterok:2+5?afterany:3_1", "-C [fs_nfs*1&(fs_weka|a)*2]", "-w aisurrey[11-12]"];
    let all = options.into_iter().chain(tried).chain(others.map(String::from));
    all.map(move |text| format!("#!/bin/bash\n{}{text}\nsrun python train.py\n", marker(&text)))
}

fn read_and_edit(input: &[u8]) {
    let script = &decode(input).text;
    let last = script.lines().last().unwrap_or_default();
    read_value(last);
    let world = prepared("aisurrey", "alice");
    let (site, now) = (world.simulation().site(), world.now());
    let arguments: Vec<String> = last.split(' ').map(String::from).collect();
    read_script(script, &arguments, now);
    show_and_fix(script, &read_script(script, &[], now).diagnostics);
    show_and_fix(script, &ProgramModels::read(script).diagnostics);
    assist::tokens(script);
    for position in [script.len() / 3, script.len() / 2, script.len()] {
        _ = (assist::completions(site, script, position), assist::hover(site, script, position));
    }
    let form = Form::read(script);
    for setting in SETTINGS {
        let typed = [&form.stepped(setting, 1), &form.stepped(setting, -1), last, ""];
        apply_edits(
            script,
            &form.edits(setting, typed[(script.len() + form.value(setting).len()) % typed.len()]),
        );
    }
}

fn read_value(text: &str) {
    for length in
        [parse_time_limit(text), parse_duration(text), parse_plain_duration(text)].into_iter().flatten()
    {
        _ = (format_duration_short(length), format_duration_words(length), format_wait(length));
    }
    for size in [parse_memory(text), parse_plain_memory(text)].into_iter().flatten() {
        _ = (format_memory(size), format_memory_words(size));
    }
    if let Some(bytes) = parse_bytes(text) {
        assert_eq!(parse_bytes(&format_bytes(bytes)), Some(bytes));
    }
    if let Ok(hosts) = expand_hosts(text) {
        compress_hosts_sorted(hosts);
    }
    _ = [Looking::Ahead, Looking::Back].map(|looking| parse_moment(text, 0, looking).map(format_moment));
    _ = (
        parse_tres_changes(text),
        parse_tres_weights(text),
        parse_slurm_signal(text),
        format_moment_as(0, text),
    );
}

/// The script is for the site that it names.
fn check_and_fix(input: &[u8]) {
    const EFFORT: u64 = 8000;
    let script = decode(input).text;
    let site = built_in_names().find(|name| script.contains(name)).unwrap_or("aisurrey");
    let world = prepared(site, "alice");
    let present = world.simulation();
    let question =
        Question { script, file_name: "job.sh".into(), options: Vec::new(), user: world.persona() };
    let estimate = estimate(present, &question);
    _ = estimate.figures.as_ref().map(|figures| (figures.total_cost(), figures.assumptions()));
    let found = FullCheck::in_simulation(present, &question).poll(EFFORT);
    show_and_fix(&question.script, &found.unwrap_or_else(|| quick_check(present, &question, &estimate)));
}

/// Each span and each edit must lie between the script's characters.
fn show_and_fix(script: &str, found: &[Diagnostic]) {
    assist::findings(script, found);
    for diagnostic in found {
        assert!(script.get(diagnostic.span.clone()).is_some(), "{diagnostic:?}");
        _ = diagnostic.fix.as_ref().map(|fix| apply_edits(script, &fix.edits));
    }
}
