//! `sacctmgr`: shows and changes accounts, users, QOS and their limits.

mod add;
mod changes;
mod delete;
mod draft;
mod fields;
mod filter;
mod modify;
mod show;
#[cfg(test)]
mod tests;

use self::draft::Draft;
use self::filter::{Filter, Key};
use super::Context;
use super::options::{Manual, Options, Stop};
use crate::input::limits;
use crate::request::SLURM_VERSION;
use crate::sched::Job;
use crate::site::values::abbreviates;
use crate::site::{AssociationId, Site};

pub const MANUAL: Manual = Manual(
    "Usage: sacctmgr [OPTIONS] COMMAND
Shows and changes accounts, users, QOS and their limits.

For everyone:
  show account|association|cluster|qos|tres|user [NAMES] [KEY=VALUE...] [Format=LIST] [Tree] [WithAssoc]
For administrators:
  add account|qos|user NAMES [KEY=VALUE...]
  modify account|cluster|qos|user NAMES [KEY=VALUE...] set KEY=VALUE...
  delete account|qos|user NAMES [KEY=VALUE...]
  dump CLUSTER [File=PATH]

Accounts and users: Fairshare Priority QOS DefaultQOS GrpJobs GrpSubmit GrpTRES GrpTRESRunMins MaxJobs
  MaxSubmit MaxTRES MaxTRESPerNode MaxTRESMins MaxWall RawUsage Parent DefaultAccount AdminLevel
QOS: the same limits, and MaxJobsPerUser MaxSubmitJobsPerUser MaxTRESPerUser (or PerAccount) MinTRES
  Priority UsageFactor Flags Preempt PreemptMode GraceTime
A value of -1 clears a limit.

  -i, --immediate            commit a change without asking
  -n, --noheader             no headings
  -p, --parsable             a | after each value
  -P, --parsable2            a | between values
  -Q, --quiet                no warnings
  -s, --associations         show users and accounts with their associations
  -h, --help                 show this help
  -r, --readonly             not supported
  -v, --verbose              not supported
      --json, --yaml         not supported
",
);

/// Slurm's other commands and entities.
const OTHER_COMMANDS: &str = "archive clear load ping reconfigure rollup shutdown";
const OTHER_ENTITIES: &str = "configuration coordinators events federation instances jobs problems reservations \
    resources runawayjobs stats transactions wckeys";

