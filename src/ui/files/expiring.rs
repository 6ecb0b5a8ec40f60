//! The user's files that a purge will delete.

use yew::prelude::*;

use crate::commands::Expiry;
use crate::session::Action;
use crate::shell::quoted_if_needed;
use crate::ui::components::{Button, Card, Column, Look, Row, Tone, badge, long_table};
use crate::ui::player::act;
use crate::ui::state::Store;
use crate::units::count_of;
use crate::units::{DAY, format_bytes_words, format_moment_as};

const COLUMNS: &[Column] = &[
    Column::Text("File"),
    Column::Number("Size"),
    Column::Number("Unused for"),
    Column::Text("Deleted on"),
    Column::Number("Rescue"),
];

/// Nothing at a site without a purge.
pub fn card(store: &Store, user: &str) -> Html {
    let areas = &store.simulation().site().about.storage;
    let Some(first) = areas.iter().find(|area| area.purge.is_some()) else { return Html::default() };
    let files = store.world.cluster().expiring_files(user);
    let (count, store) = (files.len(), store.clone());
    html! {
        <Card title="Files that will expire" class="expiring">
            if count == 0 {
                <p class="card-section faint">
                    { "None. A file that you put in " }<code>{ first.path_for(user) }</code>
                    { " is listed here, with the day on which it goes." }
                </p>
            } else {
                { long_table("Table of files that will expire", COLUMNS, count, move |index| row(&store, &files[index])) }
            }
        </Card>
    }
}

fn row(store: &Store, file: &Expiry) -> Row {
    let (now, about) = (store.world.now(), &store.simulation().site().about);
    let base = about.area_of(&file.path).map_or(1024, |area| area.base());
    let left = match (file.deleted_at - now) / DAY {
        0 => "within a day".to_owned(),
        days => format!("in {}", count_of(days, "day")),
    };
    let command = format!("touch -ac {}", quoted_if_needed(&file.path));
    let cells = vec![
        html! { <code>{ &file.path }</code> },
        format_bytes_words(file.size, base).into(),
        count_of((now - file.last_used).max(0) / DAY, "day").into(),
        html! {
            <>
                { format_moment_as(file.deleted_at, "%a %-d %b ") }
                { badge(if file.is_warned { Tone::Danger } else { Tone::Neutral }, &left) }
            </>
        },
        html! { <Button label="Touch" look={Look::Quiet} title={command.clone()} onclick={act(store, Action::Command(command.clone()))} /> },
    ];
    Row { cells, ..Row::default() }
}
