//! `ssh`: a shell or a command on the login node.

use super::connection::{Reached, connect};
use crate::commands::programs::arguments::Arguments;
use crate::commands::{Context, Lasting, Notice, Outcome, login};
use crate::shell::{Input, Launch, Output, Pid, Spawn};

const OPTIONS_WITH_VALUES: &[&str] = &["i", "l", "o", "p", "F", "J", "L", "R", "D"];

/// A connection, which lasts as long as the process at its far end.
#[derive(Clone)]
struct Connected {
    remote: Pid,
    /// As it was asked for. `None` for a command.
    login_at: Option<String>,
}

pub fn ssh(context: &mut Context) -> Outcome {
    let words = context.arguments.clone();
    let (options, [destination, command @ ..]) = Arguments(&words).split_after(OPTIONS_WITH_VALUES) else {
        context.eprintln("usage: ssh [-i identity_file] [-l login_name] [-o option] [user@]host [command]");
        return Outcome::Exit(255);
    };
    if options.has(&["J", "L", "R", "D", "F"]) {
        return Outcome::Exit(context.refuse("forwarding, a jump host or another configuration file"));
    }
    let destination =
        options.value(&["l"]).map_or(destination.clone(), |user| format!("{user}@{destination}"));
    let Reached { user, node } = match connect(context, &destination, options) {
        Ok(reached) => reached,
        Err(status) => return Outcome::Exit(status),
    };
    // It reads ~/.bashrc, with or without a terminal or a command.
    let mut argv = vec!["bash".to_owned(), "-l".to_owned()];
    if command.is_empty() {
        let about = &context.site().about;
        let welcome = || format!("Welcome to {} (simulated). Type `help` to begin.\n", about.title);
        context.print(&about.banner_for(&user).unwrap_or_else(welcome));
    } else {
        argv.extend(["-c".to_owned(), command.join(" ")]);
    }
    let about = &context.site().about;
    let login_at = command
        .is_empty()
        .then(|| if node == about.login_node() { &about.login_host } else { &node }.clone());
    let spawn = Spawn {
        launch: Launch::Command(argv),
        context: crate::shell::Context { host: node, ..login(&context.site(), &user) },
        stdin: Input::Inherit,
        stdout: Output::Inherit,
        stderr: Output::Inherit,
    };
    match context.spawn_child(spawn) {
        Ok(remote) => Outcome::Stay(Box::new(Connected { remote, login_at })),
        Err(error) => Outcome::Exit(context.fail(&format!("ssh: {}: {}", error.path, error.reason))),
    }
}

impl Lasting for Connected {
    fn hear(self: Box<Self>, context: &mut Context, notice: Notice) -> Outcome {
        match notice {
            Notice::ChildExited { ending, .. } => {
                if let Some(host) = &self.login_at {
                    context.eprintln(&format!("Connection to {host} closed."));
                }
                Outcome::Exit(ending.status())
            }
            Notice::Signal(signal) if signal.is_fatal() => {
                context.cluster.system.terminate(self.remote, signal);
                Outcome::Die(signal)
            }
            _ => Outcome::Stay(self),
        }
    }
}
