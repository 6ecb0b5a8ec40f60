//! What the scripts that led to a command say about it.

use std::rc::Rc;

use super::model::Description;
use crate::request::ProgramModels;
use crate::shell::Position;

/// The line of the outermost script that is being run, which may be in one of its functions.
pub fn line(positions: &[Position]) -> u32 {
    let is_outermost = |position: &&Position| Rc::ptr_eq(&position.script, &positions[0].script);
    positions.iter().rfind(is_outermost).map_or(0, |position| position.line)
}

/// The `#SIM` line above the command, or failing that above whatever called it.
pub fn description(positions: &[Position]) -> Option<Description> {
    positions.iter().rev().filter(|position| position.script.text.contains("#SIM")).find_map(|position| {
        let models = ProgramModels::read(&position.script.text).models;
        let &(line, model) = models.iter().rfind(|&&(first, _)| first <= position.line as usize)?;
        Some(Description { line, model })
    })
}

/// The words of every line up to the command's own, comments left out.
pub fn earlier_words(positions: &[Position]) -> impl Iterator<Item = &str> {
    let lines =
        positions.iter().flat_map(|position| position.script.text.lines().take(position.line as usize));
    let commands = lines.map(|line| line.split(" #").next().unwrap_or_default().trim_start());
    commands.filter(|line| !line.starts_with('#')).flat_map(|line| line.split([' ', '\t', ';', '"', '\'']))
}
