//! The views, and their addresses.

use yew::prelude::*;

use crate::ui::admin::Admin;
use crate::ui::cluster::Cluster;
use crate::ui::compose::Compose;
use crate::ui::learn::Learn;
use crate::ui::simulate::Simulate;
use crate::ui::usage::Usage;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    Compose,
    Simulate,
    Cluster,
    Usage,
    Learn,
    Admin,
}

impl View {
    /// In the order of the navigation.
    pub const ALL: &[Self] =
        &[Self::Compose, Self::Simulate, Self::Cluster, Self::Usage, Self::Learn, Self::Admin];

    pub fn title(self) -> &'static str {
        match self {
            Self::Compose => "Compose",
            Self::Simulate => "Simulate",
            Self::Cluster => "Cluster",
            Self::Usage => "Usage",
            Self::Learn => "Learn",
            Self::Admin => "Admin",
        }
    }

    pub(super) fn html(self) -> Html {
        match self {
            Self::Compose => html! { <Compose /> },
            Self::Simulate => html! { <Simulate /> },
            Self::Cluster => html! { <Cluster /> },
            Self::Usage => html! { <Usage /> },
            Self::Learn => html! { <Learn /> },
            Self::Admin => html! { <Admin /> },
        }
    }

    pub fn fragment(self) -> String {
        format!("#{}", self.title().to_ascii_lowercase())
    }
}
