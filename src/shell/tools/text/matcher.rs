//! Finds grep's patterns in a line.

use std::cmp::Reverse;
use std::ops::Range;

use crate::shell::tools::call::{Call, Outcome};
use crate::shell::tools::options::Options;
use crate::shell::tools::pattern::{Dialect, Regex, compile, translate};

/// The group that marks the part of a Perl pattern to report.
const REPORTED: &str = "reported";

/// Each alternative is kept apart because POSIX wants the longest match, not the first listed.
#[derive(Clone, Debug)]
pub struct Matcher {
    alternatives: Vec<Alternative>,
    whole_words: bool,
}

#[derive(Clone, Debug)]
enum Alternative {
    /// Plain text is the commonest pattern, and far quicker to look for.
    Text(String),
    Regex(Regex),
}

impl Matcher {
    /// `syntax` is the letter of grep's option for it.
    pub fn new(call: &mut Call, patterns: &[String], syntax: &str, options: &Options) -> Outcome<Self> {
        let (ignore_case, whole_lines) = (options.has("i"), options.has("x"));
        let mut alternatives = Vec::new();
        for pattern in patterns {
            let escaped = regex_lite::escape(pattern);
            let branches = match syntax {
                "F" => vec![escaped.clone()],
                "P" => vec![from_perl(pattern)],
                "E" => translate(pattern, Dialect::EXTENDED)?,
                _ => translate(pattern, Dialect::BASIC)?,
            };
            for branch in branches {
                alternatives.push(match whole_lines {
                    false if branch == escaped && !ignore_case => Alternative::Text(pattern.clone()),
                    false => Alternative::Regex(compile(&branch, ignore_case)?),
                    true => Alternative::Regex(compile(&format!("^(?:{branch})$"), ignore_case)?),
                });
                if let Some(Alternative::Regex(regex)) = alternatives.last() {
                    call.spend(regex.work_to_compile())?;
                }
            }
        }
        Ok(Self { alternatives, whole_words: options.has("w") })
    }

    /// The leftmost, then longest, match that starts at `start` or later.
    pub fn find(&self, call: &mut Call, text: &str, start: usize) -> Outcome<Option<Range<usize>>> {
        let mut matches = Vec::new();
        for alternative in &self.alternatives {
            let mut from = start;
            while let Some(found) = alternative.find(call, text, from)? {
                if !self.whole_words || is_whole_word(text, &found) {
                    matches.push(found);
                    break;
                }
                if found.start == text.len() {
                    break;
                }
                from = text.ceil_char_boundary(found.start + 1);
            }
        }
        Ok(matches.into_iter().min_by_key(|found| (found.start, Reverse(found.end))))
    }
}

impl Alternative {
    fn find(&self, call: &mut Call, text: &str, start: usize) -> Outcome<Option<Range<usize>>> {
        match self {
            Self::Text(wanted) => {
                let offset = text[start..].find(wanted);
                call.spend(1 + (offset.unwrap_or(text.len() - start) + wanted.len()) / 128)?;
                Ok(offset.map(|offset| start + offset..start + offset + wanted.len()))
            }
            Self::Regex(regex) => {
                // The first search may read the whole line. Later ones pay when they know how far they went.
                let rest = text.len() - start;
                call.spend(if start == 0 { regex.work_to_search(rest) } else { regex.work_to_go_on(rest) })?;
                let groups = regex.captures_at(text, start);
                let found = groups
                    .and_then(|groups| groups.name(REPORTED).or(groups.get(0)))
                    .map(|found| found.range());
                if start > 0 {
                    call.spend_on_match(
                        regex,
                        &text[start..found.as_ref().map_or(text.len(), |found| found.end)],
                    )?;
                }
                Ok(found)
            }
        }
    }
}

fn is_whole_word(text: &str, found: &Range<usize>) -> bool {
    let is_word = |character: char| character.is_alphanumeric() || character == '_';
    !text[..found.start].ends_with(is_word) && !text[found.end..].starts_with(is_word)
}

/// `regex_lite` has Perl's syntax but cannot look around, so `\K`, a leading `(?<=...)` and a
/// trailing `(?=...)` become text that is matched and not reported.
fn from_perl(pattern: &str) -> String {
    let lookbehind = || pattern.strip_prefix("(?<=")?.split_once(')');
    let (before, rest) = pattern.split_once(r"\K").or_else(lookbehind).unwrap_or(("", pattern));
    let (reported, after) =
        rest.strip_suffix(')').and_then(|rest| rest.rsplit_once("(?=")).unwrap_or((rest, ""));
    format!("(?:{before})(?P<{REPORTED}>{reported})(?:{after})")
}
