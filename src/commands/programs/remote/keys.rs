//! `ssh-keygen` and `ssh-copy-id`. The keys are labelled text, of no use anywhere else.

use super::connection::{connect, in_home};
use crate::commands::Context;
use crate::commands::programs::arguments::Arguments;
use crate::shell::files::{Caller, FileError, FileSystem, path};
use crate::sim::Chance;

const AUTHORISED_KEYS: &str = ".ssh/authorized_keys";

const KINDS: [&str; 3] = ["ed25519", "ecdsa", "rsa"];
/// What tells the key from others follows it, since the public half can be worked out from a real one.
const PRIVATE_KEY: &str = "A simulated private key. A real one is never shared.\n";
const RULE: &str = "@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@";

pub fn ssh_keygen(context: &mut Context) -> u8 {
    let words = context.arguments.clone();
    let options = Arguments(&words);
    if let Some((other, _)) =
        options.options().find(|(name, _)| !["t", "f", "N", "C", "b", "a", "q"].contains(&name.as_str()))
    {
        return context.refuse(&format!("-{other}"));
    }
    let kind = options.value(&["t"]).unwrap_or(KINDS[0]);
    if !KINDS.contains(&kind) {
        return context.fail(&format!("unknown key type {kind}"));
    }
    context.println(&format!("Generating public/private {kind} key pair."));
    let Some(file) = ask_where(context, options, kind) else { return 1 };

    let owner = format!("{}@{}", context.process.user, context.process.host);
    let identity = format!("{file} {}", context.now());
    let public = format!("{} {}\n", public_key(&identity), options.value(&["C"]).unwrap_or(&owner));
    let saved = context.with_files(|files, caller| {
        let secretive = Caller { umask: 0o077, ..caller };
        files.create_folders(secretive, path::folder_name(&file))?;
        files.write(secretive, &file, private_key(&identity).as_bytes())?;
        files.write(caller, &format!("{file}.pub"), public.as_bytes())
    });
    if let Err(error) = saved {
        return context.fail(&format!("Saving key \"{file}\" failed: {error}"));
    }
    context.println(&format!(
        "Your identification has been saved in {file}\nYour public key has been saved in {file}.pub\n\
         The key fingerprint is:\n{} {owner}",
        fingerprint(&identity)
    ));
    0
}

pub fn ssh_copy_id(context: &mut Context) -> u8 {
    let words = context.arguments.clone();
    let options = Arguments(&words);
    let [destination] = options.operands(&["i", "o", "p"])[..] else {
        return context.fail("Usage: ssh-copy-id [-i identity_file] [user@]hostname");
    };
    let Some(key) = own_public_key(context, options.value(&["i"])) else {
        return context.fail("ssh-copy-id: ERROR: No identities found. Make one with ssh-keygen.");
    };
    let user = match connect(context, destination, options) {
        Ok(reached) => reached.user,
        Err(status) => return status,
    };
    if let Err(error) = append_privately(context, &user, AUTHORISED_KEYS, &key) {
        return context.fail(&format!("ssh-copy-id: ERROR: {AUTHORISED_KEYS}: {error}"));
    }
    context.println(&format!("\nNumber of key(s) added: 1\n\nNow try logging in with: ssh {destination}"));
    0
}

/// The public half of `identity`, or of the first of the usual keys that exists.
fn own_public_key(context: &mut Context, identity: Option<&str>) -> Option<String> {
    let files = key_files(context, identity);
    files.iter().find_map(|file| context.read_file(file).and(context.read_file(&format!("{file}.pub"))).ok())
}

/// Whether the process holds a private key, fit to use, that `user` has authorised.
pub fn has_authorised_key(context: &mut Context, user: &str, identity: Option<&str>) -> bool {
    let home = super::home(context, user);
    let (owner, files) = (Caller::new(user, &home, context.now()), &mut context.cluster.system.files);
    // The server distrusts a list that others could have added to.
    let is_trusted = files.metadata(owner, AUTHORISED_KEYS).is_ok_and(|list| list.mode & 0o022 == 0);
    let authorised =
        String::from_utf8_lossy(&files.read(owner, AUTHORISED_KEYS).unwrap_or_default()).into_owned();
    let mut keys = key_files(context, identity)
        .into_iter()
        .filter_map(|file| load_key(context, &file, identity.is_some()));
    let is_listed =
        |key: &str| authorised.lines().any(|line| line.split_whitespace().skip(1).any(|word| word == key));
    keys.any(|key| is_trusted && is_listed(&key))
}

