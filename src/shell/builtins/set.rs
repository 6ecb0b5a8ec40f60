//! `set`, `shopt` and `shift`.

use super::declare::assignment;
use super::options::for_each;
use super::{SUCCESS, verdict};
use crate::shell::quote::quoted_if_needed;
use crate::shell::run::{Invocation, Next, Result, Runner, Stop};
use crate::shell::settings::{SET_LETTERS, SET_NAMES, SHOPT_NAMES, Setting, setting_named};
use crate::shell::syntax::is_name;
use crate::shell::variables::{Letters, Value};

pub fn set(runner: &mut Runner, call: &Invocation) -> Result<Next> {
    if call.operands().is_empty() {
        let assigned = runner
            .shell
            .variables
            .iter()
            .filter(|(name, variable)| is_name(name) && variable.value != Value::Unset);
        let quote = |text: &str| if text.is_empty() { String::new() } else { quoted_if_needed(text) };
        let lines: String =
            assigned.map(|(name, variable)| assignment(name, variable, quote) + "\n").collect();
        runner.print(&lines)?;
    } else if let Some(arguments) =
        runner.apply_settings("set: ", call.operands(), "", &mut Letters::default())?
    {
        runner.set_arguments(arguments);
    }
    SUCCESS
}

impl Runner<'_> {
    /// Reads the options of `set` or `bash`; those in `extra` are noted in `found`. Returns the operands, if
    /// there are any or `--` says that there are none.
    pub fn apply_settings<'w>(
        &mut self,
        label: &str,
        mut words: &'w [String],
        extra: &str,
        found: &mut Letters,
    ) -> Result<Option<&'w [String]>> {
        while let Some((word, rest)) = words.split_first().filter(|(word, _)| word.starts_with(['-', '+'])) {
            words = rest;
            if word == "--" || word == "-" {
                return Ok((word == "--" || !words.is_empty()).then_some(words));
            }
            let (sign, letters) = word.split_at(1);
            for letter in letters.chars() {
                let setting = if extra.contains(letter) {
                    found.set(letter, true);
                    continue;
                } else if letter != 'o' {
                    let setting =
                        SET_LETTERS.iter().find(|(known, _)| *known == letter).map(|(_, setting)| *setting);
                    setting.ok_or_else(|| self.fail(2, &format!("{label}{sign}{letter}: invalid option")))?
                } else if let Some(name) = words.split_off_first() {
                    setting_named(&SET_NAMES, name)
                        .ok_or_else(|| self.fail(2, &format!("{label}{name}: invalid option name")))?
                } else {
                    SET_NAMES
                        .iter()
                        .try_for_each(|&(name, setting)| self.show_setting(name, setting, sign == "+"))?;
                    continue;
                };
                self.shell.settings.set(setting, sign == "-");
            }
        }
        Ok((!words.is_empty()).then_some(words))
    }

    fn show_setting(&mut self, name: &str, setting: Setting, as_command: bool) -> Result<()> {
        let is_on = self.is_on(setting);
        self.print(&match (as_command, setting_named(&SET_NAMES, name).is_some()) {
            (false, _) => format!("{name:<15}\t{}\n", if is_on { "on" } else { "off" }),
            (true, true) => format!("set {}o {name}\n", if is_on { '-' } else { '+' }),
            (true, false) => format!("shopt -{} {name}\n", if is_on { 's' } else { 'u' }),
        })
    }
}

pub fn shopt(runner: &mut Runner, call: &Invocation) -> Result<Next> {
    let options = runner.options(call, "supqo")?;
    let table: &[_] = if options.has('o') { &SET_NAMES } else { &SHOPT_NAMES };
    let wanted = (options.has('s') || options.has('u')).then(|| options.has('s'));
    if options.operands.is_empty() {
        for &(name, setting) in table {
            if wanted.is_none_or(|wanted| wanted == runner.is_on(setting)) {
                runner.show_setting(name, setting, options.has('p'))?;
            }
        }
    }
    for_each(options.operands, &mut |_, name| {
        let problem = || format!("{name}: invalid shell option name, or not supported in the playground");
        let setting = setting_named(table, name).ok_or_else(|| runner.refuse(call, 1, &problem()))?;
        if let Some(wanted) = wanted {
            runner.shell.settings.set(setting, wanted);
            return Ok(());
        }
        if !options.has('q') {
            runner.show_setting(name, setting, options.has('p'))?;
        }
        if runner.is_on(setting) { Ok(()) } else { Err(Stop::Failed(1)) }
    })
}

pub fn shift(runner: &mut Runner, call: &Invocation) -> Result<Next> {
    let count = call.operands().first().map_or(Ok(1), |text| runner.number(call, text, 1))?;
    if count < 0 {
        return Err(runner.refuse(call, 1, &format!("{count}: shift count out of range")));
    }
    let Some(rest) = usize::try_from(count).ok().and_then(|count| runner.shell.arguments.get(count..)) else {
        return verdict(false);
    };
    runner.shell.arguments = rest.into();
    runner.spend(runner.shell.arguments.len() as u32 / 32).and(SUCCESS)
}
