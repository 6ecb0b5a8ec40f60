//! The keys of the TOML files that users keep, and the words that a key chooses from.

use std::collections::BTreeMap;

use sandbatch::{Cluster, Load, Script};

use crate::common::sandbatch;
use crate::{assert_pinned, read};

fn site_with(name: &str, text: &str) -> Result<Cluster, sandbatch::Error> {
    let slurm = ["slurm.conf", "nodes.conf", "gres.conf", "accounts.cfg", "templates/unload.sh"];
    let own = ["site.toml", "tabs.toml", "weights.toml"];
    let from = |folder: &str, name| (name, read(&format!("tests/formats/{folder}/{name}")));
    let mut files = BTreeMap::from(slurm.map(|name| from("site-1", name)));
    files.extend(own.map(|name| from("site-1-every-key", name)));
    files.entry(name).and_modify(|own| *own = text.to_owned());
    Cluster::from_files(files)
}

/// Puts a key that does not exist in each table, and a word in place of each value. The reader then lists
/// what it would have taken. The fixture must have each of those keys.
fn names(fixture: &str, complaint: &dyn Fn(&str) -> String) -> Vec<String> {
    let (lines, mut table, mut names) = (Vec::from_iter(fixture.lines()), String::new(), Vec::new());
    for (index, line) in lines.iter().enumerate() {
        let choices = |changed: String| {
            let said = complaint(&[&lines[..index], &[&changed], &lines[index + 1..]].concat().join("\n"));
            let listed = said.split_once("`zzz`, expected").and_then(|(_, rest)| rest.lines().next());
            Vec::from_iter(listed.unwrap_or_default().split('`').skip(1).step_by(2).map(String::from))
        };
        if line.starts_with('[') {
            table = format!("{}.", line.trim_matches(['[', ']']));
        }
        if line.starts_with('[') || line.starts_with("format = ") {
            for key in choices(format!("{line}\nzzz = 1")) {
                let ways = [format!("\n{key} = "), format!("{key}]"), format!("[{key}.")];
                assert!(
                    ways.iter().any(|way| fixture.contains(way)) || key == "format",
                    "a fixture must use {table}{key}"
                );
                names.push(format!("{table}{key}"));
            }
        } else if let Some((key, value)) = line.split_once(" = \"")
            && value.chars().all(|it| it.is_ascii_lowercase() || "-\"".contains(it))
        {
            names.extend(
                choices(format!("{key} = \"zzz\"")).iter().map(|word| format!("{table}{key} = {word}")),
            );
        }
    }
    names
}

#[test]
fn a_site_with_every_key_opens_and_a_newer_one_says_so() {
    let cluster = site_with("", "").unwrap().with_load(Load::Empty);
    let estimate = cluster.estimate(&Script::new("#!/bin/sh\n#SBATCH -G 1 -c 4 -t 60\n"));
    assert_eq!(estimate.weights_date.as_deref(), Some("May 2027"));
    for file in ["site.toml", "tabs.toml", "weights.toml"] {
        let refusal = site_with(file, "format = 2\nlater = true").unwrap_err().to_string();
        assert!(refusal.contains(&format!("{file}:1: error: this needs a newer Sandbatch")), "{refusal}");
    }
}

#[test]
fn site_keys() {
    for file in ["site.toml", "tabs.toml"] {
        let complaint =
            |text: &str| site_with(file, text).err().map(|error| error.to_string()).unwrap_or_default();
        assert_pinned(file, names(&read(&format!("tests/formats/site-1-every-key/{file}")), &complaint));
    }
}

#[test]
fn lesson_keys() {
    // Without a title it is refused before anything is played.
    let fixture = read("tests/formats/lesson-1.toml");
    let complaint =
        |text: &str| sandbatch(&["lesson", "check", "-"], &text.replacen("title =", "# title =", 1)).stdout;
    assert_pinned("lesson.toml", names(&fixture, &complaint));
}
