//! What the changes would do to waits and utilisation, and for whom.

use yew::prelude::*;

use crate::advice::policy::{Comparison, FUTURES, Pair, SPAN, Service};
use crate::ui::components::{Column, Disclosure, Row, Tone, badge, meter, table};
use crate::ui::state::use_store;
use crate::ui::worker::{Progress, Task, use_task};
use crate::units::{
    DAY, MINUTE, Seconds, count_of, format_cost, format_duration_words, format_number, format_wait,
};

/// How many of those who gain most, and of those who lose most, are named.
const NAMED: usize = 3;

#[component]
pub fn BeforeAndAfter() -> Html {
    let store = use_store();
    let task = use_memo(store.proposed.clone(), |changes| Task::Policy(changes.to_vec()));
    let Progress { value: comparison, failure, .. } = use_task::<Comparison>(Some(task));
    if let Some(failure) = failure {
        return html! { <p class="card-section" role="alert">{ format!("The comparison stopped. {failure}") }</p> };
    }
    let done = comparison.as_ref().map_or(0, |comparison| comparison.futures);
    let span = count_of(SPAN / DAY, "day");
    html! {
        <>
            <div class="card-section stack">
                <h3>{ "Before and after" }</h3>
                <p class="small-print" role="status">
                    if done < FUTURES {
                        { format!("Simulating the next {span}: {done} of {FUTURES} futures done.") }
                    } else {
                        { format!("The next {span}, averaged over {FUTURES} simulated futures with the same jobs on both \
                                   sides. Any change reshuffles the queue, so a small difference may be chance.") }
                    }
                </p>
                if done < FUTURES { { meter(f64::from(done) / f64::from(FUTURES)) } }
            </div>
            if let Some(comparison) = &comparison { { results(comparison, &store.site.about.billing.unit) } }
        </>
    }
}

fn results(comparison: &Comparison, unit: &str) -> Html {
    let all = &comparison.all;
    if all.before == Service::default() && all.after == Service::default() {
        return html! { <p class="card-section">{ "No job runs or waits. Choose another load above to compare on." }</p> };
    }
    let percent = |share: Option<f64>| share.map(|share| format!("{:.1}%", 100.0 * share));
    let futures = f64::from(comparison.futures);
    let count = |total: u64| Some(format_number((total as f64 / futures).round() as u64));
    let figure = |name: &str, of: &dyn Fn(&Service) -> Option<String>| {
        Some(Row {
            cells: vec![name.into(), of(&all.before)?.into(), of(&all.after)?.into()],
            ..Row::default()
        })
    };
    let is_any_refused = all.before.refused + all.after.refused > 0;
    let figures = [
        figure("Mean wait", &|side| Some(wait_in_words(side.mean_wait()))),
        figure("GPUs in use", &|side| percent(comparison.gpu_use(side))),
        figure("CPUs in use", &|side| percent(comparison.cpu_use(side))),
        figure("Jobs started", &|side| count(side.started)),
        figure("Jobs left waiting", &|side| count(side.jobs - side.started)),
        figure("Jobs refused", &|side| count(side.refused).filter(|_| is_any_refused)),
        figure(&format!("Billed, in {unit}"), &|side| Some(format_cost(side.cost / futures))),
    ];
    let columns = [Column::Text("Whole cluster"), Column::Number("Before"), Column::Number("After")];
    let users = extremes(&comparison.users);
    html! {
        <>
            { table("The whole cluster, before and after", &columns, figures.into_iter().flatten().collect()) }
            <Disclosure title="Who gains and who loses" open=true>
                if users.is_empty() {
                    <p class="faint">{ "Nobody's mean wait moves by a minute." }</p>
                } else {
                    { waits("User", users) }
                }
            </Disclosure>
            <Disclosure title="By account">{ waits("Account", comparison.accounts.iter().collect()) }</Disclosure>
            <Disclosure title="By partition">{ waits("Partition", comparison.partitions.iter().collect()) }</Disclosure>
        </>
    }
}

/// `pairs` run from the greatest gain to the greatest loss.
fn extremes(pairs: &[Pair]) -> Vec<&Pair> {
    let gains = pairs.iter().take(NAMED).filter(|pair| pair.wait_change() <= Some(-MINUTE));
    let last = &pairs[pairs.len().saturating_sub(NAMED)..];
    gains.chain(last.iter().filter(|pair| pair.wait_change() >= Some(MINUTE))).collect()
}

fn waits(subject: &str, pairs: Vec<&Pair>) -> Html {
    let columns = [Column::Text(subject), Column::Number("Mean wait"), Column::Number("Change")];
    let row = |pair: &Pair| {
        let change = match pair.wait_change() {
            Some(change) if change <= -MINUTE => badge(Tone::Good, &format!("−{}", format_wait(-change))),
            Some(change) if change >= MINUTE => badge(Tone::Warning, &format!("+{}", format_wait(change))),
            _ => "–".into(),
        };
        Row {
            cells: vec![(&pair.name).into(), wait_in_words(pair.after.mean_wait()).into(), change],
            ..Row::default()
        }
    };
    table(&format!("Waits by {}", subject.to_lowercase()), &columns, pairs.into_iter().map(row).collect())
}

fn wait_in_words(wait: Option<Seconds>) -> String {
    match wait {
        None => "no jobs".to_owned(),
        Some(..MINUTE) => "none".to_owned(),
        Some(wait) => format_duration_words(wait / MINUTE * MINUTE),
    }
}
