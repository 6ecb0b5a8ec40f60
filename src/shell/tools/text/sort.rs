//! `sort` and `uniq`.

use std::cmp::Ordering;

use crate::shell::files::OpenMode;
use crate::shell::tools::Tool;
use crate::shell::tools::call::{Call, Outcome, Stop, about};
use crate::shell::tools::options::Options;
use crate::shell::tools::pattern::{take, take_number, take_while};
use crate::shell::tools::printf::leading_float;

pub const SORT: Tool = Tool::new(
    "sort",
    "[FILE]...",
    "b|ignore-leading-blanks c|check f|ignore-case g|general-numeric-sort h|human-numeric-sort k|key: \
     n|numeric-sort o|output: r|reverse s|stable t|field-separator: u|unique V|version-sort !CdimMRSTz",
    sort,
)
.failing_with(2);
pub const UNIQ: Tool = Tool::new(
    "uniq",
    "[INPUT [OUTPUT]]",
    "c|count d|repeated f|skip-fields: i|ignore-case s|skip-chars: u|unique w|check-chars: !Dz",
    uniq,
);

/// The options that a key may have of its own.
const MODIFIERS: &str = "bfghnrV";

struct Key {
    start: Position,
    end: Option<Position>,
    modifiers: String,
}

/// `FIELD.CHARACTER`, counted from 1. Character 0 stands for the field's own start or end.
#[derive(Clone, Copy)]
struct Position {
    field: usize,
    character: usize,
}

/// A line with its keys cut out and read once, not at every comparison.
struct Keyed<'a> {
    line: &'a str,
    values: Vec<Value<'a>>,
}

enum Value<'a> {
    Text(&'a str),
    Folded(String),
    Version(&'a str),
    /// The rank of a suffix such as `G` counts before the number.
    Number {
        rank: i32,
        number: f64,
    },
}

fn sort(call: &mut Call, options: &Options) -> Outcome {
    let keys = keys(options)?;
    let separator =
        options.value("t").map(|text| text.parse().map_err(|_| format!("multi-character tab ‘{text}’")));
    let separator: Option<char> = separator.transpose()?;
    let names = options.operands_or("-");
    let text = read_all(call, &names)?;
    let keyed = |line| Keyed { line, values: keys.iter().map(|key| key.value(line, separator)).collect() };
    call.spend(text.matches('\n').count().saturating_mul(4 + keys.len()))?;
    call.spend_on_pairs(text.len(), 8 * keys.len())?;
    let mut lines: Vec<Keyed> = text.split_terminator('\n').map(keyed).collect();
    let (unique, reverse) = (options.has("u"), options.has("r"));
    let breaks_ties = !unique && !options.has("s");
    let compare = |left: &Keyed, right: &Keyed| {
        let values = keys.iter().zip(left.values.iter().zip(&right.values));
        let mut orders = values.map(|(key, (left, right))| reversed_if(key.has('r'), left.compare(right)));
        let whole_lines = || breaks_ties.then(|| reversed_if(reverse, left.line.cmp(right.line)));
        orders.find(|order| order.is_ne()).or_else(whole_lines).unwrap_or(Ordering::Equal)
    };
    if options.has("c") {
        let Some(index) = lines.windows(2).position(|pair| compare(&pair[0], &pair[1]).is_gt()) else {
            return Ok(());
        };
        call.warn(&format!("{}:{}: disorder: {}", names[0], index + 2, lines[index + 1].line));
        return Err(Stop::exit(1));
    }
    lines.sort_by(compare);
    if unique {
        lines.dedup_by(|later, earlier| compare(earlier, later).is_eq());
    }
    deliver(call, options.value("o"), &lines.iter().flat_map(|keyed| [keyed.line, "\n"]).collect::<String>())
}

fn read_all(call: &mut Call, names: &[String]) -> Outcome<String> {
    let mut text = String::new();
    for name in names {
        let bytes = call.read(name)?.map_err(|error| format!("cannot read: {}", about(name, error)))?;
        text.push_str(&String::from_utf8_lossy(&bytes));
        if bytes.last().is_some_and(|&last| last != b'\n') {
            text.push('\n');
        }
    }
    Ok(text)
}

fn deliver(call: &mut Call, file: Option<&str>, text: &str) -> Outcome {
    let name = file.unwrap_or("/dev/stdout");
    let sink = call.open_sink(name, OpenMode::Truncate);
    sink.and_then(|mut sink| call.write_to(&mut sink, text.as_bytes()))
        .map_err(|error| about(name, error).into())
}

fn keys(options: &Options) -> Outcome<Vec<Key>> {
    let global: String =
        options.given.iter().map(|given| given.name).filter(|&name| MODIFIERS.contains(name)).collect();
    let specifications = if options.has("k") { options.values("k") } else { vec!["1"] };
    let parse = |text| {
        Key::parse(text, &global).ok_or_else(|| format!("invalid field specification ‘{text}’").into())
    };
    specifications.into_iter().map(parse).collect()
}

impl Key {
    fn parse(mut text: &str, global_modifiers: &str) -> Option<Self> {
        let mut modifiers = String::new();
        let mut position = |text: &mut &str| {
            let field = take_number(text).filter(|&field| field > 0)?;
            let character = if take(text, ".") { take_number(text)? } else { 0 };
            modifiers.push_str(take_while(text, |letter| MODIFIERS.contains(letter)));
            Some(Position { field, character })
        };
        let start = position(&mut text)?;
        let end = if take(&mut text, ",") { Some(position(&mut text)?) } else { None };
        let modifiers = if modifiers.is_empty() { global_modifiers.to_owned() } else { modifiers };
        text.is_empty().then_some(Self { start, end, modifiers })
    }

    fn has(&self, modifier: char) -> bool {
        self.modifiers.contains(modifier)
    }

    fn value<'a>(&self, line: &'a str, separator: Option<char>) -> Value<'a> {
        let offset = |position: Position, characters: usize| {
            let field = skip_fields(line, position.field - 1, separator);
            let field = if self.has('b') { field.trim_start_matches(is_blank) } else { field };
            line.ceil_char_boundary(line.len() - field.len() + characters)
        };
        let start = offset(self.start, self.start.character.saturating_sub(1));
        let end = self.end.map_or(line.len(), |end| match end.character {
            0 => line.len() - after_field(skip_fields(line, end.field - 1, separator), separator).len(),
            characters => offset(end, characters),
        });
        let text = line.get(start..end).unwrap_or_default();
        if self.has('g') {
            let number = leading_float(text.trim_start()).map_or(f64::NEG_INFINITY, |(number, _)| number);
            Value::Number { rank: 0, number }
        } else if self.has('n') || self.has('h') {
            let mut rest = text.trim_start();
            let digits = take_while(&mut rest, |digit| digit.is_ascii_digit() || "-.".contains(digit));
            let number = leading_float(digits).map_or(0.0, |(number, _)| number);
            let suffix = rest.chars().next().filter(|_| self.has('h') && number != 0.0);
            let rank = suffix
                .and_then(|suffix| " KMGTPE".find(if suffix == 'k' { 'K' } else { suffix }))
                .unwrap_or(0) as i32;
            Value::Number { rank: if number < 0.0 { -rank } else { rank }, number }
        } else if self.has('V') {
            Value::Version(text)
        } else if self.has('f') {
            Value::Folded(text.to_ascii_uppercase())
        } else {
            Value::Text(text)
        }
    }
}

