//! Tab completion.

use std::collections::BTreeSet;

use super::files::path;
use super::kernel::{Completions, Entry, System};
use super::quote::escaped;
use super::syntax::KEYWORDS;
use super::{builtins, programs, tools};

pub fn complete(system: &System, entry: &Entry, line: &str) -> Completions {
    let is_break = |&(at, character): &(usize, char)| {
        " \t\n|&;()<>=\"'".contains(character) && !line[..at].ends_with('\\')
    };
    let start = line.char_indices().rfind(is_break).map_or(0, |(at, _)| at + 1);
    let (before, word) = line.split_at(start);
    if let Some((head, name)) = word.rsplit_once('$').filter(|(_, name)| !name.contains('/')) {
        let (open, close) = if name.starts_with('{') { ("${", "}") } else { ("$", "") };
        let names = entry.shell.variables.iter().map(|(name, _)| format!("{open}{name}{close}"));
        let candidates = names.filter(|candidate| candidate[1..].starts_with(name)).collect();
        return Completions { start: start + head.len(), candidates };
    }
    let before = before.trim_end_matches([' ', '\t']);
    let previous = before.rsplit([' ', ';', '\n']).next().unwrap_or_default();
    let is_command = before.is_empty()
        || before.ends_with(['|', '&', ';', '(', '\n'])
        || ["do", "then", "else", "if", "time", "watch", "which", "type"].contains(&previous);
    let candidates = if is_command && !word.contains('/') {
        commands(system, entry, word)
    } else {
        paths(system, entry, word, previous == "cd")
    };
    Completions { start, candidates }
}

fn commands(system: &System, entry: &Entry, prefix: &str) -> Vec<String> {
    let shell = &entry.shell;
    let mut names: BTreeSet<&str> =
        builtins::names().chain(programs::names()).chain(tools::names()).collect();
    names.extend(KEYWORDS);
    let defined = system.host_commands.iter().chain(shell.functions.keys()).chain(shell.aliases.keys());
    names.extend(defined.map(String::as_str));
    names.into_iter().filter(|name| name.starts_with(prefix)).map(str::to_owned).collect()
}

fn paths(system: &System, entry: &Entry, word: &str, folders_only: bool) -> Vec<String> {
    let (typed_folder, prefix) = word.split_at(word.rfind('/').map_or(0, |slash| slash + 1));
    let prefix = prefix.replace('\\', "");
    let variable = |name: &str| entry.shell.variables.text(name.trim_matches(['{', '}'])).unwrap_or_default();
    let folder = match typed_folder.split_once('/') {
        None => ".".to_owned(),
        Some(("~", rest)) => format!("{}/{rest}", variable("HOME")),
        Some((first, rest)) if first.starts_with('$') => format!("{}/{rest}", variable(&first[1..])),
        Some(_) => typed_folder.replace('\\', ""),
    };
    let caller = entry.process.caller(system.now());
    let mut candidates = Vec::new();
    for name in system.files.list(caller, &folder).unwrap_or_default() {
        let is_folder = system.files.is_folder(caller, &path::join(&folder, &name));
        let is_hidden = name.starts_with('.') && prefix.is_empty();
        if name.starts_with(&prefix) && !is_hidden && (is_folder || !folders_only) {
            let name = escaped(&name, &|character| " '\"\\|&;()<>*?[]$`".contains(character));
            candidates.push(format!("{typed_folder}{name}{}", if is_folder { "/" } else { "" }));
        }
    }
    candidates
}
