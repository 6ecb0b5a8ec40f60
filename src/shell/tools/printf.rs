//! C's `printf` conversions and backslash escapes, shared by awk, seq, stat and the `printf` builtin.

use super::pattern::{take, take_char, take_number, take_while};
use crate::shell::quote::{Escapes, read_escape, unescape};

/// Larger widths and precisions are cut to this, so that `%999999999d` takes no memory to speak of.
const WIDEST: usize = 60_000;

/// One conversion, such as `%-8.2f`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Spec {
    pub flags: String,
    pub width: usize,
    pub precision: Option<usize>,
    pub conversion: char,
}

impl Spec {
    /// Reads the text after a `%` and gives what follows too. `star` supplies the number for each `*`.
    /// `None` when the text ends first.
    pub fn parse<'a>(mut text: &'a str, star: &mut dyn FnMut() -> i64) -> Option<(Self, &'a str)> {
        let mut flags = take_while(&mut text, |flag| "-+ #0'".contains(flag)).to_owned();
        let mut number =
            |text: &mut &str| if take(text, "*") { star() } else { take_number(text).unwrap_or(0) as i64 };
        let bounded = |number: i64| number.unsigned_abs().min(WIDEST as u64) as usize;
        let width = number(&mut text);
        if width < 0 {
            flags.push('-');
        }
        let precision =
            take(&mut text, ".").then(|| number(&mut text)).filter(|&digits| digits >= 0).map(bounded);
        take_while(&mut text, |length| "hlLjzt".contains(length));
        let conversion = take_char(&mut text)?;
        Some((Self { flags, width: bounded(width), precision, conversion }, text))
    }

    /// For `d i u o x X`.
    pub fn integer(&self, value: i64) -> String {
        let (prefix, digits) = match self.conversion {
            'u' => ("", (value as u64).to_string()),
            'o' => (self.marker("0", value), format!("{value:o}")),
            'x' => (self.marker("0x", value), format!("{value:x}")),
            'X' => (self.marker("0X", value), format!("{value:X}")),
            _ => (self.sign(value < 0), value.unsigned_abs().to_string()),
        };
        match self.precision {
            Some(0) if value == 0 => self.pad(prefix, "", false),
            Some(least) => self.pad(prefix, &format!("{digits:0>least$}"), false),
            None => self.pad(prefix, &digits, true),
        }
    }

    /// For `f F e E g G`.
    pub fn float(&self, value: f64) -> String {
        let (size, precision) = (value.abs(), self.precision.unwrap_or(6));
        let mut digits = match self.conversion.to_ascii_lowercase() {
            _ if value.is_nan() => "nan".to_owned(),
            _ if value.is_infinite() => "inf".to_owned(),
            'e' => scientific(size, precision),
            'g' => general(size, precision.max(1), self.flags.contains('#')),
            _ => format!("{size:.precision$}"),
        };
        if self.conversion.is_ascii_uppercase() {
            digits.make_ascii_uppercase();
        }
        // The sign of a NaN differs between processors.
        self.pad(self.sign(value.is_sign_negative() && !value.is_nan()), &digits, value.is_finite())
    }

    /// For `s c`. Width and precision count bytes, as in C.
    pub fn text(&self, text: &str) -> String {
        self.pad("", &text[..text.floor_char_boundary(self.precision.unwrap_or(text.len()))], false)
    }

    fn sign(&self, negative: bool) -> &'static str {
        if negative {
            "-"
        } else {
            ["+", " "].into_iter().find(|sign| self.flags.contains(sign)).unwrap_or("")
        }
    }

    fn marker(&self, marker: &'static str, value: i64) -> &'static str {
        if self.flags.contains('#') && value != 0 { marker } else { "" }
    }

    fn pad(&self, prefix: &str, body: &str, zeros_allowed: bool) -> String {
        let missing = self.width.saturating_sub(prefix.len() + body.len());
        if self.flags.contains('-') {
            [prefix, body, &" ".repeat(missing)].concat()
        } else if zeros_allowed && self.flags.contains('0') {
            [prefix, &"0".repeat(missing), body].concat()
        } else {
            [&" ".repeat(missing), prefix, body].concat()
        }
    }
}

fn mantissa_and_exponent(size: f64, precision: usize) -> (String, i64) {
    let text = format!("{size:.precision$e}");
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    (mantissa.to_owned(), exponent.parse().unwrap_or(0))
}

fn scientific(size: f64, precision: usize) -> String {
    let (mantissa, exponent) = mantissa_and_exponent(size, precision);
    format!("{mantissa}e{exponent:+03}")
}

fn general(size: f64, significant: usize, keep_zeros: bool) -> String {
    let trimmed = |digits: &str| match digits.contains('.') && !keep_zeros {
        true => digits.trim_end_matches('0').trim_end_matches('.').to_owned(),
        false => digits.to_owned(),
    };
    let (mantissa, exponent) = mantissa_and_exponent(size, significant - 1);
    if exponent < -4 || exponent >= significant as i64 {
        format!("{}e{exponent:+03}", trimmed(&mantissa))
    } else {
        trimmed(&format!("{size:.*}", (significant as i64 - 1 - exponent) as usize))
    }
}

/// Works out `\n`, `\t`, `\101`, `\x41`, `\u00e9` and the like. An unknown escape keeps its backslash.
pub(super) fn unescape_text(text: &str) -> String {
    String::from_utf8_lossy(&unescape(text, Escapes::Format).bytes).into_owned()
}

/// Takes one escape off the text that follows a backslash.
pub(super) fn take_escape(text: &mut &str) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    let taken = text.len() - read_escape(text.as_bytes(), Escapes::Format, &mut bytes).len();
    *text = &text[taken..];
    (taken > 0).then_some(bytes)
}

/// The number at the start of `text` and what follows it, as `strtod` reads decimals.
pub(super) fn leading_float(text: &str) -> Option<(f64, &str)> {
    let digits = |text: &mut &str| !take_while(text, |digit| digit.is_ascii_digit()).is_empty();
    let sign = |text: &mut &str| take(text, "-") || take(text, "+");
    let mut rest = text;
    sign(&mut rest);
    digits(&mut rest);
    if take(&mut rest, ".") {
        digits(&mut rest);
    }
    if let Some(mut exponent) = rest.strip_prefix(['e', 'E']) {
        sign(&mut exponent);
        if digits(&mut exponent) {
            rest = exponent;
        }
    }
    Some((text[..text.len() - rest.len()].parse().ok()?, rest))
}
