//! Reading each option's value into the request, and Slurm's words for a value that it refuses.

use super::keywords::check_keywords;
use super::model::{Memory, Request, Sharing, WarningSignal};
use super::numbers::{count, leading_integer, node_counts, whole_number};
use super::options::Command;
use super::read::Invocation;
use super::report::Objection;
use crate::input::limits;
use crate::units::{
    Looking, Time, parse_duration, parse_memory, parse_moment, parse_slurm_signal, parse_time_limit,
};

/// Slurm's names in the order in which it prints them.
const MAIL_TYPES: [&str; 11] = [
    "ARRAY_TASKS",
    "INVALID_DEPEND",
    "BEGIN",
    "END",
    "FAIL",
    "REQUEUE",
    "STAGE_OUT",
    "TIME_LIMIT_50",
    "TIME_LIMIT_80",
    "TIME_LIMIT_90",
    "TIME_LIMIT",
];
const MAIL_TYPES_IN_ALL: std::ops::Range<usize> = 1..7;

/// Records one option in `request`. `value` is empty for a flag; `None` if it was left out.
pub fn apply(
    request: &mut Request,
    name: &str,
    given: Option<&str>,
    invocation: &Invocation,
) -> Result<(), Objection> {
    let value = given.unwrap_or_default();
    let invalid = || invalid_specification(name);
    let text = || Some(value.to_owned());
    let positive = || count(value, 1, &format!("--{name}")).map(Some);
    let size = || parse_memory(value).ok_or_else(invalid);
    let file = || if value.eq_ignore_ascii_case("none") { Some("/dev/null".to_owned()) } else { text() };
    match name {
        "account" => request.account = text(),
        "array" => request.array = text(),
        "begin" => request.begin = Some(moment(name, value, invocation.now)?),
        "chdir" => request.chdir = text(),
        "comment" => request.comment = text(),
        "constraint" => request.constraint = text(),
        "contiguous" => request.contiguous = true,
        "cores-per-socket" => request.cores_per_socket = positive()?,
        "cpus-per-gpu" => request.cpus_per_gpu = positive()?,
        "cpus-per-task" => request.cpus_per_task = positive()?,
        "deadline" => request.deadline = Some(moment(name, value, invocation.now)?),
        "dependency" => request.dependency = text(),
        "distribution" => request.distribution = text(),
        "error" => request.error = file(),
        "exclude" => request.exclude = Some(hosts_or_file(value, invocation)?),
        "exclusive" => request.sharing = sharing(value).ok_or_else(invalid)?,
        "export" => request.export = text(),
        "extra-node-info" => node_shape(request, value)?,
        "gpus" => request.tres_per_job = gpus(value),
        "gpus-per-socket" => request.tres_per_socket = gpus(value),
        "hold" => request.hold = true,
        "input" => request.input = file(),
        "job-name" => request.name = text(),
        "kill-on-invalid-dep" => {
            request.kill_on_invalid_dependency = Some(yes_or_no(value).ok_or_else(invalid)?)
        }
        "licenses" => request.licenses = text(),
        "mail-type" => add_mail_types(&mut request.mail_types, value).ok_or_else(invalid)?,
        "mail-user" => request.mail_user = text(),
        "mem" => request.memory = Some(Memory::PerNode(size()?)),
        "mem-per-cpu" => request.memory = Some(Memory::PerCpu(size()?)),
        "mem-per-gpu" => request.memory = Some(Memory::PerGpu(size()?)),
        "mincpus" => request.min_cpus_per_node = positive()?,
        "nice" => request.nice = given.map_or(Ok(100), nice)?,
        "no-kill" => request.survives_node_failure = no_kill(value).ok_or_else(invalid)?,
        "no-requeue" => request.requeue = Some(false),
        "nodefile" => request.node_list = Some(node_file(value, invocation)?),
        "nodelist" => request.node_list = Some(hosts_or_file(value, invocation)?),
        "nodes" => request.nodes = Some(node_counts(value)?),
        "ntasks" => request.tasks = positive()?,
        "ntasks-per-gpu" | "ntasks-per-tres" => request.tasks_per_gpu = positive()?,
        "ntasks-per-node" => request.tasks_per_node = positive()?,
        "open-mode" => request.append = appends(value).ok_or_else(invalid)?,
        "output" => request.output = file(),
        "overcommit" => request.overcommit = true,
        "oversubscribe" => request.sharing = Sharing::Oversubscribe,
        "partition" => request.partition = text(),
        "prefer" => request.prefer = text(),
        "priority" => request.priority = Some(priority(value)?),
        "qos" => request.qos = text(),
        "requeue" => request.requeue = Some(true),
        "reservation" => request.reservation = text(),
        "signal" => {
            request.signal = Some(signal(value, request.signal, invocation.command).ok_or_else(invalid)?)
        }
        "sockets-per-node" => request.sockets_per_node = positive()?,
        "spread-job" => request.spread = true,
        "threads-per-core" => request.threads_per_core = positive()?,
        "time" => request.time_limit = Some(parse_time_limit(value).ok_or_else(invalid)?),
        "time-min" => request.time_min = Some(parse_time_limit(value).ok_or_else(invalid)?),
        "tmp" => request.tmp_disk = Some(size()?),
        "use-min-nodes" => request.use_min_nodes = true,
        _ => {}
    }
    check_unstored(name, value, invocation)?;
    request.given.insert(name.to_owned(), value.to_owned());
    Ok(())
}

