//! The list of changes that have not been applied yet.

use yew::prelude::*;

use super::Desk;
use super::comparison::BeforeAndAfter;
use crate::session;
use crate::ui::components::{Button, Card, Icon, Look, Tone, callout};
use crate::ui::player::Control;
use crate::ui::state::{Action, on, use_store};
use crate::world::Change;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub desk: Desk,
}

#[component]
pub fn Changes(Props { desk }: &Props) -> Html {
    let store = use_store();
    let changes = &store.proposed;
    let apply = {
        let (dispatcher, changes) = (store.dispatcher(), changes.clone());
        move |()| {
            dispatcher.dispatch(Action::Control(Control::Act(session::Action::Administer(changes.to_vec()))));
            dispatcher.dispatch(Action::Propose(Vec::new()));
        }
    };
    let item = |(index, (change, refusal)): (usize, (&Change, &Option<String>))| {
        let mut others = changes.to_vec();
        others.remove(index);
        let undo = on(&store, move |()| Action::Propose(others.clone()));
        html! {
            <li>
                <code>{ change.command() }</code>
                <Button label={format!("Undo change {}", index + 1)} icon={Icon::CLOSE} icon_only=true look={Look::Quiet} onclick={undo} />
                if let Some(refusal) = refusal {
                    <div role="alert">{ callout(Tone::Danger, refusal.into()) }</div>
                }
            </li>
        }
    };
    let is_sound = desk.proposal.is_sound();
    let actions = html! {
        if !changes.is_empty() {
            <Button label="Discard" look={Look::Quiet} onclick={on(&store, |()| Action::Propose(Vec::new()))} />
            <Button label="Apply" look={Look::Primary} disabled={!is_sound} onclick={apply} />
        }
    };
    html! {
        <Card title="Changes" class={classes!("admin-changes", changes.is_empty().then_some("empty"))} {actions}>
            if changes.is_empty() {
                <p class="card-section faint">
                    { "None yet. Each edit is listed here as the command that makes it, with its effect on waits and \
                       utilisation. Nothing changes until you apply it." }
                </p>
            } else {
                <ol class="card-section">{ for changes.iter().zip(&desk.proposal.refusals).enumerate().map(item) }</ol>
                if is_sound { <BeforeAndAfter /> }
            }
        </Card>
    }
}
