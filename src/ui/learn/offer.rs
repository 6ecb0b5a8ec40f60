//! The line that offers the course on a first visit. It is drawn with the first estimate, so it is small.

use yew::prelude::*;

use super::progress::KEY;
use crate::ui::components::{Button, Icon, Look};
use crate::ui::frame::View;
use crate::ui::state::use_store;
use crate::ui::storage;

const NO_PROGRESS: &str = r#"{"format":1,"completed":[]}"#;

#[component]
pub fn Offer() -> Html {
    let (store, is_declined) = (use_store(), use_state(|| false));
    let is_offered = !*is_declined && store.view == View::Compose && store.visit.is_none();
    let onclick = Callback::from(move |()| {
        if storage::read(KEY).is_none() {
            storage::write(KEY, NO_PROGRESS);
        }
        is_declined.set(true);
    });
    html! {
        if is_offered && storage::read(KEY).is_none() {
            <section class="course-offer" aria-label="For newcomers">
                <p>{ "New to Slurm? " }<a href={View::Learn.fragment()}>{ "Take the one-hour course" }</a></p>
                <Button label="No thanks" icon={Icon::CLOSE} icon_only=true look={Look::Quiet} {onclick} />
            </section>
        }
    }
}
