//! As much Python as the checks in a job script use: `print`, `assert`, sleeping and exiting.

use std::cell::Cell;
use std::collections::BTreeMap;

use crate::units::Seconds;

pub const PYTHON_VERSION: &str = "3.12.8";
pub const CUDA_VERSION: &str = "12.4";
const TORCH_VERSION: &str = "2.5.1";

/// Deeper expressions are left unread, so that none can exhaust the stack.
const MAX_DEPTH: usize = 16;
/// Once its values come to this much, the rest of a snippet is left unread too.
const MAX_BYTES: usize = 1 << 20;

/// What a snippet can ask about its surroundings.
pub struct Surroundings<'a> {
    pub gpu_names: Vec<String>,
    pub host: &'a str,
    pub cwd: &'a str,
    pub executable: &'a str,
    pub variable: &'a dyn Fn(&str) -> Option<String>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Effects {
    pub printed: String,
    pub sleeps: Seconds,
    pub status: u8,
    /// The exception that ended it.
    pub raised: Option<String>,
    /// What `sys.exit` printed.
    pub complaint: Option<String>,
    /// Whether some statement was passed over.
    pub is_partial: bool,
}

/// Runs the statements at the top level. Any that it does not understand do nothing.
pub fn run(code: &str, surroundings: &Surroundings) -> Effects {
    let mut interpreter = Interpreter {
        surroundings,
        names: BTreeMap::new(),
        bytes_made: Cell::new(0),
        effects: Effects::default(),
    };
    for line in split(code, '\n') {
        if line.starts_with([' ', '\t']) && !line.trim().is_empty() {
            interpreter.effects.is_partial = true;
        } else if split(line, ';').into_iter().any(|statement| interpreter.ends_at(statement.trim())) {
            break;
        }
    }
    interpreter.effects
}

struct Interpreter<'a> {
    surroundings: &'a Surroundings<'a>,
    names: BTreeMap<String, Option<String>>,
    bytes_made: Cell<usize>,
    effects: Effects,
}

