//! `declare`, `local`, `export`, `readonly` and `unset`.

use std::rc::Rc;

use super::SUCCESS;
use super::options::for_each;
use crate::shell::expand::split_target;
use crate::shell::quote::{double_quoted, quoted_if_needed};
use crate::shell::run::{Elements, Invocation, Next, Result, Runner, SourceFrame, Stop};
use crate::shell::syntax::is_name;
use crate::shell::variables::{Letters, Value, Variable};

/// In the order that `declare -p` shows them.
const ATTRIBUTES: &str = "aAinrxlu";

/// The options of a declaration: `-x` adds, `+x` removes.
#[derive(Clone, Copy, Default)]
struct Changes {
    added: Letters,
    removed: Letters,
}

pub fn declare(runner: &mut Runner, call: &Invocation) -> Result<Next> {
    let (changes, first_operand) = read_changes(runner, call)?;
    let (added, operands) = (changes.added, &call.argv[first_operand..]);
    if call.name() == "local" && !runner.shell.variables.in_function() {
        return Err(runner.refuse(call, 1, "can only be used in a function"));
    }
    if added.has('f') || added.has('F') {
        return functions(runner, call, changes, operands);
    }
    if (added.has('a') || added.has('A')) && operands.iter().any(|operand| is_array_text(operand)) {
        // `declare -a "name=(...)"` is read again as if it had not been quoted.
        let words = call
            .argv
            .iter()
            .map(|word| if is_array_text(word) { word.clone() } else { quoted_if_needed(word) });
        return Ok(Next::Become(SourceFrame::eval(runner.shell, words.collect::<Vec<_>>().join(" "))));
    }
    if operands.is_empty() {
        let wanted = added.among(ATTRIBUTES);
        let listed = runner
            .shell
            .variables
            .iter()
            .filter(|(name, variable)| is_name(name) && variable.attributes.among(&wanted) == wanted);
        let lines: String = listed.map(|(name, variable)| declaration(name, variable)).collect();
        return runner.print(&lines).and(SUCCESS);
    }
    for_each(operands, &mut |index, operand| {
        if added.has('p') {
            let variable = runner.shell.variables.get(operand).cloned().or_else(|| runner.lookup(operand));
            let variable =
                variable.ok_or_else(|| runner.refuse(call, 1, &format!("{operand}: not found")))?;
            return runner.print(&declaration(operand, &variable));
        }
        let array =
            call.arrays.iter().find(|(word, _)| *word == first_operand + index).map(|(_, elements)| elements);
        declare_one(runner, call, changes, operand, array)
    })
}

fn is_array_text(word: &str) -> bool {
    word.split_once('=')
        .is_some_and(|(name, value)| is_name(name) && value.starts_with('(') && value.ends_with(')'))
}

fn read_changes(runner: &mut Runner, call: &Invocation) -> Result<(Changes, usize)> {
    let mut changes = Changes::default();
    changes.added.set('x', call.name() == "export");
    changes.added.set('r', call.name() == "readonly");
    let mut next = 1;
    while let Some(word) = call.argv.get(next).filter(|word| word.starts_with(['-', '+']) && word.len() > 1) {
        next += 1;
        if word == "--" {
            break;
        }
        for letter in word.chars().skip(1) {
            match letter {
                'n' if call.name() == "export" => {
                    changes.added.set('x', false);
                    changes.removed.set('x', true);
                }
                _ if !"aAfFgilnprux".contains(letter) => {
                    return Err(runner.refuse(call, 2, &format!("-{letter}: invalid option")));
                }
                _ if word.starts_with('-') => changes.added.set(letter, true),
                _ => changes.removed.set(letter, true),
            }
        }
    }
    Ok((changes, next))
}

fn declare_one(
    runner: &mut Runner,
    call: &Invocation,
    changes: Changes,
    operand: &str,
    array: Option<&Elements>,
) -> Result<()> {
    let (target, value) =
        operand.split_once('=').map_or((operand, None), |(target, value)| (target, Some(value)));
    let (target, append) =
        target.strip_suffix('+').filter(|_| value.is_some()).map_or((target, false), |target| (target, true));
    let name = split_target(target).0;
    if !is_name(name) {
        return Err(runner.refuse(call, 1, &format!("`{operand}': not a valid identifier")));
    }
    let may_be_local = !["export", "readonly"].contains(&call.name());
    if may_be_local
        && value.is_some()
        && runner.shell.variables.get(name).is_some_and(|old| old.attributes.has('r'))
    {
        return Err(runner.refuse(call, 1, &format!("{name}: readonly variable")));
    }
    if let Some(value) = value.filter(|_| !may_be_local && array.is_none()) {
        runner.xtrace_assignment(target, append, value);
    }
    let is_global = changes.added.has('g');
    if is_global {
        runner.shell.variables.swap_with_global(name);
    } else if may_be_local {
        runner.shell.variables.make_local(name, true);
    }
    let is_reference = changes.added.has('n') || changes.removed.has('n');
    let resolved = if is_reference { name.to_owned() } else { runner.resolve(name) };
    changes.apply(runner.shell.variables.entry(&resolved));
    let assigned = match (array, value) {
        (Some(elements), _) => runner.assign_array(name, elements, append),
        (None, Some(value)) if changes.added.has('n') => {
            runner.shell.variables.set(name, value);
            Ok(())
        }
        (None, Some(value)) => runner.assign_or_append(target, value, append),
        (None, None) => Ok(()),
    };
    if changes.added.has('r') {
        runner.shell.variables.entry(&resolved).attributes.set('r', true);
    }
    if is_global {
        runner.shell.variables.swap_with_global(name);
    }
    assigned
}

