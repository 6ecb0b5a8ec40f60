//! Words to text: brace, tilde, parameter, arithmetic and command expansion, splitting and globbing.

mod arithmetic;
mod assign;
mod braces;
mod conditions;
mod fields;
mod glob;
mod lookup;
mod operations;
mod parameter;

pub use assign::split_target;
pub use fields::split_for_read;

use std::rc::Rc;

use super::limits::{self, Limit};
use super::quote::escaped;
use super::run::{Result, Runner, Stop};
use super::syntax::{Part, Word};
use braces::Atom;

/// An expanded word that has not been split.
#[derive(Default)]
struct Pieces {
    list: Vec<Piece>,
    bytes: usize,
}

struct Piece {
    text: Rc<str>,
    origin: Origin,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    /// Unquoted text of the word itself: globbed, but not split.
    Written,
    /// Split and globbed.
    Expanded,
    Quoted,
    /// Between the elements of `$@`. Its text is what joins them where there is no splitting.
    Boundary,
}

impl Runner<'_> {
    /// Adds the fields of a word to `fields`.
    pub fn expand_word(&mut self, word: &Word, fields: &mut Vec<String>) -> Result<()> {
        if let [Part::Unquoted(text)] = &word.parts[..]
            && !glob::is_pattern(text)
        {
            fields.push(text.clone());
            return self.spend_on_text(text.len());
        }
        for atoms in self.expand_braces(&word.parts)? {
            let mut pieces = Pieces::default();
            for atom in atoms {
                match atom {
                    Atom::Part(part) => self.expand_part(part, Origin::Written, &mut pieces)?,
                    Atom::Text(text) => self.add(&mut pieces, text, Origin::Quoted)?,
                }
            }
            self.split_and_glob(&pieces.list, fields)?;
        }
        Ok(())
    }

    /// Expands without splitting or globbing, as in an assignment.
    pub fn expand_text(&mut self, parts: &[Part]) -> Result<String> {
        Ok(self.pieces(parts)?.iter().map(|piece| &*piece.text).collect())
    }

    /// Expands to a pattern, in which a backslash comes before each of `special` that was quoted.
    fn expand_pattern(&mut self, parts: &[Part], special: &str) -> Result<String> {
        Ok(self.pieces(parts)?.iter().map(|piece| piece.as_pattern(special)).collect())
    }

    fn pieces(&mut self, parts: &[Part]) -> Result<Vec<Piece>> {
        let mut pieces = Pieces::default();
        self.expand_parts(parts, Origin::Written, &mut pieces)?;
        Ok(pieces.list)
    }

    /// `context` is what plain text counts as here.
    fn expand_parts(&mut self, parts: &[Part], context: Origin, pieces: &mut Pieces) -> Result<()> {
        parts.iter().try_for_each(|part| self.expand_part(part, context, pieces))
    }

    fn expand_part(&mut self, part: &Part, context: Origin, pieces: &mut Pieces) -> Result<()> {
        let expanded = if context == Origin::Quoted { Origin::Quoted } else { Origin::Expanded };
        let (text, origin) = match part {
            Part::Unquoted(text) => (text.as_str().into(), context),
            Part::Quoted(text) => (text.as_str().into(), Origin::Quoted),
            Part::DoubleQuoted(parts) if parts.is_empty() => ("".into(), Origin::Quoted),
            Part::DoubleQuoted(parts) => return self.expand_parts(parts, Origin::Quoted, pieces),
            Part::Tilde(name) => {
                (self.tilde(name).unwrap_or_else(|| format!("~{name}")).into(), Origin::Quoted)
            }
            Part::Parameter(expansion) => return self.expand_parameter(expansion, expanded, pieces),
            Part::Substitution(kind, command) => (self.substitute(*kind, command)?, expanded),
            Part::Arithmetic(parts) => (self.evaluate_parts(parts)?.to_string().into(), expanded),
            Part::Bad(text) => return Err(self.abandon_with(&format!("{text}: bad substitution"))),
            Part::Alternatives(_) | Part::Range(_) => {
                unreachable!("braces are parsed only in words that expand them")
            }
        };
        self.add(pieces, text, origin)
    }

    fn add(&mut self, pieces: &mut Pieces, text: Rc<str>, origin: Origin) -> Result<()> {
        pieces.bytes += text.len();
        if pieces.bytes > limits::STRING_BYTES {
            return Err(Stop::Limit(Limit::String));
        }
        self.spend(u32::from(pieces.list.len() % 2 == 1))?;
        self.spend_on_text(text.len())?;
        pieces.list.push(Piece { text, origin });
        Ok(())
    }

    fn tilde(&self, name: &str) -> Option<String> {
        let variable = |name| self.shell.variables.text(name).map(str::to_owned);
        let home_of = |user: &str| self.system.files.user(user).map(|user| format!("/home/{}", user.name));
        match name {
            "+" => variable("PWD"),
            "-" => variable("OLDPWD"),
            _ if name.is_empty() || name == &*self.process.inherited.user => {
                variable("HOME").or_else(|| home_of(&self.process.inherited.user))
            }
            _ => home_of(name).filter(|_| name.parse::<u32>().is_err()),
        }
    }

    fn abandon_with(&mut self, message: &str) -> Stop {
        self.complain(message);
        Stop::Abandon
    }
}

impl Piece {
    fn as_pattern(&self, special: &str) -> String {
        if self.origin == Origin::Quoted {
            escaped(&self.text, &|character| special.contains(character))
        } else {
            self.text.to_string()
        }
    }
}

fn check_count(count: usize) -> Result<()> {
    if count > limits::WORDS { Err(Stop::Limit(Limit::Words)) } else { Ok(()) }
}
