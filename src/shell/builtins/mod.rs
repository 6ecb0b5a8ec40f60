//! The commands that run inside the shell's own process.

mod commands;
mod declare;
mod flow;
mod folders;
mod getopts;
mod jobs;
pub mod options;
mod print;
mod read;
mod resources;
mod set;
mod signals;
mod test;

use super::run::{Invocation, Next, Result, Runner};

/// It is one step of its process: if it has to wait, it is called again from the start.
pub type Builtin = fn(&mut Runner, &Invocation) -> Result<Next>;

pub fn find(name: &str) -> Option<Builtin> {
    BUILTINS.iter().find(|(known, _)| *known == name).map(|(_, builtin)| *builtin)
}

pub fn names<'a>() -> impl Iterator<Item = &'a str> {
    BUILTINS.iter().map(|(name, _)| *name)
}

const BUILTINS: &[(&str, Builtin)] = &[
    (".", flow::source),
    (":", succeed),
    ("[", test::test),
    ("alias", commands::alias),
    ("bg", unsupported),
    ("bind", unsupported),
    ("break", flow::leave_loops),
    ("builtin", commands::builtin),
    ("caller", flow::caller),
    ("cd", folders::cd),
    ("command", commands::command),
    ("compgen", folders::compgen),
    ("complete", unsupported),
    ("continue", flow::leave_loops),
    ("declare", declare::declare),
    ("dirs", folders::dirs),
    ("disown", jobs::disown),
    ("echo", print::echo),
    ("enable", unsupported),
    ("eval", flow::eval),
    ("exec", flow::exec),
    ("exit", flow::exit),
    ("export", declare::declare),
    ("false", |_, _| Ok(Next::Status(1))),
    ("fc", unsupported),
    ("fg", jobs::fg),
    ("getopts", getopts::getopts),
    ("hash", commands::hash),
    ("jobs", jobs::jobs),
    ("kill", signals::kill),
    ("let", flow::evaluate),
    ("local", declare::declare),
    ("logout", flow::exit),
    ("mapfile", read::mapfile),
    ("popd", folders::popd),
    ("printf", print::printf),
    ("pushd", folders::pushd),
    ("pwd", folders::pwd),
    ("read", read::read),
    ("readarray", read::mapfile),
    ("readonly", declare::declare),
    ("return", flow::leave_function),
    ("set", set::set),
    ("shift", set::shift),
    ("shopt", set::shopt),
    ("source", flow::source),
    ("suspend", unsupported),
    ("test", test::test),
    ("times", unsupported),
    ("trap", signals::trap),
    ("true", succeed),
    ("type", commands::describe),
    ("typeset", declare::declare),
    ("ulimit", resources::ulimit),
    ("umask", resources::umask),
    ("unalias", commands::unalias),
    ("unset", declare::unset),
    ("wait", jobs::wait),
];

pub const SUCCESS: Result<Next> = Ok(Next::Status(0));

/// Status 0 if all went well, and otherwise 1.
pub fn verdict(succeeded: bool) -> Result<Next> {
    Ok(Next::Status((!succeeded).into()))
}

fn succeed(_: &mut Runner, _: &Invocation) -> Result<Next> {
    SUCCESS
}

fn unsupported(runner: &mut Runner, call: &Invocation) -> Result<Next> {
    Err(runner.refuse(call, 1, "not supported in the playground"))
}