pub fn invalid_specification(name: &str) -> Objection {
    Objection::bad_value(format!("Invalid --{name} specification"))
}

/// `a100:2,1` as the controller has it: `gres/gpu:a100:2,gres/gpu:1`.
pub fn gpus(value: &str) -> Option<String> {
    let items: Vec<_> =
        value.split(',').filter(|item| !item.is_empty()).map(|item| format!("gres/gpu:{item}")).collect();
    (!items.is_empty()).then(|| items.join(","))
}

/// Options whose value is judged, but kept only as text.
fn check_unstored(name: &str, value: &str, invocation: &Invocation) -> Result<(), Objection> {
    let number = |least, label: &str| count(value, least, label).map(drop);
    let require = |holds: bool| if holds { Ok(()) } else { Err(invalid_specification(name)) };
    let is_up_to = |most| whole_number(value).is_some_and(|number| (0..=most).contains(&number));
    let option = format!("--{name}");
    match name {
        "msg-timeout" | "ntasks-per-core" | "ntasks-per-socket" | "thread-spec" | "threads" => {
            number(1, &option)
        }
        "core-spec" | "kill-on-bad-exit" | "relative" | "wait" => number(0, &option),
        "immediate" => number(0, "immediate"),
        "resv-ports" => number(0, "--resv-port"),
        "switches" => count(value.split('@').next().unwrap_or_default(), 1, &option).map(drop),
        "wait-all-nodes" => number(0, &option).and_then(|()| require(is_up_to(1))),
        "oom-kill-step" => require(is_up_to(1)),
        "segment" => require(is_up_to(u16::MAX.into())),
        "treewidth" if !is_up_to(u16::MAX.into()) && value != "off" => {
            Err(Objection::bad_value(format!("Invalid --treewidth value: {value}")))
        }
        "delay-boot" => require(parse_duration(value).is_some()),
        "kill-command" => {
            require(value.is_empty() || parse_slurm_signal(value).is_some_and(|signal| signal > 0))
        }
        "send-libs" => require(["", "yes", "y", "no", "n"].contains(&value.to_ascii_lowercase().as_str())),
        "accel-bind" => require(value.contains(['g', 'n', 'v'])),
        "get-user-env" => {
            let mode = value.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-');
            require(mode.is_empty() || mode.starts_with(['s', 'S', 'l', 'L']))
        }
        "uid" | "gid" if !invocation.is_root => {
            Err(Objection::bad_value(format!("{option} only permitted by root user")))
        }
        "slurmd-debug" if !invocation.is_root && !["error", "2"].contains(&value) => {
            Err(Objection::bad_value("Use of --slurmd-debug is allowed only for root and SlurmUser(slurm)"))
        }
        _ => check_keywords(name, value, invocation.command),
    }
}

fn moment(name: &str, value: &str, now: Time) -> Result<Time, Objection> {
    parse_moment(value, now, Looking::Ahead).map_err(|error| match error.position {
        Some(_) => invalid_specification(name).after(error.to_string()),
        None => invalid_specification(name),
    })
}

fn sharing(value: &str) -> Option<Sharing> {
    match value.to_ascii_lowercase().as_str() {
        "" | "exclusive" => Some(Sharing::Exclusive),
        "oversubscribe" => Some(Sharing::Oversubscribe),
        "user" => Some(Sharing::SameUser),
        "mcs" | "topo" => Some(Sharing::Default),
        _ => None,
    }
}

fn yes_or_no(value: &str) -> Option<bool> {
    ["no", "yes"].iter().position(|word| value.eq_ignore_ascii_case(word)).map(|index| index == 1)
}

fn no_kill(value: &str) -> Option<bool> {
    match value.to_ascii_lowercase().as_str() {
        "" | "set" => Some(true),
        "off" | "no" => Some(false),
        _ => None,
    }
}

/// Only the first letter counts.
fn appends(value: &str) -> Option<bool> {
    match value.chars().next()? {
        'a' | 'A' => Some(true),
        't' | 'T' => Some(false),
        _ => None,
    }
}

