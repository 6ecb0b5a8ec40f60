//! One option parser for all tools, in the manner of `getopt_long`.
//!
//! A tool lists its options in a string such as `"a|all n|lines: color? !xz"`. `|` joins the names of one
//! option, and the first is the one to ask for. `:` takes a value, and `?` may take one after `=`. The
//! letters after `!` are options of the real tool that this one lacks.

use super::call::{Call, Outcome, Stop};

#[derive(Debug, Default)]
pub struct Options {
    /// In the order given.
    pub given: Vec<Given>,
    pub operands: Vec<String>,
}

#[derive(Debug)]
pub struct Given {
    pub name: &'static str,
    pub value: String,
}

/// How a tool tells options from operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Options may stand anywhere before `--`.
    Anywhere,
    /// The same, and `-5` gives that value to the named option.
    NumberMeans(&'static str),
    /// The first operand or negative number ends the options.
    Leading,
    /// A word that does not start with a known option is an operand, as in `chmod -x` and `find -name`.
    KnownOnly,
}

impl Options {
    pub fn has(&self, name: &str) -> bool {
        self.value(name).is_some()
    }

    /// The last value given.
    pub fn value(&self, name: &str) -> Option<&str> {
        self.given.iter().rfind(|given| given.name == name).map(|given| given.value.as_str())
    }

    pub fn values(&self, name: &str) -> Vec<&str> {
        self.given.iter().filter(|given| given.name == name).map(|given| given.value.as_str()).collect()
    }

    /// Of options that override each other, the one given last.
    pub fn last_of(&self, names: &[&str]) -> Option<&'static str> {
        self.given.iter().map(|given| given.name).rfind(|name| names.contains(name))
    }

    /// A whole number; `what` names it in the complaint.
    pub fn number(&self, name: &str, what: &str) -> Outcome<Option<usize>> {
        self.value(name).map(|text| parse_count(text, what)).transpose()
    }

    pub fn operands_or(&self, default: &str) -> Vec<String> {
        if self.operands.is_empty() { vec![default.to_owned()] } else { self.operands.clone() }
    }

    /// The operands, of which there must be from `least` to `most`.
    pub fn expect_operands(&self, least: usize, most: usize) -> Outcome<&[String]> {
        let complaint = match (self.operands.last(), self.operands.get(most)) {
            (_, Some(extra)) => format!("extra operand ‘{extra}’"),
            _ if self.operands.len() >= least => return Ok(&self.operands),
            (Some(last), _) => format!("missing operand after ‘{last}’"),
            (None, _) => "missing operand".to_owned(),
        };
        Err(Stop::Usage(complaint))
    }

    pub fn some_operands(&self) -> Outcome<&[String]> {
        self.expect_operands(1, usize::MAX)
    }
}

/// Counts stop at a billion, more than any file here holds, so that sums of them fit in 32 bits.
pub fn parse_count(text: &str, what: &str) -> Outcome<usize> {
    let count: u64 = text.parse().map_err(|_| format!("invalid {what}: ‘{text}’"))?;
    Ok(count.min(1 << 30) as usize)
}

pub fn parse(call: &mut Call, arguments: &[String]) -> Outcome<Options> {
    let style = call.tool.style;
    let mut parser = Parser { list: call.tool.options, words: arguments.iter(), options: Options::default() };
    while let Some(word) = parser.words.next() {
        let letters = word.strip_prefix('-').filter(|letters| !letters.is_empty());
        let is_number =
            letters.is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit() || c == '.'));
        match (letters, style) {
            (Some("-"), _) => parser.options.operands.extend(parser.words.by_ref().cloned()),
            (Some("-help"), _) => return Err(print_help(call)),
            (Some(digits), Style::NumberMeans(name)) if is_number => {
                let (number, letters) =
                    digits.split_at(digits.find(char::is_alphabetic).unwrap_or(digits.len()));
                parser.options.given.push(Given { name, value: number.to_owned() });
                parser.short(letters)?;
            }
            (Some(letters), _) if !parser.is_operand(letters, style, is_number) => {
                match letters.strip_prefix('-') {
                    Some(long) => parser.long(long)?,
                    None => parser.short(letters)?,
                }
            }
            _ => {
                parser.options.operands.push(word.clone());
                if style == Style::Leading {
                    parser.options.operands.extend(parser.words.by_ref().cloned());
                }
            }
        }
    }
    Ok(parser.options)
}

