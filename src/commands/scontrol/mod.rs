//! `scontrol`: shows and changes the controller's state. What it does to jobs is in `queue::scontrol`.

mod config;
mod node;
mod partition;
mod reservation;
mod show;

use super::options::{Manual, Options, Stop};
use super::{Context, queue};
use crate::request::SLURM_VERSION;
use crate::sched::SlurmError;
use crate::site::AdminLevel;
use crate::site::values::abbreviates;
use crate::units::is_among;

pub const MANUAL: Manual = Manual(
    "Usage: scontrol [OPTIONS] COMMAND
Shows and changes the state of the cluster and its jobs.

For everyone:
  show job|step|node|partition|reservation|licenses [NAME]
  show config | show hostnames LIST | show hostlist[sorted] LIST | ping
  hold|release|requeue|requeuehold JOB...
  update JobId=ID KEY=VALUE...  |  write batch_script ID [FILE]
For administrators:
  update NodeName=LIST State=DRAIN|DOWN|RESUME|UNDRAIN Reason=TEXT
  create|update PartitionName=NAME KEY=VALUE...
  create reservation StartTime=TIME Duration=TIME Nodes=LIST Users=LIST [Flags=MAINT]
  update|delete ReservationName=NAME  |  suspend|resume|uhold|top JOB...

  -a, --all                  include hidden partitions
  -d, --details              more fields
      --hide                 leave out hidden partitions, as is usual
  -o, --oneliner             one line for each record
  -Q, --quiet                do not say that something was not found
      --local, --federation, --sibling  this cluster is the only one
  -F, --future               no node is in the state FUTURE
  -h, --help                 show this help
  -M, --clusters=NAME        not supported
  -u, --uid=USER             not supported
  -v, --verbose              not supported
      --json, --yaml         not supported
",
);

/// Slurm's other commands, which act on daemons that are not simulated.
const UNSUPPORTED: &str = "abort cancel_reboot checkpoint getaddrs listjobs listpids liststeps notify pidinfo power \
    reboot schedloglevel setdebug setdebugflags fsdampeningfactor takeover token wait_job";

#[derive(Clone, Copy, PartialEq)]
enum Entity {
    Job,
    Node,
    Partition,
    Reservation,
}

pub fn run(context: &mut Context) -> Result<(), Stop> {
    let options = MANUAL.parse(&context.arguments)?;
    let Some((command, words)) = options.operands.split_first() else {
        return Err(unsupported("its own prompt (try `scontrol --help`)"));
    };
    let is = |full, shortest| abbreviates(command, full, shortest);
    if is("show", 3) {
        show::show(context, words, &options)
    } else if is("update", 1) {
        update(context, words)
    } else if is("create", 2) {
        create(context, words)
    } else if is("delete", 1) {
        delete(context, words)
    } else if let Some(verb) = queue::Verb::named(command) {
        words.first().ok_or(format!("too few arguments for keyword:{command}\n"))?;
        status(queue::act(context, verb, words))
    } else if is("write", 5) {
        write(context, words)
    } else {
        about_the_controller(context, command, &options)
    }
}

fn about_the_controller(context: &mut Context, command: &str, options: &Options) -> Result<(), Stop> {
    let known =
        [("ping", 3), ("version", 4), ("help", 2), ("reconfigure", 3), ("shutdown", 8), ("completing", 2)];
    let answer = match known.into_iter().find(|&(full, shortest)| abbreviates(command, full, shortest)) {
        None if is_among(command, UNSUPPORTED) => return Err(unsupported(command)),
        None => return Err(format!("invalid keyword: {command}\n").into()),
        Some(_) if options.operands.len() > 1 => {
            return Err(format!("too many arguments for keyword:{command}\n").into());
        }
        Some(("ping", _)) => ping(context),
        Some(("version", _)) => format!("{SLURM_VERSION}\n"),
        Some(("help", _)) => MANUAL.help(),
        Some((name @ ("reconfigure" | "shutdown"), _)) => {
            require(context, AdminLevel::Administrator)
                .map_err(|error| format!("slurm_{name} error: {error}\n"))?;
            return Err(unsupported(name));
        }
        Some(_) => completing(context),
    };
    context.print(&answer);
    Ok(())
}

fn ping(context: &Context) -> String {
    format!("Slurmctld(primary) at {} is UP\n", context.controller().site().controller_host())
}

fn completing(context: &Context) -> String {
    let controller = context.controller();
    let jobs = controller.active_jobs().filter(|job| job.completing);
    let nodes =
        |job: &crate::sched::Job| job.allocation.as_ref().map(|held| held.host_list(controller.site()));
    jobs.map(|job| format!("JobId={} Nodes(COMPLETING)={}\n", job.id, nodes(job).unwrap_or_default()))
        .collect()
}

