//! What an import took, assumed and skipped, and the button that puts it to use.

use yew::prelude::*;

use crate::import::{Import, Kind, Remark};
use crate::site::SNAPSHOT_FILE;
use crate::ui::components::{Button, Card, Disclosure, Look, Tone, badge, callout, prose};
use crate::ui::state::Store;

pub fn card(store: &Store, result: &Import, wants_queue: bool) -> Html {
    let Some(site) = &result.site else {
        let stays = format!("Nothing was changed: the site is still {}.", store.site.about.title);
        return html! {
            <Card title="3. Check what was read" actions={badge(Tone::Danger, "Not usable")}>
                <div class="card-section stack">
                    { callout(Tone::Danger, list(&result.remarks)) }
                    <p class="small-print">{ stays }</p>
                </div>
            </Card>
        };
    };
    let has_queue = site.files.0.contains_key(SNAPSHOT_FILE);
    let onclick = {
        let (store, site) = (store.clone(), site.clone());
        Callback::from(move |()| super::open(&store, &site))
    };
    let label = if has_queue { "Use this queue" } else { "Use this site" };
    let group = |remarks: &[Remark]| {
        let (kind, summary) = (remarks[0].kind, remarks.len().to_string());
        html! {
            <Disclosure key={kind.heading()} title={kind.heading()} {summary} open={kind != Kind::Skipped || remarks.len() < 6}>
                { if kind == Kind::Contradiction { callout(Tone::Warning, list(remarks)) } else { list(remarks) } }
            </Disclosure>
        }
    };
    html! {
        <Card title="3. Check what was read" actions={html! { <Button {label} look={Look::Primary} {onclick} /> }}>
            if wants_queue && !has_queue {
                <div class="card-section">{ callout(Tone::Warning, html! { <p>{ prose(&result.why_no_queue()) }</p> }) }</div>
            }
            <div>{ for result.remarks.chunk_by(|a, b| a.kind == b.kind).map(group) }</div>
        </Card>
    }
}

fn list(remarks: &[Remark]) -> Html {
    let place = |remark: &Remark| {
        let (file, line) = remark.file.as_ref().zip(remark.line)?;
        Some(html! { <strong>{ format!("{file}, line {line}: ") }</strong> })
    };
    html! {
        <ul class="remarks">
            for remark in remarks { <li>{ place(remark) }{ prose(&remark.message) }</li> }
        </ul>
    }
}
