//! Lists, conditionals and loops.

use std::rc::Rc;

use brush_parser::ast::CaseItemPostAction;

use super::simple::SimpleFrame;
use super::{Frame, Next, Result, Runner, Stop};
use crate::shell::kernel::Millis;
use crate::shell::state::Defined;
use crate::shell::syntax::{Branch, Case, Command, For, Kind, Link, Loop, When, Word, is_name};

#[derive(Clone, Copy)]
pub enum LoopPhase {
    Entering,
    BeforeCondition,
    AfterCondition,
    AfterBody,
}

#[derive(Clone)]
pub struct CaseFrame {
    shape: Rc<Case>,
    subject: String,
    next: usize,
    /// After `;&`.
    falls_through: bool,
    has_matched: bool,
}

impl Runner<'_> {
    pub(super) fn start(&mut self, command: &Command) -> Result<Next> {
        self.shell.position.line = command.line;
        let saved_from = self.process.saved_descriptors.len();
        Ok(Next::Become(match &command.kind {
            Kind::Simple(simple) => Frame::Simple(SimpleFrame::new(simple.clone(), saved_from).into()),
            Kind::List(links) if links.is_empty() => return Ok(Next::Status(0)),
            Kind::List(links) => Frame::List { links: links.clone(), next: 0 },
            Kind::If(branches) => Frame::If { branches: branches.clone(), tested: 0 },
            Kind::Not(body) => Frame::Not { body: Some(Command::clone(body)) },
            Kind::Timed { body, posix } => {
                let body = Some(Frame::Start(Command::clone(body)).into());
                Frame::Timed { body, started: self.system.clock, posix: *posix }
            }
            Kind::Redirected { body, redirects } => Frame::Redirected {
                body: Command::clone(body),
                redirects: redirects.clone(),
                next: 0,
                saved_from,
            },
            Kind::Loop(shape) => {
                self.shell.loops += 1;
                Frame::Loop { shape: shape.clone(), phase: LoopPhase::Entering, status: 0 }
            }
            Kind::For(shape) => self.start_for(shape)?,
            Kind::Case(shape) => {
                let subject = self.expand_text(&shape.subject.parts)?;
                self.xtrace(&|| format!("case {} in", shape.subject.text));
                Frame::Case(CaseFrame {
                    shape: shape.clone(),
                    subject,
                    next: 0,
                    falls_through: false,
                    has_matched: false,
                })
            }
            Kind::Pipeline(stages) => return self.start_pipeline(stages),
            Kind::Subshell(body) => self.start_subshell(body)?,
            Kind::Background { body, text } => return self.start_job(body, text),
            Kind::Arithmetic(word) => return self.arithmetic_command(word),
            Kind::Test(test) => return self.test_command(test).map(|status| self.conclude(status)),
            Kind::Function(function) => {
                let defined =
                    Defined { function: function.clone(), script: self.shell.position.script.clone() };
                self.spend(self.shell.functions.len() as u32 / 4)?;
                Rc::make_mut(&mut self.shell.functions).insert(function.name.clone(), defined);
                return Ok(Next::Status(0));
            }
        }))
    }

    /// Ends a command that is a pipeline of one.
    pub(super) fn conclude(&mut self, status: u8) -> Next {
        self.shell.pipe_status.clear();
        self.shell.pipe_status.push(status);
        Next::Judge(status)
    }

    fn arithmetic_command(&mut self, word: &Word) -> Result<Next> {
        let expression = self.expand_text(&word.parts)?;
        self.xtrace(&|| format!("(( {expression} ))"));
        match self.evaluate_for("((: ", &expression) {
            Ok(value) => Ok(self.conclude((value == 0).into())),
            Err(Stop::Abandon) => Ok(self.conclude(1)),
            Err(stop) => Err(stop),
        }
    }

    pub(super) fn step_list(&mut self, links: &[Link], next: &mut usize) -> Next {
        let skipped = if self.shell.status == 0 { When::Failure } else { When::Success };
        let Some(index) = (*next..links.len()).find(|&index| links[index].when != skipped) else {
            return Next::Done;
        };
        *next = index + 1;
        let command = links[index].command.clone();
        match links.get(*next).map(|link| link.when) {
            None => Next::Become(Frame::Start(command)),
            Some(When::Always) => Next::Call(Frame::Start(command)),
            Some(_) => Next::Check(command),
        }
    }

    pub(super) fn step_if(&mut self, branches: &[Branch], tested: &mut usize) -> Next {
        let chosen = match branches.get(*tested) {
            _ if *tested > 0 && self.shell.status == 0 => &branches[*tested - 1],
            None => return Next::Status(0),
            Some(Branch { condition: Some(condition), .. }) => {
                *tested += 1;
                return Next::Check(condition.clone());
            }
            Some(otherwise) => otherwise,
        };
        Next::Become(Frame::Start(chosen.body.clone()))
    }

    pub(super) fn step_loop(&mut self, shape: &Loop, phase: &mut LoopPhase, status: &mut u8) -> Next {
        let preparation = match *phase {
            LoopPhase::AfterCondition if (self.shell.status == 0) == shape.until => {
                return Next::Status(*status);
            }
            LoopPhase::AfterCondition => {
                *phase = LoopPhase::AfterBody;
                return Next::Call(Frame::Start(shape.body.clone()));
            }
            LoopPhase::AfterBody => {
                *status = self.shell.status;
                &shape.advance
            }
            LoopPhase::Entering => &shape.start,
            LoopPhase::BeforeCondition => &None,
        };
        *phase = if preparation.is_some() { LoopPhase::BeforeCondition } else { LoopPhase::AfterCondition };
        Next::Check(preparation.as_ref().unwrap_or(&shape.condition).clone())
    }

    fn start_for(&mut self, shape: &Rc<For>) -> Result<Frame> {
        if !is_name(&shape.variable) {
            return Err(self.fail(1, &format!("`{}': not a valid identifier", shape.variable)));
        }
        let mut words = Vec::new();
        for word in &shape.words {
            self.expand_word(word, &mut words)?;
        }
        self.shell.loops += 1;
        Ok(Frame::For { shape: shape.clone(), words: words.into(), next: 0 })
    }

    pub(super) fn step_for(&mut self, shape: &For, words: &[String], next: &mut usize) -> Result<Next> {
        let Some(word) = words.get(*next) else {
            return Ok(if words.is_empty() { Next::Status(0) } else { Next::Done });
        };
        self.shell.position.line = shape.line;
        self.xtrace(&|| {
            let words: Vec<&str> = shape.words.iter().map(|word| word.text.as_str()).collect();
            format!("for {} in {}", shape.variable, words.join(" "))
        });
        self.assign(&shape.variable, word)?;
        *next += 1;
        Ok(Next::Call(Frame::Start(shape.body.clone())))
    }

    pub(super) fn step_case(&mut self, case: &mut CaseFrame) -> Result<Next> {
        let Some(arm) = case.shape.arms.get(case.next) else {
            return Ok(if case.has_matched { Next::Done } else { Next::Status(0) });
        };
        let mut matches = case.falls_through;
        for pattern in &arm.patterns {
            matches = matches || self.matches_word(&case.subject, pattern)?;
        }
        case.next += 1;
        if !matches {
            return Ok(Next::Again);
        }
        case.has_matched = true;
        case.falls_through = matches!(arm.then, CaseItemPostAction::UnconditionallyExecuteNextCaseItem);
        let body = Frame::Start(arm.body.clone());
        Ok(if matches!(arm.then, CaseItemPostAction::ExitCase) {
            Next::Become(body)
        } else {
            Next::Call(body)
        })
    }

    /// Simulated programs use no processor time, so only `real` is ever more than zero.
    pub(super) fn step_timed(&mut self, body: &mut Option<Box<Frame>>, started: Millis, posix: bool) -> Next {
        if let Some(body) = body.take() {
            return Next::Call(*body);
        }
        let elapsed = self.system.clock - started;
        let (seconds, millis) = (elapsed / 1000, elapsed % 1000);
        self.write_error(&if posix {
            format!("real {seconds}.{:02}\nuser 0.00\nsys 0.00\n", millis / 10)
        } else {
            format!("\nreal\t{}m{}.{millis:03}s\nuser\t0m0.000s\nsys\t0m0.000s\n", seconds / 60, seconds % 60)
        });
        Next::Done
    }
}
