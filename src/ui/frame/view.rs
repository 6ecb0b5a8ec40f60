//! The views, and their addresses.

use gloo::utils::{document, window};
use yew::prelude::*;

use crate::ui::cluster::Cluster;
use crate::ui::compose::Compose;
use crate::ui::simulate::Simulate;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    Compose,
    Simulate,
    Cluster,
}

impl View {
    /// In the order of the navigation.
    pub const ALL: &[Self] = &[Self::Compose, Self::Simulate, Self::Cluster];

    pub fn title(self) -> &'static str {
        match self {
            Self::Compose => "Compose",
            Self::Simulate => "Simulate",
            Self::Cluster => "Cluster",
        }
    }

    pub(super) fn html(self) -> Html {
        match self {
            Self::Compose => html! { <Compose /> },
            Self::Simulate => html! { <Simulate /> },
            Self::Cluster => html! { <Cluster /> },
        }
    }

    pub fn fragment(self) -> String {
        format!("#{}", self.title().to_ascii_lowercase())
    }

    pub(super) fn in_address() -> Self {
        let fragment = window().location().hash().unwrap_or_default();
        Self::ALL.iter().copied().find(|view| view.fragment() == fragment).unwrap_or(Self::Compose)
    }

    pub(super) fn put_in_address(self) {
        document().set_title(&format!("{} · Sandbatch", self.title()));
        if Self::in_address() != self {
            // A sandboxed frame may refuse, and the view shows all the same.
            let _ = window().location().set_hash(&self.fragment());
        }
    }
}
