//! `scontrol show job`, `scontrol show step` and `scontrol write batch_script`.

use crate::commands::Context;
use crate::commands::options::Options;
use crate::commands::queue::job_view::{JobView, Stream, exit_text, or_null};
use crate::commands::queue::scene::Scene;
use crate::commands::queue::selector::Selector;
use crate::commands::queue::step_view::StepView;
use crate::request::Memory;
use crate::sched::{JobState, Share, SlurmError, Tasks};
use crate::site::{PreemptMode, Site};
use crate::units::{format_duration, format_memory, format_ranges, format_tres, format_tres_sorted};

pub fn show_job(context: &mut Context, id: Option<&str>, options: &Options) -> u8 {
    let mut scene = Scene::of(context);
    scene.expands_patterns = true;
    let jobs = match id.filter(|&id| id != "0").map(Selector::parse) {
        None => scene.all_jobs(),
        Some(None) => return context.fail("scontrol_print_job error: Invalid job id specified"),
        Some(Some(selector)) => {
            let records = scene.records_of(selector.job);
            if records.is_empty() {
                return context.fail("slurm_load_jobs error: Invalid job id specified");
            }
            records
                .into_iter()
                .filter(|job| selector.matches(job))
                .map(|job| narrow(job, &selector))
                .collect()
        }
    };
    let describe = |job| record(&(job_lines(job, options.has("details")) + "\n"), options);
    let text: String = jobs.iter().map(describe).collect();
    print_records(context, &text, "No jobs in the system", id.map(|id| format!("Job {id} not found")))
}

pub fn show_step(context: &mut Context, id: Option<&str>, options: &Options) -> u8 {
    let scene = Scene::of(context);
    let selector = id.and_then(Selector::parse);
    if let Some(id) = id
        && selector.as_ref().is_none_or(|selector| scene.records_of(selector.job).is_empty())
    {
        let error = SlurmError::InvalidJobId;
        return context.fail(&format!(
            "scontrol: error: scontrol_print_step: slurm_get_job_steps({id}) failed: {error}"
        ));
    }
    let steps = scene.all_jobs().iter().flat_map(JobView::running_steps).collect::<Vec<_>>();
    let is_named = |step: &&StepView| selector.as_ref().is_none_or(|it| it.matches_step(&step.job, step.id));
    let text: String = steps.iter().filter(is_named).map(|step| record(&step_lines(step), options)).collect();
    let missing = id.map(|id| format!("Job step {id}{} not found", if id.contains('.') { "" } else { "." }));
    print_records(context, &text, "No job steps in the system", missing)
}

/// `words` are a job's id and perhaps a file, where `-` is standard output. Slurm's status is 0 even on failure.
pub fn write_script(context: &mut Context, words: &[String]) -> u8 {
    let Some(id) = words.first() else { return 0 };
    let file = words.get(1).cloned().unwrap_or_else(|| format!("slurm-{id}.sh"));
    match script_of(context, id) {
        Err(error) => context.eprintln(&format!("job script retrieval failed: {error}")),
        Ok(script) if file == "-" => context.print(&script),
        Ok(script) => match context.write_file(&file, &script) {
            Ok(()) => context.println(&format!("batch script for job {id} written to {file}")),
            Err(error) => return context.fail(&format!("failed to open file `{file}`: {error}")),
        },
    }
    0
}

fn script_of(context: &Context, id: &str) -> Result<String, SlurmError> {
    let job = Selector::parse(id)
        .and_then(|it| context.controller().job(it.job))
        .ok_or(SlurmError::InvalidJobId)?;
    if job.user != context.user && !context.site().accounts.is_operator(context.user) {
        return Err(SlurmError::InvalidUser);
    }
    let script = context.cluster.jobs.submitted(job).map(|submitted| submitted.script.clone());
    script.filter(|script| !script.is_empty()).ok_or(SlurmError::NoScript)
}

/// `lines` has a newline between each two.
fn record(lines: &str, options: &Options) -> String {
    if options.has("oneliner") {
        lines.replace('\n', " ") + "\n"
    } else {
        lines.replace('\n', "\n   ") + "\n\n"
    }
}

fn print_records(context: &mut Context, text: &str, if_none: &str, if_missing: Option<String>) -> u8 {
    if text.is_empty() {
        context.println(if_missing.as_deref().unwrap_or(if_none));
        return if_missing.is_some().into();
    }
    context.print(text);
    0
}

