//! Programs that take time. No code of theirs runs: a `#SIM` line or an assumption says what they need,
//! and how they end follows from that and from what the job was given.

mod demand;
mod messages;
mod plan;
mod profile;
mod rehearsal;
mod resume;
mod running;

use std::rc::Rc;

pub use demand::{CPU_UTILISATION_ALONE, CPU_UTILISATION_BESIDE_GPU, GPU_UTILISATION};
pub use messages::{no_gpu, traceback};
pub use plan::{ASSUMED_PERCENT, Allotment, Description};
pub use profile::{Device, Language, Profile};

use self::plan::Part;
use self::running::Running;
use super::place::Place;
use super::script::Descriptions;
use super::{FactKind, Figure, ProgramRun, Progress, container, script};
use crate::commands::{Context, Outcome, StepId};
use crate::sched::Origin;
use crate::shell::Position;
use crate::site::NodeId;
use crate::units::{MINUTE, Megabytes, Seconds, UNLIMITED};

/// The most time that is planned with when someone is waiting at a prompt.
const AT_A_PROMPT: Seconds = 5 * MINUTE;

/// When a script is too long to rehearse, it is taken to be this many times as long as what was seen.
const UNSEEN_PER_SEEN: Seconds = 8;

/// How much of a script is looked through for one unit of effort.
const BYTES_PER_EFFORT: u64 = 64;

/// Longer than any job runs, and short enough to multiply safely.
const LONGEST: Seconds = 1 << 32;

/// Runs a program by its model.
pub fn start(context: &mut Context, profile: Profile) -> Outcome {
    let positions = context.positions();
    let part = Part::of(&profile, &positions, &mut Descriptions::default());
    let bytes_read: usize = positions.iter().map(|position| position.script.text.len()).sum();
    context.cluster.effort += bytes_read as u64 / BYTES_PER_EFFORT;
    let place = context.job_place();
    let allotment = match &place {
        Some(place) => take_allotment(context, place, part),
        None => plan::allot(&[vec![part]], Some(AT_A_PROMPT)).remove(0),
    };
    let stated =
        allotment.length.and(allotment.part.description).map(|found| found.model).unwrap_or_default();
    if place.is_none() && allotment.length > Some(0) {
        messages::remind_of_login_node(context);
    }

    let (demand, mut assumed) = demand::settle(context, &profile, &stated, allotment.company);
    let interval = stated.checkpoint.or(profile.checkpoint_interval());
    assumed.extend(stated.runtime.is_none().then_some(Figure::RunTime));
    assumed.extend((interval != stated.checkpoint).then_some(Figure::CheckpointInterval));
    let now = context.now();
    let reading = stated.reads.map_or(0, |size| reading_time(context, &profile, size));
    let mut program = ProgramRun {
        name: profile.short_name().to_owned(),
        arguments: resume::lasting_arguments(&profile),
        line: allotment.part.line,
        step: place.as_ref().map_or(StepId::Batch, |place| place.step),
        rank: context.number("SLURM_PROCID").unwrap_or(0),
        node: place.as_ref().map_or(NodeId(0), |place| place.share.node),
        start: now,
        end: None,
        pauses: Vec::new(),
        progress: Progress::start(allotment.length.unwrap_or(0).min(LONGEST) + reading, 0, interval, now),
        demand,
        assumed,
    };
    program.progress = resume::progress(context, &profile, &program);

    let variable = context.site().about.monitoring.flame_graph_variable.clone();
    let is_profiled = variable.is_some_and(|name| context.variable(&name) == Some("1"));
    if let Some(usage) = context.usage_mut() {
        usage.is_profiled |= is_profiled;
    }

    let needs_gpu =
        profile.device == Device::Gpu || stated.gpu_memory > Some(0) || stated.gpu_utilisation > Some(0);
    if needs_gpu && program.demand.gpus.is_empty() {
        if context.cards().is_empty() {
            context.note(FactKind::NoGpu(program.name.clone()));
        }
        let error = no_gpu(place.is_some() && !container::hides_driver(context));
        return Running::new(context, profile, program, 0).fail_for_want_of_gpu(context, error);
    }
    if allotment.length.is_none() {
        return Outcome::Exit(0);
    }
    let mut running = Running::new(context, profile, program, stated.exit.unwrap_or(0));
    running.files = stated.files.unwrap_or(0);
    running.begin(context)
}

