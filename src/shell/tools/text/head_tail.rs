//! `head` and `tail`.

use crate::shell::files::{FileError, OpenFile, OpenMode};
use crate::shell::tools::call::{Call, Outcome, Stop, cannot, is_stdin, quoted};
use crate::shell::tools::filter::{Filter, Flow, lines, stream};
use crate::shell::tools::options::{Options, Style, parse_count};
use crate::shell::tools::run::Task;
use crate::shell::tools::{Status, Tool};

pub const HEAD: Tool = Tool::new("head", "[FILE]...", "c|bytes: n|lines: q|quiet|silent v|verbose !z", head)
    .with_style(Style::NumberMeans("n"));
pub const TAIL: Tool =
    Tool::new("tail", "[FILE]...", "c|bytes: f|follow F n|lines: q|quiet|silent v|verbose !sz", tail)
        .with_style(Style::NumberMeans("n"));

/// Input that is held back until its end is known is trimmed whenever it grows by this much.
const TRIM_EVERY: usize = 64 << 10;

/// Splits each input at a count of lines or bytes, and prints one side.
#[derive(Clone, Debug)]
struct Excerpt {
    count: usize,
    in_bytes: bool,
    from_end: bool,
    prints_first_part: bool,
    headers: Headers,
    passed: usize,
    held: Vec<u8>,
}

#[derive(Clone, Debug)]
struct Headers {
    wanted: bool,
    last: Option<String>,
}

fn head(call: &mut Call, options: &Options) -> Outcome {
    stream(call, &options.operands, Box::new(Excerpt::new(options, true)?))
}

fn tail(call: &mut Call, options: &Options) -> Outcome {
    let mut excerpt = Excerpt::new(options, false)?;
    let names = &options.operands;
    if options.last_of(&["f", "F"]).is_none() || names.iter().all(|name| is_stdin(name)) {
        return stream(call, names, Box::new(excerpt));
    }
    let by_name = options.has("F");
    let mut followed = Vec::new();
    for name in names {
        let mut opened = call.files.open(call.caller, name, OpenMode::Read);
        let is_assumed = opened.is_err_and(|error| call.assumes(name, error));
        match &mut opened {
            Err(_) if is_assumed => {}
            Ok(file) => {
                excerpt.begin_file(call, name);
                for line in lines(&call.files.read_from(file, usize::MAX)) {
                    excerpt.line(call, line)?;
                }
                excerpt.end_file(call)?;
            }
            Err(error) => excerpt.unreadable(call, name, *error),
        }
        if opened.is_ok() || by_name || is_assumed {
            followed.push(Followed { name: name.clone(), file: opened.ok() });
        }
    }
    if followed.is_empty() {
        return Err("no files remaining".into());
    }
    call.task = Some(Box::new(Follow { followed, by_name, headers: excerpt.headers }));
    Ok(())
}

impl Excerpt {
    fn new(options: &Options, prints_first_part: bool) -> Outcome<Self> {
        let unit = options.last_of(&["c", "n"]).unwrap_or("n");
        let text = options.value(unit).unwrap_or("10");
        let from_end = if prints_first_part { text.starts_with('-') } else { !text.starts_with('+') };
        let (digits, scale) = match text.strip_prefix('-').unwrap_or(text) {
            text if let Some(digits) = text.strip_suffix(['K', 'k']) => (digits, 1 << 10),
            text if let Some(digits) = text.strip_suffix('M') => (digits, 1 << 20),
            digits => (digits, 1),
        };
        let what = if unit == "c" { "number of bytes" } else { "number of lines" };
        let count = parse_count(digits, what)?.saturating_mul(scale);
        let wanted = options.last_of(&["q", "v"]).map_or(options.operands.len() > 1, |name| name == "v");
        Ok(Self {
            // `tail -n +3` starts at line 3, so it passes two.
            count: if prints_first_part || from_end { count } else { count.saturating_sub(1) },
            in_bytes: unit == "c",
            from_end,
            prints_first_part,
            headers: Headers { wanted, last: None },
            passed: 0,
            held: Vec::new(),
        })
    }

