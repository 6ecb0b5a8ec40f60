//! `wc`.

use crate::shell::files::FileError;
use crate::shell::tools::Tool;
use crate::shell::tools::call::{Call, Outcome, about, is_stdin};
use crate::shell::tools::options::Options;

pub const WC: Tool = Tool::new("wc", "[FILE]...", "c|bytes L|max-line-length l|lines m|chars w|words", wc);

/// The counts' options, in the order of their columns.
const COLUMNS: [&str; 5] = ["l", "w", "m", "c", "L"];
/// The column width when an input's size is not known beforehand.
const UNKNOWN_SIZE_WIDTH: usize = 7;

fn wc(call: &mut Call, options: &Options) -> Outcome {
    let mut columns: Vec<&str> = COLUMNS.into_iter().filter(|name| options.has(name)).collect();
    if columns.is_empty() {
        columns = vec!["l", "w", "c"];
    }
    let names = options.operands_or("-");
    let inputs = names.iter().map(|name| read(call, name)).collect::<Outcome<Vec<_>>>()?;
    let total_size = inputs.iter().flatten().fold(0, |sum: u64, input| sum.saturating_add(input.count("c")));
    let has_unknown_size = !call.stdin_is_file && names.iter().any(|name| is_stdin(name))
        || inputs.iter().any(|input| matches!(input, Err(FileError::IsAFolder)));
    let width = match (names.len(), columns.len()) {
        (1, 1) => 1,
        _ => total_size.to_string().len().max(if has_unknown_size { UNKNOWN_SIZE_WIDTH } else { 1 }),
    };
    let print = |call: &mut Call, counts: &[u64], name: Option<&str>| {
        let cells: Vec<String> =
            counts.iter().map(|count| format!("{count:width$}")).chain(name.map(Into::into)).collect();
        call.print_line(&cells.join(" "));
    };
    let mut totals = vec![0; columns.len()];
    for (name, input) in names.iter().zip(inputs) {
        let input = match input.inspect_err(|&error| call.complain(&about(name, error))) {
            Ok(input) => input,
            Err(FileError::IsAFolder) => Counted::default(),
            Err(_) => continue,
        };
        let counts: Vec<u64> = columns.iter().map(|column| input.count(column)).collect();
        print(call, &counts, Some(name.as_str()).filter(|_| !options.operands.is_empty()));
        for ((total, count), &column) in totals.iter_mut().zip(counts).zip(&columns) {
            *total = if column == "L" { count.max(*total) } else { count.saturating_add(*total) };
        }
    }
    if names.len() > 1 {
        print(call, &totals, Some("total"));
    }
    Ok(())
}

#[derive(Default)]
struct Counted {
    text: String,
    /// With a file's virtual size.
    size: u64,
}

fn read(call: &mut Call, name: &str) -> Outcome<Result<Counted, FileError>> {
    let size = call.files.metadata(call.caller, name).ok().filter(|_| !is_stdin(name)).map(|file| file.size);
    Ok(call.read(name)?.map(|bytes| Counted {
        size: size.unwrap_or(bytes.len() as u64),
        text: String::from_utf8_lossy(&bytes).into_owned(),
    }))
}

impl Counted {
    fn count(&self, column: &str) -> u64 {
        let width =
            |line: &str| line.chars().fold(0, |at, c| if c == '\t' { at / 8 * 8 + 8 } else { at + 1 });
        let count = match column {
            "l" => self.text.matches('\n').count(),
            "w" => self.text.split_whitespace().count(),
            "m" => self.text.chars().count(),
            "L" => self.text.lines().map(width).max().unwrap_or(0),
            _ => return self.size,
        };
        count as u64
    }
}
