//! One command of a script, with the wrappers around its program told apart.

use std::cell::OnceCell;

use crate::commands::programs::{Arguments, is_told_to_use_gpu, wrapped_command};
use crate::shell::files::path::base_name;
use crate::units::{is_among, parse_signal};

const MAX_LAYERS: usize = 8;
/// These take only options, numbers and settings before the command that they run.
const PLAIN_WRAPPERS: &str = "env time nohup exec timeout stdbuf nice";
const INTERPRETERS: &str = "Rscript R julia matlab java";
pub const CONTAINERS: &str = "apptainer singularity";
pub const MPI_LAUNCHERS: &str = "mpirun mpiexec mpiexec.hydra";

/// What could not be worked out stays in a word as `$NAME`.
pub struct Call {
    pub line: u32,
    pub setting: Setting,
    /// `srun -n 2 python a.py` has two: `srun -n 2` and `python a.py`. Never empty.
    pub layers: Vec<Layer>,
    /// Most rules ask.
    is_work: OnceCell<bool>,
}

/// Where a command stands.
#[derive(Clone, Copy, Default)]
pub struct Setting {
    pub in_background: bool,
    /// In a branch, or after `&&` or `||`.
    pub is_conditional: bool,
    /// Its status is looked at, so its failure may be expected.
    pub is_tested: bool,
    pub in_function: bool,
    pub in_loop: bool,
    /// It has a pipe or a redirection for its input.
    pub has_input: bool,
}

pub struct Layer {
    /// As written, which may be a path.
    pub program: String,
    pub words: Vec<String>,
}

/// A program that starts a worker for each GPU.
pub struct Launcher<'a> {
    pub name: &'static str,
    pub options: Arguments<'a>,
}

impl Call {
    /// `None` without words.
    pub fn new(line: u32, setting: Setting, mut words: Vec<String>) -> Option<Self> {
        let mut layers = Vec::new();
        while !words.is_empty() && layers.len() < MAX_LAYERS {
            open_inline_shell(&mut words);
            let inner = inner_command(&words).filter(|inner| words[1..].ends_with(inner)).unwrap_or_default();
            words.truncate(words.len() - inner.len());
            layers.push(Layer { program: words.remove(0), words });
            words = inner;
        }
        (!layers.is_empty()).then_some(Self { line, setting, layers, is_work: OnceCell::new() })
    }

    /// What the shell itself runs.
    pub fn outer(&self) -> &Layer {
        &self.layers[0]
    }

    /// What runs in the end.
    pub fn inner(&self) -> &Layer {
        &self.layers[self.layers.len() - 1]
    }

    /// The first layer that has one of `names`, which are separated by spaces.
    pub fn layer(&self, names: &str) -> Option<&Layer> {
        self.layers.iter().find(|layer| layer.is(names))
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.layers
            .iter()
            .flat_map(|layer| [&layer.program].into_iter().chain(&layer.words))
            .map(String::as_str)
    }

    /// Whether it is a program of the user's, which may take long.
    pub fn is_work(&self) -> bool {
        *self.is_work.get_or_init(|| self.looks_like_work())
    }

    fn looks_like_work(&self) -> bool {
        let inner = self.inner();
        if inner.name().starts_with("python") {
            let is_chore = |word: &String| is_among(word, "-c - -V --version pip venv");
            return !inner.words.is_empty() && !inner.words.iter().take(2).any(is_chore);
        }
        let is_own = inner.program.contains(['/', '$']) && !inner.is("pip conda mamba echo date");
        let is_wrapped = [CONTAINERS, MPI_LAUNCHERS, "srun"].iter().any(|names| self.layer(names).is_some());
        let is_chore =
            inner.is("hostname echo nvidia-smi mkdir cp pip") || is_among(inner.verb(), "pull build");
        is_own || inner.is(INTERPRETERS) || self.launcher().is_some() || (is_wrapped && !is_chore)
    }

