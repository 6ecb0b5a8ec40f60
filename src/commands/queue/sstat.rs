//! `sstat`: what the running steps of a job have used so far.

use super::sacct::fields::{FIELDS, Record};
use super::sacct::{field_list, memory_unit};
use super::scene::Scene;
use super::selector::Selector;
use crate::commands::Context;
use crate::commands::columns::Table;
use crate::commands::options::{Manual, Options};
use crate::site::UserId;
use crate::site::values::abbreviates;
use crate::units::UNLIMITED;

const MANUAL: Manual = Manual(
    "Usage: sstat [OPTIONS] -j JOB[.STEP],...
Shows what a running step has used so far. For a script that does not call srun, ask for JOB.batch.

  -j, --jobs=IDS             the jobs or steps, such as 12.batch
  -a, --allsteps             every running step of each job, and not only its first
  -o, --format, --fields=FIELDS  the columns, such as JobID,MaxRSS,AveCPU
  -e, --helpformat           list the fields
  -n, --noheader             no headings
  -p, --parsable             with | after each value
  -P, --parsable2            with | between values
      --noconvert            memory in megabytes
  -i, --pidformat            not supported
  -v, --verbose              not supported
",
);

/// These are `sacct`'s columns, with a width where `sstat` has another.
const DEFAULT_FORMAT: &str = "JobID,MaxVMSize,MaxVMSizeNode,MaxVMSizeTask,AveVMSize,MaxRSS,MaxRSSNode,MaxRSSTask,\
    AveRSS,MaxPages,MaxPagesNode,MaxPagesTask,AvePages,MinCPU,MinCPUNode,MinCPUTask,AveCPU,NTasks,AveCPUFreq,\
    ReqCPUFreqMin,ReqCPUFreqMax,ReqCPUFreqGov,ConsumedEnergy,MaxDiskRead,MaxDiskReadNode,MaxDiskReadTask,\
    AveDiskRead%12,MaxDiskWrite,MaxDiskWriteNode,MaxDiskWriteTask,AveDiskWrite%12,TRESUsageInAve,TRESUsageInMax,\
    TRESUsageInMaxNode,TRESUsageInMaxTask,TRESUsageInMin,TRESUsageInMinNode,TRESUsageInMinTask,TRESUsageInTot,\
    TRESUsageOutAve,TRESUsageOutMax,TRESUsageOutMaxNode,TRESUsageOutMaxTask,TRESUsageOutMin,TRESUsageOutMinNode,\
    TRESUsageOutMinTask,TRESUsageOutTot";
const OTHER_COLUMNS: [&str; 3] = ["ConsumedEnergyRaw", "Nodelist%20", "ReqCPUFreq"];

pub fn sstat(context: &mut Context) -> u8 {
    match context.options(MANUAL).map(|options| report(context, &options)) {
        Ok(Ok(())) => 0,
        Ok(Err(complaint)) => context.fail(&format!("sstat: {complaint}")),
        Err(status) => status,
    }
}

fn report(context: &mut Context, options: &Options) -> Result<(), String> {
    let mut columns: Vec<&str> = DEFAULT_FORMAT.split(',').chain(OTHER_COLUMNS).collect();
    columns.sort_by_key(|column| column.to_lowercase());
    if options.has("helpformat") {
        context.print(&field_list(&columns.iter().map(|column| name_of(column)).collect::<Vec<_>>()));
        return Ok(());
    }
    let list = options.value("jobs").map_or_else(|| options.operands.join(","), String::from);
    let jobs = Selector::parse_list(&list).map_err(|id| format!("fatal: Bad job/step specified: {id}"))?;
    if jobs.is_empty() {
        return Err("error: You didn't give me any jobs to stat.".into());
    }
    let invalid = |name: &str| format!("error: Invalid field requested: \"{name}\"");
    let full_form = |asked: &str| {
        let (name, width) = asked.split_at(name_of(asked).len());
        let column = columns
            .iter()
            .find(|column| abbreviates(name, name_of(column), 1))
            .ok_or_else(|| invalid(name))?;
        Ok(if width.is_empty() { column.to_string() } else { format!("{}{width}", name_of(column)) })
    };
    let asked = options.list("format").unwrap_or_else(|| DEFAULT_FORMAT.split(',').collect());
    let format = asked.into_iter().map(full_form).collect::<Result<Vec<_>, String>>()?.join(",");
    let table = Table::new(&format, FIELDS, options.table_style()).map_err(|name| invalid(&name))?;
    context.print(&table.heading().replace("NodeList", "Nodelist"));
    for named in &jobs {
        let mut scene = Scene::of(context);
        scene.memory_unit = memory_unit("sstat", options)?;
        let line = |record: &Record| table.line(&|field| (field.value)(record));
        let records = running_steps(&scene, named, options, context.user);
        match records.map(|records| records.iter().map(line).collect::<String>()) {
            Ok(lines) => context.print(&lines),
            Err(complaint) => context.eprintln(&format!("sstat: error: {complaint}")),
        }
    }
    Ok(())
}

fn name_of(column: &str) -> &str {
    column.split('%').next().unwrap_or_default()
}

/// With no step named, Slurm shows the first that `srun` started, and so nothing for a plain script.
fn running_steps<'a>(
    scene: &'a Scene,
    named: &Selector,
    options: &Options,
    user: UserId,
) -> Result<Vec<Record<'a>>, String> {
    let records = scene.records_of(named.job);
    let job = records
        .iter()
        .find(|job| named.matches(job))
        .ok_or(format!("couldn't get steps for job {}", named.job))?;
    let mut steps = job.running_steps();
    steps.retain(|step| named.matches_step(job, step.id));
    match named.step {
        Some(_) if steps.is_empty() => return Err(format!("StepId={} not found running.", named.text)),
        None if steps.is_empty() => return Err(format!("No steps running for job {}", named.job)),
        None if !options.has("allsteps") => {
            steps = steps.into_iter().filter(|step| !step.is_batch()).take(1).collect()
        }
        _ => {}
    }
    if !steps.is_empty() && job.user != user && !scene.site.accounts.is_operator(user) {
        return Err(format!("only the owner of job {} may see its usage: Invalid user id", named.job));
    }
    Ok(steps
        .into_iter()
        .map(|step| Record { job: job.clone(), step: Some(step), bounds: 0..=UNLIMITED, is_live: true })
        .collect())
}
