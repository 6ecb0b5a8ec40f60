//! `sandbatch lesson check`: whether lessons can be read, solved, and failed.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use clap::{Args, Subcommand};

use super::files::read_text;
use super::setting::Setting;
use super::{COULD_NOT_RUN, Outcome, print};
use crate::input::limits;
use crate::lessons::{Attempt, Lesson, Problem, check};
use crate::site::{built_in, built_in_names};

#[derive(Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Play each lesson's solution, its wrong answers and doing nothing
    Check {
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,
        /// Print what the terminal shows in each play
        #[arg(long)]
        show: bool,
    },
}

pub fn run(arguments: &Arguments, setting: &Setting) -> Outcome {
    let Command::Check { files, show } = &arguments.command;
    // One file that cannot be read does not keep the others from being checked.
    let statuses = files.iter().map(|file| {
        check_file(file, *show, setting).unwrap_or_else(|reason| {
            eprintln!("sandbatch: {reason}");
            COULD_NOT_RUN
        })
    });
    Ok(statuses.max().unwrap_or(0))
}

fn check_file(file: &Path, show: bool, setting: &Setting) -> Outcome {
    let text = read_text(file, limits::LESSON)?;
    let name = file.display();
    let fail = |problems: &[Problem]| {
        let lines = problems.iter().map(|Problem { line, cause }| format!("{name}:{line}: {cause}\n"));
        print(&lines.collect::<String>()).map(|()| 1)
    };
    let lesson = match Lesson::read(&text) {
        Ok(lesson) => Rc::new(lesson),
        Err(problem) => return fail(&[problem]),
    };
    let site = match &lesson.site {
        None => setting.site_files()?,
        Some(site) => match built_in(&site.value) {
            Some(files) => files,
            None => {
                let names = built_in_names().collect::<Vec<_>>().join(", ");
                let cause = format!("`{}` is not a built-in site ({names})", site.value);
                return fail(&[Problem { line: site.line, cause }]);
            }
        },
    };
    let report = match Attempt::begin(lesson, site) {
        Ok(attempt) => check(&attempt),
        Err(problem) => return fail(&[problem]),
    };
    if show {
        print(&report.log)?;
    }
    if !report.problems.is_empty() {
        return fail(&report.problems);
    }
    let wrong = match (report.nudges.len(), report.nudges.iter().flatten().count()) {
        (0, _) => "it has no wrong answer to play".to_owned(),
        (count, nudged) => format!("wrong answers that fail: {count}, with a nudge: {nudged}"),
    };
    print(&format!("{name}: ok. The solution passes and doing nothing fails; {wrong}.\n")).map(|()| 0)
}
