//! The `Key=Value` lines of `slurm.conf` and `gres.conf`.

use super::{Report, SiteFiles, TOO_LARGE};
use crate::diagnostic::{Diagnostic, Span};
use crate::input::limits;

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub key: String,
    pub value: String,
    pub file: String,
    pub span: Span,
}

/// One logical line: the entry that says what it is about, and the others.
#[derive(Clone, Debug)]
pub struct Line {
    pub head: Entry,
    pub rest: Vec<Entry>,
}

impl Entry {
    pub fn is(&self, key: &str) -> bool {
        self.key.eq_ignore_ascii_case(key)
    }
}

impl Line {
    pub fn is_default(&self) -> bool {
        self.head.value.eq_ignore_ascii_case("DEFAULT")
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        std::iter::once(&self.head).chain(&self.rest)
    }

    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries().find(|entry| entry.is(key))
    }
}

/// The lines of `text`, with those of included files in their place.
pub fn read_lines(files: &SiteFiles, file: &str, text: &str, report: &mut Report) -> Vec<Line> {
    let mut reader =
        LineReader { files, report, lines: Vec::new(), open: Vec::new(), includes: 0, settings: 0, bytes: 0 };
    reader.read(file, text);
    reader.lines
}

/// Each line of `text` with the offset of its start, less the line's end.
pub fn physical_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split_inclusive('\n').scan(0, |offset, line| {
        let start = *offset;
        *offset += line.len();
        Some((start, line.trim_end()))
    })
}

struct LineReader<'a> {
    files: &'a SiteFiles,
    report: &'a mut Report,
    lines: Vec<Line>,
    /// The files being read, outermost first.
    open: Vec<String>,
    includes: usize,
    /// These count a file each time that it is included.
    settings: usize,
    bytes: usize,
}

/// Physical lines joined and rid of comments, with the place in the file of each byte.
#[derive(Default)]
struct Joined {
    text: String,
    offsets: Vec<usize>,
}

impl LineReader<'_> {
    fn read(&mut self, file: &str, text: &str) {
        self.open.push(file.to_owned());
        self.bytes += text.len();
        let mut joined = Joined::default();
        for (offset, line) in physical_lines(text) {
            if self.report.is_final {
                break;
            } else if !joined.append(offset, line) {
                self.take(file, &std::mem::take(&mut joined));
            }
        }
        self.take(file, &joined);
        self.open.pop();
    }

    fn take(&mut self, file: &str, joined: &Joined) {
        let mut rest = joined.text.trim_start();
        if let Some((word, path)) = rest.split_once(char::is_whitespace)
            && word.eq_ignore_ascii_case("include")
        {
            return self.include(file, joined.span(rest, ""), path.trim().trim_matches('"'));
        }
        let mut entries = Vec::new();
        while !rest.is_empty() {
            let Some((key, value, after)) = split_entry(rest) else {
                let message = format!("expected Key=Value, and found `{}`", super::excerpt(rest));
                self.report.add(file, Diagnostic::error("bad-syntax", joined.span(rest, ""), message));
                break;
            };
            let span = joined.span(rest, after);
            let entry = Entry { key: key.into(), value: value.into(), file: file.into(), span };
            self.settings += 1;
            if !self.report.allows(&entry, self.settings, limits::SETTINGS) {
                return;
            }
            entries.push(entry);
            rest = after.trim_start();
        }
        if !entries.is_empty() {
            self.lines.push(Line { head: entries.remove(0), rest: entries });
        }
    }

    fn include(&mut self, file: &str, span: Span, path: &str) {
        self.includes += 1;
        let cluster = self.lines.iter().find_map(|line| line.entry("ClusterName"));
        let path = &path.replace("%c", &cluster.map_or("%c".into(), |name| name.value.to_lowercase()));
        let problem = match self.files.find(path) {
            None => format!("the included file `{path}` was not given"),
            Some((name, _)) if self.open.iter().any(|open| open == name) => {
                format!("`{name}` includes itself")
            }
            Some((name, text)) => {
                return match limits::INCLUDES
                    .check(self.includes)
                    .and(limits::SITE.check(self.bytes + text.len()))
                {
                    Ok(()) => self.read(name, text),
                    Err(refusal) => self.report.add(file, Diagnostic::error(TOO_LARGE, span, refusal)),
                };
            }
        };
        self.report.add(file, Diagnostic::error("bad-include", span, problem));
    }
}

impl Joined {
    /// Whether the line goes on in the next.
    fn append(&mut self, offset: usize, line: &str) -> bool {
        let comment = line.match_indices('#').find(|&(at, _)| !line[..at].ends_with('\\'));
        let line = line[..comment.map_or(line.len(), |(at, _)| at)].trim_end();
        let body = line.strip_suffix('\\').unwrap_or(line);
        for (at, letter) in body.char_indices().filter(|&(at, _)| !body[at..].starts_with("\\#")) {
            self.text.push(letter);
            self.offsets.extend(offset + at..offset + at + letter.len_utf8());
        }
        body.len() < line.len()
    }

    /// Where the text from the tail `from` up to the shorter tail `until` is in the file.
    fn span(&self, from: &str, until: &str) -> Span {
        let length = self.text.len();
        self.offsets[length - from.len()]..self.offsets[length - until.len() - 1] + 1
    }
}

/// The key and the value that `text` starts with, and what follows them.
fn split_entry(text: &str) -> Option<(&str, &str, &str)> {
    let (key, rest) = text.split_once('=')?;
    let key = key.trim_end();
    if key.is_empty() || !key.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_') {
        return None;
    }
    let rest = rest.trim_start();
    let (value, after) = match rest.strip_prefix('"') {
        Some(quoted) => quoted.split_once('"')?,
        None => rest.split_at(rest.find(char::is_whitespace).unwrap_or(rest.len())),
    };
    Some((key, value, after))
}
