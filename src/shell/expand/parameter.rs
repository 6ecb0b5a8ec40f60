//! `$name` and `${...}`: finding the value, and the operations that choose or cut it.

use std::rc::Rc;

use super::{Origin, Pieces, split_target};
use crate::shell::kernel::TraceEvent;
use crate::shell::run::{Result, Runner, Stop};
use crate::shell::settings::Setting;
use crate::shell::syntax::{Expansion, Fallback, Operation, Parameter, Part, Subscript, is_name};
use crate::shell::variables::{Key, Variable};

enum Found {
    One(Option<Rc<str>>),
    /// `$@` or `${name[@]}`, or when `joined`, their `*` forms.
    Many {
        variable: Variable,
        joined: bool,
    },
}

enum Expanded {
    One(Rc<str>),
    Many { items: Vec<Rc<str>>, joined: bool },
}

/// A parameter with its subscript expanded and any indirection followed.
struct Resolved {
    target: String,
    found: Found,
}

impl Runner<'_> {
    pub(super) fn expand_parameter(
        &mut self,
        expansion: &Expansion,
        origin: Origin,
        pieces: &mut Pieces,
    ) -> Result<()> {
        let Resolved { target, found } = self.resolve_parameter(expansion)?;
        let expanded = match (&expansion.operation, found) {
            (Operation::Fallback { kind, or_empty, word }, found) => {
                let is_missing = found.is_missing(*or_empty);
                if is_missing != (*kind == Fallback::Alternative) {
                    return self.fall_back(&target, (*kind, *or_empty), word, origin, pieces);
                }
                found.expanded()
            }
            (Operation::Names, Found::Many { joined, .. }) => {
                let names = self
                    .shell
                    .variables
                    .iter()
                    .map(|(name, _)| name)
                    .filter(|name| name.starts_with(&expansion.parameter.name));
                Expanded::Many { items: names.map(Rc::from).collect(), joined }
            }
            (Operation::Keys, Found::Many { variable, joined }) => {
                Expanded::Many { items: variable.elements().keys().map(Key::text).collect(), joined }
            }
            (Operation::Length, Found::Many { variable, .. }) => {
                Expanded::One(variable.elements().size().to_string().into())
            }
            (Operation::Slice { offset, length }, Found::Many { variable, joined }) => Expanded::Many {
                items: self.slice_list(&target, &variable, offset, length.as_deref())?,
                joined,
            },
            (operation, found) => {
                if matches!(found, Found::One(None)) {
                    self.note_unset(&target)?;
                }
                let is_unset = matches!(found, Found::One(None)) && !matches!(operation, Operation::Length);
                let mut expanded = found.expanded();
                match &mut expanded {
                    _ if is_unset => {}
                    Expanded::One(text) => self.operate(operation, &target, std::slice::from_mut(text))?,
                    Expanded::Many { items, .. } => self.operate(operation, &target, items)?,
                }
                expanded
            }
        };
        self.add_expanded(expanded, origin, pieces)
    }

    fn add_expanded(&mut self, expanded: Expanded, origin: Origin, pieces: &mut Pieces) -> Result<()> {
        let (items, joined) = match expanded {
            Expanded::One(text) => return self.add(pieces, text, origin),
            Expanded::Many { items, joined } => (items, joined),
        };
        let joiner: Rc<str> =
            if joined { self.separators().chars().take(1).collect::<String>().into() } else { " ".into() };
        let is_one_word = joined && origin == Origin::Quoted;
        if is_one_word {
            self.add(pieces, "".into(), origin)?;
        }
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.add(pieces, joiner.clone(), if is_one_word { origin } else { Origin::Boundary })?;
            }
            self.add(pieces, item, origin)?;
        }
        Ok(())
    }

    fn resolve_parameter(&mut self, expansion: &Expansion) -> Result<Resolved> {
        let Parameter { name, subscript } = &expansion.parameter;
        let direct = match subscript {
            Subscript::None => self.find(name, None)?,
            Subscript::All { joined } => self.find(name, Some(if *joined { "*" } else { "@" }))?,
            Subscript::One(parts) => {
                let subscript = self.expand_text(parts)?;
                self.find_element(name, Some(&subscript))?
            }
        };
        if !expansion.indirect {
            return Ok(direct);
        }
        let Found::One(Some(target)) = direct.found else {
            return Err(self.abandon_with(&format!("{name}: invalid indirect expansion")));
        };
        if self.shell.variables.get(name).is_some_and(|variable| variable.attributes.has('n')) {
            return Ok(Resolved { found: Found::One(Some(self.resolve(name).into())), ..direct });
        }
        let (name, subscript) = split_target(&target);
        if !is_name(name) && name.parse::<u32>().is_err() && !["@", "*", "#", "?"].contains(&name) {
            return Err(self.abandon_with(&format!("{target}: invalid variable name")));
        }
        self.find(name, subscript)
    }

    fn find(&mut self, name: &str, subscript: Option<&str>) -> Result<Resolved> {
        let (variable, all) = match (name, subscript) {
            ("@" | "*", _) => {
                self.spend(self.shell.arguments.len() as u32)?;
                (
                    Variable::list(
                        self.shell.arguments.iter().map(|argument| argument.to_string()).collect(),
                    ),
                    name,
                )
            }
            (_, Some(all @ ("@" | "*"))) => (self.lookup(name).unwrap_or_default(), all),
            _ => return self.find_element(name, subscript),
        };
        Ok(Resolved { target: name.to_owned(), found: Found::Many { variable, joined: all == "*" } })
    }

    fn find_element(&mut self, name: &str, subscript: Option<&str>) -> Result<Resolved> {
        let variable = self.lookup(name).unwrap_or_default();
        let (target, key) = match subscript {
            Some(subscript) => (format!("{name}[{subscript}]"), self.key(&variable, subscript)?),
            None => (name.to_owned(), variable.first_key()),
        };
        if matches!(key, Key::Index(..0)) {
            self.complain(&format!("{name}: bad array subscript"));
        }
        Ok(Resolved { target, found: Found::One(variable.element(&key).cloned()) })
    }

    /// An error under `set -u`.
    pub(super) fn note_unset(&mut self, target: &str) -> Result<()> {
        self.record(&|| TraceEvent::UnsetVariable(target.to_owned()));
        if !self.is_on(Setting::NoUnset) {
            return Ok(());
        }
        let sigil = if is_name(split_target(target).0) { "" } else { "$" };
        self.complain(&format!("{sigil}{target}: unbound variable"));
        Err(Stop::Fatal)
    }

    fn fall_back(
        &mut self,
        target: &str,
        (kind, or_empty): (Fallback, bool),
        word: &[Part],
        origin: Origin,
        pieces: &mut Pieces,
    ) -> Result<()> {
        match kind {
            Fallback::Default | Fallback::Alternative if word.is_empty() => {
                self.add(pieces, "".into(), origin)
            }
            Fallback::Default | Fallback::Alternative => self.expand_parts(word, origin, pieces),
            Fallback::Assign if !is_name(split_target(target).0) => {
                Err(self.abandon_with(&format!("${target}: cannot assign in this way")))
            }
            Fallback::Assign => {
                let value = self.expand_text(word)?;
                self.assign(target, &value)?;
                self.add(pieces, value.into(), origin)
            }
            Fallback::Error => {
                let standard = if or_empty { "parameter null or not set" } else { "parameter not set" };
                let message = if word.is_empty() { standard.to_owned() } else { self.expand_text(word)? };
                self.complain(&format!("{target}: {message}"));
                Err(Stop::Fatal)
            }
        }
    }

    fn slice_list(
        &mut self,
        name: &str,
        variable: &Variable,
        offset: &[Part],
        length: Option<&[Part]>,
    ) -> Result<Vec<Rc<str>>> {
        let offset = self.evaluate_parts(offset)?;
        let length = length.map_or(Ok(i64::MAX), |length| self.evaluate_parts(length))?;
        if length < 0 {
            return Err(self.abandon_with(&format!("{length}: substring expression < 0")));
        }
        // The positional parameters count from 1, after `$0`.
        let shift = i64::from(!is_name(name));
        let first = if offset < 0 { offset + variable.next_index() + shift } else { offset };
        if first < 0 {
            return Ok(Vec::new());
        }
        let array = variable.elements();
        let items = array.range(Key::Index(first - shift)..).map(|(_, item)| item.clone());
        let script_name = (first < shift).then(|| self.shell.name.clone());
        Ok(script_name.into_iter().chain(items).take(usize::try_from(length).unwrap_or(usize::MAX)).collect())
    }
}

impl Found {
    fn expanded(self) -> Expanded {
        match self {
            Found::One(text) => Expanded::One(text.unwrap_or_default()),
            Found::Many { variable, joined } => {
                Expanded::Many { items: variable.elements().values().cloned().collect(), joined }
            }
        }
    }

    fn is_missing(&self, or_empty: bool) -> bool {
        match self {
            Found::One(text) => text.as_ref().is_none_or(|text| or_empty && text.is_empty()),
            Found::Many { variable, .. } => {
                let array = variable.elements();
                array.is_empty()
                    || (or_empty && array.size() == 1 && array.values().all(|only| only.is_empty()))
            }
        }
    }
}
