//! Applying every fix that is on offer.

use std::rc::Rc;

use super::quick_check;
use crate::advice::{Question, estimate};
use crate::diagnostic::{Diagnostic, apply_edits};
use crate::sim::{Load, Simulation};
use crate::site::Site;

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

/// The script with the fixes of [`quick_check`], which someone can wait for.
#[inline(never)] // It stays out of the part of the Wasm that is loaded first.
pub fn with_quick_fixes(site: &Rc<Site>, question: &Question) -> String {
    let empty = Simulation::new(site.clone(), Load::Empty, 0);
    with_all_fixes(&question.script, &|script| {
        let question = Question { script: script.to_owned(), ..question.clone() };
        quick_check(&empty, &question, &estimate(&empty, &question))
    })
}
