//! The design system. `static/styles` has its tokens and the style of each of these.

mod button;
mod data;
mod explain;
mod fields;
mod file_drop;
mod icon;
mod kept;
mod long_list;
mod size;
mod surfaces;
mod window;

use std::cell::Cell;

pub use button::*;
pub use data::*;
pub use explain::*;
pub use fields::*;
pub use file_drop::*;
pub use icon::*;
pub use kept::*;
pub use long_list::*;
pub use size::*;
pub use surfaces::*;
use yew::prelude::*;

/// What a colour means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Neutral,
    Good,
    Info,
    Warning,
    Danger,
}

impl Tone {
    /// The value of a `data-tone` attribute.
    pub fn name(self) -> &'static str {
        match self {
            Self::Neutral => "neutral",
            Self::Good => "good",
            Self::Info => "info",
            Self::Warning => "warning",
            Self::Danger => "danger",
        }
    }

    pub fn icon(self) -> Icon {
        match self {
            Self::Neutral | Self::Info => Icon::INFO,
            Self::Good => Icon::CHECK,
            Self::Warning => Icon::WARNING,
            Self::Danger => Icon::ERROR,
        }
    }
}

/// An element id that no other component has, and that stays the same between renders.
#[hook]
pub fn use_id() -> AttrValue {
    thread_local!(static LAST: Cell<u32> = const { Cell::new(0) });
    let id = use_memo((), |()| AttrValue::from(format!("id{}", LAST.replace(LAST.get() + 1))));
    (*id).clone()
}

/// Gives `#page` this attribute while the component is there and has a value for it, so that styles can
/// follow it. `#page:has(...)` would do, but it makes the browser restyle the whole page at every change.
#[hook]
pub fn use_page_attribute(name: &'static str, value: Option<&'static str>) {
    use_effect_with(value, move |value| {
        let page = value.and_then(|_| gloo::utils::document().get_element_by_id("page"));
        // They fail only for an invalid name.
        page.iter().zip(value).for_each(|(page, value)| _ = page.set_attribute(name, value));
        move || page.iter().for_each(|page| _ = page.remove_attribute(name))
    });
}
