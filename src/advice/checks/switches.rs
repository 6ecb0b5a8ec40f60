//! Comments that switch a rule off: `# sandbatch: ignore CODE, CODE`.

use std::collections::BTreeSet;

use crate::diagnostic::{Diagnostic, line_of};
use crate::request::lines;

/// After a command or a directive, the comment is about that line. Alone, it is about the script.
pub fn drop_ignored(script: &str, found: &mut Vec<Diagnostic>) {
    let mut ignored: BTreeSet<(&str, Option<usize>)> = BTreeSet::new();
    for line in lines(script) {
        let Some((before, codes)) = line.text.split_once("sandbatch: ignore ") else { continue };
        let Some(before) = before.trim_end().strip_suffix('#') else { continue };
        let scope = (!before.trim().is_empty()).then_some(line.number);
        ignored.extend(codes.split([' ', ',', '\r']).map(|code| (code, scope)));
    }
    if !ignored.is_empty() {
        found.retain(|diagnostic| {
            let scopes = [None, Some(line_of(script, diagnostic.span.start))];
            scopes.iter().all(|&scope| !ignored.contains(&(diagnostic.code.as_str(), scope)))
        });
    }
}
