//! `sacct`: the accounting records of jobs and their steps.

pub(super) mod fields;
mod query;
mod usage;

use self::fields::{FIELDS, Record};
use self::query::Query;
use super::scene::Scene;
use crate::commands::Context;
use crate::commands::columns::Table;
use crate::commands::options::{Manual, Options};

const MANUAL: Manual = Manual(
    "Usage: sacct [OPTIONS]
Shows jobs and their steps, finished ones included. Unless told otherwise, they are your own since midnight.

Which jobs:
  -j, --jobs=IDS             these, whoever's and however old, such as 12,14_3,15.batch
  -u, --user, --uid=USERS    those of these users
  -a, --allusers             everyone's
  -g, --group, --gid=GROUPS  those of these groups
  -S, --starttime=TIME       those not yet over at this time, such as now-7days or 2026-01-13
  -E, --endtime=TIME         those eligible to run by this time
  -s, --state=STATES         those in these states between -S and -E, which then default to now
      --name=NAMES           those with these names
  -r, --partition=NAMES      those in these partitions
  -A, --accounts=NAMES       those of these accounts
  -q, --qos=NAMES            those with these QOS
  -N, --nodelist=NODES       those that ran on these nodes
  -C, --constraints=TEXT     those with this constraint
  -i, --nnodes=MIN[-MAX]     those with this many nodes
  -I, --ncpus=MIN[-MAX]      those with this many CPUs
  -k, --timelimit-min=TIME   those with at least this time limit
  -K, --timelimit-max=TIME   those with at most this time limit
  -M, --clusters, --cluster=NAMES  those of these clusters
  -L, --allclusters          those of every cluster
      --local                those of this cluster, which is the default
  -D, --duplicates           every run of a requeued job, and not only its last
  -X, --allocations          no steps

How to show them:
  -o, --format, --fields=FIELDS  the columns, such as JobID,JobName%30,Elapsed,MaxRSS
  -e, --helpformat           list the fields
  -b, --brief                only ids, states and exit codes
  -l, --long                 with all that is known of their usage
  -n, --noheader             no headings
  -p, --parsable             with | after each value
  -P, --parsable2            with | between values
      --delimiter=TEXT       in place of |
      --units=LETTER         memory in K, M, G, T or P
      --noconvert            memory in megabytes
      --array                a line for each waiting task of an array
      --expand-patterns      file names with %j and the like filled in
  -T, --truncate             starts and ends moved to lie between -S and -E
  -B, --batch-script         not supported
  -c, --completion           not supported
  -f, --file                 not supported
  -F, --flags                not supported
  -R, --reason               not supported
  -v, --verbose              not supported
  -W, --wckeys               not supported
  -x, --associations         not supported
      --json, --yaml, --env-vars, --federation, --use-local-uid, --whole-hetjob  not supported
",
);

const DEFAULT_FORMAT: &str = "JobID,JobName,Partition,Account,AllocCPUS,State,ExitCode";
const BRIEF_FORMAT: &str = "JobID,State,ExitCode";
const LONG_FORMAT: &str = "JobID,JobIDRaw,JobName,Partition,MaxVMSize,MaxVMSizeNode,MaxVMSizeTask,AveVMSize,\
    MaxRSS,MaxRSSNode,MaxRSSTask,AveRSS,MaxPages,MaxPagesNode,MaxPagesTask,AvePages,MinCPU,MinCPUNode,MinCPUTask,\
    AveCPU,NTasks,AllocCPUS,Elapsed,State,ExitCode,AveCPUFreq,ReqCPUFreqMin,ReqCPUFreqMax,ReqCPUFreqGov,ReqMem,\
    ConsumedEnergy,MaxDiskRead,MaxDiskReadNode,MaxDiskReadTask,AveDiskRead,MaxDiskWrite,MaxDiskWriteNode,\
    MaxDiskWriteTask,AveDiskWrite,ReqTRES,AllocTRES,TRESUsageInAve,TRESUsageInMax,TRESUsageInMaxNode,\
    TRESUsageInMaxTask,TRESUsageInMin,TRESUsageInMinNode,TRESUsageInMinTask,TRESUsageInTot,TRESUsageOutMax,\
    TRESUsageOutMaxNode,TRESUsageOutMaxTask,TRESUsageOutAve,TRESUsageOutTot";

