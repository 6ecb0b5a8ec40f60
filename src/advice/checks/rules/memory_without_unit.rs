//! `--mem=32`, which is 32 megabytes.

use crate::advice::checks::script::Script;
use crate::diagnostic::Diagnostic;
use crate::request::{MEMORY_OPTIONS, set_option};

const CODE: &str = "memory-without-unit";

pub fn check(script: &Script) -> Option<Diagnostic> {
    let option = MEMORY_OPTIONS.iter().find_map(|name| script.option(name))?;
    let size: u32 = option.text().parse().ok()?;
    // A unit after a space is a stray word, and reported as that.
    if script.text[option.span.end..].trim_start_matches(' ').starts_with(['G', 'g']) {
        return None;
    }
    // Small test jobs do ask for 100 MB or so, but nothing that uses a GPU fits in that.
    let most = if script.asks_for_gpus() && option.name != "mem-per-cpu" { 512 } else { 99 };
    if !((1..=most).contains(&size) || (size == 128 && option.name == "mem")) {
        return None;
    }
    let message = format!(
        "A bare number is megabytes: with {size} MB, the program is likely to be killed as it starts."
    );
    let found = Diagnostic::warning(CODE, option.span.clone(), message)
        .with_help(format!("For gigabytes, write {size}G."));
    Some(script.with_trial_fix(
        found,
        format!("Write {size}G"),
        set_option(script.text, option.name, Some(&format!("{size}G"))),
    ))
}

#[test]
fn tells_faulty_scripts_from_sound_ones() {
    let faulty = ["--mem=32 | date", "--mem-per-cpu=4 | date", "--gpus=1 --mem=256 | date"];
    let sound =
        ["--mem=4000 | date", "--mem=100 | date", "--mem=32M | date", "--mem=4g | date", "--mem=0 | date"];
    crate::advice::checks::testing::check(
        CODE,
        &faulty,
        &sound,
        expect_test::expect![[r##"
        2: Warning: A bare number is megabytes: with 32 MB, the program is likely to be killed as it starts.
          For gigabytes, write 32G.
          fix: Write 32G: ["#SBATCH --mem=32G"]
        2: Warning: A bare number is megabytes: with 4 MB, the program is likely to be killed as it starts.
          For gigabytes, write 4G.
          fix: Write 4G: ["#SBATCH --mem-per-cpu=4G"]
        2: Warning: A bare number is megabytes: with 256 MB, the program is likely to be killed as it starts.
          For gigabytes, write 256G.
    "##]],
    );
}
