//! The site's registration portal. Each button runs the command that does the same in the terminal.

use yew::prelude::*;

use crate::commands::{Application, Decision};
use crate::session;
use crate::ui::components::{Button, Card, Choice, Column, Look, Row, Select, TextField, Tone, badge, table};
use crate::ui::player::{Control, act};
use crate::ui::state::{Action, Settings, Store, on, use_store};

const COLUMNS: &[Column] = &[
    Column::Text("Investigator"),
    Column::Text("Role identifier"),
    Column::Text("Default project"),
    Column::Text("Members"),
];

/// Nothing at a site without one.
#[component]
pub fn Portal() -> Html {
    let (store, name, sponsor) = (use_store(), use_state(String::new), use_state(String::new));
    let problem = use_state(|| None::<String>);
    let Some(portal) = &store.simulation().site().about.registration else { return Html::default() };
    let (cluster, command) = (store.world.cluster(), portal.command.as_str());
    let investigators = cluster.investigators();
    let sponsors =
        investigators.iter().map(|it| Choice::new(&it.role_id, &format!("Member, sponsored by {}", it.user)));
    let choices: Vec<Choice> =
        std::iter::once(Choice::new("", "Principal investigator")).chain(sponsors).collect();
    let onsubmit = {
        let (store, name, sponsor, problem) =
            (store.clone(), name.clone(), sponsor.clone(), problem.setter());
        let command = command.to_owned();
        move |event: SubmitEvent| {
            event.prevent_default();
            let sponsor = Some(sponsor.as_str()).filter(|id| !id.is_empty());
            let draft = store.world.cluster().draft_application(name.trim(), sponsor);
            if let Ok(application) = &draft {
                let role = sponsor.map_or("--pi".to_owned(), |id| format!("--sponsor={id}"));
                let line = format!("{command} register {} {role}", application.user);
                store.dispatch(Action::Control(Control::Act(session::Action::Command(line))));
                name.set(String::new());
            }
            problem.set(draft.err());
        }
    };
    let set = |state: &UseStateHandle<String>| {
        let state = state.setter();
        Callback::from(move |text| state.set(text))
    };
    let rows = investigators.iter().map(|it| {
        let members = if it.members.is_empty() { "–".to_owned() } else { it.members.join(", ") };
        let cells = vec![
            it.user.as_str().into(),
            html! { <code>{ &it.role_id }</code> },
            it.project.as_str().into(),
            members.into(),
        ];
        Row { cells, ..Row::default() }
    });
    html! {
        <Card title={format!("Get an account at {}", portal.portal)} class="portal">
            <div class="card-section stack">
                <p class="faint">
                    { "A principal investigator registers first, and gets a default project once an administrator approves. " }
                    { "Members then name that sponsor, who approves them." }
                </p>
                <form {onsubmit}>
                    <TextField label="Username" placeholder="as in erin" value={(*name).clone()} invalid={problem.is_some()} onchange={set(&name)} />
                    <Select label="Role" value={(*sponsor).clone()} {choices} onchange={set(&sponsor)} />
                    <button class="button primary">{ "Register" }</button>
                </form>
                if let Some(problem) = &*problem { <p role="alert" data-tone="danger">{ problem }</p> }
                <div aria-live="polite">
                    { for cluster.applications.iter().map(|application| progress(&store, command, application)) }
                </div>
            </div>
            { table("Table of investigators", COLUMNS, rows.collect()) }
        </Card>
    }
}

fn progress(store: &Store, command: &str, application: &Application) -> Html {
    let (user, approver) = (&application.user, store.world.cluster().approver(application));
    let decide = |verb: &str, label: String, look| {
        let line = format!("sudo -u {approver} {command} {verb} {user}");
        html! { <Button {label} {look} title={line.clone()} onclick={act(store, session::Action::Command(line.clone()))} /> }
    };
    let (state, next) = match application.decision {
        None => (
            badge(Tone::Warning, &format!("Waiting for {approver}")),
            html! { <>{ decide("decline", "Decline".into(), Look::Quiet) }{ decide("approve", format!("Approve as {approver}"), Look::Plain) }</> },
        ),
        Some(Decision::Declined) => (badge(Tone::Danger, "Declined"), Html::default()),
        Some(Decision::Approved) => {
            let settings = Settings { user: user.clone(), ..Settings::clone(&store.settings) };
            let onclick = on(store, move |()| Action::Configure(settings.clone()));
            let disabled = store.settings.user == *user;
            (
                badge(Tone::Good, "Active"),
                html! { <Button label={format!("Log in as {user}")} {disabled} {onclick} /> },
            )
        }
    };
    let role = application
        .sponsor
        .as_ref()
        .map_or("principal investigator".to_owned(), |it| format!("sponsored by {it}"));
    html! {
        <div class="row application" role="group" aria-label={format!("Application of {user}")}>
            <p><strong>{ user }</strong>{ " " }<span class="faint">{ role }</span>{ " " }{ state }</p>
            { next }
        </div>
    }
}
