//! `tar`. An archive is one file as large as all that went into it. It holds a list, and not the real format.

use serde::{Deserialize, Serialize};

use crate::commands::Context;
use crate::shell::files::{Caller, FileError, FileSystem, Kind, path};

const USAGE: &str = "Usage: tar -c | -x | -t [-v] -f ARCHIVE [-C FOLDER] [FILE]...\n";
const WORK_PER_FILE: u32 = 20;

#[derive(Default)]
struct Order<'a> {
    /// The options that take no value.
    letters: String,
    archive: Option<&'a str>,
    folder: &'a str,
    names: Vec<&'a str>,
}

#[derive(Serialize, Deserialize)]
struct Member {
    name: String,
    mode: u32,
    body: Body,
}

#[derive(Serialize, Deserialize)]
enum Body {
    Folder,
    Link(String),
    /// Each character of `bytes` stands for one byte.
    File {
        bytes: String,
        size: u64,
        count: u64,
    },
}

pub fn tar(context: &mut Context) -> u8 {
    let (words, is_forgiving) = (context.arguments.clone(), context.is_forgiving());
    let order = Order::read(&words);
    let verb = order.as_ref().and_then(|order| order.letters.chars().find(|letter| "cxt".contains(*letter)));
    let (Some(order @ Order { archive: Some(archive), .. }), Some(verb)) = (&order, verb) else {
        let is_question = words.iter().any(|word| word == "--help");
        match (is_question, is_forgiving) {
            (true, _) => context.print(USAGE),
            (false, false) => {
                return context.fail(&format!("{USAGE}tar: nothing more is supported in this playground"));
            }
            (false, true) => {}
        }
        return 0;
    };
    if verb == 'c' && order.names.is_empty() && !is_forgiving {
        context.eprintln("tar: Cowardly refusing to create an empty archive\nTry 'tar --help' or 'tar --usage' for more information.");
        return 2;
    }
    let outcome = context.with_files(|files, caller| match verb {
        'c' => pack(files, caller, order, archive, is_forgiving),
        't' => named_members(files, caller, order, archive),
        _ => unpack(files, caller, order, archive),
    });
    match outcome {
        Ok(members) => {
            context.cluster.system.charge(context.pid, WORK_PER_FILE.saturating_mul(members.len() as u32));
            let listed = members.iter().filter(|_| verb == 't' || order.letters.contains('v'));
            let line = |member: &Member| {
                format!("{}{}\n", member.name, if matches!(member.body, Body::Folder) { "/" } else { "" })
            };
            context.print(&listed.map(line).collect::<String>());
            let is_missing = |name: &&&str| !members.iter().any(|member| member.is_within(name));
            match order.names.iter().find(is_missing).filter(|_| verb != 'c' && !is_forgiving) {
                Some(name) => give_up(context, name, &"Not found in archive"),
                None => 0,
            }
        }
        Err((_, FileError::NotFound)) if is_forgiving => 0,
        Err((name, error)) => give_up(context, &name, &error),
    }
}

fn give_up(context: &mut Context, name: &str, cause: &dyn std::fmt::Display) -> u8 {
    context
        .eprintln(&format!("tar: {name}: {cause}\ntar: Exiting with failure status due to previous errors"));
    2
}

impl<'a> Order<'a> {
    /// `None` if it has an option that is not known here.
    fn read(words: &'a [String]) -> Option<Self> {
        let (mut order, mut rest) = (Self::default(), words.iter().map(String::as_str).enumerate());
        while let Some((place, word)) = rest.next() {
            match word.split_once('=') {
                Some(("--file", archive)) => order.archive = Some(archive),
                Some(("--directory", folder)) => order.folder = folder,
                _ if place > 0 && !word.starts_with('-') => order.names.push(word),
                _ => {
                    for letter in word.strip_prefix('-').unwrap_or(word).chars() {
                        match letter {
                            'f' => order.archive = Some(rest.next().filter(|(_, name)| *name != "-")?.1),
                            'C' => order.folder = rest.next()?.1,
                            _ if "cxtvzjJapm".contains(letter) => order.letters.push(letter),
                            _ => return None,
                        }
                    }
                }
            }
        }
        Some(order)
    }
}

