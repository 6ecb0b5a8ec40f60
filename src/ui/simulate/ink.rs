//! What the colours of the map and the charts mean. `simulate.css` says what they are.

use yew::prelude::*;

use crate::advice::scene::Holder;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ink {
    Free,
    OutOfService,
    Other,
    Borrowed,
    Grace,
    Mine,
    MineInGrace,
    /// A start that the scheduler has planned.
    Planned,
    /// Drawn over what has yet to happen.
    Veil,
    Lane,
    Grid,
    Label,
    Strong,
}

impl Ink {
    pub const ALL: [Self; 13] = [
        Self::Free,
        Self::OutOfService,
        Self::Other,
        Self::Borrowed,
        Self::Grace,
        Self::Mine,
        Self::MineInGrace,
        Self::Planned,
        Self::Veil,
        Self::Lane,
        Self::Grid,
        Self::Label,
        Self::Strong,
    ];

    /// The value of a `data-ink` attribute.
    pub fn name(self) -> &'static str {
        match self {
            Self::Free => "free",
            Self::OutOfService => "out",
            Self::Other => "other",
            Self::Borrowed => "borrowed",
            Self::Grace => "grace",
            Self::Mine => "mine",
            Self::MineInGrace => "mine-grace",
            Self::Planned => "planned",
            Self::Veil => "veil",
            Self::Lane => "lane",
            Self::Grid => "grid",
            Self::Label => "label",
            Self::Strong => "strong",
        }
    }

    pub fn swatch(self) -> Html {
        html! { <i class="cell" data-ink={self.name()} /> }
    }
}

impl From<Holder> for Ink {
    fn from(holder: Holder) -> Self {
        match holder {
            Holder::Nobody => Self::Free,
            Holder::OutOfService => Self::OutOfService,
            Holder::Other => Self::Other,
            Holder::Borrower => Self::Borrowed,
            Holder::Leaving => Self::Grace,
            Holder::Me => Self::Mine,
            Holder::MeLeaving => Self::MineInGrace,
        }
    }
}

pub fn legend(entries: Vec<(Ink, Html)>) -> Html {
    html! { <ul class="legend">for (ink, meaning) in entries { <li>{ ink.swatch() }{ meaning }</li> }</ul> }
}
