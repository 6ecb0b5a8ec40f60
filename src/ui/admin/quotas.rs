//! What each user and group may store.

use yew::prelude::*;

use super::Desk;
use super::controls::Cell;
use crate::commands::Allowance;
use crate::shell::files::Limits;
use crate::ui::components::{Card, Choice, Column, Row, Select, table};
use crate::units::{format_bytes, format_bytes_words};
use crate::world::Change;

const LIMITS: [&str; 4] = ["Space, soft", "Space, hard", "Files, soft", "Files, hard"];

#[derive(PartialEq, Properties)]
pub struct Props {
    pub desk: Desk,
}

#[component]
pub fn Quotas(Props { desk }: &Props) -> Html {
    let chosen = use_state(String::new);
    let users = desk.site().accounts.users.iter().filter(|it| it.uid != 0 && !it.is_simulated && !it.deleted);
    let choices: Vec<Choice> = users.map(|user| Choice::new(&user.name, &user.name)).collect();
    let user = choices.iter().find(|choice| choice.value == *chosen).or(choices.first());
    let Some(user) = user.filter(|_| !desk.site().about.storage.is_empty()).map(|it| it.value.clone()) else {
        return Html::default();
    };
    let rows: Vec<Row> =
        desk.proposal.world.cluster().allowances(&user).iter().map(|it| row(desk, it)).collect();
    let mut columns = vec![Column::Text("Folder"), Column::Number("Used")];
    columns.extend(LIMITS.map(Column::Text));
    let setter = chosen.setter();
    let actions = html! {
        <div class="admin-search">
            <Select label="Quotas of" value={user.clone()} {choices} onchange={move |name| setter.set(name)} />
        </div>
    };
    html! {
        <Card title="Quotas" {actions}>
            if rows.is_empty() {
                <p class="card-section faint">{ format!("{user} has no folders yet.") }</p>
            } else {
                { table(&format!("Quotas of {user}"), &columns, rows) }
                <p class="card-section small-print admin-footer">
                    { "Write a size as 500G or 2T. A soft limit may be passed for some days, and a hard one never." }
                </p>
            }
        </Card>
    }
}

fn row(desk: &Desk, allowance: &Allowance) -> Row {
    let Allowance { area, folder, holder, is_group, quota } = allowance;
    let Limits { bytes, files } = quota.limits();
    let limits =
        [format_bytes(bytes.soft), format_bytes(bytes.hard), files.soft.to_string(), files.hard.to_string()];
    let cell = |index: usize| {
        let value = Some(limits[index].clone()).filter(|limit| limit != "0").unwrap_or_default();
        let label = format!("{} of {holder} in {folder}", LIMITS[index]);
        let (folder, holder, is_group, limits) = (folder.clone(), holder.clone(), *is_group, limits.clone());
        let onchange = desk.propose.reform(move |text: String| {
            let mut limits = limits.clone();
            limits[index] = if text.is_empty() { "0".to_owned() } else { text };
            Change::Quota { folder: folder.clone(), holder: holder.clone(), is_group, limits }
        });
        html! { <Cell {label} {value} placeholder="any" class="medium" {onchange} /> }
    };
    let name = html! {
        <>
            <code>{ folder }</code>
            if *is_group { <span class="small-print">{ format!(" group {holder}") }</span> }
        </>
    };
    let used = format_bytes_words(quota.bytes.used, desk.site().about.storage[*area].base());
    Row {
        cells: [name, used.into()].into_iter().chain((0..LIMITS.len()).map(cell)).collect(),
        ..Row::default()
    }
}
