//! Splitting on `IFS`.

use std::rc::Rc;

use super::glob::{SPECIAL, is_pattern};
use super::{Origin, Piece, check_count};
use crate::shell::run::{Result, Runner};
use crate::shell::settings::Setting;

impl Runner<'_> {
    pub fn separators(&self) -> String {
        // Each character of a text is looked up in them.
        const MOST_BYTES: usize = 256;
        let all = self.shell.variables.text("IFS").unwrap_or(" \t\n");
        all[..all.floor_char_boundary(MOST_BYTES)].to_owned()
    }

    pub(super) fn split_and_glob(&mut self, pieces: &[Piece], fields: &mut Vec<String>) -> Result<()> {
        let separators = self.separators();
        let mut field = Vec::new();
        // A separator such as `,` makes no empty field when blanks before it have just ended one.
        let mut just_ended = false;
        for piece in pieces {
            match piece.origin {
                Origin::Boundary => self.end_field(&mut field, fields)?,
                Origin::Written | Origin::Quoted => field.push(Piece { text: piece.text.clone(), ..*piece }),
                Origin::Expanded => {
                    for run in piece.text.split_inclusive(|character| separators.contains(character)) {
                        let separator = run.chars().next_back().filter(|&last| separators.contains(last));
                        let text = &run[..run.len() - separator.map_or(0, char::len_utf8)];
                        let is_hard = separator.is_some_and(|separator| !is_blank(separator));
                        if !text.is_empty() || (is_hard && !just_ended) {
                            field.push(Piece { text: Rc::from(text), origin: Origin::Expanded });
                        }
                        if separator.is_some() {
                            just_ended = !is_hard && (just_ended || !field.is_empty());
                            self.end_field(&mut field, fields)?;
                        }
                    }
                }
            }
            just_ended &= field.is_empty();
        }
        self.end_field(&mut field, fields)
    }

    fn end_field(&mut self, field: &mut Vec<Piece>, fields: &mut Vec<String>) -> Result<()> {
        if field.is_empty() {
            return Ok(());
        }
        let text: String = field.iter().map(|piece| &*piece.text).collect();
        let may_glob = field
            .iter()
            .any(|piece| piece.origin != Origin::Quoted && piece.text.contains(['*', '?', '[', '(']));
        let pattern =
            may_glob.then(|| field.iter().map(|piece| piece.as_pattern(SPECIAL)).collect::<String>());
        field.clear();
        match pattern.filter(|pattern| is_pattern(pattern) && !self.is_on(Setting::NoGlob)) {
            None => fields.push(text),
            Some(pattern) => match self.glob(&pattern)? {
                paths if !paths.is_empty() => fields.extend(paths),
                _ if self.is_on(Setting::FailGlob) => {
                    return Err(self.abandon_with(&format!("no match: {text}")));
                }
                _ => fields.extend((!self.is_on(Setting::NullGlob)).then_some(text)),
            },
        }
        self.spend(1)?;
        check_count(fields.len())
    }
}

/// Splits a line as `read` does, into at most `count` fields: the last takes the rest. A character that
/// comes with `true` was escaped, and never separates.
pub fn split_for_read(line: &[(char, bool)], separators: &str, count: usize) -> Vec<String> {
    let separates = |&(character, is_escaped): &(char, bool)| !is_escaped && separators.contains(character);
    let is_soft = |item: &(char, bool)| separates(item) && is_blank(item.0);
    let skip_blanks = |line: &'_ [(char, bool)]| line.iter().take_while(|item| is_soft(item)).count();
    let end = line.iter().rposition(|item| !is_soft(item)).map_or(0, |last| last + 1);
    let mut rest = &line[skip_blanks(line).min(end)..end];
    let mut fields = Vec::new();
    while !rest.is_empty() {
        let (mut field, mut after) = rest.split_at(rest.iter().position(separates).unwrap_or(rest.len()));
        after = &after[skip_blanks(after)..];
        if after.first().is_some_and(separates) {
            after = &after[1 + skip_blanks(&after[1..])..];
        }
        if fields.len() + 1 == count && !after.is_empty() {
            (field, after) = (rest, &[]);
        }
        fields.push(field.iter().map(|(character, _)| character).collect());
        rest = after;
    }
    fields
}

fn is_blank(character: char) -> bool {
    matches!(character, ' ' | '\t' | '\n')
}
