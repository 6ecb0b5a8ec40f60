//! Gives libFuzzer the target that `FUZZ_TARGET` names. It runs in that target's folder.
//!
//! A panic does not end the run: the shortest input for each place that panics goes into `faults/`.

#![no_main]

mod mutate;

use std::sync::LazyLock;
use std::time::{Duration, Instant};
use std::{env, fs, panic, process};

use libfuzzer_sys::{Corpus, fuzz_mutator, fuzz_target, fuzzer_mutate};
use sandbatch::fuzz::{TARGETS, Target};

use self::mutate::Mutator;

/// A slower input is not built upon, so that the corpus stays quick.
const SLOW: Duration = Duration::from_millis(150);
/// libFuzzer cannot save the input that overflows the stack, so each is saved before it runs.
const RUNNING: &str = "running";

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = env::var("FUZZ_TARGET").unwrap_or_default();
    TARGETS.iter().find(|target| target.name == name).unwrap_or_else(|| {
        TARGETS.iter().for_each(|target| println!("{}", target.name));
        process::exit(0)
    })
});
static MUTATOR: LazyLock<Mutator> = LazyLock::new(|| Mutator::new(TARGET.words(), &(TARGET.seeds)()));

fuzz_target!(init: start(), |input: &[u8]| -> Corpus {
    overwrite(RUNNING, input);
    let start = Instant::now();
    let ended_well = panic::catch_unwind(|| (TARGET.run)(input)).is_ok();
    if ended_well && start.elapsed() < SLOW { Corpus::Keep } else { Corpus::Reject }
});

fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    match MUTATOR.mutate(&data[..size], seed).filter(|changed| changed.len() <= most) {
        Some(changed) => {
            data[..changed.len()].copy_from_slice(&changed);
            changed.len()
        }
        None => fuzzer_mutate(data, size, most),
    }
});

fn start() {
    for (number, seed) in (TARGET.seeds)().iter().enumerate() {
        fs::write(format!("corpus/seed-{number}"), seed).unwrap();
    }
    panic::set_hook(Box::new(|fault| {
        let place = fault.location().map(ToString::to_string).unwrap_or_default();
        let file = format!("faults/panic-{}", place.rsplit("src/").next().unwrap().replace(['/', ':'], "-"));
        let input = fs::read(RUNNING).unwrap();
        let known = fs::read(&file).ok();
        if known.as_ref().is_none_or(|known| *known == input) {
            eprintln!("{file}: {fault}\n{}", std::backtrace::Backtrace::capture());
        }
        if known.is_none_or(|known| input.len() < known.len()) {
            fs::write(file, input).unwrap();
        }
    }));
}

/// `fs::write` empties the file first, which some file systems answer by waiting for the disk.
fn overwrite(path: &str, bytes: &[u8]) {
    let mut file = fs::File::options().write(true).create(true).truncate(false).open(path).unwrap();
    std::io::Write::write_all(&mut file, bytes).and_then(|()| file.set_len(bytes.len() as u64)).unwrap();
}
