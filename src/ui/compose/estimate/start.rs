//! When and where the job starts, and its standing in the queue.

use yew::prelude::*;

use crate::advice::forecast::{Spread, Why};
use crate::advice::{Figures, Start};
use crate::sched::{Factor, Reason};
use crate::sim::Load;
use crate::site::Subject;
use crate::ui::components::{Disclosure, Jargon, assumed, meter, term};
use crate::ui::import;
use crate::ui::state::Store;
use crate::ui::why::why_html;
use crate::units::{MINUTE, format_number, format_wait, ordinal};

pub fn figure(figures: &Figures) -> Html {
    let (name, value) = match &figures.start {
        Start::Now => ("Starts", "now".to_owned()),
        Start::Predicted(..MINUTE) => ("Likely starts", "now".to_owned()),
        Start::Predicted(wait) => ("Starts in about", format_wait(*wait)),
        Start::ByLimits(wait) => ("Starts within", format_wait(*wait)),
        Start::Unknown(Reason::HeldByUser | Reason::HeldByAdmin) => ("Starts when", "released".to_owned()),
        Start::Unknown(_) => ("Start time", "unknown".to_owned()),
    };
    super::figure(name, value, "")
}

pub fn caption(figures: &Figures) -> Html {
    let (site, allocation) = (figures.site(), &figures.allocation);
    let doubt = allocation.nodes().find_map(|node| site.about.assumed(Subject::Node, &site.node(node).name));
    let partition = &site.partition(allocation.partition).name;
    let certainty = if figures.start == Start::Now { "on" } else { "likely on" };
    let range = figures.forecast.as_ref().map(|forecast| forecast.start).filter(Spread::is_wide);
    html! {
        <>
            if let Some(range) = range {
                <p><strong>{ range.in_words() }</strong>{ " in " }{ term(Jargon::FUTURES, "8 futures of 10") }</p>
            }
            if let Start::Unknown(reason) = &figures.start {
                <p>{ "Reason: " }<strong>{ reason.to_string() }</strong></p>
            } else {
                <p>{ certainty }{ " " }<strong>{ allocation.host_list(site) }</strong>{ doubt.map(assumed) }</p>
            }
            if let Some(place) = figures.place {
                <p><strong>{ ordinal(place.position as usize) }</strong>{ format!(" of {} in line for {partition}", format_number(place.length.into())) }</p>
            } else if figures.start == Start::Now {
                <p>{ format!("{partition} has room for it") }</p>
            }
        </>
    }
}

pub fn caveat(store: &Store) -> Html {
    // A lesson sets up a queue of its own, which no real one can replace.
    if store.learning.is_some() {
        return Html::default();
    }
    let (said, offer) = match store.simulation().snapshot_in_words() {
        Some(said) => (said, "Take a new one"),
        None => (made_up_load(store.settings.load), "Use today's real queue"),
    };
    html! { <>{ said }{ " " }{ import::link(import::QUEUE_ROUTE, offer) }</> }
}

fn made_up_load(load: Load) -> String {
    match load {
        Load::Empty => "The cluster is empty but for the jobs that you submit.".to_owned(),
        _ => format!(
            "The other users' jobs are simulated ({} load), so the start is an illustration.",
            load.name()
        ),
    }
}

pub fn queue(figures: &Figures, why: Option<&Why>) -> Html {
    let priority = &figures.priority;
    let factors = [
        (term(Jargon::FAIR_SHARE, "Fair share"), priority.fair_share),
        ("Time waited".into(), priority.age),
        ("Job size".into(), priority.job_size),
        ("Partition".into(), priority.partition),
        ("QOS".into(), priority.qos),
        ("Account".into(), priority.association),
    ];
    let doubt = figures.site().about.assumed(Subject::Setting, "PriorityWeightFairshare");
    let has_factors = factors.iter().any(|(_, factor)| factor.weight > 0);
    let summary = format!("priority {}", format_number(priority.total().into()));
    html! {
        <Disclosure title="Place in the queue" {summary} open=true>
            { why.map(why_html) }
            <ul class="shares">
                { for factors.into_iter().filter(|(_, factor)| factor.weight > 0).map(|(name, factor)| line(name, factor)) }
                { adjustment("Resources asked for", priority.tres as i64) }
                { adjustment("Nice", -i64::from(priority.nice)) }
            </ul>
            <p class="small-print">
                if has_factors {
                    { "Points of " }{ term(Jargon::PRIORITY, "priority") }{ " from each factor, out of its weight." }
                } else {
                    { "Jobs here are served in the order in which they were submitted." }
                }
                { doubt.map(assumed) }
            </p>
        </Disclosure>
    }
}

fn line(name: Html, factor: Factor) -> Html {
    html! {
        <li>
            <span>{ name }</span>
            { meter(factor.value) }
            <span>
                { format_number(factor.points() as u64) }
                <span class="faint">{ format!(" / {}", format_number(factor.weight.into())) }</span>
            </span>
        </li>
    }
}

fn adjustment(name: &'static str, points: i64) -> Html {
    html! { if points != 0 { <li><span>{ name }</span><span /><span>{ format!("{points:+}") }</span></li> } }
}
