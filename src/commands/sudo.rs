//! `sudo`: runs a command as another user, in the same folder and environment. It asks no password,
//! since every user here is a part that one may play. A site with `[access]` keeps it for administrators.

use super::options::Manual;
use super::{Context, Environment, Outcome, home_of};
use crate::shell::files::ROOT;
use crate::shell::{self, Launch};

const MANUAL: Manual = Manual(
    "Usage: sudo [OPTIONS] [COMMAND [ARGUMENTS]]
Runs a command as another user of the playground.

  -u, --user=NAME            as this user, and not as root
  -i, --login                from that user's home; with no command, open a shell
  -s, --shell                with no command, open a shell
  -E, --preserve-env         keep the environment, as it does anyway
  -H, --set-home             set HOME, as it does anyway
  -n, --non-interactive      ask no password, as it does anyway
",
);

pub fn run(context: &mut Context) -> Outcome {
    let arguments = context.arguments.clone();
    let (own, command) = arguments.split_at(count_options(&arguments));
    context.arguments = own.into();
    let options = match context.options(MANUAL) {
        Ok(options) => options,
        Err(status) => return Outcome::Exit(status),
    };
    let (site, name) = (context.site(), options.value("user").unwrap_or(ROOT));
    if !site.may_sudo(context.user, &context.process.host) {
        let caller = &site.accounts.user(context.user).name;
        return Outcome::Exit(
            context.fail(&format!("{caller} is not in the sudoers file.  This incident will be reported.")),
        );
    }
    let Some(user) = site.accounts.user_named(name).filter(|&user| site.has_login(user)) else {
        return Outcome::Exit(context.fail(&format!("sudo: unknown user {name}")));
    };
    let argv = match command {
        [] if options.has("login") || options.has("shell") => vec!["bash".to_owned()],
        [] => return Outcome::Exit(context.fail(MANUAL.help().trim_end())),
        // `env` reads assignments before the command, and words a failure as sudo's own would be.
        _ => [&["env".to_owned()], command].concat(),
    };
    context.cluster.add_login(user);
    let mut environment = Environment::new(&context.process.environment);
    environment.become_user(&site, name);
    let mut process = shell::Context::clone(&context.process);
    (process.user, process.environment) = (name.to_owned(), environment.to_list());
    if options.has("login") {
        process.cwd = home_of(&site, name);
    }
    context.cluster.system.replace(context.pid, Launch::Command(argv), process);
    Outcome::Replaced
}

/// How many words come before the command.
fn count_options(arguments: &[String]) -> usize {
    let mut count = 0;
    while let Some(word) = arguments.get(count).filter(|word| word.starts_with('-')) {
        let takes_value =
            word == "--user" || !word.starts_with("--") && word.find('u') == Some(word.len() - 1);
        count += 1 + usize::from(takes_value);
    }
    count.min(arguments.len())
}