/// A waiting task that is asked for alone is shown alone.
fn narrow<'a>(job: JobView<'a>, selector: &Selector) -> JobView<'a> {
    match selector.tasks_in(&job)[..] {
        [only] if selector.tasks.is_some() => job.with_tasks(Tasks::One(only)),
        _ => job,
    }
}

fn job_lines(job: &JobView, details: bool) -> String {
    let mut lines = vec![identity(job)];
    lines.extend(details.then(|| format!("DerivedExitCode={}", exit_text(job.derived_exit()))));
    lines.extend([times(job), placement(job), resources(job)]);
    lines.extend(holdings(job).filter(|_| details));
    lines.extend([needs(job), format!("Command={}\nWorkDir={}", or_null(job.command()), job.work_dir())]);
    let optional = optional_fields(job).into_iter();
    lines.extend(optional.filter_map(|(name, value)| Some(format!("{name}{}", value?))));
    lines.join("\n")
}

fn identity(job: &JobView) -> String {
    let array = job.array.as_ref().zip(job.task_text()).map(|(array, tasks)| {
        let throttle = array.throttle.map(|count| format!(" ArrayTaskThrottle={count}"));
        format!(" ArrayJobId={} ArrayTaskId={tasks}{}", array.id, throttle.unwrap_or_default())
    });
    let owner = format!("{}({})", job.owner().name, job.owner().uid);
    format!(
        "JobId={}{} JobName={}\n\
         UserId={owner} GroupId={owner} MCS_label=N/A\n\
         Priority={} Nice={} Account={} QOS={}\n\
         JobState={} Reason={}{} Dependency={}\n\
         Requeue={} Restarts={} BatchFlag={} Reboot={} ExitCode={}",
        job.id,
        array.unwrap_or_default(),
        job.name,
        job.priority(),
        job.request.nice,
        job.account(),
        job.qos_name(),
        job.state_name(),
        job.reason.to_string().replace(' ', "_"),
        job.failed_node().map(|name| format!(" FailedNode={name}")).unwrap_or_default(),
        job.dependencies,
        u8::from(job.asks_for_requeue()),
        job.restarts,
        u8::from(job.is_batch()),
        u8::from(job.request.has("reboot")),
        exit_text(job.exit),
    )
}

fn times(job: &JobView) -> String {
    let (scene, site) = (job.scene, job.scene.site);
    let moment = |time| scene.moment(time, "Unknown");
    let can_be_preempted = site.partition(job.partition()).preempt_mode != PreemptMode::Off;
    let preemption = job.start_time.filter(|_| can_be_preempted && job.allocation.is_some()).map(|start| {
        let chosen = scene.moment(job.preemption.map(|preemption| preemption.time), "None");
        format!(
            "PreemptEligibleTime={} PreemptTime={chosen}\n",
            moment(Some(start + site.config.preempt_exempt_time))
        )
    });
    let is_planned = scene.plan(job).is_some();
    let evaluated = job.start_time.unwrap_or(if is_planned { scene.now } else { job.submit_time });
    let scheduler = match () {
        _ if is_planned => "Backfill:*",
        _ if job.backfilled => "Backfill",
        _ => "Main",
    };
    format!(
        "RunTime={} TimeLimit={} TimeMin={}\n\
         SubmitTime={} EligibleTime={}\n\
         AccrueTime={}\n\
         StartTime={} EndTime={} Deadline={}\n\
         {}SuspendTime={} SecsPreSuspend={} LastSchedEval={} Scheduler={scheduler}",
        format_duration(job.time_used()),
        format_duration(job.limit()),
        job.request.time_min.map_or("N/A".into(), format_duration),
        moment(Some(job.submit_time)),
        moment(job.eligible_since()),
        moment(job.accrue_time()),
        moment(job.start()),
        moment(job.end()),
        scene.moment(job.request.deadline, "N/A"),
        preemption.unwrap_or_default(),
        scene.moment(job.suspended_at, "None"),
        if job.state == JobState::Suspended { job.time_used() } else { 0 },
        moment(Some(evaluated)),
    )
}

