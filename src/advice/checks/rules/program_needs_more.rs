//! A `#SIM` line that states more than the job will have.

use crate::advice::checks::script::Script;
use crate::diagnostic::Diagnostic;
use crate::request::MEMORY_OPTIONS;
use crate::units::{format_duration_words, format_memory_words};

const CODE: &str = "program-needs-more";

pub fn check(script: &Script) -> Option<Diagnostic> {
    let (site, placed) = (script.site, script.placed.as_ref()?);
    let models = || script.read.programs.models.iter().map(|(_, model)| model);
    let found = |options: &[&str], message: String, help: &str| {
        Some(Diagnostic::warning(CODE, script.span_of(options), message).with_help(help))
    };
    let have = placed.allocation.resources.memory;
    if let Some(need) = models().filter_map(|model| model.memory).find(|&need| need > have) {
        let message = format!(
            "By its #SIM line the program needs {} of memory, and the job has {}.",
            format_memory_words(need),
            format_memory_words(have)
        );
        return found(&MEMORY_OPTIONS, message, "It will end as OUT_OF_MEMORY. Ask for more.");
    }
    let kind = site.node(placed.first_share().node).gpus.first();
    if let Some(card) = kind.and_then(|kind| site.about.gpus.get(&site.gpu_types[kind.0]))
        && let Some(need) =
            models().filter_map(|model| model.gpu_memory).find(|&need| need > u64::from(card.memory_gb) << 10)
    {
        let message = format!(
            "By its #SIM line the program needs {} on a GPU, and the {} has {} GB.",
            format_memory_words(need),
            card.label,
            card.memory_gb
        );
        return found(
            &["partition"],
            message,
            "CUDA will run out of memory. --mem does not help: choose a partition with larger cards.",
        );
    }
    let need = models()
        .filter(|model| model.checkpoint.is_none())
        .filter_map(|model| model.runtime)
        .find(|&need| need > placed.time_limit);
    let limit = format_duration_words(placed.time_limit);
    let message = match need.map(format_duration_words) {
        Some(need) => format!("By its #SIM line the program runs for {need}, and the limit is {limit}."),
        None => format!(
            "By its #SIM lines the job needs more than its limit of {limit}, which comes during line {}.",
            script.observed.overrun?
        ),
    };
    found(&["time"], message, "It will end as TIMEOUT. Ask for longer, or save checkpoints.")
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty = [
        "--mem=8G | #SIM mem=20G\npython a.py",
        "-p 2080ti --gpus=1 -t 60 | #SIM gpu-mem=18G\npython a.py",
        "-t 60 | #SIM runtime=2h\npython a.py",
        "-t 150 | #SIM runtime=1h\nfor i in 1 2 3; do python a.py; done",
        "-t 60 | #SIM runtime=40m\npython a.py\n#SIM runtime=40m\npython b.py",
    ];
    let sound = [
        "--mem=8G -t 60 | #SIM mem=8G runtime=1h\npython a.py",
        "-t 60 | #SIM runtime=2h checkpoint=10m\npython a.py",
        "-t 150 | #SIM runtime=1h\nfor i in 1 2; do python a.py; done",
        "-t 150 | #SIM runtime=1h checkpoint=10m\nfor i in 1 2 3; do python a.py; done",
        "-t 150 | while true; do python a.py; done",
    ];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r#"
            2: Warning: By its #SIM line the program needs 20 GB of memory, and the job has 8 GB.
              It will end as OUT_OF_MEMORY. Ask for more.
            2: Warning: By its #SIM line the program needs 18 GB on a GPU, and the RTX 2080 Ti has 11 GB.
              CUDA will run out of memory. --mem does not help: choose a partition with larger cards.
            2: Warning: By its #SIM line the program runs for 2 h, and the limit is 1 h.
              It will end as TIMEOUT. Ask for longer, or save checkpoints.
            2: Warning: By its #SIM lines the job needs more than its limit of 2 h 30 min, which comes during line 4.
              It will end as TIMEOUT. Ask for longer, or save checkpoints.
            2: Warning: By its #SIM lines the job needs more than its limit of 1 h, which comes during line 6.
              It will end as TIMEOUT. Ask for longer, or save checkpoints.
        "#]],
    );
}
