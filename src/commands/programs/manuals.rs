//! `help` and `man`.

use crate::commands::{Context, Outcome, registry};
use crate::request::{self, PROGRAM_KEYS};
use crate::shell::tools;

pub fn help(context: &mut Context) -> u8 {
    context.print(include_str!("texts/help.txt"));
    0
}

pub fn man(context: &mut Context) -> Outcome {
    let Some(topic) = context.arguments.last().cloned() else {
        return Outcome::Exit(context.fail("What manual page do you want?\nFor example, try 'man sbatch'."));
    };
    let is_slurm_command = registry::names().any(|name| name == topic) && super::find(&topic).is_none();
    let text = match topic.as_str() {
        "sbatch" => request::manual(request::Command::Sbatch),
        "srun" => request::manual(request::Command::Srun),
        "salloc" => request::manual(request::Command::Salloc),
        "sim" | "SIM" | "#SIM" => model_manual(),
        _ if is_slurm_command
            || ["lfs", "module", "quota", "setquota"].contains(&topic.as_str())
            || tools::find(&topic).is_some() =>
        {
            return context.hand_over(&[topic, "--help".to_owned()], &[]);
        }
        _ => {
            context.eprintln(&format!("No manual entry for {topic}"));
            return Outcome::Exit(16);
        }
    };
    context.print(&text);
    Outcome::Exit(0)
}

fn model_manual() -> String {
    let keys = PROGRAM_KEYS
        .map(|key| format!("       {:16}{}\n", format!("{}={}", key.name, key.example), key.description));
    format!("{}{}", include_str!("texts/sim.txt"), keys.concat())
}
