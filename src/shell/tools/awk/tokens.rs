//! Splits an awk program into tokens.

use crate::shell::tools::pattern::{take, take_char, take_while};
use crate::shell::tools::printf::{leading_float, take_escape};

#[derive(Clone, Debug, PartialEq)]
pub enum Token<'a> {
    Number(f64),
    Text(String),
    Regex(String),
    Name(&'a str),
    /// A name with `(` straight after it.
    Function(&'a str),
    /// A keyword, an operator, punctuation or a newline.
    Mark(&'static str),
}

const KEYWORDS: &str = "BEGIN END break continue delete do else exit for function getline if in next nextfile print printf return while";
/// Longer ones first.
const OPERATORS: &str = "+= -= *= /= %= ^= == <= >= != ++ -- && || >> !~ ** \
    { } ( ) [ ] ; , + - * / % ^ ! > < | ? : ~ $ = \n";

pub fn tokenize(mut source: &str) -> Result<Vec<Token<'_>>, String> {
    let mut tokens = Vec::new();
    while let Some(first) = source.chars().next() {
        if take(&mut source, "\\\n") || !take_while(&mut source, |blank| " \t\r".contains(blank)).is_empty() {
            continue;
        }
        let token = match first {
            '#' => {
                take_while(&mut source, |character| character != '\n');
                continue;
            }
            '"' => Token::Text(string(&mut source).ok_or("unterminated string")?),
            '/' if !tokens.last().is_some_and(ends_operand) => {
                Token::Regex(regex(&mut source).ok_or("unterminated regexp")?)
            }
            '0'..='9' | '.' if let Some((number, rest)) = leading_float(source) => {
                source = rest;
                Token::Number(number)
            }
            'a'..='z' | 'A'..='Z' | '_' => word(&mut source),
            _ => {
                let operator = OPERATORS.split(' ').find(|operator| take(&mut source, operator));
                Token::Mark(operator.ok_or_else(|| format!("invalid char '{first}' in expression"))?)
            }
        };
        tokens.push(token);
    }
    Ok(tokens)
}

/// After one of these, a slash divides.
fn ends_operand(token: &Token) -> bool {
    !matches!(token, Token::Mark(mark) if ![")", "]", "++", "--"].contains(mark))
}

fn word<'a>(source: &mut &'a str) -> Token<'a> {
    let word = take_while(source, |letter| letter.is_ascii_alphanumeric() || letter == '_');
    match KEYWORDS.split(' ').find(|keyword| *keyword == word) {
        Some(keyword) => Token::Mark(keyword),
        None if source.starts_with('(') => Token::Function(word),
        None => Token::Name(word),
    }
}

fn string(source: &mut &str) -> Option<String> {
    take_char(source);
    let mut bytes = Vec::new();
    loop {
        bytes.extend(take_while(source, |character| !"\"\\\n".contains(character)).bytes());
        match take_char(source)? {
            '"' => return Some(String::from_utf8_lossy(&bytes).into_owned()),
            '\n' => return None,
            _ if take(source, "/") => bytes.push(b'/'),
            _ => bytes.extend(take_escape(source).unwrap_or_else(|| vec![b'\\'])),
        }
    }
}

fn regex(source: &mut &str) -> Option<String> {
    take_char(source);
    let (mut pattern, mut in_brackets) = (String::new(), false);
    loop {
        match take_char(source).filter(|&character| character != '\n')? {
            '/' if !in_brackets => return Some(pattern),
            '\\' => pattern.extend(['\\', take_char(source)?]),
            character => {
                in_brackets = character == '[' || in_brackets && character != ']';
                pattern.push(character);
            }
        }
    }
}
