//! Forecasts for a person at a terminal.

use super::Answer;
use crate::advice::forecast::{Comparison, Forecast, LOADS, Offer, Spread, Sweep, percent, wait_in_words};
use crate::units::{WIDEST_COLUMN, format_duration_words};

impl Answer<'_> {
    /// The lines that follow the start, under the same headings.
    pub fn outlook(&self) -> Vec<String> {
        let mut lines = Vec::new();
        let mut add = |heading: &str, texts: Vec<String>| {
            let headings = std::iter::once(heading).chain(std::iter::repeat(""));
            lines.extend(headings.zip(texts).map(|(heading, text)| format!("{heading:<10}{text}")));
        };
        if let Some(why) = &self.why {
            add("Why", why.causes.clone());
            add("Ahead", why.ahead.clone());
        }
        let (Some(forecast), Some(figures)) = (self.forecast(), self.figures) else { return lines };
        add("End", self.end(forecast, figures.tasks));
        if let Some(risk) = &forecast.risk {
            let losses = risk.losses().into_iter().filter(|_| risk.chance > 0.0).map(|(way, loss)| {
                format!(
                    "{way}: on average {} of work lost, and {:.2} {}",
                    loss.work_in_words(),
                    loss.cost,
                    self.unit
                )
            });
            add("Risk", std::iter::once(risk.in_words(figures.tasks > 1)).chain(losses).collect());
        }
        if let Some(share) = &forecast.fair_share {
            let later = share
                .recovery
                .iter()
                .map(|&(after, to)| format!(", {to:.2} in {}", format_duration_words(after)));
            let course = format!(
                "fair share {:.2} now, {:.2} after the job{}",
                share.before,
                share.after,
                later.collect::<String>()
            );
            add("Priority", vec![course, share.in_words()]);
        }
        lines
    }

    fn end(&self, forecast: &Forecast, tasks: u32) -> Vec<String> {
        let range =
            if forecast.end.is_wide() { format!(" ({})", forecast.end.in_words()) } else { String::new() };
        let subject = if tasks > 1 { "its last task, " } else { "" };
        let mut lines =
            vec![format!("{subject}{}{range}, {}", forecast.end_in_words(), forecast.basis_in_words())];
        if tasks > 1 {
            let hours =
                (forecast.gpu_hours > 0.0).then(|| format!(", for {:.1} GPU hours", forecast.gpu_hours));
            lines.push(format!("{:.2} {} in all{}", forecast.cost, self.unit, hours.unwrap_or_default()));
        }
        lines.extend(self.due.map(|due| {
            let chance = percent(forecast.chance_within(due));
            format!("{chance} chance that it is done within {}", format_duration_words(due))
        }));
        lines
    }

    /// What the options asked for.
    pub fn in_words(&self) -> String {
        let mut text = String::new();
        if !self.by_load.is_empty() {
            let days = LOADS.iter().zip(&self.by_load);
            let lines = days.map(|(load, wait)| format!("{:<9}{}", load.name(), wait.in_words()));
            text += &section("The wait on other simulated days, as an illustration", lines.collect());
        }
        text += &match &self.comparison {
            Some(comparison) => partitions(comparison) + &suggestions(comparison),
            None if self.figures.is_some() => {
                "\nAdd --compare for other partitions, and edits that would help.\n".into()
            }
            None => String::new(),
        };
        text + &self.sweep.as_ref().map(tasks).unwrap_or_default()
    }
}

fn partitions(comparison: &Comparison) -> String {
    if comparison.offers.is_empty() {
        return section("Partitions", vec!["None can take the job as it is.".into()]);
    }
    let median = |spread: Option<Spread>| spread.map_or("-".into(), |spread| wait_in_words(spread.median));
    let row = |offer: &Offer| {
        let card = offer.card.as_ref();
        vec![
            format!("{}{}", offer.partition, if offer.is_current { " (now)" } else { "" }),
            card.map_or("-".into(), |card| card.label.clone()),
            card.and_then(|card| card.memory_gb).map_or("-".into(), |size| format!("{size} GB")),
            card.map_or("-".into(), |card| format!("{:.2}", card.speed_ratio)),
            format!("{:.2}{}", offer.cost, if offer.assumed_weights.is_some() { "*" } else { "" }),
            median(offer.start),
            median(offer.end),
            offer.risk.map_or("-".into(), percent),
        ]
    };
    let heading =
        ["PARTITION", "GPU", "MEMORY", "SPEED", "COST", "STARTS", "ENDS", "RISK"].map(String::from).to_vec();
    let mut lines = aligned(std::iter::once(heading).chain(comparison.offers.iter().map(row)).collect());
    lines.push(comparison.basis_in_words().into());
    if comparison.offers.iter().any(|offer| offer.assumed_weights.is_some()) {
        lines.push("* The billing weights are assumed.".into());
    }
    if let Some(current) = comparison.current() {
        lines.extend(
            comparison.offers.iter().filter_map(|offer| offer.break_even_in_words(&current.partition)),
        );
    }
    section("Partitions", lines)
}

fn suggestions(comparison: &Comparison) -> String {
    let mut lines: Vec<String> =
        comparison.suggestions.iter().map(|each| format!("{}. {}", each.title, each.effect)).collect();
    lines.extend(lines.is_empty().then(|| "No edit did better in the simulation.".into()));
    section("Start sooner, pay less", lines)
}

fn tasks(sweep: &Sweep) -> String {
    let rows =
        sweep.tasks.iter().map(|task| vec![task.index.to_string(), task.log.clone(), task.values.join(" ")]);
    let mut lines =
        aligned(std::iter::once(["TASK", "LOG", "VALUES"].map(String::from).to_vec()).chain(rows).collect());
    lines.extend(sweep.shortfall_in_words());
    section("Tasks", lines)
}

fn section(title: &str, lines: Vec<String>) -> String {
    lines.iter().fold(format!("\n{title}\n"), |text, line| format!("{text}    {line}\n"))
}

fn aligned(rows: Vec<Vec<String>>) -> Vec<String> {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows[0].len()).map(|column| width(column).min(WIDEST_COLUMN)).collect();
    let line = |row: &Vec<String>| {
        let cells: Vec<String> =
            row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:<width$}")).collect();
        cells.join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect()
}
