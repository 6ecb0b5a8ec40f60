//! `getopts`.

use super::{SUCCESS, verdict};
use crate::shell::run::{Invocation, Next, Result, Runner};

pub fn getopts(runner: &mut Runner, call: &Invocation) -> Result<Next> {
    let [letters, variable, given @ ..] = call.operands() else {
        return Err(runner.refuse(call, 2, "usage: getopts optstring name [arg ...]"));
    };
    runner.check_target(call, variable)?;
    let own = runner.shell.arguments.clone();
    let word = |index: usize| {
        if given.is_empty() {
            own.get(index).map(|word| &**word)
        } else {
            given.get(index).map(String::as_str)
        }
    };
    let next = runner.shell.variables.text("OPTIND").and_then(|text| text.parse::<u16>().ok());
    let mut index = usize::from(next.unwrap_or(1).saturating_sub(1));
    runner.shell.variables.remove("OPTARG");
    let offset = runner.shell.option_offset.max(1);
    let cluster =
        word(index).filter(|word| word.starts_with('-') && *word != "--").and_then(|word| word.get(offset..));
    let Some((letter, mut rest)) =
        cluster.and_then(|cluster| Some(cluster.split_at(cluster.chars().next()?.len_utf8())))
    else {
        runner.assign("OPTIND", &(index + 1 + usize::from(word(index) == Some("--"))).to_string())?;
        return runner.assign(variable, "?").and(verdict(false));
    };
    let takes_value =
        letters.split_once(letter).filter(|_| letter != ":").map(|(_, after)| after.starts_with(':'));
    let mut value = None;
    if takes_value == Some(true) {
        value = if rest.is_empty() {
            word(index + 1).inspect(|_| index += 1)
        } else {
            Some(std::mem::take(&mut rest))
        };
    }
    runner.assign("OPTIND", &(index + 1 + usize::from(rest.is_empty())).to_string())?;
    runner.shell.option_offset = if rest.is_empty() { 0 } else { offset + letter.len() };
    let (result, value) = match (takes_value, value) {
        (Some(false), _) | (_, Some(_)) => (letter, value),
        _ if letters.starts_with(':') => (if takes_value.is_some() { ":" } else { "?" }, Some(letter)),
        _ => {
            let problem =
                if takes_value.is_some() { "option requires an argument" } else { "illegal option" };
            runner.write_error(&format!("{}: {problem} -- {letter}\n", runner.shell.name));
            ("?", None)
        }
    };
    value.map_or(Ok(()), |value| runner.assign("OPTARG", value))?;
    runner.assign(variable, result).and(SUCCESS)
}
