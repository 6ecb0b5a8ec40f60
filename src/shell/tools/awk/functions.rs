//! awk's built-in functions.

use std::rc::Rc;

use super::machine::{Evaluated, Location, Machine};
use super::syntax::{Expression, Special, Variable};
use super::value::{Value, formatted_number};
use crate::shell::tools::call::{Outcome, Stop};
use crate::shell::tools::date::strftime;
use crate::shell::tools::pattern::{take, take_char};
use crate::shell::tools::printf::Spec;
use crate::units::is_among;

const NAMES: &str = "atan2 close cos exp fflush gsub index int length log match rand sin split sprintf sqrt \
    srand strftime sub substr system systime tolower toupper";

pub fn is_built_in(name: &str) -> bool {
    is_among(name, NAMES)
}

impl Machine<'_, '_> {
    pub fn call_built_in(&mut self, name: &str, arguments: &[Expression]) -> Evaluated {
        match (name, arguments) {
            ("length", [only])
                if let Some(array) = only.variable().map(|name| self.array(name))
                    && !array.borrow().is_empty() =>
            {
                Ok(Value::count(array.borrow().len()))
            }
            ("split", [text, array, separator @ ..]) => self.split_into(text, array, separator.first()),
            ("sub" | "gsub", [pattern, replacement, target @ ..]) => self.substitute(
                pattern,
                replacement,
                target.first(),
                if name == "sub" { 1 } else { usize::MAX },
            ),
            ("match", [text, pattern]) => self.find_match(text, pattern),
            _ => self.evaluate_all(arguments).and_then(|values| Ok(self.apply(name, &values)?)),
        }
    }

    /// The functions that need only their arguments' values.
    fn apply(&mut self, name: &str, values: &[Value]) -> Outcome<Value> {
        let numbers: Vec<f64> = values.iter().map(Value::to_number).collect();
        let is_mathematical = ["atan2", "cos", "exp", "int", "log", "sin", "sqrt"].contains(&name);
        let first = values.first().filter(|_| !is_mathematical).map(|value| self.to_text(value));
        let text = first.unwrap_or_else(|| self.records.line.clone());
        self.call.spend(2 + text.len() / 32)?;
        Ok(match (name, numbers.as_slice()) {
            ("int", &[number]) => Value::Number(libm::trunc(number)),
            ("sqrt", &[number]) => Value::Number(libm::sqrt(number)),
            ("exp", &[number]) => Value::Number(libm::exp(number)),
            ("log", &[number]) => Value::Number(libm::log(number)),
            ("sin", &[number]) => Value::Number(libm::sin(number)),
            ("cos", &[number]) => Value::Number(libm::cos(number)),
            ("atan2", &[y, x]) => Value::Number(libm::atan2(y, x)),
            ("rand", []) => Value::Number(self.random()),
            ("srand", [] | [_]) => {
                let seed = numbers.first().map_or(self.call.caller.now, |&seed| seed as i64);
                Value::Number(std::mem::replace(&mut self.random_seed, seed as u64) as u32 as f64)
            }
            ("length", [] | [_]) => Value::count(text.chars().count()),
            ("tolower", [_]) => Value::text(&text.to_ascii_lowercase()),
            ("toupper", [_]) => Value::text(&text.to_ascii_uppercase()),
            ("index", [_, _]) => {
                Value::count(text.find(&*self.to_text(&values[1])).map_or(0, |at| position(&text, at)))
            }
            ("substr", &[_, start]) => substring(&text, start, f64::INFINITY),
            ("substr", &[_, start, length]) => substring(&text, start, length),
            ("sprintf", _) => Value::text(&self.format(values)?),
            ("systime", []) => Value::Number(self.call.caller.now as f64),
            ("strftime", [_] | [_, _]) => Value::text(&strftime(
                &text,
                numbers.get(1).map_or(self.call.caller.now, |&moment| moment as i64),
            )),
            ("close", [_]) => {
                self.records.close(&text);
                Value::count(0)
            }
            ("fflush", _) => Value::count(0),
            ("system", _) => return Err(Stop::unsupported("system()")),
            _ if is_built_in(name) => {
                return Err(format!("wrong number of arguments in call to {name}").into());
            }
            _ => return Err(format!("function {name} never defined").into()),
        })
    }

    /// SplitMix64, scaled to below 1.
    fn random(&mut self) -> f64 {
        self.random_seed = self.random_seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mix = |bits: u64, shift: u32, factor: u64| (bits ^ bits >> shift).wrapping_mul(factor);
        let bits = mix(mix(self.random_seed, 30, 0xbf58_476d_1ce4_e5b9), 27, 0x94d0_49bb_1331_11eb);
        (bits >> 11) as f64 / (1_u64 << 53) as f64
    }