impl Entity {
    /// What a key such as `NodeName`, or its start, is the name of.
    fn keyed_by(word: &str) -> Option<Self> {
        let key = word.split('=').next().unwrap_or(word);
        let keys = [
            ("JobId", Self::Job),
            ("JobName", Self::Job),
            ("NodeName", Self::Node),
            ("PartitionName", Self::Partition),
            ("ReservationName", Self::Reservation),
        ];
        keys.into_iter().find(|(name, _)| abbreviates(key, name, 3)).map(|(_, entity)| entity)
    }

    /// A job's words may name a reservation, and a reservation's a partition.
    fn of(words: &[String]) -> Option<Self> {
        let is_named = |entity: &Self| words.iter().any(|word| Self::keyed_by(word) == Some(*entity));
        [Self::Job, Self::Reservation, Self::Node, Self::Partition].into_iter().find(is_named)
    }
}

fn update(context: &mut Context, words: &[String]) -> Result<(), Stop> {
    match Entity::of(words) {
        _ if words.is_empty() => Err("too few arguments for update keyword\n".into()),
        Some(Entity::Job) => status(queue::update_job(context, words)),
        Some(Entity::Node) => node::update(context, words),
        Some(Entity::Partition) => partition::update(context, words),
        Some(Entity::Reservation) => reservation::update(context, words),
        None => Err(
            "No valid entity in update command\nInput line must include \"NodeName\", \"PartitionName\", \
            \"Reservation\", \"JobId\", or \"SlurmctldDebug\"\n"
                .into(),
        ),
    }
}

fn create(context: &mut Context, words: &[String]) -> Result<(), Stop> {
    let first = words.first().ok_or("too few arguments for create keyword\n")?;
    match Entity::of(words) {
        Some(Entity::Reservation) => reservation::create(context, words),
        Some(Entity::Partition) => partition::create(context, words),
        Some(Entity::Node) => Err(unsupported("creating a node")),
        _ => Err(format!("scontrol: error: Invalid creation entity: {first}\n").into()),
    }
}

fn delete(context: &mut Context, words: &[String]) -> Result<(), Stop> {
    let first = words.first().ok_or("too few arguments for delete keyword\n")?;
    let name =
        first.split_once('=').map(|(_, name)| name).or(words.get(1).map(String::as_str)).unwrap_or_default();
    match Entity::keyed_by(first) {
        Some(Entity::Reservation) => {
            let outcome = require(context, AdminLevel::Operator)
                .and_then(|()| context.controller_mut().delete_reservation(name));
            outcome.map_err(|error| format!("delete_reservation {first}: {error}\n").into())
        }
        Some(Entity::Partition) => {
            let exists =
                context.controller().site().partition_named(name).ok_or(SlurmError::InvalidPartition);
            require(context, AdminLevel::Administrator)
                .and(exists)
                .map_err(|error| format!("delete_partition {first}: {error}\n"))?;
            Err(unsupported("deleting a partition (try State=INACTIVE Hidden=YES)"))
        }
        Some(Entity::Node) => Err(unsupported("deleting a node")),
        _ => Err(format!("Invalid deletion entity: {first}\n").into()),
    }
}

fn write(context: &mut Context, words: &[String]) -> Result<(), Stop> {
    match words.split_first().ok_or("too few arguments for keyword:write\n")? {
        (what, rest) if abbreviates(what, "batch_script", 5) => status(queue::write_script(context, rest)),
        (what, _) if abbreviates(what, "config", 3) => Err(unsupported("write config")),
        (what, _) => Err(format!("invalid write argument:{what}\n").into()),
    }
}

/// For a subcommand that has printed its own complaints.
fn status(status: u8) -> Result<(), Stop> {
    if status == 0 { Ok(()) } else { Err(Stop::Status(status)) }
}

fn require(context: &Context, level: AdminLevel) -> Result<(), SlurmError> {
    let own = context.controller().site().accounts.user(context.user).admin_level;
    if own >= level { Ok(()) } else { Err(SlurmError::InvalidUser) }
}

/// Each word's key and value.
fn pairs(words: &[String]) -> Result<Vec<(&str, &str)>, String> {
    let split = |word| {
        str::split_once(word, '=').ok_or(format!("scontrol: error: Invalid input: {word}  Request aborted\n"))
    };
    words.iter().map(|word| split(word.as_str())).collect()
}

fn update_failed(cause: impl std::fmt::Display) -> Stop {
    format!("slurm_update error: {cause}\n").into()
}

fn unsupported(what: &str) -> Stop {
    super::options::unsupported("scontrol", what).into()
}
