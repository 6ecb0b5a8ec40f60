//! `grep`, `egrep` and `fgrep`.

use std::collections::VecDeque;

use super::matcher::Matcher;
use crate::shell::files::{FileError, Kind, path};
use crate::shell::tools::call::{Call, Outcome, Stop};
use crate::shell::tools::filter::{Filter, Flow, line_text, stream};
use crate::shell::tools::options::{Options, Style};
use crate::shell::tools::pattern::glob_matches;
use crate::shell::tools::walk::walk;
use crate::shell::tools::{Stream, Tool};

const OPTIONS: &str = "A|after-context: a|text B|before-context: C|context: c|count color|colour? \
    E|extended-regexp e|regexp: exclude: exclude-dir: F|fixed-strings f|file: G|basic-regexp H|with-filename \
    h|no-filename I i|ignore-case include: L|files-without-match l|files-with-matches line-buffered m|max-count: \
    n|line-number o|only-matching P|perl-regexp q|quiet|silent r|R|recursive s|no-messages v|invert-match \
    w|word-regexp x|line-regexp !bdDTUVzZ";

pub const GREP: Tool =
    Tool::new("grep", "PATTERNS [FILE]...", OPTIONS, |call, options| grep(call, options, "G"))
        .with_style(Style::NumberMeans("C"))
        .failing_with(2);
pub const EGREP: Tool = Tool { name: "egrep", main: |call, options| grep(call, options, "E"), ..GREP };
pub const FGREP: Tool = Tool { name: "fgrep", main: |call, options| grep(call, options, "F"), ..GREP };

#[derive(Clone, Debug)]
struct Grep {
    matcher: Matcher,
    report: Report,
    inverts: bool,
    shows_names: bool,
    shows_numbers: bool,
    hides_errors: bool,
    binary: Binary,
    most: usize,
    context: Option<Surroundings>,
    file: Progress,
    any_selected: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Report {
    Lines,
    Matches,
    Count,
    FilesWith,
    FilesWithout,
    Nothing,
}

/// What to do with a file that holds zero bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Binary {
    Mention,
    AsText,
    Skip,
}

#[derive(Clone, Copy, Debug)]
struct Surroundings {
    before: usize,
    after: usize,
}

/// How far the search of one file has come.
#[derive(Clone, Debug, Default)]
struct Progress {
    name: String,
    line_number: usize,
    selected: usize,
    last_printed: Option<usize>,
    recent: VecDeque<String>,
    context_owed: usize,
    is_binary: bool,
}

fn grep(call: &mut Call, options: &Options, default_syntax: &str) -> Outcome {
    if options.value("color") == Some("always") {
        return Err(Stop::unsupported("'--color=always'"));
    }
    let mut operands = options.operands.as_slice();
    let patterns = patterns(call, options, &mut operands)?;
    let syntax = options.last_of(&["E", "F", "G", "P"]).unwrap_or(default_syntax);
    let searches_folder =
        options.has("r") && operands.iter().all(|name| call.files.is_folder(call.caller, name));
    let report = match options.last_of(&["l", "L"]) {
        _ if options.has("q") => Report::Nothing,
        Some("l") => Report::FilesWith,
        Some(_) => Report::FilesWithout,
        None if options.has("c") => Report::Count,
        None if options.has("o") => Report::Matches,
        None => Report::Lines,
    };
    let grep = Grep {
        matcher: Matcher::new(call, &patterns, syntax, options)?,
        report,
        inverts: options.has("v"),
        shows_names: options
            .last_of(&["H", "h"])
            .map_or(operands.len() > 1 || searches_folder, |name| name == "H"),
        shows_numbers: options.has("n"),
        hides_errors: options.has("s"),
        binary: match options.last_of(&["a", "I"]) {
            Some("a") => Binary::AsText,
            Some(_) => Binary::Skip,
            None => Binary::Mention,
        },
        most: options.number("m", "max count")?.unwrap_or(usize::MAX),
        context: surroundings(options)?.filter(|_| report == Report::Lines),
        file: Progress::default(),
        any_selected: false,
    };
    let names = if options.has("r") { files_below(call, options, operands)? } else { operands.to_vec() };
    let names: Vec<String> = names.into_iter().filter(|name| is_included(options, name)).collect();
    if names.is_empty() && (options.has("r") || !operands.is_empty()) {
        return Err(Stop::exit(call.exit_status.max(1)));
    }
    stream(call, &names, Box::new(grep))
}

fn patterns(call: &mut Call, options: &Options, operands: &mut &[String]) -> Outcome<Vec<String>> {
    let mut lists: Vec<String> = options.values("e").into_iter().map(str::to_owned).collect();
    for name in options.values("f") {
        lists.extend(call.read_text(name)?.split_terminator('\n').map(str::to_owned));
    }
    if options.last_of(&["e", "f"]).is_none() {
        let Some(first) = operands.split_off_first() else {
            let usage =
                "Usage: grep [OPTION]... PATTERNS [FILE]...\nTry 'grep --help' for more information.\n";
            call.write(Stream::Stderr, usage.as_bytes());
            return Err(Stop::exit(2));
        };
        lists.push(first.clone());
    }
    Ok(lists.iter().flat_map(|list| list.split('\n')).map(str::to_owned).collect())
}

fn surroundings(options: &Options) -> Outcome<Option<Surroundings>> {
    let lines = |name| match options.value(name).or(options.value("C")) {
        Some(text) => text.parse().map_err(|_| format!("{text}: invalid context length argument")),
        None => Ok(0),
    };
    let surroundings = Surroundings { before: lines("B")?, after: lines("A")? };
    Ok(options.last_of(&["A", "B", "C"]).map(|_| surroundings))
}

