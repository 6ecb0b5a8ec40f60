//! Right-sizing a job of a real cluster, from what its `seff` or `sacct` printed.

use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use super::sizing::{advice, apply_to_draft};
use crate::advice::sizing::{Measured, SACCT_COMMAND, Sizing, read_pasted};
use crate::request::{clean, read_script};
use crate::ui::components::{Card, Choice, Select, Tone, callout, prose, use_id};
use crate::ui::state::use_store;

#[component]
pub fn Pasted() -> Html {
    let (store, id) = (use_store(), use_id());
    let (text, chosen, priced_as) =
        (use_state(AttrValue::default), use_state(|| 0), use_state(|| None::<String>));
    let jobs = use_memo((*text).clone(), |text| (!text.trim().is_empty()).then(|| read_pasted(text)));
    let oninput = {
        let (text, chosen, priced_as) = (text.setter(), chosen.setter(), priced_as.setter());
        move |event: InputEvent| {
            text.set(event.target_unchecked_into::<HtmlTextAreaElement>().value().into());
            chosen.set(0);
            priced_as.set(None);
        }
    };
    let answer = |jobs: &[Measured]| {
        let site = store.simulation().site();
        let place = (jobs.len() - 1).min(*chosen);
        let mut job = jobs[place].clone();
        // The advice goes into the script in Compose, so it must suit that one's tasks.
        let request = read_script(&clean(&store.draft.script).text, &[], 0).request;
        job.complete_from(&request);
        let usual = site.default_partition().map(|id| site.partition(id).name.clone());
        let written = request.partition.filter(|name| site.partition_named(name).is_some());
        job.partition = (*priced_as).clone().or(job.partition).or(written).or(usual);

        let title = |(index, job): (usize, &Measured)| {
            Choice::new(&index.to_string(), &format!("{} {}", job.id, job.name))
        };
        let partitions: Vec<Choice> =
            site.partitions.iter().map(|it| Choice::new(&it.name, &it.name)).collect();
        let (chosen, priced_as) = (chosen.setter(), priced_as.setter());
        let sizing = Sizing::of(site, job);
        html! {
            <>
                <div class="card-section row">
                    if jobs.len() > 1 {
                        <Select
                            label="Job"
                            value={place.to_string()}
                            choices={jobs.iter().enumerate().map(title).collect::<Vec<_>>()}
                            onchange={move |index: String| chosen.set(index.parse().unwrap_or(0))}
                        />
                    }
                    <Select
                        label="Priced as partition"
                        value={sizing.job.partition.clone().unwrap_or_default()}
                        choices={partitions}
                        onchange={move |name| priced_as.set(Some(name))}
                    />
                </div>
                { advice(&store, &sizing, apply_to_draft(&store, &sizing.changes)) }
            </>
        }
    };
    html! {
        <Card title="Right-size a real job">
            <div class="card-section stack">
                <div class="field">
                    <label for={&id}>{ "Output of seff or sacct -P" }</label>
                    <textarea id={&id} class="input usage-paste" rows="5" wrap="off" spellcheck="false" value={(*text).clone()} {oninput} />
                </div>
                <p class="small-print usage-link">
                    { prose(&format!("On your real cluster, run `seff JOBID` or `{SACCT_COMMAND}`. Nothing is uploaded, and the advice applies to the script in Compose.")) }
                </p>
                if let Some(Err(complaint)) = &*jobs {
                    <div role="alert">{ callout(Tone::Warning, html! { <p>{ prose(complaint) }</p> }) }</div>
                }
            </div>
            if let Some(Ok(jobs)) = &*jobs { { answer(jobs) } }
        </Card>
    }
}
