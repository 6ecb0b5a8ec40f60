//! awk's input and output: records, fields, `getline` and `print`.

use std::rc::Rc;

use super::machine::{Evaluated, Location, Machine};
use super::syntax::{Expression, Place, Redirection, Special, Variable};
use super::value::Value;
use crate::shell::files::{FileError, OpenMode};
use crate::shell::tools::call::{Outcome, Sink};
use crate::shell::tools::pattern::Regex;
use crate::shell::tools::printf::unescape_text;

#[derive(Default)]
pub struct Records {
    pub line: Rc<str>,
    /// Split when first wanted, by the separator that held when the line was read.
    fields: Option<Vec<Value>>,
    separator: Rc<str>,
    /// The input file being read.
    pub current: Option<Reader>,
    arguments_used: usize,
    has_opened_a_file: bool,
    readers: Vec<(Rc<str>, Reader)>,
    writers: Vec<(Rc<str>, Sink)>,
}

#[derive(Clone, Default)]
pub struct Reader {
    text: Rc<str>,
    position: usize,
}

impl Records {
    pub fn close(&mut self, name: &str) {
        self.readers.retain(|(open, _)| &**open != name);
        self.writers.retain(|(open, _)| &**open != name);
    }
}

impl Machine<'_, '_> {
    /// The next record of the input files, counted in `NR` and `FNR`.
    pub fn next_record(&mut self) -> Evaluated<Option<Rc<str>>> {
        loop {
            if let Some(mut reader) = self.records.current.take()
                && let Some(record) = self.read_record(&mut reader)?
            {
                self.records.current = Some(reader);
                for counter in [Special::RecordNumber, Special::FileRecordNumber] {
                    self.set_special(counter, Value::Number(self.special(counter).to_number() + 1.0));
                }
                return Ok(Some(record));
            }
            let Some(name) = self.next_file_name()? else { return Ok(None) };
            self.records.current =
                Some(self.open(&name)?.map_err(|error| format!("cannot open {name} ({error})"))?);
            self.records.has_opened_a_file = true;
            self.set_special(Special::FileName, Value::Text(name));
            self.set_special(Special::FileRecordNumber, Value::count(0));
        }
    }

    fn next_file_name(&mut self) -> Evaluated<Option<Rc<str>>> {
        while self.records.arguments_used + 1 < self.special(Special::ArgumentCount).to_number() as usize {
            self.call.spend(1)?;
            self.records.arguments_used += 1;
            let key = self.records.arguments_used.to_string();
            let argument = self.array(Special::Arguments.variable()).borrow().get(key.as_str()).cloned();
            let argument = self.to_text(&argument.unwrap_or_default());
            if !argument.is_empty() && !self.assign_from_outside(&argument)? {
                return Ok(Some(argument));
            }
        }
        Ok((!self.records.has_opened_a_file).then(|| "-".into()))
    }

    /// Carries out `NAME=VALUE` from the command line; false when the word is no assignment.
    pub fn assign_from_outside(&mut self, word: &str) -> Evaluated<bool> {
        let is_name =
            |name: &str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let Some((name, value)) = word.split_once('=').filter(|(name, _)| is_name(name)) else {
            return Ok(false);
        };
        if let Some(slot) = self.program.globals.iter().position(|&global| global == name) {
            self.store(&Location::Variable(Variable::Global(slot)), Value::input(&unescape_text(value)))?;
        }
        Ok(true)
    }

    fn open(&mut self, name: &str) -> Outcome<Result<Reader, FileError>> {
        Ok(self
            .call
            .read(name)?
            .map(|bytes| Reader { text: String::from_utf8_lossy(&bytes).into(), position: 0 }))
    }

    fn read_record(&mut self, reader: &mut Reader) -> Outcome<Option<Rc<str>>> {
        let separator = self.special_text(Special::RecordSeparator);
        let mut rest = &reader.text[reader.position..];
        let end = match separator.chars().count() {
            0 => {
                rest = rest.trim_start_matches('\n');
                rest.find("\n\n").or(rest.strip_suffix('\n').map(str::len)).map(|start| start..start + 1)
            }
            1 => rest.find(&*separator).map(|start| start..start + separator.len()),
            _ => self
                .compile(&separator)?
                .find(rest)
                .map(|found| found.range())
                .filter(|found| !found.is_empty()),
        };
        let end = end.unwrap_or(rest.len()..rest.len());
        reader.position = reader.text.len() - rest.len() + end.end;
        self.call.spend(1)?;
        Ok((!rest.is_empty()).then(|| rest[..end.start].into()))
    }

    pub fn set_record(&mut self, line: Rc<str>) {
        self.records.separator = self.special_text(Special::FieldSeparator);
        self.records.line = line;
        self.records.fields = None;
    }

