//! Parses awk's expressions by precedence climbing.

use super::functions::is_built_in;
use super::parser::{Parsed, Parser};
use super::syntax::{Expression, Operator, Place};
use super::tokens::Token;
use super::value::Value;
use crate::shell::tools::pattern::Dialect;

const CONDITIONAL: u8 = 1;
const MEMBERSHIP: u8 = 4;
const CONCATENATION: u8 = 7;
const UNARY: u8 = 10;
const POWER: u8 = 11;

impl Parser<'_> {
    pub fn expression(&mut self) -> Parsed<Expression> {
        self.binary(CONDITIONAL)
    }

    pub fn expressions(&mut self) -> Parsed<Vec<Expression>> {
        let mut expressions = vec![self.expression()?];
        while self.take(",") {
            self.skip(&["\n"]);
            expressions.push(self.expression()?);
        }
        Ok(expressions)
    }

    /// An expression whose operators bind at least as tightly as `weakest`.
    fn binary(&mut self, weakest: u8) -> Parsed<Expression> {
        let depth = self.depth;
        self.deepen()?;
        let mut left = self.unary()?;
        loop {
            left = if weakest <= MEMBERSHIP && self.take("in") {
                let subscripts = if let Expression::List(list) = left { list } else { vec![left] };
                Expression::Contains { array: self.name().map(|name| self.variable(name))?, subscripts }
            } else if weakest <= CONDITIONAL && self.take("?") {
                let then = self.expression()?;
                self.expect(":")?;
                Expression::Conditional(Box::new([left, then, self.expression()?]))
            } else if let Some((strength, operator)) =
                self.operator().filter(|&(strength, _)| strength >= weakest)
            {
                if strength != CONCATENATION {
                    self.position += 1;
                    self.skip(&["\n"]);
                }
                let right = self.binary(if strength == POWER { POWER } else { strength + 1 })?;
                Expression::Binary(operator, Box::new([left, right]))
            } else {
                self.depth = depth;
                return Ok(left);
            };
            self.deepen()?;
        }
    }

    fn operator(&self) -> Option<(u8, Operator)> {
        let mark = self.mark();
        Some(match mark {
            "||" => (2, Operator::Or),
            "&&" => (3, Operator::And),
            "~" | "!~" => (5, Operator::Matches(mark == "~")),
            ">" if self.in_print => return None,
            "!=" => (6, Operator::Compare([true, false, true])),
            "<" | "<=" | "==" | ">=" | ">" => {
                (6, Operator::Compare(['<', '=', '>'].map(|sign| mark.contains(sign))))
            }
            "" | "$" | "(" | "!" | "++" | "--" => {
                self.peek().map(|_| (CONCATENATION, Operator::Concatenate))?
            }
            "+" | "-" => (8, Operator::Arithmetic(mark.chars().next()?)),
            "*" | "/" | "%" => (9, Operator::Arithmetic(mark.chars().next()?)),
            "^" | "**" => (POWER, Operator::Arithmetic('^')),
            _ => return None,
        })
    }

    fn unary(&mut self) -> Parsed<Expression> {
        let mark = self.mark();
        let number = |number| Expression::Constant(Value::Number(number));
        if !["!", "-", "+", "++", "--"].contains(&mark) {
            return self.primary().and_then(|primary| self.assignment(primary));
        }
        self.position += 1;
        Ok(match mark {
            "!" => Expression::Not(Box::new(self.binary(UNARY)?)),
            "++" | "--" => Expression::Assign {
                place: self.place()?,
                operator: mark.chars().next(),
                value: Box::new(number(1.0)),
            },
            _ => Expression::Binary(
                Operator::Arithmetic('*'),
                Box::new([number(sign(mark)), self.binary(UNARY)?]),
            ),
        })
    }

    /// Takes `= x`, `+= x` or `++` after a place.
    fn assignment(&mut self, primary: Expression) -> Parsed<Expression> {
        let Expression::Place(place) = primary else { return Ok(primary) };
        let mark = self.mark();
        Ok(match mark {
            "++" | "--" if self.take(mark) => Expression::PostIncrement { place, step: sign(mark) },
            "=" | "+=" | "-=" | "*=" | "/=" | "%=" | "^=" if self.take(mark) => {
                let operator = mark.chars().next().filter(|&first| first != '=');
                Expression::Assign { place, operator, value: Box::new(self.expression()?) }
            }
            _ => Expression::Place(place),
        })
    }

    fn primary(&mut self) -> Parsed<Expression> {
        let literal = match self.peek() {
            Some(Token::Number(number)) => Expression::Constant(Value::Number(*number)),
            Some(Token::Text(text)) => Expression::Constant(Value::text(text)),
            Some(Token::Regex(pattern)) => Expression::Regex(Dialect::AWK.regex(pattern, false)?.into()),
            Some(Token::Function(_)) => return self.call(),
            Some(Token::Name(name)) if is_built_in(name) => return self.call(),
            Some(Token::Mark("getline")) => return self.getline(),
            Some(Token::Mark("(")) => {
                let mut list = self.enclosed("(", ")")?;
                return Ok(if list.len() == 1 { list.remove(0) } else { Expression::List(list) });
            }
            _ => return self.place().map(Expression::Place),
        };
        self.position += 1;
        Ok(literal)
    }

    pub fn place(&mut self) -> Parsed<Place> {
        if self.take("$") {
            self.deepen()?;
            let index =
                if ["++", "--", "-"].contains(&self.mark()) { self.unary()? } else { self.primary()? };
            self.depth -= 1;
            return Ok(Place::Field(Box::new(index)));
        }
        let variable = self.name().map(|name| self.variable(name))?;
        Ok(match self.mark() {
            "[" => Place::Element { array: variable, subscripts: self.enclosed("[", "]")? },
            _ => Place::Variable(variable),
        })
    }

    fn call(&mut self) -> Parsed<Expression> {
        let name = self.name()?.to_owned();
        Ok(Expression::Call {
            name,
            arguments: if self.mark() == "(" { self.enclosed("(", ")")? } else { Vec::new() },
        })
    }

    fn getline(&mut self) -> Parsed<Expression> {
        self.expect("getline")?;
        let has_place = matches!(self.peek(), Some(Token::Name(_) | Token::Mark("$")));
        let place = has_place.then(|| self.place()).transpose()?;
        let file = self.take("<").then(|| self.binary(CONCATENATION + 1).map(Box::new)).transpose()?;
        Ok(Expression::Getline { place, file })
    }

    fn enclosed(&mut self, open: &str, close: &str) -> Parsed<Vec<Expression>> {
        self.expect(open)?;
        let in_print = std::mem::replace(&mut self.in_print, false);
        let expressions = if self.mark() == ")" { Vec::new() } else { self.expressions()? };
        self.in_print = in_print;
        self.expect(close).map(|()| expressions)
    }
}

fn sign(mark: &str) -> f64 {
    if mark.starts_with('-') { -1.0 } else { 1.0 }
}
