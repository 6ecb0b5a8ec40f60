//! Applying every fix that is on offer.

use crate::diagnostic::{Diagnostic, apply_edits};

/// More than any real script needs.
const MAX_FIXES: usize = 200;

/// One fix at a time, the earliest first, because one may mend or uncover others.
pub fn with_all_fixes(script: &str, check: &dyn Fn(&str) -> Vec<Diagnostic>) -> String {
    let mut script = script.to_owned();
    for _ in 0..MAX_FIXES {
        let fixes = check(&script).into_iter().filter_map(|diagnostic| diagnostic.fix);
        match fixes.map(|fix| apply_edits(&script, &fix.edits)).find(|fixed| *fixed != script) {
            Some(fixed) => script = fixed,
            None => break,
        }
    }
    script
}
