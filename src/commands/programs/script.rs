//! What the scripts that led to a command say about it.

use std::rc::Rc;

use super::model::Description;
use crate::request::ProgramModels;
use crate::shell::{Position, Script};

/// The line of the outermost script that is being run, which may be in one of its functions.
pub fn line(positions: &[Position]) -> u32 {
    let is_outermost = |position: &&Position| Rc::ptr_eq(&position.script, &positions[0].script);
    positions.iter().rfind(is_outermost).map_or(0, |position| position.line)
}

/// The `#SIM` line above the command, or failing that above whatever called it.
pub fn description(positions: &[Position]) -> Option<Description> {
    Descriptions::default().at(positions)
}

/// The `#SIM` lines of the scripts that have been met, so that each is read once.
#[derive(Default)]
pub struct Descriptions(Vec<(Rc<Script>, ProgramModels)>);

impl Descriptions {
    /// As [`description`].
    pub fn at(&mut self, positions: &[Position]) -> Option<Description> {
        positions.iter().rev().find_map(|position| {
            let models = &self.of(&position.script).models;
            let above = models.partition_point(|&(first, _)| first <= position.line as usize);
            models[..above].last().map(|&(line, model)| Description { line, model })
        })
    }

    fn of(&mut self, script: &Rc<Script>) -> &ProgramModels {
        let known = self.0.iter().rposition(|(known, _)| Rc::ptr_eq(known, script));
        let index = known.unwrap_or_else(|| {
            let models = script.text.contains("#SIM").then(|| ProgramModels::read(&script.text));
            self.0.push((script.clone(), models.unwrap_or_default()));
            self.0.len() - 1
        });
        &self.0[index].1
    }
}

/// The words of every line up to the command's own, comments left out.
pub fn earlier_words(positions: &[Position]) -> impl Iterator<Item = &str> {
    let lines =
        positions.iter().flat_map(|position| position.script.text.lines().take(position.line as usize));
    let commands = lines.map(|line| line.split(" #").next().unwrap_or_default().trim_start());
    commands.filter(|line| !line.starts_with('#')).flat_map(|line| line.split([' ', '\t', ';', '"', '\'']))
}