    fn split_into(
        &mut self,
        text: &Expression,
        array: &Expression,
        separator: Option<&Expression>,
    ) -> Evaluated {
        let array = array.variable().ok_or("split: second argument is not an array")?;
        let text = self.text(text)?;
        let parts = match separator {
            Some(Expression::Regex(regex)) => self.split_by_regex(&text, regex)?,
            Some(separator) => {
                self.text(separator).and_then(|separator| Ok(self.split(&text, &separator)?))?
            }
            None => self.split(&text, &self.special_text(Special::FieldSeparator))?,
        };
        self.call.spend(2 * parts.len())?;
        let count = Value::count(parts.len());
        self.fill_array(array, 1, parts);
        Ok(count)
    }

    /// Makes an array hold just `values`, numbered from `first`.
    pub fn fill_array(&mut self, array: Variable, first: usize, values: Vec<Value>) {
        let array = self.array(array);
        array.take();
        array.borrow_mut().extend((first..).map(|index| Rc::from(index.to_string())).zip(values));
    }

    fn substitute(
        &mut self,
        pattern: &Expression,
        replacement: &Expression,
        target: Option<&Expression>,
        most: usize,
    ) -> Evaluated {
        let (regex, replacement) = (self.regex(pattern)?, self.text(replacement)?);
        let location = match target {
            None => Location::Field(0),
            Some(Expression::Place(place)) => self.locate(place)?,
            Some(_) => return Err("the third argument of sub or gsub cannot be assigned to".into()),
        };
        let text = self.load(&location).map(|value| self.to_text(&value))?;
        self.call.spend_on_match(&regex, &text)?;
        let (mut result, mut copied_to, mut count) = (String::new(), 0, 0);
        for found in regex.find_iter(&text).take(most) {
            self.call.spend(regex.work_to_go_on(text.len() - found.end()))?;
            self.call.spend_on_text(
                replacement
                    .len()
                    .saturating_add(replacement.matches('&').count().saturating_mul(found.len())),
            )?;
            result.push_str(&text[copied_to..found.start()]);
            expand(&replacement, found.as_str(), &mut result);
            (copied_to, count) = (found.end(), count + 1);
        }
        if count > 0 {
            self.store(&location, Value::text(&(result + &text[copied_to..])))?;
        }
        Ok(Value::count(count))
    }

    fn find_match(&mut self, text: &Expression, pattern: &Expression) -> Evaluated {
        let (text, regex) = (self.text(text)?, self.regex(pattern)?);
        self.call.spend_on_match(&regex, &text)?;
        let found = regex.find(&text);
        let start = Value::count(found.map_or(0, |found| position(&text, found.start())));
        self.set_special(Special::MatchStart, start.clone());
        self.set_special(
            Special::MatchLength,
            Value::Number(found.map_or(-1.0, |found| found.as_str().chars().count() as f64)),
        );
        Ok(start)
    }

    /// `sprintf`, with the format first.
    pub fn format(&mut self, values: &[Value]) -> Outcome<String> {
        let mut values = values.iter();
        let format = self.to_text(values.next().ok_or("no format given to printf")?);
        let (mut text, mut rest) = (String::new(), &*format);
        while let Some((plain, directive)) = rest.split_once('%')
            && let Some((spec, after)) =
                Spec::parse(directive, &mut || values.next().map_or(0, |value| value.to_number() as i64))
        {
            let piece = match spec.conversion {
                '%' => "%".to_owned(),
                _ => self
                    .convert(&spec, values.next().ok_or("not enough arguments to satisfy format string")?)?,
            };
            self.call.spend_on_text(plain.len() + piece.len())?;
            text.extend([plain, &piece]);
            rest = after;
        }
        Ok(text + rest)
    }

    fn convert(&self, spec: &Spec, value: &Value) -> Outcome<String> {
        Ok(match (spec.conversion, value.numeric()) {
            ('s', _) => spec.text(&self.to_text(value)),
            ('c', Some(code)) => {
                spec.text(&char::from_u32(code as u32).map(String::from).unwrap_or_default())
            }
            ('c', None) => spec.text(&self.to_text(value).chars().take(1).collect::<String>()),
            (letter, _) if "diouxXeEfFgG".contains(letter) => formatted_number(spec, value.to_number()),
            (letter, _) => return Err(format!("improper conversion %{letter} in a format").into()),
        })
    }
}

/// The number, from 1, of the character at a byte offset.
fn position(text: &str, offset: usize) -> usize {
    text[..offset].chars().count() + 1
}

fn substring(text: &str, start: f64, length: f64) -> Value {
    let skipped = (start as usize).saturating_sub(1);
    Value::text(&text.chars().skip(skipped).take(length as usize).collect::<String>())
}

/// Appends `replacement` with each `&` standing for the matched text.
fn expand(mut replacement: &str, matched: &str, result: &mut String) {
    while let Some(character) = take_char(&mut replacement) {
        match character {
            '&' => result.push_str(matched),
            '\\' if take(&mut replacement, "&") => result.push('&'),
            '\\' if take(&mut replacement, "\\") => result.push('\\'),
            _ => result.push(character),
        }
    }
}
