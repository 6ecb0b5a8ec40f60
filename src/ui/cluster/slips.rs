//! What in a site's own files was skipped, for the administrator who serves them.

use yew::prelude::*;

use crate::site::Site;
use crate::ui::components::{Card, Disclosure};
use crate::ui::state::use_store;
use crate::units::count_of;

/// An imported site has had its report, and a built-in one has no warnings.
#[component]
pub fn Slips() -> Html {
    let store = use_store();
    let findings = use_memo(store.settings.site.clone(), |name| {
        if name.contains('/') { Site::read(&store.files, &[]).findings } else { Vec::new() }
    });
    // Yew can panic over an empty component.
    if findings.is_empty() {
        return html! { <div hidden=true /> };
    }
    html! {
        <Card title="This site's files">
            <Disclosure title="Not taken as written" summary={count_of(findings.len(), "warning")}>
                for finding in findings.iter() {
                    <p><code>{ format!("{}:{}", finding.file, finding.line) }</code>{ " " }{ &finding.diagnostic.message }</p>
                }
            </Disclosure>
        </Card>
    }
}
