//! brush-parser's tree of masked text to ours.

use std::rc::Rc;

use brush_parser::ast::{self, CommandPrefixOrSuffixItem as Item, CompoundCommand as Compound};
use brush_parser::{ParseError, ParserOptions, SourceSpan, Token};

use super::masks::{Code, Mask, MaskKind, mask_of, unmask};
use super::tree::*;
use super::{Problem, Result, SyntaxError};

/// The builtins whose operands are assignments.
const DECLARATIONS: [&str; 5] = ["declare", "export", "local", "readonly", "typeset"];

#[derive(Clone, Copy)]
pub struct Lowering<'a> {
    pub masks: &'a [Mask],
    pub code: &'a Code,
}

/// Tildes are left to us: brush-parser panics on some.
pub fn parser_options() -> ParserOptions {
    ParserOptions { tilde_expansion_at_word_start: false, ..ParserOptions::default() }
}

/// The token that bash would name. brush-parser stops one token after a keyword that is out of place.
fn unexpected_token(read: &[Token]) -> &str {
    let mut tokens = read.iter().rev().map(Token::to_str);
    match (tokens.next().unwrap_or("\n"), tokens.next().unwrap_or_default()) {
        ("\n" | ";", closer @ ("fi" | "done" | "esac" | "}")) => closer,
        (last, keyword @ ("then" | "do" | "else" | "elif")) if last != ";" => keyword,
        ("\n", _) => "newline",
        (last, _) => last,
    }
}