    /// Whether it runs other shell code, apart from the files that set an environment up.
    pub fn hides_commands(&self) -> bool {
        let inner = self.inner();
        let is_setup =
            |word: &String| ["conda", "activate", "profile", "bashrc"].iter().any(|it| word.contains(it));
        inner.is("bash sh make snakemake nextflow xargs")
            || inner.name().starts_with('$')
            || inner.name().ends_with(".sh")
            || (inner.is("source . eval") && !inner.words.iter().any(is_setup))
    }

    pub fn needs_gpu(&self) -> bool {
        let has_driver = self.layer(CONTAINERS).is_some_and(|container| container.arguments().has(&["nv"]));
        self.inner().is("nvidia-smi")
            || (self.is_work() && is_told_to_use_gpu(&self.inner().words).unwrap_or(has_driver))
    }

    /// Empty unless it is a `trap`.
    pub fn trapped_signals(&self) -> Vec<u8> {
        let signals = self.outer().words.iter().skip(1).filter(|_| self.outer().is("trap"));
        signals.filter_map(|word| parse_signal(word)).collect()
    }

    pub fn launcher(&self) -> Option<Launcher<'_>> {
        let inner = self.inner();
        let is_torch = |word: &String| word.starts_with("torch.distributed.");
        let name = match inner.name() {
            "deepspeed" => "deepspeed",
            "accelerate" if inner.verb() == "launch" => "accelerate",
            name if name == "torchrun"
                || (name.starts_with("python") && inner.words.iter().any(is_torch)) =>
            {
                "torchrun"
            }
            _ => return None,
        };
        let length = inner.words.iter().position(|word| word.ends_with(".py")).unwrap_or(inner.words.len());
        Some(Launcher { name, options: Arguments(&inner.words[..length]) })
    }

    /// Whether srun starts it with the job's own number of tasks.
    pub fn runs_in_every_task(&self) -> bool {
        let sets_count = |word: &String| {
            ["-n", "-N", "--ntasks", "--nodes", "--tasks", "$"].iter().any(|it| word.starts_with(it))
        };
        self.layer("srun").is_some_and(|srun| !srun.words.iter().any(sets_count))
    }
}

impl Layer {
    pub fn name(&self) -> &str {
        base_name(&self.program)
    }

    pub fn is(&self, names: &str) -> bool {
        is_among(self.name(), names)
    }

    /// The first word that is not an option, such as `activate`; or nothing.
    pub fn verb(&self) -> &str {
        self.words.iter().find(|word| !word.starts_with('-')).map_or("", String::as_str)
    }

    pub fn arguments(&self) -> Arguments<'_> {
        Arguments(&self.words)
    }
}

impl Launcher<'_> {
    /// Whether an expansion that was not worked out may hold more options.
    pub fn has_unknown_options(&self) -> bool {
        let words = self.options.0;
        let is_value = |at: usize| at > 0 && words[at - 1].starts_with("--") && !words[at - 1].contains('=');
        (0..words.len()).any(|at| words[at].starts_with('$') && !is_value(at))
    }
}

/// `bash -c "torchrun a.py"` is taken as `torchrun a.py`, if the string is one plain command.
fn open_inline_shell(words: &mut Vec<String>) {
    if let [shell, option, command] = &words[..]
        && is_among(base_name(shell), "bash sh")
        && option == "-c"
        && !command.trim().is_empty()
        && !command.replace("\\\n", " ").trim().contains([';', '&', '|', '\n', '('])
    {
        let inner = command.split_whitespace().filter(|word| *word != "\\");
        let inner: Vec<String> = inner.map(|word| word.replace(['"', '\''], "")).collect();
        let is_setting = |word: &String| word.contains('=');
        *words = inner
            .first()
            .is_some_and(is_setting)
            .then(|| "env".to_owned())
            .into_iter()
            .chain(inner)
            .collect();
    }
}

fn inner_command(words: &[String]) -> Option<Vec<String>> {
    if !is_among(base_name(&words[0]), PLAIN_WRAPPERS) {
        return wrapped_command(words);
    }
    let is_own = |word: &&String| {
        word.contains('=') || word.starts_with(|first: char| first == '-' || first.is_ascii_digit())
    };
    Some(words[1..].iter().skip_while(is_own).cloned().collect())
}