fn placement(job: &JobView) -> String {
    format!(
        "Partition={} AllocNode:Sid={}:{}\nReqNodeList={} ExcNodeList={}\nNodeList={}{}{}",
        job.partition_list(),
        job.submit_host(),
        job.submit_session(),
        or_null(job.required_nodes().as_deref()),
        or_null(job.excluded_nodes().as_deref()),
        job.node_list(),
        job.planned_nodes().map(|nodes| format!(" SchedNodeList={nodes}")).unwrap_or_default(),
        job.batch_host().map(|host| format!("\nBatchHost={host}")).unwrap_or_default(),
    )
}

fn resources(job: &JobView) -> String {
    let (nodes, cpus_per_task) = (job.node_count(), job.shape.counts.cpus_per_task);
    // Slurm's guess for a job that the scheduler has not looked at is a range of one number.
    let is_guess = job.is_pending() && job.expected_nodes.is_none() && job.has_loose_tasks();
    let most_nodes = job.most_nodes().or(is_guess.then_some(nodes)).map(|most| format!("-{most}"));
    let [sockets, cores, threads] = job.sockets_cores_threads();
    format!(
        "NumNodes={nodes}{} NumCPUs={} NumTasks={} CPUs/Task={cpus_per_task} ReqB:S:C:T=0:0:{cores}:{threads}\n\
         ReqTRES={}\n\
         AllocTRES={}\n\
         Socks/Node={sockets} NtasksPerN:B:S:C={}:0:{}:{} CoreSpec=*",
        most_nodes.unwrap_or_default(),
        job.cpu_count(),
        job.task_count().map_or("N/A".into(), |count| count.to_string()),
        format_tres(&job.requested_tres()),
        or_null(job.allocated_tres().as_ref().map(format_tres).as_deref()),
        job.request.tasks_per_node.unwrap_or(0),
        job.option("ntasks-per-socket").unwrap_or("*"),
        job.option("ntasks-per-core").unwrap_or("*"),
    )
}

/// What it has on each node. Neighbours that hold the same share a line.
fn holdings(job: &JobView) -> Option<String> {
    let (site, held) = (job.scene.site, job.allocation.as_ref()?);
    let totals = held
        .resources
        .typed_gpus
        .iter()
        .map(|&(kind, count)| gres_text(&site.gpu_types[kind.0], count as usize));
    let mut text = format!("JOB_GRES={}", or_null(totals.reduce(|all, next| all + "," + &next).as_deref()));
    for alike in held.shares.chunk_by(|left, right| share_text(site, left) == share_text(site, right)) {
        let nodes = site.host_list(alike.iter().map(|share| share.node));
        text += &format!("\n  Nodes={nodes} {}", share_text(site, &alike[0]));
    }
    Some(text)
}

fn share_text(site: &Site, share: &Share) -> String {
    let kind = |index: &u32| site.node(share.node).gpus[*index as usize];
    let indices: Vec<u32> = share.gpu_indices().collect();
    let of_one_kind = |indices: &[u32]| {
        let list = format_ranges(indices.iter().copied());
        format!("{}(IDX:{list})", gres_text(&site.gpu_types[kind(&indices[0]).0], indices.len()))
    };
    let gpus: Vec<String> =
        indices.chunk_by(|left, right| kind(left) == kind(right)).map(of_one_kind).collect();
    let cpus = format_ranges(share.cpu_ids.iter().copied());
    format!("CPU_IDs={cpus} Mem={} GRES={}", share.memory, gpus.join(","))
}

fn gres_text(kind: &str, count: usize) -> String {
    if kind.is_empty() { format!("gpu:{count}") } else { format!("gpu:{kind}:{count}") }
}

fn needs(job: &JobView) -> String {
    let request = &job.request;
    let memory_basis = match job.shape.memory {
        Memory::PerNode(_) => "Node",
        Memory::PerCpu(_) => "CPU",
        Memory::PerGpu(_) => "TRES",
    };
    let own_line = |name, value: &Option<String>| {
        value.as_ref().map(|value| format!("{name}={value}\n")).unwrap_or_default()
    };
    format!(
        "MinCPUsNode={} MinMemory{memory_basis}={} MinTmpDiskNode={}\n\
         Features={} DelayBoot=00:00:00\n\
         {}{}OverSubscribe={} Contiguous={} Licenses={} Network={}",
        job.shape.min_cpus_per_node,
        format_memory(job.least_memory()),
        format_memory(request.tmp_disk.unwrap_or(0)),
        or_null(request.constraint.as_deref()),
        own_line("Prefer", &request.prefer),
        own_line("Reservation", &request.reservation),
        job.oversubscribe(),
        u8::from(request.contiguous),
        or_null(request.licenses.as_deref()),
        or_null(job.option("network")),
    )
}

