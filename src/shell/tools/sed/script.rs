//! Reads a sed script into a flat list of commands, with blocks and labels turned into jumps.

use crate::shell::tools::call::unsupported;
use crate::shell::tools::pattern::{Dialect, Regex, take, take_char, take_number, take_while};
use crate::shell::tools::printf::{take_escape, unescape_text};

#[derive(Debug)]
pub struct Command {
    pub first: Option<Address>,
    pub last: Option<Address>,
    pub negated: bool,
    pub action: Action,
}

#[derive(Debug)]
pub enum Address {
    Line(usize),
    LastLine,
    Matching(Regex),
    /// `FIRST~STEP`
    Every {
        first: usize,
        step: usize,
    },
    /// `+N`, as the end of a range.
    Following(usize),
}

#[derive(Debug)]
pub enum Action {
    /// `{`, with the index of the command after its `}`.
    Block(usize),
    /// `b`, `t` or `T`.
    Jump {
        letter: char,
        target: usize,
    },
    /// `a`, `i` or `c`.
    Text {
        letter: char,
        text: String,
    },
    /// `q` or `Q`.
    Quit {
        letter: char,
        status: u8,
    },
    Substitute(Substitution),
    Transliterate(Vec<(char, char)>),
    /// One of the commands without an argument.
    Plain(char),
}

#[derive(Debug)]
pub struct Substitution {
    pub regex: Regex,
    pub replacement: Vec<Piece>,
    pub occurrence: usize,
    pub global: bool,
    pub prints: bool,
}

#[derive(Debug)]
pub enum Piece {
    Text(String),
    Group(usize),
    /// The letter of `\U`, `\L`, `\E`, `\u` or `\l`.
    Case(char),
}

/// Each may hold compiled expressions.
const MOST_COMMANDS: usize = 1000;

pub fn parse(script: &str, extended: bool) -> Result<Vec<Command>, String> {
    let dialect = Dialect { extended, control_escapes: true, quotes_in_brackets: false };
    let mut parser = Parser {
        rest: script,
        dialect,
        commands: Vec::new(),
        blocks: Vec::new(),
        labels: Vec::new(),
        jumps: Vec::new(),
        last_regex: None,
    };
    let parsed = parser.commands();
    let position = if parsed.is_ok() { 0 } else { script.len() - parser.rest.len() };
    let parsed =
        parsed.and_then(|()| if parser.blocks.is_empty() { Ok(()) } else { Err("unmatched `{'".to_owned()) });
    parsed.map_err(|message| format!("-e expression #1, char {position}: {message}"))?;
    parser.resolve_jumps()
}

struct Parser<'a> {
    rest: &'a str,
    dialect: Dialect,
    commands: Vec<Command>,
    /// The indexes of the open `{` commands.
    blocks: Vec<usize>,
    labels: Vec<Label<'a>>,
    jumps: Vec<Label<'a>>,
    last_regex: Option<Regex>,
}

struct Label<'a> {
    name: &'a str,
    index: usize,
}

impl<'a> Parser<'a> {
    fn commands(&mut self) -> Result<(), String> {
        loop {
            take_while(&mut self.rest, |character| character.is_whitespace() || character == ';');
            let index = self.commands.len();
            if self.rest.is_empty() {
                return Ok(());
            } else if index + self.labels.len() == MOST_COMMANDS {
                return Err(unsupported(&format!("a script of more than {MOST_COMMANDS} commands")));
            } else if take(&mut self.rest, "#") {
                take_while(&mut self.rest, |character| character != '\n');
            } else if take(&mut self.rest, ":") {
                let label = self.label();
                self.labels.push(label);
            } else if take(&mut self.rest, "}") {
                self.commands[self.blocks.pop().ok_or("unexpected `}'")?].action = Action::Block(index);
            } else {
                self.command()?;
            }
        }
    }

