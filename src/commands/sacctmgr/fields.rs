//! The columns of `sacctmgr show`. Any of them may be asked of any entity, and is blank where it does not apply.

use super::filter::parent_name;
use crate::commands::accounting::{TrackedResource, format_limit, user_name};
use crate::commands::columns::TableField;
use crate::site::{Association, AssociationId, Holder, Limit, LimitValue, Qos, QosId, Site, User};
use crate::units::{Tres, format_duration};

/// What one line is about.
#[derive(Clone)]
pub struct Row<'a> {
    pub site: &'a Site,
    pub association: Option<AssociationId>,
    /// The account's name, indented in a tree.
    pub account_name: String,
    pub account: Option<&'a Association>,
    pub user: Option<&'a User>,
    pub qos: Option<QosId>,
    pub resource: Option<&'a TrackedResource>,
    pub own_limits_only: bool,
}

#[derive(Clone, Copy)]
pub enum Value {
    /// The limit that the heading names.
    Limit,
    Text(fn(&Row) -> Option<String>),
    /// Nothing here ever has one.
    Blank,
}

type Column = TableField<Value>;

const fn text(
    names: &'static str,
    heading: &'static str,
    width: i16,
    value: fn(&Row) -> Option<String>,
) -> Column {
    TableField::new(names, heading, width, Value::Text(value))
}

const fn limit(names: &'static str, heading: &'static str, width: i16) -> Column {
    TableField::new(names, heading, width, Value::Limit)
}

const fn blank(names: &'static str, heading: &'static str, width: i16) -> Column {
    TableField::new(names, heading, width, Value::Blank)
}

#[rustfmt::skip]
pub const FIELDS: &[Column] = &[
    text("Acc|ount Acct|", "Account", 10, |row| Some(row.account_name.clone())),
    text("Ad|minLevel", "Admin", 9, |row| Some(row.user?.admin_level.name().into())),
    text("Cl|usters", "Cluster", 10, |row| row.association.map(|_| row.site.config.cluster_name.clone())),
    text("ControlH|ost", "ControlHost", 15, |row| Some(row.site.controller_address().into())),
    text("ControlP|ort", "ControlPort", 12, |row| Some(row.site.written_setting("SlurmctldPort").unwrap_or("6817").into())),
    text("DefaultA|ccount", "Def Acct", 10, |row| Some(row.user?.default_account.clone())),
    text("DefaultQ|OS", "Def QOS", 9, |row| Some(row.site.accounts.qos(row.inherited(|entry| entry.default_qos)?).name.clone())),
    text("Des|cription", "Descr", 20, |row| row.qos().map(|qos| qos.description.clone()).or_else(|| Some(row.account?.description.clone()))),
    text("Fa|irShare Sh|are", "Share", 9, |row| Some(row.entry()?.shares.to_string())),
    text("Fl|ags", "Flags", 20, |row| Some(row.qos()?.flag_names())),
    text("Gra|ceTime", "GraceTime", 10, |row| Some(format_duration(row.qos()?.grace_time))),
    text("ID|", "ID", 6, id),
    text("Lin|eage", "Lineage", -20, lineage),
    text("Na|me", "Name", 10, name),
    text("NodeC|ount", "NodeCount", 9, |row| Some(row.site.nodes.len().to_string())),
    text("O|rganization", "Org", 20, |row| Some(row.account?.organization.clone())),
    text("ParentI|D", "ParentID", 8, |row| Some(row.entry()?.parent.map_or(0, |parent| parent.0 + 1).to_string())),
    text("ParentN|ame", "ParentName", 10, |row| Some(parent_name(&row.site.accounts, row.association?).into())),
    text("Preempt|", "Preempt", 10, |row| Some(row.site.accounts.qos_names(&row.qos()?.preempts))),
    text("PreemptM|ode", "PreemptMode", 11, |row| Some(row.qos()?.preempt_mode.map_or("cluster", |mode| mode.name()).to_lowercase())),
    text("Pri|ority", "Priority", 10, |row| Some(row.qos().map(|qos| qos.priority).or(row.inherited(|entry| entry.priority))?.to_string())),
    text("QOS|Level", "QOS", 20, allowed_qos),
    text("RPC|", "RPC", 5, |_| Some("10752".into())),
    text("Ty|pe", "Type", 8, |row| Some(row.resource?.kind().into())),
    text("UsageF|actor", "UsageFactor", 11, |row| Some(format!("{:.6}", row.qos()?.usage_factor.unwrap_or(1.0)))),
    text("U|ser", "User", 10, |row| row.user.map(|user| user.name.clone()).or_else(|| Some(user_name(&row.site.accounts, row.association?).into()))),
    limit("GrpCPUs|", "GrpCPUs", 8),
    limit("GrpCPUM|ins", "GrpCPUMins", 11),
    limit("GrpCPUR|unMins", "GrpCPURunMins", 13),
    limit("GrpJ|obs", "GrpJobs", 7),
    limit("GrpM|emory", "GrpMem", 7),
    limit("GrpN|odes", "GrpNodes", 8),
    limit("GrpS|ubmitJobs", "GrpSubmit", 9),
    limit("GrpTRES|", "GrpTRES", 13),
    limit("GrpTRESM|ins", "GrpTRESMins", 13),
    limit("GrpTRESR|unMins", "GrpTRESRunMins", 13),
    limit("GrpW|all", "GrpWall", 11),
    limit("MaxCPUs|PerJob", "MaxCPUs", 8),
    limit("MaxCPUM|insPerJob", "MaxCPUMins", 11),
    limit("MaxCPUsPerU|ser MaxCPUsPU|", "MaxCPUsPU", 9),
    limit("MaxJ|obs", "MaxJobs", 7),
    limit("MaxJobsPerA|ccount MaxJobsPA|", "MaxJobsPA", 9),
    limit("MaxJobsP|erUser MaxJobsPU|", "MaxJobsPU", 9),
    limit("MaxN|odesPerJob", "MaxNodes", 8),
    limit("MaxNodesPerU|ser MaxNodesPU|", "MaxNodesPU", 10),
    limit("MaxS|ubmitJobs", "MaxSubmit", 9),
    limit("MaxSubmitJobsPerA|ccount MaxSubmitJobsPA| MaxSubmitPA|", "MaxSubmitPA", 11),
    limit("MaxSubmitJobsP|erUser MaxSubmitJobsPU| MaxSubmitPU|", "MaxSubmitPU", 11),
    limit("MaxTRES|PerJob MaxTRESPJ|", "MaxTRES", 13),
    limit("MaxTRESM|insPerJob", "MaxTRESMins", 13),
    limit("MaxTRESPerA|ccount MaxTRESPA|", "MaxTRESPA", 13),
    limit("MaxTRESPerN|ode MaxTRESPN|", "MaxTRESPerNode", 14),
    limit("MaxTRESPerU|ser MaxTRESPU|", "MaxTRESPU", 13),
    limit("MaxTRESRunMinsPerA|ccount MaxTRESRunMinsPA|", "MaxTRESRunMinsPA", 22),
    limit("MaxTRESRunMinsPerU|ser MaxTRESRunMinsPU|", "MaxTRESRunMinsPU", 22),
    limit("MaxW|allDurationPerJob", "MaxWall", 11),
    limit("MinC|PUsPerJob", "MinCPUs", 8),
    limit("MinT|RESPerJob", "MinTRES", 13),
    blank("Com|ment", "Comment", 20),
    blank("Coo|rdinators", "Coord Accounts", 20),
    blank("DefaultW|CKey", "Def WCKey", 10),
    blank("GrpJobsA|ccrue", "GrpJobsAccrue", 13),
    blank("Lim|itFactor", "LimitFactor", 11),
    blank("MaxJobsA|ccrue", "MaxJobsAccrue", 13),
    blank("Part|ition", "Partition", 10),
    blank("PreemptE|xemptTime", "PreemptExemptTime", 19),
    blank("UsageT|hreshold", "UsageThres", 10),
];

