//! `expr`, with 64-bit integers.

use crate::shell::tools::Tool;
use crate::shell::tools::call::{Call, Outcome, Stop};
use crate::shell::tools::options::{Options, Style};
use crate::shell::tools::pattern::Dialect;

pub const EXPR: Tool = Tool::new("expr", "EXPRESSION", "", expr).with_style(Style::KnownOnly).failing_with(2);

/// From the loosest to the tightest.
const LEVELS: [&[&str]; 6] =
    [&["|"], &["&"], &["<", "<=", "=", "==", "!=", ">=", ">"], &["+", "-"], &["*", "/", "%"], &[":"]];
const DEEPEST: usize = 30;

fn expr(call: &mut Call, options: &Options) -> Outcome {
    let mut parser = Parser { words: options.some_operands()?, previous: "" };
    let value = parser.binary(0, 0)?;
    if let Some(extra) = parser.words.first() {
        return Err(format!("syntax error: unexpected argument ‘{extra}’").into());
    }
    call.print_line(&value);
    call.exit_status = is_null(&value).into();
    Ok(())
}

struct Parser<'a> {
    words: &'a [String],
    previous: &'a str,
}

impl<'a> Parser<'a> {
    fn next(&mut self) -> Outcome<&'a str> {
        let word = self.words.split_off_first();
        self.previous =
            word.ok_or_else(|| format!("syntax error: missing argument after ‘{}’", self.previous))?;
        Ok(self.previous)
    }

    fn binary(&mut self, level: usize, depth: usize) -> Outcome<String> {
        let Some(operators) = LEVELS.get(level) else { return self.operand(depth + 1) };
        let mut left = self.binary(level + 1, depth)?;
        while self.words.first().is_some_and(|word| operators.contains(&word.as_str())) {
            left = apply(self.next()?, &left, &self.binary(level + 1, depth)?)?;
        }
        Ok(left)
    }

    fn operand(&mut self, depth: usize) -> Outcome<String> {
        Ok(match self.next()? {
            _ if depth > DEEPEST => return Err("the expression is nested too deeply".into()),
            "(" => {
                let value = self.binary(0, depth)?;
                let complaint = format!("syntax error: expecting ')' after ‘{}’", self.previous);
                self.next().ok().filter(|&word| word == ")").map(|_| value).ok_or(complaint)?
            }
            "length" => self.operand(depth + 1)?.chars().count().to_string(),
            "match" => apply(":", &self.operand(depth + 1)?, &self.operand(depth + 1)?)?,
            "index" => {
                let (text, wanted) = (self.operand(depth + 1)?, self.operand(depth + 1)?);
                text.chars()
                    .position(|character| wanted.contains(character))
                    .map_or(0, |index| index + 1)
                    .to_string()
            }
            "substr" => {
                let text = self.operand(depth + 1)?;
                let mut number = || self.operand(depth + 1).map(|number| number.parse().unwrap_or(0_usize));
                let (start, length) = (number()?, number()?);
                text.chars().skip(start.wrapping_sub(1)).take(length).collect()
            }
            word => word.to_owned(),
        })
    }
}

fn apply(operator: &str, left: &str, right: &str) -> Outcome<String> {
    let numbers = left.parse::<i64>().ok().zip(right.parse::<i64>().ok());
    Ok(match operator {
        "|" => [left, right].into_iter().find(|value| !is_null(value)).unwrap_or("0").to_owned(),
        "&" => if is_null(left) || is_null(right) { "0" } else { left }.to_owned(),
        ":" => {
            let regex = Dialect::BASIC.regex(right, false)?;
            let groups =
                regex.captures(left).filter(|groups| groups.get(0).is_some_and(|found| found.start() == 0));
            let group = |index| {
                groups.as_ref().and_then(|groups| groups.get(index)).map_or("", |found| found.as_str())
            };
            if regex.captures_len() > 1 { group(1).to_owned() } else { group(0).chars().count().to_string() }
        }
        "+" | "-" | "*" | "/" | "%" => {
            arithmetic(operator, numbers.ok_or("non-integer argument")?)?.to_string()
        }
        _ => {
            let order = numbers.map_or_else(|| left.cmp(right), |(left, right)| left.cmp(&right));
            let sign = ['<', '=', '>'][(order as i8 + 1) as usize];
            u8::from(operator.contains(sign) != (operator == "!=")).to_string()
        }
    })
}

fn arithmetic(operator: &str, (left, right): (i64, i64)) -> Outcome<i64> {
    let result = match operator {
        "+" => left.checked_add(right),
        "-" => left.checked_sub(right),
        "*" => left.checked_mul(right),
        _ if right == 0 => return Err("division by zero".into()),
        "/" => left.checked_div(right),
        _ => left.checked_rem(right),
    };
    result.ok_or_else(|| Stop::unsupported("a result beyond 64 bits"))
}

fn is_null(value: &str) -> bool {
    value.is_empty() || value.parse() == Ok(0_i64)
}
