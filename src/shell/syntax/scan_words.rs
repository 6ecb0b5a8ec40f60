//! Scanning words: where quotes and expansions end.

use super::masks::{Code, MaskKind, Scanner};
use super::{Problem, Result, Substitution, SyntaxError, is_name_character};

/// brush-parser's time doubles with each `name[` that is left open.
const MAX_SUBSCRIPTS: usize = 8;
const MAX_PARENTHESES: usize = 32;

impl Scanner<'_> {
    /// Copies one word of a command.
    pub fn word(&mut self) -> Result<()> {
        let start = self.at;
        let mut open_subscripts = 0;
        while let Some(character) = self.peek() {
            let so_far = &self.text[start..self.at];
            match character {
                '<' | '>' if self.rest()[1..].starts_with('(') => {
                    let kind = if character == '<' { Substitution::ReadFrom } else { Substitution::WriteTo };
                    self.substitution(kind)?;
                }
                '(' if so_far.ends_with(['?', '*', '+', '@', '!']) => self.parenthesised()?,
                // A subscript may hold blanks and operators when an assignment follows.
                '[' if super::is_name(so_far) && self.at_spaced_subscript() => self.spaced_subscript()?,
                ' ' | '\t' | '\n' | '|' | '&' | ';' | '(' | ')' | '<' | '>' => break,
                _ => {
                    open_subscripts += usize::from(character == '[' && so_far.ends_with(is_name_character));
                    open_subscripts = open_subscripts.saturating_sub(usize::from(character == ']'));
                    if open_subscripts > MAX_SUBSCRIPTS {
                        return Err(self.too_deep());
                    }
                    self.piece()?;
                }
            }
        }
        Ok(())
    }

    /// Masks the word after `=~`.
    pub fn regex(&mut self) -> Result<()> {
        self.masked(MaskKind::Regex, &|scanner| {
            loop {
                match scanner.peek() {
                    None | Some(' ' | '\t' | '\n' | '&' | ';' | ')') => return Ok(()),
                    Some('(') => scanner.parenthesised()?,
                    Some(_) => scanner.piece()?,
                }
            }
        })
    }

    /// Scans the whole text as an unquoted here-document.
    pub fn document(mut self) -> Result<Code> {
        while self.peek().is_some() {
            self.quoted_piece()?;
        }
        Ok(self.out)
    }

    /// Whether the `((` that comes `offset` bytes on closes with `))`, and so is not two subshells.
    pub fn at_arithmetic(&self, offset: usize) -> bool {
        let Some(inside) = self.rest()[offset..].strip_prefix("((") else { return false };
        let mut depth = 0;
        for (index, byte) in inside.bytes().enumerate() {
            match byte {
                b'(' => depth += 1,
                b')' if depth == 0 => return inside[index + 1..].starts_with(')'),
                b')' => depth -= 1,
                _ => {}
            }
        }
        true
    }

    /// Copies arithmetic up to the first of `ends` that is outside brackets.
    pub fn arithmetic_until(&mut self, ends: &[char]) -> Result<()> {
        let (line, mut depth) = (self.line, 0_usize);
        loop {
            match self.peek() {
                None => return Err(unclosed(line, ends[0])),
                Some(end) if depth == 0 && ends.contains(&end) => return Ok(()),
                Some('(' | '[') => depth += 1,
                Some(')' | ']') => depth = depth.saturating_sub(1),
                Some(_) => {}
            }
            self.quoted_piece()?;
        }
    }

    /// Passes over `closer`, which must come next.
    pub fn close(&mut self, closer: &str) -> Result<()> {
        if !self.rest().starts_with(closer) {
            let token = self.peek().map(String::from);
            return Err(self.error(token.map_or(Problem::Unfinished(Some(')')), Problem::UnexpectedToken)));
        }
        self.skip(closer.len());
        Ok(())
    }

    /// Copies one character, quoted string or expansion.
    fn piece(&mut self) -> Result<()> {
        match self.peek() {
            Some('\'') => self.until('\'', &Self::copy),
            Some('"') => self.until('"', &Self::quoted_piece),
            Some('$') if self.rest().starts_with("$'") => {
                self.copy()?;
                self.until('\'', &|scanner| {
                    if scanner.peek() == Some('\\') {
                        scanner.copy()?;
                    }
                    scanner.copy()
                })
            }
            _ => self.quoted_piece(),
        }
    }

    /// Copies one character or expansion, where quotes mean nothing.
    fn quoted_piece(&mut self) -> Result<()> {
        let rest = self.rest();
        match rest.as_bytes() {
            [b'\\', b'\n', after @ ..] => {
                self.ends_in_continuation = after.is_empty();
                self.skip(2);
                Ok(())
            }
            [b'\\'] => {
                self.skip(1);
                self.emit(r"\\");
                Ok(())
            }
            [b'\\', ..] | [b'$', b'$', ..] => self.copy().and_then(|()| self.copy()),
            [b'`', ..] => self.backquotes(),
            [b'$', b'(', ..] if self.at_arithmetic(1) => self.arithmetic("$((", ')', "))"),
            [b'$', b'[', ..] => self.arithmetic("$[", ']', "]"),
            [b'$', b'(', ..] => self.substitution(Substitution::Output),
            [b'$', b'{', ..] => self.parameter(),
            _ => self.copy(),
        }
    }

    /// Copies an opener, what `inside` accepts, and `closer`.
    fn until(&mut self, closer: char, inside: &dyn Fn(&mut Self) -> Result<()>) -> Result<()> {
        let line = self.line;
        self.copy()?;
        loop {
            match self.peek() {
                None => return Err(unclosed(line, closer)),
                Some(next) if next == closer => return self.copy(),
                Some(_) => inside(self)?,
            }
        }
    }

    fn parenthesised(&mut self) -> Result<()> {
        self.deepen()?;
        self.until(')', &|scanner| match scanner.peek() {
            Some('(') => scanner.parenthesised(),
            _ => scanner.piece(),
        })?;
        self.depth -= 1;
        Ok(())
    }

    fn at_spaced_subscript(&self) -> bool {
        let rest = self.rest();
        rest[1..].find(['[', ']', '\n']).is_some_and(|end| {
            let (subscript, after) = rest.split_at(end + 1);
            subscript.contains([' ', '(', '<', '>', '&', '|'])
                && (after.starts_with("]=") || after.starts_with("]+="))
        })
    }

    fn spaced_subscript(&mut self) -> Result<()> {
        self.until(']', &|scanner| {
            if scanner.rest().starts_with([' ', '(', ')', '<', '>', '&', '|']) {
                scanner.emit("\\");
            }
            scanner.piece()
        })
    }

    fn parameter(&mut self) -> Result<()> {
        self.masked(MaskKind::Parameter, &|scanner| {
            scanner.copy()?;
            scanner.until('}', &Self::piece)?;
            let text = &scanner.out.text;
            let subscripts =
                text.match_indices('[').filter(|(at, _)| text[..*at].ends_with(is_name_character));
            if subscripts.count() > MAX_SUBSCRIPTS || text.matches('(').count() > MAX_PARENTHESES {
                return Err(scanner.too_deep());
            }
            Ok(())
        })
    }

    fn arithmetic(&mut self, opener: &str, end: char, closer: &str) -> Result<()> {
        self.masked(MaskKind::Arithmetic, &|scanner| {
            scanner.skip(opener.len());
            scanner.arithmetic_until(&[end])?;
            scanner.close(closer)
        })
    }

    fn substitution(&mut self, kind: Substitution) -> Result<()> {
        self.masked(MaskKind::Substitution(kind), &|scanner| {
            scanner.skip(2);
            scanner.commands_until_parenthesis()
        })
    }

    fn backquotes(&mut self) -> Result<()> {
        self.masked(MaskKind::Substitution(Substitution::Output), &|scanner| {
            let line = scanner.line;
            let mut inside = String::new();
            let mut characters = scanner.rest().char_indices().skip(1).peekable();
            let end = loop {
                match characters.next().ok_or_else(|| unclosed(line, '`'))? {
                    (end, '`') => break end,
                    (_, '\\') => {
                        let escaped = characters.next_if(|(_, next)| matches!(next, '`' | '\\' | '$'));
                        inside.push(escaped.map_or('\\', |(_, escaped)| escaped));
                    }
                    (_, character) => inside.push(character),
                }
            };
            scanner.skip(end + 1);
            scanner.out = scanner.inner(&inside, line).all_commands()?;
            Ok(())
        })
    }
}

pub fn unclosed(line: u32, closer: char) -> SyntaxError {
    SyntaxError { line, problem: Problem::Unfinished(Some(closer)) }
}
