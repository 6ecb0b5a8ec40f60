//! awk's values, which are text or numbers as the occasion demands.

use std::rc::Rc;

use crate::shell::tools::printf::{Spec, leading_float};

#[derive(Clone, Default)]
pub enum Value {
    #[default]
    Unset,
    Number(f64),
    Text(Rc<str>),
    /// Text from outside the program, which compares as a number if it looks like one.
    Input(Rc<str>),
}

impl Value {
    pub fn text(text: &str) -> Self {
        Self::Text(text.into())
    }

    pub fn input(text: &str) -> Self {
        Self::Input(text.into())
    }

    pub fn count(count: usize) -> Self {
        Self::Number(count as f64)
    }

    pub fn truth(holds: bool) -> Self {
        Self::count(holds.into())
    }

    pub fn to_number(&self) -> f64 {
        match self {
            Self::Unset => 0.0,
            Self::Number(number) => *number,
            Self::Text(text) | Self::Input(text) => {
                leading_float(text.trim_start()).map_or(0.0, |(number, _)| number)
            }
        }
    }

    /// The number, if this compares as one.
    pub fn numeric(&self) -> Option<f64> {
        match self {
            Self::Text(_) => None,
            Self::Input(text) => {
                leading_float(text.trim()).filter(|(_, rest)| rest.is_empty()).map(|(number, _)| number)
            }
            _ => Some(self.to_number()),
        }
    }

    pub fn is_true(&self) -> bool {
        match (self.numeric(), self) {
            (None, Self::Text(text) | Self::Input(text)) => !text.is_empty(),
            (number, _) => number != Some(0.0),
        }
    }

    /// `format` is for numbers that are not whole.
    pub fn to_text(&self, format: &Self) -> Rc<str> {
        match (self, format) {
            (Self::Unset, _) => "".into(),
            (Self::Text(text) | Self::Input(text), _) => text.clone(),
            (&Self::Number(number), _) if number as i64 as f64 == number => {
                (number as i64).to_string().into()
            }
            (&Self::Number(number), Self::Text(format) | Self::Input(format))
                if let Some((spec, _)) = Spec::parse(format.trim_start_matches('%'), &mut || 0) =>
            {
                formatted_number(&spec, number).into()
            }
            (Self::Number(number), _) => number.to_string().into(),
        }
    }
}

pub fn formatted_number(spec: &Spec, number: f64) -> String {
    if "diouxX".contains(spec.conversion) { spec.integer(number as i64) } else { spec.float(number) }
}
