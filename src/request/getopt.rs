//! Words into options, by the rules of GNU `getopt_long`.

use super::options::{Argument, OptionSpec};
use crate::diagnostic::Span;

/// Far more than are ever reported. Each can list every option, so they must not pile up.
const MAX_MISTAKES: usize = 1000;

/// One argument, with quotes and backslashes already taken out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Word {
    pub text: String,
    /// Where it is written in the script; empty for the command line.
    pub span: Span,
    /// How many of its leading bytes are written just as they read.
    pub literal: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token {
    Option(Found),
    Mistake(Mistake, Span),
    /// A word that is no option, by its index.
    Operand(usize),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found {
    pub spec: &'static OptionSpec,
    pub value: Option<String>,
    /// With the value. In a bundle such as `-Ht5`, without the dash.
    pub span: Span,
    /// With any quotes. Empty at the end of `span` when there is no value.
    pub value_span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mistake {
    /// The whole word.
    Unknown(String),
    UnknownLetter(char),
    Ambiguous(String, Vec<&'static str>),
    MissingValue(&'static OptionSpec),
    LetterMissingValue(char, &'static OptionSpec),
    UnwantedValue(&'static str),
}

/// Every token in order. A command stops at the first that is not an option; an editor reads on.
pub fn tokens(words: &[Word], options: &[&'static OptionSpec]) -> Vec<Token> {
    let mut scanner = Scanner { words, options, next: 0, long_mistakes: 0, tokens: Vec::new() };
    while let Some(word) = scanner.take_word().filter(|_| scanner.long_mistakes < MAX_MISTAKES) {
        match word.text.as_str() {
            "--" => {
                if scanner.take_word().is_some() {
                    scanner.tokens.push(Token::Operand(scanner.next - 1));
                }
            }
            text if text.starts_with("--") => {
                let token = scanner.long_option(word);
                scanner.long_mistakes += usize::from(token.is_err());
                scanner
                    .tokens
                    .push(token.unwrap_or_else(|mistake| Token::Mistake(mistake, word.span.clone())));
            }
            text if text.starts_with('-') && text.len() > 1 => scanner.letters(word),
            _ => scanner.tokens.push(Token::Operand(scanner.next - 1)),
        }
    }
    scanner.tokens
}

impl Word {
    pub fn from_command_line(text: &str) -> Self {
        Self { text: text.to_owned(), span: 0..0, literal: 0 }
    }

    /// Where the text from byte `index` on is written; all of the word if quotes hide that.
    fn span_from(&self, index: usize) -> Span {
        if index <= self.literal { self.span.start + index..self.span.end } else { self.span.clone() }
    }
}

impl Mistake {
    pub fn lacking_value(&self) -> Option<&'static OptionSpec> {
        match *self {
            Self::MissingValue(option) | Self::LetterMissingValue(_, option) => Some(option),
            _ => None,
        }
    }

    /// What getopt prints after the program's name.
    pub fn getopt_words(&self) -> String {
        match self {
            Self::Unknown(word) => format!("unrecognized option '{word}'"),
            Self::UnknownLetter(letter) => format!("invalid option -- '{letter}'"),
            Self::Ambiguous(word, names) => {
                let names: String = names.iter().map(|name| format!(" '--{name}'")).collect();
                format!("option '{word}' is ambiguous; possibilities:{names}")
            }
            Self::MissingValue(option) => format!("option '--{}' requires an argument", option.name),
            Self::LetterMissingValue(letter, _) => format!("option requires an argument -- '{letter}'"),
            Self::UnwantedValue(name) => format!("option '--{name}' doesn't allow an argument"),
        }
    }
}

/// The option that `name` spells out or abbreviates, or else all that it could abbreviate.
pub fn match_long_name(
    name: &str,
    options: &[&'static OptionSpec],
) -> Result<&'static OptionSpec, Vec<&'static str>> {
    let matches: Vec<_> = options.iter().copied().filter(|option| option.name.starts_with(name)).collect();
    match (matches.iter().find(|option| option.name == name), &matches[..]) {
        (Some(option), _) | (None, [option]) => Ok(option),
        _ => Err(matches.iter().map(|option| option.name).collect()),
    }
}

struct Scanner<'a> {
    words: &'a [Word],
    options: &'a [&'static OptionSpec],
    next: usize,
    long_mistakes: usize,
    tokens: Vec<Token>,
}

impl<'a> Scanner<'a> {
    fn take_word(&mut self) -> Option<&'a Word> {
        let word = self.words.get(self.next)?;
        self.next += 1;
        Some(word)
    }

    fn long_option(&mut self, word: &Word) -> Result<Token, Mistake> {
        let equals = word.text.find('=');
        let name = &word.text[2..equals.unwrap_or(word.text.len())];
        let spec = match_long_name(name, self.options).map_err(|names| match names[..] {
            [] => Mistake::Unknown(word.text.clone()),
            _ => Mistake::Ambiguous(word.text.clone(), names),
        })?;
        if spec.argument == Argument::None && equals.is_some() {
            return Err(Mistake::UnwantedValue(spec.name));
        }
        let found = self.with_value(spec, word, word.span.clone(), equals.map(|equals| equals + 1));
        found.map(Token::Option).ok_or(Mistake::MissingValue(spec))
    }

    fn letters(&mut self, word: &Word) {
        for (index, letter) in word.text.char_indices().skip(1) {
            let Some(&spec) = self.options.iter().find(|option| option.letter == Some(letter)) else {
                return self.tokens.push(Token::Mistake(Mistake::UnknownLetter(letter), word.span.clone()));
            };
            let after = index + letter.len_utf8();
            let is_last = after == word.text.len();
            let takes_value = spec.argument != Argument::None;
            let ends_word = is_last || takes_value;
            let mut span = if index == 1 && ends_word { word.span.clone() } else { word.span_from(index) };
            if !ends_word && after <= word.literal {
                span.end = word.span.start + after;
            }
            let token = match self.with_value(spec, word, span, (takes_value && !is_last).then_some(after)) {
                Some(found) => Token::Option(found),
                None => Token::Mistake(Mistake::LetterMissingValue(letter, spec), word.span.clone()),
            };
            self.tokens.push(token);
            if ends_word {
                return;
            }
        }
    }

    /// The value is in `word` from byte `joined` on, or else the next word if one is required.
    fn with_value(
        &mut self,
        spec: &'static OptionSpec,
        word: &Word,
        span: Span,
        joined: Option<usize>,
    ) -> Option<Found> {
        let (value, value_span) = match (joined, spec.argument) {
            (Some(index), _) => (Some(word.text[index..].to_owned()), word.span_from(index)),
            (None, Argument::Required(_)) => {
                let next = self.take_word()?;
                (Some(next.text.clone()), next.span.clone())
            }
            (None, _) => (None, span.end..span.end),
        };
        Some(Found { spec, value, span: span.start..value_span.end, value_span })
    }
}
