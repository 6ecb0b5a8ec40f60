//! The scanner's state, and the masks that it leaves in place of nested text.

use super::{Problem, Result, Substitution, SyntaxError};

/// Masks are the characters of Unicode's private planes, from here on.
const FIRST_MASK: u32 = 0xF_0000;
const MAX_NESTING: usize = 24;
const MAX_COMMAND_BYTES: usize = 256 << 10;

/// Text in which each nested construct is one character.
#[derive(Debug, Default)]
pub struct Code {
    pub text: String,
    /// The source line of each line of `text`.
    pub lines: Vec<u32>,
}

#[derive(Debug)]
pub struct Mask {
    pub kind: MaskKind,
    pub inside: Code,
    /// Source text that means the same.
    pub source: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MaskKind {
    Substitution(Substitution),
    Parameter,
    Arithmetic,
    Document,
    QuotedDocument,
    /// The right side of `=~`, where brackets and bars are part of the word.
    Regex,
}

pub fn mask_of(masks: &[Mask], character: char) -> Option<&Mask> {
    masks.get(u32::from(character).checked_sub(FIRST_MASK)? as usize)
}

pub fn unmask(masks: &[Mask], text: &str) -> String {
    let mut source = String::new();
    for character in text.chars() {
        match mask_of(masks, character) {
            Some(mask) => source.push_str(&mask.source),
            None => source.push(character),
        }
    }
    source
}

pub struct Scanner<'a> {
    pub text: &'a str,
    pub at: usize,
    pub line: u32,
    pub out: Code,
    pub masks: &'a mut Vec<Mask>,
    pub depth: usize,
    pub open_document: Option<String>,
    pub ends_in_continuation: bool,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str, line: u32, masks: &'a mut Vec<Mask>) -> Self {
        let out = Code { text: String::new(), lines: vec![line] };
        Self { text, at: 0, line, out, masks, depth: 0, open_document: None, ends_in_continuation: false }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    /// Passes over text without copying it.
    pub fn skip(&mut self, bytes: usize) -> &'a str {
        let skipped = &self.rest()[..bytes];
        self.at += bytes;
        self.line += skipped.bytes().filter(|&byte| byte == b'\n').count() as u32;
        skipped
    }

    /// Copies the next character, if there is one.
    pub fn copy(&mut self) -> Result<()> {
        let Some(character) = self.peek() else { return Ok(()) };
        if u32::from(character) >= FIRST_MASK {
            return Err(self.error(Problem::Unsupported("a character from Unicode's private planes")));
        }
        if self.out.text.len() > MAX_COMMAND_BYTES {
            return Err(self.error(Problem::TooBig("a command is longer than 256 KB")));
        }
        let copied = self.skip(character.len_utf8());
        self.emit(copied);
        Ok(())
    }

    pub fn emit(&mut self, text: &str) {
        self.out.text.push_str(text);
        self.out.lines.extend(text.matches('\n').map(|_| self.line));
    }

    /// Runs `scan` one level deeper, and leaves a mask in place of what it emits.
    pub fn masked(&mut self, kind: MaskKind, scan: &dyn Fn(&mut Self) -> Result<()>) -> Result<()> {
        let start = self.at;
        let outside = std::mem::replace(&mut self.out, Code { text: String::new(), lines: vec![self.line] });
        self.deepen()?;
        scan(self)?;
        self.depth -= 1;
        let inside = std::mem::replace(&mut self.out, outside);
        self.emit_mask(Mask { kind, inside, source: self.text[start..self.at].to_owned() })
    }

    pub fn emit_mask(&mut self, mask: Mask) -> Result<()> {
        let character = char::from_u32(FIRST_MASK + self.masks.len() as u32)
            .ok_or_else(|| self.error(Problem::TooBig("a command has too many expansions")))?;
        self.masks.push(mask);
        self.out.text.push(character);
        Ok(())
    }

    /// A scanner for text taken out of this one's, such as the inside of backquotes.
    pub fn inner<'b>(&'b mut self, text: &'b str, line: u32) -> Scanner<'b> {
        Scanner { depth: self.depth, ..Scanner::new(text, line, self.masks) }
    }

    pub fn deepen(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return Err(self.too_deep());
        }
        Ok(())
    }

    pub fn too_deep(&self) -> SyntaxError {
        self.error(Problem::TooBig("a command is nested too deeply"))
    }

    pub fn error(&self, problem: Problem) -> SyntaxError {
        SyntaxError { line: self.line, problem }
    }
}
