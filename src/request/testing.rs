//! Helpers that this folder's tests share.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

use crate::diagnostic::{Diagnostic, apply_edits, line_of};

/// Each diagnostic with the text that it points at, and the lines that its fix changes.
pub fn render_diagnostics(script: &str, diagnostics: &[Diagnostic]) -> String {
    let mut text = String::new();
    for Diagnostic { severity, code, span, message, fix, .. } in diagnostics {
        let (line, pointed) = (line_of(script, span.start), &script[span.clone()]);
        text += &format!("{line} {severity:?} {code} {pointed:?}: {message}\n");
        let fixed = fix.as_ref().map(|fix| apply_edits(script, &fix.edits)).unwrap_or_default();
        for line in
            fixed.split_inclusive('\n').filter(|line| script.split_inclusive('\n').all(|old| old != *line))
        {
            text += &format!("    fix: {}\n", line.trim_end_matches('\n'));
        }
    }
    text
}

/// Seeded choices for property tests.
pub struct Dice(Pcg32);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::new(seed, 0))
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.0.next_u32() as usize % limit
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }
}
