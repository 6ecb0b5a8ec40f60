//! Parses an awk program's rules and statements.

use super::syntax::{
    Expression, Function, Jump, Place, Program, Redirection, Rule, Special, Statement, Variable,
};
use super::tokens::{Token, tokenize};
use super::value::Value;
use crate::shell::tools::call::unsupported;

/// Keeps parsing within the browser's stack.
const DEEPEST: usize = 100;
/// Names are looked up in lists, and each regular expression is compiled.
const MOST_TOKENS: usize = 8000;

pub type Parsed<T> = Result<T, String>;

pub fn parse(source: &str) -> Parsed<Program<'_>> {
    let program = Program { globals: Special::NAMES.split(' ').collect(), ..Program::default() };
    let tokens = tokenize(source)?;
    if tokens.len() > MOST_TOKENS {
        return Err(unsupported(&format!("a program of more than {MOST_TOKENS} tokens")));
    }
    let mut parser = Parser { tokens, position: 0, program, locals: Vec::new(), depth: 0, in_print: false };
    let parsed = parser.items();
    let line =
        1 + parser.tokens.iter().take(parser.position).filter(|&token| *token == Token::Mark("\n")).count();
    parsed.map(|()| parser.program).map_err(|message| format!("line {line}: {message}"))
}

pub struct Parser<'a> {
    pub tokens: Vec<Token<'a>>,
    pub position: usize,
    /// Whether `>` redirects, as it does among the arguments of `print` outside parentheses.
    pub in_print: bool,
    pub depth: usize,
    program: Program<'a>,
    locals: Vec<&'a str>,
}

impl<'a> Parser<'a> {
    fn items(&mut self) -> Parsed<()> {
        loop {
            self.skip(&["\n", ";"]);
            if self.peek().is_none() {
                return Ok(());
            } else if self.take("BEGIN") {
                self.block().map(|block| self.program.begin.push(block))?;
            } else if self.take("END") {
                self.block().map(|block| self.program.end.push(block))?;
            } else if self.take("function") {
                self.function().map(|function| self.program.functions.push(function))?;
            } else {
                self.rule().map(|rule| self.program.rules.push(rule))?;
            }
        }
    }

    fn rule(&mut self) -> Parsed<Rule> {
        let pattern = self.expression_unless(&["{"])?;
        let range_end = if self.take(",") { Some(self.expression()?) } else { None };
        let action = match self.mark() {
            "{" => self.block()?,
            _ if self.at_end_of_statement() => {
                Statement::Print { formatted: false, arguments: Vec::new(), redirection: None }
            }
            _ => return Err(self.unexpected()),
        };
        Ok(Rule { pattern, range_end, action })
    }

