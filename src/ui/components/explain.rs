//! Words and figures that explain themselves when clicked.

use yew::prelude::*;

use super::use_id;

/// A word that a newcomer may not know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Jargon {
    word: &'static str,
    meaning: &'static str,
}

impl Jargon {
    pub const BACKFILL: Self = Self {
        word: "Backfill",
        meaning: "Starting a job ahead of its turn, when its time limit shows that it will be gone before \
                  the jobs in front need the room. A short, honest limit makes it likelier.",
    };
    pub const FAIR_SHARE: Self = Self {
        word: "Fair share",
        meaning: "The part of your priority that falls as you use the cluster, and recovers as that use \
                  fades into the past.",
    };
    pub const FUTURES: Self = Self {
        word: "Futures",
        meaning: "The queue is played forward many times, with new arrivals and run times drawn afresh. The \
                  large figure is the median wait, and the range is from the 10th to the 90th percentile.",
    };
    pub const GRACE: Self = Self {
        word: "Grace",
        meaning: "The time between a job being chosen for preemption and being stopped, in which it can \
                  save its work or finish.",
    };
    pub const PREEMPTION: Self = Self {
        word: "Preemption",
        meaning: "Stopping a running job to make room for one with a better claim to the node. Whatever it \
                  has not saved is lost.",
    };
    pub const PRIORITY: Self = Self {
        word: "Priority",
        meaning: "The number that orders the queue, highest first. It is the sum of several weighted factors.",
    };
    pub const TRES: Self = Self {
        word: "TRES",
        meaning: "Trackable resources: what Slurm counts and bills, such as CPUs, memory and GPUs.",
    };
}

/// `text`, underlined, with the meaning of `jargon` one click away.
pub fn term(jargon: Jargon, text: &'static str) -> Html {
    html! { <Explained class="term" {text} title={jargon.word} explanation={jargon.meaning} /> }
}

/// `text`, underlined, with more about it one click away. Unlike a tooltip, keys and fingers reach it.
pub fn with_detail(text: &str, title: &'static str, detail: &str) -> Html {
    html! { <Explained class="term" text={text.to_owned()} {title} explanation={detail.to_owned()} /> }
}

/// Marks the figure before it as one that nobody published, and says `why`.
pub fn assumed(why: &str) -> Html {
    html! { <Explained class="assumed" text="assumed" title="Assumed" explanation={why.to_owned()} /> }
}

/// Marks the figures after it as the model's, and says `how` they come about.
pub fn simulated(how: &str) -> Html {
    html! { <Explained class="assumed" text="simulated" title="Simulated" explanation={how.to_owned()} /> }
}

#[derive(PartialEq, Properties)]
struct ExplainedProps {
    class: &'static str,
    text: AttrValue,
    title: &'static str,
    explanation: AttrValue,
}

#[component]
fn Explained(props: &ExplainedProps) -> Html {
    let id = use_id();
    html! {
        <>
            <button type="button" class={props.class} popovertarget={&id} aria-describedby={&id}>{ &props.text }</button>
            <span id={&id} class="popover" popover="auto" role="note">
                <strong>{ props.title }</strong>{ &props.explanation }
            </span>
        </>
    }
}
