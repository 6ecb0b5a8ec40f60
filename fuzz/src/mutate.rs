//! Changes to whole numbers, words and lines, which libFuzzer's changes to bytes are slow to come upon.

use std::ops::Range;

use fastrand::Rng;

/// The edges of each type of number, and of what fits in memory or in a format's width.
const NUMBERS: &str = "0 1 -1 255 256 65535 65536 70000 1000000 999999999 2147483647 2147483648 -2147483648 \
    4294967294 4294967295 4294967296 99999999999 9007199254740993 999999999999999 9223372036854775807 \
    -9223372036854775808 9223372036854775808 18446744073709551615 99999999999999999999999 0.0 1e-300 1e308 \
    1e999 nan inf -inf UNLIMITED";
/// Characters of several bytes: letters, a digit, spaces, and two whose other case has another length.
const CHARACTERS: &str = "é–“😀٣\u{a0}\u{2003}\u{feff}İK\0\r\t\n\\'\"";

pub struct Mutator {
    dictionary: Vec<String>,
    lines: Vec<String>,
}

impl Mutator {
    pub fn new(dictionary: Vec<String>, seeds: &[String]) -> Self {
        let lines = seeds.iter().flat_map(|seed| seed.lines()).map(|line| format!("{line}\n")).collect();
        Self { dictionary, lines }
    }

    /// `None` leaves the change to libFuzzer.
    pub fn mutate(&self, input: &[u8], seed: u32) -> Option<Vec<u8>> {
        let random = &mut Rng::with_seed(seed.into());
        let at = random.usize(..=input.len());
        let is_in_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
        let word = run_of(input, random, is_in_word).unwrap_or(at..at);
        let line = run_of(input, random, |byte| byte != b'\n').unwrap_or(at..at);
        let edge = random.choice([word.start, word.end, at])?;
        let number = random.choice(NUMBERS.split(' ').collect::<Vec<_>>())?;
        let known = random.choice(&self.dictionary)?;
        let (place, text): (Range<usize>, Vec<u8>) = match random.u8(..20) {
            0..4 => (run_of(input, random, |byte| byte.is_ascii_digit()).unwrap_or(word), number.into()),
            4 => (word, number.into()),
            5 | 6 => (edge..edge, random.choice(CHARACTERS.chars().collect::<Vec<_>>())?.to_string().into()),
            7 | 8 => (word, known.clone().into()),
            9 => (edge..edge, known.clone().into()),
            10 => {
                let before = random.choice([" ", " -", " --", ",", "\n"])?;
                let after = random.choice(["", "=", " ", " = "])?;
                let value = if after.is_empty() { "" } else { random.choice([number, "1", "a"])? };
                (line.end..line.end, format!("{before}{known}{after}{value}").into())
            }
            11 => (random.choice([word, edge.clamp(line.start, line.end)..line.end, line])?, Vec::new()),
            12 => (line.start..line.start, random.choice(&self.lines)?.clone().into()),
            13 => {
                let other: Vec<&str> = random.choice(&self.lines)?.split_whitespace().collect();
                (line.end..line.end, format!(" {}", random.choice(other)?).into())
            }
            14 if random.u8(..4) == 0 => {
                let piece = &input[edge..input.len().min(edge + random.usize(1..8))];
                (edge..edge, piece.repeat(random.choice([3, 30, 1000])?))
            }
            _ => return None,
        };
        Some([&input[..place.start], &text, &input[place.end..]].concat())
    }
}

/// One of the runs of such bytes.
fn run_of(input: &[u8], random: &mut Rng, is_in: impl Fn(u8) -> bool) -> Option<Range<usize>> {
    let starts = (0..input.len()).filter(|&at| is_in(input[at]) && (at == 0 || !is_in(input[at - 1])));
    let start = random.choice(starts.collect::<Vec<_>>())?;
    Some(start..start + input[start..].iter().take_while(|&&byte| is_in(byte)).count())
}
