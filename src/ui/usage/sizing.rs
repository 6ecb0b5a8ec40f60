//! What a job wasted, and the directives that would not.

use yew::prelude::*;

use crate::advice::sizing::{Change, Ending, Finding, Measured, Sizing, apply_changes, script_as_submitted};
use crate::sched::Job;
use crate::shell::files::path;
use crate::ui::components::{Button, Card, Look, meter, prose};
use crate::ui::draft::FILE_NAME;
use crate::ui::frame::View;
use crate::ui::state::{Action, Store};
use crate::units::format_cost;

/// For a job that ran here.
pub fn card(store: &Store, job: &Job) -> Html {
    let cluster = store.world.cluster();
    let Some(measured) = Measured::of_job(cluster, job) else { return Html::default() };
    let sizing = Sizing::of(store.simulation().site(), measured);
    let apply = match script_as_submitted(cluster, job).zip(cluster.jobs.submitted(job).cloned()) {
        None => apply_to_draft(store, &sizing.changes),
        Some((script, submitted)) => {
            let (store, changes) = (store.clone(), sizing.changes.clone());
            Callback::from(move |()| {
                let file_name = submitted.command.as_deref().map_or(FILE_NAME, path::base_name).to_owned();
                let arguments =
                    shlex::try_join(submitted.arguments.iter().map(String::as_str)).unwrap_or_default();
                // The job's own options are in the script now, where the advice can change them.
                store.dispatch(Action::SetOverrides(String::new()));
                store.dispatch(Action::SetArguments(arguments));
                store.dispatch(Action::Open { file_name, script: apply_changes(&script, &changes) });
                store.dispatch(Action::Show(View::Compose));
            })
        }
    };
    html! { <Card title="Right-size it">{ advice(store, &sizing, apply) }</Card> }
}

pub fn apply_to_draft(store: &Store, changes: &[Change]) -> Callback<()> {
    let (store, changes) = (store.clone(), changes.to_vec());
    Callback::from(move |()| {
        let (file_name, script) =
            (store.draft.file_name.clone(), apply_changes(&store.draft.script, &changes));
        store.dispatch(Action::Open { file_name, script });
        store.dispatch(Action::Show(View::Compose));
    })
}

pub fn advice(store: &Store, sizing: &Sizing, apply: Callback<()>) -> Html {
    let unit = &store.site.about.billing.unit;
    let waste = sizing.waste_cost().zip(sizing.cost).filter(|_| sizing.job.ending == Ending::Completed);
    html! {
        <div class="card-section sizing">
            <div class="stack">
                <ul>{ for sizing.findings.iter().map(|finding| line(finding, unit)) }</ul>
                if let Some((waste, cost)) = waste {
                    <p class="small-print">{ format!("Of the {} {unit} that it cost, {} paid for what it left unused.", format_cost(cost), format_cost(waste)) }</p>
                }
            </div>
            <div class="stack">
                <p><strong>{ sizing.verdict(unit, format_cost) }</strong></p>
                if !sizing.changes.is_empty() {
                    <pre class="verbatim">{ sizing.directives().join("\n") }</pre>
                    <div><Button label="Apply in Compose" look={Look::Primary} onclick={apply} /></div>
                }
                if !sizing.notes.is_empty() { <p class="small-print">{ prose(&sizing.notes.join(" ")) }</p> }
            </div>
        </div>
    }
}

fn line(Finding { resource, asked, used }: &Finding, unit: &str) -> Html {
    let (amount, bar, remark) = match used {
        Ok(used) => {
            let cost = used
                .waste_cost
                .filter(|&cost| cost > 0.0)
                .map(|cost| format!(", {} {unit}", format_cost(cost)))
                .unwrap_or_default();
            let waste = (!used.waste.is_empty()).then(|| format!("Unused: {}{cost}", used.waste));
            let amount = if used.share.is_some() {
                format!("{}, of {asked}", used.amount)
            } else {
                used.amount.clone()
            };
            (amount, used.share.map(meter), Html::from(waste.unwrap_or_default()))
        }
        Err(why) => (format!("Asked for: {asked}"), None, prose(why)),
    };
    html! { <li><strong>{ *resource }</strong><span>{ amount }</span><span class="faint">{ remark }</span>{ bar }</li> }
}
