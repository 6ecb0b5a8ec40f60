//! Why a job waits, wherever a waiting job is shown.

use yew::prelude::*;

use super::state::use_store;
use crate::advice::forecast::{Why, why_waiting};
use crate::sched::JobId;

pub fn why_html(why: &Why) -> Html {
    html! {
        <div class="why">
            <p>{ why.causes.join(" ") }</p>
            if !why.ahead.is_empty() {
                <ul aria-label="Ahead of it">{ for why.ahead.iter().map(|rival| html! { <li>{ rival }</li> }) }</ul>
            }
        </div>
    }
}

#[derive(PartialEq, Properties)]
pub struct WhyWaitingProps {
    pub id: JobId,
}

/// A button that shows it. Nothing is worked out until then, since a queue has many rows.
#[component]
pub fn WhyWaiting(&WhyWaitingProps { id }: &WhyWaitingProps) -> Html {
    let (store, opened) = (use_store(), use_state(|| None));
    // A row is used again for another job as the queue moves.
    let is_open = *opened == Some(id);
    let onclick = move |_: MouseEvent| opened.set((!is_open).then_some(id));
    let controller = store.simulation().controller();
    let job = controller.job(id).filter(|job| is_open && job.is_pending());
    let label = format!("Why is job {id} waiting?");
    html! {
        <>
            <button type="button" class="why-button" aria-label={label} aria-expanded={is_open.to_string()} {onclick} />
            { job.map(|job| why_html(&why_waiting(controller, job))) }
        </>
    }
}
