//! Scanning commands: which constructs are open, and so where a command ends.

use super::masks::{Code, Mask, MaskKind, Scanner};
use super::scan_words::unclosed;
use super::{Problem, Result};
use crate::shell::quote::single_quoted;

/// brush-parser's time doubles with each `case` inside another.
const MAX_NESTED_CASES: usize = 6;
/// The operators of one `[[ ]]`, which brush-parser and the evaluator recurse on.
const MAX_TEST_OPERATORS: usize = 48;
/// Longest first.
const OPERATORS: [&str; 19] = [
    ";;&", "<<<", "<<-", "&>>", ";;", ";&", "&&", "||", "|&", "&>", "<<", ">>", "<&", ">&", ">|", "<>", ";",
    "&", "|",
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Until {
    EndOfCommand,
    Parenthesis,
    EndOfText,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Open {
    Subshell,
    /// `if`, a loop or `{`.
    Block,
    CaseSubject,
    CasePattern,
    CaseBody,
    Array,
    Test {
        operators: usize,
    },
}

/// What the next word can be.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Expect {
    Command,
    /// A command that must come, even if on a later line.
    Operand,
    Argument,
    FunctionName,
    LoopVariable,
}

struct PendingDocument {
    mask: usize,
    delimiter: String,
    strip_tabs: bool,
}

struct State {
    open: Vec<Open>,
    expect: Expect,
    documents: Vec<PendingDocument>,
}

impl State {
    fn at_command(&self) -> bool {
        matches!(self.expect, Expect::Command | Expect::Operand)
            && matches!(self.open.last(), None | Some(Open::Subshell | Open::Block | Open::CaseBody))
    }

    fn replace_innermost(&mut self, open: Open) {
        self.open.pop();
        self.open.push(open);
    }
}

impl Scanner<'_> {
    pub fn first_command(&mut self) -> Result<Code> {
        self.commands(Until::EndOfCommand)?;
        Ok(std::mem::take(&mut self.out))
    }

    pub fn all_commands(mut self) -> Result<Code> {
        self.commands(Until::EndOfText)?;
        Ok(self.out)
    }

    pub fn commands_until_parenthesis(&mut self) -> Result<()> {
        self.commands(Until::Parenthesis)
    }

    fn commands(&mut self, until: Until) -> Result<()> {
        let mut state = State { open: Vec::new(), expect: Expect::Command, documents: Vec::new() };
        while let Some(character) = self.peek() {
            match character {
                ' ' | '\t' => self.copy()?,
                '\\' if self.rest().starts_with("\\\n") => {
                    self.copy().and_then(|()| self.copy())?;
                    self.ends_in_continuation = self.peek().is_none();
                }
                '#' => drop(self.skip(self.rest().find('\n').unwrap_or(self.rest().len()))),
                '\n' => {
                    self.skip(1);
                    self.documents(&mut state)?;
                    self.emit("\n");
                    if state.expect != Expect::Operand {
                        state.expect = Expect::Command;
                        if until == Until::EndOfCommand && state.open.is_empty() {
                            return Ok(());
                        }
                    }
                }
                ')' if until == Until::Parenthesis && state.open.is_empty() => return self.close(")"),
                '(' => self.open_parenthesis(&mut state)?,
                ')' => self.close_parenthesis(&mut state)?,
                '<' | '>' if self.rest()[1..].starts_with('(') => self.word_in(&mut state)?,
                '|' | '&' | ';' | '<' | '>' => self.operator(&mut state)?,
                _ => self.word_in(&mut state)?,
            }
        }
        if until == Until::Parenthesis {
            return Err(unclosed(self.line, ')'));
        }
        self.documents(&mut state)
    }

    fn word_in(&mut self, state: &mut State) -> Result<()> {
        let start = self.at;
        let in_test = matches!(state.open.last(), Some(Open::Test { .. }));
        if self.rest().starts_with("!(") && (state.at_command() || (in_test && self.after_test_operator())) {
            self.copy()?;
        } else {
            self.word()?;
        }
        let word = &self.text[start..self.at];
        if self.rest().starts_with(['<', '>']) {
            if word.len() > 9 {
                // Too long for a descriptor: brush-parser would panic on the number.
                self.emit(" ");
            }
            if word.strip_prefix('{').and_then(|word| word.strip_suffix('}')).is_some_and(super::is_name) {
                return Err(self.error(Problem::Unsupported("a {name}> redirection")));
            }
        }
        let (at_command, expected) = (state.at_command(), state.expect);
        state.expect = Expect::Argument;
        match (state.open.last(), word) {
            (Some(Open::Test { .. }), "]]") | (Some(Open::CasePattern), "esac") => self.leave(state),
            (Some(Open::Test { .. }), "!") => self.count_test_operator(state)?,
            (Some(Open::Test { .. }), "=~") => {
                while self.rest().starts_with([' ', '\t']) {
                    self.copy()?;
                }
                self.regex()?;
            }
            (Some(Open::CaseSubject), "in") => state.replace_innermost(Open::CasePattern),
            _ if expected == Expect::FunctionName => state.expect = Expect::Operand,
            _ if at_command => self.keyword(state, word)?,
            _ => {}
        }
        Ok(())
    }

    fn after_test_operator(&self) -> bool {
        let before = self.out.text.trim_end();
        before.ends_with("[[") || before.ends_with(['&', '|', '('])
    }

    fn keyword(&mut self, state: &mut State, word: &str) -> Result<()> {
        match word {
            "if" | "while" | "until" | "{" => {
                self.enter(state, Open::Block)?;
                state.expect = Expect::Command;
            }
            "for" => {
                self.enter(state, Open::Block)?;
                state.expect = Expect::LoopVariable;
            }
            "case" => self.enter(state, Open::CaseSubject)?,
            "[[" => self.enter(state, Open::Test { operators: 0 })?,
            "then" | "elif" | "else" | "do" | "!" | "time" => state.expect = Expect::Command,
            "fi" | "done" | "}" | "esac" => self.leave(state),
            "function" => state.expect = Expect::FunctionName,
            "select" => return Err(self.error(Problem::Unsupported("select"))),
            "coproc" => return Err(self.error(Problem::Unsupported("coproc"))),
            _ => {}
        }
        Ok(())
    }

    fn enter(&mut self, state: &mut State, open: Open) -> Result<()> {
        if state.open.iter().filter(|&&open| open == Open::CaseBody).count() > MAX_NESTED_CASES {
            return Err(self.too_deep());
        }
        state.open.push(open);
        self.deepen()
    }

    fn leave(&mut self, state: &mut State) {
        self.depth -= usize::from(state.open.pop().is_some());
        state.expect = Expect::Command;
    }

    fn count_test_operator(&self, state: &mut State) -> Result<()> {
        if let Some(Open::Test { operators }) = state.open.last_mut() {
            *operators += 1;
            if *operators > MAX_TEST_OPERATORS {
                return Err(self.error(Problem::TooBig("a [[ ]] has too many operators")));
            }
        }
        Ok(())
    }

    fn open_parenthesis(&mut self, state: &mut State) -> Result<()> {
        if (state.at_command() || state.expect == Expect::LoopVariable) && self.at_arithmetic(0) {
            return self.arithmetic_command(state);
        }
        let is_array = self.text[..self.at].ends_with('=');
        let is_function = self.rest()[1..].trim_start_matches([' ', '\t']).starts_with(')');
        self.emit(" ");
        self.copy()?;
        match state.open.last() {
            Some(Open::Test { .. }) => self.count_test_operator(state),
            Some(Open::CasePattern) => Ok(()),
            _ if is_array => self.enter(state, Open::Array),
            _ if is_function => {
                self.skip(self.rest().find(')').unwrap_or_default());
                state.expect = Expect::Operand;
                self.copy()
            }
            _ => {
                // Without the newline, brush-parser takes `( (` for `((`.
                if state.at_command() {
                    self.emit("\n");
                }
                state.expect = Expect::Command;
                self.enter(state, Open::Subshell)
            }
        }
    }

    fn close_parenthesis(&mut self, state: &mut State) -> Result<()> {
        match state.open.last() {
            Some(Open::CasePattern) => {
                state.replace_innermost(Open::CaseBody);
                state.expect = Expect::Command;
            }
            Some(Open::Subshell) => {
                // Without the newline, brush-parser takes `esac)` for a pattern.
                self.emit("\n");
                self.leave(state);
            }
            Some(Open::Array) => {
                self.leave(state);
                state.expect = Expect::Argument;
            }
            Some(Open::Test { .. }) => {}
            _ => return Err(self.error(Problem::UnexpectedToken(")".into()))),
        }
        self.copy()
    }

    /// `(( ... ))`, or the three parts of `for (( ; ; ))`.
    fn arithmetic_command(&mut self, state: &mut State) -> Result<()> {
        self.skip(2);
        self.emit("((");
        loop {
            self.masked(MaskKind::Arithmetic, &|scanner| scanner.arithmetic_until(&[')', ';']))?;
            if self.peek() != Some(';') {
                break;
            }
            self.copy()?;
        }
        self.emit("))");
        state.expect = Expect::Command;
        self.close("))")
    }

    fn operator(&mut self, state: &mut State) -> Result<()> {
        let rest = self.rest();
        let operator =
            OPERATORS.into_iter().find(|operator| rest.starts_with(operator)).unwrap_or(&rest[..1]);
        self.skip(operator.len());
        state.expect = match operator {
            "&&" | "||" | "|" | "|&" => Expect::Operand,
            ";" | "&" => Expect::Command,
            _ => Expect::Argument,
        };
        match operator {
            "<<" | "<<-" => return self.document_operator(state, operator == "<<-"),
            "<>" => return Err(self.error(Problem::Unsupported("the <> redirection"))),
            ";;" | ";&" | ";;&" if state.open.last() == Some(&Open::CaseBody) => {
                state.replace_innermost(Open::CasePattern);
            }
            _ => self.count_test_operator(state)?,
        }
        self.emit(operator);
        Ok(())
    }

    /// Turns `<<WORD` into a here-string whose mask is filled in when the line ends.
    fn document_operator(&mut self, state: &mut State, strip_tabs: bool) -> Result<()> {
        self.skip(self.rest().len() - self.rest().trim_start_matches([' ', '\t']).len());
        let (start, emitted) = (self.at, self.out.text.len());
        self.word()?;
        self.out.text.truncate(emitted);
        let word = &self.text[start..self.at];
        if word.is_empty() {
            return Err(self.error(Problem::UnexpectedToken("newline".into())));
        }
        let kind =
            if word.contains(['\'', '"', '\\']) { MaskKind::QuotedDocument } else { MaskKind::Document };
        let delimiter = brush_parser::unquote_str(word);
        state.documents.push(PendingDocument { mask: self.masks.len(), delimiter, strip_tabs });
        self.emit("<<< ");
        self.emit_mask(Mask { kind, inside: Code::default(), source: String::new() })
    }

    fn documents(&mut self, state: &mut State) -> Result<()> {
        for document in std::mem::take(&mut state.documents) {
            let line = self.line;
            let body = self.document_body(&document);
            let as_string = body.strip_suffix('\n').unwrap_or(&body);
            let (source, inside) = if self.masks[document.mask].kind == MaskKind::Document {
                (format!("\"{}\"", as_string.replace('"', "\\\"")), self.inner(&body, line).document()?)
            } else {
                (single_quoted(as_string), Code { text: body, lines: Vec::new() })
            };
            let mask = &mut self.masks[document.mask];
            (mask.source, mask.inside) = (source, inside);
        }
        Ok(())
    }

    fn document_body(&mut self, document: &PendingDocument) -> String {
        let mut body = String::new();
        while let Some(line) = self.rest().split_inclusive('\n').next() {
            self.skip(line.len());
            let line = line.strip_suffix('\n').unwrap_or(line);
            let line = if document.strip_tabs { line.trim_start_matches('\t') } else { line };
            if line == document.delimiter {
                return body;
            }
            body.extend([line, "\n"]);
        }
        self.open_document = Some(document.delimiter.clone());
        body
    }
}
