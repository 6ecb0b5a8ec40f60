//! `echo` and `printf`.

use super::{SUCCESS, verdict};
use crate::shell::quote::{Escapes, backslash_quoted, unescape};
use crate::shell::run::{Invocation, Next, Result, Runner};
use crate::shell::tools::date::strftime;
use crate::shell::tools::printf::Spec;

pub fn echo(runner: &mut Runner, call: &Invocation) -> Result<Next> {
    let is_option = |word: &&String| {
        word.len() > 1
            && word.strip_prefix('-').is_some_and(|letters| letters.trim_matches(['n', 'e', 'E']).is_empty())
    };
    let (options, words) = call.operands().split_at(call.operands().iter().take_while(is_option).count());
    let (options, text) = (options.concat(), words.join(" "));
    let (mut bytes, stopped) = if options.rfind('e') > options.rfind('E') {
        let unescaped = unescape(&text, Escapes::Echo);
        (unescaped.bytes, unescaped.stopped)
    } else {
        (text.into_bytes(), false)
    };
    bytes.extend((!stopped && !options.contains('n')).then_some(b'\n'));
    runner.write(1, &bytes).and(SUCCESS)
}

pub fn printf(runner: &mut Runner, call: &Invocation) -> Result<Next> {
    let options = runner.options(call, "v:")?;
    let Some((format, arguments)) = options.operands.split_first() else {
        runner.write_error("printf: usage: printf [-v var] format [arguments]\n");
        return Ok(Next::Status(2));
    };
    let mut printer = Printer { arguments, output: Vec::new(), problems: Vec::new(), stopped: false };
    loop {
        let unused = printer.arguments.len();
        printer.pass(runner, format)?;
        if printer.stopped || printer.arguments.is_empty() || printer.arguments.len() == unused {
            break;
        }
    }
    for problem in &printer.problems {
        runner.refuse(call, 1, problem);
    }
    match options.value('v') {
        Some(target) => {
            runner.check_target(call, target)?;
            runner.assign(target, &String::from_utf8_lossy(&printer.output))?;
        }
        None => runner.write(1, &printer.output)?,
    }
    verdict(printer.problems.is_empty())
}

struct Printer<'a> {
    arguments: &'a [String],
    output: Vec<u8>,
    problems: Vec<String>,
    stopped: bool,
}

impl<'a> Printer<'a> {
    /// Goes through the format once.
    fn pass(&mut self, runner: &mut Runner, mut format: &str) -> Result<()> {
        while !self.stopped && !format.is_empty() {
            let (text, rest) = format.split_at(format.find('%').unwrap_or(format.len()));
            let length = self.output.len();
            self.output.extend(unescape(text, Escapes::Format).bytes);
            format =
                rest.strip_prefix('%').map_or("", |conversion| self.convert(conversion, runner.system.now()));
            runner.spend(1)?;
            runner.spend_on_growth(length, self.output.len())?;
        }
        Ok(())
    }

    /// Does the conversion at the start of `format`, and returns the rest.
    fn convert<'f>(&mut self, format: &'f str, now: i64) -> &'f str {
        let Some((spec, mut rest)) = Spec::parse(format, &mut || self.integer()) else {
            return self.stop("`%': missing format character".to_owned());
        };
        let text = match spec.conversion {
            '%' => "%".to_owned(),
            's' => spec.text(self.next()),
            'c' => spec.text(&self.next().chars().take(1).collect::<String>()),
            'q' => spec.text(&backslash_quoted(self.next())),
            'd' | 'i' | 'u' | 'o' | 'x' | 'X' => spec.integer(self.integer()),
            'f' | 'F' | 'e' | 'E' | 'g' | 'G' => spec.float(self.float()),
            'b' => {
                let unescaped = unescape(self.next(), Escapes::Argument);
                self.stopped = unescaped.stopped;
                spec.text(&String::from_utf8_lossy(&unescaped.bytes))
            }
            '(' if rest.contains(")T") => {
                let layout;
                (layout, rest) = rest.split_once(")T").unwrap_or_default();
                let moment = if self.arguments.is_empty() { -1 } else { self.integer() };
                spec.text(&strftime(layout, if moment < 0 { now } else { moment }))
            }
            other => return self.stop(format!("`{other}': invalid format character")),
        };
        self.output.extend(text.bytes());
        rest
    }

    fn stop(&mut self, problem: String) -> &'static str {
        self.problems.push(problem);
        self.stopped = true;
        ""
    }

    fn next(&mut self) -> &'a str {
        self.arguments.split_off_first().map_or("", String::as_str)
    }

    /// As C reads it: as many digits as make sense, and a complaint if anything is left.
    fn integer(&mut self) -> i64 {
        let argument = self.next();
        if let Some(quoted) = argument.strip_prefix(['\'', '"']) {
            return quoted.chars().next().map_or(0, |character| u32::from(character).into());
        }
        let text = argument.trim_start();
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
        let (radix, digits) = match unsigned.strip_prefix("0x").or_else(|| unsigned.strip_prefix("0X")) {
            Some(digits) => (16, digits),
            None => (if unsigned.starts_with('0') { 8 } else { 10 }, unsigned),
        };
        let (valid, rest) =
            digits.split_at(digits.find(|digit: char| !digit.is_digit(radix)).unwrap_or(digits.len()));
        if !rest.is_empty() {
            let kind = if radix == 8 && rest.starts_with(['8', '9']) { "octal " } else { "" };
            self.problems.push(format!("{argument}: invalid {kind}number"));
        }
        let magnitude =
            if valid.is_empty() { 0 } else { i64::from_str_radix(valid, radix).unwrap_or(i64::MAX) };
        if text.starts_with('-') { -magnitude } else { magnitude }
    }

    fn float(&mut self) -> f64 {
        let argument = self.next();
        argument.trim_start().parse().unwrap_or_else(|_| {
            self.problems.extend((!argument.is_empty()).then(|| format!("{argument}: invalid number")));
            let end =
                argument.find(|character: char| !character.is_ascii_digit() && !".-".contains(character));
            argument[..end.unwrap_or(0)].parse().unwrap_or(0.0)
        })
    }
}
