//! `su`: root becomes another user.

use super::options::Manual;
use super::{Context, Environment, Outcome, login};
use crate::shell::files::ROOT;
use crate::shell::{self, Launch};

const MANUAL: Manual = Manual(
    "Usage: su [OPTIONS] [-] [USER]
Opens a shell as another user. Nobody here has a password for it, so begin with sudo.

  -l, --login                as if that user had just logged in; a lone - means the same
  -c, --command=COMMAND      run this, and not a shell
",
);

pub fn run(context: &mut Context) -> Outcome {
    let spelt_out = |word: &String| if word == "-" { "--login".to_owned() } else { word.clone() };
    context.arguments = context.arguments.iter().map(spelt_out).collect();
    let options = match context.options(MANUAL) {
        Ok(options) => options,
        Err(status) => return Outcome::Exit(status),
    };
    let (site, name) = (context.site(), options.operands.first().map_or(ROOT, String::as_str));
    let Some(user) = site.accounts.user_named(name).filter(|&user| site.has_login(user)) else {
        let cause = "does not exist or the user entry does not contain all the required fields";
        return Outcome::Exit(context.fail(&format!("su: user {name} {cause}")));
    };
    if context.process.user != ROOT {
        return Outcome::Exit(context.fail("su: Authentication failure"));
    }
    context.cluster.add_login(user);
    let mut process = shell::Context { user: name.to_owned(), ..shell::Context::clone(&context.process) };
    let mut argv = vec!["bash".to_owned()];
    if options.has("login") {
        let fresh = login(&site, name);
        (process.cwd, process.environment) = (fresh.cwd, fresh.environment);
        argv.push("-l".to_owned());
    } else {
        let mut environment = Environment::new(&process.environment);
        environment.become_user(&site, name);
        process.environment = environment.to_list();
    }
    argv.extend(options.value("command").into_iter().flat_map(|command| ["-c", command]).map(str::to_owned));
    context.cluster.system.replace(context.pid, Launch::Command(argv), process);
    Outcome::Replaced
}
