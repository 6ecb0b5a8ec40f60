//! Who and where the user is: `whoami`, `id`, `groups`, `hostname` and `uname`; and `clear`.

use super::Tool;
use super::call::{Call, Outcome};
use super::options::Options;
use crate::shell::files::User;

pub const WHOAMI: Tool = Tool::new("whoami", "", "", whoami);
pub const ID: Tool = Tool::new("id", "[USER]", "G|groups g|group n|name r|real u|user !azZ", id);
pub const GROUPS: Tool = Tool::new("groups", "[USER]", "", groups);
pub const HOSTNAME: Tool = Tool::new(
    "hostname",
    "",
    "d|domain f|fqdn|long I|all-ip-addresses i|ip-address s|short !aAbFy",
    hostname,
);
pub const UNAME: Tool = Tool::new(
    "uname",
    "",
    "a|all m|machine n|nodename o|operating-system r|kernel-release s|kernel-name v|kernel-version !ip",
    uname,
);
pub const CLEAR: Tool = Tool::new("clear", "", "!Tx", clear);

fn whoami(call: &mut Call, options: &Options) -> Outcome {
    options.expect_operands(0, 0)?;
    call.print_line(call.caller.user);
    Ok(())
}

fn named_user(call: &Call, options: &Options) -> Outcome<User> {
    let name = options.expect_operands(0, 1)?.first().map_or(call.caller.user, String::as_str);
    call.files.user(name).cloned().ok_or_else(|| format!("‘{name}’: no such user").into())
}

fn id(call: &mut Call, options: &Options) -> Outcome {
    let user = named_user(call, options)?;
    let part = options.last_of(&["u", "g", "G"]);
    if part.is_none() && options.last_of(&["n", "r"]).is_some() {
        return Err("cannot print only names or real IDs in default format".into());
    }
    let show = |number: u32, name: &str| match part {
        None => format!("{number}({name})"),
        Some(_) if options.has("n") => name.to_owned(),
        Some(_) => number.to_string(),
    };
    let groups: Vec<String> = user.groups.iter().map(|group| show(group.gid, &group.name)).collect();
    let (uid, gid) = (show(user.uid, &user.name), groups.first().cloned().unwrap_or_default());
    call.print_line(&match part {
        Some("u") => uid,
        Some("g") => gid,
        Some(_) => groups.join(" "),
        None => format!("uid={uid} gid={gid} groups={}", groups.join(",")),
    });
    Ok(())
}

fn groups(call: &mut Call, options: &Options) -> Outcome {
    let user = named_user(call, options)?;
    if !options.operands.is_empty() {
        call.print(&format!("{} : ", user.name));
    }
    call.print_line(&user.groups.iter().map(|group| &*group.name).collect::<Vec<_>>().join(" "));
    Ok(())
}

fn hostname(call: &mut Call, options: &Options) -> Outcome {
    if !options.operands.is_empty() {
        return Err("the host name cannot be changed in this playground".into());
    }
    let (short, domain) = call.host.split_once('.').unwrap_or((call.host, ""));
    call.print_line(&match options.last_of(&["d", "f", "I", "i", "s"]) {
        Some("d") => domain.to_owned(),
        Some("s") => short.to_owned(),
        Some("i") => address(short),
        Some("I") => address(short) + " ",
        _ => call.host.to_owned(),
    });
    Ok(())
}

/// A private address made up from the name, so that it is the same each time.
fn address(host: &str) -> String {
    let hash = host.bytes().fold(0_u32, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
    format!("10.0.{}.{}", hash / 254 % 256, hash % 254 + 1)
}

fn uname(call: &mut Call, options: &Options) -> Outcome {
    options.expect_operands(0, 0)?;
    let facts = [
        ("s", "Linux"),
        ("n", call.host),
        ("r", "5.14.0"),
        ("v", "#1 SMP"),
        ("m", "x86_64"),
        ("o", "GNU/Linux"),
    ];
    let is_wanted = |name| options.has("a") || options.has(name) || name == "s" && options.given.is_empty();
    let wanted: Vec<&str> =
        facts.into_iter().filter(|&(name, _)| is_wanted(name)).map(|(_, fact)| fact).collect();
    call.print_line(&wanted.join(" "));
    Ok(())
}

fn clear(call: &mut Call, options: &Options) -> Outcome {
    options.expect_operands(0, 0)?;
    call.print("\x1b[H\x1b[2J\x1b[3J");
    Ok(())
}
