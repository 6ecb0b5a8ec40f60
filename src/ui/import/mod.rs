//! Bringing in a site of one's own, and today's real queue. Both are routes of the Cluster view.

mod intake;
mod queue;
mod report;

use std::rc::Rc;

use yew::prelude::*;

use self::intake::Intake;
pub use self::queue::published_snapshot;
use super::components::{Button, Card, Icon, Look, prose};
use super::frame::View;
use super::host::host;
use super::state::{Action, Notice, Settings, Store, on};
use super::storage::OWN_SITE;
use crate::import::{ImportedSite, pack};
use crate::sim::Load;
use crate::site::SNAPSHOT_FILE;

pub const SITE_ROUTE: &str = "import";
pub const QUEUE_ROUTE: &str = "queue";

const DESCRIBE: &str = "scontrol show config; scontrol show node; scontrol show partition";

/// `None` on any other route.
pub fn view(store: &Store) -> Option<Html> {
    let (title, lead, content) = match store.route.as_str() {
        SITE_ROUTE => ("Your own site", "Simulate your cluster, from what you already have.", own_site()),
        QUEUE_ROUTE => (
            "Today's real queue",
            "Estimate from the jobs that run and wait on your cluster now.",
            html! { <queue::RealQueue /> },
        ),
        _ => return None,
    };
    Some(html! {
        <div class="document stack importer" key={title}>
            <div>
                <h2 class="view-title">{ title }</h2>
                <p class="faint">{ lead }{ " Nothing leaves this browser." }</p>
            </div>
            { content }
        </div>
    })
}

/// A link to one of the two routes.
pub fn link(route: &str, text: &'static str) -> Html {
    html! { <a href={format!("{}/{route}", View::Cluster.fragment())}>{ text }</a> }
}

/// What the Cluster view offers to do with the site.
pub fn site_tools(store: &Store) -> Html {
    let (files, name) = (store.setup(), folder_name(&store.site.config.cluster_name));
    let dispatcher = store.dispatcher();
    let export = Callback::from(move |()| match pack(&name, &files.site) {
        Ok(archive) => host().download(&format!("{name}.tar"), &archive),
        Err(cause) => {
            dispatcher.dispatch(Action::Notify(Notice::new(format!("The site cannot be exported. {cause}."))))
        }
    });
    let go = |route: &'static str| on(store, move |()| Action::Go(View::Cluster, route.into()));
    html! {
        <div class="row">
            <Button label="Use today's real queue" onclick={go(QUEUE_ROUTE)} />
            <Button label="Import your own site" icon={Icon::OPEN} onclick={go(SITE_ROUTE)} />
            <Button label="Export this site" icon={Icon::DOWNLOAD} onclick={export} title="Its folder, as a tar file" />
            if store.settings.site.starts_with(OWN_SITE) && store.visit.is_none() {
                <Button label="Forget this site" look={Look::Quiet} onclick={on(store, |()| Action::ForgetSite)}
                    title="Removes it and its simulations from this browser" />
            }
        </div>
    }
}

fn own_site() -> Html {
    html! {
        <>
            <Card title="1. Get a description">
                <div class="card-section stack">
                    <p>{ "Any user can run this on a login node:" }</p>
                    { command(DESCRIBE) }
                    <p class="small-print">
                        { prose("Or use `slurm.conf` with the files that it includes, `gres.conf` and a `sacctmgr dump`; \
                                 an AWS ParallelCluster YAML file; or a site that was exported from here.") }
                    </p>
                </div>
            </Card>
            <Intake wants_queue=false />
        </>
    }
}

fn command(text: &'static str) -> Html {
    html! { <CopyableCommand {text} /> }
}

#[derive(PartialEq, Properties)]
struct CommandProps {
    text: &'static str,
}

#[component]
fn CopyableCommand(&CommandProps { text }: &CommandProps) -> Html {
    let outcome = use_state(|| None::<bool>);
    let setter = outcome.setter();
    let copy = Callback::from(move |()| {
        let setter = setter.clone();
        wasm_bindgen_futures::spawn_local(
            async move { setter.set(Some(host().copy(text).await.is_truthy())) },
        );
    });
    let said = outcome.map(|is_copied| if is_copied { "Copied" } else { "Select it and copy it by hand." });
    html! {
        <div class="command">
            <pre class="verbatim">{ text }</pre>
            <div class="row">
                <Button label="Copy the command" icon={Icon::COPY} onclick={copy} />
                <span class="small-print" role="status">{ said }</span>
            </div>
        </div>
    }
}

/// Goes to an imported site, under the load that suits it.
fn open(store: &Store, site: &ImportedSite) {
    let has_queue = site.files.0.contains_key(SNAPSHOT_FILE);
    let name = format!("{OWN_SITE}{}", folder_name(&site.cluster_name));
    let load = if has_queue { Load::Snapshot } else { Load::default() };
    let settings = Settings { site: name, load, user: site.user.clone(), ..Settings::default() };
    store.dispatch(Action::OpenImported(settings, Rc::new(site.files.clone())));
    store.dispatch(Action::Go(if has_queue { View::Compose } else { View::Cluster }, String::new()));
}

fn folder_name(cluster: &str) -> String {
    let name: String =
        cluster.chars().filter(|&it| it.is_ascii_alphanumeric() || "-_".contains(it)).take(60).collect();
    if name.is_empty() { "cluster".into() } else { name }
}
