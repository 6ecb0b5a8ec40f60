//! The absolute paths that a script writes out, in its directives and its commands.

use super::script::Script;
use crate::diagnostic::Span;

pub struct WrittenPath<'a> {
    pub text: &'a str,
    pub span: Span,
    pub line: usize,
}

impl<'a> Script<'a> {
    /// One after a colon is on another host or in a container, and is left out.
    pub fn paths(&self) -> Vec<WrittenPath<'a>> {
        let is_read = |text: &str| text.starts_with("#SBATCH") || !text.trim_start().starts_with('#');
        let is_remote = |text: &str| text.trim_start().starts_with("ssh ");
        let lines = (1..).zip(&self.lines).filter(|(_, line)| is_read(line.text) && !is_remote(line.text));
        let mut paths = Vec::new();
        for (number, line) in lines {
            let code = line.text.split(" #").next().unwrap_or_default();
            let begins_word = |at: usize| {
                let before = code[..at].strip_suffix(['"', '\'']).unwrap_or(&code[..at]);
                before.is_empty() || before.ends_with([' ', '\t', '=', '>', '<'])
            };
            let mut end = 0;
            for (at, _) in code.match_indices('/') {
                if at >= end && begins_word(at) {
                    let text = code[at..].split([' ', '\t', '"', '\'', ':', ',', ';', ')']).next();
                    end = at + text.map_or(0, str::len);
                    let span = line.start + at..line.start + end;
                    paths.push(WrittenPath { text: &code[at..end], span, line: number });
                }
            }
        }
        paths
    }
}
