//! The tree of accounts and users, with their shares and limits.

use yew::prelude::*;

use super::Desk;
use super::controls::{Cell, PairForm, choice_cell};
use crate::site::{self, AssociationId};
use crate::ui::components::{Button, Card, Choice, Column, Icon, Look, Row, TextField, table};
use crate::units::{Tres, count_of};
use crate::world::Change;

const MOST_ROWS: usize = 24;

const COLUMNS: &[Column] = &[
    Column::Text("Account or user"),
    Column::Text("Shares"),
    Column::Number("Recent use"),
    Column::Text("Running jobs"),
    Column::Text("GPUs"),
    Column::Text("Rights"),
    Column::Text("Remove"),
];

#[derive(PartialEq, Properties)]
pub struct Props {
    pub desk: Desk,
}

#[component]
pub fn Accounts(Props { desk }: &Props) -> Html {
    let search = use_state(String::new);
    let accounts = &desk.site().accounts;
    let tree = accounts.subtree(site::Accounts::ROOT);
    // The root account and the root user are Slurm's own.
    let is_listed = |id: &AssociationId| accounts.association(*id).account != "root";
    let wanted = search.trim().to_lowercase();
    let is_shown = |id: &AssociationId| {
        let entry = accounts.association(*id);
        let user = entry.user.map(|user| &accounts.user(user).name);
        match wanted.is_empty() {
            true => entry.user.is_none_or(|user| !accounts.user(user).is_simulated),
            false => {
                user.into_iter().chain([&entry.account]).any(|name| name.to_lowercase().contains(&wanted))
            }
        }
    };
    let rows: Vec<Row> = tree
        .iter()
        .copied()
        .filter(is_listed)
        .filter(is_shown)
        .take(MOST_ROWS)
        .map(|id| row(desk, id))
        .collect();
    let hidden = tree.iter().copied().filter(is_listed).count() - rows.len();
    let names = tree.iter().map(|&id| accounts.association(id)).filter(|entry| entry.user.is_none());
    let parents: Vec<Choice> = names.map(|entry| Choice::new(&entry.account, &entry.account)).collect();
    let mut teams = parents.clone();
    teams.rotate_left(1);
    let setter = search.setter();
    let actions = html! {
        <div class="admin-search">
            <TextField label="Find" value={String::clone(&search)} placeholder="An account or a user" onchange={move |text| setter.set(text)} />
        </div>
    };
    html! {
        <Card title="Accounts and users" {actions}>
            { table("Shares and limits of accounts and users", COLUMNS, rows) }
            <div class="card-section stack admin-footer">
                <p class="small-print">
                    { "Running jobs and GPUs are the most that all below a row may hold at once." }
                    if hidden > 0 { { format!(" Use Find for the other {}.", count_of(hidden, "row")) } }
                </p>
                <PairForm
                    verb="Add user"
                    labels={["New user", "In account"]}
                    choices={teams}
                    onsubmit={desk.propose.reform(|[name, account]: [String; 2]| Change::AddUser { name, account })}
                />
                <PairForm
                    verb="Add account"
                    labels={["New account", "Under"]}
                    choices={parents}
                    onsubmit={desk.propose.reform(|[name, parent]: [String; 2]| Change::AddAccount { name, parent })}
                />
            </div>
        </Card>
    }
}

fn row(desk: &Desk, id: AssociationId) -> Row {
    let accounts = &desk.site().accounts;
    let entry = accounts.association(id);
    let user = entry.user.map(|user| accounts.user(user));
    let subject = user.map_or(entry.account.clone(), |user| format!("{} in {}", user.name, entry.account));
    let cell = |what: &str, key: &'static str, prefix: &'static str, value: Option<u64>| {
        let (account, user) = (entry.account.clone(), user.map(|user| user.name.clone()));
        let onchange = desk.propose.reform(move |text: String| Change::Association {
            account: account.clone(),
            user: user.clone(),
            key: key.to_owned(),
            // -1 is how sacctmgr is told to clear a value.
            value: format!("{prefix}{}", if text.is_empty() { "-1" } else { &text }),
        });
        let value = value.map(|number| number.to_string()).unwrap_or_default();
        html! { <Cell label={format!("{what} of {subject}")} {value} placeholder="any" {onchange} /> }
    };
    let indent = format!("--depth:{}", accounts.lineage(id).count() - 2);
    let standing = desk.proposal.world.simulation().controller().standing(id);
    let mut cells = vec![
        html! {
            <span class={classes!("admin-name", user.is_none().then_some("account"))} style={indent}>
                { user.map_or(&entry.account, |user| &user.name) }
            </span>
        },
        cell("Shares", "FairShare", "", Some(entry.shares.into())),
        format!("{:.1}%", 100.0 * standing.normalised_usage).into(),
        cell("Running jobs", "GrpJobs", "", entry.group.running_jobs.map(u64::from)),
        cell("GPUs", "GrpTRES", "gres/gpu=", entry.group.tres.get(&Tres::Gpu).copied()),
    ];
    cells.extend(user.map_or_else(Default::default, |user| user_cells(desk, user, &entry.account)));
    Row { cells, is_mine: entry.user == Some(desk.proposal.world.persona()) }
}

fn user_cells(desk: &Desk, user: &site::User, account: &str) -> [Html; 2] {
    let name = user.name.clone();
    let set_level = desk.propose.reform(move |level| Change::AdminLevel { user: name.clone(), level });
    let removal = Change::RemoveUser { name: user.name.clone(), account: account.to_owned() };
    let levels = ["None", "Operator", "Administrator"];
    [
        choice_cell(format!("Rights of {}", user.name), user.admin_level.name(), &levels, set_level),
        html! {
            <Button
                label={format!("Remove {} from {account}", user.name)}
                icon={Icon::CLOSE}
                icon_only=true
                look={Look::Quiet}
                onclick={desk.propose.reform(move |()| removal.clone())}
            />
        },
    ]
}
