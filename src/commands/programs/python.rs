//! `python`: short snippets are answered truly, and anything else is modelled.

use super::arguments::Arguments;
use super::model::{self, Device, Language, Profile};
use super::snippet::{self, Effects, PYTHON_VERSION, Surroundings};
use super::{FactKind, Intent, conda, container, launchers, script};
use crate::commands::{Context, Lasting, Notice, Outcome};
use crate::shell::files::path;
use crate::units::is_among;

/// Modules that set things up, and are over in moments.
const QUICK_MODULES: &str =
    "ensurepip site compileall py_compile json.tool ipykernel torch.utils.collect_env";

/// What the interpreter has been asked to run.
enum Target<'a> {
    Version,
    Code(&'a str),
    StandardInput,
    /// A module that is also a command, with its arguments.
    Command(Vec<String>),
    QuickModule,
    Module(Profile),
    Script(Profile),
}

pub fn python(context: &mut Context) -> Outcome {
    let arguments = context.arguments.clone();
    match target(&arguments) {
        Target::Version => {
            context.println(&format!("Python {PYTHON_VERSION}"));
            Outcome::Exit(0)
        }
        Target::Code(code) => run_snippet(context, "<string>", code),
        Target::StandardInput if context.cluster.system.is_terminal(context.pid, 0) => {
            Outcome::Exit(context.refuse("the interactive prompt"))
        }
        Target::StandardInput => match context.read_input() {
            Some(code) => run_snippet(context, "<stdin>", &code),
            None => Outcome::Exit(0),
        },
        Target::Command(command) => context.hand_over(&command, &[]),
        Target::QuickModule => Outcome::Exit(0),
        Target::Module(profile) => model::start(context, profile),
        Target::Script(profile) => run_script(context, profile),
    }
}

pub fn intent(arguments: &[String]) -> Intent {
    match target(arguments) {
        Target::Command(command) => Intent::Wrap(command),
        Target::Module(profile) | Target::Script(profile) => Intent::Run(profile),
        _ => Intent::Quick,
    }
}

/// `python`, `python3`, `python3.12` and so on.
pub fn is_interpreter(name: &str) -> bool {
    name.strip_prefix("python")
        .is_some_and(|version| version.chars().all(|digit| digit.is_ascii_digit() || digit == '.'))
}

pub fn run_script(context: &mut Context, mut profile: Profile) -> Outcome {
    if !context.finds(&profile.name) {
        let file = path::absolute(&context.process.cwd, &profile.name);
        context.eprintln(&format!("python: can't open file '{file}': [Errno 2] No such file or directory"));
        return Outcome::Exit(2);
    }
    let code = context.read_file(&container::outside(context, &profile.name)).unwrap_or_default();
    let effects = evaluate(context, &code);
    if !effects.is_partial && !code.is_empty() && script::description(&context.positions()).is_none() {
        return finish(context, &profile.name, effects);
    }
    if profile.device == Device::Either && code.contains(".cuda()") && !code.contains("is_available") {
        profile.device = Device::Gpu;
    }
    match launchers::lightning_objection(context, &profile) {
        Some(exception) => raise(context, &profile.name, &exception),
        None => model::start(context, profile),
    }
}

/// Ends the program with an uncaught exception.
pub fn raise(context: &mut Context, file: &str, exception: &str) -> Outcome {
    context.eprint(&model::traceback(file, exception));
    Outcome::Exit(1)
}

fn target(arguments: &[String]) -> Target<'_> {
    let (options, rest) = Arguments(arguments).split_after(&["W", "X"]);
    // The last word may instead be a value, as in `-X tracemalloc`.
    let flags = options
        .0
        .last()
        .and_then(|word| word.strip_prefix('-'))
        .filter(|flags| !flags.contains(['-', 'W', 'X']));
    let is_last = |letter| flags.is_some_and(|flags| flags.ends_with(letter));
    let [first, later @ ..] = rest else {
        return if options.has(&["V", "VV", "version"]) { Target::Version } else { Target::StandardInput };
    };
    let command = |name: &str| Target::Command([&[name.to_owned()], later].concat());
    let profile = || Profile::new(first, later, Language::Python);
    match first.as_str() {
        code if is_last('c') => Target::Code(code),
        "-" => Target::StandardInput,
        _ if !is_last('m') => Target::Script(profile()),
        "pip" => command("pip"),
        "venv" | "virtualenv" => command("virtualenv"),
        "torch.distributed.run" | "torch.distributed.launch" => command("torchrun"),
        module if is_among(module, QUICK_MODULES) => Target::QuickModule,
        _ => Target::Module(profile()),
    }
}

fn run_snippet(context: &mut Context, file: &str, code: &str) -> Outcome {
    if code.contains("torch.cuda") && context.cards().is_empty() {
        context.note(FactKind::NoGpu("python".to_owned()));
    }
    let effects = evaluate(context, code);
    finish(context, file, effects)
}

fn evaluate(context: &Context, code: &str) -> Effects {
    let surroundings = Surroundings {
        gpu_names: context.visible_cards().into_iter().map(|card| card.name).collect(),
        host: &context.process.host,
        cwd: &context.process.cwd,
        executable: &format!("{}/bin/python", conda::active_prefix(context).unwrap_or("/usr")),
        variable: &|name| context.variable(name).map(String::from),
    };
    snippet::run(code, &surroundings)
}

fn finish(context: &mut Context, file: &str, effects: Effects) -> Outcome {
    context.print(&effects.printed);
    effects.complaint.inspect(|complaint| context.eprintln(complaint));
    if let Some(exception) = effects.raised {
        return raise(context, file, &exception);
    }
    context.wake_at(Some(context.now() + effects.sleeps));
    if effects.sleeps == 0 {
        Outcome::Exit(effects.status)
    } else {
        Outcome::Stay(Box::new(Asleep(effects.status)))
    }
}

/// A snippet that will exit with this status.
#[derive(Clone)]
struct Asleep(u8);

impl Lasting for Asleep {
    fn hear(self: Box<Self>, _: &mut Context, notice: Notice) -> Outcome {
        match notice {
            Notice::Woken => Outcome::Exit(self.0),
            _ => Outcome::unmoved(self, &notice),
        }
    }
}
