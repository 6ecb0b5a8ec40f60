//! Runs snippets here and in the machine's bash, and compares their output and exit status.

use std::process::{Command, Stdio};

use super::{Host, Output};

#[test]
fn agrees_with_bash() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/bash");
    let mut files: Vec<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    let text: String = files.iter().map(|file| std::fs::read_to_string(file).unwrap()).collect();
    assert!(compare_with_bash("shell", &text) >= 250);
}

/// Each snippet starts at a line `## title`, and runs as `job.sh` in an empty folder. Returns their number.
pub fn compare_with_bash(name: &str, snippets: &str) -> usize {
    let snippets: Vec<_> =
        snippets.split("\n## ").skip(1).filter_map(|snippet| snippet.split_once('\n')).collect();
    let scratch = std::env::temp_dir().join(format!("sandbatch-{name}-{}", std::process::id()));
    let mut differences = Vec::new();
    for (index, (title, body)) in snippets.iter().enumerate() {
        let script = format!("{}\n", body.trim_end_matches('\n'));
        let ours = run_here(&script);
        let run_for_real = |attempt: u32| run_in_bash(&scratch.join(format!("{index}-{attempt}")), &script);
        // On a busy machine, real sleeps can end in another order than their lengths say.
        let retries = if script.contains("sleep") { 4 } else { 0 };
        let real = (0..retries)
            .map(run_for_real)
            .find(|real| *real == ours)
            .unwrap_or_else(|| run_for_real(retries));
        if ours != real {
            differences.push(format!("## {title}\n--- bash\n{real}\n--- ours\n{ours}\n"));
        }
    }
    std::fs::remove_dir_all(scratch).unwrap();
    assert!(
        differences.is_empty(),
        "{} of {} differ:\n{}",
        differences.len(),
        snippets.len(),
        differences.concat()
    );
    snippets.len()
}

fn run_here(script: &str) -> String {
    let mut host = Host::new();
    let spawn = super::Spawn { stdout: Output::Captured, stderr: Output::Null, ..host.script(script) };
    let pid = host.system.spawn(spawn).unwrap();
    host.pass(60);
    let output: Vec<u8> = host.system.take_captured().into_iter().flat_map(|(_, bytes)| bytes).collect();
    format!(
        "{}status {:?}",
        String::from_utf8_lossy(&output),
        host.ending(pid).map(|ending| i32::from(ending.status()))
    )
}

fn run_in_bash(folder: &std::path::Path, script: &str) -> String {
    std::fs::create_dir_all(folder).unwrap();
    // The script removes itself, so that the folder is as empty as ours. bash has it open by then.
    std::fs::write(folder.join("job.sh"), format!("/bin/rm job.sh; {script}")).unwrap();
    let output = Command::new("bash")
        .args(["-c", "umask 022; bash job.sh; exit"])
        .current_dir(folder)
        .env_clear()
        .envs([("USER", "alice"), ("PATH", "/usr/bin:/bin"), ("LANG", "C.UTF-8"), ("TZ", "UTC")])
        .env("HOME", folder)
        .stdin(Stdio::null())
        .output()
        .expect("bash is installed");
    let text = String::from_utf8_lossy(&output.stdout).replace(folder.to_str().unwrap(), super::HOME);
    format!("{text}status {:?}", output.status.code())
}
