//! POSIX regular expressions, with GNU's additions, translated to `regex_lite`'s syntax.

use std::ops::Deref;

use regex_lite::RegexBuilder;

use super::{class_name, in_class, take, take_char};
use crate::shell::tools::call::unsupported;

/// Matching time grows with the compiled size, so that is kept small. These are bytes, each with the most
/// time that such an expression takes, beside a usual one.
const SIZES: [(usize, usize); 4] = [(2 << 10, 1), (8 << 10, 4), (24 << 10, 16), (64 << 10, 48)];

/// A compiled expression that knows what its matching costs, in the work of a tool.
#[derive(Clone, Debug)]
pub struct Regex {
    compiled: regex_lite::Regex,
    weight: usize,
    /// As `a.*b|a` does, it may read to the end of the text for each short match.
    reads_ahead: bool,
}

impl Regex {
    pub fn work_to_compile(&self) -> usize {
        20 * self.weight * self.weight + self.as_str().len()
    }

    pub fn work_to_search(&self, bytes: usize) -> usize {
        (2 + bytes / 2).saturating_mul(self.weight)
    }

    /// For each of many matches, with this much of the text after it.
    pub fn work_to_go_on(&self, bytes: usize) -> usize {
        if self.reads_ahead { self.work_to_search(bytes / 8) } else { self.weight }
    }
}

impl Deref for Regex {
    type Target = regex_lite::Regex;

    fn deref(&self) -> &Self::Target {
        &self.compiled
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dialect {
    /// Whether `+ ? ( ) { |` are operators without a backslash.
    pub extended: bool,
    /// Whether `\n` and `\t` are a newline and a tab, in brackets too, as in sed and awk.
    pub control_escapes: bool,
    /// Whether a backslash in brackets quotes any character, as in awk.
    pub quotes_in_brackets: bool,
}

impl Dialect {
    pub const BASIC: Self = Self { extended: false, control_escapes: false, quotes_in_brackets: false };
    pub const EXTENDED: Self = Self { extended: true, ..Self::BASIC };
    pub const AWK: Self = Self { extended: true, control_escapes: true, quotes_in_brackets: true };

    pub fn regex(self, pattern: &str, ignore_case: bool) -> Result<Regex, String> {
        compile(&translate(pattern, self)?.join("|"), ignore_case)
    }
}

/// Compiles an expression that is in `regex_lite`'s syntax already.
pub fn compile(translated: &str, ignore_case: bool) -> Result<Regex, String> {
    let mut builder = RegexBuilder::new(translated);
    builder.case_insensitive(ignore_case).dot_matches_new_line(true);
    let mut within = |(size, weight)| builder.size_limit(size).build().map(|compiled| (compiled, weight));
    let built = SIZES[1..].iter().fold(within(SIZES[0]), |built, &larger| built.or_else(|_| within(larger)));
    let (compiled, weight) = built.map_err(|error| format!("Invalid regular expression: {error}"))?;
    // Each group's place is copied along with every way that is being tried.
    let weight = weight * (1 + compiled.captures_len() / 16);
    let has_any = |marks: &[&str]| marks.iter().any(|mark| translated.contains(mark));
    let reads_ahead = has_any(&["*", "+", "{"]) && has_any(&["|", ")?", ")*", ")+", "){"]);
    Ok(Regex { compiled, weight, reads_ahead })
}

/// The expression's top-level alternatives, each translated.
pub fn translate(pattern: &str, dialect: Dialect) -> Result<Vec<String>, String> {
    const LONGEST: usize = 32 << 10;
    if pattern.len() > LONGEST {
        return Err("Regular expression too big".to_owned());
    }
    let mut translator = Translator {
        rest: pattern,
        dialect,
        branches: Vec::new(),
        output: String::new(),
        groups: Vec::new(),
        atom: None,
        repeated: false,
    };
    while let Some(symbol) = take_char(&mut translator.rest) {
        translator.symbol(symbol)?;
    }
    if !translator.groups.is_empty() {
        return Err(r"Unmatched ( or \(".to_owned());
    }
    translator.branches.push(translator.output);
    Ok(translator.branches)
}

struct Translator<'a> {
    rest: &'a str,
    dialect: Dialect,
    branches: Vec<String>,
    output: String,
    /// Where each open group starts in the output.
    groups: Vec<usize>,
    /// Where the thing that a `*` would repeat starts.
    atom: Option<usize>,
    repeated: bool,
}

impl Translator<'_> {
    fn symbol(&mut self, symbol: char) -> Result<(), String> {
        let escaped = symbol == '\\';
        let symbol = if escaped { take_char(&mut self.rest).ok_or("Trailing backslash")? } else { symbol };
        let extended = self.dialect.extended;
        match (symbol, escaped) {
            ('(' | ')' | '|' | '+' | '?' | '{', _) if escaped != extended => self.operator(symbol)?,
            ('*', false) => self.operator(symbol)?,
            ('.', false) => self.push_atom("."),
            ('[', false) => self.bracket()?,
            ('^', false) if extended || self.atom.is_none() => self.push_anchor("^"),
            ('$', false) if extended || self.at_end_of_branch() => self.push_anchor("$"),
            ('w' | 'W' | 's' | 'S', true) => self.push_atom(&format!(r"\{symbol}")),
            ('b' | 'B' | '<' | '>', true) => self.push_anchor(&format!(r"\{symbol}")),
            ('1'..='9', true) => return Err(unsupported("a back-reference within a pattern")),
            (_, true) if let Some(control) = self.control(symbol) => self.push_atom(&literal(control)),
            _ => self.push_atom(&literal(symbol)),
        }
        Ok(())
    }

