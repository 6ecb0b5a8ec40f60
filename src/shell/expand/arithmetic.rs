//! Arithmetic on 64-bit integers that wrap, as bash's do.

use brush_parser::ast::{
    ArithmeticExpr as Expr, ArithmeticTarget as Target, BinaryOperator as Binary,
    UnaryAssignmentOperator as Step, UnaryOperator as Unary,
};

use crate::shell::limits::Limit;
use crate::shell::run::{Result, Runner, Stop};
use crate::shell::syntax::{Part, is_name, is_name_character};
use crate::shell::variables::Key;

/// Both the parser and the evaluator recurse: once for each bracket, sign, `?` or `=`, and the evaluator
/// once for each operator.
const MAX_NESTING: usize = 48;
const MAX_OPERATORS: usize = 300;
/// Variables whose values are expressions, and subscripts, inside each other.
const MAX_INDIRECTION: u32 = 6;

/// An expression being evaluated.
struct Evaluation<'a> {
    /// What bash puts before an error: the name of the command, if any.
    label: &'a str,
    text: &'a str,
    /// Each subscript is replaced by its place in this list, for it need not be arithmetic.
    subscripts: Vec<&'a str>,
}

impl Runner<'_> {
    pub fn evaluate(&mut self, text: &str) -> Result<i64> {
        self.evaluate_for("", text)
    }

    pub(super) fn evaluate_parts(&mut self, parts: &[Part]) -> Result<i64> {
        let text = self.expand_text(parts)?;
        self.evaluate(&text)
    }

    pub fn evaluate_for(&mut self, label: &str, text: &str) -> Result<i64> {
        let trimmed = text.trim_matches([' ', '\t', '\n']);
        if trimmed.is_empty() {
            return Ok(0);
        }
        if let Some(number) = trimmed
            .parse()
            .ok()
            .filter(|_| !trimmed.trim_start_matches(['-', '+']).starts_with('0') || trimmed == "0")
        {
            return Ok(number);
        }
        self.spend(2 + (text.len() / 4) as u32)?;
        let (masked, subscripts) = mask_subscripts(text);
        if self.arithmetic_depth > MAX_INDIRECTION || is_too_complex(&masked) {
            return if is_name(trimmed) {
                Err(self.abandon_with(&format!(
                    "{text}: expression recursion level exceeded (error token is \"{text}\")"
                )))
            } else {
                Err(Stop::Limit(Limit::Expression))
            };
        }
        let evaluation = Evaluation { label, text, subscripts };
        let parsed = if masked.contains('\r') { None } else { brush_parser::arithmetic::parse(&masked).ok() };
        let Some(expression) = parsed else {
            let (problem, token) = diagnose(text);
            return Err(self.arithmetic_error(&evaluation, problem, token));
        };
        self.arithmetic_depth += 1;
        let value = self.compute(&expression, &evaluation);
        self.arithmetic_depth -= 1;
        value
    }

    fn arithmetic_error(&mut self, evaluation: &Evaluation, problem: &str, token: &str) -> Stop {
        let Evaluation { label, text, .. } = evaluation;
        self.abandon_with(&format!("{label}{}: {problem} (error token is \"{token}\")", text.trim_start()))
    }

    fn compute(&mut self, expression: &Expr, within: &Evaluation) -> Result<i64> {
        match expression {
            Expr::Literal(value) => Ok(*value),
            Expr::UnaryOp(operator, operand) => self.compute(operand, within).map(|value| match operator {
                Unary::UnaryPlus => value,
                Unary::UnaryMinus => value.wrapping_neg(),
                Unary::BitwiseNot => !value,
                Unary::LogicalNot => (value == 0).into(),
            }),
            Expr::BinaryOp(operator, left, right) => {
                let left = self.compute(left, within)?;
                self.apply(*operator, left, right, within)
            }
            Expr::Conditional(condition, then, otherwise) => {
                let chosen = if self.compute(condition, within)? != 0 { then } else { otherwise };
                self.compute(chosen, within)
            }
            Expr::Reference(target)
            | Expr::Assignment(target, _)
            | Expr::BinaryAssignment(_, target, _)
            | Expr::UnaryAssignment(_, target) => self.use_variable(expression, target, within),
        }
    }

    fn use_variable(&mut self, expression: &Expr, target: &Target, within: &Evaluation) -> Result<i64> {
        let (Target::Variable(name) | Target::ArrayElement(name, _)) = target;
        let variable = self.lookup(name).unwrap_or_default();
        let key = match target {
            Target::ArrayElement(_, place) => {
                let subscript = if let Expr::Literal(place) = **place {
                    within.subscripts.get(place as usize)
                } else {
                    None
                };
                Some(self.written_key(&variable, subscript.unwrap_or(&""))?)
            }
            Target::Variable(_) => None,
        };
        let old = match variable.element(key.as_ref().unwrap_or(&Key::Index(0))) {
            _ if matches!(expression, Expr::Assignment(..)) => 0,
            Some(text) => self.evaluate_for(within.label, text)?,
            None if key.is_none() => self.note_unset(name).map(|()| 0)?,
            None => 0,
        };
        let new = match expression {
            Expr::Assignment(_, value) => self.compute(value, within)?,
            Expr::BinaryAssignment(operator, _, right) => self.apply(*operator, old, right, within)?,
            Expr::UnaryAssignment(Step::PrefixIncrement | Step::PostfixIncrement, _) => old.wrapping_add(1),
            Expr::UnaryAssignment(..) => old.wrapping_sub(1),
            _ => return Ok(old),
        };
        match key {
            Some(key) => self.store_checked(name, key, &new.to_string())?,
            None => self.assign(name, &new.to_string())?,
        }
        let is_postfix =
            matches!(expression, Expr::UnaryAssignment(Step::PostfixIncrement | Step::PostfixDecrement, _));
        Ok(if is_postfix { old } else { new })
    }

    fn apply(&mut self, operator: Binary, left: i64, right: &Expr, within: &Evaluation) -> Result<i64> {
        match operator {
            Binary::LogicalAnd if left == 0 => return Ok(0),
            Binary::LogicalOr if left != 0 => return Ok(1),
            _ => {}
        }
        let right = self.compute(right, within)?;
        combine(operator, left, right).map_err(|problem| {
            let token = within.text.rsplit(['/', '%', '*']).next().unwrap_or_default();
            self.arithmetic_error(within, problem, token.trim_start_matches([' ', '=']))
        })
    }
}