impl Changes {
    /// All but `-r`, which has to wait for the value.
    fn apply(self, variable: &mut Variable) {
        for letter in ATTRIBUTES.chars().filter(|&letter| letter != 'r') {
            let is_on =
                (variable.attributes.has(letter) || self.added.has(letter)) && !self.removed.has(letter);
            variable.attributes.set(letter, is_on);
        }
        if self.added.has('a') && matches!(variable.value, Value::Text(_)) {
            variable.value = Value::Array(variable.elements());
        }
    }
}

fn functions(runner: &mut Runner, call: &Invocation, changes: Changes, names: &[String]) -> Result<Next> {
    let all: Vec<String> = runner.shell.functions.keys().cloned().collect();
    for_each(if names.is_empty() { &all } else { names }, &mut |_, name| {
        let Some(text) = runner.shell.functions.get(name).map(|defined| defined.function.text.clone()) else {
            return Err(if call.name() == "export" {
                runner.refuse(call, 1, &format!("{name}: not a function"))
            } else {
                Stop::Failed(1)
            });
        };
        if changes.removed.has('x') {
            runner.shell.variables.remove(&function_variable(name));
        } else if changes.added.has('x') && !names.is_empty() {
            runner
                .shell
                .variables
                .export(&function_variable(name), text.trim_start_matches(name).trim_start());
        } else if changes.added.has('F') {
            runner.print(&format!("{}{name}\n", if names.is_empty() { "declare -f " } else { "" }))?;
        } else if !changes.added.has('r') {
            runner.print(&(text + "\n"))?;
        }
        Ok(())
    })
}

/// The variable that carries an exported function.
fn function_variable(name: &str) -> String {
    format!("BASH_FUNC_{name}%%")
}

fn declaration(name: &str, variable: &Variable) -> String {
    let attributes = variable.attributes.among(ATTRIBUTES);
    format!(
        "declare -{} {}\n",
        if attributes.is_empty() { "-" } else { &attributes },
        assignment(name, variable, double_quoted)
    )
}

/// `name=value`, as it could be typed.
pub fn assignment(name: &str, variable: &Variable, quote: fn(&str) -> String) -> String {
    match &variable.value {
        Value::Unset => name.to_owned(),
        Value::Text(text) => format!("{name}={}", quote(text)),
        Value::Array(array) => {
            let shown = |key: Rc<str>| {
                if quoted_if_needed(&key) == *key { key.to_string() } else { double_quoted(&key) }
            };
            let items: Vec<String> = array
                .iter()
                .map(|(key, value)| format!("[{}]={}", shown(key.text()), double_quoted(value)))
                .collect();
            let padding = if variable.attributes.has('A') && !items.is_empty() { " " } else { "" };
            format!("{name}=({}{padding})", items.join(" "))
        }
    }
}

pub fn unset(runner: &mut Runner, call: &Invocation) -> Result<Next> {
    let options = runner.options(call, "fvn")?;
    for_each(options.operands, &mut |_, target| {
        let (name, subscript) = split_target(target);
        let name = if options.has('n') { name.to_owned() } else { runner.resolve(name) };
        match runner.shell.variables.get(&name).cloned().filter(|_| !options.has('f')) {
            None if options.has('v') => runner.check_target(call, target)?,
            None => {
                Rc::make_mut(&mut runner.shell.functions).remove(target);
                runner.shell.variables.remove(&function_variable(target));
            }
            Some(variable) if variable.attributes.has('r') => {
                return Err(runner.refuse(call, 1, &format!("{name}: cannot unset: readonly variable")));
            }
            Some(variable) => match subscript.filter(|subscript| !["@", "*"].contains(subscript)) {
                Some(subscript) => {
                    let key = runner.written_key(&variable, subscript)?;
                    runner.shell.variables.entry(&name).value =
                        Value::Array(variable.elements().remove(&key));
                }
                None => runner.shell.variables.remove(&name),
            },
        }
        Ok(())
    })
}