/// The part of its public half that tells it from others. Says why if the file cannot be used.
fn load_key(context: &mut Context, file: &str, is_named: bool) -> Option<String> {
    let text = context.read_file(file);
    if let (Err(error), true) = (&text, is_named) {
        context.eprintln(&format!("Warning: Identity file {file} not accessible: {error}."));
    }
    let (text, metadata) =
        (text.ok()?, context.with_files(|files, caller| files.metadata(caller, file)).ok()?);
    if *metadata.owner == context.process.user && metadata.mode & 0o077 != 0 {
        context.eprintln(&format!(
            "{RULE}\n@         WARNING: UNPROTECTED PRIVATE KEY FILE!          @\n{RULE}\n\
             Permissions {:04o} for '{file}' are too open.\n\
             It is required that your private key files are NOT accessible by others.\n\
             This private key will be ignored.\nLoad key \"{file}\": bad permissions",
            metadata.mode & 0o777
        ));
        return None;
    }
    let key = text.strip_prefix(PRIVATE_KEY).and_then(|public| public.split_whitespace().next());
    if key.is_none() {
        context.eprintln(&format!("Load key \"{file}\": invalid format"));
    }
    key.map(str::to_owned)
}

/// Puts a key in `file` that `user`, whose home is `home`, has authorised.
pub fn issue_key(
    files: &mut FileSystem,
    holder: Caller,
    file: &str,
    user: &str,
    home: &str,
) -> Result<(), FileError> {
    let public = format!("{} {user}\n", public_key(file));
    let (holder, owner) =
        (Caller { umask: 0o077, ..holder }, Caller { umask: 0o077, ..Caller::new(user, home, holder.now) });
    files.create_folders(holder, path::folder_name(file))?;
    files.write(holder, file, private_key(file).as_bytes())?;
    files.write(holder, &format!("{file}.pub"), public.as_bytes())?;
    files.create_folders(owner, path::folder_name(AUTHORISED_KEYS))?;
    files.append(owner, AUTHORISED_KEYS, public.as_bytes())
}

fn key_files(context: &Context, identity: Option<&str>) -> Vec<String> {
    match identity.map(|file| file.trim_end_matches(".pub")) {
        Some(file) if file.starts_with('~') => vec![in_home(context, file)],
        Some(file) => vec![file.to_owned()],
        None => KINDS.map(|kind| in_home(context, &format!(".ssh/id_{kind}"))).to_vec(),
    }
}

/// Adds a line, unless it is there, to a file in the `.ssh` folder of `user`.
pub fn append_privately(context: &mut Context, user: &str, file: &str, line: &str) -> Result<(), FileError> {
    let home = super::home(context, user);
    let caller = Caller { umask: 0o077, ..Caller::new(user, &home, context.now()) };
    let files = &mut context.cluster.system.files;
    files.create_folders(caller, path::folder_name(file))?;
    let is_there = String::from_utf8_lossy(&files.read(caller, file).unwrap_or_default()).contains(line);
    if is_there { Ok(()) } else { files.append(caller, file, line.as_bytes()) }
}

fn private_key(identity: &str) -> String {
    format!("{PRIVATE_KEY}{}\n", scramble(identity, 0))
}

pub fn public_key(identity: &str) -> String {
    format!("ssh-simulated {}", scramble(identity, 0))
}

pub fn fingerprint(identity: &str) -> String {
    format!("SHA256:simulated+{}", scramble(identity, 1))
}

/// `None` if there is no answer yet, or the user keeps an existing key.
fn ask_where(context: &mut Context, options: Arguments, kind: &str) -> Option<String> {
    let mut file = options.value(&["f"]).unwrap_or_default().to_owned();
    let usual = in_home(context, &format!(".ssh/id_{kind}"));
    if file.is_empty() {
        context.print(&format!("Enter file in which to save the key ({usual}): "));
        file =
            Some(context.read_line()?.trim().to_owned()).filter(|typed| !typed.is_empty()).unwrap_or(usual);
    }
    if context.exists(&file) {
        context.print(&format!("{file} already exists.\nOverwrite (y/n)? "));
        context.read_line().filter(|answer| answer.starts_with('y'))?;
    }
    if !options.has(&["N"]) {
        context.print("Enter passphrase (simulated: just press Enter): ");
        context.read_line()?;
    }
    Some(file)
}

fn scramble(identity: &str, seed: u64) -> String {
    let mut chance = Chance::new(seed, identity, &[]);
    (0..32).filter_map(|_| char::from_digit(chance.below(36) as u32, 36)).collect()
}
