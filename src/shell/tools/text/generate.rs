//! `seq` and `yes`, which write a little at a time so that a reader can end them.

use crate::shell::tools::call::{Call, Outcome, Stop};
use crate::shell::tools::options::{Options, Style};
use crate::shell::tools::printf::{Spec, leading_float};
use crate::shell::tools::run::Task;
use crate::shell::tools::{Status, Tool};

pub const SEQ: Tool =
    Tool::new("seq", "[FIRST [INCREMENT]] LAST", "f|format: s|separator: w|equal-width", seq)
        .with_style(Style::Leading);
pub const YES: Tool = Tool::new("yes", "[STRING]...", "", yes);

const BYTES_PER_STEP: usize = 4096;
const MOST_PIECES: u32 = 1_000_000;
const MOST_BYTES: usize = 8 << 20;
/// A terminal has to draw what it is sent.
const MOST_BYTES_TO_TERMINAL: usize = 128 << 10;

#[derive(Clone, Debug)]
struct Generator {
    source: Source,
    pieces: u32,
    bytes: usize,
}

#[derive(Clone, Debug)]
enum Source {
    Line(String),
    Numbers(Sequence),
}

#[derive(Clone, Debug)]
struct Sequence {
    first: f64,
    increment: f64,
    count: f64,
    prefix: String,
    spec: Spec,
    suffix: String,
    separator: String,
}

fn yes(call: &mut Call, options: &Options) -> Outcome {
    generate(call, Source::Line(options.operands_or("y").join(" ") + "\n"))
}

fn seq(call: &mut Call, options: &Options) -> Outcome {
    let texts = match options.expect_operands(1, 3)? {
        [last] => ["1", "1", last],
        [first, last] => [first, "1", last],
        all => [&all[0], &all[1], &all[2]].map(String::as_str),
    };
    let number = |text: &str| match leading_float(text.trim_start()) {
        Some((number, "")) => Ok(number),
        _ => Err(Stop::Usage(format!("invalid floating point argument: ‘{text}’"))),
    };
    let (first, increment, last) = (number(texts[0])?, number(texts[1])?, number(texts[2])?);
    if increment == 0.0 {
        return Err(Stop::Usage(format!("invalid Zero increment value: ‘{}’", texts[1])));
    }
    let (prefix, mut spec, suffix) = match options.value("f") {
        Some(format) => split_format(format)?,
        None => split_format(&format!("%0.{}f", decimals(texts[0]).max(decimals(texts[1]))))?,
    };
    if options.has("w") {
        let whole_digits = |text: &str| text.split('.').next().map_or(0, str::len);
        let fraction = spec.precision.filter(|&digits| digits > 0).map_or(0, |digits| digits + 1);
        spec.width = whole_digits(texts[0]).max(whole_digits(texts[2])).max(1) + fraction;
    }
    // The allowance keeps the last number of `seq 0 0.1 0.3`, which binary fractions overshoot.
    let count = libm::floor((last - first) / increment + 1e-10) + 1.0;
    let separator = options.value("s").unwrap_or("\n").to_owned();
    generate(call, Source::Numbers(Sequence { first, increment, count, prefix, spec, suffix, separator }))
}

fn decimals(number: &str) -> i64 {
    let (mantissa, exponent) = number.split_once(['e', 'E']).unwrap_or((number, "0"));
    let written = mantissa.split_once('.').map_or(0, |(_, fraction)| fraction.len() as i64);
    (written - i64::from(exponent.parse::<i32>().unwrap_or(0))).max(0)
}

fn split_format(format: &str) -> Outcome<(String, Spec, String)> {
    let hidden = format.replace("%%", "\0");
    let (prefix, rest) =
        hidden.split_once('%').ok_or_else(|| format!("format ‘{format}’ has no % directive"))?;
    let (spec, suffix) =
        Spec::parse(rest, &mut || 0).ok_or_else(|| format!("format ‘{format}’ ends in %"))?;
    if !"eEfFgG".contains(spec.conversion) {
        return Err(format!("format ‘{format}’ has unknown %{} directive", spec.conversion).into());
    }
    Ok((prefix.replace('\0', "%"), spec, suffix.replace('\0', "%")))
}

fn generate(call: &mut Call, source: Source) -> Outcome {
    call.task = Some(Box::new(Generator { source, pieces: 0, bytes: 0 }));
    Ok(())
}

impl Task for Generator {
    fn advance(&mut self, call: &mut Call) -> Outcome {
        let most_bytes = if call.stdout_is_terminal { MOST_BYTES_TO_TERMINAL } else { MOST_BYTES };
        let mut text = String::new();
        while text.len() < BYTES_PER_STEP {
            match &self.source {
                Source::Line(line) => text.push_str(line),
                Source::Numbers(sequence) if f64::from(self.pieces) < sequence.count => {
                    sequence.write(self.pieces.into(), &mut text);
                }
                Source::Numbers(_) => {
                    call.print(&text);
                    return Ok(());
                }
            }
            self.pieces += 1;
        }
        call.print(&text);
        self.bytes += text.len();
        if self.pieces > MOST_PIECES || self.bytes > most_bytes {
            return Err(call.over_limit("wrote too much"));
        }
        Err(Stop::Pause(Status::HasMoreOutput))
    }
}

impl Sequence {
    fn write(&self, index: f64, text: &mut String) {
        let number = self.first + index * self.increment;
        // Whole numbers print several times faster as integers.
        let is_whole = self.spec.conversion == 'f' && self.spec.precision == Some(0) && self.spec.width == 0;
        let digits = match number as i64 {
            whole if is_whole && whole as f64 == number => whole.to_string(),
            _ => self.spec.float(number),
        };
        let end = if index + 1.0 < self.count { &self.separator } else { "\n" };
        text.extend([&self.prefix, &digits, &self.suffix, end]);
    }
}