    pub fn fields(&mut self) -> Outcome<&mut Vec<Value>> {
        if self.records.fields.is_none() {
            let (line, separator) = (self.records.line.clone(), self.records.separator.clone());
            self.records.fields = Some(self.split(&line, &separator)?);
        }
        Ok(self.records.fields.get_or_insert_default())
    }

    pub fn split(&mut self, text: &str, separator: &Rc<str>) -> Outcome<Vec<Value>> {
        self.call.spend_on_text(text.len())?;
        let parts: Vec<Value> = match &**separator {
            _ if text.is_empty() => Vec::new(),
            " " => text.split([' ', '\t', '\n']).filter(|part| !part.is_empty()).map(Value::input).collect(),
            "" => text.split_inclusive(|_| true).map(Value::input).collect(),
            single if single.chars().count() == 1 => text.split(single).map(Value::input).collect(),
            _ => return self.compile(separator).and_then(|regex| self.split_by_regex(text, &regex)),
        };
        self.call.spend(parts.len() / 2).map(|()| parts)
    }

    pub fn split_by_regex(&mut self, text: &str, regex: &Regex) -> Outcome<Vec<Value>> {
        self.call.spend_on_match(regex, text)?;
        let (mut parts, mut start) = (Vec::new(), 0);
        for found in regex.find_iter(text) {
            self.call.spend(regex.work_to_go_on(text.len() - found.end()))?;
            if !found.is_empty() {
                parts.push(Value::input(&text[start..found.start()]));
                start = found.end();
            }
        }
        parts.extend((!text.is_empty()).then(|| Value::input(&text[start..])));
        Ok(parts)
    }

    /// Sets field `number`, or without a value the number of fields, and rebuilds the line.
    pub fn change_fields(&mut self, number: usize, value: Option<Value>) -> Outcome {
        self.call.spend(number)?;
        let mut fields = std::mem::take(self.fields()?);
        if value.is_none() || number > fields.len() {
            fields.resize(number, Value::input(""));
        }
        if let Some(value) = value {
            fields[number - 1] = value;
        }
        let texts: Vec<Rc<str>> = fields.iter().map(|field| self.to_text(field)).collect();
        self.records.line = self.join(&texts, Special::OutputFieldSeparator)?.into();
        self.records.fields = Some(fields);
        Ok(())
    }

    pub fn getline(&mut self, place: Option<&Place>, file: Option<&Expression>) -> Evaluated {
        let record = match file.map(|file| self.text(file)).transpose()? {
            None => self.next_record()?,
            Some(name) => {
                let open = self.records.readers.iter().position(|(open, _)| *open == name);
                let reader = match open {
                    Some(index) => Ok(self.records.readers.swap_remove(index).1),
                    None => self.open(&name)?,
                };
                let Ok(mut reader) = reader else { return Ok(Value::Number(-1.0)) };
                let record = self.read_record(&mut reader)?;
                self.records.readers.push((name, reader));
                record
            }
        };
        let Some(record) = record else { return Ok(Value::count(0)) };
        let location = place.map_or(Ok(Location::Field(0)), |place| self.locate(place))?;
        self.store(&location, Value::Input(record)).map(|()| Value::count(1))
    }

    pub fn print(
        &mut self,
        formatted: bool,
        arguments: &[Expression],
        redirection: Option<&Redirection>,
    ) -> Evaluated<()> {
        let values = self.evaluate_all(arguments)?;
        let text = if formatted {
            self.format(&values)?
        } else {
            let mut texts: Vec<Rc<str>> =
                values.iter().map(|value| value.to_text(self.special(Special::OutputFormat))).collect();
            texts.extend(values.is_empty().then(|| self.records.line.clone()));
            self.join(&texts, Special::OutputFieldSeparator)?
                + &self.special_text(Special::OutputRecordSeparator)
        };
        match redirection {
            Some(redirection) => self.print_to(redirection, &text)?,
            None => self.call.print(&text),
        }
        Ok(())
    }

    fn print_to(&mut self, redirection: &Redirection, text: &str) -> Evaluated<()> {
        let name = self.text(&redirection.file)?;
        let failure = |error| format!("cannot write to \"{name}\" ({error})");
        let writers = &mut self.records.writers;
        let index = writers.iter().position(|(open, _)| *open == name).unwrap_or(writers.len());
        if index == writers.len() {
            self.call.spend_on_file()?;
            let mode = if redirection.appends { OpenMode::Append } else { OpenMode::Truncate };
            writers.push((name.clone(), self.call.open_sink(&name, mode).map_err(failure)?));
        }
        self.call.spend(4 + index / 16)?;
        Ok(self.call.write_to(&mut writers[index].1, text.as_bytes()).map_err(failure)?)
    }

    pub fn evaluate_all(&mut self, expressions: &[Expression]) -> Evaluated<Vec<Value>> {
        expressions.iter().map(|expression| self.evaluate(expression)).collect()
    }
}