impl Value<'_> {
    fn compare(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Text(left), Self::Text(right)) => left.cmp(right),
            (Self::Folded(left), Self::Folded(right)) => left.cmp(right),
            (Self::Version(left), Self::Version(right)) => compare_versions(left, right),
            (Self::Number { rank, number }, Self::Number { rank: other_rank, number: other }) => {
                rank.cmp(other_rank).then(number.partial_cmp(other).unwrap_or(Ordering::Equal))
            }
            _ => Ordering::Equal,
        }
    }
}

/// Runs of digits compare as numbers; among the rest `~` comes first, then the end, letters and other marks.
pub fn compare_versions(mut left: &str, mut right: &str) -> Ordering {
    let part = |text: &mut &str| {
        let weight = |byte: u8| match byte {
            b'~' => -1,
            _ => i32::from(byte) + if byte.is_ascii_alphabetic() { 0 } else { 256 },
        };
        let words: Vec<i32> =
            take_while(text, |c| !c.is_ascii_digit()).bytes().map(weight).chain([0]).collect();
        let digits = take_while(text, |c| c.is_ascii_digit()).trim_start_matches('0').to_owned();
        (words, digits.len(), digits)
    };
    let mut order = Ordering::Equal;
    while order.is_eq() && !(left.is_empty() && right.is_empty()) {
        order = part(&mut left).cmp(&part(&mut right));
    }
    order
}

fn reversed_if(reverse: bool, order: Ordering) -> Ordering {
    if reverse { order.reverse() } else { order }
}

fn is_blank(character: char) -> bool {
    matches!(character, ' ' | '\t')
}

/// Without a separator, a field starts with the blanks before it.
fn after_field(text: &str, separator: Option<char>) -> &str {
    match separator {
        Some(separator) => text.trim_start_matches(|character| character != separator),
        None => text.trim_start_matches(is_blank).trim_start_matches(|character| !is_blank(character)),
    }
}

fn skip_fields(mut text: &str, count: usize, separator: Option<char>) -> &str {
    for _ in 0..count.min(text.len()) {
        text = after_field(text, separator);
        text = separator.and_then(|separator| text.strip_prefix(separator)).unwrap_or(text);
    }
    text
}

fn uniq(call: &mut Call, options: &Options) -> Outcome {
    let operands = options.expect_operands(0, 2)?;
    let fields = options.number("f", "number of fields to skip")?.unwrap_or(0);
    let skipped = options.number("s", "number of bytes to skip")?.unwrap_or(0);
    let width = options.number("w", "number of bytes to compare")?.unwrap_or(usize::MAX);
    let ignores_case = options.has("i");
    let key = |line| {
        let bytes = skip_fields(line, fields, None).bytes().skip(skipped).take(width);
        bytes.map(move |byte| if ignores_case { byte.to_ascii_lowercase() } else { byte })
    };
    let text = call.read_text(operands.first().map_or("-", String::as_str))?;
    call.spend(text.matches('\n').count())?;
    let lines: Vec<&str> = text.split_terminator('\n').collect();
    let mut output = String::new();
    for group in lines.chunk_by(|left, right| key(left).eq(key(right))) {
        if !options.has(if group.len() > 1 { "u" } else { "d" }) {
            let count = if options.has("c") { format!("{:7} ", group.len()) } else { String::new() };
            output.extend([&count, group[0], "\n"]);
        }
    }
    deliver(call, operands.get(1).map(String::as_str), &output)
}
