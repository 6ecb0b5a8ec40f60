//! A YAML document as a tree that knows its lines, and which of its keys have been read.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use saphyr_parser::{Event, Parser};

const MAX_DEPTH: usize = 32;
const MAX_KEYS: usize = 200;

#[derive(Debug)]
pub struct Fault {
    pub line: usize,
    pub cause: String,
}

pub struct Value {
    pub line: usize,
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

/// The first document. An alias shares its anchor's tree, so the tree is never larger than the text.
pub fn parse(text: &str) -> Result<Rc<Value>, Fault> {
    let (mut open, mut anchors) = (Vec::<Open>::new(), BTreeMap::<usize, Rc<Value>>::new());
    for step in Parser::new_from_str(text.trim_start_matches('\u{feff}')) {
        let (event, span) = step.map_err(|error| Fault {
            line: error.marker().line(),
            cause: format!("this is not valid YAML: {}", error.info()),
        })?;
        let line = span.start.line();
        let (anchor, value) = match event {
            Event::SequenceStart(..) | Event::MappingStart(..) if open.len() == MAX_DEPTH => {
                return Err(Fault { line, cause: format!("the file is nested more than {MAX_DEPTH} deep") });
            }
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                let is_table = matches!(event, Event::MappingStart(..));
                open.push(Open { line, anchor, is_table, items: Vec::new() });
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let Some(ended) = open.pop() else { break };
                (ended.anchor, Rc::new(ended.close()?))
            }
            Event::Scalar(text, _, anchor, _) => {
                (anchor, Rc::new(Value { line, content: Content::Text(text.into_owned()) }))
            }
            Event::Alias(anchor) => {
                let inside = || Fault { line, cause: "an alias stands inside its own anchor".into() };
                (0, anchors.get(&anchor).cloned().ok_or_else(inside)?)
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
        if !self.is_table {
            return Ok(Value { line: self.line, content: Content::List(self.items) });
        }
        let (mut fields, mut merged) = (Vec::<Field>::new(), Vec::new());
        for pair in self.items.chunks_exact(2) {
            let (key, value) = (pair[0].text().unwrap_or_default(), &pair[1]);
            if key == "<<" {
                merged.extend(value.items().into_iter().take(MAX_KEYS).flat_map(Value::fields));
            } else if fields.iter().any(|field| field.key == key) {
                return Err(pair[0].fault(format!("{key} is given twice")));
            } else if fields.len() == MAX_KEYS {
                return Err(pair[0].fault(format!("a section may have at most {MAX_KEYS} keys")));
            } else {
                let (key, line) = (key.to_owned(), pair[0].line);
                fields.push(Field { key, line, value: value.clone(), is_read: Cell::new(false) });
            }
        }
        for field in merged {
            if fields.len() < MAX_KEYS && fields.iter().all(|own| own.key != field.key) {
                fields.push(field.clone());
            }
        }
        Ok(Value { line: self.line, content: Content::Table(fields) })
    }
}

impl Value {
    /// `path` is keys with dots between.
    pub fn get(&self, path: &str) -> Option<&Value> {
        path.split('.').try_fold(self, |table, key| {
            let field = table.fields().iter().find(|field| field.key == key)?;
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
    pub fn find_unread(&self, within: &str, found: &mut BTreeSet<(usize, String)>, budget: &mut usize) {
        for table in self.items() {
            for field in table.fields() {
                let Some(left) = budget.checked_sub(1) else { return };
                *budget = left;
                match field.is_read.get() {
                    true => field.value.find_unread(&format!("{}.", field.key), found, budget),
                    false => _ = found.insert((field.line, format!("{within}{}", field.key))),
                }
            }
        }
    }

    fn fields(&self) -> &[Field] {
        if let Content::Table(fields) = &self.content { fields } else { &[] }
    }
}
