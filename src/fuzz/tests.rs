//! Keeps the targets working between runs of the fuzzer.

use super::TARGETS;

#[test]
fn every_target_has_words_and_runs_on_its_seeds() {
    // Some have a thousand, which the fuzzer runs as it starts.
    const TRIED: usize = 12;
    for target in TARGETS {
        let seeds = (target.seeds)();
        assert!(seeds.len() >= 5 && target.words().len() >= 30, "{} has lost its material", target.name);
        seeds.iter().step_by(seeds.len().div_ceil(TRIED)).for_each(|seed| (target.run)(seed.as_bytes()));
    }
}
