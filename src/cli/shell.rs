//! `sandbatch shell`: the login node's shell.

use std::io::{IsTerminal, stderr, stdin, stdout};
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use clap::Args;

use super::files::read_text;
use super::limits::Limits;
use super::{COULD_NOT_RUN, Outcome, Setting, show};
use crate::input::limits;
use crate::shell::{Input, Launch, Output, Script};
use crate::world::{TranscriptEntry, World};

const GREETING: &str = "This is a simulated cluster. Its clock moves only while a command waits, as in \
                        `sleep 10m`.\nType `help` to begin, and `exit` to leave.";

#[derive(Args)]
pub struct Arguments {
    /// A script to run; without one, commands come from standard input
    file: Option<PathBuf>,
    /// The script's arguments, after `--` if one begins with a dash
    arguments: Vec<String>,
    /// Begin on a simulated laptop, and reach the cluster with ssh
    #[arg(long)]
    laptop: bool,
}

pub fn run(arguments: &Arguments, setting: &Setting) -> Outcome {
    // The program ends with it, and freeing it piece by piece would only take time.
    let mut world = ManuallyDrop::new(setting.world()?);
    if arguments.laptop {
        world.begin_on_laptop();
    }
    let read = |path: &Path| read_text(path, limits::SCRIPT);
    match &arguments.file {
        Some(path) => {
            let script = Rc::new(Script { name: path.display().to_string(), text: read(path)? });
            run_to_end(
                &mut world,
                Launch::Script { script, arguments: arguments.arguments.clone() },
                Input::Null,
            )
        }
        None if stdin().is_terminal() => converse(&mut world),
        None => run_to_end(
            &mut world,
            Launch::Command(vec!["bash".to_owned()]),
            Input::Text(read(Path::new("-"))?),
        ),
    }
}

fn run_to_end(world: &mut World, launch: Launch, input: Input) -> Outcome {
    let (shell, limits) = (world.start(launch, input, Output::Captured), Limits::from_now(world));
    loop {
        limits.step(world)?;
        for (descriptor, bytes) in world.cluster_mut().system.take_captured() {
            if descriptor == 1 { show(&mut stdout(), &bytes) } else { show(&mut stderr(), &bytes) }?;
        }
        if let Some(ending) = world.ending(shell) {
            let ran_away = world.last_runaway().is_some_and(|runaway| runaway.root == shell);
            return Ok(if ran_away { COULD_NOT_RUN } else { ending.status() });
        }
    }
}

/// Takes turns with someone at a real terminal, which echoes their typing itself.
fn converse(world: &mut World) -> Outcome {
    println!("{GREETING}");
    let shell = world.login_shell();
    let (mut limits, mut next_entry, mut last_edit) = (Limits::from_now(world), 0, None);
    loop {
        if let Some(ending) = world.ending(shell) {
            return Ok(ending.status());
        }
        match world.prompt().filter(|_| world.next_time() != Some(world.now())) {
            Some(prompt) => {
                if world.edit_request() != last_edit.as_ref() {
                    last_edit = world.edit_request().cloned();
                    eprintln!(
                        "The editor is part of the web page. Here, write a file with: cat > FILE <<'END'"
                    );
                }
                read_line(world, &prompt)?;
                limits = Limits::from_now(world);
            }
            None => {
                if let Err(reason) = limits.step(world) {
                    eprintln!("sandbatch: {reason}");
                    world.interrupt();
                    limits = Limits::from_now(world);
                }
            }
        }
        for (number, entry) in world.transcript().entries_from(next_entry) {
            if let TranscriptEntry::Output(text) = entry {
                show(&mut stdout(), text.as_bytes())?;
            }
            next_entry = number + 1;
        }
    }
}

fn read_line(world: &mut World, prompt: &str) -> Result<(), String> {
    show(&mut stdout(), prompt.as_bytes())?;
    let mut line = String::new();
    match stdin().read_line(&mut line).map_err(|error| format!("cannot read the terminal: {error}"))? {
        0 => world.end_input(),
        _ => world.type_text(&line),
    }
    Ok(())
}