impl Interpreter<'_> {
    fn ends_at(&mut self, statement: &str) -> bool {
        let first_word = statement.split(' ').next().unwrap_or_default();
        match call(statement) {
            _ if matches!(first_word, "" | "import" | "from" | "pass") || statement.starts_with('#') => {}
            _ if first_word == "assert" => {
                let condition = split(&statement[first_word.len()..], ',')[0];
                if matches!(self.evaluate(condition, 0).as_deref(), Some("False" | "0")) {
                    return self.raise("AssertionError");
                }
            }
            _ if first_word == "raise" => return self.raise(statement[first_word.len()..].trim()),
            Some(("print", arguments)) => self.print(arguments),
            Some(("time.sleep" | "sleep", length)) => {
                let length = self.evaluate(length, 0).and_then(|length| length.parse::<f64>().ok());
                self.effects.sleeps += Seconds::from(length.unwrap_or(0.0) as u32);
            }
            Some(("sys.exit" | "exit", status)) => {
                self.exit(status);
                return true;
            }
            _ => self.assign(statement),
        }
        false
    }

    /// Anything but a whole number, a truth value or nothing is a complaint.
    fn exit(&mut self, argument: &str) {
        let value = self.evaluate(argument, 0).filter(|value| !matches!(&**value, "None" | "False"));
        let Some(value) = value else { return };
        self.effects.status = value.parse::<i64>().map_or(1, |status| status as u8);
        self.effects.complaint = (value != "True" && value.parse::<i64>().is_err()).then_some(value);
    }

    fn raise(&mut self, exception: &str) -> bool {
        let described =
            call(exception).and_then(|(kind, text)| Some(format!("{kind}: {}", self.evaluate(text, 0)?)));
        (self.effects.raised, self.effects.status) = (Some(described.unwrap_or(exception.to_owned())), 1);
        true
    }

    fn assign(&mut self, statement: &str) {
        let (name, expression) = statement.split_once('=').unwrap_or((statement, ""));
        let value = self.evaluate(expression, 0);
        self.effects.is_partial |= value.is_none();
        self.names.insert(name.trim().to_owned(), value);
    }

    fn print(&mut self, arguments: &str) {
        let (mut values, mut separator, mut end) = (Vec::new(), " ".to_owned(), "\n".to_owned());
        for argument in split(arguments, ',').into_iter().map(str::trim).filter(|text| !text.is_empty()) {
            match argument.split_once('=') {
                Some(("sep", text)) => separator = self.show(text, 0),
                Some(("end", text)) => end = self.show(text, 0),
                Some(("flush" | "file", _)) => {}
                _ => values.push(self.show(argument, 0)),
            }
        }
        if self.affords(values.len().saturating_mul(separator.len())) {
            self.effects.printed += &(values.join(&separator) + &end);
        } else {
            self.effects.is_partial = true;
        }
    }

    fn affords(&self, bytes: usize) -> bool {
        self.bytes_made.set(self.bytes_made.get().saturating_add(bytes));
        self.bytes_made.get() <= MAX_BYTES
    }

    /// What cannot be worked out is shown as itself, in angle brackets.
    fn show(&self, expression: &str, depth: usize) -> String {
        self.evaluate(expression, depth).unwrap_or_else(|| format!("<{}>", expression.trim()))
    }

    fn evaluate(&self, expression: &str, depth: usize) -> Option<String> {
        if depth > MAX_DEPTH || !self.affords(0) {
            return None;
        }
        self.value_of(expression.trim(), depth).filter(|value| self.affords(value.len()))
    }

    fn value_of(&self, expression: &str, depth: usize) -> Option<String> {
        for operator in ['+', '-', '*'] {
            let terms = split(expression, operator);
            if terms.len() > 1 && !terms[0].is_empty() {
                let values: Option<Vec<String>> =
                    terms.iter().map(|term| self.evaluate(term, depth + 1)).collect();
                return combine(operator, &values?);
            }
        }
        if let Some(text) = expression.strip_prefix('f').and_then(string_literal) {
            return Some(self.interpolate(&text, depth + 1));
        }
        if matches!(expression, "True" | "False" | "None") || expression.parse::<f64>().is_ok() {
            return Some(expression.to_owned());
        }
        match self.names.get(expression) {
            Some(value) => value.clone(),
            None => string_literal(expression).or_else(|| self.ask(expression, depth + 1)),
        }
    }

    fn interpolate(&self, template: &str, depth: usize) -> String {
        let mut pieces = template.split('{');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (field, rest) = piece.split_once('}').unwrap_or(("''", piece));
            text += &(self.show(split(field, ':')[0], depth) + rest);
        }
        text
    }

    fn ask(&self, expression: &str, depth: usize) -> Option<String> {
        let Surroundings { gpu_names, host, cwd, executable, variable } = self.surroundings;
        if let Some(key) = expression.strip_prefix("os.environ[") {
            return variable(&self.evaluate(key.strip_suffix(']')?, depth)?);
        }
        let (name, arguments) = call(expression).unwrap_or((expression, ""));
        let argument = |index: usize| self.evaluate(split(arguments, ',').get(index)?, depth);
        Some(match name {
            "torch.cuda.device_count" => gpu_names.len().to_string(),
            "torch.cuda.is_available" => if gpu_names.is_empty() { "False" } else { "True" }.to_owned(),
            "torch.cuda.get_device_name" => {
                gpu_names.get(argument(0).map_or(Some(0), |index| index.parse().ok())?)?.clone()
            }
            "torch.__version__" => TORCH_VERSION.to_owned(),
            "torch.version.cuda" => CUDA_VERSION.to_owned(),
            "sys.version" | "platform.python_version" => PYTHON_VERSION.to_owned(),
            "sys.executable" => (*executable).to_owned(),
            "socket.gethostname" | "platform.node" => (*host).to_owned(),
            "os.getcwd" => (*cwd).to_owned(),
            "os.getenv" | "os.environ.get" => {
                variable(&argument(0)?).or(argument(1)).unwrap_or("None".to_owned())
            }
            "" | "str" | "int" => argument(0).filter(|_| !arguments.is_empty())?,
            _ => return None,
        })
    }
}

/// Whole numbers are worked out, and other values can only be joined.
fn combine(operator: char, values: &[String]) -> Option<String> {
    let Some(numbers) = values.iter().map(|value| value.parse().ok()).collect::<Option<Vec<i64>>>() else {
        let is_text = values.iter().any(|value| value.parse::<f64>().is_err());
        return (operator == '+' && is_text).then(|| values.concat());
    };
    let apply = match operator {
        '+' => i64::checked_add,
        '-' => i64::checked_sub,
        _ => i64::checked_mul,
    };
    numbers[1..].iter().copied().try_fold(numbers[0], apply).map(|result| result.to_string())
}

