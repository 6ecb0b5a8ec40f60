//! The version that every stored text has under `format`. It is read first, since a later format may differ in all else.

use std::fmt;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use toml::Spanned;
use toml::de::{DeTable, Deserializer};

use crate::diagnostic::Span;
use crate::input::toml_fault;

/// Of all that Sandbatch writes as JSON. Raise it when an earlier release could not read, or would misread, any of it.
pub const JSON_FORMAT: u32 = 1;
/// Of the TOML files that people write.
pub const TOML_FORMAT: u32 = 1;

#[derive(Debug, PartialEq)]
pub enum Unreadable {
    Damaged,
    Newer,
}

/// Where a TOML file is wrong, and how.
pub type TomlFault = (Span, String);

pub fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("plain data is always valid JSON")
}

pub fn read_json<T: DeserializeOwned>(text: &str) -> Result<T, Unreadable> {
    if is_newer_json(text) {
        return Err(Unreadable::Newer);
    }
    serde_json::from_str(text).map_err(|_| Unreadable::Damaged)
}

pub fn is_newer_json(text: &str) -> bool {
    #[derive(Deserialize)]
    struct Header {
        format: u64,
    }
    // What this release wrote, which may be megabytes, need not be read through.
    !text.starts_with(&format!(r#"{{"format":{JSON_FORMAT},"#))
        && serde_json::from_str(text).is_ok_and(|Header { format }| format > JSON_FORMAT.into())
}

pub fn read_toml<T: DeserializeOwned>(text: &str) -> Result<T, TomlFault> {
    T::deserialize(Deserializer::from(toml_table(text)?)).map_err(|error| toml_fault(text, &error))
}

/// The file's keys, if it has a version that this release reads.
pub fn toml_table(text: &str) -> Result<Spanned<DeTable<'_>>, TomlFault> {
    let table = DeTable::parse(text).map_err(|error| toml_fault(text, &error))?;
    match toml_version(table.get_ref()) {
        Some((_, TOML_FORMAT)) => Ok(table),
        Some((span, version)) if version > TOML_FORMAT => {
            Err((span, format!("this needs a newer Sandbatch; this one reads `format = {TOML_FORMAT}`")))
        }
        _ => Err((0..0, format!("the file must begin with `format = {TOML_FORMAT}`"))),
    }
}

/// A JSON string is a TOML string too, but for one character.
pub fn toml_string(text: &str) -> String {
    json(&text).replace('\u{7f}', "\\u007f")
}

pub fn is_newer_toml(text: &str) -> bool {
    let version = DeTable::parse(text).ok().and_then(|table| toml_version(table.get_ref()));
    version.is_some_and(|(_, version)| version > TOML_FORMAT)
}

fn toml_version(table: &DeTable) -> Option<(Span, u32)> {
    let value = table.get("format")?;
    Some((value.span(), value.get_ref().as_integer()?.as_str().parse().ok()?))
}

impl fmt::Display for Unreadable {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Damaged => "is damaged",
            Self::Newer => "comes from a newer version of Sandbatch",
        })
    }
}
