//! Reaching the login node: its name, its host key and proving who one is.

use super::keys::{self, has_authorised_key};
use crate::commands::Context;
use crate::commands::programs::arguments::Arguments;
use crate::shell::files::{ROOT, path};
use crate::site::Access;

const FAILURE: u8 = 255;
const KNOWN_HOSTS: &str = ".ssh/known_hosts";

pub struct Reached {
    pub user: String,
    /// Without its domain.
    pub node: String,
}

/// Logs in at `[USER@]HOST`. On `Err`, end with that status: all has been said,
/// or a question awaits its answer.
pub fn connect(context: &mut Context, destination: &str, options: Arguments) -> Result<Reached, u8> {
    let (user, alias) =
        destination.rsplit_once('@').map_or((None, destination), |(user, host)| (Some(user), host));
    let config = context.read_file(&in_home(context, ".ssh/config")).unwrap_or_default();
    let host = configured(&config, alias, "HostName").unwrap_or(alias);
    let user = user.or(configured(&config, alias, "User")).unwrap_or(&context.process.user).to_owned();
    let site = context.site();
    if site.node_named(host).is_some() {
        let advice = "compute nodes are reached through Slurm here: try `srun --pty bash` on the login node";
        return Err(refuse(context, &format!("ssh: {host}: {advice}")));
    }
    let others = site
        .about
        .access
        .iter()
        .flat_map(|access| access.other_login_nodes.iter().chain([&access.head_node]));
    let hosts: Vec<&str> = [&site.about.login_host].into_iter().chain(others).map(String::as_str).collect();
    if !hosts.contains(&host) && host != site.about.login_node() {
        context.eprintln(&format!("ssh: Could not resolve hostname {host}: Name or service not known"));
        return Err(refuse(
            context,
            &match hosts[..] {
                [only] => format!("The only host in this playground is {only}."),
                _ => format!("The hosts in this playground are {}.", hosts.join(", ")),
            },
        ));
    }

    let known_hosts = context.read_file(&in_home(context, KNOWN_HOSTS)).unwrap_or_default();
    let is_known = known_hosts.lines().any(|line| line.split(' ').next() == Some(host));
    if !is_known {
        confirm_host(context, host, options)?;
    }
    let identity = options.value(&["i"]).or(configured(&config, alias, "IdentityFile"));
    if site.about.access.is_none()
        && super::is_on_laptop(context)
        && !has_authorised_key(context, &user, identity)
    {
        context.eprint(&format!("{user}@{host}'s password (simulated: just press Enter): "));
        context.read_line().ok_or(FAILURE)?;
    }
    // Nothing may change before the last question, because each answer starts the command again.
    if !is_known {
        let (local, line) = (context.process.user.clone(), format!("{host} {}\n", keys::public_key(host)));
        keys::append_privately(context, &local, KNOWN_HOSTS, &line).ok();
    }
    if let Some(access) = &site.about.access {
        if let Some(cause) = obstacle(context, access, &user, host, identity) {
            context.eprintln(&format!("{user}@{host}: Permission denied (publickey,gssapi-with-mic)."));
            return Err(refuse(context, &format!("(Playground: {cause}.)")));
        }
    } else if site.about.personas.iter().all(|persona| persona.user != user) {
        context.eprintln(&format!("{user}@{host}: Permission denied (publickey,password)."));
        let example = &site.accounts.user(context.cluster.persona).name;
        return Err(refuse(context, &format!("Give your user name on the cluster, as in {example}@{host}.")));
    }
    Ok(Reached { user, node: host.split('.').next().unwrap_or(host).to_owned() })
}

/// Why a cluster that takes only keys turns the user away, if it does. A real one would not say.
fn obstacle(
    context: &mut Context,
    access: &Access,
    user: &str,
    host: &str,
    identity: Option<&str>,
) -> Option<String> {
    let (site, head) = (context.site(), &access.head_node);
    let login = site.accounts.user_named(user).and_then(|id| site.accounts.user(id).login.as_ref());
    let is_from_head = context.process.host == *head;
    // Between the cluster's own nodes, users stay themselves with a key that the cluster gave them.
    let is_trusted = context.process.user == user && identity.is_none() && (is_from_head || host != head);
    match login {
        _ if user != ROOT && host == head => {
            Some("only the owner, as root, may log in to the head node".into())
        }
        _ if user == ROOT && host != head && !is_from_head => Some(format!("root comes in through {head}")),
        None if user != ROOT => Some(format!("the cluster has no user {user}")),
        Some(login) if !login.has_password => Some(format!("{user} is locked until `set password` in cmsh")),
        _ if is_trusted || has_authorised_key(context, user, identity) => None,
        _ => Some(format!(
            "no usable key of yours is in the ~/.ssh/authorized_keys of {user}; choose one with -i"
        )),
    }
}

pub fn in_home(context: &Context, file: &str) -> String {
    path::absolute(&super::home(context, &context.process.user), file.trim_start_matches("~/"))
}

fn confirm_host(context: &mut Context, host: &str, options: Arguments) -> Result<(), u8> {
    if !matches!(options.value(&["StrictHostKeyChecking"]), Some("no" | "accept-new")) {
        context.eprint(&format!(
            "The authenticity of host '{host}' can't be established.\n\
             ED25519 key fingerprint is {}.\n\
             Are you sure you want to continue connecting (yes/no/[fingerprint])? ",
            keys::fingerprint(host)
        ));
        loop {
            match context.read_line().ok_or(FAILURE)?.as_str() {
                answer if answer.trim() == "yes" || answer.trim() == keys::fingerprint(host) => break,
                "" | "no\n" | "no" => return Err(refuse(context, "Host key verification failed.")),
                _ => context.eprint("Please type 'yes', 'no' or the fingerprint: "),
            }
        }
    }
    context.eprintln(&format!("Warning: Permanently added '{host}' (ED25519) to the list of known hosts."));
    Ok(())
}

/// The first value of `key` that `~/.ssh/config` gives for a host.
fn configured<'a>(config: &'a str, host: &str, key: &str) -> Option<&'a str> {
    let mut applies = true;
    config.lines().find_map(|line| {
        let mut words = line.split_whitespace();
        let name = words.next()?;
        if name.eq_ignore_ascii_case("Host") {
            applies = words.any(|pattern| crate::shell::tools::pattern::glob_matches(pattern, host));
            return None;
        }
        words.next().filter(|_| applies && name.eq_ignore_ascii_case(key))
    })
}

fn refuse(context: &mut Context, line: &str) -> u8 {
    context.eprintln(line);
    FAILURE
}