    fn command(&mut self) -> Result<(), String> {
        let first = self.address()?;
        let last = if first.is_some() && self.take(",") {
            Some(self.address()?.ok_or("unexpected `,'")?)
        } else {
            None
        };
        let negated = self.take("!");
        self.skip_blanks();
        let letter =
            take_char(&mut self.rest).filter(|letter| !";\n".contains(*letter)).ok_or("missing command")?;
        if matches!(first, Some(Address::Line(0))) && !matches!(last, Some(Address::Matching(_))) {
            return Err("invalid usage of line address 0".to_owned());
        }
        let action = self.action(letter)?;
        self.skip_blanks();
        if letter != '{' && !self.at_end_of_command() {
            take_char(&mut self.rest);
            return Err("extra characters after command".to_owned());
        }
        self.commands.push(Command { first, last, negated, action });
        Ok(())
    }

    fn action(&mut self, letter: char) -> Result<Action, String> {
        Ok(match letter {
            '{' => {
                self.blocks.push(self.commands.len());
                Action::Block(0)
            }
            'b' | 't' | 'T' => {
                let label = self.label();
                self.jumps.push(label);
                Action::Jump { letter, target: usize::MAX }
            }
            'a' | 'i' | 'c' => Action::Text { letter, text: self.text()? },
            'q' | 'Q' => {
                self.skip_blanks();
                Action::Quit { letter, status: take_number(&mut self.rest).unwrap_or(0) as u8 }
            }
            's' => Action::Substitute(self.substitution()?),
            'y' => {
                let [from, to] =
                    self.two_parts(false).ok_or("unterminated `y' command")?.map(|part| unescape_text(&part));
                if from.chars().count() != to.chars().count() {
                    return Err("strings for `y' command are different lengths".to_owned());
                }
                Action::Transliterate(from.chars().zip(to.chars()).collect())
            }
            _ if "=dDgGhHnNpPxz".contains(letter) => Action::Plain(letter),
            _ if "eFlrRvwW".contains(letter) => return Err(unsupported(&format!("command `{letter}'"))),
            _ => return Err(format!("unknown command: `{letter}'")),
        })
    }

    fn address(&mut self) -> Result<Option<Address>, String> {
        Ok(Some(if self.take("$") {
            Address::LastLine
        } else if self.take("+") {
            Address::Following(take_number(&mut self.rest).ok_or("expected number after `+'")?)
        } else if let Some(first) = take_number(&mut self.rest) {
            match self.take("~").then(|| take_number(&mut self.rest)).flatten() {
                Some(step @ 1..) => Address::Every { first, step },
                _ => Address::Line(first),
            }
        } else if self.rest.starts_with('/') || self.take("\\") {
            let pattern = take_char(&mut self.rest).and_then(|end| self.delimited(end, true));
            let (pattern, ignore_case) = (pattern.ok_or("unterminated address regex")?, self.take("I"));
            Address::Matching(self.regex(&pattern, ignore_case)?)
        } else {
            return Ok(None);
        }))
    }

    fn substitution(&mut self) -> Result<Substitution, String> {
        let [pattern, replacement] = self.two_parts(true).ok_or("unterminated `s' command")?;
        let flags = take_while(&mut self.rest, |flag| flag.is_ascii_digit() || "gpiI ".contains(flag));
        if !self.at_end_of_command() {
            return Err(match take_char(&mut self.rest) {
                Some(flag @ ('e' | 'm' | 'M' | 'w')) => unsupported(&format!("the `{flag}' option to `s'")),
                _ => "unknown option to `s'".to_owned(),
            });
        }
        let regex = self.regex(&pattern, flags.contains(['i', 'I']))?;
        let occurrence =
            take_number(&mut flags.trim_start_matches(|flag: char| !flag.is_ascii_digit())).unwrap_or(1);
        if occurrence == 0 {
            return Err("number option to `s' command may not be zero".to_owned());
        }
        let replacement = pieces(&replacement, regex.captures_len())?;
        Ok(Substitution {
            regex,
            replacement,
            occurrence,
            global: flags.contains('g'),
            prints: flags.contains('p'),
        })
    }

    /// An empty pattern means the one before it.
    fn regex(&mut self, pattern: &str, ignore_case: bool) -> Result<Regex, String> {
        if !pattern.is_empty() {
            self.last_regex = Some(self.dialect.regex(pattern, ignore_case)?);
        }
        Ok(self.last_regex.clone().ok_or("no previous regular expression")?)
    }

