//! Sharing a session as a link or a file, and opening one. `docs/reference/compatibility.md` has the formats.

mod banner;
mod dialog;
mod opening;
mod set_aside;
mod shared;

pub use banner::banner;
pub use opening::{FILE_ENDING, open_file};
pub use shared::{download_session, script_link};
use yew::prelude::*;

use self::dialog::ShareDialog;
use super::components::{Button, Icon};
use super::state::use_store;

#[component]
pub fn Share() -> Html {
    let (store, is_open) = (use_store(), use_state_eq(|| false));
    let set_open = |open: bool| {
        let is_open = is_open.setter();
        Callback::from(move |()| is_open.set(open))
    };
    html! {
        <div class="share">
            <Button label="Share" icon={Icon::SHARE} onclick={set_open(true)} />
            if *is_open && store.is_loaded { <ShareDialog onclose={set_open(false)} /> }
        </div>
    }
}