struct Parser<'a> {
    list: &'static str,
    words: std::slice::Iter<'a, String>,
    options: Options,
}

impl Parser<'_> {
    fn is_operand(&self, letters: &str, style: Style, is_number: bool) -> bool {
        match style {
            Style::Leading => is_number,
            Style::KnownOnly if letters.starts_with('-') => self.list.is_empty(),
            Style::KnownOnly => letters.get(..1).and_then(|letter| self.find(letter)).is_none(),
            Style::Anywhere | Style::NumberMeans(_) => false,
        }
    }

    fn find(&self, name: &str) -> Option<Entry> {
        entries(self.list).find(|entry| entry.names().any(|known| known == name))
    }

    fn short(&mut self, mut letters: &str) -> Outcome {
        while let Some(letter) = letters.chars().next() {
            let (name, rest) = letters.split_at(letter.len_utf8());
            let entry = self.find(name).ok_or_else(|| self.unknown(letter))?;
            let value = match (entry.needs_value(), rest) {
                (true, "") => self.next_value(format!("option requires an argument -- '{letter}'"))?,
                _ if entry.allows_value() => rest.to_owned(),
                _ => String::new(),
            };
            letters = if entry.allows_value() { "" } else { rest };
            self.options.given.push(Given { name: entry.name(), value });
        }
        Ok(())
    }

    fn unknown(&self, letter: char) -> Stop {
        if self.list.split_once('!').is_some_and(|(_, lacking)| lacking.contains(letter)) {
            Stop::unsupported(&format!("option '-{letter}'"))
        } else {
            Stop::Usage(format!("invalid option -- '{letter}'"))
        }
    }

    fn long(&mut self, word: &str) -> Outcome {
        let (name, value) = word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
        let mut abbreviated =
            entries(self.list).filter(|entry| entry.names().any(|known| known.starts_with(name)));
        let entry = self.find(name).or_else(|| abbreviated.next().filter(|_| abbreviated.next().is_none()));
        let entry = entry
            .filter(|_| name.len() > 1)
            .ok_or_else(|| Stop::unsupported(&format!("option '--{name}'")))?;
        let value = match value {
            None if entry.needs_value() => {
                self.next_value(format!("option '--{name}' requires an argument"))?
            }
            Some(_) if !entry.allows_value() => {
                return Err(Stop::Usage(format!("option '--{name}' doesn't allow an argument")));
            }
            _ => value.unwrap_or_default().to_owned(),
        };
        self.options.given.push(Given { name: entry.name(), value });
        Ok(())
    }

    fn next_value(&mut self, complaint: String) -> Outcome<String> {
        self.words.next().cloned().ok_or(Stop::Usage(complaint))
    }
}

/// One option in a tool's list.
#[derive(Clone, Copy)]
struct Entry(&'static str);

impl Entry {
    fn names(self) -> impl Iterator<Item = &'static str> {
        self.0.trim_end_matches([':', '?']).split('|')
    }

    fn name(self) -> &'static str {
        self.names().next().unwrap_or_default()
    }

    fn needs_value(self) -> bool {
        self.0.ends_with(':')
    }

    fn allows_value(self) -> bool {
        self.0.ends_with([':', '?'])
    }
}

fn entries(list: &'static str) -> impl Iterator<Item = Entry> {
    list.split_whitespace().filter(|entry| !entry.starts_with('!')).map(Entry)
}

fn print_help(call: &mut Call) -> Stop {
    let tool = call.tool;
    let options = if entries(tool.options).next().is_some() { " [OPTION]..." } else { "" };
    call.print_line(format!("Usage: {}{options} {}", tool.name, tool.operands).trim_end());
    if !options.is_empty() {
        call.print_line("Options in this playground:");
    }
    for entry in entries(tool.options) {
        let dashed = |name: &str| format!("{}{name}", if name.len() == 1 { "-" } else { "--" });
        let names: Vec<String> = entry.names().map(dashed).collect();
        let value = match (entry.needs_value(), entry.allows_value()) {
            (true, _) => " VALUE",
            (false, true) => "[=VALUE]",
            (false, false) => "",
        };
        call.print_line(&format!("  {}{value}", names.join(", ")));
    }
    Stop::exit(0)
}
