//! One job's page: its heading, and its tabs.

use std::rc::Rc;

use web_sys::HtmlElement;
use yew::prelude::*;

use super::metrics::Metrics;
use super::site_tab::SiteTab;
use super::totals::{assumed_mark, simulated_mark};
use super::{TabEditor, export_button, gpu_accounting};
use crate::advice::holdings;
use crate::advice::usage::timeline_in_csv;
use crate::commands::metering::JobUsage;
use crate::sched::JobId;
use crate::session::Goal;
use crate::site::Site;
use crate::ui::components::{Button, Icon, Look, Same, Tone, callout, state_badge, use_id};
use crate::ui::frame::View;
use crate::ui::player::{Control, control};
use crate::ui::state::{Store, use_store};

/// A site's tab with one of these labels takes that one's place.
const METRICS: &str = "Metrics";
const GPU_ACCOUNTING: &str = "GPU accounting";

#[component]
pub fn JobPage() -> Html {
    let (store, id, strip) = (use_store(), use_id(), use_node_ref());
    let (chosen, is_editing) = (use_state(|| METRICS.to_owned()), use_state(|| false));
    let usage = use_memo(store.revision, |_| {
        JobUsage::of(store.world.cluster(), JobId(store.route.parse().ok()?)).map(Rc::new)
    });
    let back = html! { <a href={View::Usage.fragment()}>{ "All jobs" }</a> };
    let Some(usage) = &*usage else {
        let content =
            html! { <p>{ format!("No job {} has been submitted here. ", store.route) }{ back }</p> };
        return callout(Tone::Info, content);
    };
    let site = store.simulation().site();
    let own = &site.about.job_tabs.tabs;
    let added =
        own.iter().map(|tab| tab.label.as_str()).filter(|label| ![METRICS, GPU_ACCOUNTING].contains(label));
    let labels: Vec<String> = [METRICS, GPU_ACCOUNTING].into_iter().chain(added).map(String::from).collect();
    let current = labels.iter().position(|label| *label == *chosen).unwrap_or(0);

    let onkeydown = {
        let (labels, chosen, strip) = (labels.clone(), chosen.setter(), strip.clone());
        move |event: KeyboardEvent| {
            let next = match event.key().as_str() {
                "ArrowRight" => (current + 1) % labels.len(),
                "ArrowLeft" => (current + labels.len() - 1) % labels.len(),
                "Home" => 0,
                "End" => labels.len() - 1,
                _ => return,
            };
            event.prevent_default();
            chosen.set(labels[next].clone());
            focus_child(&strip, next);
        }
    };
    let tab = |(index, label): (usize, &String)| {
        let (chosen, own, is_current) = (chosen.setter(), label.clone(), index == current);
        html! {
            <button
                type="button"
                role="tab"
                id={format!("{id}-{index}")}
                aria-selected={is_current.to_string()}
                aria-controls={&id}
                tabindex={if is_current { "0" } else { "-1" }}
                onclick={move |_| chosen.set(own.clone())}
            >{ label }</button>
        }
    };
    let toggle = {
        let is_editing = is_editing.clone();
        move |()| is_editing.set(!*is_editing)
    };
    html! {
        <>
            { heading(&store, site, usage, back) }
            <div class="usage-tabs">
                <div ref={strip} role="tablist" aria-label="The job’s tabs" {onkeydown}>{ for labels.iter().enumerate().map(tab) }</div>
                <Button label={if *is_editing { "Done editing" } else { "Edit tabs" }} icon={Icon::PENCIL} look={Look::Quiet} onclick={toggle} />
            </div>
            if *is_editing { <TabEditor /> }
            <div id={&id} class="stack usage-panel" role="tabpanel" aria-labelledby={format!("{id}-{current}")}>
                if let Some(tab) = own.iter().find(|tab| tab.label == labels[current]) {
                    <SiteTab tab={tab.clone()} job={usage.command_id()} />
                } else if labels[current] == METRICS {
                    <Metrics usage={Same(usage.clone())} />
                } else {
                    { gpu_accounting::card(site, usage) }
                }
            </div>
        </>
    }
}

fn heading(store: &Store, site: &Rc<Site>, usage: &Rc<JobUsage>, back: Html) -> Html {
    let job = &usage.job;
    let partition = &site.partition(job.partition()).name;
    let place = usage.runs.last().map_or(format!("In {partition}"), |run| {
        format!("{} on {}, in {partition}", holdings(&run.allocation), run.allocation.host_list(site))
    });
    let export = {
        let (site, usage) = (site.clone(), usage.clone());
        export_button(format!("job-{}.csv", job.id), move || timeline_in_csv(&site, &usage))
    };
    let goal = Goal::JobEnds(job.id);
    html! {
        <div class="usage-heading">
            <div class="usage-introduction">
                <p class="small-print">{ back }</p>
                <div class="row">
                    <h2 class="view-title">{ format!("{} {}", job.label(), job.name) }</h2>
                    { state_badge(job.shown_state().0) }
                </div>
                <p class="faint">
                    { format!("{place}, for {}", site.accounts.user(job.user).name) }
                    { simulated_mark(site) }{ assumed_mark(site, usage) }
                </p>
            </div>
            <div class="row">
                if !job.is_finished() {
                    <Button label="Run until it ends" icon={Icon::FORWARD} onclick={control(store, move |()| Control::Run(goal))} />
                }
                if !usage.runs.is_empty() { { export } }
            </div>
        </div>
    }
}

fn focus_child(parent: &NodeRef, index: usize) -> Option<()> {
    let child =
        parent.cast::<HtmlElement>()?.query_selector(&format!(":nth-child({})", index + 1)).ok()??;
    wasm_bindgen::JsCast::dyn_into::<HtmlElement>(child).ok()?.focus().ok()
}