    fn two_parts(&mut self, first_is_regex: bool) -> Option<[String; 2]> {
        let end = take_char(&mut self.rest)?;
        Some([self.delimited(end, first_is_regex)?, self.delimited(end, false)?])
    }

    /// The text up to `end`, which in a regular expression may stand within brackets.
    fn delimited(&mut self, end: char, is_regex: bool) -> Option<String> {
        let mut text = String::new();
        loop {
            match take_char(&mut self.rest)? {
                found if found == end => return Some(text),
                '\\' => match take_char(&mut self.rest)? {
                    next if next == end && (is_regex || next != '&') => text.push(next),
                    next => text.extend(['\\', next]),
                },
                '[' if is_regex && let Some(length) = bracket_length(self.rest) => {
                    text.extend(["[", &self.rest[..length]]);
                    self.rest = &self.rest[length..];
                }
                '\n' => return None,
                other => text.push(other),
            }
        }
    }

    fn text(&mut self) -> Result<String, String> {
        if !self.take("\\\n") && !self.take("\\") && self.rest.is_empty() {
            return Err("expected \\ after `a', `c' or `i'".to_owned());
        }
        let mut text = String::new();
        loop {
            text.push_str(take_while(&mut self.rest, |character| character != '\n' && character != '\\'));
            if !take(&mut self.rest, "\\") {
                return Ok(text);
            }
            text.push_str(&escaped(&mut self.rest));
        }
    }

    fn label(&mut self) -> Label<'a> {
        self.skip_blanks();
        let name =
            take_while(&mut self.rest, |character| !character.is_whitespace() && !";}".contains(character));
        Label { name, index: self.commands.len() }
    }

    fn resolve_jumps(mut self) -> Result<Vec<Command>, String> {
        for jump in self.jumps.iter().filter(|jump| !jump.name.is_empty()) {
            let label = self.labels.iter().find(|label| label.name == jump.name);
            if let Action::Jump { target, .. } = &mut self.commands[jump.index].action {
                *target = label.ok_or_else(|| format!("can't find label for jump to `{}'", jump.name))?.index;
            }
        }
        Ok(self.commands)
    }

    fn at_end_of_command(&self) -> bool {
        self.rest.is_empty() || self.rest.starts_with([';', '\n', '}', '#'])
    }

    fn take(&mut self, prefix: &str) -> bool {
        self.skip_blanks();
        take(&mut self.rest, prefix)
    }

    fn skip_blanks(&mut self) {
        self.rest = self.rest.trim_start_matches([' ', '\t']);
    }
}

/// The length of the rest of a bracket expression, up to its first `]` that is not its first member.
fn bracket_length(text: &str) -> Option<usize> {
    let members = text.strip_prefix('^').unwrap_or(text);
    let start = text.len() - members.strip_prefix(']').unwrap_or(members).len();
    Some(start + text[start..].find(']')? + 1)
}

fn pieces(mut text: &str, groups: usize) -> Result<Vec<Piece>, String> {
    let mut pieces = Vec::new();
    loop {
        pieces.push(Piece::Text(take_while(&mut text, |character| !"&\\".contains(character)).to_owned()));
        let Some(mark) = take_char(&mut text) else { return Ok(pieces) };
        pieces.push(match text.chars().next() {
            _ if mark == '&' => Piece::Group(0),
            Some(letter @ ('0'..='9' | 'U' | 'L' | 'E' | 'u' | 'l')) => {
                text = &text[1..];
                match letter.to_digit(10).map(|group| group as usize) {
                    Some(group) if group < groups => Piece::Group(group),
                    Some(group) => return Err(format!("invalid reference \\{group} on `s' command's RHS")),
                    None => Piece::Case(letter),
                }
            }
            _ => Piece::Text(escaped(&mut text)),
        });
    }
}

/// Takes what follows a backslash: a known escape, or any other character as itself.
fn escaped(text: &mut &str) -> String {
    match text.starts_with(['a', 'f', 'n', 'r', 't', 'v', 'x']).then(|| take_escape(text)).flatten() {
        Some(bytes) => String::from_utf8_lossy(&bytes).into_owned(),
        None => take_char(text).map(String::from).unwrap_or_default(),
    }
}
