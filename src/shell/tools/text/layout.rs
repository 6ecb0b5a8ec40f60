//! The small tools that rearrange whole lines: `paste`, `tac`, `rev`, `nl`, `column` and `comm`.

use std::cmp::Ordering;

use crate::shell::tools::Tool;
use crate::shell::tools::call::{Call, Outcome, Stop, is_stdin, quoted};
use crate::shell::tools::filter::lines;
use crate::shell::tools::options::Options;
use crate::shell::tools::printf::{Spec, unescape_text};

pub const PASTE: Tool = Tool::new("paste", "[FILE]...", "d|delimiters: s|serial !z", paste);
pub const TAC: Tool = Tool::new("tac", "[FILE]...", "!brs", tac);
pub const REV: Tool = Tool::new("rev", "[FILE]...", "", rev);
pub const NL: Tool = Tool::new(
    "nl",
    "[FILE]...",
    "b|body-numbering: n|number-format: s|number-separator: v|starting-line-number: w|number-width: !dfhilp",
    nl,
);
pub const COLUMN: Tool =
    Tool::new("column", "[FILE]...", "o|output-separator: s|separator: t|table !cdeEHJlLnNORTWx", column);
pub const COMM: Tool = Tool::new("comm", "FILE1 FILE2", "1 2 3 !z", comm);

fn paste(call: &mut Call, options: &Options) -> Outcome {
    let delimiters: Vec<char> = unescape_text(options.value("d").unwrap_or("\t")).chars().collect();
    let print_row = |call: &mut Call, cells: &[&str]| {
        let mut between = delimiters.iter().cycle();
        for (index, cell) in cells.iter().enumerate() {
            if index > 0 {
                call.print(
                    &between.next().filter(|&&mark| mark != '\0').map(char::to_string).unwrap_or_default(),
                );
            }
            call.print(cell);
        }
        call.print("\n");
        call.spend(cells.len())
    };
    let names = options.operands_or("-");
    let texts = names.iter().map(|name| call.read_text(name)).collect::<Outcome<Vec<String>>>()?;
    let mut readers: Vec<_> = texts.iter().map(|text| text.split_terminator('\n')).collect();
    if options.has("s") {
        return readers.into_iter().try_for_each(|reader| print_row(call, &reader.collect::<Vec<_>>()));
    }
    // Every `-` takes the next line of the one standard input.
    let stdin = names.iter().position(|name| is_stdin(name)).unwrap_or(0);
    loop {
        let next_cell =
            |(index, name): (usize, &String)| readers[if is_stdin(name) { stdin } else { index }].next();
        let cells: Vec<Option<&str>> = names.iter().enumerate().map(next_cell).collect();
        if cells.iter().all(Option::is_none) {
            return Ok(());
        }
        print_row(call, &cells.into_iter().map(Option::unwrap_or_default).collect::<Vec<_>>())?;
    }
}

fn tac(call: &mut Call, options: &Options) -> Outcome {
    call.each(&options.operands_or("-"), &mut |call, name| {
        let bytes = call
            .read(name)?
            .map_err(|error| format!("failed to open {} for reading: {error}", quoted(name)))?;
        lines(&bytes).rev().for_each(|line| call.print_bytes(line));
        Ok(())
    })
}

fn rev(call: &mut Call, options: &Options) -> Outcome {
    call.each(&options.operands_or("-"), &mut |call, name| {
        let bytes = call.read(name)?.map_err(|error| format!("cannot open {name}: {error}"))?;
        let reversed = |line: &str| line.chars().rev().collect::<String>();
        call.print(&String::from_utf8_lossy(&bytes).split('\n').map(reversed).collect::<Vec<_>>().join("\n"));
        Ok(())
    })
}

fn nl(call: &mut Call, options: &Options) -> Outcome {
    let numbers_blank_lines = match options.value("b").unwrap_or("t") {
        "a" => true,
        "t" => false,
        style => return Err(Stop::unsupported(&format!("numbering style ‘{style}’"))),
    };
    let flags = match options.value("n").unwrap_or("rn") {
        "ln" => "-",
        "rn" => "",
        "rz" => "0",
        format => return Err(Stop::Usage(format!("invalid line numbering format: ‘{format}’"))),
    };
    let width = options.number("w", "line number field width")?.unwrap_or(6).min(1000);
    let spec = Spec { flags: flags.to_owned(), width, precision: None, conversion: 'd' };
    let separator = options.value("s").unwrap_or("\t");
    let mut number = options.number("v", "starting line number")?.unwrap_or(1) as i64;
    call.each(&options.operands_or("-"), &mut |call, name| {
        for line in call.read_text(name)?.split_terminator('\n') {
            if line.is_empty() && !numbers_blank_lines {
                call.print_line(&" ".repeat(width + separator.len()));
            } else {
                call.print_line(&[&spec.integer(number), separator, line].concat());
                number = number.saturating_add(1);
            }
            call.spend(1)?;
        }
        Ok(())
    })
}

fn column(call: &mut Call, options: &Options) -> Outcome {
    if !options.has("t") {
        return Err(Stop::unsupported("use without -t"));
    }
    let texts =
        options.operands_or("-").iter().map(|name| call.read_text(name)).collect::<Outcome<Vec<String>>>()?;
    let bytes = texts.iter().map(String::len).sum();
    call.spend_on_pairs(bytes, 64 + options.value("s").map_or(0, str::len))?;
    let filled_lines = texts.iter().flat_map(|text| text.lines()).filter(|line| !line.trim().is_empty());
    let rows: Vec<Vec<&str>> = filled_lines
        .map(|line| match options.value("s") {
            Some(separators) => line.split(|character| separators.contains(character)).collect(),
            None => line.split_whitespace().collect(),
        })
        .collect();
    let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for row in &rows {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.chars().count().max(*width);
        }
    }
    for row in &rows {
        for (index, width) in widths.iter().enumerate() {
            let cell = row.get(index).copied().unwrap_or_default();
            call.print(cell);
            if index + 1 < widths.len() {
                call.print(&" ".repeat(width - cell.chars().count()));
                call.print(options.value("o").unwrap_or("  "));
            }
            call.spend(1)?;
        }
        call.print("\n");
    }
    Ok(())
}

fn comm(call: &mut Call, options: &Options) -> Outcome {
    let names = options.expect_operands(2, 2)?;
    let texts = [call.read_text(&names[0])?, call.read_text(&names[1])?];
    let [mut left, mut right] = texts.each_ref().map(|text| text.split_terminator('\n').peekable());
    let shown = ["1", "2", "3"].map(|column| !options.has(column));
    loop {
        let order = match (left.peek(), right.peek()) {
            (None, None) => return Ok(()),
            (Some(left), Some(right)) => left.cmp(right),
            (Some(_), None) => Ordering::Less,
            (None, Some(_)) => Ordering::Greater,
        };
        let (column, line) = match order {
            Ordering::Less => (0, left.next()),
            Ordering::Greater => (1, right.next()),
            Ordering::Equal => (2, left.next().and(right.next())),
        };
        if shown[column] {
            call.print(&"\t".repeat(shown[..column].iter().filter(|&&shown| shown).count()));
            call.print_line(line.unwrap_or_default());
        }
    }
}
