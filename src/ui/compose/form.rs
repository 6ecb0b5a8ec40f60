//! The form beside the script. It holds nothing: each control shows the script, and edits it.

use std::rc::Rc;

use yew::prelude::*;

use crate::advice::assist::{Form, Setting, site_values};
use crate::diagnostic::Diagnostic;
use crate::request::{Command, PROGRAM_KEYS};
use crate::site::Site;
use crate::ui::components::{Card, Choice, Disclosure, Select, TextField, checkbox};
use crate::ui::state::{Action, State, Store};
use crate::units::{Seconds, format_duration_words, parse_time_limit};

struct Control {
    label: &'static str,
    setting: Setting,
    kind: Kind,
}

enum Kind {
    /// With its placeholder.
    Text(&'static str),
    Stepper(&'static str),
    /// The site's values, after this name for none of them.
    Menu(&'static str),
    Checkbox,
}

const fn control(label: &'static str, setting: Setting, kind: Kind) -> Control {
    Control { label, setting, kind }
}

const fn option(label: &'static str, name: &'static str, kind: Kind) -> Control {
    control(label, Setting::Option(name), kind)
}

const fn program(label: &'static str, key: &'static str, placeholder: &'static str) -> Control {
    control(label, Setting::Program(key), Kind::Text(placeholder))
}

/// Controls that share a row.
type Rows = &'static [&'static [Control]];

const MAIN: Rows = &[
    &[option("Partition", "partition", Kind::Menu("The default"))],
    &[control("GPUs", Setting::Gpus, Kind::Stepper("0")), control("CPUs", Setting::Cpus, Kind::Stepper("1"))],
    &[
        control("Memory", Setting::Memory, Kind::Stepper("auto")),
        option("Time limit", "time", Kind::Text("default")),
    ],
    &[option("Job name", "job-name", Kind::Text("the script's name"))],
];

const MORE: Rows = &[
    &[option("Nodes", "nodes", Kind::Stepper("1")), option("Tasks", "ntasks", Kind::Stepper("1"))],
    &[
        option("Tasks per node", "ntasks-per-node", Kind::Stepper("any")),
        option("Array", "array", Kind::Text("as in 0-9%4")),
    ],
    &[option("Node feature", "constraint", Kind::Menu("Any"))],
    &[
        option("Use nodes", "nodelist", Kind::Text("any")),
        option("Avoid nodes", "exclude", Kind::Text("none")),
    ],
    &[option("Account", "account", Kind::Menu("Default")), option("QOS", "qos", Kind::Menu("Default"))],
    &[
        option("Not before", "begin", Kind::Text("now")),
        option("Dependency", "dependency", Kind::Text("none")),
    ],
    &[option("Output file", "output", Kind::Text("slurm-%j.out"))],
    &[option("Error file", "error", Kind::Text("the output file"))],
    &[option("Signal before the limit", "signal", Kind::Text("as in B:USR1@300"))],
    &[
        option("Mail when", "mail-type", Kind::Menu("Never")),
        option("Mail to", "mail-user", Kind::Text("me")),
    ],
    &[
        control("Whole nodes", Setting::Flag("exclusive"), Kind::Checkbox),
        control("Held", Setting::Flag("hold"), Kind::Checkbox),
    ],
];

const PROGRAM: Rows = &[
    &[program("Run time", "runtime", "assumed"), program("Saves every", "checkpoint", "never")],
    &[program("Peak memory", "mem", "assumed"), program("GPU memory", "gpu-mem", "assumed")],
    &[program("CPU use, %", "cpu-util", "assumed"), program("GPU use, %", "gpu-util", "assumed")],
    &[program("Reads from disk", "reads", "nothing"), program("Writes to disk", "writes", "nothing")],
    &[program("Files written", "files", "one"), program("Exit status", "exit", "0")],
];

struct Controls<'a> {
    store: &'a Store,
    form: Form,
    diagnostics: &'a [Diagnostic],
}

/// `diagnostics` are about the present script.
pub fn card(store: &Store, diagnostics: &[Diagnostic]) -> Html {
    let controls = Controls { store, form: Form::read(&store.draft.script), diagnostics };
    let in_use =
        MORE.iter().copied().flatten().filter(|each| !controls.form.value(each.setting).is_empty()).count();
    let summary = if in_use == 0 { String::new() } else { format!("{in_use} set") };
    html! {
        <Card title="Resources" class="resources">
            <div class="card-section stack">{ controls.rows(MAIN) }</div>
            <Disclosure title="More options" {summary}>{ controls.rows(MORE) }</Disclosure>
            if !store.site.about.switches.is_empty() {
                <Disclosure title="The cluster's set-up">{ crate::ui::switches::list(store) }</Disclosure>
            }
            <Disclosure title="The program" open=true>
                <p class="small-print">
                    { "What your code does when it runs. It is kept in a " }<code>{ "#SIM" }</code>
                    { " comment, which a real cluster ignores." }
                </p>
                { controls.rows(PROGRAM) }
            </Disclosure>
        </Card>
    }
}

/// The controls that decide the cost, in one row.
pub fn strip(store: &Store, diagnostics: &[Diagnostic]) -> Html {
    let controls = Controls { store, form: Form::read(&store.draft.script), diagnostics };
    let costly = MAIN.iter().copied().flatten().filter(|each| each.setting != Setting::Option("job-name"));
    html! { <section class="strip" aria-label="Resources">{ for costly.map(|each| controls.control(each)) }</section> }
}

impl Controls<'_> {
    fn rows(&self, rows: Rows) -> Html {
        html! { for row in rows { <div class="form-row">{ for row.iter().map(|control| self.control(control)) }</div> } }
    }

