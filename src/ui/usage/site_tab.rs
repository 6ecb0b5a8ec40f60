//! A tab that an administrator added.

use yew::prelude::*;

use crate::site::{JobTab, TabKind};
use crate::ui::components::{Card, Tone, callout};
use crate::ui::state::use_store;
use crate::world::Printed;

#[derive(PartialEq, Properties)]
pub struct SiteTabProps {
    pub tab: JobTab,
    /// What `%J` stands for.
    pub job: String,
}

#[component]
pub fn SiteTab(SiteTabProps { tab, job }: &SiteTabProps) -> Html {
    let (store, source) = (use_store(), tab.source_for(job));
    // While the clock runs, the command is not run again for each frame.
    let revision = (!store.player.borrow().is_moving()).then_some(store.revision);
    let printed = use_memo((revision, source.clone(), tab.kind), |(_, line, kind)| {
        (*kind == TabKind::Command).then(|| store.world.run_aside(line))
    });
    let Some(Printed { text, status }) = &*printed else {
        return html! {
            <Card title={tab.label.clone()}>
                <div class="card-section stack">
                    <p class="usage-link"><a href={source.clone()} target="_blank" rel="noopener noreferrer">{ source }</a></p>
                    <p class="small-print">{ "It opens in a new window. The job is simulated, so that site will not know it." }</p>
                </div>
            </Card>
        };
    };
    let complaint = match status {
        Some(0) => None,
        Some(status) => Some(format!("The command ended with status {status}.")),
        None => Some("The command was stopped: it took too long, or printed too much.".to_owned()),
    };
    html! {
        <Card title={tab.label.clone()} actions={html! { <code class="faint usage-link">{ source }</code> }}>
            <div class="card-section stack">
                if !text.is_empty() { <pre class="verbatim usage-output" role="group" aria-label="Output" tabindex="0">{ text }</pre> }
                if let Some(complaint) = complaint {
                    { callout(Tone::Warning, html! { <p>{ complaint }</p> }) }
                } else if text.is_empty() {
                    <p class="faint">{ "The command printed nothing." }</p>
                }
            </div>
        </Card>
    }
}
