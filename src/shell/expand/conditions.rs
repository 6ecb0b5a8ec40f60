//! `[[ ]]`, and the primaries that it shares with `test`.

use crate::shell::files::{Kind, Metadata, Permission};
use crate::shell::limits::TOOL_WORK_PER_STEP;
use crate::shell::run::{Result, Runner, Stop};
use crate::shell::settings::{SET_NAMES, Setting, setting_named};
use crate::shell::syntax::{Test, Word};
use crate::shell::tools::pattern::Dialect;

const REGEX_SPECIAL: &str = r"\.[](){}*+?|^$";

impl Runner<'_> {
    /// The status of a `[[ ]]` command.
    pub fn test_command(&mut self, test: &Test) -> Result<u8> {
        // Traced only once complete, as the test is tried again after each substitution.
        let mut trace = Vec::new();
        let status = match self.test(test, "", &mut trace) {
            Ok(holds) => (!holds).into(),
            Err(Stop::Failed(status)) => status,
            Err(stop) => return Err(stop),
        };
        trace.iter().for_each(|primary| self.xtrace(&|| format!("[[ {primary} ]]")));
        Ok(status)
    }

    fn test(&mut self, test: &Test, negation: &str, trace: &mut Vec<String>) -> Result<bool> {
        match test {
            Test::And(left, right) => Ok(self.test(left, "", trace)? && self.test(right, "", trace)?),
            Test::Or(left, right) => Ok(self.test(left, "", trace)? || self.test(right, "", trace)?),
            Test::Not(inner) => Ok(!self.test(inner, "! ", trace)?),
            Test::Unary(operator, word) => {
                let operand = self.expand_text(&word.parts)?;
                trace.push(format!("{negation}{operator} {}", shown(&operand)));
                Ok(self.unary_test(operator, &operand)?.unwrap_or(false))
            }
            Test::Binary(operator, left, right) => {
                let left = self.expand_text(&left.parts)?;
                let (holds, right) = self.compare(&left, operator, right)?;
                trace.push(format!("{negation}{} {operator} {}", shown(&left), shown(&right)));
                Ok(holds)
            }
        }
    }

    /// Also returns the expanded right side.
    fn compare(&mut self, left: &str, operator: &str, right: &Word) -> Result<(bool, String)> {
        let right = match operator {
            "==" | "!=" => self.expand_pattern(&right.parts, super::glob::SPECIAL)?,
            "=~" => self.expand_pattern(&right.parts, REGEX_SPECIAL)?,
            _ => self.expand_text(&right.parts)?,
        };
        let holds = match operator {
            "==" | "!=" => self.matches_by(Setting::NoCaseMatch, &right, left)? == (operator == "=="),
            "=~" => self.match_regex(left, &right)?,
            _ => {
                let number = &mut |runner: &mut Runner, text: &str| {
                    runner
                        .evaluate_for("[[: ", text)
                        .map_err(|stop| if stop == Stop::Abandon { Stop::Failed(1) } else { stop })
                };
                self.binary_test(left, operator, &right, number)?.unwrap_or(false)
            }
        };
        Ok((holds, right))
    }

    fn match_regex(&mut self, text: &str, pattern: &str) -> Result<bool> {
        self.spend(pattern.len() as u32)?;
        let regex = Dialect::EXTENDED
            .regex(pattern, self.is_on(Setting::NoCaseMatch))
            .map_err(|_| Stop::Failed(2))?;
        let work = regex.work_to_search(text.len()).saturating_add(regex.work_to_compile());
        self.spend(u32::try_from(work / TOOL_WORK_PER_STEP).unwrap_or(u32::MAX))?;
        let captures = regex.captures(text);
        let groups = captures.iter().flat_map(|captures| captures.iter());
        self.assign_list(
            "BASH_REMATCH",
            groups.map(|group| group.map_or("", |group| group.as_str()).to_owned()).collect(),
        )?;
        Ok(captures.is_some())
    }

    /// `None` when `operator` is not a unary operator.
    pub fn unary_test(&mut self, operator: &str, operand: &str) -> Result<Option<bool>> {
        let (files, caller) = (&self.system.files, self.caller());
        let file = |holds: &dyn Fn(Metadata) -> bool| files.metadata(caller, operand).is_ok_and(holds);
        let allows = |permission| files.access(caller, operand, permission).is_ok();
        Ok(Some(match operator {
            "-n" => !operand.is_empty(),
            "-z" => operand.is_empty(),
            "-e" | "-a" => file(&|_| true),
            "-f" => file(&|file| file.kind == Kind::File),
            "-d" => file(&|file| file.kind == Kind::Folder),
            "-c" => file(&|file| file.kind == Kind::Device),
            "-s" => file(&|file| file.size > 0),
            "-u" => file(&|file| file.mode & 0o4000 != 0),
            "-g" => file(&|file| file.mode & 0o2000 != 0),
            "-k" => file(&|file| file.mode & 0o1000 != 0),
            "-N" => file(&|file| file.modified > file.accessed),
            "-O" => file(&|file| &*file.owner == caller.user),
            "-G" => file(&|file| {
                files
                    .user(caller.user)
                    .is_some_and(|user| user.groups.iter().take(1).any(|group| group.name == file.group))
            }),
            "-b" | "-p" | "-S" => false,
            "-h" | "-L" => files.read_link(caller, operand).is_ok(),
            "-r" => allows(Permission::Read),
            "-w" => allows(Permission::Write),
            "-x" => allows(Permission::Execute) || (operand.contains('/') && self.path_of(operand).is_some()),
            "-t" => operand.parse().is_ok_and(|fd| self.terminal(fd).is_some()),
            "-o" => setting_named(&SET_NAMES, operand).is_some_and(|setting| self.is_on(setting)),
            "-R" => self.shell.variables.get(operand).is_some_and(|variable| variable.attributes.has('n')),
            "-v" => self.lookup_target(operand)?.is_some(),
            _ => return Ok(None),
        }))
    }

    /// `None` when `operator` is not a binary operator.
    pub fn binary_test(
        &mut self,
        left: &str,
        operator: &str,
        right: &str,
        number: &mut dyn FnMut(&mut Runner, &str) -> Result<i64>,
    ) -> Result<Option<bool>> {
        let file = |path| self.system.files.metadata(self.caller(), path).ok();
        let modified = |path| file(path).map(|file| file.modified);
        Ok(Some(match operator {
            "=" | "==" => left == right,
            "!=" => left != right,
            "<" => left < right,
            ">" => left > right,
            "-nt" => modified(left) > modified(right),
            "-ot" => modified(left) < modified(right),
            "-ef" => file(left).zip(file(right)).is_some_and(|(left, right)| left.id == right.id),
            "-eq" => number(self, left)? == number(self, right)?,
            "-ne" => number(self, left)? != number(self, right)?,
            "-lt" => number(self, left)? < number(self, right)?,
            "-le" => number(self, left)? <= number(self, right)?,
            "-gt" => number(self, left)? > number(self, right)?,
            "-ge" => number(self, left)? >= number(self, right)?,
            _ => return Ok(None),
        }))
    }
}

fn shown(operand: &str) -> &str {
    if operand.is_empty() { "''" } else { operand }
}
