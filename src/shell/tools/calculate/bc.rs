//! `bc` as scripts use it: expressions, variables, `scale` and `sqrt`, without loops or functions.

use std::collections::BTreeMap;

use super::decimal::Decimal;
use crate::shell::tools::call::{Call, Outcome, Stop, unsupported};
use crate::shell::tools::filter::{Filter, Flow, line_text, stream};
use crate::shell::tools::options::Options;
use crate::shell::tools::pattern::{take, take_while};
use crate::shell::tools::{Stream, Tool};

pub const BC: Tool = Tool::new("bc", "[FILE]...", "l|mathlib q|quiet !isvw", bc);

/// From the loosest to the tightest; within a level, longer operators first.
const LEVELS: [&[&str]; 6] =
    [&["||"], &["&&"], &["<=", ">=", "==", "!=", "<", ">"], &["+", "-"], &["*", "/", "%"], &["^"]];
const DEEPEST: usize = 30;
const DIGITS_PER_LINE: usize = 68;

#[derive(Clone, Debug, Default)]
struct Calculator {
    variables: BTreeMap<String, Decimal>,
    scale: usize,
    line_number: usize,
}

fn bc(call: &mut Call, options: &Options) -> Outcome {
    let calculator = Calculator { scale: if options.has("l") { 20 } else { 0 }, ..Calculator::default() };
    stream(call, &[&options.operands[..], &["-".to_owned()]].concat(), Box::new(calculator))
}

impl Filter for Calculator {
    fn line(&mut self, call: &mut Call, line: &[u8]) -> Outcome<Flow> {
        self.line_number += 1;
        let text = line_text(line);
        let statements = text.split('#').next().unwrap_or_default().split(';').map(str::trim);
        for rest in statements.filter(|statement| !statement.is_empty()) {
            match (Evaluator { calculator: self, call, rest }).statement() {
                // bc reports a mistake and reads on, and its exit status does not show it.
                Err(Stop::Failure(message)) => {
                    call.write(
                        Stream::Stderr,
                        format!("(standard_in) {}: {message}\n", self.line_number).as_bytes(),
                    );
                    break;
                }
                other => other?,
            }
        }
        Ok(Flow::Continue)
    }
}

struct Evaluator<'a, 'call> {
    calculator: &'a mut Calculator,
    call: &'a mut Call<'call>,
    rest: &'a str,
}

impl<'a> Evaluator<'a, '_> {
    fn statement(&mut self) -> Outcome {
        let whole = self.rest;
        let name = self.name();
        let is_assignment = !name.is_empty() && self.take("=") && !self.rest.starts_with('=');
        if !is_assignment {
            self.rest = whole;
        }
        let value = self.binary(0, 0)?;
        match name {
            _ if !self.rest.trim().is_empty() => return Err("syntax error".into()),
            _ if !is_assignment => {
                let text = value.to_string();
                let lines: Vec<&[u8]> = text.as_bytes().chunks(DIGITS_PER_LINE).collect();
                self.call.print_bytes(&lines.join(&b"\\\n"[..]));
                self.call.print("\n");
            }
            "scale" => self.calculator.scale = value.magnitude(),
            "ibase" | "obase" => return Err(self.lacks(name)),
            _ => drop(self.calculator.variables.insert(name.to_owned(), value)),
        }
        Ok(())
    }

    fn binary(&mut self, level: usize, depth: usize) -> Outcome<Decimal> {
        let Some(operators) = LEVELS.get(level) else { return self.operand(depth + 1) };
        let mut left = self.binary(level + 1, depth)?;
        while let Some(&operator) = operators.iter().find(|operator| self.take(operator)) {
            let right =
                if operator == "^" { self.binary(level, depth + 1)? } else { self.binary(level + 1, depth)? };
            left = self.apply(operator, &left, &right)?;
        }
        Ok(left)
    }

    fn operand(&mut self, depth: usize) -> Outcome<Decimal> {
        if depth > DEEPEST {
            return Err("the expression is nested too deeply".into());
        } else if self.take("-") {
            return Ok(self.operand(depth + 1)?.negated());
        } else if self.take("(") {
            let value = self.binary(0, depth)?;
            return self.take(")").then_some(value).ok_or_else(|| "syntax error".into());
        }
        match self.name() {
            "" => match take_while(&mut self.rest, |digit| digit.is_ascii_digit() || digit == '.') {
                digits if digits.is_empty() || digits.matches('.').count() > 1 => Err("syntax error".into()),
                digits => Ok(Decimal::parse(digits)),
            },
            "quit" | "halt" => Err(Stop::exit(0)),
            "sqrt" => {
                let square = self.operand(depth + 1)?;
                let scale = self.calculator.scale.max(square.scale);
                self.call.spend((square.length() / 2 + scale).saturating_pow(3) / 2)?;
                (!square.is_negative())
                    .then(|| square.square_root(scale))
                    .ok_or_else(|| "square root of a negative number".into())
            }
            name if self.rest.trim_start().starts_with('(') || ["define", "print"].contains(&name) => {
                Err(self.lacks(name))
            }
            "scale" => Ok(Decimal::whole(self.calculator.scale)),
            name => {
                let value = self.calculator.variables.get(name).cloned().unwrap_or_default();
                self.call.spend(1 + value.length() / 4).map(|()| value)
            }
        }
    }

    fn apply(&mut self, operator: &str, left: &Decimal, right: &Decimal) -> Outcome<Decimal> {
        let scale = self.calculator.scale;
        self.spend_on_product(left.length() + scale, right.length() + 8)?;
        let quotient = |left: &Decimal, right| left.over(right, scale).ok_or("divide by zero");
        let truth = |holds: bool| Decimal::whole(holds.into());
        Ok(match operator {
            "||" => truth(!left.is_zero() || !right.is_zero()),
            "&&" => truth(!left.is_zero() && !right.is_zero()),
            "+" => left.plus(right),
            "-" => left.minus(right),
            "*" => left
                .times(right)
                .rescaled((left.scale + right.scale).min(scale.max(left.scale).max(right.scale))),
            "/" => quotient(left, right)?,
            "%" => left.minus(&quotient(left, right)?.times(right)),
            "^" => {
                let mut power = Decimal::whole(1);
                for _ in 0..right.magnitude() {
                    self.spend_on_product(power.length(), left.length())?;
                    power = power.times(left);
                }
                match right.is_negative() {
                    true => self.apply("/", &Decimal::whole(1), &power)?,
                    false => power.rescaled(power.scale.min(scale.max(left.scale))),
                }
            }
            _ => truth(
                operator.contains(['<', '=', '>'][(left.compare(right) as i8 + 1) as usize])
                    != (operator == "!="),
            ),
        })
    }

    fn spend_on_product(&mut self, left_digits: usize, right_digits: usize) -> Outcome {
        self.call.spend(left_digits.saturating_mul(right_digits).saturating_add(1))
    }

    /// Unlike a mistake, this ends bc with a failure, so that no script goes on with a wrong number.
    fn lacks(&mut self, name: &str) -> Stop {
        self.call.warn(&unsupported(&format!("'{name}'")));
        Stop::exit(1)
    }

    fn name(&mut self) -> &'a str {
        self.rest = self.rest.trim_start();
        if !self.rest.starts_with(|letter: char| letter.is_ascii_lowercase()) {
            return "";
        }
        take_while(&mut self.rest, |letter| letter.is_ascii_alphanumeric() || letter == '_')
    }

    fn take(&mut self, mark: &str) -> bool {
        self.rest = self.rest.trim_start();
        take(&mut self.rest, mark)
    }
}
