//! Every link of the manual leads to a file and a heading, and so does every page that the code names.

use std::fs;
use std::path::{Path, PathBuf};

#[test]
fn links_lead_somewhere() {
    let pages = files_under(&["README.md", "CONTRIBUTING.md", "docs", "tests", "web"], &["md"]);
    let (mut links, mut broken) = (0, Vec::new());
    for page in pages {
        for line in prose(&page) {
            let targets = line.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
            for target in targets.filter(|target| !target.contains("://")) {
                let (path, anchor) = target.split_once('#').unwrap_or((target, ""));
                let file = if path.is_empty() { page.clone() } else { page.with_file_name(path) };
                links += 1;
                let lacks_heading = || !anchor.is_empty() && !anchors(&file).iter().any(|a| a == anchor);
                if target.is_empty() || !file.exists() || lacks_heading() {
                    broken.push(format!("{}: {target}", page.display()));
                }
            }
        }
    }
    assert!(links > 0);
    assert_eq!(broken, [""; 0]);
}

#[test]
fn the_code_names_pages_that_exist() {
    let mut missing = Vec::new();
    for file in files_under(&["src", "web", "tests", "static"], &["rs", "ts", "js", "toml", "txt"]) {
        let text = String::from_utf8_lossy(&fs::read(&file).unwrap()).into_owned();
        let words = text.split(|c: char| !c.is_ascii_alphanumeric() && !"/-.".contains(c));
        let pages = words.map(|word| word.trim_end_matches('.'));
        for page in pages.filter(|word| word.starts_with("docs/") && word.ends_with(".md")) {
            if !Path::new(page).exists() {
                missing.push(format!("{}: {page}", file.display()));
            }
        }
    }
    assert_eq!(missing, [""; 0]);
}

/// As GitHub makes them from the headings.
fn anchors(page: &Path) -> Vec<String> {
    let slug = |heading: &str| {
        let title = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        title.chars().filter(|&c| c.is_alphanumeric() || "-_".contains(c)).collect()
    };
    prose(page).iter().filter(|line| line.starts_with('#')).map(|line| slug(line)).collect()
}

/// The lines outside fenced code.
fn prose(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap();
    text.split("\n```").step_by(2).flat_map(str::lines).map(Into::into).collect()
}

fn files_under(roots: &[&str], endings: &[&str]) -> Vec<PathBuf> {
    let mut waiting: Vec<PathBuf> = roots.iter().map(Into::into).collect();
    let mut files = Vec::new();
    while let Some(path) = waiting.pop() {
        if path.is_dir() {
            waiting.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if endings.iter().any(|ending| path.extension().is_some_and(|own| own == *ending)) {
            files.push(path);
        }
    }
    files
}