    fn function(&mut self) -> Parsed<Function<'a>> {
        let name = self.name()?;
        self.expect("(")?;
        while !self.take(")") {
            self.name().map(|parameter| self.locals.push(parameter))?;
            self.skip(&[",", "\n"]);
        }
        self.skip(&["\n"]);
        let body = self.block()?;
        Ok(Function { name, parameters: std::mem::take(&mut self.locals).len(), body })
    }

    fn block(&mut self) -> Parsed<Statement> {
        self.expect("{")?;
        let mut statements = Vec::new();
        loop {
            self.skip(&["\n", ";"]);
            if self.take("}") {
                return Ok(Statement::Block(statements));
            }
            statements.push(*self.statement()?);
        }
    }

    fn statement(&mut self) -> Parsed<Box<Statement>> {
        self.skip(&["\n"]);
        self.deepen()?;
        let statement = match self.mark() {
            "{" => self.block()?,
            ";" => Statement::Block(Vec::new()),
            _ if self.take("if") => self.if_statement()?,
            _ if self.take("for") => self.for_statement()?,
            _ if self.take("while") => Statement::Loop {
                condition: self.condition()?,
                body: self.statement()?,
                step: nothing(),
                tests_first: true,
            },
            _ if self.take("do") => {
                let body = self.statement()?;
                self.skip(&["\n", ";"]);
                self.expect("while")?;
                Statement::Loop { condition: self.condition()?, body, step: nothing(), tests_first: false }
            }
            _ => Some(self.simple_statement()?)
                .filter(|_| self.at_end_of_statement())
                .ok_or_else(|| self.unexpected())?,
        };
        self.depth -= 1;
        Ok(Box::new(statement))
    }

    fn if_statement(&mut self) -> Parsed<Statement> {
        let (condition, then) = (self.condition()?, self.statement()?);
        self.skip(&["\n", ";"]);
        Ok(Statement::If {
            condition,
            then,
            otherwise: if self.take("else") { self.statement()? } else { nothing() },
        })
    }

    fn for_statement(&mut self) -> Parsed<Statement> {
        self.expect("(")?;
        if let [Token::Name(key), Token::Mark("in"), Token::Name(array), Token::Mark(")"), ..] =
            self.tokens[self.position..]
        {
            self.position += 4;
            return Ok(Statement::ForIn {
                key: self.variable(key),
                array: self.variable(array),
                body: self.statement()?,
            });
        }
        let mut clause = |end| {
            let expression = self.expression_unless(&[end])?;
            self.expect(end).map(|()| expression.unwrap_or(Expression::Constant(Value::Number(1.0))))
        };
        let (start, condition, step) =
            (clause(";")?, clause(";")?, Box::new(Statement::Evaluate(clause(")")?)));
        let repetition = Statement::Loop { condition, body: self.statement()?, step, tests_first: true };
        Ok(Statement::Block(vec![Statement::Evaluate(start), repetition]))
    }

    fn simple_statement(&mut self) -> Parsed<Statement> {
        let jump = match self.mark() {
            "print" | "printf" => return self.print(),
            _ if self.take("delete") => {
                return match self.place()? {
                    Place::Variable(array) => Ok(Statement::Delete { array, subscripts: Vec::new() }),
                    Place::Element { array, subscripts } => Ok(Statement::Delete { array, subscripts }),
                    Place::Field(_) => Err(self.unexpected()),
                };
            }
            "break" => Jump::Break,
            "continue" => Jump::Continue,
            "next" => Jump::Next,
            "nextfile" => Jump::NextFile,
            "return" => Jump::Return,
            "exit" => Jump::Exit,
            _ => return self.expression().map(Statement::Evaluate),
        };
        self.position += 1;
        Ok(Statement::Jump(jump, self.expression_unless(&[";", "\n", "}"])?))
    }

    fn print(&mut self) -> Parsed<Statement> {
        let formatted = self.mark() == "printf";
        self.position += 1;
        self.in_print = true;
        let is_bare = self.at_end_of_statement() || [">", ">>", "|"].contains(&self.mark());
        let mut arguments = if is_bare { Vec::new() } else { self.expressions()? };
        if let [Expression::List(list)] = &mut arguments[..] {
            arguments = std::mem::take(list);
        }
        let appends = self.take(">>");
        let redirection = if appends || self.take(">") {
            Some(Redirection { appends, file: self.expression()? })
        } else {
            None
        };
        self.in_print = false;
        Ok(Statement::Print { formatted, arguments, redirection })
    }

    fn condition(&mut self) -> Parsed<Expression> {
        self.expect("(")?;
        let condition = self.expression()?;
        self.expect(")").map(|()| condition)
    }

    fn expression_unless(&mut self, marks: &[&str]) -> Parsed<Option<Expression>> {
        (!marks.contains(&self.mark())).then(|| self.expression()).transpose()
    }

    fn at_end_of_statement(&self) -> bool {
        self.peek().is_none() || [";", "\n", "}"].contains(&self.mark())
    }

    pub fn variable(&mut self, name: &'a str) -> Variable {
        if let Some(slot) = self.locals.iter().position(|&local| local == name) {
            return Variable::Local(slot);
        }
        let globals = &mut self.program.globals;
        Variable::Global(globals.iter().position(|&global| global == name).unwrap_or_else(|| {
            globals.push(name);
            globals.len() - 1
        }))
    }

    pub fn name(&mut self) -> Parsed<&'a str> {
        let Some(&(Token::Name(name) | Token::Function(name))) = self.peek() else {
            return Err(self.unexpected());
        };
        self.position += 1;
        Ok(name)
    }

    pub fn deepen(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth > DEEPEST { Err("the program is nested too deeply".to_owned()) } else { Ok(()) }
    }

    pub fn peek(&self) -> Option<&Token<'a>> {
        self.tokens.get(self.position)
    }

    /// The next token if it is a mark, or else nothing.
    pub fn mark(&self) -> &'static str {
        if let Some(Token::Mark(mark)) = self.peek() { mark } else { "" }
    }

    pub fn take(&mut self, mark: &str) -> bool {
        let is_next = self.mark() == mark;
        self.position += usize::from(is_next);
        is_next
    }

    pub fn skip(&mut self, marks: &[&str]) {
        while marks.contains(&self.mark()) {
            self.position += 1;
        }
    }

    pub fn expect(&mut self, mark: &str) -> Parsed<()> {
        if self.take(mark) { Ok(()) } else { Err(self.unexpected()) }
    }

    pub fn unexpected(&self) -> String {
        let near = match self.peek() {
            Some(Token::Mark("|")) => return unsupported("a pipe to or from a command"),
            None => "end of file",
            Some(Token::Mark("\n")) => "end of line",
            Some(Token::Mark(text) | Token::Name(text) | Token::Function(text)) => text,
            Some(Token::Text(text) | Token::Regex(text)) => text,
            Some(Token::Number(number)) => &number.to_string(),
        };
        format!("syntax error at or near {near}")
    }
}

fn nothing() -> Box<Statement> {
    Box::new(Statement::Block(Vec::new()))
}
