//! The syntax tree that processes share. A [`Command`] is cheap to copy: frames hold parts of it.

use std::rc::Rc;

use brush_parser::ast::CaseItemPostAction;
use brush_parser::word::{ParameterTransformOp, SubstringMatchKind};

#[derive(Clone, Debug)]
pub struct Command {
    pub line: u32,
    pub kind: Kind,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Simple(Rc<Simple>),
    /// Commands joined by `;`, `&&` and `||`. It may be empty.
    List(Rc<[Link]>),
    Pipeline(Rc<[Command]>),
    Background {
        body: Rc<Command>,
        text: Rc<str>,
    },
    Not(Rc<Command>),
    Timed {
        body: Rc<Command>,
        posix: bool,
    },
    Subshell(Rc<Command>),
    Redirected {
        body: Rc<Command>,
        redirects: Rc<[Redirect]>,
    },
    If(Rc<[Branch]>),
    Loop(Rc<Loop>),
    For(Rc<For>),
    Case(Rc<Case>),
    Arithmetic(Rc<Word>),
    Test(Rc<Test>),
    Function(Rc<Function>),
}

#[derive(Debug)]
pub struct Link {
    pub when: When,
    pub command: Command,
}

/// The status of the previous command on which a link runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum When {
    Always,
    Success,
    Failure,
}

#[derive(Debug, Default)]
pub struct Simple {
    pub assignments: Vec<Assignment>,
    pub arguments: Vec<Argument>,
    pub redirects: Vec<Redirect>,
}

impl Simple {
    /// Its assignments and words as written, for messages.
    pub fn text(&self) -> String {
        let arguments = self.arguments.iter().map(|argument| match argument {
            Argument::Word(word) => word.text.as_str(),
            Argument::Assignment(assignment) => &assignment.text,
        });
        self.assignments
            .iter()
            .map(|assignment| assignment.text.as_str())
            .chain(arguments)
            .collect::<Vec<_>>()
            .join(" ")
    }
}

#[derive(Debug)]
pub enum Argument {
    Word(Word),
    /// An operand of `declare` and its kin, which is neither split nor globbed.
    Assignment(Assignment),
}

#[derive(Debug)]
pub struct Assignment {
    pub name: String,
    pub subscript: Option<Word>,
    pub append: bool,
    pub value: Assigned,
    /// As written.
    pub text: String,
}

#[derive(Debug)]
pub enum Assigned {
    Scalar(Word),
    Array(Vec<Element>),
}

#[derive(Debug)]
pub struct Element {
    pub key: Option<Word>,
    pub value: Word,
}

#[derive(Debug)]
pub struct Redirect {
    pub fd: u32,
    pub kind: RedirectKind,
    pub target: Word,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RedirectKind {
    Read,
    Write,
    /// `>|`
    Overwrite,
    Append,
    Duplicate,
    /// A here-document or here-string: the target is the text itself.
    Text,
}

/// An `if` or `elif`, or with no condition an `else`.
#[derive(Debug)]
pub struct Branch {
    pub condition: Option<Command>,
    pub body: Command,
}

/// `while`, `until` or `for ((;;))`.
#[derive(Debug)]
pub struct Loop {
    pub start: Option<Command>,
    pub condition: Command,
    pub until: bool,
    pub body: Command,
    pub advance: Option<Command>,
}

#[derive(Debug)]
pub struct For {
    pub line: u32,
    pub variable: String,
    pub words: Vec<Word>,
    pub body: Command,
}

#[derive(Debug)]
pub struct Case {
    pub subject: Word,
    pub arms: Vec<Arm>,
}

#[derive(Debug)]
pub struct Arm {
    pub patterns: Vec<Word>,
    pub body: Command,
    pub then: CaseItemPostAction,
}

/// The inside of `[[ ]]`.
#[derive(Debug)]
pub enum Test {
    And(Box<Test>, Box<Test>),
    Or(Box<Test>, Box<Test>),
    Not(Box<Test>),
    Unary(String, Word),
    Binary(String, Word, Word),
}

#[derive(Debug)]
pub struct Function {
    pub name: String,
    pub body: Command,
    /// As `declare -f` prints it.
    pub text: String,
}

#[derive(Debug, Default)]
pub struct Word {
    pub parts: Vec<Part>,
    /// As written, for messages.
    pub text: String,
}

#[derive(Debug)]
pub enum Part {
    Unquoted(String),
    Quoted(String),
    DoubleQuoted(Vec<Part>),
    /// What follows the `~`.
    Tilde(String),
    Parameter(Box<Expansion>),
    Substitution(Substitution, Command),
    Arithmetic(Vec<Part>),
    /// `{a,b}`
    Alternatives(Vec<Vec<Part>>),
    Range(Range),
    /// A `${...}` that means nothing. As in bash, it is an error only when expanded.
    Bad(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Substitution {
    /// `$(...)`
    Output,
    /// `<(...)`
    ReadFrom,
    /// `>(...)`
    WriteTo,
}

/// `{01..10..3}` or `{a..e}`.
#[derive(Debug)]
pub struct Range {
    pub first: i64,
    pub last: i64,
    pub step: u64,
    pub width: usize,
    pub letters: bool,
}

#[derive(Debug)]
pub struct Expansion {
    pub parameter: Parameter,
    pub indirect: bool,
    pub operation: Operation,
}

/// A variable, or a positional or special parameter under its own name (`1`, `@`, `?`).
#[derive(Debug)]
pub struct Parameter {
    pub name: String,
    pub subscript: Subscript,
}

#[derive(Debug)]
pub enum Subscript {
    None,
    /// `[@]`, or when joined `[*]`.
    All {
        joined: bool,
    },
    One(Vec<Part>),
}

#[derive(Debug)]
pub enum Operation {
    Value,
    Length,
    /// `${!array[@]}`
    Keys,
    /// `${!prefix@}`
    Names,
    Fallback {
        kind: Fallback,
        or_empty: bool,
        word: Vec<Part>,
    },
    Trim {
        suffix: bool,
        longest: bool,
        pattern: Vec<Part>,
    },
    Slice {
        offset: Vec<Part>,
        length: Option<Vec<Part>>,
    },
    Replace {
        which: SubstringMatchKind,
        pattern: Vec<Part>,
        replacement: Vec<Part>,
    },
    ChangeCase {
        upper: bool,
        all: bool,
        pattern: Vec<Part>,
    },
    Transform(ParameterTransformOp),
}

/// `-`, `=`, `?` and `+`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fallback {
    Default,
    Assign,
    Error,
    Alternative,
}