type Outcome = Result<Vec<Member>, (String, FileError)>;

fn pack(files: &mut FileSystem, caller: Caller, order: &Order, archive: &str, is_forgiving: bool) -> Outcome {
    let (mut members, mut total) = (Vec::new(), 0_u64);
    let mut unseen: Vec<String> =
        order.names.iter().rev().map(|name| name.trim_end_matches('/').to_owned()).collect();
    while let Some(name) = unseen.pop() {
        let place = if name.starts_with('/') { name.clone() } else { path::join(order.folder, &name) };
        let failure = |error| (name.clone(), error);
        let file = match files.link_metadata(caller, &place) {
            Err(FileError::NotFound) if is_forgiving => continue,
            found => found.map_err(failure)?,
        };
        let body = match file.kind {
            Kind::Folder => {
                unseen.extend(
                    files
                        .list(caller, &place)
                        .map_err(failure)?
                        .iter()
                        .rev()
                        .map(|inner| path::join(&name, inner)),
                );
                Body::Folder
            }
            Kind::Link => Body::Link(files.read_link(caller, &place).map_err(failure)?),
            Kind::File | Kind::Device => {
                total = total.saturating_add(file.size);
                let bytes =
                    files.read(caller, &place).map_err(failure)?.into_iter().map(char::from).collect();
                Body::File { bytes, size: file.size, count: file.count }
            }
        };
        members.push(Member { name: name.trim_start_matches('/').to_owned(), mode: file.mode, body });
    }
    let list = serde_json::to_vec(&members).unwrap_or_default();
    files.write_sized(caller, archive, &list, total).map_err(|error| (archive.to_owned(), error))?;
    Ok(members)
}

/// An archive that has only a size, as a site's data sets do, holds one file of that size.
fn members(files: &mut FileSystem, caller: Caller, archive: &str) -> Result<Vec<Member>, FileError> {
    let (list, size) = (files.read(caller, archive)?, files.metadata(caller, archive)?.size);
    if !list.is_empty() {
        return serde_json::from_slice(&list).map_err(|_| FileError::InvalidArgument);
    }
    let stem = path::base_name(archive).split('.').next().unwrap_or_default();
    let data = Member {
        name: format!("{stem}/data"),
        mode: 0o644,
        body: Body::File { bytes: String::new(), size, count: 1 },
    };
    Ok(if size == 0 {
        Vec::new()
    } else {
        vec![Member { name: stem.to_owned(), mode: 0o755, body: Body::Folder }, data]
    })
}

/// Those that the command line names, with all that is in them, or else all.
fn named_members(files: &mut FileSystem, caller: Caller, order: &Order, archive: &str) -> Outcome {
    let mut members = members(files, caller, archive).map_err(|error| (archive.to_owned(), error))?;
    members.retain(|member| order.names.is_empty() || order.names.iter().any(|name| member.is_within(name)));
    Ok(members)
}

impl Member {
    fn is_within(&self, name: &str) -> bool {
        path::ancestors(&self.name).any(|above| above == name.trim_end_matches('/'))
    }
}

fn unpack(files: &mut FileSystem, caller: Caller, order: &Order, archive: &str) -> Outcome {
    let members = named_members(files, caller, order, archive)?;
    files.list(caller, &path::join(order.folder, ".")).map_err(|error| (order.folder.to_owned(), error))?;
    for Member { name, mode, body } in &members {
        let place = path::join(order.folder, name);
        let made = files.create_folders(caller, path::folder_name(&place)).and_then(|()| match body {
            Body::Folder => files.create_folders(caller, &place),
            Body::Link(target) => {
                _ = files.remove_file(caller, &place);
                files.create_symbolic_link(caller, target, &place)
            }
            Body::File { bytes, size, count } => {
                let bytes: Vec<u8> = bytes.chars().map(|byte| byte as u8).collect();
                files.write_sized(caller, &place, &bytes, *size)?;
                files.set_count(caller, &place, *count)?;
                files.set_mode(caller, &place, mode & 0o777)
            }
        });
        made.map_err(|error| (name.clone(), error))?;
    }
    Ok(members)
}