impl Lowering<'_> {
    pub fn program(self) -> Result<Command> {
        let options = parser_options();
        let tokens = brush_parser::uncached_tokenize_str(&self.code.text, &options.tokenizer_options())
            .map_err(|_| self.unfinished())?;
        let program = brush_parser::parse_tokens(&tokens, &options).map_err(|error| {
            let ParseError::ParsingNear(near) = error else { return self.unfinished() };
            let read = tokens.iter().position(|token| token.location().start.index == near.index);
            let token = unexpected_token(&tokens[..read.map_or(0, |last| last + 1)]);
            let problem = Problem::UnexpectedToken(unmask(self.masks, token));
            SyntaxError { line: self.source_line(near.line), problem }
        })?;
        self.sequence(&mut program.complete_commands.iter().flat_map(|list| &list.0))
    }

    pub fn error(self, problem: Problem) -> SyntaxError {
        SyntaxError { line: self.source_line(1), problem }
    }

    fn unfinished(self) -> SyntaxError {
        SyntaxError { line: self.source_line(self.code.lines.len()), problem: Problem::Unfinished(None) }
    }

    fn source_line(self, masked_line: usize) -> u32 {
        let lines = &self.code.lines;
        lines.get(masked_line.saturating_sub(1)).or(lines.last()).copied().unwrap_or(1)
    }

    fn at(self, span: &SourceSpan, kind: Kind) -> Command {
        Command { line: self.source_line(span.start.line), kind }
    }

    fn list(self, list: &ast::CompoundList) -> Result<Command> {
        self.sequence(&mut list.0.iter())
    }

    fn sequence(self, items: &mut dyn Iterator<Item = &ast::CompoundListItem>) -> Result<Command> {
        let mut links = Vec::new();
        for ast::CompoundListItem(chain, separator) in items {
            let mut chained = vec![Link { when: When::Always, command: self.pipeline(&chain.first)? }];
            for link in &chain.additional {
                let (when, pipeline) = match link {
                    ast::AndOr::And(pipeline) => (When::Success, pipeline),
                    ast::AndOr::Or(pipeline) => (When::Failure, pipeline),
                };
                chained.push(Link { when, command: self.pipeline(pipeline)? });
            }
            if matches!(separator, ast::SeparatorOperator::Async) {
                let body = Rc::new(self.joined(chained));
                let text = unmask(self.masks, &chain.to_string()).into();
                let command = Command { line: body.line, kind: Kind::Background { body, text } };
                links.push(Link { when: When::Always, command });
            } else {
                links.append(&mut chained);
            }
        }
        Ok(self.joined(links))
    }

    fn joined(self, mut links: Vec<Link>) -> Command {
        if links.len() == 1 {
            return links.remove(0).command;
        }
        let line = links.first().map_or(self.source_line(1), |link| link.command.line);
        Command { line, kind: Kind::List(links.into()) }
    }

    fn pipeline(self, pipeline: &ast::Pipeline) -> Result<Command> {
        let mut stages = Vec::new();
        for stage in &pipeline.seq {
            stages.push(self.command(stage)?);
        }
        let mut command = match stages.len() {
            0 => self.joined(Vec::new()),
            1 => stages.remove(0),
            _ => Command { line: stages[0].line, kind: Kind::Pipeline(stages.into()) },
        };
        let line = command.line;
        if pipeline.bang {
            command = Command { line, kind: Kind::Not(command.into()) };
        }
        if let Some(timed) = &pipeline.timed {
            let posix = matches!(timed, ast::PipelineTimed::TimedWithPosixOutput(_));
            command = Command { line, kind: Kind::Timed { body: command.into(), posix } };
        }
        Ok(command)
    }

    fn command(self, command: &ast::Command) -> Result<Command> {
        match command {
            ast::Command::Simple(simple) => self.simple(simple),
            ast::Command::Compound(compound, redirects) => {
                self.redirected(self.compound(compound)?, redirects)
            }
            ast::Command::ExtendedTest(test, redirects) => {
                self.redirected(self.at(&test.loc, Kind::Test(self.test(&test.expr)?.into())), redirects)
            }
            ast::Command::Function(definition) => {
                let body = self.redirected(self.compound(&definition.body.0)?, &definition.body.1)?;
                let text = unmask(self.masks, &definition.to_string());
                let function = Function { name: unmask(self.masks, &definition.fname.value), body, text };
                let line = self.source_line(definition.fname.loc.as_ref().map_or(1, |span| span.start.line));
                Ok(Command { line, kind: Kind::Function(function.into()) })
            }
        }
    }

    fn redirected(self, body: Command, list: &Option<ast::RedirectList>) -> Result<Command> {
        let Some(list) = list else { return Ok(body) };
        let mut redirects = Vec::new();
        for redirect in &list.0 {
            self.redirect(redirect, &mut redirects)?;
        }
        Ok(Command {
            line: body.line,
            kind: Kind::Redirected { body: body.into(), redirects: redirects.into() },
        })
    }

    fn compound(self, compound: &Compound) -> Result<Command> {
        Ok(match compound {
            Compound::BraceGroup(group) => self.list(&group.list)?,
            Compound::Subshell(subshell) => {
                self.at(&subshell.loc, Kind::Subshell(self.list(&subshell.list)?.into()))
            }
            Compound::Arithmetic(command) => self.arithmetic(&command.loc, Some(&command.expr), "0")?,
            Compound::IfClause(clause) => self.at(&clause.loc, Kind::If(self.branches(clause)?.into())),
            Compound::CaseClause(clause) => self.at(&clause.loc, Kind::Case(self.case(clause)?.into())),
            Compound::ForClause(clause) => self.at(&clause.loc, Kind::For(self.for_each(clause)?.into())),
            Compound::WhileClause(clause) | Compound::UntilClause(clause) => {
                let (condition, body) = (self.list(&clause.0)?, self.list(&clause.1.list)?);
                let until = matches!(compound, Compound::UntilClause(_));
                self.at(
                    &clause.2,
                    Kind::Loop(Loop { start: None, condition, until, body, advance: None }.into()),
                )
            }
            Compound::ArithmeticForClause(clause) => {
                let part = |part: &Option<_>| self.arithmetic(&clause.loc, part.as_ref(), "1");
                let (start, advance) = (Some(part(&clause.initializer)?), Some(part(&clause.updater)?));
                let (condition, body) = (part(&clause.condition)?, self.list(&clause.body.list)?);
                self.at(
                    &clause.loc,
                    Kind::Loop(Loop { start, condition, until: false, body, advance }.into()),
                )
            }
            Compound::Coprocess(_) => return Err(self.error(Problem::Unsupported("coproc"))),
        })
    }

    fn arithmetic(
        self,
        span: &SourceSpan,
        expression: Option<&ast::UnexpandedArithmeticExpr>,
        if_empty: &str,
    ) -> Result<Command> {
        let mask = expression.and_then(|expression| mask_of(self.masks, expression.value.chars().next()?));
        let text = mask.map(|mask| mask.inside.text.as_str()).filter(|text| !text.trim().is_empty());
        let word = Word { parts: self.template(text.unwrap_or(if_empty))?, text: String::new() };
        Ok(self.at(span, Kind::Arithmetic(word.into())))
    }

    fn branches(self, clause: &ast::IfClauseCommand) -> Result<Vec<Branch>> {
        let condition = Some(self.list(&clause.condition)?);
        let mut branches = vec![Branch { condition, body: self.list(&clause.then)? }];
        for other in clause.elses.iter().flatten() {
            let condition = other.condition.as_ref().map(|condition| self.list(condition)).transpose()?;
            branches.push(Branch { condition, body: self.list(&other.body)? });
        }
        Ok(branches)
    }

    fn case(self, clause: &ast::CaseClauseCommand) -> Result<Case> {
        let mut arms = Vec::new();
        for item in &clause.cases {
            let patterns = item.patterns.iter().map(|word| self.word(&word.value)).collect::<Result<_>>()?;
            let body = self.sequence(&mut item.cmd.iter().flat_map(|list| &list.0))?;
            arms.push(Arm { patterns, body, then: item.post_action.clone() });
        }
        Ok(Case { subject: self.word(&clause.value.value)?, arms })
    }

    fn for_each(self, clause: &ast::ForClauseCommand) -> Result<For> {
        let mut words = Vec::new();
        for word in clause.values.iter().flatten() {
            words.push(self.braced_word(&word.value)?);
        }
        // brush-parser reads `for x in;` as it reads `for x;`.
        let header = self.code.text.chars().take(clause.body.loc.start.index).skip(clause.loc.start.index);
        if words.is_empty()
            && header.collect::<String>().split_whitespace().nth(2).is_none_or(|word| !word.starts_with("in"))
        {
            words.push(self.word("\"$@\"")?);
        }
        let (line, variable) =
            (self.source_line(clause.loc.start.line), unmask(self.masks, &clause.variable_name));
        Ok(For { line, variable, words, body: self.list(&clause.body.list)? })
    }

    fn test(self, test: &ast::ExtendedTestExpr) -> Result<Test> {
        use ast::ExtendedTestExpr as Expr;
        let boxed = |test| self.test(test).map(Box::new);
        Ok(match test {
            Expr::And(left, right) => Test::And(boxed(left)?, boxed(right)?),
            Expr::Or(left, right) => Test::Or(boxed(left)?, boxed(right)?),
            Expr::Not(inner) => Test::Not(boxed(inner)?),
            Expr::Parenthesized(inner) => self.test(inner)?,
            Expr::UnaryTest(predicate, word) => Test::Unary(predicate.to_string(), self.word(&word.value)?),
            Expr::BinaryTest(predicate, left, right) => {
                Test::Binary(predicate.to_string(), self.word(&left.value)?, self.word(&right.value)?)
            }
        })
    }

    fn simple(self, command: &ast::SimpleCommand) -> Result<Command> {
        let mut simple = Simple::default();
        let mut first_word = None;
        for item in command.prefix.iter().flat_map(|prefix| &prefix.0) {
            match item {
                Item::AssignmentWord(assignment, word) => {
                    first_word = first_word.or(word.loc.as_ref().map(|span| span.start.line));
                    simple.assignments.push(self.assignment(assignment, word)?);
                }
                _ => self.item(item, false, &mut simple)?,
            }
        }
        if let Some(name) = &command.word_or_name {
            // After a continuation, brush-parser has a word start on the line before.
            first_word = name.loc.as_ref().map(|span| span.end.line);
            simple.arguments.push(Argument::Word(self.braced_word(&name.value)?));
            for item in command.suffix.iter().flat_map(|suffix| &suffix.0) {
                self.item(item, DECLARATIONS.contains(&name.value.as_str()), &mut simple)?;
            }
        }
        Ok(Command { line: self.source_line(first_word.unwrap_or(1)), kind: Kind::Simple(simple.into()) })
    }

    fn item(self, item: &Item, declares: bool, simple: &mut Simple) -> Result<()> {
        let argument = match item {
            Item::IoRedirect(redirect) => return self.redirect(redirect, &mut simple.redirects),
            Item::AssignmentWord(assignment, word) if declares => {
                Argument::Assignment(self.assignment(assignment, word)?)
            }
            Item::Word(word) | Item::AssignmentWord(_, word) => {
                Argument::Word(self.braced_word(&word.value)?)
            }
            Item::ProcessSubstitution(..) => return Err(self.error(Problem::UnexpectedToken("(".into()))),
        };
        simple.arguments.push(argument);
        Ok(())
    }

    fn assignment(self, assignment: &ast::Assignment, word: &ast::Word) -> Result<Assignment> {
        let (name, subscript) = match &assignment.name {
            ast::AssignmentName::VariableName(name) => (name.clone(), None),
            ast::AssignmentName::ArrayElementName(name, index) => (name.clone(), Some(self.word(index)?)),
        };
        let value = match &assignment.value {
            ast::AssignmentValue::Scalar(word) => Assigned::Scalar(self.assigned_word(&word.value)?),
            ast::AssignmentValue::Array(items) => {
                let mut elements = Vec::new();
                for (key, value) in items {
                    elements.push(match key {
                        Some(key) => {
                            Element { key: Some(self.word(&key.value)?), value: self.word(&value.value)? }
                        }
                        None => Element { key: None, value: self.braced_word(&value.value)? },
                    });
                }
                Assigned::Array(elements)
            }
        };
        Ok(Assignment {
            name,
            subscript,
            append: assignment.append,
            value,
            text: unmask(self.masks, &word.value),
        })
    }

    fn redirect(self, redirect: &ast::IoRedirect, redirects: &mut Vec<Redirect>) -> Result<()> {
        use ast::{IoFileRedirectKind as FileKind, IoFileRedirectTarget as Target};
        let mut add = |fd: &Option<i32>, default_fd, kind, target| {
            redirects.push(Redirect { fd: fd.map_or(default_fd, i32::unsigned_abs), kind, target });
        };
        match redirect {
            ast::IoRedirect::File(fd, kind, target) => {
                let (default_fd, kind) = match kind {
                    FileKind::Read | FileKind::ReadAndWrite => (0, RedirectKind::Read),
                    FileKind::Write => (1, RedirectKind::Write),
                    FileKind::Clobber => (1, RedirectKind::Overwrite),
                    FileKind::Append => (1, RedirectKind::Append),
                    FileKind::DuplicateInput => (0, RedirectKind::Duplicate),
                    FileKind::DuplicateOutput => (1, RedirectKind::Duplicate),
                };
                let target = match target {
                    Target::Filename(word) | Target::Duplicate(word) => self.braced_word(&word.value)?,
                    Target::Fd(number) => self.word(&number.to_string())?,
                    Target::ProcessSubstitution(..) => {
                        return Err(self.error(Problem::UnexpectedToken("(".into())));
                    }
                };
                add(fd, default_fd, kind, target);
            }
            ast::IoRedirect::OutputAndError(word, append) => {
                let kind = if *append { RedirectKind::Append } else { RedirectKind::Write };
                add(&None, 1, kind, self.braced_word(&word.value)?);
                add(&None, 2, RedirectKind::Duplicate, self.word("1")?);
            }
            ast::IoRedirect::HereString(fd, word) => {
                let mut text = self.word(&word.value)?;
                let kind = word
                    .value
                    .chars()
                    .next()
                    .and_then(|first| mask_of(self.masks, first))
                    .map(|mask| mask.kind);
                if !matches!(kind, Some(MaskKind::Document | MaskKind::QuotedDocument)) {
                    text.parts.push(Part::Quoted("\n".into()));
                }
                add(fd, 0, RedirectKind::Text, text);
            }
            // The scanner has turned every here-document into a here-string.
            ast::IoRedirect::HereDocument(..) => {
                return Err(self.error(Problem::UnexpectedToken("<<".into())));
            }
        }
        Ok(())
    }
}
