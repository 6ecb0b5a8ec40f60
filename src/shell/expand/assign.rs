//! Assigning to variables, with their attributes.

use super::check_count;
use crate::shell::limits::{Limit, VARIABLE_BYTES};
use crate::shell::run::{Elements, Result, Runner, Stop};
use crate::shell::settings::Setting;
use crate::shell::variables::{Array, Key, Value, Variable};

/// The name and subscript of `name[subscript]`.
pub fn split_target(target: &str) -> (&str, Option<&str>) {
    match target.strip_suffix(']').and_then(|target| target.split_once('[')) {
        Some((name, subscript)) => (name, Some(subscript)),
        None => (target, None),
    }
}

impl Runner<'_> {
    /// Assigns to `name` or `name[subscript]`.
    pub fn assign(&mut self, target: &str, value: &str) -> Result<()> {
        self.assign_or_append(target, value, false)
    }

    pub fn assign_or_append(&mut self, target: &str, value: &str, append: bool) -> Result<()> {
        let (name, subscript) = split_target(target);
        match name {
            "RANDOM" => self.shell.variables.random = self.evaluate(value)? as u32,
            "SECONDS" => self.shell.started = self.system.now().wrapping_sub(self.evaluate(value)?),
            _ => {
                if name == "OPTIND" {
                    self.shell.option_offset = 0;
                }
                let name = self.resolve(name);
                let variable = self.writable(&name)?;
                let key = subscript.map(|subscript| self.key(&variable, subscript)).transpose()?;
                self.store(&name, key, value, append)?;
            }
        }
        Ok(())
    }

    pub fn assign_array(&mut self, name: &str, elements: &Elements, append: bool) -> Result<()> {
        let name = self.resolve(name);
        let mut variable = self.writable(&name)?;
        variable.value = Value::Array(if append { variable.elements() } else { Array::new() });
        let is_associative = variable.attributes.has('A');
        variable.attributes.set('a', !is_associative);
        *self.shell.variables.entry(&name) = variable.clone();
        let mut next_index = variable.next_index();
        let mut elements = elements.iter();
        while let Some((subscript, value)) = elements.next() {
            let (key, value) = match subscript {
                Some(subscript) => (self.key(&variable, subscript)?, value.as_str()),
                None if is_associative => (Key::named(value), elements.next().map_or("", |(_, value)| value)),
                None => (Key::Index(next_index), value.as_str()),
            };
            if let Key::Index(index) = key {
                next_index = index.saturating_add(1);
            }
            self.store(&name, Some(key), value, false)?;
        }
        Ok(())
    }

    pub fn assign_list(&mut self, name: &str, values: Vec<String>) -> Result<()> {
        self.assign_array(name, &values.into_iter().map(|value| (None, value)).collect(), false)
    }

    fn writable(&mut self, name: &str) -> Result<Variable> {
        let variable = self.shell.variables.get(name).cloned().unwrap_or_default();
        if variable.attributes.has('r') {
            return Err(self.abandon_with(&format!("{name}: readonly variable")));
        }
        Ok(variable)
    }

    pub(super) fn store_checked(&mut self, name: &str, key: Key, value: &str) -> Result<()> {
        let name = self.resolve(name);
        self.writable(&name)?;
        self.store(&name, Some(key), value, false)
    }

    fn store(&mut self, name: &str, key: Option<Key>, value: &str, append: bool) -> Result<()> {
        let old = self.shell.variables.get(name).cloned().unwrap_or_default();
        let is_array = key.is_some() || old.attributes.has('a') || old.attributes.has('A');
        let key = key.unwrap_or_else(|| old.first_key());
        if matches!(key, Key::Index(..0)) || key == Key::named("") {
            return Err(self.abandon_with(&format!("{name}[{}]: bad array subscript", key.text())));
        }
        let before = old.element(&key).filter(|_| append).map_or("", |before| before);
        let text = match old.attributes.among("ilu").chars().next() {
            Some('i') => self.evaluate(before)?.wrapping_add(self.evaluate(value)?).to_string(),
            Some('l') => [before, value].concat().to_lowercase(),
            Some('u') => [before, value].concat().to_uppercase(),
            _ => [before, value].concat(),
        };
        let key_bytes = if let Key::Name { name, .. } = &key { name.len() } else { 0 };
        self.spend(if is_array { 6 } else { 1 })?;
        self.spend_on_text(text.len())?;
        if self.shell.variables.has_outgrown(VARIABLE_BYTES, name.len() + key_bytes + text.len()) {
            return Err(Stop::Limit(Limit::Variables));
        }
        let exports = self.is_on(Setting::AllExport);
        let variable = self.shell.variables.entry(name);
        variable.attributes.set('x', exports || old.attributes.has('x'));
        if !is_array {
            variable.value = Value::Text(text.into());
            return Ok(());
        }
        let array = old.elements().insert(key, text.into());
        check_count(array.size())?;
        variable.attributes.set('a', !old.attributes.has('A'));
        variable.value = Value::Array(array);
        Ok(())
    }
}
