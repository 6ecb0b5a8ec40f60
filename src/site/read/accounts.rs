//! `accounts.cfg`, in the format of `sacctmgr dump`.

use std::collections::BTreeSet;

use super::syntax::physical_lines;
use super::{Entry, Line, Report, TOO_LARGE, excerpt};
use crate::diagnostic::{Diagnostic, Span};
use crate::input::limits;
use crate::site::settings::values::{self, SettingResult};
use crate::site::{Accounts, AdminLevel, AssociationId, AssociationSetting, QosId, QosSetting, SettingError};

/// Keys of a dump that have no bearing on scheduling.
const PLUMBING: [&str; 7] =
    ["coordinator", "wckeys", "defaultwckey", "comment", "classification", "flags", "id"];

pub fn read(file: &str, text: &str, report: &mut Report) -> Accounts {
    let lines = read_lines(file, text, report);
    let mut reader = AccountReader::new(report);
    // A QOS may be named before its own line, and dumps before Slurm 24.05 have no such lines at all.
    for entry in lines.iter().flat_map(Line::entries).filter(|entry| entry.is("QOS")) {
        for name in values::items(&entry.value) {
            reader.qos(entry, name.trim_start_matches(['+', '-']));
        }
    }
    lines.iter().for_each(|line| reader.read(line));
    reader.accounts
}

/// For a site with no `accounts.cfg`: two users, an administrator, and the accounts and QOS that partitions name.
pub fn stand_in(slurm_conf: &[Line], report: &mut Report) -> Accounts {
    let mut reader = AccountReader::new(report);
    reader.parent = reader.account("general");
    reader.member(crate::site::DEFAULT_USER);
    reader.member("bob");
    reader.parent = Accounts::ROOT;
    reader.member("admin");
    if let Some(admin) = reader.accounts.users.last_mut() {
        admin.admin_level = AdminLevel::Administrator;
    }
    for entry in super::lines_about(slurm_conf, "PartitionName").flat_map(Line::entries) {
        for name in values::items(&entry.value).filter(|name| !name.eq_ignore_ascii_case("ALL")) {
            if entry.is("AllowAccounts") && reader.has_room(entry) {
                reader.account(name);
            } else if entry.is("AllowQos")
                && let Some(qos) = reader.qos(entry, name)
            {
                reader.accounts.associations[Accounts::ROOT.0].qos.get_or_insert_default().push(qos);
            }
        }
    }
    reader.accounts
}

struct AccountReader<'a> {
    accounts: Accounts,
    parent: AssociationId,
    /// In lower case. There may be too many to search through.
    qos_names: BTreeSet<String>,
    report: &'a mut Report,
}

impl<'a> AccountReader<'a> {
    fn new(report: &'a mut Report) -> Self {
        let qos_names = BTreeSet::from(["normal".to_owned()]);
        Self { accounts: Accounts::with_root(), parent: Accounts::ROOT, qos_names, report }
    }

    /// The QOS, if it is new.
    fn qos(&mut self, entry: &Entry, name: &str) -> Option<QosId> {
        let is_new = !self.report.is_final && self.qos_names.insert(name.to_lowercase());
        let count = self.accounts.qos.len() + 1;
        (is_new && self.report.allows(entry, count, limits::QOS)).then(|| self.accounts.add_qos(name))
    }

    fn account(&mut self, name: &str) -> AssociationId {
        let known = self.accounts.find_association(name, None);
        known.unwrap_or_else(|| self.accounts.add_account(name, self.parent))
    }

    fn member(&mut self, name: &str) -> AssociationId {
        self.accounts.add_member(name, self.parent)
    }

    /// Whether the tree may have another account or member.
    fn has_room(&mut self, entry: &Entry) -> bool {
        !self.report.is_final
            && self.report.allows(entry, self.accounts.associations.len() + 1, limits::ASSOCIATIONS)
            && self.report.allows(
                entry,
                self.accounts.lineage(self.parent).count() + 1,
                limits::ACCOUNT_DEPTH,
            )
    }

    fn read(&mut self, line: &Line) {
        if self.report.is_final {
            return;
        }
        let name = &line.head.value;
        let association = match line.head.key.to_ascii_lowercase().as_str() {
            "qos" => return self.read_qos(line),
            "parent" => return self.choose_parent(&line.head),
            "cluster" => Accounts::ROOT,
            "account" | "user" if !self.has_room(&line.head) => return,
            "account" => self.account(name),
            "user" => self.member(name),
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
    let (mut lines, mut settings) = (Vec::new(), 0);
    let has_content = |line: &str| !line.is_empty() && !line.trim_start().starts_with('#');
    for (offset, line) in physical_lines(text).filter(|&(_, line)| has_content(line)) {
        let span = offset..offset + line.len();
        let fields = fields(line);
        settings += fields.len();
        if let Err(refusal) = limits::SETTINGS.check(settings) {
            report.add(file, Diagnostic::error(TOO_LARGE, span, refusal));
            break;
        }
        let mut entries = fields.into_iter().enumerate().map(|(position, field)| {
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