fn combine(operator: Binary, left: i64, right: i64) -> std::result::Result<i64, &'static str> {
    Ok(match operator {
        Binary::Divide | Binary::Modulo if right == 0 => return Err("division by 0"),
        Binary::Power if right < 0 => return Err("exponent less than 0"),
        Binary::Power => left.wrapping_pow(u32::try_from(right).unwrap_or(u32::MAX)),
        Binary::Multiply => left.wrapping_mul(right),
        Binary::Divide => left.wrapping_div(right),
        Binary::Modulo => left.wrapping_rem(right),
        Binary::Add => left.wrapping_add(right),
        Binary::Subtract => left.wrapping_sub(right),
        Binary::ShiftLeft => left.wrapping_shl(right as u32),
        Binary::ShiftRight => left.wrapping_shr(right as u32),
        Binary::LessThan => (left < right).into(),
        Binary::LessThanOrEqualTo => (left <= right).into(),
        Binary::GreaterThan => (left > right).into(),
        Binary::GreaterThanOrEqualTo => (left >= right).into(),
        Binary::Equals => (left == right).into(),
        Binary::NotEquals => (left != right).into(),
        Binary::BitwiseAnd => left & right,
        Binary::BitwiseXor => left ^ right,
        Binary::BitwiseOr => left | right,
        Binary::LogicalAnd | Binary::LogicalOr => (right != 0).into(),
        Binary::Comma => right,
    })
}

/// Numbers the subscripts and drops double quotes. An unclosed subscript leaves text that does not parse.
fn mask_subscripts(text: &str) -> (String, Vec<&str>) {
    let (mut masked, mut subscripts) = (String::new(), Vec::new());
    let (mut depth, mut start) = (0, 0);
    for (at, character) in text.char_indices() {
        match (character, depth) {
            ('[', 0) => {
                masked += &format!("[{}", subscripts.len());
                (depth, start) = (1, at + 1);
            }
            ('[', _) => depth += 1,
            (']', 1) => {
                masked.push(']');
                subscripts.push(&text[start..at]);
                depth = 0;
            }
            (']', 2..) => depth -= 1,
            ('"', _) | (_, 1..) => {}
            _ => masked.push(character),
        }
    }
    (masked, subscripts)
}

fn is_too_complex(text: &str) -> bool {
    let (mut operators, mut open, mut most_open, mut prefixes) = (0, 0_usize, 0, 0);
    let mut after_operand = false;
    for character in text.chars().filter(|character| !character.is_whitespace()) {
        let is_operand = is_name_character(character) || "#@[])".contains(character);
        match character {
            '(' => open += 1,
            ')' => open = open.saturating_sub(1),
            '?' | '=' => prefixes += 1,
            '-' | '+' | '!' | '~' | '*' if !after_operand => prefixes += 1,
            _ => {}
        }
        operators += usize::from(!is_operand);
        (most_open, after_operand) = (most_open.max(open), is_operand);
    }
    operators > MAX_OPERATORS || most_open + prefixes > MAX_NESTING
}

/// Guesses bash's complaint about an expression that does not parse, and the token that it would name.
fn diagnose(text: &str) -> (&'static str, &str) {
    const OPERAND_EXPECTED: &str = "syntax error: operand expected";
    let is_operator = |character| "+-*/%<>=&|^?:,!~".contains(character);
    let is_known = |character| {
        is_name_character(character) || is_operator(character) || " \t\n()[]#\"".contains(character)
    };
    if let Some(at) = text.find(|character| !is_known(character)) {
        let follows_operand = text[..at].trim_end().ends_with(is_name_character);
        return (
            if follows_operand { "syntax error: invalid arithmetic operator" } else { OPERAND_EXPECTED },
            &text[at..],
        );
    }
    let is_bad_number = |word: &&str| {
        word.starts_with(|first: char| first.is_ascii_digit())
            && brush_parser::arithmetic::parse(word).is_err()
    };
    if let Some(number) =
        text.split(|character| !is_name_character(character) && character != '#').find(is_bad_number)
    {
        return ("value too great for base", number);
    }
    let (start, end) = (text.trim_start(), text.trim_end());
    if start.starts_with(['*', '/', '%', '<', '>', '=']) {
        (OPERAND_EXPECTED, start)
    } else if end.ends_with(is_operator) {
        (OPERAND_EXPECTED, &text[end.len() - 1..])
    } else {
        ("syntax error in expression", start.split_once([' ', '\n']).map_or(start, |(_, rest)| rest))
    }
}
