//! `sandbatch explain`: what a Slurm error or a pending reason means.

use std::path::Path;

use clap::Args;
use serde_json::json;

use super::files::read_text;
use super::{Outcome, print};
use crate::advice::forecast::explain;
use crate::input::limits;

#[derive(Args)]
pub struct Arguments {
    /// The message or the reason; without one, a log is read from standard input
    text: Vec<String>,
    /// Answer in JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let text = match arguments.text.join(" ") {
        words if words.is_empty() || words == "-" => read_text(Path::new("-"), limits::JOB_OUTPUT)?,
        words => words,
    };
    let found = explain(&text);
    print(&if arguments.json {
        format!("{:#}\n", json!({ "explanations": found }))
    } else if found.is_empty() {
        "Sandbatch knows no Slurm error or pending reason in that text.\n".to_owned()
    } else {
        let paragraphs =
            found.iter().map(|each| format!("{}\n    {}\n    {}\n", each.words, each.cause, each.help));
        paragraphs.collect::<Vec<_>>().join("\n")
    })?;
    Ok(u8::from(found.is_empty()))
}
