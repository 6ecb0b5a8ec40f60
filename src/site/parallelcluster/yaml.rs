//! A YAML document as a tree that knows its lines, and which of its keys have been read.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use saphyr_parser::{Event, Parser};

use crate::input::{limits, plain_settings};

#[derive(Debug)]
pub struct Fault {
    pub line: usize,
    pub cause: String,
}

pub struct Value {
    pub line: usize,
    /// About how many bytes it would take with its aliases written out.
    size: usize,
    content: Content,
}

enum Content {
    Text(String),
    List(Vec<Rc<Value>>),
    Table(Vec<Field>),
}

#[derive(Clone)]
struct Field {
    key: String,
    line: usize,
    value: Rc<Value>,
    is_read: Cell<bool>,
}

/// A list or a table whose end is yet to come.
struct Open {
    line: usize,
    anchor: usize,
    is_table: bool,
    items: Vec<Rc<Value>>,
}

/// The first document. An alias shares its anchor's tree, and counts as a copy of it.
pub fn parse(text: &str) -> Result<Rc<Value>, Fault> {
    limits::YAML.check(text.len()).map_err(|cause| Fault { line: 1, cause })?;
    let (mut open, mut anchors) = (Vec::<Open>::new(), BTreeMap::<usize, Rc<Value>>::new());
    let (text, mut size) = (plain_settings(text), 0);
    for step in Parser::new_from_str(&text) {
        let (event, span) = step.map_err(|error| Fault {
            line: error.marker().line(),
            cause: format!("this is not valid YAML: {}", error.info()),
        })?;
        let line = span.start.line();
        let (anchor, value) = match event {
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                limits::YAML_DEPTH.check(open.len() + 1).map_err(|cause| Fault { line, cause })?;
                let is_table = matches!(event, Event::MappingStart(..));
                open.push(Open { line, anchor, is_table, items: Vec::new() });
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let Some(ended) = open.pop() else { break };
                (ended.anchor, Rc::new(ended.close()?))
            }
            Event::Scalar(text, _, anchor, _) => {
                size += text.len() + 1;
                (
                    anchor,
                    Rc::new(Value { line, size: text.len() + 1, content: Content::Text(text.into_owned()) }),
                )
            }
            Event::Alias(anchor) => {
                let inside = || Fault { line, cause: "an alias stands inside its own anchor".into() };
                let value = anchors.get(&anchor).cloned().ok_or_else(inside)?;
                size += value.size;
                limits::YAML.check(size).map_err(|cause| Fault { line, cause })?;
                (0, value)
            }
            Event::StreamEnd => break,
            _ => continue,
        };
        anchors.insert(anchor, value.clone());
        match open.last_mut() {
            Some(parent) => parent.items.push(value),
            None => return Ok(value),
        }
    }
    Err(Fault { line: 1, cause: "the file is empty".into() })
}

impl Open {
    fn close(self) -> Result<Value, Fault> {
        let size = 1 + self.items.iter().map(|item| item.size).sum::<usize>();
        if !self.is_table {
            return Ok(Value { line: self.line, size, content: Content::List(self.items) });
        }
        let (mut fields, mut merged) = (Vec::<Field>::new(), Vec::new());
        for pair in self.items.chunks_exact(2) {
            let (key, value) = (pair[0].text().unwrap_or_default(), &pair[1]);
            if key == "<<" {
                merged.extend(value.items().into_iter().flat_map(Value::fields));
            } else if fields.iter().any(|field| field.key.eq_ignore_ascii_case(key)) {
                return Err(pair[0].fault(format!("{key} is given twice")));
            } else {
                limits::YAML_KEYS.check(fields.len() + 1).map_err(|cause| pair[0].fault(cause))?;
                let (key, line) = (key.to_owned(), pair[0].line);
                fields.push(Field { key, line, value: value.clone(), is_read: Cell::new(false) });
            }
        }
        for field in merged {
            if fields.iter().all(|own| own.key != field.key) {
                limits::YAML_KEYS.check(fields.len() + 1).map_err(|cause| field.value.fault(cause))?;
                fields.push(field.clone());
            }
        }
        Ok(Value { line: self.line, size, content: Content::Table(fields) })
    }
}

impl Value {
    /// `path` is keys with dots between, in any letter case.
    pub fn get(&self, path: &str) -> Option<&Value> {
        path.split('.').try_fold(self, |table, key| {
            let field = table.fields().iter().find(|field| field.key.eq_ignore_ascii_case(key))?;
            field.is_read.set(true);
            Some(&*field.value)
        })
    }

    pub fn require(&self, path: &str, holder: &str) -> Result<&Value, Fault> {
        self.get(path).ok_or_else(|| self.fault(format!("{holder} needs {path}")))
    }

    pub fn text(&self) -> Option<&str> {
        if let Content::Text(text) = &self.content { Some(text.trim()) } else { None }
    }

    /// What is no list counts as a list of itself.
    pub fn items(&self) -> Vec<&Value> {
        if let Content::List(items) = &self.content {
            items.iter().map(|item| &**item).collect()
        } else {
            vec![self]
        }
    }

    /// Every key of a table, with its value.
    pub fn pairs(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.fields()
            .iter()
            .inspect(|field| field.is_read.set(true))
            .map(|field| (&*field.key, &*field.value))
    }

    /// The value at `path` as `read` makes it, or a fault that says what was `expected`.
    pub fn read<T>(
        &self,
        path: &str,
        expected: &str,
        read: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>, Fault> {
        let wrong = |value: &Value| value.fault(format!("{path} must be {expected}"));
        self.get(path).map(|value| value.text().and_then(read).ok_or_else(|| wrong(value))).transpose()
    }

    pub fn flag(&self, path: &str) -> Result<bool, Fault> {
        let read = |text: &str| match &*text.to_ascii_lowercase() {
            "true" | "yes" | "on" => Some(true),
            "false" | "no" | "off" => Some(false),
            _ => None,
        };
        Ok(self.read(path, "true or false", read)?.unwrap_or(false))
    }

    pub fn count(&self, path: &str) -> Result<Option<u32>, Fault> {
        self.read(path, "a whole number", |text| text.parse().ok())
    }

    pub fn fault(&self, cause: String) -> Fault {
        Fault { line: self.line, cause }
    }

    /// Adds the line and the name of each key that nobody asked for, looking only inside those that were.
    pub fn find_unread(&self, within: &str, found: &mut BTreeSet<(usize, String)>) {
        for table in self.items() {
            for field in table.fields() {
                match field.is_read.get() {
                    true => field.value.find_unread(&format!("{}.", field.key), found),
                    false => _ = found.insert((field.line, format!("{within}{}", field.key))),
                }
            }
        }
    }

    fn fields(&self) -> &[Field] {
        if let Content::Table(fields) = &self.content { fields } else { &[] }
    }
}
