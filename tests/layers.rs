//! Each folder of `src/` may use only those that `docs/architecture.md` lists before it.

use std::fs;
use std::path::{Path, PathBuf};

/// The two front ends share a place, so neither may use the other.
const LAYERS: &[&[&str]] = &[
    &["assets"],
    &["diagnostic"],
    &["input"],
    &["format"],
    &["units"],
    &["site"],
    &["request"],
    &["snapshot"],
    &["sched"],
    &["sim"],
    &["import", "replay"],
    &["shell"],
    &["commands"],
    &["world"],
    &["advice"],
    &["session"],
    &["lessons"],
    &["api"],
    &["cli", "ui"],
    &["fuzz"],
];

/// What the shell may use. It knows nothing of Slurm.
const UNDER_THE_SHELL: [&str; 4] = ["diagnostic", "input", "units", "shell"];

/// With any of these, one site, seed and list of actions would no longer give one history.
const NOT_IN_THE_CORE: [&str; 9] = [
    "std::fs",
    "std::env",
    "std::time",
    "std::thread",
    "std::process",
    "HashMap",
    "HashSet",
    "js_sys",
    "web_sys",
];

#[test]
fn folders_depend_one_way() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut faults = Vec::new();
    for file in rust_files(&source) {
        let file = file.strip_prefix(&source).unwrap();
        let text = fs::read_to_string(source.join(file)).unwrap();
        faults.extend(faults_in(file, &text).iter().map(|fault| format!("{} {fault}", file.display())));
    }
    assert_eq!(faults, [""; 0]);
}

#[test]
fn each_way_upwards_is_seen() {
    for (file, text) in [
        ("units/a.rs", "use crate::site::Site;"),
        ("diagnostic.rs", "use crate::site::Site;"),
        ("units/a.rs", "use crate::{diagnostic::{A, B}, site};"),
        ("units/a.rs", "use crate::Cluster;"),
        ("units/mod.rs", "use super::site;"),
        ("units/a.rs", "use super::super::site;"),
        ("cli/a.rs", "crate::ui::start()"),
        ("shell/a.rs", "use crate::snapshot;"),
        ("sim/a.rs", "use std::collections::HashMap;"),
        ("unlisted/mod.rs", ""),
    ] {
        assert_eq!(faults_in(Path::new(file), text).len(), 1, "{file}: {text}");
    }
}

fn faults_in(file: &Path, text: &str) -> Vec<String> {
    let module = file.with_extension("");
    let module: Vec<&str> =
        module.iter().flat_map(|part| part.to_str()).filter(|part| *part != "mod").collect();
    let place = |name: &str| LAYERS.iter().position(|layer| layer.contains(&name));
    let (folder, Some(own)) = (module[0], place(module[0])) else {
        return if ["lib", "bin"].contains(&module[0]) { Vec::new() } else { vec!["is in no layer".into()] };
    };
    let code = text
        .lines()
        .take_while(|line| *line != "mod tests {")
        .filter(|line| !line.trim_start().starts_with("//"));
    let code = code.collect::<Vec<_>>().join("\n");
    let ways_to_the_root = ["crate::".to_owned(), "super::".repeat(module.len())];
    let used = ways_to_the_root.iter().flat_map(|root| code.split(root).skip(1)).flat_map(first_names);
    let is_allowed = |used: &str| match folder {
        "shell" => UNDER_THE_SHELL.contains(&used),
        _ => used == folder || place(used).is_some_and(|place| place < own),
    };
    let is_core = Some(own) < place("cli");
    let impure = NOT_IN_THE_CORE.into_iter().filter(|name| is_core && code.contains(name));
    used.filter(|used| !is_allowed(used)).chain(impure).map(|used| format!("uses {used}")).collect()
}

/// The first name of a path, or of each path in a group such as `{a::{B, C}, d}`.
fn first_names(path: &str) -> Vec<&str> {
    fn name(path: &str) -> &str {
        path.trim_start().split(|it: char| !it.is_alphanumeric() && it != '_').next().unwrap()
    }
    if !path.starts_with('{') {
        return vec![name(path)];
    }
    let (mut names, mut depth) = (Vec::new(), 0);
    for (index, mark) in path.match_indices(['{', '}', ',']) {
        depth += i32::from(mark == "{") - i32::from(mark == "}");
        match (depth, mark) {
            (0, _) => break,
            (1, "{" | ",") => names.extend(Some(name(&path[index + 1..])).filter(|name| !name.is_empty())),
            _ => {}
        }
    }
    names
}

/// Tests may reach upwards for their scenarios.
fn rust_files(folder: &Path) -> Vec<PathBuf> {
    let is_test = |path: &PathBuf| {
        ["tests", "testing", "properties", "journeys"].iter().any(|name| path.file_stem().unwrap() == *name)
    };
    let paths = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let paths = paths.filter(|path| !is_test(path));
    let files = paths.flat_map(|path| if path.is_dir() { rust_files(&path) } else { vec![path] });
    files.filter(|file| file.extension().is_some_and(|ending| ending == "rs")).collect()
}
