//! `accounts.cfg`, in the format of `sacctmgr dump`.

use super::syntax::physical_lines;
use super::{Entry, Line, Report, excerpt};
use crate::diagnostic::{Diagnostic, Span};
use crate::site::settings::values::{self, SettingResult};
use crate::site::{Accounts, AdminLevel, AssociationId, AssociationSetting, QosSetting, SettingError};

const MAX_LINES: usize = 10_000;

/// Keys of a dump that have no bearing on scheduling.
const PLUMBING: [&str; 7] =
    ["coordinator", "wckeys", "defaultwckey", "comment", "classification", "flags", "id"];

pub fn read(file: &str, text: &str, report: &mut Report) -> Accounts {
    let lines = read_lines(file, text, report);
    let mut accounts = Accounts::with_root();
    // A QOS may be named before its own line, and dumps before Slurm 24.05 have no such lines at all.
    for entry in lines.iter().flat_map(Line::entries).filter(|entry| entry.is("QOS")) {
        for name in values::items(&entry.value).map(|name| name.trim_start_matches(['+', '-'])) {
            if accounts.qos_named(name).is_none() {
                accounts.add_qos(name);
            }
        }
    }
    let mut reader = AccountReader { accounts, parent: Accounts::ROOT, report };
    lines.iter().for_each(|line| reader.read(line));
    reader.accounts
}

/// For a site with no `accounts.cfg`: two users, an administrator, and the accounts and QOS that partitions name.
pub fn stand_in(slurm_conf: &[Line]) -> Accounts {
    let mut accounts = Accounts::with_root();
    let general = accounts.add_account("general", Accounts::ROOT);
    accounts.add_member("alice", general);
    accounts.add_member("bob", general);
    accounts.add_member("admin", Accounts::ROOT);
    if let Some(admin) = accounts.users.last_mut() {
        admin.admin_level = AdminLevel::Administrator;
    }
    for entry in super::lines_about(slurm_conf, "PartitionName").flat_map(Line::entries) {
        for name in values::items(&entry.value).filter(|name| !name.eq_ignore_ascii_case("ALL")) {
            if entry.is("AllowAccounts") && accounts.find_association(name, None).is_none() {
                accounts.add_account(name, Accounts::ROOT);
            } else if entry.is("AllowQos") && accounts.qos_named(name).is_none() {
                let qos = accounts.add_qos(name);
                accounts.associations[Accounts::ROOT.0].qos.get_or_insert_default().push(qos);
            }
        }
    }
    accounts
}

struct AccountReader<'a> {
    accounts: Accounts,
    parent: AssociationId,
    report: &'a mut Report,
}

impl AccountReader<'_> {
    fn read(&mut self, line: &Line) {
        let name = &line.head.value;
        let association = match line.head.key.to_ascii_lowercase().as_str() {
            "qos" => return self.read_qos(line),
            "parent" => return self.choose_parent(&line.head),
            "cluster" => Accounts::ROOT,
            "account" => {
                let existing = self.accounts.find_association(name, None);
                existing.unwrap_or_else(|| self.accounts.add_account(name, self.parent))
            }
            "user" => self.accounts.add_member(name, self.parent),
            _ => {
                let message = "a line starts with Cluster, QOS, Parent, Account or User".to_owned();
                return self.report.error(&line.head, "bad-syntax", message);
            }
        };
        for entry in &line.rest {
            let outcome = self.set(association, &entry.key.to_ascii_lowercase(), &entry.value);
            self.report.check(entry, outcome);
        }
    }

    fn choose_parent(&mut self, entry: &Entry) {
        let found = self.accounts.find_association(&entry.value, None);
        let outcome = found.ok_or_else(|| SettingError::no_such("account above this line", &entry.value));
        self.parent = self.report.check(entry, outcome).unwrap_or(Accounts::ROOT);
    }

    fn set(&mut self, id: AssociationId, key: &str, value: &str) -> SettingResult<()> {
        let user = self.accounts.association(id).user.map(|user| &mut self.accounts.users[user.0]);
        match (key, user) {
            ("defaultaccount", Some(user)) => user.default_account = value.to_lowercase(),
            ("adminlevel", Some(user)) => user.admin_level = AdminLevel::parse(value)?,
            ("partition", Some(_)) => return Err(SettingError::NotModelled),
            _ if PLUMBING.contains(&key) => {}
            _ => {
                let setting = AssociationSetting::parse(&self.accounts, key, value)?;
                self.accounts.change_association(id, &setting);
            }
        }
        Ok(())
    }

    fn read_qos(&mut self, line: &Line) {
        let Some(id) = self.accounts.qos_named(&line.head.value) else { return };
        for entry in line.rest.iter().filter(|entry| !entry.is("ID")) {
            let outcome = QosSetting::parse(&self.accounts, &entry.key, &entry.value);
            if let Some(setting) = self.report.check(entry, outcome) {
                self.accounts.change_qos(id, &setting);
            }
        }
    }
}

/// Lines such as `User - 'alice':Fairshare=1`.
fn read_lines(file: &str, text: &str, report: &mut Report) -> Vec<Line> {
    let mut lines = Vec::new();
    let has_content = |line: &str| !line.is_empty() && !line.trim_start().starts_with('#');
    for (offset, line) in physical_lines(text).filter(|&(_, line)| has_content(line)) {
        let span = offset..offset + line.len();
        if lines.len() == MAX_LINES {
            let message = format!("accounts.cfg may have at most {MAX_LINES} lines");
            report.add(file, Diagnostic::error("too-large", span, message));
            break;
        }
        let mut entries = fields(line).into_iter().enumerate().map(|(position, field)| {
            let (key, value) = line[field.clone()].split_once(if position == 0 { '-' } else { '=' })?;
            let (key, value) = (key.trim().to_owned(), value.trim().trim_matches(['\'', '"']).to_owned());
            Some(Entry { key, value, file: file.to_owned(), span: offset + field.start..offset + field.end })
        });
        match (entries.next().flatten(), entries.collect()) {
            (Some(head), Some(rest)) if !head.value.is_empty() => lines.push(Line { head, rest }),
            _ => {
                let message =
                    format!("expected `Kind - 'name':Key=Value:...`, and found `{}`", excerpt(line));
                report.add(file, Diagnostic::error("bad-syntax", span, message));
            }
        }
    }
    lines
}

/// Colons separate fields, except in quotes, in a GPU's type and in a time.
fn fields(line: &str) -> Vec<Span> {
    let (mut fields, mut start, mut quote) = (Vec::new(), 0, None);
    for (at, letter) in line.char_indices() {
        let is_in_value = || {
            line[..at].ends_with("gres/gpu") || line[at + 1..].starts_with(|next: char| next.is_ascii_digit())
        };
        match letter {
            '\'' | '"' if quote.is_none() => quote = Some(letter),
            _ if quote == Some(letter) => quote = None,
            ':' if quote.is_none() && !is_in_value() => {
                fields.push(start..at);
                start = at + 1;
            }
            _ => {}
        }
    }
    fields.push(start..line.len());
    fields.retain(|field| !field.is_empty());
    fields
}
