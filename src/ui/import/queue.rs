//! Today's real queue: one that the site has published, or the user's own snapshot.

use std::rc::Rc;

use yew::prelude::*;

use super::command;
use super::intake::Intake;
use crate::import::{Input, import};
use crate::input::limits;
use crate::sim::Load;
use crate::site::{SNAPSHOT_FILE, SiteFiles};
use crate::snapshot::{COMMAND, Snapshot, time_in_words};
use crate::ui::assets;
use crate::ui::components::{Button, Card, Icon, Look, Tone, callout, prose};
use crate::ui::frame::View;
use crate::ui::host::host;
use crate::ui::state::{Action, Settings, Store, use_store};
use crate::ui::storage::OWN_SITE;

/// `files` with the snapshot that lies beside the page, or in the folder that `site` is the URL of.
/// `None` if there is none.
pub async fn published_snapshot(site: &str, files: &SiteFiles) -> Result<Option<SiteFiles>, String> {
    if site.starts_with(OWN_SITE) {
        return Ok(None);
    }
    let folder = if site.contains('/') { format!("{}/", site.trim_end_matches('/')) } else { String::new() };
    // Some servers answer with a page of their own where a file is missing.
    let text = assets::fetch(&format!("{folder}{SNAPSHOT_FILE}"), limits::IMPORT).text().await?;
    let Some(text) = text.filter(|text| !text.trim_start().starts_with('<')) else { return Ok(None) };
    let result = import(&[Input { name: SNAPSHOT_FILE.into(), text }], Some(files));
    let cause = match &result.site {
        Some(site) if site.files.0.contains_key(SNAPSHOT_FILE) => return Ok(Some(site.files.clone())),
        Some(_) => result.why_no_queue(),
        None => result.remarks.first().map(ToString::to_string).unwrap_or_default(),
    };
    Err(format!("The snapshot that this site publishes cannot be used. {cause}"))
}

#[component]
pub fn RealQueue() -> Html {
    let store = use_store();
    let published = use_state(|| None::<Result<Rc<SiteFiles>, String>>);
    let (setter, files) = (published.setter(), store.files.clone());
    use_effect_with(store.settings.site.clone(), move |site| {
        let site = site.clone();
        wasm_bindgen_futures::spawn_local(async move {
            setter.set(published_snapshot(&site, &files).await.transpose().map(|found| found.map(Rc::new)));
        });
    });
    html! {
        <>
            { published.as_ref().map(|found| match found {
                Ok(files) => offer(&store, files),
                Err(cause) => callout(Tone::Warning, html! { <p>{ prose(cause) }</p> }),
            }) }
            { in_use(&store) }
            <Card title="1. Run this on the login node">
                <div class="card-section stack">
                    { command(COMMAND) }
                    <p class="small-print">
                        { prose("It only reads: the cluster's set-up, its nodes, jobs and fair shares. On a large cluster, \
                                 add `> snapshot.txt` and bring that file.") }
                    </p>
                </div>
            </Card>
            <Intake wants_queue=true />
        </>
    }
}

fn offer(store: &Store, files: &Rc<SiteFiles>) -> Html {
    let taken =
        files.0.get(SNAPSHOT_FILE).and_then(|text| Some(time_in_words(Snapshot::read(text).ok()?.taken)));
    let said = format!(
        "{} publishes its queue, as it was at {}.",
        store.site.about.title,
        taken.unwrap_or_default()
    );
    let (store, files) = (store.clone(), files.clone());
    let onclick = Callback::from(move |()| {
        let settings = Settings { load: Load::Snapshot, ..Settings::clone(&store.settings) };
        store.dispatch(Action::OpenImported(settings, files.clone()));
        store.dispatch(Action::Go(View::Compose, String::new()));
    });
    html! {
        <div class="card card-section row">
            <p>{ said }</p>
            <Button label="Use the published queue" look={Look::Primary} {onclick} />
        </div>
    }
}

/// The user's own snapshot, and a way to pass it on.
fn in_use(store: &Store) -> Option<Html> {
    let taken = store.simulation().snapshot_time().filter(|_| store.settings.site.starts_with(OWN_SITE))?;
    let text = store.site.snapshot.clone()?;
    let onclick = Callback::from(move |()| {
        Snapshot::read(&text)
            .iter()
            .for_each(|snapshot| host().download(SNAPSHOT_FILE, &snapshot.write_without_names(None)));
    });
    Some(html! {
        <div class="card card-section row">
            <p>{ format!("The queue in use is from a snapshot taken at {}.", time_in_words(taken)) }</p>
            <Button label="Download it without names" icon={Icon::DOWNLOAD} {onclick} />
        </div>
    })
}