/// The error is all that Slurm prints.
type Outcome<T> = Result<T, String>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Entity {
    Account,
    Association,
    Cluster,
    Qos,
    Resource,
    User,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verb {
    Show,
    Add,
    Modify,
    Delete,
}

const VERBS: [(&str, usize, Verb); 8] = [
    ("show", 3, Verb::Show),
    ("list", 3, Verb::Show),
    ("add", 3, Verb::Add),
    ("create", 3, Verb::Add),
    ("modify", 1, Verb::Modify),
    ("update", 1, Verb::Modify),
    ("delete", 3, Verb::Delete),
    ("remove", 3, Verb::Delete),
];

pub fn run(context: &mut Context) -> Result<(), Stop> {
    let options = MANUAL.parse(&context.arguments)?;
    let words: Vec<&str> = options.operands.iter().map(String::as_str).collect();
    let Some((&command, words)) = words.split_first() else {
        return Err(unsupported("its own prompt (try `sacctmgr --help`)").into());
    };
    match VERBS.iter().find(|&&(name, shortest, _)| abbreviates(command, name, shortest)) {
        Some(&(.., verb)) => act(context, verb, words, &options),
        None if abbreviates(command, "dump", 3) => Ok(dump(context, words)?),
        None if abbreviates(command, "help", 2) => Err(Stop::Answer(MANUAL.help())),
        None if abbreviates(command, "version", 4) => Err(Stop::Answer(format!("{SLURM_VERSION}\n"))),
        None if OTHER_COMMANDS.split(' ').any(|other| abbreviates(command, other, 2)) => {
            Err(unsupported(command).into())
        }
        None => Err(format!("invalid keyword: {command}\n").into()),
    }
}

fn act(context: &mut Context, verb: Verb, words: &[&str], options: &Options) -> Result<(), Stop> {
    let entity = Entity::named(words.first().copied().unwrap_or_default(), verb)?;
    let (site, words) = (context.site(), &words[1..]);
    let mut draft = Draft::new(&site, context.user);
    match verb {
        Verb::Show => {
            let mut filter = Filter::parse(words, entity.key())?;
            if options.has("associations") {
                filter.add(Key::WithAssociations, "");
            }
            return Err(Stop::Answer(show::show(&site, entity, &filter, options.table_style())?));
        }
        Verb::Add => add::add(&mut draft, entity, words)?,
        Verb::Modify => modify::modify(&mut draft, entity, words)?,
        Verb::Delete => {
            let jobs: Vec<&Job> = context.controller().active_jobs().map(|job| &**job).collect();
            delete::delete(&mut draft, entity, words, &jobs)?;
        }
    }
    let accounts = &draft.accounts;
    let depths = (0..accounts.associations.len()).map(|id| accounts.lineage(AssociationId(id)).count());
    limits::ACCOUNT_DEPTH.check(depths.max().unwrap_or(0)).map_err(|cause| format!(" error: {cause}\n"))?;
    context.print(&draft.report);
    if options.has("immediate") || is_confirmed(context) {
        let controller = context.controller_mut();
        controller.replace_site(Site { accounts: draft.accounts, ..Site::clone(&site) });
        controller.set_usage(draft.resets.into_iter().map(|association| (association, 0.0)));
    }
    Ok(())
}

/// Also false while the answer has yet to come.
fn is_confirmed(context: &mut Context) -> bool {
    context.print("Would you like to commit changes? (You have 30 seconds to decide)\n(N/y): ");
    let Some(answer) = context.read_line() else { return false };
    let is_yes = answer.starts_with(['y', 'Y']);
    context.print(if is_yes { "\n" } else { "\n Changes Discarded\n" });
    is_yes
}

fn dump(context: &mut Context, words: &[&str]) -> Outcome<()> {
    let value_of = |wanted| {
        let pairs = words.iter().map(|word| word.split_once('=').unwrap_or(("Cluster", word)));
        pairs.filter(|(key, _)| abbreviates(key, wanted, 1)).map(|(_, value)| value).next()
    };
    let site = context.site();
    let cluster = value_of("Cluster").ok_or(" We need a cluster to dump.\n")?;
    if !cluster.eq_ignore_ascii_case(&site.config.cluster_name) {
        return Err(format!(" Cluster {cluster} doesn't exist.\n"));
    }
    let path = value_of("File").map_or(format!("./{cluster}.cfg"), String::from);
    let notice = if value_of("File").is_none() {
        format!(" No filename given, using {path}.\n")
    } else {
        String::new()
    };
    if !site.accounts.is_operator(context.user) {
        return Err(format!(" Your user does not have sufficient privileges to dump clusters.\n{notice}"));
    }
    context.print(&notice);
    let tree = site.accounts.dump_tree(cluster);
    context
        .write_file(&path, &(site.accounts.dump_qos() + &tree))
        .map_err(|error| format!("Can't open file {path}, {error}\n"))?;
    context.eprint(&tree.lines().flat_map(|line| ["sacctmgr: ", line, "\n"]).collect::<String>());
    Ok(())
}

impl Entity {
    fn named(word: &str, verb: Verb) -> Outcome<Self> {
        let names = [
            ("accounts", 2, Self::Account),
            ("acct", 4, Self::Account),
            ("associations", 2, Self::Association),
            ("clusters", 2, Self::Cluster),
            ("qos", 1, Self::Qos),
            ("tres", 2, Self::Resource),
            ("users", 1, Self::User),
        ];
        let found = names.into_iter().find(|&(name, shortest, _)| abbreviates(word, name, shortest));
        match found.map(|(.., entity)| entity) {
            Some(Self::Association | Self::Resource) if verb != Verb::Show => Err(no_valid_entity(verb)),
            Some(entity) => Ok(entity),
            None if OTHER_ENTITIES.split(' ').any(|other| abbreviates(word, other, 2)) => {
                Err(unsupported(word))
            }
            None => Err(no_valid_entity(verb)),
        }
    }

    /// What a word that stands alone after the entity is.
    fn key(self) -> Key {
        match self {
            Self::Account => Key::Account,
            Self::Association => Key::Id,
            Self::Resource => Key::Type,
            Self::Cluster => Key::Cluster,
            Self::Qos => Key::Qos,
            Self::User => Key::User,
        }
    }
}

fn no_valid_entity(verb: Verb) -> String {
    let addable = r#""Account", "Cluster", "Coordinator", "Federation", "QOS", "Resource", or "User""#;
    let (name, entities) = match verb {
        Verb::Show => (
            "list",
            "\"Account\", \"Association\", \"Cluster\", \"Configuration\",\n\
             \"Event\", \"Federation\", \"Problem\", \"QOS\", \"Resource\", \"Reservation\",\n\
             \"RunAwayJobs\", \"Stats\", \"Transaction\", \"TRES\", \"User\", or \"WCKey\"",
        ),
        Verb::Add => ("add", addable),
        Verb::Modify => {
            ("modify", r#""Account", "Cluster", "Federation", "Job", "QOS", "Resource" or "User""#)
        }
        Verb::Delete => ("delete", addable),
    };
    format!("No valid entity in {name} command\nInput line must include {entities}\n")
}

fn unsupported(what: &str) -> String {
    super::options::unsupported("sacctmgr", what)
}
