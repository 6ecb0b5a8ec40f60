//! Runs awk's statements and evaluates its expressions.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::records::Records;
use super::syntax::{Expression, Jump, Operator, Place, Program, Special, Statement, Variable};
use super::value::Value;
use crate::shell::tools::call::{Call, Outcome, Stop};
use crate::shell::tools::pattern::{Dialect, Regex};

/// Of statements and expressions under way at once; it keeps recursion within the browser's stack.
const DEEPEST: usize = 400;
const LONGEST_TEXT: usize = 8 << 20;

pub struct Machine<'a, 'call> {
    pub call: &'a mut Call<'call>,
    pub program: &'a Program<'a>,
    pub records: Records,
    pub random_seed: u64,
    globals: Vec<Slot>,
    locals: Vec<Slot>,
    /// The pattern last compiled from text, which is mostly the one wanted next.
    last_regex: Option<(Rc<str>, Rc<Regex>)>,
    depth: usize,
}

pub type Array = Rc<RefCell<BTreeMap<Rc<str>, Value>>>;

/// A variable holds a value and an array, so a function need not know which it is passed.
#[derive(Clone, Default)]
struct Slot {
    value: Value,
    array: Array,
}

/// A place with its subscript or field number worked out.
pub enum Location {
    Variable(Variable),
    Field(usize),
    Element(Array, Rc<str>),
}

/// Why the statements after this one are passed over.
pub enum Interrupt {
    Jump(Jump, Value),
    Stop(Stop),
}

impl<T: Into<Stop>> From<T> for Interrupt {
    fn from(stop: T) -> Self {
        Self::Stop(stop.into())
    }
}

pub type Evaluated<T = Value> = Result<T, Interrupt>;

impl<'a, 'call> Machine<'a, 'call> {
    pub fn new(call: &'a mut Call<'call>, program: &'a Program) -> Self {
        let globals = program.globals.iter().map(|_| Slot::default()).collect();
        Self {
            call,
            program,
            records: Records::default(),
            random_seed: 0,
            globals,
            locals: Vec::new(),
            last_regex: None,
            depth: 0,
        }
    }

    pub fn execute(&mut self, statement: &Statement) -> Evaluated<()> {
        self.enter()?;
        let outcome = self.execute_unchecked(statement);
        self.depth -= 1;
        outcome
    }

    pub fn evaluate(&mut self, expression: &Expression) -> Evaluated {
        self.enter()?;
        let outcome = self.evaluate_unchecked(expression);
        self.depth -= 1;
        if let Ok(Value::Text(text) | Value::Input(text)) = &outcome {
            if text.len() > LONGEST_TEXT {
                return Err(self.call.over_limit("made a string of more than 8 MB").into());
            }
            // Whatever uses the text will copy, compare or keep it, which is quick but not free.
            self.call.spend(text.len() / 256)?;
        }
        outcome
    }

    fn enter(&mut self) -> Outcome {
        self.depth += 1;
        if self.depth > DEEPEST {
            Err(self.call.over_limit("recursed too deeply"))
        } else {
            self.call.spend(1)
        }
    }

    fn execute_unchecked(&mut self, statement: &Statement) -> Evaluated<()> {
        match statement {
            Statement::Block(statements) => {
                statements.iter().try_for_each(|statement| self.execute(statement))
            }
            Statement::Evaluate(expression) => self.evaluate(expression).map(drop),
            Statement::Print { formatted, arguments, redirection } => {
                self.print(*formatted, arguments, redirection.as_ref())
            }
            Statement::If { condition, then, otherwise } => {
                let branch = if self.holds(condition)? { then } else { otherwise };
                self.execute(branch)
            }
            Statement::Loop { condition, body, step, tests_first } => {
                let mut goes_on = !tests_first || self.holds(condition)?;
                while goes_on && self.run_body(body)? {
                    self.execute(step)?;
                    goes_on = self.holds(condition)?;
                }
                Ok(())
            }
            Statement::ForIn { key, array, body } => self.for_each_key(*key, *array, body),
            Statement::Delete { array, subscripts } => self.delete(*array, subscripts),
            Statement::Jump(jump, None) => Err(Interrupt::Jump(*jump, Value::Unset)),
            Statement::Jump(jump, Some(value)) => Err(Interrupt::Jump(*jump, self.evaluate(value)?)),
        }
    }

    /// Whether the loop goes on.
    fn run_body(&mut self, body: &Statement) -> Evaluated<bool> {
        match self.execute(body) {
            Ok(()) | Err(Interrupt::Jump(Jump::Continue, _)) => Ok(true),
            Err(Interrupt::Jump(Jump::Break, _)) => Ok(false),
            Err(other) => Err(other),
        }
    }

