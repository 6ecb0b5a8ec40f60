//! Finding what a name stands for: variables, references, and those that the shell works out.

use std::rc::Rc;

use super::split_target;
use crate::shell::run::{Result, Runner};
use crate::shell::state::{Call, Source};
use crate::shell::syntax::parse_template;
use crate::shell::variables::{Key, Variable};

const MAX_REFERENCE_CHAIN: usize = 8;

impl Runner<'_> {
    /// A variable, or a positional or special parameter other than `@` and `*`.
    pub fn lookup(&mut self, name: &str) -> Option<Variable> {
        let shell = &mut *self.shell;
        let number = |value: i64| Some(Variable::text(&value.to_string()));
        match name {
            "?" => number(shell.status.into()),
            "#" => number(shell.arguments.len() as i64),
            "$" => number(shell.pid.0.into()),
            "!" => number(shell.last_background?.0.into()),
            "-" => Some(Variable::text(&self.option_letters())),
            "0" => Some(Variable::text(&shell.name)),
            "_" => Some(Variable::text(&shell.last_argument)),
            "BASHPID" => number(self.process.pid.0.into()),
            "BASH_SUBSHELL" => number(shell.subshells.into()),
            "BASH_COMMAND" => {
                Some(Variable::text(&shell.last_command.as_ref().map(|last| last.text()).unwrap_or_default()))
            }
            "EPOCHSECONDS" => number(self.system.now()),
            "EPOCHREALTIME" => {
                Some(Variable::text(&format!("{}.{:03}000", self.system.now(), self.system.clock % 1000)))
            }
            "LINENO" => number(shell.position.line.into()),
            "RANDOM" => number(shell.variables.next_random().into()),
            "SRANDOM" => number((shell.variables.next_random() << 17 | shell.variables.next_random()).into()),
            "SECONDS" => number(self.system.now().wrapping_sub(shell.started)),
            "PIPESTATUS" => Some(Variable::list(shell.pipe_status.iter().map(u8::to_string).collect())),
            "BASH_SOURCE" | "BASH_LINENO" | "FUNCNAME" => self.call_stack(name),
            _ => match name.parse::<usize>() {
                Ok(position) => {
                    shell.arguments.get(position.checked_sub(1)?).map(|argument| Variable::text(argument))
                }
                Err(_) => self.shell.variables.get(&self.resolve(name)).cloned(),
            },
        }
    }

    /// Follows `declare -n` references.
    pub fn resolve(&self, name: &str) -> String {
        let mut name = name;
        for _ in 0..MAX_REFERENCE_CHAIN {
            let reference = self.shell.variables.get(name).filter(|variable| variable.attributes.has('n'));
            let Some(target) = reference.and_then(|reference| reference.element(&Key::Index(0))) else {
                break;
            };
            name = target;
        }
        name.to_owned()
    }

    /// The value of `name` or `name[subscript]`.
    pub fn lookup_target(&mut self, target: &str) -> Result<Option<Rc<str>>> {
        let (name, subscript) = split_target(target);
        let Some(variable) = self.lookup(name) else { return Ok(None) };
        let key = match subscript {
            Some("@" | "*") => return Ok(variable.elements().first().map(|(_, first)| first.clone())),
            Some(subscript) => self.written_key(&variable, subscript)?,
            None => variable.first_key(),
        };
        Ok(variable.element(&key).cloned())
    }

    /// The key for a subscript that may not have been expanded yet, as in `unset 'a[$k]'`.
    pub fn written_key(&mut self, variable: &Variable, subscript: &str) -> Result<Key> {
        let unquoted =
            ['"', '\''].iter().find_map(|&quote| subscript.strip_prefix(quote)?.strip_suffix(quote));
        let subscript = unquoted.unwrap_or(subscript);
        // Only a plain `$name` is expanded, so that a subscript cannot recurse through its own value.
        let is_plain = subscript.contains('$') && !subscript.contains(['[', '(', '!', '`', ':']);
        match is_plain.then(|| parse_template(subscript).ok()).flatten() {
            Some(parts) => self.expand_text(&parts).and_then(|expanded| self.key(variable, &expanded)),
            None => self.key(variable, subscript),
        }
    }

    pub(super) fn key(&mut self, variable: &Variable, subscript: &str) -> Result<Key> {
        if variable.attributes.has('A') {
            return Ok(Key::named(subscript));
        }
        let index = self.evaluate(subscript)?;
        Ok(Key::Index(if index < 0 { index + variable.next_index() } else { index }))
    }

    fn option_letters(&self) -> String {
        let source = match self.shell.source {
            Source::File => "",
            Source::Argument => "c",
            Source::Input => "s",
            Source::Terminal(_) => "is",
        };
        self.shell.settings.letters() + source
    }

    /// One of the three arrays that describe the calls under way, innermost first.
    fn call_stack(&self, array: &str) -> Option<Variable> {
        let calls = self.shell.calls.iter().rev();
        let is_file = self.shell.source == Source::File;
        let function = |call: &Call| {
            call.function.as_ref().map_or("source".to_owned(), |function| function.name.clone())
        };
        let mut items: Vec<String> = match array {
            "FUNCNAME" if self.shell.calls.iter().all(|call| call.function.is_none()) => return None,
            "FUNCNAME" => calls.map(function).chain(["main".to_owned()]).collect(),
            "BASH_LINENO" => {
                calls.map(|call| call.from.line).chain([0]).map(|line| line.to_string()).collect()
            }
            _ => [&self.shell.position]
                .into_iter()
                .chain(calls.map(|call| &call.from))
                .map(|at| at.script.name.clone())
                .collect(),
        };
        items.truncate(items.len() - usize::from(!is_file));
        Some(Variable::list(items))
    }
}
