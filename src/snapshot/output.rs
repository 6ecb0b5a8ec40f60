//! What `scontrol`, `sshare -P` and `sacctmgr -P` print, picked out of whatever was pasted with it.

use std::fmt;
use std::rc::Rc;
use std::str::FromStr;

use crate::input::limits;

/// The first key of each kind of record.
const RECORDS: [&str; 6] =
    ["Snapshot", "SnapshotEnd", "NodeName", "PartitionName", "ReservationName", "JobId"];

#[derive(Default)]
pub struct Output<'a> {
    /// From `scontrol show config`, each with one field.
    pub settings: Vec<Record<'a>>,
    pub records: Vec<Record<'a>>,
    /// The rows of tables, with the headings as keys.
    pub rows: Vec<Record<'a>>,
    /// Prompts, messages and all else.
    pub other_lines: Vec<(Place<'a>, &'a str)>,
    /// Those of the last record, until it is known to have no more.
    open_fields: Vec<(&'a str, &'a str)>,
    line_count: usize,
    field_count: usize,
    job_count: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place<'a> {
    pub file: &'a str,
    pub line: usize,
}

#[derive(Clone, Debug)]
pub struct Record<'a> {
    pub place: Place<'a>,
    /// Never empty.
    pub fields: Rc<[(&'a str, &'a str)]>,
}

/// Why a text cannot be used.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub file: String,
    pub line: usize,
    pub message: String,
}

/// What the lines just read belong to.
enum Within<'a> {
    Nothing,
    Record,
    Table(Vec<&'a str>),
    /// `scontrol show config` ends with the settings of other files.
    OtherSettings,
}

impl<'a> Output<'a> {
    pub fn read(&mut self, file: &'a str, text: &'a str) -> Result<(), Fault> {
        self.make_room(text).map_err(|refusal| Place { file, line: 1 }.fault(refusal))?;
        let mut within = Within::Nothing;
        for (index, line) in text.lines().enumerate() {
            within = self.read_line(Place { file, line: index + 1 }, line.trim_end(), within);
        }
        self.close_record();
        Ok(())
    }

    fn close_record(&mut self) {
        if let Some(record) = self.records.last_mut().filter(|_| !self.open_fields.is_empty()) {
            record.fields = self.open_fields.drain(..).collect();
        }
    }

    /// Lines and fields take many times their length in memory, so they are counted before any is kept.
    fn make_room(&mut self, text: &str) -> Result<(), String> {
        // Sums that fit a byte let the compiler count many at once.
        for block in text.as_bytes().chunks(128) {
            self.line_count += usize::from(block.iter().map(|&byte| u8::from(byte == b'\n')).sum::<u8>());
            self.field_count +=
                usize::from(block.iter().map(|&byte| u8::from(byte == b'=' || byte == b'|')).sum::<u8>());
        }
        limits::IMPORT_LINES.check(self.line_count)?;
        self.job_count += text.lines().filter(|line| line.trim_start().starts_with("JobId=")).count();
        limits::SNAPSHOT_JOBS.check(self.job_count)?;
        limits::IMPORT_FIELDS.check(self.field_count)
    }

    fn read_line(&mut self, place: Place<'a>, line: &'a str, within: Within<'a>) -> Within<'a> {
        let text = line.trim_start();
        let key = key_of(text);
        // A reservation of some cores lists them node by node.
        let is_first = key.is_some_and(|key| RECORDS.contains(&key))
            && !(key == Some("NodeName") && text.contains(" CoreIDs="));
        if is_first {
            self.close_record();
            self.records.push(Record { place, fields: Rc::default() });
        }
        if is_first || key.is_some() && matches!(within, Within::Record) {
            add_fields(&mut self.open_fields, text);
            return Within::Record;
        }
        let cells = || line.strip_suffix('|').filter(|_| is_heading(text)).unwrap_or(line).split('|');
        match (within, setting_of(text)) {
            (within, _) if text.is_empty() => return within,
            _ if is_heading(text) => return Within::Table(cells().map(str::trim).collect()),
            (Within::Table(headings), _) if cells().count() >= headings.len() => {
                self.rows.push(Record { place, fields: headings.iter().copied().zip(cells()).collect() });
                return Within::Table(headings);
            }
            _ if text.ends_with("Configuration:") || text.ends_with("Account Gather") => {
                return Within::OtherSettings;
            }
            (Within::OtherSettings, Some(_)) => return Within::OtherSettings,
            (_, Some(setting)) => self.settings.push(Record { place, fields: Rc::new([setting]) }),
            _ => self.other_lines.push((place, text)),
        }
        Within::Nothing
    }

    pub fn records_of(&self, kind: &str) -> impl Iterator<Item = &Record<'a>> {
        self.records.iter().filter(move |record| record.fields[0].0 == kind)
    }