impl<'a> Row<'a> {
    pub fn blank(site: &'a Site) -> Self {
        let (association, account, user, qos, resource) = (None, None, None, None, None);
        Self {
            site,
            association,
            account_name: String::new(),
            account,
            user,
            qos,
            resource,
            own_limits_only: false,
        }
    }

    pub fn text(&self, field: &Column) -> String {
        let text = match field.value {
            Value::Limit => self.limit(field.heading),
            Value::Text(value) => value(self),
            Value::Blank => None,
        };
        text.unwrap_or_default()
    }

    fn entry(&self) -> Option<&'a Association> {
        Some(self.site.accounts.association(self.association?))
    }

    fn qos(&self) -> Option<&'a Qos> {
        Some(self.site.accounts.qos(self.qos?))
    }

    fn inherited<T>(&self, pick: fn(&Association) -> Option<T>) -> Option<T> {
        if self.own_limits_only {
            pick(self.entry()?)
        } else {
            self.site.accounts.inherited(self.association?, pick)
        }
    }

    fn limit(&self, name: &str) -> Option<String> {
        let (limit, resource) =
            Limit::named(if self.qos.is_some() { Holder::Qos } else { Holder::Association }, name)?;
        let value = match self.qos() {
            Some(qos) => limit.of_qos(qos),
            None if self.own_limits_only => limit.of_association(self.entry()?),
            None => self.site.accounts.effective_limit(self.association?, limit),
        };
        match (resource.and_then(Tres::parse), &value) {
            (Some(tres), LimitValue::Tres(amounts)) => Some((*amounts.get(&tres)?)?.to_string()),
            _ => Some(format_limit(&value, "")),
        }
    }
}

fn id(row: &Row) -> Option<String> {
    let position = row.qos.map(|qos| qos.0).or(row.association.map(|association| association.0));
    Some(position.map(|position| position + 1).or(row.resource.map(|resource| resource.id))?.to_string())
}

fn name(row: &Row) -> Option<String> {
    row.qos().map(|qos| qos.name.clone()).or_else(|| Some(row.resource?.name.split_once('/')?.1.into()))
}

fn lineage(row: &Row) -> Option<String> {
    let accounts = &row.site.accounts;
    let below_root =
        accounts.lineage(row.association?).filter(|&id| accounts.association(id).parent.is_some());
    Some(below_root.fold("/".into(), |path, id| match user_name(accounts, id) {
        "" => format!("/{}{path}", accounts.association(id).account),
        user => format!("/0-{user}{path}"),
    }))
}

fn allowed_qos(row: &Row) -> Option<String> {
    let (accounts, entry) = (&row.site.accounts, row.entry()?);
    let is_inherited = |qos: &QosId| {
        let follows_parent = entry.qos.is_none() || entry.qos_is_relative;
        follows_parent && entry.parent.is_some_and(|parent| accounts.allowed_qos(parent).contains(qos))
    };
    let mut allowed = accounts.allowed_qos(row.association?).to_vec();
    allowed.retain(|qos| !(accounts.qos(*qos).deleted || (row.own_limits_only && is_inherited(qos))));
    Some(accounts.qos_names(&allowed))
}
