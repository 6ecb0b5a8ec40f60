//! Masked words to their parts.

use brush_parser::word::{self, ParameterExpr as Expr, ParameterTestType, WordPiece, WordPieceWithSource};

use super::commands::{Lowering, parser_options};
use super::masks::{Mask, MaskKind, mask_of, unmask};
use super::tree::*;
use super::{Problem, Result};
use crate::shell::quote::{Escapes, unescape};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quoting {
    None,
    Double,
}

impl Lowering<'_> {
    /// A word without brace expansion.
    pub fn word(self, text: &str) -> Result<Word> {
        Ok(Word { parts: self.operand(text)?, text: unmask(self.masks, text) })
    }

    /// A word with brace expansion.
    pub fn braced_word(self, text: &str) -> Result<Word> {
        let mut parts = self.braces(text, 0)?;
        // bash expands the tilde in any argument that looks like an assignment.
        let is_assignment = text.split_once("=~").is_some_and(|(name, _)| super::is_name(name));
        parts = with_tildes(parts, if is_assignment { &['=', ':'] } else { &[] });
        Ok(Word { parts, text: unmask(self.masks, text) })
    }

    /// The right side of an assignment, where a tilde may follow a colon.
    pub fn assigned_word(self, text: &str) -> Result<Word> {
        Ok(Word {
            parts: with_tildes(self.parts(text, Quoting::None)?, &[':']),
            text: unmask(self.masks, text),
        })
    }

    /// Text with expansions but no quotes.
    pub fn template(self, text: &str) -> Result<Vec<Part>> {
        let pieces = word::parse_heredoc(text, &parser_options()).map_err(|_| self.unreadable(text))?;
        Ok(vec![Part::DoubleQuoted(self.pieces(&pieces, Quoting::Double)?)])
    }

    pub fn parts(self, text: &str, quoting: Quoting) -> Result<Vec<Part>> {
        if !text.contains(['$', '\'', '"', '\\']) {
            let mut parts = Vec::new();
            self.text(text, quoting, &mut parts)?;
            return Ok(parts);
        }
        let pieces = word::parse(text, &parser_options()).map_err(|_| self.unreadable(text))?;
        self.pieces(&pieces, quoting)
    }

    fn operand(self, text: &str) -> Result<Vec<Part>> {
        Ok(with_tildes(self.parts(text, Quoting::None)?, &[]))
    }

    fn unreadable(self, text: &str) -> super::SyntaxError {
        self.error(Problem::UnexpectedToken(unmask(self.masks, text)))
    }

    fn pieces(self, pieces: &[WordPieceWithSource], quoting: Quoting) -> Result<Vec<Part>> {
        let mut parts = Vec::new();
        for WordPieceWithSource { piece, .. } in pieces {
            match piece {
                WordPiece::Text(text) => self.text(text, quoting, &mut parts)?,
                // Only in the operand of a quoted `${...}`, where single quotes are ordinary.
                WordPiece::SingleQuotedText(text) if quoting == Quoting::Double => {
                    parts.extend(self.template(&format!("'{text}'"))?);
                }
                WordPiece::SingleQuotedText(text) => parts.push(Part::Quoted(text.clone())),
                WordPiece::AnsiCQuotedText(text) => {
                    let bytes = unescape(text, Escapes::Format).bytes;
                    parts.push(Part::Quoted(String::from_utf8_lossy(&bytes).into()));
                }
                WordPiece::DoubleQuotedSequence(inner) | WordPiece::GettextDoubleQuotedSequence(inner) => {
                    parts.push(Part::DoubleQuoted(self.pieces(inner, Quoting::Double)?));
                }
                WordPiece::EscapeSequence(text) => {
                    let is_escape = quoting == Quoting::None || text.ends_with(['$', '`', '"', '\\', '}']);
                    parts.push(Part::Quoted(text[usize::from(is_escape)..].to_owned()));
                }
                WordPiece::ParameterExpansion(expression) => parts.push(self.expansion(expression, quoting)?),
                // Tildes are switched off, and the scanner has masked the rest.
                _ => return Err(self.error(Problem::Unsupported("this mix of quotes and expansions"))),
            }
        }
        Ok(parts)
    }

    fn text(self, text: &str, quoting: Quoting, parts: &mut Vec<Part>) -> Result<()> {
        for run in text.split_inclusive(|character| mask_of(self.masks, character).is_some()) {
            let mut plain = run.chars();
            let mask = plain.next_back().and_then(|last| mask_of(self.masks, last));
            let plain = if mask.is_some() { plain.as_str() } else { run };
            match quoting {
                _ if plain.is_empty() => {}
                Quoting::None => parts.push(Part::Unquoted(plain.to_owned())),
                Quoting::Double => parts.push(Part::Quoted(plain.to_owned())),
            }
            if let Some(mask) = mask {
                parts.extend(self.mask(mask, quoting)?);
            }
        }
        Ok(())
    }

    fn mask(self, mask: &Mask, quoting: Quoting) -> Result<Vec<Part>> {
        let text = &mask.inside.text;
        let part = match mask.kind {
            MaskKind::Substitution(kind) => {
                Part::Substitution(kind, Lowering { code: &mask.inside, ..self }.program()?)
            }
            MaskKind::Arithmetic => Part::Arithmetic(self.template(text)?),
            MaskKind::QuotedDocument => Part::Quoted(text.clone()),
            MaskKind::Document => return self.template(text),
            MaskKind::Regex => return self.parts(text, Quoting::None),
            MaskKind::Parameter => match word::parse(text, &parser_options()).as_deref() {
                Ok([WordPieceWithSource { piece: WordPiece::ParameterExpansion(expression), .. }]) => {
                    self.expansion(expression, quoting)?
                }
                _ if text == "${!}" => return self.parts("$!", quoting),
                _ => Part::Bad(mask.source.clone()),
            },
        };
        Ok(vec![part])
    }

    fn expansion(self, expression: &Expr, quoting: Quoting) -> Result<Part> {
        let operation = self.operation(expression, quoting)?;
        let (parameter, indirect) = match expression {
            Expr::VariableNames { prefix: name, concatenate }
            | Expr::MemberKeys { variable_name: name, concatenate } => {
                (Parameter { name: name.clone(), subscript: Subscript::All { joined: *concatenate } }, false)
            }
            Expr::Parameter { parameter, indirect }
            | Expr::UseDefaultValues { parameter, indirect, .. }
            | Expr::AssignDefaultValues { parameter, indirect, .. }
            | Expr::IndicateErrorIfNullOrUnset { parameter, indirect, .. }
            | Expr::UseAlternativeValue { parameter, indirect, .. }
            | Expr::ParameterLength { parameter, indirect }
            | Expr::RemoveSmallestSuffixPattern { parameter, indirect, .. }
            | Expr::RemoveLargestSuffixPattern { parameter, indirect, .. }
            | Expr::RemoveSmallestPrefixPattern { parameter, indirect, .. }
            | Expr::RemoveLargestPrefixPattern { parameter, indirect, .. }
            | Expr::Substring { parameter, indirect, .. }
            | Expr::Transform { parameter, indirect, .. }
            | Expr::UppercaseFirstChar { parameter, indirect, .. }
            | Expr::UppercasePattern { parameter, indirect, .. }
            | Expr::LowercaseFirstChar { parameter, indirect, .. }
            | Expr::LowercasePattern { parameter, indirect, .. }
            | Expr::ReplaceSubstring { parameter, indirect, .. } => (self.parameter(parameter)?, *indirect),
        };
        Ok(Part::Parameter(Box::new(Expansion { parameter, indirect, operation })))
    }

    fn parameter(self, parameter: &word::Parameter) -> Result<Parameter> {
        let (name, subscript) = match parameter {
            word::Parameter::Positional(number) => (number.to_string(), Subscript::None),
            word::Parameter::Special(special) => (special.to_string(), Subscript::None),
            word::Parameter::Named(name) => (name.clone(), Subscript::None),
            word::Parameter::NamedWithIndex { name, index } => {
                (name.clone(), Subscript::One(self.parts(index, Quoting::None)?))
            }
            word::Parameter::NamedWithAllIndices { name, concatenate } => {
                (name.clone(), Subscript::All { joined: *concatenate })
            }
        };
        Ok(Parameter { name, subscript })
    }

    fn operation(self, expression: &Expr, quoting: Quoting) -> Result<Operation> {
        let optional = |text: &Option<String>| self.operand(text.as_deref().unwrap_or_default());
        let trim = |suffix, longest, text| Ok(Operation::Trim { suffix, longest, pattern: optional(text)? });
        let case = |upper, all, text| Ok(Operation::ChangeCase { upper, all, pattern: optional(text)? });
        let fallback = |kind, test: &ParameterTestType, text: &Option<String>| {
            let word = with_tildes(self.parts(text.as_deref().unwrap_or_default(), quoting)?, &[]);
            Ok(Operation::Fallback { kind, or_empty: matches!(test, ParameterTestType::UnsetOrNull), word })
        };
        match expression {
            Expr::Parameter { .. } => Ok(Operation::Value),
            Expr::ParameterLength { .. } => Ok(Operation::Length),
            Expr::MemberKeys { .. } => Ok(Operation::Keys),
            Expr::VariableNames { .. } => Ok(Operation::Names),
            Expr::Transform { op, .. } => Ok(Operation::Transform(op.clone())),
            Expr::UseDefaultValues { test_type, default_value, .. } => {
                fallback(Fallback::Default, test_type, default_value)
            }
            Expr::AssignDefaultValues { test_type, default_value, .. } => {
                fallback(Fallback::Assign, test_type, default_value)
            }
            Expr::IndicateErrorIfNullOrUnset { test_type, error_message, .. } => {
                fallback(Fallback::Error, test_type, error_message)
            }
            Expr::UseAlternativeValue { test_type, alternative_value, .. } => {
                fallback(Fallback::Alternative, test_type, alternative_value)
            }
            Expr::RemoveSmallestSuffixPattern { pattern, .. } => trim(true, false, pattern),
            Expr::RemoveLargestSuffixPattern { pattern, .. } => trim(true, true, pattern),
            Expr::RemoveSmallestPrefixPattern { pattern, .. } => trim(false, false, pattern),
            Expr::RemoveLargestPrefixPattern { pattern, .. } => trim(false, true, pattern),
            Expr::UppercaseFirstChar { pattern, .. } => case(true, false, pattern),
            Expr::UppercasePattern { pattern, .. } => case(true, true, pattern),
            Expr::LowercaseFirstChar { pattern, .. } => case(false, false, pattern),
            Expr::LowercasePattern { pattern, .. } => case(false, true, pattern),
            Expr::Substring { offset, length, .. } => Ok(Operation::Slice {
                offset: self.template(&offset.value)?,
                length: length.as_ref().map(|length| self.template(&length.value)).transpose()?,
            }),
            Expr::ReplaceSubstring { pattern, replacement, match_kind, .. } => Ok(Operation::Replace {
                which: match_kind.clone(),
                pattern: self.operand(pattern)?,
                replacement: optional(replacement)?,
            }),
        }
    }
}

/// Splits off each `~user` that starts the word or follows one of `after`.
fn with_tildes(parts: Vec<Part>, after: &[char]) -> Vec<Part> {
    let count = parts.len();
    let mut result = Vec::new();
    for (index, part) in parts.into_iter().enumerate() {
        let Part::Unquoted(text) = &part else {
            result.push(part);
            continue;
        };
        let mut copied = 0;
        for (start, _) in text.match_indices('~') {
            let may_start = if start == 0 { index == 0 } else { text[..start].ends_with(after) };
            let end = || text[start..].find(['/', ':']).map(|length| start + length);
            if may_start
                && start >= copied
                && let Some(end) = end().or((index + 1 == count).then_some(text.len()))
            {
                result.extend((start > copied).then(|| Part::Unquoted(text[copied..start].to_owned())));
                result.push(Part::Tilde(text[start + 1..end].to_owned()));
                copied = end;
            }
        }
        result.extend((copied < text.len()).then(|| Part::Unquoted(text[copied..].to_owned())));
    }
    result
}
