//! Adding, editing and removing the site's job tabs. Each button runs the `jobtab` command that it stands for.

use yew::prelude::*;

use crate::commands::{administrator, tabs_in_toml};
use crate::session;
use crate::site::{JobTab, JobTabs, TABS_TOML, TabKind};
use crate::ui::components::{
    Button, Card, Choice, Column, Icon, Look, Row, Select, TextField, Tone, callout, prose, table,
};
use crate::ui::host::host;
use crate::ui::player::{Control, act};
use crate::ui::state::{Action, Store, use_store};

#[derive(Clone, PartialEq)]
struct Form {
    /// The label of the tab that is being edited. `None` adds one.
    editing: Option<String>,
    label: String,
    kind: TabKind,
    source: String,
    complaint: Option<String>,
}

#[component]
pub fn TabEditor() -> Html {
    let (store, form) = (use_store(), use_state(Form::default));
    if !store.world.may_administer() {
        return refusal(&store);
    }
    let tabs = &store.simulation().site().about.job_tabs;
    let row = |tab: &JobTab| {
        let edit = {
            let (form, JobTab { label, kind, source }) = (form.setter(), tab.clone());
            let filled = Form { editing: Some(label.clone()), label, kind, source, complaint: None };
            move |()| form.set(filled.clone())
        };
        let remove = act(&store, command(&["remove", "--", &tab.label]));
        let buttons = html! {
            <>
                <Button label={format!("Edit {}", tab.label)} icon={Icon::PENCIL} icon_only=true look={Look::Quiet} onclick={edit} />
                <Button label={format!("Remove {}", tab.label)} icon={Icon::CLOSE} icon_only=true look={Look::Quiet} onclick={remove} />
            </>
        };
        let cells = vec![
            tab.label.clone().into(),
            tab.kind.name().into(),
            html! { <code>{ &tab.source }</code> },
            buttons,
        ];
        Row { cells, is_mine: form.editing.as_ref() == Some(&tab.label) }
    };
    let set = |change: fn(&mut Form, String)| {
        let form = form.clone();
        Callback::from(move |text| {
            let mut changed = Form { complaint: None, ..(*form).clone() };
            change(&mut changed, text);
            form.set(changed);
        })
    };
    let onsubmit = {
        let (store, form) = (store.clone(), form.clone());
        move |event: SubmitEvent| {
            event.prevent_default();
            match form.action(&store.simulation().site().about.job_tabs) {
                Ok(action) => {
                    store.dispatch(Action::Control(Control::Act(action)));
                    form.set(Form::default());
                }
                Err(complaint) => form.set(Form { complaint: Some(complaint), ..(*form).clone() }),
            }
        }
    };
    let cancel = {
        let form = form.setter();
        move |()| form.set(Form::default())
    };
    let download = {
        let world = store.world.clone();
        move |()| host().download(TABS_TOML, &tabs_in_toml(world.cluster()))
    };
    let actions = html! {
        if !tabs.tabs.is_empty() { <Button label={format!("Download {TABS_TOML}")} icon={Icon::DOWNLOAD} look={Look::Quiet} onclick={download} /> }
    };
    let columns = [
        Column::Text("Label"),
        Column::Text("Content from"),
        Column::Text("Source"),
        Column::Number("Change"),
    ];
    let kinds =
        vec![Choice::new(TabKind::Command.name(), "Command"), Choice::new(TabKind::Link.name(), "Link")];
    let (source, example) = match form.kind {
        TabKind::Command => ("Command", "gpu_acct.sh %J"),
        TabKind::Link => ("Link", "https://example.org/jobs/%J"),
    };
    html! {
        <Card title="Job tabs" {actions}>
            if !tabs.tabs.is_empty() { { table("The site’s job tabs", &columns, tabs.tabs.iter().map(row).collect()) } }
            <form class="card-section stack tab-form" {onsubmit}>
                <div>
                    <TextField label="Tab label" value={form.label.clone()} onchange={set(|form, text| form.label = text)} />
                    <Select label="Content from" value={form.kind.name()} choices={kinds} onchange={set(|form, name| {
                        form.kind = if name == TabKind::Link.name() { TabKind::Link } else { TabKind::Command }
                    })} />
                    <TextField label={source} placeholder={example} value={form.source.clone()} onchange={set(|form, text| form.source = text)} />
                    <div class="row">
                        <button type="submit" class="button primary">{ if form.editing.is_some() { "Save tab" } else { "Add tab" } }</button>
                        if form.editing.is_some() { <Button label="Cancel" onclick={cancel} /> }
                    </div>
                </div>
                if let Some(complaint) = &form.complaint {
                    <div role="alert">{ callout(Tone::Danger, html! { <p>{ format!("Not saved: {complaint}.") }</p> }) }</div>
                }
                <p class="small-print">
                    { prose("Every job’s page gets these tabs. `%J` is the job’s id. A command runs in the simulated shell, as whoever looks; put its scripts in `$LSF_BINDIR` with mode 755. Tabs and scripts are saved with the site.") }
                </p>
            </form>
        </Card>
    }
}

fn refusal(store: &Store) -> Html {
    let switch = administrator(store.simulation().site()).map(|name| {
        let onclick = act(store, session::Action::SwitchPersona(name.to_owned()));
        html! { <div><Button label={format!("Switch to {name}")} {onclick} /></div> }
    });
    let otherwise = html! { <p>{ prose("This site has no administrator to play. Use `sudo jobtab` in the terminal.") }</p> };
    callout(
        Tone::Info,
        html! { <><p>{ "Only an administrator may change job tabs." }</p>{ switch.unwrap_or(otherwise) }</> },
    )
}

fn command(arguments: &[&str]) -> session::Action {
    // Only a NUL cannot be quoted, and no tab has one.
    let quoted = shlex::try_join(arguments.iter().copied()).unwrap_or_default();
    session::Action::Command(format!("jobtab {quoted}"))
}

impl Form {
    /// `Err` is what the command would say.
    fn action(&self, present: &JobTabs) -> Result<session::Action, String> {
        let tab = JobTab::new(&self.label, self.kind, &self.source)?;
        let editing =
            self.editing.as_ref().filter(|&label| present.tabs.iter().any(|tab| tab.label == *label));
        let mut all = present.clone();
        all.tabs.retain(|other| Some(&other.label) != editing);
        all.tabs.push(tab.clone());
        all.check()?;
        let option = format!("--{}", tab.kind.name());
        Ok(match editing {
            Some(old) => command(&["edit", &option, &tab.source, "--label", &tab.label, "--", old]),
            None => command(&["add", &option, &tab.source, "--", &tab.label]),
        })
    }
}

impl Default for Form {
    fn default() -> Self {
        Self {
            editing: None,
            label: String::new(),
            kind: TabKind::Command,
            source: String::new(),
            complaint: None,
        }
    }
}
