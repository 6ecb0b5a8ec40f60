//! What `scripts/bench` calls to time a replay in Wasm. It is in no other build.
#![expect(unsafe_code, reason = "exporting a name counts as unsafe")]

use std::cell::RefCell;

use super::{Replay, Trace};
use crate::site::{Site, UserId};

thread_local! {
    static LOG: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Where the caller is to write an SWF file of this length.
#[unsafe(no_mangle)]
extern "C" fn room_for_log(length: usize) -> *mut u8 {
    LOG.with_borrow_mut(|log| {
        *log = vec![0; length];
        log.as_mut_ptr()
    })
}

/// The mean wait, or NaN if nothing ran.
#[unsafe(no_mangle)]
extern "C" fn replay_log() -> f64 {
    let replay = |log: &Vec<u8>| {
        let trace = Trace::read("log", &String::from_utf8_lossy(log)).ok()?;
        let site = Site::read(trace.site.as_ref()?, &[]).site;
        let mut replay = Replay::new(trace, site, UserId(0));
        while replay.step() {}
        Some(replay.finish().replayed?.mean_wait)
    };
    LOG.with_borrow(replay).unwrap_or(f64::NAN)
}

#[test]
fn the_second_of_two_jobs_waits_for_the_first() {
    let log = "; MaxProcs: 1\n1 0 0 60 1 -1 -1 1 60\n2 0 0 60 1 -1 -1 1 60\n";
    room_for_log(log.len());
    assert!(replay_log().is_nan());
    LOG.with_borrow_mut(|room| room.copy_from_slice(log.as_bytes()));
    assert_eq!(replay_log(), 30.0);
}
