//! Each folder of `src/` may use only those that `docs/architecture.md` lists before it.

use std::fs;
use std::path::{Path, PathBuf};

/// The two front ends share the last place, so neither may use the other.
const LAYERS: &[&[&str]] = &[
    &["assets"],
    &["diagnostic"],
    &["input"],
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

#[test]
fn folders_depend_one_way() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let place = |name: &str| LAYERS.iter().position(|layer| layer.contains(&name));
    let mut faults = Vec::new();
    for folder in LAYERS.concat() {
        for file in rust_files(&source.join(folder)) {
            let text = fs::read_to_string(&file).unwrap();
            for path in text.split("crate::").skip(1) {
                let used = path.split(|c: char| !c.is_ascii_lowercase()).next().unwrap();
                let knows_slurm = folder == "shell" && ["site", "request", "sched", "sim"].contains(&used);
                if used != folder && place(used) >= place(folder) || knows_slurm {
                    faults.push(format!("{} uses {used}", file.display()));
                }
            }
        }
    }
    assert_eq!(faults, [""; 0]);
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