    /// awk promises no order. Here whole numbers come first, rising, and then text.
    fn for_each_key(&mut self, variable: Variable, array: Variable, body: &Statement) -> Evaluated<()> {
        let mut keys: Vec<Rc<str>> = self.array(array).borrow().keys().cloned().collect();
        self.call.spend(keys.len())?;
        keys.sort_by_key(|key| key.parse().unwrap_or(i64::MAX));
        for key in keys {
            self.store(&Location::Variable(variable), Value::Input(key))?;
            if !self.run_body(body)? {
                break;
            }
        }
        Ok(())
    }

    fn delete(&mut self, array: Variable, subscripts: &[Expression]) -> Evaluated<()> {
        if subscripts.is_empty() {
            self.array(array).take();
        } else {
            let key = self.key(subscripts)?;
            self.array(array).borrow_mut().remove(&key);
        }
        Ok(())
    }

    fn evaluate_unchecked(&mut self, expression: &Expression) -> Evaluated {
        match expression {
            Expression::Constant(value) => Ok(value.clone()),
            Expression::Regex(regex) => self.is_match(regex, &self.records.line.clone()).map(Value::truth),
            Expression::Place(place) => self.locate(place).and_then(|location| self.load(&location)),
            Expression::Assign { place, operator, value } => self.assign(place, *operator, value),
            Expression::PostIncrement { place, step } => {
                let location = self.locate(place)?;
                let before = self.load(&location)?.to_number();
                self.store(&location, Value::Number(before + step)).map(|()| Value::Number(before))
            }
            Expression::Not(inner) => self.holds(inner).map(|holds| Value::truth(!holds)),
            Expression::Binary(operator, operands) => self.binary(*operator, operands),
            Expression::Conditional(parts) => {
                let branch = if self.holds(&parts[0])? { &parts[1] } else { &parts[2] };
                self.evaluate(branch)
            }
            Expression::Contains { array, subscripts } => {
                self.key(subscripts).map(|key| Value::truth(self.array(*array).borrow().contains_key(&key)))
            }
            Expression::List(_) => Err("syntax error: a list in parentheses is not a value".into()),
            Expression::Call { name, arguments } => self.call_function(name, arguments),
            Expression::Getline { place, file } => self.getline(place.as_ref(), file.as_deref()),
        }
    }

    fn assign(&mut self, place: &Place, operator: Option<char>, value: &Expression) -> Evaluated {
        let mut value = self.evaluate(value)?;
        let location = self.locate(place)?;
        if let Some(operator) = operator {
            value = arithmetic(operator, self.load(&location)?.to_number(), value.to_number())?;
        }
        self.store(&location, value.clone()).map(|()| value)
    }

    fn binary(&mut self, operator: Operator, [left, right]: &[Expression; 2]) -> Evaluated {
        let left = self.evaluate(left)?;
        match operator {
            Operator::Or => Ok(Value::truth(left.is_true() || self.holds(right)?)),
            Operator::And => Ok(Value::truth(left.is_true() && self.holds(right)?)),
            Operator::Matches(wanted) => {
                let regex = self.regex(right)?;
                self.is_match(&regex, &self.to_text(&left)).map(|matches| Value::truth(matches == wanted))
            }
            Operator::Compare(accepted) => {
                let right = self.evaluate(right)?;
                Ok(Value::truth(accepted[(self.compare(&left, &right) as i8 + 1) as usize]))
            }
            Operator::Concatenate => Ok(Value::text(&[self.to_text(&left), self.text(right)?].concat())),
            Operator::Arithmetic(operator) => {
                arithmetic(operator, left.to_number(), self.evaluate(right)?.to_number())
            }
        }
    }

    fn compare(&self, left: &Value, right: &Value) -> Ordering {
        match (left.numeric(), right.numeric()) {
            (Some(left), Some(right)) => left.partial_cmp(&right).unwrap_or(Ordering::Less),
            _ => self.to_text(left).cmp(&self.to_text(right)),
        }
    }

    fn call_function(&mut self, name: &str, arguments: &[Expression]) -> Evaluated {
        let Some(function) = self.program.functions.iter().find(|function| function.name == name) else {
            return self.call_built_in(name, arguments);
        };
        let mut locals = Vec::new();
        for argument in arguments {
            let array = argument.variable().map(|variable| self.array(variable)).unwrap_or_default();
            locals.push(Slot { value: self.evaluate(argument)?, array });
        }
        self.call.spend(function.parameters / 2)?;
        locals.resize_with(function.parameters, Slot::default);
        let outer = std::mem::replace(&mut self.locals, locals);
        let outcome = self.execute(&function.body);
        self.locals = outer;
        match outcome {
            Err(Interrupt::Jump(Jump::Return, value)) => Ok(value),
            other => other.map(|()| Value::Unset),
        }
    }