/// The name and the arguments of `name(arguments)`.
fn call(text: &str) -> Option<(&str, &str)> {
    text.strip_suffix(')')?.split_once('(')
}

fn string_literal(text: &str) -> Option<String> {
    let quote = text.chars().next().filter(|quote| matches!(quote, '"' | '\''))?;
    let inside = text[1..].strip_suffix(quote)?;
    Some(inside.replace("\\n", "\n").replace("\\t", "\t").replace(&format!("\\{quote}"), &text[..1]))
}

/// Splits at each `separator` that is outside quotes and brackets, and drops comments. Never empty.
fn split(text: &str, separator: char) -> Vec<&str> {
    let (mut pieces, mut start, mut comment) = (Vec::new(), 0, None);
    let (mut quote, mut depth, mut escaped) = (None, 0, false);
    for (at, letter) in text.char_indices() {
        match letter {
            _ if comment.is_some() && letter != '\n' => {}
            _ if escaped => escaped = false,
            '\\' => escaped = true,
            _ if quote.is_some() => quote = quote.filter(|&quote| quote != letter),
            '"' | '\'' => quote = Some(letter),
            '#' => comment = Some(at),
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth -= 1,
            _ if letter == separator && depth == 0 => {
                pieces.push(&text[start..comment.take().unwrap_or(at)]);
                start = at + 1;
            }
            _ => comment = None,
        }
    }
    pieces.push(&text[start..comment.unwrap_or(text.len())]);
    pieces
}

#[cfg(test)]
mod tests {
    use expect_test::{Expect, expect};

    use super::*;

    fn check(code: &str, expected: Expect) {
        let surroundings = Surroundings {
            gpu_names: vec!["A100".to_owned(); 2],
            host: "node1",
            cwd: "/home/alice",
            executable: "/usr/bin/python",
            variable: &|name| (name == "RANK").then(|| "3".to_owned()),
        };
        expected.assert_eq(&format!("{:?}", run(code, &surroundings)));
    }

    #[test]
    fn questions_are_answered() {
        check(
            "import os, torch  # it's slow\nn = torch.cuda.device_count()\n\
             print(f\"{n} x {torch.cuda.get_device_name(0)}\", torch.cuda.is_available(), sep='; ')\n\
             print('a,b' + os.environ['RANK'], os.getenv('NONE', 7), (1 + 2) * 3 - 1, loss(x), end='')",
            expect![[
                r#"Effects { printed: "2 x A100; True\na,b3 7 8 <loss(x)>", sleeps: 0, status: 0, raised: None, complaint: None, is_partial: false }"#
            ]],
        );
    }

    #[test]
    fn a_snippet_can_sleep_and_fail() {
        check(
            "import sys, time; time.sleep(2 * 60); sys.exit(3); print('late')",
            expect![[
                r#"Effects { printed: "", sleeps: 120, status: 3, raised: None, complaint: None, is_partial: false }"#
            ]],
        );
        check(
            "import sys; sys.exit('no data')",
            expect![[
                r#"Effects { printed: "", sleeps: 0, status: 1, raised: None, complaint: Some("no data"), is_partial: false }"#
            ]],
        );
        check(
            "assert torch.cuda.device_count() - 2, 'none'",
            expect![[
                r#"Effects { printed: "", sleeps: 0, status: 1, raised: Some("AssertionError"), complaint: None, is_partial: false }"#
            ]],
        );
        check(
            "if False:\n    print(1)\nraise ValueError('bad')",
            expect![[
                r#"Effects { printed: "", sleeps: 0, status: 1, raised: Some("ValueError: bad"), complaint: None, is_partial: true }"#
            ]],
        );
    }

    #[test]
    fn deep_nesting_is_left_unread() {
        let code = format!("x = {}1{}", "(".repeat(5000), ")".repeat(5000));
        check(
            &code,
            expect![[
                r#"Effects { printed: "", sleeps: 0, status: 0, raised: None, complaint: None, is_partial: true }"#
            ]],
        );
    }
}
