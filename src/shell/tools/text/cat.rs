//! `cat`, `tee` and the pagers: the tools that pass their input on as it comes.

use crate::shell::files::OpenMode;
use crate::shell::tools::Tool;
use crate::shell::tools::call::{Call, Outcome, Sink, about};
use crate::shell::tools::filter::{Filter, Flow, stream};
use crate::shell::tools::options::Options;

pub const CAT: Tool = Tool::new(
    "cat",
    "[FILE]...",
    "A|show-all b|number-nonblank e E|show-ends n|number s|squeeze-blank t T|show-tabs u v|show-nonprinting",
    cat,
);
/// With no screen to fill, a pager's options for scrolling and colour are all met by printing everything.
pub const LESS: Tool = Tool::new("less", "[FILE]...", "F R r S X !ceEfgGiIJKmMnNpqQsuUwW", page);
pub const MORE: Tool = Tool::new("more", "[FILE]...", "!cdflnpsu", page);
pub const TEE: Tool = Tool::new("tee", "[FILE]...", "a|append !ip", tee);

#[derive(Clone, Debug, Default)]
struct Cat {
    numbers: bool,
    numbers_blank_lines: bool,
    squeezes: bool,
    shows_ends: bool,
    shows_tabs: bool,
    shows_controls: bool,
    line_number: usize,
    within_line: bool,
    after_blank: bool,
}

fn cat(call: &mut Call, options: &Options) -> Outcome {
    let any = |names: &[&str]| options.last_of(names).is_some();
    let cat = Cat {
        numbers: any(&["n", "b"]),
        numbers_blank_lines: !options.has("b"),
        squeezes: options.has("s"),
        shows_ends: any(&["A", "e", "E"]),
        shows_tabs: any(&["A", "t", "T"]),
        shows_controls: any(&["A", "e", "t", "v"]),
        ..Cat::default()
    };
    stream(call, &options.operands, Box::new(cat))
}

fn page(call: &mut Call, options: &Options) -> Outcome {
    stream(call, &options.operands, Box::new(Cat::default()))
}

impl Filter for Cat {
    fn needs_whole_lines(&self) -> bool {
        false
    }

    fn line(&mut self, call: &mut Call, line: &[u8]) -> Outcome<Flow> {
        let is_blank = !self.within_line && line == b"\n";
        if std::mem::replace(&mut self.after_blank, is_blank) && is_blank && self.squeezes {
            return Ok(Flow::Continue);
        }
        if self.numbers && !self.within_line && (self.numbers_blank_lines || !is_blank) {
            self.line_number += 1;
            call.print(&format!("{:6}\t", self.line_number));
        }
        self.within_line = !line.ends_with(b"\n");
        if self.shows_ends || self.shows_tabs || self.shows_controls {
            call.print_bytes(&self.made_visible(line));
        } else {
            call.print_bytes(line);
        }
        Ok(Flow::Continue)
    }
}

impl Cat {
    fn made_visible(&self, line: &[u8]) -> Vec<u8> {
        let mut shown = Vec::new();
        for (index, &byte) in line.iter().enumerate() {
            match byte {
                b'\n' if self.shows_ends => shown.extend(b"$\n"),
                b'\r' if self.shows_ends && &line[index..] == b"\r\n" => shown.extend(b"^M"),
                b'\t' if self.shows_tabs => shown.extend(b"^I"),
                _ if !self.shows_controls || matches!(byte, b'\n' | b'\t') => shown.push(byte),
                _ => {
                    if !byte.is_ascii() {
                        shown.extend(b"M-");
                    }
                    match byte & 0x7f {
                        control @ (..b' ' | 0x7f) => shown.extend([b'^', control ^ 0x40]),
                        plain => shown.push(plain),
                    }
                }
            }
        }
        shown
    }
}

#[derive(Clone, Debug)]
struct Tee {
    copies: Vec<(String, Sink)>,
}

fn tee(call: &mut Call, options: &Options) -> Outcome {
    let mode = if options.has("a") { OpenMode::Append } else { OpenMode::Truncate };
    let mut copies = Vec::new();
    call.each(&options.operands, &mut |call, name| {
        copies.push((name.to_owned(), call.open_sink(name, mode).map_err(|error| about(name, error))?));
        Ok(())
    })?;
    stream(call, &[], Box::new(Tee { copies }))
}

impl Filter for Tee {
    fn needs_whole_lines(&self) -> bool {
        false
    }

    fn line(&mut self, call: &mut Call, line: &[u8]) -> Outcome<Flow> {
        call.print_bytes(line);
        self.copies.retain_mut(|(name, sink)| {
            call.write_to(sink, line).map_err(|error| call.complain(&about(name, error))).is_ok()
        });
        Ok(Flow::Continue)
    }
}
