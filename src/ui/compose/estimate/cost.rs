//! What the job costs, and which resource makes it so.

use yew::prelude::*;

use crate::advice::usage::{format_energy, format_grams};
use crate::advice::{Figures, Rental, instance_assumptions};
use crate::sched::BillItem;
use crate::ui::components::{Disclosure, Jargon, assumed, meter, term};
use crate::units::{Tres, count_of, format_cost, format_duration_words, format_memory_words};

pub fn figure(figures: &Figures) -> Html {
    let unit = &figures.site().about.billing.unit;
    match figures.total_cost() {
        Some(cost) => super::figure("Costs up to", format_cost(cost), unit),
        None => super::figure("Costs each hour", format_cost(figures.bill.rate), unit),
    }
}

pub fn caption(figures: &Figures) -> Html {
    let tasks = figures.times_charged();
    let expected = figures.expected_run_time().filter(|&length| length < figures.time_limit);
    let limit = match figures.cost() {
        None => "It has no time limit".to_owned(),
        Some(_) if figures.tasks > 1 && figures.rental.is_some_and(|rental| rental.tasks_together > 1) => {
            format!("for {} that share instances", count_of(figures.tasks, "task"))
        }
        Some(each) if figures.tasks > 1 => {
            format!("{} of {} each", count_of(figures.tasks, "task"), format_cost(each))
        }
        Some(_) => format!("at its limit of {}", format_duration_words(figures.time_limit)),
    };
    html! {
        <>
            <p>{ limit }{ figures.assumed_weights().map(assumed) }</p>
            if let Some(length) = expected {
                <p>
                    <strong>{ format_cost(tasks * figures.cost_for(length)) }</strong>
                    { format!(" if {} {}", if figures.tasks > 1 { "each takes" } else { "it takes" }, format_duration_words(length)) }
                </p>
            }
        </>
    }
}

pub fn small_print(figures: &Figures) -> String {
    let billing = &figures.site().about.billing;
    let date = billing.weights_date.as_ref().map(|date| format!("Weights as of {date}. "));
    date.unwrap_or_default() + &billing.meaning
}

pub fn breakdown(figures: &Figures) -> Html {
    html! { <>{ by_resource(figures) }{ energy(figures) }</> }
}

fn energy(figures: &Figures) -> Html {
    let energy = figures.expected_energy();
    let summary = format!("about {} · {} CO₂e", format_energy(energy.joules), format_grams(energy.grams));
    let subject = if figures.tasks > 1 { "each task runs" } else { "it runs" };
    html! {
        <Disclosure title="Energy" {summary}>
            <p class="small-print">{ format!("Simulated, if {subject} for {}. {}", format_duration_words(energy.length), energy.basis) }</p>
        </Disclosure>
    }
}

fn by_resource(figures: &Figures) -> Html {
    if let Some(rental) = figures.rental {
        return rented(figures, rental);
    }
    let bill = &figures.bill;
    let mut items: Vec<&BillItem> = bill.items.iter().filter(|item| item.amount > 0).collect();
    items.sort_by(|left, right| right.worth().total_cmp(&left.worth()));
    let opening = match items.iter().any(|item| item.rate < item.worth()) {
        true => "It pays only for the dearest ",
        false => "It pays for each ",
    };
    let summary = format!("{} an hour", format_cost(bill.rate));
    html! {
        <Disclosure title="Cost by resource" {summary} open=true>
            <ul class="shares">{ for items.into_iter().map(|item| line(item, bill.rate)) }</ul>
            <p class="small-print">
                { opening }{ term(Jargon::TRES, "resource") }
                { " that it holds, used or not. Slurm drops the fraction and shows " }
                <code>{ format!("billing={}", bill.whole_units()) }</code>{ "." }
            </p>
        </Disclosure>
    }
}

/// Instances are paid for whole, and also before and after the job runs.
fn rented(figures: &Figures, rental: Rental) -> Html {
    let (site, node) = (figures.site(), figures.allocation.shares[0].node);
    let length = figures.cost().map_or(crate::units::HOUR, |_| figures.time_limit);
    let total = figures.cost_for(length);
    let parts = [
        ("Booting", rental.boot_time, rental.boot_cost),
        ("Running", length, total - rental.overhead()),
        ("Idle afterwards", site.idle_time_of(node).unwrap_or(0), rental.idle_cost),
    ];
    let kind = site.instance_of(node).map_or("", |instance| &instance.kind);
    let doubts = instance_assumptions(site).collect::<Vec<_>>().join(" ");
    let summary = format!("{} an hour", format_cost(figures.bill.rate));
    html! {
        <Disclosure title="Cost of the instances" {summary} open=true>
            <ul class="shares">
                for (name, length, cost) in parts.into_iter().filter(|part| part.2 > 0.0) {
                    <li>
                        <span>{ name }<span class="faint">{ format!(" {}", format_duration_words(length)) }</span></span>
                        { meter(cost / total) }
                        <span>{ format_cost(cost) }</span>
                    </li>
                }
            </ul>
            <p class="small-print">
                { format!("{} × ", figures.allocation.shares.len()) }<code>{ kind }</code>
                { ", however little of it the job uses. Jobs that share an instance split its price." }
                if !doubts.is_empty() { { assumed(&doubts) } }
            </p>
        </Disclosure>
    }
}

fn line(item: &BillItem, total: f64) -> Html {
    let (amount, weight) = match &item.resource {
        Tres::Memory => {
            (format_memory_words(item.amount), format!("{} a GB", format_cost(item.weight * 1024.0)))
        }
        resource => {
            let amount = match resource {
                Tres::Cpu => count_of(item.amount, "CPU"),
                Tres::Gpu => count_of(item.amount, "GPU"),
                Tres::GpuOfType(kind) => count_of(item.amount, &format!("{kind} GPU")),
                Tres::Node => count_of(item.amount, "node"),
                other => format!("{} {other}", item.amount),
            };
            (amount, format_cost(item.weight))
        }
    };
    html! {
        <li class={(item.rate < item.worth()).then_some("uncharged")}>
            <span>{ amount }<span class="faint">{ format!(" at {weight}") }</span></span>
            { meter(if total > 0.0 { item.worth() / total } else { 0.0 }) }
            <span>
                { format_cost(item.worth()) }
                if item.rate < item.worth() { <span class="unseen">{ ", not charged" }</span> }
            </span>
        </li>
    }
}