/// Slurm has these, but they stand for rows of its database.
const UNSUPPORTED_FIELDS: [&str; 5] = ["AssocID", "DBIndex", "ReservationId", "SLUID", "WCKeyID"];

pub fn sacct(context: &mut Context) -> u8 {
    let options = match context.options(MANUAL) {
        Ok(options) => options,
        Err(status) => return status,
    };
    match report(context, &options) {
        Ok(text) => {
            context.print(&text);
            0
        }
        Err(complaint) => context.fail(&complaint),
    }
}

fn report(context: &Context, options: &Options) -> Result<String, String> {
    let names: Vec<&str> = FIELDS.iter().map(|field| field.heading).collect();
    if options.has("helpformat") {
        return Ok(field_list(&names));
    }
    if !options.operands.is_empty() {
        let strays: String = options.operands.iter().map(|word| format!("\nsacct: error:  {word}")).collect();
        return Err(format!("sacct: error: Unknown arguments:{strays}"));
    }
    let query = Query::read(context, options)?;
    let format = chosen_format(context, options, &names);
    let table = Table::new(&format, FIELDS, options.table_style()).map_err(|name| unknown_field(&name))?;
    let mut scene = Scene::of(context);
    scene.memory_unit = memory_unit("sacct", options)?;
    scene.expands_patterns = options.has("expand-patterns");
    let line = |record: &Record| table.line(&|field| (field.value)(record));
    Ok(table.heading() + &query.records(&scene).iter().map(line).collect::<String>())
}

/// Each `--format` adds its columns, and `--brief` and `--long` add theirs after.
fn chosen_format(context: &Context, options: &Options, all: &[&str]) -> String {
    let given = options.given.iter().filter(|(option, _)| *option == "format");
    let mut lists: Vec<&str> = given.map(|(_, list)| list.as_str()).collect();
    lists.extend(options.has("brief").then_some(BRIEF_FORMAT));
    lists.extend(options.has("long").then_some(LONG_FORMAT));
    if lists.is_empty() {
        lists.push(context.variable("SACCT_FORMAT").unwrap_or(DEFAULT_FORMAT));
    }
    let mut columns = Vec::new();
    for column in lists.iter().flat_map(|list| list.split(',')) {
        let (name, width) = column.split_at(column.find('%').unwrap_or(column.len()));
        let names = if name.eq_ignore_ascii_case("all") { all } else { &[name] };
        columns.extend(names.iter().map(|name| format!("{name}{width}")));
    }
    columns.join(",")
}

fn unknown_field(name: &str) -> String {
    match name.to_lowercase().as_str() {
        "reqgres" => "sacct: fatal: ReqGRES has been removed, please use ReqTRES".into(),
        "allocgres" => "sacct: fatal: AllocGRES has been removed, please use AllocTRES".into(),
        _ if UNSUPPORTED_FIELDS.iter().any(|known| known.eq_ignore_ascii_case(name)) => {
            format!("sacct: error: the field {name} is not supported in this playground")
        }
        _ => format!("sacct: error: Invalid field requested: \"{name}\""),
    }
}

/// From `--units` and `--noconvert`.
pub(super) fn memory_unit(command: &str, options: &Options) -> Result<Option<char>, String> {
    let Some(word) = options.value("units") else { return Ok(options.has("noconvert").then_some('M')) };
    let letter = word.chars().next().unwrap_or(' ');
    if "KMGTP".contains(letter.to_ascii_uppercase()) {
        return Ok(Some(letter));
    }
    Err(format!(
        "{command}: error: Invalid unit type '{letter}'. Possible options are 'KMGTP'\n{command}: fatal: Invalid unit type"
    ))
}

/// For `--helpformat`.
pub(super) fn field_list(names: &[&str]) -> String {
    let line =
        |names: &[&str]| names.iter().map(|name| format!("{name:19}")).collect::<Vec<_>>().join(" ") + "\n";
    names.chunks(4).map(line).collect()
}
