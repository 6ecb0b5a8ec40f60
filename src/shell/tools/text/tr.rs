//! `tr`. Like GNU's, it works on bytes.

use crate::shell::tools::Tool;
use crate::shell::tools::call::{Call, Outcome, Stop};
use crate::shell::tools::filter::{Filter, Flow, stream};
use crate::shell::tools::options::{Options, Style};
use crate::shell::tools::pattern::{class_name, in_class, take, take_char, take_number};
use crate::shell::tools::printf::take_escape;

pub const TR: Tool =
    Tool::new("tr", "SET1 [SET2]", "c|C|complement d|delete s|squeeze-repeats t|truncate-set1", tr)
        .with_style(Style::Leading);

#[derive(Clone, Debug)]
struct Translate {
    /// What each byte becomes, if anything.
    table: Vec<Option<u8>>,
    squeezed: Vec<u8>,
    previous: Option<u8>,
}

fn tr(call: &mut Call, options: &Options) -> Outcome {
    let (deletes, squeezes) = (options.has("d"), options.has("s"));
    if let ([only], false, false) = (options.operands.as_slice(), deletes, squeezes) {
        return Err(Stop::Usage(format!(
            "missing operand after ‘{only}’\nTwo strings must be given when translating."
        )));
    }
    let sets = options
        .expect_operands(if deletes && squeezes { 2 } else { 1 }, if deletes && !squeezes { 1 } else { 2 })?;
    let mut first = parse_set(&sets[0], 0)?;
    if options.has("c") {
        first = (0..=u8::MAX).filter(|byte| !first.contains(byte)).collect();
    }
    let second = sets.get(1).map(|set| parse_set(set, first.len())).transpose()?;
    let mut table: Vec<Option<u8>> = (0..=u8::MAX).map(Some).collect();
    for (index, &byte) in first.iter().enumerate() {
        table[usize::from(byte)] = match &second {
            _ if deletes => None,
            Some(second) if index < second.len() || !options.has("t") => Some(
                *second
                    .get(index)
                    .or(second.last())
                    .ok_or("when not truncating set1, string2 must be non-empty")?,
            ),
            _ => continue,
        };
    }
    let mut squeezed = if squeezes { second.unwrap_or(first) } else { Vec::new() };
    squeezed.sort_unstable();
    squeezed.dedup();
    stream(call, &[], Box::new(Translate { table, squeezed, previous: None }))
}

/// `[x*]` repeats until the set has `full_length` bytes.
fn parse_set(mut text: &str, full_length: usize) -> Outcome<Vec<u8>> {
    let mut set = Vec::new();
    while !text.is_empty() {
        if let Some((class, rest)) = text.strip_prefix('[').and_then(class_name) {
            in_class(class, ' ').ok_or_else(|| format!("invalid character class ‘{class}’"))?;
            set.extend((0..=u8::MAX).filter(|&byte| in_class(class, byte.into()) == Some(true)));
            text = rest;
        } else if let Some((byte, count)) = take_repetition(&mut text) {
            set.resize(count.map_or(full_length.max(set.len()), |count| set.len() + count.min(256)), byte);
        } else {
            let low = take_member(&mut text);
            match low[..] {
                [low] if text.len() > 1 && take(&mut text, "-") => {
                    let high = take_member(&mut text)[0];
                    if high < low {
                        let range = format!("{}-{}", char::from(low), char::from(high));
                        return Err(format!(
                            "range-endpoints of '{range}' are in reverse collating sequence order"
                        )
                        .into());
                    }
                    set.extend(low..=high);
                }
                _ => set.extend(low),
            }
        }
    }
    Ok(set)
}

fn take_repetition(text: &mut &str) -> Option<(u8, Option<usize>)> {
    let mut rest = text.strip_prefix('[')?;
    let byte = *take_member(&mut rest).first()?;
    rest = rest.strip_prefix('*')?;
    let count = take_number(&mut rest);
    *text = rest.strip_prefix(']')?;
    Some((byte, count))
}

fn take_member(text: &mut &str) -> Vec<u8> {
    let escape = (text.len() > 1 && take(text, "\\")).then(|| take_escape(text)).flatten();
    escape.unwrap_or_else(|| take_char(text).map(String::from).unwrap_or_default().into_bytes())
}

impl Filter for Translate {
    fn needs_whole_lines(&self) -> bool {
        false
    }

    fn line(&mut self, call: &mut Call, line: &[u8]) -> Outcome<Flow> {
        let translated = line.iter().filter_map(|&byte| self.table[usize::from(byte)]);
        let is_kept =
            |&byte: &u8| self.previous.replace(byte) != Some(byte) || !self.squeezed.contains(&byte);
        call.print_bytes(&translated.filter(is_kept).collect::<Vec<u8>>());
        Ok(Flow::Continue)
    }
}