    /// The rows of the tables that have this heading.
    pub fn rows_with(&self, heading: &str) -> impl Iterator<Item = &Record<'a>> {
        self.rows.iter().filter(move |row| row.has(heading))
    }

    pub fn setting(&self, key: &str) -> Option<&'a str> {
        self.settings.iter().find_map(|setting| setting.get(key))
    }
}

impl<'a> Record<'a> {
    /// The value of its first field.
    pub fn name(&self) -> &'a str {
        self.fields[0].1
    }

    pub fn has(&self, key: &str) -> bool {
        self.fields.iter().any(|&(known, _)| known == key)
    }

    /// The first value of `key`, unless that is one of Slurm's ways to write nothing.
    pub fn get(&self, key: &str) -> Option<&'a str> {
        let value = self.fields.iter().find(|&&(known, _)| known == key)?.1.trim();
        (!["", "(null)", "(null type)", "N/A", "n/a", "None", "NONE", "Unknown"].contains(&value))
            .then_some(value)
    }

    pub fn number<T: FromStr>(&self, key: &str) -> Option<T> {
        self.get(key)?.parse().ok()
    }

    /// A field that is always printed, read by `parse`.
    pub fn need<T>(&self, key: &str, parse: impl Fn(&'a str) -> Option<T>) -> Result<T, Fault> {
        let (kind, name) = self.fields[0];
        match self.get(key) {
            Some(value) => parse(value).ok_or_else(|| self.place.fault(format!("{key}={value} is not valid"))),
            None => Err(self.place.fault(format!(
                "{kind}={name} has no {key}=, so its lines were cut or wrapped in copying; send the output to a \
                 file, and use that"
            ))),
        }
    }
}

impl Place<'_> {
    pub fn fault(self, message: impl Into<String>) -> Fault {
        Fault { file: self.file.to_owned(), line: self.line, message: message.into() }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}:{}: {}", self.file, self.line, self.message)
    }
}

/// `gpu:2(S:0,1),mps:9` becomes `gpu:2,mps:9`.
pub fn without_brackets(text: &str) -> String {
    let mut parts = text.split('(');
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |kept, part| kept + part.split_once(')').map_or("", |(_, after)| after))
}

fn is_heading(line: &str) -> bool {
    let mut cells = line.split('|');
    cells.next().is_some_and(|first| ["Account", "Name", "Cluster", "User"].contains(&first))
        && cells.next().is_some_and(|second| ["User", "Priority", "Account", "Def Acct"].contains(&second))
}

/// `Key   = value`.
fn setting_of(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once('=')?;
    let is_word =
        key.trim_end().chars().all(|letter| letter.is_ascii_alphanumeric() || "_[]".contains(letter));
    (is_word && key.ends_with(char::is_whitespace)).then(|| (key.trim_end(), value.trim()))
}

/// The `Key` of a text that starts with `Key=`.
fn key_of(text: &str) -> Option<&str> {
    let bytes = text.as_bytes();
    bytes.first().filter(|first| first.is_ascii_uppercase())?;
    let end =
        bytes.iter().position(|byte| !byte.is_ascii_alphanumeric() && !matches!(byte, b'_' | b':' | b'/'))?;
    (bytes[end] == b'=').then(|| &text[..end])
}

/// Values are not quoted, so each runs up to the next word that looks like a key. `line` starts with one.
fn add_fields<'a>(fields: &mut Vec<(&'a str, &'a str)>, line: &'a str) {
    let Some(mut key) = key_of(line) else { return };
    let mut value_start = key.len() + 1;
    for (at, byte) in line.bytes().enumerate() {
        // A job's name may hold anything, and the user always follows it.
        if byte.is_ascii_whitespace()
            && let Some(next) = key_of(&line[at + 1..]).filter(|&next| key != "JobName" || next == "UserId")
        {
            fields.push((key, line[value_start..at].trim()));
            (key, value_start) = (next, at + next.len() + 2);
        }
    }
    fields.push((key, line[value_start..].trim()));
}
