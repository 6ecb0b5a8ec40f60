//! The Usage view: a summary of recent jobs, and at `#usage/ID` one job's page.

mod chart;
mod examples;
mod gpu_accounting;
mod history;
mod job;
mod metrics;
mod pasted;
mod site_tab;
mod sizing;
mod summary;
mod tab_editor;
mod totals;

pub use tab_editor::TabEditor;
use web_sys::Element;
use yew::prelude::*;

use super::components::{Button, Icon, Tone, badge};
use super::files;
use super::frame::View;
use super::host::host;
use super::state::{Store, use_store};
use crate::sched::JobId;

#[component]
pub fn Usage() -> Html {
    let (store, element) = (use_store(), use_node_ref());
    // A job's page begins at its top, however far down the list its link was.
    use_effect_with(store.route.clone(), {
        let element = element.clone();
        move |_| {
            element
                .cast::<Element>()
                .and_then(|own| own.parent_element())
                .inspect(|view| view.set_scroll_top(0));
        }
    });
    html! {
        <div ref={element} class="document stack usage">
            { match store.route.as_str() {
                "" => html! { <>{ parts(&store) }<summary::Summary /></> },
                files::ROUTE => html! { <>{ parts(&store) }<files::StoragePanel /></> },
                job => html! { <job::JobPage key={job} /> },
            } }
        </div>
    }
}

fn parts(store: &Store) -> Html {
    let (messages, shows_jobs) = (files::message_count(store), store.route.is_empty());
    html! {
        <nav class="usage-tabs usage-parts" aria-label="Parts of Usage">
            <a href={View::Usage.fragment()} aria-current={shows_jobs.then_some("true")}>{ "Jobs" }</a>
            <a href={format!("{}/{}", View::Usage.fragment(), files::ROUTE)} aria-current={(!shows_jobs).then_some("true")}>
                { "Storage and mail" }
                if messages > 0 { { " " }{ badge(Tone::Info, &messages.to_string()) } }
            </a>
        </nav>
    }
}

/// Of a job's page.
pub fn address_of(job: JobId) -> String {
    format!("{}/{job}", View::Usage.fragment())
}

fn export_button(file_name: String, text: impl Fn() -> String + 'static) -> Html {
    let onclick = Callback::from(move |()| host().download(&file_name, &text()));
    html! { <Button label="Export CSV" icon={Icon::DOWNLOAD} {onclick} /> }
}
