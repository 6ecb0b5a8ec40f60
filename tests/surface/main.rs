//! Holds Sandbatch to its promise: what a release has made public, every later one keeps.
//!
//! `pinned.txt` has a line for each public name. `tests/e2e/surface.test.js` checks those of the browser.

#![cfg(all(feature = "cli", not(target_arch = "wasm32")))]

mod command_line;
#[path = "../common/mod.rs"]
mod common;
mod formats;
mod library;

use std::collections::BTreeSet;
use std::fs;
use std::sync::Mutex;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn read(path: &str) -> String {
    fs::read_to_string(format!("{ROOT}/{path}")).unwrap()
}

/// Compares `names` with the pinned ones of that `kind`. `UPDATE_EXPECT=1` pins new ones, and never drops any.
fn assert_pinned(kind: &str, names: impl IntoIterator<Item = String>) {
    const FILE: &str = "tests/surface/pinned.txt";
    static TURN: Mutex<()> = Mutex::new(());
    let found: BTreeSet<String> = names.into_iter().map(|name| format!("{kind} {name}")).collect();
    let turn = TURN.lock().unwrap();
    let mut lines: BTreeSet<String> = read(FILE).lines().map(String::from).collect();
    if std::env::var_os("UPDATE_EXPECT").is_some() {
        lines.extend(found.iter().cloned());
        fs::write(
            format!("{ROOT}/{FILE}"),
            lines.iter().flat_map(|line| [line.as_str(), "\n"]).collect::<String>(),
        )
        .unwrap();
    }
    drop(turn);
    lines.retain(|line| line.split(' ').next() == Some(kind));
    let (gone, new): (Vec<_>, Vec<_>) =
        (lines.difference(&found).collect(), found.difference(&lines).collect());
    assert!(gone.is_empty(), "Programs and files may rely on these, so they must stay: {gone:#?}");
    assert!(new.is_empty(), "If these are meant to be public for ever, add them to {FILE}: {new:#?}");
}
