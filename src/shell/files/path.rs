//! Paths as text, without looking at any file.

/// `path` as seen from `cwd`, with `.`, `..` and repeated slashes worked out, as `cd` does.
pub fn absolute(cwd: &str, path: &str) -> String {
    let start = if path.starts_with('/') { "" } else { cwd };
    let mut names = Vec::new();
    for name in components(start).chain(components(path)) {
        match name {
            "." => {}
            ".." => drop(names.pop()),
            _ => names.push(name),
        }
    }
    format!("/{}", names.join("/"))
}

pub fn join(folder: &str, name: &str) -> String {
    let separator = if folder.is_empty() || folder.ends_with('/') { "" } else { "/" };
    format!("{folder}{separator}{name}")
}

/// The last component, as `basename` gives it.
pub fn base_name(path: &str) -> &str {
    components(path).next_back().unwrap_or(if path.is_empty() { "" } else { "/" })
}

/// All but the last component, as `dirname` gives it.
pub fn folder_name(path: &str) -> &str {
    match path.trim_end_matches('/').rsplit_once('/').map(|(folder, _)| folder.trim_end_matches('/')) {
        Some(folder) if !folder.is_empty() => folder,
        _ if path.starts_with('/') => "/",
        _ => ".",
    }
}

pub fn components(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.split('/').filter(|name| !name.is_empty())
}

/// The paths that lead to `path`, itself last: `a`, `a/b`, `a/b/c`.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    let ends = path.match_indices('/').map(|(index, _)| index).chain([path.len()]);
    ends.map(|end| &path[..end]).filter(|prefix| !prefix.is_empty() && !prefix.ends_with('/'))
}
