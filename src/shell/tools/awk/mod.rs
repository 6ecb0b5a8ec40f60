//! `awk`: a small interpreter of the POSIX language. It starts once its input has ended.

mod expressions;
mod functions;
mod machine;
mod parser;
mod records;
mod syntax;
mod tokens;
mod value;

use machine::{Evaluated, Interrupt, Machine};
use syntax::{Jump, Special, Statement};
use value::Value;

use super::Tool;
use super::call::{Call, Outcome, Stop};
use super::options::{Options, Style};
use super::printf::unescape_text;

pub const AWK: Tool =
    Tool::new("awk", "PROGRAM [FILE | NAME=VALUE]...", "F|field-separator: f|file: v|assign: !W", awk)
        .with_style(Style::Leading)
        .failing_with(2);

fn awk(call: &mut Call, options: &Options) -> Outcome {
    let mut operands = options.operands.as_slice();
    let source = match options.values("f").as_slice() {
        [] => operands.split_off_first().ok_or_else(|| Stop::Usage("no program given".to_owned()))?.clone(),
        files => files.iter().map(|name| call.read_text(name)).collect::<Outcome<Vec<_>>>()?.join("\n"),
    };
    call.spend(source.len())?;
    let program = parser::parse(&source)?;
    let mut machine = Machine::new(call, &program);
    let main = machine.prepare(options, operands).and_then(|()| machine.run_begin_and_rules());
    machine.settle(main)?;
    let end = machine.run_all(&program.end);
    machine.settle(end)
}

impl Machine<'_, '_> {
    fn prepare(&mut self, options: &Options, operands: &[String]) -> Evaluated<()> {
        for (special, text) in [
            (Special::FieldSeparator, unescape_text(options.value("F").unwrap_or(" ")).as_str()),
            (Special::RecordSeparator, "\n"),
            (Special::OutputFieldSeparator, " "),
            (Special::OutputRecordSeparator, "\n"),
            (Special::SubscriptSeparator, "\x1c"),
            (Special::ConversionFormat, "%.6g"),
            (Special::OutputFormat, "%.6g"),
        ] {
            self.set_special(special, Value::text(text));
        }
        self.set_special(Special::RecordNumber, Value::count(0));
        self.set_special(Special::FileRecordNumber, Value::count(0));
        self.set_special(Special::ArgumentCount, Value::count(operands.len() + 1));
        let arguments = ["awk"].into_iter().chain(operands.iter().map(String::as_str));
        self.fill_array(Special::Arguments.variable(), 0, arguments.map(Value::input).collect());
        let environment = self.array(Special::Environment.variable());
        for (name, value) in self.call.environment {
            environment.borrow_mut().insert(name.as_str().into(), Value::input(value));
        }
        for assignment in options.values("v") {
            if !self.assign_from_outside(assignment)? {
                return Err(format!("improper assignment: -v {assignment}").into());
            }
        }
        Ok(())
    }

    fn run_all(&mut self, statements: &[Statement]) -> Evaluated<()> {
        statements.iter().try_for_each(|statement| self.execute(statement))
    }

    fn run_begin_and_rules(&mut self) -> Evaluated<()> {
        let program = self.program;
        self.run_all(&program.begin)?;
        let reads_input = !program.rules.is_empty() || !program.end.is_empty();
        let mut open_ranges = vec![false; program.rules.len()];
        while reads_input && let Some(record) = self.next_record()? {
            self.set_record(record);
            match self.run_rules(&mut open_ranges) {
                Err(Interrupt::Jump(Jump::Next, _)) => {}
                Err(Interrupt::Jump(Jump::NextFile, _)) => self.records.current = None,
                other => other?,
            }
        }
        Ok(())
    }

    fn run_rules(&mut self, open_ranges: &mut [bool]) -> Evaluated<()> {
        for (rule, is_open) in self.program.rules.iter().zip(open_ranges) {
            if *is_open || rule.pattern.as_ref().map_or(Ok(true), |pattern| self.holds(pattern))? {
                *is_open = !rule.range_end.as_ref().map_or(Ok(true), |end| self.holds(end))?;
                self.execute(&rule.action)?;
            }
        }
        Ok(())
    }

    /// Takes the status of an `exit`, after which `END` still runs.
    fn settle(&mut self, outcome: Evaluated<()>) -> Outcome {
        match outcome {
            Ok(()) | Err(Interrupt::Jump(Jump::Exit, Value::Unset)) => {}
            Err(Interrupt::Jump(Jump::Exit, status)) => {
                self.call.exit_status = status.to_number() as i64 as u8
            }
            Err(Interrupt::Jump(..)) => return Err("break, continue, next or return is out of place".into()),
            Err(Interrupt::Stop(stop)) => return Err(stop),
        }
        Ok(())
    }
}
