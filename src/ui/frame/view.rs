//! The views, and their addresses.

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
}