fn files_below(call: &mut Call, options: &Options, operands: &[String]) -> Outcome<Vec<String>> {
    let mut names = Vec::new();
    let here = [".".to_owned()];
    for top in if operands.is_empty() { &here } else { operands } {
        if !call.files.is_folder(call.caller, top) {
            names.push(top.clone());
            continue;
        }
        walk(call, &path::join(top, ""), &mut |call, visit| {
            let name = if operands.is_empty() { &visit.path[2..] } else { visit.path };
            let is_unreadable =
                visit.file.kind == Kind::Folder && call.files.list(call.caller, visit.path).is_err();
            if visit.file.kind == Kind::File || is_unreadable {
                names.push(name.to_owned());
            }
            Ok(!is_unreadable && !matches_any(options, "exclude-dir", visit.path))
        })?;
    }
    Ok(names)
}

fn is_included(options: &Options, name: &str) -> bool {
    (!options.has("include") || matches_any(options, "include", name))
        && !matches_any(options, "exclude", name)
}

fn matches_any(options: &Options, option: &str, name: &str) -> bool {
    options.values(option).iter().any(|pattern| glob_matches(pattern, path::base_name(name)))
}

impl Filter for Grep {
    fn begin_file(&mut self, _: &mut Call, name: &str) -> Flow {
        let name = if name == "-" { "(standard input)" } else { name };
        self.file = Progress { name: name.to_owned(), ..Progress::default() };
        Flow::until(self.most == 0)
    }

    fn line(&mut self, call: &mut Call, line: &[u8]) -> Outcome<Flow> {
        self.file.line_number += 1;
        self.file.is_binary |= self.binary != Binary::AsText && line.contains(&0);
        if self.file.is_binary && self.binary == Binary::Skip {
            return Ok(Flow::NextFile);
        }
        let text = line_text(line);
        if self.file.selected < self.most && self.matcher.find(call, &text, 0)?.is_some() != self.inverts {
            self.file.selected += 1;
            if self.select(call, &text)? == Flow::NextFile {
                return Ok(Flow::NextFile);
            }
        } else if self.file.context_owed > 0 {
            self.file.context_owed -= 1;
            self.print(call, self.file.line_number, '-', &text);
        } else if let Some(context) = self.context {
            self.file.recent.push_back(text.into_owned());
            if self.file.recent.len() > context.before {
                self.file.recent.pop_front();
            }
        }
        Ok(Flow::until(self.file.selected == self.most && self.file.context_owed == 0))
    }

    fn end_file(&mut self, call: &mut Call) -> Outcome {
        let Progress { name, selected, .. } = &self.file;
        match self.report {
            Report::Count if self.shows_names => call.print_line(&format!("{name}:{selected}")),
            Report::Count => call.print_line(&selected.to_string()),
            Report::FilesWith if *selected > 0 => call.print_line(name),
            Report::FilesWithout if *selected == 0 => call.print_line(name),
            _ => {}
        }
        Ok(())
    }

    fn finish(&mut self, call: &mut Call) -> Outcome {
        call.exit_status = call.exit_status.max(u8::from(!self.any_selected));
        Ok(())
    }

    fn unreadable(&self, call: &mut Call, name: &str, error: FileError) {
        if !self.hides_errors {
            let error = call
                .files
                .list(call.caller, name)
                .err()
                .filter(|_| error == FileError::IsAFolder)
                .unwrap_or(error);
            call.warn(&format!("{name}: {error}"));
        }
        call.exit_status = 2;
    }
}

impl Grep {
    fn select(&mut self, call: &mut Call, text: &str) -> Outcome<Flow> {
        let number = self.file.line_number;
        let follows_a_group = std::mem::replace(&mut self.any_selected, true);
        match self.report {
            Report::Nothing => return Err(Stop::exit(0)),
            Report::FilesWith | Report::FilesWithout => return Ok(Flow::NextFile),
            Report::Count => {}
            _ if self.file.is_binary => {
                call.warn(&format!("{}: binary file matches", self.file.name));
                return Ok(Flow::NextFile);
            }
            Report::Matches => {
                let mut start = 0;
                while let Some(found) = self.matcher.find(call, text, start)? {
                    start = if found.is_empty() { text.ceil_char_boundary(found.end + 1) } else { found.end };
                    if !found.is_empty() {
                        self.print(call, number, ':', &text[found]);
                    }
                    if start == text.len() {
                        break;
                    }
                }
            }
            Report::Lines => {
                let first = number - self.file.recent.len();
                if self.context.is_some() && follows_a_group && self.file.last_printed != Some(first - 1) {
                    call.print_line("--");
                }
                for (index, earlier) in std::mem::take(&mut self.file.recent).iter().enumerate() {
                    self.print(call, first + index, '-', earlier);
                }
                self.print(call, number, ':', text);
                self.file.context_owed = self.context.map_or(0, |context| context.after);
            }
        }
        Ok(Flow::Continue)
    }

    fn print(&mut self, call: &mut Call, number: usize, separator: char, text: &str) {
        if self.shows_names {
            call.print(&format!("{}{separator}", self.file.name));
        }
        if self.shows_numbers {
            call.print(&format!("{number}{separator}"));
        }
        call.print_line(text);
        self.file.last_printed = Some(number);
    }
}
