//! A card for each of the user's storage areas.

use yew::prelude::*;

use crate::commands::{Allowance, Cluster};
use crate::shell::files::{Holder, Meter};
use crate::site::{StorageArea, StorageKind, Subject};
use crate::ui::components::{Tone, assumed, badge, callout, meter};
use crate::units::count_of;
use crate::units::format_number;
use crate::units::ordinal;
use crate::units::{Time, format_bytes_words, format_duration_words};

/// From this share of a limit on, its bar warns.
const NEARLY_FULL: f64 = 0.9;

pub fn cards(cluster: &Cluster, user: &str) -> Html {
    let (areas, allowances) = (&cluster.simulation.site().about.storage, cluster.allowances(user));
    let of_jobs = areas.iter().filter(|area| area.is_for_each("job"));
    html! {
        if areas.is_empty() {
            { callout(Tone::Info, html! { <p>{ "This site describes no storage, so nothing here has a quota or expires." }</p> }) }
        } else {
            <ul class="areas" aria-label="Storage areas">
                for allowance in &allowances {
                    { card(cluster, &areas[allowance.area], &allowance.folder, usage(cluster, &areas[allowance.area], allowance)) }
                }
                for area in of_jobs {
                    { card(cluster, area, &area.path_for(user).replace("{job}", "JOB"), Html::default()) }
                }
            </ul>
        }
    }
}

fn card(cluster: &Cluster, area: &StorageArea, folder: &str, usage: Html) -> Html {
    let title = match area.kind {
        StorageKind::Home => "Home",
        StorageKind::User => "Your folder",
        StorageKind::Project => "Project",
        StorageKind::Scratch => "Scratch",
        StorageKind::Datasets => "Datasets",
        StorageKind::NodeLocal => "On the node",
    };
    // Nobody can lose work in an area that they cannot write to.
    let backup = area.backed_up.filter(|_| !area.read_only).map(|is_backed_up| match is_backed_up {
        true => badge(Tone::Good, "Backed up"),
        false => badge(Tone::Warning, "No backup"),
    });
    let purge = area.purge.as_ref().map(|purge| {
        let when = purge
            .day_of_month
            .map_or("Each day".to_owned(), |day| format!("On the {}", ordinal(day as usize)));
        format!(" {when}, files that nobody has used for {} are deleted.", count_of(purge.days, "day"))
    });
    html! {
        <li class="card area">
            <div class="row">
                <h3>{ title }{ cluster.simulation.site().about.assumed(Subject::Storage, &area.path).map(assumed) }</h3>
                if area.read_only { { badge(Tone::Neutral, "Read-only") } }
                { backup }
            </div>
            <code>{ folder }</code>
            { usage }
            <p class="small-print">{ &area.description }{ purge }</p>
        </li>
    }
}

fn usage(cluster: &Cluster, area: &StorageArea, allowance: &Allowance) -> Html {
    let (now, bytes) = (cluster.simulation.now(), |bytes| format_bytes_words(bytes, area.base()));
    if area.read_only {
        let all = cluster.quota_in(area, &Holder::Everyone).unwrap_or_default();
        return html! { <p class="area-gauge"><strong>{ bytes(all.bytes.used) }</strong>{ " to read" }</p> };
    }
    let whose = if allowance.is_group { format!(" for {}", allowance.holder) } else { String::new() };
    let quota = allowance.quota;
    html! {
        <>
            { gauge(&quota.bytes, &bytes, &whose, now) }
            if quota.files.allowance().is_some() { { gauge(&quota.files, &format_number, " files", now) } }
        </>
    }
}

fn gauge(figures: &Meter, show: &dyn Fn(u64) -> String, noun: &str, now: Time) -> Html {
    let used = html! { <strong>{ show(figures.used) }</strong> };
    let Some(allowance) = figures.allowance() else {
        return html! { <p class="area-gauge">{ used }{ format!("{noun}, with no quota") }</p> };
    };
    let share = figures.used as f64 / allowance as f64;
    let (tone, remark) = match figures.grace_ends {
        Some(end) if end > now => (
            Some(Tone::Warning),
            format!("Over the soft limit, with {} to go", format_duration_words(end - now)),
        ),
        _ if figures.is_over() => (Some(Tone::Danger), "Full: writes fail".to_owned()),
        _ if share >= NEARLY_FULL => (Some(Tone::Warning), "Nearly full".to_owned()),
        _ => (None, String::new()),
    };
    html! {
        <div class="area-gauge" data-tone={tone.map(Tone::name)}>
            <p>{ used }{ format!(" of {}{noun} ", show(allowance)) }{ tone.map(|tone| badge(tone, &remark)) }</p>
            { meter(share) }
        </div>
    }
}
