//! An awk program as a tree.

use std::rc::Rc;

use super::value::Value;
use crate::shell::tools::pattern::Regex;

#[derive(Default)]
pub struct Program<'a> {
    pub begin: Vec<Statement>,
    pub rules: Vec<Rule>,
    pub end: Vec<Statement>,
    pub functions: Vec<Function<'a>>,
    /// The global variables' names by slot, starting with [`Special::NAMES`].
    pub globals: Vec<&'a str>,
}

pub struct Rule {
    pub pattern: Option<Expression>,
    pub range_end: Option<Expression>,
    pub action: Statement,
}

pub struct Function<'a> {
    pub name: &'a str,
    pub parameters: usize,
    pub body: Statement,
}

pub enum Statement {
    Block(Vec<Self>),
    Evaluate(Expression),
    Print {
        formatted: bool,
        arguments: Vec<Expression>,
        redirection: Option<Redirection>,
    },
    If {
        condition: Expression,
        then: Box<Self>,
        otherwise: Box<Self>,
    },
    /// `while`, `do` and `for (;;)`.
    Loop {
        condition: Expression,
        body: Box<Self>,
        step: Box<Self>,
        tests_first: bool,
    },
    ForIn {
        key: Variable,
        array: Variable,
        body: Box<Self>,
    },
    /// Without subscripts, the whole array.
    Delete {
        array: Variable,
        subscripts: Vec<Expression>,
    },
    Jump(Jump, Option<Expression>),
}

pub struct Redirection {
    pub appends: bool,
    pub file: Expression,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Jump {
    Break,
    Continue,
    Next,
    NextFile,
    Return,
    Exit,
}

pub enum Expression {
    Constant(Value),
    Regex(Rc<Regex>),
    Place(Place),
    /// With the arithmetic operator of `+=` and the like.
    Assign {
        place: Place,
        operator: Option<char>,
        value: Box<Self>,
    },
    /// `x++` and `x--`.
    PostIncrement {
        place: Place,
        step: f64,
    },
    Not(Box<Self>),
    Binary(Operator, Box<[Self; 2]>),
    Conditional(Box<[Self; 3]>),
    Contains {
        array: Variable,
        subscripts: Vec<Self>,
    },
    /// `(a, b)`, which only `in` and `print` take.
    List(Vec<Self>),
    Call {
        name: String,
        arguments: Vec<Self>,
    },
    Getline {
        place: Option<Place>,
        file: Option<Box<Self>>,
    },
}

#[derive(Clone, Copy)]
pub enum Operator {
    Or,
    And,
    Matches(bool),
    /// Holds for the orders marked true: less, equal, greater.
    Compare([bool; 3]),
    Concatenate,
    Arithmetic(char),
}

/// Something that can be assigned to.
pub enum Place {
    Variable(Variable),
    Field(Box<Expression>),
    Element { array: Variable, subscripts: Vec<Expression> },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Variable {
    Global(usize),
    Local(usize),
}

/// The variables that awk itself reads or sets.
#[derive(Clone, Copy)]
pub enum Special {
    FieldCount,
    RecordNumber,
    FileRecordNumber,
    FieldSeparator,
    RecordSeparator,
    OutputFieldSeparator,
    OutputRecordSeparator,
    SubscriptSeparator,
    ConversionFormat,
    OutputFormat,
    FileName,
    MatchStart,
    MatchLength,
    Environment,
    Arguments,
    ArgumentCount,
}

impl Special {
    /// In the order of the variants.
    pub const NAMES: &str =
        "NF NR FNR FS RS OFS ORS SUBSEP CONVFMT OFMT FILENAME RSTART RLENGTH ENVIRON ARGV ARGC";

    pub const fn variable(self) -> Variable {
        Variable::Global(self as usize)
    }
}

impl Expression {
    /// The variable, if the expression is just its name.
    pub fn variable(&self) -> Option<Variable> {
        if let Self::Place(Place::Variable(variable)) = self { Some(*variable) } else { None }
    }
}
