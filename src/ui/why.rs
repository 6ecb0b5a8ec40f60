//! Why a job waits, wherever a waiting job is shown.

use yew::prelude::*;

use super::components::use_kept;
use super::state::use_store;
use crate::advice::forecast::{Why, why_waiting};
use crate::sched::JobId;

/// While time runs, a reason is left for long enough to be read.
const FRAMES_BETWEEN_REASONS: u32 = 30;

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

/// A button that shows it. Until then nothing is worked out or follows the store, since a queue has many rows.
#[component]
pub fn WhyWaiting(&WhyWaitingProps { id }: &WhyWaitingProps) -> Html {
    let opened = use_state(|| None);
    // A row is used again for another job as the queue moves.
    let is_open = *opened == Some(id);
    let onclick = move |_: MouseEvent| opened.set((!is_open).then_some(id));
    let label = format!("Why is job {id} waiting?");
    html! {
        <>
            <button type="button" class="why-button" aria-label={label} aria-expanded={is_open.to_string()} {onclick} />
            if is_open { <Reasons {id} /> }
        </>
    }
}

#[component]
fn Reasons(&WhyWaitingProps { id }: &WhyWaitingProps) -> Html {
    let store = use_store();
    let is_moving = store.player.borrow().is_moving();
    let occasion = store.revision / if is_moving { FRAMES_BETWEEN_REASONS } else { 1 };
    use_kept((id, is_moving, occasion), || {
        let controller = store.simulation().controller();
        let job = controller.job(id).filter(|job| job.is_pending());
        job.map(|job| why_html(&why_waiting(controller, job))).unwrap_or_default()
    })
}
