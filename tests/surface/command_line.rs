use std::collections::BTreeSet;
use std::fs;

use serde_json::Value;

use crate::common::sandbatch;
use crate::{ROOT, assert_pinned, read};

/// The first word of each line under a heading of the help, and the long options among the others.
fn listed(help: &str, heading: &str) -> Vec<String> {
    let section = help.split("\n\n").find(|section| section.starts_with(heading)).unwrap_or_default();
    let name = |line: &str| line.split_whitespace().find(|word| !word.ends_with(',')).map(String::from);
    section.lines().skip(1).filter(|line| !line.starts_with("        ")).filter_map(name).collect()
}

fn commands_and_flags(path: &[&str], found: &mut Vec<String>) {
    let help = sandbatch(&[path, &["-h"]].concat(), "").stdout;
    let shared = listed(&help, "The simulated cluster:").into_iter().filter(|_| path.is_empty());
    let flags = listed(&help, "Options:").into_iter().filter(|flag| flag != "--help").chain(shared);
    found.extend(flags.map(|flag| [path, &[&flag]].concat().join(" ")));
    for command in listed(&help, "Commands:").iter().filter(|name| *name != "help") {
        let path = [path, &[command]].concat();
        found.push(path.join(" "));
        commands_and_flags(&path, found);
    }
}

#[test]
fn commands() {
    let mut found = Vec::new();
    commands_and_flags(&[], &mut found);
    for table in ["nodes", "partitions", "costs"] {
        found.extend((sandbatch(&["tables", table], "").status == 0).then(|| format!("tables {table}")));
    }
    assert_pinned("command", found);
}

/// Each key's path, with the type of its value. Any of them may also be null.
fn keys(path: &str, value: &Value, found: &mut BTreeSet<String>) {
    match value {
        Value::Object(entries) => entries.iter().for_each(|(key, value)| {
            // These keys are the site's own names.
            let key = if path == "replay.partitions" { "*" } else { key };
            keys(&format!("{path}.{key}"), value, found);
        }),
        Value::Array(items) if !items.is_empty() => {
            items.iter().for_each(|item| keys(&format!("{path}[]"), item, found))
        }
        Value::Array(_) | Value::Null => _ = found.insert(path.to_owned()),
        Value::Bool(_) => _ = found.insert(format!("{path}: boolean")),
        Value::Number(_) => _ = found.insert(format!("{path}: number")),
        Value::String(_) => _ = found.insert(format!("{path}: string")),
    }
}

#[test]
fn json_keys() {
    let job = |options: &str| {
        format!(
            "#!/bin/bash\n#SBATCH {options}\n#SIM runtime=20m mem=1G checkpoint=5m\npython train.py --seed $SLURM_ARRAY_TASK_ID\n"
        )
    };
    let sweep = job("-p 3090_risk -G 1 -c 4 --mem=32G -t 60 -a 1-2 -e %a.err");
    let (misspelt, waiting) = (job("--tmie=5"), job("-p dock -N 2 -G 4 -t 600"));
    let seff = "Job ID: 7\nState: COMPLETED (exit code 0)\nCores: 4\nCPU Utilized: 00:10:00\n\
        Job Wall-clock time: 01:00:00\nMemory Utilized: 1.00 GB\nMemory Efficiency: 3.13% of 32.00 GB\n";
    let log = "JobID|User|Partition|Submit|Start|End|Timelimit|AllocTRES|State\n\
        1|alice|3090|2026-01-01T00:00:00|2026-01-01T00:01:00|2026-01-01T01:00:00|02:00:00|cpu=1,mem=1G,node=1,gres/gpu=1|COMPLETED\n\
        2|alice|3090|2026-01-01T00:00:00|2026-01-01T00:01:00|2026-01-01T01:00:00|02:00:00|cpu=9999,mem=1G,node=1|COMPLETED\n";
    let import = format!("import - --force --out={}/surface", env!("CARGO_TARGET_TMPDIR"));
    let conf = "ClusterName=c\nNodeName=n1 CPUs=8\nPartitionName=all Nodes=n1\nNoSuchKey=1\n";
    let runs = [
        ("check -", &*misspelt),
        ("estimate - --load=empty", &misspelt),
        ("estimate - --load=empty --compare --due=9h --array-tasks", &sweep),
        ("estimate - --site=tests/formats/site-1 --load=busy --compare", &waiting),
        ("explain", "sbatch: error: invalid partition specified: x"),
        (&import, conf),
        ("replay -", log),
        ("right-size - --partition=3090", seff),
        ("run - --load=empty", &misspelt),
        ("run - --load=empty", &sweep),
    ];
    let mut found = BTreeSet::new();
    for (line, input) in runs {
        let words: Vec<&str> =
            line.splitn(if line == import { 4 } else { 9 }, ' ').chain(["--json"]).collect();
        keys(words[0], &sandbatch(&words, input).json(), &mut found);
    }
    let is_told_better = |path: &String| {
        found
            .iter()
            .any(|other| other.strip_prefix(path).is_some_and(|rest| rest.starts_with([':', '.', '['])))
    };
    assert_pinned("json", found.iter().filter(|path| !is_told_better(path)).cloned());
}

/// A test of the checks holds these sections to the codes in the source.
#[test]
fn diagnostic_codes() {
    assert_pinned(
        "code",
        read("docs/checks.md").lines().filter_map(|line| line.strip_prefix("### ")).map(String::from),
    );
}

/// Links, attributes and stored progress name them.
#[test]
fn built_in_sites_and_lessons() {
    for (kind, folder) in [("site", "sites"), ("lesson", "lessons")] {
        let paths =
            fs::read_dir(format!("{ROOT}/static/{folder}")).unwrap().map(|entry| entry.unwrap().path());
        let names = paths.map(|path| path.file_stem().unwrap().to_string_lossy().into_owned());
        assert_pinned(kind, names.filter(|name| !name.starts_with('.')));
    }
}