fn nice(value: &str) -> Result<i32, Objection> {
    const LIMIT: i32 = i32::MAX - 2;
    let nice = i32::try_from(leading_integer(value).0).ok().filter(|nice| (-LIMIT..=LIMIT).contains(nice));
    nice.ok_or_else(|| Objection::bad_value(format!("Invalid --nice value, out of range (+/- {LIMIT})")))
}

fn priority(value: &str) -> Result<u32, Objection> {
    const LIMIT: u32 = u32::MAX - 1;
    match leading_integer(value).0 {
        _ if value.eq_ignore_ascii_case("top") => Ok(LIMIT - 1),
        ..0 => Err(Objection::bad_value("Priority must be >= 0")),
        priority if priority < LIMIT.into() => Ok(priority as u32),
        _ => Err(Objection::bad_value(format!("Priority must be < {LIMIT}"))),
    }
}

/// Types add up over repeats of the option. Unknown ones are dropped, unless all are unknown.
pub fn add_mail_types(types: &mut Vec<String>, value: &str) -> Option<()> {
    let value = value.to_ascii_uppercase();
    let has = |name: &str| value.split(',').any(|written| written == name);
    if has("NONE") {
        return Some(());
    }
    let is_named = |name: &str| has(name) || (has("ALL") && MAIL_TYPES[MAIL_TYPES_IN_ALL].contains(&name));
    let kept = MAIL_TYPES.iter().filter(|&name| is_named(name) || types.iter().any(|old| old == name));
    *types = kept.map(ToString::to_string).collect();
    MAIL_TYPES.into_iter().any(is_named).then_some(())
}

/// `B:` stays in force when the option is repeated without it.
fn signal(value: &str, earlier: Option<WarningSignal>, command: Command) -> Option<WarningSignal> {
    let (flags, rest) = value.split_once(':').unwrap_or(("", value));
    let flags = flags.to_ascii_uppercase();
    let allowed: &[&str] = if command == Command::Sbatch { &["", "R", "B", "RB", "BR"] } else { &["", "R"] };
    let (name, seconds) = rest.split_once('@').unwrap_or((rest, "60"));
    let number = match whole_number(name) {
        // Slurm takes numbers that name no signal, and nothing is ever delivered for them.
        Some(number) => (1..=65_535).contains(&number).then(|| u8::try_from(number).unwrap_or(u8::MAX))?,
        None => parse_slurm_signal(name.trim())?,
    };
    let before_end = whole_number(seconds).filter(|seconds| (0..=65_535).contains(seconds))?;
    let batch_only = flags.contains('B') || earlier.is_some_and(|signal| signal.batch_only);
    allowed.contains(&flags.as_str()).then_some(WarningSignal { number, before_end, batch_only })
}

/// `-B SOCKETS[:CORES[:THREADS]]`, where `*` or nothing leaves one open.
fn node_shape(request: &mut Request, value: &str) -> Result<(), Objection> {
    let fields = [
        ("first", &mut request.sockets_per_node),
        ("second", &mut request.cores_per_socket),
        ("third", &mut request.threads_per_core),
    ];
    for ((place, field), part) in fields.into_iter().zip(value.split(':')) {
        let least = part.split_once('-').filter(|(least, _)| !least.is_empty()).map_or(part, |range| range.0);
        if !["", "*"].contains(&least) {
            *field = Some(count(least, 0, &format!("{place} arg of -B"))?).filter(|&least| least > 0);
        }
    }
    Ok(())
}

/// A value with a slash in it names a file of hosts.
fn hosts_or_file(value: &str, invocation: &Invocation) -> Result<String, Objection> {
    if value.contains('/') { host_file(value, invocation) } else { Ok(value.to_owned()) }
}

fn node_file(path: &str, invocation: &Invocation) -> Result<String, Objection> {
    host_file(path, invocation)
        .map_err(|cause| Objection::bad_value("Invalid --nodefile node file").after(cause.words))
}

/// Names by line or between commas, `name*2` for a repeat, and `#` comments.
fn host_file(path: &str, invocation: &Invocation) -> Result<String, Objection> {
    const MOST_REPEATS: usize = 1024;
    let missing = format!("slurm_allocate_resources error opening file {path}, No such file or directory");
    let text = (invocation.read_file)(path).ok_or_else(|| Objection::error(missing))?;
    let entries = text.lines().flat_map(|line| line.split('#').next().unwrap_or_default().split(','));
    let hosts = entries.map(str::trim).filter(|entry| !entry.is_empty()).flat_map(|entry| {
        let (name, repeats) = entry.split_once('*').unwrap_or((entry, "1"));
        std::iter::repeat_n(name, repeats.parse().unwrap_or(1).min(MOST_REPEATS))
    });
    Ok(hosts.take(limits::HOSTS.most).collect::<Vec<_>>().join(","))
}
