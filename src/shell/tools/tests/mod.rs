//! A bench that runs tools without the evaluator, and tests of what the machine's tools cannot judge.

mod behaviour;
#[cfg(target_os = "linux")]
mod differential;

use super::{Context, Input, Run, Status, Step, Stream, find};
use crate::shell::files::{Caller, FileSystem, User};

struct Bench {
    files: FileSystem,
    caller: Caller<'static>,
    lenient: bool,
    terminal: bool,
    assumed: Vec<String>,
}

#[derive(Debug, Default, PartialEq)]
struct Transcript {
    stdout: String,
    stderr: String,
    status: u8,
}

impl Bench {
    /// Alice in her empty home folder.
    fn at(now: i64) -> Self {
        let mut files = FileSystem::new(now);
        files.add_user(User::new("alice", 1000));
        files.add_user(User::new("bob", 1001));
        files.create_folder(Caller::root(now), "/home").unwrap();
        let caller = Caller::new("alice", "/home/alice", now);
        files.assume_folder(caller, caller.cwd).unwrap();
        Self { files, caller, lenient: false, terminal: false, assumed: Vec::new() }
    }

    /// Runs commands joined by ` ; ` and ` | `.
    fn run(&mut self, line: &str) -> Transcript {
        let mut transcript = Transcript::default();
        for pipeline in words(line).split(|word| *word == ";") {
            let mut piped = Vec::new();
            let stages: Vec<_> = pipeline.split(|word| *word == "|").collect();
            for (index, stage) in stages.iter().enumerate() {
                piped = self.run_stage(stage, &piped, index + 1 < stages.len(), &mut transcript);
            }
            transcript.stdout += &String::from_utf8_lossy(&piped);
        }
        transcript
    }

    /// Input comes in small pieces, to catch a tool that counts on whole lines.
    fn run_stage(
        &mut self,
        words: &[&str],
        stdin: &[u8],
        is_piped: bool,
        transcript: &mut Transcript,
    ) -> Vec<u8> {
        const PIPE_SIZE: usize = 200_000;
        let (mut run, mut input, mut stdout) = (start(words), Input::Nothing, Vec::new());
        let mut pieces = stdin.chunks(7);
        loop {
            let step = self.resume(&mut run, input);
            for output in step.output {
                match output.stream {
                    Stream::Stdout => stdout.extend(output.bytes),
                    Stream::Stderr => transcript.stderr += &String::from_utf8_lossy(&output.bytes),
                }
            }
            self.assumed.extend(step.assumed);
            input = match step.status {
                Status::NeedsInput => pieces.next().map_or(Input::End, Input::Bytes),
                Status::HasMoreOutput if !is_piped || stdout.len() < PIPE_SIZE => Input::Nothing,
                Status::HasMoreOutput | Status::WatchingFiles => return stdout,
                Status::Exited(status) => {
                    transcript.status = status;
                    return stdout;
                }
                Status::OverLimit(message) => {
                    transcript.stderr += &format!("{message}\n");
                    return Vec::new();
                }
            };
        }
    }

    fn resume(&mut self, run: &mut Run, input: Input) -> Step {
        let context = Context {
            files: &mut self.files,
            caller: self.caller,
            environment: &[("TZ".to_owned(), "UTC".to_owned())],
            host: "login1.example.org",
            stdout_is_terminal: self.terminal,
            stdin_is_file: false,
            lenient: self.lenient,
        };
        run.resume(context, input)
    }
}

fn start(words: &[&str]) -> Run {
    Run::new(find(words[0]).unwrap(), words[1..].iter().map(|word| word.replace('\'', "")).collect())
}

/// Splits at the spaces outside single quotes, which it leaves in.
fn words(line: &str) -> Vec<&str> {
    let mut is_quoted = false;
    let is_gap = |character| {
        is_quoted ^= character == '\'';
        character == ' ' && !is_quoted
    };
    line.split(is_gap).collect()
}