    fn operator(&mut self, symbol: char) -> Result<(), String> {
        match symbol {
            '(' => {
                self.groups.push(self.output.len());
                self.push_anchor("(");
            }
            ')' if let Some(start) = self.groups.pop() => {
                self.push_atom(")");
                self.atom = Some(start);
            }
            ')' if !self.dialect.extended => return Err(r"Unmatched ) or \)".to_owned()),
            '|' if self.groups.is_empty() => {
                self.branches.push(std::mem::take(&mut self.output));
                self.atom = None;
            }
            '|' => self.push_anchor("|"),
            '*' | '+' | '?' if let Some(atom) = self.atom => self.repeat(atom, &symbol.to_string()),
            '{' if let Some(atom) = self.atom => self.interval(atom)?,
            _ => self.push_atom(&literal(symbol)),
        }
        Ok(())
    }

    fn interval(&mut self, atom: usize) -> Result<(), String> {
        let is_bounds = |text: &str| !text.is_empty() && text.chars().all(|c| c.is_ascii_digit() || c == ',');
        match self.rest.split_once(if self.dialect.extended { "}" } else { r"\}" }) {
            Some((bounds, rest)) if is_bounds(bounds) => {
                self.rest = rest;
                self.repeat(atom, &format!("{{{}{bounds}}}", if bounds.starts_with(',') { "0" } else { "" }));
            }
            _ if self.dialect.extended => self.push_atom(r"\{"),
            Some(_) => return Err(r"Invalid content of \{\}".to_owned()),
            None => return Err(r"Unmatched \{".to_owned()),
        }
        Ok(())
    }

    fn repeat(&mut self, atom: usize, operator: &str) {
        // Left bare, `a*?` would be a lazy star.
        if self.repeated {
            self.output.insert_str(atom, "(?:");
            self.output.push(')');
        }
        self.output.push_str(operator);
        self.repeated = true;
    }

    fn bracket(&mut self) -> Result<(), String> {
        let mut class = String::from(if take(&mut self.rest, "^") { "[^" } else { "[" });
        if self.rest.is_empty() {
            return Err("Invalid regular expression".to_owned());
        }
        loop {
            if let Some((name, rest)) = self.rest.strip_prefix('[').and_then(class_name) {
                in_class(name, ' ').ok_or("Invalid character class name")?;
                class.push_str(&format!("[:{name}:]"));
                self.rest = rest;
            } else {
                let low = self.bracket_member()?;
                let is_range = !self.rest.starts_with("-]") && take(&mut self.rest, "-");
                let high = if is_range { self.bracket_member()? } else { low };
                if high < low {
                    return Err("Invalid range end".to_owned());
                }
                class.push_str(&format!("{}-{}", literal(low), literal(high)));
            }
            if take(&mut self.rest, "]") {
                self.push_atom(&(class + "]"));
                return Ok(());
            }
        }
    }

    fn bracket_member(&mut self) -> Result<char, String> {
        let symbol = take_char(&mut self.rest).ok_or("Unmatched [, [^, [:, [., or [=")?;
        let quoted = self
            .rest
            .chars()
            .next()
            .filter(|_| symbol == '\\')
            .and_then(|next| self.control(next).or(self.dialect.quotes_in_brackets.then_some(next)));
        Ok(quoted.inspect(|_| _ = take_char(&mut self.rest)).unwrap_or(symbol))
    }

    fn control(&self, letter: char) -> Option<char> {
        let control = match letter {
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            _ => return None,
        };
        self.dialect.control_escapes.then_some(control)
    }

    fn at_end_of_branch(&self) -> bool {
        self.rest.is_empty() || self.rest.starts_with(r"\)") || self.rest.starts_with(r"\|")
    }

    fn push_atom(&mut self, text: &str) {
        self.atom = Some(self.output.len());
        self.repeated = false;
        self.output.push_str(text);
    }

    fn push_anchor(&mut self, text: &str) {
        self.atom = None;
        self.output.push_str(text);
    }
}

fn literal(character: char) -> String {
    regex_lite::escape(character.encode_utf8(&mut [0; 4]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_large_or_far_reading_expression_costs_more() {
        let costs = |pattern| {
            let regex = Dialect::EXTENDED.regex(pattern, false).unwrap();
            (regex.work_to_search(1600), regex.work_to_go_on(1600))
        };
        assert_eq!(costs("^[0-9]+ (RUN|PEND)"), (802, 102));
        assert_eq!([costs(" +"), costs("a.*b|a"), costs("a{100}")], [(802, 1), (802, 102), (3208, 4)]);
    }
}
