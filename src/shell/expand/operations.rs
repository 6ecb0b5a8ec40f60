//! The `${...}` operations that change text: trimming, replacing, slicing and the like.

use std::ops::Range;
use std::rc::Rc;

use brush_parser::word::{ParameterTransformOp as Transform, SubstringMatchKind as Which};

use super::glob::{SPECIAL, is_pattern, literal};
use super::split_target;
use crate::shell::quote::{Escapes, always_quoted, unescape};
use crate::shell::run::{Result, Runner};
use crate::shell::settings::Setting;
use crate::shell::syntax::{Operation, Part};

/// Which end of a text a match is tied to.
#[derive(Clone, Copy, PartialEq, Eq)]
enum End {
    Start,
    Finish,
}

impl Runner<'_> {
    /// Applies an operation to each of `texts`, expanding its operands once.
    pub(super) fn operate(
        &mut self,
        operation: &Operation,
        target: &str,
        texts: &mut [Rc<str>],
    ) -> Result<()> {
        let (pattern, replacement) = match operation {
            Operation::Value => return Ok(()),
            Operation::Trim { pattern, .. } | Operation::ChangeCase { pattern, .. } => {
                (&pattern[..], &[][..])
            }
            Operation::Replace { pattern, replacement, .. } => (&pattern[..], &replacement[..]),
            _ => (&[][..], &[][..]),
        };
        let pattern = self.expand_pattern(pattern, SPECIAL)?;
        let replacement = self.expand_pattern(replacement, r"\&")?;
        for text in texts {
            self.spend_on_text(text.len().max(pattern.len()))?;
            let changed = match operation {
                Operation::Length => text.chars().count().to_string(),
                Operation::Trim { suffix, longest, .. } => {
                    let end = if *suffix { End::Finish } else { End::Start };
                    let found = self.match_at(end, *longest, &pattern, text)?.unwrap_or_default();
                    [&text[..found.start], &text[found.end..]].concat()
                }
                Operation::Replace { which, .. } => self.replace(text, which, &pattern, &replacement)?,
                Operation::ChangeCase { upper, all, .. } => self.change_case(text, *upper, *all, &pattern)?,
                Operation::Slice { offset, length } => self.slice(text, offset, length.as_deref())?,
                Operation::Transform(transform) => self.transform(transform, target, text)?,
                _ => continue,
            };
            self.spend_on_growth(text.len().min(changed.len()), changed.len())?;
            *text = changed.into();
        }
        Ok(())
    }

    fn match_at(
        &mut self,
        end: End,
        longest: bool,
        pattern: &str,
        text: &str,
    ) -> Result<Option<Range<usize>>> {
        let range =
            |length: usize| if end == End::Start { 0..length } else { text.len() - length..text.len() };
        if !is_pattern(pattern) {
            let literal = literal(pattern);
            let is_there =
                if end == End::Start { text.starts_with(&literal) } else { text.ends_with(&literal) };
            return Ok(is_there.then(|| range(literal.len())));
        }
        // Without a repeat, a pattern matches at most one character for each of its own.
        let most = if pattern.contains(['*', '(']) { text.len() } else { text.len().min(4 * pattern.len()) };
        for step in 0..=most {
            let candidate = range(if longest { most - step } else { step });
            if let Some(part) = text.get(candidate.clone())
                && could_match(pattern, part)
                && self.matches(pattern, part)?
            {
                return Ok(Some(candidate));
            }
        }
        self.spend(most as u32 / 16).map(|()| None)
    }

    fn replace(&mut self, text: &str, which: &Which, pattern: &str, replacement: &str) -> Result<String> {
        let anchor = match which {
            Which::Prefix => Some(End::Start),
            Which::Suffix => Some(End::Finish),
            _ if pattern.is_empty() => return Ok(text.to_owned()),
            _ => None,
        };
        if let Some(end) = anchor.or(text.is_empty().then_some(End::Start)) {
            let Some(found) = self.match_at(end, true, pattern, text)? else { return Ok(text.to_owned()) };
            return Ok([
                &text[..found.start],
                &self.with_match(replacement, &text[found.clone()])?,
                &text[found.end..],
            ]
            .concat());
        }
        let (mut result, mut rest) = (String::new(), text);
        while let Some(found) = self.first_match(pattern, rest)? {
            let length = result.len();
            result.extend([&rest[..found.start], &self.with_match(replacement, &rest[found.clone()])?]);
            self.spend(1)?;
            self.spend_on_growth(length, result.len())?;
            rest = &rest[found.end..];
            if matches!(which, Which::FirstOccurrence) {
                break;
            }
        }
        Ok(result + rest)
    }

    /// A replacement, in which an unquoted `&` stands for what matched.
    fn with_match(&mut self, replacement: &str, matched: &str) -> Result<String> {
        self.spend_on_text(
            replacement.len().max(replacement.matches('&').count().saturating_mul(matched.len())),
        )?;
        let mut result = String::new();
        let mut characters = replacement.chars().peekable();
        while let Some(character) = characters.next() {
            match character {
                '&' => result.push_str(matched),
                '\\' => result.push(characters.next_if(|next| matches!(next, '&' | '\\')).unwrap_or('\\')),
                _ => result.push(character),
            }
        }
        Ok(result)
    }

    /// The leftmost longest match that is not empty.
    fn first_match(&mut self, pattern: &str, text: &str) -> Result<Option<Range<usize>>> {
        if !is_pattern(pattern) && !self.is_on(Setting::NoCaseMatch) {
            let literal = literal(pattern);
            return Ok(text.find(&literal).map(|start| start..start + literal.len()));
        }
        let open_ended = pattern.contains(['*', '(']).then(|| format!("{pattern}*"));
        for (start, _) in text.char_indices() {
            self.spend_on_text(pattern.len())?;
            if let Some(open_ended) = &open_ended
                && !self.matches(open_ended, &text[start..])?
            {
                continue;
            }
            if let Some(found) =
                self.match_at(End::Start, true, pattern, &text[start..])?.filter(|found| !found.is_empty())
            {
                return Ok(Some(start..start + found.end));
            }
        }
        Ok(None)
    }

    fn change_case(&mut self, text: &str, upper: bool, all: bool, pattern: &str) -> Result<String> {
        let mut result = String::new();
        for (index, character) in text.char_indices() {
            if (all || index == 0) && (pattern.is_empty() || self.matches(pattern, &character.to_string())?) {
                if upper {
                    result.extend(character.to_uppercase())
                } else {
                    result.extend(character.to_lowercase())
                }
            } else {
                result.push(character);
            }
        }
        Ok(result)
    }

    fn slice(&mut self, text: &str, offset: &[Part], length: Option<&[Part]>) -> Result<String> {
        let count = text.chars().count() as i64;
        let offset = self.evaluate_parts(offset)?;
        let length = length.map_or(Ok(count), |length| self.evaluate_parts(length))?;
        let start = if offset < 0 { offset + count } else { offset };
        if !(0..=count).contains(&start) {
            return Ok(String::new());
        }
        let end = if length < 0 { count + length } else { start.saturating_add(length).min(count) };
        if end < start {
            return Err(self.abandon_with(&format!("{length}: substring expression < 0")));
        }
        Ok(text.chars().take(end as usize).skip(start as usize).collect())
    }

    fn transform(&mut self, transform: &Transform, target: &str, text: &str) -> Result<String> {
        Ok(match transform {
            Transform::Quoted => always_quoted(text),
            Transform::ToUpperCase => text.to_uppercase(),
            Transform::ToLowerCase => text.to_lowercase(),
            Transform::CapitalizeInitial => self.change_case(text, true, false, "")?,
            Transform::ExpandEscapeSequences => {
                String::from_utf8_lossy(&unescape(text, Escapes::Format).bytes).into()
            }
            Transform::ToAssignmentLogic => format!("{target}={}", always_quoted(text)),
            Transform::ToAttributeFlags => {
                self.lookup(split_target(target).0).unwrap_or_default().attributes.among("aAinrxlu")
            }
            Transform::PromptExpand | Transform::PossiblyQuoteWithArraysExpanded { .. } => {
                return Err(self
                    .abandon_with(&format!("{target}: @P, @K and @k are not supported in the playground")));
            }
        })
    }
}

/// A quick refusal by the ends of a pattern, which keeps `${path##*/}` linear.
fn could_match(pattern: &str, text: &str) -> bool {
    let is_plain = |character: &char| !SPECIAL.contains(*character);
    pattern.chars().next().filter(is_plain).is_none_or(|first| text.starts_with(first))
        && pattern.chars().next_back().filter(is_plain).is_none_or(|last| text.ends_with(last))
}
