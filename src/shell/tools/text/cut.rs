//! `cut`.

use std::ops::RangeInclusive;

use crate::shell::tools::Tool;
use crate::shell::tools::call::{Call, Outcome, Stop};
use crate::shell::tools::filter::{Filter, Flow, stream, without_newline};
use crate::shell::tools::options::Options;

pub const CUT: Tool = Tool::new(
    "cut",
    "[FILE]...",
    "c|b|characters|bytes: complement d|delimiter: f|fields: output-delimiter: s|only-delimited !nz",
    cut,
);

#[derive(Clone, Debug)]
struct Cut {
    ranges: Vec<RangeInclusive<usize>>,
    complement: bool,
    /// `None` cuts bytes, not fields.
    delimiter: Option<u8>,
    joiner: Vec<u8>,
    only_delimited: bool,
}

fn cut(call: &mut Call, options: &Options) -> Outcome {
    let usage = |message: &str| Err(Stop::Usage(message.to_owned()));
    let (list, delimiter) =
        match (options.value("c"), options.value("f"), options.value("d").map(str::as_bytes)) {
            (None, None, _) => return usage("you must specify a list of bytes, characters, or fields"),
            (Some(_), Some(_), _) => return usage("only one list may be specified"),
            (_, _, Some([_, _, ..])) => return usage("the delimiter must be a single character"),
            (Some(_), _, Some(_)) => {
                return usage("an input delimiter may be specified only when operating on fields");
            }
            (Some(list), _, None) => (list, None),
            (_, Some(list), delimiter) => {
                (list, Some(delimiter.map_or(b'\t', |bytes| bytes.first().copied().unwrap_or(0))))
            }
        };
    let ranges: Result<_, _> =
        list.split([',', ' ']).map(|range| parse_range(range, delimiter.is_some())).collect();
    let cut = Cut {
        ranges: ranges.map_err(Stop::Usage)?,
        complement: options.has("complement"),
        delimiter,
        joiner: options.value("output-delimiter").map_or(delimiter.as_slice(), str::as_bytes).to_vec(),
        only_delimited: options.has("s"),
    };
    stream(call, &options.operands, Box::new(cut))
}

fn parse_range(text: &str, of_fields: bool) -> Result<RangeInclusive<usize>, String> {
    let (one, many) = if of_fields {
        ("field value", "fields")
    } else {
        ("byte/character position", "byte/character positions")
    };
    let bound = |digits: &str, default| match digits.parse() {
        _ if digits.is_empty() && !text.is_empty() => Ok(default),
        Err(_) if !text.is_empty() => Err(format!("invalid {one} ‘{digits}’")),
        Ok(0) | Err(_) => Err(format!("{many} are numbered from 1")),
        Ok(number) => Ok(number),
    };
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let range = bound(first, 1)?..=bound(last, usize::MAX)?;
    match text {
        "-" => Err("invalid range with no endpoint: -".to_owned()),
        _ if range.is_empty() => Err("invalid decreasing range".to_owned()),
        _ => Ok(range),
    }
}

impl Cut {
    fn selects(&self, number: usize) -> bool {
        self.ranges.iter().any(|range| range.contains(&number)) != self.complement
    }
}

impl Filter for Cut {
    fn line(&mut self, call: &mut Call, line: &[u8]) -> Outcome<Flow> {
        let line = without_newline(line);
        call.spend_on_pairs(line.len(), 16 + 2 * self.ranges.len())?;
        let parts: Vec<&[u8]> = match self.delimiter {
            Some(delimiter) => line.split(|&byte| byte == delimiter).collect(),
            None => line.chunks(1).collect(),
        };
        let is_undelimited = self.delimiter.is_some() && parts.len() == 1;
        if is_undelimited && self.only_delimited {
            return Ok(Flow::Continue);
        }
        let selected = (1..).zip(parts).filter(|&(number, _)| is_undelimited || self.selects(number));
        for (index, (number, part)) in selected.enumerate() {
            if index > 0 && (self.delimiter.is_some() || !self.selects(number - 1)) {
                call.print_bytes(&self.joiner);
            }
            call.print_bytes(part);
        }
        call.print("\n");
        Ok(Flow::Continue)
    }
}
