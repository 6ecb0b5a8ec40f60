//! `test` and `[`.

use super::verdict;
use crate::shell::run::{Invocation, Next, Result, Runner, Stop};

const BINARY: [&str; 14] =
    ["=", "==", "!=", "<", ">", "-eq", "-ne", "-lt", "-le", "-gt", "-ge", "-nt", "-ot", "-ef"];
const MAX_NESTING: usize = 32;

pub fn test(runner: &mut Runner, call: &Invocation) -> Result<Next> {
    let mut words: Vec<&str> = call.operands().iter().map(String::as_str).collect();
    if call.name() == "[" && words.pop() != Some("]") {
        return Err(runner.refuse(call, 2, "missing `]'"));
    }
    verdict(Test { runner, call, rest: &[], depth: 0 }.by_count(&words)?)
}

struct Test<'a, 'r> {
    runner: &'a mut Runner<'r>,
    call: &'a Invocation,
    rest: &'a [&'a str],
    depth: usize,
}

impl<'a> Test<'a, '_> {
    /// Up to four words are read by their number, so that an operand may look like an operator.
    fn by_count(&mut self, words: &'a [&'a str]) -> Result<bool> {
        match *words {
            [] => Ok(false),
            [word] => Ok(!word.is_empty()),
            [left, operator, right] if BINARY.contains(&operator) => self.binary(left, operator, right),
            [left, "-a", right] => Ok(!left.is_empty() && !right.is_empty()),
            [left, "-o", right] => Ok(!left.is_empty() || !right.is_empty()),
            ["!", ..] if words.len() <= 4 => Ok(!self.by_count(&words[1..])?),
            ["(", _, ")"] | ["(", _, _, ")"] => self.by_count(&words[1..words.len() - 1]),
            [operator, operand] => self
                .runner
                .unary_test(operator, operand)?
                .ok_or_else(|| self.error(&format!("{operator}: unary operator expected"))),
            [_, operator, _] => Err(self.error(&format!("{operator}: binary operator expected"))),
            _ => {
                self.rest = words;
                let holds = self.either()?;
                if self.rest.is_empty() { Ok(holds) } else { Err(self.error("too many arguments")) }
            }
        }
    }

    fn either(&mut self) -> Result<bool> {
        let mut holds = self.both()?;
        while self.take("-o") {
            holds |= self.both()?;
        }
        Ok(holds)
    }

    fn both(&mut self) -> Result<bool> {
        let mut holds = self.negated()?;
        while self.take("-a") {
            holds &= self.negated()?;
        }
        Ok(holds)
    }

    fn negated(&mut self) -> Result<bool> {
        let mut is_negated = false;
        while self.take("!") {
            is_negated = !is_negated;
        }
        Ok(self.primary()? != is_negated)
    }

    fn primary(&mut self) -> Result<bool> {
        if self.take("(") {
            self.depth += 1;
            let holds = self.depth <= MAX_NESTING && self.either()?;
            self.depth -= 1;
            return if self.take(")") { Ok(holds) } else { Err(self.error("`)' expected")) };
        }
        let (holds, used) = match *self.rest {
            [] => return Err(self.error("argument expected")),
            [left, operator, right, ..] if BINARY.contains(&operator) => {
                (self.binary(left, operator, right)?, 3)
            }
            [word] => (!word.is_empty(), 1),
            [word, operand, ..] => {
                self.runner.unary_test(word, operand)?.map_or((!word.is_empty(), 1), |holds| (holds, 2))
            }
        };
        self.rest = &self.rest[used..];
        Ok(holds)
    }

    fn binary(&mut self, left: &str, operator: &str, right: &str) -> Result<bool> {
        let call = self.call;
        let number = &mut |runner: &mut Runner, text: &str| {
            text.trim()
                .parse()
                .map_err(|_| runner.refuse(call, 2, &format!("{text}: integer expression expected")))
        };
        Ok(self.runner.binary_test(left, operator, right, number)?.unwrap_or(false))
    }

    fn take(&mut self, word: &str) -> bool {
        self.rest.first() == Some(&word) && self.rest.split_off_first().is_some()
    }

    fn error(&mut self, message: &str) -> Stop {
        self.runner.refuse(self.call, 2, message)
    }
}
