//! `bhist`: the history of jobs.

use super::{Page, Query, RULE, id, peak_memory, refuse, stamp, termination};
use crate::commands::metering::{JobUsage, RunUsage};
use crate::commands::options::Stop;
use crate::commands::{Context, home_of};
use crate::sched::{Exit, Job, JobState};
use crate::units::{Megabytes, Seconds};

const HELP: &str = "Usage: bhist [-l [-gpu]] [-a | -d | -p | -r] [-w] [-u USER | -u all] [JOBID ...]
Shows the history of jobs as IBM Spectrum LSF would. Its figures are simulated.
Unless told otherwise, the jobs are your own that have not finished.

  -a       finished jobs too
  -d       only finished jobs
  -p, -r   only waiting jobs, only running jobs
  -l       every event, and the memory used
  -gpu     with -l: the time, energy, utilisation and memory of each GPU
";

pub fn bhist(context: &mut Context) -> Result<(), Stop> {
    let query = Query::read(context, HELP, "adpr")?;
    let is_wanted = |job: &Job| {
        let is_chosen = |flag| match flag {
            'd' => job.is_finished(),
            'p' => job.is_pending(),
            'r' => job.holds_nodes(),
            _ => true,
        };
        query.flags.chars().any(is_chosen)
            || query.flags.is_empty() && !(query.jobs.is_empty() && job.is_finished())
    };
    let jobs = query.jobs(context, &is_wanted);
    if jobs.is_empty() {
        return Err(refuse(context, "No matching job found"));
    }
    if query.is_long {
        let pages: Vec<String> = jobs.iter().map(|usage| history(context, usage, query.shows_gpus)).collect();
        return Err(Stop::Answer(pages.join(RULE)));
    }
    let mut text = "Summary of time in seconds spent in various states:\n\
                    JOBID   USER    JOB_NAME  PEND    PSUSP   RUN     USUSP   SSUSP   UNKWN   TOTAL\n"
        .to_owned();
    for usage in &jobs {
        let (job, site) = (&usage.job, context.site());
        let user = &site.accounts.user(job.user).name;
        text += &format!("{:<7} {user:<7} {:<9.9} {}\n", id(job), job.name, times_by_state(usage, 7));
    }
    Err(Stop::Answer(text))
}

fn history(context: &Context, usage: &JobUsage, shows_gpus: bool) -> String {
    let mut page = Page::new(context, usage, "");
    page.submission();
    for run in &usage.runs {
        page.dispatch(run);
        let home = home_of(page.site, &page.site.accounts.user(run.job.user).name);
        let place = format!(
            "Running with execution home <{home}>, Execution CWD <{}>;",
            page.submitted.work_dir(&run.job)
        );
        page.event(run.times.start, &place);
        page.event(run.times.end, &ending(run));
        if shows_gpus {
            page.gpu_accounts(run);
        }
        if run.job.is_finished() && run.job.state != JobState::Completed {
            page.event(run.times.end, &format!("Completed <exit>{};", termination(&run.job)));
        }
        if run.job.restarts < usage.job.restarts {
            page.event(run.times.end, "Pending: Job has been requeued;");
        }
    }
    if usage.job.is_finished() && usage.present_run().is_none() {
        page.event(usage.end_time(), &format!("Completed <exit>{};", termination(&usage.job)));
    }
    if let Some(run) = usage.runs.last() {
        if shows_gpus && !run.gpus.is_empty() {
            allocation(&mut page, run);
        }
        let mean = usage.curve(|run| run.on_nodes(|node| &node.memory)).mean() as Megabytes;
        page.text +=
            &format!("\nMEMORY USAGE:\nMAX MEM: {};  AVG MEM: {}\n", size(peak_memory(usage)), size(mean));
        let totals = usage.totals();
        let peak = usage.curve(|run| run.on_nodes(|node| &node.busy_cpus)).peak();
        let efficiency = totals.cpu.percent().unwrap_or(0.0);
        page.text +=
            &format!("\nCPU USAGE:\nCPU PEAK: {peak:.2} ;  CPU AVERAGE EFFICIENCY: {efficiency:.2}%\n");
    }
    format!(
        "{}\nSummary of time in seconds spent in various states by  {}\n  \
         PEND     PSUSP    RUN      USUSP    SSUSP    UNKWN    TOTAL\n  {}\n",
        page.text,
        stamp(usage.end_time()),
        times_by_state(usage, 8)
    )
}

fn ending(run: &RunUsage) -> String {
    let how = match (run.job.state, run.job.exit) {
        _ if !run.job.is_finished() => "Resource usage collected".to_owned(),
        (JobState::Completed, _) => "Done successfully".to_owned(),
        (_, Exit::Code(code)) => format!("Exited with exit code {code}"),
        (_, Exit::Signal(signal)) => format!("Exited by signal {signal}"),
        (_, Exit::OutOfMemory) => "Exited by signal 9".to_owned(),
    };
    format!("{how}. The CPU time used is {:.1} seconds;", run.totals.cpu.used)
}

fn allocation(page: &mut Page, run: &RunUsage) {
    page.text += "GPU_ALLOCATION:\n HOST             TASK GPU_ID  MODEL        MTOTAL\n";
    for gpus in run.gpus.chunk_by(|left, right| left.node == right.node) {
        for (place, gpu) in gpus.iter().enumerate() {
            let host = if place == 0 { page.site.node(gpu.node).name.as_str() } else { "" };
            let model = page.site.gpu_label(gpu.kind).replace(' ', "");
            let total = gpu.capacity.map_or("-".to_owned(), |size| format!("{}G", size / 1024));
            page.text += &format!(" {host:<16} 0    {:<7} {model:<12.12} {total}\n", gpu.index);
        }
    }
}

fn times_by_state(usage: &JobUsage, width: usize) -> String {
    let (waited, ran) = (usage.time_waited(), usage.totals().elapsed);
    let suspended =
        |run: &RunUsage| run.job.time_suspended + run.job.suspended_at.map_or(0, |since| usage.now - since);
    let suspended: Seconds = usage.runs.iter().map(suspended).sum();
    let times = [waited, 0, ran, suspended, 0, 0, waited + ran + suspended];
    times.map(|seconds| format!("{seconds:<width$}")).join(" ").trim_end().to_owned()
}

fn size(megabytes: Megabytes) -> String {
    match megabytes {
        ..1024 => format!("{megabytes} Mbytes"),
        _ => format!("{} Gbytes", format!("{:.1}", megabytes as f64 / 1024.0).trim_end_matches(".0")),
    }
}