    fn control(&self, control: &'static Control) -> Html {
        let (setting, site, dispatcher) = (control.setting, self.store.site.clone(), self.store.dispatcher());
        let (name, value) = (self.form.name(setting).to_owned(), self.form.value(setting).to_owned());
        let invalid = self.form.is_at_fault(setting, self.diagnostics);
        html! { <Field {control} {name} {value} {invalid} {site} {dispatcher} /> }
    }
}

#[derive(Properties)]
struct FieldProps {
    control: &'static Control,
    /// Of the option that the script uses for it.
    name: String,
    value: String,
    invalid: bool,
    site: Rc<Site>,
    dispatcher: UseReducerDispatcher<State>,
}

/// A control never changes its place, and there is only one store.
impl PartialEq for FieldProps {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, &self.value, self.invalid) == (&other.name, &other.value, other.invalid)
            && Rc::ptr_eq(&self.site, &other.site)
    }
}

/// A component, so that a keystroke draws only the control whose value it changes.
#[component]
fn Field(props: &FieldProps) -> Html {
    props.html()
}

impl FieldProps {
    fn html(&self) -> Html {
        let (control, name, value, invalid) = (self.control, &*self.name, self.value.clone(), self.invalid);
        let setting = control.setting;
        let label = format!("{}{}", control.label, scope(setting, name));
        let title = describe(setting, name);
        let onchange = self.on(move |text| Action::Fill(setting, text));
        match control.kind {
            Kind::Checkbox => checkbox(
                &label,
                !value.is_empty(),
                &onchange.reform(|is_on| if is_on { "on" } else { "" }.to_owned()),
            ),
            Kind::Menu(none) => {
                let is_chosen = name == "partition" && self.site.chooses_partitions();
                let none = if is_chosen { "Chosen by the site" } else { none };
                html! { <Select {label} {value} choices={self.choices(name, none)} {title} {invalid} {onchange} /> }
            }
            Kind::Text(placeholder) | Kind::Stepper(placeholder) => {
                let is_implied = setting == Setting::Cpus && gives_cpus_by_gpu(&self.site);
                let placeholder = if is_implied { "auto" } else { placeholder };
                let steps = matches!(control.kind, Kind::Stepper(_));
                let onstep = steps.then(|| self.on(move |step| Action::Nudge(setting, step)));
                // `8:00` is eight minutes, which is worth saying before it is too late.
                let limit = parse_time_limit(&value).filter(|_| setting == Setting::Option("time"));
                let aside = limit.map(brief_length).unwrap_or_default();
                html! { <TextField {label} {value} {placeholder} {aside} {title} {invalid} patient=true {onchange} {onstep} /> }
            }
        }
    }

    fn on<T: 'static>(&self, action: impl Fn(T) -> Action + 'static) -> Callback<T> {
        let dispatcher = self.dispatcher.clone();
        Callback::from(move |value| dispatcher.dispatch(action(value)))
    }

    fn choices(&self, name: &str, none: &str) -> Vec<Choice> {
        let local = site_values(&self.site, name).into_iter().map(|value| match name {
            "partition" if !value.detail.is_empty() => {
                Choice::new(&value.text, &format!("{} · {}", value.text, value.detail))
            }
            _ => Choice::new(&value.text, &value.text),
        });
        let general = Command::Sbatch.option(name).into_iter().flat_map(|option| option.choices());
        let general = general.map(|text| Choice::new(text, text));
        std::iter::once(Choice::new("", none)).chain(local).chain(general).collect()
    }
}

/// `24 min`, but `2h30m`, since it shares a narrow line with the label.
fn brief_length(length: Seconds) -> String {
    let words = format_duration_words(length);
    if words.split(' ').count() > 2 { words.replace(" min", "m").replace(' ', "") } else { words }
}

/// What a figure is counted by, when the script does not use the setting's usual option.
fn scope(setting: Setting, name: &str) -> &'static str {
    match name.rsplit_once("-per-") {
        _ if name == setting.names()[0] => "",
        Some((_, "cpu")) => " per CPU",
        Some((_, "gpu")) => " per GPU",
        Some((_, "task")) => " per task",
        Some((_, "socket")) => " per socket",
        _ => " per node",
    }
}

fn describe(setting: Setting, name: &str) -> Option<String> {
    match setting {
        Setting::Program(_) => {
            let key = PROGRAM_KEYS.iter().find(|key| key.name == name)?;
            Some(format!("{} For example, {}.", key.description, key.example))
        }
        _ => Some(format!("--{name}: {}", Command::Sbatch.option(name)?.description)),
    }
}

fn gives_cpus_by_gpu(site: &Site) -> bool {
    site.config.default_cpus_per_gpu.is_some()
        || site.partitions.iter().any(|partition| partition.default_cpus_per_gpu.is_some())
}

#[test]
fn a_length_in_two_units_is_closed_up() {
    assert_eq!([1440, 9000, 510, 129_600].map(brief_length), ["24 min", "2h30m", "8m30s", "1d12h"]);
}