/// How each line starts, and the rest of it if the job has that line.
fn optional_fields(job: &JobView) -> Vec<(&'static str, Option<String>)> {
    let request = &job.request;
    let with_space = |text: &str| format!("{text} ");
    let mail = || {
        let address = request.mail_user.as_ref().unwrap_or(&job.owner().name);
        format!("{address} MailType={}", request.mail_types.join(","))
    };
    vec![
        ("AdminComment=", job.option("admin-comment").map(with_space)),
        ("Comment=", request.comment.as_deref().map(with_space)),
        ("StdErr=", job.file(Stream::Error).or(job.file(Stream::Output))),
        ("StdIn=", job.file(Stream::Input)),
        ("StdOut=", job.file(Stream::Output)),
        ("", flags(job)),
        ("CpusPerTres=", job.cpus_per_tres()),
        ("MemPerTres=", job.memory_per_tres()),
        ("TresBind=", job.tres_bind()),
        ("TresPerJob=", request.tres_per_job.clone()),
        ("TresPerNode=", request.tres_per_node.clone()),
        ("TresPerSocket=", request.tres_per_socket.clone()),
        ("TresPerTask=", job.tres_per_task()),
        ("MailUser=", (!request.mail_types.is_empty()).then(mail)),
        ("NtasksPerTRES=", request.tasks_per_gpu.map(|count| count.to_string())),
    ]
}

fn flags(job: &JobView) -> Option<String> {
    let binding = job.option("gres-flags").unwrap_or_default();
    let kills = job.request.kill_on_invalid_dependency;
    let flags = [
        (binding.contains("enforce-binding"), "GresEnforceBind=Yes"),
        (binding.contains("disable-binding"), "GresEnforceBind=No"),
        (kills == Some(true), "KillOInInvalidDependent=Yes"),
        (kills == Some(false), "KillOInInvalidDependent=No"),
        (job.request.spread, "SpreadJob=Yes"),
    ];
    let set: Vec<&str> = flags.iter().filter(|(is_set, _)| *is_set).map(|(_, text)| *text).collect();
    (!set.is_empty()).then(|| set.join(","))
}

fn step_lines(step: &StepView) -> String {
    let (job, site) = (&step.job, step.job.scene.site);
    let mut text = format!(
        "StepId={} UserId={} StartTime={} TimeLimit={}\n\
         State={} Partition={} NodeList={}\n\
         Nodes={} CPUs={} Tasks={} Name={} Network=(null)\n",
        step.label(),
        job.owner().uid,
        job.scene.moment(Some(step.start_time), ""),
        format_duration(step.limit()),
        step.present_state().name(),
        job.partition_list(),
        step.host_list(site),
        step.shares.len(),
        step.cpu_count(),
        step.tasks(),
        step.name,
    );
    if step.is_batch() {
        return text + "TRES=(null)\nResvPorts=(null)\nCPUFreqReq=Default\nSrunHost:Pid=(null):0";
    }
    let host = if job.is_batch() { or_null(job.batch_host()) } else { job.submit_host() };
    text += &format!(
        "TRES={}\nResvPorts=(null)\nCPUFreqReq=Default Dist={}\nSrunHost:Pid={host}:{}",
        format_tres_sorted(&step.tres()),
        step.layout(),
        job.submit_session(),
    );
    let whole_step =
        |tres: &String| format!("\nTresPerStep=cpu:{},{tres}", step.tasks() * job.shape.counts.cpus_per_task);
    text.extend(job.memory_per_tres().map(|tres| format!("\nMemPerTres={tres}")));
    text.extend(job.request.tres_per_job.as_ref().map(whole_step));
    text.extend(step.tres_per_node().map(|tres| format!("\nTresPerNode={tres}")));
    text.extend(job.tres_per_task().map(|tres| format!("\nTresPerTask={tres}")));
    text
}
