//! What stops a runaway script. Work is counted in steps of the evaluator, never in real time.

/// The work that a root process and its descendants may do without simulated time passing.
pub const WORK_PER_SECOND: u32 = 500_000;
pub const FORK_COST: u32 = 12;
/// A program of the host may be as dear as a scheduling pass.
pub const HOST_PROGRAM_COST: u32 = 200;
pub const TOOL_STEP_COST: u32 = 30;
/// Tools count their own work: lines handled and expressions evaluated.
pub const TOOL_WORK_PER_STEP: usize = 4;
/// Text that is copied or written.
pub const BYTES_PER_STEP: usize = 16;

/// The live descendants of a root process.
pub const PROCESSES: u32 = 2000;
/// All live processes, past which the host can start no more children.
pub const ALL_PROCESSES: usize = 50_000;
/// Children of children started by the host (`ssh` inside `ssh`).
pub const HOST_NESTING: u32 = 64;
/// Functions, sourced files, traps and `eval` inside each other take about four frames each.
pub const FRAMES: usize = 4000;
pub const STRING_BYTES: usize = 4 << 20;
/// All the variables of one shell.
pub const VARIABLE_BYTES: usize = 48 << 20;
/// As in Linux: one argument or exported variable of a program, and all of them with a pointer each.
pub const ARGUMENT_BYTES: usize = 128 << 10;
pub const ALL_ARGUMENT_BYTES: usize = 2 << 20;
/// The words of a command, or the elements of an array.
pub const WORDS: usize = 200_000;
/// Untaken trace entries. Later ones are dropped.
pub const TRACE_ENTRIES: usize = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Work,
    Processes,
    Depth,
    String,
    Variables,
    Words,
    Expression,
}

impl Limit {
    pub fn message(self) -> String {
        match self {
            Limit::Work => "too much work or output without any time passing \
                            (an endless loop? A loop that waits for something needs a sleep)"
                .to_owned(),
            Limit::Processes => format!("more than {PROCESSES} processes at once (a fork bomb?)"),
            Limit::Depth => "calls are nested too deeply (endless recursion?)".to_owned(),
            Limit::String => format!("a string grew past {} MB", STRING_BYTES >> 20),
            Limit::Variables => format!("the variables grew past {} MB", VARIABLE_BYTES >> 20),
            Limit::Expression => "an arithmetic expression is too long or nested too deeply".to_owned(),
            Limit::Words => format!("an expansion or array has more than {WORDS} words"),
        }
    }
}
