//! The other files that people bring. Each input goes to every reader, since the wrong ones refuse it at once.

use std::rc::Rc;

use super::shells::prepared;
use super::sites::small_site;
use super::{Target, seeds};
use crate::advice::forecast::explain;
use crate::advice::sizing::{Sizing, apply_changes, read_pasted};
use crate::api::choose_user;
use crate::cli::code_blocks::{Markup, scripts_in};
use crate::cli::convert::convert;
use crate::diagnostic::apply_edits;
use crate::lessons::{Attempt, Lesson, Progress};
use crate::replay::{Replay, Trace};
use crate::request::{decode, read_script};
use crate::session::{self, Restoring, Save};
use crate::sim::Load;
use crate::site::{FIRST_SCRIPT, Site, SiteFiles, built_in};
use crate::units::format_cost;

/// SWF, `sacct` and `seff`, and Slurm's errors.
pub const LOGS: Target = Target {
    name: "logs",
    run: read_log,
    seeds: || {
        let swf = "; MaxProcs: 8\n; MaxNodes: 2\n; UnixStartTime: 9\n1 0 10 600 4 -1 -1 4 900 -1 1 1 1 -1 -1 -1 -1 -1\n\
                   2 5 10 60 8 -1 20 8 90 20 1 2 1 -1 1 1 -1 -1\n3 7 0 9 1 -1 -1 1 9 -1 1 2 1 -1 -1 -1 -1 -1\n";
        let log = seeds::file("tests/slurm-lab/snapshots/log.txt").split_inclusive('\n').take(8).collect();
        let tried = seeds::literals(&["src/advice/sizing", "src/replay", "tests/right_size.rs"]).into_iter();
        tried
            .filter(|text| text.contains('\n'))
            .chain([log, swf.into(), "sbatch: error: QOSMaxGRESPerJob\n(Priority)".into()])
            .collect()
    },
    sources: &["src/replay", "src/advice/sizing/pasted"],
};

/// Lessons, progress, links, saves, HTCondor's submit files and the code blocks of manuals.
pub const DOCUMENTS: Target = Target {
    name: "documents",
    run: read_document,
    seeds: || {
        let save: serde_json::Value =
            serde_json::from_str(&seeds::file("tests/formats/session-1.sandbatch.json")).unwrap();
        let save = save["session"].to_string();
        let tried = seeds::literals(&["src/cli/convert", "src/cli/code_blocks.rs", "src/lessons/tests.rs"])
            .into_iter();
        let mut all = seeds::files(&["static/lessons", "tests/formats/lesson-1.toml"], ".toml");
        all.extend([session::pack(&save), save, seeds::file("tests/formats/progress-1.json")]);
        all.extend(tried.filter(|text| text.contains('\n')));
        all
    },
    sources: &["src/lessons", "src/session", "src/cli/convert", "src/cli/code_blocks.rs"],
};

fn read_log(input: &[u8]) {
    let text = &decode(input).text;
    let world = prepared("lab", "alice");
    let site = world.simulation().site();
    // It compiles its patterns each time, which would slow the rest.
    if text.contains("error") {
        explain(text);
    }
    for job in read_pasted(text).unwrap_or_default() {
        let sizing = Sizing::of(site, job);
        _ = (sizing.verdict("units", format_cost), sizing.directives());
        apply_changes(FIRST_SCRIPT, &sizing.changes);
    }
    replay(text, site);
}

fn replay(text: &str, usual_site: &Site) {
    const STEPS: usize = 300;
    let Ok(trace) = Trace::read("log", text) else { return };
    let site = match trace.site.as_ref().map(|files| Site::read(files, &[])) {
        Some(reading) if reading.has_errors() => return,
        Some(reading) => reading.site,
        None => usual_site.clone(),
    };
    let Ok(user) = choose_user(&site, None) else { return };
    let mut replay = Replay::new(trace, site, user);
    (0..STEPS).for_each(|_| _ = replay.step());
    replay.finish();
}

fn read_document(input: &[u8]) {
    let text = &String::from_utf8_lossy(input);
    _ = Progress::read(text);
    restore(session::unpack(text).as_deref().unwrap_or(text));
    if let Ok(lesson) = Lesson::read(text) {
        begin(lesson);
    }
    _ = convert(text);
    let check = |script: &str| read_script(script, &[], 0).diagnostics;
    for block in [Markup::Markdown, Markup::Rst].into_iter().flat_map(|markup| scripts_in(text, markup)) {
        block.check(&check);
        apply_edits(text, block.fix(&check).as_slice());
    }
}

fn restore(text: &str) {
    const EFFORT: u64 = 20_000;
    let Ok(mut data) = serde_json::from_str(text) else { return };
    session::remove_secrets(&mut data).iter().for_each(|secret| _ = secret.hint());
    let Ok(Ok(mut restoring)) = serde_json::from_value::<Save>(data).map(Restoring::new) else { return };
    if restoring.poll(EFFORT) {
        let (mut session, _) = restoring.finish();
        session.listed_weights();
        session.step_back(session::Focus::Everything);
    }
}

/// On an idle cluster, since filling a queue would take most of the time.
fn begin(lesson: Lesson) {
    thread_local!(static SMALL: SiteFiles = small_site());
    let site = lesson.site.as_ref().and_then(|name| built_in(&name.value));
    let lesson = Rc::new(Lesson { load: Load::Empty, ..lesson });
    let Ok(mut attempt) = Attempt::begin(lesson.clone(), site.unwrap_or_else(|| SMALL.with(Clone::clone)))
    else {
        return;
    };
    let (player, mut script) = attempt.restart_step(0);
    let session = player.session();
    for step in &lesson.steps {
        attempt.judge(session, &mut script);
        attempt.nudge(session.world());
        attempt.fill(&step.text, session.world(), format_cost);
        attempt.skip(session, &mut script);
    }
}