/// The data is in the first storage area with a speed that the program's arguments name.
fn reading_time(context: &mut Context, profile: &Profile, size: Megabytes) -> Seconds {
    let site = context.site();
    let paths =
        profile.arguments.iter().filter_map(|word| word.rsplit('=').next()).filter(|word| word.contains('/'));
    let mut areas = paths.filter_map(|word| {
        let file = container::outside(context, word);
        let real = context.with_files(|files, caller| files.canonical(caller, &file));
        site.about.area_of(&real.unwrap_or(file))
    });
    let area = areas.find(|area| area.read_speed.is_some());
    site.about.reading_time(size, area, context.job_place().map(|place| site.node(place.share.node)))
}

impl Part {
    fn of(profile: &Profile, positions: &[Position], descriptions: &mut Descriptions) -> Self {
        let (line, description) = (script::line(positions), descriptions.at(positions));
        Self { line, name: profile.short_name().to_owned(), role: profile.role(), description }
    }
}

/// The time set aside for this start of the program. The plan is made anew when it has none.
fn take_allotment(context: &mut Context, place: &Place, part: Part) -> Allotment {
    let now = context.now();
    let plan = context.usage_mut().map(|usage| std::mem::take(&mut usage.plan)).unwrap_or_default();
    let mut plan = Rc::unwrap_or_clone(plan);
    // An allotment is kept until its second has passed, because every task of a step needs it.
    plan.retain(|allotment| allotment.taken_at.is_none_or(|time| time == now && allotment.length > Some(0)));
    if !plan.iter().any(|allotment| allotment.part == part) {
        let rehearsal = rehearsal::rehearse(context, place.run, part.clone());
        context.cluster.effort += rehearsal.effort;
        let time_left = time_left(context, place).map(|left| left - rehearsal.waiting);
        plan = if rehearsal.is_cut_short {
            // Most of the time is kept for what is to come, and an endless loop must still reach the limit.
            let least = 2 * rehearsal.waves.len() as Seconds;
            plan::allot(&rehearsal.waves, time_left.map(|left| (left / UNSEEN_PER_SEEN).max(least)))
        } else {
            plan::allot(&rehearsal.waves, time_left)
        };
    }
    context.cluster.effort += plan.len() as u64 / 16;
    let wave = plan.iter().find(|allotment| allotment.part == part).map_or(0, |allotment| allotment.wave);
    plan.retain(|allotment| allotment.wave >= wave);
    let mut own = plan.iter_mut().filter(|allotment| allotment.part == part && allotment.wave == wave);
    let taken = own.next().map(|allotment| {
        allotment.taken_at = Some(now);
        allotment.clone()
    });
    own.for_each(|twin| twin.taken_at = Some(now));
    if let Some(usage) = context.usage_mut() {
        usage.plan = Rc::new(plan);
    }
    taken.expect("a rehearsal begins with the program that asked for it")
}

/// Until the job's limit, or the warning of it. `None` if it has none.
fn time_left(context: &Context, place: &Place) -> Option<Seconds> {
    let job = &place.job;
    // The limit, unlike the job's end time, is not brought forward by a preemption.
    let left = job.effective_limit(&context.site()) - job.elapsed(context.now());
    let warning = job.request.signal.map_or(0, |signal| signal.before_end);
    let left = if left > warning { left - warning } else { left };
    if job.origin == Origin::Interactive {
        return Some(left.min(AT_A_PROMPT));
    }
    (left < UNLIMITED / 2).then_some(left)
}
