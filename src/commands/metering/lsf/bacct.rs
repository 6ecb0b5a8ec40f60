//! `bacct`: the accounts of finished jobs.

use super::{Page, Query, RULE, peak_memory, refuse, termination};
use crate::commands::Context;
use crate::commands::metering::JobUsage;
use crate::commands::options::Stop;
use crate::sched::{Job, JobState};

const HELP: &str = "Usage: bacct [-l] [-gpu] [-d | -e] [-w] [-u USER | -u all] [JOBID ...]
Sums up finished jobs as IBM Spectrum LSF would. Its figures are simulated.
Unless told otherwise, the jobs are your own.

  -d, -e   only jobs that completed, only jobs that did not
  -l       each job, with the time, energy, utilisation and memory of each GPU
  -gpu     the same as -l
";

/// What is counted of one job, in seconds.
struct Account {
    cpu: f64,
    wait: f64,
    turnaround: f64,
}

pub fn bacct(context: &mut Context) -> Result<(), Stop> {
    let query = Query::read(context, HELP, "de")?;
    let is_wanted = |job: &Job| {
        job.is_finished()
            && (query.flags.is_empty() || query.flags.contains(if is_done(job) { 'd' } else { 'e' }))
    };
    let jobs = query.jobs(context, &is_wanted);
    if jobs.is_empty() {
        return Err(refuse(context, "No matching job found"));
    }
    let site = context.site();
    let whose = query
        .user
        .map_or("all users.".to_owned(), |user| format!("users {},", site.accounts.user(user).name));
    let how = match query.flags.as_str() {
        "d" => "completed normally.",
        "e" => "exited.",
        _ => "completed normally or exited",
    };
    let mut text = format!(
        "\nAccounting information about jobs that are: \n  - submitted by {whose}\n  - accounted on all projects.\n  \
         - {how}\n  - executed on all hosts.\n  - submitted to all queues.\n  \
         - accounted on all service classes.\n{RULE}"
    );
    if query.is_long || query.shows_gpus {
        text.extend(jobs.iter().map(|usage| record(context, usage) + RULE));
    }
    Err(Stop::Answer(text + &summary(&jobs)))
}

fn is_done(job: &Job) -> bool {
    job.state == JobState::Completed
}

fn record(context: &Context, usage: &JobUsage) -> String {
    let (job, status) = (&usage.job, if is_done(&usage.job) { "done" } else { "exit" });
    let queue = context.site().partition(job.partition()).name.clone();
    let mut page =
        Page::new(context, usage, &format!("Status <{}>, Queue <{queue}>, ", status.to_uppercase()));
    page.submission();
    usage.runs.iter().for_each(|run| page.dispatch(run));
    page.event(usage.end_time(), &format!("Completed <{status}>{}.", termination(job)));
    usage.runs.iter().for_each(|run| page.gpu_accounts(run));
    let account = Account::of(usage);
    format!(
        "{}\n\nAccounting information about this job:\n     \
         CPU_T     WAIT     TURNAROUND   STATUS     HOG_FACTOR    MEM    SWAP\n\
         {:>10.2} {:>8} {:>14} {status:>8} {:>14.4} {:>6} {:>7}\n",
        page.text.trim_end(),
        account.cpu,
        account.wait,
        account.turnaround,
        account.hog_factor(),
        format!("{}M", peak_memory(usage)),
        "0M"
    )
}

fn summary(jobs: &[JobUsage]) -> String {
    let accounts: Vec<Account> = jobs.iter().map(Account::of).collect();
    // The total, the mean, the most and the least.
    let spread = |figure: fn(&Account) -> f64| {
        let all = || accounts.iter().map(figure);
        let total: f64 = all().sum();
        [total, total / jobs.len() as f64, all().fold(0.0, f64::max), all().fold(f64::MAX, f64::min)]
    };
    let (cpu, wait) = (spread(|it| it.cpu), spread(|it| it.wait));
    let (turnaround, hog) = (spread(|it| it.turnaround), spread(Account::hog_factor));
    let done = jobs.iter().filter(|usage| is_done(&usage.job)).count();
    let mut lines = vec![
        "\nSUMMARY:      ( time unit: second ) ".to_owned(),
        format!(
            "Total number of done jobs: {done:>7}      Total number of exited jobs: {:>5}",
            jobs.len() - done
        ),
        format!("Total CPU time consumed: {:>9.1}      Average CPU time consumed: {:>7.1}", cpu[0], cpu[1]),
        format!("Maximum CPU time of a job: {:>7.1}      Minimum CPU time of a job: {:>7.1}", cpu[2], cpu[3]),
        format!("Total wait time in queues: {:>7.1}", wait[0]),
        format!("Average wait time in queue:{:>7.1}", wait[1]),
        format!(
            "Maximum wait time in queue:{:>7.1}      Minimum wait time in queue:{:>7.1}",
            wait[2], wait[3]
        ),
        format!("Average turnaround time: {:>9.0} (seconds/job)", turnaround[1]),
        format!(
            "Maximum turnaround time: {:>9}      Minimum turnaround time: {:>9}",
            turnaround[2], turnaround[3]
        ),
        format!("Average hog factor of a job: {:>5.2} ( cpu time / turnaround time )", hog[1]),
        format!(
            "Maximum hog factor of a job: {:>5.2}      Minimum hog factor of a job: {:>5.2}",
            hog[2], hog[3]
        ),
    ];
    let gpus = jobs.iter().flat_map(|usage| &usage.runs).flat_map(|run| &run.gpus);
    let totals = gpus.map(|gpu| gpu.figures()).map(|gpu| (gpu.seconds, gpu.joules));
    if let Some((seconds, joules)) = totals.reduce(|sum, gpu| (sum.0 + gpu.0, sum.1 + gpu.1)) {
        lines.push(format!(
            "Total GPU time consumed: {seconds:>9}      Total GPU energy consumed: {joules} Joules"
        ));
    }
    lines.join("\n ") + "\n"
}

impl Account {
    fn of(usage: &JobUsage) -> Self {
        let turnaround = (usage.end_time() - usage.submit_time()) as f64;
        Self { cpu: usage.totals().cpu.used, wait: usage.time_waited() as f64, turnaround }
    }

    fn hog_factor(&self) -> f64 {
        self.cpu / self.turnaround.max(1.0)
    }
}