    /// Lets go of all but the last `count` units held.
    fn trim(&mut self, call: &mut Call) {
        let kept = match self.in_bytes {
            true => self.count.min(self.held.len()),
            false => lines(&self.held).rev().take(self.count).map(<[u8]>::len).sum(),
        };
        let first_part = self.held.drain(..self.held.len() - kept);
        if self.prints_first_part {
            call.print_bytes(first_part.as_slice());
        }
    }

    fn flow(&self) -> Flow {
        Flow::until(self.prints_first_part && !self.from_end && self.passed == self.count)
    }
}

impl Filter for Excerpt {
    fn needs_whole_lines(&self) -> bool {
        false
    }

    fn begin_file(&mut self, call: &mut Call, name: &str) -> Flow {
        self.headers.print(call, name);
        self.passed = 0;
        self.flow()
    }

    fn line(&mut self, call: &mut Call, line: &[u8]) -> Outcome<Flow> {
        if self.from_end {
            self.held.extend_from_slice(line);
            if self.held.len() % TRIM_EVERY < line.len() {
                call.spend_on_text(self.held.len())?;
                self.trim(call);
            }
            return Ok(Flow::Continue);
        }
        let wanted = self.count - self.passed;
        let split = if self.in_bytes || wanted == 0 { wanted.min(line.len()) } else { line.len() };
        let (first, second) = line.split_at(split);
        self.passed += if self.in_bytes { split } else { usize::from(first.ends_with(b"\n")) };
        call.print_bytes(if self.prints_first_part { first } else { second });
        Ok(self.flow())
    }

    fn end_file(&mut self, call: &mut Call) -> Outcome {
        self.trim(call);
        let last_part = std::mem::take(&mut self.held);
        if !self.prints_first_part {
            call.print_bytes(&last_part);
        }
        Ok(())
    }

    fn unreadable(&self, call: &mut Call, name: &str, error: FileError) {
        call.complain(&match error {
            FileError::IsAFolder => format!("error reading {}: {error}", quoted(name)),
            _ => format!("cannot open {} for reading: {error}", quoted(name)),
        });
    }
}

impl Headers {
    fn print(&mut self, call: &mut Call, name: &str) {
        if self.wanted {
            let gap = if self.last.replace(name.to_owned()).is_some() { "\n" } else { "" };
            call.print_line(&format!("{gap}==> {} <==", if name == "-" { "standard input" } else { name }));
        }
    }
}

/// `tail -f` after its first output.
#[derive(Clone, Debug)]
struct Follow {
    followed: Vec<Followed>,
    by_name: bool,
    headers: Headers,
}

#[derive(Clone, Debug)]
struct Followed {
    name: String,
    file: Option<OpenFile>,
}

impl Task for Follow {
    fn advance(&mut self, call: &mut Call) -> Outcome {
        for followed in &mut self.followed {
            followed.notice_changes(call, self.by_name)?;
            let Some(file) = &mut followed.file else { continue };
            let bytes = call.files.read_from(file, usize::MAX);
            if !bytes.is_empty() && self.headers.last.as_ref() != Some(&followed.name) {
                self.headers.print(call, &followed.name);
            }
            call.print_bytes(&bytes);
        }
        Err(Stop::Pause(Status::WatchingFiles))
    }
}

impl Followed {
    fn notice_changes(&mut self, call: &mut Call, by_name: bool) -> Outcome {
        let Ok(current) = call.files.metadata(call.caller, &self.name) else { return Ok(()) };
        match &mut self.file {
            Some(file) if file.id == current.id && current.size < file.position as u64 => {
                call.warn(&format!("{}: file truncated", self.name));
                file.position = 0;
            }
            file if by_name && file.is_none_or(|file| file.id != current.id) => {
                let opened = call.files.open(call.caller, &self.name, OpenMode::Read);
                let previous = file.replace(opened.map_err(|error| cannot("open", &self.name, error))?);
                let change = if previous.is_some() { "been replaced" } else { "appeared" };
                call.warn(&format!("{} has {change};  following new file", quoted(&self.name)));
            }
            _ => {}
        }
        Ok(())
    }
}
