//! A place to paste a Slurm error or a pending reason.

use std::rc::Rc;

use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use crate::advice::forecast::Explanation;
use crate::ui::components::{Disclosure, prose};
use crate::ui::worker::{Task, use_task};

#[component]
pub fn Explainer() -> Html {
    let text = use_state(String::new);
    let task = (!text.trim().is_empty()).then(|| Rc::new(Task::Explain((*text).clone())));
    let found = use_task::<Vec<Explanation>>(task.clone()).latest.filter(|_| task.is_some());
    let oninput =
        move |event: InputEvent| text.set(event.target_unchecked_into::<HtmlTextAreaElement>().value());
    html! {
        <Disclosure title="Explain an error" summary="paste what Slurm said">
            <textarea
                class="input pasted"
                rows="3"
                spellcheck="false"
                aria-label="Slurm error or pending reason"
                placeholder="An error from sbatch, the end of a log, or a reason such as QOSMaxGRESPerUser"
                {oninput}
            />
            <div class="stack" role="status">{ found.map(|found| explanations(&found)) }</div>
        </Disclosure>
    }
}

fn explanations(found: &[Explanation]) -> Html {
    html! {
        <>
            for each in found {
                <div class="explanation">
                    <code>{ &each.words }</code>
                    <p>{ prose(&each.cause) }</p>
                    <p class="faint">{ prose(&each.help) }</p>
                </div>
            }
            if found.is_empty() {
                <p class="small-print">{ "Sandbatch knows no Slurm error or pending reason in that text. Try the whole line." }</p>
            }
        </>
    }
}
