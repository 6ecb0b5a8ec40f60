//! Inputs to start from, and words to try, gathered from the repository's own files.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use crate::site::SiteFiles;

/// The text of each file at or under `paths` whose name has this ending.
pub fn files(paths: &[&str], ending: &str) -> Vec<String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let texts: Vec<String> = paths.iter().flat_map(|path| under(&root.join(path), ending)).collect();
    assert!(!texts.is_empty(), "there is no *{ending} in {paths:?}");
    texts
}

pub fn file(path: &str) -> String {
    files(&[path], "").remove(0)
}

fn under(path: &Path, ending: &str) -> Vec<String> {
    let Ok(entries) = fs::read_dir(path) else {
        let text = path.to_string_lossy().ends_with(ending).then(|| fs::read_to_string(path).ok());
        return text.flatten().into_iter().collect();
    };
    let paths: BTreeSet<_> = entries.flatten().map(|entry| entry.path()).collect();
    paths.iter().flat_map(|path| under(path, ending)).collect()
}

/// The string literals in the Rust under `paths`, near enough.
pub fn literals(paths: &[&str]) -> BTreeSet<String> {
    let in_source = |source: &String| -> Vec<String> {
        let source = source.replace(r"\\", "\0").replace("'\"'", "").replace("\\\"", "\x01");
        let unescaped = |text: &str| {
            let text = text.replace("\\\n", "").replace(r"\n", "\n").replace(r"\t", "\t");
            text.replace('\x01', "\"").replace('\0', r"\")
        };
        source.split('"').skip(1).step_by(2).map(unescaped).collect()
    };
    files(paths, ".rs").iter().flat_map(in_source).collect()
}

/// Short literals, the words of tables, and the names of fields, which are the keys of TOML and JSON.
pub fn dictionary(paths: &[&str]) -> Vec<String> {
    let mut words = BTreeSet::new();
    for literal in literals(paths) {
        let is_prose = literal.contains(['{', '`']) || literal.contains(". ") || literal.contains(" the ");
        if literal.len() <= 12 {
            words.insert(literal);
        } else if !is_prose {
            words.extend(literal.split([' ', '\n', '|', ',', '=', ':']).map(str::to_owned));
        }
    }
    for source in files(paths, ".rs") {
        let fields = source.lines().filter_map(|line| line.strip_prefix("    pub ")?.split_once(": "));
        words.extend(fields.map(|(name, _)| name.to_owned()));
    }
    words.into_iter().filter(|word| (1..32).contains(&word.len())).collect()
}

/// Several files as one input, as `head` would print them.
pub fn joined(files: &SiteFiles) -> String {
    files.0.iter().map(|(name, text)| format!("==> {name} <==\n{text}\n")).collect()
}

pub fn parted(input: &str) -> SiteFiles {
    let files = input.split("==> ").filter_map(|part| part.split_once(" <==\n"));
    SiteFiles(files.map(|(name, text)| (name.to_owned(), text.to_owned())).collect())
}