    pub fn locate(&mut self, place: &Place) -> Evaluated<Location> {
        Ok(match place {
            Place::Variable(variable) => Location::Variable(*variable),
            Place::Element { array, subscripts } => {
                Location::Element(self.array(*array), self.key(subscripts)?)
            }
            Place::Field(index) => match self.evaluate(index)?.to_number() {
                index if index < 0.0 => return Err(format!("attempt to access field {index}").into()),
                index => Location::Field(index as usize),
            },
        })
    }

    pub fn load(&mut self, location: &Location) -> Evaluated {
        Ok(match location {
            Location::Variable(variable) if *variable == Special::FieldCount.variable() => {
                Value::count(self.fields()?.len())
            }
            Location::Variable(variable) => self.slot(*variable).value.clone(),
            Location::Field(0) => Value::Input(self.records.line.clone()),
            Location::Field(number) => {
                self.fields()?.get(number - 1).cloned().unwrap_or_else(|| Value::input(""))
            }
            Location::Element(array, key) => array.borrow_mut().entry(key.clone()).or_default().clone(),
        })
    }

    pub fn store(&mut self, location: &Location, value: Value) -> Evaluated<()> {
        match location {
            Location::Variable(variable) if *variable == Special::FieldCount.variable() => {
                self.change_fields(value.to_number() as usize, None)?;
            }
            Location::Variable(variable) => self.slot(*variable).value = value,
            Location::Field(0) => self.set_record(self.to_text(&value)),
            Location::Field(number) => self.change_fields(*number, Some(value))?,
            Location::Element(array, key) => drop(array.borrow_mut().insert(key.clone(), value)),
        }
        Ok(())
    }

    fn key(&mut self, subscripts: &[Expression]) -> Evaluated<Rc<str>> {
        if let [only] = subscripts {
            return self.text(only);
        }
        let parts = subscripts.iter().map(|subscript| self.text(subscript)).collect::<Evaluated<Vec<_>>>()?;
        let key = self.join(&parts, Special::SubscriptSeparator)?;
        Ok(key.into())
    }

    pub fn join(&mut self, parts: &[Rc<str>], separator: Special) -> Outcome<String> {
        let separator = self.special_text(separator);
        self.call.spend_on_text(
            parts.iter().fold(0, |size, part| (part.len() + separator.len()).saturating_add(size)),
        )?;
        Ok(parts.join(&separator))
    }

    fn slot(&mut self, variable: Variable) -> &mut Slot {
        match variable {
            Variable::Global(slot) => &mut self.globals[slot],
            Variable::Local(slot) => &mut self.locals[slot],
        }
    }

    pub fn array(&mut self, variable: Variable) -> Array {
        self.slot(variable).array.clone()
    }

    pub fn special(&self, special: Special) -> &Value {
        &self.globals[special as usize].value
    }

    pub fn special_text(&self, special: Special) -> Rc<str> {
        self.to_text(self.special(special))
    }

    pub fn set_special(&mut self, special: Special, value: Value) {
        self.globals[special as usize].value = value;
    }

    pub fn holds(&mut self, expression: &Expression) -> Evaluated<bool> {
        self.evaluate(expression).map(|value| value.is_true())
    }

    pub fn text(&mut self, expression: &Expression) -> Evaluated<Rc<str>> {
        self.evaluate(expression).map(|value| self.to_text(&value))
    }

    pub fn to_text(&self, value: &Value) -> Rc<str> {
        value.to_text(self.special(Special::ConversionFormat))
    }

    pub fn regex(&mut self, expression: &Expression) -> Evaluated<Rc<Regex>> {
        match expression {
            Expression::Regex(regex) => Ok(regex.clone()),
            _ => self.text(expression).and_then(|pattern| Ok(self.compile(&pattern)?)),
        }
    }

    pub fn compile(&mut self, pattern: &Rc<str>) -> Outcome<Rc<Regex>> {
        if let Some((_, regex)) = self.last_regex.as_ref().filter(|(last, _)| last == pattern) {
            return Ok(regex.clone());
        }
        let regex = Rc::new(Dialect::AWK.regex(pattern, false)?);
        self.call.spend(regex.work_to_compile())?;
        self.last_regex = Some((pattern.clone(), regex.clone()));
        Ok(regex)
    }

    fn is_match(&mut self, regex: &Regex, text: &str) -> Evaluated<bool> {
        self.call.spend_on_match(regex, text)?;
        Ok(regex.is_match(text))
    }
}

fn arithmetic(operator: char, left: f64, right: f64) -> Evaluated {
    Ok(Value::Number(match operator {
        '+' => left + right,
        '-' => left - right,
        '*' => left * right,
        '^' => libm::pow(left, right),
        _ if right == 0.0 => return Err("division by zero attempted".into()),
        '/' => left / right,
        _ => libm::fmod(left, right),
    }))
}
